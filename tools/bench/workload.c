#include "bench/workload.h"

#include <fxtwriter/events.h>

#include "core/random.h"

enum {
    THREADS = 8,
    STRINGS = 256,
    SHORTEST_STRING = 3,
    STRING_LENGTHS = 16,
    MAX_DEPTH = 16,
    MAX_OPEN_IDS = 64,
    MAX_ARGUMENTS = 4,
    STEP = 10 /* ticks between events; complete events end between the steps */
};

struct thread {
    struct fxt_thread plain;
    struct fxtwriter_thread ids;
    unsigned depth;
    unsigned names[MAX_DEPTH];
    uint64_t outer_end; /* of the latest complete event, and of the one inside it */
    uint64_t inner_end;
};

struct open_ids {
    uint64_t ids[MAX_OPEN_IDS];
    unsigned names[MAX_OPEN_IDS];
    unsigned count;
};

struct generator {
    struct fxtwriter *writer;
    enum fxtwriter_status status;
    enum workload workload;
    uint64_t random;
    uint64_t now;
    uint64_t last_id;
    struct thread threads[THREADS];
    struct open_ids async;
    struct open_ids flows;
    char texts[STRINGS][SHORTEST_STRING + STRING_LENGTHS];
    struct fxtwriter_name names[STRINGS];
};

static unsigned below(struct generator *generator, unsigned bound) {
    return (unsigned)((fxl_random(&generator->random) >> 32) * bound >> 32);
}

static struct fxt_string string_at(struct generator *generator, unsigned position) {
    bool inlined = generator->workload == WORKLOAD_INLINE || below(generator, 10) == 0;
    return (struct fxt_string){.text = generator->texts[position],
                               .length = SHORTEST_STRING + position % STRING_LENGTHS,
                               .ref = (uint16_t)(inlined ? FXT_INLINE_STRING : position + 1)};
}

static struct fxt_argument random_argument(struct generator *generator, unsigned type) {
    struct fxt_argument argument = {.type = (uint8_t)type,
                                    .name = string_at(generator, below(generator, STRINGS))};
    uint64_t word = fxl_random(&generator->random);
    switch (type) {
    case FXT_ARG_INT32:
        argument.as.int_value = (int64_t)(word >> 32) + INT32_MIN;
        break;
    case FXT_ARG_UINT32:
        argument.as.uint_value = word >> 32;
        break;
    case FXT_ARG_DOUBLE:
        argument.as.double_value = (double)(word >> 32) / 1024;
        break;
    case FXT_ARG_STRING:
        argument.as.string = string_at(generator, (unsigned)(word % STRINGS));
        break;
    case FXT_ARG_BOOL:
        argument.as.bool_value = word & 1;
        break;
    case FXT_ARG_BLOB:
        argument.as.blob.data = (const uint8_t *)generator->texts[word % STRINGS];
        argument.as.blob.length = 1 + below(generator, STRING_LENGTHS);
        break;
    default:
        argument.as.uint_value = word;
    }
    return argument;
}

/* Large dense traces hold so many events that the cheap call matters. */
static enum fxtwriter_status write_dense(struct generator *generator, struct thread *thread,
                                         unsigned type, unsigned name) {
    struct fxtwriter_name *category = &generator->names[name % STRING_LENGTHS];
    struct fxtwriter_event event = {
        .type = (uint8_t)type, .thread = thread->ids, *category, generator->names[name]};
    enum fxtwriter_status status =
        fxtwriter_write_event(generator->writer, &event, generator->now, 0);
    thread->ids = event.thread;
    *category = event.category;
    generator->names[name] = event.name;
    return status;
}

static enum fxtwriter_status write_varied(struct generator *generator, const struct thread *thread,
                                          unsigned type, unsigned name, uint64_t data) {
    struct fxt_argument arguments[MAX_ARGUMENTS];
    struct fxt_record record = {.kind = FXT_KIND_EVENT,
                                .timestamp = generator->now,
                                .thread = thread->plain,
                                .arguments = arguments,
                                .as.event = {(uint8_t)type, data, data}};
    if (generator->workload == WORKLOAD_MIXED) {
        record.thread.ref = (uint8_t)(thread - generator->threads + 1);
    }
    record.category = string_at(generator, name % STRING_LENGTHS);
    record.name = string_at(generator, name);
    unsigned count = below(generator, MAX_ARGUMENTS + 1);
    if (type == FXT_EVENT_COUNTER) {
        arguments[record.argument_count++] =
            random_argument(generator, FXT_ARG_INT32 + below(generator, FXT_ARG_DOUBLE));
    }
    while (record.argument_count < count) {
        arguments[record.argument_count++] =
            random_argument(generator, below(generator, FXT_ARG_BLOB + 1));
    }
    return fxtwriter_write_exact(generator->writer, &record);
}

static void keep_failure(struct generator *generator, enum fxtwriter_status status) {
    if (generator->status == FXTWRITER_OK) {
        generator->status = status;
    }
}

static void write_event(struct generator *generator, struct thread *thread, unsigned type,
                        unsigned name, uint64_t data) {
    keep_failure(generator, generator->workload == WORKLOAD_DENSE
                                ? write_dense(generator, thread, type, name)
                                : write_varied(generator, thread, type, name, data));
    generator->now += STEP;
}

