/* Pipes, terminals, compressed input, and output that fails. */
#include <errno.h>
#include <stdbool.h>

#include "core/array.h"
#include "harness.h"

#define LINT_PIPE(trace, ...)                                                                    \
    RUN(.argv = STRINGS(FXTLINT, "-"), .input = (trace)->bytes, .input_length = (trace)->length, \
        __VA_ARGS__)

/* In time order it has one fault. The disorder comes so late that it takes a second pass. */
static struct trace *unsorted_trace(void) {
    struct trace *trace = new_trace();
    for (uint64_t i = 1; i <= 5000; i++) {
        add_event(trace, BEGIN, 2 * i);
        add_event(trace, END, 2 * i + 1);
    }
    add_event(trace, END, 1);
    return trace;
}

static void a_pipe_gets_its_second_pass(void **state) {
    (void)state;
    const struct trace *trace = unsorted_trace();
    static const char fault[] = "<stdin>: byte 320008: warning[unmatched-end]";
    expect(LINT_PIPE(trace, .env = STRINGS("TMPDIR=.")), 0, fault, "");
    assert_int_equal(count_entries("."), 0);
    save(trace, "t.fxt");
    expect(RUN(.argv = STRINGS(FXTLINT, "-"), .input_path = "t.fxt", .env = STRINGS("TMPDIR=none")),
           0, fault, "");
}

static void a_second_pass_repeats_nothing_for_a_target(void **state) {
    (void)state;
    struct trace *trace = unsorted_trace();
    const uint64_t empty_log[] = {0x49, 20000, 10, 11};
    for (size_t i = 0; i < COUNT_OF(empty_log); i++) {
        add_word(trace, empty_log[i]);
    }
    save(trace, "t.fxt");
    json_object *root = parse_report(LINT("--format=json", "--target=perfetto", "t.fxt"), 0);
    assert_int_equal(length_at(root, "/files/0/findings"), 2);
    assert_string_equal(text_at(root, "/files/0/findings/0/rule"), "perfetto-ignored-record");
    assert_string_equal(text_at(root, "/files/0/findings/1/rule"), "unmatched-end");
    json_object_put(root);
}

static void no_room_to_spool_is_a_warning(void **state) {
    (void)state;
    struct trace *trace = unsorted_trace();
    expect(LINT_PIPE(trace, .env = STRINGS("TMPDIR=none")), 0, "warning[timeline-incomplete]", "");
    expect(LINT_PIPE(trace, .file_size_limit = 100), 0, "name a file instead of a pipe", "");

    static const char pairing[] = "--ignore=unmatched-begin,unmatched-end,overlapping-slices,"
                                  "unmatched-async,unmatched-flow,flow-outside-duration";
    expect(RUN(.argv = STRINGS(FXTLINT, pairing, "-"), .input = trace->bytes,
               .input_length = trace->length, .env = STRINGS("TMPDIR=none")),
           0, "0 warnings", "");

    trace = new_trace();
    add_event(trace, END, 2);
    add_event(trace, BEGIN, 1);
    expect(LINT_PIPE(trace, .env = STRINGS("TMPDIR=none")), 0, "0 warnings", "");
}

#if defined(FXL_HAVE_ZLIB) && defined(FXL_HAVE_ZSTD)
/* Both hold one stored block: the magic record. */
static const uint8_t gzip[] = {0x1f, 0x8b, 8,    0,    0,    0, 0, 0,    0,    3,    1,
                               8,    0,    0xf7, 0xff, 0x10, 0, 4, 0x46, 0x78, 0x54, 0x16,
                               0,    0x75, 0xba, 0x1d, 0x8c, 8, 0, 0,    0};
static const uint8_t zstd[] = {0x28, 0xb5, 0x2f, 0xfd, 0x20, 8,    0x41, 0, 0,
                               0x10, 0,    4,    0x46, 0x78, 0x54, 0x16, 0};

static void check_every_cut(const uint8_t *bytes, size_t length) {
    for (size_t cut = 1; cut <= length; cut++) {
        write_file("cut", bytes, cut);
        bool whole = cut == length;
        json_object *root = parse_report(LINT("--format=json", "cut"), whole ? 0 : 1);
        assert_int_equal(length_at(root, "/files/0/findings"), whole ? 0 : 1);
        if (!whole) {
            assert_string_equal(text_at(root, "/files/0/findings/0/rule"), "truncated");
        }
        json_object_put(root);
    }
}

static void a_cut_stream_is_a_truncation(void **state) {
    (void)state;
    check_every_cut(gzip, sizeof gzip);
    check_every_cut(zstd, sizeof zstd);
    write_file("cut", gzip, sizeof gzip - 1);
    expect(LINT("--ignore=truncated", "cut"), 0, "ok: 1 record,", "");
}

static void a_damaged_stream_is_no_truncation(void **state) {
    (void)state;
    uint8_t damaged[sizeof gzip];
    memcpy(damaged, gzip, sizeof gzip);
    damaged[sizeof gzip - 5] ^= 1;
    write_file("damaged", damaged, sizeof damaged);
    expect(LINT("--ignore=truncated", "damaged"), 1, "error[corrupt-compression]", "");
}
#endif

static void another_container_is_trouble(void **state) {
    (void)state;
    write_file("t.xz", "\3757zXZ\0\0\4", 8);
    expect(LINT("t.xz"), 2, "", "t.xz: this is an xz file");
}

