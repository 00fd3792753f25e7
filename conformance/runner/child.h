/* Runs an adapter once, in a process group of its own, within limits of time and output. */
#ifndef CONFORM_CHILD_H
#define CONFORM_CHILD_H

#include "model/pool.h"

enum {
    MAX_OUTPUT_BYTES = 64 << 20, /* of both streams together */
    KEPT_ERROR_BYTES = 64 << 10  /* the end of standard error, where a crash is told */
};

enum child_end {
    CHILD_EXITED,   /* `code` is the status */
    CHILD_SIGNALED, /* `code` is the signal */
    CHILD_TIMED_OUT,
    CHILD_FLOODED,
    CHILD_NOT_RUN /* `code` is an errno; EINTR if this program was told to end */
};

struct child {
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
struct child child_run(char *const *command, const char *input_path, uint64_t timeout_ms);
void child_release(struct child *child);

#endif
