/* The rules on pairing and nesting, which judge events in time order. While events are judged as
 * they come, faults are held back, since a later event may belong before them. */
#ifndef FXL_FXT_TIMELINE_H
#define FXL_FXT_TIMELINE_H

#include "core/reporter.h"
#include "fxt/decode/tables.h"
#include "fxt/rules.h"
#include "fxt/timeline/ids.h"
#include "fxt/timeline/labels.h"
#include "fxt/timeline/tracks.h"
#include "fxt/timeline/window.h"

enum {
    FXL_MAX_HELD_FAULTS = 16384,
    /* 16 MiB of events, which a sorted trace that starts inside a span has to pay too. */
    FXL_LONGEST_PRELUDE = 1 << 19
};

/* A flow event outside any duration, unless a complete event of the same time is still to come. */
struct fxl_waiting_flow {
    struct fxl_track *track;
    uint64_t id;
    struct fxl_origin origin;
    unsigned type;
};

struct fxl_timeline_fault {
    struct fxl_origin origin;
    enum fxl_rule rule;
    unsigned type;
    bool in_ns;
    bool with_span; /* an overlap that depends on how begins and ends pair */
    bool at_edge;   /* the partner may lie before the trace or after it */
    uint64_t pid;
    uint64_t tid;
    uint64_t id;
    uint64_t start;
    uint64_t end;
    uint64_t other_offset;
    uint64_t other_end;
};

/* Which events may be missing, so that those without a partner are no fault of their own. */
enum fxl_loss {
    LOSS_SPANS = 1,
    LOSS_SLICES = 2,
    LOSS_ASYNC = 4,
    LOSS_FLOWS = 8,
    LOSS_ALL = 15
};

/* What becomes of the current provider's events, as far as that is known beforehand. */
enum fxl_route {
    ROUTE_ADMIT, /* their ticks may need converting, or the window has to see them */
    ROUTE_JUDGE,
    ROUTE_COLLECT,
    ROUTE_IGNORE
};

struct fxl_timeline {
    struct fxl_order order; /* a second tick rate ends its prelude */
    enum fxl_route route;
    bool final;      /* no later event can undo a fault */
    bool overflowed; /* there were more faults than can be held */
    bool in_ns;      /* rates differ; until then times stay in ticks, which lose no precision */
    bool silent;     /* it only tracks what is open, and labels mean nothing to it */
    bool windowed;   /* what the edges explain is no fault */
    unsigned losses;
    uint64_t rate; /* of the events so far; 0 before the first */
    struct fxl_budget budget;
    const struct fxl_tables *tables;
    struct fxl_reporter *reporter;

    struct fxl_track *by_index[FXT_MAX_THREAD_INDEX + 1]; /* a cache, for the current provider */
    struct fxl_tracks tracks; /* while judging, only those with something open need stay */
    struct fxl_track idle;    /* stands in for every thread while nothing is judged or collected */

    struct fxl_id_set async;
    struct fxl_id_set flows;
    struct fxl_waiting_flow *waiting;
    size_t waiting_count;
    size_t waiting_capacity;
    uint64_t waiting_since;
    struct fxl_timeline_fault *held;
    size_t held_count;
    size_t held_capacity;
    struct fxl_labels labels;
    struct fxl_window window;
};

void fxl_timeline_start(struct fxl_timeline *timeline, enum fxl_order_mode mode);
void fxl_timeline_free(struct fxl_timeline *timeline);

/* Call when the current provider, its rate or its thread table changes. */
void fxl_timeline_refresh(struct fxl_timeline *timeline);

/* Never NULL, and valid until the next call. */
struct fxl_track *fxl_timeline_track(struct fxl_timeline *timeline, uint64_t pid, uint64_t tid);

/* Call at the end of the first pass, before the next two. */
void fxl_timeline_end_prelude(struct fxl_timeline *timeline);
bool fxl_timeline_needs_second_pass(const struct fxl_timeline *timeline);
void fxl_timeline_rewind(struct fxl_timeline *timeline);

/* Reports what is held or still open, which stays in place. `excuse` says why a second pass fell
 * short, or is NULL. */
void fxl_timeline_finish(struct fxl_timeline *timeline, const char *excuse);

#endif
