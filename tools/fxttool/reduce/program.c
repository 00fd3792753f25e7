#include "fxttool/reduce/program.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/bytes.h"
#include "input/temporary.h"
#include "runner/child.h"
#include "runner/grading/crash.h"

bool program_open(struct program *program, struct job *job) {
    const char *parent = getenv("TMPDIR");
    snprintf(program->folder, sizeof program->folder, "%s/fxttool-XXXXXX",
             parent && *parent ? parent : "/tmp");
    if (!mkdtemp(program->folder)) {
        complain(job->program, "cannot make %s: %s", program->folder, strerror(errno));
        return false;
    }
    snprintf(program->path, sizeof program->path, "%s/trace.fxt", program->folder);
    children_begin();
    return true;
}

void program_close(struct program *program) {
    unlink(program->path);
    rmdir(program->folder);
    int signal_number = children_end();
    if (signal_number != 0) {
        (void)raise(signal_number);
    }
}

/* The file is new each time, as the command may have changed the last. Returns 0, or an errno. */
static int write_trace(const char *path, const struct trace *trace) {
    unlink(path);
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd < 0) {
        return errno;
    }
    int error = fxl_append_to_temporary(fd, 0, trace->bytes, trace->length);
    return close(fd) != 0 && !error ? errno : error;
}

static bool has_printed(const struct child *child, const char *text) {
    return !*text || fxl_contains(child->out.data, child->out.length, text) ||
           fxl_contains(child->err.data, child->err.length, text);
}

/* Of the signals, only an abort is announced: before another, the last line is about anything. */
static const char *message_of(struct pool *pool, const struct child *child) {
    struct fxt_bytes errors = {child->err.data, child->err.length};
    struct crash crash = read_crash(pool, errors);
    if (crash.reporter) {
        return crash.symptom.key;
    }
    return child->end == CHILD_EXITED || child->code == SIGABRT ? last_complaint(pool, errors) : "";
}

static void describe(const struct program *program, const struct child *child, char *failure) {
    if (child->end == CHILD_TIMED_OUT) {
        snprintf(failure, FAILURE_BYTES, "no end within --timeout");
        return;
    }
    struct pool pool = {0};
    const char *message = program->match ? program->match : message_of(&pool, child);
    snprintf(failure, FAILURE_BYTES, "%s %d%s%s", child->end == CHILD_EXITED ? "status" : "signal",
             child->code, *message ? ": " : "", message);
    pool_release(&pool);
}

static const char *past_plural(const char *at) {
    return at + (at[0] == 's' && !isalpha((unsigned char)at[1]));
}

/* Numbers are masked, so "N errors" must also equal "N error". */
static bool same_words(const char *first, const char *second) {
    for (;; first++, second++) {
        first = past_plural(first);
        second = past_plural(second);
        if (*first != *second || *first == '\0') {
            return *first == *second;
        }
    }
}

static enum verdict judge_child(struct program *program, struct job *job,
                                const struct child *child) {
    if (child->end == CHILD_NOT_RUN) {
        if (child->code != EINTR) {
            job_complain(job, "cannot run %s: %s", program->command[0], strerror(child->code));
        }
        return VERDICT_TROUBLE;
    }
    bool shows = !program->match || has_printed(child, program->match);
    char failure[FAILURE_BYTES];
    describe(program, child, failure);
    if (*program->failure) {
        return shows && same_words(failure, program->failure) ? VERDICT_SAME : VERDICT_OTHER;
    }
    if (!shows) {
        job_complain(job, "%s does not print '%s' for it", program->command[0], program->match);
        return VERDICT_TROUBLE;
    }
    if (child->end == CHILD_EXITED && child->code == 0 && !(program->match && *program->match)) {
        job_complain(job, "%s does not fail on it", program->command[0]);
        return VERDICT_TROUBLE;
    }
    memcpy(program->failure, failure, sizeof failure);
    return VERDICT_SAME;
}

enum verdict program_judge(struct program *program, struct job *job, const struct trace *trace) {
    int error = write_trace(program->path, trace);
    if (error) {
        job_complain(job, "cannot write %s: %s", program->path, strerror(error));
        return VERDICT_TROUBLE;
    }
    struct child_limits limits = {.ms = program->timeout_seconds * 1000,
                                  .output_bytes = UNLIMITED_OUTPUT};
    struct child child = child_run(program->command, program->path, limits);
    enum verdict verdict = judge_child(program, job, &child);
    child_release(&child);
    return verdict;
}
