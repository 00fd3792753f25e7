/* Takes from a trace the words that no field explains: extra words, padding and unassigned types.
 */
#ifndef FXL_FUZZ_TRIMMING_H
#define FXL_FUZZ_TRIMMING_H

#include "harness/harness.h"

struct trimmed {
    struct fxt_text_buffer trace;
    bool is_dialect; /* the words are all such as some real writer adds */
};

/* The trace starts with the magic. Fails unless its sizes lead exactly to its end. */
struct trimmed trim_trace(struct fxt_bytes trace);

#endif
