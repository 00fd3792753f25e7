/* Numbers in decimal. */
#include "json/output.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_DIGITS = 20
};

/* clang-format off */
#define PAIRS_WITH(tens) tens "0" tens "1" tens "2" tens "3" tens "4" tens "5" tens "6" tens "7" tens "8" tens "9"
static const char pairs[] = PAIRS_WITH("0") PAIRS_WITH("1") PAIRS_WITH("2") PAIRS_WITH("3") PAIRS_WITH("4")
                            PAIRS_WITH("5") PAIRS_WITH("6") PAIRS_WITH("7") PAIRS_WITH("8") PAIRS_WITH("9");
/* clang-format on */

/* Writes the digits so that they stop at `end`, and returns their start. */
static inline char *digits_before(char *end, uint64_t value) {
    for (; value >= 100; value /= 100) {
        end -= 2;
        memcpy(end, &pairs[value % 100 * 2], 2);
    }
    memcpy(end - 2, &pairs[value * 2], 2);
    return end - 1 - (value >= 10);
}

void fxt_text_put_unsigned(struct text_output *out, uint64_t value) {
    char digits[MOST_DIGITS];
    const char *start = digits_before(digits + MOST_DIGITS, value);
    fxt_text_put(out, start, (size_t)(digits + MOST_DIGITS - start));
}

void fxt_text_put_signed(struct text_output *out, int64_t value) {
    if (value < 0) {
        fxt_text_puts(out, "-");
    }
    fxt_text_put_unsigned(out, value < 0 ? 0 - (uint64_t)value : (uint64_t)value);
}

/* Prints the same digits as the loop over snprintf and strtod below, for a number from 2^-8 to
 * 10^15 that is not whole. In that range, ten times the fraction's bits fit in a word.
 * Measured with callgrind on `fxttool dump` of 2 MiB of the mixed workload: that loop takes 10,000
 * more instructions for each double, which is 2,000 more for each record. */
static void put_fraction(struct text_output *out, uint64_t bits) {
    const uint64_t hidden_bit = UINT64_C(1) << 52;
    const uint64_t least_of_15_digits = UINT64_C(100000000000000);
    unsigned places = 1075 - (unsigned)(bits >> 52);
    uint64_t one = UINT64_C(1) << places;
    /* The number is (digits + rest / one) / scale. For the next double, `rest` differs by `scale`.
     */
    uint64_t rest = (bits & (hidden_bit - 1)) | hidden_bit;
    uint64_t digits = 0;
    uint64_t scale = 1;
    for (;; rest *= 10, digits *= 10, scale *= 10) {
        digits += rest >> places;
        rest &= one - 1;
        if (rest == 0 || digits >= least_of_15_digits) {
            bool rounds_up = 2 * rest + digits % 2 > one;
            if (2 * (rounds_up ? one - rest : rest) < scale) {
                digits += rounds_up;
                break;
            }
        }
    }
    char text[MOST_DIGITS];
    char *end = text + MOST_DIGITS;
    /* Adding `scale` puts a 1 before the leading zeros. The point then replaces that 1. */
    char *point = digits_before(end, scale + digits % scale);
    *point = '.';
    while (end[-1] == '0') {
        end--;
    }
    fxt_text_put_unsigned(out, digits / scale);
    fxt_text_put(out, point, (size_t)(end - point));
}

/* With the fewest of 15, 16 and 17 digits that read back alike. */
static void put_magnitude(struct text_output *out, uint64_t bits) {
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    if (value < 1e15 && value == (double)(uint64_t)value) {
        fxt_text_put_unsigned(out, (uint64_t)value);
        fxt_text_puts(out, ".0");
        return;
    }
    if (value >= 0x1p-8 && value < 1e15) {
        put_fraction(out, bits);
        return;
    }
    char text[32];
    for (int digits = 15; digits <= 17; digits++) {
        (void)snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtod(text, NULL) == value) {
            break;
        }
    }
    fxt_text_puts(out, text);
    if (!strpbrk(text, ".e")) {
        fxt_text_puts(out, ".0");
    }
}

void fxt_text_put_double(struct text_output *out, uint64_t bits) {
    uint64_t magnitude = bits & ~FXT_TEXT_SIGN;
    bool negative = magnitude != bits;
    if (bits == FXT_TEXT_PLAIN_NAN) {
        fxt_text_puts(out, "\"NaN\"");
    } else if (magnitude > FXT_TEXT_INFINITY) {
        fxt_text_puts(out, "\"NaN:");
        fxt_text_put_word(out, bits);
        fxt_text_puts(out, "\"");
    } else if (magnitude == FXT_TEXT_INFINITY) {
        fxt_text_puts(out, negative ? "\"-Infinity\"" : "\"Infinity\"");
    } else {
        fxt_text_puts(out, negative ? "-" : "");
        put_magnitude(out, magnitude);
    }
}
