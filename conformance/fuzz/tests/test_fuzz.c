/* Each search has a seed, one job and a number of inputs, so it is the same on every host. */
#include <stdio.h>

#include "support/files.h"
#include "support/json_pointer.h"
#include "support/run.h"

#define FUZZ(...) RUN(.argv = STRINGS(FXTCONFORM, "fuzz", __VA_ARGS__), .env = STRINGS("TMPDIR=."))
#define SEARCH(side, runs, ...)                                                                \
    FUZZ(side, "--seed", "1", "-j", "1", "--timeout", "100", "--runs", runs, "--data", "data", \
         __VA_ARGS__)
#define REPORT(status, side, runs, ...) \
    parsed(SEARCH(side, runs, "--format", "json", __VA_ARGS__), status)

static json_object *parsed(struct run run, int status) {
    assert_status(run, status);
    json_object *report = json_tokener_parse(run.out);
    require(report, "no JSON:\n%s", run.out);
    run_free(&run);
    return report;
}

static void sound_implementations_raise_no_alarm(void **state) {
    static const char *const subjects[][2] = {
        {"reader", READER}, {"writer", WRITER}, {"reader", PLAIN_READER}, {"writer", PLAIN_WRITER}};
    (void)state;
    for (size_t i = 0; i < 4; i++) {
        json_object *report = REPORT(0, subjects[i][0], i < 2 ? "200" : "60", "--", subjects[i][1]);
        assert_true(json_object_get_boolean(json_at(report, "/long_lived")));
        assert_int_equal(length_at(report, "/causes") + (size_t)number_at(report, "/unconfirmed"),
                         0);
        assert_true(number_at(report, "/totals/pass") > 50);
        assert_int_equal(number_at(report, "/inputs/mutated") > 0, i % 2 == 0);
        assert_int_equal(number_at(report, "/inputs/damaged") > 0, i % 2 == 0);
        json_object_put(report);
    }
}

static void a_record_with_two_readings_raises_no_alarm(void **state) {
    /* A userspace object: its pointer and process, then a name and a word, or a thread and a name.
     */
    static const char trace[] = "\x10\0\x04\x46\x78\x54\x16\0"
                                "\x56\0\0\x01\x80\0\0\0"
                                "\x01\0\0\0\0\0\0\0"
                                "\x01\0\0\0\0\0\0\0"
                                "%\0\0\0\0\0\0\0"
                                "\x61\xdd\x4b\x8b\x97\xa6\xa9\x24";
    (void)state;
    write_file("object.fxt", trace, sizeof trace - 1);
    expect(FUZZ("reader", "--replay", "object.fxt", "--", PLAIN_READER), 0, "pass", "");
}

static void an_event_whose_partner_is_cut_off_need_not_be_paired(void **state) {
    (void)state;
    write_text("flow.jsonl",
               "{\"type\": \"flow_begin\", \"provider\": 0, \"ts\": 1, \"id\": 1, \"pid\": 1,"
               " \"tid\": 1, \"category\": \"a\", \"name\": \"a\", \"args\": []}\n");
    write_text("paired.json", "{\"durations\": \"paired\"}");
    expect(RUN(.argv = STRINGS("sh", "-c", "(\"$0\" <flow.jsonl; printf x) >cut.fxt", WRITER)), 0,
           "", "");
    expect(FUZZ("reader", "--replay", "cut.fxt", "--", "true"), 1, "whole records lost", "");
    expect(FUZZ("reader", "--replay", "cut.fxt", "--declare", "paired.json", "--", "true"), 0,
           "not graded because of", "");
}

static void a_failure_is_shrunk_and_its_command_repeats_it(void **state) {
    static const char *const bugs[][4] = {
        {"reader", PLAIN_READER, "inline-pid-32-bits", "pid: high bits lost"},
        {"writer", PLAIN_WRITER, "time-63-bits", "ts: high bits lost"}};
    (void)state;
    for (size_t i = 0; i < 2; i++) {
        json_object *report =
            REPORT(1, bugs[i][0], "199", "--stop-at-first", "--", bugs[i][1], "--bug", bugs[i][2]);
        const char *path = text_at(report, "/causes/0/input");
        size_t length = 0;
        free(read_file(path, &length));
        assert_string_equal(text_at(report, "/causes/0/key"), bugs[i][3]);
        assert_in_range(length, 8, i == 0 ? 72 : 400);
        expect(RUN(.argv = STRINGS("sh", "-c", text_at(report, "/causes/0/rerun"))), 1, bugs[i][3],
               "");
        expect(FUZZ(bugs[i][0], "--replay", path, "--", bugs[i][1]), 0, "pass", "");
        json_object_put(report);
    }
}

