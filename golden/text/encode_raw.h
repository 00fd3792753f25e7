/* A line of the raw form to its bytes. */
#ifndef FXT_TEXT_ENCODE_RAW_H
#define FXT_TEXT_ENCODE_RAW_H

#include "format/encoder.h"
#include "text/problem.h"

/* Returns false with a problem. */
bool fxt_text_encode_raw(const struct fxt_text_line *line, const struct fxl_sink *sink,
                         struct text_problem *problem);

#endif
