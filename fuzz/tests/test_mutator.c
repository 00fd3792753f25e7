#include "support/files.h"

#include "format/kinds.h"
#include "harness/linting.h"
#include "mutator/mutator.h"

enum {
    TRIALS = 3000,
    CAPACITY = 2048
};

static struct fxt_bytes read_archive(const char *path) {
    struct fxt_bytes trace = {0};
    trace.data = (const uint8_t *)read_file(path, &trace.length);
    assert_in_range(trace.length, FXT_WORD_BYTES, CAPACITY);
    return trace;
}

/* The allocation is exact, so that a sanitizer sees a write past the capacity. */
static void keeps_to_its_room(void **state) {
    (void)state;
    struct fxt_bytes trace = read_archive("golden/archives/events-indexed.fxt");
    struct choices choices = {1};
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        size_t length = choose_below(&choices, trace.length + 1);
        size_t capacity = choose_below(&choices, length + 100);
        uint8_t *data = malloc(1 + (length > capacity ? length : capacity));
        assert_non_null(data);
        memcpy(data + 1, trace.data, length);
        assert_in_range(mutate_trace(data + 1, length, capacity, trace, seed), 0, capacity);
        free(data);
    }
    free((void *)trace.data);
}

static bool note_kind(void *context, const struct fxt_record *record) {
    *(uint32_t *)context |= UINT32_C(1) << record->kind;
    return true;
}

/* A mutator that broke every trace, or none, would reach little. */
static void assert_varied(const char *path) {
    struct fxt_bytes trace = read_archive(path);
    uint8_t data[CAPACITY];
    size_t valid = 0;
    uint32_t valid_kinds = 0;
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        memcpy(data, trace.data, trace.length);
        struct fxt_bytes mutant = {data, mutate_trace(data, trace.length, CAPACITY, trace, seed)};
        uint32_t kinds = 0;
        struct lint_result result =
            lint(mutant, &(struct lint_setup){.on_record = note_kind, .context = &kinds});
        if (result.errors == 0 && !same_bytes(trace, mutant)) {
            valid++;
            valid_kinds |= kinds;
        }
        lint_result_free(&result);
    }
    assert_in_range(valid, TRIALS / 5, TRIALS * 4 / 5);
    assert_int_equal(valid_kinds, (UINT32_C(2) << FXL_LAST_KIND) - 1);
    free((void *)trace.data);
}

static void makes_valid_records_of_every_kind(void **state) {
    (void)state;
    assert_varied("golden/archives/events-indexed.fxt");
    assert_varied("golden/archives/big-endian.fxt");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keeps_to_its_room),
        cmocka_unit_test(makes_valid_records_of_every_kind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
