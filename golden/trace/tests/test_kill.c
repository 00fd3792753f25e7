/* Four busy threads are killed at seeded moments, with or without their manager.
 * FXTLINT_ALL_TRIALS=1 runs 1,000 trials of each kind. */
#include <inttypes.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "provider/layout.h"
#include "session.h"

enum {
    LONGEST_LIFE_NS = 30000000
};

struct trial {
    struct fxtmanager_config config;
    long life_ns;
    long managers_life_ns;
};

struct tally {
    uint64_t kept;
    uint64_t dropped;
    unsigned wrapped;     /* circular trials that overwrote */
    unsigned with_gaps;   /* circular trials whose suffixes have counted drops inside */
    double least_of_half; /* that any of them kept */
};

static unsigned trial_count(void) {
    return getenv("FXTLINT_ALL_TRIALS") ? 1000 : 30;
}

static struct trial draw_trial(unsigned number, unsigned short *seed) {
    return (struct trial){.config = {.buffering_mode = 1 + number % 3,
                                     .buffer_bytes = UINT64_C(64) << 10 << 2 * (nrand48(seed) % 4),
                                     .monotonic_clock = nrand48(seed) % 5 == 0},
                          .life_ns = 1 + nrand48(seed) % (LONGEST_LIFE_NS >> nrand48(seed) % 4),
                          .managers_life_ns = nrand48(seed) % (LONGEST_LIFE_NS / 2)};
}

static bool has_overwritten(const struct archive *archive) {
    uint32_t lost = 0;
    for (unsigned i = 0; i < WRITERS; i++) {
        uint32_t kept_from = archive->writers[i].kept > 0 ? archive->writers[i].first
                                                          : archive->board->writers[i].returned;
        lost += count_sure(archive->board, i, 0, kept_from);
    }
    return lost > 0;
}

static void judge(const struct trial *trial, const struct archive *archive, uint64_t dropped,
                  struct tally *tally) {
    uint64_t size = trial->config.buffer_bytes;
    uint64_t half = (size - sizeof(struct fxl_buffer_header) - fxl_durable_bytes_for(size)) / 2;
    bool is_circular = trial->config.buffering_mode == FXTMANAGER_CIRCULAR;
    uint64_t missing = check_numbered(archive, is_circular, dropped);
    if (!is_circular) {
        /* Each thread may have counted a drop and not returned. */
        assert_in_range(dropped, missing, missing + WRITERS);
    } else if (has_overwritten(archive)) {
        double part = (double)archive->numbered_bytes / (double)half;
        assert_true(part >= 0.5);
        tally->least_of_half =
            tally->wrapped++ == 0 || part < tally->least_of_half ? part : tally->least_of_half;
    }
    tally->with_gaps += is_circular && missing > 0;
    tally->dropped += dropped;
    for (unsigned i = 0; i < WRITERS; i++) {
        tally->kept += archive->writers[i].kept;
    }
}

static void report(const struct tally *tally) {
    print_message("%u trials kept %" PRIu64 " events and dropped %" PRIu64 "; %u circular ones "
                  "overwrote and kept at least %.2f of a half; %u had drops inside a suffix\n",
                  trial_count(), tally->kept, tally->dropped, tally->wrapped, tally->least_of_half,
                  tally->with_gaps);
    assert_true(tally->kept > 0);
}

static void assert_killed(int status) {
    require(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL, "wait status %#x", status);
}

static void the_program_is_killed(void **state) {
    unsigned short seed[3] = {1};
    struct tally tally = {0};
    struct session session;
    (void)state;
    for (unsigned number = 0; number < trial_count(); number++) {
        struct trial trial = draw_trial(number, seed);
        session_open(&session, trial.config);
        session_spawn(&session, "writers_until_killed", (uint64_t)trial.life_ns);
        assert_killed(session_await_end(&session));
        session_terminate(&session);
        judge(&trial, &session.archive, session.dropped, &tally);
        session_free(&session);
    }
    report(&tally);
}

static bool discard(void *context, const uint8_t *bytes, size_t length) {
    (void)context, (void)bytes, (void)length;
    return true;
}

static _Noreturn void be_manager(struct fxtmanager_config config, const char *address, int ready) {
    struct fxtmanager *manager = fxtmanager_new(address, NULL, NULL);
    config.on_output = discard;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (manager && !fxtmanager_initialize(manager, &config) &&
        !fxtmanager_start(manager, 0, NULL) && close(ready) == 0) {
        while (fxtmanager_run(manager, -1) == FXTMANAGER_OK) {
        }
    }
    _exit(1);
}

static pid_t spawn_manager(struct fxtmanager_config config, const char *address) {
    int ends[2] = {-1, -1};
    char byte = 0;
    assert_int_equal(pipe(ends), 0);
    pid_t pid = fork();
    require(pid >= 0, "cannot fork");
    if (pid == 0) {
        be_manager(config, address, ends[1]);
    }
    close(ends[1]);
    assert_int_equal(read(ends[0], &byte, 1), 0);
    close(ends[0]);
    return pid;
}

struct recovery {
    struct archive archive; /* first, so that one context serves both callbacks */
    uint64_t dropped;
};

static void add_recovered_drops(void *context, const struct fxtmanager_stats *stats) {
    add_drops(&((struct recovery *)context)->dropped, stats);
}

static void kill_both(struct trial trial, struct tally *tally) {
    struct recovery recovery = {0};
    struct board *board = board_make();
    trial.config.buffer_dir = "buffers";
    board->parameter = (uint64_t)trial.life_ns;
    pid_t manager = spawn_manager(trial.config, "socket");
    pid_t subject = spawn_subject(SUBJECT, "writers_until_killed", "socket");
    for (int naps = 0; board->reached == 0 && naps < 1000000; naps++) {
        usleep(100);
    }
    nanosleep(&(struct timespec){.tv_nsec = trial.managers_life_ns}, NULL);
    assert_int_equal(kill(manager, SIGKILL), 0);
    assert_killed(wait_for(manager));
    assert_killed(wait_for(subject));
    archive_open(&recovery.archive, board);
    assert_int_equal(
        fxtmanager_recover("buffers", archive_take, NULL, add_recovered_drops, &recovery),
        FXTMANAGER_OK);
    archive_close(&recovery.archive);
    judge(&trial, &recovery.archive, recovery.dropped, tally);
    free(recovery.archive.lines);
    board_free(board);
}

static void the_manager_is_killed_too(void **state) {
    unsigned short seed[3] = {2};
    struct tally tally = {0};
    for (unsigned number = 0; number < trial_count(); number++) {
        kill_both(draw_trial(number, seed), &tally);
        assert_int_equal(scratch_leave(state), 0);
        assert_int_equal(scratch_enter(state), 0);
    }
    report(&tally);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(the_program_is_killed),
        scratch_test(the_manager_is_killed_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
