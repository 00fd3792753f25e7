#include "fxt/timeline/spans.h"

enum {
    LABEL_SEARCH_DEPTH = 64 /* among the open operations of one id */
};

static struct fxl_ordered_track *track_at(const struct fxl_spans *spans, size_t position) {
    return (struct fxl_ordered_track *)spans->tracks.items[position];
}

static inline bool give_span(struct fxl_spans *spans, const struct fxl_track *track,
                             const struct fxl_span *span, const struct fxl_mark *end) {
    struct fxl_mark begin = {span->start,
                             0,
                             span->offset,
                             span->label,
                             FXT_EVENT_DURATION_BEGIN,
                             track->position & FXL_LAST_TRACK};
    return spans->sink.on_pair(spans->sink.context, &begin, end);
}

static FXL_ALWAYS_INLINE bool pair_on_thread(struct fxl_spans *spans, struct fxl_track *track,
                                             const struct fxl_mark *mark) {
    if (mark->type == FXT_EVENT_DURATION_END) {
        return track->depth == 0 || give_span(spans, track, &track->spans[--track->depth], mark);
    }
    if (mark->type == FXT_EVENT_DURATION_COMPLETE) {
        return spans->sink.on_complete(spans->sink.context, mark);
    }
    return fxl_spans_begin(spans, track, mark->time, fxl_origin_of(mark));
}

static bool give_operation(struct fxl_spans *spans, const struct fxl_open_id *item,
                           const struct fxl_mark *partner) {
    struct fxl_mark begin = {item->time, item->id, item->offset, item->label, FXT_EVENT_ASYNC_BEGIN,
                             0};
    return spans->sink.on_pair(spans->sink.context, &begin, partner);
}

static uint32_t *find_begin(struct fxl_id_set *set, const struct fxl_mark *mark) {
    uint32_t *latest = fxl_find_id(set, mark->value);
    uint32_t *link = latest;
    for (size_t seen = 0; *link && seen < LABEL_SEARCH_DEPTH; seen++) {
        if (set->items[*link].label == mark->label) {
            return link;
        }
        link = fxl_find_earlier_id(set, &set->items[*link]);
    }
    return latest;
}

static bool pair_async(struct fxl_spans *spans, const struct fxl_mark *mark) {
    struct fxl_id_set *set = &spans->operations;
    if (mark->type == FXT_EVENT_ASYNC_BEGIN) {
        return fxl_open_mark(set, mark) != NULL;
    }
    uint32_t *link = find_begin(set, mark);
    bool ok = !*link || give_operation(spans, &set->items[*link], mark);
    if (*link && mark->type == FXT_EVENT_ASYNC_END) {
        fxl_close_id(set, link);
    }
    return ok;
}

static void pair_late(void *context, const struct fxl_mark *marks, size_t count) {
    struct fxl_spans *spans = context;
    for (const struct fxl_mark *mark = marks; mark < marks + count && !spans->failed; mark++) {
        spans->failed = fxl_event_needs_track(mark->type)
                            ? !pair_on_thread(spans, spans->tracks.items[mark->track], mark)
                            : !pair_async(spans, mark);
    }
}

static void start_order(struct fxl_spans *spans, struct fxl_order *order) {
    *order = (struct fxl_order){
        .budget = spans->tracks.budget, .give = pair_late, .context = spans, .merges = true};
    fxl_order_start(order);
}

void fxl_spans_start(struct fxl_spans *spans, struct fxl_span_sink sink,
                     struct fxl_budget *budget) {
    *spans = (struct fxl_spans){.sink = sink,
                                .tracks = FXL_TRACKS_OF(struct fxl_ordered_track, budget),
                                .operations.budget = budget};
    start_order(spans, &spans->async_order);
}

void fxl_spans_free(struct fxl_spans *spans) {
    for (size_t i = 0; i < spans->tracks.count; i++) {
        fxl_order_free(&track_at(spans, i)->order);
    }
    fxl_tracks_free(&spans->tracks);
    fxl_order_free(&spans->async_order);
    fxl_ids_free(&spans->operations);
}

/* Returns whether the event is to be paired now. */
static bool admit(struct fxl_spans *spans, struct fxl_order *order, const struct fxl_mark *mark) {
    if (order->mode == ORDER_OFF) {
        start_order(spans, order);
    }
    bool is_next = fxl_order_admit(order, mark);
    spans->failed |= order->mode == ORDER_FAILED;
    return is_next && !spans->failed;
}

static FXL_NEVER_INLINE bool add_slowly(struct fxl_spans *spans, const struct fxt_thread *thread,
                                        struct fxl_mark *mark) {
    struct fxl_track *track = fxl_track_at(&spans->tracks, thread->pid, thread->tid);
    if (!track) {
        return false;
    }
    mark->track = track->position & FXL_LAST_TRACK;
    return admit(spans, &track_at(spans, mark->track)->order, mark)
               ? pair_on_thread(spans, track, mark)
               : !spans->failed;
}

bool fxl_spans_add(struct fxl_spans *spans, const struct fxt_thread *thread,
                   struct fxl_mark *mark) {
    struct fxl_track *track = fxl_find_track(&spans->tracks, thread->pid, thread->tid);
    if (!track || !fxl_order_passes(&((struct fxl_ordered_track *)track)->order, mark->time)) {
        return add_slowly(spans, thread, mark);
    }
    mark->track = track->position & FXL_LAST_TRACK;
    return pair_on_thread(spans, track, mark);
}

bool fxl_spans_add_async(struct fxl_spans *spans, const struct fxl_mark *mark) {
    struct fxl_order *order = &spans->async_order;
    return fxl_order_passes(order, mark->time) || admit(spans, order, mark)
               ? pair_async(spans, mark)
               : !spans->failed;
}

/* Returns whether its events came in order. */
static bool finish_order(struct fxl_spans *spans, struct fxl_order *order) {
    (void)fxl_order_finish(order);
    spans->failed |= order->mode == ORDER_FAILED;
    return order->mode != ORDER_UNSORTED;
}

static bool give_open_spans(struct fxl_spans *spans) {
    bool ok = true;
    for (size_t i = 0; i < spans->tracks.count; i++) {
        const struct fxl_track *track = spans->tracks.items[i];
        for (size_t depth = track->depth; ok && depth > 0; depth--) {
            ok = give_span(spans, track, &track->spans[depth - 1], NULL);
        }
    }
    const struct fxl_open_id *item = NULL;
    while (ok && (item = fxl_next_open_id(&spans->operations, item))) {
        ok = give_operation(spans, item, NULL);
    }
    return ok;
}

enum fxl_spans_outcome fxl_spans_finish(struct fxl_spans *spans) {
    bool in_order = finish_order(spans, &spans->async_order);
    for (size_t i = 0; i < spans->tracks.count; i++) {
        in_order &= finish_order(spans, &track_at(spans, i)->order);
    }
    if (spans->failed || (in_order && !give_open_spans(spans))) {
        return SPANS_NO_MEMORY;
    }
    return in_order ? SPANS_DONE : SPANS_AGAIN;
}

void fxl_spans_rewind(struct fxl_spans *spans) {
    fxl_ids_free(&spans->operations);
    fxl_order_rewind(&spans->async_order);
    for (size_t i = 0; i < spans->tracks.count; i++) {
        struct fxl_track *track = spans->tracks.items[i];
        track->depth = 0;
        track->slice_count = 0;
        track->older = 0;
        fxl_order_rewind(&track_at(spans, i)->order);
    }
}
