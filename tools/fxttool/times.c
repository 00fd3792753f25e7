#include "fxttool/times.h"

#include "format/kinds.h"
#include "format/ticks.h"

bool record_has_time(const struct fxt_record *record) {
    return (fxl_members(record->kind) & FXL_HAS_TIMESTAMP) != 0;
}

void time_span_add(struct time_span *span, const struct fxt_record *record) {
    time_span_add_ticks(span, record->timestamp, record_last_tick(record),
                        record->source.ticks_per_second);
}

void time_span_add_ticks(struct time_span *span, uint64_t first_tick, uint64_t last_tick,
                         uint64_t rate) {
    uint64_t first = fxl_ticks_to_ns(first_tick, rate);
    uint64_t last = last_tick == first_tick ? first : fxl_ticks_to_ns(last_tick, rate);
    span->first_ns = span->known && span->first_ns < first ? span->first_ns : first;
    span->last_ns = span->last_ns > last ? span->last_ns : last;
    span->known = true;
}
