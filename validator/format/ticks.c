#include "format/ticks.h"

#define NS_PER_SECOND UINT64_C(1000000000)

/* Adds modulo `modulus`, to which both terms are reduced, and returns the carry. */
static uint64_t add_modulo(uint64_t *sum, uint64_t term, uint64_t modulus) {
    if (*sum >= modulus - term) {
        *sum -= modulus - term;
        return 1;
    }
    *sum += term;
    return 0;
}

static uint64_t fraction_to_ns(uint64_t ticks, uint64_t rate) {
    if (ticks <= UINT64_MAX / NS_PER_SECOND) {
        return ticks * NS_PER_SECOND / rate;
    }
    uint64_t quotient = 0;
    uint64_t remainder = 0;
    for (int bit = 29; bit >= 0; bit--) {
        quotient = 2 * quotient + add_modulo(&remainder, remainder, rate);
        if (NS_PER_SECOND >> bit & 1) {
            quotient += add_modulo(&remainder, ticks, rate);
        }
    }
    return quotient;
}

uint64_t fxl_ticks_to_ns(uint64_t ticks, uint64_t ticks_per_second) {
    if (ticks_per_second == NS_PER_SECOND) {
        return ticks;
    }
    uint64_t seconds = ticks / ticks_per_second;
    uint64_t rest = fraction_to_ns(ticks % ticks_per_second, ticks_per_second);
    return seconds > (UINT64_MAX - rest) / NS_PER_SECOND ? UINT64_MAX
                                                         : seconds * NS_PER_SECOND + rest;
}
