/* Decides what to make of a record whose content does not confirm its size. */
#ifndef FXL_FXT_JUDGE_H
#define FXL_FXT_JUDGE_H

#include "fxt/framing/probe.h"
#include "fxt/framing/step.h"

/* What a size field loses when it overflows. */
#define FXL_OVERFLOW_BYTES ((uint64_t)(FXT_MAX_RECORD_WORDS + 1) * FXT_WORD_BYTES)

enum fxl_ruling {
    RULING_TAKE,     /* the size holds */
    RULING_RESIZE,   /* the content is right and the size is wrong */
    RULING_SUSPECT,  /* it is a record, but no record follows where its size says */
    RULING_GARBAGE,  /* it is no record */
    RULING_SIZELESS, /* a header of size 0, with no telling where it ends */
    RULING_ZEROS,
    RULING_TRUNCATED
};

struct fxl_verdict {
    enum fxl_ruling ruling;
    struct fxl_shape shape;
    uint64_t resume; /* where records go on, or FXL_NOWHERE if that must be searched for */
    struct fxl_header_at suspect; /* for garbage, the record whose size led there */
    bool hides_records;           /* taken, as nothing is wrong, though its body reads as records */
};

struct fxl_framing {
    struct fxl_probe probe;
    struct fxl_header_at previous; /* the record that ends where the next should start */
    struct fxl_header_at last_blob;
    uint64_t trusted_until; /* sizes before this were followed once, and hold */
    bool salvage;           /* an unassigned type that hides records counts as damage */
};

/* `has_error` tells of faults that need the tables, which the probe does not look for. The verdict
 * is void if the view wants more, and so are the changes to `trusted_until` and `probe.search`. */
struct fxl_verdict fxl_judge(struct fxl_framing *framing, uint64_t offset, bool has_error);

#endif
