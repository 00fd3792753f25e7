/* Times and arguments, in the forms that Fuchsia's trace2json gives them. */
#include <math.h>

#include "core/utf8.h"
#include "fxttool/convert/chrome.h"

/* The first character, or U+FFFD for a byte that starts none. Returns the bytes that it covers. */
static size_t next_character(const struct fxt_string *string, size_t at, struct fxt_bytes *shown) {
    const uint8_t *bytes = (const uint8_t *)string->text + at;
    uint32_t code_point = 0;
    size_t size = fxl_utf8_decode(bytes, string->length - at, &code_point);
    *shown = size > 0 ? (struct fxt_bytes){bytes, size}
                      : (struct fxt_bytes){(const uint8_t *)"\xef\xbf\xbd", REPLACEMENT_BYTES};
    return size > 0 ? size : 1;
}

/* A sound record can refer to a string that is not UTF-8: the error is in the definition. */
void chrome_string(struct chrome *chrome, const struct fxt_string *string) {
    if (fxl_utf8_valid_prefix((const uint8_t *)string->text, string->length) == string->length) {
        fxt_text_put_text(&chrome->out, string->text, string->length);
        return;
    }
    size_t length = 0;
    for (size_t at = 0; at < string->length;) {
        struct fxt_bytes shown;
        at += next_character(string, at, &shown);
        memcpy(chrome->mended + length, shown.data, shown.length);
        length += shown.length;
    }
    chrome->losses[LOSS_NOT_UTF8]++;
    fxt_text_put_text(&chrome->out, chrome->mended, length);
}

void chrome_time(struct chrome *chrome, uint64_t ns) {
    unsigned rest = (unsigned)(ns % 1000);
    const char fraction[] = {'.', (char)('0' + rest / 100), (char)('0' + rest / 10 % 10),
                             (char)('0' + rest % 10)};
    fxt_text_put_unsigned(&chrome->out, ns / 1000);
    fxt_text_put(&chrome->out, fraction, sizeof fraction);
}

void chrome_hex(struct chrome *chrome, uint64_t number) {
    char digits[2 * sizeof number];
    size_t start = sizeof digits;
    do {
        digits[--start] = "0123456789abcdef"[number % 16];
        number /= 16;
    } while (number > 0);
    chrome_put(chrome, "\"0x");
    fxt_text_put(&chrome->out, digits + start, sizeof digits - start);
    chrome_put(chrome, "\"");
}

void chrome_base64(struct chrome *chrome, struct fxt_bytes bytes) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    chrome_put(chrome, "\"");
    for (size_t at = 0; at < bytes.length; at += 3) {
        size_t left = bytes.length - at;
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++) {
            group = group << 8 | (i < left ? bytes.data[at + i] : 0U);
        }
        for (size_t i = 0; i < 4; i++) {
            fxt_text_put(&chrome->out, i <= left ? &digits[group >> (18 - 6 * i) & 63] : "=", 1);
        }
    }
    chrome_put(chrome, "\"");
}

static void write_double(struct chrome *chrome, double value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    chrome->losses[LOSS_NOT_FINITE] += isfinite(value) ? 0U : 1U;
    fxt_text_put_double(&chrome->out, isnan(value) ? FXT_TEXT_PLAIN_NAN : bits);
}

static void write_value(struct chrome *chrome, const struct fxt_argument *argument) {
    switch (argument->type) {
    case FXT_ARG_INT32:
    case FXT_ARG_INT64:
        fxt_text_put_signed(&chrome->out, argument->as.int_value);
        break;
    case FXT_ARG_UINT32:
    case FXT_ARG_UINT64:
        fxt_text_put_unsigned(&chrome->out, argument->as.uint_value);
        break;
    case FXT_ARG_DOUBLE:
        write_double(chrome, argument->as.double_value);
        break;
    case FXT_ARG_STRING:
        chrome_string(chrome, &argument->as.string);
        break;
    case FXT_ARG_POINTER:
        chrome_hex(chrome, argument->as.uint_value);
        break;
    case FXT_ARG_KOID:
        chrome_put(chrome, "\"#");
        fxt_text_put_unsigned(&chrome->out, argument->as.uint_value);
        chrome_put(chrome, "\"");
        break;
    case FXT_ARG_BOOL:
        chrome_put(chrome, argument->as.bool_value ? "true" : "false");
        break;
    case FXT_ARG_BLOB:
        chrome_base64(chrome, argument->as.blob);
        break;
    default:
        chrome_put(chrome, "null");
    }
}

static bool is_counter(const struct fxt_record *record) {
    return record->kind == FXT_KIND_EVENT && record->as.event.type == FXT_EVENT_COUNTER;
}

static bool can_hold(const struct fxt_record *record, const struct fxt_argument *argument) {
    if (!is_counter(record)) {
        return argument->type <= FXT_ARG_BLOB;
    }
    return argument->type == FXT_ARG_DOUBLE
               ? isfinite(argument->as.double_value)
               : argument->type >= FXT_ARG_INT32 && argument->type <= FXT_ARG_UINT64;
}

static bool are_written_alike(const struct fxt_string *a, const struct fxt_string *b) {
    size_t in_a = 0;
    size_t in_b = 0;
    while (in_a < a->length && in_b < b->length) {
        struct fxt_bytes of_a;
        struct fxt_bytes of_b;
        in_a += next_character(a, in_a, &of_a);
        in_b += next_character(b, in_b, &of_b);
        if (of_a.length != of_b.length || memcmp(of_a.data, of_b.data, of_a.length) != 0) {
            return false;
        }
    }
    return in_a == a->length && in_b == b->length;
}

static bool comes_again(const struct fxt_record *record, size_t index) {
    for (size_t i = index + 1; i < record->argument_count; i++) {
        if (are_written_alike(&record->arguments[index].name, &record->arguments[i].name) &&
            can_hold(record, &record->arguments[i])) {
            return true;
        }
    }
    return false;
}

void chrome_arguments(struct chrome *chrome, const struct fxt_record *record) {
    if (record->argument_count == 0 && !is_counter(record)) {
        return;
    }
    const char *separator = "";
    chrome_put(chrome, ", \"args\": {");
    for (size_t i = 0; i < record->argument_count; i++) {
        const struct fxt_argument *argument = &record->arguments[i];
        if (!can_hold(record, argument)) {
            chrome->losses[is_counter(record) ? LOSS_COUNTER_ARGUMENT : LOSS_ARGUMENT]++;
        } else if (comes_again(record, i)) {
            chrome->losses[LOSS_ARGUMENT]++;
        } else {
            chrome_put(chrome, separator);
            chrome_string(chrome, &argument->name);
            chrome_put(chrome, ": ");
            write_value(chrome, argument);
            separator = ", ";
        }
    }
    chrome_put(chrome, "}");
}
