/* Buffered output of JSON values. A failure of the sink sticks; later output is dropped. */
#ifndef FXL_JSON_OUTPUT_H
#define FXL_JSON_OUTPUT_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "core/compiler.h"

#define FXT_TEXT_PLAIN_NAN UINT64_C(0x7ff8000000000000)
#define FXT_TEXT_INFINITY UINT64_C(0x7ff0000000000000)
#define FXT_TEXT_SIGN UINT64_C(0x8000000000000000)

enum {
    TEXT_OUTPUT_BYTES = 64 << 10
};

struct text_output {
    bool (*sink)(void *context, const uint8_t *bytes, size_t length);
    void *context;
    bool failed;
    size_t used;
    char buffer[TEXT_OUTPUT_BYTES];
};

/* Returns false if any output was lost. */
bool fxt_text_flush(struct text_output *out);

/* Where up to `length` bytes can be written, which is at most TEXT_OUTPUT_BYTES. The caller adds to
 * `used` those that count. */
static inline char *fxt_text_room(struct text_output *out, size_t length) {
    if (FXL_UNLIKELY(out->used > TEXT_OUTPUT_BYTES - length)) {
        fxt_text_flush(out);
    }
    return out->buffer + out->used;
}

static inline void fxt_text_put(struct text_output *out, const void *text, size_t length) {
    memcpy(fxt_text_room(out, length), text, length);
    out->used += length;
}

static inline void fxt_text_puts(struct text_output *out, const char *text) {
    fxt_text_put(out, text, strlen(text));
}

/* These four print no quotes. */
void fxt_text_put_unsigned(struct text_output *out, uint64_t value);
void fxt_text_put_signed(struct text_output *out, int64_t value);
void fxt_text_put_word(struct text_output *out, uint64_t word);
void fxt_text_put_hex(struct text_output *out, const uint8_t *bytes, size_t length);

void fxt_text_put_quoted_unsigned(struct text_output *out, uint64_t value);

/* Takes the bits, since passing a double can change a NaN on some processors. */
void fxt_text_put_double(struct text_output *out, uint64_t bits);
void fxt_text_put_text(struct text_output *out, const char *text, size_t length);

#endif
