/* Searches for the place where records go on. */
#ifndef FXL_FXT_RUNS_H
#define FXL_FXT_RUNS_H

#include "fxt/framing/evidence.h"

/* A run is a credible record, and so much evidence in the records after it that chance would hardly
 * give one in the `searched` bytes before. */
bool fxl_run_at(struct fxl_probe *probe, uint64_t offset, uint64_t searched);

/* Records that are read a few bytes out of line can pass for others. Gives a run that starts inside
 * this record and has more evidence than the reading from here, or FXL_NOWHERE. */
uint64_t fxl_better_run_inside(struct fxl_probe *probe, const struct fxl_shape *shape);

/* A search, which has found no run before `at`. */
struct fxl_search {
    uint64_t origin; /* where records would go on if no more than is known were lost */
    uint64_t at;
};

/* Moves on to the first run that starts before `before`, and says whether there is one. */
bool fxl_find_run(struct fxl_probe *probe, struct fxl_search *search, uint64_t before);

/* The same inside a record whose content accounts for its size, up to its `end`. Its payload may be
 * a trace, so a run counts only if it goes on past that end, or to the end of the input. */
bool fxl_find_crossing_run(struct fxl_probe *probe, struct fxl_search *search,
                           const struct fxl_shape *record);

#endif
