#include "session.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    SUBJECT_LIFE_SECONDS = 120
};

struct board *board_make(void) {
    (void)unlink(BOARD_FILE);
    int fd = open(BOARD_FILE, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    require(fd >= 0 && ftruncate(fd, sizeof(struct board)) == 0, "cannot make the board");
    struct board *board = mmap(NULL, sizeof *board, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    require(board != MAP_FAILED && close(fd) == 0, "cannot map the board");
    return board;
}

void board_free(struct board *board) {
    assert_int_equal(munmap(board, sizeof *board), 0);
}

pid_t spawn_subject(const char *program, const char *scenario, const char *address) {
    const char *other = getenv("SUBJECT");
    pid_t pid = fork();
    require(pid >= 0, "cannot fork");
    if (pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        alarm(SUBJECT_LIFE_SECONDS);
        if (other) {
            /* Older ThreadSanitizers cannot start under the wider randomness of newer kernels. */
            personality(ADDR_NO_RANDOMIZE);
        }
        (void)(address ? setenv(FXTMANAGER_VARIABLE, address, 1) : unsetenv(FXTMANAGER_VARIABLE));
        execl(other ? other : program, "subject", scenario, (char *)NULL);
        _exit(127);
    }
    return pid;
}

int wait_for(pid_t pid) {
    int status = -1;
    assert_int_equal(waitpid(pid, &status, 0), pid);
    return status;
}

static void on_event(void *context, const struct fxtmanager_event *event) {
    struct session *session = context;
    size_t used = strlen(session->alerts);
    if (event->kind == FXTMANAGER_EVENT_ALERT) {
        snprintf(session->alerts + used, sizeof session->alerts - used, "%s;", event->text);
    } else if (event->kind != FXTMANAGER_EVENT_STATE) {
        snprintf(session->archive.fault, sizeof session->archive.fault, "%s", event->text);
    }
}

static void see_through(struct session *session, enum fxtmanager_status status) {
    require(status == FXTMANAGER_OK && fxtmanager_wait(session->manager) == FXTMANAGER_OK, "%s",
            fxtmanager_failure(session->manager));
}

void session_initialize(struct session *session, struct fxtmanager_config config) {
    free(session->archive.lines);
    archive_open(&session->archive, session->board);
    config.on_output = archive_take;
    config.context = &session->archive;
    config.start_timeout_ms = SUBJECT_LIFE_SECONDS * 1000;
    see_through(session, fxtmanager_initialize(session->manager, &config));
}

void session_start(struct session *session, enum fxtmanager_disposition disposition) {
    see_through(session, fxtmanager_start(session->manager, disposition, NULL));
}

void session_stop(struct session *session, bool write_results) {
    see_through(session, fxtmanager_stop(session->manager, write_results));
}

void add_drops(void *context, const struct fxtmanager_stats *stats) {
    *(uint64_t *)context += stats->records_dropped;
}

void session_terminate(struct session *session) {
    see_through(session, fxtmanager_terminate(session->manager));
    session->dropped = 0;
    fxtmanager_get_stats(session->manager, add_drops, &session->dropped);
    archive_close(&session->archive);
}

void session_open(struct session *session, struct fxtmanager_config config) {
    *session = (struct session){.manager = fxtmanager_new(NULL, on_event, session)};
    require(session->manager != NULL, "cannot make a manager");
    session->board = board_make();
    session_initialize(session, config);
    session_start(session, FXTMANAGER_CLEAR_ENTIRE);
}

void session_spawn(struct session *session, const char *scenario, uint64_t parameter) {
    session->board->parameter = parameter;
    session->subject = spawn_subject(SUBJECT, scenario, fxtmanager_address(session->manager));
}

static bool serve_while_alive(struct session *session) {
    siginfo_t info = {0};
    assert_int_equal(fxtmanager_run(session->manager, 1), FXTMANAGER_OK);
    assert_int_equal(waitid(P_PID, (id_t)session->subject, &info, WEXITED | WNOHANG | WNOWAIT), 0);
    return info.si_pid == 0;
}

void session_reach(struct session *session, unsigned checkpoint) {
    session->board->allowed = checkpoint - 1;
    while (session->board->reached < checkpoint) {
        require(serve_while_alive(session), "the program ended before checkpoint %u", checkpoint);
    }
}

int session_await_end(struct session *session) {
    session->board->allowed = UINT32_MAX;
    while (serve_while_alive(session)) {
    }
    return wait_for(session->subject);
}

void session_finish(struct session *session) {
    assert_int_equal(session_await_end(session), 0);
    session_terminate(session);
}

void session_free(struct session *session) {
    fxtmanager_free(session->manager);
    board_free(session->board);
    free(session->archive.lines);
}
