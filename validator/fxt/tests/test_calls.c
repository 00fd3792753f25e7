/* The order of calls, stopping from a callback, and the table of rules. */
#include <stdlib.h>
#include <string.h>

#include "core/reporter.h"
#include "fxt/parser.h"
#include "support/check.h"

static enum fxtlint_status push_trace(struct fxtlint_parser *parser, const struct trace *trace) {
    uint8_t *bytes = trace_bytes(trace, false);
    enum fxtlint_status status = fxtlint_parser_push(parser, bytes, trace->count * 8);
    free(bytes);
    return status;
}

static enum fxtlint_status finish(struct fxtlint_parser *parser) {
    return fxtlint_parser_finish(parser, FXTLINT_END_OF_INPUT, NULL);
}

static enum fxtlint_status run_pass(struct fxtlint_parser *parser, const struct trace *trace) {
    enum fxtlint_status status = push_trace(parser, trace);
    return status == FXTLINT_OK || status == FXTLINT_ENOUGH ? finish(parser) : status;
}

static void put_unsorted_pair(struct trace *trace) {
    put_event(trace, FXT_EVENT_DURATION_END, 1, 200, 0);
    put_event(trace, FXT_EVENT_DURATION_BEGIN, 1, 100, 0);
}

static void calls_out_of_order_are_misuse(void **state) {
    struct fxtlint_parser *parser = fxtlint_parser_new(NULL, NULL);
    assert_int_equal(fxtlint_parser_decline(parser, "too early"), FXTLINT_MISUSE);
    assert_int_equal(push_trace(parser, *state), FXTLINT_OK);
    assert_int_equal(fxtlint_parser_set(parser, FXTLINT_OPTION_NOTES, 1), FXTLINT_MISUSE);
    assert_int_equal(fxtlint_parser_on_record(parser, NULL, NULL), FXTLINT_MISUSE);
    assert_int_equal(fxtlint_parser_push(parser, NULL, 0), FXTLINT_OK);
    assert_int_equal(finish(parser), FXTLINT_OK);
    assert_int_equal(push_trace(parser, *state), FXTLINT_MISUSE);
    assert_int_equal(finish(parser), FXTLINT_MISUSE);
    assert_int_equal(fxtlint_parser_decline(parser, "too late"), FXTLINT_MISUSE);
    fxtlint_parser_free(parser);
    fxtlint_parser_free(NULL);
}

static void arguments_out_of_range_are_misuse(void **state) {
    struct fxtlint_parser *parser = fxtlint_parser_new(NULL, NULL);
    assert_int_equal(fxtlint_parser_set(parser, (enum fxtlint_option)99, 1), FXTLINT_MISUSE);
    assert_int_equal(fxtlint_parser_finish(parser, (enum fxtlint_ending)99, NULL), FXTLINT_MISUSE);
    assert_int_equal(run_pass(parser, *state), FXTLINT_OK);
    assert_null(fxtlint_parser_failure(parser));
    assert_int_equal(fxtlint_parser_finding_count(parser, NULL), 0);
    fxtlint_parser_free(parser);
}

/* The context counts down the calls that may still come. */
static bool count_down(void *context) {
    int *left = context;
    assert_true(*left > 0);
    return --*left > 0;
}

static bool on_finding(void *context, const struct fxtlint_finding *finding) {
    (void)finding;
    return count_down(context);
}

static bool on_record(void *context, const struct fxt_record *record) {
    (void)record;
    return count_down(context);
}

static void expect_stop(struct fxtlint_parser *parser, const struct trace *trace) {
    enum fxtlint_status status = run_pass(parser, trace);
    assert_int_equal(status == FXTLINT_AGAIN ? run_pass(parser, trace) : status, FXTLINT_STOPPED);
    assert_int_equal(push_trace(parser, trace), FXTLINT_STOPPED);
    assert_int_equal(finish(parser), FXTLINT_STOPPED);
    assert_int_equal(fxtlint_parser_decline(parser, "stopped"), FXTLINT_STOPPED);
    assert_non_null(fxtlint_parser_failure(parser));
    fxtlint_parser_free(parser);
}

