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
void timings_add_off_thread(struct timings *timings, const struct fxt_record *event,
                            struct timing_labels *labels);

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

static FXL_ALWAYS_INLINE struct fxl_mark timings_mark(const struct fxt_record *event,
                                                      unsigned type) {
    return (struct fxl_mark){.time = timings_ns(event, event->timestamp),
                             .offset = event->source.offset,
                             .type = type & 0xfU};
}

/* For each readable event of a pass. `labels` goes with its name, or is NULL. */
static FXL_ALWAYS_INLINE void timings_add(struct timings *timings, const struct fxt_record *event,
                                          struct timing_labels *labels) {
    unsigned type = event->as.event.type;
    if (FXL_UNLIKELY(timings->failed)) {
        return;
    }
    if (type < FXT_EVENT_DURATION_BEGIN || type > FXT_EVENT_DURATION_COMPLETE) {
        timings_add_off_thread(timings, event, labels);
        return;
    }
    bool complete = type == FXT_EVENT_DURATION_COMPLETE;
    if (event->thread.undefined || (complete && event->as.event.end < event->timestamp)) {
        return;
    }
    struct fxl_mark mark = timings_mark(event, type);
    if (complete) {
        mark.value = timings_ns(event, event->as.event.end);
    }
    if (type != FXT_EVENT_DURATION_END) {
        mark.label = timings_label(timings, TIMING_SLICE, event, labels);
    }
    timings->failed = !fxl_spans_add(&timings->durations.spans, &event->thread, &mark);
}

#endif
