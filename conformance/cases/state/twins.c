/* Strings, threads and ids that differ in one place, and are in use at the same time. */
#include "cases/catalog.h"
#include "cases/mixture.h"

struct texts {
    struct fxt_string *items;
    size_t count;
};

static void add_text(struct scenario *scenario, struct texts *texts, struct fxt_string text) {
    texts->items = pool_grow(&scenario->pool, texts->items, texts->count, sizeof text);
    texts->items[texts->count++] = text;
}

/* In every place that has room, as a library may keep a cache for each. */
static void put_everywhere(struct scenario *scenario, struct fxt_string text) {
    struct fxt_record event = sample(scenario, "instant");
    event.name = text;
    if (text.length < FXT_MAX_STRING_BYTES / 4) {
        struct fxt_argument argument = sample_argument(scenario, FXT_ARG_STRING, 1);
        event.category = argument.name = argument.as.string = text;
        if (exposes_argument(scenario, "instant", FXT_ARG_STRING)) {
            add_argument(scenario, &event, argument);
        }
    }
    need(scenario, "instant", "name");
    put(scenario, event);
}

static void put_twice(struct scenario *scenario, const struct texts *texts) {
    scenario->encoding = INDEX_ALL;
    for (size_t i = 0; i < 2 * texts->count; i++) {
        put_everywhere(scenario, texts->items[i % texts->count]);
    }
}

static struct fxt_string changed_at(struct scenario *scenario, size_t length, size_t position) {
    struct fxt_string text = distinct_text(scenario, length, length);
    char *bytes = pool_copy(&scenario->pool, text.text, length);
    bytes[position] = '#';
    return (struct fxt_string){.text = bytes, .length = length};
}

static void build_each_position(struct scenario *scenario, const struct test_case *test) {
    static const size_t lengths[] = {2, 7, 8, 9, 16, 17, 33, 100};
    struct texts texts = {0};
    (void)test;
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        add_text(scenario, &texts, distinct_text(scenario, lengths[i], lengths[i]));
        for (size_t position = 0; position < lengths[i]; position++) {
            add_text(scenario, &texts, changed_at(scenario, lengths[i], position));
        }
    }
    put_twice(scenario, &texts);
}

/* `variant` is where they differ, in halves of their length. */
static void build_long_twins(struct scenario *scenario, const struct test_case *test) {
    static const size_t lengths[] = {200, 255, 301, 1100, 5000, FXT_MAX_STRING_BYTES};
    struct texts texts = {0};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        size_t position = (lengths[i] - 1) * test->variant / 2;
        add_text(scenario, &texts, distinct_text(scenario, lengths[i], lengths[i]));
        add_text(scenario, &texts, changed_at(scenario, lengths[i], position));
        /* A hash that samples a long string may hit one place, but not two neighbours. */
        add_text(scenario, &texts,
                 changed_at(scenario, lengths[i], position > 0 ? position - 1 : 1));
    }
    put_twice(scenario, &texts);
}

/* So many that some meet in any table. */
static void build_prefixes(struct scenario *scenario, const struct test_case *test) {
    const size_t longest = 300;
    struct fxt_string text = distinct_text(scenario, 1, longest);
    struct texts texts = {0};
    for (size_t i = 1; i <= longest; i++) {
        text.length = test->variant ? i : longest + 1 - i;
        add_text(scenario, &texts, text);
    }
    put_twice(scenario, &texts);
}

static void put_list(struct scenario *scenario, const char *const *list, size_t count) {
    struct texts texts = {0};
    for (size_t i = 0; i < count; i++) {
        add_text(scenario, &texts, text_of(list[i]));
    }
    put_twice(scenario, &texts);
}

static void build_alike(struct scenario *scenario, const struct test_case *test) {
    static const char *const list[] = {"draw",
                                       "DRAW",
                                       "draw ",
                                       " draw",
                                       "draw\n",
                                       "wdra",
                                       "7",
                                       "07",
                                       "7.0",
                                       "caf",
                                       "caf\xc3\xa9",
                                       "cafe\xcc\x81",
                                       "caf\xc3\xa8",
                                       "cafC)",
                                       "cafe",
                                       "a-b c",
                                       "a_b_c",
                                       "12345678abcdefgh",
                                       "abcdefgh12345678"};
    (void)test;
    put_list(scenario, list, COUNT_OF(list));
}

