/* Failures are grouped by what they share, and a known one may not become worse. */
#include "core/array.h"
#include "harness.h"
#include "support/json_pointer.h"
#include "support/text.h"

#define FILTERED(script) "'" READER "' | sed -E '" script "'"

/* The key of the one failure of an adapter that leaves this on standard error. */
static void expect_key(const char *errors, const char *ending, const char *key) {
    write_text("errors", errors);
    struct run run = CONFORM("reader", "--format", "json", "--case", "basic/log", "--", "sh", "-c",
                             "cat errors >&2; eval \"$0\"", ending);
    struct json_object *report = json_tokener_parse(run.out);
    assert_string_equal(text_at(report, "/causes/0/key"), key);
    assert_string_equal(text_at(report, "/cases/0/symptom"), key);
    json_object_put(report);
    run_free(&run);
}

#define LEAK                                                                         \
    "==7==ERROR: LeakSanitizer: detected memory leaks\n\nDirect leak of 8 byte(s)\n" \
    "    #0 0x7f01 in __interceptor_malloc ../src/libsanitizer/asan/malloc.cpp:69\n" \
    "    #1 0x5502 in new_table /src/table.c:4\n\nSUMMARY: AddressSanitizer: 8 byte(s) leaked\n"
#define OVERFLOW                                                                        \
    "==7==ERROR: AddressSanitizer: heap-buffer-overflow on address 0x6020 at pc 0x55\n" \
    "    #0 0x7f01 in __asan_memcpy (/bin/reader+0x12)\n"                               \
    "    #1 0x5502 in fxt::Reader::take(int) /src/read.cc:10:3\n"

static void a_crash_is_known_by_its_kind_and_top_frame(void **state) {
    static const char *const reports[][2] = {
        {OVERFLOW, "heap-buffer-overflow in fxt::Reader::take"},
        {LEAK, "detected memory leaks in new_table"},
        {"==7==ERROR: AddressSanitizer: SEGV on unknown address 0x0\n"
         "    #0 0x55  (/bin/reader+0x12f4)\n",
         "SEGV in reader+0x12f4"},
        {"src/read.c:10:3: runtime error: shift exponent 64 is too large\n" LEAK,
         "shift exponent N is too large in read.c"},
        {"panic: runtime error: index out of range [7] with length 3\n\ngoroutine 1 [running]:\n"
         "runtime.goPanicIndex(0x7)\n\tpanic.go:1\nexample.org/fxt.(*state).take(0xc0)\n",
         "runtime error: index out of range in fxt.(*state).take"},
        {"thread 'main' panicked at src/read.rs:10:3:\nthe len is 3 but the index is 7\n",
         "the len is N but the index is N in read.rs"},
        {"thread 'main' panicked at 'no index 7', src/read.rs:10:3\n", "no index N in read.rs"},
        {"Traceback (most recent call last):\n  File \"a.py\", line 1, in <module>\n    take()\n"
         "  File \"b.py\", line 2, in take\n    table[7]\nKeyError: 7\n",
         "KeyError in take"},
        {"Exception in thread \"main\" java.io.EOFException: 7\n\tat java.base/a.B.c(B.java:1)\n"
         "\tat fxt.Reader.take(Reader.java:2)\n",
         "java.io.EOFException in fxt.Reader.take"},
        {"RangeError: offset 7\n    at check (node:buffer:1:1)\n    at take (/a.js:2:2)\n\n"
         "Node.js v20\n",
         "RangeError: offset N in take"},
        {"x panicked at ", "panic"},
        {"Sanitizer: ", "crash"},
        {"\ngoroutine ", "panic"},
        {"Traceback (most recent call last)", "exception"},
    };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(reports); i++) {
        expect_key(reports[i][0], "exit 1", reports[i][1]);
    }
    expect_key(OVERFLOW, "kill -KILL $$", reports[0][1]);
    expect_key("", "kill -KILL $$", "crashed with signal 9");
}

