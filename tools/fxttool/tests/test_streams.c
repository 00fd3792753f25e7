/* What every command does alike with its input and its output. */
#include <stdbool.h>

#include "core/array.h"
#include "source.h"

static const char trace[] = SOURCE_ROOT "/golden/archives/full-string-table.fxt";
static const char text[] = SOURCE_ROOT "/golden/archives/showcase.dump";

static const struct {
    const char *name;
    const char *input;
    bool writes_trace;
} commands[] = {{"dump", trace, false},
                {"stats", trace, false},
                {"encode", text, true},
                {"recover", trace, true},
                {"cut", trace, true}};

#define COMMAND_COUNT (COUNT_OF(commands))

static void check_compression(const char *name, const char *magic, const char *library,
                              bool present) {
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        if (!commands[i].writes_trace) {
            continue;
        }
        struct run run = TOOL(commands[i].name, commands[i].input, "-o", name);
        assert_status(run, present ? 0 : 2);
        if (!present) {
            assert_contains(run.err, library);
            assert_int_equal(count_entries("."), 0);
            run_free(&run);
            continue;
        }
        char *bytes = read_file(name, NULL);
        assert_memory_equal(bytes, magic, strlen(magic));
        struct run plain = TOOL(commands[i].name, commands[i].input);
        struct run back = TOOL("recover", name);
        assert_status(back, 0);
        assert_int_equal(back.out_length, plain.out_length);
        assert_memory_equal(back.out, plain.out, plain.out_length);
        free(bytes);
        run_free(&run);
        run_free(&plain);
        run_free(&back);
    }
}

static void a_name_in_gz_is_gzip(void **state) {
    (void)state;
    check_compression("out.fxt.gz", "\x1f\x8b", "lacks zlib", HAS_GZIP);
}

static void a_name_in_zst_is_zstd(void **state) {
    (void)state;
    check_compression("out.fxt.zst", "\x28\xb5\x2f\xfd", "lacks libzstd", HAS_ZSTD);
}

static void no_plain_trace_gets_a_compressed_name(void **state) {
    (void)state;
    for (const char *const *name = STRINGS("a.xz", "a.fxt.bz2", "a.lz4", "a.ZIP"); *name; name++) {
        check_compression(*name, "", "only .gz and .zst", false);
    }
    check_compression("OUT.ZSTD", "\x28\xb5\x2f\xfd", "lacks libzstd", HAS_ZSTD);
}

static void a_compressed_file_that_does_not_fit_does_not_appear(void **state) {
    (void)state;
    for (const char *const *name = STRINGS("out.gz", "out.zst"); *name; name++) {
        expect(RUN(.argv = STRINGS(FXTTOOL, "encode", text, "-o", *name), .file_size_limit = 100),
               2, "", "cannot write out.");
        assert_int_equal(count_entries("."), 0);
    }
}

static void a_closed_pipe_ends_each_quietly(void **state) {
    (void)state;
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        expect(RUN(.argv = STRINGS(FXTTOOL, commands[i].name, commands[i].input),
                   .out = RUN_BROKEN_PIPE),
               2, "", "");
    }
}

static void each_shows_progress_on_a_terminal(void **state) {
    (void)state;
    for (size_t i = 0; i < COMMAND_COUNT; i++) {
        size_t length = 0;
        char *bytes = read_file(commands[i].input, &length);
        struct run run = RUN(.argv = STRINGS(FXTTOOL, commands[i].name, "-o", "out"),
                             .env = STRINGS("TERM=xterm"), .input = bytes, .input_length = length,
                             .input_pause_ms = 700, .err = RUN_TERMINAL);
        assert_status(run, 0);
        assert_contains(run.err, " MiB  standard input");
        run_free(&run);
        free(bytes);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_name_in_gz_is_gzip),
        scratch_test(a_name_in_zst_is_zstd),
        scratch_test(no_plain_trace_gets_a_compressed_name),
        scratch_test(a_compressed_file_that_does_not_fit_does_not_appear),
        scratch_test(a_closed_pipe_ends_each_quietly),
        scratch_test(each_shows_progress_on_a_terminal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