/* Each pair has one length and one value of a common hash. */
static void build_collisions(struct scenario *scenario, const struct test_case *test) {
    /* clang-format off */
    static const char *const list[] = {
        "Aa", "BB",             /* times 31 */
        "Ez", "FY",             /* times 33 */
        "urmfetsu", "rmanpzqf", /* times 65599 */
        "nbmtlcea", "kmoufthx", /* times 33, with exclusive or */
        "abba", "baab",         /* Adler-32, and any sum */
        "gnyijstj", "etislvlf", /* CRC-32 */
        "rsygeoga", "uomycuep", /* FNV-1 of 32 bits */
        "xcdcgeux", "rghhdprx", /* FNV-1a of 32 bits */
        "rhldnqpg", "hlhrxrxn", /* FNV-1a of 64 bits: its low half, */
        "qqobezxw", "yxupzibc", /* its high half, */
        "ixzhtfwy", "yspfjhda", /* both halves folded, */
        "8yn0iYCKYHlIj4-BwPqk", "GReLUrM4wMqfg9yzV3KQ", /* and all of it */
        "cqqajdur", "lvraxhaf", /* Jenkins's one at a time */
        "zxfstbvl", "lfuhwkvo", /* MurmurHash3 of 32 bits, with seed 0 */
    };
    /* clang-format on */
    (void)test;
    put_list(scenario, list, COUNT_OF(list));
    /* The Thue-Morse word and its inverse agree in every polynomial hash of up to 64 bits. */
    char *words[] = {pool_take(&scenario->pool, 2049), pool_take(&scenario->pool, 2049)};
    for (size_t i = 0; i < 2048; i++) {
        size_t parity = i > 0 && (words[0][i / 2] == 'b') != (i % 2 == 1);
        words[parity][i] = 'a';
        words[1 - parity][i] = 'b';
    }
    put_list(scenario, (const char *const *)words, COUNT_OF(words));
}

static void build_name_pairs(struct scenario *scenario, const struct test_case *test) {
    static const char *const pairs[][2] = {{"ab", "c"},  {"a", "bc"}, {"c", "ab"}, {"abc", ""},
                                           {"", "abc"},  {"ab", "d"}, {"x", "c"},  {"a:b", "c"},
                                           {"a", "b:c"}, {"ab", "c"}};
    (void)test;
    scenario->encoding = INDEX_ALL;
    need(scenario, "instant", "category");
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        struct fxt_record event = sample(scenario, "instant");
        event.category = text_of(pairs[i][0]);
        event.name = text_of(pairs[i][1]);
        put(scenario, event);
    }
}

static void build_thread_bits(struct scenario *scenario, const struct test_case *test) {
    (void)test;
    scenario->encoding = INDEX_THREAD;
    for (unsigned i = 0; i < 2 * 64; i++) {
        uint64_t bit = UINT64_C(1) << i % 64;
        put_on(scenario, (struct fxt_thread){.pid = 10, .tid = 12});
        put_on(scenario, (struct fxt_thread){.pid = 10, .tid = 12 ^ bit});
        put_on(scenario, (struct fxt_thread){.pid = 10 ^ bit, .tid = 12});
    }
}

/* They agree in sums, in small multiples, and in their digits side by side. */
static void build_thread_grid(struct scenario *scenario, const struct test_case *test) {
    static const struct fxt_thread more[] = {{.pid = 1, .tid = 123},   {.pid = 11, .tid = 23},
                                             {.pid = 1, .tid = 1001},  {.pid = 1, .tid = 10001},
                                             {.pid = 1, .tid = 65537}, {.pid = 1, .tid = 1000004}};
    (void)test;
    scenario->encoding = INDEX_THREAD;
    for (unsigned i = 0; i < 2 * 240; i++) {
        put_on(scenario, (struct fxt_thread){.pid = i % 3, .tid = i % 240 / 3});
    }
    for (size_t i = 0; i < COUNT_OF(more); i++) {
        put_on(scenario, more[i]);
    }
}

