/* The columns of a kind's row agree with each other. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "core/reporter.h"
#include "format/layout.h"

static void type_bits_select_their_own_kind(void **state) {
    (void)state;
    for (unsigned kind = FXT_KIND_MAGIC; kind < FXL_KIND_COUNT; kind++) {
        assert_non_null(fxl_kinds[kind].name);
        assert_int_equal(fxl_kind_of(fxl_kinds[kind].type_bits), kind);
        assert_int_equal(fxl_record_layout(fxl_kinds[kind].type_bits), kind);
    }
}

static enum fxl_layout_id layout_of_parts(unsigned kind) {
    return kind == FXT_KIND_LARGE_BLOB        ? LAYOUT_LARGE_METADATA
           : kind == FXT_KIND_BARE_LARGE_BLOB ? LAYOUT_LARGE_NAMES
                                              : (enum fxl_layout_id)kind;
}

/* The size, and the fields that select the kind: no other value of theirs gives the same kind. */
static uint64_t fixed_bits(unsigned kind) {
    uint64_t header = fxl_kinds[kind].type_bits;
    uint64_t bits = fxl_field_mask(fxl_size_field(header));
    for (unsigned bit = 0; bit < 64; bit++) {
        bits |= (uint64_t)(fxl_kind_of(header ^ UINT64_C(1) << bit) != kind) << bit;
    }
    return bits;
}

static void each_bit_of_a_header_has_one_use(void **state) {
    (void)state;
    for (unsigned kind = FXT_KIND_MAGIC + 1; kind < FXL_KIND_COUNT; kind++) {
        enum fxl_layout_id layout = layout_of_parts(kind);
        uint64_t used = fxl_layouts[layout].reserved | (layout == kind ? fixed_bits(kind) : 0);
        for (const struct fxl_part *part = fxl_kinds[kind].parts; part->type; part++) {
            uint64_t bits = part->field == FXT_F_WORD ? 0 : fxl_field_mask(part->field);
            assert_int_equal(used & bits, 0);
            used |= bits;
        }
        assert_int_equal(used, UINT64_MAX);
    }
}

static void fields_ascend_and_fit_in_a_finding(void **state) {
    (void)state;
    for (size_t id = 0; id < LAYOUT_COUNT; id++) {
        unsigned next = 0;
        unsigned ranges = 0;
        for (const struct fxtlint_field *field = fxl_layouts[id].fields; field->label; field++) {
            assert_true(field->low >= next);
            ranges += field->low > next ? 2 : 1;
            next = field->high + 1U;
        }
        assert_in_range(ranges + (next < 64), 1, FXL_MAX_FIELDS);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(type_bits_select_their_own_kind),
        cmocka_unit_test(each_bit_of_a_header_has_one_use),
        cmocka_unit_test(fields_ascend_and_fit_in_a_finding),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
