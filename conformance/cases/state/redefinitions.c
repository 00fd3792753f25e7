/* For readers: entries that are defined again, and tables that grow large. */
#include "cases/catalog.h"
#include "cases/mixture.h"

/* Each list of lengths ends with END. */
#define END SIZE_MAX

static const struct {
    const char *label;
    size_t lengths[12];
} changes[] = {
    {"longer", {1, 7, 8, 9, 20, 70, 300, 5000, FXT_MAX_STRING_BYTES, END}},
    {"shorter", {FXT_MAX_STRING_BYTES, 5000, 300, 70, 20, 16, 15, 9, 8, 1, END}},
    {"same-length", {5, 5, 8, 8, 300, 300, END}},
    {"empty", {9, 0, 9, 0, 0, 300, 0, END}},
};

/* Between two entries that must stay as they are. */
static void build_lengths(struct scenario *scenario, const struct test_case *test) {
    struct fxt_string before = define_string(scenario, 1, "before");
    struct fxt_string after = {0};
    for (const size_t *length = changes[test->variant].lengths; *length != END; length++) {
        put_named(scenario, define_string(scenario, 2,
                                          distinct_text(scenario, scenario->clock, *length).text));
        after = after.ref ? after : define_string(scenario, 3, "after");
        put_named(scenario, before);
        put_named(scenario, after);
    }
}

static const struct family lengths = {READERS, GRADE_EXACT, build_lengths, later_replaces};

static void build_related_text(struct scenario *scenario, const struct test_case *test) {
    static const char *const texts[] = {"draw frame",  "draw",        "draw frame",  "draw frames",
                                        "draw frames", "draw framez", "Draw framez", "draw frame"};
    (void)test;
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        put_named(scenario, define_string(scenario, 1, texts[i]));
    }
}

static void build_one_id(struct scenario *scenario, const struct test_case *test) {
    static const uint64_t ids[][2] = {{10, 11}, {10, 12}, {13, 12}, {13, 12}, {12, 13},
                                      {0, 13},  {12, 0},  {0, 0},   {10, 11}};
    (void)test;
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        put_on(scenario, define_thread(scenario, 1, ids[i][0], ids[i][1]));
    }
}

/* The indexes, and so the headers, are the same each time. */
static void put_with_new_entries(struct scenario *scenario, const char *type, unsigned number) {
    struct fxt_record record = varied_sample(scenario, type, 4 * number);
    uint8_t index = 0;
    for (const struct text_key *key = type_named(type)->keys; key->name; key++) {
        void *member = (char *)&record + key->offset;
        if (key->value == VALUE_STRING) {
            struct fxt_string *string = member;
            *string = define_string(scenario, ++index, string->text);
        } else if (key->value == VALUE_THREAD_REF) {
            struct fxt_thread *thread = member;
            *thread = define_thread(scenario, ++index, thread->pid, thread->tid);
        }
    }
    if (exposes_argument(scenario, type, FXT_ARG_STRING)) {
        struct fxt_argument argument = {.type = FXT_ARG_STRING};
        argument.name = define_string(scenario, ++index, numbered(scenario, "key ", number).text);
        argument.as.string = define_string(scenario, ++index, numbered(scenario, "v", number).text);
        add_argument(scenario, &record, argument);
    }
    put_in_context(scenario, record);
}

static void build_every_place(struct scenario *scenario, const struct test_case *test) {
    unsigned number = 0;
    (void)test;
    for (const char *const *type = record_types; *type; type++) {
        for (unsigned i = 0; i < 2 && exposes(scenario, *type, NULL); i++) {
            put_with_new_entries(scenario, *type, ++number);
        }
    }
}

static void build_inside_duration(struct scenario *scenario, const struct test_case *test) {
    struct fxt_record begin = sample(scenario, "duration_begin");
    struct fxt_record end = sample(scenario, "duration_end");
    (void)test;
    begin.name = define_string(scenario, 1, end.name.text);
    begin.thread = define_thread(scenario, 1, end.thread.pid, end.thread.tid);
    put(scenario, begin);
    define_string(scenario, 1, "other text");
    define_thread(scenario, 1, 20, 21);
    end.thread = define_thread(scenario, 2, end.thread.pid, end.thread.tid);
    put(scenario, end);
}

static void put_entry(struct scenario *scenario, struct fxt_string name, struct fxt_thread thread) {
    struct fxt_record event = sample(scenario, "instant");
    event.name = name;
    event.thread = thread;
    put(scenario, event);
}

/* Each entry in turn, in no order of their indexes. All are used after each change. */
static void build_among_others(struct scenario *scenario, const struct test_case *test) {
    struct fxt_string names[7];
    struct fxt_thread threads[COUNT_OF(names)];
    const unsigned count = COUNT_OF(names);
    (void)test;
    for (unsigned i = 0; i < 2 * count; i++) {
        unsigned at = i < count ? i : 3 * i % count;
        names[at] = define_string(scenario, (uint16_t)(1 + at), numbered(scenario, "n", i).text);
        threads[at] = define_thread(scenario, (uint8_t)(1 + at), 20 + i, 40 + i);
        for (unsigned used = 0; i >= count && used < count; used++) {
            put_entry(scenario, names[used], threads[used]);
        }
    }
}

