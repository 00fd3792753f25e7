/* Two traces, name by name. */
#ifndef TOOLS_FXTTOOL_DIFF_H
#define TOOLS_FXTTOOL_DIFF_H

#include "fxttool/timing/timings.h"

/* PERCENT is read in thousandths. */
enum {
    PER_PERCENT = 1000
};

struct limit {
    bool given;
    uint64_t increase; /* of the median, in thousandths of a percent */
    uint64_t min_count;
    uint64_t min_ns;
};

enum verdict {
    VERDICT_NONE, /* there is no limit, or the name is of instants */
    VERDICT_ADDED,
    VERDICT_REMOVED,
    VERDICT_WITHIN,
    /* In the rest, the median rose by more than the limit. */
    VERDICT_FEW,
    VERDICT_SHORT,
    VERDICT_NOISY,
    VERDICT_SLOWER,
    VERDICT_COUNT
};

/* A trace that lacks the name has a row of zeros. */
struct change {
    const struct timing *named; /* one of the two that is not that */
    const struct timing *before;
    const struct timing *after;
    enum verdict verdict;
};

/* Start with the first group of members. */
struct diff {
    const struct timings *before;
    const struct timings *after;
    struct limit limit;
    uint64_t top;    /* 0 for all */
    uint64_t errors; /* of both traces */

    struct change *changes; /* the largest change of the total first */
    size_t count;
    size_t verdicts[VERDICT_COUNT];
    size_t judged;  /* the names that have enough durations, and long enough ones, to fail */
    bool unrelated; /* OLD has durations, and NEW has none under any of their names */
};

/* False without memory. Free `changes` afterwards. */
bool diff_compare(struct diff *diff);

static inline bool diff_fails(const struct diff *diff) {
    return diff->limit.given &&
           (diff->errors > 0 || diff->unrelated || diff->verdicts[VERDICT_SLOWER] > 0);
}

/* A name that fails is shown even past the top. */
static inline bool diff_shows(const struct diff *diff, size_t position) {
    return diff->top == 0 || position < diff->top ||
           diff->changes[position].verdict == VERDICT_SLOWER;
}

void diff_print_table(const struct diff *diff, FILE *stream, bool markdown);
void diff_print_json(const struct diff *diff, FILE *stream);

/* One sentence on the outcome, for a diff with a limit. */
struct conclusion {
    char text[256];
};

struct conclusion diff_conclusion(const struct diff *diff);

#endif
