/* Quick reading of fields, for the accept path's checks and for handing on its records. */
#ifndef FXL_FXT_ACCEPT_FIELDS_H
#define FXL_FXT_ACCEPT_FIELDS_H

#include <fxtlint/format.h>

#include "core/compiler.h"
#include "core/words.h"

/* Fields that fill one or two bytes: one load, where a shift and a mask take three instructions. */
static FXL_ALWAYS_INLINE size_t fxl_fields_at(const uint8_t *word, enum fxt_field lowest,
                                              enum fxt_field highest, bool big_endian) {
    unsigned low = ((unsigned)lowest & 63) / 8;
    unsigned high = ((unsigned)highest >> 8) / 8;
    const uint8_t *bytes = word + (big_endian ? FXT_WORD_BYTES - 1 - high : low);
    if (low == high) {
        return bytes[0];
    }
    uint16_t pair = 0;
    memcpy(&pair, bytes, sizeof pair);
    return big_endian == fxl_host_is_big_endian() ? pair : (uint16_t)(pair << 8 | pair >> 8);
}

static FXL_ALWAYS_INLINE size_t fxl_padded(size_t length) {
    return (length + FXT_WORD_BYTES - 1) & ~(size_t)(FXT_WORD_BYTES - 1);
}

#endif
