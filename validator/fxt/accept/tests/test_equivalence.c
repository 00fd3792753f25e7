/* Findings and records do not depend on the pieces or the accept path, and findings do not depend
 * on a record callback or the byte order. */
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/check.h"
#include "support/generator.h"

static void expect_same_on_both_paths(const char *label, const uint8_t *bytes, size_t length,
                                      struct settings settings) {
    settings.keep_records = true;
    struct outcome fast = run_bytes(label, bytes, length, settings);
    settings.reference_only = true;
    settings.chunk = 0;
    struct outcome slow = run_bytes(label, bytes, length, settings);
    expect_same_records(&slow, &fast);
    CHECK(&fast, settings.stop_after == 0 ||
                     (fast.status == FXTLINT_STOPPED && fast.record_count == settings.stop_after));
    free_outcome(&fast);
    free_outcome(&slow);
}

static void expect_same_every_way(const char *label, const uint8_t *bytes, size_t length,
                                  uint64_t seed) {
    bool notes = seed % 2 == 1;
    const struct settings ways[] = {
        {.notes = notes},
        {.notes = notes, .chunk = length < 10000 ? 1 + random_below(&seed, 7) : 61},
        {.notes = notes, .chunk = 8 + random_below(&seed, 500)},
        {.notes = notes, .chunk = 1 + random_below(&seed, 5000), .reference_only = true},
    };
    struct outcome reference =
        run_bytes(label, bytes, length, (struct settings){.notes = notes, .reference_only = true});
    CHECK(&reference, reference.status == FXTLINT_OK);
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        struct outcome outcome = run_bytes(label, bytes, length, ways[i]);
        expect_same(&reference, &outcome);
        free_outcome(&outcome);
    }
    free_outcome(&reference);
    expect_same_on_both_paths(label, bytes, length, ways[random_below(&seed, 3)]);
}

static void compare_ways(const struct trace *trace, size_t cut, uint64_t seed) {
    uint8_t *bytes = trace_bytes(trace, seed % 8 >= 6);
    expect_same_every_way(trace->label, bytes, trace->count * 8 - cut, seed);
    free(bytes);
}

static void generate(struct trace *trace, uint64_t seed, size_t words) {
    generate_trace(trace, seed, words, seed % 3 ? IN_TIME_ORDER : COMPLETE_EVENTS_LAST);
}

static void mutate(struct trace *trace, uint64_t *seed) {
    uint64_t at = WORDS(random_below(seed, trace->count));
    struct word *word = word_at(trace, at);
    switch (random_below(seed, 8)) {
    case 0:
        word->value = fxl_random(seed);
        break;
    case 1:
        word->value = 0;
        break;
    case 2:
        word->value = trace->words[random_below(seed, trace->count)].value;
        break;
    case 3:
        remove_words(trace, at, 1);
        break;
    case 4:
        word->value += BIT(4);
        break;
    default:
        word->value ^= BIT(random_below(seed, 64));
    }
}

static void valid_traces(void **state) {
    for (uint64_t seed = 0; seed < 16; seed++) {
        generate(*state, seed, 1000);
        compare_ways(*state, 0, seed);
    }
}

static void mutated_traces(void **state) {
    for (uint64_t start = 0; start < 300; start++) {
        uint64_t seed = start;
        generate(*state, start, start % 100 == 99 ? 20000 : 400);
        for (size_t left = 1 + random_below(&seed, 8); left > 0; left--) {
            mutate(*state, &seed);
        }
        compare_ways(*state, start % 5 ? 0 : random_below(&seed, 64), start);
    }
}

/* One flipped bit is where a fast path is most likely to be too kind. */
static void the_accept_path_misses_no_flipped_header_bit(void **state) {
    struct trace *trace = *state;
    size_t first = trace->count;
    const struct fxt_argument arguments[] = {
        {FXT_ARG_INT32, .name = indexed_string(3)},
        {FXT_ARG_STRING, inline_string("key"), .as.string = inline_string("a value")},
        {FXT_ARG_DOUBLE, .name = indexed_string(3)},
    };
    put_event(trace, FXT_EVENT_DURATION_BEGIN, 1, 100, 0);
    for (size_t i = 0; i < COUNT_OF(arguments); i++) {
        put_with_argument(trace, event_record(i == 1 ? 4 : 1, (uint8_t)i, 200, 300), arguments[i]);
    }
    put_named_instant(trace, inline_string("nine long"));
    put_event(trace, FXT_EVENT_DURATION_END, 1, 400, 0);
    size_t end = trace->count;
    put_filler(trace, 9); /* the vector code leaves the input's last events alone */
    for (size_t bit = first * 64; bit < end * 64; bit++) {
        label_trace(trace, "word %zu, bit %zu", bit / 64, bit % 64);
        trace->words[bit / 64].value ^= BIT(bit % 64);
        struct outcome fast = run_trace(trace, (struct settings){.keep_records = true});
        struct outcome slow =
            run_trace(trace, (struct settings){.keep_records = true, .reference_only = true});
        expect_same_records(&fast, &slow);
        free_outcome(&fast);
        free_outcome(&slow);
        trace->words[bit / 64].value ^= BIT(bit % 64);
    }
}

