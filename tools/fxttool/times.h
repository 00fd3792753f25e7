/* The times of records. */
#ifndef TOOLS_FXTTOOL_TIMES_H
#define TOOLS_FXTTOOL_TIMES_H

#include <fxtlint/record.h>

#include "common/time_text.h"

bool record_has_time(const struct fxt_record *record);

/* The end of a complete event, and the timestamp of anything else. In ticks. */
static inline uint64_t record_last_tick(const struct fxt_record *record) {
    bool complete =
        record->kind == FXT_KIND_EVENT && record->as.event.type == FXT_EVENT_DURATION_COMPLETE;
    return complete && record->as.event.end > record->timestamp ? record->as.event.end
                                                                : record->timestamp;
}

/* From the earliest time in a trace to the latest. All zeros has no time yet. */
struct time_span {
    bool known;
    uint64_t first_ns;
    uint64_t last_ns;
};

/* For a record that has a time. */
void time_span_add(struct time_span *span, const struct fxt_record *record);

void time_span_add_ticks(struct time_span *span, uint64_t first_tick, uint64_t last_tick,
                         uint64_t rate);

#endif
