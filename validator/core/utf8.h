/* UTF-8 as RFC 3629 has it: no overlong form, no surrogate, nothing past U+10FFFF. Header-only,
 * so that the writer can share it without linking the parser. */
#ifndef FXL_CORE_UTF8_H
#define FXL_CORE_UTF8_H

#include <stddef.h>
#include <stdint.h>

/* The length of the character that this byte starts, or 0 if it starts none. */
static inline size_t fxl_utf8_length(uint8_t lead) {
    if (lead < 0x80) {
        return 1;
    }
    if (lead < 0xc2 || lead > 0xf4) {
        return 0;
    }
    return lead < 0xe0 ? 2 : (size_t)3 + (lead >= 0xf0);
}

/* How many of the bytes, of which there is at least one, belong to one character or its start. */
static inline size_t fxl_utf8_matched(const uint8_t *bytes, size_t length) {
    uint8_t lead = bytes[0];
    size_t wanted = fxl_utf8_length(lead);
    if (wanted <= 1) {
        return wanted;
    }
    uint8_t low = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    uint8_t high = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    size_t matched = 1;
    while (matched < wanted && matched < length && bytes[matched] >= low &&
           bytes[matched] <= high) {
        matched++;
        low = 0x80;
        high = 0xbf;
    }
    return matched;
}

/* Decodes the first character and returns its length, or 0 if it is not valid. */
static inline size_t fxl_utf8_decode(const uint8_t *bytes, size_t length, uint32_t *code_point) {
    size_t size = fxl_utf8_matched(bytes, length);
    if (size == 0 || size != fxl_utf8_length(bytes[0])) {
        return 0;
    }
    *code_point = size == 1 ? bytes[0] : bytes[0] & (0x7fU >> size);
    for (size_t i = 1; i < size; i++) {
        *code_point = *code_point << 6 | (bytes[i] & 0x3fU);
    }
    return size;
}

/* Stores up to 4 bytes for a number up to U+10FFFF, and returns how many. Those of a surrogate are
 * not valid. */
static inline size_t fxl_utf8_encode(char *text, uint32_t code_point) {
    static const uint8_t leads[] = {0, 0, 0xc0, 0xe0, 0xf0};
    size_t size =
        (size_t)1 + (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
    for (size_t at = size - 1; at > 0; at--, code_point >>= 6) {
        text[at] = (char)(0x80 | (code_point & 0x3f));
    }
    text[0] = (char)(leads[size] | code_point);
    return size;
}

/* The length of the longest valid start: `length` if all is valid. */
static inline size_t fxl_utf8_valid_prefix(const uint8_t *bytes, size_t length) {
    size_t at = 0;
    while (at < length) {
        if (bytes[at] < 0x80) {
            at++;
            continue;
        }
        uint32_t code_point = 0;
        size_t size = fxl_utf8_decode(bytes + at, length - at, &code_point);
        if (size == 0) {
            break;
        }
        at += size;
    }
    return at;
}

/* Whether a character can move the cursor, break the line or reorder the text around it. */
static inline int fxl_is_control(uint32_t code_point) {
    return code_point < 0x20 || (code_point >= 0x7f && code_point <= 0x9f) || code_point == 0x61c ||
           code_point == 0x200e || code_point == 0x200f ||
           (code_point >= 0x2028 && code_point <= 0x202e) ||
           (code_point >= 0x2066 && code_point <= 0x2069) || code_point == 0xfeff ||
           code_point == 0xfffe || code_point == 0xffff;
}

/* Puts "?" for each byte that is not part of a UTF-8 character, so the length stays the same. */
static inline void fxl_replace_bad_utf8(void *text, size_t length) {
    uint8_t *bytes = text;
    for (size_t at = fxl_utf8_valid_prefix(bytes, length); at < length;) {
        bytes[at++] = '?';
        at += fxl_utf8_valid_prefix(bytes + at, length - at);
    }
}

#endif