static void a_common_bug_does_not_hide_others(void **state) {
    (void)state;
    struct run run =
        SEARCH("reader", "199", "--", PLAIN_READER, "--bug", "no-rate-crashes", "--bug",
               "inline-thread-swapped", "--bug", "big-endian-refused", "--bug", "int32-unsigned");
    assert_status(run, 1);
    assert_contains(run.out, "pid: ");
    assert_contains(run.out, "crashed with signal 11");
    assert_contains(run.out, "; with big-endian");
    assert_contains(run.out, "int32 argument: ");
    run_free(&run);
}

static void a_crash_on_the_plainest_input_does_not_hide_another(void **state) {
    (void)state;
    struct run run = SEARCH("reader", "199", "--", PLAIN_READER, "--bug", "no-provider-crashes",
                            "--bug", "cut-header-crashes");
    assert_contains(run.out, "crashed with signal 11; with no provider");
    assert_contains(run.out, "(truncated)");
    expect(run, 1, "2 open causes", "new cause");
}

static void a_failure_is_not_shrunk_into_a_bug_that_any_input_has(void **state) {
    (void)state;
    struct run run = SEARCH("reader", "199", "--", PLAIN_READER, "--bug", "last-record-dropped",
                            "--bug", "int32-unsigned");
    assert_contains(run.out, "; with int32 argument");
    expect(run, 1, "record: missing\n", "new cause");
}

static void a_known_cause_is_steered_around(void **state) {
    (void)state;
    json_object *report =
        REPORT(1, "reader", "199", "--", PLAIN_READER, "--bug", "big-endian-refused");
    assert_int_equal(length_at(report, "/causes"), 1);
    /* One input in eight is big-endian unless it is avoided. */
    assert_in_range(number_at(report, "/totals/fail"), 1, 9);
    json_object_put(report);
}

#define BUGGY "--", PLAIN_READER, "--bug", "big-endian-refused"

static void a_cause_is_open_until_accepted_or_fixed(void **state) {
    (void)state;
    expect(FUZZ("reader", "--data", "data", "--accept", "all"), 2, "", "no cause 'all'");
    expect(SEARCH("reader", "40", BUGGY), 1, "new      refusal-", "new cause refusal-");
    expect(SEARCH("reader", "5", BUGGY), 1, "open     refusal-", "seed 1\n");
    expect(SEARCH("reader", "5", "--format", "junit", BUGGY), 1, "failures=\"1\"", "seed");
    expect(FUZZ("reader", "--data", "data", "--accept", "crash-0"), 2, "", "no cause 'crash-0'");
    expect(FUZZ("reader", "--data", "data", "--accept", "all"), 0, "accepted refusal-", "");
    expect(SEARCH("reader", "40", "--format", "junit", "-o", "report.xml", BUGGY), 0,
           "0 open causes, 1 accepted", "seed");
    char *xml = read_file("report.xml", NULL);
    assert_contains(xml, "<skipped message=\"known failure");
    free(xml);
    expect(SEARCH("reader", "1", "--", "sh", "-c", "exit 7"), 1, "1 open cause, 1 accepted",
           "seed");
    expect(SEARCH("reader", "5", BUGGY), 0, "0 open causes, 1 accepted, 1 fixed", "seed");
    expect(SEARCH("reader", "5", "--", PLAIN_READER), 0, "0 accepted, 2 fixed", "seed");
    expect(SEARCH("reader", "5", BUGGY), 1, "1 open cause, 0 accepted, 1 fixed", "new cause");
    write_text("data/reader/wrong-1.json", "{\"state\": ");
    expect(SEARCH("reader", "5", BUGGY), 2, "", "wrong-1.json does not describe a cause");
}

static void a_cause_survives_a_kill(void **state) {
    static const char script[] =
        "if ls data/reader/*.json >/dev/null 2>&1; then kill -9 $PPID; fi; exit 7";
    (void)state;
    expect(SEARCH("reader", "9", "--fresh", "--", "sh", "-c", script), 128 + 9, "",
           "new cause crash-");
    expect(SEARCH("reader", "1", "--", "sh", "-c", "exit 7"), 1, "open     crash-", "seed");
}

static void a_cause_whose_message_is_not_text_is_known_again(void **state) {
    static const char script[] = "printf 'bad \\377 \\033[2J' >&2; exit 7";
    (void)state;
    expect(SEARCH("reader", "1", "--", "sh", "-c", script), 1, "bad ? \\x1b[", "new cause");
    expect(SEARCH("reader", "1", "--", "sh", "-c", script), 1, "1 open cause, 0 accepted, 0 fixed",
           "seed");
}

