#include "text/output.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/utf8.h"

static const char hex_digits[] = "0123456789abcdef";

bool fxt_text_flush(struct text_output *out) {
    if (out->used > 0 && !out->failed) {
        out->failed = !out->sink(out->context, (const uint8_t *)out->buffer, out->used);
    }
    out->used = 0;
    return !out->failed;
}

void fxt_text_put_unsigned(struct text_output *out, uint64_t value) {
    char digits[20];
    size_t at = sizeof digits;
    for (; value >= 100; value /= 100) {
        unsigned pair = (unsigned)(value % 100);
        digits[--at] = (char)('0' + pair % 10);
        digits[--at] = (char)('0' + pair / 10);
    }
    digits[--at] = (char)('0' + value % 10);
    if (value >= 10) {
        digits[--at] = (char)('0' + value / 10);
    }
    fxt_text_put(out, digits + at, sizeof digits - at);
}

void fxt_text_put_signed(struct text_output *out, int64_t value) {
    if (value < 0) {
        fxt_text_puts(out, "-");
    }
    fxt_text_put_unsigned(out, value < 0 ? 0 - (uint64_t)value : (uint64_t)value);
}

static void put_hex_digits(struct text_output *out, uint64_t value, size_t count) {
    char digits[16];
    for (size_t at = count; at > 0; value >>= 4) {
        digits[--at] = hex_digits[value & 15];
    }
    fxt_text_put(out, digits, count);
}

void fxt_text_put_word(struct text_output *out, uint64_t word) {
    put_hex_digits(out, word, 16);
}

void fxt_text_put_hex(struct text_output *out, const uint8_t *bytes, size_t length) {
    for (size_t i = 0; i < length; i++) {
        put_hex_digits(out, bytes[i], 2);
    }
}

/* With the fewest of 15, 16 and 17 digits that read back alike. */
static void put_magnitude(struct text_output *out, double value) {
    if (value < 1e15 && value == (double)(uint64_t)value) {
        fxt_text_put_unsigned(out, (uint64_t)value);
        fxt_text_puts(out, ".0");
        return;
    }
    char text[32];
    for (int digits = 15; digits <= 17; digits++) {
        (void)snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtod(text, NULL) == value) {
            break;
        }
    }
    fxt_text_puts(out, text);
    if (!strpbrk(text, ".e")) {
        fxt_text_puts(out, ".0");
    }
}

void fxt_text_put_double(struct text_output *out, uint64_t bits) {
    uint64_t magnitude = bits & ~FXT_TEXT_SIGN;
    bool negative = magnitude != bits;
    if (bits == FXT_TEXT_PLAIN_NAN) {
        fxt_text_puts(out, "\"NaN\"");
    } else if (magnitude > FXT_TEXT_INFINITY) {
        fxt_text_puts(out, "\"NaN:");
        fxt_text_put_word(out, bits);
        fxt_text_puts(out, "\"");
    } else if (magnitude == FXT_TEXT_INFINITY) {
        fxt_text_puts(out, negative ? "\"-Infinity\"" : "\"Infinity\"");
    } else {
        double value = 0;
        memcpy(&value, &magnitude, sizeof value);
        fxt_text_puts(out, negative ? "-" : "");
        put_magnitude(out, value);
    }
}

/* How many bytes at the start are ASCII that needs no escape, up to a buffer's worth. */
static size_t plain_run(const uint8_t *bytes, size_t length) {
    size_t most = length < TEXT_OUTPUT_BYTES ? length : TEXT_OUTPUT_BYTES;
    size_t run = 0;
    while (run < most && bytes[run] >= ' ' && bytes[run] < 0x7f && bytes[run] != '"' &&
           bytes[run] != '\\') {
        run++;
    }
    return run;
}

/* Prints the first character of valid UTF-8 and returns its length. */
static size_t put_character(struct text_output *out, const uint8_t *bytes, size_t length) {
    uint32_t code_point = 0;
    size_t size = fxl_utf8_decode(bytes, length, &code_point);
    if (code_point == '\n' || code_point == '\t') {
        fxt_text_puts(out, code_point == '\n' ? "\\n" : "\\t");
    } else if (fxl_is_control(code_point)) {
        fxt_text_puts(out, "\\u");
        put_hex_digits(out, code_point, 4);
    } else {
        fxt_text_puts(out, code_point == '"' || code_point == '\\' ? "\\" : "");
        fxt_text_put(out, bytes, size);
    }
    return size;
}

void fxt_text_put_text(struct text_output *out, const char *text, size_t length) {
    const uint8_t *bytes = (const uint8_t *)(length > 0 ? text : "");
    size_t at = plain_run(bytes, length);
    if (fxl_utf8_valid_prefix(bytes + at, length - at) != length - at) {
        fxt_text_puts(out, "{\"hex\": \"");
        fxt_text_put_hex(out, bytes, length);
        fxt_text_puts(out, "\"}");
        return;
    }
    fxt_text_puts(out, "\"");
    fxt_text_put(out, bytes, at);
    while (at < length) {
        at += put_character(out, bytes + at, length - at);
        size_t run = plain_run(bytes + at, length - at);
        fxt_text_put(out, bytes + at, run);
        at += run;
    }
    fxt_text_puts(out, "\"");
}
