/* The same events through the tracer that barectf generates from barectf.yaml. */
#include "barectf.h"

#include "bench/cases.h"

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

SPECIALISED bool trace_events(size_t count, bool clock, const struct run *run) {
    const struct barectf_platform_callbacks callbacks = {.default_clock_get_value = clock_value,
                                                         .is_backend_full = is_backend_full,
                                                         .open_packet = open_packet,
                                                         .close_packet = close_packet};
    struct platform platform = {.run = run};
    struct barectf_default_ctx *tracer = &platform.tracer;
    barectf_init(tracer, run->buffer, BENCH_BUFFER_SIZE, callbacks, &platform);
    open_packet(&platform);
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
    if (barectf_packet_is_open(tracer)) {
        close_packet(&platform);
    }
    return !platform.failed && barectf_discarded_event_records_count(tracer) == 0;
}

bool barectf_loop(const struct run *run) {
    return SPECIALISE(run, trace_events, run);
}
