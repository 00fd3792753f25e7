#include "core/array.h"
#include "source.h"

static const char showcase[] = SOURCE_ROOT "/golden/archives/showcase.fxt";
static const char showcase_dump[] = SOURCE_ROOT "/golden/archives/showcase.dump";
static const char providers[] = SOURCE_ROOT "/golden/archives/providers.fxt";
static const char faulty[] = SOURCE_ROOT "/corpus/fxt/error-undefined-string.fxt";
static const char compressed[] = SOURCE_ROOT "/corpus/fxt/clean-near-corrupt-compression.fxt";
static const char corrupt[] = SOURCE_ROOT "/corpus/fxt/error-corrupt-compression.fxt";

static void assert_file_is(const char *path, const void *bytes, size_t length) {
    size_t found_length = 0;
    char *found = read_file(path, &found_length);
    assert_int_equal(found_length, length);
    assert_memory_equal(found, bytes, length);
    free(found);
}

static void assert_fails(struct run run, int status, const char *message) {
    assert_status(run, status);
    assert_contains(run.err, message);
    run_free(&run);
}

static void dump_reads_a_path_or_standard_input(void **state) {
    (void)state;
    struct run runs[] = {TOOL("dump", showcase),
                         RUN(.argv = STRINGS(FXTTOOL, "dump", "-"), .input_path = showcase),
                         RUN(.argv = STRINGS(FXTTOOL, "dump"), .input_path = showcase)};
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        assert_status(runs[i], 0);
        assert_string_equal(runs[i].err, "");
        assert_file_is(showcase_dump, runs[i].out, runs[i].out_length);
        run_free(&runs[i]);
    }
}

static void a_raw_dump_encodes_to_the_same_bytes_even_in_place(void **state) {
    (void)state;
    expect(TOOL("dump", "--raw", showcase, "-o", "file"), 0, "", "");
    expect(TOOL("encode", "file", "-o", "file"), 0, "", "");
    size_t length = 0;
    char *bytes = read_file(showcase, &length);
    assert_file_is("file", bytes, length);
    free(bytes);
}

static void text_shows_offsets_and_seconds_at_each_providers_rate(void **state) {
    (void)state;
    struct run run = TOOL("dump", "--text", providers);
    assert_status(run, 0);
    assert_contains(run.out, "\n        48                   string index=1 text=\"one\"\n");
    assert_contains(run.out, " 0.000004000  duration_complete end=0.000005000 pid=20 tid=21 ");
    assert_contains(run.out, " 0.002000000  instant pid=30 tid=31 category=\"\" name=\"three\"\n");
    run_free(&run);
}

static void a_faulty_trace_is_dumped_with_status_1(void **state) {
    (void)state;
    assert_fails(TOOL("dump", faulty, "-o", "out"), 1, "[undefined-string]");
    char *dump = read_file("out", NULL);
    assert_contains(dump, "\"koid\": \"1\", \"object_type\": 1, \"name\": null");
    free(dump);
}

static void dump_reads_compressed_input(void **state) {
    (void)state;
    if (!HAS_GZIP) {
        skip();
    }
    expect(TOOL("dump", "--raw", compressed), 0, "{\"type\": \"magic\"}", "");
    assert_fails(TOOL("dump", corrupt), 1, "[corrupt-compression]");
}

static void a_refused_line_leaves_the_output_as_it_was(void **state) {
    (void)state;
    const char text[] = "\n{\"type\": \"log\"}\n";
    write_text("in", text);
    write_file("out", "old", 3);
    assert_fails(TOOL("encode", "in", "-o", "out"), 1,
                 "fxttool encode: in: line 2, key \"ts\": missing");
    assert_file_is("out", "old", 3);
    assert_int_equal(count_entries("."), 2);
    assert_fails(TOOL("encode", showcase), 1, "an FXT trace, not its text");
}

static void a_failed_write_is_status_2(void **state) {
    (void)state;
    assert_fails(RUN(.argv = STRINGS(FXTTOOL, "dump", showcase), .out = RUN_FULL_DISK), 2, "space");
    assert_fails(RUN(.argv = STRINGS(FXTTOOL, "encode", showcase_dump), .out = RUN_FULL_DISK), 2,
                 "space");
    assert_fails(
        RUN(.argv = STRINGS(FXTTOOL, "dump", showcase, "-o", "out"), .file_size_limit = 4096), 2,
        "out");
    assert_int_equal(count_entries("."), 0);
    struct run run = RUN(.argv = STRINGS(FXTTOOL, "dump", showcase), .out = RUN_BROKEN_PIPE);
    assert_status(run, 2);
    assert_string_equal(run.err, "");
    run_free(&run);
}

static void wrong_use_is_status_2(void **state) {
    (void)state;
    assert_fails(RUN(.argv = STRINGS(FXTTOOL)), 2, "no command");
    assert_fails(TOOL("dunp"), 2, "did you mean 'dump'");
    assert_fails(TOOL("dump", "--raw", "--text", showcase), 2, "not both");
    assert_fails(TOOL("dump", "a", "b"), 2, "more than one input");
    assert_fails(TOOL("dump", "absent"), 2, "absent: No such file");
    assert_fails(TOOL("encode", "."), 2, "directory");
    assert_fails(RUN(.argv = STRINGS(FXTTOOL, "encode", showcase_dump), .out = RUN_TERMINAL), 2,
                 "a trace is binary");
}

static void help_lists_commands_and_options(void **state) {
    (void)state;
    expect(TOOL("--help"), 0, "  encode ", "");
    expect(TOOL("dump", "--help"), 0, "--raw", "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(dump_reads_a_path_or_standard_input),
        scratch_test(a_raw_dump_encodes_to_the_same_bytes_even_in_place),
        scratch_test(text_shows_offsets_and_seconds_at_each_providers_rate),
        scratch_test(a_faulty_trace_is_dumped_with_status_1),
        scratch_test(dump_reads_compressed_input),
        scratch_test(a_refused_line_leaves_the_output_as_it_was),
        scratch_test(a_failed_write_is_status_2),
        scratch_test(wrong_use_is_status_2),
        scratch_test(help_lists_commands_and_options),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
