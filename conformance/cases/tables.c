/* The string and thread tables. */
#include "cases/catalog.h"
#include "cases/mixture.h"

enum table {
    STRINGS,
    THREADS
};

/* A definition of either table, and how to use it. */
struct entry {
    struct fxt_string string;
    struct fxt_thread thread;
};

static struct entry define(struct scenario *scenario, unsigned table, uint64_t index,
                           uint64_t content) {
    struct entry entry = {0};
    if (table == STRINGS) {
        entry.string =
            define_string(scenario, (uint16_t)index, numbered(scenario, "string ", content).text);
    } else {
        entry.thread = define_thread(scenario, (uint8_t)index, 1000 + content, 2000 + content);
    }
    return entry;
}

static void use(struct scenario *scenario, struct entry entry) {
    if (entry.string.text) {
        put_named(scenario, entry.string);
    } else {
        put_on(scenario, entry.thread);
    }
}

static void build_index(struct scenario *scenario, const struct test_case *test) {
    use(scenario, define(scenario, test->variant, test->number, 1));
}

static const struct family index_range = {
    READERS, GRADE_EXACT, build_index,
    "A string index is 1 to 32767 and a thread index 1 to 255. Lower ones need not be defined."};

static void build_reused(struct scenario *scenario, const struct test_case *test) {
    struct entry first = define(scenario, test->variant, 2, 1);
    struct entry second = define(scenario, test->variant, 1, 2);
    define(scenario, test->variant, 3, 3);
    use(scenario, first);
    use(scenario, second);
    use(scenario, first);
}

static void build_redefined(struct scenario *scenario, const struct test_case *test) {
    use(scenario, define(scenario, test->variant, 1, 1));
    use(scenario, define(scenario, test->variant, 1, 2));
}

static void build_redefined_unused(struct scenario *scenario, const struct test_case *test) {
    define(scenario, test->variant, 1, 1);
    use(scenario, define(scenario, test->variant, 1, 2));
}

static void build_same_content(struct scenario *scenario, const struct test_case *test) {
    struct entry first = define(scenario, test->variant, 1, 1);
    use(scenario, define(scenario, test->variant, 2, 1));
    use(scenario, first);
}

static void build_index_zero(struct scenario *scenario, const struct test_case *test) {
    define(scenario, test->variant, 0, 1);
    struct fxt_record event = sample(scenario, "instant");
    event.category = text_of("");
    need(scenario, "instant", test->variant == STRINGS ? "category" : "tid");
    put(scenario, event);
}

static void build_full(struct scenario *scenario, const struct test_case *test) {
    size_t count = test->variant == STRINGS ? FXT_MAX_STRING_INDEX : FXT_MAX_THREAD_INDEX;
    struct entry *entries = pool_take(&scenario->pool, count * sizeof *entries);
    for (size_t i = 0; i < count; i++) {
        entries[i] = define(scenario, test->variant, i + 1, i);
    }
    for (size_t i = 0; i < count; i += count / 127) {
        use(scenario, entries[i]);
    }
}

static void build_per_provider(struct scenario *scenario, const struct test_case *test) {
    put_provider(scenario, 1, FXT_DEFAULT_TICKS_PER_SECOND);
    struct entry first = define(scenario, test->variant, 1, 1);
    put_provider(scenario, 2, FXT_DEFAULT_TICKS_PER_SECOND);
    struct entry second = define(scenario, test->variant, 1, 2);
    use(scenario, second);
    switch_provider(scenario, 1);
    use(scenario, first);
    switch_provider(scenario, 2);
    use(scenario, second);
}

static void build_no_provider(struct scenario *scenario, const struct test_case *test) {
    scenario->bare = true;
    put_aside(scenario, initialization(FXT_DEFAULT_TICKS_PER_SECOND));
    use(scenario, define(scenario, test->variant, 1, 1));
}

static void build_after_magic(struct scenario *scenario, const struct test_case *test) {
    struct entry entry = define(scenario, test->variant, 1, 1);
    put_silent(scenario, (struct fxt_record){.kind = FXT_KIND_MAGIC});
    use(scenario, entry);
}

/* Each is tried on both tables. */
static const struct single of_each_table[] = {
    {"reused",
     {READERS, GRADE_EXACT, build_reused,
      "Indexes are defined in any order, and a definition serves any number of records."}},
    {"redefined", {READERS, GRADE_EXACT, build_redefined, later_replaces}},
    {"redefined-before-use", {READERS, GRADE_EXACT, build_redefined_unused, later_replaces}},
    {"same-content-twice",
     {READERS, GRADE_EXACT, build_same_content, "Two indexes may stand for the same thing."}},
    {"index-0", {READERS, GRADE_EXACT, build_index_zero, "A definition for index 0 is ignored."}},
    {"full", {READERS, GRADE_EXACT, build_full, "A table holds all of its indexes at once."}},
    {"per-provider",
     {READERS, GRADE_EXACT, build_per_provider,
      "Each provider has its own string and thread tables, which last across sections."}},
    {"without-provider",
     {READERS, GRADE_EXACT, build_no_provider,
      "Definitions hold in a trace that has no provider record, as a kernel writes it."}},
    {"after-second-magic",
     {READERS, GRADE_EXACT, build_after_magic,
      "A magic record carries no information, so one in mid-trace resets nothing."}},
};

