/* Each fault fails a case, for its own reason, which the same provider passes without the fault. */
#include "core/array.h"
#include "tests/harness.h"

struct fault {
    const char *name;
    const char *case_name;
    const char *message;
};

/* What a manager must refuse or warn of, and what Fuchsia's lets through. */
static const struct fault violations[] = {
    {"request-0", "record/instant", "request 0x0 is none that a provider may send"},
    {"request-5", "record/instant", "request 0x5 is none"},
    {"request-256", "record/instant", "request 0x100 is none"},
    {"short-packets", "record/instant", "a message has 8 bytes"},
    {"started-data16", "record/instant", "STARTED has data16 1"},
    {"save-data16", "streaming/saves", "SAVE_BUFFER has data16 1"},
    {"stopped-data16", "record/instant", "STOPPED has data16 1"},
    {"started-version", "record/instant", "STARTED has version 2"},
    {"started-data64", "record/instant", "STARTED has data64 1"},
    {"started-unasked", "command/initialize-only", "STARTED comes without a start"},
    {"starts-twice", "command/second-start", "STARTED comes twice"},
    {"stopped-data32", "record/instant", "STOPPED has data32 1"},
    {"stopped-data64", "record/instant", "STOPPED has data64 1"},
    {"stops-twice", "command/second-stop", "STOPPED comes without a stop"},
    {"stops-twice", "command/stop-before-start", "STOPPED comes without a stop"},
    {"saves-in-circular", "circular/wraps", "in a mode other than streaming"},
    {"saves-after-stop", "header/4-kib-streaming", "while the provider is stopped"},
    {"count-skips", "streaming/saves", "wrap count 2, not 1"},
    {"count-repeats-0", "streaming/saves", "wrap count 0, not 1"},
    {"count-from-1", "streaming/saves", "wrap count 1, not 0"},
    {"count-outlives-clear", "restart/entire/saves", ", not 0"},
    {"count-outlives-clear", "restart/nondurable/saves", ", not 0"},
    {"durable-under-16", "streaming/saves", "durable end 8, not"},
    {"durable-over-size", "streaming/saves", "durable end 4104, not"},
    {"durable-unaligned", "streaming/saves", "durable end 132, not"},
    {"durable-shrinks", "streaming/saves", "durable end 16, after 136"},
    {"bad-header-at-save", "streaming/saves", "the buffer's version is 1"},
    {"saves-at-once", "streaming/reply-withheld", "before the reply to that with count 0"},
    {"never-reads-fifo", "streaming/saves", "BUFFER_SAVED lies unread"},
    {"closes-fifo", "record/instant", "the provider closed the FIFO"},
    {"closes-channel", "record/instant", "the provider closed its connection"},
};

static const struct fault faults_without_a_crash[] = {
    {"wraps-unpublished", "streaming/stop-after-switch", "the header's wrap count is 0"},
    {"leaves-stale-bytes", "restart/entire/stale-bytes-oneshot", "stale bytes follow"},
    {"leaves-stale-bytes", "restart/entire/stale-bytes-circular", "stale bytes follow"},
    {"leaves-stale-bytes", "restart/nondurable/stale-bytes-oneshot", "stale bytes follow"},
    {"loses-definitions", "restart/nondurable/few-oneshot", "undefined-"},
    {"drops-outlive-clear", "restart/entire/full-oneshot", "0 are missing, but the header counts"},
};

