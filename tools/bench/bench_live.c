/* bench-live CASE THREADS COUNT [PER_SECOND]: runs one loop on each thread, and prints the slowest
 * thread's nanoseconds per turn, on the wall and on its processor. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <fxttrace/trace.h>

#ifdef HAVE_LTTNG
#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "lttng_points.h"
#endif

enum {
    MAX_THREADS = 64,
    TURNS_PER_NAP = 1000,
    NS_PER_SECOND = 1000000000
};

/* A call that the compiler knows nothing about, as the traced code would be. */
static void do_nothing(void) {
}
static void (*volatile work)(void) = do_nothing;

#define LOOP(name, statement)              \
    static void loop_##name(long count) {  \
        for (long i = 0; i < count; i++) { \
            statement;                     \
            work();                        \
        }                                  \
    }

LOOP(empty, (void)0)
LOOP(duration, FXTTRACE_DURATION("on", "duration"))
LOOP(instant, FXTTRACE_INSTANT("on", "instant"))
LOOP(arguments, FXTTRACE_DURATION("on", "duration", FXTTRACE_INT64("a", i), FXTTRACE_INT64("b", i)))
LOOP(duration_off, FXTTRACE_DURATION("off", "duration"))
LOOP(instant_off, FXTTRACE_INSTANT("off", "instant", FXTTRACE_INT64("a", i)))

#ifdef HAVE_LTTNG
LOOP(lttng_instant, lttng_ust_tracepoint(bench, begin))

static void loop_lttng_duration(long count) {
    for (long i = 0; i < count; i++) {
        lttng_ust_tracepoint(bench, begin);
        work();
        lttng_ust_tracepoint(bench, end);
    }
}
#endif

static const struct {
    const char *name;
    void (*loop)(long count);
} cases[] = {
    {"empty", loop_empty},
    {"duration", loop_duration},
    {"instant", loop_instant},
    {"arguments", loop_arguments},
    {"duration_off", loop_duration_off},
    {"instant_off", loop_instant_off},
#ifdef HAVE_LTTNG
    {"lttng_instant", loop_lttng_instant},
    {"lttng_duration", loop_lttng_duration},
#endif
};

struct runner {
    pthread_t thread;
    void (*loop)(long count);
    long count;
    long per_second;
    long long wall_ns;
    long long cpu_ns;
};

static long long now_ns(clockid_t clock) {
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (long long)now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

static void run_paced(const struct runner *runner, long long start) {
    for (long done = 0; done < runner->count; done += TURNS_PER_NAP) {
        long long due = start + (long long)((double)done / (double)runner->per_second * 1e9);
        struct timespec until = {(time_t)(due / NS_PER_SECOND), (long)(due % NS_PER_SECOND)};
        clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
        runner->loop(runner->count - done < TURNS_PER_NAP ? runner->count - done : TURNS_PER_NAP);
    }
}

static void *run_measured(void *context) {
    struct runner *runner = context;
    long long cpu = now_ns(CLOCK_THREAD_CPUTIME_ID);
    long long wall = now_ns(CLOCK_MONOTONIC);
    if (runner->per_second > 0) {
        run_paced(runner, wall);
    } else {
        runner->loop(runner->count);
    }
    runner->wall_ns = now_ns(CLOCK_MONOTONIC) - wall;
    runner->cpu_ns = now_ns(CLOCK_THREAD_CPUTIME_ID) - cpu;
    return NULL;
}

static long number(int argc, char **argv, int index) {
    return index < argc ? strtol(argv[index], NULL, 10) : 0;
}

int main(int argc, char **argv) {
    static struct runner runners[MAX_THREADS];
    struct runner worst = {.count = number(argc, argv, 3), .per_second = number(argc, argv, 4)};
    long threads = number(argc, argv, 2);
    for (size_t i = 0; argc > 1 && i < sizeof cases / sizeof *cases; i++) {
        worst.loop = strcmp(argv[1], cases[i].name) == 0 ? cases[i].loop : worst.loop;
    }
    if (!worst.loop || threads < 1 || threads > MAX_THREADS || worst.count < 1) {
        fputs("usage: bench-live CASE THREADS COUNT [PER_SECOND]\n", stderr);
        return 2;
    }
    for (long i = 0; i < threads; i++) {
        runners[i] = worst;
        if (pthread_create(&runners[i].thread, NULL, run_measured, &runners[i]) != 0) {
            return 2;
        }
    }
    for (long i = 0; i < threads; i++) {
        pthread_join(runners[i].thread, NULL);
        worst.wall_ns = runners[i].wall_ns > worst.wall_ns ? runners[i].wall_ns : worst.wall_ns;
        worst.cpu_ns = runners[i].cpu_ns > worst.cpu_ns ? runners[i].cpu_ns : worst.cpu_ns;
    }
    printf("{\"wall_ns\": %.3f, \"cpu_ns\": %.3f}\n", (double)worst.wall_ns / (double)worst.count,
           (double)worst.cpu_ns / (double)worst.count);
    return 0;
}