static void build_in_one_provider(struct scenario *scenario, const struct test_case *test) {
    struct fxt_string names[2];
    struct fxt_thread threads[2];
    (void)test;
    for (uint32_t i = 0; i < 2; i++) {
        put_provider(scenario, 1 + i, FXT_DEFAULT_TICKS_PER_SECOND);
        names[i] = define_string(scenario, 1, "the same in both");
        threads[i] = define_thread(scenario, 1, 10, 11);
    }
    for (uint32_t i = 0; i < 6; i++) {
        switch_provider(scenario, 1 + i % 2);
        put_entry(scenario, names[i % 2], threads[i % 2]);
        names[i % 2] = define_string(scenario, 1, numbered(scenario, "turn ", i).text);
        threads[i % 2] = define_thread(scenario, 1, 20 + i, 30 + i);
    }
}

/* More definitions than a table has entries, while index 1 stays. */
static void build_often(struct scenario *scenario, const struct test_case *test) {
    struct fxt_string first = define_string(scenario, 1, "first");
    struct fxt_thread main_thread = define_thread(scenario, 1, 10, 11);
    (void)test;
    for (unsigned i = 0; i <= 70000; i++) {
        struct fxt_string name =
            define_string(scenario, (uint16_t)(2 + i % 3), numbered(scenario, "n", i).text);
        struct fxt_thread thread = define_thread(scenario, (uint8_t)(2 + i % 3), 10, 100 + i);
        if (i % 1000 == 0 || (i & (i + 1)) == 0 || (i & (i - 1)) == 0) {
            put_entry(scenario, name, thread);
            put_entry(scenario, first, main_thread);
        }
    }
}

/* Megabytes of text, in `number` indexes. */
static void build_much_text(struct scenario *scenario, const struct test_case *test) {
    struct fxt_string strings[200];
    struct fxt_string first = define_string(scenario, 1, "first");
    for (unsigned i = 0; i < COUNT_OF(strings); i++) {
        strings[i] = define_string(scenario, (uint16_t)(2 + i % test->number),
                                   distinct_text(scenario, i, FXT_MAX_STRING_BYTES - i).text);
    }
    put_named(scenario, first);
    for (size_t i = 0; i < test->number; i += 1 + i) {
        put_named(scenario, strings[COUNT_OF(strings) - 1 - i]);
    }
}

static const struct family much_text = {READERS, GRADE_EXACT, build_much_text,
                                        "The strings of a table may add up to any size."};

/* Whether a second declaration empties the tables or not, what is defined after it holds. */
static void build_declared_again(struct scenario *scenario, const struct test_case *test) {
    struct fxt_string name = {0};
    struct fxt_thread thread = {0};
    (void)test;
    for (uint32_t i = 0; i < 4; i++) {
        put_provider(scenario, 1 + i % 2, FXT_DEFAULT_TICKS_PER_SECOND);
        if (i % 2 == 0) {
            name = define_string(scenario, 1, numbered(scenario, "turn ", i).text);
            thread = define_thread(scenario, 1, 20 + i, 30 + i);
            put_entry(scenario, name, thread);
        }
    }
    switch_provider(scenario, 1);
    put_entry(scenario, name, thread);
}

static const struct single singles[] = {
    {"table/string/redefined-alike", {READERS, GRADE_EXACT, build_related_text, later_replaces}},
    {"table/thread/redefined-alike", {READERS, GRADE_EXACT, build_one_id, later_replaces}},
    {"table/both/redefined-for-each-type",
     {READERS, GRADE_EXACT, build_every_place, later_replaces}},
    {"table/both/redefined-inside-duration",
     {READERS, GRADE_EXACT, build_inside_duration, later_replaces}},
    {"table/both/redefined-among-others",
     {READERS, GRADE_EXACT, build_among_others, later_replaces}},
    {"table/both/redefined-in-one-provider",
     {READERS, GRADE_EXACT, build_in_one_provider, later_replaces}},
    {"table/both/redefined-70000-times", {READERS, GRADE_EXACT, build_often, later_replaces}},
    {"provider/declared-again",
     {READERS, GRADE_EXACT, build_declared_again,
      "A provider may be declared again, and its latest definitions hold."}},
};

void add_redefinition_cases(struct catalog *catalog) {
    for (unsigned i = 0; i < COUNT_OF(changes); i++) {
        add_case(catalog, CASE(lengths, .variant = i), "table/string/redefined-%s",
                 changes[i].label);
    }
    add_singles(catalog, singles, COUNT_OF(singles));
    add_case(catalog, CASE(much_text, .number = 200), "table/string/6-megabytes");
    add_case(catalog, CASE(much_text, .number = 2), "table/string/6-megabytes-redefined");
}
