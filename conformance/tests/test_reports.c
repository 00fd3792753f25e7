/* The command line, the reports and the known-failures file. */

#include "harness.h"
#include "support/json_pointer.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Fails the cases with a log, and prints what would be markup somewhere. */
static const char no_logs[] = "'" READER "' | grep -v '\"log\"'\n"
                              "printf '\\033[2J</a>]]>&\\377\\0\\n::error::x ##[x]\\n' >&2";

#define TWO_CASES(...)                                                                        \
    CONFORM("reader", "--case", "basic/log", "--case", "basic/blob", __VA_ARGS__, "--", "sh", \
            "-c", no_logs)

static void assert_inert(const char *text) {
    assert_lacks(text, "\033");
    assert_lacks(text, "\377");
    assert_lacks(text, "##[");
    assert_lacks(text, " ::");
}

static void a_failure_shows_requirement_difference_and_rerun(void **state) {
    (void)state;
    struct run run = TWO_CASES("-j2");
    assert_status(run, 1);
    assert_contains(run.out, "FAIL basic/log\n  requirement Each type of record has its fields");
    assert_contains(run.out, "\n  found       record 1 (log), missing");
    assert_contains(run.out, "\n  stderr      \\x1b[2J");
    assert_contains(run.out, "\n1 passed, 1 failed, 0 unsupported, 0 observed\n");
    assert_inert(run.out);
    char *rerun = strstr(run.out, "  rerun ");
    require(rerun, "no rerun in %s", run.out);
    rerun[strcspn(rerun, "\n")] = '\0';
    struct run again = RUN(.argv = STRINGS("bash", "-c", rerun + strlen("  rerun ")));
    assert_contains(again.out, rerun);
    assert_contains(again.out, "  expected    {\"type\": \"log\"");
    expect(again, 1, "0 passed, 1 failed", "");
    run_free(&run);
    expect(CONFORM("reader", "--case", "basic/log", "--", "echo", "it's", "", "$x"), 1,
           "--case basic/log -- echo 'it'\\''s' '' '$x'\n", "");
}

static void json_has_expected_and_observed(void **state) {
    (void)state;
    write_text("declared.json", BYTE_ORDER_MARK "{\"name\": \"toy\", \"version\": \"1.2\"}");
    struct run run = TWO_CASES("--declare", "declared.json", "--format", "json");
    assert_status(run, 1);
    assert_lacks(run.out, "\377");
    struct json_object *report = json_tokener_parse(run.out);
    assert_string_equal(text_at(report, "/mode"), "reader");
    assert_string_equal(text_at(report, "/implementation/version"), "1.2");
    assert_string_equal(text_at(report, "/command/2"), no_logs);
    assert_int_equal(number_at(report, "/totals/fail"), 1);
    assert_string_equal(text_at(report, "/cases/0/verdict"), "pass");
    assert_contains(text_at(report, "/cases/0/observed"), "\"payload\": \"a5ca");
    assert_string_equal(text_at(report, "/cases/1/name"), "basic/log");
    assert_contains(text_at(report, "/cases/1/expected"), "\"message\": \"draw frame\"");
    assert_contains(text_at(report, "/cases/1/stderr"), "\033[2J</a>");
    json_object_put(report);
    expect(TWO_CASES("--declare", "declared.json", "--format", "json", "-o", "report"), 1,
           "FAIL basic/log", "");
    char *saved = read_file("report", NULL);
    assert_string_equal(saved, run.out);
    free(saved);
    run_free(&run);
}

static void junit_fails_whenever_the_run_does(void **state) {
    (void)state;
    struct run run = TWO_CASES("--format", "junit");
    assert_inert(run.out);
    assert_lacks(run.out, "</a>");
    assert_contains(run.out, "<system-err>\\x1b[2J&lt;/a&gt;]]&gt;&amp;\\xff\\x00\n");
    assert_contains(run.out, "name=\"basic/log\"><failure message=\"record 1 (log), missing");
    expect(run, 1, "tests=\"2\" failures=\"1\" errors=\"0\" skipped=\"0\"", "");
    write_text("known", "basic/log\nbasic/blob\n");
    expect(TWO_CASES("--format", "junit", "--known-failures", "known"), 1,
           "tests=\"3\" failures=\"1\" errors=\"0\" skipped=\"1\"", "");
    expect(
        CONFORM("reader", "--format", "junit", "--case", "unspecified/magic-alone", "--", "true"),
        1, "<failure message=\"No case passed.\"/>", "");
}

