/* Feeds events to the timeline. The usual cases are inline, as they run for most records. */
#ifndef FXL_FXT_TIMELINE_ADD_H
#define FXL_FXT_TIMELINE_ADD_H

#include "core/compiler.h"
#include "fxt/timeline.h"

/* The parts of the functions below. */
void fxl_judge_begin(struct fxl_timeline *timeline, struct fxl_track *track,
                     struct fxl_origin origin);
void fxl_judge_end(struct fxl_timeline *timeline, struct fxl_track *track,
                   struct fxl_origin origin);
void fxl_judge_complete(struct fxl_timeline *timeline, struct fxl_track *track, uint64_t end,
                        struct fxl_origin origin);
void fxl_judge_enclosure(struct fxl_timeline *timeline, struct fxl_track *track, unsigned type,
                         uint64_t id, struct fxl_origin origin);
void fxl_judge_id(struct fxl_timeline *timeline, unsigned type, uint64_t id,
                  struct fxl_origin origin);
void fxl_timeline_admit(struct fxl_timeline *timeline, struct fxl_track *track, unsigned type,
                        uint64_t time, uint64_t value, struct fxl_origin origin);

static inline bool fxl_event_needs_track(unsigned type) {
    return type < FXT_EVENT_ASYNC_BEGIN || type > FXT_EVENT_ASYNC_END;
}

/* For an event at `now`. */
static FXL_ALWAYS_INLINE void fxl_judge_event(struct fxl_timeline *timeline,
                                              struct fxl_track *track, unsigned type,
                                              uint64_t value, struct fxl_origin origin) {
    if (type == FXT_EVENT_DURATION_BEGIN) {
        fxl_judge_begin(timeline, track, origin);
    } else if (type == FXT_EVENT_DURATION_END) {
        fxl_judge_end(timeline, track, origin);
    } else if (type == FXT_EVENT_DURATION_COMPLETE) {
        fxl_judge_complete(timeline, track, value, origin);
    } else {
        if (type >= FXT_EVENT_FLOW_BEGIN && track->depth == 0) {
            fxl_judge_enclosure(timeline, track, type, value, origin);
        }
        fxl_judge_id(timeline, type, value, origin);
    }
}

/* Adds an event of type 2 to 10, in the current provider's ticks. An async event needs no track. */
static FXL_ALWAYS_INLINE void fxl_timeline_add(struct fxl_timeline *timeline,
                                               struct fxl_track *track, unsigned type,
                                               uint64_t time, uint64_t value,
                                               struct fxl_origin origin) {
    if (timeline->direct && time >= timeline->now) {
        timeline->now = time;
        fxl_judge_event(timeline, track, type, value, origin);
    } else {
        fxl_timeline_admit(timeline, track, type, time, value, origin);
    }
}

/* The two commonest cases of that, while the timeline is direct. Each returns false, having done
 * nothing, if the case is not that simple. */
static inline bool fxl_timeline_try_begin(struct fxl_timeline *timeline, struct fxl_track *track,
                                          uint64_t time, struct fxl_origin origin) {
    if (time < timeline->now || track->slice_count || track->depth == track->span_capacity) {
        return false;
    }
    timeline->now = time;
    struct fxl_span *span = &track->spans[track->depth++];
    span->start = time;
    span->offset = origin.offset;
    span->label = origin.label;
    span->enclosed = false;
    return true;
}

static inline bool fxl_timeline_try_end(struct fxl_timeline *timeline, struct fxl_track *track,
                                        uint64_t time) {
    if (time < timeline->now || track->slice_count || track->depth == 0 ||
        track->spans[track->depth - 1].enclosed) {
        return false;
    }
    timeline->now = time;
    track->depth--;
    return true;
}

#endif
