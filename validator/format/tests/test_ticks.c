/* The last safe tick and the conversion to nanoseconds agree, at rates of every size. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#include "core/random.h"
#include "format/ticks.h"

#define SECOND UINT64_C(1000000000)

static void check_rate(uint64_t rate) {
    uint64_t last = fxl_last_safe_tick(rate);
    assert_true(fxl_ticks_to_ns(last, rate) <= INT64_MAX);
    assert_true(last == UINT64_MAX || fxl_ticks_to_ns(last + 1, rate) > INT64_MAX);
    assert_int_equal(fxl_ticks_to_ns(rate, rate), SECOND);
    assert_int_equal(fxl_ticks_to_ns(rate - 1, rate), SECOND - 1 - (SECOND - 1) / rate);
    assert_true(rate >= SECOND || fxl_ticks_to_ns(UINT64_MAX, rate) == UINT64_MAX);
}

static void the_last_safe_tick_is_the_last_before_2_to_the_63_nanoseconds(void **state) {
    uint64_t seed = 1;
    (void)state;
    for (uint64_t rate = SECOND / 2; rate <= 5 * SECOND; rate += SECOND / 2) {
        check_rate(rate - 1);
        check_rate(rate);
        check_rate(rate + 1);
    }
    for (unsigned i = 0; i < 6400; i++) {
        check_rate(fxl_random(&seed) >> i % 64 | 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_last_safe_tick_is_the_last_before_2_to_the_63_nanoseconds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
