/* Takes from a trace the words that no field explains: extra words, padding and unassigned types.
 */
#ifndef FXL_FUZZ_TRIMMING_H
#define FXL_FUZZ_TRIMMING_H

#include "harness/harness.h"

struct trimmed {
    struct fxt_text_buffer trace;
    /* The words are such as real writers add: a few, and to at most one record without a name. */
    bool is_dialect;
};

/* The trace starts with the magic. Fails unless its sizes lead exactly to its end. */
struct trimmed trim_trace(struct fxt_bytes trace);

#endif
