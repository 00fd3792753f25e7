/* What a later version of the format may add, and what known writers add today. */
#include "cases/catalog.h"
#include "cases/mixture.h"
#include "core/words.h"
#include "format/layout.h"

/* `number` is the header without its size, and `variant` the size. */
static void build_unknown_record(struct scenario *scenario, const struct test_case *test) {
    put_instant(scenario);
    put_silent(scenario, unknown_record(scenario, test->number, test->variant));
    put_instant(scenario);
}

static const char by_size[] = "A record of an unknown type or subtype is skipped by its size.";
static const struct family skipped = {READERS, GRADE_EXACT, build_unknown_record, by_size};

/* Each number from that in the header `number` on, in the field `variant`. A mask that is too
 * narrow makes one of them a known type. */
static void build_each_number(struct scenario *scenario, const struct test_case *test) {
    enum fxt_field field = (enum fxt_field)test->variant;
    uint64_t last = fxt_field_max(field) - (field == FXT_F_RECORD_TYPE);
    put_instant(scenario);
    for (uint64_t number = fxt_field_get(test->number, field); number <= last; number++) {
        uint64_t header = fxl_with_field(test->number, field, number);
        put_silent(scenario, unknown_record(scenario, header, 6));
        put_instant(scenario);
        /* What is unknown of a header may hold anything. */
        if (field != FXT_F_LARGE_BLOB_FORMAT) {
            header |= UINT64_C(0x0fa5a50000000000) & ~fxl_field_mask(field);
            put_silent(scenario, unknown_record(scenario, header, 2));
            put_instant(scenario);
        }
    }
}

static const struct family each_number = {READERS, GRADE_EXACT, build_each_number, by_size};

/* Each bit of the size, up to `variant` words. */
static void build_each_size(struct scenario *scenario, const struct test_case *test) {
    put_instant(scenario);
    for (size_t words = 1; words <= test->variant; words *= words < 1 << 16 ? 2 : 16) {
        put_silent(scenario, unknown_record(scenario, test->number, words));
        put_instant(scenario);
    }
}

static const struct family each_size = {READERS, GRADE_EXACT, build_each_size, by_size};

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
            add_case(catalog, CASE(skipped, .number = header, .variant = sizes[pick % 2]),
                     "skip/%s/%u-of-%u-words", kinds[i].label, number, sizes[pick % 2]);
        }
        uint64_t first = kinds[i].header | fxt_field_put(kinds[i].field, kinds[i].first);
        add_case(catalog, CASE(each_number, .number = first, .variant = kinds[i].field),
                 "skip/%s/each-number", kinds[i].label);
        add_case(
            catalog,
            CASE(each_size, .number = first,
                 .variant = kinds[i].field == FXT_F_LARGE_TYPE ? 1 << 20 : FXT_MAX_RECORD_WORDS),
            "skip/%s/each-size", kinds[i].label);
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

static const char rest_is_read[] =
    "An argument of an unknown type is skipped by its size, and the rest of its record is read.";
static const struct family unknown_argument = {READERS, GRADE_EXACT, build_unknown_argument,
                                               rest_is_read};

/* Of each size, with bits in its header, before, between and after known ones, and alone. */
static void build_unknown_arguments(struct scenario *scenario, const struct test_case *test) {
    need(scenario, test->type, "args");
    for (unsigned turn = 0; turn < 16; turn++) {
        struct fxt_record record = sample(scenario, test->type);
        for (unsigned i = 1; i <= (turn == 15 ? FXT_MAX_ARGUMENTS - 1 : 3); i++) {
            struct fxt_argument argument = plain_argument(scenario, i);
            if (turn == 15 || i == 1 + turn % 3) {
                argument.type = (uint8_t)(FXT_ARG_BLOB + 1 + (turn + i) % 5);
                argument.as.uint_value = UINT32_MAX;
                argument.extra = filler(scenario, turn < 12 ? (size_t)1 << turn : 0);
            }
            add_argument(scenario, &record, argument);
        }
        put_and_go_on(scenario, record);
    }
}

static const struct family unknown_arguments = {READERS, GRADE_EXACT, build_unknown_arguments,
                                                rest_is_read};

