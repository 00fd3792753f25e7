/* For writers: records that the format has no room for, and a second trace in one process. */
#include "cases/catalog.h"
#include "cases/places.h"

/* Between two instants, which must come through whatever becomes of the record. */
static void put_oversized(struct scenario *scenario, struct fxt_record record) {
    if (record.kind != FXT_KIND_PROVIDER_INFO) {
        struct fxt_record first = sample(scenario, "instant");
        first.timestamp = 1;
        put_aside(scenario, first);
    }
    size_t position = scenario->row_count;
    put(scenario, record);
    if (position < scenario->row_count) {
        scenario->rows[position].oversized = true;
    }
    put_aside(scenario, sample(scenario, "instant"));
}

static void build_arguments(struct scenario *scenario, const struct test_case *test) {
    struct fxt_record record = sample(scenario, test->type);
    need(scenario, test->type, "args");
    while (record.argument_count < test->number) {
        add_argument(scenario, &record, plain_argument(scenario, (unsigned)record.argument_count));
    }
    put_oversized(scenario, record);
}

static const struct family arguments = {
    WRITERS, GRADE_LIMIT, build_arguments,
    "The count of arguments has 4 bits. More than 15 must not spill into another field."};

/* `variant` single bytes come first, so that a cut at any length splits a character in some case.
 */
static void build_text(struct scenario *scenario, const struct test_case *test) {
    const char *text = pool_format(&scenario->pool, "%.*s%s", (int)test->variant, "aa",
                                   repeated(scenario, "\xe2\x82\xac", (size_t)test->number).text);
    put_oversized(scenario, sample_with(scenario, test->type, test->key, bytes_of(text_of(text))));
}

static const struct family text = {
    WRITERS, GRADE_LIMIT, build_text,
    "A string too long for its length field must not overflow it, nor be cut inside a character."};

static const char too_large[] =
    "A record has at most 4095 words. Content that needs more must not overflow its size.";

static void build_payload(struct scenario *scenario, const struct test_case *test) {
    put_oversized(scenario, sample_with(scenario, test->type, test->key,
                                        noise(scenario, (size_t)test->number)));
}

static const struct family payload = {WRITERS, GRADE_LIMIT, build_payload, too_large};

static void build_two_strings(struct scenario *scenario, const struct test_case *test) {
    struct fxt_record event = sample(scenario, "instant");
    (void)test;
    event.category = repeated(scenario, "category ", 20000);
    event.name = repeated(scenario, "name ", 20000);
    put_oversized(scenario, event);
}

static void build_long_values(struct scenario *scenario, const struct test_case *test) {
    struct fxt_record event = sample(scenario, "instant");
    need(scenario, "instant", "args");
    for (unsigned i = 0; i < test->number; i++) {
        struct fxt_argument argument = sample_argument(scenario, FXT_ARG_STRING, i);
        argument.as.string =
            repeated(scenario, argument.as.string.text, 40000 / (size_t)test->number);
        add_argument(scenario, &event, argument);
    }
    put_oversized(scenario, event);
}

static const struct family long_values = {WRITERS, GRADE_LIMIT, build_long_values, too_large};

static void build_frames(struct scenario *scenario, const struct test_case *test) {
    (void)test;
    put_oversized(scenario, sample_with(scenario, "profiler_backtrace", "frames",
                                        sample_frames(scenario, 256)));
}

static void build_build_id(struct scenario *scenario, const struct test_case *test) {
    (void)test;
    put_oversized(scenario,
                  sample_with(scenario, "profiler_module", "build_id", noise(scenario, 256)));
}

static const struct single singles[] = {
    {"limit/record/long-category-and-name", {WRITERS, GRADE_LIMIT, build_two_strings, too_large}},
    {"limit/backtrace/256-frames",
     {WRITERS, GRADE_LIMIT, build_frames,
      "The count of frames has 8 bits, and must not overflow."}},
    {"limit/build-id/256-bytes",
     {WRITERS, GRADE_LIMIT, build_build_id,
      "The length of a build id has 8 bits, and must not overflow."}},
};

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

static const struct family second_trace = {
    WRITERS, GRADE_EXACT, build_second_trace,
    "Each trace stands alone: it has its own magic, providers, rate, strings and threads."};

static void add_long_text(struct catalog *catalog, const struct place *place) {
    /* Multiples of 3, the bytes of the character. */
    uint64_t length = place->most == FXT_MAX_STRING_BYTES ? 33000 : 300;
    for (unsigned shift = 0; shift < 2; shift++) {
        add_case(
            catalog,
            CASE(text, .type = place->type, .key = place->key, .number = length, .variant = shift),
            "limit/%s/%u-bytes", place->label, (unsigned)length + shift);
    }
}

void add_limit_cases(struct catalog *catalog) {
    static const unsigned blob_lengths[] = {32753, 32768, 70000};
    static const char *const earlier[] = {"same-records", "other-order", "same-provider",
                                          "other-rate", "third-trace"};
    for (const char *const *type = argument_hosts; *type; type++) {
        add_case(catalog, CASE(arguments, .type = *type, .number = 16), "limit/arguments/16-in-%s",
                 *type);
    }
    add_case(catalog, CASE(arguments, .type = "instant", .number = 257),
             "limit/arguments/257-in-instant");
    for (const struct place *place = text_places; place->label; place++) {
        add_long_text(catalog, place);
    }
    for (size_t i = 0; i < COUNT_OF(blob_lengths); i++) {
        add_case(catalog,
                 CASE(payload, .type = "blob", .key = "payload", .number = blob_lengths[i]),
                 "limit/blob/%u-bytes", blob_lengths[i]);
    }
    add_case(catalog, CASE(payload, .type = "instant", .key = "args.blob", .number = 32768),
             "limit/blob-argument/32768-bytes");
    add_case(catalog, CASE(long_values, .number = 2), "limit/record/2-long-values");
    add_case(catalog, CASE(long_values, .number = 15), "limit/record/15-long-values");
    add_singles(catalog, singles, COUNT_OF(singles));
    for (unsigned i = 0; i < COUNT_OF(earlier); i++) {
        add_case(catalog, CASE(second_trace, .type = "instant", .variant = i), "second-trace/%s",
                 earlier[i]);
    }
    add_case(catalog, CASE(second_trace, .type = "counter"), "second-trace/argument-names");
}
