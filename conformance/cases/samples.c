#include "cases/samples.h"

#include <inttypes.h>
#include <string.h>

#include "core/utf8.h"

const char *const record_types[] = {"instant",
                                    "counter",
                                    "duration_begin",
                                    "duration_end",
                                    "duration_complete",
                                    "async_begin",
                                    "async_instant",
                                    "async_end",
                                    "flow_begin",
                                    "flow_step",
                                    "flow_end",
                                    "blob",
                                    "large_blob",
                                    "bare_large_blob",
                                    "userspace_object",
                                    "kernel_object",
                                    "context_switch",
                                    "legacy_context_switch",
                                    "thread_wakeup",
                                    "log",
                                    "profiler_module",
                                    "profiler_mmap",
                                    "profiler_backtrace",
                                    NULL};

const char *const argument_hosts[] = {"instant",           "counter",          "duration_begin",
                                      "duration_complete", "async_begin",      "flow_begin",
                                      "large_blob",        "userspace_object", "kernel_object",
                                      "context_switch",    "thread_wakeup",    NULL};

struct fxt_string text_of(const char *text) {
    return (struct fxt_string){.text = text, .length = strlen(text)};
}

struct fxt_string numbered(struct scenario *scenario, const char *prefix, uint64_t number) {
    return text_of(pool_format(&scenario->pool, "%s%" PRIu64, prefix, number));
}

struct fxt_string repeated(struct scenario *scenario, const char *pattern, size_t length) {
    char *text = pool_take(&scenario->pool, length + 1);
    size_t period = strlen(pattern);
    for (size_t i = 0; i < length; i++) {
        text[i] = pattern[i % period];
    }
    return (struct fxt_string){.text = text,
                               .length = fxl_utf8_valid_prefix((const uint8_t *)text, length)};
}

struct fxt_bytes noise(struct scenario *scenario, size_t length) {
    uint8_t *bytes = pool_take(&scenario->pool, length);
    for (size_t i = 0; i < length; i++) {
        bytes[i] = (uint8_t)(0xa5 + 37 * i + i / 251);
    }
    return (struct fxt_bytes){bytes, length};
}

struct fxt_bytes sample_frames(struct scenario *scenario, size_t count) {
    uint64_t *frames = pool_take(&scenario->pool, count * sizeof *frames);
    for (size_t i = 0; i < count; i++) {
        frames[i] = UINT64_C(0x7f0000401000) + 0x44 * i;
    }
    return (struct fxt_bytes){(const uint8_t *)frames, count * sizeof *frames};
}

void set_bytes(struct fxt_record *record, const char *key, struct fxt_bytes bytes) {
    set_value(record, key_named(fxt_text_record_type(record), key), (struct value){.bytes = bytes});
}

struct fxt_argument sample_argument(struct scenario *scenario, unsigned type, unsigned ordinal) {
    struct fxt_argument argument = {.type = (uint8_t)type,
                                    .name = numbered(scenario, "arg", ordinal)};
    switch (type) {
    case FXT_ARG_NULL:
        break;
    case FXT_ARG_DOUBLE:
        argument.as.double_value = ordinal + 0.5;
        break;
    case FXT_ARG_STRING:
        argument.as.string = numbered(scenario, "the value ", ordinal);
        break;
    case FXT_ARG_BOOL:
        argument.as.bool_value = ordinal % 2 == 1;
        break;
    case FXT_ARG_BLOB:
        argument.as.blob = noise(scenario, 10 + ordinal);
        break;
    default:
        argument.as.uint_value = 70 + ordinal;
    }
    return argument;
}

struct fxt_argument plain_argument(struct scenario *scenario, unsigned ordinal) {
    unsigned type = FXT_ARG_INT32;
    while (type < FXT_ARG_DOUBLE && !declares_argument_type(scenario->declaration, type)) {
        type++;
    }
    return sample_argument(scenario, type, ordinal);
}

void add_argument(struct scenario *scenario, struct fxt_record *record,
                  struct fxt_argument argument) {
    struct fxt_argument *all =
        pool_take(&scenario->pool, (record->argument_count + 1) * sizeof *all);
    for (size_t i = 0; i < record->argument_count; i++) {
        all[i] = record->arguments[i];
    }
    all[record->argument_count++] = argument;
    record->arguments = all;
}

