/* Questions about bytes that have a length, and may hold NUL. */
#ifndef FXL_CORE_BYTES_H
#define FXL_CORE_BYTES_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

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

static inline bool fxl_is_zeros(const uint8_t *bytes, size_t length) {
    return length == 0 || (bytes[0] == 0 && memcmp(bytes, bytes + 1, length - 1) == 0);
}

#endif
