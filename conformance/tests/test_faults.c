/* Each fault fails a case, for its own reason, which the same adapter passes without the fault. */
#include "core/array.h"
#include "harness.h"

struct fault {
    const char *name;
    const char *case_name;
    const char *message;
};

static const struct fault writer_faults[] = {
    {"length-in-words", "basic/instant", "nonzero-padding"},
    {"size-in-bytes", "basic/instant", "of the trace"},
    {"bool-shifted", "value/bool/true", "expected true, got false"},
    {"blob-length-shifted", "basic/blob", "undefined-string"},
    {"provider-swapped", "provider/id-1", "nonzero-padding"},
    {"event-as-section", "provider/buffer-full", "expected provider_event, got instant"},
    {"counter-id-first", "basic/counter", "record-overrun"},
    {"size-without-header", "argument/instant/int32", "argument-overrun"},
    {"size-without-value", "argument/instant/string", "argument-overrun"},
    {"no-thread-records", "basic/instant", "undefined-thread"},
    {"shared-tables", "provider/two", "undefined-"},
    {"stale-cache", "second-trace/same-records", "undefined-"},
    {"count-overflow", "limit/arguments/16-in-instant", "argument \"arg0\": missing"},
    {"index-overflow", "limit/threads/256", "reserved-bits"},
    {"index-overflow", "limit/strings/32768", "reserved-bits"},
    {"size-overflow", "limit/blob/70000-bytes", "of the trace"},
    {"size-overflow", "limit/record/long-category-and-name", "of the trace"},
    {"cuts-character", "limit/name/33000-bytes", "invalid-utf8"},
    {"evicts-category", "table/string/1100-distinct", "category: expected \"gfx\", got \"n511\""},
    {"process-as-integer", "kernel-object/thread", "expected koid, got uint64"},
    {"other-clock", "basic/duration_complete", "end: expected 150, got 1000150"},
};

static const struct fault reader_faults[] = {
    {"no-partial-record", "cut/instant/last-word", "record 1 (instant), missing"},
    {"size-0-loops", "faulty/instant/size-zero", "timed out"},
    /* Dividing by zero crashes on some processors, and gives a wrong time on others. */
    {"no-default-rate", "time/no-initialization", "FAIL"},
    {"no-default-provider", "provider/none", "crashed"},
    {"no-unknown-types", "skip/record-type/11-of-1-words", "refused a valid trace"},
    {"no-extra-words", "dialect/scope-thread", "refused a valid trace"},
    {"shared-tables", "table/string/per-provider", "expected \"string 1\", got \"string 2\""},
    {"shared-tables", "table/thread/per-provider", "pid: expected 1001, got 1002"},
    {"first-definition", "table/string/redefined", "expected \"string 2\", got \"string 1\""},
    {"no-string-records", "encoding/instant/indexed-name", "expected \"draw frame\", got \"\""},
    {"12-bit-size", "payload/bare_large_blob/32768-bytes", "refused a valid trace"},
    {"lost-after-string", "argument/instant/string-inline", "refused a valid trace"},
    {"lost-after-wakeup", "argument/thread_wakeup/weight-and-waker", "refused a valid trace"},
};

static void check_fault(const char *side, const char *adapter, const char *declaration,
                        const struct fault *fault) {
    const char *timeout = strcmp(fault->message, "timed out") == 0 ? "0.3" : "100";
    expect(CONFORM(side, "--declare", declaration, "--timeout", "100", "--case", fault->case_name,
                   "--", adapter),
           0, "1 passed, 0 failed", "");
    struct run run = CONFORM(side, "--declare", declaration, "--timeout", timeout, "--case",
                             fault->case_name, "--", adapter, fault->name);
    assert_status(run, 1);
    assert_contains(run.out, "0 passed, 1 failed");
    assert_contains(run.out, fault->message);
    run_free(&run);
}

static void each_writer_fault_is_caught(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(writer_faults); i++) {
        check_fault("writer", FAULTY_WRITER, FAULTY_WRITER_JSON, &writer_faults[i]);
    }
}

static void each_reader_fault_is_caught(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(reader_faults); i++) {
        check_fault("reader", FAULTY_READER, FAULTY_READER_JSON, &reader_faults[i]);
    }
}

static void a_random_failure_shrinks_to_its_cause(void **state) {
    (void)state;
    struct run run = CONFORM("writer", "--declare", FAULTY_WRITER_JSON, "--random", "1", "--seed",
                             "5", "--export", "out", "--", FAULTY_WRITER, "counter-id-first");
    assert_status(run, 1);
    assert_contains(run.out, " steps to 1)");
    assert_contains(run.out, "--random 1 --seed 5 --case random/5/1 --");
    run_free(&run);
    char *smallest = read_file("out/writer/random/5/1.jsonl", NULL);
    assert_contains(smallest, "{\"type\": \"counter\", \"provider\": 0,");
    assert_contains(smallest, "\"pid\": \"1\", \"tid\": \"1\", \"category\": \"\", \"name\": \"\"");
    assert_lacks(smallest, "}, {");
    assert_string_equal(strchr(smallest, '\n'), "\n");
    free(smallest);
}

static void shrinking_keeps_the_encoding_that_fails(void **state) {
    (void)state;
    struct run run = CONFORM("reader", "--declare", FAULTY_READER_JSON, "--random", "1", "--",
                             FAULTY_READER, "no-string-records");
    assert_status(run, 1);
    assert_contains(run.out, "got \"\" (shrunk from ");
    assert_contains(run.out, " steps to 1)");
    run_free(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(each_writer_fault_is_caught),
        scratch_test(each_reader_fault_is_caught),
        scratch_test(a_random_failure_shrinks_to_its_cause),
        scratch_test(shrinking_keeps_the_encoding_that_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
