#include "fxt/recovery/state.h"

#include <string.h>

#include "core/words.h"

void fxl_put_word(struct fxtlint_recovery *recovery, uint64_t word) {
    uint8_t bytes[FXT_WORD_BYTES];
    fxl_store(bytes, word, recovery->big_endian);
    fxl_output(recovery, bytes, sizeof bytes);
}

void fxl_put_header(struct fxtlint_recovery *recovery, enum fxt_record_type type, uint64_t words,
                    uint64_t fields) {
    fxl_put_word(recovery, fxt_field_put(FXT_F_RECORD_TYPE, type) |
                               fxt_field_put(FXT_F_RECORD_SIZE, words) | fields);
}

void fxl_put_text(struct fxtlint_recovery *recovery, const char *text, size_t length) {
    static const uint8_t padding[FXT_WORD_BYTES];
    fxl_output(recovery, (const uint8_t *)text, length);
    fxl_output(recovery, padding, (size_t)fxt_words_for(length) * FXT_WORD_BYTES - length);
}

void fxl_put_provider(struct fxtlint_recovery *recovery, uint32_t id, const char *name) {
    size_t length = strlen(name);
    fxl_put_header(recovery, FXT_RECORD_METADATA, 1 + fxt_words_for(length),
                   fxt_field_put(FXT_F_METADATA_TYPE, FXT_METADATA_PROVIDER_INFO) |
                       fxt_field_put(FXT_F_PROVIDER_ID, id) |
                       fxt_field_put(FXT_F_PROVIDER_NAME_LENGTH, length));
    fxl_put_text(recovery, name, length);
}
