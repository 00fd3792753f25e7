#include "trace/encode.h"

#include <string.h>

#include "core/utf8.h"

static const char process_key[] = "process";

enum {
    PROCESS_ARGUMENT_WORDS = 3
};

void fxp_mend_text(char *text, size_t length) {
    for (size_t at = 0; at < length;) {
        at += fxl_utf8_valid_prefix((const uint8_t *)text + at, length - at);
        if (at < length) {
            text[at++] = '?';
        }
    }
}

uint64_t *fxp_put_text(uint64_t *at, const char *text, size_t length) {
    size_t words = (size_t)fxt_words_for(length);
    uint64_t all_bits = 0;
    if (words == 0) {
        return at;
    }
    at[words - 1] = 0;
    memcpy(at, text, length);
    for (size_t i = 0; i < words; i++) {
        all_bits |= at[i];
    }
    if ((all_bits & UINT64_C(0x8080808080808080)) != 0) {
        fxp_mend_text((char *)at, length);
    }
    return at + words;
}

uint64_t fxp_name_words(uint32_t tid, const char *name) {
    return 2 + fxt_words_for(strlen(name)) + (tid != 0 ? PROCESS_ARGUMENT_WORDS : 0);
}

uint64_t fxp_put_name(uint64_t *record, uint32_t tid, const char *name) {
    size_t length = strlen(name);
    record[1] = tid != 0 ? tid : fxp_runtime.pid;
    uint64_t *at = fxp_put_text(record + 2, name, length);
    if (tid != 0) {
        at[0] = fxt_field_put(FXT_F_ARG_TYPE, FXT_ARG_KOID) |
                fxt_field_put(FXT_F_ARG_SIZE, PROCESS_ARGUMENT_WORDS) |
                fxt_field_put(FXT_F_ARG_NAME, fxp_inline_reference(sizeof process_key - 1));
        *fxp_put_text(at + 1, process_key, sizeof process_key - 1) = fxp_runtime.pid;
    }
    return fxp_record_header(FXT_RECORD_KERNEL_OBJECT, fxp_name_words(tid, name)) |
           fxt_field_put(FXT_F_OBJECT_TYPE, tid != 0 ? FXT_OBJECT_THREAD : FXT_OBJECT_PROCESS) |
           fxt_field_put(FXT_F_OBJECT_NAME, fxp_inline_reference(length)) |
           fxt_field_put(FXT_F_OBJECT_ARGUMENT_COUNT, tid != 0);
}
