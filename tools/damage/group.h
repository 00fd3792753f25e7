/* The sources behind one column of the table. They take turns, trial by trial. */
#ifndef TOOLS_DAMAGE_GROUP_H
#define TOOLS_DAMAGE_GROUP_H

#include "damage/trial.h"

struct member {
    struct subject subject;
    char *name;
};

struct group {
    struct member *members;
    size_t count;
};

/* `name` is that of a made source, "golden", "samples" or a file. Of the golden archives and the
 * samples, those with an error are left out; there are no samples without FXTLINT_SAMPLES.
 * Returns false after a message. */
bool group_load(struct group *group, const char *program, const char *name, size_t size,
                uint64_t seed);

void group_free(struct group *group);

#endif
