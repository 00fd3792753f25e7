/* What a later version of the format may add, and what known writers add today. */
#include "cases/catalog.h"
#include "core/words.h"

/* Words that would be taken for a record far too long, if they were taken for one. */
static struct fxt_bytes filler(struct scenario *scenario, size_t words) {
    uint8_t *bytes = pool_take(&scenario->pool, words * FXT_WORD_BYTES);
    for (size_t i = 0; i < words; i++) {
        fxl_store(bytes + i * FXT_WORD_BYTES, UINT64_C(0x8123812301f4fff4), false);
    }
    return (struct fxt_bytes){bytes, words * FXT_WORD_BYTES};
}

/* `number` is the header without its size, and `variant` the size. */
static void build_unknown_record(struct scenario *scenario, const struct test_case *test) {
    put_instant(scenario);
    put_silent(scenario, (struct fxt_record){.kind = FXT_KIND_UNKNOWN,
                                             .as.unknown.header =
                                                 test->number |
                                                 fxt_field_put(FXT_F_LARGE_SIZE, test->variant),
                                             .extra = filler(scenario, test->variant - 1)});
    put_instant(scenario);
}

static const struct family unknown_record = {
    READERS, GRADE_EXACT, build_unknown_record,
    "A record of an unknown type or subtype is skipped by its size."};

static void add_unknown_records(struct catalog *catalog) {
    static const struct {
        const char *label;
        uint64_t header;
        enum fxt_field field;
        unsigned first;
        unsigned last;
        unsigned longest;
    } kinds[] = {
        {"record-type", 0, FXT_F_RECORD_TYPE, 11, 14, FXT_MAX_RECORD_WORDS},
        {"metadata-type", FXT_RECORD_METADATA, FXT_F_METADATA_TYPE, 5, 15, 3},
        {"trace-info-type", (uint64_t)FXT_METADATA_TRACE_INFO << (FXT_F_METADATA_TYPE & 63),
         FXT_F_TRACE_INFO_TYPE, 1, 15, 3},
        {"scheduling-type", FXT_RECORD_SCHEDULING, FXT_F_SCHEDULING_TYPE, 3, 15, 6},
        {"profiler-type", FXT_RECORD_PROFILER, FXT_F_PROFILER_TYPE, 3, 15, 6},
        {"large-type", FXT_RECORD_LARGE, FXT_F_LARGE_TYPE, 1, 15, 5000},
        {"large-blob-format", FXT_RECORD_LARGE, FXT_F_LARGE_BLOB_FORMAT, 2, 15, 5000},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const unsigned numbers[] = {kinds[i].first, kinds[i].last};
        const unsigned sizes[] = {1, kinds[i].longest};
        for (unsigned pick = 0; pick < 4; pick++) {
            unsigned number = numbers[pick / 2];
            uint64_t header = kinds[i].header | fxt_field_put(kinds[i].field, number);
            add_case(catalog, CASE(unknown_record, .number = header, .variant = sizes[pick % 2]),
                     "skip/%s/%u-of-%u-words", kinds[i].label, number, sizes[pick % 2]);
        }
    }
}

static void build_unknown_event(struct scenario *scenario, const struct test_case *test) {
    put_instant(scenario);
    struct fxt_record event = sample(scenario, "instant");
    event.as.event.type = (uint8_t)test->number;
    event.extra = filler(scenario, test->variant);
    put_silent(scenario, event);
    put_instant(scenario);
}

static const struct family unknown_event = {
    READERS, GRADE_EXACT, build_unknown_event,
    "An event of an unknown type is skipped by the size of its record."};

static void build_unknown_argument(struct scenario *scenario, const struct test_case *test) {
    struct fxt_record record = sample(scenario, test->type);
    struct fxt_argument unknown = sample_argument(scenario, (unsigned)test->number, 1);
    unknown.extra = filler(scenario, test->variant);
    need(scenario, test->type, "args");
    add_argument(scenario, &record, unknown);
    add_argument(scenario, &record, plain_argument(scenario, 2));
    put_and_go_on(scenario, record);
}

static const struct family unknown_argument = {
    READERS, GRADE_EXACT, build_unknown_argument,
    "An argument of an unknown type is skipped by its size, and the rest of its record is read."};

static void build_longer_record(struct scenario *scenario, const struct test_case *test) {
    struct fxt_record record = sample(scenario, test->type);
    record.extra = filler(scenario, test->variant);
    put_and_go_on(scenario, record);
}

static const char may_grow[] =
    "A record may gain words at its end. Its size, not its content, says where the next starts.";
static const struct family longer_record = {READERS, GRADE_EXACT, build_longer_record, may_grow};

