/* The timeline on long traces: shuffled, in the order of ending, and at its memory limit. */
#include "support/check.h"

enum {
    MILLION = 1000000,
    GROUP = 12, /* events */
    GROUPS = 300
};

/* Event number n of a balanced trace is at time 10 n. */
static uint64_t put_balanced_event(struct trace *trace, size_t number) {
    static const uint8_t types[GROUP] = {2, 5, 4, 8, 6, 2, 9, 3, 10, 7, 4, 3};
    size_t group = number / GROUP;
    uint8_t type = types[number % GROUP];
    uint64_t time = UINT64_C(10) * number;
    uint64_t data = type != FXT_EVENT_DURATION_COMPLETE ? group % 7
                    : number % GROUP == 2               ? time + 65
                                                        : time + 5;
    return put_event(trace, type, (uint8_t)(1 + group % THREAD_COUNT), time, data);
}

static void put_shuffled(struct trace *trace, uint64_t seed, size_t omitted) {
    size_t order[GROUP * GROUPS] = {0};
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        size_t place = random_below(&seed, i + 1);
        order[i] = order[place];
        order[place] = i;
    }
    restart_trace(trace);
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        if (order[i] != omitted) {
            put_balanced_event(trace, order[i]);
        }
    }
}

static void a_shuffled_balanced_trace_is_clean(void **state) {
    for (uint64_t seed = 0; seed < 3; seed++) {
        put_shuffled(*state, seed, SIZE_MAX);
        EXPECT_CLEAN(*state);
    }
}

static void with_one_end_removed_it_has_one_finding(void **state) {
    static const struct {
        size_t position;
        const char *rule;
    } ends[] = {{11, "unmatched-begin"},
                {9, "unmatched-async"},
                {8, "unmatched-flow"},
                {7, "unmatched-begin"}};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        put_shuffled(*state, i, (size_t)GROUP * 100 + ends[i].position);
        label_trace(*state, "without event %zu of a group", ends[i].position);
        struct outcome outcome = run_trace(*state, (struct settings){0});
        CHECK(&outcome, outcome.count == 1 && total_of(&outcome, ends[i].rule) == 1);
        free_outcome(&outcome);
    }
}

static void a_million_complete_events_as_they_ended_with_one_overlap(void **state) {
    struct trace *trace = *state;
    uint64_t child = 0;
    uint64_t parent = 0;
    for (uint64_t i = 0; i < MILLION / 4; i++) {
        uint64_t start = 100 + 100 * i;
        bool faulty = i == 123456;
        uint64_t first =
            put_event(trace, FXT_EVENT_DURATION_COMPLETE, 1, start + (faulty ? 0 : 20), start + 30);
        put_event(trace, FXT_EVENT_DURATION_COMPLETE, 1, start + 50, start + 60);
        put_event(trace, FXT_EVENT_DURATION_COMPLETE, 1, start + 40, start + 70);
        uint64_t last = put_event(trace, FXT_EVENT_DURATION_COMPLETE, 1, start + 10, start + 90);
        child = faulty ? first : child;
        parent = faulty ? last : parent;
    }
    struct outcome outcome = run_trace(trace, (struct settings){.chunk = 65536});
    CHECK(&outcome, outcome.count == 1 && (finding_of(&outcome, "overlapping-slices", child) ||
                                           finding_of(&outcome, "overlapping-slices", parent)));
    free_outcome(&outcome);
}

static void a_sorted_trace_needs_one_pass_and_memory_for_open_spans_only(void **state) {
    struct trace *trace = *state;
    for (uint64_t i = 0; i < 20000; i++) {
        struct fxt_record event = event_record(FXT_EVENT_DURATION_BEGIN, 1, 10 * i, 0);
        put_record(trace, &event);
        for (uint8_t type = 5; type <= 10; type++) {
            put_event(trace, type, 1, 10 * i + 1, i);
        }
        put_event(trace, FXT_EVENT_DURATION_COMPLETE, 1, 10 * i + 2, 10 * i + 3);
        put_event(trace, FXT_EVENT_DURATION_END, 1, 10 * i + 4, 0);
    }
    struct outcome outcome = run_trace(trace, (struct settings){.timeline_memory = 256 << 10});
    CHECK(&outcome, outcome.status == FXTLINT_OK && !outcome.second_pass && outcome.count == 0);
    free_outcome(&outcome);
}

