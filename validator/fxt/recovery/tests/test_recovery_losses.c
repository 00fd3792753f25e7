/* What recovery drops, and how it ends what a cut left open. */
#include <stdlib.h>
#include <string.h>

#include "support/check.h"
#include "support/generator.h"
#include "support/recoverer.h"

enum {
    MEBIBYTE = 1 << 20
};

static const struct recovery_settings plain = {0};
static const struct recovery_settings closing = {.close_spans = true};

/* The one change is that [from, to) is left out. */
static void expect_dropped(const uint8_t *bytes, size_t length, size_t from, size_t to,
                           const char *cause) {
    struct recovered result = recover_and_verify(bytes, length, plain);
    assert_int_equal(result.change_count, 1);
    assert_int_equal(result.changes[0].kind, FXTLINT_DROPPED);
    assert_string_equal(result.changes[0].cause, cause);
    assert_int_equal(result.changes[0].offset, from);
    assert_int_equal(result.changes[0].length, to - from);
    assert_int_equal(result.length, length - (to - from));
    assert_true(memcmp(result.bytes, bytes, from) == 0);
    assert_true(memcmp(result.bytes + from, bytes + to, length - to) == 0);
    free_recovered(&result);
}

static void a_tail_of_zeros_is_dropped(void **state) {
    struct trace *trace = *state;
    put_filler(trace, 10);
    size_t length = (size_t)trace_end(trace);
    uint8_t *bytes = resize(trace_bytes(trace, false), length + 70000);
    memset(bytes + length, 0, 70000);
    static const size_t tails[] = {8, 13, 4096, 32768, 70000};
    for (size_t i = 0; i < COUNT_OF(tails); i++) {
        expect_dropped(bytes, length + tails[i], length, length + tails[i], "zero-words");
    }
    free(bytes);
}

static uint64_t put_blob_of_records(struct trace *trace, enum fxt_kind kind, size_t words) {
    struct trace inner = {0};
    generate_trace(&inner, 5, words, IN_TIME_ORDER);
    uint8_t *payload = trace_bytes(&inner, false);
    struct fxt_record blob = blob_record(kind, payload, (size_t)trace_end(&inner) - 3);
    uint64_t offset = put_record(trace, &blob);
    free(payload);
    free_trace(&inner);
    return offset;
}

static void the_payload_of_a_cut_record_is_not_searched(void **state) {
    struct trace *trace = *state;
    size_t blob = (size_t)put_blob_of_records(trace, FXT_KIND_BLOB, 1000);
    uint8_t *bytes = trace_bytes(trace, false);
    for (size_t length = blob + 1; length < trace_end(trace); length += 101) {
        expect_dropped(bytes, length, blob, length, "truncated");
    }
    free(bytes);
}

static void an_unassigned_type_over_records_is_damage(void **state) {
    struct trace *trace = *state;
    size_t stray = (size_t)put_raw_record(trace, 12 | 1 << 4);
    put_filler(trace, 8);
    set_size(trace, stray, (trace_end(trace) - stray) / 8);
    put_filler(trace, 8);
    uint8_t *bytes = trace_bytes(trace, false);
    expect_dropped(bytes, (size_t)trace_end(trace), stray, stray + 8, "lost-framing");
    free(bytes);
}

static uint64_t restart_with_instants(struct trace *trace, size_t count) {
    restart_trace(trace);
    uint64_t first = trace_end(trace);
    for (size_t i = 0; i < count; i++) {
        put_event(trace, FXT_EVENT_INSTANT, 1, 100 + i, 0);
    }
    return first;
}

static void a_size_that_leads_over_16_records_is_wrong(void **state) {
    struct trace *trace = *state;
    struct trace whole = {0};
    for (size_t covered = 15; covered <= 2000; covered += covered < 17 ? 1 : 991) {
        uint64_t event = restart_with_instants(trace, covered + 5);
        restart_with_instants(&whole, covered + 5);
        set_size(trace, event, 2 + 2 * covered);
        EXPECT(trace, {covered < 16 ? "trailing-words" : "lost-framing", event});
        expect_recovered_as(trace, covered < 16 ? trace : &whole);
    }
    free_trace(&whole);
}

