/* Many small allocations that are freed together. */
#ifndef FXL_CORE_ARENA_H
#define FXL_CORE_ARENA_H

#include "core/memory.h"

/* Start with {.budget = BUDGET}, or with zeros for no limit. */
struct fxl_arena {
    struct fxl_budget *budget;
    struct fxl_arena_block *blocks;
    uint8_t *free;
    size_t room;
};

/* Zeroed memory for `count` items, aligned to 8 bytes, or NULL. */
void *fxl_arena_take(struct fxl_arena *arena, size_t count, size_t item_size);

/* Leaves the arena empty. */
void fxl_arena_free(struct fxl_arena *arena);

#endif
