/* The masks and labelled ranges that come from format.h, against the specification's own. */
#include <stdio.h>
#include <string.h>

#include "fxt/explain/describe.h"
#include "support/check.h"
#include "support/specimens.h"

static enum fxl_layout_id layout_at(const struct trace *trace, uint64_t offset) {
    const struct word *word = word_at(trace, offset);
    if (word->role == ROLE_FORMAT) {
        return word[-1].value & BIT(40) ? LAYOUT_LARGE_NAMES : LAYOUT_LARGE_METADATA;
    }
    return word->role == ROLE_RECORD ? fxl_record_layout(word->value)
                                     : fxl_argument_layout(word->value);
}

static void reserved_masks_are_the_specifications(void **state) {
    struct trace *trace = *state;
    for (size_t i = 0; i < SPECIMEN_COUNT; i++) {
        struct specimen specimen;
        make_specimen(&specimen, i);
        for (uint64_t at = put_record(trace, &specimen.record); at < trace_end(trace); at += 8) {
            const struct word *word = word_at(trace, at);
            if (word->role != ROLE_NUMBER && !is_byte_run(word)) {
                assert_int_equal(fxl_layouts[layout_at(trace, at)].reserved, word->zero_bits);
            }
        }
    }
}

/* `wanted` gives each field as its highest bit and a part of its label. */
static void expect_fields(enum fxl_layout_id layout, const char *wanted) {
    static struct fxl_draft draft;
    fxl_show_word(&draft, layout, 0, 0);
    const struct fxtlint_field *fields = draft.fields;
    for (size_t i = 0; i < draft.word.field_count; i++) {
        char high[8];
        char label[32];
        size_t skipped = (size_t)snprintf(high, sizeof high, "%d ", fields[i].high);
        size_t length = strcspn(wanted, ",");
        assert_memory_equal(wanted, high, skipped);
        (void)snprintf(label, sizeof label, "%.*s", (int)(length - skipped), wanted + skipped);
        if (!strstr(fields[i].label, label)) {
            fail_msg("%s: \"%s\" for %s", fxl_layouts[layout].label, fields[i].label, wanted);
        }
        assert_int_equal(fields[i].low, i == 0 ? 0 : fields[i - 1].high + 1);
        wanted += length + (wanted[length] ? 2 : 0);
    }
    assert_string_equal(wanted, "");
}

#define HEAD "3 type, 15 size, "

static void record_fields_are_the_specifications(void **state) {
    (void)state;
    static const struct {
        uint64_t header;
        const char *fields;
    } headers[] = {
        {0x10000, HEAD "19 metadata, 51 provider, 59 name length, 63 reserved"},
        {0x20000, HEAD "19 metadata, 51 provider, 63 reserved"},
        {0x30000, HEAD "19 metadata, 51 provider, 55 event, 63 reserved"},
        {0x40000, HEAD "19 metadata, 23 trace info, 55 magic, 63 reserved"},
        {1, HEAD "63 reserved"},
        {2, HEAD "30 index, 31 reserved, 46 length, 63 reserved"},
        {3, HEAD "23 index, 63 reserved"},
        {4, HEAD "19 event type, 23 argument, 31 thread, 47 category, 63 name"},
        {5, HEAD "31 name, 46 payload, 47 reserved, 55 blob type, 63 reserved"},
        {6, HEAD "23 process, 39 name, 43 argument, 63 reserved"},
        {7, HEAD "23 object type, 39 name, 43 argument, 63 reserved"},
        {8, HEAD "23 cpu, 27 state, 35 outgoing thread, 43 incoming thread, "
                 "51 outgoing priority, 59 incoming priority, 63 type"},
        {8 | BIT(60), HEAD "19 argument, 35 cpu, 39 state, 59 reserved, 63 type"},
        {8 | BIT(61), HEAD "19 argument, 35 cpu, 59 reserved, 63 type"},
        {9, HEAD "30 length, 31 reserved, 39 thread, 63 reserved"},
        {0x0000a, HEAD "19 type, 27 thread, 43 module, 51 name, 59 build id, 63 reserved"},
        {0x1000a, HEAD "19 type, 27 thread, 43 module, 46 flags, 63 reserved"},
        {0x2000a, HEAD "19 type, 27 thread, 35 frame, 63 reserved"},
        {11, HEAD "63 unknown"},
        {15, "3 type, 35 size, 39 large type, 43 format, 63 reserved"},
        {15 | BIT(36), "3 type, 35 size, 39 large type, 63 unknown"},
    };
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        expect_fields(fxl_record_layout(headers[i].header), headers[i].fields);
    }
    expect_fields(LAYOUT_LARGE_METADATA,
                  "15 category, 31 name, 35 argument, 43 thread, 63 reserved");
    expect_fields(LAYOUT_LARGE_NAMES, "15 category, 31 name, 63 reserved");
}

static void argument_fields_are_the_specifications(void **state) {
    (void)state;
    static const char *const fields[11] = {
        [1] = HEAD "31 name, 63 value",
        [2] = HEAD "31 name, 63 value",
        [6] = HEAD "31 name, 47 value, 63 reserved",
        [9] = HEAD "31 name, 32 value, 63 reserved",
        [10] = HEAD "31 name, 63 length",
    };
    for (size_t type = 0; type < COUNT_OF(fields); type++) {
        expect_fields(fxl_argument_layout(type),
                      fields[type] ? fields[type] : HEAD "31 name, 63 reserved");
    }
}

static void field_and_word_arithmetic_holds_at_the_edges(void **state) {
    (void)state;
    assert_int_equal(fxt_field_max(FXT_F_WORD), UINT64_MAX);
    assert_int_equal(fxt_field_max(FXT_F_ARG_BOOL), 1);
    assert_int_equal(fxt_field_get(FXT_MAGIC, FXT_F_MAGIC_NUMBER), 0x16547846);
    assert_int_equal(fxt_field_put(FXT_F_EVENT_NAME, 0xffff), BITS(48, 63));
    assert_int_equal(fxt_words_for(0), 0);
    assert_int_equal(fxt_words_for(8), 1);
    assert_int_equal(fxt_words_for(9), 2);
    assert_int_equal(fxt_words_for(UINT64_MAX), BIT(61));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TRACE_TEST(reserved_masks_are_the_specifications),
        cmocka_unit_test(record_fields_are_the_specifications),
        cmocka_unit_test(argument_fields_are_the_specifications),
        cmocka_unit_test(field_and_word_arithmetic_holds_at_the_edges),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
