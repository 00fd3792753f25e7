/* Buffers, files, and running out of either or of memory. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/array.h"
#include "writer/tests/trace.h"

enum {
    STEPS = 9
};

struct sink {
    uint8_t bytes[2048];
    size_t size;
    unsigned flushes;
    unsigned failing; /* the number of the flush that fails, from 1 */
};

static bool collect(void *context, const uint8_t *bytes, size_t length) {
    struct sink *sink = context;
    if (++sink->flushes == sink->failing) {
        return false;
    }
    assert_in_range(length, 1, sizeof sink->bytes - sink->size);
    memcpy(sink->bytes + sink->size, bytes, length);
    sink->size += length;
    return true;
}

/* One step of a scenario that makes every kind of call. */
static enum fxtwriter_status step(unsigned number) {
    static struct fxtwriter_event event = {.name = FXTWRITER_NAME("event")};
    static struct fxtwriter_prepared prepared;
    switch (number) {
    case 0:
        return fxtwriter_provider(writer, 1, "test", SECOND);
    case 1:
        return fxtwriter_prepare(writer, &prepared, RECORD(FXT_KIND_EVENT, .name = letters(30)));
    case 2:
    case 3:
        return fxtwriter_write_event(writer, &event, number, 0);
    case 4:
    case 5:
    case 8:
        return fxtwriter_emit(writer, &prepared, FXT_EVENT_INSTANT, number, 0, NULL, 0);
    case 6:
        return fxtwriter_write(writer, RECORD(FXT_KIND_LARGE_BLOB, .as.blob.length = 301));
    default:
        return fxtwriter_append(writer, letters(301).text, 301);
    }
}

static void run_steps(void) {
    for (unsigned number = 0; number < STEPS; number++) {
        assert_ok(step(number));
    }
}

/* Leaves the scenario's bytes in trace_bytes. */
static size_t reference_size(void) {
    start_bare_trace(0, 0);
    run_steps();
    size_t size = (size_t)fxtwriter_size(writer);
    finish_without_warning();
    return size;
}

static void the_buffer_size_does_not_show(void **state) {
    size_t size = reference_size();
    (void)state;
    for (size_t buffer_size = 8; buffer_size <= size + 1; buffer_size++) {
        struct sink sink = {0};
        assert_ok(fxtwriter_new(
            &writer,
            &(struct fxtwriter_config){.buffer_size = buffer_size, collect, &sink, NULL, 4096}));
        run_steps();
        assert_ok(fxtwriter_close(writer));
        assert_int_equal(sink.size, size);
        assert_memory_equal(sink.bytes, trace_bytes, size);
    }
}

static void each_failed_flush_sticks(void **state) {
    size_t size = reference_size();
    (void)state;
    for (unsigned failing = 1; failing <= size / 40; failing++) {
        struct sink sink = {.failing = failing};
        assert_ok(fxtwriter_new(
            &writer, &(struct fxtwriter_config){.buffer_size = 40, collect, &sink, NULL, 4096}));
        for (unsigned number = 0; number < STEPS; number++) {
            enum fxtwriter_status status = step(number);
            assert_int_equal(status, sink.flushes < failing ? FXTWRITER_OK : FXTWRITER_IO_ERROR);
        }
        assert_int_equal(fxtwriter_close(writer), FXTWRITER_IO_ERROR);
        assert_int_equal(sink.flushes, failing);
        assert_memory_equal(sink.bytes, trace_bytes, sink.size);
    }
}

static void a_buffer_without_a_flush_holds_whole_records(void **state) {
    size_t size = reference_size();
    (void)state;
    for (size_t capacity = 8; capacity <= size; capacity++) {
        uint8_t *buffer = malloc(capacity);
        assert_ok(fxtwriter_new(
            &writer, &(struct fxtwriter_config){.buffer = buffer, capacity, .memory_size = 4096}));
        enum fxtwriter_status status = FXTWRITER_OK;
        size_t kept = 0;
        for (unsigned number = 0; number < STEPS && status == FXTWRITER_OK; number++) {
            kept = (size_t)fxtwriter_size(writer);
            status = step(number);
        }
        assert_int_equal(status, capacity < size ? FXTWRITER_FULL : FXTWRITER_OK);
        assert_int_equal(fxtwriter_size(writer), capacity < size ? kept : size);
        assert_memory_equal(buffer, trace_bytes, kept);
        assert_ok(fxtwriter_close(writer));
        free(buffer);
    }
}

