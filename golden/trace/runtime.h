/* What the threads that write events share with the one that serves the manager.
 *
 * Time is divided into epochs: a new one begins at each start, stop and switch of halves. A writer
 * pins its epoch for the length of one record. Memory of an earlier epoch is saved, reused or
 * unmapped only when no pin on it is left. */
#ifndef FXP_RUNTIME_H
#define FXP_RUNTIME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "binding/binding.h"
#include "provider/layout.h"

/* On 32-bit x86, clang must be told that a word is aligned, or it calls libatomic. */
typedef uint64_t fxp_aligned_word __attribute__((aligned(8)));
#define AT(place) _Generic((place), uint64_t : (fxp_aligned_word *)&(place), default : &(place))

/* Builtins, since the buffer and the public structures cannot have C11 atomic types. */
#define LOAD(place) __atomic_load_n(AT(place), __ATOMIC_SEQ_CST)
#define STORE(place, value) __atomic_store_n(AT(place), value, __ATOMIC_SEQ_CST)
#define PUBLISH(place, value) __atomic_store_n(AT(place), value, __ATOMIC_RELEASE)
#define EXCHANGE(place, value) __atomic_exchange_n(AT(place), value, __ATOMIC_SEQ_CST)
#define ADD(place, amount) __atomic_fetch_add(AT(place), amount, __ATOMIC_SEQ_CST)
#define REPLACE(place, old, new) __sync_bool_compare_and_swap(AT(place), old, new)

#define FXP_HIDDEN __attribute__((visibility("hidden")))

/* An epoch: bit 0 is free for a pin, bit 1 says that tracing is on, bits 2-31 number the starts and
 * stops, and the upper half is the wrap count. */
enum {
    FXP_PINNED = 1,
    FXP_RECORDING = 2,
    FXP_NEXT_RUN = 4,
    FXP_WRAP_SHIFT = 32,
    FXP_CACHE_LINE_PAIR = 128
};

static inline uint32_t fxp_wraps(uint64_t epoch) {
    return (uint32_t)(epoch >> FXP_WRAP_SHIFT);
}

/* Apart from the epoch, this changes only while tracing is off. */
struct fxp_runtime {
    _Alignas(FXP_CACHE_LINE_PAIR) uint64_t epoch;
    struct fxb_clock clock;
    struct fxl_buffer_header *header; /* NULL between traces */
    enum fxl_buffer_mode mode;
    bool has_membarrier;
    uint64_t pid;
    uint64_t generation; /* of the definitions; it rises whenever they are cleared */
};

extern FXP_HIDDEN struct fxp_runtime fxp_runtime;

#endif
