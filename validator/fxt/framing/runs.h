/* Follows sizes from record to record, and adds up the evidence. */
#ifndef FXL_FXT_RUNS_H
#define FXL_FXT_RUNS_H

#include "fxt/framing/evidence.h"

/* A record's points, with those for its time beside that of the last record. */
int fxl_own_points(const struct fxl_probe *probe, const struct fxl_shape *shape);

/* What a record's size leads to. */
struct fxl_sequel {
    bool holds;     /* records, or the end of the input */
    bool has_error; /* on the way to them, or in the record itself */
    bool at_once;   /* the very next record is sound and has evidence, or the input ends */
};

struct fxl_sequel fxl_sequel_of(struct fxl_probe *probe, const struct fxl_shape *shape,
                                bool has_error);

/* A run is a credible record, and so much evidence in the records after it that chance would hardly
 * give one in the `searched` bytes before. */
bool fxl_run_at(struct fxl_probe *probe, uint64_t offset, uint64_t searched);

/* A search, which has found no run before `at`. */
struct fxl_search {
    uint64_t origin;
    uint64_t at;
};

/* Moves on to the first run that starts before `before`, and says whether there is one. */
bool fxl_find_run(struct fxl_probe *probe, struct fxl_search *search, uint64_t before);

/* The same inside a record whose content accounts for its size, up to its `end`. Its payload may be
 * a trace, so a run counts only if it goes on past that end, or to the end of the input. */
bool fxl_find_crossing_run(struct fxl_probe *probe, struct fxl_search *search,
                           const struct fxl_shape *record);

/* The whole records that the unexplained part of a record reads as. */
struct fxl_covered {
    uint64_t too_many; /* where so many start that the size must be wrong, or FXL_NOWHERE */
    bool some;
};

struct fxl_covered fxl_covered_records(struct fxl_probe *probe, const struct fxl_shape *shape);

#endif
