/* Damage in an input of several gzip members or zstd frames. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include "core/random.h"
#include "input/members.h"

enum {
    SMALL = 300,
    ROOM = 4 * FXL_HELD_BYTES,
    MOST_MEMBERS = 8
};

enum packing {
    GZIP,
    ZSTD,
    GZIP_VERBATIM
};

struct bytes {
    uint8_t data[ROOM];
    size_t length;
};

static uint8_t plain[ROOM];
static struct bytes file;
static struct bytes got;
static size_t members;
static size_t starts[MOST_MEMBERS + 1];
static size_t plain_starts[MOST_MEMBERS + 1];

struct reading {
    enum fxl_input_status ending;
    uint64_t damages;
    uint64_t dropped;
    uint64_t suspect;
    uint64_t unchecked_from;
};

static size_t pack(enum packing packing, const uint8_t *bytes, size_t length, uint8_t *room) {
    if (packing == ZSTD) {
        ZSTD_CCtx *context = ZSTD_createCCtx();
        ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
        size_t size = ZSTD_compress2(context, room, ZSTD_compressBound(length), bytes, length);
        ZSTD_freeCCtx(context);
        return size;
    }
    z_stream stream = {.next_in = bytes, .avail_in = (uInt)length, .avail_out = ROOM / 2};
    stream.next_out = room;
    assert_int_equal(deflateInit2(&stream, packing == GZIP, Z_DEFLATED, 16 + 15, 8, 0), Z_OK);
    assert_int_equal(deflate(&stream, Z_FINISH), Z_STREAM_END);
    deflateEnd(&stream);
    return stream.total_out;
}

static void add_member(enum packing packing, size_t length) {
    file.length = starts[members];
    file.length += pack(packing, plain + plain_starts[members], length, file.data + file.length);
    starts[members + 1] = file.length;
    plain_starts[members + 1] = plain_starts[members] + length;
    members++;
}

static void start_file(enum packing packing, size_t count) {
    for (members = 0; members < count;) {
        add_member(packing, SMALL);
    }
}

static void splice(size_t at, size_t removed, const void *added, size_t length) {
    memmove(file.data + at + length, file.data + at + removed, file.length - at - removed);
    memcpy(file.data + at, added, length);
    file.length += length - removed;
}

static struct reading read_pass(struct fxl_input *input) {
    struct reading reading = {FXL_INPUT_MORE, 0, 0, 0, 0};
    got.length = 0;
    while (reading.ending == FXL_INPUT_MORE) {
        const uint8_t *bytes = NULL;
        size_t length = 0;
        reading.ending = fxl_input_read(input, &bytes, &length);
        assert_true(length <= ROOM - got.length);
        memcpy(got.data + got.length, bytes, length);
        got.length += length;
        if (reading.ending == FXL_INPUT_CORRUPT) {
            struct fxl_damage damage = fxl_input_damage(input);
            reading.damages++;
            reading.dropped += damage.dropped;
            reading.suspect += damage.suspect;
            reading.unchecked_from = fxl_input_unchecked_from(input);
            if (damage.can_resume) {
                fxl_input_resume(input);
                reading.ending = FXL_INPUT_MORE;
            }
        }
    }
    return reading;
}

static struct reading read_fd(int fd) {
    struct fxl_input *input = fxl_input_from_fd(fd, true);
    struct reading first = read_pass(input);
    size_t length = got.length;
    assert_true(fxl_input_rewind(input));
    struct reading second = read_pass(input);
    assert_int_equal(got.length, length);
    assert_int_equal(second.ending, first.ending);
    assert_int_equal(second.dropped, first.dropped);
    fxl_input_close(input);
    return first;
}

static struct reading read_file(void) {
    FILE *stream = tmpfile();
    assert_non_null(stream);
    assert_int_equal(pwrite(fileno(stream), file.data, file.length, 0), file.length);
    struct reading reading = read_fd(fileno(stream));
    fclose(stream);
    return reading;
}

static struct reading read_pipe(void) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    if (fork() == 0) {
        _exit(write(ends[1], file.data, file.length) < 0);
    }
    close(ends[1]);
    struct reading reading = read_fd(ends[0]);
    close(ends[0]);
    wait(NULL);
    return reading;
}

/* Each bit of `lost` stands for a member. */
static void assert_got_all_but(unsigned lost) {
    size_t at = 0;
    for (size_t i = 0; i < members; i++) {
        size_t length = lost >> i & 1 ? 0 : plain_starts[i + 1] - plain_starts[i];
        assert_true(at + length <= got.length);
        assert_true(memcmp(got.data + at, plain + plain_starts[i], length) == 0);
        at += length;
    }
    assert_int_equal(got.length, at);
}

