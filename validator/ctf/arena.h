/* Many small allocations that are freed together. */
#ifndef FXL_CTF_ARENA_H
#define FXL_CTF_ARENA_H

#include "core/memory.h"

/* Start with {.budget = BUDGET}. */
struct ctf_arena {
    struct fxl_budget *budget;
    struct ctf_arena_block *blocks;
    uint8_t *free;
    size_t room;
};

/* Zeroed memory for `count` items, or NULL. */
void *ctf_arena_take(struct ctf_arena *arena, size_t count, size_t item_size);
void ctf_arena_free(struct ctf_arena *arena);

#endif
