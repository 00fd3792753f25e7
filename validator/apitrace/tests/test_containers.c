/* Snappy and Brotli as their own libraries write them. The corpus has them only as stored data. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <brotli/encode.h>
#include <cmocka.h>
#include <snappy-c.h>
#include <stdio.h>
#include <string.h>

#include "apitrace/reader.h"

enum {
    CHUNK_BYTES = 1 << 20,
    CONTENT_BYTES = 2 * CHUNK_BYTES + 1000,
    LONGEST_COPY = 64
};

static uint8_t content[CONTENT_BYTES];
static uint8_t file[2 * CONTENT_BYTES];

/* The start of a trace, and then noise with repeats from near and far. */
static int make_content(void **state) {
    (void)state;
    static const char start[] = "\6\6\14process.name";
    memcpy(content, start, sizeof start);
    uint32_t seed = 1;
    for (size_t at = sizeof start; at < sizeof content; at++) {
        seed = seed * 1664525 + 1013904223;
        size_t distance = 20 + at / 400 % 9 * 300;
        content[at] =
            at % 400 < 100 || at < distance ? (uint8_t)(seed >> 24) : content[at - distance];
    }
    return 0;
}

static size_t make_snappy(size_t length) {
    size_t size = 2;
    memcpy(file, "at", size);
    for (size_t at = 0; at < length; at += CHUNK_BYTES) {
        size_t block = sizeof file - size - 4;
        assert_int_equal(snappy_compress((const char *)content + at,
                                         length - at < CHUNK_BYTES ? length - at : CHUNK_BYTES,
                                         (char *)file + size + 4, &block),
                         SNAPPY_OK);
        for (unsigned i = 0; i < 4; i++) {
            file[size++] = (uint8_t)(block >> 8 * i);
        }
        size += block;
    }
    return size;
}

static size_t make_brotli(size_t length) {
    size_t size = sizeof file;
    assert_true(BrotliEncoderCompress(2, 24, BROTLI_MODE_GENERIC, length, content, &size, file));
    return size;
}

/* Returns how much comes out. The first `sound` bytes of that must be the content's. */
static size_t read_file(size_t size, size_t sound, enum fxl_input_status expected) {
    FILE *stream = tmpfile();
    assert_non_null(stream);
    assert_int_equal(fwrite(file, 1, size, stream), size);
    assert_int_equal(fseek(stream, 0, SEEK_SET), 0);
    struct fxl_input *input = fxl_input_from_fd(fileno(stream), false);
    assert_true(fxl_apitrace_recognises(input));
    size_t total = 0;
    const uint8_t *bytes = NULL;
    size_t length = 0;
    enum fxl_input_status status = FXL_INPUT_MORE;
    for (; (status = fxl_input_read(input, &bytes, &length)) == FXL_INPUT_MORE; total += length) {
        if (total < sound) {
            assert_true(length <= sizeof content - total);
            assert_memory_equal(bytes, content + total,
                                length < sound - total ? length : sound - total);
        }
    }
    assert_int_equal(status, expected);
    fxl_input_close(input);
    fclose(stream);
    return total;
}

static void whole_files_give_their_content(void **state) {
    (void)state;
    assert_int_equal(read_file(make_snappy(CONTENT_BYTES), SIZE_MAX, FXL_INPUT_END), CONTENT_BYTES);
    assert_int_equal(read_file(make_brotli(CONTENT_BYTES), SIZE_MAX, FXL_INPUT_END), CONTENT_BYTES);
}

/* One more byte completes at most one copy, so nothing that could be decoded was held back. */
static void each_byte_of_a_cut_chunk_counts(void **state) {
    (void)state;
    const size_t length = 3000;
    size_t size = make_snappy(length);
    size_t previous = 0;
    for (size_t cut = 6; cut <= size; cut++) {
        size_t got = read_file(cut, SIZE_MAX, cut < size ? FXL_INPUT_CUT : FXL_INPUT_END);
        assert_in_range(got, previous, previous + LONGEST_COPY);
        previous = got;
    }
    assert_int_equal(previous, length);
}

static void zeros_after_a_cut_are_not_decoded(void **state) {
    (void)state;
    size_t size = make_snappy(CONTENT_BYTES);
    size_t cut = size * 3 / 4;
    size_t whole = read_file(cut, SIZE_MAX, FXL_INPUT_CUT);
    assert_true(whole > CHUNK_BYTES);
    memset(file + cut, 0, size - cut);
    assert_in_range(read_file(cut + 100, SIZE_MAX, FXL_INPUT_CUT), whole - LONGEST_COPY, whole);
    assert_in_range(read_file(size, SIZE_MAX, FXL_INPUT_CORRUPT), whole - LONGEST_COPY, whole);
}

static void what_precedes_damage_comes_out(void **state) {
    (void)state;
    size_t (*const makers[])(size_t) = {make_snappy, make_brotli};
    for (size_t i = 0; i < 2; i++) {
        size_t size = makers[i](CHUNK_BYTES / 8);
        size_t before = read_file(size / 2, SIZE_MAX, FXL_INPUT_CUT);
        assert_true(before > CHUNK_BYTES / 20);
        memset(file + size / 2, 0xff, size / 2);
        size_t sound = before - 4096;
        assert_true(read_file(size, sound, FXL_INPUT_CORRUPT) >= sound);
    }
}

static bool is_recognised(const void *bytes, size_t length) {
    FILE *stream = tmpfile();
    assert_non_null(stream);
    assert_int_equal(fwrite(bytes, 1, length, stream), length);
    assert_int_equal(fseek(stream, 0, SEEK_SET), 0);
    struct fxl_input *input = fxl_input_from_fd(fileno(stream), false);
    bool recognised = fxl_apitrace_recognises(input);
    assert_true(recognised || fxl_input_compression(input) == NULL);
    fxl_input_close(input);
    fclose(stream);
    return recognised;
}

static void brotli_may_start_with_the_magic_of_gzip(void **state) {
    (void)state;
    const size_t length = 0x8c;
    memset(file, 'a', length);
    memcpy(file, content, 16);
    uint8_t packed[256];
    size_t size = sizeof packed;
    assert_true(BrotliEncoderCompress(9, 24, BROTLI_MODE_GENERIC, length, file, &size, packed));
    assert_memory_equal(packed, "\x1f\x8b", 2);
    memcpy(file, packed, size);
    assert_int_equal(read_file(size, 16, FXL_INPUT_END), length);
}

static void other_files_are_not_taken_for_traces(void **state) {
    (void)state;
    static const uint8_t zeros[100];
    assert_true(is_recognised("at", 2));
    assert_false(is_recognised("at\n", 3));
    assert_false(is_recognised("attention, please\n", 18));
    assert_false(is_recognised(zeros, sizeof zeros));
    assert_false(is_recognised("\6", 1)); /* an empty Brotli stream */
    size_t size = sizeof file;
    assert_true(BrotliEncoderCompress(2, 24, BROTLI_MODE_GENERIC, 5000, content + 20, &size, file));
    assert_false(is_recognised(file, size));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whole_files_give_their_content),
        cmocka_unit_test(each_byte_of_a_cut_chunk_counts),
        cmocka_unit_test(zeros_after_a_cut_are_not_decoded),
        cmocka_unit_test(what_precedes_damage_comes_out),
        cmocka_unit_test(brotli_may_start_with_the_magic_of_gzip),
        cmocka_unit_test(other_files_are_not_taken_for_traces),
    };
    return cmocka_run_group_tests(tests, make_content, NULL);
}
