/* Long traces: what one record leaves behind for the next, and where buffers end. */
#include "cases/catalog.h"
#include "cases/mixture.h"
#include "cases/places.h"
#include "format/kinds.h"

static void build_pairs(struct scenario *scenario, const struct test_case *test) {
    unsigned number = 0;
    (void)test;
    for (const char *const *first = record_types; *first; first++) {
        for (const char *const *second = record_types; *second; second++) {
            if (exposes(scenario, *first, NULL) && exposes(scenario, *second, NULL)) {
                put_in_context(scenario, varied_sample(scenario, *first, number++ % 79));
                put_in_context(scenario, varied_sample(scenario, *second, number++ % 79));
            }
        }
    }
}

static const struct family pairs = {BOTH, GRADE_EXACT, build_pairs,
                                    "Any type of record may follow any, and owes nothing to it."};

static void build_encodings(struct scenario *scenario, const struct test_case *test) {
    (void)test;
    for (unsigned i = 0; i <= 2 * INDEX_ALL + 1; i++) {
        scenario->encoding = i / 2;
        put_each_type(scenario, (2 * i + i % 2) % 44);
    }
}

static void build_alternating(struct scenario *scenario, const struct test_case *test) {
    (void)test;
    need(scenario, "instant", "args");
    for (unsigned mix = 0; mix < 16; mix++) {
        struct fxt_record event = sample(scenario, "instant");
        for (unsigned i = 0; i < 2; i++) {
            struct fxt_argument argument = sample_argument(scenario, FXT_ARG_STRING, i);
            if (mix >> 2 * i & 1) {
                argument.name = kept_string(scenario, 1 + 4 * mix + 2 * i, argument.name.text);
            }
            if (mix >> 2 * i & 2) {
                argument.as.string =
                    kept_string(scenario, 2 + 4 * mix + 2 * i, argument.as.string.text);
            }
            add_argument(scenario, &event, argument);
        }
        put(scenario, event);
    }
}

static const char any_mix[] =
    "Each reference of a record is an index or inline, whatever the others are.";

/* `number` is the header of a record of `variant` words that yields nothing. */
static void build_silent_end(struct scenario *scenario, const struct test_case *test) {
    put_instant(scenario);
    struct fxt_record last = unknown_record(scenario, test->number, test->variant);
    last.extra.data = bytes_of(distinct_text(scenario, 1, last.extra.length)).data;
    put_silent(scenario, last);
}

static const char any_end[] = "A trace may end with a record of any type.";
static const struct family silent_end = {READERS, GRADE_EXACT, build_silent_end, any_end};

/* `variant` is the kind of the last record, and `number` says whether any other has a time. */
static void build_setting_end(struct scenario *scenario, const struct test_case *test) {
    scenario->about_settings = true;
    if (test->number) {
        put_provider(scenario, 1, FXT_DEFAULT_TICKS_PER_SECOND);
        put_instant(scenario);
    }
    need(scenario, "provider_info", NULL);
    put_provider(scenario, 2,
                 test->variant == FXT_KIND_PROVIDER_INFO ? 0 : FXT_DEFAULT_TICKS_PER_SECOND);
    for (unsigned i = 0; i < 2 && test->variant == FXT_KIND_PROVIDER_EVENT; i++) {
        put(scenario, (struct fxt_record){.kind = FXT_KIND_PROVIDER_EVENT, .as.provider.id = 2});
    }
}

static const struct family setting_end = {BOTH, GRADE_EXACT, build_setting_end, any_end};

static void build_magic_alone(struct scenario *scenario, const struct test_case *test) {
    (void)test;
    scenario->started = true;
    put_word(scenario, FXT_MAGIC);
}

static void add_silent_ends(struct catalog *catalog) {
    const struct {
        const char *label;
        uint64_t header;
        unsigned words;
    } ends[] = {
        {"magic", FXT_MAGIC, 1},
        {"section",
         fxl_kinds[FXT_KIND_PROVIDER_SECTION].type_bits | fxt_field_put(FXT_F_PROVIDER_ID, 1), 1},
        {"string",
         FXT_RECORD_STRING | fxt_field_put(FXT_F_STRING_INDEX, 1) |
             fxt_field_put(FXT_F_STRING_LENGTH, FXT_WORD_BYTES),
         2},
        {"thread", FXT_RECORD_THREAD | fxt_field_put(FXT_F_THREAD_INDEX, 1), 3},
        {"padding", FXT_RECORD_METADATA, 4},
        {"unknown", FXT_RECORD_PROFILER + 1, 4},
        {"unknown-large", FXT_RECORD_LARGE | fxt_field_put(FXT_F_LARGE_TYPE, 1), 4},
    };
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        add_case(catalog, CASE(silent_end, .number = ends[i].header, .variant = ends[i].words),
                 "sequence/ends-with-%s", ends[i].label);
    }
}

