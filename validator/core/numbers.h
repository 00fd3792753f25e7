/* Comparisons of unsigned numbers. */
#ifndef FXL_CORE_NUMBERS_H
#define FXL_CORE_NUMBERS_H

#include <stdint.h>

static inline uint64_t fxl_min(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

/* For sorting: below 0, 0 or above 0. */
static inline int compare_numbers(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

#endif
