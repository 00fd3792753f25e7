/* For writers: a second trace in one process. */
#include "cases/catalog.h"
#include "cases/mixture.h"

enum earlier {
    SAME_RECORDS,
    OTHER_ORDER,
    SAME_PROVIDER,
    OTHER_RATE,
    TWO_TRACES
};

static void put_events(struct scenario *scenario, const struct test_case *test, unsigned first) {
    if (test->variant == SAME_PROVIDER) {
        put_provider(scenario, 1, FXT_DEFAULT_TICKS_PER_SECOND);
    }
    for (unsigned i = 0; i < 2; i++) {
        struct fxt_record event = sample(scenario, test->type);
        event.name = numbered(scenario, "name ", (first + i) % 3);
        event.thread.tid += (first + i) % 3;
        put(scenario, event);
    }
}

static void build_second_trace(struct scenario *scenario, const struct test_case *test) {
    if (test->variant == OTHER_RATE) {
        put(scenario, initialization(1000));
    }
    for (unsigned i = 0; i < (test->variant == TWO_TRACES ? 2 : 1); i++) {
        put_events(scenario, test, i);
        put_new_trace(scenario);
    }
    put_events(scenario, test, test->variant == OTHER_ORDER ? 2 : 0);
}

static const char stands_alone[] =
    "Each trace stands alone: it has its own magic, providers, rate, strings and threads.";
static const struct family second_trace = {WRITERS, GRADE_EXACT, build_second_trace, stands_alone};

static void build_each_type(struct scenario *scenario, const struct test_case *test) {
    (void)test;
    put_each_type(scenario, 0);
    put_new_trace(scenario);
    scenario->clock = 0;
    put_each_type(scenario, 0);
}

/* The second starts with what the first used last, and is shorter. */
static void build_many_entries(struct scenario *scenario, const struct test_case *test) {
    const unsigned count = 3000;
    (void)test;
    for (unsigned i = 0; i < 2 * count; i += i < count ? 1 : 7) {
        unsigned number = i < count ? i : 2 * count - 1 - i;
        if (i == count) {
            put_new_trace(scenario);
        }
        struct fxt_record event = sample(scenario, "instant");
        event.name = distinct_text(scenario, number, 5 + number % 20);
        event.thread.tid += number % 250;
        put(scenario, event);
    }
}

static void build_same_rate(struct scenario *scenario, const struct test_case *test) {
    (void)test;
    for (unsigned i = 0; i < 2; i++) {
        if (i > 0) {
            put_new_trace(scenario);
        }
        put(scenario, initialization(1000));
        put_instant(scenario);
    }
}

/* The first trace ends in provider 2. The second has `variant` providers, from 2 down. */
static void build_providers(struct scenario *scenario, const struct test_case *test) {
    put_instant(scenario);
    for (uint32_t id = 1; id <= 2; id++) {
        put_provider(scenario, id, FXT_DEFAULT_TICKS_PER_SECOND);
        put_instant(scenario);
    }
    put_new_trace(scenario);
    for (uint32_t i = 0; i < test->variant; i++) {
        put_provider(scenario, 2 - i, FXT_DEFAULT_TICKS_PER_SECOND);
        put_instant(scenario);
    }
    if (test->variant > 0) {
        switch_provider(scenario, 2);
    }
    put_instant(scenario);
}

static const struct family providers = {WRITERS, GRADE_EXACT, build_providers, stands_alone};

/* The last uses the name of each earlier one, for a count of traces that wraps. */
static void build_many_traces(struct scenario *scenario, const struct test_case *test) {
    const unsigned count = 260;
    (void)test;
    for (unsigned i = 0; i < 2 * count; i++) {
        put_named(scenario, numbered(scenario, "trace ", i % count));
        if (i < count) {
            put_new_trace(scenario);
        }
    }
}

static void build_after_empty(struct scenario *scenario, const struct test_case *test) {
    (void)test;
    put_new_trace(scenario);
    put_instant(scenario);
    put_new_trace(scenario);
    put_new_trace(scenario);
    put_instant(scenario);
}

/* The first ends late in time, and after more bytes than a buffer holds. */
static void build_after_long(struct scenario *scenario, const struct test_case *test) {
    (void)test;
    scenario->clock = UINT64_C(1) << 40;
    for (unsigned i = 0; i < 40; i++) {
        put_named(scenario, distinct_text(scenario, i, 30000));
    }
    put_new_trace(scenario);
    scenario->clock = 0;
    put_each_type(scenario, 0);
}

/* The first ends inside a duration. A writer may refuse it, so only soundness is graded. */
static void build_after_full_table(struct scenario *scenario, const struct test_case *test) {
    (void)test;
    for (uint64_t i = 0; i < 600; i++) {
        if (i == 300) {
            put_aside(scenario, sample(scenario, "duration_begin"));
            put_new_trace(scenario);
        }
        put_on(scenario, (struct fxt_thread){.pid = 10, .tid = 1000 + (i < 300 ? i : 599 - i)});
    }
}

static const struct single singles[] = {
    {"second-trace/after-empty", {WRITERS, GRADE_EXACT, build_after_empty, stands_alone}},
    {"second-trace/after-a-megabyte", {WRITERS, GRADE_EXACT, build_after_long, stands_alone}},
    {"limit/threads/300-then-second-trace",
     {WRITERS, GRADE_SURVIVE, build_after_full_table, stands_alone}},
    {"second-trace/each-type", {WRITERS, GRADE_EXACT, build_each_type, stands_alone}},
    {"second-trace/many-entries", {WRITERS, GRADE_EXACT, build_many_entries, stands_alone}},
    {"second-trace/same-rate", {WRITERS, GRADE_EXACT, build_same_rate, stands_alone}},
    {"second-trace/after-260-traces", {WRITERS, GRADE_EXACT, build_many_traces, stands_alone}},
};

void add_second_trace_cases(struct catalog *catalog) {
    static const char *const earlier[] = {"same-records", "other-order", "same-provider",
                                          "other-rate", "third-trace"};
    for (unsigned i = 0; i < COUNT_OF(earlier); i++) {
        add_case(catalog, CASE(second_trace, .type = "instant", .variant = i), "second-trace/%s",
                 earlier[i]);
    }
    add_case(catalog, CASE(second_trace, .type = "counter"), "second-trace/argument-names");
    add_case(catalog, CASE(providers, .variant = 2), "second-trace/providers-in-other-order");
    add_case(catalog, CASE(providers, .variant = 0), "second-trace/without-providers");
    add_singles(catalog, singles, COUNT_OF(singles));
}
