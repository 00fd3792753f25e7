/* Each term of the evidence for one record, on words that differ in that term. */
#include <stdlib.h>
#include <string.h>

#include "fxt/framing/judge.h"
#include "fxt/state.h"
#include "support/check.h"

/* The weights of evidence.c. */
enum {
    HEADER = 2,
    FIT = 2,
    THREAD = 4,
    STRING = 3,
    ARGUMENT = 2,
    MOST_TEXT = 8,
    MOST_TIME = 10,
    SAME_TIME = 2,
    ERROR = -2,
    ODD_PART = -4,
    UNCONFIRMED = -4,
    EMPTY_HEADER = -2,
    LONG_CLAIM = -8,

    SOUND = HEADER + FIT,
    OPEN = HEADER + UNCONFIRMED
};

enum {
    PLAUSIBLE = 1,
    FAMILIAR = 2,
    LACKING = 4,
    TIMED = 8,
    CONSISTENT = 16,
    USUAL = PLAUSIBLE | TIMED
};

enum {
    TIME = 5000000,
    ROOM_WORDS = 200000,
    KNOWN_TYPE = 12
};

#define AT(low, value) ((uint64_t)(value) << (low))
#define RECORD(type, words) (AT(0, type) | AT(4, words))
#define EVENT(words, arguments, thread, category, name) \
    (RECORD(4, words) | AT(20, arguments) | AT(24, thread) | AT(32, category) | AT(48, name))
#define NAMED(words, length) EVENT(words, 0, 1, 0, 0x8000 | (length))
#define BLOB(words, length) (RECORD(5, words) | AT(32, length) | AT(48, 1))
#define LARGE_BLOB(words) (RECORD(15, words) | AT(40, 1))
#define LETTERS UINT64_C(0x6867666564636261)
#define DENSE UINT64_C(0x1111111111110000)

struct row {
    const char *name;
    uint64_t words[8]; /* zeros follow */
    int points;
    enum fxl_grade grade;
    unsigned flags;
    size_t cut_at; /* in bytes, or 0 */
};

static struct fxtlint_parser *parser;
static uint8_t *room;

/* The tables are those of the prologue. */
static int set_up(void **state) {
    set_up_trace(state);
    put_filler(*state, 3);
    put_raw_record(*state, RECORD(KNOWN_TYPE, 1) | BIT(16));
    put_filler(*state, 20);
    uint8_t *bytes = trace_bytes(*state, false);
    parser = fxtlint_parser_new(NULL, NULL);
    room = calloc(ROOM_WORDS, FXT_WORD_BYTES);
    bool ready = parser && room &&
                 fxtlint_parser_push(parser, bytes, (size_t)trace_end(*state)) == FXTLINT_OK &&
                 fxtlint_parser_finish(parser, FXTLINT_END_OF_INPUT, NULL) == FXTLINT_OK;
    free(bytes);
    return ready ? 0 : -1;
}

static int tear_down(void **state) {
    fxtlint_parser_free(parser);
    free(room);
    return tear_down_trace(state);
}

static struct fxl_probe *probe_on(const uint64_t words[8], size_t cut_at) {
    for (size_t i = 0; i < 8; i++) {
        fxl_store(room + WORDS(i), words[i], false);
    }
    struct fxl_probe *probe = &parser->framer.probe;
    probe->view =
        (struct fxl_view){.bytes = room, .end = cut_at ? cut_at : WORDS(ROOM_WORDS), .final = true};
    return probe;
}

static void expect_rows(const struct row *rows, size_t count) {
    for (const struct row *row = rows; row < rows + count; row++) {
        struct fxl_shape shape = fxl_shape_at(probe_on(row->words, row->cut_at), 0);
        unsigned flags = (shape.plausible ? PLAUSIBLE : 0U) | (shape.is_familiar ? FAMILIAR : 0U) |
                         (shape.lacks_definition ? LACKING : 0U) | (shape.time ? TIMED : 0U) |
                         (shape.consistent ? CONSISTENT : 0U);
        if (shape.points != row->points || shape.grade != row->grade || flags != row->flags) {
            fail_msg("%s: %d points, grade %d, flags %u; wanted %d, %d, %u", row->name,
                     shape.points, shape.grade, flags, row->points, row->grade, row->flags);
        }
    }
}