static void records_do_not_depend_on_the_pieces_and_change_no_finding(void **state) {
    for (uint64_t start = 0; start < 40; start++) {
        uint64_t seed = start;
        generate(*state, start, 400);
        mutate(*state, &seed);
        mutate(*state, &seed);
        struct outcome plain = run_trace(*state, (struct settings){0});
        struct outcome whole = run_trace(*state, (struct settings){.keep_records = true});
        struct outcome pieces = run_trace(
            *state, (struct settings){.keep_records = true, .chunk = 1 + (size_t)(start % 13)});
        expect_same(&plain, &whole);
        CHECK(&whole, whole.kept_count == whole.record_count);
        expect_same_records(&whole, &pieces);
        free_outcome(&plain);
        free_outcome(&whole);
        free_outcome(&pieces);
    }
}

static void a_callback_stops_both_paths_at_the_same_record(void **state) {
    struct trace *trace = *state;
    for (uint64_t seed = 0; seed < 2; seed++) {
        generate(trace, seed, 400);
        put_filler(trace, 20);
        uint8_t *bytes = trace_bytes(trace, seed == 1);
        struct outcome all = run_trace(trace, (struct settings){0});
        for (size_t count = 1; count <= all.record_count; count++) {
            expect_same_on_both_paths(trace->label, bytes, trace->count * 8,
                                      (struct settings){.stop_after = count});
        }
        free_outcome(&all);
        free(bytes);
    }
}

/* A byte run read as a word differs between the byte orders, so these leave the layout alone. */
static void mutate_in_place(struct trace *trace, uint64_t *seed) {
    struct word *word = &trace->words[1 + random_below(seed, trace->count - 1)];
    bool is_length = word + 1 < trace->words + trace->count && word[1].role == ROLE_BINARY;
    if (is_byte_run(word) || (word->role == ROLE_NUMBER && !is_length)) {
        word->value ^= BIT(random_below(seed, 64));
    } else {
        word->value |= word->zero_bits & BIT(random_below(seed, 64));
    }
}

static void either_byte_order(void **state) {
    for (uint64_t start = 0; start < 200; start++) {
        uint64_t seed = start;
        generate(*state, start, 500);
        for (uint64_t left = start % 12; left > 0; left--) {
            mutate_in_place(*state, &seed);
        }
        struct outcome little = run_trace(*state, (struct settings){.notes = true});
        struct outcome big =
            run_trace(*state, (struct settings){.notes = true, .big_endian = true});
        expect_same(&little, &big);
        free_outcome(&little);
        free_outcome(&big);
    }
}

static void compare_file(const char *folder, const char *name) {
    static uint8_t bytes[1 << 20];
    char path[4096];
    assert_true(snprintf(path, sizeof path, "%s/%s", folder, name) < (int)sizeof path);
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    size_t length = fread(bytes, 1, sizeof bytes, file);
    assert_int_equal(fclose(file), 0);
    expect_same_every_way(name, bytes, length, 0);
    expect_same_every_way(name, bytes, length, 1);
}

static void other_peoples_traces(void **state) {
    (void)state;
    const char *samples = getenv("FXTLINT_SAMPLES");
    if (!samples || !*samples) {
        skip();
    }
    char folder[2048];
    assert_true(snprintf(folder, sizeof folder, "%s/fxt", samples) < (int)sizeof folder);
    DIR *listing = opendir(folder);
    size_t compared = 0;
    assert_non_null(listing);
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing)) {
        const char *extension = strrchr(entry->d_name, '.');
        if (extension && strcmp(extension, ".fxt") == 0) {
            compare_file(folder, entry->d_name);
            compared++;
        }
    }
    assert_int_equal(closedir(listing), 0);
    assert_true(compared > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TRACE_TEST(valid_traces),
        TRACE_TEST(mutated_traces),
        TRACE_TEST(the_accept_path_misses_no_flipped_header_bit),
        TRACE_TEST(records_do_not_depend_on_the_pieces_and_change_no_finding),
        TRACE_TEST(a_callback_stops_both_paths_at_the_same_record),
        TRACE_TEST(either_byte_order),
        cmocka_unit_test(other_peoples_traces),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
