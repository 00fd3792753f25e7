#include "fuzz/long_lived.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/system.h"
#include "runner/files.h"

#define OFFER "FXTCONFORM_LONG_LIVED=1"
#define GREETING "fxtconform long-lived 1"

extern char **environ; /* NOLINT(readability-redundant-declaration): only some headers have it */

enum {
    INPUTS_PER_PROCESS = 10000, /* so that a leak cannot grow without end */
    START_MS = 60000,
    LOOK_MS = 20
};

struct long_lived new_long_lived(struct pool *pool, char **command, const char *folder,
                                 const char *suffix) {
    size_t count = 0;
    while (environ[count]) {
        count++;
    }
    struct long_lived adapter = {.command = command,
                                 .environment = pool_take(pool, (count + 2) * sizeof(char *)),
                                 .fifo_path = pool_format(pool, "%s/requests", folder),
                                 .input_path = pool_format(pool, "%s/input.%s", folder, suffix),
                                 .output_path = pool_format(pool, "%s/output", folder),
                                 .fifo_ends = {-1, -1}};
    adapter.environment[0] = pool_format(pool, OFFER);
    memcpy((void *)(adapter.environment + 1), (void *)environ, count * sizeof(char *));
    adapter.request = pool_format(pool, "%s\n%s\n", adapter.input_path, adapter.output_path);
    return adapter;
}

static bool is_only_line(const struct fxt_text_buffer *output, const char *text) {
    struct fxt_bytes rest = {output->data, output->length};
    struct fxt_bytes line;
    return next_line(&rest, &line) && rest.length == 0 && line.length == strlen(text) &&
           memcmp(line.data, text, line.length) == 0;
}

bool offers_long_life(struct long_lived *adapter, uint64_t timeout_ms) {
    struct running running =
        child_start(adapter->command, adapter->environment, "/dev/null", timeout_ms);
    struct child child = child_finish(&running);
    bool greets = is_only_line(&child.out, GREETING);
    child_release(&child);
    return greets;
}

void long_lived_stop(struct long_lived *adapter) {
    if (adapter->running.pid != 0) {
        adapter->running.deadline_ms = 0;
        struct child child = child_finish(&adapter->running);
        child_release(&child);
    }
    adapter->running = (struct running){0};
    adapter->inputs = 0;
    close_fd(&adapter->fifo_ends[0]);
    close_fd(&adapter->fifo_ends[1]);
}

static bool has_flooded(const struct long_lived *adapter) {
    struct stat status;
    return stat(adapter->output_path, &status) == 0 &&
           (uint64_t)status.st_size > adapter->running.child.limits.output_bytes;
}

/* Waits for a whole line. If none comes, the child's `end` says why. */
static bool await_line(struct long_lived *adapter) {
    struct running *running = &adapter->running;
    const struct fxt_text_buffer *out = &running->child.out;
    while (out->length == 0 || out->data[out->length - 1] != '\n') {
        if (!child_listen(running, &(struct pollfd){.fd = -1}, 1, LOOK_MS)) {
            return out->length > 0 && out->data[out->length - 1] == '\n';
        }
        if (has_flooded(adapter)) {
            running->child.end = CHILD_FLOODED;
            return false;
        }
    }
    return true;
}

/* The runner holds both ends of the FIFO, so neither side waits to open it. */
static bool start(struct long_lived *adapter) {
    unlink(adapter->fifo_path);
    if (mkfifo(adapter->fifo_path, 0600) != 0) {
        return false;
    }
    adapter->fifo_ends[0] = open(adapter->fifo_path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    adapter->fifo_ends[1] = open(adapter->fifo_path, O_WRONLY | O_NONBLOCK | O_CLOEXEC);
    if (adapter->fifo_ends[1] < 0) {
        return false;
    }
    adapter->running =
        child_start(adapter->command, adapter->environment, adapter->fifo_path, START_MS);
    return await_line(adapter) && is_only_line(&adapter->running.child.out, GREETING);
}

static bool read_answer(struct long_lived *adapter, struct child *child) {
    struct child *process = &adapter->running.child;
    const char status[] = {(char)process->out.data[0], '\0'};
    struct pool pool = {0};
    struct fxt_bytes output;
    bool answered =
        strchr("013", status[0]) && is_only_line(&process->out, status) &&
        pool_read_file(&pool, adapter->output_path, process->limits.output_bytes, &output);
    if (answered) {
        *child = (struct child){.limits = process->limits, .code = status[0] - '0'};
        buffer_add(&child->out, output.data, output.length);
        child->err = process->err;
        process->err = (struct fxt_text_buffer){0};
    }
    pool_release(&pool);
    return answered;
}

bool long_lived_run(struct long_lived *adapter, const struct fxt_text_buffer *input,
                    struct child_limits limits, struct child *child) {
    struct running *running = &adapter->running;
    size_t length = strlen(adapter->request);
    bool done = false;
    unlink(adapter->input_path);
    unlink(adapter->output_path);
    if (put_file(adapter->input_path, input) == 0 && (running->pid != 0 || start(adapter))) {
        running->child.out.length = running->child.err.length = running->output_bytes = 0;
        running->child.limits = limits;
        running->deadline_ms = now_ms() + limits.ms;
        if (write(adapter->fifo_ends[1], adapter->request, length) == (ssize_t)length &&
            await_line(adapter)) {
            done = read_answer(adapter, child);
        } else if (running->child.end == CHILD_TIMED_OUT || running->child.end == CHILD_FLOODED) {
            *child = (struct child){.limits = limits, .end = running->child.end};
            long_lived_stop(adapter);
            return true;
        }
    }
    if (!done || ++adapter->inputs == INPUTS_PER_PROCESS) {
        long_lived_stop(adapter);
    }
    return done;
}
