#include "common/escape.h"
#include "core/array.h"
#include "support/testing.h"

static void assert_writes(void (*writer)(FILE *, const char *, size_t), const char *text,
                          size_t length, const char *expected) {
    char *written = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&written, &size);
    require(stream != NULL, "out of memory");
    writer(stream, text, length);
    assert_int_equal(fclose(stream), 0);
    assert_string_equal(written, expected);
    free(written);
}

static void escapes_for_both(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"", "", "\"\""},
        {"caf\xc3\xa9 \xf0\x9f\x98\x80", "caf\xc3\xa9 \xf0\x9f\x98\x80",
         "\"caf\xc3\xa9 \xf0\x9f\x98\x80\""},
        {"\"\\", "\"\\", "\"\\\"\\\\\""},
        {"\n\r\t", "\\n\\r\\t", "\"\\n\\r\\t\""},
        {"\033[m\x7f", "\\x1b[m\\x7f", "\"\\u001b[m\\u007f\""},
        {"\xc2\x9b\xe2\x80\x8f", "\\u009b\\u200f", "\"\\u009b\\u200f\""},
        {"\xff-\xe2\x80", "\\xff-\\xe2\\x80", "\"\\ufffd-\\ufffd\\ufffd\""},
        {"\xed\xa0\x80", "\\xed\\xa0\\x80", "\"\\ufffd\\ufffd\\ufffd\""},
        {"\xc2\xa0::a", "\xc2\xa0\\x3a:a", "\"\xc2\xa0::a\""},
        {" ::error::a::b", " \\x3a:error::a::b", "\" ::error::a::b\""},
        {"# ##[x] ##vso[y]", "# \\x23#[x] \\x23#vso[y]", "\"# \\u0023#[x] \\u0023#vso[y]\""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_writes(write_terminal_text, cases[i][0], strlen(cases[i][0]), cases[i][1]);
        assert_writes(write_json_string, cases[i][0], strlen(cases[i][0]), cases[i][2]);
    }
}

static void goes_by_the_length(void **state) {
    (void)state;
    assert_writes(write_terminal_text, "a\0b\xc3\xa9", 4, "a\\x00b\\xc3");
    assert_writes(write_json_string, "a\0b##[", 5, "\"a\\u0000b##\"");
}

static void xml_holds_no_markup_and_no_line_starts_a_command(void **state) {
    (void)state;
    static const char text[] = "::<T>::a&\"\0\xef\xbf\xbe\n ::b>";
    assert_writes(write_xml_text, text, sizeof text - 1,
                  "\\x3a:&lt;T&gt;::a&amp;&quot;\\x00\\ufffe\\n ::b&gt;");
    assert_writes(write_xml_lines, text, sizeof text - 1,
                  "\\x3a:&lt;T&gt;::a&amp;&quot;\\x00\\ufffe\n \\x3a:b&gt;");
    assert_writes(write_xml_lines, NULL, 0, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(escapes_for_both),
        cmocka_unit_test(goes_by_the_length),
        cmocka_unit_test(xml_holds_no_markup_and_no_line_starts_a_command),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
