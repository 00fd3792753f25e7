/* For the encoder only: one pass over a record, and its fields, words and byte runs. */
#ifndef FXL_FORMAT_PASS_H
#define FXL_FORMAT_PASS_H

#include "core/words.h"
#include "format/encoder.h"

/* The same code runs twice: without a sink to measure, then with one to write. */
struct pass {
    const struct fxl_sink *sink;
    struct fxl_misfit *misfit;
    uint64_t size;  /* what the size field gets */
    uint64_t words; /* so far */
    int argument;
    bool failed;
    /* Words are buffered here, because one call of the sink for each word is slow. */
    uint8_t *stage;
    size_t staged;
};

enum {
    STAGE_BYTES = 16 * FXT_WORD_BYTES
};

static inline void require(struct pass *pass, enum fxl_misfit_kind kind, const char *label,
                           uint64_t value, uint64_t max) {
    if (value > max && !pass->failed) {
        *pass->misfit = (struct fxl_misfit){label, kind, value, max, pass->argument};
        pass->failed = true;
    }
}

static inline uint64_t field(struct pass *pass, enum fxt_field id, const char *label,
                             uint64_t value) {
    require(pass, FXL_MISFIT_NUMBER, label, value, fxt_field_max(id));
    return fxt_field_put(id, value);
}

static inline uint64_t size_field(struct pass *pass, enum fxt_field id, const char *label,
                                  uint64_t value) {
    require(pass, FXL_MISFIT_SIZE, label, value, fxt_field_max(id));
    return fxt_field_put(id, value);
}

/* Hands the sink what is staged, then these bytes. */
void fxl_drain(struct pass *pass, const void *bytes, size_t length);

static inline void put_bytes(struct pass *pass, const void *bytes, size_t length) {
    if (pass->sink && length) {
        fxl_drain(pass, bytes, length);
    }
}

static inline void put_word(struct pass *pass, uint64_t word) {
    pass->words++;
    if (pass->sink) {
        size_t at = pass->staged;
        pass->staged = at + FXT_WORD_BYTES;
        fxl_store(pass->stage + at, word, pass->sink->big_endian);
        if (at == STAGE_BYTES - FXT_WORD_BYTES) {
            fxl_drain(pass, NULL, 0);
        }
    }
}

static inline void put_padding(struct pass *pass, uint64_t length) {
    static const uint8_t zeros[FXT_WORD_BYTES] = {0};
    put_bytes(pass, zeros, (size_t)((0 - length) % FXT_WORD_BYTES));
}

static inline void put_byte_run(struct pass *pass, const void *bytes, size_t length) {
    pass->words += fxt_words_for(length);
    put_bytes(pass, bytes, length);
    put_padding(pass, length);
}

static inline void put_extra(struct pass *pass, struct fxt_bytes extra) {
    if (extra.length) {
        require(pass, FXL_MISFIT_CONTRADICTION, "extra bytes past a whole word",
                extra.length % FXT_WORD_BYTES, 0);
        put_byte_run(pass, extra.data, extra.length);
    }
}

static inline uint64_t string_ref(struct pass *pass, enum fxt_field id,
                                  const struct fxt_string *string) {
    if (string->ref & FXT_INLINE_STRING) {
        require(pass, FXL_MISFIT_SIZE, "string length", string->length, FXT_INLINE_STRING - 1);
        return fxt_field_put(id, FXT_INLINE_STRING | string->length);
    }
    if (string->ref == 0) {
        require(pass, FXL_MISFIT_CONTRADICTION, "length of a string with reference 0",
                string->length, 0);
    }
    return fxt_field_put(id, string->ref);
}

static inline void put_string(struct pass *pass, const struct fxt_string *string) {
    if (string->ref & FXT_INLINE_STRING) {
        put_byte_run(pass, string->text, string->length);
    }
}

void fxl_put_arguments(struct pass *pass, const struct fxt_record *record);

#endif
