/* The events that break one rule. All are counted, and those to be shown are kept. */
#ifndef TOOLS_FXTLINT_EXPECTATIONS_BREACHES_H
#define TOOLS_FXTLINT_EXPECTATIONS_BREACHES_H

#include "core/map.h"

struct breach {
    uint64_t offset; /* or another number that grows through the trace */
    uint64_t time_ns;
    uint64_t duration_ns;
    uint64_t pid;
    uint64_t tid_or_id; /* the id of an async slice, which has no thread */
    uint32_t name;      /* its position */
    uint8_t type;
};

struct tally {
    uint64_t count;
    struct breach worst; /* the longest, and of those the first */
};

struct breaches {
    uint64_t count;
    uint64_t most_shown; /* 0: all */
    struct fxl_map tallies;
    struct breach *kept;
    size_t kept_count;
    size_t kept_capacity;
};

void breaches_start(struct breaches *breaches, uint64_t most_shown, struct fxl_budget *budget);

/* Leaves it empty, and ready for more. */
void breaches_clear(struct breaches *breaches);

/* Both return false without memory. The second leaves in `kept` those to be shown, in the order of
 * the trace. Each name's worst goes before any second one, so that no name hides another. */
bool breaches_add(struct breaches *breaches, const struct breach *breach);
bool breaches_choose(struct breaches *breaches);

/* For a name that has a breach. */
const struct tally *breaches_tally(const struct breaches *breaches, uint32_t name);

#endif
