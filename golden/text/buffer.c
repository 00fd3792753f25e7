#include "text/buffer.h"

#include <string.h>

#include "core/memory.h"

bool fxt_text_append(void *buffer, const uint8_t *bytes, size_t length) {
    struct fxt_text_buffer *to = buffer;
    if (length >= SIZE_MAX - to->length) {
        return false;
    }
    uint8_t *data = fxl_grow(NULL, to->data, &to->capacity, to->length + length + 1, 1);
    if (!data) {
        return false;
    }
    to->data = data;
    if (length > 0) {
        memcpy(to->data + to->length, bytes, length);
    }
    to->length += length;
    to->data[to->length] = 0;
    return true;
}
