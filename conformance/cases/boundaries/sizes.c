/* Both sides of the limit on a record's size, for each type and each way to grow it. */
#include <string.h>

#include "cases/boundaries/slots.h"

/* The parts of a record that share its bulk. Beside the keys of struct place, "args.both" is the
 * name and the value of one argument. */
struct way {
    const char *label;
    const char *first;
    const char *others;
    unsigned parts;
    bool for_all_events;
};

static const struct way ways[] = {
    {"category", "category", NULL, 1, false},
    {"name", "name", NULL, 1, false},
    {"message", "message", NULL, 1, false},
    {"payload", "payload", NULL, 1, false},
    {"argument-name", "args.name", NULL, 1, false},
    {"argument-value", "args.string", NULL, 1, false},
    {"argument-blob", "args.blob", NULL, 1, true},
    {"argument-name-and-value", "args.both", NULL, 1, false},
    {"category-and-name", "category", "name", 2, true},
    {"name-and-payload", "name", "payload", 2, false},
    {"name-and-argument", "name", "args.string", 2, false},
    {"2-argument-names", "args.name", "args.name", 2, false},
    {"2-argument-values", "args.string", "args.string", 2, true},
    {"14-argument-values", "args.string", "args.string", 14, false},
};

static bool is_argument(const char *key) {
    return strchr(key, '.') != NULL;
}

static bool is_payload(const char *key) {
    return strcmp(key, "payload") == 0 || strcmp(key, "args.blob") == 0;
}

static bool is_large(const char *type) {
    enum fxt_kind kind = type_named(type)->kind;
    return kind == FXT_KIND_LARGE_BLOB || kind == FXT_KIND_BARE_LARGE_BLOB;
}

static void fill_part(struct scenario *scenario, struct fxt_record *record, const char *key,
                      size_t length) {
    unsigned ordinal = (unsigned)record->argument_count + 1;
    uint64_t seed = scenario->clock + ordinal + (uint8_t)key[0];
    struct fxt_bytes bytes = is_payload(key) ? distinct_bytes(scenario, seed, length)
                                             : bytes_of(distinct_text(scenario, seed, length));
    need(scenario, fxt_text_record_type(record)->name, is_argument(key) ? "args" : key);
    if (!is_argument(key)) {
        set_bytes(record, key, bytes);
        return;
    }
    struct fxt_string text = {.text = (const char *)bytes.data, .length = length};
    struct fxt_argument argument = sample_argument(scenario, FXT_ARG_STRING, ordinal);
    argument.as.string = text;
    if (is_payload(key)) {
        argument.type = FXT_ARG_BLOB;
        argument.as.blob = bytes;
    } else if (strcmp(key, "args.name") == 0) {
        argument = plain_argument(scenario, ordinal);
        argument.name = text;
    } else if (strcmp(key, "args.both") == 0) {
        size_t half = length / FXT_WORD_BYTES / 2 * FXT_WORD_BYTES;
        argument.name = (struct fxt_string){.text = text.text, .length = half};
        argument.as.string = (struct fxt_string){.text = text.text + half, .length = length - half};
    }
    add_argument(scenario, record, argument);
}

/* The parts take this many words, and each is `spare` bytes short of filling its last. */
static struct fxt_record grown(struct scenario *scenario, struct fxt_record record,
                               const struct way *way, size_t words, size_t spare) {
    for (unsigned i = 0; i < way->parts; i++) {
        size_t share = words / way->parts + (i == 0 ? words % way->parts : 0);
        fill_part(scenario, &record, i == 0 ? way->first : way->others,
                  share > 0 ? share * FXT_WORD_BYTES - spare : 0);
    }
    return record;
}

/* What is left for the parts if all else is inline. */
static size_t room_in(struct scenario *scenario, struct fxt_record record, const struct way *way) {
    return FXT_MAX_RECORD_WORDS - inline_words(scenario, grown(scenario, record, way, 0, 0));
}

