/* Each allocation and each callback fails in turn. The linker sends allocations through here. */
#include <stdlib.h>
#include <string.h>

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
};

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
    return (struct input){trace_bytes(trace, false), (size_t)trace_end(trace)};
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
        status = fxtlint_recovery_push(recovery, input.bytes, 1001);
        status = status ? status
                        : fxtlint_recovery_push(recovery, input.bytes + 1001, input.length - 1001);
        status = status ? status : fxtlint_recovery_finish(recovery, FXTLINT_END_OF_INPUT, NULL);
    }
    assert_true(status == FXTLINT_OK ||
                strstr(fxtlint_recovery_failure(recovery), "out of memory"));
    fxtlint_recovery_free(recovery);
    return status;
}

static enum fxtlint_status check(struct input input, uint64_t *digest, size_t prelude) {
    struct fxtlint_parser *parser = fxtlint_parser_new(NULL, NULL);
    if (!parser) {
        return FXTLINT_NO_MEMORY;
    }
    with_prelude(parser, prelude);
    enum fxtlint_status status = FXTLINT_AGAIN;
    while (status == FXTLINT_AGAIN) {
        status = fxtlint_parser_push(parser, input.bytes, 1001);
        status =
            status ? status : fxtlint_parser_push(parser, input.bytes + 1001, input.length - 1001);
        status = status ? status : fxtlint_parser_finish(parser, FXTLINT_END_OF_INPUT, NULL);
    }
    for (size_t i = 0; fxtlint_rule_at(i); i++) {
        *digest = *digest * 31 + fxtlint_parser_finding_count(parser, fxtlint_rule_at(i));
    }
    if (fxtlint_parser_finding_count(parser, fxtlint_rule_find("timeline-incomplete"))) {
        status = FXTLINT_NO_MEMORY; /* the timeline's way to say it */
    }
    fxtlint_parser_free(parser);
    return status;
}

static enum fxtlint_status check_in_two_passes(struct input input, uint64_t *digest) {
    return check(input, digest, 4);
}

static enum fxtlint_status check_in_one_pass(struct input input, uint64_t *digest) {
    return check(input, digest, SIZE_MAX);
}

static void fail_each_allocation(enum fxtlint_status (*job)(struct input, uint64_t *),
                                 struct input input) {
    uint64_t whole = 0;
    assert_int_equal(job(input, &whole), FXTLINT_OK);
    size_t refusals = 0;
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
    }
    assert_true(refusals > 50);
    free(input.bytes);
}

static void checking_survives_each_failed_allocation(void **state) {
    fail_each_allocation(check_in_two_passes, make_input(*state, false));
    restart_trace(*state);
    fail_each_allocation(check_in_one_pass, make_input(*state, false));
}

static void recovery_survives_each_failed_allocation(void **state) {
    fail_each_allocation(recover, make_input(*state, true));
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

int main(void) {
    const struct CMUnitTest tests[] = {
        TRACE_TEST(checking_survives_each_failed_allocation),
        TRACE_TEST(recovery_survives_each_failed_allocation),
        TRACE_TEST(recovery_stops_at_each_failed_write),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
