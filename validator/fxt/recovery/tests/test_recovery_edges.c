/* Recovery where its choices are close: closing times, rates, and what is past repair. */
#include <stdlib.h>
#include <string.h>

#include "support/check.h"
#include "support/recoverer.h"

enum {
    LONGEST_REPEATED_NAME = 16000,
    PAST_THE_WINDOW = (1 << 20) + 800
};

static const char marker[] = "[closed by recovery]";

static struct recovered recover_trace(const struct trace *trace, bool close_spans) {
    uint8_t *bytes = trace_bytes(trace, false);
    struct recovered result = recover_and_verify(
        bytes, (size_t)trace_end(trace), (struct recovery_settings){.close_spans = close_spans});
    free(bytes);
    return result;
}

static void expect_output(struct recovered *result, const struct trace *expected) {
    uint8_t *bytes = trace_bytes(expected, false);
    assert_int_equal(result->length, trace_end(expected));
    assert_memory_equal(result->bytes, bytes, result->length);
    free(bytes);
    free_recovered(result);
}

static struct fxt_record begin_at(uint8_t thread, uint64_t time) {
    struct fxt_record begin = event_record(FXT_EVENT_DURATION_BEGIN, thread, time, 0);
    begin.thread = inline_thread(thread);
    begin.category = inline_string("category");
    begin.name = inline_string("name");
    return begin;
}

static struct fxt_record end_of(struct fxt_record begin) {
    bool is_async = begin.as.event.type == FXT_EVENT_ASYNC_BEGIN;
    begin.as.event.type = is_async ? FXT_EVENT_ASYNC_END : FXT_EVENT_DURATION_END;
    return begin;
}

static void put_closing(struct trace *trace, struct fxt_record begin, uint64_t time) {
    begin = end_of(begin);
    begin.timestamp = time;
    put_with_argument(
        trace, begin,
        (struct fxt_argument){FXT_ARG_BOOL, inline_string(marker), .as.bool_value = true});
}

static void each_of_many_spans_gets_its_own_names(void **state) {
    struct trace *trace = *state;
    struct fxt_record begins[200];
    char names[COUNT_OF(begins)][2];
    for (size_t i = 0; i < COUNT_OF(begins); i++) {
        names[i][0] = (char)('a' + i / 26);
        names[i][1] = (char)('a' + i % 26);
        begins[i] = begin_at(1, 100);
        *(i % 2 ? &begins[i].name : &begins[i].category) = inline_text(names[i], 2);
        put_record(trace, &begins[i]);
    }
    struct recovered result = recover_trace(trace, true);
    for (size_t i = COUNT_OF(begins); i-- > 0;) {
        put_closing(trace, begins[i], 100);
    }
    expect_output(&result, trace);
}

static void expect_names_forgotten(struct trace *trace, uint8_t begin_type) {
    struct fxt_record open = begin_at(2, 10000);
    open.as.event.type = begin_type;
    for (uint64_t time = 0; time < 20000; time++) {
        struct fxt_record event = time == open.timestamp ? open : begin_at(1, time);
        event.thread.pid += time == open.timestamp ? 0 : time;
        event.as.event.type = begin_type;
        event.as.event.id = time == open.timestamp ? 0 : 1;
        put_record(trace, &event);
        event = end_of(event);
        if (time != open.timestamp) {
            put_record(trace, &event);
        }
    }
    uint8_t *bytes = trace_bytes(trace, false);
    struct recovered result =
        recover_bytes(bytes, (size_t)trace_end(trace),
                      (struct recovery_settings){.close_spans = true, .timeline_memory = 1 << 20});
    free(bytes);
    put_closing(trace, open, 19999);
    expect_output(&result, trace);
}

static void the_names_of_ended_spans_are_forgotten(void **state) {
    expect_names_forgotten(*state, FXT_EVENT_DURATION_BEGIN);
}

static void the_names_of_ended_async_operations_are_forgotten(void **state) {
    expect_names_forgotten(*state, FXT_EVENT_ASYNC_BEGIN);
}