#define EXPECT_ROWS(...)                            \
    static const struct row rows[] = {__VA_ARGS__}; \
    (void)state;                                    \
    expect_rows(rows, COUNT_OF(rows))

/* clang-format off */
static void references_count_if_they_resolve(void **state) {
    EXPECT_ROWS(
        {"a thread", {NAMED(2, 0), TIME}, SOUND + THREAD, GRADE_SOUND, USUAL, 0},
        {"all", {EVENT(2, 0, 1, 1, 2), TIME}, SOUND + THREAD + 2 * STRING, GRADE_SOUND, USUAL | FAMILIAR, 0},
        {"a lost thread", {EVENT(2, 0, 9, 1, 2), TIME}, SOUND + 2 * STRING, GRADE_SOUND, USUAL | LACKING, 0},
        {"a lost name", {EVENT(2, 0, 1, 1, 9), TIME}, SOUND + THREAD + STRING, GRADE_SOUND, USUAL | FAMILIAR | LACKING, 0},
        {"an inline thread", {EVENT(4, 0, 0, 0, 2), TIME}, SOUND + STRING, GRADE_SOUND, USUAL, 0},
        {"a bare header", {EVENT(4, 0, 0, 0, 0), TIME}, 0, GRADE_SOUND, USUAL, 0},
        {"a bare header with a category", {EVENT(4, 0, 0, 1, 0), TIME}, STRING, GRADE_SOUND, USUAL, 0},
        {"only four strings", {EVENT(5, 3, 1, 1, 2), TIME, 0x30010, 0x30010, 0x90010},
         SOUND + THREAD + 4 * STRING + 3 * ARGUMENT, GRADE_SOUND, USUAL | FAMILIAR, 0});
}

static void text_counts_by_the_character(void **state) {
    EXPECT_ROWS(
        {"three letters", {NAMED(3, 3), TIME, 0x636261}, SOUND + THREAD + 3, GRADE_SOUND, USUAL, 0},
        {"nine", {NAMED(4, 9), TIME, LETTERS, 'i'}, SOUND + THREAD + MOST_TEXT, GRADE_SOUND, USUAL, 0},
        {"a tab", {NAMED(3, 1), TIME, '\t'}, SOUND + THREAD + 1, GRADE_SOUND, USUAL, 0},
        {"a lower control", {NAMED(3, 1), TIME, '\b'}, SOUND + THREAD + ODD_PART, GRADE_SOUND, USUAL, 0},
        {"no UTF-8 in byte 15", {NAMED(4, 16), TIME, LETTERS, LETTERS | BIT(63)}, SOUND + THREAD + ODD_PART, GRADE_SOUND, USUAL, 0},
        {"in byte 16", {NAMED(5, 17), TIME, LETTERS, LETTERS, 0xff}, SOUND + THREAD + MOST_TEXT, GRADE_SOUND, USUAL, 0},
        {"a character over that edge", {NAMED(5, 17), TIME, LETTERS, LETTERS >> 8 | AT(56, 0xc3), 0xa9},
         SOUND + THREAD + MOST_TEXT, GRADE_SOUND, USUAL, 0},
        {"64 bytes that are no text", {NAMED(10, 64), TIME}, SOUND + THREAD + ODD_PART, GRADE_SOUND, USUAL, 0},
        {"65 confirm no size", {NAMED(11, 65), TIME}, OPEN + THREAD + ODD_PART, GRADE_OPEN, USUAL, 0});
}

