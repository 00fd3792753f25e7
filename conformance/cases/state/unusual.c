/* Valid traces that a linter would warn of, or whose order surprises. Each record still has one
 * meaning, which a reader must yield. A writer may refuse them, but must not change them. */
#include <string.h>

#include "cases/boundaries/slots.h"

/* One for readers, and one for writers. */
#define FAMILIES(build, requirement)                  \
    {                                                 \
        {READERS, GRADE_EXACT, build, requirement}, { \
            WRITERS, GRADE_LIMIT, build, requirement  \
        }                                             \
    }

static void add_unusual(struct catalog *catalog, const struct family families[2],
                        struct test_case test, const char *name) {
    test.family = &families[catalog->side == WRITERS];
    add_case(catalog, test, "unusual/%s/%s", test.type, name);
}

static void build_alone(struct scenario *scenario, const struct test_case *test) {
    /* The format does not say what a reader that pairs events makes of a lone one. */
    if (scenario->declaration->paired && !scenario->for_writer && !scenario->unsupported) {
        scenario->unsupported = "needs events that are not paired";
    }
    for (unsigned i = 0; i < 2; i++) {
        struct fxt_record record = sample(scenario, test->type);
        if (record.kind == FXT_KIND_EVENT) {
            record.as.event.id = 7;
        }
        put(scenario, record);
        put_aside(scenario, sample(scenario, "instant"));
    }
}

static const struct family alone[] =
    FAMILIES(build_alone, "A trace may start late, end early or lose records, so a record need not "
                          "have its begin, its end, its slice or its module.");

/* In a slice on each of two threads, from the event type `variant` on. */
static void build_backwards(struct scenario *scenario, const struct test_case *test) {
    struct fxt_record records[7];
    size_t count = 0;
    for (uint64_t tid = 11; tid <= 12; tid++) {
        records[count] = sample(scenario, "duration_begin");
        records[count++].thread.tid = tid;
    }
    for (unsigned i = 0; i < 3 && test->variant; i++) {
        records[count] = sample(scenario, test->type);
        records[count].as.event.type = (uint8_t)(test->variant + i);
        records[count].as.event.id = 7;
        records[count++].thread.tid += i % 2;
    }
    for (uint64_t tid = 11; tid <= 12; tid++) {
        records[count] = sample(scenario, "duration_end");
        records[count++].thread.tid = tid;
    }
    while (count-- > 0) {
        put(scenario, records[count]);
    }
}

static const struct family backwards[] = FAMILIES(
    build_backwards, "Times need not rise, so an end may come before its begin in the file.");

static void build_overlap(struct scenario *scenario, const struct test_case *test) {
    for (unsigned i = 0; i < 3; i++) {
        struct fxt_record event = sample(scenario, test->type);
        event.as.event.end += TICKS_APART;
        put(scenario, event);
    }
}

static const struct family overlap[] =
    FAMILIES(build_overlap, "A complete event keeps its times, also if it does not nest.");

static void build_negative(struct scenario *scenario, const struct test_case *test) {
    need(scenario, test->type, "end");
    put(scenario, sample(scenario, test->type));
    for (unsigned i = 0; i < 3; i++) {
        struct fxt_record event = sample(scenario, test->type);
        event.as.event.end = i == 2 ? 0 : event.timestamp - 1 - i;
        put(scenario, event);
        allow_loss(scenario, LOSS_RECORD);
    }
}

static const struct family negative = {
    BOTH, GRADE_LIMIT, build_negative,
    "An event that ends before it starts may be refused or left out, but gets no other times."};

static void build_no_arguments(struct scenario *scenario, const struct test_case *test) {
    struct fxt_record counter = sample(scenario, test->type);
    counter.argument_count = 0;
    put_and_go_on(scenario, counter);
}

/* With a number and without. */
static void build_no_numbers(struct scenario *scenario, const struct test_case *test) {
    need(scenario, test->type, "args");
    for (unsigned i = 0; i < 2 * (FXT_ARG_BLOB + 1); i++) {
        struct fxt_record counter = sample(scenario, test->type);
        counter.argument_count = i <= FXT_ARG_BLOB;
        unsigned type = i % (FXT_ARG_BLOB + 1);
        if (!fxl_is_numeric(type) && declares_argument_type(scenario->declaration, type)) {
            add_argument(scenario, &counter, sample_argument(scenario, type, 1));
        }
        put(scenario, counter);
    }
}

static const char any_arguments[] = "A counter holds from 0 to 15 arguments, of any type.";
static const struct family no_arguments[] = FAMILIES(build_no_arguments, any_arguments);
static const struct family no_numbers[] = FAMILIES(build_no_numbers, any_arguments);

static void build_conventional(struct scenario *scenario, const struct test_case *test) {
    static const char *const names[] = {"process", "incoming_weight", "outgoing_weight", "weight",
                                        "waker"};
    need(scenario, test->type, "args");
    for (unsigned type = 0; type <= FXT_ARG_BLOB; type++) {
        struct fxt_record record = sample(scenario, test->type);
        if (record.kind == FXT_KIND_KERNEL_OBJECT) {
            record.as.kernel_object.type = FXT_OBJECT_THREAD;
        }
        for (unsigned i = 0; i < COUNT_OF(names) && exposes_argument(scenario, test->type, type);
             i++) {
            struct fxt_argument argument = sample_argument(scenario, type, i);
            argument.name = text_of(names[i]);
            add_argument(scenario, &record, argument);
        }
        put(scenario, record);
    }
}

static const struct family conventional[] = FAMILIES(
    build_conventional, "An argument has the type that its header gives, whatever its name.");

