/* Input that a push could not use yet, kept in one piece until more arrives. */
#ifndef FXL_CORE_BACKLOG_H
#define FXL_CORE_BACKLOG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct fxl_backlog {
    uint8_t *storage;
    size_t capacity;
    size_t start;
    size_t length;
};

/* Returns false without memory. */
bool fxl_backlog_append(struct fxl_backlog *backlog, const uint8_t *bytes, size_t length);
void fxl_backlog_drop(struct fxl_backlog *backlog, size_t length);
const uint8_t *fxl_backlog_bytes(const struct fxl_backlog *backlog);
void fxl_backlog_free(struct fxl_backlog *backlog);

#endif
