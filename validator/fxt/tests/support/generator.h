/* Seeded random traces without an error or a warning. */
#ifndef TESTS_GENERATOR_H
#define TESTS_GENERATOR_H

#include "trace.h"

enum time_order {
    IN_TIME_ORDER,
    COMPLETE_EVENTS_LAST /* each follows what it encloses, as most writers have it */
};

/* Replaces the trace with one of at least this many words, from three providers. */
void generate_trace(struct trace *trace, uint64_t seed, size_t words, enum time_order order);

#endif
