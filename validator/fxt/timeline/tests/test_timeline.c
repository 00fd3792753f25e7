/* The rules that pair events, judged as if the events were stably sorted by time. */
#include <stdio.h>
#include <string.h>

#include "support/check.h"

enum {
    BEGIN = FXT_EVENT_DURATION_BEGIN,
    END = FXT_EVENT_DURATION_END,
    COMPLETE = FXT_EVENT_DURATION_COMPLETE
};

static void durations_pair_by_thread_whatever_their_names(void **state) {
    struct fxt_record end = event_record(END, 1, 300, 0);
    end.name = inline_string("another name");
    end.thread = inline_thread(1);
    put_event(*state, BEGIN, 1, 100, 0);
    put_record(*state, &end);
    EXPECT_CLEAN(*state);
    uint64_t begin = put_event(*state, BEGIN, 1, 400, 0);
    uint64_t stray = put_event(*state, END, 2, 500, 0);
    EXPECT(*state, {"unmatched-begin", begin}, {"unmatched-end", stray});
}

static void a_thread_is_both_ids_in_full(void **state) {
    static const struct fxt_thread others[] = {{.pid = 7001, .tid = 7101},
                                               {.pid = 7000, .tid = 7101 + BIT(32)}};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        restart_trace(*state);
        uint64_t begin = put_event(*state, BEGIN, 1, 100, 0);
        put_thread(*state, 1, others[i]);
        uint64_t end = put_event(*state, END, 1, 200, 0);
        EXPECT(*state, {"unmatched-begin", begin}, {"unmatched-end", end});
    }
}

static void a_thread_outlives_its_index(void **state) {
    put_event(*state, BEGIN, 1, 100, 0);
    put_thread(*state, 1, inline_thread(2));
    put_thread(*state, 9, inline_thread(1));
    put_event(*state, END, 9, 200, 0);
    EXPECT_CLEAN(*state);
}

static void equal_times_keep_their_order_in_the_file(void **state) {
    put_event(*state, BEGIN, 1, 100, 0);
    put_event(*state, END, 1, 100, 0);
    EXPECT_CLEAN(*state);
    uint64_t end = put_event(*state, END, 2, 50, 0);
    uint64_t begin = put_event(*state, BEGIN, 2, 50, 0);
    EXPECT(*state, {"unmatched-end", end}, {"unmatched-begin", begin});
}

static void a_complete_event_must_not_end_before_it_starts(void **state) {
    put_event(*state, COMPLETE, 1, 100, 100);
    uint64_t negative = put_event(*state, COMPLETE, 1, 200, 199);
    EXPECT(*state, {"negative-duration", negative});
}

static void touching_is_not_overlap(void **state) {
    put_event(*state, COMPLETE, 1, 100, 200);
    put_event(*state, COMPLETE, 1, 100, 300);
    put_event(*state, COMPLETE, 1, 200, 300);
    put_event(*state, COMPLETE, 2, 250, 350);
    put_event(*state, COMPLETE, 1, 300, 400);
    EXPECT_CLEAN(*state);
    uint64_t straddling = put_event(*state, COMPLETE, 1, 399, 401);
    EXPECT(*state, {"overlapping-slices", straddling});
}

static void an_id_may_be_open_several_times(void **state) {
    static const char *const rules[] = {"unmatched-async", "unmatched-flow"};
    for (int flow = 0; flow < 2; flow++) {
        uint8_t first = flow ? FXT_EVENT_FLOW_BEGIN : FXT_EVENT_ASYNC_BEGIN;
        static const uint8_t steps[] = {0, 0, 0, 2, 1, 2, 1, 2};
        restart_trace(*state);
        put_event(*state, COMPLETE, 1, 0, 1000);
        put_event(*state, COMPLETE, 2, 0, 1000);
        for (size_t i = 0; i < COUNT_OF(steps); i++) {
            put_event(*state, (uint8_t)(first + steps[i]), i % 2 ? 1 : 2, 100 + i, UINT64_MAX);
        }
        EXPECT_CLEAN(*state);
        uint64_t spare = put_event(*state, (uint8_t)(first + 2), 1, 200, UINT64_MAX);
        EXPECT(*state, {rules[flow], spare});
    }
}

static void async_and_flow_ids_are_apart(void **state) {
    put_event(*state, COMPLETE, 1, 0, 1000);
    uint64_t async = put_event(*state, FXT_EVENT_ASYNC_BEGIN, 1, 100, 0);
    uint64_t flow = put_event(*state, FXT_EVENT_FLOW_END, 1, 200, 0);
    EXPECT(*state, {"unmatched-async", async}, {"unmatched-flow", flow});
}

static void a_flow_needs_a_duration_on_its_own_thread(void **state) {
    put_event(*state, FXT_EVENT_FLOW_BEGIN, 1, 100, 5);
    uint64_t outside = put_event(*state, FXT_EVENT_FLOW_STEP, 2, 150, 5);
    put_event(*state, FXT_EVENT_FLOW_END, 1, 200, 5);
    put_event(*state, COMPLETE, 1, 100, 200);
    EXPECT(*state, {"flow-outside-duration", outside});
}

