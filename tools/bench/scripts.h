/* The writer benchmark's events of all kinds. A script is a few events, written over and over, to
 * memory and without the clock. */
#ifndef TOOLS_BENCH_SCRIPTS_H
#define TOOLS_BENCH_SCRIPTS_H

#include <fxtwriter/events.h>

#include "bench/cases.h"

enum {
    MOST_STEPS = 10,
    MOST_STEP_ARGUMENTS = 3
};

struct step {
    const char *name;
    uint8_t type;
    uint8_t count;
    uint8_t types[MOST_STEP_ARGUMENTS];
};

struct script {
    const char *name;
    size_t length;
    struct step steps[MOST_STEPS];
};

/* In the header, so that each loop is compiled for its own constants, as a real call site is. */
static const struct script scripts[] = {
    {"an instant", 1, {{"vsync", FXT_EVENT_INSTANT, 0, {0}}}},
    {"a begin or an end",
     2,
     {{"draw_frame", FXT_EVENT_DURATION_BEGIN, 0, {0}},
      {"draw_frame", FXT_EVENT_DURATION_END, 0, {0}}}},
    {"a counter", 1, {{"queue", FXT_EVENT_COUNTER, 1, {FXT_ARG_INT32}}}},
    {"an instant with three numbers",
     1,
     {{"pointer_moved", FXT_EVENT_INSTANT, 3, {FXT_ARG_UINT64, FXT_ARG_UINT64, FXT_ARG_UINT64}}}},
    {"an instant with three 32-bit numbers",
     1,
     {{"pointer_moved", FXT_EVENT_INSTANT, 3, {FXT_ARG_INT32, FXT_ARG_INT32, FXT_ARG_INT32}}}},
    {"an instant with a string of 16 bytes", 1, {{"open", FXT_EVENT_INSTANT, 1, {FXT_ARG_STRING}}}},
    {"a request's mix",
     10,
     {{"request", FXT_EVENT_DURATION_BEGIN, 1, {FXT_ARG_STRING}},
      {"fetch", FXT_EVENT_ASYNC_BEGIN, 0, {0}},
      {"parse", FXT_EVENT_DURATION_COMPLETE, 0, {0}},
      {"queue", FXT_EVENT_COUNTER, 1, {FXT_ARG_INT32}},
      {"job", FXT_EVENT_FLOW_BEGIN, 0, {0}},
      {"query", FXT_EVENT_DURATION_COMPLETE, 2, {FXT_ARG_UINT64, FXT_ARG_UINT64}},
      {"cache_miss", FXT_EVENT_INSTANT, 3, {FXT_ARG_INT32, FXT_ARG_INT32, FXT_ARG_INT32}},
      {"job", FXT_EVENT_FLOW_END, 0, {0}},
      {"fetch", FXT_EVENT_ASYNC_END, 0, {0}},
      {"request", FXT_EVENT_DURATION_END, 0, {0}}}},
};

enum {
    SCRIPT_COUNT = sizeof scripts / sizeof *scripts
};

/* Returns `body(script, ...)`, with the run's script as a constant. */
#define FOR_THE_SCRIPT(run, body, ...)                        \
    switch ((run)->script) {                                  \
        _Static_assert(SCRIPT_COUNT == 7, "each has a case"); \
    case 0:                                                   \
        return body(&scripts[0], __VA_ARGS__);                \
    case 1:                                                   \
        return body(&scripts[1], __VA_ARGS__);                \
    case 2:                                                   \
        return body(&scripts[2], __VA_ARGS__);                \
    case 3:                                                   \
        return body(&scripts[3], __VA_ARGS__);                \
    case 4:                                                   \
        return body(&scripts[4], __VA_ARGS__);                \
    case 5:                                                   \
        return body(&scripts[5], __VA_ARGS__);                \
    default:                                                  \
        return body(&scripts[6], __VA_ARGS__);                \
    }

/* The value of every string argument. The compiler cannot know its length. */
extern const char *script_text;

/* Ends with an entry without a name. */
extern const struct path script_paths[];

bool can_run_script(const struct path *path, const struct script *script);

#endif