static void a_long_name_is_cut_between_characters(void **state) {
    static char name[LONGEST_REPEATED_NAME + 1];
    struct trace *trace = *state;
    memset(name, 'a', sizeof name);
    name[LONGEST_REPEATED_NAME - 1] = '\xc3';
    name[LONGEST_REPEATED_NAME] = '\xbc';
    struct fxt_record begin = begin_at(1, 100);
    begin.name = inline_text(name, sizeof name);
    put_record(trace, &begin);
    struct recovered result = recover_trace(trace, true);
    begin.name = inline_text(name, LONGEST_REPEATED_NAME - 1);
    put_closing(trace, begin, 100);
    expect_output(&result, trace);
}

static void a_span_ends_with_the_slice_around_it(void **state) {
    struct trace *trace = *state;
    struct fxt_record begin = begin_at(1, 150);
    put_event(trace, FXT_EVENT_DURATION_COMPLETE, 1, 100, 200);
    put_record(trace, &begin);
    put_event(trace, FXT_EVENT_INSTANT, 2, 900, 0);
    struct recovered result = recover_trace(trace, true);
    put_closing(trace, begin, 200);
    expect_output(&result, trace);
}

static void it_does_so_even_if_other_threads_go_on(void **state) {
    struct trace *trace = *state;
    struct fxt_record begin = begin_at(1, 20);
    put_event(trace, FXT_EVENT_DURATION_COMPLETE, 1, 10, 50);
    put_record(trace, &begin);
    put_event(trace, FXT_EVENT_DURATION_COMPLETE, 2, 80, 90);
    struct recovered result = recover_trace(trace, true);
    put_closing(trace, begin, 50);
    expect_output(&result, trace);
}

static void a_time_that_overflows_is_not_the_last(void **state) {
    struct trace *trace = *state;
    struct fxt_record begin = begin_at(1, 100);
    put_record(trace, &begin);
    put_event(trace, FXT_EVENT_INSTANT, 2, 900, 0);
    put_event(trace, FXT_EVENT_INSTANT, 2, UINT64_MAX, 0);
    struct recovered result = recover_trace(trace, true);
    put_closing(trace, begin, 900);
    expect_output(&result, trace);
}

static void ends_get_a_provider_when_the_last_has_another_rate(void **state) {
    struct trace *trace = *state;
    struct fxt_record begin = begin_at(1, 100);
    put_record(trace, &begin);
    put_whole_provider(trace, 2, GIGAHERTZ / 10);
    put_event(trace, FXT_EVENT_DURATION_COMPLETE, 2, 20, 30);
    put_event(trace, FXT_EVENT_INSTANT, 2, 90, 0);
    struct recovered result = recover_trace(trace, true);
    put_record(trace, &(struct fxt_record){FXT_KIND_PROVIDER_INFO, .name = plain_string(marker),
                                           .as.provider.id = 3});
    put_rate(trace, GIGAHERTZ);
    put_closing(trace, begin, 900);
    expect_output(&result, trace);
}

static size_t count_text(const struct recovered *result, const char *text) {
    size_t count = 0;
    for (size_t at = 0; at + strlen(text) <= result->length; at++) {
        count += memcmp(result->bytes + at, text, strlen(text)) == 0;
    }
    return count;
}

static void lost_threads_share_one_process(void **state) {
    struct trace *trace = *state;
    struct fxt_record change = {FXT_KIND_LEGACY_SWITCH, .thread.ref = 9};
    change.as.scheduling.incoming.ref = 9;
    put_record(trace, &change);
    change.thread.ref = 10;
    put_record(trace, &change);
    struct recovered result = recover_trace(trace, false);
    assert_int_equal(count_text(&result, "[lost process]"), 1);
    assert_int_equal(count_text(&result, "[lost thread 9]"), 1);
    assert_int_equal(count_text(&result, "[lost thread 10]"), 1);
    free_recovered(&result);
}

/* The record at this offset is the last. Recovery must leave out that one alone. */
static void expect_only_dropped(struct trace *trace, uint64_t record) {
    size_t words = (size_t)(trace_end(trace) - record) / 8;
    put_filler(trace, 5);
    struct recovered result = recover_trace(trace, false);
    remove_words(trace, record, words);
    expect_output(&result, trace);
}

