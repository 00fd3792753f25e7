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

#endif
