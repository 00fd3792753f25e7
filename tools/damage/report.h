/* The worst of many trials, as lines or as a table; and one trial in full. */
#ifndef TOOLS_DAMAGE_REPORT_H
#define TOOLS_DAMAGE_REPORT_H

#include "damage/trial.h"

struct worst {
    size_t count;
    uint64_t trial;
};

/* The trials of one harm on one source. */
struct tally {
    uint64_t trials;
    uint64_t within_limits;
    struct worst records[FATES];
    struct worst hidden;
    struct worst two_verdicts; /* how many trials, and the first */
    struct worst stopped;      /* likewise */
};

struct column {
    const char *source;
    struct tally tallies[HARMS];
};

/* `result` is NULL for a trial in which the parser or recovery stopped. */
void tally_add(struct tally *tally, uint64_t trial, const struct result *result,
               struct limits limits);
bool tally_passes(const struct tally *tally);

void print_heading(void);
void print_tally(const char *source, enum harm harm, const struct tally *tally);
void print_markdown(const struct column *columns, size_t count);

void print_pieces(const struct damaged *damaged);
void print_miss(void *context, const struct miss *miss);

#endif
