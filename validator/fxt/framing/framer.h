/* Cuts the input into records and gaps. */
#ifndef FXL_FXT_FRAMER_H
#define FXL_FXT_FRAMER_H

#include "fxt/framing/judge.h"

enum fxl_stage {
    STAGE_START, /* the byte order is not known yet */
    STAGE_RECORDS,
    STAGE_REST, /* inside a huge record */
    STAGE_ZEROS,
    STAGE_SEEKING, /* for the next run of records */
    STAGE_GAP_ENDS,
    STAGE_DONE /* no further byte matters */
};

struct fxl_framer {
    struct fxl_framing framing;
    enum fxl_stage stage;
    uint64_t at;       /* the first byte not dealt with */
    bool deliberating; /* it waits to judge framing, not just for the rest of a record */
    bool may_be_empty; /* the input's container is at fault, which explains an empty input */
    struct fxl_gap gap;
    struct fxl_huge_record huge;
    bool huge_is_believable;
};

/* Starts a pass. */
void fxl_framer_start(struct fxl_framer *framer);

/* Gives the next step without moving past it. A record is examined into `decoded`. */
struct fxl_step fxl_next_step(struct fxl_framer *framer, struct fxl_decoded *decoded);
void fxl_move_past(struct fxl_framer *framer, const struct fxl_step *step);

/* Moves past records that the accept path has taken. `last` counts from their start. */
void fxl_move_past_accepted(struct fxl_framer *framer, size_t bytes, size_t last);

static inline struct fxl_view *fxl_view_of(struct fxl_framer *framer) {
    return &framer->framing.probe.view;
}

/* For start.c. */
struct fxl_step fxl_first_step(struct fxl_framer *framer, struct fxl_decoded *decoded);
struct fxl_step fxl_record_step(const struct fxl_decoded *decoded, enum fxl_standing standing);
struct fxl_step fxl_gap_step(struct fxl_framer *framer, uint64_t end);
struct fxl_step fxl_truncation_step(struct fxl_framer *framer, const struct fxl_shape *shape);

#endif
