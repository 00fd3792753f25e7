/* Decodes the members of a compressed input, and decides what becomes of a damaged one. */
#ifndef FXL_INPUT_MEMBERS_H
#define FXL_INPUT_MEMBERS_H

#include "input/input.h"
#include "input/search.h"

enum {
    /* What is held back, and the pieces before it that a reader may still be using. */
    FXL_HOLD_RING_BYTES = FXL_HELD_BYTES + (FXL_AHEAD_PIECES + 1) * FXL_PIECE_BYTES
};

/* It starts as zeros, but for `search` and `ring`. */
struct fxl_members {
    struct fxl_member_search search;
    uint8_t *ring; /* of FXL_HOLD_RING_BYTES */
    /* Counts of the ring's bytes, in falling order. */
    uint64_t decoded;
    uint64_t released;
    uint64_t given;
    uint64_t left_out; /* with `released`, it makes an offset in the content */
    uint64_t unchecked_from;

    struct fxl_attempt member;
    bool in_member;
    /* After a small member the next is decoded into the caller's room, so that a file of small ones
     * touches less memory. It moves to the ring if it does not end well there. */
    bool in_room;
    uint64_t held_zeros; /* they precede the window's next byte, and are not yet used */
    bool in_zero_tail;

    enum fxl_input_status status; /* it holds once all that is released has been given */
    struct fxl_damage damage;
    char problem[2 * FXL_PROBLEM_SIZE];
};

/* Empty once `status` holds. It may lie in `room`, which has FXL_PIECE_BYTES. */
struct fxl_piece fxl_members_next(struct fxl_members *members, uint8_t *room);

#endif
