/* Each allocation and each callback fails in turn. The linker sends allocations through here. */
#include <stdlib.h>
#include <string.h>

#include "fxt/state.h"
#include "support/check.h"
#include "support/generator.h"
#include "support/recoverer.h"

static struct {
    bool watching;
    size_t calls;
    size_t failing_call;
    long live;
} heap;

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
void __real_free(void *block);
void *__wrap_malloc(size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *block, size_t size);
void __wrap_free(void *block);

static bool refuses(bool is_new) {
    if (heap.watching && ++heap.calls == heap.failing_call) {
        return true;
    }
    heap.live += heap.watching && is_new;
    return false;
}

void *__wrap_malloc(size_t size) {
    return refuses(true) ? NULL : __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size) {
    return refuses(true) ? NULL : __real_calloc(count, size);
}

void *__wrap_realloc(void *block, size_t size) {
    return refuses(!block) ? NULL : __real_realloc(block, size);
}

void __wrap_free(void *block) {
    heap.live -= heap.watching && block;
    __real_free(block);
}

struct input {
    uint8_t *bytes;
    size_t length;
    size_t piece;
};

static struct input input_of(const struct trace *trace, size_t piece) {
    return (struct input){trace_bytes(trace, false), (size_t)trace_end(trace), piece};
}

static size_t piece_at(struct input input, size_t at) {
    return input.length - at < input.piece ? input.length - at : input.piece;
}

/* Unsorted, of several rates, with repairs, placeholders, a gap and spans left open. */
static struct input make_input(struct trace *trace, bool damaged) {
    generate_trace(trace, 3, 1200, COMPLETE_EVENTS_LAST);
    put_event(trace, FXT_EVENT_FLOW_BEGIN, 1, 5, 1);
    put_event(trace, FXT_EVENT_DURATION_BEGIN, 1, 6, 0);
    if (damaged) {
        put_byte_run(trace, ROLE_BINARY, (const uint8_t[24]){0}, 24);
        put_string(trace, 9, "bad \xff");
        put_section(trace, 99);
        put_filler(trace, 4);
    }
    return input_of(trace, damaged ? 100 : 1001);
}

/* Each kind of thing that the timeline keeps, and a second rate after them. */
static void put_open_things(struct trace *trace, uint64_t ids) {
    put_event(trace, FXT_EVENT_FLOW_BEGIN, 2, 1, 1);
    put_event(trace, FXT_EVENT_DURATION_COMPLETE, 1, 2, 9);
    put_event(trace, FXT_EVENT_DURATION_BEGIN, 1, 3, 0);
    struct fxt_record inner = event_record(FXT_EVENT_DURATION_BEGIN, 1, 4, 0);
    inner.name = inline_string("closed by the end of another");
    put_record(trace, &inner);
    put_event(trace, FXT_EVENT_DURATION_END, 1, 5, 0);
    for (uint64_t id = 0; id < ids; id++) {
        put_event(trace, FXT_EVENT_ASYNC_BEGIN, 1, 6, id / 2);
    }
    put_event(trace, FXT_EVENT_ASYNC_END, 1, 7, 0);
    put_event(trace, FXT_EVENT_DURATION_END, 3, 8, 0);
    put_provider(trace, 2);
    put_rate(trace, 1000);
}

static bool add_up(void *context, const uint8_t *bytes, size_t length) {
    uint64_t *sum = context;
    for (size_t i = 0; i < length; i++) {
        *sum = *sum * 31 + bytes[i];
    }
    return true;
}

/* Each job returns its status and a digest of its result. */
static enum fxtlint_status recover(struct input input, uint64_t *digest) {
    struct fxtlint_recovery *recovery = fxtlint_recovery_new(add_up, NULL, digest);
    if (!recovery) {
        return FXTLINT_NO_MEMORY;
    }
    assert_int_equal(fxtlint_recovery_set(recovery, FXTLINT_RECOVERY_CLOSE_SPANS, 1), FXTLINT_OK);
    enum fxtlint_status status = FXTLINT_AGAIN;
    while (status == FXTLINT_AGAIN) {
        status = FXTLINT_OK;
        for (size_t at = 0; at < input.length && !status; at += input.piece) {
            status = fxtlint_recovery_push(recovery, input.bytes + at, piece_at(input, at));
        }
        status = status ? status : fxtlint_recovery_finish(recovery, FXTLINT_END_OF_INPUT, NULL);
    }
    assert_true(status == FXTLINT_OK ||
                strstr(fxtlint_recovery_failure(recovery), "out of memory"));
    fxtlint_recovery_free(recovery);
    return status;
}

