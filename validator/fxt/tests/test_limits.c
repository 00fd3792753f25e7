/* The stated limits hold, are named, and lie above ordinary use. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/check.h"
#include "support/recoverer.h"

static void expect_status(const struct trace *trace, uint64_t table_memory,
                          enum fxtlint_status status, const char *named) {
    /* Strings are kept whole only for a record callback. */
    struct settings settings = {.table_memory = table_memory, .keep_records = table_memory != 0};
    struct outcome outcome = run_trace(trace, settings);
    CHECK(&outcome, outcome.status == status && outcome.count == 0);
    CHECK(&outcome, strstr(outcome.failure, named));
    free_outcome(&outcome);
}

static void there_may_be_65536_providers(void **state) {
    struct trace *trace = *state;
    trace->count = 1;
    for (uint32_t id = 0; id < 65536; id++) {
        put_provider(trace, id << 16);
    }
    expect_status(trace, 0, FXTLINT_OK, "");
    put_provider(trace, 1);
    expect_status(trace, 0, FXTLINT_LIMIT, "65536");
}

static void undeclared_providers_meet_the_limit_too(void **state) {
    for (int events = 0; events < 2; events++) {
        restart_trace(*state);
        for (uint32_t id = 2; id < 70000; id++) {
            (void)(events ? put_provider_event(*state, id, 0) : put_section(*state, id));
        }
        struct outcome outcome = run_trace(*state, (struct settings){.max_per_rule = 1});
        CHECK(&outcome, outcome.status == FXTLINT_LIMIT);
        free_outcome(&outcome);
    }
}

static const char *long_text(size_t length) {
    static char text[1001];
    memset(text, 'x', sizeof text - 1);
    return text + sizeof text - 1 - length;
}

static void strings_count_against_the_table_memory(void **state) {
    for (uint16_t index = 1; index <= 2000; index++) {
        put_string(*state, index, long_text(1000));
    }
    expect_status(*state, 1 << 20, FXTLINT_LIMIT, "memory");
    expect_status(*state, 8 << 20, FXTLINT_OK, "");
}

static void redefining_an_index_gives_its_memory_back(void **state) {
    for (size_t i = 0; i < 4000; i++) {
        put_string(*state, 9, long_text(500 + i % 500));
    }
    expect_status(*state, 1 << 20, FXTLINT_OK, "");
}

/* Each allocation is the one that meets the limit in some run, and none may leak or crash. */
static void any_table_memory_ends_well_or_at_the_limit(void **state) {
    put_whole_provider(*state, 2, GIGAHERTZ);
    put_string(*state, 0x7fff, "the last index");
    put_thread(*state, 0xff, inline_thread(9));
    put_filler(*state, 3);
    bool enough = false;
    for (uint64_t memory = 1; !enough; memory += 1 + memory / 16) {
        struct outcome outcome = run_trace(*state, (struct settings){.table_memory = memory});
        enough = outcome.status == FXTLINT_OK;
        CHECK(&outcome, outcome.count == 0 && (enough || outcome.status == FXTLINT_LIMIT));
        CHECK(&outcome, memory < 4 << 20 && (memory > 1 || !enough));
        free_outcome(&outcome);
    }
}

static void the_cap_limits_reporting_and_never_counting(void **state) {
    for (int i = 0; i < 50; i++) {
        put_named_instant(*state, indexed_string(99));
        put_string(*state, 0, "ignored");
        put_event(*state, FXT_EVENT_DURATION_BEGIN, 1, 100, 0);
    }
    struct outcome all = run_trace(*state, (struct settings){0});
    struct outcome capped = run_trace(*state, (struct settings){.max_per_rule = 2});
    CHECK(&all, all.count == 150);
    CHECK(&capped, capped.count == 6 && capped.record_count == all.record_count);
    assert_memory_equal(capped.totals, all.totals, sizeof all.totals);
    for (size_t i = 0; i < 4; i++) {
        assert_string_equal(capped.findings[i].text, all.findings[i].text);
    }
    free_outcome(&all);
    free_outcome(&capped);
}

