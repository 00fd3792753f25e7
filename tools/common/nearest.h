/* Finds what a mistyped word was meant to be. */
#ifndef TOOLS_COMMON_NEAREST_H
#define TOOLS_COMMON_NEAREST_H

#include <stddef.h>

/* Start with {.word = WORD}, then offer each candidate. */
struct nearest {
    const char *word;
    size_t length;    /* of the word; 0 means all of it */
    const char *best; /* NULL while nothing is near enough to suggest */
    size_t distance;
};

void nearest_offer(struct nearest *nearest, const char *candidate);

/* The same for a glob, and for names of any bytes, of which only the first 256 are compared. Some
 * name is always the best, however far off. Start with {.glob = GLOB}. */
struct nearest_name {
    const char *glob;
    const char *best;
    size_t best_length;
    size_t distance;
};

void nearest_offer_name(struct nearest_name *nearest, const char *name, size_t length);

#endif
