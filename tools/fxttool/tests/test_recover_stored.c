/* Recovery of the golden archives and of other people's traces, cut and damaged at random.
 * FXTLINT_ALL_TRIALS=1 gives the largest traces as many trials as the others. */
#include <glob.h>
#include <stdio.h>

#include "core/words.h"
#include "input/input.h"
#include "support/files.h"
#include "support/recoverer.h"

enum {
    TRIALS = 200,
    SMALL_BYTES = 4096, /* up to this, a trace is cut at every byte */
    BLOCK_BYTES = 4096,
    LOOK_AHEAD = 2000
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

enum harm {
    ZEROED,
    NOISE,
    CUT_OUT
};

static size_t do_harm(uint8_t *bytes, size_t length, enum harm harm, size_t from, size_t to,
                      uint64_t *seed) {
    if (harm == CUT_OUT) {
        memmove(bytes + from, bytes + to, length - to);
        return length - (to - from);
    }
    for (size_t at = from; at < to; at++) {
        bytes[at] = harm == NOISE ? (uint8_t)fxl_random(seed) : 0;
    }
    return length;
}

struct tally {
    size_t kept;           /* of the untouched records */
    size_t foreign_events; /* which the whole trace does not have at that place */
};

/* Matches the output against the whole trace, in order, without regard to what recovery reported.
 */
static struct tally compare(const struct stored *trace, const struct recovered *result, size_t from,
                            size_t to) {
    struct tally tally = {0};
    size_t next = 0;
    for (size_t at = 0; at < result->length;) {
        const uint8_t *record = result->bytes + at;
        size_t size = record_bytes(record, trace->big_endian);
        size_t end = next + LOOK_AHEAD < trace->count ? next + LOOK_AHEAD : trace->count;
        size_t match = next;
        while (match < end && (trace->starts[match + 1] - trace->starts[match] != size ||
                               memcmp(trace->bytes + trace->starts[match], record, size) != 0)) {
            match++;
        }
        if (match < end) {
            tally.kept += trace->starts[match + 1] <= from || trace->starts[match] >= to;
            next = match + 1;
        } else {
            tally.foreign_events += (record[0] & 15) == FXT_RECORD_EVENT;
        }
        at += size;
    }
    return tally;
}

/* Returns how many untouched records were lost. */
static size_t run_trial(const struct stored *trace, uint8_t *copy, enum harm harm, uint64_t seed) {
    size_t size = harm == CUT_OUT ? BLOCK_BYTES - 1 - 2 * random_below(&seed, 4) : BLOCK_BYTES;
    size_t from = random_below(&seed, trace->length - size);
    from -= random_below(&seed, 2) ? from % BLOCK_BYTES : 0; /* as a disk would do it */
    size_t to = from + size;
    memcpy(copy, trace->bytes, trace->length);
    size_t length = do_harm(copy, trace->length, harm, from, to, &seed);
    struct recovered result = recover_bytes(copy, length, (struct recovery_settings){0});
    struct outcome outcome =
        run_bytes("recovered", result.bytes, result.length, (struct settings){.no_timeline = true});
    assert_int_equal(total_at_least(&outcome, FXTLINT_ERROR), 0);

    size_t untouched = whole_before(trace, from) + trace->count - whole_before(trace, to - 1) - 1;
    struct tally tally = compare(trace, &result, from, to);
    require(tally.kept * 1000 >= untouched * 999 && tally.foreign_events <= 2,
            "%s, harm %d to bytes %zu-%zu: kept %zu of %zu, with %zu foreign events", trace->path,
            harm, from, to, tally.kept, untouched, tally.foreign_events);
    free_outcome(&outcome);
    free_recovered(&result);
    return untouched - tally.kept;
}

static void a_damaged_block_costs_little_more_than_itself(void **state) {
    static const char *const names[] = {"fxt/fuchsia2021-example_benchmark.fxt",
                                        "fxt/magictrace-c-hello-world.fxt.gz",
                                        "fxt/magictrace-c-demo.fxt.gz"};
    (void)state;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct stored trace = load(sample_path(names[i]));
        uint8_t *copy = resize(NULL, trace.length);
        for (enum harm harm = ZEROED; harm <= CUT_OUT; harm++) {
            size_t worst = 0;
            for (uint64_t trial = 0; trial < trials_for(&trace); trial++) {
                size_t lost = run_trial(&trace, copy, harm, 1 + 3 * trial + harm);
                worst = lost > worst ? lost : worst;
            }
            print_message("%s, harm %d: at most %zu untouched records lost in %zu trials\n",
                          names[i], harm, worst, trials_for(&trace));
        }
        free(copy);
        unload(&trace);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cut_archive_keeps_exactly_its_whole_records),
        cmocka_unit_test(a_cut_sample_keeps_exactly_its_whole_records),
        cmocka_unit_test(a_damaged_block_costs_little_more_than_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