static void each_kind_of_open_thing_counts_against_the_timeline_memory(void **state) {
    static const struct {
        uint8_t type;
        bool windowed;
    } kinds[] = {{FXT_EVENT_DURATION_BEGIN, false}, {FXT_EVENT_DURATION_COMPLETE, false},
                 {FXT_EVENT_ASYNC_BEGIN, false},    {FXT_EVENT_FLOW_BEGIN, false},
                 {FXT_EVENT_ASYNC_END, false},      {FXT_EVENT_ASYNC_END, true}};
    struct trace *trace = *state;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        restart_trace(trace);
        label_trace(trace, "kind %zu", i);
        put_event(trace, FXT_EVENT_DURATION_BEGIN, 1, 1, 0);
        for (uint64_t count = 0; count < 4000; count++) {
            put_event(trace, kinds[i].type, 1, 2 + count, 100000 - count);
        }
        for (int is_enough = 0; is_enough < 2; is_enough++) {
            struct outcome outcome = run_trace(
                trace, (struct settings){.windowed = kinds[i].windowed,
                                         .max_per_rule = 1,
                                         .timeline_memory = is_enough ? 2 << 20 : 64 << 10});
            CHECK(&outcome, total_of(&outcome, "timeline-incomplete") == !is_enough);
            free_outcome(&outcome);
        }
    }
}

static void recovery_forgets_ended_spans_whatever_the_length_of_their_names(void **state) {
    struct trace *trace = *state;
    char text[64];
    for (int length = 16; length <= 48; length += 8) {
        for (int in_category = 0; in_category < 2; in_category++) {
            restart_trace(trace);
            for (unsigned span = 0; span < 6000; span++) {
                struct fxt_record begin = event_record(FXT_EVENT_DURATION_BEGIN, 1, span, 0);
                snprintf(text, sizeof text, "%0*u", length, span);
                begin.category = in_category ? inline_string(text) : indexed_string(0);
                begin.name = in_category ? indexed_string(0) : inline_string(text);
                put_record(trace, &begin);
                put_event(trace, FXT_EVENT_DURATION_END, 1, span, 0);
            }
            uint8_t *bytes = trace_bytes(trace, false);
            struct recovered result = recover_bytes(
                bytes, (size_t)trace_end(trace),
                (struct recovery_settings){.close_spans = true, .timeline_memory = 384 << 10});
            assert_int_equal(result.status, FXTLINT_OK);
            free_recovered(&result);
            free(bytes);
        }
    }
}

static void the_first_record_is_sought_in_one_mib(void **state) {
    struct trace *trace = *state;
    put_filler(trace, 20);
    uint8_t *records = trace_bytes(trace, false);
    for (size_t start = 1 << 20; start <= (1 << 20) + 1; start++) {
        size_t length = start + (size_t)trace_end(trace);
        uint8_t *bytes = resize(NULL, length);
        memset(bytes, 0, start);
        memset(bytes, 0xfe, 4096);
        memcpy(bytes + start, records, length - start);
        struct outcome outcome = run_bytes("a late start", bytes, length, (struct settings){0});
        const struct kept_finding *foreign = finding_of(&outcome, "not-a-trace", 0);
        CHECK(&outcome, (foreign != NULL) == (start > 1 << 20));
        /* A build without Brotli has another hint for unknown data. */
        CHECK(&outcome, !foreign || strstr(foreign->text, "no record starts in its first MiB") ||
                            strstr(foreign->text, "no libbrotli"));
        free_outcome(&outcome);
        free(bytes);
    }
    free(records);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TRACE_TEST(there_may_be_65536_providers),
        TRACE_TEST(undeclared_providers_meet_the_limit_too),
        TRACE_TEST(strings_count_against_the_table_memory),
        TRACE_TEST(redefining_an_index_gives_its_memory_back),
        TRACE_TEST(any_table_memory_ends_well_or_at_the_limit),
        TRACE_TEST(the_cap_limits_reporting_and_never_counting),
        TRACE_TEST(each_kind_of_open_thing_counts_against_the_timeline_memory),
        TRACE_TEST(recovery_forgets_ended_spans_whatever_the_length_of_their_names),
        TRACE_TEST(the_first_record_is_sought_in_one_mib),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
