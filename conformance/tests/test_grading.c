/* What an answer may look like, and what a declaration changes. */
#include <stdio.h>

#include "core/array.h"
#include "harness.h"

#define WHO "\"pid\": 10, \"tid\": 11, \"category\": \"gfx\", \"name\": \"draw frame\""
#define INSTANT(rest) "{\"type\": \"instant\", \"ts\": 100, " WHO rest "}\n"
#define WITH_VALUE(rest) INSTANT(", \"args\": [{\"name\": \"arg1\", " rest "}]")
#define PASSED "1 passed"

static struct run answer(const char *declaration, const char *name, const char *output) {
    write_text("declared.json", declaration);
    write_text("answer", output);
    return CONFORM("reader", "--declare", "declared.json", "--case", name, "--", "cat", "answer");
}

static void an_answer_may_be_spelled_in_many_ways(void **state) {
    (void)state;
    expect(answer("{}", "basic/instant", INSTANT("")), 0, PASSED, "");
    expect(answer("{}", "basic/instant", "\xef\xbb\xbf" INSTANT("")), 0, PASSED, "");
    expect(answer("{}", "basic/instant",
                  "\r\n{\"type\": \"later\"}\r\n{\"type\": \"unknown_event\"}\n{\"type\": "
                  "\"provider_info\"}\n " INSTANT(
                      ", \"more\": 1, \"extra\": \"00\", \"args\": [{\"type\": \"unknown\"}]")),
           0, PASSED, "");
    expect(answer("{}", "basic/instant",
                  INSTANT(", \"incomplete\": false") INSTANT(", \"incomplete\": true")),
           0, PASSED, "");
    expect(answer("{}", "value/uint64/max",
                  WITH_VALUE("\"type\": \"uint64\", \"value\": 18446744073709551615")),
           0, PASSED, "");
    expect(answer("{}", "value/double/nan",
                  WITH_VALUE("\"type\": \"double\", \"value\": \"NaN:fff8000000000001\"")),
           0, PASSED, "");
}

static void a_wrong_answer_names_the_first_difference(void **state) {
    static const char *const wrong[][3] = {
        {"basic/instant", INSTANT("") INSTANT(""), "record 2 (instant), not expected"},
        {"basic/instant", INSTANT("") "done\n", "output line 2: expected one JSON object"},
        {"basic/instant", "{\"type\": \"instant\"}", "key \"ts\": missing"},
        {"basic/instant", WITH_VALUE("\"type\": \"null\""), "argument \"arg1\": not expected"},
        {"basic/instant", WITH_VALUE("\"type\": \"int\""), "expected an argument type"},
        {"basic/instant", "{\"type\": \"Instant\"}", "the text form has no type \"Instant\""},
        {"basic/log", INSTANT(""), "type: expected log, got instant"},
        {"field/instant/ts-zero", INSTANT(""), "ts: expected 0, got 100"},
        {"value/int32/zero", INSTANT(""), "argument \"arg1\": missing"},
        {"value/uint64/max", WITH_VALUE("\"type\": \"uint64\", \"value\": 18446744073709551616"),
         "key \"args[0].value\""},
        {"value/double/minus-zero", WITH_VALUE("\"type\": \"double\", \"value\": 0"),
         "expected -0, got 0"},
        {"text/name/4096-bytes-inline", INSTANT(""), "(4096 and 10 bytes, alike for 0)"},
        {"basic/blob",
         "{\"type\": \"blob\", \"name\": \"draw frame\", \"blob_type\": 1, \"payload\": \"a5CA\"}",
         "got \"a5ca\""},
        {"payload/backtrace/1-frames",
         "{\"type\": \"profiler_backtrace\", \"ts\": 100, " WHO ", \"frames\": [5]}",
         "got 5 as frame 1"},
        {"provider/id-1", INSTANT(""), "key \"provider\": missing"},
    };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        expect(answer("{}", wrong[i][0], wrong[i][1]), 1, wrong[i][2], "");
    }
}

static void what_is_not_declared_is_unsupported_and_never_passed(void **state) {
    static const char *const lacking[][3] = {
        {"{\"types\": [\"log\"]}", "basic/instant", "needs the type instant"},
        {"{\"types\": [\"instant\"]}", "cut/blob/last-byte", "needs the type blob"},
        {"{\"types\": []}", "sequence/every-type", "needs a type"},
        {"{\"arg_types\": [\"bool\"]}", "value/int32/max", "needs the argument type int32"},
        {"{\"lacks\": [\"instant.tid\"]}", "field/instant/tid-64-bits", "needs the key tid"},
        {"{\"lacks\": [\"args\"]}", "value/int32/max", "needs the key args"},
        {"{\"lacks\": [\"args\"]}", "table/string/one-in-every-place", "needs the key args"},
        {"{\"lacks\": [\"category\"]}", "table/string/empty-record", "needs the key category"},
        {"{\"lacks\": [\"category\"]}", "table/string/empty-inline", "needs the key category"},
        {"{\"lacks\": [\"pid\", \"tid\"]}", "encoding/log/indexed-thread", "needs the key pid"},
        {"{\"types\": [\"instant\"]}", "time/instant/1-hz", "needs the type initialization"},
        {"{\"unsupported\": {\"b*\": \"no time\"}}", "basic/instant", "basic/instant: no time"},
    };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(lacking); i++) {
        struct run run = answer(lacking[i][0], lacking[i][1], INSTANT(""));
        assert_contains(run.out, "0 passed, 0 failed, 1 unsupported");
        expect(run, 1, lacking[i][2], "");
    }
    expect(run_script("writer", "basic/log", "exit 3"), 1, "1 unsupported", "");
}

