/* Times and arguments, in the forms that Fuchsia's trace2json gives them. */
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "fxttool/convert/chrome.h"

void chrome_string(struct chrome *chrome, const char *key, const struct fxt_string *string) {
    emit_sized_text(&chrome->json, key, string->length ? string->text : "", string->length);
}

void chrome_time(struct chrome *chrome, const char *key, uint64_t ns) {
    fprintf(emit_key(&chrome->json, key), "%" PRIu64 ".%03u", ns / 1000, (unsigned)(ns % 1000));
}

void chrome_base64(struct chrome *chrome, const char *key, struct fxt_bytes bytes) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    FILE *stream = emit_key(&chrome->json, key);
    fputc('"', stream);
    for (size_t at = 0; at < bytes.length; at += 3) {
        size_t left = bytes.length - at;
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++) {
            group = group << 8 | (i < left ? bytes.data[at + i] : 0U);
        }
        for (size_t i = 0; i < 4; i++) {
            fputc(i <= left ? digits[group >> (18 - 6 * i) & 63] : '=', stream);
        }
    }
    fputc('"', stream);
}

static void write_double(struct chrome *chrome, double value) {
    if (!isfinite(value)) {
        chrome->losses[LOSS_NOT_FINITE]++;
        emit_text(&chrome->json, NULL, isnan(value) ? "NaN" : value < 0 ? "-Infinity" : "Infinity");
        return;
    }
    char text[32];
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtod(text, NULL) == value) {
            break;
        }
    }
    fprintf(emit_key(&chrome->json, NULL), "%s%s", text, strpbrk(text, ".e") ? "" : ".0");
}

static void write_value(struct chrome *chrome, const struct fxt_argument *argument) {
    struct emitter *json = &chrome->json;
    switch (argument->type) {
    case FXT_ARG_INT32:
    case FXT_ARG_INT64:
        fprintf(emit_key(json, NULL), "%" PRId64, argument->as.int_value);
        break;
    case FXT_ARG_UINT32:
    case FXT_ARG_UINT64:
        emit_number(json, NULL, argument->as.uint_value);
        break;
    case FXT_ARG_DOUBLE:
        write_double(chrome, argument->as.double_value);
        break;
    case FXT_ARG_STRING:
        chrome_string(chrome, NULL, &argument->as.string);
        break;
    case FXT_ARG_POINTER:
        emit_quoted(json, NULL, "0x%" PRIx64, argument->as.uint_value);
        break;
    case FXT_ARG_KOID:
        emit_quoted(json, NULL, "#%" PRIu64, argument->as.uint_value);
        break;
    case FXT_ARG_BOOL:
        emit_bool(json, NULL, argument->as.bool_value);
        break;
    case FXT_ARG_BLOB:
        chrome_base64(chrome, NULL, argument->as.blob);
        break;
    default:
        emit_null(json, NULL);
    }
}

static bool is_finite_number(const struct fxt_argument *argument) {
    return argument->type == FXT_ARG_DOUBLE
               ? isfinite(argument->as.double_value)
               : argument->type >= FXT_ARG_INT32 && argument->type <= FXT_ARG_UINT64;
}

static bool comes_again(const struct fxt_record *record, size_t index) {
    const struct fxt_string *name = &record->arguments[index].name;
    for (size_t i = index + 1; i < record->argument_count; i++) {
        const struct fxt_string *other = &record->arguments[i].name;
        if (other->length == name->length &&
            (name->length == 0 || memcmp(other->text, name->text, name->length) == 0)) {
            return true;
        }
    }
    return false;
}

void chrome_arguments(struct chrome *chrome, const struct fxt_record *record) {
    bool is_counter = record->kind == FXT_KIND_EVENT && record->as.event.type == FXT_EVENT_COUNTER;
    if (record->argument_count == 0 && !is_counter) {
        return;
    }
    emit_object(&chrome->json, "args");
    for (size_t i = 0; i < record->argument_count; i++) {
        const struct fxt_argument *argument = &record->arguments[i];
        if (is_counter && !is_finite_number(argument)) {
            chrome->losses[LOSS_COUNTER_ARGUMENT]++;
        } else if (argument->type > FXT_ARG_BLOB || comes_again(record, i)) {
            chrome->losses[LOSS_ARGUMENT]++;
        } else {
            emit_sized_key(&chrome->json, argument->name.text, argument->name.length);
            write_value(chrome, argument);
        }
    }
    emit_end_object(&chrome->json);
}
