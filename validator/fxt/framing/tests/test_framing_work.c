/* The search for records costs a constant for each byte, whatever the bytes are. */
#include <stdlib.h>
#include <string.h>

#include "fxt/recovery/state.h"
#include "fxt/state.h"
#include "support/check.h"
#include "support/recoverer.h"

enum {
    SMALL_BYTES = 1 << 17,
    LARGE_BYTES = 10 * SMALL_BYTES,
    MAX_WORK_PER_BYTE = 48,
    UNASSIGNED_LARGE_TYPE = 1
};

enum reader {
    CHECKING,
    RECOVERY
};

typedef void pattern_fn(struct trace *trace, uint64_t *seed);

static void put_run(struct trace *trace, int events) {
    for (int i = 0; i < events; i++) {
        put_event(trace, FXT_EVENT_INSTANT, 1, 1000, 0);
    }
}

static void put_noise(struct trace *trace, uint64_t *seed, size_t words) {
    for (size_t i = 0; i < words; i++) {
        put_number(trace, fxl_random(seed));
    }
}

static uint64_t put_overrun(struct trace *trace) {
    uint64_t event = put_event(trace, FXT_EVENT_INSTANT, 1, 1000, 0);
    set_bits(trace, event, 20, 23, 3);
    return event;
}

static void noise(struct trace *trace, uint64_t *seed) {
    put_noise(trace, seed, 1);
}

/* Each event is in doubt, and the payload after it may read as a header. */
static void blobs_and_overruns(struct trace *trace, uint64_t *seed) {
    uint64_t payload = fxl_random(seed);
    struct fxt_record blob = blob_record(FXT_KIND_BLOB, &payload, sizeof payload);
    put_record(trace, &blob);
    put_overrun(trace);
}

/* From each event, the sizes are followed up to the same loss. */
static void overruns_before_a_loss(struct trace *trace, uint64_t *seed) {
    for (int i = 0; i < 200; i++) {
        put_overrun(trace);
    }
    put_raw_record(trace, 11 | 4000 << 4);
    put_noise(trace, seed, 1);
    put_run(trace, 3);
}

/* Each header claims much of the window, in which a whole run is rare. */
static void large_claims(struct trace *trace, uint64_t *seed) {
    put_number(trace, 15 | 100000 << 4 | (uint64_t)UNASSIGNED_LARGE_TYPE << 36);
    put_run(trace, random_below(seed, 10000) ? 2 : 20);
    put_number(trace, 0);
}

/* Each size covers the same sixteen records, far ahead. */
static void sizes_over_far_records(struct trace *trace, uint64_t *seed) {
    uint64_t end = trace_end(trace) + WORDS(4000 + random_below(seed, 50));
    while (trace_end(trace) < end - WORDS(64)) {
        uint64_t event = put_event(trace, FXT_EVENT_INSTANT, 1, 1000, 0);
        set_size(trace, event, (end - event) / 8);
        put_run(trace, 3);
    }
    while (trace_end(trace) < end - WORDS(1)) {
        put_run(trace, 1);
    }
    if (trace_end(trace) < end) {
        put_section(trace, PROVIDER);
    }
    put_run(trace, 3);
}

/* No run starts anywhere, and each event could have overflowed. */
static void overruns_between_extensions(struct trace *trace, uint64_t *seed) {
    uint64_t start = 1000 + random_below(seed, 1000);
    uint64_t event = put_event(trace, FXT_EVENT_DURATION_COMPLETE, 1, start, 2000);
    trace->count--;
    set_size(trace, event, 2);
    put_raw_record(trace, 11 | 1 << 4);
}

/* Each entry could start a run of records at one time. */
static void a_table_after_noise(struct trace *trace, uint64_t *seed) {
    put_noise(trace, seed, 1);
    for (int i = 0; i < 3000; i++) {
        put_number(trace, 0x0013001211020024);
        put_number(trace, 0x4400000044);
    }
    put_number(trace, UINT64_MAX);
    put_word(trace, ROLE_BINARY, 0x0706050403020100, 0);
}

static void repeat(struct trace *trace, pattern_fn *pattern, uint64_t bytes) {
    uint64_t seed = 1;
    restart_trace(trace);
    while (trace_end(trace) < bytes) {
        pattern(trace, &seed);
    }
}

