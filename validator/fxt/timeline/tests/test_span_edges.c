/* Which begin an async end belongs to, and spans under every small limit on memory. */
#include "fxt/timeline/durations.h"
#include "support/check.h"

enum {
    BEGINS = 70,
    SEARCHED = 64,
    THREADS = 20
};

static bool note_begin(void *context, const struct fxl_mark *begin, const struct fxl_mark *end) {
    if (end) {
        *(uint64_t *)context = begin->offset;
    }
    return true;
}

/* All begins have one id, and each has its position as its label and its offset. */
static uint64_t begin_ended_by(fxl_label begins, fxl_label label) {
    uint64_t found = UINT64_MAX;
    struct fxl_budget budget = {.limit = UINT64_MAX};
    struct fxl_spans spans;
    fxl_spans_start(&spans, (struct fxl_span_sink){note_begin, NULL, &found}, &budget);
    for (fxl_label i = 0; i < begins; i++) {
        assert_true(
            fxl_spans_add_async(&spans, &(struct fxl_mark){i, 7, i, i, FXT_EVENT_ASYNC_BEGIN, 0}));
    }
    struct fxl_mark end = {begins, 7, begins, label, FXT_EVENT_ASYNC_END, 0};
    assert_true(fxl_spans_add_async(&spans, &end));
    assert_int_equal(fxl_spans_finish(&spans), SPANS_DONE);
    fxl_spans_free(&spans);
    assert_int_equal(budget.used, 0);
    return found;
}

static void an_end_takes_a_recent_begin_of_its_name_or_else_the_latest(void **state) {
    (void)state;
    for (fxl_label label = 0; label <= BEGINS; label++) {
        bool is_recent = label >= BEGINS - SEARCHED && label < BEGINS;
        assert_int_equal(begin_ended_by(BEGINS, label), is_recent ? label : BEGINS - 1);
    }
    assert_int_equal(begin_ended_by(2, 9), 1);
    assert_int_equal(begin_ended_by(0, 9), UINT64_MAX);
}

static bool add_self_time(void *context, const struct fxl_slice *slice, uint64_t self_time) {
    (void)slice;
    *(uint64_t *)context += self_time;
    return true;
}

static bool measures_within(uint64_t limit) {
    uint64_t total = 0;
    struct fxl_budget budget = {.limit = limit};
    struct fxl_durations durations;
    fxl_durations_start(&durations, add_self_time, &total, &budget);
    bool ok = true;
    for (uint64_t i = 0; ok && i < UINT64_C(2) * THREADS; i++) {
        struct fxl_mark mark = {.time = i % 2 * 5,
                                .type = i % 2 ? FXT_EVENT_DURATION_END : FXT_EVENT_DURATION_BEGIN};
        ok = fxl_spans_add(&durations.spans, &(struct fxt_thread){.tid = i / 2}, &mark);
    }
    ok = ok && fxl_durations_finish(&durations) == SPANS_DONE;
    fxl_durations_free(&durations);
    assert_int_equal(budget.used, 0);
    assert_true(ok ? total == UINT64_C(5) * THREADS : budget.exceeded);
    return ok;
}

static void each_allocation_for_self_times_may_fail(void **state) {
    (void)state;
    uint64_t limit = 0;
    while (!measures_within(limit)) {
        limit += 32;
    }
    assert_true(limit > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_end_takes_a_recent_begin_of_its_name_or_else_the_latest),
        cmocka_unit_test(each_allocation_for_self_times_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