static void threads_that_come_and_go_take_no_memory(void **state) {
    for (uint64_t i = 0; i < 50000; i++) {
        struct fxt_record event = event_record(FXT_EVENT_DURATION_COMPLETE, 0, 10 * i, 10 * i + 5);
        event.thread.tid = i;
        put_record(*state, &event);
    }
    struct outcome outcome = run_trace(*state, (struct settings){.timeline_memory = 2 << 20});
    CHECK(&outcome, outcome.status == FXTLINT_OK && !outcome.second_pass && outcome.count == 0);
    free_outcome(&outcome);
}

static void a_sorted_trace_reports_up_to_16384_faults_in_one_pass(void **state) {
    static const uint64_t counts[] = {16384, 20000};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        restart_trace(*state);
        for (uint64_t time = 0; time < counts[i]; time++) {
            put_event(*state, FXT_EVENT_DURATION_END, 1, time, 0);
        }
        struct outcome outcome = run_trace(*state, (struct settings){.max_per_rule = 3});
        CHECK(&outcome, total_of(&outcome, "unmatched-end") == counts[i] && outcome.count == 3);
        CHECK(&outcome, counts[i] > 16384 || !outcome.second_pass);
        free_outcome(&outcome);
    }
}

static void expect_incomplete(const struct trace *trace, uint64_t memory, uint64_t faulty) {
    struct outcome outcome = run_trace(trace, (struct settings){.timeline_memory = memory});
    CHECK(&outcome, outcome.status == FXTLINT_OK && outcome.count == 2);
    CHECK(&outcome, total_of(&outcome, "timeline-incomplete") == 1);
    CHECK(&outcome, finding_of(&outcome, "undefined-string", faulty));
    free_outcome(&outcome);
}

static void sorting_past_the_memory_limit_gives_up_on_the_timeline_alone(void **state) {
    put_shuffled(*state, 1, SIZE_MAX);
    uint64_t faulty = put_named_instant(*state, indexed_string(9));
    for (uint64_t memory = 1; memory < 40000; memory = memory * 2 + 100) {
        expect_incomplete(*state, memory, faulty);
    }
}

static void a_million_open_spans_meet_the_limit(void **state) {
    for (uint64_t i = 0; i < MILLION; i++) {
        uint8_t type = i % 8 ? FXT_EVENT_DURATION_BEGIN : FXT_EVENT_ASYNC_BEGIN;
        put_event(*state, type, 1, i, i);
    }
    expect_incomplete(*state, 4 << 20, put_named_instant(*state, indexed_string(9)));
}

/* Each thread has a span, a complete event, an async operation and a flow open at once. */
static void put_crowd(struct trace *trace, uint64_t threads, bool sorted) {
    static const uint8_t types[] = {8, 4, 2, 5, 7, 10, 3};
    restart_trace(trace);
    for (uint64_t i = 0; i < threads * COUNT_OF(types); i++) {
        uint64_t step = i / threads;
        uint64_t thread = i % threads;
        uint64_t time = step < 2 ? 10 : sorted ? 10 + i : 10 + i - thread + thread * 7 % threads;
        struct fxt_record event =
            event_record(types[step], 0, time, types[step] == 4 ? MILLION : thread);
        event.thread.tid = thread;
        put_record(trace, &event);
    }
}

static void any_timeline_memory_ends_clean_or_incomplete(void **state) {
    for (int sorted = 0; sorted < 2; sorted++) {
        put_crowd(*state, 1100, sorted);
        bool enough = false;
        for (uint64_t memory = 1000; !enough; memory += memory / 6) {
            struct outcome outcome =
                run_trace(*state, (struct settings){.timeline_memory = memory});
            enough = outcome.count == 0;
            CHECK(&outcome, outcome.status == FXTLINT_OK && outcome.count <= 1);
            CHECK(&outcome, total_of(&outcome, "timeline-incomplete") == outcome.count);
            CHECK(&outcome, memory < 16 << 20 && (memory > 1000 || !enough));
            free_outcome(&outcome);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TRACE_TEST(a_shuffled_balanced_trace_is_clean),
        TRACE_TEST(with_one_end_removed_it_has_one_finding),
        TRACE_TEST(a_million_complete_events_as_they_ended_with_one_overlap),
        TRACE_TEST(a_sorted_trace_needs_one_pass_and_memory_for_open_spans_only),
        TRACE_TEST(threads_that_come_and_go_take_no_memory),
        TRACE_TEST(a_sorted_trace_reports_up_to_16384_faults_in_one_pass),
        TRACE_TEST(sorting_past_the_memory_limit_gives_up_on_the_timeline_alone),
        TRACE_TEST(a_million_open_spans_meet_the_limit),
        TRACE_TEST(any_timeline_memory_ends_clean_or_incomplete),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
