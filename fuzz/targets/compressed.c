/* The input is a file for the input layer. It is also compressed here, since mutation seldom keeps
 * a checksum right, and then read whole, cut and damaged. */
#define ZLIB_CONST
#include <stdlib.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>
#ifdef FXL_HAVE_SNAPPY
#include <snappy-c.h>
#endif

#include "harness/harness.h"
#include "input/input.h"

enum {
    MOST_OUTPUT = 1 << 20, /* a few bytes of zstd can stand for gigabytes */
    GZIP_WINDOW_BITS = 16 + 9,
    SIGNATURE_BYTES = 4
};

struct reading {
    enum fxl_input_status status; /* MORE if there was too much */
    struct fxt_text_buffer bytes;
};

static struct reading read_pass(struct fxl_input *input) {
    struct reading reading = {.status = FXL_INPUT_MORE};
    while (reading.status == FXL_INPUT_MORE && reading.bytes.length < MOST_OUTPUT) {
        const uint8_t *bytes = NULL;
        size_t length = 0;
        reading.status = fxl_input_read(input, &bytes, &length);
        REQUIRE((reading.status == FXL_INPUT_MORE) == (length > 0), "only MORE comes with bytes");
        buffer_add(&reading.bytes, bytes, length);
    }
    const char *problem = fxl_input_problem(input);
    REQUIRE((reading.status > FXL_INPUT_END) == (problem != NULL), "a bad ending is explained");
    require_plain_line(problem, "a problem's text is one line of UTF-8 without controls");
    return reading;
}

static struct reading read_twice(struct fxt_bytes file) {
    const char *property = "a second pass reads what the first did";
    struct fxl_input *input = fxl_input_from_fd(file_with(file), true);
    REQUIRE(input, "the harness has memory");
    struct reading first = read_pass(input);
    if (first.status != FXL_INPUT_FAILED) {
        REQUIRE(fxl_input_rewind(input), property);
        struct reading second = read_pass(input);
        REQUIRE(first.status == second.status, property);
        require_same_bytes(bytes_of(&first.bytes), bytes_of(&second.bytes), property);
        buffer_free(&second.bytes);
    }
    fxl_input_close(input);
    return first;
}

static size_t deflate_member(struct fxt_bytes plain, uint8_t *room, size_t capacity, int level) {
    z_stream stream = {.next_in = plain.data, .avail_in = (uInt)plain.length};
    stream.next_out = room;
    stream.avail_out = (uInt)capacity;
    REQUIRE(deflateInit2(&stream, level, Z_DEFLATED, GZIP_WINDOW_BITS, 1, 0) == Z_OK &&
                deflate(&stream, Z_FINISH) == Z_STREAM_END && deflateEnd(&stream) == Z_OK,
            "the harness can compress");
    return stream.total_out;
}

static void add_member(struct fxt_text_buffer *file, struct fxt_bytes plain, bool zstd, int level) {
    size_t capacity = 2 * plain.length + 1024;
    uint8_t *room = malloc(capacity);
    REQUIRE(room, "the harness has memory");
    size_t length = zstd ? ZSTD_compress(room, capacity, plain.data, plain.length, level)
                         : deflate_member(plain, room, capacity, level);
    REQUIRE(length <= capacity, "the harness can compress");
    buffer_add(file, room, length);
    free(room);
}

static void check_whole(struct fxt_bytes plain, struct fxt_bytes file) {
    const char *property = "a whole stream gives its content";
    struct reading whole = read_twice(file);
    REQUIRE(whole.status == FXL_INPUT_END, property);
    require_same_bytes(plain, bytes_of(&whole.bytes), property);
    buffer_free(&whole.bytes);
}

static void check_cut(struct fxt_bytes plain, struct fxt_bytes cut, size_t first_member) {
    struct reading reading = read_twice(cut);
    /* Too little of a second member to tell its kind counts as other bytes. */
    if (cut.length < first_member || cut.length >= first_member + SIGNATURE_BYTES) {
        REQUIRE(reading.status == FXL_INPUT_CUT, "a cut stream is reported as cut");
    }
    REQUIRE(reading.bytes.length <= plain.length, "a cut stream gives the start of its content");
    require_same_bytes(first_bytes(plain, reading.bytes.length), bytes_of(&reading.bytes),
                       "a cut stream gives the start of its content");
    buffer_free(&reading.bytes);
}

static void check_compressed(struct fxt_bytes plain, struct choices *choices) {
    bool zstd = choose_one_in(choices, 2);
    int level = (int)choose_below(choices, 3);
    size_t split = choose_one_in(choices, 2) ? choose_below(choices, plain.length) : plain.length;
    struct fxt_text_buffer file = {0};
    add_member(&file, first_bytes(plain, split), zstd, level);
    size_t first_member = file.length;
    if (split < plain.length) {
        add_member(&file, (struct fxt_bytes){plain.data + split, plain.length - split}, zstd,
                   level);
    }
    check_whole(plain, bytes_of(&file));

    size_t at = SIGNATURE_BYTES + choose_below(choices, file.length - SIGNATURE_BYTES);
    check_cut(plain, first_bytes(bytes_of(&file), at), first_member);

    file.data[at] ^= (uint8_t)(1 + choose_below(choices, UINT8_MAX));
    struct reading damaged = read_twice(bytes_of(&file));
    if (!zstd && damaged.status == FXL_INPUT_END) {
        require_same_bytes(plain, bytes_of(&damaged.bytes), "damage to gzip does not go unnoticed");
    }
    buffer_free(&damaged.bytes);
    buffer_free(&file);
}

#ifdef FXL_HAVE_SNAPPY
static void check_snappy(struct fxt_bytes plain, struct choices *choices) {
    const size_t header = 6;
    size_t length = snappy_max_compressed_length(plain.length);
    uint8_t *file = malloc(header + length);
    REQUIRE(file && snappy_compress((const char *)plain.data, plain.length, (char *)file + header,
                                    &length) == SNAPPY_OK,
            "the harness can compress");
    const uint8_t start[] = {
        'a', 't', (uint8_t)length, (uint8_t)(length >> 8), (uint8_t)(length >> 16), 0};
    memcpy(file, start, header);
    check_whole(plain, (struct fxt_bytes){file, header + length});
    check_cut(plain, (struct fxt_bytes){file, header + choose_below(choices, length)}, SIZE_MAX);
    free(file);
}
#endif

void check_input(struct fxt_bytes input, struct choices *choices) {
    struct reading reading = read_twice(input);
    buffer_free(&reading.bytes);
    if (input.length < MOST_OUTPUT) {
        check_compressed(input, choices);
#ifdef FXL_HAVE_SNAPPY
        check_snappy(input, choices);
#endif
    }
}