static void records_after_a_stray_word_inside_a_size_are_found(void **state) {
    struct trace *trace = *state;
    size_t event = (size_t)put_named_instant(trace, indexed_string(1));
    put_number(trace, UINT64_MAX);
    put_filler(trace, 20);
    set_size(trace, event, (trace_end(trace) - event) / 8);
    put_filler(trace, 8);
    uint8_t *bytes = trace_bytes(trace, false);
    expect_dropped(bytes, (size_t)trace_end(trace), event, event + 24, "lost-framing");
    free(bytes);
}

static void records_are_found_after_any_amount_of_noise(void **state) {
    struct trace *trace = *state;
    put_filler(trace, 20);
    size_t length = (size_t)trace_end(trace);
    size_t noise = MEBIBYTE + 4001;
    for (int big_endian = 0; big_endian < 2; big_endian++) {
        uint8_t *whole = trace_bytes(trace, big_endian);
        uint8_t *bytes = resize(NULL, noise + length);
        uint64_t seed = 7;
        for (size_t at = 0; at < noise; at++) {
            bytes[at] = (uint8_t)fxl_random(&seed);
        }
        memcpy(bytes + noise, whole + 8, length - 8);
        struct recovered result =
            recover_bytes(bytes, noise + length - 8, (struct recovery_settings){.chunk = 65536});
        assert_int_equal(result.length, length);
        assert_memory_equal(result.bytes, whole, length);
        assert_int_equal(result.change_count, 2);
        assert_int_equal(result.changes[0].length, noise);
        free_recovered(&result);
        free(bytes);
        free(whole);
    }
}

static void what_holds_no_record_gives_no_output(void **state) {
    static const char *const inputs[] = {"", "\x10", "{\"traceEvents\": []} and a little more"};
    (void)state;
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        struct recovered result = recover_and_verify(inputs[i], strlen(inputs[i]), closing);
        assert_int_equal(result.length + result.records, 0);
        free_recovered(&result);
    }
}

static void a_record_too_large_to_hold_is_written_only_if_whole(void **state) {
    struct trace *trace = *state;
    put_blob_of_records(trace, FXT_KIND_LARGE_BLOB, MEBIBYTE / 8 + 100);
    size_t padding = (size_t)trace_end(trace) - 1;
    put_filler(trace, 3);
    size_t second =
        (size_t)put_blob_of_records(trace, FXT_KIND_BARE_LARGE_BLOB, MEBIBYTE / 8 + 100);
    size_t length = (size_t)trace_end(trace);
    uint8_t *bytes = trace_bytes(trace, false);
    expect_dropped(bytes, length - 1, second, length - 1, "truncated");

    bytes[padding] = 1;
    bytes[second + 7] = 1;
    struct recovered result = recover_and_verify(bytes, length, plain);
    bytes[padding] = 0;
    bytes[second + 7] = 0;
    assert_true(result.second_pass);
    assert_int_equal(result.change_count, 2);
    assert_int_equal(result.length, length);
    assert_true(memcmp(result.bytes, bytes, length) == 0);
    free_recovered(&result);
    free(bytes);
}

static void a_cut_container_is_reported_even_between_records(void **state) {
    uint8_t *bytes = trace_bytes(*state, false);
    size_t length = (size_t)trace_end(*state);
    for (enum fxtlint_ending ending = FXTLINT_END_CUT; ending <= FXTLINT_END_CORRUPT; ending++) {
        struct recovered result =
            recover_and_verify(bytes, length, (struct recovery_settings){.ending = ending});
        assert_int_equal(result.length, length);
        assert_int_equal(result.change_count, 1);
        assert_string_equal(result.changes[0].cause,
                            ending == FXTLINT_END_CUT ? "truncated" : "corrupt-compression");
        free_recovered(&result);
    }
    free(bytes);
}

/* A cut can also take the complete event that enclosed a flow event, which nothing brings back. */
static uint64_t pairing_faults(const uint8_t *bytes, size_t length) {
    struct outcome outcome = run_bytes("closed", bytes, length, (struct settings){0});
    uint64_t total =
        total_at_least(&outcome, FXTLINT_WARNING) - total_of(&outcome, "flow-outside-duration");
    free_outcome(&outcome);
    return total;
}

