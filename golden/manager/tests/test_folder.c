/* Buffer folders. The manager only ever changes one by a write or an unlink, so recovering before
 * each of these, and in the middle of each write of data, tries every instant of a kill. */
#include <errno.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "manager/tests/rig.h"

ssize_t __real_pwrite64(int fd, const void *bytes, size_t length, off_t offset);
ssize_t __wrap_pwrite64(int fd, const void *bytes, size_t length, off_t offset);
ssize_t __real_pwrite(int fd, const void *bytes, size_t length, off_t offset);
ssize_t __wrap_pwrite(int fd, const void *bytes, size_t length, off_t offset);
int __real_unlinkat(int folder, const char *name, int flags);
int __wrap_unlinkat(int folder, const char *name, int flags);
void *__real_malloc(size_t size);
void *__wrap_malloc(size_t size);

#ifdef __GLIBC__
#define REAL_PWRITE __real_pwrite64
#define WRAP_PWRITE __wrap_pwrite64
#else
#define REAL_PWRITE __real_pwrite
#define WRAP_PWRITE __wrap_pwrite
#endif

static struct rig *watched;
static size_t instants;
static size_t writes_left = SIZE_MAX;
static uint64_t recovered_drops;
static bool lacks_memory;

static void add_drops(void *context, const struct fxtmanager_stats *stats) {
    (void)context;
    recovered_drops += stats->records_dropped;
}

static enum fxtmanager_status recover(struct rig *into) {
    free(into->archive.data);
    into->archive = (struct bytes){0};
    recovered_drops = 0;
    return fxtmanager_recover("dir", take_output, take_event, add_drops, into);
}

static void expect_all_to_be_recovered(const struct rig *rig) {
    struct rig *copy = calloc(1, sizeof *copy);
    uint64_t drops = 0;
    require(copy, "out of memory");
    ok(recover(copy));
    for (size_t i = 0; i < rig->mock_count; i++) {
        struct tally found =
            expect_events(copy, (char[]){(char)('a' + i), '\0'}, 1, rig->mocks[i].serial);
        assert_true((found.buffer_full_events > 0) == (rig->mocks[i].dropped > 0));
        drops += rig->mocks[i].dropped;
    }
    assert_int_equal(recovered_drops, drops);
    assert_string_equal(copy->faults, "");
    free(copy->archive.data);
    free(copy);
}

static void pass_instant(void) {
    if (watched) {
        instants++;
        expect_all_to_be_recovered(watched);
    }
}

ssize_t WRAP_PWRITE(int fd, const void *bytes, size_t length, off_t offset) {
    pass_instant();
    if (writes_left == 0) {
        errno = ENOSPC;
        return -1;
    }
    writes_left--;
    return REAL_PWRITE(fd, bytes, length > 700 ? 700 : length, offset);
}

int __wrap_unlinkat(int folder, const char *name, int flags) {
    pass_instant();
    return __real_unlinkat(folder, name, flags);
}

void *__wrap_malloc(size_t size) {
    return lacks_memory ? NULL : __real_malloc(size);
}

static void begin_in_folder(struct rig *rig, enum fxtmanager_mode mode) {
    rig->config.buffer_dir = "dir";
    begin(rig, mode);
}

/* Goes on as far as it can after an abort. Circular mode never gets to overwrite. */
static void play(struct rig *rig, enum fxtmanager_mode mode) {
    struct mock *a = join(rig, "a");
    struct mock *b = join(rig, "b");
    for (int run = 0; run < 3; run++) {
        for (int i = 0; i < (mode == FXTMANAGER_CIRCULAR ? 1 : 3); i++) {
            mock_write(a, HALF_EVENTS + 20);
            mock_write(b, 30);
            settle(rig);
        }
        if (run == 1) {
            mock_close(b);
            mock_write(join(rig, "c"), 4);
        }
        if (run < 2) {
            fxtmanager_stop(rig->manager, true);
            settle(rig);
            fxtmanager_start(rig->manager, 0, NULL);
            mock_obey(a);
            mock_write(a, 2);
            settle(rig);
        }
    }
    fxtmanager_terminate(rig->manager);
    settle(rig);
}

