/* Takes an event into the timings. It is inline, since stats does so for nearly every record. */
#ifndef TOOLS_FXTTOOL_TIMING_ADD_H
#define TOOLS_FXTTOOL_TIMING_ADD_H

#include "format/ticks.h"
#include "fxttool/timing/timings.h"

enum {
    NO_LABEL,
    OTHER_LABEL,
    FIRST_NAME_LABEL
};

fxl_label timings_look_up(struct timings *timings, enum timing_kind kind,
                          const struct fxt_string *name);

/* `labels` goes with the event's name, and `thread` with its thread. Either may be NULL. */
void timings_add_any(struct timings *timings, const struct fxt_record *event,
                     struct timing_labels *labels, struct timing_thread *thread);

static FXL_ALWAYS_INLINE fxl_label timings_label(struct timings *timings, enum timing_kind kind,
                                                 const struct fxt_record *event,
                                                 struct timing_labels *labels) {
    if (!labels) {
        return timings_look_up(timings, kind, &event->name);
    }
    if (FXL_UNLIKELY(labels->of[kind] == NO_LABEL)) {
        labels->of[kind] = timings_look_up(timings, kind, &event->name);
    }
    return labels->of[kind];
}

static FXL_ALWAYS_INLINE uint64_t timings_ns(const struct fxt_record *event, uint64_t ticks) {
    uint64_t rate = event->source.ticks_per_second;
    return rate == FXT_DEFAULT_TICKS_PER_SECOND ? ticks : fxl_ticks_to_ns(ticks, rate);
}

/* For each readable event of a pass. A begin or an end that comes in order on a known track is most
 * of a trace, so it takes a short cut. */
static FXL_ALWAYS_INLINE void timings_add(struct timings *timings, const struct fxt_record *event,
                                          struct timing_labels *labels,
                                          struct timing_thread *thread) {
    unsigned type = event->as.event.type;
    if ((type != FXT_EVENT_DURATION_BEGIN && type != FXT_EVENT_DURATION_END) ||
        FXL_UNLIKELY(!thread || !thread->track || timings->failed)) {
        timings_add_any(timings, event, labels, thread);
        return;
    }
    uint64_t time = timings_ns(event, event->timestamp);
    struct fxl_track *track = &thread->track->track;
    if (FXL_UNLIKELY(!fxl_order_passes(&thread->track->order, time))) {
        timings_add_any(timings, event, labels, thread);
    } else if (type == FXT_EVENT_DURATION_END) {
        timings->failed = !fxl_durations_end(&timings->durations, track, time);
    } else {
        struct fxl_origin origin = {event->source.offset,
                                    timings_label(timings, TIMING_SLICE, event, labels)};
        timings->failed = !fxl_spans_begin(&timings->durations.spans, track, time, origin);
    }
}

#endif
