/* Follows a record's size, to see whether records go on there. */
#ifndef FXL_FXT_SEQUEL_H
#define FXL_FXT_SEQUEL_H

#include "fxt/framing/evidence.h"

struct fxl_sequel {
    bool holds;     /* the size leads to records, or to the end of the input */
    bool has_error; /* in the record, or on the way to them */
    bool at_once;   /* the very next record is sound and has evidence, or the input ends */
    bool repeats;   /* the very next record is of its kind, with a fault of the same kind */
};

/* `faulty` tells of errors that the shape does not show. */
struct fxl_sequel fxl_sequel_of(struct fxl_probe *probe, const struct fxl_shape *shape,
                                bool faulty);

/* Whether this record and all those that a sequel could reach are flawless. */
bool fxl_is_flawless_way(struct fxl_probe *probe, const struct fxl_shape *shape);

#endif
