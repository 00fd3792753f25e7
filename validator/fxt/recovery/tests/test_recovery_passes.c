/* A second pass, and a record too large to hold, change nothing else that recovery does. */
#include <stdlib.h>
#include <string.h>

#include "support/check.h"
#include "support/recoverer.h"

enum {
    SMALL_BYTES = 8,
    HUGE_BYTES = (1 << 20) + 8
};

static struct recovered recover_trace(const struct trace *trace, bool close_spans) {
    uint8_t *bytes = trace_bytes(trace, false);
    struct recovered result = recover_bytes(bytes, (size_t)trace_end(trace),
                                            (struct recovery_settings){.close_spans = close_spans});
    assert_int_equal(result.status, FXTLINT_OK);
    free(bytes);
    return result;
}

/* Each step needs a change that depends on what came before. Returns the end of the blob. */
static size_t put_faults_around_a_blob(struct trace *trace, size_t length) {
    uint8_t *payload = memset(resize(NULL, length), 'p', length);
    struct fxt_record blob = blob_record(FXT_KIND_BARE_LARGE_BLOB, payload, length);
    restart_trace(trace);
    put_event(trace, FXT_EVENT_DURATION_BEGIN, 8, 10, 0);
    put_record(trace, &blob);
    free(payload);
    size_t end = (size_t)trace_end(trace);
    put_event(trace, FXT_EVENT_ASYNC_BEGIN, 9, 20, 7);
    put_section(trace, 5);
    put_rate(trace, 0);
    put_event(trace, FXT_EVENT_INSTANT, 1, 30, 0);
    put_rate(trace, 1000);
    put_section(trace, PROVIDER);
    put_filler(trace, 20);
    put_number(trace, 0);
    put_filler(trace, 20);
    return end;
}

static void what_follows_a_huge_record_is_recovered_as_after_a_small_one(void **state) {
    const size_t growth = HUGE_BYTES - SMALL_BYTES;
    for (int close_spans = 0; close_spans < 2; close_spans++) {
        size_t end = put_faults_around_a_blob(*state, SMALL_BYTES);
        struct recovered small = recover_trace(*state, close_spans);
        size_t rest = (size_t)trace_end(*state) - end;
        put_faults_around_a_blob(*state, HUGE_BYTES);
        struct recovered huge = recover_trace(*state, close_spans);
        assert_true(huge.second_pass && !small.second_pass && small.change_count >= 6);
        assert_int_equal(huge.records, small.records);
        assert_int_equal(huge.length, small.length + growth);
        assert_memory_equal(huge.bytes + huge.length - rest, small.bytes + small.length - rest,
                            rest);
        assert_int_equal(huge.change_count, small.change_count);
        for (size_t i = 0; i < small.change_count; i++) {
            const struct kept_change *change = &small.changes[i];
            assert_string_equal(huge.changes[i].cause, change->cause);
            assert_int_equal(huge.changes[i].offset,
                             change->offset + (change->offset >= end ? growth : 0));
        }
        free_recovered(&small);
        free_recovered(&huge);
    }
}

static void the_padding_of_a_huge_record_is_cleared_in_any_piece(void **state) {
    uint8_t *payload = memset(resize(NULL, HUGE_BYTES), 'p', HUGE_BYTES);
    struct fxt_record blob = blob_record(FXT_KIND_BARE_LARGE_BLOB, payload, HUGE_BYTES - 3);
    uint64_t record = put_record(*state, &blob);
    size_t end = (size_t)trace_end(*state);
    put_filler(*state, 5);
    size_t length = (size_t)trace_end(*state);
    uint8_t *clean = trace_bytes(*state, false);
    uint8_t *dirty = trace_bytes(*state, false);
    memset(dirty + end - 3, 0xff, 3);
    for (size_t chunk = end - 4; chunk <= end + 1; chunk++) {
        struct recovered result =
            recover_bytes(dirty, length, (struct recovery_settings){.chunk = chunk});
        assert_true(result.length == length && memcmp(result.bytes, clean, length) == 0);
        assert_int_equal(result.change_count, 1);
        assert_true(result.changes[0].kind == FXTLINT_REPAIRED &&
                    result.changes[0].offset == record && result.changes[0].length == end - record);
        free_recovered(&result);
    }
    free(dirty);
    free(clean);
    free(payload);
}

static void a_huge_record_may_come_first(void **state) {
    struct trace *trace = *state;
    uint8_t *payload = memset(resize(NULL, HUGE_BYTES), 'p', HUGE_BYTES);
    struct fxt_record blob = blob_record(FXT_KIND_BARE_LARGE_BLOB, payload, HUGE_BYTES);
    blob.name = inline_string("the first record");
    trace->count = 0;
    put_record(trace, &blob);
    put_whole_provider(trace, PROVIDER, GIGAHERTZ);
    struct recovered result = recover_trace(trace, false);
    uint8_t *bytes = trace_bytes(trace, false);
    assert_int_equal(result.length, WORDS(1) + trace_end(trace));
    assert_true(memcmp(result.bytes + WORDS(1), bytes, (size_t)trace_end(trace)) == 0);
    free_recovered(&result);
    free(bytes);
    free(payload);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TRACE_TEST(what_follows_a_huge_record_is_recovered_as_after_a_small_one),
        TRACE_TEST(the_padding_of_a_huge_record_is_cleared_in_any_piece),
        TRACE_TEST(a_huge_record_may_come_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
