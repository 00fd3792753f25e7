#include "bench/workload.h"
#include "writer/tests/trace.h"

enum {
    SIZE = 2 << 20
};

static size_t generate(enum workload workload, uint64_t size, uint64_t seed) {
    start_bare_trace(FXTWRITER_ALLOW_UNPORTABLE, 0);
    assert_ok(write_workload(writer, workload, size, seed));
    size_t written = (size_t)fxtwriter_size(writer);
    assert_ok(fxtwriter_close(writer));
    assert_in_range(written, size, size + (64 << 10));
    return written;
}

static void workloads_have_no_finding_and_their_stated_density(void **state) {
    static const uint64_t bytes_per_record[] = {16, 53, 122};
    (void)state;
    for (enum workload workload = WORKLOAD_DENSE; workload <= WORKLOAD_INLINE; workload++) {
        size_t size = generate(workload, SIZE, 1);
        assert_in_range(size / lint_trace(size, FXTLINT_NOTE, true), bytes_per_record[workload] - 1,
                        bytes_per_record[workload] + 1);
        for (uint64_t seed = 0; seed < 30; seed++) {
            lint_trace(generate(workload, seed * 1000, seed), FXTLINT_NOTE, true);
        }
    }
}

static void the_seed_decides_the_bytes(void **state) {
    static uint8_t first[20000];
    (void)state;
    generate(WORKLOAD_MIXED, sizeof first, 7);
    memcpy(first, trace_bytes, sizeof first);
    generate(WORKLOAD_MIXED, sizeof first, 8);
    assert_memory_not_equal(first, trace_bytes, sizeof first);
    generate(WORKLOAD_MIXED, sizeof first, 7);
    assert_memory_equal(first, trace_bytes, sizeof first);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(workloads_have_no_finding_and_their_stated_density),
        cmocka_unit_test(the_seed_decides_the_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
