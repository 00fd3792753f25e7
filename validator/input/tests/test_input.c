#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include "input/input.h"

enum {
    LARGE = 400000, /* several buffers and several zstd blocks */
    SMALL = 900,
    PIECE = 300,
    ROOM = 3 * LARGE
};

struct bytes {
    uint8_t data[ROOM];
    size_t length;
};

static uint8_t plain[LARGE];
static struct bytes packed;
static struct bytes got;
static char problem[300];
static size_t piece_ends[LARGE / PIECE + 1]; /* where in `packed` each piece became readable */

static void append(const void *bytes, size_t length) {
    memcpy(packed.data + packed.length, bytes, length);
    packed.length += length;
}

/* Both append one member that holds plain[0] to plain[length], flushed after each piece. */
typedef void packer(size_t length, size_t piece);

static void pack_gzip(size_t length, size_t piece) {
    z_stream stream = {.next_in = plain,
                       .next_out = packed.data + packed.length,
                       .avail_out = (uInt)(ROOM - packed.length)};
    assert_int_equal(deflateInit2(&stream, 1, Z_DEFLATED, 16 + 15, 8, Z_DEFAULT_STRATEGY), Z_OK);
    for (size_t i = 0; i < length / piece; i++) {
        stream.avail_in = (uInt)piece;
        assert_int_equal(deflate(&stream, Z_SYNC_FLUSH), Z_OK);
        piece_ends[i] = ROOM - stream.avail_out;
    }
    assert_int_equal(deflate(&stream, Z_FINISH), Z_STREAM_END);
    packed.length = ROOM - stream.avail_out;
    deflateEnd(&stream);
}

static void pack_zstd(size_t length, size_t piece) {
    ZSTD_CCtx *context = ZSTD_createCCtx();
    ZSTD_CCtx_setParameter(context, ZSTD_c_checksumFlag, 1);
    ZSTD_inBuffer in = {plain, 0, 0};
    ZSTD_outBuffer out = {packed.data, ROOM, packed.length};
    for (size_t i = 0; i < length / piece; i++) {
        in.size += piece;
        assert_int_equal(ZSTD_compressStream2(context, &out, &in, ZSTD_e_flush), 0);
        piece_ends[i] = out.pos;
    }
    assert_int_equal(ZSTD_compressStream2(context, &out, &in, ZSTD_e_end), 0);
    packed.length = out.pos;
    ZSTD_freeCCtx(context);
}

static void pack_nothing(size_t length, size_t piece) {
    (void)piece;
    append(plain, length);
}

static void start(packer *pack, size_t length, size_t piece) {
    packed.length = 0;
    pack(length, piece);
}

static enum fxl_input_status drain(struct fxl_input *input) {
    const uint8_t *bytes = NULL;
    size_t length = 0;
    enum fxl_input_status status = FXL_INPUT_MORE;
    got.length = 0;
    while ((status = fxl_input_read(input, &bytes, &length)) == FXL_INPUT_MORE) {
        assert_in_range(length, 1, ROOM - got.length);
        memcpy(got.data + got.length, bytes, length);
        got.length += length;
    }
    assert_int_equal(fxl_input_read(input, &bytes, &length), status);
    const char *text = fxl_input_problem(input);
    assert_int_equal(text == NULL, status == FXL_INPUT_END);
    snprintf(problem, sizeof problem, "%s", text != NULL ? text : "");
    return status;
}

static int file_of(const void *bytes, size_t length) {
    FILE *file = tmpfile();
    assert_non_null(file);
    int fd = dup(fileno(file));
    assert_int_equal(fclose(file), 0);
    assert_int_equal(pwrite(fd, bytes, length, 0), length);
    return fd;
}

/* A child sends `packed` in writes of `step` bytes. */
static int pipe_of_packed(size_t step) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    if (fork() == 0) {
        close(ends[0]);
        for (size_t at = 0; at < packed.length; at += step) {
            size_t left = packed.length - at;
            if (write(ends[1], packed.data + at, left < step ? left : step) < 0) {
                break;
            }
        }
        _exit(0);
    }
    close(ends[1]);
    return ends[0];
}

static void finish(struct fxl_input *input, int fd) {
    fxl_input_close(input);
    assert_int_equal(close(fd), 0);
    wait(NULL);
}

