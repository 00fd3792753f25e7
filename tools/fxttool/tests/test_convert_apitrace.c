#include <glob.h>
#include <stdbool.h>
#include <stdio.h>

#include "source.h"

#define CASE(name) SOURCE_ROOT "/corpus/apitrace/" name ".trace"
#define ADD(literal) add(literal, sizeof(literal) - 1)

static char stream[1 << 20];
static size_t stream_length;

static void add(const char *bytes, size_t length) {
    memcpy(stream + stream_length, bytes, length);
    stream_length += length;
}

/* The output must lint cleanly. Returns its dump for people. */
static struct run convert(const char *path, int status, const char *message) {
    expect(TOOL("convert", path, "-o", "out.fxt"), status, "", message);
    expect(RUN(.argv = STRINGS(FXTLINT, "--strict", "out.fxt")), 0, "0 errors, 0 warnings", "");
    struct run dump = TOOL("dump", "--text", "out.fxt");
    assert_status(dump, 0);
    return dump;
}

static void expect_lines(struct run dump, const char *const *parts) {
    for (; *parts; parts++) {
        assert_contains(dump.out, *parts);
    }
    run_free(&dump);
}

static void check_file(const char *path, int status, unsigned long calls) {
    char count[64];
    snprintf(count, sizeof count, ": %lu call", calls);
    expect(RUN(.argv = STRINGS(FXTLINT, path)), status, count, "");
    struct run dump = convert(path, status, count);
    assert_int_equal(occurrences(dump.out, "category=\"call\""), calls);
    assert_int_equal(occurrences(dump.out, "name=\"damage\"") > 0, status);
    run_free(&dump);
}

static void each_case_converts_to_its_calls(void **state) {
    (void)state;
    glob_t sources;
    assert_int_equal(glob(SOURCE_ROOT "/corpus/apitrace/*.txt", 0, NULL, &sources), 0);
    for (size_t i = 0; i < sources.gl_pathc; i++) {
        const char *source = sources.gl_pathv[i];
        char *text = read_file(source, NULL);
        const char *calls = strstr(text, "\ncalls: ");
        require(calls, "%s states no calls", source);
        char path[4096];
        snprintf(path, sizeof path, "%.*strace", (int)(strlen(source) - strlen("txt")), source);
        check_file(path, strstr(strrchr(source, '/'), "/error-") != NULL,
                   strtoul(calls + strlen("\ncalls: "), NULL, 10));
        free(text);
    }
    globfree(&sources);
}

static void each_sample_gets_its_verdict_and_count(void **state) {
    (void)state;
    char *table = read_file(sample_path("apitrace/expected.tsv"), NULL);
    size_t rows = 0;
    (void)strtok(table, "\n"); /* the heading */
    for (const char *row = strtok(NULL, "\n"); row; row = strtok(NULL, "\n"), rows++) {
        char name[200] = "apitrace/";
        char verdict[20];
        char count[20];
        assert_int_equal(
            sscanf(row, "%99[^\t]\t%19[^\t]\t%19[^\t]", name + strlen(name), verdict, count), 3);
        check_file(sample_path(name), strcmp(verdict, "no-error") != 0, strtoul(count, NULL, 10));
    }
    free(table);
    assert_true(rows > 0);
}

