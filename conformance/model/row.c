#include "model/row.h"

#include <string.h>

#include "text/parse_value.h"

bool shows_time(const struct row *row) {
    const struct text_key *key = key_named(row->type, "ts");
    return key && row->keys & key_bit(row->type, key);
}

uint32_t declared_keys(const struct declaration *declaration, const struct text_type *type,
                       bool with_provider) {
    uint32_t keys = 0;
    FOR_EACH_KEY (key, type) {
        if (declares_key(declaration, type->name, key->name) &&
            (with_provider || strcmp(key->name, "provider") != 0)) {
            keys |= key_bit(type, key);
        }
    }
    return keys;
}

static bool read_bytes(struct row_reader *reader, const struct fxl_json *json, bool text,
                       struct fxt_bytes *bytes) {
    /* A repeated pattern would let a short line take much memory. */
    if (!fxl_json_is(json, FXL_JSON_STRING) && !fxt_text_is_wrapper(json, "hex", 1)) {
        return fxt_text_expected(json, "a string", &reader->problem);
    }
    struct text_arena arena = {0};
    bool read = fxt_text_read_bytes(json, text ? SPELLED_AS_TEXT : SPELLED_AS_HEX,
                                    FXT_TEXT_MAX_LINE_BYTES, &arena, bytes, &reader->problem);
    if (read) {
        bytes->data = pool_copy(reader->pool, bytes->data, bytes->length);
    }
    fxt_text_release(&arena);
    return read;
}

static bool read_frames(struct row_reader *reader, const struct fxl_json *json,
                        struct fxt_bytes *bytes) {
    if (!fxl_json_is(json, FXL_JSON_ARRAY)) {
        return fxt_text_expected(json, "an array", &reader->problem);
    }
    uint64_t *frames = pool_take(reader->pool, json->count * sizeof *frames);
    *bytes = (struct fxt_bytes){(const uint8_t *)frames, json->count * sizeof *frames};
    FXL_JSON_FOR_EACH (frame, json) {
        if (!fxt_text_read_unsigned(frame, 0, UINT64_MAX, frames++, &reader->problem)) {
            return false;
        }
    }
    return true;
}

static bool read_number(const struct fxl_json *json, const struct text_key *key, uint64_t *number,
                        struct text_problem *problem) {
    switch (key->value) {
    case VALUE_NONE:
        return fxl_json_is(json, FXL_JSON_NULL) || fxt_text_expected(json, "null", problem);
    case VALUE_BOOL:
        *number = fxl_json_is_true(json);
        return fxl_json_is(json, FXL_JSON_BOOL) ||
               fxt_text_expected(json, "true or false", problem);
    case VALUE_DOUBLE:
        return fxt_text_read_double(json, number, problem);
    case VALUE_INT32:
    case VALUE_INT64:
        return fxt_text_read_signed(json, INT64_MAX, (int64_t *)number, problem);
    default: {
        bool narrow = key->size < sizeof(uint64_t);
        uint64_t max = narrow ? (UINT64_C(1) << 8 * key->size) - 1 : UINT64_MAX;
        return fxt_text_read_unsigned(json, 0, max, number, problem);
    }
    }
}

static bool read_key(struct row_reader *reader, const struct fxl_json *object, void *owner,
                     const struct text_key *key) {
    const struct fxl_json *json = fxl_json_get(object, key->name);
    struct value value = {0};
    bool read = false;
    reader->problem.key = key->name;
    if (!json && key->value != VALUE_NONE) {
        return TEXT_REFUSE(&reader->problem, "missing; declare it if the library lacks it");
    }
    if (key->value == VALUE_FRAMES) {
        read = read_frames(reader, json, &value.bytes);
    } else if (holds_bytes(key)) {
        read = read_bytes(reader, json, holds_text(key), &value.bytes);
    } else {
        read = read_number(json, key, &value.number, &reader->problem);
    }
    set_value(owner, key, value);
    return read;
}

/* The type that holds an untyped value without loss. */
static const char *guess_type(const struct fxl_json *json) {
    struct text_problem ignored = {0};
    uint64_t whole = 0;
    int64_t negative = 0;
    switch (json ? json->type : FXL_JSON_NULL) {
    case FXL_JSON_NULL:
        return "null";
    case FXL_JSON_BOOL:
        return "bool";
    case FXL_JSON_NUMBER:
        if (fxt_text_read_unsigned(json, 0, UINT64_MAX, &whole, &ignored)) {
            return "uint64";
        }
        return fxt_text_read_signed(json, INT64_MAX, &negative, &ignored) ? "int64" : "double";
    default:
        return "string";
    }
}

static const char *read_type(struct row_reader *reader, const struct fxl_json *object) {
    const struct fxl_json *type = fxl_json_get(object, "type");
    reader->problem.key = "type";
    if (!fxl_json_is(type, FXL_JSON_STRING)) {
        fxt_text_expected(type, "a string", &reader->problem);
        return NULL;
    }
    return type->text;
}

