/* What the writer allocates, and how it spends that. Linked with malloc wrapped, so that
 * allocations can be counted and made to fail. */
#include <errno.h>
#include <stdlib.h>

#include "writer/state.h"
#include "writer/tests/trace.h"

void *__real_malloc(size_t size);
void *__wrap_malloc(size_t size);

static unsigned allocations;
static size_t last_size;
static bool failing;

void *__wrap_malloc(size_t size) {
    allocations++;
    last_size = size;
    return failing ? NULL : __real_malloc(size);
}

static void the_only_allocation_is_at_the_start(void **state) {
    const struct fxtwriter_config config = {.buffer = trace_bytes, .buffer_size = TRACE_CAPACITY};
    (void)state;
    failing = true;
    assert_int_equal(fxtwriter_new(&writer, &config), FXTWRITER_NO_MEMORY);
    assert_int_equal(fxtwriter_open(&writer, "never-made.fxt", NULL), FXTWRITER_NO_MEMORY);
    assert_int_equal(errno, ENOMEM);
    assert_null(writer);
    failing = false;
    allocations = 0;
    assert_ok(fxtwriter_new(&writer, &config));
    for (uint32_t i = 1; i < 1000; i++) {
        assert_ok(fxtwriter_provider(writer, i, "p", SECOND));
        assert_written(FXT_KIND_EVENT, .thread.tid = i, .name = letters(i));
    }
    assert_int_equal(allocations, 1);
    finish_without_warning();
}

/* What malloc is asked for, or 0. */
static size_t size_asked(void *memory, size_t memory_size, void *buffer, size_t buffer_size) {
    const struct fxtwriter_config config = {
        .buffer = buffer, .buffer_size = buffer_size, .memory = memory, .memory_size = memory_size};
    last_size = 0;
    failing = true;
    enum fxtwriter_status status = fxtwriter_open(&writer, "never-made.fxt", &config);
    failing = false;
    assert_int_equal(status, FXTWRITER_NO_MEMORY);
    return last_size;
}

static void it_allocates_what_is_missing_and_no_size_wraps(void **state) {
    void *given = trace_bytes;
    const size_t own = size_asked(given, 600, given, 8);
    const size_t most = PTRDIFF_MAX - own;
    (void)state;
    assert_in_range(own, 1, 64);
    assert_int_equal(size_asked(NULL, 0, NULL, 0), own + (16 << 20) + (256 << 10));
    assert_int_equal(size_asked(NULL, 600, given, 8), own + 600);
    assert_int_equal(size_asked(given, 600, NULL, 8), own + 8);
    assert_int_equal(size_asked(NULL, most, given, 8), PTRDIFF_MAX);
    assert_int_equal(size_asked(NULL, most + 1, given, 8), 0);
    assert_int_equal(size_asked(NULL, 600, NULL, most - 600), PTRDIFF_MAX);
    assert_int_equal(size_asked(NULL, 600, NULL, most - 599), 0);
    assert_int_equal(size_asked(NULL, SIZE_MAX, NULL, 8), 0);
}

/* Writes the record with this much memory left, and returns how much of it that takes. */
static size_t memory_taken(const struct fxt_record *record, size_t left,
                           enum fxtwriter_status *status) {
    start_bare_trace(ALLOW_ALL, 0);
    assert_ok(fxtwriter_set(writer, FXTWRITER_OPTION_RESERVED_MEMORY, 0));
    assert_written(FXT_KIND_STRING, .name = TEXT("old"), .as.definition.index = 1);
    assert_written(FXT_KIND_STRING, .name = letters(10), .as.definition.index = 1);
    assert_written(FXT_KIND_THREAD, .thread.tid = 1, .as.definition.index = 1);
    /* Later modules share a node with the first, and so take less than is asked for them. */
    if (record->kind == FXT_KIND_PROFILER_MODULE && record->as.module.id == 1) {
        assert_ok(fxtwriter_write(writer, record));
    }
    writer->tables.left = left;
    *status = fxtwriter_write(writer, record);
    assert_true(writer->tables.left <= left);
    return left - writer->tables.left;
}

/* With one byte less than it takes, a record is refused, or has something inline. */
static void expect_exact_need(const struct fxt_record *record, bool is_free,
                              enum fxtwriter_status without) {
    enum fxtwriter_status status = FXTWRITER_OK;
    size_t need = memory_taken(record, 4096, &status);
    assert_int_equal(need == 0, is_free);
    assert_int_equal(memory_taken(record, need, &status), need);
    assert_ok(status);
    if (need) {
        assert_true(memory_taken(record, need - 1, &status) < need);
        assert_int_equal(status, without);
    }
}

static void a_record_needs_just_the_memory_that_it_takes(void **state) {
    (void)state;
    for (size_t length = 1; length <= 40; length++) {
        expect_exact_need(RECORD(FXT_KIND_STRING, .name = letters(length), .as.definition = {2}),
                          false, FXTWRITER_NO_MEMORY);
        /* An index that has outgrown its entry has twice the room. */
        expect_exact_need(RECORD(FXT_KIND_STRING, .name = letters(length), .as.definition = {1}),
                          length <= 20, FXTWRITER_NO_MEMORY);
        expect_exact_need(RECORD(FXT_KIND_EVENT, .thread.tid = 2, .category = TEXT("new"),
                                 .name = letters(length)),
                          false, FXTWRITER_OK);
    }
    for (uint16_t id = 0; id <= 2; id++) {
        expect_exact_need(RECORD(FXT_KIND_PROVIDER_INFO, .as.provider.id = id), id == 0,
                          FXTWRITER_NO_MEMORY);
        expect_exact_need(RECORD(FXT_KIND_PROFILER_MODULE, .thread.tid = 1, .as.module.id = id),
                          id == 1, FXTWRITER_NO_MEMORY);
        expect_exact_need(RECORD(FXT_KIND_PROFILER_MODULE, .thread.tid = 2, .as.module.id = 2 + id),
                          false, FXTWRITER_OK);
        expect_exact_need(RECORD(FXT_KIND_THREAD, .as.definition.index = 1 + id), id == 0,
                          FXTWRITER_NO_MEMORY);
    }
}

static void the_writer_keeps_to_the_memory_that_it_is_given(void **state) {
    static _Alignas(8) uint8_t memory[2048];
    (void)state;
    for (size_t start = 0; start <= 8; start++) {
        assert_ok(fxtwriter_init(
            &writer,
            &(struct fxtwriter_config){.buffer = trace_bytes, 8, .memory = memory + start, 2000}));
        assert_ptr_equal(writer, memory + (start ? 8 : 0));
        assert_ptr_equal(writer->tables.next + writer->tables.left, memory + start + 2000);
        assert_int_equal(writer->reserve, (writer->tables.left + fxw_provider_cost()) / 8);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_only_allocation_is_at_the_start),
        cmocka_unit_test(it_allocates_what_is_missing_and_no_size_wraps),
        cmocka_unit_test(a_record_needs_just_the_memory_that_it_takes),
        cmocka_unit_test(the_writer_keeps_to_the_memory_that_it_is_given),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
