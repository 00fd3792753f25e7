/* Decides which records are kept. */
#ifndef TOOLS_FXTTOOL_CUT_DECIDE_H
#define TOOLS_FXTTOOL_CUT_DECIDE_H

#include "fxt/timeline/spans.h"
#include "fxttool/cut/flows.h"

struct decider {
    struct cut *cut;
    struct fxl_spans spans;
    struct fxl_map states;
    struct fxl_map early_instants; /* by the positions of the async begin and of the instant */
    struct flows flows;
};

/* What holds of the decisions that were made during the survey. */
enum guess {
    GUESS_RIGHT,
    GUESS_WRONG_FATES, /* but the begins and ends were right */
    GUESS_WRONG_EVENTS /* their times, or which are chosen */
};

/* A function that fails has printed why. */
void decider_start(struct decider *decider, struct cut *cut);
void decider_free(struct decider *decider);

/* For the current record of a pass, which is sound and has a time. */
bool decider_take(struct decider *decider, const struct fxt_record *record);

/* After the survey: makes the passes that are still needed. */
bool decider_finish(struct decider *decider, enum guess guess);

/* All of the above, for a window that was known before the first pass. */
bool decide_afresh(struct cut *cut);

#endif
