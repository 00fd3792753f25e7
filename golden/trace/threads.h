/* Each thread's slot, and the pins that keep memory from being taken away under a thread. */
#ifndef FXP_THREADS_H
#define FXP_THREADS_H

#include "core/compiler.h"
#include "trace/chunk.h"

enum {
    FXP_MAX_THREADS = 65536,
    FXP_THREAD_NAME_BYTES = 64
};

/* Other threads read `state` and `is_taken`; the rest is its owner's. The chunk stays with the slot
 * when a thread ends, and the next one goes on in it. */
struct fxp_slot {
    _Alignas(FXP_CACHE_LINE_PAIR) uint64_t state; /* its chunk's epoch, and FXP_PINNED */
    struct fxp_chunk chunk;
    uint64_t header_mask; /* puts `index` into a site's header; 0 without an index */
    uint64_t chunk_bytes; /* of its last chunk in this epoch */
    uint64_t generation;  /* of the definitions when the members below were set */
    uint32_t tid;
    uint8_t index;
    bool is_taken;
    bool is_introduced; /* it has tried to get an index and a name */
    bool is_named_durably;
    bool is_named_in_epoch;
    char name[FXP_THREAD_NAME_BYTES];
};

/* Never NULL: a thread without a slot points to one that matches no epoch. */
extern FXP_HIDDEN _Thread_local struct fxp_slot *fxp_own_slot
    __attribute__((tls_model("initial-exec")));

/* Makes the slots, or after a fork frees those of the other threads. */
bool fxp_threads_set_up(void);

/* The caller's slot, or NULL if there is none to be had. */
struct fxp_slot *fxp_take_slot(void);

/* Pins the epoch of the slot's chunk, and returns the state that undoes it. The pin counts only if
 * that state then proves to be the present epoch, and only with membarrier: it has no fence, which
 * would wait for the last record's cache lines to come from another processor. */
static FXL_ALWAYS_INLINE uint64_t fxp_pin_again(struct fxp_slot *slot) {
    uint64_t held = __atomic_load_n(&slot->state, __ATOMIC_RELAXED);
    PUBLISH(slot->state, held | FXP_PINNED);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    return held;
}

/* Pins the present epoch and returns it, unless tracing is off: then 0, and no pin. */
uint64_t fxp_pin(struct fxp_slot *slot);

static FXL_ALWAYS_INLINE void fxp_unpin(struct fxp_slot *slot) {
    PUBLISH(slot->state, __atomic_load_n(&slot->state, __ATOMIC_RELAXED) - FXP_PINNED);
}

/* A shared pin on the run, for rare work that needs no chunk. Returns false if tracing is off. */
bool fxp_visit(void);
void fxp_end_visit(void);

/* Whether a pin on an epoch before this one may be left. */
bool fxp_has_stragglers(uint64_t epoch);
bool fxp_has_visitors(void);

#endif
