#include "fxt/timeline/parts.h"

#include <string.h>

#include "format/ticks.h"

static FXL_NEVER_INLINE void judge_mark(struct fxl_timeline *timeline,
                                        const struct fxl_mark *mark) {
    struct fxl_track *track =
        fxl_event_needs_track(mark->type) ? timeline->tracks.items[mark->track] : &timeline->idle;
    fxl_judge_event(timeline, track, mark->type, mark->value,
                    (struct fxl_origin){mark->offset, mark->label});
}

static void show_to_window(struct fxl_timeline *timeline, const struct fxl_mark *mark) {
    struct fxl_window *window = &timeline->window;
    struct fxl_id_set *open =
        mark->type >= FXT_EVENT_FLOW_BEGIN ? &timeline->flows : &timeline->async;
    bool seen = (!fxl_event_needs_track(mark->type) ||
                 fxl_window_watch_thread(window, timeline->tracks.items[mark->track], mark)) &&
                (mark->type < FXT_EVENT_ASYNC_BEGIN || fxl_window_watch_id(window, open, mark));
    if (!seen) {
        fxl_timeline_fail(timeline);
    }
}

static void judge_watched_marks(struct fxl_timeline *timeline, const struct fxl_mark *marks,
                                size_t count) {
    for (size_t i = 0; i < count && timeline->order.mode == ORDER_STREAMING; i++) {
        timeline->order.now = marks[i].time;
        show_to_window(timeline, &marks[i]);
        judge_mark(timeline, &marks[i]);
    }
}

/* By counting alone, so it may miss one. */
static bool has_unmatched(const struct fxl_mark *marks, size_t count) {
    size_t open[3] = {0}; /* durations, async operations and flows */
    for (size_t i = 0; i < count; i++) {
        unsigned type = marks[i].type;
        size_t *kind = &open[(type >= FXT_EVENT_ASYNC_BEGIN) + (type >= FXT_EVENT_FLOW_BEGIN)];
        if (type == FXT_EVENT_DURATION_BEGIN || type == FXT_EVENT_ASYNC_BEGIN ||
            type == FXT_EVENT_FLOW_BEGIN) {
            ++*kind;
        } else if (type != FXT_EVENT_DURATION_COMPLETE && *kind == 0) {
            return true;
        } else if (type == FXT_EVENT_DURATION_END || type == FXT_EVENT_ASYNC_END ||
                   type == FXT_EVENT_FLOW_END) {
            --*kind;
        }
    }
    return open[0] || open[1] || open[2];
}

static void judge_marks(void *context, const struct fxl_mark *marks, size_t count) {
    struct fxl_timeline *timeline = context;
    /* Otherwise the window only makes the hints more apt, which is worth it for a short trace. */
    if (timeline->windowed ||
        (count < FXL_PRELUDE_EVENTS && !timeline->silent && has_unmatched(marks, count))) {
        judge_watched_marks(timeline, marks, count);
        return;
    }
    for (size_t i = 0; i < count && timeline->order.mode == ORDER_STREAMING; i++) {
        const struct fxl_mark *mark = &marks[i];
        struct fxl_origin origin = {mark->offset, mark->label};
        timeline->order.now = mark->time;
        if (mark->type > FXT_EVENT_DURATION_END ||
            !fxl_try_span(timeline->tracks.items[mark->track], mark->type, mark->time, origin)) {
            judge_mark(timeline, mark);
        }
    }
}

static void start_pass(struct fxl_timeline *timeline) {
    timeline->route = timeline->order.mode == ORDER_OFF ? ROUTE_IGNORE : ROUTE_ADMIT;
    timeline->in_ns = false;
    timeline->rate = 0;
}

void fxl_timeline_start(struct fxl_timeline *timeline, enum fxl_order_mode mode) {
    timeline->order = (struct fxl_order){.budget = &timeline->budget,
                                         .give = judge_marks,
                                         .context = timeline,
                                         .prelude = timeline->order.prelude,
                                         .longest_prelude = FXL_LONGEST_PRELUDE};
    timeline->tracks = FXL_TRACKS_OF(struct fxl_track, &timeline->budget);
    timeline->async = (struct fxl_id_set){.budget = &timeline->budget};
    timeline->flows = timeline->async;
    fxl_window_start(&timeline->window, timeline->tables, &timeline->labels,
                     timeline->windowed ? &timeline->budget : NULL);
    if (mode != ORDER_OFF) {
        fxl_order_start(&timeline->order);
    }
    start_pass(timeline);
}

void fxl_timeline_free(struct fxl_timeline *timeline) {
    fxl_order_free(&timeline->order);
    fxl_tracks_free(&timeline->tracks);
    memset(timeline->by_index, 0, sizeof timeline->by_index);
    fxl_ids_free(&timeline->async);
    fxl_ids_free(&timeline->flows);
    fxl_window_free(&timeline->window);
    fxl_release(&timeline->budget, timeline->waiting,
                timeline->waiting_capacity * sizeof *timeline->waiting);
    timeline->waiting = NULL;
    timeline->waiting_count = 0;
    timeline->waiting_capacity = 0;
    fxl_release(&timeline->budget, timeline->held,
                timeline->held_capacity * sizeof *timeline->held);
    timeline->held = NULL;
    timeline->held_count = 0;
    timeline->held_capacity = 0;
}

void fxl_timeline_fail(struct fxl_timeline *timeline) {
    timeline->order.mode = ORDER_FAILED;
    timeline->route = ROUTE_IGNORE;
}

static void update_route(struct fxl_timeline *timeline) {
    if (timeline->order.mode != ORDER_STREAMING && timeline->order.mode != ORDER_COLLECTING) {
        timeline->route = ROUTE_IGNORE;
    } else if (timeline->windowed ||
               timeline->rate != timeline->tables->current->ticks_per_second) {
        timeline->route = ROUTE_ADMIT;
    } else {
        timeline->route = timeline->order.mode == ORDER_STREAMING ? ROUTE_JUDGE : ROUTE_COLLECT;
    }
}