static void arguments_count_if_they_fit(void **state) {
    EXPECT_ROWS(
        {"one", {EVENT(3, 1, 1, 0, 0), TIME, 0x10}, SOUND + THREAD + ARGUMENT, GRADE_SOUND, USUAL, 0},
        {"a blob", {EVENT(3, 1, 1, 0, 0), TIME, 0x1a}, SOUND + THREAD + ARGUMENT, GRADE_SOUND, USUAL, 0},
        {"an unassigned type", {EVENT(3, 1, 1, 0, 0), TIME, 0x1b}, SOUND + THREAD + ODD_PART, GRADE_SOUND, USUAL, 0},
        {"eight extra words", {EVENT(11, 1, 1, 0, 0), TIME, 0x90}, SOUND + THREAD + ODD_PART, GRADE_SOUND, USUAL, 0},
        {"nine confirm no size", {EVENT(12, 1, 1, 0, 0), TIME, 0xa0}, OPEN + THREAD + ODD_PART, GRADE_OPEN, USUAL, 0},
        {"only four", {EVENT(7, 5, 1, 0, 0), TIME, 0x10, 0x10, 0x10, 0x10, 0x10}, SOUND + THREAD + 4 * ARGUMENT, GRADE_SOUND, USUAL, 0});
}

static void a_size_that_nothing_confirms_counts_against(void **state) {
    EXPECT_ROWS(
        {"64 words", {EVENT(64, 0, 1, 0, 0), TIME}, OPEN + THREAD, GRADE_OPEN, USUAL, 0},
        {"65", {EVENT(65, 0, 1, 0, 0), TIME}, UNCONFIRMED + LONG_CLAIM + THREAD, GRADE_OPEN, TIMED, 0},
        {"65, familiar", {EVENT(65, 0, 1, 1, 0), TIME}, UNCONFIRMED + LONG_CLAIM + THREAD + STRING, GRADE_OPEN, USUAL | FAMILIAR, 0},
        {"65, with reserved bits that are 0", {BLOB(65, 0)}, UNCONFIRMED + LONG_CLAIM, GRADE_OPEN, PLAUSIBLE, 0},
        {"65, with one set", {BLOB(65, 0) | BIT(63)}, UNCONFIRMED + LONG_CLAIM + EMPTY_HEADER + ERROR, GRADE_BROKEN, 0, 0},
        {"65, in a legacy switch", {RECORD(8, 65) | BIT(16), TIME}, UNCONFIRMED + LONG_CLAIM, GRADE_OPEN, TIMED, 0},
        {"a lost thread", {EVENT(9, 0, 9, 0, 0), TIME}, OPEN + ERROR, GRADE_OPEN, USUAL | LACKING, 0},
        {"a bare header", {EVENT(9, 0, 0, 0, 0), TIME}, UNCONFIRMED + EMPTY_HEADER, GRADE_OPEN, USUAL, 0},
        {"a reserved bit, but it fits", {BLOB(1, 0) | BIT(63)}, FIT + ERROR, GRADE_FITTING, PLAUSIBLE, 0});
}

static void a_blob_states_its_length_twice(void **state) {
    EXPECT_ROWS(
        {"8 words", {BLOB(9, 64)}, SOUND + 4, GRADE_SOUND, PLAUSIBLE, 0},
        {"100 words", {BLOB(101, 800)}, SOUND + 7, GRADE_SOUND, PLAUSIBLE, 0},
        {"a word too many", {BLOB(10, 64)}, OPEN, GRADE_OPEN, PLAUSIBLE, 0},
        {"huge, and over half", {LARGE_BLOB(ROOM_WORDS), 0, WORDS(100001)}, SOUND + 17, GRADE_OPEN, PLAUSIBLE, 0},
        {"huge, and half", {LARGE_BLOB(ROOM_WORDS), 0, WORDS(100000)}, UNCONFIRMED + LONG_CLAIM, GRADE_OPEN, PLAUSIBLE, 0},
        {"huge, and under twice", {LARGE_BLOB(ROOM_WORDS), 0, WORDS(399999)}, SOUND + 19 + ERROR, GRADE_BROKEN, PLAUSIBLE, 0},
        {"huge, and twice", {LARGE_BLOB(ROOM_WORDS), 0, WORDS(400000)}, UNCONFIRMED + LONG_CLAIM + ERROR, GRADE_BROKEN, PLAUSIBLE, 0},
        {"within the window", {LARGE_BLOB(FXL_WINDOW_WORDS), 0, WORDS(100000)}, UNCONFIRMED + LONG_CLAIM, GRADE_OPEN, PLAUSIBLE, 0});
}

