/* A small writer that shares no encoding with the real one, and has the fault that its argument
 * names. Each fault was seen in a real library. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/order.h"
#include "core/words.h"
#include "model/row.h"

enum {
    STRING_SLOTS = 512,
    LONGEST_INTERNED = 64,
    OTHER_CLOCK_AHEAD = 1000000
};

#define FIELD(name, value) fxt_field_put(FXT_F_##name, (uint64_t)(value))

struct slot {
    struct fxt_bytes content;
    uint32_t provider;
    uint64_t last_record; /* the one that used it last */
};

/* Its slots are given out in turn, and given out again once all are taken. */
struct table {
    struct slot slots[STRING_SLOTS];
    uint64_t given;
};

static const char *fault = "";
static struct pool pool;
static struct fxt_text_buffer trace;
static struct fxt_text_buffer body; /* of the record being made; definitions go out before it */
static struct table strings;
static struct table threads;
static uint32_t provider;
static uint64_t record_number;

static bool has(const char *name) {
    return strcmp(fault, name) == 0;
}

static _Noreturn void finish(enum exit_status status) {
    exit(fwrite(trace.data, trace.length, 1, stdout) == 1 ? (int)status : STATUS_TROUBLE);
}

/* Refuses, unless the fault is that the check is missing. */
static void check(bool fits, const char *missing_with) {
    if (!fits && !has(missing_with)) {
        finish(STATUS_FAULTY);
    }
}

static void put_word(struct fxt_text_buffer *to, uint64_t word) {
    uint8_t bytes[FXT_WORD_BYTES];
    fxl_store(bytes, word, false);
    buffer_add(to, bytes, sizeof bytes);
}

static void put_byte_run(struct fxt_text_buffer *to, struct fxt_bytes bytes) {
    buffer_add(to, bytes.data, bytes.length);
    buffer_add(to, "\0\0\0\0\0\0\0", (0 - bytes.length) % FXT_WORD_BYTES);
}

static void put_record(unsigned type, uint64_t fields, struct fxt_bytes content) {
    uint64_t size = 1 + fxt_words_for(content.length);
    check(size <= FXT_MAX_RECORD_WORDS, "size-overflow");
    size *= has("size-in-bytes") ? FXT_WORD_BYTES : 1;
    put_word(&trace, type | FIELD(RECORD_SIZE, size & FXT_MAX_RECORD_WORDS) | fields);
    put_byte_run(&trace, content);
}

/* The index of the content, and whether it has yet to be defined. */
static uint64_t intern(struct table *table, size_t size, struct fxt_bytes content, bool *is_new) {
    size_t at = 0;
    while (at < size && !((table->slots[at].provider == provider || has("shared-tables")) &&
                          compare_bytes(table->slots[at].content, content) == 0)) {
        at++;
    }
    *is_new = at == size;
    if (*is_new) {
        do {
            at = (size_t)(table->given++ % size);
        } while (table->slots[at].last_record == record_number && !has("evicts-category"));
        content.data = pool_copy(&pool, content.data, content.length);
        table->slots[at] = (struct slot){.content = content, .provider = provider};
    }
    table->slots[at].last_record = record_number;
    return *is_new && has("index-overflow") ? table->given : at + 1;
}

static uint64_t inline_string(struct fxt_string string) {
    check(string.length <= FXT_MAX_STRING_BYTES, "cuts-character");
    string.length = string.length < FXT_MAX_STRING_BYTES ? string.length : FXT_MAX_STRING_BYTES;
    put_byte_run(&body, bytes_of(string));
    return string.length > 0 ? FXT_INLINE_STRING | string.length : 0;
}

static uint64_t string_ref(struct fxt_string string) {
    if (string.length == 0 || string.length > LONGEST_INTERNED) {
        return inline_string(string);
    }
    bool is_new = false;
    uint64_t index = intern(&strings, STRING_SLOTS, bytes_of(string), &is_new);
    uint64_t length = has("length-in-words") ? fxt_words_for(string.length) : string.length;
    if (is_new) {
        put_record(FXT_RECORD_STRING, FIELD(STRING_INDEX, index) | FIELD(STRING_LENGTH, length),
                   bytes_of(string));
    }
    return index;
}

static uint64_t thread_ref(struct fxt_thread thread) {
    uint8_t ids[2 * FXT_WORD_BYTES];
    struct fxt_bytes content = {ids, sizeof ids};
    bool is_new = false;
    fxl_store(ids, thread.pid, false);
    fxl_store(ids + FXT_WORD_BYTES, thread.tid, false);
    uint64_t index = intern(&threads, FXT_MAX_THREAD_INDEX, content, &is_new);
    if (is_new && !has("no-thread-records")) {
        put_record(FXT_RECORD_THREAD, FIELD(THREAD_INDEX, index), content);
    }
    return index;
}

static void put_argument(const struct fxt_argument *argument) {
    size_t start = body.length;
    put_word(&body, 0);
    uint64_t header = FIELD(ARG_NAME, string_ref(argument->name));
    size_t value_start = body.length;
    unsigned type = argument->type;
    if (type == FXT_ARG_STRING) {
        header |= FIELD(ARG_STRING, inline_string(argument->as.string));
    } else if (type == FXT_ARG_BOOL) {
        header |= has("bool-shifted") ? FIELD(ARG_NAME, argument->as.bool_value)
                                      : FIELD(ARG_BOOL, argument->as.bool_value);
    } else if (type == FXT_ARG_INT32) {
        header |= FIELD(ARG_VALUE, (uint32_t)argument->as.uint_value);
    } else {
        put_word(&body, argument->as.uint_value);
        type = has("process-as-integer") ? FXT_ARG_UINT64 : type;
    }
    size_t end = has("size-without-value") ? value_start : body.length;
    size_t size = (end - start) / FXT_WORD_BYTES - has("size-without-header");
    fxl_store(body.data + start, header | type | FIELD(ARG_SIZE, size), false);
}

