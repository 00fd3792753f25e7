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

#include "core/bytes.h"
#include "harness/harness.h"
#include "input/codec.h"
#include "input/input.h"

enum {
    MOST_OUTPUT = 1 << 20, /* a few bytes of zstd can stand for gigabytes */
    GZIP_WINDOW_BITS = 16 + 9,
    SIGNATURE_BYTES = 4,
    MOST_MEMBERS = 4
};

struct reading {
    enum fxl_input_status status; /* MORE if there was too much */
    struct fxt_text_buffer bytes;
    struct fxl_damage damage; /* the sums */
};

static void add_damage(struct reading *reading, struct fxl_input *input) {
    struct fxl_damage damage = fxl_input_damage(input);
    uint64_t offset = reading->bytes.length + reading->damage.dropped;
    REQUIRE(damage.suspect == 0 || fxl_input_unchecked_from(input) + damage.suspect == offset,
            "suspect bytes are the last that were given, and were announced");
    reading->damage.suspect += damage.suspect;
    reading->damage.dropped += damage.dropped;
    if (damage.can_resume) {
        require_plain_line(fxl_input_problem(input), "damage is explained in one plain line");
        fxl_input_resume(input);
        reading->status = FXL_INPUT_MORE;
    }
}

static struct reading read_pass(struct fxl_input *input) {
    struct reading reading = {.status = FXL_INPUT_MORE};
    while (reading.status == FXL_INPUT_MORE && reading.bytes.length < MOST_OUTPUT) {
        const uint8_t *bytes = NULL;
        size_t length = 0;
        reading.status = fxl_input_read(input, &bytes, &length);
        REQUIRE((reading.status == FXL_INPUT_MORE) == (length > 0), "only MORE comes with bytes");
        buffer_add(&reading.bytes, bytes, length);
        if (reading.status == FXL_INPUT_CORRUPT) {
            add_damage(&reading, input);
        }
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
        REQUIRE(first.status == second.status && first.damage.dropped == second.damage.dropped &&
                    first.damage.suspect == second.damage.suspect,
                property);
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

static size_t zstd_frame(struct fxt_bytes plain, uint8_t *room, size_t capacity, int level) {
    ZSTD_CCtx *context = ZSTD_createCCtx();
    REQUIRE(context, "the harness has memory");
    ZSTD_CCtx_setParameter(context, ZSTD_c_compressionLevel, level);
    ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
    size_t length = ZSTD_compress2(context, room, capacity, plain.data, plain.length);
    ZSTD_freeCCtx(context);
    return length;
}

static void add_member(struct fxt_text_buffer *file, struct fxt_bytes plain, bool zstd, int level) {
    size_t capacity = 2 * plain.length + 1024;
    uint8_t *room = malloc(capacity);
    REQUIRE(room, "the harness has memory");
    size_t length = (zstd ? zstd_frame : deflate_member)(plain, room, capacity, level);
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

static void check_cut(struct fxt_bytes plain, struct fxt_bytes cut, bool is_in_member) {
    struct reading reading = read_twice(cut);
    /* Too little of a later member to tell its kind counts as other bytes. */
    if (is_in_member) {
        REQUIRE(reading.status == FXL_INPUT_CUT, "a cut stream is reported as cut");
    }
    REQUIRE(reading.bytes.length <= plain.length, "a cut stream gives the start of its content");
    require_same_bytes(first_bytes(plain, reading.bytes.length), bytes_of(&reading.bytes),
                       "a cut stream gives the start of its content");
    buffer_free(&reading.bytes);
}

static size_t count_signatures(struct fxt_bytes file, bool zstd) {
    size_t count = 0;
    for (size_t at = 0; at < file.length; at++) {
        count += fxl_starts_with(file.data + at, file.length - at,
                                 (zstd ? &fxl_zstd_codec : &fxl_gzip_codec)->signature);
    }
    return count;
}

/* Changes, removes or adds a byte at `at`, in the member that holds `content`. */
static void check_damaged(struct fxt_bytes plain, struct fxt_bytes file, size_t at,
                          struct fxt_bytes content, struct choices *choices) {
    const char *property = "damage costs its own member and no other";
    size_t harm = choose_below(choices, 3);
    size_t rest = at + (harm != 0);
    uint8_t other = file.data[at] ^ (uint8_t)(1 + choose_below(choices, UINT8_MAX));
    struct fxt_text_buffer damaged = {0};
    buffer_add(&damaged, file.data, at);
    buffer_add(&damaged, &other, harm != 1);
    buffer_add(&damaged, file.data + rest, file.length - rest);
    struct reading reading = read_twice(bytes_of(&damaged));
    struct fxt_bytes got = bytes_of(&reading.bytes);
    size_t before = (size_t)(content.data - plain.data);
    size_t after = plain.length - before - content.length;
    REQUIRE(got.length >= before + after, property);
    require_same_bytes(first_bytes(plain, before), first_bytes(got, before), property);
    if (after > 0) {
        require_same_bytes((struct fxt_bytes){content.data + content.length, after},
                           (struct fxt_bytes){got.data + got.length - after, after}, property);
    }
    /* Damage to the last member can look like a cut. */
    if (reading.status != FXL_INPUT_CUT && reading.status != FXL_INPUT_MORE &&
        !same_bytes(plain, got)) {
        REQUIRE(got.length - before - after == reading.damage.suspect,
                "what a damaged member gives is left out or called suspect");
        REQUIRE(reading.damage.suspect == 0 || before + after == 0,
                "only a member that is alone is kept");
    }
    buffer_free(&reading.bytes);
    buffer_free(&damaged);
}

static void check_compressed(struct fxt_bytes plain, struct choices *choices) {
    bool zstd = choose_one_in(choices, 2);
    int level = (int)choose_below(choices, 3);
    size_t count = 1 + choose_below(choices, MOST_MEMBERS);
    struct fxt_bytes contents[MOST_MEMBERS];
    size_t starts[MOST_MEMBERS + 1] = {0};
    struct fxt_text_buffer file = {0};
    for (size_t i = 0; i < count; i++) {
        size_t from = plain.length * i / count;
        contents[i] = (struct fxt_bytes){plain.data + from, plain.length * (i + 1) / count - from};
        add_member(&file, contents[i], zstd, level);
        starts[i + 1] = file.length;
    }
    check_whole(plain, bytes_of(&file));

    size_t at = SIGNATURE_BYTES + choose_below(choices, file.length - SIGNATURE_BYTES);
    size_t member = 0;
    while (at >= starts[member + 1]) {
        member++;
    }
    /* Members that lie verbatim inside another cannot always be told from the file's own. */
    if (count_signatures(bytes_of(&file), zstd) == count && plain.length >= count) {
        check_cut(plain, first_bytes(bytes_of(&file), at), at >= starts[member] + SIGNATURE_BYTES);
        /* A zstd frame whose descriptor is harmed may no longer ask for its checksum. */
        if (!zstd || at >= starts[member] + FXL_HEAD_BYTES) {
            check_damaged(plain, bytes_of(&file), at, contents[member], choices);
        }
    }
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
    check_cut(plain, (struct fxt_bytes){file, header + choose_below(choices, length)}, true);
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