static enum fxl_input_status read_fd(int fd) {
    struct fxl_input *input = fxl_input_from_fd(fd, false);
    enum fxl_input_status status = drain(input);
    finish(input, fd);
    return status;
}

static enum fxl_input_status read_packed(size_t length) {
    return read_fd(file_of(packed.data, length));
}

static void assert_got(size_t length) {
    assert_int_equal(got.length, length);
    assert_true(memcmp(got.data, plain, length) == 0);
}

static void assert_problem(const char *part) {
    if (strstr(problem, part) == NULL) {
        fail_msg("\"%s\" is not in \"%s\"", part, problem);
    }
}

static packer *const all_packers[] = {pack_gzip, pack_zstd, pack_nothing};

static void reads_and_replays_files_and_pipes(void **state) {
    (void)state;
    for (size_t i = 0; i < 6; i++) {
        start(all_packers[i / 2], LARGE, LARGE);
        int fd = i % 2 == 0 ? file_of(packed.data, packed.length) : pipe_of_packed(4099);
        struct fxl_input *input = fxl_input_from_fd(fd, true);
        assert_int_equal(fxl_input_size(input), i % 2 == 0 ? packed.length : 0);
        for (int pass = 0; pass < 3; pass++) {
            assert_int_equal(drain(input), FXL_INPUT_END);
            assert_got(LARGE);
            assert_int_equal(fxl_input_position(input), packed.length);
            assert_true(fxl_input_rewind(input));
        }
        finish(input, fd);
    }
}

static void joins_members_that_trickle_through_a_pipe(void **state) {
    (void)state;
    for (size_t i = 0; i < 3; i++) {
        start(all_packers[i], SMALL, PIECE);
        all_packers[i](0, PIECE);
        all_packers[i](SMALL, SMALL);
        int fd = pipe_of_packed(1);
        assert_int_equal(fcntl(fd, F_SETFL, O_NONBLOCK), 0);
        assert_int_equal(read_fd(fd), FXL_INPUT_END);
        assert_int_equal(got.length, 2 * SMALL);
        assert_memory_equal(got.data, plain, SMALL);
        assert_memory_equal(got.data + SMALL, plain, SMALL);
    }
}

static void skips_skippable_frames(void **state) {
    (void)state;
    static const char skippable[] = "\x5e\x2a\x4d\x18\3\0\0\0xyz";
    packed.length = 0;
    append(skippable, sizeof skippable - 1);
    pack_zstd(SMALL, PIECE);
    append(skippable, sizeof skippable - 1);
    assert_int_equal(read_packed(packed.length), FXL_INPUT_END);
    assert_got(SMALL);
    assert_int_equal(read_packed(packed.length - 1), FXL_INPUT_CUT);
}

static void a_cut_at_any_byte_delivers_what_it_holds(void **state) {
    (void)state;
    for (size_t i = 0; i < 2; i++) {
        start(all_packers[i], SMALL, PIECE);
        size_t whole_pieces = 0;
        for (size_t length = 1; length < packed.length; length++) {
            whole_pieces += whole_pieces < SMALL / PIECE && piece_ends[whole_pieces] == length;
            assert_int_equal(read_packed(length), FXL_INPUT_CUT);
            assert_in_range(got.length, whole_pieces * PIECE, SMALL);
            assert_got(got.length);
        }
        assert_int_equal(whole_pieces, SMALL / PIECE);

        size_t first = packed.length;
        all_packers[i](0, PIECE);
        for (size_t length = first; length < packed.length; length++) {
            assert_int_equal(read_packed(length), length == first ? FXL_INPUT_END : FXL_INPUT_CUT);
            assert_got(SMALL);
        }
    }
}

static void zeros_after_a_cut_gzip_stream_give_no_content(void **state) {
    (void)state;
    start(pack_gzip, SMALL, PIECE);
    /* From the end, so that each round leaves the zeros for the next. The trailer's last two bytes
     * are zeros anyway. */
    for (size_t length = packed.length - 3; length >= 2; length--) {
        memset(packed.data + length, 0, LARGE);
        assert_int_equal(read_packed(length + (length % 50 ? 64 : LARGE)), FXL_INPUT_CUT);
        assert_in_range(got.length, length >= piece_ends[1] ? 2 * PIECE : 0, SMALL);
        assert_got(got.length);
    }
}

