/* Linked with malloc wrapped, so that allocations can be counted and made to fail. */
#include <errno.h>
#include <stdlib.h>

#include "writer/tests/trace.h"

void *__real_malloc(size_t size);
void *__wrap_malloc(size_t size);

static unsigned allocations;
static bool failing;

void *__wrap_malloc(size_t size) {
    allocations++;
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

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_only_allocation_is_at_the_start)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
