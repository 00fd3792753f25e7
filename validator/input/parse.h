/* Drives a parser, or recovery, over an input. */
#ifndef FXL_INPUT_PARSE_H
#define FXL_INPUT_PARSE_H

#include <fxtlint/recovery.h>

#include "input/input.h"

/* Called after each buffer. `pass` is 1 or 2; the others are the input's position and size. */
typedef void fxl_progress_fn(void *context, unsigned pass, uint64_t done, uint64_t total);

struct fxl_outcome {
    /* OK, or why the job was not done. An input that cannot be read gives STOPPED. */
    enum fxtlint_status status;
    /* One line for the user, valid as long as the parser and the input are. NULL after OK, and
     * after a callback stopped the parser. */
    const char *failure;
};

enum fxtlint_ending fxl_ending_of(enum fxl_input_status reading);

/* Pushes all of the input, twice if the parser asks, and finishes. `on_progress` may be NULL. */
struct fxl_outcome fxl_parse_input(struct fxtlint_parser *parser, struct fxl_input *input,
                                   fxl_progress_fn *on_progress, void *context);

/* Likewise. It fails if a second pass is needed and the input cannot be read again. */
struct fxl_outcome fxl_recover_input(struct fxtlint_recovery *recovery, struct fxl_input *input,
                                     fxl_progress_fn *on_progress, void *context);

/* For a parser that needs no second pass: pushes the next piece, and finishes after the last.
 * Returns false once it has finished or failed. */
bool fxl_parse_piece(struct fxtlint_parser *parser, struct fxl_input *input);

#endif
