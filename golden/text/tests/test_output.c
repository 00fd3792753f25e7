/* The quick ways to print a value, against the C library and against one byte at a time. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/array.h"
#include "core/random.h"
#include "helpers.h"
#include "text/buffer.h"
#include "json/output.h"

static struct text_output out;

static void expect_printed(const char *expected) {
    out.buffer[out.used] = '\0';
    out.used = 0;
    assert_string_equal(out.buffer, expected);
}

static void integers_of_every_length(void **state) {
    (void)state;
    char expected[32];
    for (uint64_t power = 1, length = 1; length <= 20; length++, power *= 10) {
        const uint64_t values[] = {power - 1, power, power + 1, UINT64_MAX / power};
        for (size_t i = 0; i < COUNT_OF(values); i++) {
            (void)snprintf(expected, sizeof expected, "%" PRIu64, values[i]);
            fxt_text_put_unsigned(&out, values[i]);
            expect_printed(expected);
        }
    }
}

static void quoted_integers_have_every_digit_in_its_place(void **state) {
    (void)state;
    char expected[32];
    uint64_t seed = 1;
    for (unsigned i = 0; i < 20000; i++) {
        uint64_t value = i < 1000 ? i : fxl_random(&seed) >> i % 64;
        (void)snprintf(expected, sizeof expected, "\"%" PRIu64 "\"", value);
        fxt_text_put_quoted_unsigned(&out, value);
        expect_printed(expected);
    }
}

static bool keep_output(void *buffer, const uint8_t *bytes, size_t length) {
    return fxt_text_append(buffer, bytes, length);
}

static void a_value_is_whole_at_the_end_of_the_buffer(void **state) {
    (void)state;
    static const char expected[] = "\"18446744073709551615\"\"plain text\"18446744073709551615ab";
    for (size_t left = 0; left <= sizeof expected; left++) {
        struct fxt_text_buffer kept = {0};
        struct text_output *full = calloc(1, sizeof *full);
        assert_non_null(full);
        full->sink = keep_output;
        full->context = &kept;
        full->used = TEXT_OUTPUT_BYTES - left;
        fxt_text_put_quoted_unsigned(full, UINT64_MAX);
        fxt_text_put_text(full, "plain text", 10);
        fxt_text_put_unsigned(full, UINT64_MAX);
        fxt_text_put_hex(full, (const uint8_t *)"\xab", 1);
        assert_true(fxt_text_flush(full));
        assert_int_equal(kept.length, TEXT_OUTPUT_BYTES - left + sizeof expected - 1);
        assert_memory_equal(kept.data + TEXT_OUTPUT_BYTES - left, expected, sizeof expected - 1);
        free(kept.data);
        free(full);
    }
}

static void check_double(uint64_t bits) {
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    char digits[32];
    for (int precision = 15; precision <= 17; precision++) {
        (void)snprintf(digits, sizeof digits, "%.*g", precision, value);
        if (strtod(digits, NULL) == value) {
            break;
        }
    }
    char expected[40];
    (void)snprintf(expected, sizeof expected, "%s%s", digits, strpbrk(digits, ".e") ? "" : ".0");
    fxt_text_put_double(&out, bits);
    expect_printed(expected);
}

static void check_with_neighbours(double value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    for (uint64_t near = bits - 1; near <= bits + 1; near++) {
        check_double(near);
    }
}

static void doubles_have_the_fewest_digits_from_15_that_read_back(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (uint64_t exponent = 1023 - 12; exponent <= 1023 + 54; exponent++) {
        for (unsigned i = 0; i < 53 * 8; i++) {
            /* Few bits make ties. */
            uint64_t fraction = fxl_random(&seed) >> 12 >> i % 53 << i % 53;
            check_double(exponent << 52 | fraction);
        }
        check_double((exponent << 52) - 1);
    }
    for (uint64_t divisor = 1; divisor <= UINT64_C(1000000000000000000); divisor *= 10) {
        check_with_neighbours(1e15 / (double)divisor);
        for (unsigned i = 0; i < 400; i++) {
            check_with_neighbours((double)(1 + (fxl_random(&seed) >> (10 + i % 50))) /
                                  (double)divisor);
        }
    }
}

static void a_byte_is_escaped_alike_wherever_it_stands(void **state) {
    (void)state;
    static const char plain[] = " [!#]}~abcdefghijklm";
    for (int code = 0; code < 0x80; code++) {
        const char byte = (char)code;
        char alone[16];
        fxt_text_put_text(&out, &byte, 1);
        (void)snprintf(alone, sizeof alone, "%.*s", (int)out.used - 2, out.buffer + 1);
        out.used = 0;
        assert_int_equal(alone[0] == '\\', byte < ' ' || byte > '~' || byte == '"' || byte == '\\');
        for (int length = 1; length < (int)sizeof plain; length++) {
            for (int at = 0; at < length; at++) {
                char text[sizeof plain];
                char expected[64];
                memcpy(text, plain, sizeof plain);
                text[at] = byte;
                (void)snprintf(expected, sizeof expected, "\"%.*s%s%.*s\"", at, plain, alone,
                               length - at - 1, plain + at + 1);
                fxt_text_put_text(&out, text, (size_t)length);
                expect_printed(expected);
            }
        }
    }
}

static void a_log_command_is_broken_up_wherever_it_stands(void **state) {
    (void)state;
    static const char *const commands[] = {"##[error]", "##vso[task.complete]", "##teamcity[x]"};
    static const char filler[] = "a#c ##e#[ijklmnop#";
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        for (int at = 0; at < (int)sizeof filler; at++) {
            char text[64];
            char expected[80];
            int length = snprintf(text, sizeof text, "%.*s%s", at, filler, commands[i]);
            (void)snprintf(expected, sizeof expected, "\"%.*s\\u0023%s\"", at, filler,
                           commands[i] + 1);
            fxt_text_put_text(&out, text, (size_t)length);
            expect_printed(expected);
        }
    }
}

static void a_byte_past_ascii_is_noticed_wherever_it_stands(void **state) {
    (void)state;
    for (unsigned byte = 0x80; byte <= 0xff; byte++) {
        for (size_t at = 0; at < 19; at++) {
            char text[] = "abcdefghijklmnopqrs";
            text[at] = (char)byte;
            fxt_text_put_text(&out, text, sizeof text - 1);
            out.used = strlen("{\"hex\"");
            expect_printed("{\"hex\"");
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_of_every_length),
        cmocka_unit_test(quoted_integers_have_every_digit_in_its_place),
        cmocka_unit_test(a_value_is_whole_at_the_end_of_the_buffer),
        cmocka_unit_test(doubles_have_the_fewest_digits_from_15_that_read_back),
        cmocka_unit_test(a_byte_is_escaped_alike_wherever_it_stands),
        cmocka_unit_test(a_log_command_is_broken_up_wherever_it_stands),
        cmocka_unit_test(a_byte_past_ascii_is_noticed_wherever_it_stands),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
