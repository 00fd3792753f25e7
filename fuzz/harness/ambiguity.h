/* Ways to end a valid trace early that no reader could tell from other damage. */
#ifndef FXL_FUZZ_AMBIGUITY_H
#define FXL_FUZZ_AMBIGUITY_H

#include "harness/linting.h"

/* `linted` is of all of the trace, with notes. The records before `whole` are left by the cut. */
bool is_ambiguous_cut(struct fxt_bytes trace, const struct lint_result *linted, size_t whole,
                      size_t cut);

/* Whether zeros after the trace would make its last record look unfinished, or too long. */
bool blends_into_zeros(struct fxt_bytes trace, const struct lint_result *linted,
                       uint64_t last_record);

#endif