static void every_instant_gives_every_event_once(void **state) {
    struct rig *rig = *state;
    for (enum fxtmanager_mode mode = FXTMANAGER_ONESHOT; mode <= FXTMANAGER_STREAMING; mode++) {
        rig_renew(rig);
        begin_in_folder(rig, mode);
        instants = 0;
        watched = rig;
        play(rig, mode);
        watched = NULL;
        assert_true(instants > 30);
        assert_int_equal(rig->mocks[0].initialize.flags, FXB_OUTLIVES_MANAGER);
        expect_events(rig, "a", 1, rig->mocks[0].serial);
        expect_all_to_be_recovered(rig);
        assert_int_equal(count_entries("dir"), 2);
    }
}

static void a_full_disk_at_any_write_aborts_and_loses_nothing(void **state) {
    struct rig *rig = *state;
    enum fxtmanager_status status = FXTMANAGER_ERROR_ABORTED;
    for (size_t writes = 0; status != FXTMANAGER_OK; writes++) {
        rig_renew(rig);
        unlink("dir/ledger");
        unlink("dir/saved.fxt");
        begin_in_folder(rig, FXTMANAGER_STREAMING);
        writes_left = writes;
        play(rig, FXTMANAGER_STREAMING);
        writes_left = SIZE_MAX;
        status = fxtmanager_wait(rig->manager);
        assert_state(rig, FXTMANAGER_READY);
        assert_true(status == FXTMANAGER_OK ? writes > 30 : status == FXTMANAGER_ERROR_ABORTED);
        expect_all_to_be_recovered(rig);
    }
}

static void a_buffer_has_its_blocks_or_its_provider_is_left_out(void **state) {
    struct rig *rig = *state;
    struct rlimit limit;
    struct stat file;
    rig->config.buffer_bytes = 1 << 20;
    begin_in_folder(rig, FXTMANAGER_ONESHOT);
    assert_int_equal(fstat(join(rig, "a")->buffer, &file), 0);
    assert_true(file.st_blocks * 512 >= 1 << 20);
    getrlimit(RLIMIT_FSIZE, &limit);
    (void)signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1 << 19, limit.rlim_max});
    struct mock *b = join(rig, "b");
    setrlimit(RLIMIT_FSIZE, &limit);
    assert_string_equal(b->log, "R0 ");
    assert_contains(rig->failures, "b: it is left out");
    assert_int_equal(count_entries("dir"), 3);
}

static void a_provider_may_cut_its_file(void **state) {
    struct rig *rig = *state;
    begin_in_folder(rig, FXTMANAGER_ONESHOT);
    struct mock *a = join(rig, "a");
    mock_write(a, 9);
    mock_write(join(rig, "b"), 9);
    assert_int_equal(ftruncate(a->buffer, 128 + MOCK_DEFINITION_BYTES + 3 * MOCK_EVENT_BYTES + 9),
                     0);
    finish(rig);
    assert_contains(rig->faults, "a: its buffer's file was cut short");
    expect_events(rig, "a", 1, 3);
    expect_events(rig, "b", 1, 9);
}

static void count_stats(void *count, const struct fxtmanager_stats *stats) {
    (void)stats;
    ++*(size_t *)count;
}

