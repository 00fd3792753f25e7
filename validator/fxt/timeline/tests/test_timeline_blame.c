/* Which event a finding of the timeline blames, in what words, and which losses excuse it. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "support/check.h"

enum {
    BEGIN = FXT_EVENT_DURATION_BEGIN,
    END = FXT_EVENT_DURATION_END,
    COMPLETE = FXT_EVENT_DURATION_COMPLETE,
    MOST_EVENTS = 6
};

static void expect_text(const struct outcome *outcome, const char *rule, uint64_t record,
                        const char *text) {
    const struct kept_finding *finding = finding_of(outcome, rule, record);
    check_that(outcome, finding && strstr(finding->text, text), text, __FILE__, __LINE__);
}

static void one_misplaced_slice_gives_one_finding_that_names_both(void **state) {
    static const struct {
        struct {
            uint8_t type;
            uint64_t time;
            uint64_t end;
        } events[MOST_EVENTS];
        size_t inner, outer;
        int inner_end, outer_end;
    } cases[] = {
        {{{COMPLETE, 1, 5}, {COMPLETE, 2, 7}}, 1, 0, 7, 5},
        {{{COMPLETE, 1, 5}, {BEGIN, 2, 0}, {END, 7, 0}}, 1, 0, 7, 5},
        {{{BEGIN, 1, 0}, {COMPLETE, 2, 7}, {END, 5, 0}}, 1, 0, 7, 5},
        {{{BEGIN, 1, 0}, {COMPLETE, 2, 9}, {COMPLETE, 3, 8}, {END, 5, 0}}, 1, 0, 9, 5},
        {{{COMPLETE, 1, 5}, {BEGIN, 2, 0}, {BEGIN, 3, 0}, {END, 7, 0}, {END, 8, 0}}, 2, 0, 7, 5},
        {{{COMPLETE, 1, 5}, {BEGIN, 2, 0}, {COMPLETE, 3, 7}, {END, 8, 0}}, 2, 0, 7, 5},
        {{{BEGIN, 1, 0}, {BEGIN, 2, 0}, {COMPLETE, 3, 9}, {END, 5, 0}, {END, 6, 0}}, 2, 1, 9, 5},
        {{{COMPLETE, 1, 6}, {COMPLETE, 2, 5}, {COMPLETE, 3, 9}, {COMPLETE, 4, 8}}, 2, 1, 9, 5},
        {{{BEGIN, 1, 0}, {COMPLETE, 1, 9}, {COMPLETE, 2, 8}, {END, 5, 0}}, 2, 0, 8, 5},
        {{{COMPLETE, 1, 5}, {COMPLETE, 1, 9}, {COMPLETE, 2, 7}}, 2, 0, 7, 5},
        {{{COMPLETE, 1, 5}, {COMPLETE, 1, 5}, {COMPLETE, 2, 7}}, 2, 1, 7, 5},
    };
    /* A second rate, at each point in turn, makes the timeline convert what it holds. */
    for (size_t i = 0; i < COUNT_OF(cases) * MOST_EVENTS; i++) {
        const size_t row = i / MOST_EVENTS;
        const size_t second_rate_at = i % MOST_EVENTS;
        uint64_t offsets[MOST_EVENTS] = {0};
        uint64_t scale = 1;
        restart_trace(*state);
        label_trace(*state, "case %zu, with a second rate at %zu", row, second_rate_at);
        put_whole_provider(*state, 2, GIGAHERTZ / 1000);
        for (size_t at = 0; at < MOST_EVENTS && cases[row].events[at].type; at++) {
            if (at && at == second_rate_at) {
                put_whole_provider(*state, 3, GIGAHERTZ / 100);
                scale = 10;
            }
            offsets[at] =
                put_event(*state, cases[row].events[at].type, 1, cases[row].events[at].time * scale,
                          cases[row].events[at].end * scale);
        }
        char text[200];
        (void)snprintf(text, sizeof text, "the one at byte %" PRIu64 " and",
                       offsets[cases[row].outer]);
        struct outcome outcome = run_trace(*state, (struct settings){0});
        CHECK(&outcome, outcome.count == 1);
        expect_text(&outcome, "overlapping-slices", offsets[cases[row].inner], text);
        const char *unit = strstr(outcome.findings[0].text, " ns") ? "000 ns" : " ticks";
        (void)snprintf(text, sizeof text, "at or before %d%s | found: an end at %d%s |",
                       cases[row].outer_end, unit, cases[row].inner_end, unit);
        expect_text(&outcome, "overlapping-slices", offsets[cases[row].inner], text);
        free_outcome(&outcome);
    }
}

static void put_one_fault_of_each_rule(struct trace *trace) {
    put_event(trace, END, 1, 10, 0);
    put_event(trace, BEGIN, 2, 10, 0);
    put_event(trace, FXT_EVENT_ASYNC_BEGIN, 1, 10, 7);
    put_event(trace, FXT_EVENT_FLOW_BEGIN, 1, 10, 7);
    put_event(trace, COMPLETE, 3, 11, 15);
    put_event(trace, COMPLETE, 3, 12, 16);
    put_event(trace, COMPLETE, 4, 13, 15);
    put_event(trace, BEGIN, 4, 14, 0);
    put_event(trace, END, 4, 16, 0);
}

