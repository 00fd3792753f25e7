/* A small reader that shares no decoding with the real one, and has the fault that its argument
 * names. Each fault was seen in a real library. It reports nanoseconds. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/words.h"
#include "format/ticks.h"
#include "model/fields.h"

struct provider {
    struct provider *next;
    uint32_t id;
    uint64_t rate;
    struct fxt_string strings[FXT_MAX_STRING_INDEX + 1];
    struct fxt_thread threads[FXT_MAX_THREAD_INDEX + 1];
};

/* The words that are left of a record or an argument. */
struct cursor {
    const uint8_t *at;
    uint64_t words;
};

static const char *fault = "";
static struct pool pool;
static struct provider *providers;
static struct provider *current;

static bool has(const char *name) {
    return strcmp(fault, name) == 0;
}

static _Noreturn void refuse(const char *why) {
    fprintf(stderr, "%s\n", why);
    exit(STATUS_FAULTY);
}

static struct cursor take_words(struct cursor *cursor, uint64_t words) {
    if (words > cursor->words) {
        refuse("out of words");
    }
    struct cursor taken = {cursor->at, words};
    *cursor = (struct cursor){cursor->at + words * FXT_WORD_BYTES, cursor->words - words};
    return taken;
}

static uint64_t take_word(struct cursor *cursor) {
    return fxl_load(take_words(cursor, 1).at, false);
}

static struct fxt_bytes take_bytes(struct cursor *cursor, uint64_t length) {
    return (struct fxt_bytes){take_words(cursor, fxt_words_for(length)).at, (size_t)length};
}

static struct fxt_string take_text(struct cursor *cursor, uint64_t length) {
    return (struct fxt_string){.text = (const char *)take_bytes(cursor, length).data,
                               .length = (size_t)length};
}

static struct provider *tables(void) {
    return has("shared-tables") ? providers : current;
}

static struct fxt_string take_string(struct cursor *cursor, uint64_t word, enum fxt_field field) {
    uint64_t ref = fxt_field_get(word, field);
    return ref & FXT_INLINE_STRING ? take_text(cursor, ref - FXT_INLINE_STRING)
                                   : tables()->strings[ref];
}

static struct fxt_thread take_ids(struct cursor *cursor) {
    struct fxt_thread thread = {.pid = take_word(cursor)};
    thread.tid = take_word(cursor);
    return thread;
}

static uint64_t take_time(struct cursor *cursor) {
    return fxl_ticks_to_ns(take_word(cursor), current->rate);
}

static void enter_provider(uint32_t id) {
    struct provider **link = &providers;
    while (*link && (*link)->id != id) {
        link = &(*link)->next;
    }
    if (!*link) {
        *link = pool_take(&pool, sizeof **link);
        (*link)->id = id;
        (*link)->rate = has("no-default-rate") ? 0 : FXT_DEFAULT_TICKS_PER_SECOND;
    }
    current = *link;
}

static struct fxt_argument take_argument(struct cursor *record) {
    uint64_t header = take_word(record);
    struct cursor body = take_words(record, fxt_field_get(header, FXT_F_ARG_SIZE) - 1);
    struct fxt_argument argument = {.type = (uint8_t)fxt_field_get(header, FXT_F_ARG_TYPE),
                                    .name = take_string(&body, header, FXT_F_ARG_NAME)};
    if (argument.type == FXT_ARG_INT32) {
        argument.as.int_value = (int32_t)fxt_field_get(header, FXT_F_ARG_VALUE);
    } else if (argument.type == FXT_ARG_KOID) {
        argument.as.uint_value = take_word(&body);
    } else if (argument.type == FXT_ARG_STRING) {
        if (has("lost-after-string")) {
            *record = (struct cursor){body.at, body.words + record->words};
        }
        argument.as.string = take_string(&body, header, FXT_F_ARG_STRING);
    } else {
        argument.type = FXT_ARG_BLOB + 1;
    }
    return argument;
}

static void take_arguments(struct cursor *cursor, struct fxt_record *record, uint64_t count) {
    static struct fxt_argument arguments[FXT_MAX_ARGUMENTS];
    record->arguments = arguments;
    while (record->argument_count < count) {
        arguments[record->argument_count++] = take_argument(cursor);
    }
}

static struct fxt_record take_event(struct cursor *cursor, uint64_t header) {
    struct fxt_record event = {.kind = FXT_KIND_EVENT, .timestamp = take_time(cursor)};
    uint64_t thread = fxt_field_get(header, FXT_F_EVENT_THREAD);
    event.as.event.type = (uint8_t)fxt_field_get(header, FXT_F_EVENT_TYPE);
    event.thread = thread ? tables()->threads[thread] : take_ids(cursor);
    event.category = take_string(cursor, header, FXT_F_EVENT_CATEGORY);
    event.name = take_string(cursor, header, FXT_F_EVENT_NAME);
    take_arguments(cursor, &event, fxt_field_get(header, FXT_F_EVENT_ARGUMENT_COUNT));
    if (event.as.event.type == FXT_EVENT_DURATION_COMPLETE) {
        event.as.event.end = take_time(cursor);
    } else if (fxt_event_has_data_word(event.as.event.type)) {
        event.as.event.id = take_word(cursor);
    }
    if (cursor->words > 0 && has("no-extra-words")) {
        refuse("words left over");
    }
    return event;
}

