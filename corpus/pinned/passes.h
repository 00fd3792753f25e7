/* Runs the parser or recovery over a trace in one piece. Each returns its count of records. */
#ifndef CORPUS_PINNED_PASSES_H
#define CORPUS_PINNED_PASSES_H

#include <fxtlint/recovery.h>

#include "text/buffer.h"

uint64_t check_whole(struct fxt_bytes trace, bool notes, fxtlint_finding_fn *on_finding,
                     void *context);
uint64_t recover_whole(struct fxt_bytes trace, bool close_spans, fxtlint_change_fn *on_change,
                       struct fxt_text_buffer *output);

const char *change_name(const struct fxtlint_change *change);

#endif
