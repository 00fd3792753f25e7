#include "worker.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/system.h"

/* Standard output is the pipe by now. The palette stays that of the real one. */
static _Noreturn void work(const struct checker *checker, const struct check_order *order,
                           int outcome_fd) {
    struct checker unseen = *checker;
    unseen.shows_progress = false;
    struct check_outcome outcome;
    check_file(&unseen, order, &outcome);
    FILE *stream = fdopen(outcome_fd, "w");
    bool sent =
        fflush(stdout) == 0 && !ferror(stdout) && stream != NULL &&
        fwrite(&outcome, sizeof outcome, 1, stream) == 1 &&
        (outcome.digest == NULL || fwrite(outcome.digest, outcome.digest_length, 1, stream) == 1) &&
        fflush(stream) == 0;
    _exit(sent ? STATUS_CLEAN : STATUS_TROUBLE);
}

bool worker_start(struct worker *worker, const struct checker *checker,
                  const struct check_order *order, const struct worker *others, size_t count) {
    int output[2] = {-1, -1};
    int outcome[2] = {-1, -1};
    char *path = strdup(order->path);
    /* Flushed first, or the worker would print what is buffered a second time. */
    bool flushed = fflush(stdout) == 0;
    pid_t pid = flushed && path != NULL && pipe(output) == 0 && pipe(outcome) == 0 ? fork() : -1;
    if (pid == 0) {
        for (size_t i = 0; i < count; i++) {
            struct worker other = others[i];
            close_fd(&other.output_fd);
            close_fd(&other.outcome_fd);
        }
        close(output[0]);
        close(outcome[0]);
        if (dup2(output[1], STDOUT_FILENO) < 0) {
            _exit(STATUS_TROUBLE);
        }
        close(output[1]);
        work(checker, order, outcome[1]);
    }
    close_fd(&output[1]);
    close_fd(&outcome[1]);
    *worker = (struct worker){
        .path = path, .pid = pid > 0 ? pid : 0, .output_fd = output[0], .outcome_fd = outcome[0]};
    if (pid < 0) {
        worker_release(worker);
    }
    return pid > 0;
}

static int reap(struct worker *worker) {
    int status = 0;
    while (waitpid(worker->pid, &status, 0) < 0 && errno == EINTR) {
    }
    worker->pid = 0;
    return status;
}

static bool read_whole(int fd, void *bytes, size_t length) {
    for (size_t have = 0; have < length;) {
        ssize_t got = read(fd, (char *)bytes + have, length - have);
        if (got == 0 || (got < 0 && errno != EINTR)) {
            return false;
        }
        have += got > 0 ? (size_t)got : 0;
    }
    return true;
}

static bool receive(int fd, struct check_outcome *outcome) {
    if (!read_whole(fd, outcome, sizeof *outcome)) {
        return false;
    }
    if (outcome->digest == NULL) {
        return true;
    }
    outcome->digest = malloc(outcome->digest_length);
    bool whole = outcome->digest != NULL && read_whole(fd, outcome->digest, outcome->digest_length);
    if (!whole) {
        free(outcome->digest);
    }
    return whole;
}

void worker_collect(struct worker *worker) {
    worker->lost = !receive(worker->outcome_fd, &worker->outcome);
    close_fd(&worker->outcome_fd);
    int status = reap(worker);
    if (worker->lost) {
        worker->outcome = (struct check_outcome){.status = STATUS_TROUBLE};
        snprintf(worker->outcome.failure, sizeof worker->outcome.failure,
                 "its check ended early (%s), so the report is not complete",
                 WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "it could not write");
    }
}

void worker_release(struct worker *worker) {
    if (worker->pid != 0) {
        kill(worker->pid, SIGKILL);
        (void)reap(worker);
    }
    close_fd(&worker->output_fd);
    close_fd(&worker->outcome_fd);
    free(worker->path);
    worker->path = NULL;
    free(worker->outcome.digest);
    worker->outcome.digest = NULL;
}
