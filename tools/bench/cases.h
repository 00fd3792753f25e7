/* The loops that the writer benchmark measures. Those of cases.c write complete events, and those
 * of scripts.c all kinds. */
#ifndef TOOLS_BENCH_CASES_H
#define TOOLS_BENCH_CASES_H

#include <time.h>

#include <fxtwriter/writer.h>

enum {
    BENCH_BUFFER_SIZE = 256 << 10,
    BENCH_MAX_ARGUMENTS = 8,
    BENCH_STEP = 2 /* without the clock, each event takes a tick and the next starts a tick later */
};

struct run {
    struct fxtwriter *writer; /* has a provider, and flushes like the members below */
    uint8_t *buffer;          /* for a loop that does not use the writer */
    fxtwriter_flush_fn *flush;
    void *context;
    uint64_t events;
    uint64_t first_start; /* a variable, so that the compiler cannot fold the checks on times */
    uint64_t first_end;
    unsigned arguments; /* 0, 2 or 8 */
    bool clock;
    unsigned script; /* its position in scripts.h */
};

struct path {
    const char *name;
    bool (*loop)(const struct run *run); /* false if an event was refused */
    unsigned slowness;                   /* divides the number of events */
    unsigned min_arguments;
    unsigned max_arguments;
    bool is_fxt;
};

/* Ends with an entry without a name. */
extern const struct path paths[];

bool barectf_loop(const struct run *run);
bool barectf_script_loop(const struct run *run);

/* callgrind counts what happens inside this call. */
bool run_measured(const struct path *path, const struct run *run);

static inline uint64_t read_clock(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return (uint64_t)time.tv_sec * FXT_DEFAULT_TICKS_PER_SECOND + (uint64_t)time.tv_nsec;
}

#define SPECIALISED static inline __attribute__((always_inline))

/* Calls `body(arguments, clock, ...)` with constants, as a real call site has them. */
#define WITH_CLOCK(run, body, count, ...) \
    ((run)->clock ? body(count, true, __VA_ARGS__) : body(count, false, __VA_ARGS__))
#define SPECIALISE(run, body, ...)                                   \
    ((run)->arguments == 0   ? WITH_CLOCK(run, body, 0, __VA_ARGS__) \
     : (run)->arguments == 2 ? WITH_CLOCK(run, body, 2, __VA_ARGS__) \
                             : WITH_CLOCK(run, body, BENCH_MAX_ARGUMENTS, __VA_ARGS__))

/* The times of the events of one loop. */
struct times {
    uint64_t start;
    uint64_t end;
    uint64_t left; /* events with the clock; without it, the start at which to stop */
};

SPECIALISED struct times first_times(const struct run *run, bool clock) {
    if (clock) {
        uint64_t start = read_clock(CLOCK_MONOTONIC);
        return (struct times){start, read_clock(CLOCK_MONOTONIC), run->events};
    }
    return (struct times){run->first_start, run->first_end,
                          run->first_start + BENCH_STEP * run->events};
}

SPECIALISED bool next_times(struct times *times, bool clock) {
    if (clock) {
        times->start = read_clock(CLOCK_MONOTONIC);
        times->end = read_clock(CLOCK_MONOTONIC);
        return --times->left != 0;
    }
    times->start += BENCH_STEP;
    times->end += BENCH_STEP;
    return times->start != times->left;
}

#endif
