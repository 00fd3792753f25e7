/* The known-failures file: one case name a line, and comments after #. A comment that opens with
 * the message of the failure holds the entry to that kind of failure. */
#ifndef CONFORM_KNOWN_H
#define CONFORM_KNOWN_H

#include "runner/grading/grade.h"

struct known_line {
    struct fxt_bytes text;
    const char *name;  /* empty on a line without one */
    const char *stale; /* why it no longer belongs, or NULL */
    const char *comment;
    enum failure_kind kind;      /* FAILURE_KIND_COUNT accepts any */
    const struct result *result; /* if its case was run */
};

struct known {
    struct known_line *lines;
    size_t count;
};

/* Marks the names that are no case as stale. Prints why if it fails. */
bool known_read(struct known *known, struct settings *settings, const struct catalog *catalog);

/* Marks the result as known if it is listed and has not become worse, and its lines as stale unless
 * it is a failure. */
void known_match(struct known *known, struct result *result);

/* Keeps the lines that are not stale, renews the messages of those whose kind has changed, and adds
 * the new failures. Prints why if it fails. */
bool known_write(const struct known *known, const char *path, const struct result *results,
                 size_t count);

#endif
