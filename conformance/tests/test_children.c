/* Adapters that misbehave. */
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/array.h"
#include "harness.h"

#define FAULTY "faulty/file/zero-word"

static struct run briefly(const char *script) {
    return CONFORM("reader", "--timeout", "0.2", "--case", FAULTY, "--", "sh", "-c", script);
}

static void a_crash_or_a_timeout_is_never_a_refusal(void **state) {
    static const char *const crashes[][2] = {
        {"kill -KILL $$", "crashed with signal 9"},
        {"exit 2", "crashed with status 2"},
        {"echo 'Traceback (most recent call last):' >&2; exit 1", "an uncaught exception"},
        {"yes | head -n 200000 >&2; echo \"x panicked at y\" >&2; exit 1", "a panic"},
    };
    (void)state;
    expect(run_script("reader", FAULTY, "exit 1"), 0, "1 passed", "");
    for (size_t i = 0; i < COUNT_OF(crashes); i++) {
        expect(run_script("reader", FAULTY, crashes[i][0]), 1, crashes[i][1], "");
        expect(run_script("writer", "limit/threads/256", crashes[i][0]), 1, crashes[i][1], "");
    }
    expect(briefly("trap '' TERM; sleep 1000"), 1, "timed out after 0.2 s", "");
    expect(briefly("exec >&- 2>&-; sleep 1000"), 1, "timed out", "");
    expect(briefly("kill -STOP $$"), 1, "timed out", "");
}

static void a_flood_is_cut_off(void **state) {
    (void)state;
    expect(run_script("reader", FAULTY, "yes"), 1, "printed more than 64 MiB", "");
    expect(run_script("reader", FAULTY, "yes >&2"), 1, "printed more than 64 MiB", "");
}

static void input_need_not_be_read(void **state) {
    static const char removes_input[] = "rm {}; exec '" READER "'";
    (void)state;
    expect(run_script("reader", "payload/large_blob/300000-bytes", "exec <&-; echo"), 1, "missing",
           "");
    expect(CONFORM("reader", "-j1", "--case", "basic/flow_*", "--", "sh", "-c", removes_input), 0,
           "3 passed", "");
}

/* Whoever holds the FIFO open for writing is alive. */
static int open_lifeline(void) {
    assert_int_equal(mkfifo("lifeline", 0600), 0);
    int fd = open("lifeline", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    assert_true(fd >= 0);
    return fd;
}

static void assert_all_ended(int lifeline) {
    struct pollfd end = {.fd = lifeline, .events = POLLIN};
    assert_int_equal(poll(&end, 1, 60000), 1);
    assert_true(end.revents & POLLHUP);
    close(lifeline);
}

static void descendants_end_with_the_adapter(void **state) {
    static const char forks[] = "exec 3>lifeline; sleep 1000 & exec '" READER "'";
    int lifeline = open_lifeline();
    (void)state;
    expect(run_script("reader", "basic/log", forks), 0, "1 passed", "");
    assert_all_ended(lifeline);
}

static void a_signal_ends_the_adapters_and_leaves_no_files(void **state) {
    /* The runner's id is fixed beforehand: an orphan's parent would be some other process. */
    static const char signalled[] = "exec \"$0\" reader --format json -o tmp/report -- "
                                    "sh -c \"exec 3>lifeline; kill -TERM $$; sleep 1000\"";
    int lifeline = open_lifeline();
    (void)state;
    assert_int_equal(mkdir("tmp", 0700), 0);
    expect(RUN(.argv = STRINGS("sh", "-c", signalled, FXTCONFORM), .env = STRINGS("TMPDIR=tmp")),
           128 + SIGTERM, "", "");
    assert_all_ended(lifeline);
    assert_int_equal(count_entries("tmp"), 0);
}

/* A converter may refuse to overwrite its output of the case before. */
static void what_an_adapter_leaves_beside_its_input_is_removed(void **state) {
    static const char litters[] = "mkdir {}.d && : >{}.d/out && ln -s \"$PWD/kept\" {}.link";
    (void)state;
    assert_int_equal(mkdir("tmp", 0700), 0);
    assert_int_equal(mkdir("kept", 0700), 0);
    write_text("kept/file", "");
    expect(RUN(.argv = STRINGS(FXTCONFORM, "reader", "--exit-only", "-j1", "--case", "basic/flow_*",
                               "--", "sh", "-c", litters),
               .env = STRINGS("TMPDIR=tmp")),
           0, "3 passed", "");
    assert_int_equal(count_entries("tmp"), 0);
    assert_int_equal(count_entries("kept"), 1);
}

/* Each waits for the other, so they pass only if they run at the same time. */
static void jobs_run_side_by_side(void **state) {
    (void)state;
    expect(CONFORM("reader", "-j2", "--case", "faulty/file/zero-*", "--", "sh", "-c",
                   "touch here.$$; until set -- here.*; [ $# = 2 ]; do sleep 0.01; done"),
           0, "2 passed", "");
}

static void what_cannot_be_run_is_no_verdict(void **state) {
    (void)state;
    expect(CONFORM("reader", "--", "./absent"), 2, "", "cannot run ./absent: No such file");
    expect(
        RUN(.argv = STRINGS(FXTCONFORM, "reader", "--", "true"), .env = STRINGS("TMPDIR=absent")),
        2, "", "cannot make a folder in absent");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_crash_or_a_timeout_is_never_a_refusal),
        scratch_test(a_flood_is_cut_off),
        scratch_test(input_need_not_be_read),
        scratch_test(descendants_end_with_the_adapter),
        scratch_test(a_signal_ends_the_adapters_and_leaves_no_files),
        scratch_test(what_an_adapter_leaves_beside_its_input_is_removed),
        scratch_test(jobs_run_side_by_side),
        scratch_test(what_cannot_be_run_is_no_verdict),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