static void known_failures_must_fail_and_no_others(void **state) {
    (void)state;
    expect(TWO_CASES("--known-failures", "known"), 2, "", "--update-known-failures makes it");
    write_text("known", BYTE_ORDER_MARK "# ours\r\n basic/log # why\r\n\nbasic/counter\n");
    expect(TWO_CASES("--known-failures", "known"), 0, "1 passed, 1 failed (1 known)", "");
    write_text("known", "basic/log\nbasic/blob\n");
    expect(TWO_CASES("--known-failures", "known"), 1,
           "STALE basic/blob: listed as a known failure, but it passes", "");
    write_text("known", "basic/log\nbasic/gone\n");
    expect(TWO_CASES("--known-failures", "known"), 1, "there is no such case", "");
    write_text("known", "basic/log\n");
    expect(CONFORM("reader", "--known-failures", "known", "--case", "basic/log", "--", "true"), 1,
           "No case passed.", "");
}

static void surviving_and_refusing_are_not_enough(void **state) {
    static const char empty[] = "No case with valid input passed.";
    (void)state;
    write_text("declared.json", "{\"types\": []}");
    expect(CONFORM("reader", "--declare", "declared.json", "--case", "basic/log", "--case",
                   "faulty/file/empty", "--", "true"),
           1, empty, "");
    write_text("known", "basic/log\n");
    expect(CONFORM("writer", "--known-failures", "known", "--format", "junit", "--case",
                   "basic/log", "--case", "limit/threads/256", "--", "false"),
           1, empty, "");
}

static void the_end_of_a_traceback_is_shown(void **state) {
    (void)state;
    expect(CONFORM("reader", "--case", "value/bool", "--", "sh", "-c",
                   "printf '%s\\n' a b c d '' >&2"),
           1, "  stderr      a\n              b ...\n              d\n  rerun", "");
}

static void the_known_failures_can_be_updated(void **state) {
    (void)state;
    write_text("known", "# ours\nbasic/blob\nbasic/counter # not run\nbasic/gone\n");
    expect(TWO_CASES("--known-failures", "known"), 1,
           " reader --update-known-failures --case basic/log --case basic/blob --known-f", "");
    expect(TWO_CASES("--known-failures", "known", "--update-known-failures"), 0,
           "known: 1 added, 2 removed", "");
    char *known = read_file("known", NULL);
    assert_string_equal(known, "# ours\nbasic/counter # not run\nbasic/log  # record 1 (log), "
                               "missing; records: expected 1, got 0\n");
    free(known);
    expect(TWO_CASES("--known-failures", "known"), 0, "(1 known)", "");
}

static void cases_are_selected_by_name_group_or_pattern(void **state) {
    (void)state;
    struct run run = CONFORM("reader", "--list", "--case", "value/bool", "--case", "basic/flow_*",
                             "--skip", "basic/flow_step");
    assert_string_equal(run.out,
                        "basic/flow_begin\nbasic/flow_end\nvalue/bool/false\nvalue/bool/true\n");
    run_free(&run);
    expect(CONFORM("reader", "--case", "basic/instnat", "--", "true"), 2, "",
           "did you mean 'basic/instant'?");
    expect(CONFORM("reader", "--skip", "limit", "--", "true"), 2, "", "no reader case matches");
    expect(CONFORM("reader", "--skip", "*", "--", "true"), 1, "No case passed.", "");
}

static void usage_errors_exit_with_2(void **state) {
    (void)state;
    expect(CONFORM("--version"), 0, "fxtconform 0.", "");
    expect(CONFORM("--help"), 0, "-h, --help", "");
    expect(CONFORM("-h"), 0, "--version", "");
    expect(CONFORM("--verison"), 2, "", "did you mean '--version'?");
    expect(CONFORM("writer", "--help"), 0, "--known-failures FILE", "");
    expect(CONFORM("raeder"), 2, "", "did you mean 'reader'?");
    expect(CONFORM("reader"), 2, "", "no adapter to run");
    expect(CONFORM("reader", "cat"), 2, "", "put -- before");
    expect(CONFORM("writer", "--exit-only", "--", "true"), 2, "", "is for readers");
    expect(CONFORM("reader", "--seed", "1", "--", "true"), 2, "", "--seed needs --random");
    expect(CONFORM("reader", "-j0", "--", "true"), 2, "", "--jobs takes 1 to 128");
    expect(CONFORM("reader", "--timeout", "nan", "--", "true"), 2, "", "--timeout takes");
    expect(CONFORM("reader", "-o", "x", "--", "true"), 2, "", "--output needs --format");
    expect(RUN(.argv = STRINGS(FXTCONFORM, "reader", "--case", "basic", "--", "true"),
               .out = RUN_FULL_DISK),
           2, "", "No space left");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_failure_shows_requirement_difference_and_rerun),
        scratch_test(json_has_expected_and_observed),
        scratch_test(junit_fails_whenever_the_run_does),
        scratch_test(known_failures_must_fail_and_no_others),
        scratch_test(surviving_and_refusing_are_not_enough),
        scratch_test(the_end_of_a_traceback_is_shown),
        scratch_test(the_known_failures_can_be_updated),
        scratch_test(cases_are_selected_by_name_group_or_pattern),
        scratch_test(usage_errors_exit_with_2),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
