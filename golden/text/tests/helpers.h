/* The text form in memory, for tests. The caller frees each buffer's data. */
#ifndef FXT_TEXT_TESTS_HELPERS_H
#define FXT_TEXT_TESTS_HELPERS_H

#include "support/files.h"
#include "text/buffer.h"

#define RAW_HEADER "{\"type\": \"raw\", \"byte_order\": \"little\"}\n"

/* Fails the test if the text is refused. */
struct fxt_text_buffer encoded(const void *text, size_t length);

/* `status` may be NULL, and then the trace must have no error. */
struct fxt_text_buffer dumped(struct fxt_text_buffer trace, enum fxt_text_form form,
                              enum fxt_text_status *status);

/* Decompressed, if it is compressed. */
struct fxt_text_buffer loaded(const char *path);

void assert_same(struct fxt_text_buffer found, struct fxt_text_buffer expected, const char *what);

#endif
