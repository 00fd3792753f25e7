/* A sample of what tools/dev planted measures. */
#include "support/run.h"

static const char reader[] = ADAPTERS "/plain-reader";

/* It gives up with status 2 unless the reader and the writer pass these cases without a bug. */
#define COUNT_BASIC(...)                                                                     \
    RUN(.argv = STRINGS(PYTHON, "-B", COUNT, "--runner", FXTCONFORM, "--adapters", ADAPTERS, \
                        "--case", "basic", __VA_ARGS__))

static void counts_blunt_bugs_as_caught(void **state) {
    (void)state;
    expect(COUNT_BASIC("switch-threads-swapped", "end-is-length", "no-such-bug"), 2, "",
           "no bug is named no-such-bug");
    expect(COUNT_BASIC("switch-threads-swapped", "end-is-length"), 0,
           "reader: 2 of 2 caught (100.0%)\nwriter: 2 of 2 caught (100.0%)\n", "");
}

static void names_a_survivor_and_fails(void **state) {
    (void)state;
    struct run run = COUNT_BASIC("reader", "end-is-length", "big-endian-refused");
    assert_contains(run.out, "survived: reader big-endian-refused: refuses a big-endian trace");
    expect(run, 1, "reader: 1 of 2 caught (50.0%)\n", "");
}

static void counts_the_causes_of_a_report(void **state) {
    (void)state;
    struct run run = COUNT_BASIC("--causes", "reader", "switch-threads-swapped");
    assert_contains(run.out, "reader switch-threads-swapped: failures 1, causes 1, lines ");
    expect(run, 0, "reader: 1 of 1 reports have at most 4 causes and 70 lines;", "");
}

static void counts_what_fuzzing_finds(void **state) {
    (void)state;
    expect(COUNT_BASIC("--fuzz", "--runs", "20", "reader", "last-record-dropped",
                       "stops-after-65535-records"),
           1, "reader: 1 of 2 found by fuzzing (50.0%)\n", "");
}

static void plants_several_bugs_at_once(void **state) {
    (void)state;
    struct run run = RUN(.argv = STRINGS(FXTCONFORM, "reader", "--case", "basic/duration_complete",
                                         "--case", "basic/context_switch", "--", reader, "--bug",
                                         "end-is-length", "--bug", "switch-threads-swapped"));
    expect(run, 1, "0 passed, 2 failed", "");
    expect(RUN(.argv = STRINGS(reader, "--bug", "none")), 2, "", "no bug is named 'none'");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_blunt_bugs_as_caught),
        cmocka_unit_test(names_a_survivor_and_fails),
        cmocka_unit_test(counts_the_causes_of_a_report),
        cmocka_unit_test(counts_what_fuzzing_finds),
        cmocka_unit_test(plants_several_bugs_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
