/* Questions about bytes that have a length, and may hold NUL. */
#ifndef FXL_CORE_BYTES_H
#define FXL_CORE_BYTES_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static inline bool fxl_text_is(const void *bytes, size_t length, const char *literal) {
    return length == strlen(literal) && memcmp(bytes, literal, length) == 0;
}

static inline bool fxl_starts_with(const void *bytes, size_t length, const char *prefix) {
    return length >= strlen(prefix) && memcmp(bytes, prefix, strlen(prefix)) == 0;
}

static inline bool fxl_contains(const uint8_t *bytes, size_t length, const char *part) {
    for (size_t at = 0; at < length; at++) {
        if (bytes[at] == (uint8_t)part[0] && fxl_starts_with(bytes + at, length - at, part)) {
            return true;
        }
    }
    return false;
}

/* GitHub Actions, Azure Pipelines and TeamCity obey these anywhere in a line of a log. */
static inline bool fxl_starts_log_command(const void *bytes, size_t length) {
    return fxl_starts_with(bytes, length, "##") &&
           (fxl_starts_with(bytes, length, "##[") || fxl_starts_with(bytes, length, "##vso[") ||
            fxl_starts_with(bytes, length, "##teamcity["));
}

static inline bool fxl_is_zeros(const uint8_t *bytes, size_t length) {
    return length == 0 || (bytes[0] == 0 && memcmp(bytes, bytes + 1, length - 1) == 0);
}

/* The value of a hexadecimal digit, or -1. */
static inline int fxl_hex_digit(char digit) {
    if (digit >= '0' && digit <= '9') {
        return digit - '0';
    }
    int lower = digit | 0x20;
    return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

#endif
