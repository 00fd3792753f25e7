#include "fxt/timeline/parts.h"

#include <string.h>

#include "format/ticks.h"

void fxl_timeline_start(struct fxl_timeline *timeline, enum fxl_timeline_mode mode) {
    timeline->mode = mode == TIMELINE_JUDGING && timeline->prelude ? TIMELINE_COLLECTING : mode;
    timeline->route = mode == TIMELINE_OFF ? ROUTE_IGNORE : ROUTE_ADMIT;
    timeline->in_ns = false;
    timeline->now = 0;
    timeline->rate = 0;
    timeline->multiplier = fxl_hash_multiplier(timeline);
}

void fxl_timeline_free(struct fxl_timeline *timeline) {
    fxl_tracks_free(timeline);
    fxl_ids_free(timeline, &timeline->async);
    fxl_ids_free(timeline, &timeline->flows);
    fxl_collected_free(timeline);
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
    timeline->mode = TIMELINE_FAILED;
    timeline->route = ROUTE_IGNORE;
}

static void update_route(struct fxl_timeline *timeline) {
    if (timeline->mode != TIMELINE_JUDGING && timeline->mode != TIMELINE_COLLECTING) {
        timeline->route = ROUTE_IGNORE;
    } else if (timeline->rate != timeline->tables->current->ticks_per_second) {
        timeline->route = ROUTE_ADMIT;
    } else {
        timeline->route = timeline->mode == TIMELINE_JUDGING ? ROUTE_JUDGE : ROUTE_COLLECT;
    }
}

void fxl_timeline_refresh(struct fxl_timeline *timeline) {
    memset(timeline->by_index, 0, sizeof timeline->by_index);
    update_route(timeline);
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
    timeline->now = fxl_ticks_to_ns(timeline->now, timeline->rate);
    timeline->waiting_since = fxl_ticks_to_ns(timeline->waiting_since, timeline->rate);
    rescale_marks(&timeline->collected, timeline->rate);
    for (size_t i = 0; i < timeline->track_count; i++) {
        rescale_track(timeline->tracks[i], timeline->rate);
    }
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
    fxl_review_prelude(timeline);
    if (timeline->mode == TIMELINE_COLLECTING) {
        fxl_collect(timeline, *mark);
    } else if (timeline->mode == TIMELINE_JUDGING && mark->time < timeline->now) {
        timeline->mode = TIMELINE_UNSORTED;
    }
    update_route(timeline);
    return timeline->mode == TIMELINE_JUDGING;
}

void fxl_timeline_admit(struct fxl_timeline *timeline, struct fxl_track *track, unsigned type,
                        uint64_t time, uint64_t value, struct fxl_origin origin) {
    if (timeline->mode != TIMELINE_JUDGING && timeline->mode != TIMELINE_COLLECTING) {
        return;
    }
    struct fxl_mark mark = fxl_mark_of(track, type, time, value, origin);
    if (admit(timeline, &mark)) {
        timeline->now = mark.time;
        fxl_judge_event(timeline, track, type, mark.value, origin);
    }
}

bool fxl_timeline_needs_second_pass(const struct fxl_timeline *timeline) {
    return timeline->mode == TIMELINE_UNSORTED ||
           (timeline->mode == TIMELINE_JUDGING && timeline->overflowed);
}

void fxl_timeline_rewind(struct fxl_timeline *timeline) {
    fxl_timeline_free(timeline);
    fxl_timeline_start(timeline,
                       timeline->mode == TIMELINE_UNSORTED ? TIMELINE_COLLECTING : timeline->mode);
    timeline->final = true;
    timeline->overflowed = false;
}

void fxl_timeline_finish(struct fxl_timeline *timeline, const char *excuse) {
    if (timeline->mode == TIMELINE_COLLECTING && !excuse) {
        if (fxl_sort_marks(&timeline->collected, &timeline->budget)) {
            fxl_judge_collected(timeline);
        } else {
            fxl_timeline_fail(timeline);
        }
    }
    if (timeline->mode == TIMELINE_JUDGING) {
        timeline->final = true;
        if (!excuse) {
            fxl_settle_waiting_flows(timeline);
            fxl_hold_open_spans(timeline);
            fxl_hold_open_ids(timeline);
        }
        fxl_report_held(timeline);
    }
    if (excuse || timeline->mode == TIMELINE_FAILED || timeline->mode == TIMELINE_UNSORTED) {
        fxl_report_incomplete(timeline, excuse);
    }
}