/* A start in which the record of one kind is longer. */
static void build_longer_setting(struct scenario *scenario, const struct test_case *test) {
    struct fxt_record event = sample(scenario, "instant");
    event.name.ref = 1;
    event.thread.ref = 1;
    struct fxt_record records[] = {
        {.kind = FXT_KIND_PROVIDER_INFO, .name = text_of("game"), .as.provider.id = 1},
        {.kind = FXT_KIND_PROVIDER_SECTION, .as.provider.id = 1},
        {.kind = FXT_KIND_INITIALIZATION,
         .as.initialization.ticks_per_second = FXT_DEFAULT_TICKS_PER_SECOND},
        {.kind = FXT_KIND_STRING, .name = event.name, .as.definition.index = 1},
        {.kind = FXT_KIND_THREAD, .thread = event.thread, .as.definition.index = 1},
    };
    scenario->bare = true;
    for (size_t i = 0; i < COUNT_OF(records); i++) {
        records[i].extra = filler(scenario, records[i].kind == test->variant ? 2 : 0);
        if (is_setting(fxt_text_record_type(&records[i]))) {
            put_aside(scenario, records[i]);
        } else {
            put_silent(scenario, records[i]);
        }
    }
    put(scenario, event);
}

static const struct family longer_setting = {READERS, GRADE_EXACT, build_longer_setting, may_grow};

static void build_longer_argument(struct scenario *scenario, const struct test_case *test) {
    struct fxt_record event = sample(scenario, "instant");
    struct fxt_argument longer = sample_argument(scenario, test->variant, 1);
    longer.extra = filler(scenario, 2);
    need(scenario, "instant", "args");
    add_argument(scenario, &event, longer);
    add_argument(scenario, &event, sample_argument(scenario, test->variant, 2));
    put(scenario, event);
}

static const struct family longer_argument = {
    READERS, GRADE_EXACT, build_longer_argument,
    "The size of an argument, not its content, says where the next starts."};

static void build_scope(struct scenario *scenario, const struct test_case *test) {
    uint8_t word[FXT_WORD_BYTES];
    struct fxt_record event = sample(scenario, "instant");
    fxl_store(word, test->number, false);
    event.extra = (struct fxt_bytes){word, sizeof word};
    if (test->variant) {
        add_argument(scenario, &event, plain_argument(scenario, 1));
    }
    put_and_go_on(scenario, event);
}

static const struct family scope = {
    READERS, GRADE_EXACT, build_scope,
    "An instant may end with one more word, its scope: Fuchsia's own engine writes it."};

static void add_dialects(struct catalog *catalog) {
    static const char *const scopes[] = {"thread", "process", "global"};
    for (size_t i = 0; i < COUNT_OF(scopes); i++) {
        add_case(catalog, CASE(scope, .number = i), "dialect/scope-%s", scopes[i]);
    }
    add_case(catalog, CASE(scope, .number = 1, .variant = 1), "dialect/scope-after-arguments");
    add_case(catalog, CASE(unknown_record, .variant = 1), "dialect/padding-of-1-word");
    add_case(catalog, CASE(unknown_record, .variant = 9), "dialect/padding-of-9-words");
}

void add_skip_cases(struct catalog *catalog) {
    static const enum fxt_kind settings[] = {FXT_KIND_PROVIDER_INFO, FXT_KIND_PROVIDER_SECTION,
                                             FXT_KIND_INITIALIZATION, FXT_KIND_STRING,
                                             FXT_KIND_THREAD};
    add_unknown_records(catalog);
    for (unsigned number = 11; number <= 15; number++) {
        add_case(catalog, CASE(unknown_event, .number = number, .variant = number - 11),
                 "skip/event-type/%u", number);
        add_case(
            catalog,
            CASE(unknown_argument, .type = "instant", .number = number, .variant = number - 11),
            "skip/argument-type/%u", number);
    }
    for (const char *const *type = argument_hosts + 1; *type; type++) {
        add_case(catalog, CASE(unknown_argument, .type = *type, .number = 11, .variant = 2),
                 "skip/argument-type/in-%s", *type);
    }
    for (const char *const *type = record_types; *type; type++) {
        add_case(catalog, CASE(longer_record, .type = *type, .variant = 2), "extra/%s/2-words",
                 *type);
    }
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        add_case(catalog, CASE(longer_setting, .variant = settings[i]), "extra/%s/2-words",
                 fxt_text_record_type(&(struct fxt_record){.kind = settings[i]})->name);
    }
    for (unsigned type = 0; type <= FXT_ARG_BLOB; type++) {
        add_case(catalog, CASE(longer_argument, .variant = type), "extra/argument/%s",
                 fxt_text_argument_types[type].name);
    }
    add_dialects(catalog);
}
