/* Mutations that know FXT's records and fields, all of which come from format/layout.h. */
#ifndef FUZZ_MUTATOR_H
#define FUZZ_MUTATOR_H

#include <fxtlint/record.h>

/* Changes the trace in place, and returns its new length, which is at most `capacity`. It may be
 * longer than that at first. Records may be taken from `donor`, which may be empty. */
size_t mutate_trace(uint8_t *data, size_t length, size_t capacity, struct fxt_bytes donor,
                    uint64_t seed);

#endif