static void build_fitting(struct scenario *scenario, const struct test_case *test) {
    const struct way *way = &ways[test->variant];
    /* Known writers add a word to these: the scope, and a thread id. */
    size_t added = scenario->for_writer && (strcmp(test->type, "instant") == 0 ||
                                            strcmp(test->type, "userspace_object") == 0);
    for (unsigned i = 0; i < 3; i++) {
        struct fxt_record record = sample(scenario, test->type);
        if (i == 2) {
            /* With no other string, a writer that uses indexes comes to the limit too. */
            clear_slots(&record);
        }
        size_t words = room_in(scenario, record, way) - added - (i == 0);
        record = grown(scenario, record, way, words, i == 0 ? FXT_WORD_BYTES - 1 : 0);
        if (i == 2 && strcmp(way->first, "args.blob") == 0) {
            struct fxt_argument last = record.arguments[--record.argument_count];
            last.name = text_of("");
            last.as.blob = distinct_bytes(scenario, i, last.as.blob.length + FXT_WORD_BYTES);
            add_argument(scenario, &record, last);
        }
        put_and_go_on(scenario, record);
    }
}

static const struct family fitting = {BOTH, GRADE_EXACT, build_fitting,
                                      "A record may have 4095 words, whichever part fills them."};

static void put_too_large(struct scenario *scenario, struct fxt_record record) {
    struct fxt_record between = sample(scenario, "instant");
    between.category = text_of("between");
    between.name = text_of("sizes");
    between.thread.tid = 99;
    put(scenario, record);
    allow_loss(scenario, LOSS_PART);
    put_aside(scenario, between);
}

/* It uses the strings and the thread of those that a writer may have left out. */
static void put_small_one(struct scenario *scenario, const struct test_case *test) {
    const struct way *way = &ways[test->variant];
    put(scenario, grown(scenario, sample(scenario, test->type), way, 2 * (size_t)way->parts, 0));
    /* In another order, it cannot be told from a piece of a split record. */
    allow_loss(scenario, scenario->declaration->any_order ? LOSS_PART : LOSS_NONE);
}

/* Word by word from what fits inline to what fits in no way, so that one record is the first too
 * large whatever the writer puts in its tables. */
static void build_growing(struct scenario *scenario, const struct test_case *test) {
    const struct way *way = &ways[test->variant];
    size_t words = room_in(scenario, sample(scenario, test->type), way);
    for (; words <= FXT_MAX_RECORD_WORDS + 1; words++) {
        put_too_large(scenario, grown(scenario, sample(scenario, test->type), way, words,
                                      FXT_WORD_BYTES - 1));
    }
    put_too_large(scenario, grown(scenario, sample(scenario, test->type), way, words - 1, 0));
    put_small_one(scenario, test);
}

/* What no longer fits a table goes inline, and so makes the record larger. */
static void build_after_full_table(struct scenario *scenario, const struct test_case *test) {
    bool threads = is_argument(test->key);
    struct test_case growth = {.type = "instant"};
    while (!ways[growth.variant].for_all_events ||
           strcmp(ways[growth.variant].first, test->key) != 0) {
        growth.variant++;
    }
    for (uint64_t i = 0; i <= (threads ? FXT_MAX_THREAD_INDEX : FXT_MAX_STRING_INDEX / 2); i++) {
        struct fxt_record event = sample(scenario, "instant");
        event.thread.tid = 1000 + (threads ? i : 0);
        event.category = numbered(scenario, "c", i);
        event.name = numbered(scenario, "n", i);
        put(scenario, event);
    }
    build_growing(scenario, &growth);
}

static const char must_not_overflow[] =
    "A record or an argument has at most 4095 words, and a string 32767 bytes. The first that "
    "needs more must not overflow its size.";
static const struct family growing = {WRITERS, GRADE_LIMIT, build_growing, must_not_overflow};
static const struct family after_full_table = {WRITERS, GRADE_LIMIT, build_after_full_table,
                                               must_not_overflow};

