#include <json.h>
#include <stdio.h>

#include "source.h"

#define CHROME(...) TOOL("convert", "--to", "chrome", __VA_ARGS__)
#define ARG(name, type, value) "{'name': '" name "', 'type': '" type "', 'value': " value "}"
#define JSON(phase, ts, rest) "{'ph': '" phase "', 'ts': " ts ", 'pid': 1, 'tid': 2" rest "}"
#define NAMED(name) ", 'cat': 'c', 'name': '" name "'"

static const char every_kind[] = SOURCE_ROOT "/golden/archives/little-endian.fxt";
static const char extremes[] = SOURCE_ROOT "/golden/archives/argument-extremes.fxt";

static void assert_events(const char *source, const char *events, const char *message) {
    char document[4096];
    snprintf(document, sizeof document, "{'displayTimeUnit': 'ns', 'traceEvents': [\n%s\n]}\n",
             events);
    char *expected = with_quotes(document, '\'');
    make_input(source);
    struct run run = CHROME("in.fxt");
    assert_string_equal(run.out, expected);
    expect(run, 0, "traceEvents", message);
    free(expected);
}

/* clang-format off */

static void each_event_has_its_phase_and_exact_microseconds(void **state) {
    (void)state;
    assert_events(
        EVENT("duration_begin", 1700000000000000001, 2, "c", "a", "")
        EVENT("duration_end", 1700000000000001000, 2, "c", "a", "")
        EVENT("instant", 1, 2, "c", "a", ", 'extra': '0000000000000001'")
        EVENT("counter", 2, 2, "c", "a", ", 'id': 26, 'args': [" ARG("v", "int32", "-1") "]")
        EVENT("async_begin", 3, 2, "c", "a", ", 'id': 5")
        EVENT("async_instant", 4, 2, "c", "b", ", 'id': 5")
        EVENT("async_end", 5, 2, "c", "a", ", 'id': '18446744073709551615'")
        EVENT("flow_begin", 6, 2, "c", "a", ", 'id': 5")
        EVENT("flow_step", 7, 2, "c", "a", ", 'id': 5")
        EVENT("flow_end", 8, 2, "c", "a", ", 'id': 5")
        LINE("log", "'ts': 9, 'pid': 1, 'tid': 2, 'message': '##[error]'")
        LINE("kernel_object", "'koid': 1, 'object_type': 1, 'name': 'p'")
        LINE("kernel_object", "'koid': 2, 'object_type': 2, 'name': 't', 'args': [" ARG("process", "koid", "1") "]")
        LINE("initialization", "'provider': 2, 'ticks_per_second': 3")
        EVENT("duration_complete", 1, 2, "c", "a", ", 'provider': 2, 'end': 3"),
        JSON("B", "1700000000000000.001", NAMED("a")) ",\n"
        JSON("E", "1700000000000001.000", NAMED("a")) ",\n"
        JSON("i", "0.001", NAMED("a") ", 's': 'p'") ",\n"
        JSON("C", "0.002", NAMED("a") ", 'id': '0x1a', 'args': {'v': -1}") ",\n"
        JSON("b", "0.003", NAMED("a") ", 'id': 5") ",\n"
        JSON("n", "0.004", NAMED("b") ", 'id': 5") ",\n"
        JSON("e", "0.005", NAMED("a") ", 'id': '0xffffffffffffffff'") ",\n"
        JSON("s", "0.006", NAMED("a") ", 'id': '5'") ",\n"
        JSON("t", "0.007", NAMED("a") ", 'id': '5'") ",\n"
        JSON("f", "0.008", NAMED("a") ", 'id': '5', 'bp': 'e'") ",\n"
        JSON("i", "0.009", ", 'name': 'log', 's': 'g', 'args': {'message': '\\u0023#[error]'}") ",\n"
        "{'ph': 'M', 'pid': 1, 'name': 'process_name', 'args': {'name': 'p'}},\n"
        "{'ph': 'M', 'pid': 1, 'tid': 2, 'name': 'thread_name', 'args': {'name': 't'}},\n"
        JSON("X", "333333.333", NAMED("a") ", 'dur': 666666.667"), "");
}

static void arguments_keep_their_values(void **state) {
    (void)state;
    assert_events(
        EVENT("instant", 0, 2, "c", "a", ", 'args': [{'name': '', 'type': 'null'}, "
              ARG("u", "uint64", "'18446744073709551615'") ", " ARG("d", "double", "0.1") ", "
              ARG("whole", "double", "2") ", " ARG("s", "string", "''") ", "
              ARG("p", "pointer", "255") ", " ARG("k", "koid", "7") ", " ARG("y", "bool", "true") ", "
              ARG("b1", "blob", "'66'") ", " ARG("b2", "blob", "'666f'") ", " ARG("b4", "blob", "'666f6fff'") "]"),
        JSON("i", "0.000", NAMED("a") ", 's': 't', 'args': {'': null, 'u': 18446744073709551615, "
             "'d': 0.1, 'whole': 2.0, 's': '', 'p': '0xff', 'k': '#7', 'y': true, "
             "'b1': 'Zg==', 'b2': 'Zm8=', 'b4': 'Zm9v/w=='}"), "");
    assert_events(
        EVENT("instant", 0, 2, "c", "a", ", 'args': [" ARG("v", "int32", "1") ", " ARG("v", "int32", "2") "]"),
        JSON("i", "0.000", NAMED("a") ", 's': 't', 'args': {'v': 2}"), "1 argument left out");
    assert_events(
        EVENT("counter", 0, 2, "c", "a", ", 'id': 0, 'args': [" ARG("s", "string", "'x'") ", " ARG("v", "int32", "2") "]"),
        JSON("C", "0.000", NAMED("a") ", 'args': {'v': 2}"), "1 counter argument left out");
}

