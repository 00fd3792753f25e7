#include <stdio.h>

#include "core/array.h"
#include "helpers.h"
#include "support/text.h"
#include "text/encode.h"
#include "text/parse.h"

/* The JSON here is written with ` for ", to stay readable. */
#define EVENT_START "{`type`: `instant`, `pid`: `1`, `tid`: `2`, `category`: ``, "
#define WITH_TS(ts) EVENT_START "`name`: `a`, `ts`: " ts "}"
#define WITH_NAME(name) EVENT_START "`ts`: `1`, `name`: " name "}"
#define WITH(keys) EVENT_START "`ts`: `1`, `name`: `a`, " keys "}"
#define WITH_VALUE(type, value) \
    WITH("`args`: [{`name`: `n`, `type`: `" type "`, `value`: " value "}]")
#define RAW "{`type`: `raw`, `byte_order`: `little`}\n"

static char *quoted(const char *text) {
    return with_quotes(text, '`');
}

static struct fxt_text_buffer encode_quoted(const char *text) {
    char *json = quoted(text);
    struct fxt_text_buffer trace = encoded(json, strlen(json));
    free(json);
    return trace;
}

static void assert_refused(const char *text, enum fxt_text_status status, const char *message) {
    char *json = quoted(text);
    char *wanted = quoted(message);
    struct fxt_text_buffer trace = {0};
    char failure[512];
    require(fxt_text_encode(json, strlen(json), fxt_text_append, &trace, failure, sizeof failure) ==
                status,
            "%.200s gave \"%s\"", json, failure);
    assert_contains(failure, wanted);
    free(trace.data);
    free(wanted);
    free(json);
}

/* clang-format off */
static const char *const spellings[][2] = {
    {WITH_TS("18446744073709551615"), "`ts`: `18446744073709551615`"},
    {WITH_TS("9007199254740993"), "`ts`: `9007199254740993`"},
    {WITH_TS("9007199254740993E0"), "`ts`: `9007199254740993`"},
    {WITH_TS("`0xFf`"), "`ts`: `255`"},
    {WITH_TS("1.50e3"), "`ts`: `1500`"},
    {WITH_TS("1500.0"), "`ts`: `1500`"},
    {WITH_TS("15000E-1"), "`ts`: `1500`"},
    {WITH_TS("0e999999999999999999999"), "`ts`: `0`"},
    {WITH_VALUE("int64", "-9223372036854775808"), "`value`: `-9223372036854775808`"},
    {WITH_VALUE("int32", "`-2147483648`"), "`value`: -2147483648}"},
    {WITH_VALUE("double", "-0"), "`value`: -0.0}"},
    {WITH_VALUE("double", "7"), "`value`: 7.0}"},
    {WITH_VALUE("double", "100000000000000000000"), "`value`: 1e+20}"},
    {WITH_VALUE("double", "0.30000000000000004"), "`value`: 0.30000000000000004}"},
    {WITH_VALUE("double", "`NaN:7FF0000000000001`"), "`value`: `NaN:7ff0000000000001`"},
    {WITH_VALUE("blob", "`0A ff`"), "`value`: `0aff`"},
    {WITH_VALUE("blob", "{`repeat`: `0102`, `length`: 3}"), "`value`: `010201`"},
    {WITH_NAME("`\\ud836\\udc00\\u00e9\\/`"), "`name`: `\xf0\x9d\xa0\x80\xc3\xa9/`"},
    {WITH_NAME("`a\\u0000b\\u001b\\u202e`"), "`name`: `a\\u0000b\\u001b\\u202e`"},
    {WITH_NAME("{`hex`: `6869`}"), "`name`: `hi`"},
    {WITH("`args`: [{`type`: `null`, `name`: `n`}]"), "{`name`: `n`, `type`: `null`, `value`: null}"},
    {WITH("`#`: 1, `#`: [2], `\\u0070rovider`: 7"), "{`type`: `instant`, `provider`: 7,"},
    {WITH("`provider`: 7") "\n" WITH_TS("5"), "`provider`: 7, `ts`: `5`"},
    {WITH("`extra`: `0000000000000002`"), "`extra`: `0000000000000002`"},
};

