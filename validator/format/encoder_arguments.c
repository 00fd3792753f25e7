/* The layout of arguments. */
#include "format/pass.h"
#include "format/types.h"

/* The part of an argument's value that its header holds. */
static uint64_t argument_bits(struct pass *pass, const struct fxt_argument *argument) {
    switch (argument->type) {
    case FXT_ARG_NULL:
    case FXT_ARG_INT64:
    case FXT_ARG_UINT64:
    case FXT_ARG_DOUBLE:
    case FXT_ARG_POINTER:
    case FXT_ARG_KOID:
        return 0;
    case FXT_ARG_INT32: {
        bool negative = argument->as.int_value < 0;
        require(pass, FXL_MISFIT_NUMBER, "magnitude of an int32",
                negative ? 0 - argument->as.uint_value : argument->as.uint_value,
                (uint64_t)INT32_MAX + negative);
        return fxt_field_put(FXT_F_ARG_VALUE, (uint32_t)argument->as.uint_value);
    }
    case FXT_ARG_STRING:
        return string_ref(pass, FXT_F_ARG_STRING, &argument->as.string);
    case FXT_ARG_BOOL:
        return fxt_field_put(FXT_F_ARG_BOOL, argument->as.bool_value);
    case FXT_ARG_BLOB:
        return size_field(pass, FXT_F_ARG_BLOB_LENGTH, "payload length", argument->as.blob.length);
    default:
        return field(pass, FXT_F_ARG_VALUE, "value", argument->as.uint_value);
    }
}

static uint64_t inline_words(const struct fxt_string *string) {
    return string->ref & FXT_INLINE_STRING ? fxt_words_for(string->length) : 0;
}

static uint64_t argument_words(const struct fxt_argument *argument) {
    uint64_t value = argument->type == FXT_ARG_STRING ? inline_words(&argument->as.string)
                     : argument->type == FXT_ARG_BLOB ? fxt_words_for(argument->as.blob.length)
                                                      : fxl_is_wide(argument->type);
    return 1 + inline_words(&argument->name) + value + fxt_words_for(argument->extra.length);
}

static void put_argument(struct pass *pass, const struct fxt_argument *argument) {
    uint64_t header = field(pass, FXT_F_ARG_TYPE, "argument type", argument->type);
    header |= string_ref(pass, FXT_F_ARG_NAME, &argument->name);
    header |= argument_bits(pass, argument);
    put_word(pass, header | size_field(pass, FXT_F_ARG_SIZE, "argument size in words",
                                       argument_words(argument)));
    put_string(pass, &argument->name);
    if (fxl_is_wide(argument->type)) {
        put_word(pass, argument->as.uint_value);
    } else if (argument->type == FXT_ARG_STRING) {
        put_string(pass, &argument->as.string);
    } else if (argument->type == FXT_ARG_BLOB) {
        put_byte_run(pass, argument->as.blob.data, argument->as.blob.length);
    }
    put_extra(pass, argument->extra);
}

void fxl_put_arguments(struct pass *pass, const struct fxt_record *record) {
    for (size_t i = 0; i < record->argument_count && !pass->failed; i++) {
        pass->argument = (int)i;
        put_argument(pass, &record->arguments[i]);
    }
    pass->argument = -1;
}
