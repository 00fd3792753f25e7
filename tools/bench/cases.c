#include "bench/cases.h"

#include <fxtwriter/events.h>

#include "core/words.h"

static const char *const argument_names[BENCH_MAX_ARGUMENTS] = {"bytes", "frame",  "x",     "y",
                                                                "width", "height", "layer", "pass"};

static struct fxt_string string_of(const char *text, uint16_t ref) {
    struct fxt_string string = fxtwriter_string(text);
    string.ref = ref;
    return string;
}

/* The narrow cases alternate between the two types of 32 bits. */
SPECIALISED uint8_t type_at(size_t position, bool narrow) {
    return !narrow ? FXT_ARG_UINT64 : position % 2 ? FXT_ARG_UINT32 : FXT_ARG_INT32;
}

SPECIALISED struct fxtwriter_value value_at(size_t position, bool narrow, struct times times) {
    uint64_t time = position % 2 ? times.end : times.start;
    uint8_t type = type_at(position, narrow);
    if (type == FXT_ARG_INT32) {
        return (struct fxtwriter_value){type, {.int_value = (int32_t)time}};
    }
    return (struct fxtwriter_value){type, {.uint_value = narrow ? (uint32_t)time : time}};
}

static struct fxt_record record_of(struct fxt_argument *arguments, size_t count, uint16_t ref,
                                   bool narrow) {
    for (size_t i = 0; i < count; i++) {
        arguments[i] = (struct fxt_argument){.type = type_at(i, narrow),
                                             .name = string_of(argument_names[i], ref)};
    }
    return (struct fxt_record){.kind = FXT_KIND_EVENT,
                               .thread = {.pid = 100, .tid = 101},
                               .category = string_of("graphics", ref),
                               .name = string_of("draw_frame", ref),
                               .arguments = arguments,
                               .argument_count = count,
                               .as.event.type = FXT_EVENT_DURATION_COMPLETE};
}

static bool prepare(const struct run *run, struct fxtwriter_prepared *prepared, uint16_t ref,
                    bool narrow) {
    struct fxt_argument arguments[BENCH_MAX_ARGUMENTS];
    struct fxt_record record = record_of(arguments, run->arguments, ref, narrow);
    return fxtwriter_prepare(run->writer, prepared, &record) == FXTWRITER_OK;
}

SPECIALISED bool emit_events(size_t count, bool clock, const struct run *run, uint16_t ref,
                             bool narrow) {
    struct fxtwriter *writer = run->writer;
    struct fxtwriter_prepared prepared;
    if (!prepare(run, &prepared, ref, narrow)) {
        return false;
    }
    struct times times = first_times(run, clock);
    do {
        const struct fxtwriter_value even = value_at(0, narrow, times);
        const struct fxtwriter_value odd = value_at(1, narrow, times);
        const struct fxtwriter_value values[] = {even, odd, even, odd, even, odd, even, odd};
        if (fxtwriter_emit(writer, &prepared, FXT_EVENT_DURATION_COMPLETE, times.start, times.end,
                           values, count) != FXTWRITER_OK) {
            return false;
        }
    } while (next_times(&times, clock));
    return true;
}

SPECIALISED bool write_events(size_t count, bool clock, const struct run *run, bool narrow) {
    struct fxtwriter *writer = run->writer;
    struct fxtwriter_argument arguments[BENCH_MAX_ARGUMENTS];
    struct fxtwriter_event event = {FXT_EVENT_DURATION_COMPLETE,
                                    FXTWRITER_THREAD(100, 101),
                                    FXTWRITER_NAME("graphics"),
                                    FXTWRITER_NAME("draw_frame"),
                                    arguments,
                                    count};
    for (size_t i = 0; i < count; i++) {
        arguments[i] =
            (struct fxtwriter_argument)FXTWRITER_ARGUMENT(type_at(i, narrow), argument_names[i]);
    }
    struct times times = first_times(run, clock);
    do {
        FXTWRITER_UNROLL_
        for (size_t i = 0; i < count; i++) {
            arguments[i].as = value_at(i, narrow, times).as;
        }
        if (fxtwriter_write_event(writer, &event, times.start, times.end) != FXTWRITER_OK) {
            return false;
        }
    } while (next_times(&times, clock));
    return true;
}

