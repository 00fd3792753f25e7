#include <json.h>
#include <math.h>
#include <stdio.h>

#include <fxtwriter/writer.h>

#include "core/array.h"
#include "records/flatten.h"
#include "support/testing.h"

static int set_up(void **state) {
    *state = flattener_new();
    return *state == NULL;
}

static int tear_down(void **state) {
    free(*state);
    return 0;
}

static void name(struct flattener *flat, const char *text) {
    flatten_name(flat, text, strlen(text));
}

static void assert_text(struct fxt_string string, const char *expected) {
    require(string.length == strlen(expected) && memcmp(string.text, expected, string.length) == 0,
            "\"%.*s\" is not \"%s\"", (int)string.length, string.text, expected);
}

static bool discard(void *context, const uint8_t *bytes, size_t length) {
    (void)context;
    return bytes != NULL || length == 0;
}

/* The strict writer must take the record, with the longest labels and nothing interned. */
static struct fxt_record finish(struct flattener *flat) {
    static char longest[FLAT_NAME_BYTES];
    memset(longest, 'n', sizeof longest);
    struct fxt_record record = {.kind = FXT_KIND_EVENT,
                                .name = {.text = longest, .length = sizeof longest},
                                .category = {.text = longest, .length = sizeof longest},
                                .as.event.type = FXT_EVENT_DURATION_COMPLETE};
    flatten_finish(flat, &record);
    struct fxtwriter *writer = NULL;
    const struct fxtwriter_config config = {.flush = discard, .memory_size = 1 << 16};
    assert_int_equal(fxtwriter_new(&writer, &config), FXTWRITER_OK);
    assert_int_equal(fxtwriter_provider(writer, 1, "p", 1), FXTWRITER_OK);
    require(fxtwriter_write_exact(writer, &record) == FXTWRITER_OK, "%s", fxtwriter_reason(writer));
    assert_int_equal(fxtwriter_close(writer), FXTWRITER_OK);
    return record;
}

static json_object *parse_rest(struct fxt_record record) {
    const struct fxt_argument *rest = &record.arguments[record.argument_count - 1];
    assert_text(rest->name, FLAT_REST_NAME);
    json_tokener *tokener = json_tokener_new();
    json_tokener_set_flags(tokener, JSON_TOKENER_STRICT);
    json_object *object =
        json_tokener_parse_ex(tokener, rest->as.string.text, (int)rest->as.string.length);
    json_tokener_free(tokener);
    require(object, "no JSON: %.200s", rest->as.string.text);
    return object;
}

static void fill_arguments(struct flattener *flat) {
    name(flat, "a");
    flatten_open(flat, FLAT_ARRAY);
    for (unsigned i = 0; i < FLAT_ARGUMENTS; i++) {
        flatten_unsigned(flat, i);
    }
    flatten_close(flat);
}

static void paths_are_dotted(void **state) {
    struct flattener *flat = *state;
    name(flat, "rect");
    flatten_open(flat, FLAT_STRUCTURE);
    name(flat, "size");
    flatten_open(flat, FLAT_ARRAY);
    flatten_signed(flat, -1);
    flatten_open(flat, FLAT_STRUCTURE);
    flatten_close(flat);
    flatten_close(flat);
    flatten_open(flat, FLAT_STRUCTURE);
    name(flat, "inner");
    flatten_blob(flat, UINT64_C(1) << 32);
    flatten_close(flat);
    flatten_close(flat);
    name(flat, "rect.inner");
    flatten_null(flat);
    struct fxt_record record = finish(flat);
    assert_int_equal(record.argument_count, 4);
    assert_text(record.arguments[0].name, "rect.size.0");
    assert_int_equal(record.arguments[0].as.int_value, -1);
    assert_text(record.arguments[1].name, "rect.size.1");
    assert_text(record.arguments[1].as.string, "{}");
    assert_text(record.arguments[2].name, "rect.inner");
    assert_int_equal(record.arguments[2].as.uint_value, UINT64_C(1) << 32);
    assert_text(record.arguments[3].name, "rect.inner#2");
    assert_int_equal(flattener_losses(flat)->blobs, 1);
    assert_int_equal(finish(flat).argument_count, 0);
}