static void what_is_not_declared_raises_no_alarm(void **state) {
    (void)state;
    write_text("reader.json",
               "{\"types\": [\"instant\", \"log\"], \"lacks\": [\"pid\"], \"unsupported\":"
               " {\"byte-order/instant\": \"host order\", \"basic/log\": \"no\"}}");
    expect(SEARCH("reader", "100", "--declare", "reader.json", BUGGY, "--bug", "inline-pid-32-bits",
                  "--bug", "end-is-length"),
           0, "0 open causes", "seed");
}

static void what_an_unsupported_case_shows_is_no_cause(void **state) {
    (void)state;
    write_text("logs.json", "{\"types\": [\"log\"]}");
    write_text("excused.json",
               "{\"types\": [\"log\"], \"unsupported\": {\"field/log/all-zero\": \"no\"}}");
    expect(SEARCH("reader", "60", "--declare", "excused.json", "--", PLAIN_READER, "--bug",
                  "empty-log-dropped"),
           0, "0 open causes", "seed");
    expect(SEARCH("reader", "60", "--declare", "logs.json", "--", PLAIN_READER, "--bug",
                  "empty-log-dropped"),
           1, "log record: missing", "new cause");
}

static void a_hang_is_a_cause(void **state) {
    (void)state;
    expect(SEARCH("reader", "1", "--timeout", "0.02", "--", "sleep", "100"), 1,
           "timed out after 0.02 s", "new cause hang-");
}

static void a_failure_needs_a_fresh_process(void **state) {
    /* It prints nothing in the long-lived mode, and is right in the other. */
    static const char script[] = "[ \"$FXTCONFORM_LONG_LIVED\" ] || exec \"$0\";"
                                 "echo fxtconform long-lived 1;"
                                 "while read -r in; read -r out; do : >\"$out\"; echo 0; done";
    (void)state;
    struct run run = SEARCH("reader", "10", "--", "sh", "-c", script, PLAIN_READER);
    assert_contains(run.out, "did not repeat in a fresh process");
    assert_contains(run.out, "0 open causes");
    run_free(&run);
}

static void other_programs_get_a_process_for_each_input(void **state) {
    (void)state;
    expect(SEARCH("reader", "10", "--", "env", "-u", "FXTCONFORM_LONG_LIVED", READER), 0,
           "a process for each", "seed");
    expect(SEARCH("reader", "10", "--exit-only", "--", FXTLINT, "{}"), 0, "0 open causes", "seed");
    expect(SEARCH("reader", "3", "--", "sh", "-c", "exit 3"), 1, "No valid input passed", "seed");
    expect(SEARCH("reader", "3", "--", "./absent"), 2, "", "cannot run ./absent");
}

static void each_run_has_its_own_seed(void **state) {
    (void)state;
    struct run first = FUZZ("writer", "--runs", "2", "--", WRITER);
    struct run second = FUZZ("writer", "--runs", "2", "--", WRITER);
    assert_contains(first.err, "seed ");
    assert_string_not_equal(first.err, second.err);
    assert_int_equal(count_entries("."), 0);
    run_free(&first);
    run_free(&second);
}

static void wrong_usage_is_named(void **state) {
    (void)state;
    expect(FUZZ("--", READER), 2, "", "reader or writer");
    expect(FUZZ("reader"), 2, "", "no adapter to run");
    expect(FUZZ("reader", "--time", "soon", "--", READER), 2, "", "seconds");
    expect(FUZZ("reader", "--accept", "all"), 2, "", "--accept needs --data");
    expect(FUZZ("writer", "--exit-only", "--", WRITER), 2, "", "--exit-only is for readers");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(sound_implementations_raise_no_alarm),
        scratch_test(a_record_with_two_readings_raises_no_alarm),
        scratch_test(an_event_whose_partner_is_cut_off_need_not_be_paired),
        scratch_test(a_failure_is_shrunk_and_its_command_repeats_it),
        scratch_test(a_common_bug_does_not_hide_others),
        scratch_test(a_crash_on_the_plainest_input_does_not_hide_another),
        scratch_test(a_failure_is_not_shrunk_into_a_bug_that_any_input_has),
        scratch_test(a_known_cause_is_steered_around),
        scratch_test(a_cause_is_open_until_accepted_or_fixed),
        scratch_test(a_cause_survives_a_kill),
        scratch_test(a_cause_whose_message_is_not_text_is_known_again),
        scratch_test(what_is_not_declared_raises_no_alarm),
        scratch_test(what_an_unsupported_case_shows_is_no_cause),
        scratch_test(a_hang_is_a_cause),
        scratch_test(a_failure_needs_a_fresh_process),
        scratch_test(other_programs_get_a_process_for_each_input),
        scratch_test(each_run_has_its_own_seed),
        scratch_test(wrong_usage_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
