/* Runs the example of docs/writer.md, whose main is renamed. */
#include <stdio.h>

#include "writer/tests/trace.h"

int run_example(void);

static void the_example_writes_a_trace_without_a_finding(void **state) {
    (void)state;
    assert_int_equal(run_example(), 0);
    FILE *file = fopen("example.fxt", "rb");
    assert_non_null(file);
    size_t size = fread(trace_bytes, 1, sizeof trace_bytes, file);
    fclose(file);
    remove("example.fxt");
    /* The magic, the provider with its rate, 5 strings, a thread, the process and the events. */
    assert_int_equal(lint_trace(size, FXTLINT_NOTE, true), 1 + 2 + 5 + 1 + 1 + 2 * 60);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_example_writes_a_trace_without_a_finding)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