static void harm_at_any_byte_costs_its_member(void **state) {
    (void)state;
    static uint8_t whole[8 * SMALL];
    for (enum packing packing = GZIP; packing <= GZIP_VERBATIM; packing++) {
        start_file(packing, 4);
        memcpy(whole, file.data, starts[4]);
        for (size_t at = starts[1]; at < starts[2]; at++) {
            uint8_t flipped = (uint8_t)(whole[at] ^ 1U << at % 8);
            for (size_t harm = 0; harm < 3; harm++) {
                memcpy(file.data, whole, file.length = starts[4]);
                splice(at, harm != 0, &flipped, harm != 1); /* added, lost, replaced */
                struct reading reading = read_file();
                assert_int_equal(reading.ending, FXL_INPUT_END);
                assert_int_equal(reading.suspect, 0);
                assert_int_equal(reading.dropped != 0, reading.damages);
                /* Some bytes of a header mean nothing, and one that is added may fall outside. */
                assert_got_all_but(got.length == plain_starts[4] ? 0 : 1U << 1);
            }
        }
    }
}

static void says_how_much_each_damaged_member_held(void **state) {
    (void)state;
    for (enum packing packing = GZIP; packing <= ZSTD; packing++) {
        for (unsigned lost = 1; lost < 15; lost++) {
            start_file(packing, 4);
            size_t dropped = 0;
            for (size_t i = 0; i < 4; i++) {
                memset(file.data + starts[i] + 20, 0xff, lost >> i & 1 ? 30 : 0);
                dropped += lost >> i & 1 ? SMALL : 0;
            }
            assert_int_equal(read_pipe().dropped, dropped);
            assert_got_all_but(lost);
        }
    }
}

static void other_bytes_between_members_cost_none(void **state) {
    (void)state;
    static const char junk[] = "log \x1f\x8b\x08\0 and \x28\xb5\x2f\xfd, which start nothing\n";
    static const uint8_t zeros[FXL_HELD_BYTES];
    for (enum packing packing = GZIP; packing <= ZSTD; packing++) {
        start_file(packing, 4);
        splice(starts[3], 0, zeros, sizeof zeros);
        splice(starts[2], 0, "\n", 1);
        splice(starts[1], 0, junk, sizeof junk);
        assert_int_equal(read_pipe().damages, 3);
        assert_got_all_but(0);
    }
}

static void goes_back_for_members_that_the_decoder_ran_over(void **state) {
    (void)state;
    const size_t length = 60000;
    for (size_t after = SMALL; after <= length; after += length - SMALL) {
        start_file(GZIP_VERBATIM, 1);
        add_member(GZIP_VERBATIM, length);
        add_member(GZIP_VERBATIM, SMALL);
        add_member(GZIP_VERBATIM, after);
        splice(starts[1] + 100, length / 2, "", 0);
        assert_int_equal(read_pipe().ending, FXL_INPUT_END);
        assert_got_all_but(1U << 1);
    }
}

static void a_member_inside_a_damaged_one_is_none(void **state) {
    (void)state;
    const size_t block_length_at = 11;
    (void)pack(GZIP, (const uint8_t *)"nested", 6, plain + SMALL + 100);
    for (size_t at = block_length_at; at < 50; at += 30) {
        start_file(GZIP_VERBATIM, 3);
        file.data[starts[1] + at] ^= 1;
        assert_int_equal(read_file().damages, 1);
        assert_got_all_but(1U << 1);
    }
    start_file(GZIP_VERBATIM, 2);
    file.length -= 20;
    assert_int_equal(read_file().ending, FXL_INPUT_CUT);
}