static void every_kind_of_value_is_kept(void **state) {
    (void)state;
    expect_lines(
        convert(CASE("clean-near-unknown-tag"), 0, "2 blobs shortened"),
        STRINGS("{\"call\": uint32 0, \"fake\": bool true, \"none\": null, \"no\": bool false, "
                "\"yes\": bool true, \"low\": int32 -5, \"high\": uint64 4294967296, "
                "\"single\": double -1.5, \"wide\": double 0.1, \"address\": pointer 48879, "
                "\"data\": uint32 3, \"return\": string \"a\\\\xff\"}",
                "\"mode\": string \"A\", \"other\": int32 9, "
                "\"mask\": string \"READ | WRITE | 0x10\", "
                "\"label\": string \"\xc3\xa9\xf0\x9f\x98\x80\xf0\x9f\x98\x80\", "
                "\"rect.origin.0\": uint32 3, \"rect.origin.1\": uint32 4, "
                "\"rect.depth\": uint32 5, \"shader\": string \"ps_2_0\", "
                "\"shader.machine\": uint32 2, "
                "\"backtrace.0\": string \"libx.so: draw+0x1f: x.c:12\", "
                "\"backtrace.1\": string \"?\""));
    expect_lines(convert(CASE("clean-version-1"), 0, "2 calls"),
                 STRINGS("{\"call\": uint32 1, \"cap\": string \"GL_BLEND\"}"));
    expect_lines(convert(CASE("clean-near-argument-index"), 0, "1 call converted"),
                 STRINGS("{\"call\": uint32 0, \"params.0\": uint32 8}"));
    expect_lines(convert(CASE("error-argument-index"), 1, "call 0: glClear: an argument has"),
                 STRINGS("\"argument 1\": uint32 1, \"argument 2\": uint32 2}"));
    expect_lines(convert(CASE("warning-open-call"), 0, "2 calls"),
                 STRINGS("{\"call\": uint32 1, \"incomplete\": bool true, \"count\": uint32 3}"));
}

static void the_trace_says_that_time_is_call_order(void **state) {
    (void)state;
    expect_lines(convert(CASE("clean-version-6"), 0, "2 calls"),
                 STRINGS("name=\"gears (time is call order)\"", "call N is drawn at N microseconds",
                         "\"process.name\": string \"/usr/bin/gears\""));
}

#define SLICE(start, end, tid, category, name)                              \
    "0.00000" start "  duration_complete end=0.00000" end " pid=1 tid=" tid \
    " category=\"" category "\" name=\"" name "\""

static void frames_and_groups_are_marked(void **state) {
    (void)state;
    expect_lines(convert(CASE("clean-frames-and-groups"), 0, "9 calls"),
                 STRINGS(SLICE("0900", "6000", "1000", "group", "scene"),
                         SLICE("1900", "3000", "1000", "group", "sky"),
                         SLICE("7900", "8900", "1001", "group", "upload"),
                         SLICE("5000", "5900", "1001", "call", "glPopDebugGroup"),
                         "0.000000000  async_begin", "0.000004900  async_end",
                         "0.000005000  async_begin", "0.000008900  async_end",
                         "{\"frame\": uint32 1}", "koid=1001 object_type=2 name=\"thread 1\""));
}

static void calls_last_until_they_leave_but_always_nest(void **state) {
    (void)state;
    expect_lines(convert(CASE("clean-near-unmatched-leave"), 0, "3 calls"),
                 STRINGS(SLICE("0000", "2900", "1000", "call", "glFinish")));
    expect_lines(convert(CASE("clean-near-open-call"), 0, "2 calls"),
                 STRINGS(SLICE("0000", "1000", "1000", "call", "glFinish"),
                         SLICE("1000", "1900", "1000", "call", "glFinish")));
}

/* These streams are bare, which is an error. */
static struct run convert_stream(const char *message) {
    write_file("in.trace", stream, stream_length);
    stream_length = 0;
    return convert("in.trace", 1, message);
}