static enum fxtlint_status check(struct input input, uint64_t *digest, size_t prelude,
                                 bool windowed) {
    struct fxtlint_parser *parser = fxtlint_parser_new(NULL, NULL);
    if (!parser) {
        return FXTLINT_NO_MEMORY;
    }
    with_prelude(parser, prelude);
    assert_int_equal(fxtlint_parser_set(parser, FXTLINT_OPTION_WINDOWED, windowed), FXTLINT_OK);
    enum fxtlint_status status = FXTLINT_AGAIN;
    while (status == FXTLINT_AGAIN) {
        status = FXTLINT_OK;
        for (size_t at = 0; at < input.length && !status; at += input.piece) {
            status = fxtlint_parser_push(parser, input.bytes + at, piece_at(input, at));
        }
        status = status ? status : fxtlint_parser_finish(parser, FXTLINT_END_OF_INPUT, NULL);
    }
    for (size_t i = 0; fxtlint_rule_at(i); i++) {
        *digest = *digest * 31 + fxtlint_parser_finding_count(parser, fxtlint_rule_at(i));
    }
    if (fxtlint_parser_finding_count(parser, fxtlint_rule_find("timeline-incomplete"))) {
        status = FXTLINT_NO_MEMORY; /* the timeline's way to say it */
    }
    *digest += fxtlint_parser_record_count(parser);
    /* A block that is given back with another size would shift the limit. */
    fxl_timeline_free(&parser->checker.timeline);
    assert_int_equal(parser->checker.timeline.budget.used, 0);
    fxl_tables_free(&parser->checker.tables);
    assert_int_equal(parser->checker.tables.budget.used, 0);
    parser->checker.tables = (struct fxl_tables){0};
    fxtlint_parser_free(parser);
    return status;
}

static enum fxtlint_status check_in_two_passes(struct input input, uint64_t *digest) {
    return check(input, digest, 4, false);
}

static enum fxtlint_status check_in_one_pass(struct input input, uint64_t *digest) {
    return check(input, digest, SIZE_MAX, false);
}

static enum fxtlint_status check_a_window(struct input input, uint64_t *digest) {
    return check(input, digest, 0, true);
}

/* Returns how many of the failures did no harm. Two can: sorting gives back spare room first, and
 * without a prelude the table of threads has two tries at its first buckets. */
static size_t fail_each_allocation(enum fxtlint_status (*job)(struct input, uint64_t *),
                                   struct input input) {
    uint64_t whole = 0;
    assert_int_equal(job(input, &whole), FXTLINT_OK);
    size_t refusals = 0;
    size_t survived = 0;
    for (heap.failing_call = 1; heap.failing_call == 1 || heap.calls >= heap.failing_call - 1;
         heap.failing_call++) {
        uint64_t digest = 0;
        heap.calls = 0;
        heap.watching = true;
        enum fxtlint_status status = job(input, &digest);
        heap.watching = false;
        assert_int_equal(heap.live, 0);
        assert_true(status == FXTLINT_NO_MEMORY || (status == FXTLINT_OK && digest == whole));
        refusals += status == FXTLINT_NO_MEMORY;
        survived += status == FXTLINT_OK && heap.calls >= heap.failing_call;
    }
    assert_true(refusals > 15);
    free(input.bytes);
    return survived;
}

static void checking_survives_each_failed_allocation(void **state) {
    assert_in_range(fail_each_allocation(check_in_two_passes, make_input(*state, false)), 0, 1);
    restart_trace(*state);
    assert_in_range(fail_each_allocation(check_in_one_pass, make_input(*state, false)), 0, 1);
}

