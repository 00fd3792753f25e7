/* The table of threads, each with its stack of open spans.
 *
 * It has its own buckets: with fxl_map, checking the `inline` workload takes 6% more instructions.
 */
#ifndef FXL_FXT_TIMELINE_TRACKS_H
#define FXL_FXT_TIMELINE_TRACKS_H

#include "fxt/timeline/order.h"

/* Where an event is, and enough to name it in a finding. */
struct fxl_origin {
    uint64_t offset;
    fxl_label label;
};

static inline struct fxl_origin fxl_origin_of(const struct fxl_mark *mark) {
    return (struct fxl_origin){mark->offset, mark->label};
}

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

/* What is open on one thread. Each user fills in the part that it needs. */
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

/* Start with FXL_TRACKS_OF. */
struct fxl_tracks {
    struct fxl_budget *budget;
    size_t track_size;
    struct fxl_track **items; /* by position */
    size_t count;
    size_t capacity;
    struct fxl_track **buckets;
    unsigned shift; /* 64 less the logarithm of the bucket count */
    uint64_t multiplier;
};

/* The type is struct fxl_track, or one that starts with it. */
#define FXL_TRACKS_OF(type, its_budget) \
    ((struct fxl_tracks){.budget = (its_budget), .track_size = sizeof(type)})

/* Leaves the table empty. */
void fxl_tracks_free(struct fxl_tracks *tracks);

/* For a thread that has no track yet. Returns it zeroed, or NULL without memory. */
struct fxl_track *fxl_add_track(struct fxl_tracks *tracks, uint64_t pid, uint64_t tid);

/* If the table is full, frees the tracks that have nothing open at `now`, moves the others to new
 * positions, and returns true. */
bool fxl_drop_idle_tracks(struct fxl_tracks *tracks, uint64_t now);

/* Each makes room for one more. Returns false without memory. */
bool fxl_grow_spans(struct fxl_track *track, struct fxl_budget *budget);
bool fxl_grow_slices(struct fxl_track *track, struct fxl_budget *budget);

/* Puts the slices after `older`, of which there are some, in order. */
void fxl_sort_latest_slices(struct fxl_track *track);

/* Forgets the innermost of the older slices, and returns the next. */
static inline const struct fxl_slice *fxl_drop_innermost(struct fxl_track *track) {
    track->slices[--track->older] = track->slices[--track->slice_count];
    return track->older ? &track->slices[track->older - 1] : NULL;
}

static inline struct fxl_track **fxl_track_bucket(const struct fxl_tracks *tracks, uint64_t pid,
                                                  uint64_t tid) {
    uint64_t mixed = pid * tracks->multiplier;
    return &tracks->buckets[((mixed ^ mixed >> 32) + tid) * tracks->multiplier >> tracks->shift];
}

static inline struct fxl_track *fxl_find_track(const struct fxl_tracks *tracks, uint64_t pid,
                                               uint64_t tid) {
    struct fxl_track *track = tracks->buckets ? *fxl_track_bucket(tracks, pid, tid) : NULL;
    while (track && (track->tid != tid || track->pid != pid)) {
        track = track->next_in_bucket;
    }
    return track;
}

/* Finds or adds it. NULL without memory. */
static inline struct fxl_track *fxl_track_at(struct fxl_tracks *tracks, uint64_t pid,
                                             uint64_t tid) {
    struct fxl_track *track = fxl_find_track(tracks, pid, tid);
    return FXL_LIKELY(track) ? track : fxl_add_track(tracks, pid, tid);
}

static inline bool fxl_event_needs_track(unsigned type) {
    return type < FXT_EVENT_ASYNC_BEGIN || type > FXT_EVENT_ASYNC_END;
}

/* Pushes a begin or pops an end, or returns false if there is more to do. Which of the two comes
 * next is hard to predict, so both take the same steps: the span that an end pops is filled too. */
static FXL_ALWAYS_INLINE bool fxl_try_step(struct fxl_track *track, unsigned type,
                                           struct fxl_span **to_fill) {
    size_t begins = ~type & 1;
    size_t top = track->depth + begins - 1;
    if (FXL_UNLIKELY(top >= track->plain_capacity)) {
        return false;
    }
    *to_fill = &track->spans[top];
    track->depth = top + begins;
    return true;
}

static FXL_ALWAYS_INLINE void fxl_fill_span(struct fxl_span *span, uint64_t time,
                                            struct fxl_origin origin) {
    span->start = time;
    span->offset = origin.offset;
    span->label = origin.label;
}

static FXL_ALWAYS_INLINE bool fxl_try_span(struct fxl_track *track, unsigned type, uint64_t time,
                                           struct fxl_origin origin) {
    struct fxl_span *span = NULL;
    if (!fxl_try_step(track, type, &span)) {
        return false;
    }
    fxl_fill_span(span, time, origin);
    return true;
}

#endif