static void a_declaration_changes_what_is_compared(void **state) {
    static const char *const answers[][3] = {
        {"{\"lacks\": [\"instant.pid\", \"tid\", \"category\", \"name\"]}", "basic/instant",
         "{\"type\": \"instant\", \"ts\": 100, \"pid\": 5}"},
        {"{\"lacks\": [\"args.type\"]}", "value/int32/minus-one", WITH_VALUE("\"value\": -1")},
        {"{\"lacks\": [\"args.type\"]}", "value/int64/minus-one", WITH_VALUE("\"value\": \"-1\"")},
        {"{\"lacks\": [\"args.type\"]}", "value/double/whole", WITH_VALUE("\"value\": 42")},
        {"{\"lacks\": [\"args.type\"]}", "value/double/minus-a-tenth",
         WITH_VALUE("\"value\": -0.1")},
        {"{\"time\": \"nanoseconds\"}", "time/instant/24-mhz",
         "{\"type\": \"instant\", \"ts\": 4167, " WHO "}"},
        {"{\"durations\": \"paired\"}", "basic/duration_begin",
         "{\"type\": \"duration_complete\", \"ts\": 100, \"end\": 115, " WHO "}"},
        {"{\"order\": \"any\"}", "dialect/padding-of-1-word",
         "{\"type\": \"instant\", \"ts\": 200, " WHO "}\n" INSTANT("")},
    };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(answers); i++) {
        expect(answer(answers[i][0], answers[i][1], answers[i][2]), 0, PASSED, "");
        expect(answer("{}", answers[i][1], answers[i][2]), 1, "1 failed", "");
    }
    expect(answer(answers[5][0], answers[5][1], "{\"type\": \"instant\", \"ts\": 4168, " WHO "}"),
           1, "ts in nanoseconds: expected 4166, got 4168", "");
    expect(answer(answers[1][0], "value/int32/zero", answers[1][2]), 1, "1 failed", "");
}

#define AT(ts) "{\"type\": \"instant\", \"ts\": " #ts ", " WHO "}\n"
#define TWO_INSTANTS "dialect/padding-of-1-word"

static void a_reader_may_rebase_and_round_its_times(void **state) {
    static const char rebased[] = "{\"time_origin\": \"earliest\"}";
    static const char origin[] = "{\"type\": \"instant\", \"ts\": 0, \"pid\": 1, \"tid\": 2, "
                                 "\"category\": \"\", \"name\": \"origin\"}\n";
    char text[500];
    (void)state;
    expect(answer(rebased, TWO_INSTANTS, AT(0) AT(100)), 0, PASSED, "");
    expect(answer(rebased, TWO_INSTANTS, AT(0) AT(101)), 1, "expected 100, got 101", "");
    expect(answer(rebased, TWO_INSTANTS, AT(7) AT(107)), 1, "expected 0, got 7", "");
    snprintf(text, sizeof text, "%s%s", origin, AT(4294967301));
    expect(answer(rebased, "field/instant/ts-33-bits", text), 0, PASSED, "");
    snprintf(text, sizeof text, "%s%s", origin, AT(5));
    expect(answer(rebased, "field/instant/ts-33-bits", text), 1, "high bits lost", "");
    /* It may count from a record that it does not show: here a begin, 15 ticks before. */
    expect(answer("{\"time_origin\": \"earliest\", \"types\": [\"duration_end\"]}",
                  "basic/duration_end", "{\"type\": \"duration_end\", \"ts\": 15, " WHO "}"),
           0, PASSED, "");
    expect(answer("{\"tick_rate\": 1000000}", "time/instant/24-mhz", AT(4)), 0, PASSED, "");
    expect(answer("{\"tick_rate\": 1000000}", "time/instant/24-mhz", AT(6)), 1, "got 6000", "");
}

