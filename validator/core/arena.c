#include "core/arena.h"

enum {
    BLOCK_BYTES = 8192
};

struct fxl_arena_block {
    struct fxl_arena_block *next;
    size_t size;
    uint64_t words[];
};

static void *add_block(struct fxl_arena *arena, size_t size) {
    struct fxl_arena_block *block = fxl_allocate(arena->budget, sizeof *block + size);
    if (!block) {
        return NULL;
    }
    block->next = arena->blocks;
    block->size = sizeof *block + size;
    arena->blocks = block;
    return block->words;
}

void *fxl_arena_take(struct fxl_arena *arena, size_t count, size_t item_size) {
    if (count > SIZE_MAX / 2 / item_size) {
        if (arena->budget) {
            arena->budget->exceeded = true;
        }
        return NULL;
    }
    size_t size = (count * item_size + 7) & ~(size_t)7;
    if (size > BLOCK_BYTES / 8) {
        return add_block(arena, size);
    }
    if (!arena->free || size > arena->room) {
        arena->free = add_block(arena, BLOCK_BYTES);
        arena->room = BLOCK_BYTES;
        if (!arena->free) {
            return NULL;
        }
    }
    void *taken = arena->free;
    arena->free += size;
    arena->room -= size;
    return taken;
}

void fxl_arena_free(struct fxl_arena *arena) {
    while (arena->blocks) {
        struct fxl_arena_block *block = arena->blocks;
        arena->blocks = block->next;
        fxl_release(arena->budget, block, block->size);
    }
    arena->free = NULL;
}
