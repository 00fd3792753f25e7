/* Records into words. Type numbers and bit positions are written out from the specification and
 * not taken from format.h, so that a mistake there cannot cancel out. */
#ifndef TESTS_ENCODE_H
#define TESTS_ENCODE_H

#include <fxtlint/record.h>

#include "trace.h"

/* Checks nothing: a value too wide for its field loses its high bits. Returns the offset. */
uint64_t put_record(struct trace *trace, const struct fxt_record *record);

/* Adds a word to the record at this offset, which is the last. */
uint64_t put_extra_word(struct trace *trace, uint64_t record, uint64_t value);

#endif
