/* Decides where records go on, when one is in doubt. judge.c states how. */
#ifndef FXL_FXT_JUDGE_H
#define FXL_FXT_JUDGE_H

#include "fxt/framing/runs.h"

enum fxl_ruling {
    RULING_TAKE,   /* its size holds */
    RULING_LAST,   /* it is a record, but has an error, and no record follows where its size says */
    RULING_RESIZE, /* its content is right and its size is wrong */
    RULING_TRUNCATED,
    RULING_GAP
};

struct fxl_verdict {
    enum fxl_ruling ruling;
    struct fxl_shape shape;
    /* For a resized record, its end. For a gap, its end if `resumes`, or else how far the search
     * for that has come. A run may start inside the record before. */
    struct fxl_search search;
    bool resumes;
    bool hides_records; /* taken, as nothing is wrong, though its body reads as records */
};

/* `previous` is the offset of the record before, if that is held and has no error in its bytes, or
 * else FXL_NOWHERE. `has_error` tells of faults that need the tables. The verdict is void if the
 * view wants more. */
struct fxl_verdict fxl_judge(struct fxl_probe *probe, uint64_t previous, uint64_t offset,
                             bool has_error);

/* Whether a run that starts at `resume` is where this record would end if its size has overflowed.
 */
bool fxl_has_overflowed(uint64_t offset, uint64_t header, uint64_t resume);

#endif
