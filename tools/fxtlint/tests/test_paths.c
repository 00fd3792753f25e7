/* Folders, and several files at a time. */
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness.h"

static void make_folder(const char *path) {
    require(mkdir(path, 0700) == 0, "cannot make %s", path);
}

static void save_faulty(const char *path, size_t errors) {
    struct trace *trace = new_trace();
    for (size_t i = 0; i < errors; i++) {
        add_reserved_bit(trace);
        add_event(trace, BEGIN, 2 * i);
        add_event(trace, END, 2 * i + 1);
    }
    save(trace, path);
}

static void assert_paths(json_object *root, const char *const *paths) {
    size_t count = 0;
    for (; paths[count] != NULL; count++) {
        json_object *file = json_object_array_get_idx(json_at(root, "/files"), count);
        assert_string_equal(text_at(file, "/path"), paths[count]);
    }
    assert_int_equal(length_at(root, "/files"), count);
    json_object_put(root);
}

static void a_folder_gives_its_traces_in_order(void **state) {
    (void)state;
    make_folder("d");
    make_folder("d/m.fxt");
    make_folder("d/.hidden");
    const char *const *clean =
        STRINGS("d/z.fxt", "d/m.fxt/inner.fxt", "d/by-magic.bin", "d/.hidden/h.fxt", "d/._z.fxt");
    for (; *clean != NULL; clean++) {
        save_faulty(*clean, 0);
    }
    write_file("d/EMPTY.FXT", "", 0);
    write_file("d/notes.txt", "text", 4);
    write_file("d/z.fxt.json", "{}", 2);
    require(symlink("..", "d/loop") == 0 && symlink("self", "d/self") == 0 &&
                symlink("z.fxt", "d/link.fxt") == 0 && symlink("d", "to-d") == 0 &&
                mkfifo("d/fifo", 0600) == 0,
            "cannot make the special files");
    assert_paths(
        parse_report(LINT("--format=json", "d/"), 1),
        STRINGS("d/EMPTY.FXT", "d/by-magic.bin", "d/link.fxt", "d/m.fxt/inner.fxt", "d/z.fxt"));
    expect(LINT("to-d"), 1, "5 files: 4 ok, 1 failed", "");
    expect(LINT("d/.hidden"), 0, "d/.hidden/h.fxt: ok", "");
}

static void what_cannot_be_checked_is_not_passed(void **state) {
    (void)state;
    make_folder("d");
    make_folder("d/empty");
    write_file("d/notes.txt", "text", 4);
    save_faulty("clean.fxt", 0);
    expect(LINT("clean.fxt", "d"), 2, "1 ok", "d: no trace in this folder");
    save_faulty("d/clean.fxt", 0);
    expect(LINT("d"), 0, "ok", "");

    require(symlink("gone", "d/dangling.fxt") == 0 && mkfifo("d/fifo.fxt", 0600) == 0,
            "cannot make the special files");
    write_file("d/t.fxt.xz", "\3757zXZ\0\0\4", 8);
    struct run run = LINT("d");
    assert_contains(run.err, "d/dangling.fxt: cannot follow the link");
    assert_contains(run.err, "d/fifo.fxt: not a regular file");
    expect(run, 2, "1 ok, 0 failed, 3 not fully checked", "this is an xz file");
}

static void save_ctf_folder(const char *path) {
    char metadata[64];
    make_folder(path);
    snprintf(metadata, sizeof metadata, "%s/metadata", path);
    write_text(metadata, "/* CTF 1.8 */ trace { major = 1; minor = 8; byte_order = le; };");
}

