#include "text/parse_value.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/array.h"
#include "json/output.h"

#define MAX_EXACT_IN_DOUBLE (UINT64_C(1) << 53)

enum reading {
    READ_WHOLE,
    READ_NO_INTEGER,
    READ_TOO_LARGE,
    READ_ROUNDED
};

struct integer {
    bool negative;
    uint64_t magnitude;
};

static bool append_digit(uint64_t *value, unsigned base, unsigned digit) {
    if (*value > (UINT64_MAX - digit) / base) {
        return false;
    }
    *value = *value * base + digit;
    return true;
}

static enum reading read_digits(const char *text, size_t length, unsigned base, uint64_t *value) {
    bool fits = true;
    for (size_t at = 0; at < length; at++) {
        int digit = fxl_hex_digit(text[at]);
        if (digit < 0 || (unsigned)digit >= base) {
            return READ_NO_INTEGER;
        }
        fits = fits && append_digit(value, base, (unsigned)digit);
    }
    if (length == 0) {
        return READ_NO_INTEGER;
    }
    return fits ? READ_WHOLE : READ_TOO_LARGE;
}

/* A terminated JSON number without a sign, with a fraction or an exponent, such as 1.5e3. */
static enum reading read_scientific(const char *text, uint64_t *value) {
    size_t end = strcspn(text, "eE");
    long long exponent = text[end] ? strtoll(text + end + 1, NULL, 10) : 0;
    exponent = exponent > INT32_MAX ? INT32_MAX : exponent;
    /* How many digits stand before the point, once the exponent has moved it. */
    long long whole =
        (long long)strcspn(text, ".eE") + (exponent < INT32_MIN ? INT32_MIN : exponent);
    bool fits = true;
    for (size_t at = 0; at < end; at++) {
        if (text[at] == '.') {
            continue;
        }
        if (whole-- > 0) {
            fits = fits && append_digit(value, 10, (unsigned)(text[at] - '0'));
        } else if (text[at] != '0') {
            return READ_NO_INTEGER;
        }
    }
    for (; whole > 0 && fits && *value > 0; whole--) {
        fits = append_digit(value, 10, 0);
    }
    if (!fits) {
        return READ_TOO_LARGE;
    }
    /* Stored text may end plain digits with "E0", which does not round them. */
    bool is_plain = strcmp(text + strspn(text, "0123456789"), "E0") == 0;
    return *value > MAX_EXACT_IN_DOUBLE && !is_plain ? READ_ROUNDED : READ_WHOLE;
}

/* The text of a string, or of any other value as it was written. */
static struct fxt_string spelling_of(const struct fxl_json *json) {
    return json ? (struct fxt_string){.text = json->text, .length = json->length}
                : (struct fxt_string){.text = "null", .length = strlen("null")};
}

bool fxt_text_expected(const struct fxl_json *json, const char *what,
                       struct text_problem *problem) {
    struct fxt_string found = spelling_of(json);
    const char *quote = fxl_json_is(json, FXL_JSON_STRING) ? "\"" : "";
    return TEXT_REFUSE(problem, "expected %s, found %s%s%s", what, quote,
                       fxt_text_excerpt(found.text, found.length).text, quote);
}

static enum reading read_integer(const struct fxl_json *json, struct integer *integer) {
    struct fxt_string spelling = spelling_of(json);
    *integer = (struct integer){spelling.text[0] == '-', 0};
    const char *text = spelling.text + integer->negative;
    size_t length = spelling.length - integer->negative;
    if (length > 2 && text[0] == '0' && (text[1] == 'x' || text[1] == 'X')) {
        return read_digits(text + 2, length - 2, 16, &integer->magnitude);
    }
    enum reading reading = read_digits(text, length, 10, &integer->magnitude);
    if (reading == READ_NO_INTEGER && length > 0 &&
        fxl_json_number_length(spelling.text, spelling.length) == spelling.length) {
        integer->magnitude = 0;
        return read_scientific(text, &integer->magnitude);
    }
    return reading;
}

static bool refuse_integer(const struct fxl_json *json, enum reading reading, struct integer min,
                           uint64_t max, struct text_problem *problem) {
    if (reading == READ_ROUNDED) {
        return fxt_text_expected(json, "plain digits for an integer past 2^53", problem);
    }
    char range[80];
    (void)snprintf(range, sizeof range, "an integer from %s%" PRIu64 " to %" PRIu64,
                   min.negative ? "-" : "", min.magnitude, max);
    return fxt_text_expected(json, range, problem);
}

bool fxt_text_read_unsigned(const struct fxl_json *json, uint64_t min, uint64_t max,
                            uint64_t *value, struct text_problem *problem) {
    struct integer integer;
    enum reading reading = read_integer(json, &integer);
    *value = integer.magnitude;
    if (reading != READ_WHOLE || (integer.negative && *value > 0) || *value < min || *value > max) {
        return refuse_integer(json, reading, (struct integer){false, min}, max, problem);
    }
    return true;
}

bool fxt_text_read_signed(const struct fxl_json *json, uint64_t max, int64_t *value,
                          struct text_problem *problem) {
    struct integer integer;
    enum reading reading = read_integer(json, &integer);
    if (reading != READ_WHOLE || integer.magnitude > max + integer.negative) {
        return refuse_integer(json, reading, (struct integer){true, max + 1}, max, problem);
    }
    *value = integer.negative && integer.magnitude > 0 ? -(int64_t)(integer.magnitude - 1) - 1
                                                       : (int64_t)integer.magnitude;
    return true;
}

static bool read_special_double(struct fxt_string spelling, uint64_t *bits) {
    static const struct {
        const char *name;
        uint64_t bits;
    } names[] = {{"NaN", FXT_TEXT_PLAIN_NAN},
                 {"Infinity", FXT_TEXT_INFINITY},
                 {"-Infinity", FXT_TEXT_INFINITY | FXT_TEXT_SIGN}};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (spelling.length == strlen(names[i].name) && strcmp(spelling.text, names[i].name) == 0) {
            *bits = names[i].bits;
            return true;
        }
    }
    const size_t prefix = strlen("NaN:");
    *bits = 0;
    return strncmp(spelling.text, "NaN:", prefix) == 0 &&
           read_digits(spelling.text + prefix, spelling.length - prefix, 16, bits) == READ_WHOLE &&
           (*bits & ~FXT_TEXT_SIGN) > FXT_TEXT_INFINITY;
}

bool fxt_text_read_double(const struct fxl_json *json, uint64_t *bits,
                          struct text_problem *problem) {
    struct fxt_string spelling = spelling_of(json);
    if (read_special_double(spelling, bits)) {
        return true;
    }
    if (spelling.length == 0 ||
        fxl_json_number_length(spelling.text, spelling.length) != spelling.length) {
        return fxt_text_expected(
            json, "a number, \"Infinity\", \"-Infinity\", \"NaN\" or \"NaN:\" and a NaN's bits",
            problem);
    }
    double value = strtod(spelling.text, NULL);
    memcpy(bits, &value, sizeof value);
    uint64_t magnitude = *bits & ~FXT_TEXT_SIGN;
    bool written_as_zero = strspn(spelling.text, "-0.") >= strcspn(spelling.text, "eE");
    if (magnitude == FXT_TEXT_INFINITY || (magnitude == 0 && !written_as_zero)) {
        return fxt_text_expected(json, "a number in the range of a double", problem);
    }
    return true;
}
