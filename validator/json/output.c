#include "json/output.h"

#include "core/bytes.h"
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

static inline void put_hex_digits(struct text_output *out, uint64_t value, size_t count) {
    char *digits = fxt_text_room(out, count);
    for (size_t at = count; at > 0; value >>= 4) {
        digits[--at] = hex_digits[value & 15];
    }
    out->used += count;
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
static inline bool is_plain_word(uint64_t word) {
    const uint64_t each = UINT64_C(0x0101010101010101);
    uint64_t controls = word - each * ' ';
    uint64_t past_tilde = word | (word + each);
    uint64_t quotes_or_hashes = ((word | each) ^ each * '#') - each;
    uint64_t backslashes = (word ^ each * '\\') - each;
    return !((controls | past_tilde | quotes_or_hashes | backslashes) & each << 7);
}

/* How many bytes at the start are ASCII that never needs an escape, up to a buffer's worth. */
static size_t plain_run(const uint8_t *bytes, size_t length) {
    size_t most = length < TEXT_OUTPUT_BYTES ? length : TEXT_OUTPUT_BYTES;
    size_t run = 0;
    while (most - run >= 8 && is_plain_word(fxl_load(bytes + run, false))) {
        run += 8;
    }
    while (run < most && bytes[run] >= ' ' && bytes[run] < 0x7f && bytes[run] != '"' &&
           bytes[run] != '#' && bytes[run] != '\\') {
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
    } else if (fxl_is_control(code_point) || fxl_starts_log_command(bytes, length)) {
        fxt_text_puts(out, "\\u");
        put_hex_digits(out, code_point, 4);
    } else {
        fxt_text_puts(out, code_point == '"' || code_point == '\\' ? "\\" : "");
        fxt_text_put(out, bytes, size);
    }
    return size;
}

static FXL_NEVER_INLINE void put_any_text(struct text_output *out, const char *text,
                                          size_t length) {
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

/* Copies 1 to 7 bytes, and returns a word made of them all, some more than once. */
static inline uint64_t copy_part_of_word(char *to, const char *text, size_t length) {
    if (length >= 4) {
        uint32_t first = 0;
        uint32_t last = 0;
        memcpy(&first, text, 4);
        memcpy(&last, text + length - 4, 4);
        memcpy(to, &first, 4);
        memcpy(to + length - 4, &last, 4);
        return (uint64_t)first << 32 | last;
    }
    uint32_t word = (uint8_t)(to[0] = text[0]) * 0x101U;
    word = word << 8 | (uint8_t)(to[length / 2] = text[length / 2]);
    word = word << 8 | (uint8_t)(to[length - 1] = text[length - 1]);
    return (uint64_t)word << 32 | word;
}

static inline uint64_t copy_word(char *to, const char *text) {
    uint64_t word = 0;
    memcpy(&word, text, sizeof word);
    memcpy(to, &word, sizeof word);
    return word;
}

/* Returns false, with the copy unfinished, if a byte is not ASCII or may need an escape. */
static inline bool copy_plain(char *to, const char *text, size_t length) {
    if (length < 8) {
        return length == 0 || is_plain_word(copy_part_of_word(to, text, length));
    }
    for (size_t at = 0; at < length - 8; at += 8) {
        if (!is_plain_word(copy_word(to + at, text + at))) {
            return false;
        }
    }
    return is_plain_word(copy_word(to + length - 8, text + length - 8));
}

void fxt_text_put_text(struct text_output *out, const char *text, size_t length) {
    char *at = out->buffer + out->used;
    if (length + 2 > TEXT_OUTPUT_BYTES - out->used || !copy_plain(at + 1, text, length)) {
        put_any_text(out, text, length);
        return;
    }
    at[0] = '"';
    at[length + 1] = '"';
    out->used += length + 2;
}
