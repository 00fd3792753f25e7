/* What the edges of a window excuse, and what they do not. */
#include <string.h>

#include "fxt/timeline/timeline.h"
#include "support/check.h"

enum {
    B = FXT_EVENT_DURATION_BEGIN,
    E = FXT_EVENT_DURATION_END,
    X = FXT_EVENT_DURATION_COMPLETE,
    NO_NAME = 0,
    OUTER = 1, /* these three are string indexes */
    INNER = 2,
    OTHER = 3,
    ID = 7
};

static uint64_t put_on(struct trace *trace, uint8_t thread, uint8_t type, uint16_t name,
                       uint64_t time, uint64_t data) {
    struct fxt_record record = event_record(type, thread, time, data);
    record.name = name == NO_NAME ? inline_string("") : indexed_string(name);
    return put_record(trace, &record);
}

static uint64_t put(struct trace *trace, uint8_t type, uint16_t name, uint64_t time) {
    return put_on(trace, 1, type, name, time, ID);
}

/* With the option, only this finding is left, or none. Without it, every other unmatched event
 * mentions the option. */
static void expect_left(const struct trace *trace, const char *rule, uint64_t record) {
    for (int way = 0; way < 4; way++) {
        struct outcome outcome =
            run_trace(trace, (struct settings){.windowed = true,
                                               .reference_only = way & 1,
                                               .prelude = way & 2 ? FXL_PRELUDE_EVENTS : 0});
        CHECK(&outcome, outcome.count == (rule ? 1 : 0));
        CHECK(&outcome, !rule || finding_of(&outcome, rule, record));
        CHECK(&outcome, !rule || !strstr(outcome.findings[0].text, "--windowed"));
        free_outcome(&outcome);
    }
    struct outcome plain = run_trace(trace, (struct settings){.prelude = FXL_PRELUDE_EVENTS});
    CHECK(&plain, plain.count != 0);
    for (size_t i = 0; i < plain.count; i++) {
        const struct kept_finding *finding = &plain.findings[i];
        bool is_left = rule && finding->rule == rule_named(rule) && finding->record == record;
        CHECK(&plain, is_left == !strstr(finding->text, "--windowed"));
    }
    free_outcome(&plain);
}

static void nested_halves_at_both_edges_are_excused(void **state) {
    struct trace *trace = *state;
    put(trace, E, INNER, 10);
    put(trace, B, INNER, 20);
    put(trace, E, INNER, 30);
    put(trace, E, OUTER, 40);
    put(trace, B, OUTER, 50);
    put(trace, B, INNER, 60);
    put_on(trace, 2, E, NO_NAME, 70, 0);
    put_on(trace, 3, B, OUTER, 5, 0);
    expect_left(trace, NULL, 0);
}

static void ends_that_are_never_named_as_their_begins_show_nothing(void **state) {
    struct trace *trace = *state;
    put(trace, B, OUTER, 10);
    put(trace, E, OTHER, 20);
    put(trace, E, OTHER, 30);
    put(trace, B, OUTER, 40);
    put(trace, B, INNER, 50);
    put(trace, E, OTHER, 60);
    expect_left(trace, NULL, 0);
}

static void names_show_an_end_that_is_missing_inside(void **state) {
    struct trace *trace = *state;
    put(trace, B, OTHER, 5);
    uint64_t left = put(trace, B, OUTER, 10);
    put(trace, B, INNER, 20);
    put(trace, E, OUTER, 30);
    put(trace, B, OUTER, 40);
    expect_left(trace, "unmatched-begin", left);
}

static void names_show_a_begin_that_is_missing_inside(void **state) {
    struct trace *trace = *state;
    put(trace, B, OUTER, 10);
    put(trace, E, INNER, 20);
    put(trace, B, INNER, 30);
    put(trace, E, INNER, 40);
    uint64_t left = put(trace, E, OUTER, 50);
    put(trace, E, OUTER, 60);
    expect_left(trace, "unmatched-end", left);
}

static void an_index_that_is_defined_again_shows_nothing(void **state) {
    struct trace *trace = *state;
    put_string(trace, INNER, "inner");
    put(trace, B, OUTER, 10);
    put(trace, B, INNER, 20);
    put_string(trace, OUTER, "inner");
    put(trace, E, OUTER, 30);
    expect_left(trace, NULL, 0);
}

static void a_name_is_its_text_under_any_index(void **state) {
    struct trace *trace = *state;
    put_string(trace, OUTER, "walk");
    put_string(trace, INNER, "walk");
    put_string(trace, OTHER, "visit");
    put(trace, B, OUTER, 10);
    put(trace, B, INNER, 20);
    put(trace, E, OUTER, 30);
    struct fxt_record begin = event_record(B, 1, 40, 0);
    begin.name = inline_string("walk");
    put_record(trace, &begin);
    put(trace, E, OUTER, 50);
    expect_left(trace, NULL, 0);
    uint64_t left = put(trace, B, INNER, 60);
    put(trace, B, OTHER, 70);
    put(trace, E, OUTER, 80);
    expect_left(trace, "unmatched-begin", left);
}

