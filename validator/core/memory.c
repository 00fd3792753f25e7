#include "core/memory.h"

#include <stdlib.h>
#include <time.h>

/* About what malloc adds to a block, so that many small ones cannot pass the limit unseen. */
enum {
    BLOCK_OVERHEAD = 16
};

static bool affordable(struct fxl_budget *budget, uint64_t size) {
    if (size > budget->limit - budget->used) {
        budget->exceeded = true;
        return false;
    }
    return true;
}

void *fxl_allocate(struct fxl_budget *budget, size_t size) {
    if (!budget) {
        return calloc(1, size);
    }
    void *block = affordable(budget, (uint64_t)size + BLOCK_OVERHEAD) ? calloc(1, size) : NULL;
    if (block) {
        budget->used += (uint64_t)size + BLOCK_OVERHEAD;
    }
    return block;
}

void fxl_release(struct fxl_budget *budget, void *block, size_t size) {
    if (block && budget) {
        budget->used -= (uint64_t)size + BLOCK_OVERHEAD;
    }
    free(block);
}

void *fxl_grow(struct fxl_budget *budget, void *items, size_t *capacity, size_t count,
               size_t item_size) {
    if (count <= *capacity) {
        return items;
    }
    struct fxl_budget unlimited = {.limit = UINT64_MAX};
    budget = budget ? budget : &unlimited;
    uint64_t overhead = items ? 0 : BLOCK_OVERHEAD;
    if (count > SIZE_MAX / 2 / item_size ||
        !affordable(budget, (uint64_t)(count - *capacity) * item_size + overhead)) {
        return NULL;
    }
    /* Double, but take no more than half of what is left, so that the whole limit is usable. */
    uint64_t spare = (budget->limit - budget->used - overhead) / item_size / 2;
    size_t doubled = *capacity + (size_t)(*capacity < spare ? *capacity : spare);
    size_t wanted = doubled > count ? doubled : count;
    void *grown = realloc(items, wanted * item_size);
    if (grown) {
        budget->used += (uint64_t)(wanted - *capacity) * item_size + overhead;
        *capacity = wanted;
    }
    return grown;
}

void *fxl_shrink(struct fxl_budget *budget, void *items, size_t *capacity, size_t count,
                 size_t item_size) {
    void *shrunk = realloc(items, count * item_size);
    if (!shrunk) {
        return items;
    }
    budget->used -= (uint64_t)(*capacity - count) * item_size;
    *capacity = count;
    return shrunk;
}

uint64_t fxl_hash_multiplier(const void *owner) {
    struct timespec now = {0};
    (void)timespec_get(&now, TIME_UTC);
    uint64_t mixed = (uint64_t)(uintptr_t)owner ^ (uint64_t)now.tv_nsec << 32;
    for (int round = 0; round < 3; round++) {
        mixed = (mixed ^ mixed >> 29) * UINT64_C(0x9e3779b97f4a7c15);
    }
    return mixed | 1;
}
