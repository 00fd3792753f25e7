/* What the writer says when it refuses, and what it leaves behind. */
#include <errno.h>

#include "writer/tests/trace.h"

static bool count_bytes(void *context, const uint8_t *bytes, size_t length) {
    (void)bytes;
    *(size_t *)context += length;
    return true;
}

static void each_status_has_its_own_text(void **state) {
    (void)state;
    for (int status = FXTWRITER_OK; status <= FXTWRITER_SUSPECT; status++) {
        for (int other = status + 1; other <= FXTWRITER_SUSPECT + 1; other++) {
            assert_string_not_equal(fxtwriter_status_text((enum fxtwriter_status)status),
                                    fxtwriter_status_text((enum fxtwriter_status)other));
        }
    }
    assert_string_equal(fxtwriter_status_text(FXTWRITER_SUSPECT + 1), "unknown status");
}

#define assert_reason(reason, status, ...) \
    assert_refused(status, __VA_ARGS__);   \
    assert_string_equal(fxtwriter_reason(writer), reason)

static void a_reason_tells_apart_the_causes_of_one_status(void **state) {
    (void)state;
    start_trace(0);
    assert_string_equal(fxtwriter_reason(writer), "nothing was refused");
    assert_reason("a weight is an int32", WRONG_TYPE, FXT_KIND_THREAD_WAKEUP,
                  ARGUMENT(FXT_ARG_UINT32, TEXT("weight")));
    assert_reason("\"process\" and \"waker\" are koids", WRONG_TYPE, FXT_KIND_THREAD_WAKEUP,
                  ARGUMENT(FXT_ARG_UINT32, TEXT("waker")));
    assert_reason("thread index", OUT_OF_RANGE, FXT_KIND_THREAD, .as.definition.index = 256);
    assert_reason("string index", OUT_OF_RANGE, FXT_KIND_STRING, .name = TEXT("a"),
                  .as.definition.index = 0x8000);
    assert_reason("string length", TOO_LARGE, FXT_KIND_EVENT, .name = letters(0x8000));
    assert_reason("a string over 32000 bytes", SUSPECT, FXT_KIND_EVENT, .name = letters(0x7fff));
    assert_reason("an index that this provider has not defined", BAD_REFERENCE, FXT_KIND_EVENT,
                  .thread.ref = 9);
    finish_without_warning();
}

static void a_null_pointer_with_a_length_is_misuse_in_any_member(void **state) {
    const struct fxt_string text = {.length = 1};
    const struct fxt_bytes bytes = {NULL, 8};
    (void)state;
    start_trace(ALLOW_ALL);
    assert_refused(MISUSE, FXT_KIND_EVENT, .category = text);
    assert_refused(MISUSE, FXT_KIND_EVENT, .name = text);
    assert_refused(MISUSE, FXT_KIND_EVENT, .extra = bytes);
    assert_refused(MISUSE, FXT_KIND_EVENT, .argument_count = 1);
    assert_refused(MISUSE, FXT_KIND_EVENT, ARGUMENT(FXT_ARG_NULL, text));
    assert_refused(MISUSE, FXT_KIND_EVENT, ARGUMENT(FXT_ARG_NULL, .extra = bytes));
    assert_refused(MISUSE, FXT_KIND_EVENT, ARGUMENT(FXT_ARG_STRING, .as.string = text));
    assert_refused(MISUSE, FXT_KIND_EVENT, ARGUMENT(FXT_ARG_BLOB, .as.blob = bytes));
    assert_refused(MISUSE, FXT_KIND_BLOB, .as.blob = {FXT_BLOB_DATA, 8, bytes});
    assert_refused(MISUSE, FXT_KIND_PROFILER_MODULE, .as.module.build_id = bytes);
    assert_refused(MISUSE, FXT_KIND_PROFILER_BACKTRACE, .as.backtrace.frame_count = 1);
    finish_without_warning();
}

static void expect_no_writer(const char *path, struct fxtwriter_config config,
                             enum fxtwriter_status status, int error) {
    writer = (struct fxtwriter *)(void *)&config;
    errno = 0;
    assert_int_equal(fxtwriter_open(&writer, path, &config), status);
    assert_int_equal(errno, error);
    assert_null(writer);
}

