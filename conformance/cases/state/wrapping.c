/* For writers: tables that fill up and wrap, whatever their size, while a record needs many
 * entries. */
#include "cases/catalog.h"
#include "cases/mixture.h"

static const char keeps_entries[] =
    "Making room in a table takes no entry that the same record uses, and an entry that was "
    "replaced is not used again.";

/* A bit for each place whose string is new in every record: the category, the name, and then each
 * argument. The others stay, so they are the oldest entries when a table wraps. */
enum {
    FIRST_ARGUMENT = 2
};

static const struct {
    const char *label;
    uint32_t fresh;
} patterns[] = {
    {"new-last", 0x1f000},
    {"new-first", 0x0003f},
    {"new-between", 0x0aaaa},
    {"all-new", 0x1ffff},
};

static struct fxt_string string_at(struct scenario *scenario, uint32_t fresh, unsigned place,
                                   const char *prefix, uint64_t *count) {
    return fresh >> place & 1 ? numbered(scenario, "n", (*count)++)
                              : numbered(scenario, prefix, place);
}

/* The oldest, some from all along, and the newest. */
static void come_back(struct scenario *scenario, uint64_t count) {
    for (uint64_t i = 0; i < count; i += i < 40 || i + 100 > count ? 1 : 59) {
        put_named(scenario, numbered(scenario, "n", i));
    }
}

/* Until there are `number` new names: a library need not put the values into its table. */
static void build_crowded(struct scenario *scenario, const struct test_case *test) {
    uint32_t fresh = patterns[test->variant].fresh;
    bool values = exposes_argument(scenario, "instant", FXT_ARG_STRING);
    uint64_t names = 0;
    uint64_t texts = test->number * 2;
    need(scenario, "instant", "args");
    while (names < test->number) {
        struct fxt_record event = sample(scenario, "instant");
        struct fxt_argument arguments[FXT_MAX_ARGUMENTS];
        event.category = string_at(scenario, fresh, 0, "c", &names);
        event.name = string_at(scenario, fresh, 1, "e", &names);
        for (unsigned i = 0; i < FXT_MAX_ARGUMENTS; i++) {
            arguments[i] = values ? (struct fxt_argument){.type = FXT_ARG_STRING}
                                  : plain_argument(scenario, i);
            arguments[i].name = string_at(scenario, fresh, FIRST_ARGUMENT + i, "k", &names);
            if (values) {
                arguments[i].as.string =
                    string_at(scenario, fresh, FIRST_ARGUMENT + i, "v", &texts);
            }
        }
        event.arguments = arguments;
        event.argument_count = FXT_MAX_ARGUMENTS;
        put(scenario, event);
    }
    come_back(scenario, names);
}

static const struct family crowded = {WRITERS, GRADE_EXACT, build_crowded, keeps_entries};
static const struct family overcrowded = {WRITERS, GRADE_LIMIT, build_crowded, keeps_entries};

/* For a library that puts only categories and names into its table. `variant` is as in `patterns`.
 */
static void build_names(struct scenario *scenario, const struct test_case *test) {
    uint64_t count = 0;
    while (count < test->number) {
        struct fxt_record event = sample(scenario, "instant");
        event.category = string_at(scenario, test->variant, 0, "c", &count);
        event.name = string_at(scenario, test->variant, 1, "e", &count);
        put(scenario, event);
    }
    come_back(scenario, count);
}

static const struct family names = {WRITERS, GRADE_EXACT, build_names, keeps_entries};
static const struct family too_many_names = {WRITERS, GRADE_LIMIT, build_names, keeps_entries};

/* Each type meets indexes of every width, and a full table. */
static void build_each_type(struct scenario *scenario, const struct test_case *test) {
    unsigned number = 0;
    (void)test;
    for (uint64_t i = 0; i < 17500; i++) {
        struct fxt_record event = sample(scenario, "instant");
        event.category = numbered(scenario, "n", 2 * i);
        event.name = numbered(scenario, "n", 2 * i + 1);
        put(scenario, event);
        if (i % 500 == 499) {
            number = put_each_type(scenario, number);
        }
    }
    put_each_type(scenario, 0);
}

/* A number below `count`: as often at each order of magnitude from the newest. */
static uint64_t recent(uint64_t *state, uint64_t count) {
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    uint64_t age = (*state >> 32) % (UINT64_C(2) << (*state >> 24) % 13);
    return count - 1 - age % count;
}

/* Old entries come back at every age, so some are about to be replaced and some just were. */
static void build_reuse(struct scenario *scenario, const struct test_case *test) {
    uint64_t state = 1;
    unsigned providers = test->variant;
    for (unsigned i = 0; i < providers; i++) {
        put_provider(scenario, 1 + i, FXT_DEFAULT_TICKS_PER_SECOND);
    }
    for (uint64_t i = 1; i <= 4000; i++) {
        struct fxt_record event = sample(scenario, "instant");
        if (providers > 0 && i % 7 == 0) {
            switch_provider(scenario, 1 + (uint32_t)(i % providers));
        }
        if (test->number) {
            event.thread.tid = 1000 + (i % 2 ? i / 2 : recent(&state, i / 2));
        } else {
            event.category = numbered(scenario, "n", recent(&state, i));
            event.name = numbered(scenario, "n", i % 4 ? i : recent(&state, i));
        }
        put(scenario, event);
    }
}

static const struct family reuse = {WRITERS, GRADE_EXACT, build_reuse, keeps_entries};
static const struct family reuse_past_limit = {WRITERS, GRADE_LIMIT, build_reuse, keeps_entries};

static void build_much_text(struct scenario *scenario, const struct test_case *test) {
    (void)test;
    for (unsigned i = 0; i < 300; i++) {
        unsigned number = i < 270 ? i : (i - 270) * 9;
        put_named(scenario, distinct_text(scenario, number, 8000 + number));
    }
}

static const struct single singles[] = {
    {"limit/strings/for-each-type", {WRITERS, GRADE_LIMIT, build_each_type, keeps_entries}},
    {"table/string/2-megabytes", {WRITERS, GRADE_EXACT, build_much_text, keeps_entries}},
};

void add_wrapping_cases(struct catalog *catalog) {
    const unsigned past_limit = FXT_MAX_STRING_INDEX + 500;
    for (unsigned i = 0; i < COUNT_OF(patterns); i++) {
        add_case(catalog, CASE(crowded, .variant = i, .number = 2060), "table/string/crowded-%s",
                 patterns[i].label);
        if (patterns[i].fresh != 0x1ffff) {
            add_case(catalog, CASE(overcrowded, .variant = i, .number = past_limit),
                     "limit/strings/crowded-%s", patterns[i].label);
        }
    }
    add_case(catalog, CASE(names, .variant = 1, .number = 4150), "table/string/new-categories");
    add_case(catalog, CASE(too_many_names, .variant = 1, .number = past_limit),
             "limit/strings/new-categories");
    add_case(catalog, CASE(too_many_names, .variant = 2, .number = 67000), "limit/strings/67000");
    add_case(catalog, CASE(reuse, .number = 0), "table/string/reused-at-every-age");
    add_case(catalog, CASE(reuse, .variant = 3), "table/string/reused-in-3-providers");
    add_case(catalog, CASE(reuse_past_limit, .number = 1), "limit/threads/reused-at-every-age");
    add_case(catalog, CASE(reuse_past_limit, .number = 1, .variant = 3),
             "limit/threads/reused-in-3-providers");
    add_singles(catalog, singles, COUNT_OF(singles));
}