static void expect_excused(const struct trace *trace, bool spans, bool slices, bool async,
                           bool flows) {
    struct outcome outcome = run_trace(trace, (struct settings){0});
    CHECK(&outcome, total_of(&outcome, "unmatched-end") == !spans);
    CHECK(&outcome, total_of(&outcome, "unmatched-begin") == !spans);
    CHECK(&outcome, total_of(&outcome, "overlapping-slices") == 1U + !spans);
    CHECK(&outcome, total_of(&outcome, "flow-outside-duration") == !(spans || slices));
    CHECK(&outcome, total_of(&outcome, "unmatched-async") == !async);
    CHECK(&outcome, total_of(&outcome, "unmatched-flow") == !flows);
    free_outcome(&outcome);
}

static void an_event_that_cannot_be_placed_excuses_only_its_own_kind(void **state) {
    for (unsigned i = 0; i < 2 * (FXT_EVENT_FLOW_END + 1); i++) {
        uint8_t type = (uint8_t)(i / 2);
        bool overruns = i % 2;
        bool async = type >= FXT_EVENT_ASYNC_BEGIN && type <= FXT_EVENT_ASYNC_END;
        restart_trace(*state);
        label_trace(*state, "type %u, %s", type, overruns ? "overrun" : "thread undefined");
        put_one_fault_of_each_rule(*state);
        struct fxt_record event = event_record(type, 9, 20, 20);
        if (overruns) {
            event.thread = inline_thread(1);
            uint64_t offset = put_record(*state, &event);
            set_size(*state, offset, 3);
            ((struct trace *)*state)->count = (size_t)(offset / WORDS(1)) + 3;
        } else if (async) {
            /* These need no thread. */
            put_event(*state, FXT_EVENT_ASYNC_BEGIN, 9, 20, 20);
            put_event(*state, FXT_EVENT_ASYNC_INSTANT, 9, 20, 20);
            put_event(*state, FXT_EVENT_ASYNC_END, 9, 20, 20);
        } else {
            put_record(*state, &event);
        }
        put_filler(*state, 20);
        expect_excused(*state, type == BEGIN || type == END, type == COMPLETE, async && overruns,
                       type >= FXT_EVENT_FLOW_BEGIN);
    }
}

static void a_missing_magic_excuses_nothing_and_a_gap_all_that_it_could(void **state) {
    put_one_fault_of_each_rule(*state);
    put_filler(*state, 20);
    remove_words(*state, 0, 1);
    expect_excused(*state, false, false, false, false);
    put_number(*state, 0);
    put_filler(*state, 20);
    expect_excused(*state, true, true, true, true);
}

static void an_inline_name_is_quoted_up_to_24_bytes(void **state) {
    static const char letters[] = "abcdefghijklmnopqrstuvwxyz";
    for (int length = 1; length < (int)sizeof letters; length++) {
        struct fxt_record event = event_record(BEGIN, 1, 10, 0);
        event.name = inline_text(letters, (size_t)length);
        char text[80];
        (void)snprintf(text, sizeof text, "event \"%.*s\"%s on thread 7000/7101 at 10 ticks",
                       length < 24 ? length : 24, letters, length > 24 ? "..." : "");
        restart_trace(*state);
        uint64_t offsets[] = {put_record(*state, &event), 0};
        offsets[1] = put_record(*state, &event);
        struct outcome outcome = run_trace(*state, (struct settings){0});
        expect_text(&outcome, "unmatched-begin", offsets[0], text);
        expect_text(&outcome, "unmatched-begin", offsets[1], text);
        free_outcome(&outcome);
    }
}

static void an_incomplete_timeline_names_its_cause(void **state) {
    put_event(*state, COMPLETE, 1, 20, 30);
    put_event(*state, COMPLETE, 1, 10, 40);
    struct outcome declined = run_trace(*state, (struct settings){.decline = true});
    expect_text(&declined, "timeline-incomplete", 0,
                ": the timeline rules were not checked in full: they need a second pass, and no "
                "room to spool");
    struct outcome limited = run_trace(*state, (struct settings){.timeline_memory = 10});
    expect_text(&limited, "timeline-incomplete", 0,
                "in full: they need more than the timeline memory limit of 10 bytes");
    free_outcome(&declined);
    free_outcome(&limited);
}

static void faults_that_are_certain_take_no_more_memory_as_they_go_on(void **state) {
    const uint64_t count = 100000;
    for (uint64_t time = 0; time < count; time++) {
        put_event(*state, END, 1, time, 0);
    }
    struct outcome outcome =
        run_trace(*state, (struct settings){.max_per_rule = 1, .timeline_memory = 4 << 20});
    CHECK(&outcome, total_of(&outcome, "unmatched-end") == count && outcome.count == 1);
    free_outcome(&outcome);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TRACE_TEST(one_misplaced_slice_gives_one_finding_that_names_both),
        TRACE_TEST(an_event_that_cannot_be_placed_excuses_only_its_own_kind),
        TRACE_TEST(a_missing_magic_excuses_nothing_and_a_gap_all_that_it_could),
        TRACE_TEST(an_inline_name_is_quoted_up_to_24_bytes),
        TRACE_TEST(an_incomplete_timeline_names_its_cause),
        TRACE_TEST(faults_that_are_certain_take_no_more_memory_as_they_go_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