static void thousands_of_silent_providers_leave_nothing(void **state) {
    struct rig *rig = *state;
    struct stat ledger;
    size_t listed = 0;
    rig->config.on_transcript = NULL;
    begin_in_folder(rig, FXTMANAGER_STREAMING);
    size_t descriptors = count_entries("/proc/self/fd");
    for (int i = 0; i < 2000; i++) {
        struct mock mock;
        assert_true(mock_connect(&mock, fxtmanager_address(rig->manager), "child", 1));
        serve_all(rig->manager);
        for (int steps = 0; steps < i % 4; steps++) {
            mock_step(&mock);
        }
        mock_close(&mock);
    }
    serve_all(rig->manager);
    assert_int_equal(count_entries("/proc/self/fd"), descriptors);
    assert_int_equal(count_entries("dir"), 2);
    assert_int_equal(stat("dir/ledger", &ledger), 0);
    assert_true(ledger.st_size <= 1024);
    finish(rig);
    fxtmanager_get_stats(rig->manager, count_stats, &listed);
    assert_int_equal(listed, 0);
    assert_int_equal(rig->archive.length, 8);
    assert_string_equal(rig->faults, "");
}

static void expect_refusal(struct rig *rig, const char *reason) {
    assert_int_equal(fxtmanager_initialize(rig->manager, &rig->config), FXTMANAGER_ERROR_SYSTEM);
    assert_contains(fxtmanager_failure(rig->manager), reason);
    assert_state(rig, FXTMANAGER_READY);
}

static void a_new_trace_replaces_only_a_delivered_one(void **state) {
    struct rig *rig = *state;
    struct mock *a = join(rig, "a");
    begin_in_folder(rig, FXTMANAGER_ONESHOT);
    mock_write(a, 9);
    finish(rig);
    begin_in_folder(rig, FXTMANAGER_ONESHOT);
    mock_write(a, 2);
    rig->refuses_output = true;
    stop(rig, true);
    rig->refuses_output = false;
    expect_refusal(rig, "unfinished trace");
    ok(recover(rig));
    expect_events(rig, "a", 10, 11);

    write_file("dir/ledger", "somebody's accounts", 19);
    expect_refusal(rig, "not of this version");
    unlink("dir/ledger");
    expect_refusal(rig, "not from a recording");
    rig->config.buffer_dir = "dir/saved.fxt";
    expect_refusal(rig, strerror(ENOTDIR));
}

static void a_damaged_folder_is_named_as_such(void **state) {
    struct rig *rig = *state;
    size_t length = 0;
    assert_int_equal(mkdir("dir", 0700), 0);
    assert_int_equal(recover(rig), FXTMANAGER_ERROR_SYSTEM);
    assert_contains(rig->failures, "not a buffer folder");
    begin_in_folder(rig, FXTMANAGER_STREAMING);
    stream(rig, join(rig, "a"), HALF_EVENTS + 1);

    unlink("dir/provider-1.buffer");
    ok(recover(rig));
    assert_contains(rig->faults, "a: cannot open its buffer");
    expect_events(rig, "a", 1, HALF_EVENTS);

    assert_int_equal(truncate("dir/saved.fxt", 64), 0);
    assert_int_not_equal(recover(rig), FXTMANAGER_OK);
    assert_contains(rig->failures, "cut short");

    char *ledger = read_file("dir/ledger", &length);
    memset(ledger + 256, 0xff, length - 256);
    write_file("dir/ledger", ledger, length);
    free(ledger);
    assert_int_not_equal(recover(rig), FXTMANAGER_OK);
    assert_contains(rig->failures, "ledger is damaged");
}

static void a_recovery_without_memory_says_so(void **state) {
    struct rig *rig = *state;
    lacks_memory = true;
    enum fxtmanager_status status = recover(rig);
    lacks_memory = false;
    assert_int_equal(status, FXTMANAGER_ERROR_SYSTEM);
    assert_contains(rig->failures, strerror(ENOMEM));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(every_instant_gives_every_event_once),
        rig_test(a_full_disk_at_any_write_aborts_and_loses_nothing),
        rig_test(a_buffer_has_its_blocks_or_its_provider_is_left_out),
        rig_test(a_provider_may_cut_its_file),
        rig_test(thousands_of_silent_providers_leave_nothing),
        rig_test(a_new_trace_replaces_only_a_delivered_one),
        rig_test(a_damaged_folder_is_named_as_such),
        rig_test(a_recovery_without_memory_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
