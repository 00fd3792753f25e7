/* What must outlast each record that does not change it: the tables, the rate and the provider. */
#include "cases/catalog.h"
#include "cases/mixture.h"
#include "format/kinds.h"

enum {
    OTHER_PROVIDER = 1,
    OWN_PROVIDER = 5,
    NEW_PROVIDER = 9
};

static void put_magic(struct scenario *scenario) {
    put_silent(scenario, (struct fxt_record){.kind = FXT_KIND_MAGIC});
}

static void put_own_section(struct scenario *scenario) {
    switch_provider(scenario, OWN_PROVIDER);
}

static void put_provider_event(struct scenario *scenario, uint32_t id) {
    if (scenario->for_writer) {
        need(scenario, "provider_event", NULL);
    }
    put_aside(scenario, (struct fxt_record){.kind = FXT_KIND_PROVIDER_EVENT, .as.provider.id = id});
}

static void put_own_event(struct scenario *scenario) {
    put_provider_event(scenario, OWN_PROVIDER);
}

static void put_other_event(struct scenario *scenario) {
    put_provider_event(scenario, OTHER_PROVIDER);
}

static void put_new_provider(struct scenario *scenario) {
    put_provider(scenario, NEW_PROVIDER, FXT_DEFAULT_TICKS_PER_SECOND);
    switch_provider(scenario, OWN_PROVIDER);
}

static void put_other_section(struct scenario *scenario) {
    switch_provider(scenario, OTHER_PROVIDER);
    put_named(scenario, kept_string(scenario, 1, "of the other"));
    switch_provider(scenario, OWN_PROVIDER);
}

static void put_empty_section(struct scenario *scenario) {
    switch_provider(scenario, OTHER_PROVIDER);
    switch_provider(scenario, OWN_PROVIDER);
}

static void put_same_rate(struct scenario *scenario) {
    if (scenario->for_writer) {
        need(scenario, "initialization", NULL);
    }
    put_aside(scenario, initialization(scenario->ticks_per_second));
}

static void put_padding(struct scenario *scenario) {
    put_silent(scenario, unknown_record(scenario, FXT_RECORD_METADATA, 3));
}

/* With the id of another provider where a section has it. */
static void put_unknown_metadata(struct scenario *scenario) {
    for (unsigned type = FXT_METADATA_TRACE_INFO; type <= fxt_field_max(FXT_F_METADATA_TYPE);
         type++) {
        put_silent(scenario, unknown_record(scenario,
                                            fxt_field_put(FXT_F_METADATA_TYPE, type) |
                                                fxt_field_put(FXT_F_PROVIDER_ID, OTHER_PROVIDER),
                                            1));
    }
}

/* With index 1 where a definition has it. */
static void put_unknown_records(struct scenario *scenario) {
    for (unsigned type = FXT_RECORD_PROFILER + 1; type < FXT_RECORD_LARGE; type++) {
        put_silent(scenario,
                   unknown_record(scenario, type | fxt_field_put(FXT_F_STRING_INDEX, 1), 3));
    }
}

static void put_index_zero(struct scenario *scenario) {
    define_string(scenario, 0, "ignored");
    define_thread(scenario, 0, 98, 99);
    put_named(scenario, text_of(""));
}

static void put_all_types(struct scenario *scenario) {
    put_each_type(scenario, 1);
}

/* Longer than a buffer, which an entry must not point into. */
static void put_megabytes(struct scenario *scenario) {
    for (unsigned i = 0; i < 70; i++) {
        put_named(scenario, distinct_text(scenario, i, FXT_MAX_STRING_BYTES));
    }
}

/* A buffer that grows for it must not take the entries along. */
static void put_large_record(struct scenario *scenario) {
    struct fxt_record blob = varied_sample(scenario, "large_blob", 3);
    set_bytes(&blob, "payload", distinct_bytes(scenario, 1, 1100000));
    put(scenario, blob);
}

/* More than 16 bits can count, or a stack can hold if each is skipped by a call. */
static void put_many_silent(struct scenario *scenario) {
    for (unsigned i = 0; i < 70000; i++) {
        put_word(scenario,
                 fxl_kinds[FXT_KIND_PROVIDER_SECTION].type_bits |
                     fxt_field_put(FXT_F_RECORD_SIZE, 1) |
                     fxt_field_put(FXT_F_PROVIDER_ID, i % 2 ? OWN_PROVIDER : OTHER_PROVIDER));
    }
    for (unsigned i = 0; i < 70000; i++) {
        put_word(scenario, (FXT_RECORD_PROFILER + 1) | fxt_field_put(FXT_F_RECORD_SIZE, 1));
    }
}

