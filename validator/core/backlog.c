#include "core/backlog.h"

#include <stdlib.h>
#include <string.h>

static bool make_room(struct fxl_backlog *backlog, size_t total) {
    if (backlog->start) {
        memmove(backlog->storage, backlog->storage + backlog->start, backlog->length);
        backlog->start = 0;
    }
    /* A quarter stays free, so that the moves cost a constant per byte appended. */
    if (total + total / 4 > backlog->capacity) {
        size_t capacity = total + total / 2 + 256;
        uint8_t *storage = realloc(backlog->storage, capacity);
        if (!storage) {
            return false;
        }
        backlog->storage = storage;
        backlog->capacity = capacity;
    }
    return true;
}

bool fxl_backlog_append(struct fxl_backlog *backlog, const uint8_t *bytes, size_t length) {
    if (length == 0) {
        return true;
    }
    size_t total = backlog->length + length;
    if (backlog->start + total > backlog->capacity && !make_room(backlog, total)) {
        return false;
    }
    memcpy(backlog->storage + backlog->start + backlog->length, bytes, length);
    backlog->length = total;
    return true;
}

void fxl_backlog_drop(struct fxl_backlog *backlog, size_t length) {
    backlog->length -= length;
    backlog->start = backlog->length ? backlog->start + length : 0;
}

const uint8_t *fxl_backlog_bytes(const struct fxl_backlog *backlog) {
    return backlog->storage ? backlog->storage + backlog->start : (const uint8_t *)"";
}

void fxl_backlog_free(struct fxl_backlog *backlog) {
    free(backlog->storage);
    *backlog = (struct fxl_backlog){0};
}
