/* Spends the few annotations that GitHub keeps on different rules and files. */
#ifndef TOOLS_FXTLINT_GITHUB_ANNOTATIONS_H
#define TOOLS_FXTLINT_GITHUB_ANNOTATIONS_H

#include "github/digest.h"

struct annotation {
    char *line; /* NULL for a free place */
    struct entry entry;
    size_t file;
    uint64_t serial;
};

/* The best of each rule, which are all that can be chosen. Start with zeros. */
struct annotations {
    struct annotation best[MOST_RULES + 1][MOST_ANNOTATIONS];
    uint64_t offered;
};

/* In the order of the report. Returns false without memory. */
bool annotations_offer(struct annotations *annotations, struct entry entry, size_t file,
                       const char *line);

/* Returns how many it has written. */
size_t annotations_write(const struct annotations *annotations, FILE *stream);

void annotations_free(struct annotations *annotations);

#endif
