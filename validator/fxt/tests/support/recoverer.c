#include "recoverer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"

struct listener {
    struct recovered *result;
    size_t failing_call;
};

bool discard_output(void *context, const uint8_t *bytes, size_t length) {
    (void)context;
    (void)bytes;
    (void)length;
    return true;
}

static bool keep_output(void *context, const uint8_t *bytes, size_t length) {
    struct listener *listener = context;
    struct recovered *result = listener->result;
    if (result->length + length > result->capacity) {
        result->capacity = 2 * (result->length + length);
        result->bytes = resize(result->bytes, result->capacity);
    }
    memcpy(result->bytes + result->length, bytes, length);
    result->length += length;
    return ++result->calls != listener->failing_call;
}

static bool keep_change(void *context, const struct fxtlint_change *change) {
    struct listener *listener = context;
    struct recovered *result = listener->result;
    assert_true(strlen(change->message) > 10);
    assert_null(strstr(change->message, "(null)"));
    result->changes = resize(result->changes, (result->change_count + 1) * sizeof *result->changes);
    result->changes[result->change_count++] =
        (struct kept_change){change->kind, change->cause->id, change->offset, change->length};
    return ++result->calls != listener->failing_call;
}

static enum fxtlint_status run_pass(struct fxtlint_recovery *recovery, const uint8_t *bytes,
                                    size_t length, struct recovery_settings settings) {
    size_t chunk = settings.chunk ? settings.chunk : length;
    enum fxtlint_status status = FXTLINT_OK;
    for (size_t at = 0; at < length && status == FXTLINT_OK; at += chunk) {
        status =
            fxtlint_recovery_push(recovery, bytes + at, length - at < chunk ? length - at : chunk);
    }
    return status == FXTLINT_OK || status == FXTLINT_ENOUGH
               ? fxtlint_recovery_finish(recovery, settings.ending, NULL)
               : status;
}

struct recovered recover_bytes(const void *bytes, size_t length,
                               struct recovery_settings settings) {
    struct recovered result = {.bytes = resize(NULL, length + 1), .capacity = length + 1};
    struct listener listener = {&result, settings.failing_call};
    struct fxtlint_recovery *recovery = fxtlint_recovery_new(keep_output, keep_change, &listener);
    assert_non_null(recovery);
    assert_int_equal(
        fxtlint_recovery_set(recovery, FXTLINT_RECOVERY_CLOSE_SPANS, settings.close_spans),
        FXTLINT_OK);
    if (settings.table_memory) {
        assert_int_equal(
            fxtlint_recovery_set(recovery, FXTLINT_RECOVERY_TABLE_MEMORY, settings.table_memory),
            FXTLINT_OK);
    }
    if (settings.timeline_memory) {
        assert_int_equal(fxtlint_recovery_set(recovery, FXTLINT_RECOVERY_TIMELINE_MEMORY,
                                              settings.timeline_memory),
                         FXTLINT_OK);
    }
    result.status = run_pass(recovery, bytes, length, settings);
    if (result.status == FXTLINT_AGAIN) {
        result.second_pass = true;
        result.status = run_pass(recovery, bytes, length, settings);
    }
    const char *failure = fxtlint_recovery_failure(recovery);
    assert_int_equal(failure == NULL, result.status == FXTLINT_OK);
    snprintf(result.failure, sizeof result.failure, "%s", failure ? failure : "");
    result.records = fxtlint_recovery_record_count(recovery);
    fxtlint_recovery_free(recovery);
    return result;
}

void free_recovered(struct recovered *recovered) {
    free(recovered->bytes);
    free(recovered->changes);
}

static void expect_output(struct recovered actual, const struct recovered *expected,
                          size_t change_count) {
    assert_int_equal(actual.status, FXTLINT_OK);
    assert_int_equal(actual.change_count, change_count);
    assert_int_equal(actual.length, expected->length);
    assert_true(memcmp(actual.bytes, expected->bytes, actual.length) == 0);
    free_recovered(&actual);
}

struct recovered recover_and_verify(const void *bytes, size_t length,
                                    struct recovery_settings settings) {
    struct recovered result = recover_bytes(bytes, length, settings);
    assert_int_equal(result.status, FXTLINT_OK);
    if (result.length) {
        struct outcome outcome =
            run_bytes("recovered", result.bytes, result.length, (struct settings){0});
        CHECK(&outcome, total_at_least(&outcome, FXTLINT_ERROR) == 0);
        free_outcome(&outcome);
    }
    settings.chunk = length < 100000 ? 7 : 4099;
    expect_output(recover_bytes(bytes, length, settings), &result, result.change_count);
    settings = (struct recovery_settings){.close_spans = settings.close_spans};
    expect_output(recover_bytes(result.bytes, result.length, settings), &result, 0);
    return result;
}

void expect_recovered_as(const struct trace *damaged, const struct trace *expected) {
    for (int big_endian = 0; big_endian < 2; big_endian++) {
        uint8_t *bytes = trace_bytes(damaged, big_endian);
        uint8_t *wanted = trace_bytes(expected, big_endian);
        struct recovered result =
            recover_and_verify(bytes, (size_t)trace_end(damaged), (struct recovery_settings){0});
        if (result.length != trace_end(expected) ||
            memcmp(result.bytes, wanted, result.length) != 0) {
            fail_msg("%s: other bytes came out (%zu of %zu)", damaged->label, result.length,
                     (size_t)trace_end(expected));
        }
        assert_int_equal(result.change_count == 0, damaged == expected);
        free_recovered(&result);
        free(wanted);
        free(bytes);
    }
}
