/* Pairs begins with ends, for those who want the spans and no findings.
 *
 * Only the order within each thread, and among the async events, bears on pairing. While that holds
 * the spans come in the first pass, and only the open ones take memory. Otherwise the late events
 * are kept, the user forgets what it was given, and a second pass gives every span. */
#ifndef FXL_FXT_TIMELINE_SPANS_H
#define FXL_FXT_TIMELINE_SPANS_H

#include <fxtlint/record.h>

#include "fxt/timeline/ids.h"
#include "fxt/timeline/tracks.h"

/* Each returns false without memory. A begin comes with its time, offset, label, type and track. */
struct fxl_span_sink {
    /* `partner` is the begin's end or one of its async instants; or NULL, at the end of the pass,
     * if the trace leaves it open. An end or an instant without a begin is left out. */
    bool (*on_pair)(void *context, const struct fxl_mark *begin, const struct fxl_mark *partner);
    /* In time order with the ends on its thread. May be NULL if none is added. */
    bool (*on_complete)(void *context, const struct fxl_mark *complete);
    void *context;
};

struct fxl_ordered_track {
    struct fxl_track track;
    struct fxl_order order;
};

/* Start with fxl_spans_start, and then leave it at its address. */
struct fxl_spans {
    struct fxl_span_sink sink;
    struct fxl_tracks tracks; /* of struct fxl_ordered_track; positions last for all passes */
    struct fxl_order async_order;
    struct fxl_id_set operations;
    bool failed;
};

enum fxl_spans_outcome {
    SPANS_DONE,
    SPANS_AGAIN,
    SPANS_NO_MEMORY
};

void fxl_spans_start(struct fxl_spans *spans, struct fxl_span_sink sink, struct fxl_budget *budget);
void fxl_spans_free(struct fxl_spans *spans);

/* Both return false without memory. Times must all have one unit.
 *
 * The first takes a duration's begin or end, or a complete event, and sets its track. The second
 * takes an async event, which belongs to the latest begin of its id and label, or failing that of
 * its id. */
bool fxl_spans_add(struct fxl_spans *spans, const struct fxt_thread *thread, struct fxl_mark *mark);
bool fxl_spans_add_async(struct fxl_spans *spans, const struct fxl_mark *mark);

/* A short cut past fxl_spans_add, for a caller that remembers a thread's track: takes a duration's
 * begin that fxl_order_passes has let through on that track. Returns false without memory. */
static FXL_ALWAYS_INLINE bool fxl_spans_begin(struct fxl_spans *spans, struct fxl_track *track,
                                              uint64_t time, struct fxl_origin origin) {
    if (FXL_UNLIKELY(track->depth == track->span_capacity) &&
        !fxl_grow_spans(track, spans->tracks.budget)) {
        return false;
    }
    fxl_fill_span(&track->spans[track->depth++], time, origin);
    return true;
}

enum fxl_spans_outcome fxl_spans_finish(struct fxl_spans *spans);

/* After a whole pass, finished or not: prepares for the same events again. */
void fxl_spans_rewind(struct fxl_spans *spans);

#endif
