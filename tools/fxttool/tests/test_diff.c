#include "slices.h"

#define DIFF(...) TOOL("diff", "old.fxt", "new.fxt", __VA_ARGS__)

static const char faulty[] = SOURCE_ROOT "/corpus/fxt/error-undefined-string.fxt";

/* `count` durations of one name, from `first` in steps. */
static void make_ramp(const char *path, size_t count, uint64_t first, uint64_t step) {
    uint64_t durations[1000];
    for (size_t i = 0; i < count; i++) {
        durations[i] = first + i * step;
    }
    make_slices(path, &(struct slices){"work", durations, count}, 1);
}

static void expect_verdict(const char *option, int status, const char *verdict) {
    struct run run = DIFF("--format=json", "--max-increase=10", option);
    assert_status(run, status);
    assert_contains(run.out, verdict);
    assert_contains(run.out, status ? "\"passed\": false" : "\"passed\": true");
    run_free(&run);
}

static void the_limit_itself_passes_and_more_fails(void **state) {
    (void)state;
    make_ramp("old.fxt", 5, 1000000, 0);
    make_ramp("new.fxt", 5, 1125000, 0);
    expect(DIFF("--max-increase=12.5%"), 0, "than 12.5% for 0 of 1 judged name.", "");
    expect(DIFF("--max-increase=12.499"), 1, "SLOWER  work\n\nFailed: the median", "");
    expect(DIFF("--max-increase=10", "-o", "report"), 1, "", "by more than 10% for 1 of 1");
    expect(DIFF("--top=0"), 0, "5ms -> 5.63ms   +12.5%   +625us", "");
    expect(TOOL("diff", "new.fxt", "old.fxt", "--max-increase=0"), 0, "-11.1%", "");
}

static void few_or_short_durations_do_not_fail_unless_asked_to(void **state) {
    (void)state;
    make_ramp("old.fxt", 4, 1000000, 0);
    make_ramp("new.fxt", 9, 2000000, 0);
    expect_verdict("--top=0", 0, "\"too-few\"");
    expect_verdict("--min-count=4", 1, "\"slower\"");
    make_ramp("old.fxt", 9, 100, 0);
    make_ramp("new.fxt", 9, 9999, 0);
    expect_verdict("--top=0", 0, "\"too-short\"");
    expect_verdict("--min-duration=9999ns", 1, "\"slower\"");
    expect(DIFF("--max-increase=10", "--format=markdown"), 0, "too short", "nothing was judged");
}

static void scatter_excuses_a_rise_that_more_durations_would_prove(void **state) {
    (void)state;
    make_ramp("old.fxt", 10, 100000, 100000);
    make_ramp("new.fxt", 10, 130000, 130000);
    expect_verdict("--top=0", 0, "\"noisy\"");
    make_ramp("old.fxt", 1000, 1000, 1000);
    make_ramp("new.fxt", 1000, 1300, 1300);
    expect_verdict("--top=0", 1, "\"slower\"");
}

/* The two lie on either side of a bucket's edge, and the buckets' middles are 1.6% apart. */
static void the_error_of_the_histogram_fails_nothing(void **state) {
    (void)state;
    uint64_t durations[300] = {1, 1 << 30};
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 2; i < 300; i++) {
            durations[i] = (65 << 14) - 1 + side;
        }
        make_slices(side ? "new.fxt" : "old.fxt", &(struct slices){"work", durations, 300}, 1);
    }
    expect(DIFF("--max-increase=1"), 0, "Passed", "");
}

static void stalls_move_the_order_but_not_the_verdict(void **state) {
    (void)state;
    static const uint64_t steady[] = {20000, 20000, 20000, 20000, 20000};
    static const uint64_t stalled[] = {20000, 9000000, 20000, 20000, 20000};
    static const uint64_t slow[] = {30000, 30000, 30000, 30000, 30000};
    make_slices(
        "old.fxt",
        (struct slices[]){
            {"slow", steady, 5}, {"stall", steady, 5}, {"gone", steady, 4}, {"same", steady, 5}},
        4);
    make_slices(
        "new.fxt",
        (struct slices[]){
            {"slow", slow, 5}, {"stall", stalled, 5}, {"come", slow, 2}, {"same", steady, 5}},
        4);
    expect(DIFF("--max-increase=10", "--format=markdown", "--top=3"), 1,
           "| Name | Total | Change | Self | Median | Change | Count | Note |\n"
           "| --- | ---: | ---: | ---: | ---: | ---: | ---: | --- |\n"
           "| `stall` | 100us -> 9.08ms | +8980.0% | +8.98ms | 20us -> 20us | +0.0% | 5 -> 5 |  |\n"
           "| `gone` | 80us -> none |  | -80us | 20us -> none |  | 4 -> 0 | removed |\n"
           "| `come` | none -> 60us |  | +60us | none -> 30us |  | 0 -> 2 | added |\n"
           "| `slow` | 100us -> 150us | +50.0% | +50us | 20us -> 30us | +50.0% | 5 -> 5 | "
           "**SLOWER** |\n"
           "\nNot shown: 1 name with less change.\n\n**Failed:** the median",
           "for 1 of 3 judged names");
    expect(DIFF("--format=json"), 0, "\"added\",\n   \"old\": null,\n   \"new\": {\"count\": 2,",
           "");
    expect(DIFF("--max-increase=10", "--name=s[at]*", "--name=come"), 0, "for 0 of 2 judged", "");
    expect(DIFF("--max-increase=10", "--name=slow"), 1, "for 1 of 1 judged", "");
    expect(DIFF("--max-increase=10", "--name=gone"), 1, "Failed: the new trace has no", "");
    expect(DIFF("--name=slow", "--name=slwo"), 2, "", "'slwo' matches nothing");
}

