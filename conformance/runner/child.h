/* Runs an adapter once, in a process group of its own, within limits of time and output. */
#ifndef CONFORM_CHILD_H
#define CONFORM_CHILD_H

#include <poll.h>
#include <sys/types.h>

#include "model/pool.h"

enum {
    MAX_OUTPUT_BYTES = 64 << 20, /* of both streams together */
    KEPT_ERROR_BYTES = 64 << 10  /* the end of standard error, where a crash is told */
};

/* As a limit on output: there is none, and only the end of standard output is kept. */
#define UNLIMITED_OUTPUT SIZE_MAX

enum child_end {
    CHILD_EXITED,   /* `code` is the status */
    CHILD_SIGNALED, /* `code` is the signal */
    CHILD_TIMED_OUT,
    CHILD_FLOODED,
    CHILD_NOT_RUN /* `code` is an errno; EINTR if this program was told to end */
};

struct child_limits {
    uint64_t ms;
    size_t output_bytes;
};

struct child {
    struct child_limits limits;
    enum child_end end;
    int code;
    struct fxt_text_buffer out;
    struct fxt_text_buffer err;
};

/* Between these two, a signal that would end the program ends the children instead. The second
 * returns that signal, or 0, for the caller to raise once it has tidied up. */
void children_begin(void);
int children_end(void);

/* The file is standard input, and its path replaces {}. May be called from several threads. */
struct child child_run(char *const *command, const char *input_path, struct child_limits limits);
void child_release(struct child *child);

/* The same in steps, for a caller that talks to the child meanwhile. */
struct running {
    struct child child;
    pid_t pid; /* 0 if it did not start */
    struct pollfd streams[2];
    uint64_t deadline_ms;
    size_t output_bytes;
};

enum {
    MAX_OTHER_FDS = 2
};

/* `argv` and `environment` are taken as they are. */
struct running child_start(char **argv, char **environment, const char *input_path,
                           uint64_t timeout_ms);
/* Waits briefly for output, or for one of `others`. False once the child has ended or must. */
bool child_listen(struct running *running, const struct pollfd *others, size_t count, int wait_ms);
/* Waits for the end, within the limits. */
struct child child_finish(struct running *running);

#endif