static void any_amount_of_memory_gives_a_valid_trace(void **state) {
    (void)state;
    for (size_t size = FXTWRITER_MIN_MEMORY; size < 1500; size++) {
        uint8_t *block = malloc(size + size % 8);
        assert_ok(fxtwriter_init(
            &writer, &(struct fxtwriter_config){
                         .buffer = trace_bytes, TRACE_CAPACITY, .memory = block + size % 8, size}));
        run_steps();
        uint32_t id = 2;
        while (fxtwriter_provider(writer, id, "more", SECOND) == FXTWRITER_OK) {
            id++;
        }
        assert_refuses(NO_MEMORY, fxtwriter_provider(writer, id, "more", SECOND));
        assert_refused(NO_MEMORY, FXT_KIND_STRING, .name = TEXT("s"), .as.definition = {9});
        assert_refused(NO_MEMORY, FXT_KIND_PROFILER_MODULE);
        assert_written(FXT_KIND_EVENT, .thread.tid = 1, .name = TEXT("n"));
        assert_tail(0x8001000000000054, 0, 0, 1, 'n');
        finish_without_warning();
        free(block);
    }
}

static void a_bad_configuration_gives_no_writer(void **state) {
    static const struct {
        struct fxtwriter_config config;
        enum fxtwriter_status status;
    } cases[] = {
        {{.buffer_size = 64}, FXTWRITER_MISUSE},
        {{.flush = collect, .buffer_size = 7}, FXTWRITER_MISUSE},
        {{.flush = collect, .flags = 8}, FXTWRITER_MISUSE},
        {{.flush = collect, .flags = FXTWRITER_BIG_ENDIAN}, FXTWRITER_UNPORTABLE},
        {{.flush = collect, .memory_size = FXTWRITER_MIN_MEMORY - 1}, FXTWRITER_NO_MEMORY},
        {{.flush = collect, .memory_size = SIZE_MAX}, FXTWRITER_NO_MEMORY},
        {{.flush = collect, .buffer_size = SIZE_MAX - 4096}, FXTWRITER_NO_MEMORY},
    };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(fxtwriter_new(&writer, &cases[i].config), cases[i].status);
        assert_null(writer);
    }
    assert_int_equal(fxtwriter_init(&writer, &cases[0].config), FXTWRITER_MISUSE);
    assert_ok(fxtwriter_close(NULL));
}

static void closing_completes_an_open_blob(void **state) {
    struct sink sink = {0};
    (void)state;
    assert_ok(fxtwriter_new(&writer, &(struct fxtwriter_config){.flush = collect, &sink}));
    assert_ok(step(0));
    assert_ok(step(6));
    size_t size = (size_t)fxtwriter_size(writer);
    assert_int_equal(fxtwriter_close(writer), FXTWRITER_MISUSE);
    assert_int_equal(sink.size, size + 304);
}

static void a_file_gets_the_same_bytes(void **state) {
    char path[] = "writer-test-XXXXXX";
    uint8_t bytes[2048];
    size_t size = reference_size();
    int file = mkstemp(path);
    (void)state;
    assert_ok(fxtwriter_open(&writer, path, NULL));
    run_steps();
    assert_ok(fxtwriter_close(writer));
    assert_int_equal(fxtwriter_open(&writer, path, &(struct fxtwriter_config){.flags = 8}),
                     FXTWRITER_MISUSE);
    assert_int_equal(read(file, bytes, sizeof bytes), size);
    assert_memory_equal(bytes, trace_bytes, size);
    close(file);
    remove(path);
}

static void file_errors_keep_their_cause(void **state) {
    (void)state;
    assert_int_equal(fxtwriter_open(&writer, "no such folder/trace", NULL), FXTWRITER_IO_ERROR);
    assert_int_equal(errno, ENOENT);
    assert_null(writer);
    if (access("/dev/full", W_OK) != 0) {
        skip();
    }
    assert_ok(fxtwriter_open(&writer, "/dev/full", NULL));
    assert_int_equal(fxtwriter_flush(writer), FXTWRITER_IO_ERROR);
    errno = 0;
    assert_int_equal(fxtwriter_close(writer), FXTWRITER_IO_ERROR);
    assert_int_equal(errno, ENOSPC);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_buffer_size_does_not_show),
        cmocka_unit_test(each_failed_flush_sticks),
        cmocka_unit_test(a_buffer_without_a_flush_holds_whole_records),
        cmocka_unit_test(any_amount_of_memory_gives_a_valid_trace),
        cmocka_unit_test(a_bad_configuration_gives_no_writer),
        cmocka_unit_test(closing_completes_an_open_blob),
        cmocka_unit_test(a_file_gets_the_same_bytes),
        cmocka_unit_test(file_errors_keep_their_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
