#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "core/array.h"
#include "json/parse.h"

static const struct fxl_json_rules rules = {.max_depth = 4, .max_values = 12, .max_keys = 4};
static const char document[] =
    "{\"a\": [1, {\"b\\n\": -18446744073709551616e+0}, []],\r\n"
    "  \"s\": \"\\u0000\\ud83d\\ude00\\/\\\\\xc3\xa9\", \"t\": true, \"\": null}";

static void values_keep_their_text_place_and_path(void **state) {
    (void)state;
    struct fxl_arena arena = {0};
    struct fxl_json_failure failure;
    const struct fxl_json *root =
        fxl_json_parse(document, strlen(document), &rules, &arena, &failure);
    assert_non_null(root);
    assert_int_equal(root->count, 4);
    assert_int_equal(root->length, strlen(document));

    const struct fxl_json *number = fxl_json_get(fxl_json_get(root, "a")->first->next, "b\n");
    assert_true(fxl_json_is(number, FXL_JSON_NUMBER));
    assert_string_equal(number->text, "-18446744073709551616e+0");
    struct fxl_text path = {0};
    fxl_json_add_path(&path, number);
    assert_string_equal(path.data, "a[1].b\\x0a");

    const struct fxl_json *string = fxl_json_get(root, "s");
    assert_int_equal(string->length, 9);
    assert_memory_equal(string->text, "\0\xf0\x9f\x98\x80/\\\xc3\xa9", 10);
    assert_false(fxl_json_equals(string, ""));
    assert_int_equal(string->place.line, 2);
    assert_int_equal(string->place.column, 3);
    assert_true(fxl_json_is_true(fxl_json_get(root, "t")));
    assert_int_equal(fxl_json_get(root, "")->type, FXL_JSON_NULL);
    assert_null(fxl_json_get(root, "b"));
    assert_null(fxl_json_get(fxl_json_get(root, "a"), "a"));
    fxl_arena_free(&arena);
}

/* The copy has no byte to spare, so that a sanitizer sees any read past the end. */
static struct fxl_json_failure failure_of(const char *text, size_t length,
                                          struct fxl_budget *budget) {
    char *copy = malloc(length + (length == 0));
    assert_non_null(copy);
    memcpy(copy, text, length);
    struct fxl_arena arena = {.budget = budget};
    struct fxl_json_failure failure;
    if (fxl_json_parse(copy, length, &rules, &arena, &failure)) {
        fail_msg("took %.*s", (int)length, text);
    }
    fxl_arena_free(&arena);
    free(copy);
    return failure;
}

static void faults_are_named_and_placed(void **state) {
    (void)state;
    static const struct {
        const char *text;
        enum fxl_json_fault fault;
        size_t offset;
    } cases[] = {
        {" ", FXL_JSON_CUT_SHORT, 1},
        {"[1,", FXL_JSON_CUT_SHORT, 3},
        {"1 1", FXL_JSON_TEXT_AFTER, 2},
        {"[1}", FXL_JSON_SYNTAX, 2},
        {"[,1]", FXL_JSON_SYNTAX, 1},
        {"[1,\n]", FXL_JSON_SYNTAX, 4},
        {"[[] []]", FXL_JSON_SYNTAX, 4},
        {"[01]", FXL_JSON_SYNTAX, 1},
        {"[1e]", FXL_JSON_SYNTAX, 1},
        {"[nullx]", FXL_JSON_SYNTAX, 5},
        {"{1: 1}", FXL_JSON_SYNTAX, 1},
        {"{\"a\" 1}", FXL_JSON_SYNTAX, 5},
        {"{\"a\\u0000\": 1}", FXL_JSON_SYNTAX, 1},
        {"\"\\u12\"  ", FXL_JSON_SYNTAX, 1},
        {"\"\\x\"", FXL_JSON_SYNTAX, 1},
        {"\"\n\"", FXL_JSON_SYNTAX, 1},
        {"\"\xed\xa0\x80\"", FXL_JSON_NOT_UTF8, 1},
        {"\"a\\ud800\\u0041\"", FXL_JSON_LONE_SURROGATE, 2},
        {"{\"#\":1,\"b\":1,\"\\u0023\":1}", FXL_JSON_REPEATED_KEY, 13},
        {"[[[[[]]]]]", FXL_JSON_LIMIT, 5},
        {"[0,0,0,0,0,0,0,0,0,0,0,0]", FXL_JSON_LIMIT, 23},
        {"{\"a\":0,\"b\":0,\"c\":0,\"d\":0,\"e\":0}", FXL_JSON_LIMIT, 25},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct fxl_json_failure failure = failure_of(cases[i].text, strlen(cases[i].text), NULL);
        if (failure.fault != cases[i].fault || failure.place.offset != cases[i].offset) {
            fail_msg("%s: %s at %zu", cases[i].text, failure.what, failure.place.offset);
        }
    }
    struct fxl_budget none = {.limit = 1};
    assert_int_equal(failure_of("1", 1, &none).fault, FXL_JSON_NO_MEMORY);
}

static void every_cut_is_refused(void **state) {
    (void)state;
    for (size_t length = 0; length < strlen(document); length++) {
        assert_in_range(failure_of(document, length, NULL).place.offset, 0, length);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_keep_their_text_place_and_path),
        cmocka_unit_test(faults_are_named_and_placed),
        cmocka_unit_test(every_cut_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