/* Of the first pass. */
static uint64_t work_on(const uint8_t *bytes, size_t length, enum reader reader) {
    struct fxtlint_recovery *recovery =
        reader == RECOVERY ? fxtlint_recovery_new(discard_output, NULL, NULL) : NULL;
    struct fxtlint_parser *parser = recovery ? recovery->parser : fxtlint_parser_new(NULL, NULL);
    for (size_t at = 0; at < length; at += 4096) {
        size_t piece = length - at < 4096 ? length - at : 4096;
        assert_int_equal(fxtlint_parser_push(parser, bytes + at, piece), FXTLINT_OK);
    }
    assert_true(fxtlint_parser_finish(parser, FXTLINT_END_OF_INPUT, NULL) <= FXTLINT_AGAIN);
    uint64_t work = parser->framer.probe.work;
    fxtlint_parser_free(recovery ? NULL : parser);
    fxtlint_recovery_free(recovery);
    return work;
}

static void expect_linear(struct trace *trace, pattern_fn *pattern, enum reader reader) {
    repeat(trace, pattern, LARGE_BYTES);
    uint8_t *bytes = trace_bytes(trace, false);
    uint64_t small = work_on(bytes, SMALL_BYTES, reader);
    uint64_t large = work_on(bytes, LARGE_BYTES, reader);
    free(bytes);
    assert_in_range(large, small, 12 * small);
    assert_in_range(large / LARGE_BYTES, 0, MAX_WORK_PER_BYTE);
}

static void noise_takes_linear_work(void **state) {
    expect_linear(*state, noise, CHECKING);
    expect_linear(*state, a_table_after_noise, CHECKING);
}

static void searches_after_overruns_take_linear_work(void **state) {
    expect_linear(*state, blobs_and_overruns, CHECKING);
    expect_linear(*state, overruns_between_extensions, CHECKING);
}

static void following_sizes_takes_linear_work(void **state) {
    expect_linear(*state, overruns_before_a_loss, CHECKING);
}

static void searches_inside_records_take_linear_work(void **state) {
    expect_linear(*state, large_claims, RECOVERY);
    expect_linear(*state, sizes_over_far_records, CHECKING);
}

static void a_constant_fill_is_searched_without_decoding(void **state) {
    enum {
        FILL_BYTES = 1 << 13
    };
    struct trace *trace = *state;
    size_t start = (size_t)trace_end(trace);
    uint8_t *bytes = resize(trace_bytes(trace, false), start + FILL_BYTES);
    for (int byte = 0; byte < 256; byte++) {
        memset(bytes + start, byte, FILL_BYTES);
        assert_in_range(work_on(bytes, start + FILL_BYTES, CHECKING) / FILL_BYTES, 0, 8);
    }
    free(bytes);
}

static void dense_damage_keeps_the_promises_of_checking_and_recovery(void **state) {
    static pattern_fn *const patterns[] = {blobs_and_overruns, overruns_before_a_loss, large_claims,
                                           sizes_over_far_records};
    struct trace *trace = *state;
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        repeat(trace, patterns[i], SMALL_BYTES / 2);
        put_filler(trace, 3000);
        uint64_t later = put_named_instant(trace, inline_string("\xff"));
        put_filler(trace, 20);
        label_trace(trace, "pattern %zu", i);
        struct outcome whole = run_trace(trace, (struct settings){0});
        struct outcome pieces = run_trace(trace, (struct settings){.chunk = 61});
        CHECK(&whole, finding_of(&whole, "invalid-utf8", later));
        expect_same(&whole, &pieces);
        free_outcome(&whole);
        free_outcome(&pieces);
        uint8_t *bytes = trace_bytes(trace, false);
        struct recovered recovered =
            recover_and_verify(bytes, (size_t)trace_end(trace), (struct recovery_settings){0});
        free_recovered(&recovered);
        free(bytes);
    }
}

static void an_overflow_is_found_among_many_other_errors(void **state) {
    static uint8_t payload[40000];
    struct trace *trace = *state;
    memset(payload, 'x', sizeof payload);
    repeat(trace, blobs_and_overruns, SMALL_BYTES);
    put_filler(trace, 30);
    struct fxt_record blob = blob_record(FXT_KIND_BLOB, payload, sizeof payload);
    uint64_t overflowed = put_record(trace, &blob);
    put_filler(trace, 30);
    struct outcome outcome = run_trace(trace, (struct settings){0});
    const struct kept_finding *finding = finding_of(&outcome, "lost-framing", overflowed);
    CHECK(&outcome, finding && total_of(&outcome, "lost-framing") == 1);
    free_outcome(&outcome);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TRACE_TEST(noise_takes_linear_work),
        TRACE_TEST(searches_after_overruns_take_linear_work),
        TRACE_TEST(following_sizes_takes_linear_work),
        TRACE_TEST(searches_inside_records_take_linear_work),
        TRACE_TEST(a_constant_fill_is_searched_without_decoding),
        TRACE_TEST(dense_damage_keeps_the_promises_of_checking_and_recovery),
        TRACE_TEST(an_overflow_is_found_among_many_other_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