/* A section or a provider's event reads as an argument too, so its header earns nothing. */
static void metadata_counts_if_it_is_due(void **state) {
    EXPECT_ROWS(
        {"the magic", {FXT_MAGIC}, SOUND + FXL_MAGIC_POINTS, GRADE_SOUND, PLAUSIBLE, 0},
        {"a known section", {0x120010}, FXL_CREDIBLE, GRADE_SOUND, PLAUSIBLE, 0},
        {"an unknown one", {0x920010}, 0, GRADE_SOUND, PLAUSIBLE, 0},
        {"that of the unused provider 0", {0x020010}, 0, GRADE_SOUND, PLAUSIBLE, 0},
        {"a known provider's event", {0x130010}, FXL_CREDIBLE, GRADE_SOUND, PLAUSIBLE, 0},
        {"the rate in force", {0x21, GIGAHERTZ}, FXL_CREDIBLE, GRADE_SOUND, PLAUSIBLE, 0},
        {"another rate", {0x21, 1000}, 0, GRADE_SOUND, PLAUSIBLE, 0},
        {"a thread's index", {0x10033, 1, 2}, SOUND + HEADER, GRADE_SOUND, PLAUSIBLE, 0},
        {"index 0", {0x33, 1, 2}, 0, GRADE_SOUND, PLAUSIBLE, 0});
}

static void an_unassigned_type_counts_if_it_has_occurred(void **state) {
    EXPECT_ROWS(
        {"new", {RECORD(11, 64) | DENSE}, 0, GRADE_OPEN, PLAUSIBLE, 0},
        {"new and long", {RECORD(11, 65) | DENSE}, LONG_CLAIM, GRADE_OPEN, 0, 0},
        {"with two zero bytes", {RECORD(11, 65) | AT(16, 0x11111111)}, LONG_CLAIM, GRADE_OPEN, 0, 0},
        {"with three", {RECORD(11, 65) | AT(16, 0x111111)}, 0, GRADE_OPEN, PLAUSIBLE, 0},
        {"known", {RECORD(KNOWN_TYPE, 64) | DENSE}, FXL_CREDIBLE, GRADE_OPEN, PLAUSIBLE, 0},
        {"known, but bare", {RECORD(KNOWN_TYPE, 2)}, 0, GRADE_OPEN, PLAUSIBLE, 0},
        {"known, but long", {RECORD(KNOWN_TYPE, 65) | DENSE}, 0, GRADE_OPEN, 0, 0},
        {"under 128 MiB", {RECORD(15, (1 << 24) - 1) | AT(36, 1)}, 0, GRADE_OPEN, PLAUSIBLE, 0},
        {"128 MiB", {RECORD(15, 1 << 24) | AT(36, 1)}, ERROR + UNCONFIRMED + LONG_CLAIM, GRADE_BROKEN, 0, 0});
}

