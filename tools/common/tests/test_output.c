#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/unnamed.h"
#include "core/array.h"
#include "support/files.h"
#include "support/run.h"

static const char large[2 << 20];
static const char *probe = PROBE;

static struct run copy_to(const char *path) {
    return RUN(.argv = STRINGS(probe, "-o", path), .input = "new", .input_length = 3);
}

static void assert_holds(const char *path, const char *expected) {
    char *text = read_file(path, NULL);
    assert_string_equal(text, expected);
    free(text);
}

static mode_t mode_of(const char *path) {
    struct stat status;
    assert_int_equal(lstat(path, &status), 0);
    return status.st_mode;
}

static void creates_and_replaces_with_the_right_mode(void **state) {
    (void)state;
    umask(027);
    expect(copy_to("out"), 0, "", "");
    assert_holds("out", "new");
    assert_int_equal(mode_of("out") & 0777, 0640);
    assert_int_equal(chmod("out", 0604), 0);
    expect(RUN(.argv = STRINGS(probe, "-o", "out"), .input_path = "out"), 0, "", "");
    assert_holds("out", "new");
    assert_int_equal(mode_of("out") & 0777, 0604);
    assert_int_equal(count_entries("."), 1);
}

static void keeps_symbolic_links(void **state) {
    (void)state;
    assert_int_equal(mkdir("folder", 0700), 0);
    assert_int_equal(symlink("folder/second", "first"), 0);
    assert_int_equal(symlink("target", "folder/second"), 0);
    for (int round = 0; round < 2; round++) { /* the target is missing, then it exists */
        expect(copy_to("first"), 0, "", "");
        assert_true(S_ISLNK(mode_of("first")) && S_ISLNK(mode_of("folder/second")));
        assert_holds("folder/target", "new");
        write_file("folder/target", "older", 5);
    }
    assert_int_equal(symlink("loop", "loop"), 0);
    expect(copy_to("loop"), 2, "", strerror(ELOOP));
}

static void writes_directly_to_what_is_no_file(void **state) {
    (void)state;
    assert_int_equal(mkfifo("fifo", 0600), 0);
    int reader = open("fifo", O_RDONLY | O_NONBLOCK);
    expect(copy_to("fifo"), 0, "", "");
    assert_true(S_ISFIFO(mode_of("fifo")));
    char text[8] = "";
    assert_int_equal(read(reader, text, sizeof text), 3);
    close(reader);

    expect(copy_to("-"), 0, "new", "");
    expect(copy_to("/dev/fd/1"), 0, "new", "");
    write_file("log", "old ", 4);
    expect(RUN(.argv = STRINGS("sh", "-c", "printf new | \"$0\" -o /dev/fd/1 >>log", probe)), 0, "",
           "");
    assert_holds("log", "old new");
}

static void a_failure_leaves_the_old_file(void **state) {
    (void)state;
    write_file("out", "old", 3);
    expect(RUN(.argv = STRINGS(probe, "-o", "out"), .input = large, .input_length = sizeof large,
               .file_size_limit = 10000),
           2, "", strerror(EFBIG));
    expect(RUN(.argv = STRINGS(probe, "-o", "out"), .input = "new", .input_length = 3,
               .file_size_limit = 2),
           2, "", "cannot write out");
    expect(RUN(.argv = STRINGS(probe, "-d", "-o", "out"), .input = "new", .input_length = 3), 0, "",
           "");
    expect(copy_to("none/out"), 2, "", strerror(ENOENT));
    expect(copy_to(""), 2, "", strerror(ENOENT));
    expect(copy_to("."), 2, "", strerror(EISDIR));
    assert_holds("out", "old");
    assert_int_equal(count_entries("."), 1);
}

static void a_signal_leaves_nothing(void **state) {
    (void)state;
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        expect(RUN(.argv = STRINGS(probe, "-o", "out"), .input = large,
                   .input_length = sizeof large, .signal = signals[i]),
               128 + signals[i], "", "");
        assert_int_equal(count_entries("."), 0);
    }
}

static void nor_does_sigkill(void **state) {
    (void)state;
    int fd = unnamed_open(".");
    if (fd < 0) {
        skip();
    }
    close(fd);
    write_file("old", "old", 3);
    for (const char *const *path = STRINGS("new", "old"); *path; path++) {
        expect(RUN(.argv = STRINGS(PROBE, "-o", *path), .input = large,
                   .input_length = sizeof large, .signal = SIGKILL),
               128 + SIGKILL, "", "");
        assert_int_equal(count_entries("."), 1);
    }
    assert_holds("old", "old");
}

int main(void) {
    const struct CMUnitTest unnamed_tests[] = {scratch_test(nor_does_sigkill)};
    const struct CMUnitTest tests[] = {
        scratch_test(creates_and_replaces_with_the_right_mode),
        scratch_test(keeps_symbolic_links),
        scratch_test(writes_directly_to_what_is_no_file),
        scratch_test(a_failure_leaves_the_old_file),
        scratch_test(a_signal_leaves_nothing),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL) +
                   cmocka_run_group_tests(unnamed_tests, NULL, NULL);
    probe = PROBE_NAMED;
    return failures + cmocka_run_group_tests_name("with a temporary name", tests, NULL, NULL);
}
