#include "json/output.h"

#include "core/utf8.h"
#include "core/words.h"

static const char hex_digits[] = "0123456789abcdef";

bool fxt_text_flush(struct text_output *out) {
    if (out->used > 0 && !out->failed) {
        out->failed = !out->sink(out->context, (const uint8_t *)out->buffer, out->used);
    }
    out->used = 0;
    return !out->failed;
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

/* Each term sets the top bit of some byte if the word has the bytes that it names. */
static bool is_plain_word(uint64_t word) {
    const uint64_t each = UINT64_C(0x0101010101010101);
    uint64_t controls = word - each * ' ';
    uint64_t past_tilde = word | (word + each);
    uint64_t quotes = (word ^ each * '"') - each;
    uint64_t backslashes = (word ^ each * '\\') - each;
    return !((controls | past_tilde | quotes | backslashes) & each << 7);
}

/* How many bytes at the start are ASCII that needs no escape, up to a buffer's worth. */
static size_t plain_run(const uint8_t *bytes, size_t length) {
    size_t most = length < TEXT_OUTPUT_BYTES ? length : TEXT_OUTPUT_BYTES;
    size_t run = 0;
    while (most - run >= 8 && is_plain_word(fxl_load(bytes + run, false))) {
        run += 8;
    }
    if (run > 0 && most - run < 8 && is_plain_word(fxl_load(bytes + most - 8, false))) {
        return most;
    }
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
    if (at < length && fxl_utf8_valid_prefix(bytes + at, length - at) != length - at) {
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