static void closing_leaves_nothing_open(void **state) {
    struct trace *trace = *state;
    uint64_t were_open = 0;
    for (uint64_t seed = 1; seed <= 40; seed++) {
        generate_trace(trace, seed, 1500, seed % 2 ? IN_TIME_ORDER : COMPLETE_EVENTS_LAST);
        uint8_t *bytes = trace_bytes(trace, seed % 3 == 0);
        size_t length = 4000 + 173 * (size_t)seed;
        size_t whole = (size_t)record_around(trace, length);
        struct recovered result = recover_and_verify(bytes, length, closing);
        were_open += pairing_faults(bytes, whole);
        assert_memory_equal(result.bytes, bytes, whole);
        assert_int_equal(pairing_faults(result.bytes, result.length), 0);
        free_recovered(&result);
        free(bytes);
    }
    assert_true(were_open > 40);
}

static void an_end_repeats_its_begin_at_the_last_time(void **state) {
    struct trace *trace = *state;
    struct fxt_record begin = event_record(FXT_EVENT_ASYNC_BEGIN, 2, 100, 4242);
    begin.name = inline_string("left open");
    put_record(trace, &begin);
    put_event(trace, FXT_EVENT_INSTANT, 1, 0x987654, 0);
    /* In time order this end closes nothing, so the begin before it in the file stays open. */
    put_event(trace, FXT_EVENT_DURATION_BEGIN, 1, 300, 0);
    put_event(trace, FXT_EVENT_DURATION_END, 1, 200, 0);
    uint8_t *bytes = trace_bytes(trace, false);
    struct recovered result = recover_and_verify(bytes, (size_t)trace_end(trace), closing);
    assert_true(result.second_pass);
    assert_int_equal(result.change_count, 2);
    struct outcome outcome =
        run_bytes("closed", result.bytes, result.length, (struct settings){.keep_records = true});
    const char *last = outcome.records[outcome.kept_count - 1].text;
    assert_non_null(strstr(last, "left open"));
    assert_non_null(strstr(last, "[closed by recovery]"));
    assert_non_null(strstr(last, "987654"));
    CHECK(&outcome, outcome.count == 1 && total_of(&outcome, "unmatched-end") == 1);
    free_outcome(&outcome);
    free_recovered(&result);
    free(bytes);
}

static void recovery_stops_at_the_limit_of_its_tables(void **state) {
    uint8_t *bytes = trace_bytes(*state, false);
    struct recovered result = recover_bytes(bytes, (size_t)trace_end(*state),
                                            (struct recovery_settings){.table_memory = 2048});
    assert_int_equal(result.status, FXTLINT_LIMIT);
    assert_non_null(strstr(result.failure, "table memory limit of 2048 bytes"));
    free_recovered(&result);
    free(bytes);
}

static void closing_stops_at_its_memory_limit(void **state) {
    struct trace *trace = *state;
    for (uint64_t time = 0; time < 5000; time++) {
        put_event(trace, FXT_EVENT_DURATION_BEGIN, 1, time, 0);
    }
    uint8_t *bytes = trace_bytes(trace, false);
    struct recovered result =
        recover_bytes(bytes, (size_t)trace_end(trace),
                      (struct recovery_settings){.close_spans = true, .timeline_memory = 50000});
    assert_int_equal(result.status, FXTLINT_LIMIT);
    assert_non_null(strstr(result.failure, "timeline memory limit of 50000 bytes"));
    free_recovered(&result);
    free(bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TRACE_TEST(a_tail_of_zeros_is_dropped),
        TRACE_TEST(the_payload_of_a_cut_record_is_not_searched),
        TRACE_TEST(an_unassigned_type_over_records_is_damage),
        TRACE_TEST(a_size_that_leads_over_16_records_is_wrong),
        TRACE_TEST(records_after_a_stray_word_inside_a_size_are_found),
        TRACE_TEST(records_are_found_after_any_amount_of_noise),
        TRACE_TEST(what_holds_no_record_gives_no_output),
        TRACE_TEST(a_record_too_large_to_hold_is_written_only_if_whole),
        TRACE_TEST(a_cut_container_is_reported_even_between_records),
        TRACE_TEST(closing_leaves_nothing_open),
        TRACE_TEST(an_end_repeats_its_begin_at_the_last_time),
        TRACE_TEST(recovery_stops_at_the_limit_of_its_tables),
        TRACE_TEST(closing_stops_at_its_memory_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
