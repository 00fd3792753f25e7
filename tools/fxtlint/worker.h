/* Checks a file in a process of its own. What it prints waits in a pipe, and it waits when that is
 * full, so nothing piles up in memory. */
#ifndef TOOLS_FXTLINT_WORKER_H
#define TOOLS_FXTLINT_WORKER_H

#include <sys/types.h>

#include "check.h"

struct worker {
    char *path;
    pid_t pid;      /* 0 once it has ended */
    int output_fd;  /* -1 once it is read to its end */
    int outcome_fd; /* readable when the worker ends; -1 after that */
    bool printed;   /* some of its output has been passed on */
    bool lost;      /* it ended without an outcome, so its output is not whole */
    struct check_outcome outcome;
};

/* `others` are the workers that exist. Returns false if the system has no room for one more. */
bool worker_start(struct worker *worker, const struct checker *checker,
                  const struct check_order *order, const struct worker *others, size_t count);

/* Call when `outcome_fd` is readable. */
void worker_collect(struct worker *worker);

/* Ends the worker if it still runs. */
void worker_release(struct worker *worker);

#endif
