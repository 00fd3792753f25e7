/* Text as a record holds it, padded with zeros to whole words. For the writers' short paths. */
#ifndef FXL_FORMAT_PADDED_H
#define FXL_FORMAT_PADDED_H

#include <stdbool.h>
#include <string.h>

#include <fxtlint/format.h>

#include "core/compiler.h"

/* For a length that fits a record. */
static inline size_t fxl_padded_size(size_t length) {
    return (length + FXT_WORD_BYTES - 1) & ~(size_t)(FXT_WORD_BYTES - 1);
}

/* Copies up to 8 bytes, and returns them. */
static FXL_ALWAYS_INLINE uint64_t fxl_copy_piece(uint8_t *to, const char *text, size_t size) {
    uint64_t piece = 0;
    memcpy(&piece, text, size);
    memcpy(to, &piece, size);
    return piece;
}

/* Copies text that is not empty, pads it, and returns whether it is ASCII. The pieces overlap, so
 * that the last bytes need no loop. */
static FXL_ALWAYS_INLINE bool fxl_copy_padded(uint8_t *to, const char *text, size_t length) {
    uint64_t bits = 0;
    memset(to + fxl_padded_size(length) - FXT_WORD_BYTES, 0, FXT_WORD_BYTES);
    if (length >= FXT_WORD_BYTES) {
        size_t last = length - FXT_WORD_BYTES;
        bits = fxl_copy_piece(to + last, text + last, FXT_WORD_BYTES);
        for (size_t at = 0; at < last; at += FXT_WORD_BYTES) {
            bits |= fxl_copy_piece(to + at, text + at, FXT_WORD_BYTES);
        }
    } else if (length >= 4) {
        bits = fxl_copy_piece(to, text, 4) | fxl_copy_piece(to + length - 4, text + length - 4, 4);
    } else if (length >= 2) {
        bits = fxl_copy_piece(to, text, 2) | fxl_copy_piece(to + length - 2, text + length - 2, 2);
    } else {
        bits = fxl_copy_piece(to, text, 1);
    }
    return (bits & UINT64_C(0x8080808080808080)) == 0;
}

#endif