static void providers_compare_in_nanoseconds(void **state) {
    static const uint64_t rates[] = {1, 24000000, UINT64_C(3000000000), UINT64_C(1) << 61};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        restart_trace(*state);
        put_whole_provider(*state, 2, rates[i]);
        put_event(*state, FXT_EVENT_ASYNC_BEGIN, 1, 2 * rates[i], 5);
        put_event(*state, END, 1, 4 * rates[i], 0);
        put_section(*state, PROVIDER);
        put_event(*state, BEGIN, 1, UINT64_C(3999999999), 0);
        put_event(*state, FXT_EVENT_ASYNC_END, 2, UINT64_C(2000000001), 5);
        EXPECT_CLEAN(*state);
        uint64_t early = put_event(*state, FXT_EVENT_ASYNC_INSTANT, 2, UINT64_C(1999999999), 5);
        EXPECT(*state, {"unmatched-async", early});
    }
}

/* Rounding to nanoseconds must not tie these, and so leave them in the order of the file. */
static void ticks_shorter_than_a_nanosecond_still_sort(void **state) {
    struct trace *trace = *state;
    trace->count = 1;
    put_whole_provider(trace, PROVIDER, UINT64_C(4000000000));
    put_event(trace, END, 1, 4002, 0);
    put_event(trace, BEGIN, 1, 4001, 0);
    EXPECT_CLEAN(trace);
}

static void put_orphans(struct trace *trace) {
    put_event(trace, END, 1, 100, 0);
    put_event(trace, FXT_EVENT_ASYNC_END, 1, 110, 1);
    put_event(trace, FXT_EVENT_FLOW_END, 1, 120, 1);
    put_event(trace, FXT_EVENT_FLOW_BEGIN, 1, 130, 2);
    put_event(trace, FXT_EVENT_ASYNC_BEGIN, 1, 140, 2);
    put_event(trace, BEGIN, 1, 150, 0);
}

static void a_full_buffer_explains_orphans_on_either_side(void **state) {
    uint64_t full = put_provider_event(*state, PROVIDER, FXT_PROVIDER_BUFFER_FULL);
    put_orphans(*state);
    EXPECT(*state, {"buffer-full", full});
    restart_trace(*state);
    put_orphans(*state);
    full = put_provider_event(*state, PROVIDER, FXT_PROVIDER_BUFFER_FULL);
    EXPECT(*state, {"buffer-full", full});
}

static void a_full_buffer_does_not_explain_an_overlap(void **state) {
    uint64_t full = put_provider_event(*state, PROVIDER, FXT_PROVIDER_BUFFER_FULL);
    put_event(*state, COMPLETE, 1, 100, 200);
    uint64_t straddling = put_event(*state, COMPLETE, 1, 150, 250);
    EXPECT(*state, {"buffer-full", full}, {"overlapping-slices", straddling});
}

static void one_providers_full_buffer_does_not_explain_anothers_orphans(void **state) {
    uint64_t begin = put_event(*state, BEGIN, 1, 100, 0);
    put_whole_provider(*state, 2, GIGAHERTZ);
    uint64_t full = put_provider_event(*state, 2, FXT_PROVIDER_BUFFER_FULL);
    EXPECT(*state, {"buffer-full", full}, {"unmatched-begin", begin});
}

static void the_kernels_drop_report_explains_orphans(void **state) {
    struct fxt_record report = event_record(COMPLETE, 2, 500, 600);
    report.category = inline_string("kernel:meta");
    report.name = inline_string("drop_stats");
    put_orphans(*state);
    put_with_argument(
        *state, report,
        (struct fxt_argument){FXT_ARG_UINT64, inline_string("num_records"), .as.uint_value = 6});
    struct outcome outcome = run_trace(*state, (struct settings){0});
    CHECK(&outcome, outcome.count == total_of(&outcome, "buffer-full"));
    free_outcome(&outcome);
}

static void damage_explains_orphans(void **state) {
    struct trace *trace = *state;
    put_event(trace, BEGIN, 2, 100, 0);
    put_filler(trace, 12);
    uint64_t damage = put_event(trace, END, 2, 200, 0);
    put_event(trace, BEGIN, 3, 300, 0);
    for (uint64_t at = damage; at < trace_end(trace); at += 8) {
        word_at(trace, at)->value = 0;
    }
    put_filler(trace, 12);
    put_event(trace, END, 3, 400, 0);
    EXPECT(trace, {"zero-words", damage});
}

static void a_fault_that_loses_no_event_explains_nothing(void **state) {
    uint64_t faulty = put_named_instant(*state, indexed_string(9));
    put_filler(*state, 12);
    uint64_t begin = put_event(*state, BEGIN, 2, 100, 0);
    EXPECT(*state, {"undefined-string", faulty}, {"unmatched-begin", begin});
}