/* The name of d/m/t is the start of that of the file beside it. */
static void folders_of_ctf_traces_stay_whole_beside_other_traces(void **state) {
    (void)state;
    const char *const *path = STRINGS("d", "d/a", "d/b", "d/b/empty", "d/m", "d/m/t", "d/z");
    for (; *path != NULL; path++) {
        make_folder(*path);
    }
    for (path = STRINGS("d/a/1", "d/a/2", "d/m/t/1", "d/m/t/2", "d/m/u", "d/z/1"); *path != NULL;
         path++) {
        save_ctf_folder(*path);
    }
    assert_paths(parse_report(LINT("--format=json", "d"), 0), STRINGS("d"));
    save_faulty("d/m/t.fxt", 0);
    assert_paths(parse_report(LINT("--format=json", "d"), 0),
                 STRINGS("d/a", "d/m/t", "d/m/t.fxt", "d/m/u", "d/z"));
}

static void folders_have_a_depth_limit(void **state) {
    (void)state;
    char path[1024] = "d";
    for (size_t level = 1; level <= 256; level++) {
        make_folder(path);
        memcpy(path + strlen(path), "/d", 3);
    }
    save_faulty(path, 0);
    expect(LINT("d"), 0, "ok", "");
    require(unlink(path) == 0, "cannot remove the trace");
    make_folder(path);
    expect(LINT("d"), 2, "", "deeper than the limit of 256");
}

/* Two of them print more than a pipe holds. */
static void save_many(size_t count) {
    for (size_t i = 0; i < count; i++) {
        char path[32];
        snprintf(path, sizeof path, "d/%02zu.fxt", i);
        save_faulty(path, i == 1 || i == 2 ? 500 : i % 3);
    }
}

static void assert_same_run(const struct run *expected, struct run run) {
    assert_status(run, expected->status);
    require(strcmp(run.out, expected->out) == 0, "the output differs");
    assert_string_equal(run.err, expected->err);
    run_free(&run);
}

static void jobs_change_nothing(void **state) {
    (void)state;
    make_folder("d");
    save_many(8);
    for (const char *const *format = STRINGS("text", "json", "sarif", "junit", "github");
         *format != NULL; format++) {
        struct run alone = LINT("--max-per-rule=0", "--format", *format, "none", "d", "-");
        assert_status(alone, 2);
        assert_same_run(
            &alone, LINT("--max-per-rule=0", "--format", *format, "--jobs=3", "none", "d", "-"));
        run_free(&alone);
    }
    /* The last run asks for more jobs than it has descriptors for. */
    save_many(16);
    struct run alone = LINT("d");
    assert_same_run(&alone, LINT("-j0", "d"));
    assert_same_run(&alone, RUN(.argv = STRINGS("/bin/sh", "-c",
                                                "ulimit -n 20; exec \"$0\" -j1000 d", FXTLINT)));
    run_free(&alone);
}

static void jobs_stop_when_the_output_fails(void **state) {
    (void)state;
    make_folder("d");
    save_many(8);
    const char *const *argv = STRINGS(FXTLINT, "--max-per-rule=0", "-j4", "d");
    expect(RUN(.argv = argv, .out = RUN_BROKEN_PIPE), 2, "", "");
    expect(RUN(.argv = argv, .out = RUN_FULL_DISK), 2, "", "cannot write standard output");
}

static void junit_holds_a_bounded_text(void **state) {
    (void)state;
    struct trace *trace = new_trace();
    for (size_t i = 0; i < 8000; i++) {
        add_reserved_bit(trace);
    }
    save(trace, "bad.fxt");
    struct run run = LINT("--format=junit", "--max-per-rule=0", "bad.fxt");
    assert_in_range(run.out_length, 1 << 20, 5 << 18);
    assert_contains(run.out, "message=\"errors: 8000,");
    expect(run, 1, " more not shown\n</failure>", "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_folder_gives_its_traces_in_order),
        scratch_test(what_cannot_be_checked_is_not_passed),
        scratch_test(folders_of_ctf_traces_stay_whole_beside_other_traces),
        scratch_test(folders_have_a_depth_limit),
        scratch_test(jobs_change_nothing),
        scratch_test(jobs_stop_when_the_output_fails),
        scratch_test(junit_holds_a_bounded_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