static void assert_inert(struct run run) {
    for (size_t i = 0; i < run.out_length + run.err_length; i++) {
        uint8_t byte = (uint8_t)(i < run.out_length ? run.out[i] : run.err[i - run.out_length]);
        require(byte == '\n' || (byte >= ' ' && byte <= '~'), "byte %#x in %s", byte, run.out);
    }
    assert_true(strncmp(run.out, "::", 2) != 0);
    assert_lacks(run.out, "\n::");
    assert_lacks(run.err, "\n::");
    assert_lacks(run.out, "##[");
    assert_lacks(run.err, "##[");
    run_free(&run);
}

static void hostile_text_stays_inert(void **state) {
    (void)state;
    static const char hostile[32] = "::a\n::b\033[2J\"\\##[c]\xc2\x9b\xe2\x80\x8f\xff\rsome";
    struct trace *trace = new_trace();
    add_word(trace, 0x84 | (uint64_t)BEGIN << 16 | (0x8000 | (uint64_t)strlen(hostile)) << 48);
    add_word(trace, 1);
    add_word(trace, 10);
    add_word(trace, 11);
    memcpy(trace->bytes + trace->length, hostile, sizeof hostile);
    trace->length += sizeof hostile;
    save(trace, hostile);

    struct run run = LINT(hostile, hostile + 1);
    assert_contains(run.out, "invalid-utf8");
    assert_contains(run.err, "cannot open");
    assert_inert(run);
    assert_inert(LINT("--format=json", hostile, hostile + 1));

    json_object *root = parse_report(LINT("--format=json", hostile), 1);
    assert_memory_equal(text_at(root, "/files/0/path"), hostile, strcspn(hostile, "\xff"));
    assert_contains(text_at(root, "/files/0/path_hex"), "3a3a610a3a3a621b");
    json_object_put(root);
}

static bool has_colour(const char *format, enum run_sink out, const char *setting) {
    struct trace *trace = new_trace();
    add_reserved_bit(trace);
    save(trace, "bad.fxt");
    struct run run = RUN(.argv = STRINGS(FXTLINT, format, "bad.fxt"), .out = out,
                         .env = STRINGS("NO_COLOR", "TERM=xterm", setting));
    assert_status(run, 1);
    bool coloured = strchr(run.out, '\033') != NULL;
    run_free(&run);
    return coloured;
}

static void colour_is_for_terminals(void **state) {
    (void)state;
    assert_true(has_colour("--format=text", RUN_TERMINAL, "NO_COLOR"));
    assert_true(has_colour("--format=text", RUN_TERMINAL, "NO_COLOR="));
    assert_false(has_colour("--format=text", RUN_TERMINAL, "NO_COLOR=1"));
    assert_false(has_colour("--format=text", RUN_TERMINAL, "TERM=dumb"));
    assert_false(has_colour("--format=text", RUN_PIPE, "NO_COLOR"));
    assert_false(has_colour("--format=json", RUN_TERMINAL, "NO_COLOR"));
}

/* Half of the input is more than a pipe holds, so the check has begun when the pause does. */
static struct run lint_slowly(const char *option, enum run_sink err) {
    static uint8_t magics[1 << 18];
    const struct trace *trace = new_trace();
    for (size_t at = 0; at < sizeof magics; at += 8) {
        memcpy(magics + at, trace->bytes, 8);
    }
    return RUN(.argv = STRINGS(FXTLINT, option, "-"), .input = magics,
               .input_length = sizeof magics, .input_pause_ms = 600, .err = err,
               .env = STRINGS("TERM=xterm"));
}

static void progress_is_for_terminals(void **state) {
    (void)state;
    struct run run = lint_slowly("--strict", RUN_TERMINAL);
    assert_contains(run.err, "MiB  checking -");
    assert_string_equal(strrchr(run.err, '\r'), "\r\033[K");
    run_free(&run);
    expect(lint_slowly("--strict", RUN_PIPE), 0, "ok", "");
    expect(lint_slowly("--quiet", RUN_TERMINAL), 0, "", "");
}

static void a_failed_write_is_trouble(void **state) {
    (void)state;
    const struct trace *trace = new_trace();
    expect(LINT_PIPE(trace, .out = RUN_FULL_DISK), 2, "", strerror(ENOSPC));
    expect(LINT_PIPE(trace, .out = RUN_CLOSED), 2, "", "cannot write standard output");
    expect(LINT_PIPE(trace, .out = RUN_BROKEN_PIPE), 2, "", "");
    expect(RUN(.argv = STRINGS(FXTLINT, "--version"), .out = RUN_FULL_DISK), 2, "", "cannot write");
    expect(RUN(.argv = STRINGS(FXTLINT, "--list-rules", "--format=json"), .out = RUN_FULL_DISK), 2,
           "", strerror(ENOSPC));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_pipe_gets_its_second_pass),
        scratch_test(a_second_pass_repeats_nothing_for_a_target),
        scratch_test(no_room_to_spool_is_a_warning),
#if defined(FXL_HAVE_ZLIB) && defined(FXL_HAVE_ZSTD)
        scratch_test(a_cut_stream_is_a_truncation),
        scratch_test(a_damaged_stream_is_no_truncation),
#endif
        scratch_test(another_container_is_trouble),
        scratch_test(hostile_text_stays_inert),
        scratch_test(colour_is_for_terminals),
        scratch_test(progress_is_for_terminals),
        scratch_test(a_failed_write_is_trouble),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
