/* The rolling halves: claiming chunks, switching, and making a half ready for reuse. */
#ifndef FXP_ROLLING_H
#define FXP_ROLLING_H

#include "trace/threads.h"

enum {
    FXP_MAX_EVENT_BYTES = 28672 /* the largest chunk that one filler can cover */
};

enum fxp_claim {
    FXP_CLAIMED,
    FXP_NO_ROOM,
    FXP_EPOCH_OVER /* pin again, and retry */
};

/* Chunks start `reserved_bytes` into a half. The buffer is zero-filled. */
void fxp_rolling_set_up(uint64_t reserved_bytes);

/* Gives the pinned slot a new chunk of at least this many words. */
enum fxp_claim fxp_claim_chunk(struct fxp_slot *slot, uint64_t epoch, uint64_t words);

/* Empties the half that this wrap count will use, and lets writers switch to it. */
void fxp_make_ready(uint32_t wraps);

/* Empties both halves. Only while tracing is off. */
void fxp_rolling_clear(void);

#endif
