/* The clocks that a manager may choose for its providers. */
#ifndef FXB_COUNTER_H
#define FXB_COUNTER_H

#include <stdint.h>
#include <time.h>

#include "binding/binding.h"

enum {
    FXB_NANOSECONDS_PER_MS = 1000000,
    FXB_NANOSECONDS_PER_SECOND = 1000000000
};

#if defined(__x86_64__)
#define FXB_HAS_COUNTER 1
static inline uint64_t fxb_counter(void) {
    return __builtin_ia32_rdtsc();
}
#elif defined(__aarch64__)
#define FXB_HAS_COUNTER 1
static inline uint64_t fxb_counter(void) {
    uint64_t ticks = 0;
    __asm__ volatile("isb\n\tmrs %0, cntvct_el0" : "=r"(ticks));
    return ticks;
}
#else
#define FXB_HAS_COUNTER 0
static inline uint64_t fxb_counter(void) {
    return 0;
}
#endif

/* The processor may read the counter while earlier loads are still under way, and so before what
 * another thread did to cause this moment. On AArch64, fxb_counter itself waits for them. */
static inline void fxb_await_earlier_loads(void) {
#if defined(__x86_64__)
    __builtin_ia32_lfence();
#endif
}

static inline uint64_t fxb_monotonic(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * FXB_NANOSECONDS_PER_SECOND + (uint64_t)now.tv_nsec;
}

/* The counter, aligned with CLOCK_MONOTONIC, if the kernel itself keeps time by it. Takes 20 ms. */
struct fxb_clock fxb_choose_clock(void);

#endif
