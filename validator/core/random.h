/* SplitMix64. A seed names the same tests, conformance cases and workloads on every host and in
 * every build, so this sequence must not change. */
#ifndef FXL_CORE_RANDOM_H
#define FXL_CORE_RANDOM_H

#include <stdint.h>

static inline uint64_t fxl_random(uint64_t *state) {
    uint64_t word = *state += UINT64_C(0x9e3779b97f4a7c15);
    word = (word ^ word >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    word = (word ^ word >> 27) * UINT64_C(0x94d049bb133111eb);
    return word ^ word >> 31;
}

#endif