/* Leaves `argument` as it is, with an unassigned type, if it is to be passed over. */
static bool read_argument(struct row_reader *reader, const struct fxl_json *json,
                          struct fxt_argument *argument) {
    if (!fxl_json_is(json, FXL_JSON_OBJECT)) {
        return fxt_text_expected(json, "an object", &reader->problem);
    }
    bool typed = declares_key(reader->declaration, "args", "type");
    /* Even a library without types may say that it does not know one. */
    if (fxl_json_equals(fxl_json_get(json, "type"), "unknown")) {
        return true;
    }
    const char *name = typed ? read_type(reader, json) : guess_type(fxl_json_get(json, "value"));
    if (!name) {
        return false;
    }
    const struct text_type *type = argument_type_named(name);
    if (!type) {
        return fxt_text_expected(fxl_json_get(json, "type"), "an argument type", &reader->problem);
    }
    if (typed && !declares_argument_type(reader->declaration, type->number)) {
        return true;
    }
    argument->type = type->number;
    return read_key(reader, json, argument, type->keys) &&
           read_key(reader, json, argument, value_key(argument));
}

static bool read_arguments(struct row_reader *reader, const struct fxl_json *object,
                           struct fxt_record *record) {
    const struct fxl_json *list = fxl_json_get(object, "args");
    reader->problem.key = "args";
    if (fxl_json_is(list, FXL_JSON_NULL)) {
        return true;
    }
    if (list->type != FXL_JSON_ARRAY) {
        return fxt_text_expected(list, "an array", &reader->problem);
    }
    struct fxt_argument *arguments = pool_take(reader->pool, list->count * sizeof *arguments);
    record->arguments = arguments;
    reader->problem.list = "args";
    size_t position = 0;
    FXL_JSON_FOR_EACH (item, list) {
        struct fxt_argument argument = {.type = UINT8_MAX};
        reader->problem.item = position++;
        reader->problem.key = NULL;
        if (!read_argument(reader, item, &argument)) {
            return false;
        }
        if (argument.type != UINT8_MAX) {
            arguments[record->argument_count++] = argument;
        }
    }
    reader->problem.list = NULL;
    return true;
}

static bool read_record(struct row_reader *reader, const struct fxl_json *json, struct row *row) {
    struct fxt_record *record = &row->record;
    record->kind = row->type->kind;
    record->source.ticks_per_second = FXT_DEFAULT_TICKS_PER_SECOND;
    if (record->kind == FXT_KIND_EVENT) {
        record->as.event.type = row->type->number;
    }
    row->keys = declared_keys(reader->declaration, row->type, reader->with_settings);
    FOR_EACH_KEY (key, row->type) {
        if (row->keys & key_bit(row->type, key) &&
            !(key->value == VALUE_ARGUMENTS ? read_arguments(reader, json, record)
                                            : read_key(reader, json, record, key))) {
            return false;
        }
    }
    if (record->kind == FXT_KIND_PROVIDER_INFO || record->kind == FXT_KIND_PROVIDER_EVENT) {
        record->source.provider = record->as.provider.id;
    }
    return true;
}

/* ROW_END stands for a line that is passed over. */
static enum row_status read_object(struct row_reader *reader, const struct fxl_json *json,
                                   struct row *row) {
    const char *name = read_type(reader, json);
    if (!name) {
        return ROW_INVALID;
    }
    if (strcmp(name, NEW_TRACE) == 0) {
        return ROW_NEW_TRACE;
    }
    *row = (struct row){.type = type_named(name), .line = reader->line};
    if (!row->type && !reader->strange_type && strncmp(name, "unknown", strlen("unknown")) != 0) {
        reader->strange_type =
            pool_format(reader->pool, "%s", fxt_text_excerpt(name, strlen(name)).text);
    }
    /* A reader that streams prints a large record before it meets a cut inside. */
    bool is_withdrawn = fxl_json_is_true(fxl_json_get(json, "incomplete"));
    if (!row->type || is_withdrawn || !declares_type(reader->declaration, name) ||
        (is_setting(row->type) && !reader->with_settings)) {
        return ROW_END;
    }
    return read_record(reader, json, row) ? ROW_RECORD : ROW_INVALID;
}

static struct fxt_bytes trim(struct fxt_bytes text) {
    while (text.length > 0 && (text.data[0] == ' ' || text.data[0] == '\t')) {
        text = (struct fxt_bytes){text.data + 1, text.length - 1};
    }
    while (text.length > 0 &&
           (text.data[text.length - 1] == ' ' || text.data[text.length - 1] == '\t')) {
        text.length--;
    }
    return text;
}

enum row_status row_read(struct row_reader *reader, struct row *row) {
    if (reader->problem.line == 0) {
        skip_byte_order_mark(&reader->rest);
    }
    enum row_status status = ROW_END;
    while (status == ROW_END && next_line(&reader->rest, &reader->line)) {
        struct fxt_bytes text = trim(reader->line);
        reader->problem.line++;
        reader->problem.key = NULL;
        if (text.length > 0) {
            struct fxl_arena arena = {0};
            const struct fxl_json *json =
                fxt_text_parse_json((const char *)text.data, text.length, &arena, &reader->problem);
            status = json ? read_object(reader, json, row) : ROW_INVALID;
            fxl_arena_free(&arena);
        }
    }
    return status;
}
