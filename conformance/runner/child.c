#include "runner/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "common/system.h"

extern char **environ; /* NOLINT(readability-redundant-declaration): only some headers have it */

enum {
    STREAMS = 2,
    /* A descendant may keep the pipes open, so the child's end is looked for this often. */
    LOOK_EVERY_MS = 20,
    FIRST_NAP_NS = 50000
};

static const int ending_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
static struct sigaction earlier_actions[COUNT_OF(ending_signals)];
static atomic_int ending_signal;

/* Held from making a pipe to closing its other end, so that no other child inherits it. */
static pthread_mutex_t spawning = PTHREAD_MUTEX_INITIALIZER;

static void note_signal(int number) {
    ending_signal = number;
}

void children_begin(void) {
    struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++) {
        sigaction(ending_signals[i], NULL, &earlier_actions[i]);
        if (earlier_actions[i].sa_handler != SIG_IGN) {
            sigaction(ending_signals[i], &action, NULL);
        }
    }
    /* If that were ignored, there would be no exit status to wait for. */
    (void)signal(SIGCHLD, SIG_DFL);
}

int children_end(void) {
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++) {
        sigaction(ending_signals[i], &earlier_actions[i], NULL);
    }
    return ending_signal;
}

static char **with_path(struct pool *pool, char *const *command, const char *path) {
    size_t count = 0;
    while (command[count]) {
        count++;
    }
    char **argv = pool_take(pool, (count + 1) * sizeof *argv);
    for (size_t i = 0; i < count; i++) {
        struct fxt_text_buffer word = {0};
        const char *rest = command[i];
        for (const char *mark = NULL; (mark = strstr(rest, "{}")) != NULL; rest = mark + 2) {
            buffer_add(&word, rest, (size_t)(mark - rest));
            buffer_add_text(&word, path);
        }
        buffer_add_text(&word, rest);
        argv[i] = buffer_to_pool(&word, pool);
    }
    return argv;
}

static int spawn(pid_t *pid, char **argv, char **environment, const char *input_path,
                 const int *write_ends) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    if (posix_spawn_file_actions_init(&actions) || posix_spawnattr_init(&attributes) ||
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, input_path, O_RDONLY, 0) ||
        posix_spawn_file_actions_adddup2(&actions, write_ends[0], STDOUT_FILENO) ||
        posix_spawn_file_actions_adddup2(&actions, write_ends[1], STDERR_FILENO) ||
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP)) {
        out_of_memory();
    }
    int error =
        argv[0] ? posix_spawnp(pid, argv[0], &actions, &attributes, argv, environment) : ENOENT;
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return error;
}

/* Returns an errno. The streams that were opened are the caller's to close. */
static int start(pid_t *pid, char **argv, char **environment, const char *input_path,
                 struct pollfd *streams) {
    int write_ends[STREAMS] = {-1, -1};
    int error = 0;
    pthread_mutex_lock(&spawning);
    for (size_t i = 0; i < STREAMS && !error; i++) {
        int ends[2] = {-1, -1};
        if (pipe(ends) != 0 || fcntl(ends[0], F_SETFD, FD_CLOEXEC) != 0 ||
            fcntl(ends[1], F_SETFD, FD_CLOEXEC) != 0) {
            error = errno;
        }
        streams[i].fd = ends[0];
        write_ends[i] = ends[1];
    }
    error = error ? error : spawn(pid, argv, environment, input_path, write_ends);
    for (size_t i = 0; i < STREAMS; i++) {
        close_fd(&write_ends[i]);
    }
    pthread_mutex_unlock(&spawning);
    return error;
}

static void keep_end(struct fxt_text_buffer *buffer, size_t length) {
    if (buffer->length > length) {
        memmove(buffer->data, buffer->data + buffer->length - length, length + 1);
        buffer->length = length;
    }
}

/* Waits for output, and returns how many bytes came. */
static size_t collect(struct child *child, struct pollfd *streams, int wait_ms) {
    size_t total = 0;
    if (poll(streams, STREAMS, wait_ms) <= 0) {
        return 0;
    }
    for (size_t i = 0; i < STREAMS; i++) {
        char piece[1 << 16];
        if (streams[i].fd < 0 || streams[i].revents == 0) {
            continue;
        }
        ssize_t length = read(streams[i].fd, piece, sizeof piece);
        if (length > 0) {
            buffer_add(i == 0 ? &child->out : &child->err, piece, (size_t)length);
            total += (size_t)length;
        } else if (length == 0 || errno != EINTR) {
            close_fd(&streams[i].fd);
        }
    }
    keep_end(&child->err, KEPT_ERROR_BYTES);
    if (child->limits.output_bytes == UNLIMITED_OUTPUT) {
        keep_end(&child->out, KEPT_ERROR_BYTES);
    }
    return total;
}