static void zeros_inside_a_gzip_stream_are_content(void **state) {
    (void)state;
    static const uint8_t zeros[2000];
    z_stream stream = {
        .next_in = zeros, .avail_in = sizeof zeros, .next_out = packed.data, .avail_out = ROOM};
    assert_int_equal(deflateInit2(&stream, 0, Z_DEFLATED, 16 + 15, 8, Z_DEFAULT_STRATEGY), Z_OK);
    assert_int_equal(deflate(&stream, Z_FINISH), Z_STREAM_END);
    packed.length = stream.total_out;
    deflateEnd(&stream);
    assert_int_equal(read_fd(pipe_of_packed(1)), FXL_INPUT_END);
    assert_int_equal(got.length, sizeof zeros);
}

static void damage_keeps_what_came_before_it(void **state) {
    (void)state;
    for (size_t i = 0; i < 2; i++) {
        start(all_packers[i], SMALL, PIECE);
        packed.data[packed.length - 1] ^= 1; /* the trailer */
        assert_int_equal(read_packed(packed.length), FXL_INPUT_CORRUPT);
        assert_got(SMALL);
        packed.data[piece_ends[1]] |= 6; /* block type 3, which both formats reserve */
        assert_int_equal(read_packed(packed.length), FXL_INPUT_CORRUPT);
        assert_got(2 * PIECE);
        assert_problem("at byte 0 of the file is damaged");
    }
}

static void judges_what_follows_the_last_member(void **state) {
    (void)state;
    static const uint8_t zeros[LARGE];
    for (size_t i = 0; i < 2; i++) {
        start(all_packers[i], SMALL, PIECE);
        char place[40];
        snprintf(place, sizeof place, "from byte %zu ", packed.length);
        append(zeros, sizeof zeros);
        assert_int_equal(read_packed(packed.length), i == 0 ? FXL_INPUT_END : FXL_INPUT_CORRUPT);
        assert_got(SMALL);
        append("x", 1);
        assert_int_equal(read_packed(packed.length), FXL_INPUT_CORRUPT);
        assert_got(SMALL);
        assert_problem("other bytes follow");
        assert_problem(place);
    }
}

static void states_the_zstd_window_limit(void **state) {
    (void)state;
    uint8_t empty_frame[] = {0x28, 0xb5, 0x2f, 0xfd, 0, (27 - 10) << 3, 1, 0, 0};
    assert_int_equal(read_fd(file_of(empty_frame, sizeof empty_frame)), FXL_INPUT_END);
    empty_frame[5]++;
    assert_int_equal(read_fd(file_of(empty_frame, sizeof empty_frame)), FXL_INPUT_FAILED);
    assert_problem("128 MiB");
}

static void replays_from_the_starting_offset_and_not_what_was_added(void **state) {
    (void)state;
    packed.length = 0;
    append("before", 6);
    append(plain, SMALL);
    int fd = file_of(packed.data, packed.length);
    assert_int_equal(lseek(fd, 6, SEEK_SET), 6);
    struct fxl_input *input = fxl_input_from_fd(fd, true);
    assert_int_equal(drain(input), FXL_INPUT_END);
    assert_int_equal(pwrite(fd, "after", 5, 6 + SMALL), 5);
    assert_true(fxl_input_rewind(input));
    assert_int_equal(drain(input), FXL_INPUT_END);
    assert_got(SMALL);

    assert_int_equal(ftruncate(fd, SMALL), 0);
    assert_true(fxl_input_rewind(input));
    assert_int_equal(drain(input), FXL_INPUT_FAILED);
    assert_problem("shrank");
    finish(input, fd);
}

static void assert_reads_but_cannot_rewind(struct fxl_input *input, int fd, int cause) {
    assert_int_equal(drain(input), FXL_INPUT_END);
    assert_got(LARGE);
    assert_false(fxl_input_rewind(input));
    assert_non_null(strstr(fxl_input_problem(input), strerror(cause)));
    finish(input, fd);
}