static struct value sample_value(struct scenario *scenario, const struct text_key *key) {
    /* Those that move with the clock keep the records of one case apart. */
    static const struct {
        const char *key;
        uint64_t number;
        bool moves;
    } numbers[] = {{"ts", 0, true},
                   {"end", TICKS_APART / 2, true},
                   {"id", 7, true},
                   {"pointer", 0x7f0000, true},
                   {"koid", 20, true},
                   {"pid", 10, false},
                   {"tid", 11, false},
                   {"outgoing_pid", 10, false},
                   {"outgoing_tid", 11, false},
                   {"incoming_pid", 12, false},
                   {"incoming_tid", 13, false},
                   {"outgoing_priority", 21, false},
                   {"incoming_priority", 22, false},
                   {"cpu", 2, false},
                   {"outgoing_state", FXT_STATE_BLOCKED, false},
                   {"blob_type", FXT_BLOB_DATA, false},
                   {"object_type", FXT_OBJECT_PROCESS, false},
                   {"module_id", 6, false},
                   {"flags", 5, false},
                   {"address", 0x400000, false},
                   {"length", 0x3000, false},
                   {"module_address", 0x1000, false}};
    if (key->value == VALUE_FRAMES) {
        return (struct value){.bytes = sample_frames(scenario, 3)};
    }
    if (holds_text(key)) {
        return (struct value){
            .bytes = bytes_of(text_of(strcmp(key->name, "category") == 0 ? "gfx" : "draw frame"))};
    }
    if (holds_bytes(key)) {
        return (struct value){.bytes = noise(scenario, 20)};
    }
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        if (strcmp(numbers[i].key, key->name) == 0) {
            return (struct value){.number =
                                      numbers[i].number + (numbers[i].moves ? scenario->clock : 0)};
        }
    }
    return (struct value){0};
}

struct fxt_record sample(struct scenario *scenario, const char *type) {
    const struct text_type *layout = type_named(type);
    struct fxt_record record = {.kind = layout->kind};
    scenario->clock += TICKS_APART;
    FOR_EACH_KEY (key, layout) {
        set_value(&record, key, sample_value(scenario, key));
    }
    if (record.kind == FXT_KIND_EVENT) {
        record.as.event.type = layout->number;
        if (layout->number == FXT_EVENT_COUNTER) {
            add_argument(scenario, &record, plain_argument(scenario, 0));
        }
    } else if (is_of_process(layout)) {
        record.thread.tid = 0;
    }
    return record;
}

/* An event like this one, a few ticks before or after it. */
static struct fxt_record relative(struct fxt_record event, unsigned type, int ticks) {
    uint64_t distance = (uint64_t)(ticks < 0 ? -ticks : ticks);
    if (ticks > 0) {
        event.timestamp += distance;
    } else {
        event.timestamp -= distance < event.timestamp ? distance : event.timestamp;
    }
    event.as.event.type = (uint8_t)type;
    event.argument_count = 0;
    event.extra.length = 0;
    return event;
}

static void put_event_in_context(struct scenario *scenario, struct fxt_record event) {
    unsigned type = event.as.event.type;
    unsigned first = type;
    unsigned last = type;
    if (type == FXT_EVENT_DURATION_BEGIN || type == FXT_EVENT_DURATION_END) {
        first = FXT_EVENT_DURATION_BEGIN;
        last = FXT_EVENT_DURATION_END;
    } else if (type >= FXT_EVENT_FLOW_BEGIN) {
        first = FXT_EVENT_FLOW_BEGIN;
        last = FXT_EVENT_FLOW_END;
        put_aside(scenario, relative(event, FXT_EVENT_DURATION_BEGIN, -30));
    } else if (type >= FXT_EVENT_ASYNC_BEGIN) {
        first = FXT_EVENT_ASYNC_BEGIN;
        last = FXT_EVENT_ASYNC_END;
    }
    if (type != first) {
        put_aside(scenario, relative(event, first, -15));
    }
    put(scenario, event);
    if (type != last) {
        put_aside(scenario, relative(event, last, 15));
    }
    if (first == FXT_EVENT_FLOW_BEGIN) {
        put_aside(scenario, relative(event, FXT_EVENT_DURATION_END, 30));
    }
}

void put_in_context(struct scenario *scenario, struct fxt_record record) {
    if (record.kind == FXT_KIND_EVENT) {
        put_event_in_context(scenario, record);
        return;
    }
    if (record.kind == FXT_KIND_PROFILER_MMAP) {
        put_aside(scenario,
                  (struct fxt_record){.kind = FXT_KIND_PROFILER_MODULE,
                                      .timestamp = record.timestamp,
                                      .thread = record.thread,
                                      .name = text_of("libdraw.so"),
                                      .as.module = {record.as.mmap.module_id, noise(scenario, 8)}});
    }
    put(scenario, record);
}

void put_and_go_on(struct scenario *scenario, struct fxt_record record) {
    put_in_context(scenario, record);
    struct fxt_record next = sample(scenario, "instant");
    next.name = text_of("next");
    put_aside(scenario, next);
}

void put_instant(struct scenario *scenario) {
    put(scenario, sample(scenario, "instant"));
}