/* A library may have one path for records that fit a small buffer, and another for the rest. */
static void build_each_size(struct scenario *scenario, const struct test_case *test) {
    const size_t around = 12; /* more words than the rest of a sample has */
    for (size_t words = 1; words < 2048 + around; words++) {
        if (words <= 260 || (words + around) % 512 <= around + 1) {
            struct fxt_record record = sample(scenario, test->type);
            fill_part(scenario, &record, test->key, words * FXT_WORD_BYTES - words % 2);
            put(scenario, record);
        }
    }
}

static const struct family each_size = {BOTH, GRADE_EXACT, build_each_size,
                                        "A record may have any number of words up to its limit."};

/* `number` bytes, which look few in a variable that is too narrow. */
static void build_wrapping(struct scenario *scenario, const struct test_case *test) {
    struct fxt_bytes bytes =
        is_payload(test->key) ? distinct_bytes(scenario, 1, (size_t)test->number)
                              : bytes_of(repeated(scenario, "\xe2\x82\xac", (size_t)test->number));
    put_too_large(scenario, sample_with(scenario, test->type, test->key, bytes));
}

static const struct family wrapping = {
    WRITERS, GRADE_LIMIT, build_wrapping,
    "A length far past its limit must not wrap to one that seems to fit."};

static bool can_grow(const char *type, const char *key) {
    const struct text_key *found = key_named(type_named(type), is_argument(key) ? "args" : key);
    return found && (is_argument(key) || found->max > UINT8_MAX);
}

static void add_way(struct catalog *catalog, const char *type, unsigned index) {
    const struct way *way = &ways[index];
    const struct text_type *layout = type_named(type);
    bool in_full = layout->kind != FXT_KIND_EVENT || layout->number <= FXT_EVENT_COUNTER ||
                   layout->number == FXT_EVENT_DURATION_COMPLETE;
    if (!can_grow(type, way->first) || (way->others && !can_grow(type, way->others)) ||
        !(in_full || way->for_all_events)) {
        return;
    }
    /* One string may not be long enough to fill a record, and a counter holds only numbers. */
    bool one_place = way->parts == 1 && strcmp(way->first, "args.both") != 0;
    const char *last = way->others ? way->others : way->first;
    bool numbers_only = !is_argument(last) || strcmp(last, "args.name") == 0;
    if (!is_large(type) && (!one_place || is_payload(way->first)) &&
        (numbers_only || strcmp(type, "counter") != 0)) {
        add_case(catalog, CASE(fitting, .type = type, .variant = index), "size/%s/%s", type,
                 way->label);
    }
    if (is_large(type) && (way->parts > 1 || strcmp(way->first, "payload") == 0)) {
        return;
    }
    add_case(catalog, CASE(growing, .type = type, .variant = index), "limit/%s/growing-%s", type,
             way->label);
    if (one_place && in_full) {
        struct test_case test = CASE(wrapping, .type = type, .key = way->first, .number = 65556);
        add_case(catalog, test, "limit/%s/%s-past-16-bits", type, way->label);
        if (is_payload(way->first)) {
            test.number = 65536 * FXT_WORD_BYTES + 20;
            add_case(catalog, test, "limit/%s/%s-past-16-bits-of-words", type, way->label);
        }
    }
}

void add_size_cases(struct catalog *catalog) {
    for (const char *const *type = record_types; *type; type++) {
        for (unsigned i = 0; i < COUNT_OF(ways); i++) {
            add_way(catalog, *type, i);
        }
    }
    static const char *const places[][3] = {{"instant", "name", "name"},
                                            {"duration_complete", "args.string", "argument-value"},
                                            {"instant", "args.blob", "argument-blob"},
                                            {"log", "message", "message"},
                                            {"blob", "payload", "payload"},
                                            {"large_blob", "payload", "payload"}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        add_case(catalog, CASE(each_size, .type = places[i][0], .key = places[i][1]),
                 "size/%s/each-size-of-%s", places[i][0], places[i][2]);
    }
    add_case(catalog, CASE(after_full_table, .key = "args.blob"),
             "limit/threads/full-then-growing");
    add_case(catalog, CASE(after_full_table, .key = "category"), "limit/strings/full-then-growing");
}
