/* Both commands on buffer images and transcripts. */
#include <glob.h>
#include <stdio.h>

#include "fxt/timeline/timeline.h"
#include "provider/snapshot.h"
#include "provider/transcript.h"
#include "support/files.h"
#include "support/run.h"

#define CORPUS SOURCE_ROOT "/corpus/buffer/"
#define LINT(...) RUN(.argv = STRINGS(FXTLINT, __VA_ARGS__))
#define RECOVER(...) RUN(.argv = STRINGS(FXTTOOL, "recover", __VA_ARGS__))

static int status_of_case(const char *path) {
    if (strstr(path, "error-buffer-header") || strstr(path, "error-buffer-layout") ||
        strstr(path, "error-truncated-header")) {
        return 2;
    }
    return strstr(path, "/buffer/error-") != NULL || strstr(path, "warning-buffer-full") != NULL;
}

static void every_image_gives_a_valid_archive_from_a_file_or_a_pipe(void **state) {
    (void)state;
    glob_t cases;
    assert_int_equal(glob(CORPUS "*.buffer", 0, NULL, &cases), 0);
    for (size_t i = 0; i < cases.gl_pathc; i++) {
        const char *path = cases.gl_pathv[i];
        if (!HAS_GZIP && strstr(path, "compression")) {
            continue;
        }
        size_t length = 0;
        char *image = read_file(path, &length);
        struct run named = RECOVER(path);
        struct run piped =
            RUN(.argv = STRINGS(FXTTOOL, "recover", "-"), .input = image, .input_length = length);
        assert_status(named, status_of_case(path));
        assert_status(piped, named.status);
        assert_int_equal(named.out_length, piped.out_length);
        assert_true(memcmp(named.out, piped.out, named.out_length) == 0);
        if (named.status == 2) {
            assert_contains(named.err, "the buffer's regions cannot be found");
        } else {
            write_file("out.fxt", named.out, named.out_length);
            expect(LINT("out.fxt"), 0, " 0 errors", "");
        }
        run_free(&named);
        run_free(&piped);
        free(image);
    }
    globfree(&cases);
}

static void losses_are_reported_at_their_place_in_the_image(void **state) {
    (void)state;
    const char *hole = CORPUS "error-buffer-unfinished-record.buffer";
    const char *undefined = CORPUS "error-undefined-string.buffer";
    const char *full = CORPUS "warning-buffer-full.buffer";
    expect(RECOVER(hole, "-o", "t.fxt"), 1, "bytes 272-287: dropped[buffer-unfinished-record]", "");
    expect(RUN(.argv = STRINGS(FXTTOOL, "dump", "t.fxt")), 0, "\"ts\": \"300\"", "");
    expect(RECOVER(undefined, "-o", "t.fxt"), 1, "byte 280: added[undefined-string]", "");
    expect(RECOVER(full, "-o", "t.fxt"), 1, "dropped[buffer-full]: the provider dropped 1 record",
           "");
    expect(LINT("t.fxt"), 0, "warning[buffer-full]", "");
}

/* Two overlapping slices on an inline thread, the later one first, in the halves of a buffer. */
static uint8_t *overlapping_slices(size_t size) {
    const uint64_t slices[2][5] = {{0x40054, 10, 1, 2, 30}, {0x40054, 20, 1, 2, 40}};
    const struct fxl_buffer_header header = {.magic = FXL_BUFFER_MAGIC,
                                             .buffering_mode = FXL_MODE_CIRCULAR,
                                             .wrapped_count = 2,
                                             .total_size = size,
                                             .durable_buffer_size = 128,
                                             .rolling_buffer_size = (size - 256) / 2,
                                             .durable_data_end = 16,
                                             .rolling_data_end = {40, 40}};
    uint8_t *image = calloc(1, size);
    require(image != NULL, "out of memory");
    memcpy(image, &header, sizeof header);
    memcpy(image + sizeof header, (uint64_t[]){0x21, 1000000000}, 16);
    for (uint32_t half = 0; half < 2; half++) {
        memcpy(image + fxl_half_start(&header, half), slices[half], sizeof slices[half]);
    }
    return image;
}

static void a_message_keeps_the_offsets(void **state) {
    (void)state;
    uint8_t *image = overlapping_slices(4096);
    const char *found = "byte 2176: warning[overlapping-slices]: this slice starts inside the one "
                        "at byte 256 ";
    write_file("image", image, 4096);
    expect(LINT("."), 0, found, "");
    expect(RUN(.argv = STRINGS(FXTLINT, "-"), .input = image, .input_length = 4096,
               .env = STRINGS("TMPDIR=none")),
           0, found, "");
    expect(LINT("--table-memory=1", "image"), 2, "", "table memory limit");
    free(image);
}

