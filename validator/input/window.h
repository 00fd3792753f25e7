/* The latest stored bytes of an input, so that a reader can go back a little, even in a pipe. */
#ifndef FXL_INPUT_WINDOW_H
#define FXL_INPUT_WINDOW_H

#include "input/ahead.h"
#include "input/source.h"

enum {
    /* A decoder that damage has led astray seldom reads a tenth of this before it fails. */
    FXL_LOOK_BACK_BYTES = 4 * FXL_PIECE_BYTES,
    FXL_WINDOW_RING_BYTES = FXL_LOOK_BACK_BYTES + 2 * FXL_PIECE_BYTES
};

struct fxl_window {
    _Alignas(FXL_PIECE_ALIGNMENT) uint8_t ring[FXL_WINDOW_RING_BYTES];
    struct fxl_source source; /* its position is the window's end */
    uint64_t at;              /* the next byte to use */
    /* Waits for whole pieces, so that where a decoder fails does not depend on a pipe's timing. */
    bool reads_whole_pieces;
    bool failed; /* the source has the cause; the input then seems to end */
};

/* Points at the next bytes, and returns how many lie together: at least `wanted` unless the input
 * or a piece ends before. 0 only at the input's end. */
size_t fxl_window_view(struct fxl_window *window, size_t wanted, const uint8_t **bytes);

/* Copies the next bytes without using them up. Returns fewer than `wanted` only at the end. */
size_t fxl_window_copy(struct fxl_window *window, uint8_t *bytes, size_t wanted);

/* Goes to an offset that has been read, or to the oldest byte that the window still has. */
void fxl_window_go_to(struct fxl_window *window, uint64_t offset);

#endif