static void build_longer_record(struct scenario *scenario, const struct test_case *test) {
    struct fxt_record record = sample(scenario, test->type);
    record.extra = filler(scenario, test->variant);
    put_and_go_on(scenario, record);
}

static const char may_grow[] =
    "A record may gain words at its end. Its size, not its content, says where the next starts.";
static const struct family longer_record = {READERS, GRADE_EXACT, build_longer_record, may_grow};

/* One word more, then each bit of the size, in a record with arguments and indexes. */
static void build_longer_records(struct scenario *scenario, const struct test_case *test) {
    scenario->encoding = INDEX_ALL;
    for (size_t words = 1; words < FXT_MAX_RECORD_WORDS; words *= 2) {
        struct fxt_record record = sample(scenario, test->type);
        if (exposes(scenario, test->type, "args")) {
            add_argument(scenario, &record, plain_argument(scenario, 1));
        }
        record.extra = filler(scenario, words);
        if (words == 4) {
            record.extra.data = pool_take(&scenario->pool, record.extra.length);
        }
        put_and_go_on(scenario, record);
    }
}

static const struct family longer_records = {READERS, GRADE_EXACT, build_longer_records, may_grow};

/* A start in which the record of one kind is longer. */
static void build_longer_setting(struct scenario *scenario, const struct test_case *test) {
    struct fxt_record event = sample(scenario, "instant");
    event.name.ref = 1;
    event.thread.ref = 1;
    struct fxt_record records[] = {
        {.kind = FXT_KIND_PROVIDER_INFO, .name = text_of("game"), .as.provider.id = 1},
        {.kind = FXT_KIND_PROVIDER_SECTION, .as.provider.id = 1},
        {.kind = FXT_KIND_PROVIDER_EVENT, .as.provider.id = 1},
        {.kind = FXT_KIND_INITIALIZATION,
         .as.initialization.ticks_per_second = FXT_DEFAULT_TICKS_PER_SECOND},
        {.kind = FXT_KIND_STRING, .name = event.name, .as.definition.index = 1},
        {.kind = FXT_KIND_THREAD, .thread = event.thread, .as.definition.index = 1},
    };
    scenario->bare = true;
    for (size_t i = 0; i < COUNT_OF(records); i++) {
        if (records[i].kind == FXT_KIND_PROVIDER_EVENT && records[i].kind != test->variant) {
            continue;
        }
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

static const char argument_may_grow[] =
    "The size of an argument, not its content, says where the next starts.";
static const struct family longer_argument = {READERS, GRADE_EXACT, build_longer_argument,
                                              argument_may_grow};

static void build_longer_last(struct scenario *scenario, const struct test_case *test) {
    struct fxt_record record = sample(scenario, test->type);
    struct fxt_argument longer = plain_argument(scenario, 1);
    longer.extra = filler(scenario, 1);
    need(scenario, test->type, "args");
    add_argument(scenario, &record, longer);
    put_and_go_on(scenario, record);
}

static const struct family longer_last = {READERS, GRADE_EXACT, build_longer_last,
                                          argument_may_grow};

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
    add_case(catalog, CASE(skipped, .variant = 1), "dialect/padding-of-1-word");
    add_case(catalog, CASE(skipped, .variant = 9), "dialect/padding-of-9-words");
    add_case(catalog, CASE(each_size, .variant = FXT_MAX_RECORD_WORDS),
             "dialect/padding-of-each-size");
}

void add_skip_cases(struct catalog *catalog) {
    static const enum fxt_kind settings[] = {FXT_KIND_PROVIDER_INFO,  FXT_KIND_PROVIDER_SECTION,
                                             FXT_KIND_INITIALIZATION, FXT_KIND_STRING,
                                             FXT_KIND_THREAD,         FXT_KIND_PROVIDER_EVENT};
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
        add_case(catalog, CASE(longer_records, .type = *type), "extra/%s/each-size", *type);
    }
    for (const char *const *type = argument_hosts; *type; type++) {
        add_both_encodings(catalog, CASE(unknown_arguments, .type = *type), INDEX_ALL,
                           pool_format(&catalog->pool, "skip/argument-type/many-in-%s", *type));
        add_case(catalog, CASE(longer_last, .type = *type), "extra/argument/last-in-%s", *type);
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
