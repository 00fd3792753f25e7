/* Providers and their clocks. */
#include "cases/catalog.h"
#include "cases/mixture.h"

#define NANOSECONDS FXT_DEFAULT_TICKS_PER_SECOND

static void need_providers(struct scenario *scenario) {
    scenario->about_settings = true;
    need(scenario, "instant", "provider");
}

static void build_id(struct scenario *scenario, const struct test_case *test) {
    need_providers(scenario);
    put_provider(scenario, (uint32_t)test->number, NANOSECONDS);
    put_instant(scenario);
}

static const struct family id = {
    BOTH, GRADE_EXACT, build_id,
    "A provider info record has a 32-bit id and a name, and the records after it are that "
    "provider's."};

/* Every provider uses the same strings and thread, so a shared table shows. */
static void build_turns(struct scenario *scenario, const struct test_case *test) {
    need_providers(scenario);
    for (uint32_t i = 1; i <= test->number; i++) {
        put_provider(scenario, i, NANOSECONDS);
        put_instant(scenario);
    }
    for (uint32_t i = 1; i <= test->number && test->variant; i++) {
        switch_provider(scenario, i);
        put_instant(scenario);
    }
}

static const struct family turns = {
    BOTH, GRADE_EXACT, build_turns,
    "A trace may hold several providers, each with its own tables. A section record goes back to "
    "one that was declared."};

static void build_crossed(struct scenario *scenario, const struct test_case *test) {
    (void)test;
    need_providers(scenario);
    scenario->encoding = INDEX_ALL;
    put_provider(scenario, 1, NANOSECONDS);
    put_provider(scenario, 2, NANOSECONDS);
    for (uint32_t i = 0; i < 6; i++) {
        struct fxt_record event = sample(scenario, "instant");
        event.name = numbered(scenario, "name ", i % 3);
        event.thread.tid += i % 3;
        switch_provider(scenario, 1 + i % 2);
        put(scenario, event);
    }
}

static void build_event(struct scenario *scenario, const struct test_case *test) {
    scenario->about_settings = true;
    put_provider(scenario, 7, NANOSECONDS);
    if (test->variant) {
        put_provider(scenario, 8, NANOSECONDS);
    }
    put_and_go_on(scenario,
                  (struct fxt_record){.kind = FXT_KIND_PROVIDER_EVENT, .as.provider.id = 7});
}

static const struct family own_event = {
    BOTH, GRADE_EXACT, build_event,
    "A provider event is metadata of type 3, and says that a provider's buffer filled up."};
static const struct family other_event = {
    READERS, GRADE_EXACT, build_event,
    "A provider event may come anywhere, and does not change the current provider."};

static void build_no_provider(struct scenario *scenario, const struct test_case *test) {
    (void)test;
    scenario->bare = true;
    put_aside(scenario, initialization(NANOSECONDS));
    put_instant(scenario);
}

static void build_no_rate(struct scenario *scenario, const struct test_case *test) {
    (void)test;
    need(scenario, "instant", "ts");
    put_provider(scenario, 1, 0);
    put_instant(scenario);
}

static void start_at_rate(struct scenario *scenario, const char *type, uint64_t ticks_per_second) {
    need_rates(scenario, type);
    if (scenario->for_writer) {
        put(scenario, initialization(ticks_per_second));
    } else {
        scenario->about_settings = !scenario->declaration->nanoseconds;
        put_provider(scenario, 1, ticks_per_second);
    }
}

static void build_rate(struct scenario *scenario, const struct test_case *test) {
    start_at_rate(scenario, test->type, test->number);
    scenario->clock = test->variant * test->number;
    put_in_context(scenario, sample(scenario, test->type));
}

static const struct family rate = {
    BOTH, GRADE_EXACT, build_rate,
    "Every time counts ticks, at the rate that the initialization record gives in 64 bits."};