static void other_data_that_reads_as_a_record_counts_for_nothing(void **state) {
    EXPECT_ROWS(
        {"an argument", {0x10012}, 0, GRADE_SOUND, PLAUSIBLE, 0},
        {"one with an inline name", {0x80030022, 0x636261}, FXL_NOISE, GRADE_BROKEN, PLAUSIBLE, 0},
        {"that is no text", {0x80030022, 0x630161}, UNCONFIRMED + EMPTY_HEADER + ERROR, GRADE_BROKEN, PLAUSIBLE, 0},
        {"that is not padded", {0x80030022, LETTERS}, UNCONFIRMED + EMPTY_HEADER + ERROR, GRADE_BROKEN, PLAUSIBLE, 0},
        {"a fill", {RECORD(11, 2), RECORD(11, 2)}, FXL_NOISE, GRADE_OPEN, 0, 0},
        {"a record of one word twice", {0x120010, 0x120010}, FXL_CREDIBLE, GRADE_SOUND, PLAUSIBLE, 0},
        {"a time near the header", {EVENT(2, 0, 1, 1, 0), EVENT(2, 0, 1, 1, 0) + 8}, SOUND + THREAD + STRING, GRADE_SOUND, PLAUSIBLE | FAMILIAR, 0},
        {"a legacy switch of lost threads", {RECORD(8, 2) | AT(28, 9) | AT(36, 9), TIME}, SOUND, GRADE_SOUND, USUAL | LACKING, 0},
        {"one at no kernel's time", {RECORD(8, 2) | AT(28, 9) | AT(36, 9), BIT(52)}, SOUND, GRADE_SOUND, PLAUSIBLE | LACKING, 0},
        {"size 0", {BLOB(0, 0)}, FXL_NOISE, GRADE_SIZELESS, PLAUSIBLE, 0},
        {"size 0 and a reserved bit", {BLOB(0, 0) | BIT(63)}, FXL_NOISE, GRADE_SIZELESS, 0, 0},
        {"zeros", {0}, FXL_NOISE, GRADE_ZERO_WORD, PLAUSIBLE, 0});
}

static void a_cut_record_is_consistent_if_its_start_agrees_with_its_size(void **state) {
    EXPECT_ROWS(
        {"in the header", {BLOB(9, 64)}, 0, GRADE_CUT, CONSISTENT, 7},
        {"in the payload", {BLOB(9, 64)}, SOUND + 4, GRADE_CUT, PLAUSIBLE | CONSISTENT, 71},
        {"with a word too many", {BLOB(10, 64)}, OPEN, GRADE_CUT, PLAUSIBLE, 16},
        {"with too few", {BLOB(8, 64)}, OPEN + ERROR, GRADE_CUT, 0, 16},
        {"before an argument", {EVENT(3, 1, 1, 0, 0), TIME}, OPEN + THREAD, GRADE_CUT, USUAL | CONSISTENT, 16});
}
/* clang-format on */

static void times_count_by_the_leading_bits_that_they_share(void **state) {
    static const struct {
        uint64_t one;
        uint64_t other;
        int points;
    } pairs[] = {
        {0, 0, 0},
        {1, 1, SAME_TIME},
        {INT64_MAX, INT64_MAX, SAME_TIME},
        {BIT(63), BIT(63), 0},
        {1024, 767, 0},
        {1024, 768, 1},
        {1024, 1023, 9},
        {TIME, TIME + 1, MOST_TIME},
        {BIT(60), BIT(60) + BIT(36) - 1, MOST_TIME},
        {BIT(60), BIT(60) + BIT(36), 0},
        {INT64_MAX - 1, INT64_MAX, MOST_TIME},
        {INT64_MAX, BIT(63), 0},
    };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        assert_int_equal(fxl_time_points(pairs[i].one, pairs[i].other), pairs[i].points);
        assert_int_equal(fxl_time_points(pairs[i].other, pairs[i].one), pairs[i].points);
    }
}

