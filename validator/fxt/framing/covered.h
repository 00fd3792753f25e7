/* Counts the whole records that the unexplained part of a record reads as. It asks no table, so
 * that no repair by recovery changes the answer. */
#ifndef FXL_FXT_COVERED_H
#define FXL_FXT_COVERED_H

#include "fxt/framing/evidence.h"

struct fxl_covered {
    uint64_t too_many; /* where so many start that the size must be wrong, or FXL_NOWHERE */
    bool some;
    bool any;
};

/* What such padding may cover depends on the time before it, so it is judged only in its turn. */
static inline bool fxl_is_short_padding(const struct fxl_shape *shape) {
    return shape->layout == LAYOUT_PADDING &&
           shape->end - shape->offset <= FXL_SMALL_WORDS * FXT_WORD_BYTES;
}

struct fxl_covered fxl_covered_records(struct fxl_probe *probe, const struct fxl_shape *shape);

/* Other data can read as the header of a blob or a backtrace, whose length then reaches over the
 * damage. Such a payload ends with records that are in time with the next. A blob that starts with
 * a record too holds a trace. */
bool fxl_payload_covers_records(struct fxl_probe *probe, const struct fxl_shape *shape);

#endif
