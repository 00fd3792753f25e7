#include "model/fields.h"

#include <string.h>

static const struct text_type *find_type(const struct text_type *type, const char *name) {
    if (strncmp(name, "unknown", strlen("unknown")) == 0) {
        return NULL;
    }
    while (type->name && strcmp(type->name, name) != 0) {
        type++;
    }
    return type->name && fxt_text_in_form(type->flags, FXT_TEXT_RESOLVED) ? type : NULL;
}

const struct text_type *type_named(const char *name) {
    return find_type(fxt_text_line_types, name);
}

const struct text_type *argument_type_named(const char *name) {
    return find_type(fxt_text_argument_types, name);
}

const struct text_key *key_named(const struct text_type *type, const char *name) {
    FOR_EACH_KEY (key, type) {
        if (strcmp(key->name, name) == 0) {
            return key;
        }
    }
    return NULL;
}

bool is_setting(const struct text_type *type) {
    return type->kind == FXT_KIND_PROVIDER_INFO || type->kind == FXT_KIND_PROVIDER_EVENT ||
           type->kind == FXT_KIND_INITIALIZATION;
}

const struct text_key *next_key(const struct text_key *key) {
    while (key->name &&
           (!fxt_text_in_form(key->flags, FXT_TEXT_RESOLVED) || key->value == VALUE_WORDS)) {
        key++;
    }
    return key->name ? key : NULL;
}

const struct text_key *value_key(const struct fxt_argument *argument) {
    return &fxt_text_argument_type(argument)->keys[1];
}

bool holds_text(const struct text_key *key) {
    return key->value == VALUE_TEXT || key->value == VALUE_STRING;
}

bool holds_bytes(const struct text_key *key) {
    return holds_text(key) || key->value == VALUE_BYTES || key->value == VALUE_PAYLOAD ||
           key->value == VALUE_FRAMES;
}

bool holds_time(const struct text_key *key) {
    return strcmp(key->name, "ts") == 0 || strcmp(key->name, "end") == 0;
}

struct value get_value(const void *owner, const struct text_key *key) {
    const void *member = fxt_text_member(owner, key);
    const struct fxt_record *record = owner;
    struct value value = {0};
    switch (key->value) {
    case VALUE_TEXT:
    case VALUE_STRING:
        value.bytes = bytes_of(*(const struct fxt_string *)member);
        break;
    case VALUE_BYTES:
    case VALUE_PAYLOAD:
        value.bytes = *(const struct fxt_bytes *)member;
        break;
    case VALUE_FRAMES:
        value.bytes = (struct fxt_bytes){(const uint8_t *)record->as.backtrace.frames,
                                         record->as.backtrace.frame_count * sizeof(uint64_t)};
        break;
    case VALUE_PID:
        value.number = ((const struct fxt_thread *)member)->pid;
        break;
    case VALUE_TID:
        value.number = ((const struct fxt_thread *)member)->tid;
        break;
    case VALUE_DOUBLE:
        memcpy(&value.number, member, sizeof value.number);
        break;
    case VALUE_NONE:
    case VALUE_ARGUMENTS:
        break;
    default:
        value.number = fxt_text_get_number(owner, key);
    }
    return value;
}

void set_value(void *owner, const struct text_key *key, struct value value) {
    void *member = (char *)owner + key->offset;
    struct fxt_record *record = owner;
    switch (key->value) {
    case VALUE_TEXT:
    case VALUE_STRING:
        *(struct fxt_string *)member = (struct fxt_string){.text = (const char *)value.bytes.data,
                                                           .length = value.bytes.length};
        break;
    case VALUE_PAYLOAD:
        record->as.blob.length = value.bytes.length;
        record->as.blob.payload = value.bytes;
        break;
    case VALUE_BYTES:
        *(struct fxt_bytes *)member = value.bytes;
        break;
    case VALUE_FRAMES:
        record->as.backtrace.frames = (const void *)value.bytes.data;
        record->as.backtrace.frame_count = value.bytes.length / sizeof(uint64_t);
        break;
    case VALUE_PID:
        ((struct fxt_thread *)member)->pid = value.number;
        break;
    case VALUE_TID:
        ((struct fxt_thread *)member)->tid = value.number;
        break;
    case VALUE_DOUBLE:
        memcpy(member, &value.number, sizeof value.number);
        break;
    case VALUE_NONE:
    case VALUE_ARGUMENTS:
        break;
    default:
        fxt_text_set_number(owner, key, value.number);
    }
}

static void own_bytes(struct pool *pool, void *owner, const struct text_type *type) {
    FOR_EACH_KEY (key, type) {
        if (holds_bytes(key)) {
            struct value value = get_value(owner, key);
            value.bytes.data = pool_copy(pool, value.bytes.data, value.bytes.length);
            set_value(owner, key, value);
        }
    }
}

struct fxt_record copy_meaning(struct pool *pool, const struct fxt_record *record) {
    struct fxt_record copy = *record;
    struct fxt_argument *arguments = pool_take(pool, record->argument_count * sizeof *arguments);
    copy.arguments = arguments;
    copy.argument_count = 0;
    copy.extra = (struct fxt_bytes){0};
    copy.source = (struct fxt_source){.provider = record->source.provider,
                                      .ticks_per_second = record->source.ticks_per_second};
    own_bytes(pool, &copy, fxt_text_record_type(record));
    for (size_t i = 0; i < record->argument_count; i++) {
        if (record->arguments[i].type <= FXT_ARG_BLOB) {
            struct fxt_argument *argument = &arguments[copy.argument_count++];
            *argument = record->arguments[i];
            argument->extra = (struct fxt_bytes){0};
            own_bytes(pool, argument, fxt_text_argument_type(argument));
        }
    }
    return copy;
}

struct fxt_text_printer *printer_into(struct fxt_text_buffer *buffer) {
    struct fxt_text_printer *printer =
        allocated(fxt_text_printer_new(FXT_TEXT_RESOLVED, fxt_text_append, buffer));
    return printer;
}

void print_record(struct fxt_text_printer *printer, const struct fxt_record *record) {
    if (!fxt_text_print(printer, record) || !fxt_text_printer_finish(printer)) {
        out_of_memory();
    }
}
