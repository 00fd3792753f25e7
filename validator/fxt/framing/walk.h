/* Follows the sizes from a doubtful record, and looks for the records that they step over. */
#ifndef FXL_FXT_WALK_H
#define FXL_FXT_WALK_H

#include "fxt/framing/probe.h"

enum {
    /* The last words of a real record can pass for one record, but not for several. */
    FXL_LOOKALIKE_BYTES = 32
};

struct fxl_walk {
    bool has_error;
    bool lost;
    uint64_t end;
};

struct fxl_walk fxl_walk_from(struct fxl_probe *probe, struct fxl_shape shape, bool has_error);

/* The view holds all before `target`. */
bool fxl_sizes_lead_to(struct fxl_probe *probe, uint64_t offset, uint64_t target);

/* A run that starts in the part of the record that its fields do not explain, or FXL_NOWHERE. */
uint64_t fxl_hidden_run(struct fxl_probe *probe, const struct fxl_shape *shape);

/* A whole run inside a record of unassigned type, or FXL_NOWHERE. */
uint64_t fxl_run_in_unassigned(struct fxl_probe *probe, const struct fxl_shape *shape);

/* For a huge record. What follows it lies past the window, so it is judged on its start. */
bool fxl_is_giant_noise(struct fxl_probe *probe, const struct fxl_shape *shape);

#endif
