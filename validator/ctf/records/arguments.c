#include "ctf/records/arguments.h"

#include <inttypes.h>
#include <stdio.h>

#include "core/utf16.h"
#include "core/utf8.h"

enum {
    LONGEST_TEXT = 32768 /* more than a record holds, so the flattener marks any cut */
};

static const char digits[] = "0123456789abcdef";

/* IEEE 754 with these widths, where a double holds every value. */
static double float_value(uint64_t bits, uint32_t exponent_bits, uint32_t fraction_bits) {
    uint64_t highest = (UINT64_C(1) << exponent_bits) - 1;
    uint64_t exponent = bits >> fraction_bits & highest;
    uint64_t fraction = (bits & ((UINT64_C(1) << fraction_bits) - 1)) << (52 - fraction_bits);
    uint64_t wide = exponent == highest ? 0x7ff : exponent + 1023 - highest / 2;
    if (exponent == 0) {
        /* A subnormal number is normal in a wider format. */
        for (wide += wide > 0; wide > 1 && fraction != 0 && !(fraction >> 52); wide--) {
            fraction <<= 1;
        }
        wide = fraction >> 52 ? wide : 0;
        fraction &= (UINT64_C(1) << 52) - 1;
    }
    uint64_t word = (bits >> (exponent_bits + fraction_bits) & 1) << 63 | wide << 52 | fraction;
    double value = 0;
    memcpy(&value, &word, sizeof value);
    return value;
}

/* The flags that are set, and then the bits: "READ|WRITE (0x6)". */
static void flatten_flags(struct flattener *flat, const struct ctf_flag *flag, uint64_t bits) {
    char text[LONGEST_TEXT + FLAT_NAME_BYTES + 32];
    size_t length = 0;
    bool any = false;
    for (; flag->name && length < LONGEST_TEXT; flag++) {
        if (flag->mask & bits) {
            length += (size_t)snprintf(text + length, sizeof text - length, "%s%.*s",
                                       any ? "|" : "", FLAT_NAME_BYTES, flag->name);
            any = true;
        }
    }
    length += (size_t)snprintf(text + length, sizeof text - length,
                               any ? " (0x%" PRIx64 ")" : "0x%" PRIx64, bits);
    flatten_text(flat, text, length);
}

static void flatten_number(struct flattener *flat, const struct ctf_field *field, uint64_t number) {
    const struct ctf_range *range = field->ranges ? ctf_range_of(field->ranges, number) : NULL;
    char text[FLAT_NAME_BYTES + 32];
    if (field->kind == CTF_FLOAT) {
        uint32_t fraction_bits = field->bits - field->exponent_bits - 1;
        if (field->exponent_bits <= 11 && fraction_bits <= 52) {
            flatten_double(flat, float_value(number, field->exponent_bits, fraction_bits));
        } else {
            flatten_text(flat, text, (size_t)snprintf(text, sizeof text, "0x%" PRIx64, number));
        }
    } else if (range) {
        bool negative = field->is_signed && number > INT64_MAX;
        int length = snprintf(text, sizeof text, "%.*s (%s%" PRIu64 ")", FLAT_NAME_BYTES,
                              range->label, negative ? "-" : "", negative ? 0 - number : number);
        flatten_text(flat, text, (size_t)length);
    } else if (field->is_boolean) {
        flatten_bool(flat, number != 0);
    } else if (field->flags) {
        flatten_flags(flat, field->flags, number);
    } else if (field->is_signed) {
        flatten_signed(flat, (int64_t)number);
    } else if (field->is_hexadecimal) {
        flatten_pointer(flat, number);
    } else {
        flatten_unsigned(flat, number);
    }
}

static void flatten_wide(struct flattener *flat, const struct ctf_value *value) {
    char text[2 + LONGEST_TEXT];
    size_t length = 0;
    text[length++] = '0';
    text[length++] = 'x';
    for (uint32_t digit = (value->field->bits + 3) / 4; digit-- > 0 && length < sizeof text;) {
        text[length++] = digits[ctf_wide_digit(value, digit)];
    }
    flatten_text(flat, text, length);
}

static void flatten_bytes(struct flattener *flat, const struct ctf_value *value) {
    char text[LONGEST_TEXT];
    size_t length = 0;
    for (size_t i = 0; i < value->length && length < sizeof text; i++) {
        text[length++] = digits[value->bytes[i] >> 4];
        text[length++] = digits[value->bytes[i] & 15];
    }
    flatten_text(flat, length > 0 ? text : "", length);
}

/* A code unit that is part of no character keeps its number, as in \ud800. */
static void flatten_units(struct flattener *flat, const struct ctf_value *value) {
    const struct ctf_field *field = value->field;
    char text[LONGEST_TEXT + 16];
    size_t length = 0;
    for (size_t at = 0; at < value->length && length < LONGEST_TEXT;) {
        uint32_t code_point = 0;
        size_t size = fxl_units_decode(value->bytes + at, value->length - at, field->code_unit,
                                       field->big_endian, &code_point);
        length += size > 0 ? fxl_utf8_encode(text + length, code_point)
                           : (size_t)snprintf(text + length, 16, "\\u%04" PRIx32, code_point);
        at += size > 0 ? size : field->code_unit;
    }
    flatten_text(flat, length > 0 ? text : "", length);
}

void ctf_flatten_value(struct flattener *flat, const struct ctf_value *value) {
    char text[48];
    bool is_bracket = value->kind == CTF_VALUE_OPEN || value->kind == CTF_VALUE_CLOSE;
    switch (!is_bracket && flatten_is_omitting(flat) ? CTF_VALUE_ABSENT : value->kind) {
    case CTF_VALUE_NUMBER:
        flatten_number(flat, value->field, value->number);
        break;
    case CTF_VALUE_WIDE:
        flatten_wide(flat, value);
        break;
    case CTF_VALUE_TEXT:
        flatten_text(flat, (const char *)value->bytes, value->length);
        break;
    case CTF_VALUE_UNITS:
        flatten_units(flat, value);
        break;
    case CTF_VALUE_BLOB:
        flatten_bytes(flat, value);
        break;
    case CTF_VALUE_ABSENT:
        flatten_null(flat);
        break;
    case CTF_VALUE_OPEN:
        flatten_open(flat, value->field->kind >= CTF_ARRAY ? FLAT_ARRAY : FLAT_STRUCTURE);
        break;
    case CTF_VALUE_CLOSE:
        flatten_close(flat);
        break;
    case CTF_VALUE_REPEATS:
        flatten_text(flat, text,
                     (size_t)snprintf(text, sizeof text, "(%" PRIu64 " more)", value->number));
        break;
    }
}
