/* Cuts the input into records and gaps. */
#ifndef FXL_FXT_FRAMER_H
#define FXL_FXT_FRAMER_H

#include "fxt/framing/runs.h"
#include "fxt/framing/step.h"

enum fxl_stage {
    STAGE_START, /* the byte order is not known yet */
    STAGE_RECORDS,
    STAGE_REST, /* inside a huge record */
    STAGE_ZEROS,
    STAGE_SEEKING,    /* for the next run of records */
    STAGE_DISCARDING, /* all that is left */
    STAGE_DONE        /* no further byte matters */
};

/* What starts afresh for a second pass. */
struct fxl_framer_pass {
    enum fxl_stage stage;
    uint64_t at;       /* the first byte not dealt with */
    bool deliberating; /* it waits to judge framing, not just for the rest of a record */
    bool has_started;  /* the byte order is known */
    unsigned damages;  /* counted only up to EARLY_DAMAGES */
    struct fxl_header_at previous; /* the record that ends at `at` */
    bool previous_is_held;         /* its bytes stay in view, since a run may start in them */
    bool previous_was_faulty;
    bool previous_overran;
    struct fxl_header_at last_blob;
    struct fxl_search search;
    struct fxl_gap gap;
    struct fxl_huge_record huge;
};

struct fxl_framer {
    struct fxl_framer_pass pass;
    struct fxl_probe probe;
    bool searches_all; /* for the first record, and not only one window */
    bool may_be_empty; /* the input's container is at fault, which explains an empty input */
    bool interrupted;  /* the view is final because bytes are missing after it */
};

/* Starts a pass. */
void fxl_framer_start(struct fxl_framer *framer);

/* After an interruption: looks for records in the bytes from `offset`. */
void fxl_framer_resume(struct fxl_framer *framer, uint64_t offset);

/* Gives the next step without moving past it. A record is examined into `decoded`. */
struct fxl_step fxl_next_step(struct fxl_framer *framer, struct fxl_decoded *decoded);
void fxl_move_past(struct fxl_framer *framer, const struct fxl_step *step);

/* Moves past records that the accept path has taken. `last` counts from their start. */
void fxl_move_past_accepted(struct fxl_framer *framer, size_t bytes, size_t last);

/* The first byte that the next view must have. */
static inline uint64_t fxl_first_needed(const struct fxl_framer *framer) {
    return framer->pass.previous_is_held ? framer->pass.previous.offset : framer->pass.at;
}

#endif
