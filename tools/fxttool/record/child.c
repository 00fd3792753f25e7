#include <errno.h>
#include <poll.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/array.h"
#include "fxttool/record/record.h"

enum {
    GRACE_MS = 5000,
    SENT_BY_KERNEL = 0x80 /* SI_KERNEL */
};

extern char **environ;

bool child_catch_signals(struct child *child) {
    static const int endings[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    sigset_t caught;
    sigemptyset(&caught);
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        struct sigaction action;
        if (sigaction(endings[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN) {
            sigaddset(&caught, endings[i]);
        }
    }
    (void)signal(SIGCHLD, SIG_DFL); /* if it is ignored, waitpid gets no status */
    sigaddset(&caught, SIGCHLD);
    sigprocmask(SIG_BLOCK, &caught, &child->earlier_mask);
    child->signals = signalfd(-1, &caught, SFD_CLOEXEC | SFD_NONBLOCK);
    return child->signals >= 0;
}

/* Each provider takes three descriptors. The child keeps the lower limit, which select() may need.
 */
static void allow_more_descriptors(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max;
        setrlimit(RLIMIT_NOFILE, &limit);
    }
}

static int spawn(struct child *child, char **argv, const posix_spawnattr_t *attributes) {
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error != 0) {
        return error;
    }
    if (child->spares_stdout) {
        error = posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    }
    if (error == 0) {
        error = posix_spawnp(&child->pid, argv[0], &actions, attributes, argv, environ);
    }
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

int child_launch(struct child *child, char **argv, const char *manager_address) {
    posix_spawnattr_t attributes;
    if (setenv(FXTMANAGER_VARIABLE, manager_address, 1) != 0 ||
        posix_spawnattr_init(&attributes) != 0) {
        return ENOMEM;
    }
    posix_spawnattr_setsigmask(&attributes, &child->earlier_mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    int error = spawn(child, argv, &attributes);
    posix_spawnattr_destroy(&attributes);
    child->pid = error == 0 ? child->pid : 0;
    allow_more_descriptors();
    return error;
}

static void reap(struct child *child, int flags) {
    int status = 0;
    if (child->pid != 0 && waitpid(child->pid, &status, flags) == child->pid) {
        child->status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
        child->pid = 0;
    }
}

int child_poll(struct child *child, bool *is_shared) {
    struct signalfd_siginfo info;
    int ending = 0;
    while (read(child->signals, &info, sizeof info) == (ssize_t)sizeof info) {
        if (info.ssi_signo != SIGCHLD) {
            ending = (int)info.ssi_signo;
            *is_shared = info.ssi_code == SENT_BY_KERNEL && ending != SIGHUP;
        }
    }
    reap(child, WNOHANG);
    return ending;
}

void child_end(struct child *child, int number) {
    struct pollfd wait = {.fd = child->signals, .events = POLLIN};
    bool is_shared = false;
    child_poll(child, &is_shared);
    if (child->pid != 0 && number != 0) {
        signal_family(child->pid, number);
    }
    while (child->pid != 0 && poll(&wait, 1, GRACE_MS) != 0 && child_poll(child, &is_shared) == 0) {
    }
    if (child->pid != 0) {
        signal_family(child->pid, SIGKILL);
        reap(child, 0);
    }
}