static void build_mixed(struct scenario *scenario, const struct test_case *test) {
    unsigned number = 0;
    (void)test;
    for (unsigned round = 0; round < 300; round++) {
        number = put_each_type(scenario, number) % 997;
    }
}

/* Sizes rise to `number`, each time by one part in `variant`, with short records between. */
static void build_rising_sizes(struct scenario *scenario, const struct test_case *test) {
    for (size_t length = 100; length <= test->number; length += length / test->variant + 1) {
        struct fxt_bytes bytes = bytes_of(distinct_text(scenario, length, length));
        put_and_go_on(scenario, sample_with(scenario, test->type, test->key, bytes));
        put_in_context(scenario, sample_with(scenario, test->type, test->key,
                                             (struct fxt_bytes){bytes.data, length % 13}));
    }
}

static const char any_place[] =
    "Records keep their order and their padding, wherever a buffer ends and whatever it held.";
static const struct family rising_sizes = {BOTH, GRADE_EXACT, build_rising_sizes, any_place};

/* One of them fills any buffer of up to 128 KiB to its last byte. */
static void build_one_word_records(struct scenario *scenario, const struct test_case *test) {
    (void)test;
    for (unsigned i = 0; i < 17000; i++) {
        struct fxt_record blob = sample(scenario, "blob");
        blob.name = text_of("");
        blob.as.blob.type = i % 3 ? FXT_BLOB_DATA : FXT_BLOB_LAST_BRANCH;
        set_bytes(&blob, "payload", (struct fxt_bytes){0});
        put(scenario, blob);
    }
}

/* A record ends `number` bytes before each power of two, and the trace with the last. */
static void build_aligned(struct scenario *scenario, const struct test_case *test) {
    put_instant(scenario);
    for (size_t power = 512; power <= 1 << 20; power *= 2) {
        while (scenario->input.length < power - test->number) {
            struct fxt_record event = sample(scenario, "instant");
            event.name = text_of("");
            size_t room = power - (size_t)test->number - scenario->input.length -
                          inline_words(scenario, event) * FXT_WORD_BYTES;
            event.name = distinct_text(scenario, room, room > 30000 ? 20000 : room);
            put(scenario, event);
        }
    }
}

static const struct family aligned = {READERS, GRADE_EXACT, build_aligned, any_place};

static void build_many_records(struct scenario *scenario, const struct test_case *test) {
    (void)test;
    for (unsigned i = 0; i < 67000; i++) {
        put_instant(scenario);
    }
}

static const struct single singles[] = {
    {"encoding/each-type/each-mix", {READERS, GRADE_EXACT, build_encodings, any_mix}},
    {"encoding/instant/each-mix-of-arguments", {READERS, GRADE_EXACT, build_alternating, any_mix}},
    {"sequence/no-records", {READERS, GRADE_EXACT, build_magic_alone, any_end}},
    {"sequence/300-of-each-type", {BOTH, GRADE_EXACT, build_mixed, any_place}},
    {"sequence/one-word-records", {BOTH, GRADE_EXACT, build_one_word_records, any_place}},
    {"sequence/67000-records",
     {READERS, GRADE_EXACT, build_many_records, "A trace may have any number of records."}},
};

void add_sequence_cases(struct catalog *catalog) {
    add_both_encodings(catalog, CASE(pairs, .variant = 0), INDEX_ALL, "sequence/each-pair");
    add_singles(catalog, singles, COUNT_OF(singles));
    add_silent_ends(catalog);
    static const enum fxt_kind settings[] = {FXT_KIND_PROVIDER_INFO, FXT_KIND_INITIALIZATION,
                                             FXT_KIND_PROVIDER_EVENT};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        add_case(catalog, CASE(setting_end, .variant = settings[i], .number = 1),
                 "sequence/ends-with-%s",
                 fxt_text_record_type(&(struct fxt_record){.kind = settings[i]})->name);
    }
    add_case(catalog, CASE(setting_end, .variant = FXT_KIND_INITIALIZATION),
             "sequence/settings-alone");
    struct test_case test = CASE(rising_sizes, .variant = 16, .number = FXT_MAX_STRING_BYTES);
    static const char *const places[][2] = {
        {"instant", "name"}, {"log", "message"}, {"blob", "payload"}, {"large_blob", "payload"}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        test.type = places[i][0];
        test.key = places[i][1];
        if (i == COUNT_OF(places) - 1) {
            test.variant = 3;
            test.number = 1 << 20;
        }
        add_case(catalog, test, "sequence/rising-sizes-of-%s", test.type);
    }
    add_case(catalog, CASE(aligned, .number = 0), "sequence/ends-at-powers-of-two");
    add_case(catalog, CASE(aligned, .number = FXT_WORD_BYTES),
             "sequence/ends-before-powers-of-two");
}