void fxl_timeline_refresh(struct fxl_timeline *timeline) {
    memset(timeline->by_index, 0, sizeof timeline->by_index);
    update_route(timeline);
}

static FXL_COLD struct fxl_track *add_track(struct fxl_timeline *timeline, uint64_t pid,
                                            uint64_t tid) {
    if (timeline->order.mode == ORDER_STREAMING &&
        fxl_drop_idle_tracks(&timeline->tracks, timeline->order.now)) {
        memset(timeline->by_index, 0, sizeof timeline->by_index);
    }
    struct fxl_track *track = fxl_add_track(&timeline->tracks, pid, tid);
    if (!track) {
        fxl_timeline_fail(timeline);
    }
    return track ? track : &timeline->idle;
}

struct fxl_track *fxl_timeline_track(struct fxl_timeline *timeline, uint64_t pid, uint64_t tid) {
    if (timeline->order.mode != ORDER_STREAMING && timeline->order.mode != ORDER_COLLECTING) {
        return &timeline->idle;
    }
    struct fxl_track *track = fxl_find_track(&timeline->tracks, pid, tid);
    return track ? track : add_track(timeline, pid, tid);
}

static void rescale_marks(struct fxl_marks *marks, uint64_t rate) {
    for (size_t i = 0; i < marks->count; i++) {
        struct fxl_mark *mark = &marks->items[i];
        mark->time = fxl_ticks_to_ns(mark->time, rate);
        if (mark->type == FXT_EVENT_DURATION_COMPLETE) {
            mark->value = fxl_ticks_to_ns(mark->value, rate);
        }
    }
}

static void rescale_track(struct fxl_track *track, uint64_t rate) {
    track->reach = fxl_ticks_to_ns(track->reach, rate);
    for (size_t i = 0; i < track->depth; i++) {
        struct fxl_span *span = &track->spans[i];
        span->start = fxl_ticks_to_ns(span->start, rate);
        span->outer_end = span->enclosed ? fxl_ticks_to_ns(span->outer_end, rate) : 0;
    }
    for (size_t i = 0; i < track->slice_count; i++) {
        track->slices[i].start = fxl_ticks_to_ns(track->slices[i].start, rate);
        track->slices[i].end = fxl_ticks_to_ns(track->slices[i].end, rate);
    }
}

static void switch_to_ns(struct fxl_timeline *timeline) {
    timeline->order.now = fxl_ticks_to_ns(timeline->order.now, timeline->rate);
    timeline->waiting_since = fxl_ticks_to_ns(timeline->waiting_since, timeline->rate);
    rescale_marks(&timeline->order.kept, timeline->rate);
    for (size_t i = 0; i < timeline->tracks.count; i++) {
        rescale_track(timeline->tracks.items[i], timeline->rate);
    }
    fxl_window_rescale(&timeline->window, timeline->rate);
    timeline->in_ns = true;
    timeline->rate = FXT_DEFAULT_TICKS_PER_SECOND;
}

/* Brings an event to the timeline's unit, and deals with it unless it is to be judged now. */
static bool admit(struct fxl_timeline *timeline, struct fxl_mark *mark) {
    uint64_t rate = timeline->tables->current->ticks_per_second;
    if (timeline->rate == 0) {
        timeline->rate = rate;
    } else if (timeline->rate != rate) {
        if (!timeline->in_ns) {
            fxl_timeline_end_prelude(timeline);
            switch_to_ns(timeline);
        }
        rescale_marks(&(struct fxl_marks){mark, 1, 1}, rate);
    }
    bool is_next = fxl_order_admit(&timeline->order, mark);
    update_route(timeline);
    return is_next;
}

void fxl_timeline_admit(struct fxl_timeline *timeline, struct fxl_track *track, unsigned type,
                        uint64_t time, uint64_t value, struct fxl_origin origin) {
    if (timeline->order.mode != ORDER_STREAMING && timeline->order.mode != ORDER_COLLECTING) {
        return;
    }
    struct fxl_mark mark = fxl_mark_of(track, type, time, value, origin);
    if (admit(timeline, &mark)) {
        if (timeline->windowed) {
            show_to_window(timeline, &mark);
        }
        fxl_judge_event(timeline, track, type, mark.value, origin);
    }
}

void fxl_timeline_end_prelude(struct fxl_timeline *timeline) {
    fxl_order_end_prelude(&timeline->order);
}

bool fxl_timeline_needs_second_pass(const struct fxl_timeline *timeline) {
    return timeline->order.mode == ORDER_UNSORTED ||
           (timeline->order.mode == ORDER_STREAMING && timeline->overflowed);
}

void fxl_timeline_rewind(struct fxl_timeline *timeline) {
    fxl_timeline_free(timeline);
    fxl_order_rewind(&timeline->order);
    start_pass(timeline);
    timeline->final = true;
    timeline->overflowed = false;
}

void fxl_timeline_finish(struct fxl_timeline *timeline, const char *excuse) {
    timeline->final = true;
    if (!excuse) {
        (void)fxl_order_finish(&timeline->order);
    }
    if (timeline->order.mode == ORDER_STREAMING) {
        if (!excuse) {
            fxl_settle_waiting_flows(timeline);
            fxl_hold_open_spans(timeline);
            fxl_hold_open_ids(timeline);
        }
        fxl_report_held(timeline);
    }
    if (excuse || timeline->order.mode == ORDER_FAILED || timeline->order.mode == ORDER_UNSORTED) {
        fxl_report_incomplete(timeline, excuse);
    }
}
