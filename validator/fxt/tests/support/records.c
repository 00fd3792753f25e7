#include "records.h"

#include <string.h>

struct fxt_string inline_text(const char *text, size_t length) {
    return (struct fxt_string){text, length, (uint16_t)(0x8000 | length), false};
}

struct fxt_string inline_string(const char *text) {
    return inline_text(text, strlen(text));
}

struct fxt_string plain_string(const char *text) {
    return (struct fxt_string){text, strlen(text), 0, false};
}

struct fxt_string indexed_string(uint16_t index) {
    static const char *const texts[] = {"", "gfx", "draw frame", "attempts", "caf\xc3\xa9"};
    struct fxt_string string = plain_string(index <= STRING_COUNT ? texts[index] : "");
    string.ref = index;
    return string;
}

struct fxt_thread inline_thread(uint8_t number) {
    return (struct fxt_thread){.pid = 7000, .tid = 7100U + number};
}

struct fxt_thread indexed_thread(uint8_t index) {
    struct fxt_thread thread = inline_thread(index);
    thread.ref = index;
    return thread;
}

struct fxt_record event_record(uint8_t type, uint8_t thread, uint64_t time, uint64_t data) {
    struct fxt_record record = {.kind = FXT_KIND_EVENT,
                                .timestamp = time,
                                .thread = indexed_thread(thread),
                                .category = indexed_string(1),
                                .name = indexed_string(2),
                                .as.event.type = type};
    if (type == 4) {
        record.as.event.end = data;
    } else if (type == 1 || (type >= 5 && type <= 10)) {
        record.as.event.id = data;
    }
    return record;
}

struct fxt_record blob_record(enum fxt_kind kind, const void *payload, size_t length) {
    return (struct fxt_record){.kind = kind,
                               .name = indexed_string(2),
                               .as.blob = {kind == FXT_KIND_BLOB, length, {payload, length}}};
}

uint64_t put_magic(struct trace *trace) {
    return put_record(trace, &(struct fxt_record){.kind = FXT_KIND_MAGIC});
}

uint64_t put_provider(struct trace *trace, uint32_t id) {
    return put_record(trace, &(struct fxt_record){.kind = FXT_KIND_PROVIDER_INFO,
                                                  .name = plain_string("tests"),
                                                  .as.provider.id = id});
}

uint64_t put_section(struct trace *trace, uint32_t id) {
    return put_record(
        trace, &(struct fxt_record){.kind = FXT_KIND_PROVIDER_SECTION, .as.provider.id = id});
}

uint64_t put_provider_event(struct trace *trace, uint32_t id, uint8_t event) {
    return put_record(
        trace, &(struct fxt_record){.kind = FXT_KIND_PROVIDER_EVENT, .as.provider = {id, event}});
}

uint64_t put_rate(struct trace *trace, uint64_t ticks_per_second) {
    return put_record(trace, &(struct fxt_record){.kind = FXT_KIND_INITIALIZATION,
                                                  .as.initialization = {ticks_per_second}});
}

uint64_t put_string(struct trace *trace, uint16_t index, const char *text) {
    return put_record(trace, &(struct fxt_record){.kind = FXT_KIND_STRING,
                                                  .name = plain_string(text),
                                                  .as.definition = {index}});
}

uint64_t put_thread(struct trace *trace, uint8_t index, struct fxt_thread thread) {
    return put_record(
        trace,
        &(struct fxt_record){.kind = FXT_KIND_THREAD, .thread = thread, .as.definition = {index}});
}

uint64_t put_event(struct trace *trace, uint8_t type, uint8_t thread, uint64_t time,
                   uint64_t data) {
    struct fxt_record record = event_record(type, thread, time, data);
    return put_record(trace, &record);
}

uint64_t put_named_instant(struct trace *trace, struct fxt_string name) {
    struct fxt_record record = event_record(FXT_EVENT_INSTANT, 1, 100, 0);
    record.name = name;
    return put_record(trace, &record);
}

uint64_t put_with_argument(struct trace *trace, struct fxt_record record,
                           struct fxt_argument argument) {
    record.arguments = &argument;
    record.argument_count = 1;
    return put_record(trace, &record);
}

void put_filler(struct trace *trace, size_t count) {
    const struct fxt_argument size = {FXT_ARG_UINT64, indexed_string(3), .as.uint_value = 123456};
    for (size_t i = 0; i < count; i++) {
        struct fxt_record instant = event_record(FXT_EVENT_INSTANT, 1, 5000000 + 977 * i, 0);
        if (i % 3 == 0) {
            put_record(trace, &instant);
        } else if (i % 3 == 1) {
            put_with_argument(trace, instant, size);
        } else {
            put_named_instant(trace, inline_string("an inline name here"));
        }
    }
}

void put_whole_provider(struct trace *trace, uint32_t id, uint64_t ticks_per_second) {
    put_provider(trace, id);
    put_rate(trace, ticks_per_second);
    for (unsigned i = 1; i <= STRING_COUNT; i++) {
        put_string(trace, (uint16_t)i, indexed_string((uint16_t)i).text);
    }
    for (unsigned i = 1; i <= THREAD_COUNT; i++) {
        put_thread(trace, (uint8_t)i, inline_thread((uint8_t)i));
    }
    put_record(trace, &(struct fxt_record){.kind = FXT_KIND_PROFILER_MODULE,
                                           .thread.pid = 7000,
                                           .name = plain_string("libc.so"),
                                           .as.module.id = MODULE});
}

void restart_trace(struct trace *trace) {
    trace->count = 0;
    put_magic(trace);
    put_whole_provider(trace, PROVIDER, GIGAHERTZ);
}
