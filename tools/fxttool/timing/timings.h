/* How long the slices and the async operations of each name take, in nanoseconds. */
#ifndef TOOLS_FXTTOOL_TIMINGS_H
#define TOOLS_FXTTOOL_TIMINGS_H

#include "core/map.h"
#include "fxt/timeline/durations.h"
#include "fxttool/scan.h"
#include "fxttool/timing/distribution.h"

#define TIMELINE_MEMORY_OPTION \
    { "timeline-memory", "SIZE", "limit for pairing and ordering events (default 2G)", 0 }

enum {
    DEFAULT_NAME_MEMORY = 256 << 20
};

/* One name may have a row of each kind. */
enum timing_kind {
    TIMING_SLICE,
    TIMING_ASYNC,
    TIMING_INSTANT, /* these take no time, and are only counted */
    TIMING_KIND_COUNT
};

struct timing {
    struct fxt_bytes name;
    enum timing_kind kind;
    fxl_label label;
    uint64_t self; /* of slices */
    struct distribution durations;
};

/* What a caller remembers of a name, to spare timings_add the look-up. Start with zeros. */
struct timing_labels {
    fxl_label of[TIMING_INSTANT];
};

/* And of a thread. */
struct timing_thread {
    struct fxl_ordered_track *track;
};

/* Must stay at one address. */
struct timings {
    struct fxl_budget name_budget;
    struct fxl_budget timeline_budget;
    struct fxl_durations durations;
    struct fxl_map by_name;
    /* By label. After timings_finish: those that are not empty, the largest total first. */
    struct timing **rows;
    size_t row_count;
    size_t row_capacity;
    struct timing other; /* those whose name is undefined, or came when the table was full */
    uint64_t unfinished; /* begins without an end */
    bool counts_instants;
    bool full;   /* some names are among the others */
    bool failed; /* there are no figures */
};

void timings_start(struct timings *timings, uint64_t name_memory, uint64_t timeline_memory);
void timings_free(struct timings *timings);

/* The first pass, for a caller that wants nothing else from it. False as for scan_pass. */
bool timings_pass(struct timings *timings, struct scan *scan);

/* Reads the trace again if it is out of order. If that or the memory fails, it says why and
 * returns false. */
bool timings_finish(struct timings *timings, struct scan *scan);

/* NULL if the trace has none. */
const struct timing *timings_find(const struct timings *timings, enum timing_kind kind,
                                  struct fxt_bytes name);

#endif
