#include <glob.h>
#include <stdio.h>

#include "core/array.h"
#include "core/words.h"
#include "source.h"
#include "text/buffer.h"

#define REDUCE(...) TOOL("reduce", "in.fxt", "-o", "out.fxt", __VA_ARGS__)
#define SHELL(script) "--", "sh", "-c", script, "sh", "{}"
#define PROVIDER(id) LINE("provider_info", "'provider': " #id ", 'name': 'p'")
#define ARGUMENT(name, value) "{'name': '" name "', 'type': 'string', 'value': '" value "'}"

enum {
    SPANS = 300
};

static void add(struct fxt_text_buffer *text, const char *line) {
    assert_true(fxt_text_append(text, (const uint8_t *)line, strlen(line)));
}

/* Sound spans on two threads, from time 1000 on, lie around and between the two given parts. */
static void make_haystack(const char *early, const char *late) {
    struct fxt_text_buffer text = {0};
    add(&text, PROVIDER(1));
    for (unsigned i = 0; i < 2 * SPANS; i++) {
        char line[200];
        snprintf(line, sizeof line,
                 LINE("%s", "'ts': %u, 'pid': 1, 'tid': %u, 'category': 'hay', 'name': 'n%u'"),
                 i % 2 ? "duration_end" : "duration_begin", 1000 + i, 2 + i / 2 % 2, i / 2 % 7);
        add(&text, i == 20 ? early : i == 2 * SPANS - 40 ? late : "");
        add(&text, line);
    }
    make_input((const char *)text.data);
    free(text.data);
}

static size_t size_of(const char *path) {
    size_t length = 0;
    free(read_file(path, &length));
    return length;
}

/* The output has this many events, no error, and one text but not the other. */
static void check_output(size_t events, const char *kept, const char *gone) {
    struct run run = TOOL("dump", "out.fxt");
    assert_status(run, 0);
    size_t count = 0;
    for (const char *at = run.out; (at = strstr(at, "\"ts\"")) != NULL; at++) {
        count++;
    }
    require(count == events, "not %zu events:\n%s", events, run.out);
    assert_contains(run.out, kept);
    assert_lacks(run.out, gone);
    run_free(&run);
}

static bool lints_with(const char *path, const char *rule) {
    struct run run =
        RUN(.argv = STRINGS(FXTLINT, "--notes", "--target", "perfetto,fuchsia-cpp,fuchsia-rust",
                            "--format", "json", path));
    char wanted[100];
    snprintf(wanted, sizeof wanted, "\"%s\"", rule);
    bool found = strstr(run.out, wanted) != NULL;
    run_free(&run);
    return found;
}

/* A case that is named after a rule triggers it. */
static void every_rule_survives_with_filler(void **state) {
    (void)state;
    glob_t cases;
    assert_int_equal(glob(SOURCE_ROOT "/corpus/fxt/[ewn]*.fxt", 0, NULL, &cases), 0);
    assert_int_equal(glob(SOURCE_ROOT "/corpus/targets/w*.fxt", GLOB_APPEND, NULL, &cases), 0);
    size_t reduced = 0;
    for (size_t i = 0; i < cases.gl_pathc; i++) {
        const char *path = cases.gl_pathv[i];
        const char *name = strchr(strrchr(path, '/'), '-') + 1;
        char rule[100];
        snprintf(rule, sizeof rule, "%.*s", (int)strcspn(name, "."), name);
        if (strcmp(rule, "corrupt-compression") == 0 || size_of(path) > 1000 ||
            !lints_with(path, rule)) {
            continue;
        }
        expect(TOOL("reduce", path, "--rule", rule, "--anonymize", "-o", "out.fxt"), 0, "Reduced",
               "");
        require(lints_with("out.fxt", rule), "%s lost its finding", path);
        assert_true(size_of("out.fxt") <= size_of(path));
        reduced++;
    }
    assert_true(reduced >= 70);
    globfree(&cases);
}

static void a_finding_of_an_older_perfetto_is_kept_too(void **state) {
    (void)state;
    const char *path = SOURCE_ROOT "/corpus/targets/warning-perfetto-flow-id-processes.fxt";
    assert_false(lints_with(path, "perfetto-flow-id"));
    expect(TOOL("reduce", path, "--rule", "perfetto-flow-id", "-o", "out.fxt"), 0, "Reduced", "");
    expect(RUN(.argv = STRINGS(FXTLINT, "--target=perfetto@52", "out.fxt")), 0,
           "[perfetto-flow-id]", "");
}

static void the_finding_stays_on_its_own_record(void **state) {
    (void)state;
    make_haystack(
        EVENT("duration_begin", 5, 9, "c", "needle", ", 'args': [" ARGUMENT("a", "b") "]"), "");
    expect(REDUCE("--rule", "unmatched-begin"), 0, "unmatched-begin is at byte", "");
    check_output(1, "needle", "\"a\"");
}

static void a_distant_cause_is_kept(void **state) {
    (void)state;
    make_haystack(EVENT("duration_complete", 10, 9, "c", "first", ", 'end': 30"),
                  PROVIDER(2) EVENT("duration_complete", 20, 9, "c", "second", ", 'end': 40"));
    expect(REDUCE("--rule", "overlapping-slices", "--format", "json"), 0, "\"finished\"", "");
    check_output(2, "first", "hay");
    assert_true(lints_with("out.fxt", "overlapping-slices"));
}

