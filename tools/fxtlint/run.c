#include "run.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "folder.h"
#include "github/step.h"
#include "worker.h"

enum {
    /* How many files may be done and waiting for a slow one before them. */
    MOST_WAITING = 64,
    MOST_WORKERS = MOST_JOBS + MOST_WAITING,
    COPY_SIZE = 1 << 16
};

struct run {
    struct checker checker;
    struct run_result result;
    struct step *step;      /* if the format has digests */
    size_t ordered;         /* files so far, reported or not */
    bool broken;            /* the report cannot be completed */
    struct worker *workers; /* in the order of the report; NULL for one job at a time */
    size_t worker_count;
    size_t running;
};

static bool can_go_on(struct run *run) {
    return output_ok(run->checker.output) && !run->broken;
}

static void keep_failure(struct run_result *result, const char *path, const char *cause) {
    if (result->failure_count == MOST_KEPT_FAILURES) {
        return;
    }
    struct kept_failure kept = {strdup(path), strdup(cause)};
    if (kept.path != NULL && kept.cause != NULL) {
        result->failures[result->failure_count++] = kept;
    } else {
        free(kept.path);
        free(kept.cause);
    }
}

static void add_outcome(struct run *run, const char *path, const struct check_outcome *outcome) {
    struct run_result *result = &run->result;
    result->files++;
    result->faulty += outcome->status == STATUS_FAULTY;
    result->unchecked += outcome->status == STATUS_TROUBLE;
    result->shown += outcome->shown;
    result->counts.records += outcome->counts.records;
    result->counts.errors += outcome->counts.errors;
    result->counts.warnings += outcome->counts.warnings;
    result->counts.notes += outcome->counts.notes;
    result->status = outcome->status > result->status ? outcome->status : result->status;

    /* Keeps the two streams in order in a log that takes both. */
    (void)fflush(run->checker.report->stream);
    if (output_ok(run->checker.output) && outcome->status == STATUS_TROUBLE) {
        complain(PROGRAM, "%s: %s", path, outcome->failure);
        keep_failure(result, path, outcome->failure);
    }
    if (run->step != NULL && !run->broken &&
        (outcome->digest == NULL ||
         !step_add(run->step, outcome->digest, outcome->digest_length))) {
        complain(PROGRAM, "out of memory");
        run->broken = true;
    }
}

static void break_off(struct run *run) {
    complain(PROGRAM, "cannot wait for a check: %s", strerror(errno));
    run->broken = true;
}

static void pass_output_on(struct run *run, struct worker *worker) {
    char bytes[COPY_SIZE];
    ssize_t length = read(worker->output_fd, bytes, sizeof bytes);
    if (length > 0) {
        const char *joint = run->checker.settings->format->joint;
        if (!worker->printed && run->result.shown != 0 && joint != NULL) {
            fputs(joint, run->checker.report->stream);
        }
        worker->printed = true;
        fwrite(bytes, 1, (size_t)length, run->checker.report->stream);
    } else if (length == 0) {
        close(worker->output_fd);
        worker->output_fd = -1;
    } else if (errno != EINTR) {
        break_off(run);
    }
}

static void retire_first(struct run *run) {
    run->broken |= run->workers[0].lost;
    add_outcome(run, run->workers[0].path, &run->workers[0].outcome);
    worker_release(&run->workers[0]);
    memmove(run->workers, run->workers + 1, --run->worker_count * sizeof *run->workers);
}

/* Waits until the first worker prints or any ends, and deals with that. */
static void advance(struct run *run) {
    struct pollfd watched[MOST_WORKERS + 1];
    struct worker *owners[MOST_WORKERS + 1];
    struct worker *first = &run->workers[0];
    nfds_t count = 1;
    watched[0] = (struct pollfd){.fd = first->output_fd, .events = POLLIN};
    for (size_t i = 0; i < run->worker_count; i++) {
        if (run->workers[i].outcome_fd >= 0) {
            owners[count] = &run->workers[i];
            watched[count++] = (struct pollfd){.fd = run->workers[i].outcome_fd, .events = POLLIN};
        }
    }
    if (poll(watched, count, -1) < 0 && errno != EINTR) {
        break_off(run);
        return;
    }
    for (nfds_t i = 1; i < count; i++) {
        if (watched[i].revents != 0) {
            worker_collect(owners[i]);
            run->running--;
        }
    }
    if (watched[0].revents != 0) {
        pass_output_on(run, first);
    }
    if (first->output_fd < 0 && first->outcome_fd < 0) {
        retire_first(run);
    }
}

/* Returns false, with every earlier file reported, if no worker can be started. */
static bool hand_over(struct run *run, const struct check_order *order) {
    size_t jobs = run->checker.settings->jobs;
    while (can_go_on(run)) {
        if (run->running < jobs && run->worker_count < jobs + MOST_WAITING &&
            worker_start(&run->workers[run->worker_count], &run->checker, order, run->workers,
                         run->worker_count)) {
            run->worker_count++;
            run->running++;
            return true;
        }
        if (run->worker_count == 0) {
            return false;
        }
        advance(run);
    }
    return true;
}

static bool on_trace(void *context, const char *path, const struct fxl_reader *folder_reader,
                     const char *failure) {
    struct run *run = context;
    struct check_order order = {
        .path = path, .failure = failure, .index = run->ordered++, .folder_reader = folder_reader};
    if (run->workers == NULL || !hand_over(run, &order)) {
        struct check_outcome outcome;
        order.follows = run->result.shown != 0;
        check_file(&run->checker, &order, &outcome);
        add_outcome(run, path, &outcome);
        free(outcome.digest);
    }
    return can_go_on(run);
}

static void release(struct run *run) {
    for (size_t i = 0; i < run->worker_count; i++) {
        worker_release(&run->workers[i]);
    }
    free(run->workers);
    step_free(run->step);
    for (size_t i = 0; i < run->result.failure_count; i++) {
        free(run->result.failures[i].path);
        free(run->result.failures[i].cause);
    }
}

enum exit_status check_paths(const struct settings *settings, const struct report *report,
                             struct output *output) {
    struct run run = {.checker = {settings, report, output, !settings->quiet, NULL}};
    if (settings->format->has_digests && (run.step = step_new()) == NULL) {
        complain(PROGRAM, "out of memory");
        return STATUS_TROUBLE;
    }
    if (settings->jobs > 1) {
        run.workers = calloc(settings->jobs + MOST_WAITING, sizeof *run.workers);
    }
    if (settings->format->begin_run != NULL) {
        settings->format->begin_run(report);
    }
    for (size_t i = 0; i < settings->path_count && can_go_on(&run); i++) {
        each_trace(settings->paths[i], on_trace, &run);
    }
    while (run.worker_count != 0 && can_go_on(&run)) {
        advance(&run);
    }
    if (!run.broken && run.step != NULL) {
        step_annotate(run.step, report, &run.result);
        if (output_ok(output) && !step_save_summary(run.step, &run.result)) {
            run.result.status = STATUS_TROUBLE;
        }
    }
    if (!run.broken) {
        settings->format->end_run(report, &run.result);
    }
    release(&run);
    return run.broken ? STATUS_TROUBLE : run.result.status;
}
