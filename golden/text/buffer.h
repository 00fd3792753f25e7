/* Bytes in memory that grows. All zeros is an empty buffer; free `data` when done. */
#ifndef FXT_TEXT_BUFFER_H
#define FXT_TEXT_BUFFER_H

#include "text/line.h"

struct fxt_text_buffer {
    uint8_t *data; /* followed by a NUL, once anything was appended */
    size_t length;
    size_t capacity;
};

/* A fxt_text_sink_fn whose context is a buffer. Returns false without memory. */
bool fxt_text_append(void *buffer, const uint8_t *bytes, size_t length);

#endif