static void a_refusal_is_known_by_its_innermost_reason(void **state) {
    static const char *const complaints[][2] = {
        {"", "refused"},
        {"note\nin /tmp/a.fxt: at 0x1f: bad record type 11\n\n", "refused: bad record type N"},
        {"event at 8 - can't find \"a: b\" in ff0a", "refused: can't find \"...\" in N"},
        {"unknown type: -3", "refused: unknown type: N"},
        {"stray bytes [1, 22, 3] in /tmp/x", "refused: stray bytes [N] in PATH"},
    };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(complaints); i++) {
        expect_key(complaints[i][0], "exit 1", complaints[i][1]);
    }
}

static void a_difference_is_known_by_its_field_and_shape(void **state) {
    static const char *const differences[][3] = {
        {"basic/log", FILTERED("s/draw frame/draw/"), "message: cut short"},
        {"basic/log", FILTERED("s/draw frame/&s/"), "message: too long"},
        {"basic/log", FILTERED("s/\"11\"/\"99\"/"), "tid: wrong"},
        {"value/uint64/max", FILTERED("s/18446744073709551615/4294967295/"),
         "uint64 argument: high bits lost"},
        {"value/uint64/33-bits", FILTERED("s/4294967296/4294967297/"), "uint64 argument: inexact"},
        {"text/log/multibyte", FILTERED("s/caf[^ ]*/cafe/"), "message: special character changed"},
        {"value/int32/max", FILTERED("s/arg1/other/"), "argument name: wrong"},
        {"encoding/log/indexed-thread", FILTERED("/\"log\"/d"), "log record: missing"},
        {"encoding/log/indexed-thread", FILTERED("/\"log\"/p"), "log record: repeated"},
        {"encoding/log/indexed-thread", "'" READER "' | sort", "log record: out of order"},
        {"cut/log/last-byte", "exit 1", "cut trace: whole records lost"},
    };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(differences); i++) {
        expect(run_script("reader", differences[i][0], differences[i][1]), 1, differences[i][2],
               "");
    }
}

static void each_cause_is_printed_once_with_its_smallest_case(void **state) {
    static const char two_bugs[] = FILTERED("s/\"gfx\"/\"\"/; /\"log\"/d");
    (void)state;
    struct run run = CONFORM("reader", "--case", "basic", "--", "sh", "-c", two_bugs);
    assert_int_equal(occurrences(run.out, "FAIL "), 2);
    assert_int_equal(occurrences(run.out, "  rerun "), 2);
    assert_contains(run.out, "FAIL basic/instant\n");
    expect(run, 1, "  cause       category: cut short\n  cases       13, in basic\n", "");
    run = CONFORM("reader", "-v", "--case", "basic", "--", "sh", "-c", two_bugs);
    assert_int_equal(occurrences(run.out, "FAIL "), 14);
    expect(run, 1, "CAUSE log record: missing\n  smallest    basic/log\n", "");
    run = CONFORM("reader", "--format", "json", "--case", "basic", "--", "sh", "-c", two_bugs);
    struct json_object *report = json_tokener_parse(run.out);
    assert_int_equal(length_at(report, "/causes"), 2);
    assert_int_equal(number_at(report, "/causes/0/count"), 13);
    assert_int_equal(length_at(report, "/causes/0/cases"), 13);
    assert_string_equal(text_at(report, "/causes/1/cases/0"), "basic/log");
    assert_string_equal(text_at(report, "/causes/1/kind"), "wrong");
    assert_contains(text_at(report, "/causes/1/rerun"), "--case basic/log --");
    json_object_put(report);
    run_free(&run);
}

static void leaks_do_not_bury_an_overflow(void **state) {
    static const char script[] = "'" READER "' | grep -q '\"log\"' && cat overflow >&2 ||"
                                 " cat leak >&2; exit 1";
    (void)state;
    write_text("leak", LEAK);
    write_text("overflow", OVERFLOW);
    struct run run = CONFORM("reader", "--case", "basic", "--", "sh", "-c", script);
    assert_ptr_equal(strstr(run.out, "FAIL basic/log\n"), run.out);
    expect(run, 1, "2 causes", "");
}

