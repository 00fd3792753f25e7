/* What only a person at a terminal gets: colour, and a progress line. */
#ifndef TOOLS_COMMON_TERMINAL_H
#define TOOLS_COMMON_TERMINAL_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "common/program.h"

/* Escape sequences, all empty when there is no colour. */
struct palette {
    const char *bold;
    const char *dim;
    const char *red;
    const char *yellow;
    const char *green;
    const char *cyan;
    const char *reset;
};

/* Colour on a terminal that is not "dumb", unless NO_COLOR is set and not empty. */
const struct palette *palette_for(FILE *stream);

/* One line on standard error. It appears only on a terminal, once a job has taken half a second.
 * All zeros is a progress line that never appears. */
struct progress {
    bool enabled;
    bool visible;
    uint64_t due_ms;
};

void progress_start(struct progress *progress);

/* In bytes; `total` is 0 if it is not known. Cheap enough to call for each buffer. */
void progress_update(struct progress *progress, const char *label, uint64_t done, uint64_t total);

/* The same for a job that does not count bytes. The text must be safe to print. */
void progress_say(struct progress *progress, const char *format, ...) PRINTF_LIKE(2, 3);

/* Call before printing anything else, and at the end. */
void progress_clear(struct progress *progress);

#endif