/* Each try_ function writes nothing where its event would be a fault. */
static void try_duration(struct generator *generator, struct thread *thread, unsigned type) {
    if (thread->outer_end > generator->now) {
        return;
    }
    if (type == FXT_EVENT_DURATION_BEGIN && thread->depth < MAX_DEPTH) {
        thread->names[thread->depth] = below(generator, STRINGS);
        write_event(generator, thread, type, thread->names[thread->depth++], 0);
    } else if (type == FXT_EVENT_DURATION_END && thread->depth > 0) {
        write_event(generator, thread, type, thread->names[--thread->depth], 0);
    }
}

static void try_complete(struct generator *generator, struct thread *thread) {
    uint64_t end = generator->now + (uint64_t)STEP * below(generator, 16) + STEP / 2;
    if (thread->outer_end < generator->now) {
        thread->outer_end = end;
    } else if (thread->inner_end < generator->now) {
        end = thread->inner_end = (end < thread->outer_end ? end : thread->outer_end) - 1;
    } else {
        return;
    }
    write_event(generator, thread, FXT_EVENT_DURATION_COMPLETE, below(generator, STRINGS), end);
}

/* Async and flow events both come as begin, step and end, in that order of types. */
static void try_linked(struct generator *generator, struct thread *thread, unsigned type) {
    bool flow = type >= FXT_EVENT_FLOW_BEGIN;
    struct open_ids *open = flow ? &generator->flows : &generator->async;
    unsigned phase = type - (flow ? FXT_EVENT_FLOW_BEGIN : FXT_EVENT_ASYNC_BEGIN);
    if ((flow && thread->depth == 0) || open->count == (phase == 0 ? MAX_OPEN_IDS : 0)) {
        return;
    }
    unsigned at = phase == 0 ? open->count++ : below(generator, open->count);
    if (phase == 0) {
        open->ids[at] = ++generator->last_id;
        open->names[at] = below(generator, STRINGS);
    }
    write_event(generator, thread, type, open->names[at], open->ids[at]);
    if (phase == 2) {
        open->ids[at] = open->ids[--open->count];
        open->names[at] = open->names[open->count];
    }
}

static void try_any(struct generator *generator) {
    struct thread *thread = &generator->threads[below(generator, THREADS)];
    unsigned type = generator->workload == WORKLOAD_DENSE
                        ? FXT_EVENT_DURATION_BEGIN + below(generator, 2)
                        : below(generator, FXT_EVENT_FLOW_END + 1);
    if (type <= FXT_EVENT_COUNTER) {
        write_event(generator, thread, type, below(generator, STRINGS), 1);
    } else if (type < FXT_EVENT_DURATION_COMPLETE) {
        try_duration(generator, thread, type);
    } else if (type == FXT_EVENT_DURATION_COMPLETE) {
        try_complete(generator, thread);
    } else {
        try_linked(generator, thread, type);
    }
}

static void end_everything(struct generator *generator) {
    generator->now += (uint64_t)STEP * 16;
    try_duration(generator, generator->threads, FXT_EVENT_DURATION_BEGIN);
    while (generator->async.count) {
        try_linked(generator, generator->threads, FXT_EVENT_ASYNC_END);
    }
    while (generator->flows.count) {
        try_linked(generator, generator->threads, FXT_EVENT_FLOW_END);
    }
    for (unsigned i = 0; i < THREADS; i++) {
        while (generator->threads[i].depth) {
            try_duration(generator, &generator->threads[i], FXT_EVENT_DURATION_END);
        }
    }
}

static void define(struct generator *generator, struct fxt_record record, unsigned position) {
    record.as.definition.index = (uint16_t)(position + 1);
    if (generator->workload != WORKLOAD_INLINE) {
        keep_failure(generator, fxtwriter_write(generator->writer, &record));
    }
}

static void start(struct generator *generator) {
    keep_failure(generator, fxtwriter_provider(generator->writer, 1, "workload",
                                               FXT_DEFAULT_TICKS_PER_SECOND));
    for (unsigned i = 0; i < STRINGS; i++) {
        char *text = generator->texts[i];
        for (unsigned at = 0; at < SHORTEST_STRING + i % STRING_LENGTHS; at++) {
            text[at] = (char)('a' + below(generator, 26));
        }
        generator->names[i] = (struct fxtwriter_name)FXTWRITER_NAME(text);
        define(generator, (struct fxt_record){FXT_KIND_STRING, .name = fxtwriter_string(text)}, i);
    }
    for (unsigned i = 0; i < THREADS; i++) {
        struct thread *thread = &generator->threads[i];
        thread->plain = (struct fxt_thread){.pid = 100, .tid = 101 + i};
        thread->ids =
            (struct fxtwriter_thread)FXTWRITER_THREAD(thread->plain.pid, thread->plain.tid);
        define(generator, (struct fxt_record){FXT_KIND_THREAD, .thread = thread->plain}, i);
    }
}

enum fxtwriter_status write_workload(struct fxtwriter *writer, enum workload workload,
                                     uint64_t size, uint64_t seed) {
    struct generator generator = {.writer = writer, .workload = workload, seed, .now = STEP};
    start(&generator);
    while (generator.status == FXTWRITER_OK && fxtwriter_size(writer) < size) {
        try_any(&generator);
    }
    end_everything(&generator);
    return generator.status;
}