/* One bug shows in six types of argument, and another has nothing to do with them. */
static void symptoms_with_one_trigger_are_folded(void **state) {
    static const char script[] =
        FILTERED("/\"thread_wakeup\"/ s/\"value\": (\"?)7[0-9]/\"value\": \\15/; /\"log\"/d");
    (void)state;
    struct run run = CONFORM("reader", "--case", "argument/thread_wakeup/*-inline", "--case",
                             "basic", "--", "sh", "-c", script);
    assert_contains(run.out, "  also        ");
    assert_contains(run.out, "  they share  ");
    assert_contains(run.out, "  cause       log record: missing\n  cases       1,");
    expect(run, 1, "2 causes", "");
}

static void unrelated_symptoms_stay_apart(void **state) {
    static const char script[] =
        FILTERED("/\"log\"/d; s/\"cpu\": 2/\"cpu\": 5/; s/\"150\"/\"170\"/; s/\"a5ca/\"00ca/; "
                 "s/(\"koid\": \")1/\\19/");
    (void)state;
    expect(CONFORM("reader", "--case", "basic", "--", "sh", "-c", script), 1, "6 causes", "");
}

static struct run with_known(const char *script, const char *option) {
    static const char on_logs[] =
        "'" READER "' <{} | grep -q '\"log\"' && eval \"$0\"; '" READER "'";
    return CONFORM("reader", "--known-failures", "known", option, "--case", "basic/log", "--case",
                   "basic/blob", "--", "sh", "-c", on_logs, script);
}

static void a_known_failure_may_not_become_worse(void **state) {
    static const char crash[] = "kill -KILL $$";
    (void)state;
    expect(with_known("exit 1", "--update-known-failures"), 0, "1 added", "");
    expect(with_known("echo other words >&2; exit 1", "-j1"), 0, "(1 known)", "");
    expect(with_known(crash, "-j1"), 1, "FAIL basic/log (listed as \"refusal\", but now \"crash\")",
           "");
    expect(with_known(crash, "--format=junit"), 1, "<failure message=\"crashed with signal 9", "");
    expect(with_known("exit 0", "-j1"), 1, "but now \"wrong\"", "");
    expect(with_known(crash, "--update-known-failures"), 0, "1 added", "");
    expect(with_known(crash, "-j1"), 0, "(1 known)", "");
    expect(with_known("exit 1", "-j1"), 0, "(1 known)", "");

    write_text("known", "basic/log # ours\n");
    expect(with_known(crash, "-j1"), 0, "(1 known)", "");
    expect(with_known("exit 0", "--update-known-failures"), 0, "0 added", "");
    expect(with_known(crash, "--update-known-failures"), 0, "1 added", "");
    char *known = read_file("known", NULL);
    assert_string_equal(known, "basic/log  # crashed with signal 9 # ours\n");
    free(known);
}

static void a_listed_cut_of_an_undeclared_type_is_not_stale(void **state) {
    (void)state;
    write_text("declared.json", "{\"types\": [\"instant\"]}");
    write_text("known", "cut/blob/last-byte\n");
    expect(CONFORM("reader", "--declare", "declared.json", "--known-failures", "known", "--case",
                   "cut/blob/last-byte", "--case", "basic/instant", "--", READER),
           0, "1 passed, 0 failed (0 known), 1 unsupported", "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_crash_is_known_by_its_kind_and_top_frame),
        scratch_test(a_refusal_is_known_by_its_innermost_reason),
        scratch_test(a_difference_is_known_by_its_field_and_shape),
        scratch_test(each_cause_is_printed_once_with_its_smallest_case),
        scratch_test(leaks_do_not_bury_an_overflow),
        scratch_test(symptoms_with_one_trigger_are_folded),
        scratch_test(unrelated_symptoms_stay_apart),
        scratch_test(a_known_failure_may_not_become_worse),
        scratch_test(a_listed_cut_of_an_undeclared_type_is_not_stale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
