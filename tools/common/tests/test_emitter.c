#include "common/emitter.h"
#include "support/testing.h"

static void values_get_their_commas_quotes_and_line_breaks(void **state) {
    (void)state;
    char *written = NULL;
    size_t size = 0;
    struct emitter json = {.stream = open_memstream(&written, &size)};
    require(json.stream != NULL, "out of memory");
    emit_object(&json, NULL);
    emit_number(&json, "a\"", UINT64_MAX);
    emit_array(&json, "none");
    emit_end_array(&json);
    emit_array(&json, "rows");
    for (int row = 0; row < 2; row++) {
        emit_object_line(&json, 2);
        emit_bool(&json, "first", row == 0);
        emit_quoted(&json, "id", "0x%x", row + 10);
        emit_end_object(&json);
    }
    emit_line_break(&json, 1);
    emit_end_array(&json);
    emit_text(&json, "missing", NULL);
    emit_sized_text(&json, "text", "\0\n", 2);
    emit_end_document(&json);
    assert_int_equal(fclose(json.stream), 0);
    assert_string_equal(written, "{\"a\\\"\": 18446744073709551615, \"none\": [], \"rows\": [\n"
                                 "  {\"first\": true, \"id\": \"0xa\"},\n"
                                 "  {\"first\": false, \"id\": \"0xb\"}\n"
                                 " ], \"missing\": null, \"text\": \"\\u0000\\n\"}\n");
    free(written);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_get_their_commas_quotes_and_line_breaks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