static void recovery_survives_each_failed_allocation(void **state) {
    assert_in_range(fail_each_allocation(recover, make_input(*state, true)), 0, 2);
}

static void recovery_stops_at_each_failed_write(void **state) {
    struct input input = make_input(*state, true);
    for (int close_spans = 0; close_spans < 2; close_spans++) {
        struct recovery_settings settings = {.close_spans = close_spans, .chunk = 128};
        struct recovered whole = recover_bytes(input.bytes, input.length, settings);
        assert_true(whole.calls > 50);
        for (settings.failing_call = 1; settings.failing_call <= whole.calls;
             settings.failing_call++) {
            struct recovered result = recover_bytes(input.bytes, input.length, settings);
            assert_int_equal(result.status, FXTLINT_STOPPED);
            assert_int_equal(result.calls, settings.failing_call);
            free_recovered(&result);
        }
        free_recovered(&whole);
    }
    free(input.bytes);
}

static void what_is_open_survives_each_failed_allocation(void **state) {
    put_open_things(*state, 600);
    assert_int_equal(fail_each_allocation(check_in_two_passes, input_of(*state, 13)), 0);
    assert_int_equal(fail_each_allocation(check_a_window, input_of(*state, SIZE_MAX / 2)), 1);
    assert_int_equal(fail_each_allocation(recover, input_of(*state, 13)), 1);
}

static void a_cut_huge_record_survives_each_failed_allocation(void **state) {
    static const uint8_t payload[FXL_WINDOW_BYTES + 64];
    struct trace *trace = *state;
    struct fxt_record blob = blob_record(FXT_KIND_BARE_LARGE_BLOB, payload, sizeof payload);
    put_record(trace, &blob);
    trace->count--;
    assert_int_equal(fail_each_allocation(recover, input_of(trace, FXL_WINDOW_BYTES / 2)), 0);
}

/* Returns whether the limit was enough. */
static bool recovers_within(struct input input, struct recovery_settings settings,
                            const struct recovered *whole) {
    struct recovered result = recover_bytes(input.bytes, input.length, settings);
    bool is_enough = result.status == FXTLINT_OK;
    if (is_enough) {
        assert_int_equal(result.length, whole->length);
        assert_memory_equal(result.bytes, whole->bytes, whole->length);
    } else {
        assert_int_equal(result.status, FXTLINT_LIMIT);
        assert_non_null(strstr(result.failure, settings.table_memory
                                                   ? "table memory limit of "
                                                   : "timeline memory limit of "));
    }
    free_recovered(&result);
    return is_enough;
}

static void recovery_at_any_limit_is_whole_or_names_the_limit(void **state) {
    struct trace *trace = *state;
    put_open_things(trace, 4);
    put_filler(trace, 8);
    put_section(trace, 99);
    put_rate(trace, 1000);
    put_filler(trace, 8);
    struct input input = input_of(trace, 0);
    struct recovery_settings tables = {.close_spans = true};
    struct recovery_settings timeline = tables;
    struct recovered whole = recover_bytes(input.bytes, input.length, tables);
    for (tables.table_memory = 1; !recovers_within(input, tables, &whole);) {
        tables.table_memory += 32;
    }
    for (timeline.timeline_memory = 1; !recovers_within(input, timeline, &whole);) {
        timeline.timeline_memory += 32;
    }
    assert_in_range(tables.table_memory, 4 << 10, 32 << 10);
    assert_in_range(timeline.timeline_memory, 4 << 10, 32 << 10);
    free_recovered(&whole);
    free(input.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TRACE_TEST(checking_survives_each_failed_allocation),
        TRACE_TEST(recovery_survives_each_failed_allocation),
        TRACE_TEST(recovery_stops_at_each_failed_write),
        TRACE_TEST(what_is_open_survives_each_failed_allocation),
        TRACE_TEST(a_cut_huge_record_survives_each_failed_allocation),
        TRACE_TEST(recovery_at_any_limit_is_whole_or_names_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
