#include <unistd.h>

#include "source.h"

static const char providers[] = SOURCE_ROOT "/golden/archives/providers.fxt";
static const char redefinition[] = SOURCE_ROOT "/golden/archives/redefinition.fxt";
static const char showcase[] = SOURCE_ROOT "/golden/archives/showcase.fxt";
static const char faulty[] = SOURCE_ROOT "/corpus/fxt/error-undefined-string.fxt";

/* clang-format off */
static const char source[] =
    EVENT("duration_complete", 5000, 2, "gfx", "draw", ", 'end': 1501000")
    EVENT("instant", 1000, 2, "gfx", "\\u001b[2J", "")
    EVENT("instant", 2000, 3, "io", "draw", "")
    THREAD_NAME(2, "old") THREAD_NAME(2, "main")
    LINE("kernel_object", "'koid': 1, 'object_type': 1, 'name': 'game'");
/* clang-format on */

static void rows_have_their_bytes_and_the_names_that_come_later(void **state) {
    (void)state;
    make_input(source);
    struct run run = TOOL("stats", "--format=json", "in.fxt");
    assert_status(run, 0);
    assert_contains(run.out, "\"start_ns\": \"1000\", \"end_ns\": \"1501000\"");
    assert_contains(run.out, "{\"pid\": \"1\", \"tid\": \"2\", \"process\": \"game\", \"name\": "
                             "\"main\", \"records\": 2, \"bytes\": 40},\n  {\"pid\": \"1\", "
                             "\"tid\": \"3\", \"process\": \"game\", \"name\": null,");
    assert_contains(run.out, "{\"name\": \"instant\", \"records\": 2, \"bytes\": 32}");
    assert_contains(run.out, "{\"name\": \"io\", \"records\": 1, \"bytes\": 16}");
    assert_contains(run.out, "{\"name\": \"draw\", \"records\": 2, \"bytes\": 40}");
    assert_lacks(run.out, "\033");
    run_free(&run);
    expect(TOOL("stats", "--format=json", "--top=1", "in.fxt"), 0,
           "\"names\": {\"count\": 2, \"other\": {\"records\": 1, \"bytes\": 16}", "");
}

static void only_a_terminal_gets_bars_and_never_an_escape(void **state) {
    (void)state;
    make_input(source);
    struct run plain = TOOL("stats", "in.fxt");
    struct run terminal = RUN(.argv = STRINGS(FXTTOOL, "stats", "in.fxt"), .out = RUN_TERMINAL);
    assert_contains(plain.out, "Time     1.5ms, from 1us to 1.501ms");
    assert_contains(plain.out, " 2  tid 2 main, pid 1 game\n");
    assert_lacks(plain.out, "#");
    assert_contains(terminal.out, "% ###.................          2  draw");
    assert_contains(terminal.out, "\\x1b[2J");
    assert_lacks(terminal.out, "\033");
    run_free(&plain);
    run_free(&terminal);
}

static void each_provider_has_its_rate_and_each_index_its_latest_text(void **state) {
    (void)state;
    expect(TOOL("stats", providers), 0, "from 1us to 2ms", "");
    expect(TOOL("stats", providers), 0, " 7  2 timer, 24000000 ticks/s\n", "");
    expect(TOOL("stats", redefinition), 0, "Names (3)", "");
}

