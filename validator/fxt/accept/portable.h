/* The accept path for any processor, with text checked a word at a time. */
#ifndef FXL_FXT_ACCEPT_PORTABLE_H
#define FXL_FXT_ACCEPT_PORTABLE_H

#define ACCEPT_TARGET
#include "fxt/accept/events.h"

#define EACH_BYTE UINT64_C(0x0101010101010101)
#define TOP_BITS (EACH_BYTE << 7)

/* For a text's last word, by the position of its last byte: the bits that ASCII and padding leave
 * clear, and the top bits of the text, of which a NUL sets one when 1 is taken from each byte. */
/* clang-format off */
#define PADDING(last) (UINT64_MAX << 8 << 8 * (last))
#define NOT_ASCII(last) (PADDING(last) | TOP_BITS)
#define TEXT_TOPS(last) (~PADDING(last) & TOP_BITS)
#define BY_POSITION(F) {F(0), F(1), F(2), F(3), F(4), F(5), F(6), F(7)}
static const struct {
    uint64_t not_ascii[8];
    uint64_t text_tops[8];
} last_word = {BY_POSITION(NOT_ASCII), BY_POSITION(TEXT_TOPS)};
/* clang-format on */

ACCEPT_INLINE bool is_short_ascii(const uint8_t *text, size_t last) {
    for (; last >= FXT_WORD_BYTES; last -= FXT_WORD_BYTES, text += FXT_WORD_BYTES) {
        uint64_t word = fxl_load(text, false);
        if ((word | (word - EACH_BYTE)) & TOP_BITS) {
            return false;
        }
    }
    uint64_t word = fxl_load(text, false);
    return !((word & last_word.not_ascii[last]) | ((word - EACH_BYTE) & last_word.text_tops[last]));
}

#endif
