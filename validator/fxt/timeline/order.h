/* Takes events in file order, and gives them as if they were stably sorted by time.
 *
 * While they come in order they pass straight through, so the user must be able to undo its work:
 * an event that is late, which is to say earlier than one before it, calls for a second pass.
 *
 * Most unsorted traces show it early, so a user may have the first events, the prelude, only kept.
 * If they are out of order, all are kept, sorted and given at the end, without a second pass. */
#ifndef FXL_FXT_TIMELINE_ORDER_H
#define FXL_FXT_TIMELINE_ORDER_H

#include <fxtlint/format.h>

#include "core/compiler.h"
#include "core/memory.h"

enum {
    FXL_PRELUDE_EVENTS = 8192,
    FXL_LAST_TRACK = (1 << 28) - 1 /* that a mark can name */
};

/* What the user remembers of an event, such as its name. */
typedef uint32_t fxl_label;

/* An event that may be kept for later: 32 bytes, as there may be tens of millions. */
struct fxl_mark {
    uint64_t time;
    uint64_t value;  /* the end time or the id */
    uint64_t offset; /* or any other number that grows through the file */
    fxl_label label;
    unsigned type : 4;
    unsigned track : 28; /* its position */
};

struct fxl_marks {
    struct fxl_mark *items;
    size_t count;
    size_t capacity;
};

enum fxl_order_mode {
    ORDER_OFF,
    ORDER_STREAMING,
    ORDER_COLLECTING, /* every event is kept */
    ORDER_UNSORTED,   /* nothing is given until the second pass */
    ORDER_MERGING,    /* the late events of the first pass are given where they belong */
    ORDER_FAILED      /* out of memory */
};

/* Takes events that were kept, in time order. */
typedef void fxl_marks_fn(void *context, const struct fxl_mark *marks, size_t count);

/* Start with the first group of members, and zeros in the rest. */
struct fxl_order {
    struct fxl_budget *budget;
    fxl_marks_fn *give;
    void *context;
    /* The events that it should take; 0 once it is over. A small memory limit ends it early. */
    size_t prelude;
    /* It may grow to this if it has an end without a begin, since a writer that starts inside a
     * call may learn of its begin, and write it, only at the end. */
    size_t longest_prelude;
    /* The first pass keeps the late events and the second none. Otherwise the second keeps all,
     * which needs nothing from the first, not even its tracks or its unit of time. */
    bool merges;

    enum fxl_order_mode mode;
    uint64_t now; /* the latest time that came in order */
    struct fxl_marks kept;
    size_t merged;
};

void fxl_order_start(struct fxl_order *order);
void fxl_order_free(struct fxl_order *order);

/* Both return whether the event is the next in time, for the caller to take at once. The first is
 * a short cut: where it says no, the event must go to the second. */
static inline bool fxl_order_passes(struct fxl_order *order, uint64_t time) {
    if (FXL_UNLIKELY(order->mode != ORDER_STREAMING || time < order->now)) {
        return false;
    }
    order->now = time;
    return true;
}

bool fxl_order_admit(struct fxl_order *order, const struct fxl_mark *mark);

void fxl_order_end_prelude(struct fxl_order *order);

/* Prepares for the same events again. */
void fxl_order_rewind(struct fxl_order *order);

/* Gives what is still kept. Returns whether all events of this pass have now come in order. */
bool fxl_order_finish(struct fxl_order *order);

/* Stable; returns false without memory. */
bool fxl_sort_marks(struct fxl_marks *marks, struct fxl_budget *budget);

static FXL_ALWAYS_INLINE bool fxl_try_collect(struct fxl_marks *marks, struct fxl_mark mark) {
    if (FXL_UNLIKELY(marks->count == marks->capacity)) {
        return false;
    }
    marks->items[marks->count++] = mark;
    return true;
}

#endif
