/* Each reserved bit and each padding bit, one at a time, is one error on its record. */
#include "support/check.h"
#include "support/specimens.h"

static void expect_bit_reported(struct trace *trace, uint64_t record, uint64_t at, unsigned bit) {
    const struct word *word = word_at(trace, at);
    const char *rule = is_byte_run(word) ? "nonzero-padding" : "reserved-bits";
    struct outcome outcome = run_trace(trace, (struct settings){.big_endian = bit % 2 == 1});
    const struct kept_finding *finding = finding_of(&outcome, rule, record);
    CHECK(&outcome, finding && finding->rule->severity == FXTLINT_ERROR);
    CHECK(&outcome, finding && finding->offset == at && finding->value == word->value);
    CHECK(&outcome, finding && finding->bad_bits == BIT(bit));
    CHECK(&outcome, outcome.count == 1 + total_of(&outcome, "buffer-full"));
    free_outcome(&outcome);
}

/* Returns how many bits it tried. */
static size_t flip_each_bit(struct trace *trace, const struct specimen *specimen, bool padding) {
    size_t tried = 0;
    uint64_t record = stage_specimen(trace, specimen);
    for (uint64_t at = record; at < record_after(trace, record); at += 8) {
        struct word *word = word_at(trace, at);
        for (unsigned bit = 0; bit < 64 && is_byte_run(word) == padding; bit++) {
            if (word->zero_bits & BIT(bit)) {
                label_trace(trace, "%s, word %d, bit %u", specimen->name, (int)(at - record) / 8,
                            bit);
                word->value ^= BIT(bit);
                expect_bit_reported(trace, record, at, bit);
                word->value ^= BIT(bit);
                tried++;
            }
        }
    }
    return tried;
}

static size_t flip_in_every_specimen(struct trace *trace, const char *byte_run, bool padding) {
    size_t tried = 0;
    for (size_t i = 0; i < SPECIMEN_COUNT; i++) {
        struct specimen specimen;
        make_specimen_from(&specimen, i, byte_run);
        tried += flip_each_bit(trace, &specimen, padding);
    }
    return tried;
}

static void each_reserved_bit_is_an_error(void **state) {
    assert_true(flip_in_every_specimen(*state, NULL, false) > 1500);
}

static void each_bit_of_the_longest_padding_is_an_error(void **state) {
    assert_true(flip_in_every_specimen(*state, "nine long", true) > 5000);
}

static void each_bit_of_the_shortest_padding_is_an_error(void **state) {
    assert_true(flip_in_every_specimen(*state, "7 bytes", true) > 700);
}

static void all_the_bad_bits_of_a_word_are_one_finding(void **state) {
    struct trace *trace = *state;
    uint64_t record = put_string(trace, 9, "abc");
    word_at(trace, record)->value |= BIT(31) | BIT(47) | BIT(63);
    word_at(trace, record + 8)->value |= BIT(24) | BIT(63);
    put_named_instant(trace, indexed_string(9));
    EXPECT(trace, {"reserved-bits", record}, {"nonzero-padding", record});
    struct outcome outcome = run_trace(trace, (struct settings){0});
    assert_int_equal(outcome.findings[0].bad_bits, BIT(31) | BIT(47) | BIT(63));
    assert_int_equal(outcome.findings[1].bad_bits, BIT(24) | BIT(63));
    free_outcome(&outcome);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TRACE_TEST(each_reserved_bit_is_an_error),
        TRACE_TEST(each_bit_of_the_longest_padding_is_an_error),
        TRACE_TEST(each_bit_of_the_shortest_padding_is_an_error),
        TRACE_TEST(all_the_bad_bits_of_a_word_are_one_finding),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
