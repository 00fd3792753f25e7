/* Slices are finished in the order of their ends, and each claims the finished ones that did not
 * start before it. So it does not matter which of two with one start was written first. */
#include "fxt/timeline/durations.h"

#include <string.h>

#include "core/numbers.h"

/* Finished slices that will have the same parent. */
struct siblings {
    uint64_t start; /* of the first */
    uint64_t time;  /* of them all */
};

/* Those that no parent has claimed yet, the latest last. */
struct fxl_children {
    struct siblings *items;
    size_t count;
    size_t capacity;
};

static struct fxl_budget *budget_of(const struct fxl_durations *durations) {
    return durations->spans.tracks.budget;
}

/* With room for one more; or NULL. */
static FXL_NEVER_INLINE struct fxl_children *grow_children(struct fxl_durations *durations,
                                                           size_t position) {
    size_t old = durations->children_capacity;
    if (position >= old) {
        struct fxl_children *all =
            fxl_grow(budget_of(durations), durations->children, &durations->children_capacity,
                     position + 1, sizeof *all);
        if (!all) {
            return NULL;
        }
        memset(all + old, 0, (durations->children_capacity - old) * sizeof *all);
        durations->children = all;
    }
    struct fxl_children *children = &durations->children[position];
    struct siblings *items = fxl_grow(budget_of(durations), children->items, &children->capacity,
                                      children->count + 1, sizeof *items);
    children->items = items ? items : children->items;
    return items ? children : NULL;
}

static inline struct fxl_children *children_of(struct fxl_durations *durations, size_t position) {
    bool has_room = position < durations->children_capacity &&
                    durations->children[position].count < durations->children[position].capacity;
    return FXL_LIKELY(has_room) ? &durations->children[position]
                                : grow_children(durations, position);
}

/* The latest start of an open slice that is not after `time`, or 0; `time` itself if the innermost
 * complete event starts later. */
