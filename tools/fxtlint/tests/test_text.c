/* The exact look of a finding. */
#include "report.h"
#include "support/testing.h"

static void assert_printed(const struct fxtlint_finding *finding, const char *expected) {
    static const struct file_result file = {.path = "t.fxt"};
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    require(stream != NULL, "out of memory");
    const struct report report = {stream, palette_for(stream), false};
    text_format.finding(&report, &file, finding, GRADE_ERROR);
    assert_int_equal(fclose(stream), 0);
    assert_string_equal(text, expected);
    free(text);
}

static const struct fxtlint_rule rule = {.id = "some-rule"};

static void labels_fields_and_marks_bits(void **state) {
    (void)state;
    static const struct fxtlint_field fields[] = {
        {"type", 0, 3}, {"size", 4, 15}, {"flag", 16, 16}, {"reserved", 17, 63}};
    const struct fxtlint_word word = {"some header", UINT64_C(0x8000000700000ff1),
                                      UINT64_C(0x800000070000fff0), fields, 4};
    assert_printed(
        &(struct fxtlint_finding){&rule, 8, 24, "what", "which", "a", "b", "why", &word, NULL},
        "t.fxt: byte 24: error[some-rule]: what\n"
        "    record  at byte 8: which\n"
        "      word  0x8000000700000ff1  some header\n"
        "              ^      ^    ^^^\n"
        "            bits 0-3    type      1\n"
        "            bits 4-15   size      255 (0xff)  <- here\n"
        "            bit  16     flag      0\n"
        "            bits 17-63  reserved  70368744407040 (0x400000038000)"
        "  <- bits 32-34, 63\n"
        "  expected  a\n"
        "     found  b\n"
        "      hint  why\n\n");
}

static void shows_a_stream_as_bytes(void **state) {
    (void)state;
    static const struct fxtlint_field all = {"bytes", 0, 63};
    const struct fxtlint_word word = {"stream", UINT64_C(0x410000001b636261),
                                      UINT64_C(0x4100000000000000), &all, 1};
    assert_printed(&(struct fxtlint_finding){.rule = &rule, .message = "what", .word = &word},
                   "t.fxt: byte 0: error[some-rule]: what\n"
                   "     bytes  61 62 63 1b 00 00 00 41  |abc....A|\n"
                   "                                 ^^\n\n");
}

static void assert_located(const struct report_format *format, const struct fxtlint_place *place,
                           const char *expected) {
    static const struct file_result file = {.path = "dir/"};
    const struct fxtlint_finding finding = {rule_at(0), 8, 8, "what", .place = place};
    char text[1024] = "";
    FILE *stream = fmemopen(text, sizeof text, "w");
    assert_non_null(stream);
    format->finding(&(struct report){stream, palette_for(stream), false}, &file, &finding,
                    GRADE_ERROR);
    fclose(stream);
    if (strstr(text, expected) == NULL) {
        fail_msg("no '%s' in '%s'", expected, text);
    }
}

static void every_format_gives_the_file_line_and_call(void **state) {
    (void)state;
    const struct fxtlint_place line = {.file = "a\n/metadata", .line = 3, .column = 4};
    assert_located(&text_format, &line, "dir/a\\n/metadata: line 3, column 4: error");
    assert_located(&json_format, &line, "\"file\": \"a\\n/metadata\", \"line\": 3, \"column\": 4,");
    assert_located(&sarif_format, &line,
                   "\"dir/a%0A/metadata\"}, \"region\": {\"startLine\": 3, \"startColumn\": 4}");
    const struct fxtlint_place call = {.has_call = 1};
    assert_located(&text_format, &call, "dir/: byte 8, call 0: error");
    assert_located(&json_format, &call, "\"offset\": 8, \"call\": 0,");
    assert_located(&sarif_format, &call, "{\"record\": 8, \"call\": 0}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_gives_the_file_line_and_call),
        cmocka_unit_test(labels_fields_and_marks_bits),
        cmocka_unit_test(shows_a_stream_as_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
