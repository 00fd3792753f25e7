/* For writers: records that the format has no room for. */
#include "cases/boundaries/slots.h"

/* Between two instants, which must come through whatever becomes of the record. */
static void put_oversized(struct scenario *scenario, struct fxt_record record) {
    if (record.kind != FXT_KIND_PROVIDER_INFO) {
        struct fxt_record first = sample(scenario, "instant");
        first.timestamp = 1;
        put_aside(scenario, first);
    }
    put(scenario, record);
    allow_loss(scenario, LOSS_PART);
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

static const char too_long[] =
    "A string too long for its length field must not overflow it, nor be cut inside a character.";
static const struct family text = {WRITERS, GRADE_LIMIT, build_text, too_long};

/* Characters of 4 and of 2 bytes, with each of their bytes at each place. */
static void build_characters(struct scenario *scenario, const struct test_case *test) {
    for (int i = 0; i < 6; i++) {
        const char *character = i < 4 ? "\xf0\x9f\x8e\xa8" : "\xc3\xa9";
        const char *whole = pool_format(&scenario->pool, "%.*s%s", i % 4, "aaa",
                                        repeated(scenario, character, (size_t)test->number).text);
        put_oversized(scenario, sample_for(scenario, test, text_of(whole)));
    }
}

static const struct family characters = {WRITERS, GRADE_LIMIT, build_characters, too_long};

static const char too_large[] =
    "A record has at most 4095 words. Content that needs more must not overflow its size.";

static void build_payload(struct scenario *scenario, const struct test_case *test) {
    put_oversized(scenario, sample_with(scenario, test->type, test->key,
                                        noise(scenario, (size_t)test->number)));
}

static const struct family payload = {WRITERS, GRADE_LIMIT, build_payload, too_large};

static void build_plain_text(struct scenario *scenario, const struct test_case *test) {
    put_oversized(scenario,
                  sample_for(scenario, test, repeated(scenario, "x", (size_t)test->number)));
}

static const struct family plain_text = {WRITERS, GRADE_LIMIT, build_plain_text, too_large};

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

static void add_long_text(struct catalog *catalog, const struct place *place) {
    /* Multiples of 3, the bytes of the character. */
    uint64_t length = place->most == FXT_MAX_STRING_BYTES ? 33000 : 300;
    for (unsigned shift = 0; shift < 2; shift++) {
        add_case(
            catalog,
            CASE(text, .type = place->type, .key = place->key, .number = length, .variant = shift),
            "limit/%s/%u-bytes", place->label, (unsigned)length + shift);
    }
    /* The least that is too long. */
    uint64_t least = place->most == FXT_MAX_STRING_BYTES ? FXT_INLINE_STRING : place->most + 1;
    add_case(catalog, CASE(characters, .type = place->type, .key = place->key, .number = least),
             "limit/%s/wide-characters", place->label);
}

void add_limit_cases(struct catalog *catalog) {
    static const unsigned blob_lengths[] = {32753, 32768, 70000};
    for (const char *const *type = record_types; *type; type++) {
        if (key_named(type_named(*type), "args")) {
            add_case(catalog, CASE(arguments, .type = *type, .number = FXT_MAX_ARGUMENTS + 1),
                     "limit/arguments/16-in-%s", *type);
        }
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
    /* Its length fits, but its string record would have 4096 words. */
    add_case(catalog, CASE(plain_text, .type = "instant", .key = "name", .number = 32755),
             "limit/name/32755-bytes");
    add_case(catalog, CASE(long_values, .number = 2), "limit/record/2-long-values");
    add_case(catalog, CASE(long_values, .number = 15), "limit/record/15-long-values");
    add_singles(catalog, singles, COUNT_OF(singles));
}