static void a_new_trace_without_the_old_durations_fails(void **state) {
    (void)state;
    make_ramp("old.fxt", 1, 1, 0);
    make_input(EVENT("instant", 1, 2, "c", "work", ""));
    expect(TOOL("diff", "old.fxt", "in.fxt", "--max-increase=10"), 1,
           "Failed: the new trace has no", "");
    expect(TOOL("diff", "old.fxt", "in.fxt"), 0, "0 -> 1     added  work (instant)\n", "");
    expect(TOOL("diff", "in.fxt", "in.fxt", "--max-increase=10"), 0, "nothing was judged", "");
}

static void a_name_stays_text(void **state) {
    (void)state;
    static const uint64_t duration = 1;
    make_slices("old.fxt", &(struct slices){"a|`<b>@c\\n##[error]\\u001b", &duration, 1}, 1);
    make_ramp("new.fxt", 1, 1, 0);
    expect(DIFF("--format=markdown"), 0, "\n| `a\\x7c\\x60<b>@c\\n\\x23#[error]\\x1b` | ", "");
    expect(DIFF("--format=text"), 0, " a|`<b>@c\\n\\x23#[error]\\x1b\n", "");
}

static void a_glob_sees_a_name_past_its_nul(void **state) {
    (void)state;
    static const uint64_t duration = 1;
    make_slices("old.fxt", &(struct slices){"a\\u0000b", &duration, 1}, 1);
    make_ramp("new.fxt", 1, 1, 0);
    expect(DIFF("--name=*b"), 0, "removed  a\\x00b\n", "");
    expect(DIFF("--name=a"), 2, "", "matches nothing");
}

static void either_trace_may_be_a_pipe(void **state) {
    (void)state;
    make_ramp("old.fxt", 1, 100, 0);
    /* clang-format off */
    make_input(EVENT("duration_end", 250, 2, "", "", "") EVENT("duration_begin", 50, 2, "", "work", ""));
    /* clang-format on */
    size_t length = 0;
    char *bytes = read_file("in.fxt", &length);
    expect(RUN(.argv = STRINGS(FXTTOOL, "diff", "old.fxt", "-"), .input = bytes,
               .input_length = length),
           0, "100ns -> 200ns", "");
    expect(RUN(.argv = STRINGS(FXTTOOL, "diff", "-", "old.fxt"), .input = bytes,
               .input_length = length),
           0, "200ns -> 100ns", "");
    free(bytes);
}

static void wrong_calls_and_inputs_are_named(void **state) {
    (void)state;
    make_ramp("old.fxt", 1, 1, 0);
    expect(TOOL("diff", "old.fxt"), 2, "", "give two traces");
    expect(TOOL("diff", "-", "-"), 2, "", "only one trace can be standard input");
    expect(DIFF("third"), 2, "", "a third input");
    expect(DIFF("--min-count=3"), 2, "", "--min-count needs --max-increase");
    for (const char *const *value = STRINGS("-1", "ten", "1e3", "1.0001", "1000001", ""); *value;
         value++) {
        expect(DIFF("--max-increase", *value), 2, "", "takes a percentage");
    }
    expect(DIFF("-o", "report"), 2, "", "new.fxt: No such file");
    write_file("new.fxt", "no trace at all\n", 16);
    expect(DIFF("-o", "new.fxt"), 2, "", "would replace the input");
    expect(DIFF("-o", "report"), 1, "", "[not-a-trace]");
    assert_int_equal(count_entries("."), 3);
    expect(TOOL("diff", faulty, faulty, "--max-increase=10"), 1, "Failed: the traces have 2 errors",
           "[undefined-string]");
    expect(TOOL("diff", "old.fxt", "old.fxt", "--timeline-memory=1"), 2, "", "--timeline-memory");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(the_limit_itself_passes_and_more_fails),
        scratch_test(few_or_short_durations_do_not_fail_unless_asked_to),
        scratch_test(scatter_excuses_a_rise_that_more_durations_would_prove),
        scratch_test(the_error_of_the_histogram_fails_nothing),
        scratch_test(stalls_move_the_order_but_not_the_verdict),
        scratch_test(a_new_trace_without_the_old_durations_fails),
        scratch_test(a_name_stays_text),
        scratch_test(a_glob_sees_a_name_past_its_nul),
        scratch_test(either_trace_may_be_a_pipe),
        scratch_test(wrong_calls_and_inputs_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