static uint64_t put_overrunning(struct trace *trace, struct fxt_record event, uint64_t words) {
    uint64_t record = put_with_argument(
        trace, event, (struct fxt_argument){.type = FXT_ARG_NULL, .name = indexed_string(1)});
    set_size(trace, record + WORDS(2), words);
    return record;
}

static void an_event_is_not_rebuilt_from_a_doubtful_word(void **state) {
    struct trace *trace = *state;
    struct fxt_record backwards = event_record(FXT_EVENT_DURATION_COMPLETE, 1, 100, 99);
    expect_only_dropped(trace, put_overrunning(trace, backwards, 0));

    uint64_t without_id = put_overrunning(trace, event_record(FXT_EVENT_INSTANT, 1, 100, 0), 0);
    set_bits(trace, without_id, 16, 19, FXT_EVENT_COUNTER);
    expect_only_dropped(trace, without_id);

    expect_only_dropped(trace, put_overrunning(trace, event_record(15, 1, 100, 0), 0));
}

static void a_large_record_that_cannot_be_read_is_dropped_whole(void **state) {
    struct trace *trace = *state;
    uint8_t *payload = memset(resize(NULL, PAST_THE_WINDOW), 0xee, PAST_THE_WINDOW);
    struct fxt_record blob = blob_record(FXT_KIND_BARE_LARGE_BLOB, payload, PAST_THE_WINDOW);
    uint64_t record = put_record(trace, &blob);
    free(payload);
    word_at(trace, record + WORDS(2))->value += 64;
    expect_only_dropped(trace, record);
}

static void misuse_is_refused(void **state) {
    struct trace *trace = *state;
    put_event(trace, FXT_EVENT_DURATION_BEGIN, 1, 200, 0);
    put_event(trace, FXT_EVENT_DURATION_BEGIN, 1, 100, 0);
    uint8_t *bytes = trace_bytes(trace, false);
    size_t length = (size_t)trace_end(trace);
    struct fxtlint_recovery *recovery = fxtlint_recovery_new(discard_output, NULL, NULL);
    assert_int_equal(fxtlint_recovery_set(recovery, (enum fxtlint_recovery_option)3, 1),
                     FXTLINT_MISUSE);
    assert_int_equal(fxtlint_recovery_set(recovery, FXTLINT_RECOVERY_CLOSE_SPANS, 1), FXTLINT_OK);
    assert_int_equal(fxtlint_recovery_push(recovery, bytes, length), FXTLINT_OK);
    assert_int_equal(fxtlint_recovery_finish(recovery, FXTLINT_END_OF_INPUT, NULL), FXTLINT_AGAIN);

    /* The second pass gets other bytes than the first. */
    assert_int_equal(fxtlint_recovery_push(recovery, bytes, length - (size_t)WORDS(2)), FXTLINT_OK);
    assert_int_equal(fxtlint_recovery_finish(recovery, FXTLINT_END_OF_INPUT, NULL), FXTLINT_MISUSE);
    assert_non_null(fxtlint_recovery_failure(recovery));
    fxtlint_recovery_free(recovery);
    fxtlint_recovery_free(NULL);
    free(bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TRACE_TEST(each_of_many_spans_gets_its_own_names),
        TRACE_TEST(the_names_of_ended_spans_are_forgotten),
        TRACE_TEST(the_names_of_ended_async_operations_are_forgotten),
        TRACE_TEST(a_long_name_is_cut_between_characters),
        TRACE_TEST(a_span_ends_with_the_slice_around_it),
        TRACE_TEST(it_does_so_even_if_other_threads_go_on),
        TRACE_TEST(a_time_that_overflows_is_not_the_last),
        TRACE_TEST(ends_get_a_provider_when_the_last_has_another_rate),
        TRACE_TEST(lost_threads_share_one_process),
        TRACE_TEST(an_event_is_not_rebuilt_from_a_doubtful_word),
        TRACE_TEST(a_large_record_that_cannot_be_read_is_dropped_whole),
        TRACE_TEST(misuse_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