static const char *const refusals[][2] = {
    {"\n\r\n" WITH_TS("`x`"), "line 3, key `ts`: expected an integer from 0 to 18446744073709551615, found `x`"},
    {WITH_TS("18446744073709551616"), "to 18446744073709551615, found 18446744073709551616"},
    {WITH_TS("-1"), "key `ts`: expected an integer"},
    {WITH_TS("1.5"), "key `ts`: expected an integer"},
    {WITH_TS("1.0000000000000000001"), "key `ts`: expected an integer"},
    {WITH_TS("1.8e19"), "key `ts`: expected plain digits"},
    {WITH_TS("`1\\u0000`"), "key `ts`: expected an integer"},
    {WITH_TS("``"), "key `ts`: expected an integer"},
    {WITH_TS("null"), "key `ts`: expected an integer"},
    {WITH_TS("true"), "key `ts`: expected an integer"},
    {WITH_TS("01"), "key `ts`: not a JSON value"},
    {WITH_TS("1."), "key `ts`: not a JSON value"},
    {WITH_TS("1 2"), "key `ts`: not JSON: expected a comma"},
    {WITH_TS("1,"), "key `ts`: a comma with nothing after it"},
    {WITH_TS("1 /* c */"), "key `ts`: not JSON: expected a comma"},
    {WITH_TS("1") " {}", "text after the object"},
    {WITH("`ts`: `2`"), "key `ts`: given twice"},
    {WITH("`t\\u0073`: `2`"), "key `ts`: given twice"},
    {WITH("`args\\u0000x`: []"), "a NUL in the key"},
    {WITH("`colour\\u001b`: 1"), "key `colour\\x1b`: unknown key; `instant` has provider, ts, pid,"},
    {WITH("`thread_ref`: 1"), "key `thread_ref`: this key belongs to the raw form"},
    {WITH("`args`: {}"), "key `args`: expected an array"},
    {WITH("`args`: [1]"), "key `args[0]`: expected an object"},
    {WITH("`args`: [0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0]"), "key `args`: has 16 items, but the format holds at most 15"},
    {WITH("`extra`: `02`"), "key `extra`: expected a string of 16 hexadecimal digits"},
    {WITH_NAME("'a'"), "key `name`: not a JSON value"},
    {WITH_NAME("`\\ud800`"), "key `name`: a lone surrogate"},
    {WITH_NAME("`\\udc00\\udc00`"), "key `name`: a lone surrogate"},
    {WITH_NAME("`\xe9`"), "key `name`: not UTF-8"},
    {WITH_NAME("`\t`"), "key `name`: a control character"},
    {WITH_NAME("{`hex`: `ff`}"), "key `name`: a string that is not UTF-8"},
    {WITH_NAME("{`ref`: 1}"), "key `name`: a reference belongs to the raw form"},
    {WITH_NAME("{`repeat`: `a`, `length`: 32768}"), "key `name`: has 32768 bytes"},
    {WITH_NAME("{`repeat`: ``, `length`: 1}"), "key `name`: the pattern to repeat is empty"},
    {WITH_NAME("null"), "key `name`: expected a string"},
    {WITH_VALUE("int32", "2147483648"), "key `args[0].value`: expected an integer from -2147483648 to 2147483647"},
    {WITH_VALUE("int64", "-9223372036854775809"), "key `args[0].value`: expected an integer"},
    {WITH_VALUE("double", "NaN"), "key `value`: not a JSON value (put NaN and Infinity in quotes)"},
    {WITH_VALUE("double", "1e999"), "key `args[0].value`: expected a number in the range"},
    {WITH_VALUE("double", "1e-999"), "key `args[0].value`: expected a number in the range"},
    {WITH_VALUE("double", "`NaN:0000000000000001`"), "key `args[0].value`: expected a number,"},
    {WITH_VALUE("bool", "1"), "key `args[0].value`: expected true or false"},
    {WITH_VALUE("blob", "`abc`"), "key `args[0].value`: expected a string of 2 hexadecimal"},
    {WITH_VALUE("string", "{`hex`: `ff`}"), "key `args[0].value`: a string that is not UTF-8"},
    {WITH_VALUE("float", "1"), "key `args[0].type`: expected a type of argument"},
    {"{`type`: `instant`}", "key `ts`: missing"},
    {"{}", "key `type`: missing"},
    {"{`type`: `magic`}", "key `type`: this type belongs to the raw form"},
    {"{`type`: `initialization`, `ticks_per_second`: 0}", "key `ticks_per_second`: tick rate 0"},
    {"{`type`: `log`, `ts`: 1, `pid`: 1, `tid`: 2, `message`: {`repeat`: `a`, `length`: 32745}}", "key `message`: does not fit"},
    {WITH_VALUE("blob", "{`repeat`: `00`, `length`: 32737}"), "key `args`: does not fit"},
    {"{`type`: `unknown`, `header`: `0000000000000024`}", "key `header`: "},
    {"[]", "expected one JSON object a line"},
    {"{\n`type`: `log`}", "line 1: the object does not end on this line"},
    {"\xff\xfe{", "UTF-16"},
    {RAW WITH("`provider`: 1"), "line 2, key `provider`: in the raw form"},
    {RAW WITH("`thread_ref`: 1"), "key `pid`: the thread is already given"},
    {RAW WITH("`keep`: 41"), "key `keep`: the record has only 40 bytes"},
    {RAW WITH("`patch`: [{`word`: 5, `low`: 0, `high`: 0, `value`: 0}]"), "key `patch[0].word`"},
    {RAW WITH("`patch`: [{`word`: 0, `low`: 1, `high`: 0, `value`: 0}]"), "key `patch[0].high`"},
    {RAW WITH("`patch`: [{`word`: 0, `low`: 0, `high`: 1, `value`: 4}]"), "key `patch[0].value`"},
    {RAW WITH_NAME("{`repeat`: `a`, `length`: 32767}"), "is 4100, but the format holds at most 4095"},
    {RAW "{`type`: `string`, `index`: 2, `through`: 1, `text`: ``}", "key `through`"},
};
/* clang-format on */