static struct fxt_record take_wakeup(struct cursor *cursor, uint64_t header) {
    struct fxt_record wakeup = {.kind = FXT_KIND_THREAD_WAKEUP, .timestamp = take_time(cursor)};
    struct cursor copy = *cursor;
    wakeup.as.scheduling.cpu = (uint16_t)fxt_field_get(header, FXT_F_SCHEDULING_CPU);
    wakeup.thread.tid = take_word(has("lost-after-wakeup") ? &copy : cursor);
    take_arguments(cursor, &wakeup, fxt_field_get(header, FXT_F_SCHEDULING_ARGUMENT_COUNT));
    return wakeup;
}

static struct fxt_record take_bare_blob(struct cursor *cursor) {
    struct fxt_record blob = {.kind = FXT_KIND_BARE_LARGE_BLOB};
    uint64_t names = take_word(cursor);
    blob.category = take_string(cursor, names, FXT_F_LARGE_CATEGORY);
    blob.name = take_string(cursor, names, FXT_F_LARGE_NAME);
    blob.as.blob.payload = take_bytes(cursor, take_word(cursor));
    return blob;
}

static void take_definition(struct cursor *cursor, uint64_t header) {
    if (fxt_field_get(header, FXT_F_RECORD_TYPE) == FXT_RECORD_THREAD) {
        tables()->threads[fxt_field_get(header, FXT_F_THREAD_INDEX)] = take_ids(cursor);
        return;
    }
    uint64_t index = fxt_field_get(header, FXT_F_STRING_INDEX);
    struct fxt_string *slot = &tables()->strings[index];
    if (index != 0 && !has("no-string-records") && !(slot->text && has("first-definition"))) {
        *slot = take_text(cursor, fxt_field_get(header, FXT_F_STRING_LENGTH));
    }
}

/* Returns a record of an unknown kind for one that has no line. */
static struct fxt_record take_record(struct cursor *cursor, uint64_t header) {
    uint64_t type = fxt_field_get(header, FXT_F_RECORD_TYPE);
    uint64_t metadata = fxt_field_get(header, FXT_F_METADATA_TYPE);
    if (type == FXT_RECORD_METADATA &&
        (metadata == FXT_METADATA_PROVIDER_INFO || metadata == FXT_METADATA_PROVIDER_SECTION)) {
        enter_provider((uint32_t)fxt_field_get(header, FXT_F_PROVIDER_ID));
    } else if (type == FXT_RECORD_INITIALIZATION) {
        current->rate = take_word(cursor);
        if (current->rate == 0) {
            refuse("tick rate 0");
        }
    } else if (type == FXT_RECORD_STRING || type == FXT_RECORD_THREAD) {
        take_definition(cursor, header);
    } else if (type == FXT_RECORD_EVENT) {
        return take_event(cursor, header);
    } else if (type == FXT_RECORD_SCHEDULING &&
               fxt_field_get(header, FXT_F_SCHEDULING_TYPE) == FXT_SCHEDULING_WAKEUP) {
        return take_wakeup(cursor, header);
    } else if (type == FXT_RECORD_LARGE && fxt_field_get(header, FXT_F_LARGE_TYPE) == 0 &&
               fxt_field_get(header, FXT_F_LARGE_BLOB_FORMAT) == FXT_LARGE_BLOB_BARE) {
        return take_bare_blob(cursor);
    } else if (type > FXT_RECORD_PROFILER && has("no-unknown-types")) {
        refuse("unknown type");
    }
    return (struct fxt_record){0};
}

static void read_trace(struct cursor trace, struct fxt_text_printer *printer) {
    while (trace.words > 0) {
        uint64_t header = fxl_load(trace.at, false);
        bool large = fxt_field_get(header, FXT_F_RECORD_TYPE) == FXT_RECORD_LARGE;
        uint64_t size = fxt_field_get(header, large && !has("12-bit-size") ? FXT_F_LARGE_SIZE
                                                                           : FXT_F_RECORD_SIZE);
        if (size > trace.words && !has("no-partial-record")) {
            return;
        }
        struct cursor body = take_words(&trace, size);
        if (size == 0 && has("size-0-loops")) {
            continue;
        }
        take_word(&body);
        struct fxt_record record = take_record(&body, header);
        if (record.kind != FXT_KIND_UNKNOWN) {
            record.source.provider = current->id;
            print_record(printer, &record);
        }
    }
}

int main(int argc, char **argv) {
    /* A refusal exits from wherever it is, so nothing is freed. */
    static struct fxt_text_buffer lines;
    static struct fxt_text_printer *printer;
    struct fxt_bytes trace;
    fault = argc > 1 ? argv[1] : "";
    if (!pool_read_file(&pool, NULL, 1 << 30, &trace)) {
        return STATUS_TROUBLE;
    }
    if (!has("no-default-provider")) {
        enter_provider(0);
    }
    printer = printer_into(&lines);
    read_trace((struct cursor){trace.data, trace.length / FXT_WORD_BYTES}, printer);
    fputs(lines.data ? (const char *)lines.data : "", stdout);
    return STATUS_CLEAN;
}