static void a_callback_can_stop_the_parser_at_any_call(void **state) {
    struct fxt_record event = event_record(FXT_EVENT_INSTANT, 9, 100, 0);
    event.name = indexed_string(9);
    put_string(*state, 0, "ignored");
    put_record(*state, &event);
    put_filler(*state, 20);
    put_unsorted_pair(*state);
    put_event(*state, FXT_EVENT_DURATION_COMPLETE, 2, 100, 200);
    put_event(*state, FXT_EVENT_DURATION_COMPLETE, 2, 150, 250);
    put_provider_event(*state, 5, 1);
    struct outcome all = run_trace(*state, (struct settings){0});
    CHECK(&all, all.count >= 5);
    for (int calls = 1; calls <= (int)all.count; calls++) {
        int left = calls;
        expect_stop(with_prelude(fxtlint_parser_new(on_finding, &left), 0), *state);
        assert_int_equal(left, 0);
    }
    for (int calls = 1; calls <= (int)all.record_count; calls++) {
        int left = calls;
        struct fxtlint_parser *parser = fxtlint_parser_new(NULL, &left);
        assert_int_equal(fxtlint_parser_on_record(parser, on_record, NULL), FXTLINT_OK);
        expect_stop(parser, *state);
        assert_int_equal(left, 0);
    }
    free_outcome(&all);
}

static void a_limit_is_final(void **state) {
    struct fxtlint_parser *parser = fxtlint_parser_new(NULL, NULL);
    assert_int_equal(fxtlint_parser_set(parser, FXTLINT_OPTION_TABLE_MEMORY, 1), FXTLINT_OK);
    assert_int_equal(run_pass(parser, *state), FXTLINT_LIMIT);
    assert_int_equal(push_trace(parser, *state), FXTLINT_LIMIT);
    assert_int_equal(finish(parser), FXTLINT_LIMIT);
    fxtlint_parser_free(parser);
}

static void a_second_pass_repeats_no_finding_and_no_record(void **state) {
    put_unsorted_pair(*state);
    put_string(*state, 0, "ignored");
    struct outcome outcome = run_trace(*state, (struct settings){.keep_records = true});
    CHECK(&outcome, outcome.second_pass && outcome.status == FXTLINT_OK && outcome.count == 1);
    CHECK(&outcome, outcome.kept_count == outcome.record_count);
    free_outcome(&outcome);
}

static void a_second_pass_may_be_declined_part_way(void **state) {
    const struct fxtlint_rule *incomplete = rule_named("timeline-incomplete");
    struct trace *trace = *state;
    put_unsorted_pair(trace);
    struct fxtlint_parser *parser = with_prelude(fxtlint_parser_new(NULL, NULL), 0);
    assert_int_equal(run_pass(parser, trace), FXTLINT_AGAIN);
    trace->count -= 3;
    assert_int_equal(push_trace(parser, trace), FXTLINT_OK);
    assert_int_equal(fxtlint_parser_decline(parser, "the spool is gone"), FXTLINT_OK);
    assert_int_equal(fxtlint_parser_finding_count(parser, incomplete), 1);
    assert_int_equal(finish(parser), FXTLINT_MISUSE);
    fxtlint_parser_free(parser);
}

/* A live file may grow, or be replaced, between the passes. */
static void a_second_pass_over_other_bytes_reports_no_false_fault(void **state) {
    struct trace *trace = *state;
    for (int grown = 0; grown < 2; grown++) {
        restart_trace(trace);
        put_unsorted_pair(trace);
        struct fxtlint_parser *parser = with_prelude(fxtlint_parser_new(NULL, NULL), 0);
        assert_int_equal(run_pass(parser, trace), FXTLINT_AGAIN);
        put_event(trace, FXT_EVENT_DURATION_END, 1, 300, 0);
        trace->count -= grown ? 0 : 4;
        assert_int_not_equal(run_pass(parser, trace), FXTLINT_AGAIN);
        assert_int_equal(fxtlint_parser_finding_count(parser, rule_named("unmatched-end")), 0);
        fxtlint_parser_free(parser);
    }
}

static void every_rule_is_described_and_found_by_its_id(void **state) {
    (void)state;
    size_t count = 0;
    for (const struct fxtlint_rule *rule = fxtlint_rule_at(0); rule;
         rule = fxtlint_rule_at(++count)) {
        assert_ptr_equal(fxtlint_rule_find(rule->id), rule);
        assert_int_equal(strspn(rule->id, "abcdefghijklmnopqrstuvwxyz8-"), strlen(rule->id));
        assert_true(*rule->summary && *rule->check && *rule->harm && *rule->fix);
    }
    assert_in_range(count, 1, MAX_RULES);
    assert_null(fxtlint_rule_find("no-such-rule"));
}