static void other_spellings_give_the_right_value(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        struct fxt_text_buffer trace = encode_quoted(spellings[i][0]);
        struct fxt_text_buffer dump = dumped(trace, FXT_TEXT_RESOLVED, NULL);
        char *wanted = quoted(spellings[i][1]);
        assert_contains((char *)dump.data, wanted);
        free(wanted);
        free(dump.data);
        free(trace.data);
    }
}

static void refusals_name_the_line_and_the_key(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(refusals); i++) {
        assert_refused(refusals[i][0], FXT_TEXT_INVALID, refusals[i][1]);
    }
}

static void raw_lines_give_words_worked_out_from_the_specification(void **state) {
    (void)state;
    static const char expected[] = "\x00\x16\x54\x78\x46\x04\x00\x10"
                                   "\x80\x02\x00\x03\x01\x14\x00\x54"
                                   "\x00\x00\x00\x00\x00\x00\x03\xe8"
                                   "hi\0\0\0\0\0\0"
                                   "\xff\xff\xff\xfe\x00\x00\x00\x11"
                                   "\x00\x00\x00\x00\x00\x00\x05\xdc"
                                   "\xa0\x00\x00\x00";
    struct fxt_text_buffer trace = encode_quoted(
        "{`type`: `raw`, `byte_order`: `big`}\n{`type`: `magic`}\n"
        "{`type`: `duration_complete`, `ts`: 1000, `end`: 1500, `thread_ref`: 1, `name`: `hi`, "
        "`category`: {`ref`: 3}, `args`: [{`name`: ``, `type`: `int32`, `value`: -2}]}\n"
        "{`type`: `padding`, `keep`: 4, `patch`: [{`word`: 0, `low`: 60, `high`: 63, `value`: "
        "10}]}");
    assert_int_equal(trace.length, sizeof expected - 1);
    assert_memory_equal(trace.data, expected, trace.length);
    free(trace.data);
}