static void a_cut_after_damage_keeps_its_bytes(void **state) {
    (void)state;
    start_file(GZIP_VERBATIM, 3);
    file.data[starts[1] + 50] ^= 1;
    file.length -= 8 + 100;
    plain_starts[3] -= 100;
    assert_int_equal(read_file().ending, FXL_INPUT_CUT);
    assert_got_all_but(1U << 1);
}

static void spoil_checksum(enum packing packing, size_t member) {
    file.data[starts[member + 1] - (packing == ZSTD ? 1 : 5)] ^= 1;
}

static void the_only_member_with_content_is_kept_as_suspect(void **state) {
    (void)state;
    for (enum packing packing = GZIP; packing <= ZSTD; packing++) {
        members = 0;
        add_member(packing, 0);
        add_member(packing, SMALL);
        spoil_checksum(packing, 1);
        assert_int_equal(read_file().dropped, 0);
        add_member(packing, 0);
        struct reading reading = read_file();
        assert_int_equal(reading.ending, FXL_INPUT_CORRUPT);
        assert_int_equal(reading.suspect, SMALL);
        assert_got_all_but(0);
    }
}

static void a_member_past_the_limit_is_kept_as_suspect(void **state) {
    (void)state;
    for (size_t excess = 0; excess < 2; excess++) {
        start_file(ZSTD, 2);
        add_member(ZSTD, FXL_HELD_BYTES + excess);
        add_member(ZSTD, FXL_HELD_BYTES);
        add_member(ZSTD, FXL_HELD_BYTES);
        spoil_checksum(ZSTD, 0);
        spoil_checksum(ZSTD, 2);
        struct reading reading = read_pipe();
        assert_int_equal(reading.suspect, excess ? FXL_HELD_BYTES + 1 : 0);
        assert_int_equal(reading.dropped, excess ? SMALL : SMALL + FXL_HELD_BYTES);
        assert_int_equal(reading.unchecked_from, excess ? 2 * SMALL : 0);
        assert_got_all_but(excess ? 1U : 1U | 1U << 2);
    }
}

static void members_of_any_size_may_follow_each_other(void **state) {
    (void)state;
    for (size_t length = FXL_PIECE_BYTES - 1; length <= FXL_PIECE_BYTES + 1; length++) {
        members = 0;
        add_member(ZSTD, FXL_HOLD_RING_BYTES - 2 * SMALL);
        for (int i = 0; i < 3; i++) {
            add_member(ZSTD, SMALL);
            add_member(ZSTD, length);
        }
        spoil_checksum(ZSTD, 4);
        assert_int_equal(read_file().dropped, length);
        assert_got_all_but(1U << 4);
    }
}

/* Each of these headers announces 64 KiB of extra fields, so each would be read thousands of times.
 */
static void many_false_signatures_do_not_hide_a_later_member(void **state) {
    (void)state;
    static const uint8_t header[] = {0x1f, 0x8b, 8, 6, 0, 0, 0, 0, 0, 3, 0xff, 0xff};
    start_file(GZIP, 1);
    for (; starts[1] < FXL_HELD_BYTES; starts[1] += sizeof header) {
        memcpy(file.data + starts[1], header, sizeof header);
    }
    memset(file.data + starts[1], 'x', 1 << 17);
    starts[1] += 1 << 17;
    add_member(GZIP, SMALL);
    assert_int_equal(read_file().damages, 1);
    assert_got_all_but(0);
}

int main(void) {
    uint64_t seed = 1;
    for (size_t i = 0; i < ROOM; i++) {
        plain[i] = i % 4096 < 1024 ? (uint8_t)('a' + fxl_random(&seed) % 8) : plain[i - 1000];
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(harm_at_any_byte_costs_its_member),
        cmocka_unit_test(says_how_much_each_damaged_member_held),
        cmocka_unit_test(other_bytes_between_members_cost_none),
        cmocka_unit_test(goes_back_for_members_that_the_decoder_ran_over),
        cmocka_unit_test(a_cut_after_damage_keeps_its_bytes),
        cmocka_unit_test(the_only_member_with_content_is_kept_as_suspect),
        cmocka_unit_test(a_member_past_the_limit_is_kept_as_suspect),
        cmocka_unit_test(members_of_any_size_may_follow_each_other),
        cmocka_unit_test(many_false_signatures_do_not_hide_a_later_member),
        cmocka_unit_test(a_member_inside_a_damaged_one_is_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