static void values_past_the_fourteenth_are_json(void **state) {
    struct flattener *flat = *state;
    fill_arguments(flat);
    assert_int_equal(finish(flat).argument_count, FLAT_ARGUMENTS);
    fill_arguments(flat);
    name(flat, "b");
    flatten_open(flat, FLAT_ARRAY);
    flatten_signed(flat, INT64_MIN);
    flatten_unsigned(flat, UINT64_MAX);
    flatten_double(flat, 0.1);
    flatten_double(flat, INFINITY);
    flatten_pointer(flat, 0xab);
    flatten_bool(flat, true);
    flatten_null(flat);
    flatten_text(flat, "\"\n\xff", 3);
    flatten_close(flat);
    struct fxt_record record = finish(flat);
    assert_int_equal(record.argument_count, FXT_MAX_ARGUMENTS);
    assert_text(record.arguments[FLAT_ARGUMENTS].as.string,
                "{\"b.0\":-9223372036854775808,\"b.1\":18446744073709551615,\"b.2\":0.1,"
                "\"b.3\":\"Infinity\",\"b.4\":\"0xab\",\"b.5\":true,\"b.6\":null,"
                "\"b.7\":\"\\\"\\n\\\\xff\"}");
    assert_int_equal(flattener_losses(flat)->packed, 8);
    assert_int_equal(flattener_losses(flat)->escaped, 1);
}

static void every_value_is_kept_or_counted(void **state) {
    struct flattener *flat = *state;
    const unsigned total = 100000;
    name(flat, "v");
    flatten_open(flat, FLAT_ARRAY);
    for (unsigned i = 0; i < total; i++) {
        flatten_unsigned(flat, i);
    }
    flatten_close(flat);
    json_object *rest = parse_rest(finish(flat));
    const struct flat_losses *losses = flattener_losses(flat);
    assert_true(losses->packed > 2000);
    assert_int_equal(json_object_object_length(rest), losses->packed + 1);
    assert_int_equal(json_object_get_int(json_object_object_get(rest, FLAT_OMITTED_NAME)),
                     losses->omitted);
    assert_int_equal(FLAT_ARGUMENTS + losses->packed + losses->omitted, total);
    json_object_put(rest);
}

static void repeated_names_stay_apart_in_json(void **state) {
    struct flattener *flat = *state;
    static const char *const names[] = {"", "s", "s#3", FLAT_OMITTED_NAME};
    for (size_t kinds = 1; kinds <= 4; kinds += 3) {
        uint64_t packed = flattener_losses(flat)->packed;
        for (size_t i = 0; i < 10000; i++) {
            name(flat, names[i % kinds]);
            flatten_unsigned(flat, 0);
        }
        json_object *rest = parse_rest(finish(flat));
        assert_int_equal(json_object_object_length(rest),
                         flattener_losses(flat)->packed - packed + 1);
        assert_null(json_object_object_get(rest, "s"));
        json_object_put(rest);
    }
}

static void long_texts_and_names_are_cut_to_fit(void **state) {
    struct flattener *flat = *state;
    static const char *const fillings[] = {"aaa", "\xe2\x82\xac", "\1\1\1", "\xff\0\""};
    static char text[60000];
    for (size_t kind = 0; kind < 2 * COUNT_OF(fillings); kind++) {
        for (size_t at = 0; at < sizeof text; at++) {
            text[at] = fillings[kind / 2][at % 3];
        }
        if (kind % 2) {
            fill_arguments(flat);
        }
        uint64_t cut = flattener_losses(flat)->cut;
        for (unsigned i = 0; i < 20; i++) {
            flatten_name(flat, text, sizeof text);
            flatten_text(flat, text, sizeof text);
        }
        struct fxt_record record = finish(flat);
        json_object_put(parse_rest(record));
        assert_true(flattener_losses(flat)->cut >= cut + 2);
        if (kind % 2 == 0) {
            struct fxt_string first = record.arguments[0].as.string;
            assert_true(first.length > 20000);
            assert_memory_equal(first.text + first.length - 3, "\xe2\x80\xa6", 3);
        }
    }
}

static void what_lies_too_deep_is_counted(void **state) {
    struct flattener *flat = *state;
    for (unsigned depth = FLAT_MOST_LEVELS; depth <= FLAT_MOST_LEVELS + 2; depth += 2) {
        for (unsigned i = 0; i < depth; i++) {
            flatten_open(flat, FLAT_ARRAY);
        }
        flatten_null(flat);
        for (unsigned i = 0; i < depth; i++) {
            flatten_close(flat);
        }
    }
    name(flat, "after");
    flatten_null(flat);
    struct fxt_record record = finish(flat);
    assert_int_equal(record.argument_count, 3);
    assert_text(record.arguments[1].name, "after");
    assert_text(record.arguments[2].as.string, "{\"(omitted)\":1}");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(paths_are_dotted, set_up, tear_down),
        cmocka_unit_test_setup_teardown(values_past_the_fourteenth_are_json, set_up, tear_down),
        cmocka_unit_test_setup_teardown(every_value_is_kept_or_counted, set_up, tear_down),
        cmocka_unit_test_setup_teardown(repeated_names_stay_apart_in_json, set_up, tear_down),
        cmocka_unit_test_setup_teardown(long_texts_and_names_are_cut_to_fit, set_up, tear_down),
        cmocka_unit_test_setup_teardown(what_lies_too_deep_is_counted, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