static inline uint64_t parent_start(const struct fxl_track *track, uint64_t time) {
    /* Mostly it is that of the innermost span. */
    size_t low = track->depth && track->spans[track->depth - 1].start <= time ? track->depth : 0;
    for (size_t high = track->depth; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (track->spans[middle].start <= time) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    uint64_t span = low ? track->spans[low - 1].start : 0;
    uint64_t complete = track->older ? track->slices[track->older - 1].start : 0;
    return fxl_min(span > complete ? span : complete, time);
}

/* The slice is no longer among the track's open ones, and its parent starts at `outer_start`. It
 * claims the finished slices inside it, and joins those before it that have the same parent. */
static FXL_ALWAYS_INLINE bool finish_slice(struct fxl_durations *durations,
                                           const struct fxl_track *track,
                                           const struct fxl_slice *slice, uint64_t outer_start) {
    struct fxl_children *children = children_of(durations, track->position);
    if (!children) {
        return false;
    }
    struct siblings *items = children->items;
    size_t count = children->count;
    uint64_t length = slice->end - slice->start;
    uint64_t inside = 0;
    struct siblings joined = {slice->start, length};
    for (; count && items[count - 1].start >= outer_start; count--) {
        const struct siblings *last = &items[count - 1];
        if (last->start >= slice->start) {
            inside += last->time;
        } else {
            joined = (struct siblings){last->start, joined.time + last->time};
        }
    }
    items[count] = joined;
    children->count = count + 1;
    return durations->on_duration(durations->context, slice, length > inside ? length - inside : 0);
}

/* Finishes the older complete events that lie within these times. */
static bool finish_within(struct fxl_durations *durations, struct fxl_track *track, uint64_t start,
                          uint64_t end) {
    bool ok = true;
    while (ok && track->older && track->slices[track->older - 1].start >= start &&
           track->slices[track->older - 1].end <= end) {
        struct fxl_slice slice = track->slices[track->older - 1];
        (void)fxl_drop_innermost(track);
        ok = finish_slice(durations, track, &slice, parent_start(track, slice.start));
    }
    return ok;
}

/* No more events of this time or before will come. A complete event waits for that, since a span
 * inside it may end when it does. */
static bool pass_time(struct fxl_durations *durations, struct fxl_track *track, uint64_t time) {
    if (track->slice_count > track->older && track->slices[track->older].start <= time) {
        if (!finish_within(durations, track, 0, track->slices[track->older].start)) {
            return false;
        }
        fxl_sort_latest_slices(track);
        track->older = track->slice_count;
    }
    return finish_within(durations, track, 0, time);
}

/* The span counts as open while the complete events before its end are finished. */
static FXL_NEVER_INLINE bool finish_among_completes(struct fxl_durations *durations,
                                                    struct fxl_track *track,
                                                    const struct fxl_slice *span) {
    track->depth++;
    bool ok = (span->end == 0 || pass_time(durations, track, span->end - 1)) &&
              finish_within(durations, track, span->start, span->end);
    track->depth--;
    return ok && finish_slice(durations, track, span, parent_start(track, span->start));
}

static FXL_ALWAYS_INLINE bool finish_span(struct fxl_durations *durations, struct fxl_track *track,
                                          const struct fxl_slice *span) {
    if (track->slice_count > 0) {
        return finish_among_completes(durations, track, span);
    }
    return finish_slice(durations, track, span,
                        track->depth ? track->spans[track->depth - 1].start : 0);
}

bool fxl_durations_end(struct fxl_durations *durations, struct fxl_track *track, uint64_t time) {
    if (track->depth == 0) {
        return true;
    }
    const struct fxl_span *begin = &track->spans[--track->depth];
    return finish_span(durations, track,
                       &(struct fxl_slice){begin->start, time, {begin->offset, begin->label}});
}

static bool take_pair(void *context, const struct fxl_mark *begin, const struct fxl_mark *end) {
    struct fxl_durations *durations = context;
    if (!end) {
        durations->unfinished++;
        return true;
    }
    struct fxl_slice slice = {begin->time, end->time, fxl_origin_of(begin)};
    if (begin->type != FXT_EVENT_DURATION_BEGIN) {
        return end->type != FXT_EVENT_ASYNC_END || !durations->on_operation ||
               durations->on_operation(durations->context, &slice);
    }
    return finish_span(durations, durations->spans.tracks.items[begin->track], &slice);
}

static bool take_complete(void *context, const struct fxl_mark *mark) {
    struct fxl_durations *durations = context;
    struct fxl_track *track = durations->spans.tracks.items[mark->track];
    struct fxl_slice slice = {mark->time, mark->value, fxl_origin_of(mark)};
    if (slice.end == slice.start) {
        return durations->on_duration(durations->context, &slice, 0);
    }
    bool ok = (slice.start == 0 || pass_time(durations, track, slice.start - 1)) &&
              fxl_grow_slices(track, budget_of(durations));
    if (ok) {
        track->slices[track->slice_count++] = slice;
    }
    return ok;
}

void fxl_durations_start(struct fxl_durations *durations, fxl_duration_fn *on_duration,
                         void *context, struct fxl_budget *budget) {
    *durations = (struct fxl_durations){.on_duration = on_duration, .context = context};
    fxl_spans_start(&durations->spans, (struct fxl_span_sink){take_pair, take_complete, durations},
                    budget);
}

static void forget_children(struct fxl_durations *durations) {
    for (size_t i = 0; i < durations->children_capacity; i++) {
        const struct fxl_children *children = &durations->children[i];
        fxl_release(budget_of(durations), children->items,
                    children->capacity * sizeof *children->items);
    }
    fxl_release(budget_of(durations), durations->children,
                durations->children_capacity * sizeof *durations->children);
    durations->children = NULL;
    durations->children_capacity = 0;
}

void fxl_durations_free(struct fxl_durations *durations) {
    forget_children(durations);
    fxl_spans_free(&durations->spans);
}

enum fxl_spans_outcome fxl_durations_finish(struct fxl_durations *durations) {
    const struct fxl_tracks *tracks = &durations->spans.tracks;
    enum fxl_spans_outcome outcome = fxl_spans_finish(&durations->spans);
    for (size_t i = 0; outcome == SPANS_DONE && i < tracks->count; i++) {
        outcome = pass_time(durations, tracks->items[i], UINT64_MAX) ? outcome : SPANS_NO_MEMORY;
    }
    if (outcome == SPANS_AGAIN) {
        forget_children(durations);
        fxl_spans_rewind(&durations->spans);
    }
    return outcome;
}