static void line_endings_and_pieces_do_not_matter(void **state) {
    (void)state;
    struct fxt_text_buffer plain = encode_quoted(WITH_TS("1") "\n" WITH_TS("2") "\n" WITH_TS("3"));
    char *text =
        quoted("\xef\xbb\xbf" WITH_TS("1") "\r\n\r\n \t" WITH_TS("2") " \r" WITH_TS("3") "\n\n");
    struct fxt_text_buffer trace = {0};
    struct fxt_text_encoder *encoder = fxt_text_encoder_new(fxt_text_append, &trace);
    for (const char *at = text; *at; at++) {
        assert_int_equal(fxt_text_encoder_push(encoder, at, 1), FXT_TEXT_OK);
    }
    assert_int_equal(fxt_text_encoder_finish(encoder), FXT_TEXT_OK);
    assert_same(trace, plain, "the trace");
    assert_int_equal(fxt_text_encoder_push(encoder, "x\n", 2), FXT_TEXT_INVALID);
    assert_contains(fxt_text_encoder_failure(encoder), "line 6:");
    fxt_text_encoder_free(encoder);
    free(trace.data);
    free(text);
    free(plain.data);
}

/* A comment of `count` items, each `item`, between `open` and `close`. */
static enum fxt_text_status parse_repeated(const char *open, const char *item, size_t count,
                                           const char *close) {
    struct fxt_text_buffer text = {0};
    for (size_t i = 0; i < count + 2; i++) {
        const char *part = i == 0 ? open : item;
        part = i > count ? close : part;
        assert_true(fxt_text_append(&text, (const uint8_t *)part, strlen(part)));
    }
    struct fxt_text_reader *reader = fxt_text_reader_new();
    struct fxt_text_line line;
    enum fxt_text_status status = fxt_text_parse(reader, (char *)text.data, text.length, &line);
    fxt_text_reader_free(reader);
    free(text.data);
    return status;
}

static void limits_hold_exactly(void **state) {
    (void)state;
    const size_t items = FXT_TEXT_MAX_VALUES - 3; /* besides the object, the array and the last */
    assert_int_equal(parse_repeated("{\"#\": [", "-0,", items, "0]}"), FXT_TEXT_OK);
    assert_int_equal(parse_repeated("{\"#\": [", "-0,", items + 1, "0]}"), FXT_TEXT_LIMIT);
    assert_int_equal(parse_repeated("{", "\"#\":0,", FXT_TEXT_MAX_KEYS - 1, "\"#\":0}"),
                     FXT_TEXT_OK);
    assert_int_equal(parse_repeated("{", "\"#\":0,", FXT_TEXT_MAX_KEYS, "\"#\":0}"),
                     FXT_TEXT_LIMIT);
    assert_int_equal(parse_repeated("{\"#\": ", "[", 7, "]]]]]]]}"), FXT_TEXT_OK);
    assert_int_equal(parse_repeated("{\"#\": ", "[", 8, "]]]]]]]]}"), FXT_TEXT_LIMIT);
    assert_refused(RAW "{`type`: `bytes`, `bytes`: {`repeat`: `00`, `length`: 536870913}}",
                   FXT_TEXT_LIMIT, "line 2, key `bytes`: the line's values are over the limit");
}

static void a_line_becomes_a_record(void **state) {
    (void)state;
    char *text = quoted(WITH_VALUE("string", "`v`"));
    struct fxt_text_reader *reader = fxt_text_reader_new();
    struct fxt_text_line line;
    assert_int_equal(fxt_text_parse(reader, "{", 1, &line), FXT_TEXT_INVALID);
    assert_int_equal(fxt_text_parse(reader, text, strlen(text), &line), FXT_TEXT_OK);
    assert_int_equal(line.content, FXT_TEXT_RECORD);
    assert_int_equal(line.record.kind, FXT_KIND_EVENT);
    assert_int_equal(line.record.thread.tid, 2);
    assert_int_equal(line.record.argument_count, 1);
    assert_int_equal(line.record.arguments[0].as.string.length, 1);
    assert_memory_equal(line.record.arguments[0].as.string.text, "v", 1);
    fxt_text_reader_free(reader);
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(other_spellings_give_the_right_value),
        cmocka_unit_test(refusals_name_the_line_and_the_key),
        cmocka_unit_test(raw_lines_give_words_worked_out_from_the_specification),
        cmocka_unit_test(line_endings_and_pieces_do_not_matter),
        cmocka_unit_test(limits_hold_exactly),
        cmocka_unit_test(a_line_becomes_a_record),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