static void a_reader_that_lacks_arguments_must_step_over_them(void **state) {
    static const char lacking[] =
        "{\"lacks\": [\"args\"], \"types\": [\"counter\"], \"arg_types\": []}";
    (void)state;
    expect(answer(lacking, "argument/counter/int64-inline",
                  "{\"type\": \"counter\", \"ts\": 100, \"id\": 107, " WHO "}"),
           0, PASSED, "");
    expect(answer(lacking, "argument/counter/int64-inline",
                  "{\"type\": \"counter\", \"ts\": 100, \"id\": 71, " WHO "}"),
           1, "id: expected 107", "");
}

/* The script edits the scenario on its way to a sound writer. */
static struct run written(const char *declaration, const char *name, const char *script) {
    const char *command = "sed -E \"$0\" | '" WRITER "'";
    write_text("declared.json", declaration);
    return CONFORM("writer", "--declare", "declared.json", "--case", name, "--", "sh", "-c",
                   command, script);
}

#define RATE(hz) \
    "1i {\"type\": \"initialization\", \"provider\": 0, \"ticks_per_second\": " #hz "}\n"

static void a_writer_may_have_a_clock_of_its_own(void **state) {
    static const char own[] = "{\"tick_rate\": \"own\"}";
    static const char converts[] = "{\"tick_rate\": \"own\", \"time\": \"nanoseconds\"}";
    (void)state;
    expect(written("{}", "basic/log", RATE(2900000000)), 1, "expected 100, got 34", "");
    expect(written(own, "basic/log", RATE(2900000000)), 0, PASSED, "");
    expect(written(own, "basic/log", RATE(2900000000) "s/\"100\"/101/"), 1, "got 101", "");
    expect(written(own, "time/instant/1-mhz", ""), 1, "1 unsupported", "");
    expect(written(converts, "basic/log", RATE(24000000) "s/\"100\"/2/"), 0, PASSED, "");
    expect(written(converts, "basic/log", RATE(24000000)), 1, "got 4166", "");
    expect(written("{\"time_origin\": \"earliest\"}", "basic/log", "s/\"100\"/0/"), 0, PASSED, "");
}

#define OWN(name)                                                                                  \
    "{\"type\": \"log\", \"provider\": 0, \"ts\": 1, \"pid\": 1, \"tid\": 1, \"message\": \"" name \
    "\"}\n"

static void a_library_may_add_what_it_declares(void **state) {
    static const char adds[] =
        "{\"adds\": [{\"type\": \"log\", \"message\": \"flush *\", \"tid\": 1}]}";
    static const char any_log[] = "{\"adds\": [{\"type\": \"log\"}], \"order\": \"any\"}";
    (void)state;
    expect(written(adds, "basic/log", "1i " OWN("flush 1") "$a " OWN("flush 2")), 0, PASSED, "");
    expect(written(adds, "basic/log", "1i " OWN("other")), 1, "log record: not expected", "");
    expect(written(any_log, "basic/log", "$a " OWN("other")), 0, PASSED, "");
    expect(written(any_log, "basic/log", "p"), 1, "log record: repeated", "");
    expect(written(any_log, "basic/log", "s/draw/drew/"), 1, "message: expected", "");
    expect(written(adds, "limit/arguments/16-in-instant", "2d; $a " OWN("flush 1")), 1,
           "silently dropped", "");
}

static void a_wrong_declaration_is_refused(void **state) {
    static const char *const wrong[][2] = {
        {"{\"typs\": []}", "did you mean \"types\"?"},
        {"{\"types\": [\"instnt\"]}", "did you mean \"instant\"?"},
        {"{\"lacks\": [\"log.category\"]}", "unknown name \"log.category\""},
        {"{\"types\": \"instant\"}", "takes an array of strings"},
        {"{\"time\": \"ns\"}", "takes \"ticks\" or \"nanoseconds\""},
        {"{\"unsupported\": [\"a\"]}", "patterns and reasons"},
        {"{\"name\": 1}", "takes a string"},
        {"{\"tick_rate\": 0}", "or a number of ticks per second"},
        {"{\"adds\": [{}]}", "is a type of line"},
        {"{\"adds\": [{\"type\": \"log\", \"name\": \"a\"}]}", "log has none called \"name\""},
        {"[]", "is not one JSON object"},
        {"", "is not one JSON object"},
    };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        expect(answer(wrong[i][0], "basic/instant", ""), 2, "", wrong[i][1]);
    }
}

#define LIMIT "limit/arguments/16-in-instant"

static void a_writer_may_refuse_only_cleanly_and_at_a_limit(void **state) {
    (void)state;
    expect(run_script("writer", LIMIT, "exit 1"), 0, PASSED, "");
    expect(run_script("writer", "basic/log", "exit 1"), 1, "that the format can hold", "");
    expect(run_script("writer", LIMIT, "'" WRITER "' | head -c 20; exit 1"), 1, "left a faulty",
           "");
    expect(run_script("writer", LIMIT, "true"), 1, "not-a-trace", "");
}

