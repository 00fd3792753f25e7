/* bench-live CASE THREADS COUNT [PER_SECOND]: runs one loop on each thread, and prints the slowest
 * thread's nanoseconds per turn, on the wall and on its processor. */
#include <pthread.h>
#include <sched.h>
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

/* The compiler cannot know the length of either. */
static const char *volatile text = "/img/cover16.png";
static const char *volatile made_name = "GET /index";

#define NUMBER(name) FXTTRACE_INT64(name, i)
#define NARROW(name) FXTTRACE_INT32(name, (int32_t)i)

LOOP(empty, (void)0)
LOOP(duration, FXTTRACE_DURATION("on", "duration"))
LOOP(instant, FXTTRACE_INSTANT("on", "instant"))
LOOP(flow, FXTTRACE_FLOW_STEP("on", "flow", (uint64_t)i))
LOOP(arguments, FXTTRACE_DURATION("on", "duration", NUMBER("a"), NUMBER("b")))
LOOP(numbers, FXTTRACE_INSTANT("on", "numbers", NARROW("x"), NARROW("y"), NARROW("z")))
LOOP(text, FXTTRACE_INSTANT("on", "open", FXTTRACE_STRING("path", text)))
LOOP(dynamic, FXTTRACE_INSTANT_DYNAMIC("on", made_name))
LOOP(duration_off, FXTTRACE_DURATION("off", "duration"))
LOOP(instant_off, FXTTRACE_INSTANT("off", "instant", NUMBER("a")))

/* The ten events of the writer benchmark's mix. */
static void serve_request(long i) {
    FXTTRACE_BEGIN("on", "request", FXTTRACE_STRING("path", text));
    FXTTRACE_ASYNC_BEGIN("on", "fetch", (uint64_t)i);
    { FXTTRACE_DURATION("on", "parse"); }
    FXTTRACE_COUNTER("on", "queue", 0, NARROW("x"));
    FXTTRACE_FLOW_BEGIN("on", "job", (uint64_t)i);
    { FXTTRACE_DURATION("on", "query", NUMBER("x"), NUMBER("y")); }
    FXTTRACE_INSTANT("on", "cache_miss", NARROW("x"), NARROW("y"), NARROW("z"));
    FXTTRACE_FLOW_END("on", "job", (uint64_t)i);
    FXTTRACE_ASYNC_END("on", "fetch", (uint64_t)i);
    FXTTRACE_END("on", "request");
}
LOOP(mix, serve_request(i))

#ifdef HAVE_LTTNG
#define POINT(...) lttng_ust_tracepoint(bench, __VA_ARGS__)

/* A duration is two of its events. */
#define LTTNG_SPAN(name, begin)            \
    static void loop_##name(long count) {  \
        for (long i = 0; i < count; i++) { \
            begin;                         \
            work();                        \
            POINT(end);                    \
        }                                  \
    }

LTTNG_SPAN(lttng_duration, POINT(begin))
LTTNG_SPAN(lttng_arguments, POINT(two, i, i))
LOOP(lttng_instant, POINT(begin))
LOOP(lttng_flow, POINT(with_id, i))
LOOP(lttng_numbers, POINT(three, i))
LOOP(lttng_text, POINT(text, text))
LOOP(lttng_dynamic, POINT(text, made_name))

static void serve_lttng_request(long i) {
    POINT(text, text);
    POINT(with_id, i);
    POINT(begin);
    POINT(end);
    POINT(with_id, i);
    POINT(with_id, i);
    POINT(two, i, i);
    POINT(end);
    POINT(three, i);
    POINT(with_id, i);
    POINT(with_id, i);
    POINT(end);
}
LOOP(lttng_mix, serve_lttng_request(i))
#endif

#define CASE(name) \
    { #name, loop_##name }

static const struct {
    const char *name;
    void (*loop)(long count);
} cases[] = {
    CASE(empty),
    CASE(duration),
    CASE(instant),
    CASE(flow),
    CASE(arguments),
    CASE(numbers),
    CASE(text),
    CASE(dynamic),
    CASE(mix),
    CASE(duration_off),
    CASE(instant_off),
#ifdef HAVE_LTTNG
    CASE(lttng_duration),
    CASE(lttng_instant),
    CASE(lttng_flow),
    CASE(lttng_arguments),
    CASE(lttng_numbers),
    CASE(lttng_text),
    CASE(lttng_dynamic),
    CASE(lttng_mix),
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

/* Each thread gets a processor of its own, as far as they go. The scheduler may take longer to part
 * two new threads than a run lasts. */
static bool start(struct runner *runner, long position) {
    cpu_set_t allowed;
    cpu_set_t chosen;
    pthread_attr_t attributes;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0 ||
        pthread_attr_init(&attributes) != 0) {
        return false;
    }
    CPU_ZERO(&chosen);
    position %= CPU_COUNT(&allowed);
    for (size_t cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        if (CPU_ISSET(cpu, &allowed) && position-- == 0) {
            CPU_SET(cpu, &chosen);
        }
    }
    bool is_started = pthread_attr_setaffinity_np(&attributes, sizeof chosen, &chosen) == 0 &&
                      pthread_create(&runner->thread, &attributes, run_measured, runner) == 0;
    pthread_attr_destroy(&attributes);
    return is_started;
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
        if (!start(&runners[i], i)) {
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
