/* A hash map from two words to a value of fixed size. Nothing is ever removed. */
#ifndef FXL_CORE_MAP_H
#define FXL_CORE_MAP_H

#include "core/memory.h"

struct fxl_pair {
    uint64_t first;
    uint64_t second;
};

/* Start with {.budget = BUDGET, .value_size = SIZE}. */
struct fxl_map {
    struct fxl_budget *budget;
    size_t value_size;
    uint64_t *slots;
    size_t capacity;
    size_t count;
    uint64_t multiplier;
};

/* The key's value, all zeros if it is new, or NULL without memory. Valid until the next call. */
void *fxl_map_at(struct fxl_map *map, uint64_t first, uint64_t second);

/* Leaves the map empty. */
void fxl_map_free(struct fxl_map *map);

static inline bool fxl_pair_equal(struct fxl_pair a, struct fxl_pair b) {
    return a.first == b.first && a.second == b.second;
}

static inline uint64_t fxl_mix(uint64_t state, uint64_t word, uint64_t multiplier) {
    uint64_t mixed = (state ^ word) * multiplier;
    mixed = (mixed ^ mixed >> 32) * multiplier;
    return mixed ^ mixed >> 32;
}

#endif