static void events_that_pair_in_fxt_pair_in_the_json(void **state) {
    (void)state;
    assert_events(
        EVENT("duration_begin", 0, 2, "c", "a", "") EVENT("duration_end", 1, 2, "c", "b", ""),
        JSON("B", "0.000", NAMED("a")) ",\n" JSON("E", "0.001", ""), "1 end written without");
    assert_events(
        EVENT("duration_begin", 0, 2, "c", "a", "") EVENT("duration_end", 1, 2, "d", "a", ""),
        JSON("B", "0.000", NAMED("a")) ",\n" JSON("E", "0.001", ", 'name': 'a'"), "1 end written without");
    assert_events(
        EVENT("flow_begin", 0, 2, "c", "a", ", 'id': 1") EVENT("flow_end", 1, 2, "c", "b", ", 'id': 1")
        EVENT("flow_begin", 2, 2, "c", "c", ", 'id': 1"),
        JSON("s", "0.000", NAMED("a") ", 'id': '1'") ",\n"
        JSON("f", "0.001", NAMED("a") ", 'id': '1', 'bp': 'e'") ",\n"
        JSON("s", "0.002", NAMED("c") ", 'id': '1'"), "1 flow event renamed");
    make_input(EVENT("instant", 0, 4294967296, "c", "a", "") EVENT("instant", 1, 4294967296, "c", "a", ""));
    expect(CHROME("in.fxt"), 0, "0.001, \"pid\": 1, \"tid\": 2147483646", "1 process or thread id over 32 bits");
}

static void a_long_flow_id_is_hexadecimal(void **state) {
    (void)state;
    assert_events(
        EVENT("flow_begin", 0, 2, "c", "a", ", 'id': '9999999999999999'")
        EVENT("flow_begin", 1, 2, "c", "a", ", 'id': '10000000000000000'"),
        JSON("s", "0.000", NAMED("a") ", 'id': '9999999999999999'") ",\n"
        JSON("s", "0.001", NAMED("a") ", 'id': '0x2386f26fc10000'"), "");
}

static void each_name_of_an_argument_is_written_once(void **state) {
    (void)state;
    assert_events(
        EVENT("counter", 0, 2, "c", "a", ", 'id': 0, 'args': [" ARG("v", "int32", "2") ", " ARG("v", "double", "'NaN'") "]"),
        JSON("C", "0.000", NAMED("a") ", 'args': {'v': 2}"), "1 counter argument left out");
    make_input(LINE("raw", "'byte_order': 'little'") "{'type': 'magic'}\n"
               LINE("string", "'index': 1, 'text': {'hex': 'ff61'}")
               LINE("string", "'index': 2, 'text': {'hex': 'fe61'}")
               EVENT("instant", 0, 2, "c", "a", ", 'args': [{'name': {'ref': 1}, 'type': 'null'}, "
                     "{'name': {'ref': 2}, 'type': 'double', 'value': 'NaN:7ff0000000000001'}]"));
    struct run run = CHROME("in.fxt");
    assert_contains(run.err, ": 1 text written with U+FFFD");
    expect(run, 1, "\"args\": {\"\xef\xbf\xbd" "a\": \"NaN\"}", ": 1 argument left out");
}

/* clang-format on */

static void what_the_form_cannot_hold_is_counted(void **state) {
    (void)state;
    struct run run = CHROME(every_kind);
    assert_contains(run.err, ": 3 scheduling records left out");
    assert_contains(run.err, ": 4 profiler records left out");
    expect(run, 0, "traceEvents", "6 blobs left out");
    expect(CHROME(extremes), 0, "\"-Infinity\"", "JSON has no infinity or NaN");
    write_text("text", "no trace at all\n");
    expect(CHROME("text", "-o", "out.json"), 2, "", "[not-a-trace]");
    expect(TOOL("convert", "--to", "svg", "text"), 2, "", "chrome");
    assert_int_equal(count_entries("."), 1);
}

static void the_output_is_json_whatever_the_trace(void **state) {
    (void)state;
    const char *const *names = STRINGS("magic-only", "unicode", "longest-strings", "unknown-types",
                                       "field-extremes", "full-string-table", "large-blobs");
    for (; *names; names++) {
        char path[4096];
        snprintf(path, sizeof path, SOURCE_ROOT "/golden/archives/%s.fxt", *names);
        struct run run = CHROME(path);
        assert_status(run, 0);
        struct json_tokener *tokener = json_tokener_new();
        json_tokener_set_flags(tokener, JSON_TOKENER_STRICT | JSON_TOKENER_VALIDATE_UTF8);
        struct json_object *document = json_tokener_parse_ex(tokener, run.out, -1);
        require(
            json_object_is_type(json_object_object_get(document, "traceEvents"), json_type_array),
            "%s gives no such JSON", *names);
        assert_int_equal(strlen(run.out), run.out_length);
        json_object_put(document);
        json_tokener_free(tokener);
        run_free(&run);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(each_event_has_its_phase_and_exact_microseconds),
        scratch_test(arguments_keep_their_values),
        scratch_test(events_that_pair_in_fxt_pair_in_the_json),
        scratch_test(a_long_flow_id_is_hexadecimal),
        scratch_test(each_name_of_an_argument_is_written_once),
        scratch_test(what_the_form_cannot_hold_is_counted),
        scratch_test(the_output_is_json_whatever_the_trace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
