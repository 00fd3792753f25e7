/* The durations of fxttool stats. */
#include <inttypes.h>

#include "core/numbers.h"
#include "core/random.h"
#include "slices.h"

#define BEGIN(ts, tid, name) EVENT("duration_begin", ts, tid, "c", name, "")
#define END(ts, tid) EVENT("duration_end", ts, tid, "", "", "")
#define COMPLETE(ts, end, tid, name) \
    EVENT("duration_complete", ts, tid, "c", name, ", 'end': " #end)
#define ASYNC(type, ts, id, name) EVENT("async_" type, ts, 2, "c", name, ", 'id': " #id)
#define ROW(name, count, total, self, median, max)                                                 \
    "{\"name\": \"" name "\", \"kind\": \"slice\", \"count\": " #count ", \"total_ns\": \"" #total \
    "\", \"self_ns\": \"" #self "\", \"median_ns\": \"" #median "\", \"p99_ns\": \"" #max          \
    "\", \"max_ns\": \"" #max "\"}"

/* clang-format off */
static const char sorted[] =
    END(1, 2) COMPLETE(10, 110, 2, "frame") BEGIN(20, 2, "draw") COMPLETE(25, 30, 2, "leaf")
    COMPLETE(26, 96, 3, "leaf") END(50, 2) BEGIN(60, 2, "draw") END(70, 2) BEGIN(200, 2, "open");
static const char unsorted[] =
    BEGIN(200, 2, "open") END(70, 2) COMPLETE(26, 96, 3, "leaf") COMPLETE(25, 30, 2, "leaf") END(50, 2)
    BEGIN(60, 2, "draw") BEGIN(20, 2, "draw") END(1, 2) COMPLETE(10, 110, 2, "frame");
static const char figures[] =
    "\"durations\": {\"count\": 3, \"unfinished\": 1, \"other\": {\"count\": 0, \"total_ns\": \"0\", "
    "\"self_ns\": \"0\"}, \"rows\": [\n  " ROW("frame", 1, 100, 60, 100, 100) ",\n  "
    ROW("leaf", 2, 75, 75, 5, 70) ",\n  " ROW("draw", 2, 40, 35, 10, 30) "]";
/* clang-format on */

static struct run stats_of_pipe(const char *environment) {
    size_t length = 0;
    char *bytes = read_file("in.fxt", &length);
    struct run run = RUN(.argv = STRINGS(FXTTOOL, "stats", "--format=json"),
                         .env = STRINGS(environment), .input = bytes, .input_length = length);
    free(bytes);
    return run;
}

static void the_order_of_the_file_does_not_matter_even_in_a_pipe(void **state) {
    (void)state;
    for (const char *const *source = STRINGS(sorted, unsorted); *source; source++) {
        make_input(*source);
        expect(TOOL("stats", "--format=json", "in.fxt"), 0, figures, "");
        expect(stats_of_pipe("TMPDIR=."), 0, figures, "");
    }
    expect(TOOL("stats", "--top=1", "in.fxt"), 0,
           "  100ns     60ns          1    100ns    100ns    100ns  frame\n"
           "       115ns    110ns          4                             (all others)\n\n"
           "The durations leave out 1 begin without an end.\n",
           "");
}

static void only_a_pipe_that_is_out_of_order_needs_its_copy(void **state) {
    (void)state;
    make_input(sorted);
    expect(stats_of_pipe("TMPDIR=missing"), 0, figures, "");
    make_input(unsorted);
    expect(stats_of_pipe("TMPDIR=missing"), 0, "\"durations\": null", "must be read twice");
}

#define AT_RATE(provider, rate) \
    LINE("initialization", "'provider': " #provider ", 'ticks_per_second': " #rate)
#define OF(provider, type, ts, name, rest) \
    EVENT(type, ts, 2, "c", name, ", 'provider': " #provider rest)

static void providers_with_different_rates_share_a_thread(void **state) {
    (void)state;
    /* clang-format off */
    make_input(LINE("provider_info", "'provider': 1, 'name': 'slow'") AT_RATE(1, 1000)
               OF(1, "duration_begin", 1, "outer", "") OF(1, "duration_complete", 5, "inner", ", 'end': 6")
               LINE("provider_info", "'provider': 2, 'name': 'fast'") AT_RATE(2, 24000000)
               OF(2, "duration_complete", 48000, "inner", ", 'end': 60000")
               OF(2, "duration_end", 240000, "", ""));
    expect(TOOL("stats", "--format=json", "in.fxt"), 0,
           ROW("outer", 1, 9000000, 7500000, 9000000, 9000000) ",\n  "
           ROW("inner", 2, 1500000, 1500000, 500000, 1000000), "");
    /* clang-format on */
}

static void async_operations_have_their_own_rows(void **state) {
    (void)state;
    /* clang-format off */
    make_input(ASYNC("end", 90, 1, "load") ASYNC("begin", 10, 1, "load") ASYNC("instant", 20, 1, "load")
               ASYNC("begin", 30, 2, "load") COMPLETE(5, 12, 2, "load"));
    /* clang-format on */
    struct run run = TOOL("stats", "--format=json", "in.fxt");
    assert_contains(run.out, "\"async\", \"count\": 1, \"total_ns\": \"80\", \"self_ns\": null");
    assert_contains(run.out, ROW("load", 1, 7, 7, 7, 7));
    assert_contains(run.out, "\"unfinished\": 1");
    run_free(&run);
}

static void a_total_stops_at_the_largest_number(void **state) {
    (void)state;
    /* clang-format off */
    make_input(COMPLETE(0, "9000000000000000000", 2, "n") COMPLETE(0, "9000000000000000000", 3, "n")
               COMPLETE(0, "9000000000000000000", 4, "n"));
    /* clang-format on */
    expect(TOOL("stats", "--format=json", "in.fxt"), 0, "\"total_ns\": \"18446744073709551615\"",
           "");
}

static int shortest_first(const void *left, const void *right) {
    return compare_numbers(*(const uint64_t *)left, *(const uint64_t *)right);
}

static uint64_t figure(const char *json, const char *key) {
    const char *found = strstr(strstr(json, "\"kind\": \"slice\""), key);
    require(found, "no %s", key);
    return strtoull(strstr(found, ": \"") + 3, NULL, 10);
}

static void check_percentiles(uint64_t seed, size_t count, unsigned most_bits) {
    uint64_t *durations = test_calloc(count, sizeof *durations);
    uint64_t time = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = 1 + fxl_random(&seed) % most_bits;
        durations[i] = fxl_random(&seed) >> (64 - bits);
        time += durations[i];
    }
    make_slices("in.fxt", &(struct slices){"n", durations, count}, 1);
    qsort(durations, count, sizeof *durations, shortest_first);
    struct run run = TOOL("stats", "--format=json", "in.fxt");
    assert_int_equal(figure(run.out, "total_ns"), time);
    assert_int_equal(figure(run.out, "max_ns"), durations[count - 1]);
    uint64_t median = durations[(count + 1) / 2 - 1];
    uint64_t p99 = durations[(99 * count + 99) / 100 - 1];
    uint64_t share = count <= 256 ? UINT64_MAX : 128;
    assert_in_range(figure(run.out, "median_ns"), median - median / share, median + median / share);
    assert_in_range(figure(run.out, "p99_ns"), p99 - p99 / share, p99 + p99 / share);
    run_free(&run);
    test_free(durations);
}

static void percentiles_are_exact_for_256_and_then_within_their_error(void **state) {
    (void)state;
    static const size_t counts[] = {3, 101, 256, 257, 2000};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        check_percentiles(i, counts[i], 3);
        check_percentiles(i, counts[i], 50);
    }
}

static void a_histogram_widens_both_ways_and_never_with_the_count(void **state) {
    (void)state;
    static uint64_t durations[5000];
    for (size_t i = 0; i < 5000; i++) {
        durations[i] = i < 300 ? 1000 : i < 4900 ? 100 : 1 << 20;
    }
    make_slices("in.fxt", &(struct slices){"n", durations, 5000}, 1);
    expect(TOOL("stats", "--format=json", "--memory=16K", "--timeline-memory=16K", "in.fxt"), 0,
           ROW("n", 5000, 105617600, 105617600, 100, 1048576), "");
}

static void a_limit_is_named_and_leaves_the_other_tables(void **state) {
    (void)state;
    make_input(unsorted);
    struct run run = TOOL("stats", "--format=json", "--timeline-memory=1K", "in.fxt");
    assert_contains(run.out, "\"incomplete\": true");
    assert_contains(run.out, "\"draw\", \"records\": 2");
    expect(run, 0, "\"durations\": null", "raise --timeline-memory");
    expect(TOOL("stats", "--format=json", "--timeline-memory=1K", "--no-durations", "in.fxt"), 0,
           "\"incomplete\": false", "");
}

static void names_past_the_limit_count_among_the_others(void **state) {
    (void)state;
    static const uint64_t duration = 7;
    char names[200][8];
    struct slices slices[200];
    for (unsigned i = 0; i < 200; i++) {
        snprintf(names[i], sizeof names[i], "n%u", i);
        slices[i] = (struct slices){names[i], &duration, 1};
    }
    make_slices("in.fxt", slices, 200);
    struct run run = TOOL("stats", "--format=json", "--memory=16K", "in.fxt");
    const char *table = strstr(run.out, "\"durations\": {\"count\": ");
    require(table, "no durations");
    uint64_t rows = strtoull(strchr(table, '{') + 10, NULL, 10);
    assert_in_range(rows, 1, 199);
    char others[80];
    snprintf(others, sizeof others, "{\"count\": %" PRIu64 ", \"total_ns\": \"%" PRIu64 "\"",
             200 - rows, duration * (200 - rows));
    expect(run, 0, others, "raise --memory");
    expect(TOOL("diff", "--memory=16K", "in.fxt", "in.fxt"), 2, "", "raise --memory");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(the_order_of_the_file_does_not_matter_even_in_a_pipe),
        scratch_test(only_a_pipe_that_is_out_of_order_needs_its_copy),
        scratch_test(providers_with_different_rates_share_a_thread),
        scratch_test(async_operations_have_their_own_rows),
        scratch_test(a_total_stops_at_the_largest_number),
        scratch_test(percentiles_are_exact_for_256_and_then_within_their_error),
        scratch_test(a_histogram_widens_both_ways_and_never_with_the_count),
        scratch_test(a_limit_is_named_and_leaves_the_other_tables),
        scratch_test(names_past_the_limit_count_among_the_others),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