static void a_failed_spool_matters_only_for_a_rewind(void **state) {
    (void)state;
    start(pack_nothing, LARGE, LARGE);
    struct rlimit limit;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &limit), 0);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){LARGE - 1, limit.rlim_max}), 0);
    int fd = pipe_of_packed(4096);
    assert_reads_but_cannot_rewind(fxl_input_from_fd(fd, true), fd, EFBIG);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &limit), 0);

    setenv("TMPDIR", "/dev/null/none", 1);
    fd = pipe_of_packed(4096);
    assert_reads_but_cannot_rewind(fxl_input_from_fd(fd, true), fd, ENOTDIR);
    unsetenv("TMPDIR");
}

static void reports_what_cannot_be_read(void **state) {
    (void)state;
    assert_null(fxl_input_open("/dev/null/none", true));
    assert_int_equal(errno, ENOTDIR);
    struct fxl_input *input = fxl_input_open(".", false);
    assert_int_equal(drain(input), FXL_INPUT_FAILED);
    assert_problem(strerror(EISDIR));
    assert_false(fxl_input_rewind(input));
    fxl_input_close(input);
    assert_int_equal(read_packed(0), FXL_INPUT_END);
    assert_got(0);
}

/* Many more pieces than the second thread can hold, for a reader that is at first the slower. */
static void reading_ahead_keeps_the_order(void **state) {
    (void)state;
    enum {
        COPIES = 20
    };
    start(pack_zstd, LARGE, LARGE);
    int fd = file_of("", 0);
    for (int copy = 0; copy < COPIES; copy++) {
        assert_int_equal(write(fd, packed.data, packed.length), packed.length);
    }
    assert_int_equal(lseek(fd, 0, SEEK_SET), 0);
    struct fxl_input *input = fxl_input_from_fd(fd, false);
    const uint8_t *bytes = NULL;
    size_t length = 0;
    size_t total = 0;
    for (int piece = 0; fxl_input_read(input, &bytes, &length) == FXL_INPUT_MORE; piece++) {
        poll(NULL, 0, piece == 5 ? 100 : 0);
        assert_memory_equal(bytes, plain + total % LARGE, length);
        total += length;
        assert_true(fxl_input_position(input) <= (total / LARGE + 1) * packed.length);
    }
    assert_int_equal(total, COPIES * LARGE);
    finish(input, fd);
}

static void a_pipe_that_stays_open_holds_up_no_rewind_and_no_close(void **state) {
    (void)state;
    for (int rewinds = 0; rewinds < 2; rewinds++) {
        start(pack_nothing, LARGE, LARGE);
        int ends[2];
        assert_int_equal(pipe(ends), 0);
        if (fork() == 0) {
            _exit(write(ends[1], plain, LARGE) != LARGE);
        }
        struct fxl_input *input = fxl_input_from_fd(ends[0], true);
        const uint8_t *bytes = NULL;
        for (size_t total = 0, length = 0; total < LARGE; total += length) {
            assert_int_equal(fxl_input_read(input, &bytes, &length), FXL_INPUT_MORE);
        }
        if (rewinds) {
            assert_true(fxl_input_rewind(input));
            assert_int_equal(drain(input), FXL_INPUT_END);
            assert_got(LARGE);
        }
        finish(input, ends[0]);
        assert_int_equal(close(ends[1]), 0);
    }
}

int main(void) {
    uint32_t seed = 1;
    for (size_t i = 0; i < LARGE; i++) {
        seed = seed * 1664525 + 1013904223;
        plain[i] = (uint8_t)('a' + (seed >> 29));
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_and_replays_files_and_pipes),
        cmocka_unit_test(joins_members_that_trickle_through_a_pipe),
        cmocka_unit_test(reading_ahead_keeps_the_order),
        cmocka_unit_test(a_pipe_that_stays_open_holds_up_no_rewind_and_no_close),
        cmocka_unit_test(skips_skippable_frames),
        cmocka_unit_test(a_cut_at_any_byte_delivers_what_it_holds),
        cmocka_unit_test(zeros_after_a_cut_gzip_stream_give_no_content),
        cmocka_unit_test(zeros_inside_a_gzip_stream_are_content),
        cmocka_unit_test(damage_keeps_what_came_before_it),
        cmocka_unit_test(judges_what_follows_the_last_member),
        cmocka_unit_test(states_the_zstd_window_limit),
        cmocka_unit_test(replays_from_the_starting_offset_and_not_what_was_added),
        cmocka_unit_test(a_failed_spool_matters_only_for_a_rewind),
        cmocka_unit_test(reports_what_cannot_be_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
