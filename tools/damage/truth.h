/* What a damaged input still holds of its sources' records. oracle.h explains the terms. */
#ifndef TOOLS_DAMAGE_TRUTH_H
#define TOOLS_DAMAGE_TRUTH_H

#include "damage/damaged.h"

/* Records that are neighbours in their source and in the input. */
struct stretch {
    const struct source *source;
    uint8_t *kept; /* for each record of the source; zeros, for the oracle to set */
    size_t first;
    size_t end;
    size_t shift; /* from an offset in the source to one in the input; it may wrap */
    bool untouched;
    bool doubtful;
};

struct torn;

struct truth {
    const struct damaged *damaged;
    struct fxt_bytes input;
    uint8_t *kept[ORIGIN_FOREIGN];
    struct stretch
        stretches[3 * MOST_PIECES + 1]; /* in the input's order; an empty one ends them */
    size_t count;
    struct torn *torn;
    size_t torn_count;
};

void truth_find(struct truth *truth, const struct damaged *damaged, struct fxt_bytes input);
void truth_free(struct truth *truth);

/* Whether these bytes are part of a torn long record that no longer encloses them. */
bool is_from_loose_payload(const struct truth *truth, struct fxt_bytes record);

/* Whether this byte of the input lies within the stated size of a torn long record. */
bool is_swallowed(const struct truth *truth, size_t at);

#endif
