/* Whole runs of `fxtconform provider`: right providers, programs that are none, and the reports. */
#include "tests/harness.h"

#define PROVIDER(...) CONFORM("provider", "--timeout", "100", __VA_ARGS__)

static void our_library_passes_every_case(void **state) {
    (void)state;
    /* Not every machine has a counter to offer. */
    expect(PROVIDER("--skip", "record/offered-clock", "--", ADAPTER), 0,
           " passed, 0 failed, 0 unsupported, 0 observed", "");
    expect(PROVIDER("--case", "record/*-clock", "--", ADAPTER), 0, " passed, 0 failed", "");
}

static void a_provider_like_fuchsias_passes(void **state) {
    (void)state;
    expect(PROVIDER("--skip", "kill", "--skip", "record/offered-clock", "--", PLAIN), 0,
           " passed, 0 failed, 0 unsupported, 0 observed", "");
    expect(PROVIDER("--case", "streaming", "--case", "*/saves", "--", PLAIN, "lazy"), 0,
           " passed, 0 failed, 0 unsupported, 0 observed", "");
}

static void what_is_no_adapter_passes_nothing(void **state) {
    (void)state;
    for (const char *const *program = STRINGS("true", "false", "cat"); *program; program++) {
        struct run run = PROVIDER("--", *program);
        assert_status(run, 1);
        assert_contains(run.out, "\n0 passed, ");
        assert_lacks(run.out, "timed out");
        run_free(&run);
    }
    expect(PROVIDER("--", "./absent"), 2, "", "cannot run ./absent");
}

static void answers_alone_prove_nothing(void **state) {
    (void)state;
    expect(PROVIDER("--case", "register/no-manager", "--case", "record/instant", "--", "sh", "-c",
                    "[ -z \"$FXT_MANAGER\" ] || exit 3; while read -r line; do echo ok; done"),
           1, "No case with valid input passed.", "");
}

static void unsupported_is_no_pass(void **state) {
    (void)state;
    static const char none[] = "0 passed, 0 failed, 1 unsupported";
    expect(run_script("provider", "record/instant", "echo unsupported"), 1, none, "");
    write_text("declared.json", "{\"unsupported\": {\"alert\": \"it has none\"}}");
    expect(PROVIDER("--declare", "declared.json", "--case", "alert/too-long", "--", PLAIN), 1, none,
           "");
}

static void expect_failure(const char *script, const char *message) {
    expect(PROVIDER("--case", "record/instant", "--", "sh", "-c", script, PLAIN), 1, message, "");
}

static void a_bad_ending_is_named(void **state) {
    (void)state;
    expect_failure("kill -ABRT $$", "crashed with signal 6 while the manager waited for REGISTER");
    expect_failure("\"$0\"; kill -ABRT $$", "crashed with signal 6");
    expect_failure("\"$0\"; exit 1", "exited with status 1");
    expect_failure("exec yes ok", "which answers nothing");
    expect_failure("exec cat /dev/zero", "the adapter printed");
    expect_failure("exec yes >&2", "printed more than 64 MiB");
    expect(CONFORM("provider", "--timeout", "0.1", "--case", "register/path", "--", "sleep", "100"),
           1, "timed out after 0.1 s (--timeout) while the manager waited for REGISTER", "");
}

static void a_descendant_is_not_waited_for(void **state) {
    (void)state;
    expect(PROVIDER("--case", "record/instant", "--case", "kill/full-circular", "--", "sh", "-c",
                    "sleep 1000 & \"$0\"; exit", ADAPTER),
           0, "2 passed, 0 failed", "");
}

static void an_outer_manager_is_not_passed_on(void **state) {
    (void)state;
    expect(RUN(.argv = STRINGS(FXTCONFORM, "provider", "--case", "register/no-manager", "--", "sh",
                               "-c", "[ -z \"$FXT_MANAGER\" ] && exec \"$0\"", PLAIN),
               .env = STRINGS("FXT_MANAGER=outer")),
           0, "1 passed", "");
}

static void every_report_has_the_failure(void **state) {
    (void)state;
#define FAILING "--case", "record/counter", "--case", "record/instant", "--", PLAIN, "wrong-id"
    expect(PROVIDER(FAILING), 1, " provider --timeout 100 --case record/counter -- ", "");
    expect(PROVIDER("-v", FAILING), 1, "provider: STOPPED 0 0 0", "");
    expect(PROVIDER("--format", "junit", FAILING), 1, "<failure message=\"event 1 has the id", "");
    expect(PROVIDER("--format", "json", "-o", "run.json", FAILING), 1, "1 passed, 1 failed", "");
    expect(CONFORM("report", "run.json"), 0, "Providers", "");
    write_text("known.txt", "record/counter\n");
    expect(PROVIDER("--known-failures", "known.txt", FAILING), 0, "1 failed (1 known)", "");
}

static void options_for_files_are_refused(void **state) {
    (void)state;
    expect(PROVIDER("--random", "1", "--", PLAIN), 2, "", "--random is not for providers");
    struct run run = CONFORM("provider", "--help");
    assert_contains(run.out, "--known-failures");
    assert_lacks(run.out, "--export");
    run_free(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(our_library_passes_every_case),
        cmocka_unit_test(a_provider_like_fuchsias_passes),
        cmocka_unit_test(what_is_no_adapter_passes_nothing),
        cmocka_unit_test(answers_alone_prove_nothing),
        scratch_test(unsupported_is_no_pass),
        cmocka_unit_test(a_bad_ending_is_named),
        cmocka_unit_test(a_descendant_is_not_waited_for),
        cmocka_unit_test(an_outer_manager_is_not_passed_on),
        scratch_test(every_report_has_the_failure),
        cmocka_unit_test(options_for_files_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
