/* Numbers in decimal. */
#include "json/output.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    DIGITS_ROOM = 21, /* the most digits, and a byte after them that is overwritten */
    THOUSAND = 1000,
    MILLION = 1000000,
    BILLION = 1000000000
};

/* clang-format off */
#define TEN(s) s "0" s "1" s "2" s "3" s "4" s "5" s "6" s "7" s "8" s "9"
#define HUNDRED(s) TEN(s "0") TEN(s "1") TEN(s "2") TEN(s "3") TEN(s "4") \
                   TEN(s "5") TEN(s "6") TEN(s "7") TEN(s "8") TEN(s "9")
static const char triples[] = HUNDRED("0") HUNDRED("1") HUNDRED("2") HUNDRED("3") HUNDRED("4")
                              HUNDRED("5") HUNDRED("6") HUNDRED("7") HUNDRED("8") HUNDRED("9");
/* clang-format on */

/* Each write_ function returns the end of its digits. Copying four bytes is one move. */
static inline char *write_triple(char *at, size_t value, size_t skipped) {
    memcpy(at, &triples[3 * value + skipped], 4);
    return at + 3 - skipped;
}

static inline char *write_below_thousand(char *at, uint32_t value) {
    return write_triple(at, value, (size_t)(value < 100) + (value < 10));
}

static FXL_ALWAYS_INLINE char *write_below_billion(char *at, uint32_t value) {
    if (value < THOUSAND) {
        return write_below_thousand(at, value);
    }
    uint32_t upper = value / THOUSAND;
    at = upper < THOUSAND
             ? write_below_thousand(at, upper)
             : write_triple(write_below_thousand(at, upper / THOUSAND), upper % THOUSAND, 0);
    return write_triple(at, value % THOUSAND, 0);
}

static inline char *write_nine_digits(char *at, uint32_t value) {
    at = write_triple(at, value / MILLION, 0);
    at = write_triple(at, value / THOUSAND % THOUSAND, 0);
    return write_triple(at, value % THOUSAND, 0);
}

static FXL_ALWAYS_INLINE char *write_unsigned(char *at, uint64_t value) {
    if (value < BILLION) {
        return write_below_billion(at, (uint32_t)value);
    }
    uint64_t upper = value / BILLION;
    at = upper < BILLION ? write_below_billion(at, (uint32_t)upper)
                         : write_nine_digits(write_below_thousand(at, (uint32_t)(upper / BILLION)),
                                             (uint32_t)(upper % BILLION));
    return write_nine_digits(at, (uint32_t)(value % BILLION));
}

void fxt_text_put_unsigned(struct text_output *out, uint64_t value) {
    out->used = (size_t)(write_unsigned(fxt_text_room(out, DIGITS_ROOM), value) - out->buffer);
}

void fxt_text_put_quoted_unsigned(struct text_output *out, uint64_t value) {
    char *at = fxt_text_room(out, DIGITS_ROOM + 1);
    *at = '"';
    at = write_unsigned(at + 1, value);
    *at = '"';
    out->used = (size_t)(at + 1 - out->buffer);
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
    char point[DIGITS_ROOM];
    /* Adding `scale` puts a 1 before the leading zeros. The point then replaces that 1. */
    char *end = write_unsigned(point, scale + digits % scale);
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