static void a_run_starts_only_at_a_header_that_could_be_sound(void **state) {
    static const struct {
        uint64_t words[8];
        bool could;
    } starts[] = {
        {{BLOB(9, 64)}, true},
        {{BLOB(0, 64)}, false},
        {{BLOB(9, 64) | BIT(63)}, false},
        {{RECORD(11, 1) | DENSE}, false},
        {{0x21}, true},
        {{0x33}, false},
        {{RECORD(8, 64) | BIT(16)}, true},
        {{RECORD(8, 65) | BIT(16)}, false},
        {{EVENT(1, 0, 1, 0, 0)}, false},
        {{EVENT(10, 0, 1, 0, 0)}, true},
        {{EVENT(11, 0, 1, 0, 0)}, false},
        {{EVENT(3, 0, 0, 0, 1)}, false},
        {{EVENT(4, 0, 0, 0, 1)}, true},
        {{EVENT(4, 0, 1, 0x8001, 0x8009)}, false},
        {{EVENT(5, 0, 1, 0x8001, 0x8009)}, true},
        {{EVENT(5, 2, 1, 0, 0), TIME, 0x10, 0x30}, false},
        {{EVENT(6, 2, 1, 0, 0), TIME, 0x10, 0x30}, true},
        {{EVENT(2, 1, 1, 0, 0), TIME}, false},
    };
    (void)state;
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        if (fxl_could_start_run(probe_on(starts[i].words, 0), 0) != starts[i].could) {
            fail_msg("row %zu", i);
        }
    }
}

static void only_a_record_with_text_or_a_payload_overflows(void **state) {
    const uint64_t end = WORDS(1 + 5);
    const uint64_t lost = WORDS(4096);
    (void)state;
    for (unsigned type = 0; type < 15; type++) {
        assert_int_equal(fxl_has_overflowed(WORDS(1), RECORD(type, 5), end + lost),
                         type == 2 || (type >= 5 && type <= 9));
    }
    assert_true(fxl_has_overflowed(WORDS(1), EVENT(5, 1, 1, 0, 0), end + lost));
    assert_true(fxl_has_overflowed(WORDS(1), EVENT(5, 0, 1, 0x8001, 0), end + lost));
    assert_true(fxl_has_overflowed(WORDS(1), NAMED(5, 1), end + 3 * lost));
    assert_false(fxl_has_overflowed(WORDS(1), NAMED(5, 1), end));
    assert_false(fxl_has_overflowed(WORDS(1), NAMED(5, 1), end + lost / 2));
    assert_false(fxl_has_overflowed(WORDS(1), NAMED(5, 1), end + lost + WORDS(1)));
}

static void an_entry_that_is_repeated_counts_only_at_another_time(void **state) {
    struct fxl_shape shape = {.header = EVENT(4, 0, 0, 0, 9), .points = FXL_CREDIBLE};
    (void)state;
    for (uint64_t time = 0; time <= 2; time++) {
        struct fxl_chain chain = fxl_new_chain(&parser->framer.probe);
        chain.header = shape.header;
        chain.time = 1;
        shape.time = time;
        fxl_add_to_chain(&chain, &shape);
        assert_int_equal(chain.points, time == 2 ? FXL_CREDIBLE : 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(references_count_if_they_resolve),
        cmocka_unit_test(text_counts_by_the_character),
        cmocka_unit_test(arguments_count_if_they_fit),
        cmocka_unit_test(a_size_that_nothing_confirms_counts_against),
        cmocka_unit_test(a_blob_states_its_length_twice),
        cmocka_unit_test(metadata_counts_if_it_is_due),
        cmocka_unit_test(an_unassigned_type_counts_if_it_has_occurred),
        cmocka_unit_test(other_data_that_reads_as_a_record_counts_for_nothing),
        cmocka_unit_test(a_cut_record_is_consistent_if_its_start_agrees_with_its_size),
        cmocka_unit_test(times_count_by_the_leading_bits_that_they_share),
        cmocka_unit_test(a_run_starts_only_at_a_header_that_could_be_sound),
        cmocka_unit_test(only_a_record_with_text_or_a_payload_overflows),
        cmocka_unit_test(an_entry_that_is_repeated_counts_only_at_another_time),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
