/* The traces that readers are measured on. Each is valid, balanced and in time order. */
#ifndef TOOLS_BENCH_WORKLOAD_H
#define TOOLS_BENCH_WORKLOAD_H

#include <fxtwriter/writer.h>

enum workload {
    WORKLOAD_DENSE, /* begins and ends, every reference indexed */
    WORKLOAD_MIXED, /* every event and argument type, a tenth of the strings inline */
    WORKLOAD_INLINE /* the same with every string and thread inline */
};

/* Writes events until the trace has `size` bytes, then ends what is open, which adds under 64 KiB.
 * The writer needs FXTWRITER_ALLOW_UNPORTABLE, for blob arguments. */
enum fxtwriter_status write_workload(struct fxtwriter *writer, enum workload workload,
                                     uint64_t size, uint64_t seed);

#endif