static void a_declined_second_pass_reports_no_fault_that_sorting_might_remove(void **state) {
    put_event(*state, END, 1, 200, 0);
    put_event(*state, BEGIN, 1, 100, 0);
    uint64_t faulty = put_named_instant(*state, indexed_string(9));
    struct outcome outcome = run_trace(*state, (struct settings){.decline = true});
    CHECK(&outcome, outcome.status == FXTLINT_OK && outcome.second_pass && outcome.count == 2);
    CHECK(&outcome, total_of(&outcome, "timeline-incomplete") == 1);
    CHECK(&outcome, finding_of(&outcome, "undefined-string", faulty));
    free_outcome(&outcome);
}

static void without_the_timeline_there_is_one_pass_and_no_pairing(void **state) {
    put_orphans(*state);
    put_event(*state, BEGIN, 1, 10, 0);
    struct outcome outcome = run_trace(*state, (struct settings){.no_timeline = true});
    CHECK(&outcome, outcome.status == FXTLINT_OK && !outcome.second_pass && outcome.count == 0);
    free_outcome(&outcome);
}

static void fractions_of_a_second_convert_exactly_at_any_rate(void **state) {
    /* A rate, a count of ticks, and that in nanoseconds, rounded down. */
    static const uint64_t times[][3] = {
        {3, 2, 666666666},
        {UINT64_C(1000000000000), UINT64_C(1999999999999), 1999999999},
        {UINT64_MAX, UINT64_MAX / 3 * 2, 666666666},
        {UINT64_MAX, UINT64_MAX - 1, 999999999},
    };
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        restart_trace(*state);
        put_event(*state, COMPLETE, 2, 0, times[i][2] - 1);
        put_event(*state, COMPLETE, 1, 0, times[i][2]);
        put_whole_provider(*state, 2, times[i][0]);
        put_event(*state, FXT_EVENT_FLOW_BEGIN, 1, times[i][1], 5);
        uint64_t outside = put_event(*state, FXT_EVENT_FLOW_END, 2, times[i][1], 5);
        EXPECT(*state, {"flow-outside-duration", outside});
        set_bits(*state, outside, 24, 31, 1);
        put_section(*state, PROVIDER);
        put_event(*state, COMPLETE, 1, times[i][2], times[i][2] + 1);
        EXPECT_CLEAN(*state);
    }
}

static void a_finding_never_gives_an_event_the_name_of_another(void **state) {
    enum {
        BEGINS = 3000
    };
    for (uint64_t time = 0; time < BEGINS; time++) {
        char name[40];
        (void)snprintf(name, sizeof name, "number %d", (int)time);
        struct fxt_record begin = event_record(BEGIN, 1, time, 0);
        begin.name = time % 2 ? indexed_string(9) : inline_string(name);
        put_string(*state, 9, name);
        put_record(*state, &begin);
    }
    struct outcome outcome = run_trace(*state, (struct settings){0});
    size_t named = 0;
    CHECK(&outcome, outcome.count == BEGINS);
    for (size_t i = 0; i < outcome.count; i++) {
        char name[40];
        (void)snprintf(name, sizeof name, "\"number %zu\"", i);
        bool has_name = strstr(outcome.findings[i].text, "\"number ") != NULL;
        CHECK(&outcome, !has_name || strstr(outcome.findings[i].text, name));
        named += has_name;
    }
    CHECK(&outcome, named > 1);
    free_outcome(&outcome);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TRACE_TEST(durations_pair_by_thread_whatever_their_names),
        TRACE_TEST(a_thread_is_both_ids_in_full),
        TRACE_TEST(a_thread_outlives_its_index),
        TRACE_TEST(equal_times_keep_their_order_in_the_file),
        TRACE_TEST(a_complete_event_must_not_end_before_it_starts),
        TRACE_TEST(touching_is_not_overlap),
        TRACE_TEST(an_id_may_be_open_several_times),
        TRACE_TEST(async_and_flow_ids_are_apart),
        TRACE_TEST(a_flow_needs_a_duration_on_its_own_thread),
        TRACE_TEST(providers_compare_in_nanoseconds),
        TRACE_TEST(ticks_shorter_than_a_nanosecond_still_sort),
        TRACE_TEST(a_full_buffer_explains_orphans_on_either_side),
        TRACE_TEST(a_full_buffer_does_not_explain_an_overlap),
        TRACE_TEST(one_providers_full_buffer_does_not_explain_anothers_orphans),
        TRACE_TEST(the_kernels_drop_report_explains_orphans),
        TRACE_TEST(damage_explains_orphans),
        TRACE_TEST(a_fault_that_loses_no_event_explains_nothing),
        TRACE_TEST(a_declined_second_pass_reports_no_fault_that_sorting_might_remove),
        TRACE_TEST(without_the_timeline_there_is_one_pass_and_no_pairing),
        TRACE_TEST(fractions_of_a_second_convert_exactly_at_any_rate),
        TRACE_TEST(a_finding_never_gives_an_event_the_name_of_another),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
