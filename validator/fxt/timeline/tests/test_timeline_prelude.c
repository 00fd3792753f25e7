/* The timeline's prelude: when it spares a second pass, and that it changes no finding. */
#include "fxt/timeline/timeline.h"
#include "support/check.h"

static void put_pairs(struct trace *trace, uint64_t events, uint64_t from) {
    for (uint64_t i = 0; i < events; i++) {
        put_event(trace, i % 2 ? FXT_EVENT_DURATION_END : FXT_EVENT_DURATION_BEGIN, 1, from + i, 0);
    }
}

static void expect_passes(const struct trace *trace, uint64_t memory, int passes, size_t findings) {
    struct settings settings = {.timeline_memory = memory};
    struct outcome without = run_trace(trace, settings);
    settings.prelude = FXL_PRELUDE_EVENTS;
    struct outcome with = run_trace(trace, settings);
    expect_same(&with, &without);
    CHECK(&with, 1 + with.second_pass == passes && with.count == findings);
    free_outcome(&with);
    free_outcome(&without);
}

static void disorder_in_the_prelude_takes_one_pass_and_after_it_two(void **state) {
    for (int passes = 1; passes <= 2; passes++) {
        restart_trace(*state);
        put_pairs(*state, FXL_PRELUDE_EVENTS - 2, 100);
        for (int i = 0; i < passes; i++) {
            put_event(*state, FXT_EVENT_ASYNC_INSTANT, 1, 50000, 7);
        }
        put_event(*state, FXT_EVENT_ASYNC_BEGIN, 1, 50, 7);
        put_pairs(*state, FXL_PRELUDE_EVENTS + 1, 60000);
        expect_passes(*state, 0, passes, 2);
    }
}

static void an_unsorted_prelude_is_followed_by_any_number_of_faults(void **state) {
    const size_t faults = FXL_MAX_HELD_FAULTS + 10;
    for (size_t i = 0; i < faults; i++) {
        put_event(*state, FXT_EVENT_DURATION_END, 1, faults - i, 0);
    }
    expect_passes(*state, 0, 1, faults);
}

/* An end follows `before` events, and its begin `after` more. */
static void put_late_begin(struct trace *trace, uint64_t before, uint64_t after) {
    restart_trace(trace);
    put_pairs(trace, before, 100);
    put_event(trace, FXT_EVENT_DURATION_END, 1, 100 + before, 0);
    put_pairs(trace, after, 100 + before);
    put_event(trace, FXT_EVENT_DURATION_BEGIN, 1, 50, 0);
}

static void the_prelude_waits_a_while_for_a_begin_that_it_lacks(void **state) {
    put_late_begin(*state, 10, FXL_LONGEST_PRELUDE - 12);
    expect_passes(*state, 0, 1, 0);
    put_late_begin(*state, 10, FXL_LONGEST_PRELUDE - 10);
    expect_passes(*state, 0, 2, 0);
    put_late_begin(*state, FXL_PRELUDE_EVENTS, 10);
    expect_passes(*state, 0, 2, 0);
}

static void the_prelude_leaves_a_sorted_trace_its_memory(void **state) {
    struct trace *trace = *state;
    put_late_begin(trace, 10, UINT64_C(3) * FXL_PRELUDE_EVENTS);
    trace->count -= 2;
    for (uint64_t i = 0; i < 5000; i++) {
        struct fxt_record event =
            event_record(FXT_EVENT_DURATION_COMPLETE, 0, 90000 + i, 90000 + i);
        event.thread.tid = i;
        put_record(trace, &event);
    }
    for (uint64_t memory = 256 << 10; memory < 32 << 20; memory *= 2) {
        expect_passes(trace, memory, 1, 1);
    }
}

/* In nanoseconds the two would end together. */
static void a_second_rate_does_not_blur_the_events_before_it(void **state) {
    put_whole_provider(*state, 2, UINT64_C(10) * GIGAHERTZ);
    put_event(*state, FXT_EVENT_DURATION_COMPLETE, 1, 100, 201);
    put_event(*state, FXT_EVENT_DURATION_COMPLETE, 1, 150, 202);
    put_section(*state, PROVIDER);
    put_pairs(*state, 2, 1000);
    expect_passes(*state, 0, 1, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TRACE_TEST(disorder_in_the_prelude_takes_one_pass_and_after_it_two),
        TRACE_TEST(an_unsorted_prelude_is_followed_by_any_number_of_faults),
        TRACE_TEST(the_prelude_waits_a_while_for_a_begin_that_it_lacks),
        TRACE_TEST(the_prelude_leaves_a_sorted_trace_its_memory),
        TRACE_TEST(a_second_rate_does_not_blur_the_events_before_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
