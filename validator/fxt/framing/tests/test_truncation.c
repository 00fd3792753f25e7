/* A cut is one finding, of its own rule, wherever it falls. */
#include <stdlib.h>

#include "support/check.h"
#include "support/generator.h"
#include "support/specimens.h"

static void check_cut(const struct trace *trace, const uint8_t *bytes, size_t length,
                      struct settings settings) {
    uint64_t record = record_around(trace, length);
    struct outcome outcome = run_bytes(trace->label, bytes, length, settings);
    if (record != length || settings.ending == FXTLINT_END_CUT) {
        CHECK(&outcome, outcome.count == 1 && finding_of(&outcome, "truncated", record));
    } else {
        /* Nothing tells this from a trace that leaves its spans open. */
        CHECK(&outcome, outcome.count == total_of(&outcome, "unmatched-begin") +
                                             total_of(&outcome, "unmatched-async") +
                                             total_of(&outcome, "unmatched-flow") +
                                             total_of(&outcome, "flow-outside-duration"));
    }
    uint64_t whole = 0;
    for (uint64_t at = 0; at < record; at += 8) {
        whole += word_at(trace, at)->role == ROLE_RECORD;
    }
    CHECK(&outcome, outcome.status == FXTLINT_OK && outcome.record_count == whole);
    free_outcome(&outcome);
}

static void cut_every(const struct trace *trace, size_t step, struct settings settings) {
    uint8_t *bytes = trace_bytes(trace, settings.big_endian);
    for (size_t length = step; length < trace_end(trace); length += step) {
        check_cut(trace, bytes, length, settings);
    }
    free(bytes);
}

static void put_every_specimen(struct trace *trace) {
    for (size_t i = 0; i < SPECIMEN_COUNT; i++) {
        struct specimen specimen;
        make_specimen(&specimen, i);
        specimen.record.as.provider.id += specimen.record.kind == FXT_KIND_PROVIDER_INFO && i % 2;
        if (specimen.record.kind != FXT_KIND_PROVIDER_EVENT) {
            put_lead_in(trace, &specimen);
            put_record(trace, &specimen.record);
            put_lead_out(trace, &specimen);
        }
    }
}

static void every_kind_of_record_cut_at_every_byte(void **state) {
    put_every_specimen(*state);
    EXPECT_CLEAN(*state);
    cut_every(*state, 1, (struct settings){0});
    cut_every(*state, 5, (struct settings){.big_endian = true, .chunk = 200});
}

static void spans_that_a_cut_leaves_open_are_not_listed(void **state) {
    for (uint64_t seed = 0; seed < 4; seed++) {
        generate_trace(*state, seed, 500, seed % 2 ? IN_TIME_ORDER : COMPLETE_EVENTS_LAST);
        cut_every(*state, 12, (struct settings){0});
    }
}

static void a_cut_container_is_a_truncation_at_a_record_boundary_too(void **state) {
    generate_trace(*state, 1, 500, IN_TIME_ORDER);
    cut_every(*state, 8, (struct settings){.ending = FXTLINT_END_CUT});
}

static void a_damaged_container_is_one_finding(void **state) {
    put_event(*state, FXT_EVENT_DURATION_BEGIN, 1, 100, 0);
    put_filler(*state, 3);
    uint8_t *bytes = trace_bytes(*state, false);
    for (size_t length = 0; length <= trace_end(*state); length += 4) {
        struct outcome outcome =
            run_bytes("damaged", bytes, length, (struct settings){.ending = FXTLINT_END_CORRUPT});
        CHECK(&outcome, outcome.count == 1 && total_of(&outcome, "corrupt-compression") == 1);
        free_outcome(&outcome);
    }
    free(bytes);
}

static void a_fault_just_before_the_cut_is_still_reported(void **state) {
    struct trace *trace = *state;
    for (size_t between = 0; between < 12; between++) {
        restart_trace(trace);
        uint64_t faulty = put_named_instant(trace, indexed_string(9));
        put_filler(trace, between);
        uint64_t last = put_named_instant(trace, inline_string("a name of three words"));
        trace->count--;
        EXPECT(trace, {"undefined-string", faulty}, {"truncated", last});
    }
}

static void a_cut_in_or_after_an_extension_is_a_truncation(void **state) {
    struct trace *trace = *state;
    for (uint64_t words = 2; words < 400; words *= 5) {
        restart_trace(trace);
        label_trace(trace, "an unassigned type of %d words", (int)words);
        uint64_t first = put_raw_record(trace, 11 | words << 4);
        put_extra_word(trace, put_event(trace, FXT_EVENT_DURATION_COMPLETE, 1, 100, 200), 12345);
        put_filler(trace, 3);
        uint8_t *bytes = trace_bytes(trace, false);
        for (size_t length = (size_t)first + 3; length < trace_end(trace); length += 8) {
            struct outcome outcome = run_bytes(trace->label, bytes, length, (struct settings){0});
            CHECK(&outcome, finding_of(&outcome, "truncated", record_around(trace, length)));
            CHECK(&outcome, total_at_least(&outcome, FXTLINT_ERROR) == 1);
            free_outcome(&outcome);
        }
        free(bytes);
    }
}

static void a_cut_inside_a_payload_of_any_kind_is_a_truncation(void **state) {
    struct trace *trace = *state;
    struct trace inner = {0};
    generate_trace(&inner, 5, 600, IN_TIME_ORDER);
    uint8_t *payload = trace_bytes(&inner, false);
    for (int large = 0; large < 2; large++) {
        struct fxt_record blob =
            blob_record(large ? FXT_KIND_BARE_LARGE_BLOB : FXT_KIND_BLOB, payload, inner.count * 8);
        restart_trace(trace);
        put_record(trace, &blob);
        cut_every(trace, 20, (struct settings){0});
    }
    free(payload);
    free_trace(&inner);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TRACE_TEST(every_kind_of_record_cut_at_every_byte),
        TRACE_TEST(spans_that_a_cut_leaves_open_are_not_listed),
        TRACE_TEST(a_cut_container_is_a_truncation_at_a_record_boundary_too),
        TRACE_TEST(a_damaged_container_is_one_finding),
        TRACE_TEST(a_fault_just_before_the_cut_is_still_reported),
        TRACE_TEST(a_cut_in_or_after_an_extension_is_a_truncation),
        TRACE_TEST(a_cut_inside_a_payload_of_any_kind_is_a_truncation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