static void build_late_time(struct scenario *scenario, const struct test_case *test) {
    need(scenario, test->type, "ts");
    /* Nanoseconds past 63 bits are left open; ticks are not. */
    if (scenario->declaration->nanoseconds && !scenario->unsupported) {
        scenario->unsupported = "needs times in ticks";
    }
    struct fxt_record event = sample(scenario, test->type);
    event.timestamp = UINT64_MAX - 1;
    event.as.event.end = UINT64_MAX;
    put(scenario, event);
    event.timestamp = UINT64_MAX;
    put(scenario, event);
}

static const struct family late_time[] =
    FAMILIES(build_late_time, "A time may have all of its 64 bits set.");

static void build_early_event(struct scenario *scenario, const struct test_case *test) {
    (void)test;
    scenario->about_settings = true;
    put_provider(scenario, 1, FXT_DEFAULT_TICKS_PER_SECOND);
    put_and_go_on(scenario,
                  (struct fxt_record){.kind = FXT_KIND_PROVIDER_EVENT, .as.provider.id = 2});
    put_provider(scenario, 2, FXT_DEFAULT_TICKS_PER_SECOND);
    put_aside(scenario, sample(scenario, "instant"));
}

/* Each has its own rate, entries and name for the provider. */
static void build_joined(struct scenario *scenario, const struct test_case *test) {
    (void)test;
    scenario->bare = true;
    scenario->about_settings = true;
    for (unsigned i = 0; i < 3; i++) {
        if (i > 0) {
            put_silent(scenario, (struct fxt_record){.kind = FXT_KIND_MAGIC});
        }
        put_aside(scenario, (struct fxt_record){.kind = FXT_KIND_PROVIDER_INFO,
                                                .name = numbered(scenario, "run ", i),
                                                .as.provider.id = 1});
        put_aside(scenario, initialization(FXT_DEFAULT_TICKS_PER_SECOND));
        put_named(scenario, define_string(scenario, 1, numbered(scenario, "turn ", i).text));
        put_on(scenario, define_thread(scenario, 1, 20 + i, 30 + i));
    }
}

/* `number` is the provider, and `variant` says whether another comes between. A writer may go back
 * with a section. */
static void build_declared_again(struct scenario *scenario, const struct test_case *test) {
    const uint64_t rate = exposes(scenario, "initialization", NULL) &&
                                  !scenario->declaration->own_rate && test->number != 0
                              ? 1000
                              : 0;
    for (unsigned i = 0; i < 2; i++) {
        if (i == 1 && test->variant) {
            put_provider(scenario, 2, rate);
            put_instant(scenario);
        }
        if (i == 1 || test->number != 0) {
            put_provider(scenario, (uint32_t)test->number, 0);
            allow_loss(scenario, i == 1 ? LOSS_RECORD : LOSS_NONE);
        }
        if (rate != 0) {
            put_aside(scenario, initialization(rate));
        }
        put_instant(scenario);
    }
    /* A library may give the first records a provider of its own. */
    scenario->about_settings = test->number != 0;
}

static const struct family declared_again = {
    WRITERS, GRADE_LIMIT, build_declared_again,
    "A provider info record empties the provider's tables. A writer that repeats one defines its "
    "entries and its rate again."};

static const struct single singles[] = {
    {"unusual/provider_event/before-its-provider",
     {READERS, GRADE_EXACT, build_early_event, "A provider event may come anywhere."}},
    {"unusual/provider_info/joined-traces",
     {READERS, GRADE_EXACT, build_joined, "Traces that are joined end to end are a trace."}},
};

void add_unusual_cases(struct catalog *catalog) {
    static const char *const with_conventions[] = {"kernel_object", "context_switch",
                                                   "thread_wakeup", "instant"};
    for (const char *const *type = record_types; *type; type++) {
        const struct text_type *layout = type_named(*type);
        if (layout->kind == FXT_KIND_PROFILER_MMAP ||
            (layout->kind == FXT_KIND_EVENT && layout->number > FXT_EVENT_COUNTER &&
             layout->number != FXT_EVENT_DURATION_COMPLETE)) {
            /* The format wants each begin matched, so a writer may add the end. */
            if (catalog->side == READERS || !strstr(*type, "_begin")) {
                add_unusual(catalog, alone, (struct test_case){.type = *type}, "alone");
            }
        }
    }
    add_unusual(catalog, backwards, (struct test_case){.type = "duration_begin"}, "backwards");
    add_unusual(catalog, backwards,
                (struct test_case){.type = "async_begin", .variant = FXT_EVENT_ASYNC_BEGIN},
                "backwards");
    add_unusual(catalog, backwards,
                (struct test_case){.type = "flow_begin", .variant = FXT_EVENT_FLOW_BEGIN},
                "backwards");
    struct test_case complete = CASE(negative, .type = "duration_complete");
    add_case(catalog, complete, "unusual/duration_complete/negative");
    add_unusual(catalog, overlap, complete, "overlapping");
    add_unusual(catalog, late_time, complete, "last-tick");
    add_unusual(catalog, no_arguments, (struct test_case){.type = "counter"}, "no-arguments");
    add_unusual(catalog, no_numbers, (struct test_case){.type = "counter"}, "not-numbers");
    for (size_t i = 0; i < COUNT_OF(with_conventions); i++) {
        add_unusual(catalog, conventional, (struct test_case){.type = with_conventions[i]},
                    "conventional-names");
    }
    add_singles(catalog, singles, COUNT_OF(singles));
    add_case(catalog, CASE(declared_again, .number = 1), "unusual/provider_info/repeated");
    add_case(catalog, CASE(declared_again, .number = 1, .variant = 1),
             "unusual/provider_info/repeated-after-another");
    add_case(catalog, CASE(declared_again, .number = 0), "unusual/provider_info/0-after-records");
}