static const struct {
    const char *label;
    void (*put)(struct scenario *scenario);
    enum side side;
    bool with_providers;
} interruptions[] = {
    {"magic", put_magic, READERS, false},
    {"own-section", put_own_section, READERS, false},
    {"own-provider-event", put_own_event, BOTH, true},
    {"other-provider-event", put_other_event, READERS, true},
    {"new-provider", put_new_provider, BOTH, true},
    {"other-section", put_other_section, BOTH, true},
    {"empty-section", put_empty_section, READERS, true},
    {"same-rate", put_same_rate, BOTH, false},
    {"padding", put_padding, READERS, false},
    {"unknown-metadata", put_unknown_metadata, READERS, false},
    {"unknown-records", put_unknown_records, READERS, false},
    {"index-0", put_index_zero, READERS, false},
    {"each-type", put_all_types, BOTH, false},
    {"megabytes", put_megabytes, BOTH, false},
    {"large-record", put_large_record, BOTH, false},
    {"140000-silent-records", put_many_silent, READERS, true},
};

enum survivor {
    TABLES,
    RATE,
    PROVIDER
};

static void start_with(struct scenario *scenario, enum survivor survivor, bool with_providers) {
    uint64_t rate = survivor == RATE ? 1000000 : FXT_DEFAULT_TICKS_PER_SECOND;
    if (survivor == RATE) {
        need_rates(scenario, "instant");
    } else if (survivor == PROVIDER) {
        scenario->about_settings = true;
        need(scenario, "instant", "provider");
    }
    if (with_providers) {
        put_provider(scenario, OTHER_PROVIDER, FXT_DEFAULT_TICKS_PER_SECOND);
    }
    if (with_providers || !scenario->for_writer) {
        put_provider(scenario, OWN_PROVIDER, rate);
    } else if (survivor == RATE) {
        put(scenario, initialization(rate));
    }
}

static void build_survival(struct scenario *scenario, const struct test_case *test) {
    enum survivor survivor = (enum survivor)test->variant;
    struct fxt_record events[3];
    start_with(scenario, survivor,
               survivor == PROVIDER || interruptions[test->number].with_providers);
    /* Two before the interruption, then those again, a new one, and all again. */
    for (unsigned turn = 0; turn < 8; turn++) {
        static const unsigned order[] = {0, 1, 1, 0, 2, 0, 1, 2};
        static const unsigned strings[] = {1, FXT_MAX_STRING_INDEX, 2};
        static const unsigned threads[] = {1, FXT_MAX_THREAD_INDEX, 2};
        unsigned i = order[turn];
        if (turn == 2) {
            interruptions[test->number].put(scenario);
        }
        struct fxt_record event = sample(scenario, "instant");
        if (turn < 2 || turn == 4) {
            events[i] = event;
            if (survivor == TABLES) {
                events[i].name = kept_string(scenario, strings[i], numbered(scenario, "s", i).text);
                events[i].thread = kept_thread(scenario, threads[i], 20 + i, 30 + i);
            }
        }
        events[i].timestamp = event.timestamp;
        put(scenario, events[i]);
    }
}

static const struct family survival = {
    BOTH, GRADE_EXACT, build_survival,
    "The tables, the tick rate and the current provider last until a record changes them."};

void add_survival_cases(struct catalog *catalog) {
    static const char *const survivors[] = {"tables", "rate", "provider"};
    for (unsigned survivor = 0; survivor < COUNT_OF(survivors); survivor++) {
        for (size_t i = 0; i < COUNT_OF(interruptions); i++) {
            bool long_one = interruptions[i].put == put_megabytes ||
                            interruptions[i].put == put_large_record ||
                            interruptions[i].put == put_many_silent;
            if (interruptions[i].side & catalog->side && (survivor == TABLES || !long_one)) {
                add_case(catalog, CASE(survival, .variant = survivor, .number = i),
                         "state/%s/after-%s", survivors[survivor], interruptions[i].label);
            }
        }
    }
}
