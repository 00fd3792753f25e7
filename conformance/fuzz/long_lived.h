/* One adapter process that takes many inputs (docs/adapter-protocol.md). Call between
 * children_begin and children_end. */
#ifndef CONFORM_FUZZ_LONG_LIVED_H
#define CONFORM_FUZZ_LONG_LIVED_H

#include "runner/child.h"

/* Must not move while its process runs. */
struct long_lived {
    char **command;
    char **environment;
    const char *fifo_path;
    const char *input_path;
    const char *output_path;
    const char *request;
    struct running running;
    int fifo_ends[2];
    unsigned inputs; /* that this process has taken */
};

/* Its files go into `folder`. No process starts before the first input. */
struct long_lived new_long_lived(struct pool *pool, char **command, const char *folder,
                                 const char *suffix);

/* Whether the adapter greets when it is offered the mode. */
bool offers_long_life(struct long_lived *adapter, uint64_t timeout_ms);

/* Fills in `child` as if a process had run for this input alone. False, with nothing to release,
 * if the process ended or broke the protocol: only a fresh one can tell what the input does. */
bool long_lived_run(struct long_lived *adapter, const struct fxt_text_buffer *input,
                    struct child_limits limits, struct child *child);

void long_lived_stop(struct long_lived *adapter);

#endif
