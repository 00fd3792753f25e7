/* Recovery of the golden archives and of other people's traces, cut at random.
 * FXTLINT_ALL_TRIALS=1 gives the largest traces as many trials as the others. */
#include <glob.h>
#include <stdio.h>

#include "core/words.h"
#include "input/input.h"
#include "support/files.h"
#include "support/recoverer.h"

enum {
    TRIALS = 200,
    SMALL_BYTES = 4096 /* up to this, a trace is cut at every byte */
};

struct stored {
    const char *path;
    uint8_t *bytes;
    size_t length;
    bool big_endian;
    size_t *starts; /* of each record, then the length */
    size_t count;
};

static size_t record_bytes(const uint8_t *record, bool big_endian) {
    uint64_t header = fxl_load(record, big_endian);
    return (size_t)(header >> 4 & ((header & 15) == 15 ? 0xffffffff : 0xfff)) * 8;
}

static struct stored load(const char *path) {
    struct stored trace = {.path = path};
    struct fxl_input *input = fxl_input_open(path, false);
    require(input != NULL, "cannot open %s", path);
    const uint8_t *piece = NULL;
    size_t length = 0;
    while (fxl_input_read(input, &piece, &length) == FXL_INPUT_MORE) {
        trace.bytes = resize(trace.bytes, trace.length + length);
        memcpy(trace.bytes + trace.length, piece, length);
        trace.length += length;
    }
    fxl_input_close(input);
    require(trace.length >= 8, "%s is empty", path);
    trace.big_endian = trace.bytes[0] == 0;
    trace.starts = resize(NULL, (trace.length / 8 + 1) * sizeof *trace.starts);
    for (size_t at = 0; at < trace.length; at += record_bytes(trace.bytes + at, trace.big_endian)) {
        trace.starts[trace.count++] = at;
    }
    trace.starts[trace.count] = trace.length;
    return trace;
}

static void unload(struct stored *trace) {
    free(trace->bytes);
    free(trace->starts);
}

static size_t trials_for(const struct stored *trace) {
    if (getenv("FXTLINT_ALL_TRIALS") || trace->length < 500000) {
        return TRIALS;
    }
    return trace->length < 2000000 ? TRIALS / 5 : TRIALS / 50;
}

/* How many records end at or before this byte. */
static size_t whole_before(const struct stored *trace, size_t offset) {
    size_t count = 0;
    while (count < trace->count && trace->starts[count + 1] <= offset) {
        count++;
    }
    return count;
}

static void cut_everywhere(const char *path) {
    struct stored trace = load(path);
    bool small = trace.length <= SMALL_BYTES;
    uint64_t seed = 1;
    for (size_t i = 0; i <= (small ? trace.length : trials_for(&trace)); i++) {
        size_t length = small ? i : i ? random_below(&seed, trace.length) : trace.length;
        size_t records = whole_before(&trace, length);
        struct recovered result = recover_bytes(trace.bytes, length, (struct recovery_settings){0});
        require(result.status == FXTLINT_OK && result.records == records &&
                    result.length == trace.starts[records] &&
                    memcmp(result.bytes, trace.bytes, result.length) == 0 &&
                    result.change_count == (result.length != length),
                "%s cut at %zu: %zu bytes came out, not %zu", path, length, result.length,
                trace.starts[records]);
        free_recovered(&result);
    }
    unload(&trace);
}

static void a_cut_archive_keeps_exactly_its_whole_records(void **state) {
    (void)state;
    glob_t found;
    assert_int_equal(glob(SOURCE_ROOT "/golden/archives/*.fxt", 0, NULL, &found), 0);
    assert_true(found.gl_pathc > 20);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        cut_everywhere(found.gl_pathv[i]);
    }
    globfree(&found);
}

static void a_cut_sample_keeps_exactly_its_whole_records(void **state) {
    (void)state;
    char *table = read_file(sample_path("fxt/expected.tsv"), NULL);
    size_t samples = 0;
    for (char *line = strchr(table, '\n'); line; line = strchr(line + 1, '\n')) {
        char name[200] = "fxt/";
        char verdict[20];
        if (sscanf(line, "%190s %19s", name + 4, verdict) == 2 && strcmp(verdict, "error") != 0) {
            cut_everywhere(sample_path(name));
            samples++;
        }
    }
    assert_true(samples >= 10);
    free(table);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cut_archive_keeps_exactly_its_whole_records),
        cmocka_unit_test(a_cut_sample_keeps_exactly_its_whole_records),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