static void build_two_rates(struct scenario *scenario, const struct test_case *test) {
    need_rates(scenario, "instant");
    scenario->about_settings = !scenario->declaration->nanoseconds;
    put_provider(scenario, 1, 1000);
    put_instant(scenario);
    put_provider(scenario, 2, test->number);
    put_instant(scenario);
    switch_provider(scenario, 1);
    put_instant(scenario);
}

static const struct family two_rates = {
    BOTH, GRADE_EXACT, build_two_rates,
    "Each provider has its own tick rate, and a nanosecond a tick if it gives none."};

/* A provider for each bit from `variant` to `number`. The times are seconds apart. */
static void build_rate_bits(struct scenario *scenario, const struct test_case *test) {
    need_rates(scenario, "instant");
    scenario->about_settings = !scenario->declaration->nanoseconds;
    for (unsigned bit = test->variant; bit <= test->number; bit++) {
        uint64_t ticks = UINT64_C(1) << bit | (bit > 1);
        struct fxt_record event = sample(scenario, "instant");
        event.timestamp = ticks * (64 - bit) + ticks / 3;
        put_provider(scenario, 1 + bit, ticks);
        put(scenario, event);
    }
}

static const struct family rate_bits = {BOTH, GRADE_EXACT, build_rate_bits,
                                        "Each of the 64 bits of a tick rate counts."};

/* Past 2^53 nanoseconds, where a double is not exact. */
static void build_odd_rate(struct scenario *scenario, const struct test_case *test) {
    start_at_rate(scenario, "duration_complete", test->number);
    for (uint64_t years = 0; years < 20; years++) {
        struct fxt_record event = sample(scenario, "duration_complete");
        event.timestamp = (years * 31557600 + 1) * test->number + test->number / 7;
        event.as.event.end = event.timestamp + test->number - 1;
        put(scenario, event);
    }
}

static const struct family odd_rate = {
    BOTH, GRADE_EXACT, build_odd_rate,
    "A tick need not be a whole number of nanoseconds, and times stay exact for years."};

static void build_replaced_rate(struct scenario *scenario, const struct test_case *test) {
    start_at_rate(scenario, "instant", 1000);
    if (test->variant) {
        put_instant(scenario);
    }
    put_aside(scenario, initialization(1000000));
    put_instant(scenario);
    put_aside(scenario, initialization(test->variant ? NANOSECONDS : 1000000));
    put_instant(scenario);
}

static const struct family replaced_rate = {
    BOTH, GRADE_EXACT, build_replaced_rate,
    "An initialization record gives the rate of the records that follow it."};
static const struct family refusable_rate = {
    WRITERS, GRADE_LIMIT, build_replaced_rate,
    "A writer that is given a new rate refuses it, or keeps every time as it is meant."};

static void build_unsorted(struct scenario *scenario, const struct test_case *test) {
    struct fxt_record early = sample(scenario, "instant");
    (void)test;
    early.name = text_of("early");
    put_instant(scenario);
    put(scenario, early);
}

/* Each type goes back a little, and then by years. */
static void build_falling(struct scenario *scenario, const struct test_case *test) {
    static const uint64_t clocks[] = {UINT64_C(1) << 60, (UINT64_C(1) << 60) - 10000, 0};
    (void)test;
    for (unsigned i = 0; i < COUNT_OF(clocks); i++) {
        scenario->clock = clocks[i];
        put_each_type(scenario, 0);
    }
}

static void build_same_time(struct scenario *scenario, const struct test_case *test) {
    struct fxt_record event = sample(scenario, "instant");
    (void)test;
    put(scenario, event);
    put(scenario, event);
}

static void build_child_first(struct scenario *scenario, const struct test_case *test) {
    struct fxt_record parent = sample(scenario, "duration_complete");
    (void)test;
    put(scenario, sample(scenario, "duration_complete"));
    parent.name = text_of("parent");
    parent.as.event.end = scenario->clock + TICKS_APART;
    put(scenario, parent);
}

static const char any_order[] = "Times need not rise through a trace, and may be equal.";

