/* Readers on the user's own traces. */
#include <sys/stat.h>

#include "harness.h"
#include "support/text.h"

/* JSON is written with ` for each quote. */
#define EVENT(type, ts, rest)                                                                 \
    "{`type`:`" type "`,`provider`:0,`ts`:" ts ",`pid`:1,`tid`:2,`category`:`c`,`name`:`n" ts \
    "`" rest "}\n"
#define TWO_EVENTS EVENT("instant", "100", "") EVENT("instant", "200", "")
#define FILTERED(script) "'" READER "' | sed -E '" script "'"

static void write_json(const char *path, const char *text) {
    char *json = with_quotes(text, '`');
    write_text(path, json);
    free(json);
}

/* Leaves out this many bytes at the end. */
static void write_trace(const char *path, const char *lines, size_t missing) {
    write_json("lines", lines);
    struct run run = RUN(.argv = STRINGS(WRITER), .input_path = "lines");
    assert_status(run, 0);
    write_file(path, run.out, run.out_length - missing);
    run_free(&run);
}

static struct run graded(const char *declaration, const char *script) {
    write_json("declared.json", declaration);
    return CONFORM("reader", "--declare", "declared.json", "--trace", "t.fxt", "--", "sh", "-c",
                   script);
}

static void a_sound_trace_must_keep_its_meaning(void **state) {
    (void)state;
    write_trace("t.fxt", TWO_EVENTS, 0);
    expect(graded("{}", FILTERED("")), 0, "pass trace/t.fxt", "");
    expect(graded("{}", FILTERED("s/n200/n/")), 1, "record 2 (instant), name: expected \"n200\"",
           "");
    expect(graded("{}", "exit 1"), 1, " --trace t.fxt -- sh -c 'exit 1'", "");
    expect(graded("{`types`:[`log`]}", "true"), 1, "1 unsupported", "");
    expect(CONFORM("reader", "--exit-only", "--trace", "t.fxt", "--", "false"), 1, "1 failed", "");
}

static void a_damaged_trace_asks_for_less(void **state) {
    (void)state;
    write_trace("t.fxt", TWO_EVENTS, 3);
    expect(graded("{}", "'" READER "'"), 0, "1 passed", "");
    expect(graded("{}", "exit 1"), 1, "whole records lost", "");
    write_text("t.fxt", "\x1f\x8b no trace");
    expect(graded("{}", "cmp - t.fxt || exit 2; echo anything; exit 1"), 0, "1 passed", "");
    expect(graded("{}", "kill -KILL $$"), 1, "crashed with signal 9", "");
}

static void what_is_open_or_undeclared_is_not_graded(void **state) {
    (void)state;
    write_trace("t.fxt", EVENT("counter", "50", ",`id`:1") TWO_EVENTS, 0);
    expect(graded("{}", FILTERED("/counter/d")), 1, "not graded because of counter-without-value",
           "");
    expect(graded("{}", "exit 1"), 1, "1 observed", "");
    expect(graded("{`types`:[`instant`]}", "exit 1"), 1, "refused; needs the type counter", "");
    expect(graded("{}", FILTERED("s/n50/n/; s/n200/n/")), 1, "FAIL", "");
}

static void begins_and_ends_are_paired_by_time(void **state) {
    (void)state;
    write_trace("t.fxt", EVENT("duration_end", "200", "") EVENT("duration_begin", "100", ""), 0);
    write_json("answer", EVENT("duration_complete", "100", ",`end`:200"));
    expect(graded("{`durations`:`paired`}", "cat answer"), 0, "1 passed", "");
}

static void files_and_folders_may_follow(void **state) {
    (void)state;
    assert_int_equal(mkdir("corpus", 0700), 0);
    write_trace("a.fxt", TWO_EVENTS, 0);
    write_trace("corpus/b #\033", TWO_EVENTS, 0);
    write_text("corpus/empty", "");
    expect(CONFORM("reader", "--list", "--trace", "a.fxt", "corpus", "a.fxt"), 0,
           "trace/a.fxt\ntrace/corpus/b%20%23%1B\ntrace/corpus/empty\n", "");
    expect(CONFORM("reader", "--trace", "a.fxt", "corpus", "--", READER), 0, "3 passed", "");
    expect(CONFORM("reader", "--trace", "absent", "--", READER), 2, "", "absent: No such file");
    expect(CONFORM("writer", "--trace", "a.fxt", "--", READER), 2, "", "is for readers");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_sound_trace_must_keep_its_meaning),
        scratch_test(a_damaged_trace_asks_for_less),
        scratch_test(what_is_open_or_undeclared_is_not_graded),
        scratch_test(begins_and_ends_are_paired_by_time),
        scratch_test(files_and_folders_may_follow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