#define RAW_INSTANT(tid, name) \
    LINE("instant", "'ts': 1, 'pid': 1, 'tid': " #tid ", 'category': '', 'name': " name)

/* Each pair of keys shares a slot among the recent rows. */
static void keys_that_look_alike_have_their_own_rows(void **state) {
    (void)state;
    /* clang-format off */
    make_input(LINE("raw", "'byte_order': 'little'") "{'type': 'magic'}\n"
               LINE("string", "'index': 1, 'text': 'aa'") RAW_INSTANT(2, "{'ref': 1}")
               LINE("string", "'index': 1, 'text': 'ab'") RAW_INSTANT(1026, "{'ref': 1}")
               RAW_INSTANT(2, "'acaa'") RAW_INSTANT(2, "'adaa'") RAW_INSTANT(2, "'aa'"));
    /* clang-format on */
    struct run run = TOOL("stats", "--format=json", "in.fxt");
    assert_status(run, 0);
    assert_contains(run.out, "{\"name\": \"aa\", \"records\": 2, \"bytes\": 72}");
    assert_contains(run.out, "{\"name\": \"ab\", \"records\": 1, \"bytes\": 32}");
    assert_contains(run.out, "{\"name\": \"acaa\", \"records\": 1, \"bytes\": 40}");
    assert_contains(run.out, "\"1026\", \"process\": null, \"name\": null, \"records\": 1,");
    run_free(&run);
}

static void an_index_follows_its_definition_and_its_provider(void **state) {
    (void)state;
    /* clang-format off */
    make_input(LINE("raw", "'byte_order': 'little'") "{'type': 'magic'}\n"
               LINE("provider_info", "'provider': 1, 'name': 'p'")
               LINE("string", "'index': 1, 'text': 'aa'") RAW_INSTANT(2, "{'ref': 1}")
               LINE("string", "'index': 1, 'text': 'ab'") RAW_INSTANT(2, "{'ref': 1}")
               LINE("provider_info", "'provider': 2, 'name': 'q'")
               LINE("string", "'index': 1, 'text': 'ac'") LINE("string", "'index': 4097, 'text': 'ad'")
               RAW_INSTANT(2, "{'ref': 1}") RAW_INSTANT(2, "{'ref': 4097}") RAW_INSTANT(2, "{'ref': 1}")
               LINE("provider_section", "'provider': 1") RAW_INSTANT(2, "{'ref': 1}"));
    /* clang-format on */
    struct run run = TOOL("stats", "--format=json", "in.fxt");
    assert_status(run, 0);
    assert_contains(run.out, "\"aa\", \"records\": 1,");
    assert_contains(run.out, "\"ab\", \"records\": 2,");
    assert_contains(run.out, "\"ac\", \"records\": 2,");
    assert_contains(run.out, "\"ad\", \"records\": 1,");
    run_free(&run);
}

static uint64_t number_after(const char *text, const char *key) {
    const char *found = strstr(text, key);
    require(found, "no %s", key);
    return strtoull(found + strlen(key), NULL, 10);
}

static void the_kinds_add_up_to_the_file_at_any_memory_limit(void **state) {
    (void)state;
    size_t length = 0;
    free(read_file(showcase, &length));
    for (const char *const *limit = STRINGS("0", "2K", "4K", "1M"); *limit; limit++) {
        struct run run = TOOL("stats", "--format=json", "--memory", *limit, showcase);
        assert_status(run, 0);
        assert_contains(run.out, limit[1] ? "\"incomplete\": true" : "\"incomplete\": false");
        assert_int_equal(strstr(run.err, "raise --memory") != NULL, limit[1] != NULL);
        assert_int_equal(number_after(run.out, "\"bytes\": "), length);
        uint64_t sum = 0;
        const char *end = strstr(run.out, "\"categories\"");
        for (const char *at = strstr(run.out, "\"kinds\"");
             (at = strstr(at + 1, "\"bytes\"")) && at < end;) {
            sum += number_after(at, ": ");
        }
        assert_int_equal(sum, length);
        run_free(&run);
    }
}

static void a_huge_record_counts_the_bytes_that_are_there(void **state) {
    (void)state;
    /* The magic, and the three words that start a blob of 3 MiB without metadata. */
    static const char start[] = "\x10\0\x04\x46\x78\x54\x16\0\x3f\0\x60\0\0\x01\0\0"
                                "\0\0\0\0\0\0\0\0\0\0\x30\0\0\0\0\0";
    write_file("in.fxt", start, sizeof start - 1);
    assert_int_equal(truncate("in.fxt", 32 + (3 << 20)), 0);
    expect(TOOL("stats", "--format=json", "in.fxt"), 0, "\"bytes\": 3145760, \"errors\": 0", "");
    assert_int_equal(truncate("in.fxt", 2000008), 0);
    struct run run = TOOL("stats", "--format=json", "in.fxt");
    assert_status(run, 1);
    assert_contains(run.out, "\"bytes\": 2000008, \"errors\": 1");
    assert_contains(run.out, "\"bare_large_blob\", \"records\": 1, \"bytes\": 2000000}");
    run_free(&run);
}

static void an_undefined_string_is_not_an_empty_one(void **state) {
    (void)state;
    make_input(EVENT("instant", 1, 2, "c", "n", ""));
    size_t length = 0;
    char *bytes = read_file("in.fxt", &length);
    bytes[length - 12] = bytes[length - 10] = 9; /* the category's and the name's index */
    write_file("in.fxt", bytes, length);
    free(bytes);
    struct run run = TOOL("stats", "in.fxt");
    assert_status(run, 1);
    assert_contains(run.out, " 1  instant\n");
    assert_lacks(run.out, "(empty)");
    run_free(&run);
}

static void faults_are_listed(void **state) {
    (void)state;
    expect(TOOL("stats", faulty), 1, "Records", "[undefined-string]");
    write_file("text", "no trace at all\n", 16);
    expect(TOOL("stats", "text"), 1, "", "[not-a-trace]");
    expect(TOOL("stats", "text", "-o", "text"), 2, "", "would replace the input");
    expect(TOOL("stats", "text", "-o", "x.gz"), 2, "", "never compressed");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(rows_have_their_bytes_and_the_names_that_come_later),
        scratch_test(only_a_terminal_gets_bars_and_never_an_escape),
        scratch_test(each_provider_has_its_rate_and_each_index_its_latest_text),
        scratch_test(keys_that_look_alike_have_their_own_rows),
        scratch_test(an_index_follows_its_definition_and_its_provider),
        scratch_test(the_kinds_add_up_to_the_file_at_any_memory_limit),
        scratch_test(a_huge_record_counts_the_bytes_that_are_there),
        scratch_test(an_undefined_string_is_not_an_empty_one),
        scratch_test(faults_are_listed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
