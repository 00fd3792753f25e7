/* Feeds events to the timeline. The usual cases are inline, as they run for most records. */
#ifndef FXL_FXT_TIMELINE_ADD_H
#define FXL_FXT_TIMELINE_ADD_H

#include "core/compiler.h"
#include "fxt/timeline/timeline.h"

/* The parts of the functions below. */
void fxl_judge_begin(struct fxl_timeline *timeline, struct fxl_track *track,
                     struct fxl_origin origin);
void fxl_judge_end(struct fxl_timeline *timeline, struct fxl_track *track,
                   struct fxl_origin origin);
void fxl_judge_complete(struct fxl_timeline *timeline, struct fxl_track *track, uint64_t end,
                        struct fxl_origin origin);
void fxl_judge_enclosure(struct fxl_timeline *timeline, struct fxl_track *track, unsigned type,
                         uint64_t id, struct fxl_origin origin);
void fxl_judge_opening(struct fxl_timeline *timeline, struct fxl_id_set *set, uint64_t id,
                       struct fxl_origin origin);
void fxl_hold_unmatched(struct fxl_timeline *timeline, unsigned type, uint64_t id,
                        struct fxl_origin origin);
void fxl_timeline_admit(struct fxl_timeline *timeline, struct fxl_track *track, unsigned type,
                        uint64_t time, uint64_t value, struct fxl_origin origin);

/* A step or an end belongs to the latest begin of its id. */
static FXL_ALWAYS_INLINE void fxl_judge_id(struct fxl_timeline *timeline, unsigned type,
                                           uint64_t id, struct fxl_origin origin) {
    struct fxl_id_set *set = type >= FXT_EVENT_FLOW_BEGIN ? &timeline->flows : &timeline->async;
    if (type == FXT_EVENT_ASYNC_BEGIN || type == FXT_EVENT_FLOW_BEGIN) {
        fxl_judge_opening(timeline, set, id, origin);
        return;
    }
    uint32_t *link = fxl_find_id(set, id);
    if (FXL_UNLIKELY(!*link)) {
        fxl_hold_unmatched(timeline, type, id, origin);
    } else if (type == FXT_EVENT_ASYNC_END || type == FXT_EVENT_FLOW_END) {
        fxl_close_id(set, link);
    }
}

/* For an event at `now`. */
static FXL_ALWAYS_INLINE void fxl_judge_event(struct fxl_timeline *timeline,
                                              struct fxl_track *track, unsigned type,
                                              uint64_t value, struct fxl_origin origin) {
    if (type <= FXT_EVENT_DURATION_END) {
        if (!fxl_try_span(track, type, timeline->order.now, origin)) {
            (type == FXT_EVENT_DURATION_END ? fxl_judge_end : fxl_judge_begin)(timeline, track,
                                                                               origin);
        }
    } else if (type == FXT_EVENT_DURATION_COMPLETE) {
        fxl_judge_complete(timeline, track, value, origin);
    } else {
        if (type >= FXT_EVENT_FLOW_BEGIN && track->depth == 0) {
            fxl_judge_enclosure(timeline, track, type, value, origin);
        }
        fxl_judge_id(timeline, type, value, origin);
    }
}

static FXL_ALWAYS_INLINE struct fxl_mark fxl_mark_of(const struct fxl_track *track, unsigned type,
                                                     uint64_t time, uint64_t value,
                                                     struct fxl_origin origin) {
    uint32_t position = track && fxl_event_needs_track(type) ? track->position : 0;
    return (struct fxl_mark){time,         value,     origin.offset,
                             origin.label, type & 15, position & FXL_LAST_TRACK};
}

/* Adds an event of type 2 to 10, in the current provider's ticks. An async event needs no track. */
static FXL_ALWAYS_INLINE void fxl_timeline_add(struct fxl_timeline *timeline,
                                               struct fxl_track *track, unsigned type,
                                               uint64_t time, uint64_t value,
                                               struct fxl_origin origin) {
    if (FXL_LIKELY(timeline->route == ROUTE_JUDGE && time >= timeline->order.now)) {
        timeline->order.now = time;
        fxl_judge_event(timeline, track, type, value, origin);
    } else if (timeline->route != ROUTE_IGNORE &&
               (timeline->route != ROUTE_COLLECT ||
                !fxl_try_collect(&timeline->order.kept,
                                 fxl_mark_of(track, type, time, value, origin)))) {
        fxl_timeline_admit(timeline, track, type, time, value, origin);
    }
}

#endif
