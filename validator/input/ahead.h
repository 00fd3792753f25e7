/* Makes the pieces of an input on a second thread, while the first one uses them. */
#ifndef FXL_INPUT_AHEAD_H
#define FXL_INPUT_AHEAD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    /* Few system calls, yet the bytes are still in the second-level cache when they are parsed. */
    FXL_PIECE_BYTES = 128 * 1024,
    /* Some processors copy from the page cache at a fifth of their speed if a buffer starts just
     * past a multiple of this, as one from malloc does. */
    FXL_PIECE_ALIGNMENT = 4096,
    /* The most that are in use at once, with the one that is being made. */
    FXL_AHEAD_PIECES = 16
};

struct fxl_piece {
    const uint8_t *bytes;
    size_t length;           /* 0 after the last */
    uint64_t position;       /* in the stored bytes, after it */
    uint64_t unchecked_from; /* as fxl_input_unchecked_from */
};

/* The piece may lie in `room`, which has FXL_PIECE_BYTES. It must not wait for input once `stop_fd`
 * can be read. */
typedef struct fxl_piece fxl_piece_fn(void *context, uint8_t *room, int stop_fd);

struct fxl_ahead;

/* NULL if there is no thread or no memory to be had. The thread takes no signal, and `context` is
 * its own until the stop. */
struct fxl_ahead *fxl_ahead_start(fxl_piece_fn *make, void *context);

/* Valid until the next call. After the empty piece, only the stop may follow. */
struct fxl_piece fxl_ahead_take(struct fxl_ahead *ahead);

/* Ends the thread and frees all. The pieces that were not taken are lost. */
void fxl_ahead_stop(struct fxl_ahead *ahead);

#endif
