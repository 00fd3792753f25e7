/* A whole file of either form to a trace: push its text in pieces of any size. */
#ifndef FXT_TEXT_ENCODE_H
#define FXT_TEXT_ENCODE_H

#include "text/line.h"

struct fxt_text_encoder;

/* Returns NULL without memory. */
struct fxt_text_encoder *fxt_text_encoder_new(fxt_text_sink_fn *sink, void *context);
void fxt_text_encoder_free(struct fxt_text_encoder *encoder);

/* A failure is final, and leaves the output unfinished. */
enum fxt_text_status fxt_text_encoder_push(struct fxt_text_encoder *encoder, const char *text,
                                           size_t length);
enum fxt_text_status fxt_text_encoder_finish(struct fxt_text_encoder *encoder);

/* One line on a failure, such as: line 3, key "args[0].value": expected ... */
const char *fxt_text_encoder_failure(const struct fxt_text_encoder *encoder);

/* All of the above, for text in memory. `failure` may be NULL if its size is 0. */
enum fxt_text_status fxt_text_encode(const char *text, size_t length, fxt_text_sink_fn *sink,
                                     void *context, char *failure, size_t failure_size);

#endif