static void opening_says_why_it_fails_in_errno(void **state) {
    const char *path = "no such folder/trace";
    (void)state;
    expect_no_writer(NULL, (struct fxtwriter_config){0}, FXTWRITER_MISUSE, EINVAL);
    expect_no_writer(path, (struct fxtwriter_config){.flush = count_bytes}, FXTWRITER_MISUSE,
                     EINVAL);
    expect_no_writer(path, (struct fxtwriter_config){.flags = 8}, FXTWRITER_MISUSE, EINVAL);
    expect_no_writer(path, (struct fxtwriter_config){.memory_size = SIZE_MAX}, FXTWRITER_NO_MEMORY,
                     ENOMEM);
    expect_no_writer(path, (struct fxtwriter_config){0}, FXTWRITER_IO_ERROR, ENOENT);
}

static void each_missing_part_of_a_configuration_is_misuse(void **state) {
    static uint8_t memory[FXTWRITER_MIN_MEMORY];
    const struct fxtwriter_config whole = {
        .buffer = trace_bytes, .buffer_size = 8, .memory = memory, .memory_size = sizeof memory};
    struct fxtwriter_config configs[] = {whole, whole, whole};
    (void)state;
    configs[0].buffer = NULL;
    configs[1].memory = NULL;
    configs[2].buffer_size = 7;
    for (size_t i = 0; i <= 3; i++) {
        assert_ok(fxtwriter_init(&writer, &whole));
        assert_int_equal(fxtwriter_init(&writer, i < 3 ? &configs[i] : NULL), FXTWRITER_MISUSE);
        assert_null(writer);
    }
    assert_ok(fxtwriter_init(&writer, &whole));
    assert_int_equal(fxtwriter_new(&writer, NULL), FXTWRITER_MISUSE);
    assert_null(writer);
}

static void the_default_buffer_holds_256_kib(void **state) {
    size_t flushed = 0;
    (void)state;
    assert_ok(fxtwriter_new(
        &writer, &(struct fxtwriter_config){ALLOW_ALL, .flush = count_bytes, .context = &flushed}));
    while (flushed == 0) {
        assert_written(FXT_KIND_PADDING);
    }
    assert_int_equal(flushed, 256 << 10);
    assert_ok(fxtwriter_close(writer));
}

static void a_new_writer_in_the_same_memory_takes_no_event_of_the_last(void **state) {
    static uint8_t memory[4096];
    const struct fxtwriter_config config = {ALLOW_ALL, trace_bytes, 4096, .memory = memory,
                                            .memory_size = sizeof memory};
    struct fxtwriter_prepared events[2];
    (void)state;
    for (size_t i = 0; i < 2; i++) {
        assert_ok(fxtwriter_new(&writer, &config));
        assert_ok(fxtwriter_prepare(writer, &events[i], RECORD(FXT_KIND_EVENT)));
        assert_int_equal(fxtwriter_emit(writer, &events[0], FXT_EVENT_INSTANT, 1, 0, NULL, 0),
                         i == 0 ? FXTWRITER_OK : FXTWRITER_STALE);
        assert_ok(fxtwriter_close(writer));
    }
}

enum call {
    CALL_WRITE,
    CALL_WRITE_EXACT,
    CALL_WRITE_MAGIC,
    CALL_WRITE_EVENT,
    CALL_PREPARE,
    CALL_PREPARE_NO_EVENT,
    CALL_EMIT,
    CALL_NEW_PROVIDER,
    CALL_SAME_PROVIDER,
    CALLS
};

static struct fxtwriter_event site;
static struct fxtwriter_prepared prepared;

