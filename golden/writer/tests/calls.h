/* Drives a writer with calls drawn from any source of bytes, and checks what comes out. The seeded
 * test feeds it random bytes; a fuzz target can feed it its input. */
#ifndef WRITER_TESTS_CALLS_H
#define WRITER_TESTS_CALLS_H

#include <fxtwriter/writer.h>

#include "format/kinds.h"

/* Fills in the next byte, or returns false at the end. */
typedef bool byte_source_fn(void *context, uint8_t *byte);

/* Added to by each run. */
struct call_counts {
    unsigned long statuses[FXTWRITER_SUSPECT + 1];
    unsigned long kinds_written[FXL_LAST_KIND + 1];
};

/* Writes one trace. Returns NULL if no refusal wrote a byte, the trace has no finding that its
 * flags do not allow, and it decodes to what was accepted. Otherwise returns what went wrong.
 * A few bytes can ask for a full table: `most_fillers` limits the events written to that end. */
const char *check_calls(byte_source_fn *source, void *context, unsigned most_fillers,
                        struct call_counts *counts);

#endif