static const struct single singles[] = {
    {"provider/crossed-tables",
     {BOTH, GRADE_EXACT, build_crossed,
      "A string or thread is defined by each provider that refers to it."}},
    {"provider/none",
     {READERS, GRADE_EXACT, build_no_provider,
      "A trace need not have a provider record: one straight from a kernel has none."}},
    {"time/no-initialization",
     {READERS, GRADE_EXACT, build_no_rate,
      "Without an initialization record, a tick is a nanosecond."}},
    {"time/unsorted", {BOTH, GRADE_EXACT, build_unsorted, any_order}},
    {"time/falling-for-each-type", {BOTH, GRADE_EXACT, build_falling, any_order}},
    {"time/equal", {BOTH, GRADE_EXACT, build_same_time, any_order}},
    {"time/child-before-parent", {BOTH, GRADE_EXACT, build_child_first, any_order}},
};

static void add_rates(struct catalog *catalog) {
    static const char *const timed[] = {
        "instant", "duration_complete", "context_switch", "thread_wakeup", "log", "large_blob"};
    static const struct {
        const char *label;
        uint64_t ticks_per_second;
    } rates[] = {{"1-hz", 1}, {"1-mhz", 1000000}, {"24-mhz", 24000000}, {"5-ghz", 5 * NANOSECONDS}};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        uint64_t ticks = rates[i].ticks_per_second;
        /* One rate for every type; every rate for the first two. */
        for (size_t j = 0; j < (ticks == 24000000 ? COUNT_OF(timed) : 2); j++) {
            add_case(catalog, CASE(rate, .type = timed[j], .number = ticks), "time/%s/%s", timed[j],
                     rates[i].label);
        }
        add_case(catalog, CASE(rate, .type = "instant", .number = ticks, .variant = 86400),
                 "time/instant/%s-after-a-day", rates[i].label);
    }
}

void add_provider_cases(struct catalog *catalog) {
    add_case(catalog, CASE(id, .number = 1), "provider/id-1");
    add_case(catalog, CASE(id, .number = 70000), "provider/id-17-bits");
    add_case(catalog, CASE(id, .number = UINT32_MAX), "provider/id-max");
    add_both_encodings(catalog, CASE(turns, .number = 2), INDEX_ALL, "provider/two");
    add_both_encodings(catalog, CASE(turns, .number = 2, .variant = 1), INDEX_ALL,
                       "provider/two-in-turns");
    add_both_encodings(catalog, CASE(turns, .number = 300, .variant = 1), INDEX_ALL,
                       "provider/300-in-turns");
    add_case(catalog, CASE(own_event, .variant = 0), "provider/buffer-full");
    add_case(catalog, CASE(other_event, .variant = 1), "provider/buffer-full-of-another");
    add_case(catalog, CASE(id, .number = 0), "provider/id-0");
    add_rates(catalog);
    /* Above 34 bits, the ticks of a second times 10^9 no longer fit in 64. */
    add_case(catalog, CASE(rate_bits, .number = 33), "bits/initialization/ticks_per_second-low");
    add_case(catalog, CASE(rate_bits, .variant = 34, .number = 63),
             "bits/initialization/ticks_per_second-high");
    static const uint32_t odd_rates[] = {3, 19200000, 999999999, 1000000001, 2399999993};
    for (size_t i = 0; i < COUNT_OF(odd_rates); i++) {
        add_case(catalog, CASE(odd_rate, .number = odd_rates[i]),
                 "time/duration_complete/%lu-hz-for-years", (unsigned long)odd_rates[i]);
    }
    add_case(catalog, CASE(two_rates, .number = 1000000), "time/rate-per-provider");
    add_case(catalog, CASE(two_rates, .number = 0), "time/rate-not-inherited");
    add_case(catalog, CASE(replaced_rate, .variant = 0), "time/rate-replaced-before-use");
    add_case(catalog,
             CASE(*(catalog->side == WRITERS ? &refusable_rate : &replaced_rate), .variant = 1),
             "time/rate-replaced-after-use");
    add_singles(catalog, singles, COUNT_OF(singles));
}
