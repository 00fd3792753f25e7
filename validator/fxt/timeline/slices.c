/* The rules on one thread's durations: pairing, nesting, and the flow events inside them. Both
 * slices of an overlap are forgotten, so that one misplaced event gives one finding. */
#include "fxt/timeline/parts.h"

/* Forgets the complete events that have ended. Returns the innermost that started before now. */
static inline const struct fxl_slice *innermost(struct fxl_track *track, uint64_t now) {
    size_t count = track->slice_count;
    if (count && track->slices[count - 1].start < now) {
        if (count - track->older > 1) {
            fxl_sort_latest_slices(track);
        }
        while (count && track->slices[count - 1].end <= now) {
            count--;
        }
        track->slice_count = count;
        track->older = count;
    }
    return track->older ? &track->slices[track->older - 1] : NULL;
}

static struct fxl_timeline_fault fault_on(const struct fxl_track *track, enum fxl_rule rule,
                                          unsigned type, uint64_t start, struct fxl_origin origin) {
    return (struct fxl_timeline_fault){.origin = origin,
                                       .rule = rule,
                                       .type = type,
                                       .pid = track->pid,
                                       .tid = track->tid,
                                       .start = start};
}

/* `inner` starts inside the other slice and ends after it. */
static FXL_COLD void hold_overlap(struct fxl_timeline *timeline, const struct fxl_track *track,
                                  unsigned inner_type, const struct fxl_slice *inner,
                                  uint64_t other_offset, uint64_t other_end, bool with_span) {
    struct fxl_timeline_fault fault =
        fault_on(track, RULE_OVERLAPPING_SLICES, inner_type, inner->start, inner->origin);
    fault.end = inner->end;
    fault.other_offset = other_offset;
    fault.other_end = other_end;
    fault.with_span = with_span;
    fxl_hold(timeline, fault);
}

static void update_plain_capacity(struct fxl_track *track) {
    track->plain_capacity = track->slice_count || track->enclosed_spans ? 0 : track->span_capacity;
}

void fxl_judge_begin(struct fxl_timeline *timeline, struct fxl_track *track,
                     struct fxl_origin origin) {
    if (track->depth == track->span_capacity && !fxl_grow_spans(track, &timeline->budget)) {
        fxl_timeline_fail(timeline);
        return;
    }
    const struct fxl_slice *outer = innermost(track, timeline->order.now);
    struct fxl_span *span = &track->spans[track->depth++];
    fxl_fill_span(span, timeline->order.now, origin);
    if (outer) {
        span->enclosed = true;
        span->outer_end = outer->end;
        span->outer_offset = outer->origin.offset;
        track->enclosed_spans++;
    }
    update_plain_capacity(track);
}

static FXL_COLD void hold_spare_end(struct fxl_timeline *timeline, struct fxl_track *track,
                                    struct fxl_origin origin) {
    struct fxl_mark end = {
        .time = timeline->order.now, .offset = origin.offset, .label = origin.label};
    struct fxl_timeline_fault fault =
        fault_on(track, RULE_UNMATCHED_END, FXT_EVENT_DURATION_END, end.time, origin);
    fault.at_edge =
        fxl_window_explains_end(&timeline->window, track, &end, innermost(track, end.time));
    fxl_hold(timeline, fault);
}

void fxl_judge_end(struct fxl_timeline *timeline, struct fxl_track *track,
                   struct fxl_origin origin) {
    uint64_t now = timeline->order.now;
    if (track->depth == 0) {
        hold_spare_end(timeline, track, origin);
        return;
    }
    struct fxl_span *span = &track->spans[--track->depth];
    if (span->enclosed && span->outer_end < now && track->blamed_offset != span->outer_offset + 1) {
        struct fxl_slice whole = {span->start, now, {span->offset, span->label}};
        track->blamed_offset = span->outer_offset + 1;
        hold_overlap(timeline, track, FXT_EVENT_DURATION_BEGIN, &whole, span->outer_offset,
                     span->outer_end, true);
    }
    const struct fxl_slice *inner = innermost(track, now);
    if (inner && inner->start > span->start) {
        struct fxl_slice outermost = *inner;
        for (; inner && inner->start > span->start; inner = fxl_drop_innermost(track)) {
            outermost = *inner;
        }
        track->blamed_offset = outermost.origin.offset + 1;
        hold_overlap(timeline, track, FXT_EVENT_DURATION_COMPLETE, &outermost, span->offset, now,
                     true);
    }
    track->enclosed_spans -= span->enclosed;
    span->enclosed = false;
    update_plain_capacity(track);
}