#define EDITED(script) "sed '" script "' | '" WRITER "'"

static void a_silent_loss_at_a_limit_is_no_pass(void **state) {
    (void)state;
    expect(run_script("writer", LIMIT, EDITED("2d")), 1, "observed " LIMIT ": the trace is sound",
           "");
    expect(run_script("writer", LIMIT, EDITED("s/{[^{]*arg3[^}]*}, //")), 1, "silently shortened",
           "");
    expect(run_script("writer", "limit/blob/70000-bytes",
                      EDITED("s/\"blob\"/\"bare_large_blob\", \"category\": \"\"/")),
           1, "silently split or moved", "");
    expect(run_script("writer", "limit/blob/70000-bytes",
                      EDITED("s/\"blob\"/\"bare_large_blob\", \"category\": \"\"/; "
                             "s/\"payload\": \"../\"payload\": \"/")),
           1, "1 failed", "");
    expect(run_script("writer", LIMIT, EDITED("2,3d")), 1, "1 failed", "");
    expect(run_script("writer", "limit/threads/256", EDITED("256d")), 1, "1 failed", "");
}

static void what_is_left_after_a_refusal_must_be_right(void **state) {
    (void)state;
    expect(run_script("writer", LIMIT, EDITED("3d")), 0, PASSED, "");
    expect(run_script("writer", LIMIT, EDITED("1s/gfx/gfy/")), 1, "left a faulty", "");
}

static void a_reader_may_lose_an_unassigned_value_but_not_change_it(void **state) {
    static const char name[] = "unassigned/context_switch/outgoing_state";
    (void)state;
    expect(run_script("reader", name, "exit 1"), 0, PASSED, "");
    expect(run_script("reader", name, "'" READER "' | sed /15,/d"), 1, "silently dropped", "");
    expect(run_script("reader", name, "'" READER "' | sed s/15,/7,/"), 1, "expected 15, got 7", "");
}

static void a_writer_may_choose_its_provider_and_rate(void **state) {
    (void)state;
    expect(run_script("writer", "basic/log", EDITED("s/\"provider\": 0/\"provider\": 4/")), 0,
           PASSED, "");
    expect(run_script("writer", "time/instant/1-mhz", EDITED("1d; s/\"100\"/100000/")), 0, PASSED,
           "");
    expect(run_script("writer", "time/instant/1-mhz", EDITED("1d")), 1, "expected 100000, got 100",
           "");
}

static void an_unassigned_number_is_not_graded(void **state) {
    (void)state;
    expect(CONFORM("reader", "--case", "*/other-255", "--case", "*/unassigned-*", "--", "false"), 1,
           "0 passed, 0 failed, 0 unsupported, 3 observed", "");
    expect(run_script("writer", "kernel-object/other-255", "exit 1"), 1, "1 observed", "");
}

static struct run exit_only(const char *name, const char *script) {
    return CONFORM("reader", "--exit-only", "--case", name, "--", "sh", "-c", script);
}

static void exit_only_needs_no_adapter(void **state) {
    (void)state;
    expect(CONFORM("reader", "--exit-only", "--case", "*/log/*", "--", FXTLINT, "{}"), 0,
           " 0 failed, 0 unsupported", "");
    expect(exit_only("basic/log", "cmp {} - && test -s {}"), 0, PASSED, "");
    expect(exit_only("basic/log", "exit 3"), 1, "refused a valid trace with status 3", "");
    expect(exit_only("cut/log/last-byte", "exit 65"), 0, PASSED, "");
    expect(exit_only("cut/log/last-byte", "exit 139"), 1, "crashed with status 139", "");
    expect(exit_only("unspecified/nul-in-name", "exit 2"), 1, "0 unsupported, 1 observed", "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(an_answer_may_be_spelled_in_many_ways),
        scratch_test(a_wrong_answer_names_the_first_difference),
        scratch_test(what_is_not_declared_is_unsupported_and_never_passed),
        scratch_test(a_declaration_changes_what_is_compared),
        scratch_test(a_reader_may_rebase_and_round_its_times),
        scratch_test(a_reader_that_lacks_arguments_must_step_over_them),
        scratch_test(a_writer_may_have_a_clock_of_its_own),
        scratch_test(a_library_may_add_what_it_declares),
        scratch_test(a_wrong_declaration_is_refused),
        scratch_test(a_writer_may_refuse_only_cleanly_and_at_a_limit),
        scratch_test(a_silent_loss_at_a_limit_is_no_pass),
        scratch_test(what_is_left_after_a_refusal_must_be_right),
        scratch_test(a_reader_may_lose_an_unassigned_value_but_not_change_it),
        scratch_test(a_writer_may_choose_its_provider_and_rate),
        scratch_test(an_unassigned_number_is_not_graded),
        scratch_test(exit_only_needs_no_adapter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
