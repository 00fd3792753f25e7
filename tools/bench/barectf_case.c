/* The same events through the tracer that barectf generates from barectf.yaml. */
#include "barectf.h"

#include "bench/scripts.h"

struct platform {
    struct barectf_default_ctx tracer;
    const struct run *run;
    uint64_t now;
    bool failed;
};

static uint64_t clock_value(void *context) {
    return ((struct platform *)context)->now;
}

static int is_backend_full(void *context) {
    return ((struct platform *)context)->failed;
}

static void open_packet(void *context) {
    barectf_default_open_packet(&((struct platform *)context)->tracer);
}

static void close_packet(void *context) {
    struct platform *platform = context;
    const struct run *run = platform->run;
    barectf_default_close_packet(&platform->tracer);
    platform->failed |= !run->flush(run->context, run->buffer, BENCH_BUFFER_SIZE);
}

static struct barectf_default_ctx *start_tracer(struct platform *platform) {
    const struct barectf_platform_callbacks callbacks = {.default_clock_get_value = clock_value,
                                                         .is_backend_full = is_backend_full,
                                                         .open_packet = open_packet,
                                                         .close_packet = close_packet};
    barectf_init(&platform->tracer, platform->run->buffer, BENCH_BUFFER_SIZE, callbacks, platform);
    open_packet(platform);
    return &platform->tracer;
}

static bool finish_tracer(struct platform *platform) {
    if (barectf_packet_is_open(&platform->tracer)) {
        close_packet(platform);
    }
    return !platform->failed && barectf_discarded_event_records_count(&platform->tracer) == 0;
}

SPECIALISED bool trace_events(size_t count, bool clock, const struct run *run) {
    struct platform platform = {.run = run};
    struct barectf_default_ctx *tracer = start_tracer(&platform);
    struct times times = first_times(run, clock);
    do {
        uint64_t start = platform.now = times.start;
        uint64_t end = times.end;
        if (count == 0) {
            barectf_default_trace_complete0(tracer, end);
        } else if (count == 2) {
            barectf_default_trace_complete2(tracer, end, start, end);
        } else {
            barectf_default_trace_complete8(tracer, end, start, end, start, end, start, end, start,
                                            end);
        }
    } while (next_times(&times, clock));
    return finish_tracer(&platform);
}

bool barectf_loop(const struct run *run) {
    return SPECIALISE(run, trace_events, run);
}

SPECIALISED void trace_step(struct barectf_default_ctx *tracer, const struct step *step,
                            struct times times, uint64_t id) {
    uint64_t number = times.start;
    if (step->type == FXT_EVENT_COUNTER) {
        barectf_default_trace_counter(tracer, id, (int32_t)number);
    } else if (step->type == FXT_EVENT_DURATION_COMPLETE && step->count == 0) {
        barectf_default_trace_complete0(tracer, times.end);
    } else if (step->type == FXT_EVENT_DURATION_COMPLETE) {
        barectf_default_trace_complete2(tracer, times.end, number, number);
    } else if (fxt_event_has_data_word(step->type)) {
        barectf_default_trace_with_id(tracer, id);
    } else if (step->count == 0) {
        barectf_default_trace_plain(tracer);
    } else if (step->types[0] == FXT_ARG_STRING) {
        barectf_default_trace_text(tracer, script_text);
    } else if (step->types[0] == FXT_ARG_INT32) {
        barectf_default_trace_narrow3(tracer, (int32_t)number, (int32_t)number, (int32_t)number);
    } else {
        barectf_default_trace_wide3(tracer, number, number, number);
    }
}

SPECIALISED bool trace_script(const struct script *script, const struct run *run) {
    struct platform platform = {.run = run};
    struct barectf_default_ctx *tracer = start_tracer(&platform);
    struct times times = first_times(run, false);
    bool has_more = true;
    do {
        uint64_t id = times.start;
        FXTWRITER_UNROLL_
        for (size_t i = 0; i < script->length; i++) {
            platform.now = times.start;
            trace_step(tracer, &script->steps[i], times, id);
            has_more = next_times(&times, false);
        }
    } while (has_more);
    return finish_tracer(&platform);
}

bool barectf_script_loop(const struct run *run) {
    FOR_THE_SCRIPT(run, trace_script, run);
}