static void a_wrong_size_is_kept(void **state) {
    (void)state;
    make_haystack("", "");
    size_t length = 0;
    uint8_t *bytes = (uint8_t *)read_file("in.fxt", &length);
    /* Each event is two words long. */
    size_t at = length - (size_t)SPANS * 16;
    fxl_store(bytes + at, fxl_load(bytes + at, false) + (100 << 4), false);
    write_file("in.fxt", bytes, length);
    free(bytes);
    expect(REDUCE("--rule", "lost-framing"), 0, "Reduced", "");
    assert_true(lints_with("out.fxt", "lost-framing"));
    assert_false(lints_with("out.fxt", "undefined-string"));
    assert_true(size_of("out.fxt") < 200);
}

static void a_changed_hint_is_pointed_out(void **state) {
    (void)state;
    static const char path[] = SOURCE_ROOT "/corpus/fxt/error-writer-blob-size-overflow.fxt";
    expect(TOOL("reduce", path, "--rule", "lost-framing", "-o", "out.fxt"), 0, "another hint", "");
}

static void make_needle(void) {
    make_haystack("", EVENT("instant", 5, 9, "secret", "secret",
                            ", 'args': [" ARGUMENT("other", "secret") ", " ARGUMENT(
                                "key", "secret needle secret") "]"));
}

static void a_command_must_fail_in_the_same_way(void **state) {
    (void)state;
    static const char *const scripts[] = {
        "grep -q needle $1 && exit 3; exit 1", "grep -q needle && kill -USR1 $$; kill -TERM $$",
        "grep -q needle $1 && echo bad value at $(wc -c <$1) >&2 || echo no value >&2; exit 1"};
    make_needle();
    for (size_t i = 0; i < COUNT_OF(scripts); i++) {
        expect(REDUCE(SHELL(scripts[i])), 0, "still ends with", "");
        expect(TOOL("dump", "--raw", "out.fxt"), 0, "needle", "");
        assert_true(size_of("out.fxt") < 150);
    }
    expect(REDUCE("--match", "found", SHELL("grep -q needle $1 && echo found; :")), 0, "found", "");
    assert_true(size_of("out.fxt") < 150);
}

static void only_what_the_failure_needs_is_left(void **state) {
    (void)state;
    make_needle();
    const char *command = FXTTOOL " dump | grep -q args.*needle && exit 1; exit 0";
    expect(REDUCE("--anonymize", "--", "sh", "-c", command), 0, "text, 6 bytes: needle\n", "");
    check_output(1, "needle", "secret");
    expect(TOOL("dump", "out.fxt"), 0, "\"xxxxxxxneedlexxxxxx", "");
}

static void equal_texts_get_equal_filler(void **state) {
    (void)state;
    make_haystack("", EVENT("instant", 5, 9, "c", "secret",
                            ", 'args': [" ARGUMENT("twin", "1") ", " ARGUMENT(
                                "lone", "2") ", " ARGUMENT("twin", "3") "]"));
    expect(REDUCE("--rule", "perfetto-duplicate-argument", "--anonymize"), 0, "are filler.\n", "");
    check_output(1, "xxx", "twin");
    assert_true(lints_with("out.fxt", "perfetto-duplicate-argument"));
}

static void a_pipe_gives_the_same_as_a_file(void **state) {
    (void)state;
    make_haystack(EVENT("duration_end", 5, 9, "c", "needle", ""), "");
    expect(REDUCE("--rule", "unmatched-end"), 0, "Reduced", "");
    char *input = read_file("in.fxt", NULL);
    char *output = read_file("out.fxt", NULL);
    struct run run = RUN(.argv = STRINGS(FXTTOOL, "reduce", "-", "--rule", "unmatched-end"),
                         .input = input, .input_length = size_of("in.fxt"));
    assert_status(run, 0);
    assert_contains(run.err, "Reduced");
    assert_int_equal(run.out_length, size_of("out.fxt"));
    assert_memory_equal(run.out, output, run.out_length);
    run_free(&run);
    free(input);
    free(output);
}

static void refusals_name_their_cause_and_write_nothing(void **state) {
    (void)state;
    make_haystack(EVENT("duration_end", 5, 9, "c", "needle", ""), "");
    expect(TOOL("reduce", "in.fxt"), 2, "", "either --rule");
    expect(REDUCE("--rule", "zero-size", "--", "false"), 2, "", "either --rule");
    expect(REDUCE("--rule", "zero-sise"), 2, "", "did you mean 'zero-size'");
    expect(REDUCE("--rule", "zero-size"), 2, "", "no finding of the rule zero-size");
    expect(REDUCE("--rule", "corrupt-compression"), 2, "", "no record has it");
    expect(REDUCE("--rule", "unmatched-end", "--memory", "16"), 2, "", "raise --memory");
    expect(REDUCE("--rule", "unmatched-end", "--table-memory", "16"), 2, "", "limit");
    expect(REDUCE("--", "true"), 2, "", "true does not fail");
    expect(REDUCE("--", "./absent"), 2, "", "cannot run ./absent");
    expect(REDUCE("--match", "x", "--", "false"), 2, "", "does not print 'x'");
    expect(TOOL("reduce", "in.fxt", "-o", "in.fxt", "--", "false"), 2, "", "replace the input");
    assert_int_equal(count_entries("."), 1);
    expect(REDUCE("--", "false"), 0, "(8 bytes)", "a trace with nothing in it");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(every_rule_survives_with_filler),
        scratch_test(a_finding_of_an_older_perfetto_is_kept_too),
        scratch_test(the_finding_stays_on_its_own_record),
        scratch_test(a_distant_cause_is_kept),
        scratch_test(a_wrong_size_is_kept),
        scratch_test(a_changed_hint_is_pointed_out),
        scratch_test(a_command_must_fail_in_the_same_way),
        scratch_test(only_what_the_failure_needs_is_left),
        scratch_test(equal_texts_get_equal_filler),
        scratch_test(a_pipe_gives_the_same_as_a_file),
        scratch_test(refusals_name_their_cause_and_write_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
