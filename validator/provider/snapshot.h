/* A buffer image from any input, made to hold still so that it can be read in any order. */
#ifndef FXL_PROVIDER_SNAPSHOT_H
#define FXL_PROVIDER_SNAPSHOT_H

#include "core/text.h"
#include "input/input.h"
#include "provider/buffer.h"

enum {
    /* A larger plain file is read in place, and a larger stream goes to a temporary file. */
    FXL_MAX_SNAPSHOT_MEMORY = 64 << 20
};

/* It points into itself, so it must not move. */
struct fxl_snapshot {
    struct fxl_buffer buffer;
    enum fxl_input_status ending; /* END, CUT or CORRUPT */
    uint8_t *memory;
    size_t capacity;
    int fd;
    bool owns_fd;
};

/* The input has at most been peeked at, and must outlive the snapshot. Returns false with the cause
 * in `failure`. Either way, release it. */
bool fxl_snapshot_take(struct fxl_snapshot *snapshot, struct fxl_input *input,
                       struct fxl_text *failure);
void fxl_snapshot_release(struct fxl_snapshot *snapshot);

#endif