void fxl_judge_complete(struct fxl_timeline *timeline, struct fxl_track *track, uint64_t end,
                        struct fxl_origin origin) {
    struct fxl_slice slice = {timeline->order.now, end, origin};
    if (timeline->waiting_count && timeline->waiting_since < slice.start) {
        fxl_settle_waiting_flows(timeline);
    }
    track->reach = end > track->reach ? end : track->reach;
    track->has_reach = true;
    const struct fxl_slice *outer = innermost(track, slice.start);
    if (track->older && outer->end < end) {
        track->blamed_offset = outer->origin.offset + 1;
        hold_overlap(timeline, track, FXT_EVENT_DURATION_COMPLETE, &slice, outer->origin.offset,
                     outer->end, false);
        while (outer && outer->end < end) {
            outer = fxl_drop_innermost(track);
        }
        return;
    }
    if (end == slice.start) {
        return;
    }
    if (track->slice_count == track->slice_capacity && !fxl_grow_slices(track, &timeline->budget)) {
        fxl_timeline_fail(timeline);
        return;
    }
    track->slices[track->slice_count++] = slice;
    update_plain_capacity(track);
}

static bool reaches(const struct fxl_track *track, uint64_t time) {
    return track->has_reach && track->reach >= time;
}

void fxl_settle_waiting_flows(struct fxl_timeline *timeline) {
    for (size_t i = 0; i < timeline->waiting_count; i++) {
        const struct fxl_waiting_flow *flow = &timeline->waiting[i];
        flow->track->waiting_flows = 0;
        if (!reaches(flow->track, timeline->waiting_since)) {
            struct fxl_timeline_fault fault =
                fault_on(flow->track, RULE_FLOW_OUTSIDE_DURATION, flow->type,
                         timeline->waiting_since, flow->origin);
            fault.id = flow->id;
            fxl_hold(timeline, fault);
        }
    }
    timeline->waiting_count = 0;
}

void fxl_judge_enclosure(struct fxl_timeline *timeline, struct fxl_track *track, unsigned type,
                         uint64_t id, struct fxl_origin origin) {
    if (reaches(track, timeline->order.now)) {
        return;
    }
    if (timeline->waiting_since < timeline->order.now) {
        fxl_settle_waiting_flows(timeline);
    }
    struct fxl_waiting_flow *waiting =
        fxl_grow(&timeline->budget, timeline->waiting, &timeline->waiting_capacity,
                 timeline->waiting_count + 1, sizeof *waiting);
    if (!waiting) {
        fxl_timeline_fail(timeline);
        return;
    }
    timeline->waiting = waiting;
    timeline->waiting_since = timeline->order.now;
    waiting[timeline->waiting_count++] = (struct fxl_waiting_flow){track, id, origin, type};
    track->waiting_flows++;
}

/* After a missing end, every later end on the thread closes the wrong begin. */
static bool follows_from_open_span(const struct fxl_timeline *timeline,
                                   const struct fxl_timeline_fault *fault) {
    const struct fxl_track *track =
        fault->with_span ? fxl_find_track(&timeline->tracks, fault->pid, fault->tid) : NULL;
    return track && track->depth &&
           (fault->in_ns != timeline->in_ns || track->spans[0].start <= fault->start);
}

/* A span that the edge has cut lacks no end, so it must not account for an overlap. */
static void forget_cut_spans(const struct fxl_timeline *timeline, struct fxl_track *track) {
    size_t kept = 0;
    for (size_t depth = 0; depth < track->depth; depth++) {
        if (!fxl_window_explains_begin(&timeline->window, &track->spans[depth])) {
            track->spans[kept++] = track->spans[depth];
        }
    }
    track->depth = kept;
}

void fxl_hold_open_spans(struct fxl_timeline *timeline) {
    for (size_t i = 0; timeline->windowed && i < timeline->tracks.count; i++) {
        forget_cut_spans(timeline, timeline->tracks.items[i]);
    }
    size_t kept = 0;
    for (size_t i = 0; i < timeline->held_count; i++) {
        if (!follows_from_open_span(timeline, &timeline->held[i])) {
            timeline->held[kept++] = timeline->held[i];
        }
    }
    timeline->held_count = kept;
    for (size_t i = 0; i < timeline->tracks.count; i++) {
        const struct fxl_track *track = timeline->tracks.items[i];
        for (size_t depth = 0; depth < track->depth; depth++) {
            const struct fxl_span *span = &track->spans[depth];
            struct fxl_timeline_fault fault =
                fault_on(track, RULE_UNMATCHED_BEGIN, FXT_EVENT_DURATION_BEGIN, span->start,
                         (struct fxl_origin){span->offset, span->label});
            fault.at_edge = fxl_window_explains_begin(&timeline->window, span);
            fxl_hold(timeline, fault);
        }
    }
}
