/* Ticks against nanoseconds, exactly, in 64-bit arithmetic. A rate is never 0. */
#ifndef FXL_FXT_TICKS_H
#define FXL_FXT_TICKS_H

#include <stdint.h>

/* Rounds down, and stops at UINT64_MAX. */
uint64_t fxl_ticks_to_ns(uint64_t ticks, uint64_t ticks_per_second);

/* The last tick before 2^63 ns. Inline, so that the writer can share it. */
static inline uint64_t fxl_last_safe_tick(uint64_t ticks_per_second) {
    const uint64_t second = 1000000000;
    const uint64_t limit = UINT64_C(1) << 63;
    if (ticks_per_second >= 2 * second) {
        return UINT64_MAX;
    }
    uint64_t part = limit % second * ticks_per_second;
    return limit / second * ticks_per_second + (part + second - 1) / second - 1;
}

#endif