static void build_empty_record(struct scenario *scenario, const struct test_case *test) {
    (void)test;
    struct fxt_record event = sample(scenario, "instant");
    event.category = define_string(scenario, 1, "");
    need(scenario, "instant", "category");
    put(scenario, event);
}

static void build_empty_inline(struct scenario *scenario, const struct test_case *test) {
    (void)test;
    struct fxt_record event = sample(scenario, "instant");
    event.category = (struct fxt_string){.text = "", .ref = FXT_INLINE_STRING};
    need(scenario, "instant", "category");
    put(scenario, event);
}

static void build_one_string_everywhere(struct scenario *scenario, const struct test_case *test) {
    (void)test;
    struct fxt_record event = sample(scenario, "instant");
    struct fxt_argument argument = sample_argument(scenario, FXT_ARG_STRING, 1);
    event.category = argument.name = argument.as.string = event.name;
    add_argument(scenario, &event, argument);
    need(scenario, "instant", "args");
    scenario->encoding = INDEX_ALL;
    put(scenario, event);
}

static void build_similar_strings(struct scenario *scenario, const struct test_case *test) {
    static const char *const names[] = {"draw", "draw frame", "Draw", "dra", "ward", "draw"};
    (void)test;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        put_named(scenario, text_of(names[i]));
    }
}

static void build_similar_threads(struct scenario *scenario, const struct test_case *test) {
    static const struct fxt_thread threads[] = {{.pid = 10, .tid = 11},
                                                {.pid = 12, .tid = 11},
                                                {.pid = 11, .tid = 10},
                                                {.pid = 10, .tid = (UINT64_C(1) << 32) + 11},
                                                {.pid = 10, .tid = 11}};
    (void)test;
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        put_on(scenario, threads[i]);
    }
}

static const struct single singles[] = {
    {"table/string/empty-record",
     {READERS, GRADE_EXACT, build_empty_record, "A string record may hold the empty string."}},
    {"table/string/empty-inline",
     {READERS, GRADE_EXACT, build_empty_inline,
      "Reference 0x8000 is an inline string of no bytes."}},
    {"table/string/one-in-every-place",
     {BOTH, GRADE_EXACT, build_one_string_everywhere,
      "Categories, names and arguments share one string table."}},
    {"table/string/similar",
     {WRITERS, GRADE_EXACT, build_similar_strings, "Only equal strings may share an index."}},
    {"table/thread/similar",
     {WRITERS, GRADE_EXACT, build_similar_threads,
      "Only threads with the same process id and thread id may share an index."}},
};

/* One category throughout; the first name or thread comes back at the end. */
static void build_many(struct scenario *scenario, const struct test_case *test) {
    for (uint64_t i = 0; i <= test->number; i++) {
        uint64_t number = i % test->number;
        if (test->variant == STRINGS) {
            put_named(scenario, numbered(scenario, "n", number));
        } else {
            put_on(scenario, (struct fxt_thread){.pid = 10, .tid = 1000 + number});
        }
    }
}

static const struct family many = {
    WRITERS, GRADE_EXACT, build_many,
    "An index is defined before it is used, and still means the same when its record is read: "
    "making room for one string or thread must not take another from the same record."};
static const struct family too_many = {
    WRITERS, GRADE_LIMIT, build_many,
    "There are 32767 string indexes and 255 thread indexes. Past them a writer goes inline, "
    "redefines an index, or refuses."};

static void add_many(struct catalog *catalog, unsigned table, const char *name, unsigned count,
                     unsigned most) {
    /* The category takes an index too. */
    unsigned distinct = count - (table == STRINGS);
    if (count <= most) {
        add_case(catalog, CASE(many, .variant = table, .number = distinct), "table/%s/%u-distinct",
                 name, count);
    } else {
        add_case(catalog, CASE(too_many, .variant = table, .number = distinct), "limit/%ss/%u",
                 name, count);
    }
}

void add_table_cases(struct catalog *catalog) {
    static const struct {
        const char *name;
        unsigned indexes[4];
        unsigned counts[4];
    } tables[] = {
        [STRINGS] = {"string", {1, 256, 16384, FXT_MAX_STRING_INDEX}, {100, 1100, 4200, 32768}},
        [THREADS] = {"thread", {1, 127, 128, FXT_MAX_THREAD_INDEX}, {129, 255, 256, 600}},
    };
    for (unsigned table = 0; table < COUNT_OF(tables); table++) {
        const char *name = tables[table].name;
        const unsigned *indexes = tables[table].indexes;
        for (size_t i = 0; i < COUNT_OF(tables->indexes); i++) {
            add_case(catalog, CASE(index_range, .variant = table, .number = indexes[i]),
                     "table/%s/index-%u", name, indexes[i]);
            add_many(catalog, table, name, tables[table].counts[i], indexes[3]);
        }
        for (size_t i = 0; i < COUNT_OF(of_each_table); i++) {
            add_case(catalog, CASE(of_each_table[i].family, .variant = table), "table/%s/%s", name,
                     of_each_table[i].name);
        }
    }
    add_singles(catalog, singles, COUNT_OF(singles));
}