static enum fxtwriter_status make_call(enum call call) {
    switch (call) {
    case CALL_WRITE:
        return fxtwriter_write(writer, RECORD(FXT_KIND_EVENT));
    case CALL_WRITE_EXACT:
        return fxtwriter_write_exact(writer, RECORD(FXT_KIND_EVENT));
    case CALL_WRITE_MAGIC:
        return fxtwriter_write(writer, RECORD(FXT_KIND_MAGIC));
    case CALL_WRITE_EVENT:
        return fxtwriter_write_event(writer, &site, 1, 0);
    case CALL_PREPARE:
        return fxtwriter_prepare(writer, &prepared, RECORD(FXT_KIND_EVENT));
    case CALL_PREPARE_NO_EVENT:
        return fxtwriter_prepare(writer, &(struct fxtwriter_prepared){0}, RECORD(FXT_KIND_LOG));
    case CALL_EMIT:
        return fxtwriter_emit(writer, &prepared, FXT_EVENT_INSTANT, 1, 0, NULL, 0);
    default:
        return fxtwriter_provider(writer, call == CALL_SAME_PROVIDER ? 1 : 2, "p", SECOND);
    }
}

static bool fail_to_flush(void *context, const uint8_t *bytes, size_t length) {
    (void)context, (void)bytes, (void)length;
    return false;
}

/* The events are written first, so that only the state keeps them off their short paths. */
static void start_warm_writer(void) {
    assert_ok(fxtwriter_new(&writer, &(struct fxtwriter_config){ALLOW_ALL, .flush = fail_to_flush,
                                                                .memory_size = 4096}));
    assert_ok(make_call(CALL_SAME_PROVIDER));
    assert_ok(make_call(CALL_PREPARE));
    assert_ok(make_call(CALL_EMIT));
    assert_ok(make_call(CALL_WRITE_EVENT));
}

static void a_failed_flush_or_an_open_blob_comes_before_any_other_cause(void **state) {
    (void)state;
    for (unsigned call = 0; call < CALLS; call++) {
        start_warm_writer();
        assert_int_equal(fxtwriter_flush(writer), FXTWRITER_IO_ERROR);
        assert_refuses(IO_ERROR, make_call((enum call)call));
        assert_refuses(IO_ERROR, fxtwriter_append(writer, NULL, 0));
        assert_refuses(IO_ERROR, fxtwriter_set(writer, FXTWRITER_OPTION_RESERVED_MEMORY, 0));
        assert_int_equal(fxtwriter_close(writer), FXTWRITER_IO_ERROR);

        start_warm_writer();
        assert_written(FXT_KIND_LARGE_BLOB, .as.blob.length = 1);
        assert_refuses(MISUSE, make_call((enum call)call));
        assert_string_equal(fxtwriter_reason(writer), "a large blob is not complete");
        assert_int_equal(fxtwriter_close(writer), FXTWRITER_IO_ERROR);
    }
}

static void any_accepted_call_and_no_refused_one_starts_the_trace(void **state) {
    (void)state;
    for (unsigned call = 0; call < CALLS; call++) {
        start_bare_trace(ALLOW_ALL, 1 + call);
        bool accepted = make_call((enum call)call) == FXTWRITER_OK;
        assert_int_equal(accepted, call != CALL_PREPARE_NO_EVENT && call != CALL_EMIT);
        assert_int_equal(fxtwriter_set(writer, FXTWRITER_OPTION_RESERVED_MEMORY, 0),
                         accepted ? FXTWRITER_MISUSE : FXTWRITER_OK);
        uint64_t size = fxtwriter_size(writer);
        assert_written(FXT_KIND_MAGIC);
        assert_int_equal(fxtwriter_size(writer) - size, accepted ? 8 : 0);
        finish_without_error();
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_status_has_its_own_text),
        cmocka_unit_test(a_reason_tells_apart_the_causes_of_one_status),
        cmocka_unit_test(a_null_pointer_with_a_length_is_misuse_in_any_member),
        cmocka_unit_test(opening_says_why_it_fails_in_errno),
        cmocka_unit_test(each_missing_part_of_a_configuration_is_misuse),
        cmocka_unit_test(the_default_buffer_holds_256_kib),
        cmocka_unit_test(a_new_writer_in_the_same_memory_takes_no_event_of_the_last),
        cmocka_unit_test(a_failed_flush_or_an_open_blob_comes_before_any_other_cause),
        cmocka_unit_test(any_accepted_call_and_no_refused_one_starts_the_trace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
