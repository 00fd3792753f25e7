#include "fxt/decode/cursor.h"

#include <string.h>

static int64_t as_signed(uint64_t bits) {
    int64_t value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static void take_value(struct fxl_cursor *cursor, struct fxt_argument *argument) {
    const uint64_t sign = UINT64_C(1) << 31;
    uint64_t in_header = fxl_cursor_field(cursor, FXT_F_ARG_VALUE);
    switch (argument->type) {
    case FXT_ARG_NULL:
        break;
    case FXT_ARG_INT32:
        argument->as.int_value = as_signed((in_header ^ sign) - sign);
        break;
    case FXT_ARG_INT64:
    case FXT_ARG_UINT64:
    case FXT_ARG_DOUBLE:
    case FXT_ARG_POINTER:
    case FXT_ARG_KOID:
        /* Through the union, so that a NaN keeps its bits. */
        argument->as.uint_value = fxl_take_word(cursor, "value");
        break;
    case FXT_ARG_STRING:
        fxl_take_string(cursor, FXT_F_ARG_STRING, "value", &argument->as.string);
        break;
    case FXT_ARG_BOOL:
        argument->as.bool_value = fxl_cursor_field(cursor, FXT_F_ARG_BOOL);
        break;
    case FXT_ARG_BLOB:
        argument->as.blob = fxl_take_payload(cursor, FXT_F_ARG_BLOB_LENGTH, "payload");
        break;
    default:
        argument->as.uint_value = in_header;
        break;
    }
}

static void check_size_and_type(struct fxl_cursor *cursor, const struct fxt_argument *argument) {
    uint64_t start = cursor->host.word;
    if (argument->type > FXT_ARG_BLOB) {
        fxl_add_fault(cursor->out, RULE_UNASSIGNED_TYPE,
                      fxl_cursor_place(cursor, FXT_F_ARG_TYPE, "argument type"), 0, argument->type);
    } else if (cursor->at < cursor->end) {
        fxl_add_fault(cursor->out, RULE_TRAILING_WORDS,
                      fxl_cursor_place(cursor, FXT_F_ARG_SIZE, "argument"), cursor->at - start,
                      cursor->end - start);
    }
}

static void take_argument(struct fxl_cursor *outer, int position) {
    struct fxl_decoded *out = outer->out;
    uint64_t header = 0;
    if (!fxl_take_deciding_word(outer, "argument list", &header)) {
        return;
    }
    struct fxl_cursor cursor = {.out = out, .at = outer->at, .host.argument = position};
    fxl_cursor_adopt(&cursor, fxl_argument_layout(header), header);
    out->argument_places[position] = fxl_cursor_place(&cursor, FXT_F_ARG_SIZE, "size");

    uint64_t words = fxt_field_get(header, FXT_F_ARG_SIZE);
    outer->at--;
    fxl_cursor_require(outer, words, out->argument_places[position]);
    cursor.at = outer->at;
    outer->at += words;
    cursor.end = outer->at;
    fxl_cursor_require(&cursor, 1, fxl_cursor_place(&cursor, FXT_F_ARG_SIZE, "header"));
    cursor.at++;

    struct fxt_argument *argument = &out->arguments[position];
    memset(argument, 0, sizeof *argument);
    argument->type = (uint8_t)fxt_field_get(header, FXT_F_ARG_TYPE);
    fxl_take_string(&cursor, FXT_F_ARG_NAME, "name", &argument->name);
    take_value(&cursor, argument);
    if (fxl_cursor_ok(&cursor)) {
        argument->extra = fxl_cursor_rest(&cursor);
        check_size_and_type(&cursor, argument);
        out->record.argument_count++;
    } else if (out->faults[out->fault_count - 1].rule == RULE_ARGUMENT_OVERRUN) {
        /* State all that the argument needs, not only the first word that was missing. */
        out->faults[out->fault_count - 1].expected = cursor.at - cursor.host.word;
    }
}

void fxl_take_arguments(struct fxl_cursor *cursor, enum fxt_field count) {
    int arguments = (int)fxl_cursor_field(cursor, count);
    for (int position = 0; position < arguments; position++) {
        take_argument(cursor, position);
    }
}