static void a_second_pass_keeps_the_offsets(void **state) {
    (void)state;
    enum {
        SLICES = FXL_PRELUDE_EVENTS + 2
    };
    static struct {
        struct fxl_buffer_header header;
        uint64_t rate[2];
        uint64_t slices[SLICES][5];
        uint8_t room[1 << 16];
    } image = {.rate = {0x21, 1000000000}};
    image.header =
        (struct fxl_buffer_header){.magic = FXL_BUFFER_MAGIC,
                                   .buffering_mode = FXL_MODE_ONESHOT,
                                   .total_size = sizeof image,
                                   .rolling_buffer_size = sizeof image - sizeof image.header,
                                   .rolling_data_end = {sizeof image.rate + sizeof image.slices}};
    for (uint64_t i = 0; i < SLICES; i++) {
        /* The last starts before all others, and ends inside the first. */
        uint64_t start = i + 1 < SLICES ? 10 * i + 10 : 7;
        memcpy(image.slices[i], (uint64_t[]){0x40054, start, 1, 2, start + 5}, 40);
    }
    write_file("image", &image, sizeof image);
    char found[128];
    snprintf(found, sizeof found,
             "byte 144: warning[overlapping-slices]: this slice starts inside the one at byte %d ",
             144 + 40 * (SLICES - 1));
    expect(LINT("image"), 0, found, "");

    /* Now it starts with the first, and is its parent. */
    memcpy(image.slices[SLICES - 1], (uint64_t[]){0x40054, 10, 1, 2, 17}, 40);
    write_file("image", &image, sizeof image);
    expect(LINT("--target=perfetto", "image"), 0, "its child \"\" (byte 144)", "");
}

static void a_large_image_needs_a_file(void **state) {
    (void)state;
    const size_t size = FXL_MAX_SNAPSHOT_MEMORY + 4096;
    uint8_t *image = overlapping_slices(size);
    const char *const *piped = STRINGS(FXTLINT, "-");
    expect(RUN(.argv = piped, .input = image, .input_length = size), 0,
           "3 records, 0 errors, 1 warn", "");
    expect(RUN(.argv = piped, .input = image, .input_length = 4096, .env = STRINGS("TMPDIR=none")),
           2, "", "a temporary file in TMPDIR");
    write_file("image", image, size);
    expect(RUN(.argv = STRINGS(FXTLINT, "image"), .env = STRINGS("TMPDIR=none")), 0,
           "3 records, 0 errors, 1 warn", "");
    free(image);
}

static void a_later_transcript_is_refused(void **state) {
    (void)state;
    struct fxl_transcript_head head = FXL_TRANSCRIPT_HEAD;
    write_file("t", &head, sizeof head);
    expect(LINT("--format=json", "t"), 0, "\"format\": \"fifo\"", "");
    head.version++;
    write_file("t", &head, sizeof head);
    expect(LINT("t"), 2, "", "version 2, and only version 1 is read");
}

static void only_entries_of_a_known_kind_take_memory(void **state) {
    (void)state;
    struct {
        struct fxl_transcript_head head;
        struct fxl_entry entries[100];
    } file = {.head = FXL_TRANSCRIPT_HEAD};
    for (int known = 0; known < 2; known++) {
        for (uint32_t i = 0; i < 100; i++) {
            file.entries[i] =
                (struct fxl_entry){.kind = known ? FXL_ENTRY_STOP : 99, .provider = i};
        }
        write_file("t", &file, sizeof file);
        expect(LINT("--table-memory=4K", "t"), known ? 2 : 1,
               known ? "not fully checked" : "100 errors",
               known ? "the providers need more than the table memory limit of 4096 bytes" : "");
    }
}

static void commands_that_need_a_trace_name_an_image_or_a_transcript(void **state) {
    (void)state;
    const char *image = CORPUS "clean-kernel-magic.buffer";
    const char *transcript = SOURCE_ROOT "/corpus/fifo/clean-near-corrupt-compression.fifo";
    static const char *const commands[] = {"dump", "stats", "cut", "merge", "convert"};
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        expect(RUN(.argv = STRINGS(FXTTOOL, commands[i], image, "-o", "out")), 2, "",
               "this is a buffer image; make FXT of it with: fxttool recover");
        expect(RUN(.argv = STRINGS(FXTTOOL, commands[i], transcript, "-o", "out")), 2, "",
               "this is a transcript of FIFO packets");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(every_image_gives_a_valid_archive_from_a_file_or_a_pipe),
        scratch_test(losses_are_reported_at_their_place_in_the_image),
        scratch_test(a_message_keeps_the_offsets),
        scratch_test(a_second_pass_keeps_the_offsets),
        scratch_test(a_large_image_needs_a_file),
        scratch_test(commands_that_need_a_trace_name_an_image_or_a_transcript),
        scratch_test(a_later_transcript_is_refused),
        scratch_test(only_entries_of_a_known_kind_take_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
