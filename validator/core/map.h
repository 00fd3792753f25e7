/* The general hash map. A key is two words and any bytes, and all values have one size. The hash
 * has a secret multiplier, so no input can be made to fill one bucket. */
#ifndef FXL_CORE_MAP_H
#define FXL_CORE_MAP_H

#include <fxtlint/record.h>

#include "core/arena.h"

struct fxl_pair {
    uint64_t first;
    uint64_t second;
};

/* Start with FXL_MAP_OF. */
struct fxl_map {
    struct fxl_budget *budget;
    size_t value_size;
    struct fxl_arena *arena; /* may be set at the start: entries then last as long as it does */
    size_t count;
    struct fxl_map_entry **buckets;
    size_t bucket_count; /* 0 or a power of two */
    uint64_t multiplier;
};

#define FXL_MAP_OF(type, its_budget) \
    ((struct fxl_map){.budget = (its_budget), .value_size = sizeof(type)})

/* The key's value, which is zeroed if the key is new, or NULL without memory. A value keeps its
 * address until it is removed. */
void *fxl_map_at(struct fxl_map *map, uint64_t first, uint64_t second);
void *fxl_map_at_bytes(struct fxl_map *map, uint64_t first, uint64_t second, const void *bytes,
                       size_t length);

/* The key's value, or NULL. */
void *fxl_map_find(const struct fxl_map *map, uint64_t first, uint64_t second);
void *fxl_map_find_bytes(const struct fxl_map *map, uint64_t first, uint64_t second,
                         const void *bytes, size_t length);

/* The parts of a value's key. */
struct fxl_pair fxl_map_words(const void *value);
struct fxt_bytes fxl_map_bytes(const struct fxl_map *map, const void *value);

/* The value after this one, or the first for NULL. The order differs from run to run. */
void *fxl_map_next(const struct fxl_map *map, const void *value);

void fxl_map_remove(struct fxl_map *map, void *value);

/* Leaves the map empty. */
void fxl_map_free(struct fxl_map *map);

static inline bool fxl_pair_equal(struct fxl_pair a, struct fxl_pair b) {
    return a.first == b.first && a.second == b.second;
}

/* These fold a word, or bytes and their length, into a hash. The multiplier is odd. */
static inline uint64_t fxl_mix(uint64_t state, uint64_t word, uint64_t multiplier) {
    uint64_t mixed = (state ^ word) * multiplier;
    mixed = (mixed ^ mixed >> 32) * multiplier;
    return mixed ^ mixed >> 32;
}

uint64_t fxl_mix_bytes(uint64_t state, const void *bytes, size_t length, uint64_t multiplier);

/* For a hash that must be the same in every run. */
#define FXL_FIXED_MULTIPLIER UINT64_C(0x9e3779b97f4a7c15)

#endif
