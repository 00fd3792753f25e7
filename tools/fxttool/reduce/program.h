/* Runs the user's command on a trace, and tells whether it fails as it did on the input. */
#ifndef TOOLS_FXTTOOL_REDUCE_PROGRAM_H
#define TOOLS_FXTTOOL_REDUCE_PROGRAM_H

#include "fxttool/reduce/trace.h"

enum {
    PROGRAM_PATH_BYTES = 4096,
    FAILURE_BYTES = 512
};

/* Start with the first three members. */
struct program {
    char **command;
    const char *match; /* stands in for the comparison of messages; or NULL */
    uint64_t timeout_seconds;
    char folder[PROGRAM_PATH_BYTES];
    char path[PROGRAM_PATH_BYTES + 16];
    char failure[FAILURE_BYTES]; /* how the first run failed, such as "signal 11" */
};

enum verdict {
    VERDICT_SAME,
    VERDICT_OTHER,
    VERDICT_TROUBLE /* printed, unless a signal is ending the program */
};

/* If it succeeds, end with program_close, which raises any signal that came meanwhile. */
bool program_open(struct program *program, struct job *job);
void program_close(struct program *program);

/* The first run sets the failure, and is trouble if there is none. */
enum verdict program_judge(struct program *program, struct job *job, const struct trace *trace);

#endif