static void what_is_shortened_is_counted(void **state) {
    (void)state;
    ADD("\4\0\0\1\1f\2\1a\1s\1\0\13\240\215\6"); /* an array of 100000 nulls */
    memset(stream + stream_length, 0, 100000);
    stream_length += 100000;
    ADD("\1\1\7\300\232\14"); /* a string of 200000 bytes */
    memset(stream + stream_length, 'x', 200000);
    stream_length += 200000;
    ADD("\0\1\0\2\13\1\4\115\0"); /* the result is an array of 77 */
    struct run dump = convert_stream("1 text cut short");
    assert_contains(dump.out, "\"return.0\": uint32 77");
    const char *omitted = strstr(dump.out, "(omitted)\\\":");
    require(omitted, "no value is omitted");
    unsigned long count = strtoul(omitted + strlen("(omitted)\\\":"), NULL, 10);
    assert_int_equal(occurrences(dump.out, "null") + count, 100000);
    char message[64];
    snprintf(message, sizeof message, "%lu values left out", count);
    expect(TOOL("convert", "in.trace", "-o", "out.fxt"), 1, "", message);
    run_free(&dump);
}

static void groups_that_never_end_stop_at_a_depth(void **state) {
    (void)state;
    ADD("\4\0\0\1\20glPushDebugGroup\0\0\1\0\0");
    for (char call = 1; call < 70; call++) {
        add((const char[]){0, 0, 1, 0, 1, call, 0}, 7);
    }
    struct run dump = convert_stream("deeper than 64 levels are not marked: 6");
    assert_int_equal(occurrences(dump.out, "category=\"group\""), 64);
    run_free(&dump);
}

static void a_pipe_gives_the_same_bytes(void **state) {
    (void)state;
    size_t length = 0;
    char *bytes = read_file(CASE("clean-brotli"), &length);
    struct run piped =
        RUN(.argv = STRINGS(FXTTOOL, "convert"), .input = bytes, .input_length = length);
    struct run direct = TOOL("convert", CASE("clean-brotli"));
    assert_status(piped, 0);
    assert_int_equal(piped.out_length, direct.out_length);
    assert_memory_equal(piped.out, direct.out, direct.out_length);
    run_free(&piped);
    run_free(&direct);
    free(bytes);
}

static void calls_before_a_limit_are_kept(void **state) {
    (void)state;
    ADD("\4\0\0\1\1f\1\1a\0\1\0\0\0\1\1\0\0\0\1\1\0"); /* whole, open, and too deep */
    for (unsigned i = 0; i < 100; i++) {
        ADD("\13\1");
    }
    write_file("deep", stream, stream_length);
    stream_length = 0;
    expect(RUN(.argv = STRINGS(FXTLINT, "deep")), 2, "not fully checked", "levels of nesting");
    expect_lines(convert("deep", 2, "only what precedes the limit"),
                 STRINGS("{\"call\": uint32 0}", "{\"call\": uint32 1, \"incomplete\"",
                         "call 2: f: there are more levels of nesting"));
}

static void a_job_that_is_not_done_leaves_no_file(void **state) {
    (void)state;
    write_file("text", "attention\n", 10);
    expect(TOOL("convert", "text", "-o", "out.fxt"), 2, "", "this is a text file");
    const char *archive = SOURCE_ROOT "/golden/archives/showcase.fxt";
    expect(TOOL("convert", archive, "-o", "out.fxt"), 2, "", "FXT already");
    expect(TOOL("convert", "text", "-o", "text"), 2, "", "would replace the input");
    assert_int_equal(count_entries("."), 1);
    expect(RUN(.argv = STRINGS(FXTTOOL, "convert", CASE("clean-snappy")), .out = RUN_FULL_DISK), 2,
           "", "No space left");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(each_case_converts_to_its_calls),
        scratch_test(each_sample_gets_its_verdict_and_count),
        scratch_test(every_kind_of_value_is_kept),
        scratch_test(the_trace_says_that_time_is_call_order),
        scratch_test(frames_and_groups_are_marked),
        scratch_test(calls_last_until_they_leave_but_always_nest),
        scratch_test(what_is_shortened_is_counted),
        scratch_test(groups_that_never_end_stop_at_a_depth),
        scratch_test(a_pipe_gives_the_same_bytes),
        scratch_test(calls_before_a_limit_are_kept),
        scratch_test(a_job_that_is_not_done_leaves_no_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
