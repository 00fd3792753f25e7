/* Makes a failing input smaller and plainer. */
#ifndef CONFORM_FUZZ_SHRINK_H
#define CONFORM_FUZZ_SHRINK_H

#include "fuzz/inputs/feature.h"

/* Whether a candidate takes the place of the input. Sets `spent` to stop the search. */
typedef bool keeps_fn(void *context, struct fxt_bytes candidate, bool *spent);

/* Replaces the input by each candidate that is kept. */
void shrink_input(struct fxt_text_buffer *input, enum side side, keeps_fn *keeps, void *context);

/* Writes the input with what it lacks. `lacks` is some of MISSING_SETTINGS. */
void add_settings(struct fxt_bytes input, enum side side, uint64_t lacks,
                  struct fxt_text_buffer *completed);

#endif
