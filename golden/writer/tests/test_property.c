/* Random calls never yield a bad trace, nor one that means something else. */
#include <limits.h>

#include "core/random.h"
#include "writer/tests/calls.h"
#include "writer/tests/trace.h"

struct seeded {
    uint64_t seed;
    unsigned left;
};

static bool next_byte(void *context, uint8_t *byte) {
    struct seeded *source = context;
    *byte = (uint8_t)fxl_random(&source->seed);
    return --source->left != 0;
}

static void random_calls_lint_and_decode(void **state) {
    struct call_counts counts = {0};
    (void)state;
    for (unsigned seed = 1; seed <= 400; seed++) {
        struct seeded source = {seed, 8000};
        const char *failure = check_calls(next_byte, &source, UINT_MAX, &counts);
        if (failure) {
            fail_msg("seed %u: %s", seed, failure);
        }
    }
    /* A run that reached nothing would prove nothing. */
    for (size_t kind = 0; kind <= FXL_LAST_KIND; kind++) {
        assert_in_range(counts.kinds_written[kind], 50, UINT32_MAX);
    }
    for (size_t status = 0; status <= FXTWRITER_SUSPECT; status++) {
        bool needs_bad_output = status == FXTWRITER_IO_ERROR || status == FXTWRITER_FULL;
        assert_int_equal(counts.statuses[status] == 0, needs_bad_output);
    }
}

static void a_number_that_is_no_kind_is_refused(void **state) {
    (void)state;
    start_trace(ALLOW_ALL);
    for (unsigned past = 0; past < 256; past++) {
        assert_refused(MISUSE, (enum fxt_kind)(FXL_KIND_COUNT + past * past));
        assert_string_equal(fxtwriter_reason(writer), "kind");
    }
    finish_without_warning();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_calls_lint_and_decode),
        cmocka_unit_test(a_number_that_is_no_kind_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
