/* Ticks against nanoseconds, exactly, in 64-bit arithmetic. A rate is never 0. */
#ifndef FXL_FXT_TICKS_H
#define FXL_FXT_TICKS_H

#include <stdint.h>

/* Rounds down, and stops at UINT64_MAX. */
uint64_t fxl_ticks_to_ns(uint64_t ticks, uint64_t ticks_per_second);

/* The last tick before 2^63 ns. */
uint64_t fxl_last_safe_tick(uint64_t ticks_per_second);

#endif
