/* 64-bit words in either byte order, at any alignment. Header-only, like utf8.h. */
#ifndef FXL_CORE_WORDS_H
#define FXL_CORE_WORDS_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static inline bool fxl_host_is_big_endian(void) {
    const uint16_t one = 1;
    uint8_t first = 0;
    memcpy(&first, &one, 1);
    return first == 0;
}

static inline uint64_t fxl_swap(uint64_t word) {
    const uint64_t bytes = UINT64_C(0x00ff00ff00ff00ff);
    const uint64_t pairs = UINT64_C(0x0000ffff0000ffff);
    word = (word & bytes) << 8 | (word >> 8 & bytes);
    word = (word & pairs) << 16 | (word >> 16 & pairs);
    return word << 32 | word >> 32;
}

static inline uint64_t fxl_load(const uint8_t *bytes, bool big_endian) {
    uint64_t word = 0;
    memcpy(&word, bytes, sizeof word);
    return big_endian == fxl_host_is_big_endian() ? word : fxl_swap(word);
}

/* A number of 1 to 8 bytes. */
static inline uint64_t fxl_load_bytes(const uint8_t *bytes, size_t size, bool big_endian) {
    uint64_t number = 0;
    for (size_t i = 0; i < size; i++) {
        number = number << 8 | bytes[big_endian ? i : size - 1 - i];
    }
    return number;
}

static inline void fxl_store(uint8_t *bytes, uint64_t word, bool big_endian) {
    word = big_endian == fxl_host_is_big_endian() ? word : fxl_swap(word);
    memcpy(bytes, &word, sizeof word);
}

#endif