/* A process first and then its threads, and the other way round. */
static void build_process_and_thread(struct scenario *scenario, const struct test_case *test) {
    scenario->encoding = INDEX_THREAD;
    for (uint64_t i = 0; i < 6; i++) {
        struct fxt_record record = sample(scenario, i % 2 == i / 3 % 2 ? test->type : "instant");
        record.thread.pid = 10 + 10 * (i / 3);
        put_in_context(scenario, record);
        put_on(scenario, (struct fxt_thread){.pid = record.thread.pid, .tid = record.thread.pid});
    }
    put_in_context(scenario, sample(scenario, test->type));
}

static const char equal_strings[] = "Only equal strings may share an entry of a table or a cache.";
static const char equal_threads[] =
    "Only threads that are equal in every bit of both ids may share an entry.";

static const struct family long_twins = {BOTH, GRADE_EXACT, build_long_twins, equal_strings};
static const struct family prefixes = {BOTH, GRADE_EXACT, build_prefixes, equal_strings};
static const struct family process_and_thread = {BOTH, GRADE_EXACT, build_process_and_thread,
                                                 equal_threads};

static void build_open_ids(struct scenario *scenario, const struct test_case *test) {
    (void)test;
    need(scenario, "async_begin", "id");
    for (unsigned i = 0; i < 2 * 64; i++) {
        struct fxt_record event = sample(scenario, i < 64 ? "async_begin" : "async_end");
        event.as.event.id = 5 ^ UINT64_C(1) << i % 64;
        event.name = numbered(scenario, "operation ", i % 64);
        put(scenario, event);
    }
}

static void build_object_of_thread(struct scenario *scenario, const struct test_case *test) {
    struct fxt_record object = sample(scenario, "userspace_object");
    (void)test;
    need(scenario, "userspace_object", "pid");
    object.thread = define_thread(scenario, 1, 10, 11);
    put_and_go_on(scenario, object);
}

static const struct single singles[] = {
    {"twin/thread/as-process",
     {READERS, GRADE_EXACT, build_object_of_thread,
      "A userspace object may name its process by the index of any thread in it."}},
    {"twin/string/one-byte-differs", {BOTH, GRADE_EXACT, build_each_position, equal_strings}},
    {"twin/string/look-alike", {BOTH, GRADE_EXACT, build_alike, equal_strings}},
    {"twin/string/same-hash", {BOTH, GRADE_EXACT, build_collisions, equal_strings}},
    {"twin/string/category-and-name", {BOTH, GRADE_EXACT, build_name_pairs, equal_strings}},
    {"twin/thread/one-bit-differs", {BOTH, GRADE_EXACT, build_thread_bits, equal_threads}},
    {"twin/thread/small-ids", {BOTH, GRADE_EXACT, build_thread_grid, equal_threads}},
    {"twin/async_begin/one-bit-differs",
     {BOTH, GRADE_EXACT, build_open_ids,
      "Async operations whose ids differ in any bit may be open at the same time."}},
};

void add_twin_cases(struct catalog *catalog) {
    static const char *const shared[] = {"suffix", "ends", "prefix"};
    static const char *const of_process[] = {"userspace_object", "profiler_module"};
    for (unsigned i = 0; i < COUNT_OF(shared); i++) {
        add_case(catalog, CASE(long_twins, .variant = i), "twin/string/common-%s", shared[i]);
    }
    add_case(catalog, CASE(prefixes, .variant = 0), "twin/string/ever-shorter");
    add_case(catalog, CASE(prefixes, .variant = 1), "twin/string/ever-longer");
    add_singles(catalog, singles, COUNT_OF(singles));
    for (size_t i = 0; i < COUNT_OF(of_process); i++) {
        add_case(catalog, CASE(process_and_thread, .type = of_process[i]),
                 "twin/thread/process-of-%s", of_process[i]);
    }
}