static void operations_that_share_an_index_and_an_id_may_both_begin_outside(void **state) {
    struct trace *trace = *state;
    put_string(trace, OTHER, "read");
    put(trace, FXT_EVENT_ASYNC_END, OTHER, 10);
    put_string(trace, OTHER, "request");
    put(trace, FXT_EVENT_ASYNC_END, OTHER, 20);
    expect_left(trace, NULL, 0);
    expect_left(trace, "unmatched-async", put(trace, FXT_EVENT_ASYNC_END, OTHER, 30));
}

static void a_complete_event_keeps_a_half_from_the_edge(void **state) {
    struct trace *trace = *state;
    uint64_t left = put(trace, B, INNER, 20);
    put_on(trace, 1, X, OUTER, 10, 30);
    put(trace, B, INNER, 40);
    expect_left(trace, "unmatched-begin", left);

    restart_trace(trace);
    put_on(trace, 1, X, OTHER, 1, 2);
    left = put(trace, E, INNER, 20);
    put_on(trace, 1, X, OUTER, 10, 30);
    expect_left(trace, "unmatched-end", left);
}

static void a_complete_event_may_start_before_its_thread_is_recorded(void **state) {
    struct trace *trace = *state;
    put_on(trace, 2, X, OTHER, 1, 2);
    put(trace, E, INNER, 20);
    put_on(trace, 1, X, OUTER, 10, 30);
    expect_left(trace, NULL, 0);
}

static void a_cut_span_hides_no_overlap(void **state) {
    struct trace *trace = *state;
    put(trace, B, OUTER, 1);
    put_on(trace, 1, X, OTHER, 10, 30);
    uint64_t left = put(trace, B, INNER, 20);
    put(trace, E, INNER, 40);
    expect_left(trace, "overlapping-slices", left);
}

static void an_id_ends_only_once(void **state) {
    struct trace *trace = *state;
    for (int i = 0; i < 4; i++) {
        uint8_t begin = i & 1 ? FXT_EVENT_FLOW_BEGIN : FXT_EVENT_ASYNC_BEGIN;
        uint8_t step = i & 1 ? FXT_EVENT_FLOW_STEP : FXT_EVENT_ASYNC_INSTANT;
        uint8_t end = i & 1 ? FXT_EVENT_FLOW_END : FXT_EVENT_ASYNC_END;
        restart_trace(trace);
        put(trace, B, OUTER, 1);
        put(trace, step, INNER, 10);
        put(trace, end, INNER, 20);
        uint64_t left = put(trace, i & 2 ? step : end, INNER, 30);
        put(trace, begin, INNER, 40);
        expect_left(trace, i & 1 ? "unmatched-flow" : "unmatched-async", left);

        put(trace, begin, INNER, 50);
        expect_left(trace, NULL, 0);
    }
}

static void async_operations_may_nest_under_one_id(void **state) {
    struct trace *trace = *state;
    put(trace, FXT_EVENT_ASYNC_END, INNER, 10);
    put(trace, FXT_EVENT_ASYNC_END, OUTER, 20);
    expect_left(trace, NULL, 0);
}

static void a_cut_duration_encloses_the_flows_before_its_end(void **state) {
    struct trace *trace = *state;
    for (uint64_t rate = GIGAHERTZ; rate >= GIGAHERTZ / 10; rate /= 10) {
        restart_trace(trace);
        put_whole_provider(trace, 3, rate);
        put(trace, FXT_EVENT_FLOW_BEGIN, INNER, 10);
        put(trace, FXT_EVENT_FLOW_STEP, INNER, 20);
        put(trace, E, OUTER, 20);
        uint64_t left = put(trace, FXT_EVENT_FLOW_STEP, INNER, 21);
        put_on(trace, 2, X, OUTER, 30, 40);
        put_whole_provider(trace, 2, GIGAHERTZ);
        put_on(trace, 2, X, OUTER, 1000, 2000);
        expect_left(trace, "flow-outside-duration", left);
    }
}

static void more_flows_than_are_usually_held_wait_for_the_end(void **state) {
    struct trace *trace = *state;
    for (uint64_t i = 0; i < FXL_MAX_HELD_FAULTS + 2; i++) {
        put_on(trace, 1, FXT_EVENT_FLOW_END, INNER, 10 + i, i);
    }
    put(trace, E, OUTER, 1000000);
    put_on(trace, 2, B, OUTER, 1, 0);
    struct outcome outcome = run_trace(trace, (struct settings){.windowed = true});
    CHECK(&outcome, outcome.second_pass && outcome.count == 0);
    free_outcome(&outcome);
    outcome = run_trace(trace, (struct settings){.windowed = true, .timeline_memory = 1 << 20});
    CHECK(&outcome, total_of(&outcome, "timeline-incomplete") == 1);
    free_outcome(&outcome);
}