/* Leaves it unreaped, so that the id of its group cannot pass to another. */
static bool has_ended(pid_t pid) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

/* Sets how the child ended, if it has or must. */
static bool goes_on(struct running *running) {
    enum child_end *end = &running->child.end;
    if (has_ended(running->pid)) {
        *end = CHILD_EXITED;
    } else if (ending_signal) {
        *end = CHILD_NOT_RUN;
    } else if (running->output_bytes > running->child.limits.output_bytes) {
        *end = CHILD_FLOODED;
    } else if (now_ms() > running->deadline_ms) {
        *end = CHILD_TIMED_OUT;
    } else {
        return true;
    }
    return false;
}

bool child_listen(struct running *running, const struct pollfd *others, size_t count, int wait_ms) {
    struct pollfd all[STREAMS + MAX_OTHER_FDS] = {running->streams[0], running->streams[1]};
    memcpy(all + STREAMS, others, count * sizeof *others);
    bool alive = running->pid != 0 && goes_on(running);
    if (alive) {
        poll(all, (nfds_t)(STREAMS + count), wait_ms < LOOK_EVERY_MS ? wait_ms : LOOK_EVERY_MS);
    }
    running->output_bytes += collect(&running->child, running->streams, 0);
    return alive;
}

static void watch(struct running *running) {
    struct child *child = &running->child;
    struct pollfd *streams = running->streams;
    size_t *total = &running->output_bytes;
    long nap_ns = FIRST_NAP_NS;
    while (goes_on(running)) {
        if (streams[0].fd >= 0 || streams[1].fd >= 0) {
            *total += collect(child, streams, LOOK_EVERY_MS);
        } else {
            nanosleep(&(struct timespec){.tv_nsec = nap_ns}, NULL);
            nap_ns += nap_ns < LOOK_EVERY_MS * 1000000L ? nap_ns / 2 : 0;
        }
    }
    if (child->end != CHILD_EXITED) {
        return;
    }
    kill(-running->pid, SIGKILL);
    for (size_t more = 1; more > 0 && *total <= child->limits.output_bytes; *total += more) {
        more = collect(child, streams, 0);
    }
    child->end = *total > child->limits.output_bytes ? CHILD_FLOODED : CHILD_EXITED;
}

static void reap(struct child *child, pid_t pid) {
    int status = 0;
    kill(-pid, SIGKILL);
    kill(pid, SIGKILL); /* it may have left its group */
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR) {
    }
    if (child->end == CHILD_EXITED) {
        child->end = WIFEXITED(status) ? CHILD_EXITED : CHILD_SIGNALED;
        child->code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
    }
}

struct running child_start(char **argv, char **environment, const char *input_path,
                           uint64_t timeout_ms) {
    struct running running = {
        .child = {.limits = {timeout_ms, MAX_OUTPUT_BYTES}, .end = CHILD_NOT_RUN, .code = EINTR},
        .streams = {{.fd = -1, .events = POLLIN}, {.fd = -1, .events = POLLIN}}};
    pid_t pid = 0;
    int error = ending_signal ? EINTR : start(&pid, argv, environment, input_path, running.streams);
    if (error) {
        running.child.code = error;
    } else {
        running.pid = pid;
    }
    running.deadline_ms = now_ms() + timeout_ms;
    return running;
}

struct child child_finish(struct running *running) {
    if (running->pid != 0) {
        watch(running);
        reap(&running->child, running->pid);
    }
    for (size_t i = 0; i < STREAMS; i++) {
        close_fd(&running->streams[i].fd);
    }
    return running->child;
}

struct child child_run(char *const *command, const char *input_path, struct child_limits limits) {
    struct pool pool = {0};
    struct running running =
        child_start(with_path(&pool, command, input_path), environ, input_path, limits.ms);
    running.child.limits = limits;
    pool_release(&pool);
    return child_finish(&running);
}

void child_release(struct child *child) {
    free(child->out.data);
    free(child->err.data);
}
