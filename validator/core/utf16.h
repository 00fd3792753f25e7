/* UTF-16 and UTF-32, whose code units have 2 and 4 bytes. */
#ifndef FXL_CORE_UTF16_H
#define FXL_CORE_UTF16_H

#include "core/words.h"

/* Decodes the first character and returns its length, or 0 if it is not valid. The bytes hold at
 * least one code unit. */
static inline size_t fxl_units_decode(const uint8_t *bytes, size_t length, size_t unit,
                                      bool big_endian, uint32_t *code_point) {
    uint32_t first = (uint32_t)fxl_load_bytes(bytes, unit, big_endian);
    *code_point = first;
    if (first < 0xd800 || first > 0xdfff) {
        return first <= 0x10ffff ? unit : 0;
    }
    uint32_t second =
        unit == 2 && length >= 4 ? (uint32_t)fxl_load_bytes(bytes + 2, 2, big_endian) : 0;
    if (first >= 0xdc00 || second < 0xdc00 || second > 0xdfff) {
        return 0;
    }
    *code_point = 0x10000 + (first - 0xd800) * 0x400 + (second - 0xdc00);
    return 4;
}

/* The bytes before the first NUL, or those of all whole code units. `valid` gets the length of the
 * longest valid start of them. */
static inline size_t fxl_units_length(const uint8_t *bytes, size_t length, size_t unit,
                                      bool big_endian, size_t *valid) {
    size_t at = 0;
    *valid = 0;
    while (length - at >= unit) {
        uint32_t code_point = 0;
        size_t size = fxl_units_decode(bytes + at, length - at, unit, big_endian, &code_point);
        if (code_point == 0) {
            break;
        }
        *valid += *valid == at ? size : 0;
        at += size > 0 ? size : unit;
    }
    return at;
}

#endif
