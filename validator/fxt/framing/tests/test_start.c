/* The first bytes: the magic, and files that are no trace. */
#include <stdlib.h>
#include <string.h>

#include "support/check.h"

static void expect_not_a_trace(const char *bytes, size_t length, const char *named) {
    for (size_t chunk = 0; chunk <= 3; chunk++) {
        struct outcome outcome = run_bytes(named, bytes, length, (struct settings){.chunk = chunk});
        const struct kept_finding *finding = finding_of(&outcome, "not-a-trace", 0);
        CHECK(&outcome, outcome.status == FXTLINT_OK && outcome.count == 1);
        CHECK(&outcome, finding && strstr(finding->text, named) && outcome.record_count == 0);
        free_outcome(&outcome);
    }
}

#define EXPECT_NOT_A_TRACE(literal, named) expect_not_a_trace(literal, sizeof(literal) - 1, named)

static void a_known_other_format_is_named(void **state) {
    (void)state;
    EXPECT_NOT_A_TRACE("", "empty");
    EXPECT_NOT_A_TRACE("{\"traceEvents\":[{\"ph\":\"X\",\"ts\":1,\"dur\":2}]}", "JSON");
    EXPECT_NOT_A_TRACE("[{\"name\":\"a\",\"ph\":\"B\",\"ts\":1},\n", "JSON");
    EXPECT_NOT_A_TRACE("\n  {\n  \"traceEvents\": []\n}\n", "JSON");
    EXPECT_NOT_A_TRACE("\xef\xbb\xbf{\"traceEvents\": []}", "JSON");
    EXPECT_NOT_A_TRACE("[]", "JSON");
    EXPECT_NOT_A_TRACE("version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n",
                       "LFS");
    EXPECT_NOT_A_TRACE("\x0a\x06\x40\xe8\x07\x50\x01\x00\x0a\x05\x40\xd0\x0f\x50\x01", "Perfetto");
}

static void any_other_file_gets_one_finding(void **state) {
    (void)state;
    static char bytes[70000];
    EXPECT_NOT_A_TRACE("hi\n", "");
    EXPECT_NOT_A_TRACE("Dear reader,\nthis is a letter and not a trace.\n", "");
    expect_not_a_trace(bytes, sizeof bytes, "");
    for (uint64_t start = 0; start < 40; start++) {
        uint64_t seed = start;
        size_t length = start < 2 ? sizeof bytes : 8 + random_below(&seed, 3000);
        for (size_t i = 0; i < length; i++) {
            bytes[i] = (char)(start % 2 ? fxl_random(&seed) & 0x7f : fxl_random(&seed) & 0xff);
        }
        expect_not_a_trace(bytes, length, "");
    }
}

static void the_magic_alone_is_a_trace(void **state) {
    (void)state;
    static const char *const magics[] = {"\x10\x00\x04\x46\x78\x54\x16\x00",
                                         "\x00\x16\x54\x78\x46\x04\x00\x10"};
    for (size_t i = 0; i < COUNT_OF(magics); i++) {
        struct outcome outcome = run_bytes("magic", magics[i], 8, (struct settings){0});
        CHECK(&outcome, outcome.count == 0 && outcome.record_count == 1);
        free_outcome(&outcome);
    }
}

static void without_the_magic_the_records_are_still_checked(void **state) {
    remove_words(*state, 0, 1);
    put_filler(*state, 12);
    uint64_t faulty = put_named_instant(*state, indexed_string(9));
    EXPECT(*state, {"missing-magic", 0}, {"undefined-string", faulty});
}

static void any_wrong_bit_in_the_magic_is_an_error_at_0(void **state) {
    put_filler(*state, 40);
    uint64_t faulty = put_named_instant(*state, indexed_string(9));
    for (unsigned bit = 0; bit < 64; bit++) {
        label_trace(*state, "bit %u", bit);
        word_at(*state, 0)->value ^= BIT(bit);
        struct outcome outcome = run_trace(*state, (struct settings){.big_endian = bit % 2 == 1});
        CHECK(&outcome, finding_on(&outcome, 0, FXTLINT_ERROR) && outcome.count <= 4);
        CHECK(&outcome, finding_of(&outcome, "undefined-string", faulty));
        CHECK(&outcome, bit < 24 || bit > 55 || finding_of(&outcome, "bad-magic", 0));
        free_outcome(&outcome);
        word_at(*state, 0)->value ^= BIT(bit);
    }
}

static void a_later_magic_must_be_exact_too(void **state) {
    uint64_t magic = put_magic(*state);
    put_filler(*state, 12);
    for (unsigned bit = 24; bit < 64; bit++) {
        word_at(*state, magic)->value ^= BIT(bit);
        struct outcome outcome = run_trace(*state, (struct settings){0});
        CHECK(&outcome, outcome.count == 1 && finding_on(&outcome, magic, FXTLINT_ERROR));
        CHECK(&outcome, outcome.findings[0].bad_bits == BIT(bit));
        free_outcome(&outcome);
        word_at(*state, magic)->value ^= BIT(bit);
    }
}

static void the_magic_record_takes_no_extra_word(void **state) {
    uint64_t magic = put_magic(*state);
    put_extra_word(*state, magic, 1);
    put_filler(*state, 12);
    struct outcome outcome = run_trace(*state, (struct settings){0});
    CHECK(&outcome, finding_of(&outcome, "bad-magic", magic));
    free_outcome(&outcome);
}

static void a_trace_of_the_other_byte_order_cannot_follow(void **state) {
    struct trace *trace = *state;
    put_filler(trace, 30);
    size_t length = trace->count * 8;
    uint8_t *both = resize(trace_bytes(trace, false), 2 * length);
    uint8_t *big = trace_bytes(trace, true);
    memcpy(both + length, big, length);
    struct outcome outcome = run_bytes("both orders", both, 2 * length, (struct settings){0});
    CHECK(&outcome, outcome.count > 0 && strstr(outcome.findings[0].text, "byte order"));
    CHECK(&outcome, outcome.count <= 3 && total_of(&outcome, "truncated") == 0);
    free_outcome(&outcome);
    free(big);
    free(both);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_known_other_format_is_named),
        cmocka_unit_test(any_other_file_gets_one_finding),
        cmocka_unit_test(the_magic_alone_is_a_trace),
        TRACE_TEST(without_the_magic_the_records_are_still_checked),
        TRACE_TEST(any_wrong_bit_in_the_magic_is_an_error_at_0),
        TRACE_TEST(a_later_magic_must_be_exact_too),
        TRACE_TEST(the_magic_record_takes_no_extra_word),
        TRACE_TEST(a_trace_of_the_other_byte_order_cannot_follow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