static bool write_records(const struct run *run, uint16_t ref) {
    struct fxt_argument arguments[BENCH_MAX_ARGUMENTS];
    struct fxt_record record = record_of(arguments, run->arguments, ref, false);
    struct times times = first_times(run, run->clock);
    do {
        record.timestamp = times.start;
        record.as.event.end = times.end;
        for (size_t i = 0; i < run->arguments; i++) {
            arguments[i].as.uint_value = i % 2 ? times.end : times.start;
        }
        if (fxtwriter_write(run->writer, &record) != FXTWRITER_OK) {
            return false;
        }
    } while (next_times(&times, run->clock));
    return true;
}

/* The fastest possible loop, for comparison: plain stores. The writer supplies the header and its
 * definitions, so this too is a valid trace. */
SPECIALISED bool store_words(const struct run *run, bool clock) {
    enum {
        EVENT_BYTES = 3 * FXT_WORD_BYTES
    };
    struct fxtwriter_prepared prepared;
    if (!prepare(run, &prepared, 0, false) || fxtwriter_flush(run->writer) != FXTWRITER_OK) {
        return false;
    }
    const uint64_t header = prepared.words_[0];
    uint8_t *const full = run->buffer + (size_t)(BENCH_BUFFER_SIZE / EVENT_BYTES) * EVENT_BYTES;
    uint8_t *at = run->buffer;
    struct times times = first_times(run, clock);
    do {
        if (at == full) {
            if (!run->flush(run->context, run->buffer, (size_t)(at - run->buffer))) {
                return false;
            }
            at = run->buffer;
        }
        memcpy(at, &header, sizeof header);
        fxl_store(at + FXT_WORD_BYTES, times.start, false);
        fxl_store(at + 2 * FXT_WORD_BYTES, times.end, false);
        at += EVENT_BYTES;
    } while (next_times(&times, clock));
    return run->flush(run->context, run->buffer, (size_t)(at - run->buffer));
}

static bool stores_loop(const struct run *run) {
    return run->clock ? store_words(run, true) : store_words(run, false);
}

static bool emit_loop(const struct run *run) {
    return SPECIALISE(run, emit_events, run, 0, false);
}

static bool emit_inline_strings_loop(const struct run *run) {
    return SPECIALISE(run, emit_events, run, FXT_INLINE_STRING, false);
}

static bool write_event_loop(const struct run *run) {
    return SPECIALISE(run, write_events, run, false);
}

static bool emit_narrow_loop(const struct run *run) {
    return SPECIALISE(run, emit_events, run, 0, true);
}

static bool write_event_narrow_loop(const struct run *run) {
    return SPECIALISE(run, write_events, run, true);
}

static bool write_loop(const struct run *run) {
    return write_records(run, 0);
}

static bool write_inline_strings_loop(const struct run *run) {
    return write_records(run, FXT_INLINE_STRING);
}

const struct path paths[] = {
    {"three bare stores", stores_loop, 1, 0, 0, true},
    {"fxtwriter_emit", emit_loop, 1, 0, BENCH_MAX_ARGUMENTS, true},
    {"fxtwriter_emit, 32-bit arguments", emit_narrow_loop, 1, 2, BENCH_MAX_ARGUMENTS, true},
#ifdef HAVE_BARECTF
    {"barectf", barectf_loop, 1, 0, BENCH_MAX_ARGUMENTS, false},
#endif
    {"fxtwriter_write_event", write_event_loop, 1, 0, BENCH_MAX_ARGUMENTS, true},
    {"fxtwriter_write_event, 32-bit arguments", write_event_narrow_loop, 1, 2, BENCH_MAX_ARGUMENTS,
     true},
    {"fxtwriter_emit, inline strings", emit_inline_strings_loop, 4, 0, BENCH_MAX_ARGUMENTS, true},
    {"fxtwriter_write", write_loop, 10, 0, BENCH_MAX_ARGUMENTS, true},
    {"fxtwriter_write, inline strings", write_inline_strings_loop, 10, 0, BENCH_MAX_ARGUMENTS,
     true},
    {0},
};

bool run_measured(const struct path *path, const struct run *run) {
    return path->loop(run) && fxtwriter_flush(run->writer) == FXTWRITER_OK;
}