static void a_switch_is_0_or_1_and_bytes_are_not_null(void **state) {
    struct fxtlint_parser *parser = with_prelude(fxtlint_parser_new(NULL, NULL), 0);
    assert_int_equal(fxtlint_parser_set(parser, FXTLINT_OPTION_NOTES, 2), FXTLINT_MISUSE);
    assert_int_equal(fxtlint_parser_push(parser, NULL, 8), FXTLINT_MISUSE);
    put_unsorted_pair(*state);
    assert_int_equal(run_pass(parser, *state), FXTLINT_AGAIN);
    assert_int_equal(fxtlint_parser_decline(parser, NULL), FXTLINT_OK);
    fxtlint_parser_free(parser);
}

static void a_long_file_that_is_no_trace_need_not_be_read_to_its_end(void **state) {
    (void)state;
    static char text[1 << 16];
    memset(text, 'x', sizeof text);
    struct fxtlint_parser *parser = fxtlint_parser_new(NULL, NULL);
    enum fxtlint_status status = FXTLINT_OK;
    for (int pieces = 0; pieces < 64 && status == FXTLINT_OK; pieces++) {
        status = fxtlint_parser_push(parser, text, sizeof text);
    }
    assert_int_equal(status, FXTLINT_ENOUGH);
    assert_int_equal(fxtlint_parser_push(parser, text, sizeof text), FXTLINT_ENOUGH);
    assert_int_equal(fxtlint_parser_finish(parser, FXTLINT_END_CUT, NULL), FXTLINT_OK);
    assert_int_equal(fxtlint_parser_finding_count(parser, rule_named("not-a-trace")), 1);
    assert_int_equal(fxtlint_parser_finding_count(parser, rule_named("truncated")), 0);
    fxtlint_parser_free(parser);
}

struct survey {
    uint64_t damage[4][2];
    size_t count;
};

static void ignore_finding(void *context, const struct fxtlint_rule *rule, uint64_t record) {
    (void)context;
    (void)rule;
    (void)record;
}

static void note_damage(void *context, uint64_t start, uint64_t end) {
    struct survey *survey = context;
    assert_true(survey->count < COUNT_OF(survey->damage));
    survey->damage[survey->count][0] = start;
    survey->damage[survey->count++][1] = end;
}

static void a_surveyor_learns_of_skipped_bytes_and_of_missing_ones(void **state) {
    static const uint64_t losses[] = {0, 1, 4096, BIT(33)};
    struct trace *trace = *state;
    put_filler(trace, 20);
    uint64_t zero = put_number(trace, 0);
    put_filler(trace, 20);
    uint64_t end = trace_end(trace);
    for (size_t i = 0; i < COUNT_OF(losses); i++) {
        struct survey survey = {0};
        const struct fxl_surveyor surveyor = {ignore_finding, note_damage, NULL, &survey};
        struct fxtlint_parser *parser = fxtlint_parser_new(NULL, NULL);
        fxl_parser_survey_with(parser, &surveyor);
        assert_int_equal(push_trace(parser, trace), FXTLINT_OK);
        assert_int_equal(fxl_parser_interrupt(parser, "a bad block", losses[i]), FXTLINT_OK);
        assert_int_equal(finish(parser), FXTLINT_OK);
        const uint64_t expected[][2] = {{zero, zero + WORDS(1)}, {end, end + losses[i]}};
        assert_int_equal(survey.count, losses[i] ? 2 : 1);
        assert_memory_equal(survey.damage, expected, survey.count * sizeof *expected);
        fxtlint_parser_free(parser);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TRACE_TEST(calls_out_of_order_are_misuse),
        TRACE_TEST(arguments_out_of_range_are_misuse),
        TRACE_TEST(a_callback_can_stop_the_parser_at_any_call),
        TRACE_TEST(a_limit_is_final),
        TRACE_TEST(a_second_pass_repeats_no_finding_and_no_record),
        TRACE_TEST(a_second_pass_may_be_declined_part_way),
        TRACE_TEST(a_second_pass_over_other_bytes_reports_no_false_fault),
        cmocka_unit_test(every_rule_is_described_and_found_by_its_id),
        TRACE_TEST(a_switch_is_0_or_1_and_bytes_are_not_null),
        cmocka_unit_test(a_long_file_that_is_no_trace_need_not_be_read_to_its_end),
        TRACE_TEST(a_surveyor_learns_of_skipped_bytes_and_of_missing_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