struct step {
    uint8_t thread;
    uint8_t type;
    uint16_t name;
    uint64_t time;
    uint64_t data;
};

/* The events of a correct program, in the order of their writing. */
static void run_program(struct step *steps, size_t count, uint64_t *seed) {
    struct step stacks[2][8];
    size_t depths[2] = {0};
    bool open[4] = {false};
    uint64_t ids[4] = {0};
    for (uint64_t time = 1, made = 0; made < count; time++) {
        size_t thread = random_below(seed, 2);
        size_t choice = random_below(seed, 5);
        struct step step = {(uint8_t)(thread + 1), B, (uint16_t)(1 + random_below(seed, 3)), time,
                            0};
        if (choice == 0) {
            size_t slot = random_below(seed, COUNT_OF(open));
            ids[slot] = open[slot] ? ids[slot] : time;
            step.type = open[slot] ? FXT_EVENT_ASYNC_END : FXT_EVENT_ASYNC_BEGIN;
            step.data = ids[slot];
            open[slot] = !open[slot];
        } else if (choice <= 2 && depths[thread] < COUNT_OF(stacks[0])) {
            step.type = choice == 1 ? B : X;
            stacks[thread][depths[thread]++] = step;
        } else if (depths[thread] != 0) {
            step = stacks[thread][--depths[thread]];
            step.data = time;
            step.time = step.type == X ? step.time : time;
            step.type = step.type == X ? X : E;
        } else {
            continue;
        }
        if (step.type != X || step.data != 0) {
            steps[made++] = step;
        }
    }
}

static void any_window_on_a_correct_program_is_clean(void **state) {
    struct trace *trace = *state;
    uint64_t seed = 19;
    struct step steps[80];
    for (int round = 0; round < 300; round++) {
        run_program(steps, COUNT_OF(steps), &seed);
        restart_trace(trace);
        for (size_t i = random_below(&seed, COUNT_OF(steps)); i < COUNT_OF(steps); i++) {
            put_on(trace, steps[i].thread, steps[i].type, steps[i].name, steps[i].time,
                   steps[i].data);
        }
        struct outcome outcome = run_trace(trace, (struct settings){.windowed = true});
        CHECK(&outcome, outcome.count == 0);
        free_outcome(&outcome);
    }
}

static void names_keep_the_option_out_of_a_hint_only_in_a_short_trace(void **state) {
    struct trace *trace = *state;
    for (uint64_t events = FXL_PRELUDE_EVENTS - 1; events <= FXL_PRELUDE_EVENTS + 1; events++) {
        restart_trace(trace);
        label_trace(trace, "%d events", (int)events);
        uint64_t left = put(trace, B, OUTER, 10);
        put(trace, B, INNER, 20);
        put(trace, E, OUTER, 30);
        for (uint64_t i = 3; i < events; i++) {
            put_on(trace, 2, X, OTHER, 40 + i, 41 + i);
        }
        struct outcome outcome = run_trace(trace, (struct settings){.prelude = FXL_PRELUDE_EVENTS});
        CHECK(&outcome, outcome.count == 1 && finding_of(&outcome, "unmatched-begin", left));
        CHECK(&outcome,
              !strstr(outcome.findings[0].text, "--windowed") == (events < FXL_PRELUDE_EVENTS));
        free_outcome(&outcome);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TRACE_TEST(nested_halves_at_both_edges_are_excused),
        TRACE_TEST(ends_that_are_never_named_as_their_begins_show_nothing),
        TRACE_TEST(names_show_an_end_that_is_missing_inside),
        TRACE_TEST(names_show_a_begin_that_is_missing_inside),
        TRACE_TEST(an_index_that_is_defined_again_shows_nothing),
        TRACE_TEST(a_name_is_its_text_under_any_index),
        TRACE_TEST(operations_that_share_an_index_and_an_id_may_both_begin_outside),
        TRACE_TEST(a_complete_event_keeps_a_half_from_the_edge),
        TRACE_TEST(a_complete_event_may_start_before_its_thread_is_recorded),
        TRACE_TEST(a_cut_span_hides_no_overlap),
        TRACE_TEST(an_id_ends_only_once),
        TRACE_TEST(async_operations_may_nest_under_one_id),
        TRACE_TEST(a_cut_duration_encloses_the_flows_before_its_end),
        TRACE_TEST(more_flows_than_are_usually_held_wait_for_the_end),
        TRACE_TEST(any_window_on_a_correct_program_is_clean),
        TRACE_TEST(names_keep_the_option_out_of_a_hint_only_in_a_short_trace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