static uint64_t put_arguments(const struct fxt_record *record) {
    check(record->argument_count <= FXT_MAX_ARGUMENTS, "count-overflow");
    for (size_t i = 0; i < record->argument_count; i++) {
        put_argument(&record->arguments[i]);
    }
    return record->argument_count;
}

static uint64_t event_fields(const struct fxt_record *event) {
    unsigned type = event->as.event.type;
    uint64_t fields = FIELD(EVENT_TYPE, type) | FIELD(EVENT_THREAD, thread_ref(event->thread));
    put_word(&body, event->timestamp);
    fields |= FIELD(EVENT_CATEGORY, string_ref(event->category));
    fields |= FIELD(EVENT_NAME, string_ref(event->name));
    if (type == FXT_EVENT_COUNTER && has("counter-id-first")) {
        put_word(&body, event->as.event.id);
    }
    fields |= FIELD(EVENT_ARGUMENT_COUNT, put_arguments(event));
    if (type == FXT_EVENT_COUNTER && !has("counter-id-first")) {
        put_word(&body, event->as.event.id);
    } else if (type == FXT_EVENT_DURATION_COMPLETE) {
        put_word(&body, event->as.event.end + (has("other-clock") ? OTHER_CLOCK_AHEAD : 0));
    }
    return fields;
}

static uint64_t blob_fields(const struct fxt_record *blob) {
    uint64_t fields = FIELD(BLOB_NAME, string_ref(blob->name));
    uint64_t length = FIELD(BLOB_LENGTH, blob->as.blob.length);
    put_byte_run(&body, blob->as.blob.payload);
    return fields | FIELD(BLOB_TYPE, blob->as.blob.type) |
           (has("blob-length-shifted") ? length >> 8 : length);
}

static uint64_t object_fields(const struct fxt_record *object) {
    put_word(&body, object->as.kernel_object.koid);
    uint64_t fields = FIELD(OBJECT_NAME, string_ref(object->name));
    return fields | FIELD(OBJECT_TYPE, object->as.kernel_object.type) |
           FIELD(OBJECT_ARGUMENT_COUNT, put_arguments(object));
}

static uint64_t provider_fields(const struct fxt_record *record) {
    uint64_t id = record->as.provider.id;
    uint64_t length = record->name.length;
    if (record->kind == FXT_KIND_PROVIDER_EVENT) {
        return FIELD(PROVIDER_ID, id) |
               FIELD(METADATA_TYPE, has("event-as-section") ? FXT_METADATA_PROVIDER_SECTION
                                                            : FXT_METADATA_PROVIDER_EVENT);
    }
    check(length <= fxt_field_max(FXT_F_PROVIDER_NAME_LENGTH), "count-overflow");
    put_byte_run(&body, bytes_of(record->name));
    bool swapped = has("provider-swapped");
    return FIELD(METADATA_TYPE, FXT_METADATA_PROVIDER_INFO) |
           FIELD(PROVIDER_ID, swapped ? length : id) |
           FIELD(PROVIDER_NAME_LENGTH, swapped ? id : length);
}

static void write_record(const struct fxt_record *record) {
    if (record->source.provider != provider && record->kind != FXT_KIND_PROVIDER_INFO) {
        put_record(FXT_RECORD_METADATA,
                   FIELD(METADATA_TYPE, FXT_METADATA_PROVIDER_SECTION) |
                       FIELD(PROVIDER_ID, record->source.provider),
                   (struct fxt_bytes){0});
    }
    provider = record->source.provider;
    record_number++;
    body.length = 0;
    unsigned type = FXT_RECORD_METADATA;
    uint64_t fields = 0;
    if (record->kind == FXT_KIND_EVENT) {
        type = FXT_RECORD_EVENT;
        fields = event_fields(record);
    } else if (record->kind == FXT_KIND_BLOB) {
        type = FXT_RECORD_BLOB;
        fields = blob_fields(record);
    } else if (record->kind == FXT_KIND_KERNEL_OBJECT) {
        type = FXT_RECORD_KERNEL_OBJECT;
        fields = object_fields(record);
    } else {
        fields = provider_fields(record);
    }
    put_record(type, fields, (struct fxt_bytes){body.data, body.length});
}

static void start_trace(void) {
    trace.length = 0;
    provider = 0;
    put_word(&trace, FXT_MAGIC);
    if (!has("stale-cache")) {
        strings = threads = (struct table){0};
    }
}

int main(int argc, char **argv) {
    struct declaration everything = {0};
    struct row_reader reader = {.pool = &pool, .declaration = &everything, .with_settings = true};
    struct row row;
    fault = argc > 1 ? argv[1] : "";
    if (!pool_read_file(&pool, NULL, 1 << 30, &reader.rest)) {
        return STATUS_TROUBLE;
    }
    enum row_status status = ROW_NEW_TRACE;
    for (; status != ROW_END && status != ROW_INVALID; status = row_read(&reader, &row)) {
        if (status == ROW_NEW_TRACE) {
            start_trace();
        } else {
            write_record(&row.record);
        }
    }
    finish(status == ROW_END ? STATUS_CLEAN : STATUS_TROUBLE);
}
