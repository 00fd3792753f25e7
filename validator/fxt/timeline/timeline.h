/* Pairs begins with ends and checks nesting, as if the events were stably sorted by time.
 *
 * Most unsorted traces show it early, so the first events, the prelude, are only collected. If they
 * are out of order, collecting goes on, and all are sorted and judged at the end. Otherwise events
 * are judged as they come, and faults are held back, since a later event may belong before them. If
 * one does, a second pass collects the events. */
#ifndef FXL_FXT_TIMELINE_H
#define FXL_FXT_TIMELINE_H

#include "core/reporter.h"
#include "fxt/decode/tables.h"
#include "fxt/rules.h"
#include "fxt/timeline/labels.h"

enum {
    FXL_MAX_HELD_FAULTS = 16384,
    FXL_PRELUDE_EVENTS = 8192
};

/* Where an event is, and enough to name it in a finding. */
struct fxl_origin {
    uint64_t offset;
    fxl_label label;
};

/* A duration that has begun. */
struct fxl_span {
    uint64_t start;
    fxl_label label;
    bool enclosed; /* by a complete event, of which the last two tell */
    uint64_t offset;
    uint64_t outer_end; /* the span must not end after it */
    uint64_t outer_offset;
};

/* A complete event that has started and may not have ended. */
struct fxl_slice {
    uint64_t start;
    uint64_t end;
    struct fxl_origin origin;
};

/* What is open on one thread. */
struct fxl_track {
    uint64_t pid;
    uint64_t tid;
    struct fxl_span *spans; /* none past `depth` is enclosed */
    size_t depth;
    size_t span_capacity;
    size_t enclosed_spans;
    size_t plain_capacity; /* that of `spans`, or 0 while a complete event may bear on them */
    /* Nested, the innermost last, up to `older`. Those after it share the latest start, in no
     * order: a parent that is written when it ends follows its children. */
    struct fxl_slice *slices;
    size_t slice_count;
    size_t slice_capacity;
    size_t older;
    uint64_t reach; /* the latest end of any complete event so far */
    bool has_reach;
    uint64_t blamed_offset; /* of the complete event that a span last overlapped, plus 1 */
    size_t waiting_flows;
    uint32_t position;
    struct fxl_track *next_in_bucket;
};

#define FXL_FREE_ITEM UINT64_MAX /* in place of an open id's offset */

/* An async operation or a flow that has begun. Links are positions; 0 is none. */
struct fxl_open_id {
    uint64_t id;
    uint64_t offset;
    fxl_label label;
    uint32_t next;
};

struct fxl_id_set {
    struct fxl_open_id *items;
    size_t item_count; /* with the free ones, and the unused first */
    size_t item_capacity;
    uint32_t free;
    uint32_t *buckets;
    unsigned shift; /* 64 less the logarithm of the bucket count */
};

/* An event kept for later: 32 bytes, as there may be tens of millions. */
struct fxl_mark {
    uint64_t time;
    uint64_t value; /* the end time or the id */
    uint64_t offset;
    fxl_label label;
    unsigned type : 4;
    unsigned track : 28;
};

struct fxl_marks {
    struct fxl_mark *items;
    size_t count;
    size_t capacity;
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
    uint64_t pid;
    uint64_t tid;
    uint64_t id;
    uint64_t start;
    uint64_t end;
    uint64_t other_offset;
    uint64_t other_end;
};

enum fxl_timeline_mode {
    TIMELINE_OFF,
    TIMELINE_JUDGING,
    TIMELINE_UNSORTED, /* idle until the second pass */
    TIMELINE_COLLECTING,
    TIMELINE_FAILED /* out of memory */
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
    ROUTE_ADMIT, /* their ticks may need converting */
    ROUTE_JUDGE,
    ROUTE_COLLECT,
    ROUTE_IGNORE
};

struct fxl_timeline {
    enum fxl_timeline_mode mode;
    enum fxl_route route;
    bool final;      /* no later event can undo a fault */
    bool overflowed; /* there were more faults than can be held */
    bool in_ns;      /* rates differ; until then times stay in ticks, which lose no precision */
    bool silent;     /* it only tracks what is open, and labels mean nothing to it */
    /* A second tick rate, or a small memory limit, ends the prelude early. */
    size_t prelude;        /* the events that it should take; 0 once it is over */
    bool from_magic_trace; /* perhaps: it has that writer's dialect */
    unsigned losses;
    uint64_t now;
    uint64_t rate; /* of the events so far; 0 before the first */
    uint64_t multiplier;
    struct fxl_budget budget;
    const struct fxl_tables *tables;
    struct fxl_reporter *reporter;

    struct fxl_track *by_index[FXT_MAX_THREAD_INDEX + 1]; /* a cache, for the current provider */
    struct fxl_track **tracks;
    size_t track_count;
    size_t track_capacity;
    struct fxl_track **buckets;
    unsigned shift;
    struct fxl_track idle; /* stands in for every thread while nothing is judged or collected */

    struct fxl_id_set async;
    struct fxl_id_set flows;
    struct fxl_waiting_flow *waiting;
    size_t waiting_count;
    size_t waiting_capacity;
    uint64_t waiting_since;
    struct fxl_marks collected;
    struct fxl_timeline_fault *held;
    size_t held_count;
    size_t held_capacity;
    struct fxl_labels labels;
};

void fxl_timeline_start(struct fxl_timeline *timeline, enum fxl_timeline_mode mode);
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