static const struct fault other_faults[] = {
    {"binding-version", "register/path", "REGISTER has version 2"},
    {"name-not-utf8", "register/abstract-socket", "bytes of UTF-8"},
    {"initializes-twice", "command/second-initialize", "in the second buffer"},
    {"records-when-stopped", "command/initialize-only", "although it came before START"},
    {"records-when-stopped", "restart/retain/few-circular", "although it came while stopped"},
    {"terminates-silently", "terminate/running-oneshot", "closed without STOPPED"},
    {"takes-any-count", "manager/wrong-count", "before the reply"},
    {"bad-magic", "header/4-kib-oneshot", "the magic is"},
    {"controller-mode", "header/4-kib-circular", "has mode 2, but INITIALIZE gave 1"},
    {"halves-too-large", "header/12-kib-streaming", "but the total is 12288"},
    {"reserved-used", "header/unused-fields-oneshot", "a reserved word is not zero"},
    {"wraps-in-oneshot", "header/unused-fields-oneshot", "oneshot mode never wraps"},
    {"header-not-final", "record/instant", "by its header the buffer is empty"},
    {"no-initialization", "record/instant", "no initialization record"},
    {"writes-metadata", "record/instant", "a metadata record"},
    {"wrong-name", "record/instant", "expected \"step\", got \"stop\""},
    {"wrong-id", "record/counter", "event 1 has the id 2"},
    {"wrong-tick-rate", "record/monotonic-clock", "on CLOCK_MONOTONIC"},
    {"drops-uncounted", "oneshot/fills", "the header counts 0 as dropped"},
    {"drops-uncounted", "streaming/reply-withheld", "the header counts 0 as dropped"},
    {"drops-uncounted", "drop/oversized-circular", "3 are missing"},
    {"drops-uncounted", "drop/threads-oneshot", "the header counts 0 as dropped"},
    {"never-switches", "circular/wraps", "the last event, 4096, is missing"},
    {"end-inside-record", "circular/wraps", "passes its region's end"},
    {"overwrites-unsaved", "streaming/reply-withheld", "changed before BUFFER_SAVED"},
    {"durable-behind", "streaming/new-definitions", "undefined-"},
    {"durable-overflows", "drop/durable-full-circular", "the end of the durable region"},
    {"always-clears", "restart/retain/few-oneshot", "10 of 20 events are missing"},
    {"never-clears", "restart/entire/few-streaming", "although the buffer was cleared"},
    {"ignores-patterns", "category/empty-pattern", "its category \"gfx\" is off"},
    {"always-prefix", "category/equal", "its category \"gfx.draw\" is off"},
    {"ignores-case", "category/upper-case", "its category \"gfx\" is off"},
    {"few-patterns", "category/5000-patterns", "2 of 4 events are missing"},
    {"ignores-more-patterns", "category/additional", "2 of 6 events are missing"},
    {"keeps-more-patterns", "category/additional", "its category \"net\" is off"},
    {"categories-number", "known/each-state", "is answered with the number 0"},
    {"knows-no-category", "known/described", "not among the 0 known"},
    {"alert-unpadded", "alert/names-oneshot", "after the end of its name"},
    {"alert-cut", "alert/too-long", "an alert of 15 bytes"},
};

/* These show as a wait that never ends. */
static const struct fault omissions[] = {
    {"never-saves", "streaming/saves", "timed out"},
    {"blocks-writer", "streaming/reply-withheld", "timed out"},
    {"keeps-fifo", "terminate/stopped", "timed out"},
    {"takes-any-packet", "manager/data16", "timed out"},
    {"ignores-closed-fifo", "manager/closes-fifo", "timed out"},
};

static void check_faults(const struct fault *faults, size_t count, const char *timeout) {
    for (const struct fault *fault = faults; fault < faults + count; fault++) {
        expect(CONFORM("provider", "--timeout", "100", "--case", fault->case_name, "--", PLAIN), 0,
               "1 passed, 0 failed", "");
        struct run run = CONFORM("provider", "--timeout", timeout, "--case", fault->case_name, "--",
                                 PLAIN, fault->name);
        assert_status(run, 1);
        assert_contains(run.out, "0 passed, 1 failed");
        assert_contains(run.out, fault->message);
        run_free(&run);
    }
}

#define CHECK_FAULTS(faults, timeout) check_faults(faults, COUNT_OF(faults), timeout)

static void each_violation_of_the_protocol_is_caught(void **state) {
    (void)state;
    CHECK_FAULTS(violations, "100");
}

static void each_fault_of_fuchsias_engine_is_caught(void **state) {
    (void)state;
    CHECK_FAULTS(faults_without_a_crash, "100");
}

static void each_other_fault_is_caught(void **state) {
    (void)state;
    CHECK_FAULTS(other_faults, "100");
}

static void each_omission_is_caught(void **state) {
    (void)state;
    CHECK_FAULTS(omissions, "0.3");
}

static void a_kill_is_graded_only_after_the_promise(void **state) {
    (void)state;
    expect(CONFORM("provider", "--timeout", "100", "--case", "kill", "--", PLAIN), 1,
           "0 passed, 0 failed, 9 unsupported", "");
    expect(CONFORM("provider", "--timeout", "100", "--case", "kill", "--", PLAIN, "false-promise"),
           1, "0 passed, 9 failed", "");
}

static void a_wrap_count_does_not_move_the_oneshot_region(void **state) {
    (void)state;
    expect(CONFORM("provider", "--timeout", "100", "--case", "restart/*/stale-bytes-oneshot", "--",
                   PLAIN, "wraps-in-oneshot"),
           0, "2 passed, 0 failed", "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_violation_of_the_protocol_is_caught),
        cmocka_unit_test(each_fault_of_fuchsias_engine_is_caught),
        cmocka_unit_test(each_other_fault_is_caught),
        cmocka_unit_test(each_omission_is_caught),
        cmocka_unit_test(a_kill_is_graded_only_after_the_promise),
        cmocka_unit_test(a_wrap_count_does_not_move_the_oneshot_region),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
