#include "ctf/arena.h"

enum {
    BLOCK_BYTES = 8192
};

struct ctf_arena_block {
    struct ctf_arena_block *next;
    size_t size;
    uint64_t words[];
};

static void *add_block(struct ctf_arena *arena, size_t size) {
    struct ctf_arena_block *block = fxl_allocate(arena->budget, sizeof *block + size);
    if (!block) {
        return NULL;
    }
    block->next = arena->blocks;
    block->size = sizeof *block + size;
    arena->blocks = block;
    return block->words;
}

void *ctf_arena_take(struct ctf_arena *arena, size_t count, size_t item_size) {
    if (count > SIZE_MAX / 2 / item_size) {
        arena->budget->exceeded = true;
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

void ctf_arena_free(struct ctf_arena *arena) {
    while (arena->blocks) {
        struct ctf_arena_block *block = arena->blocks;
        arena->blocks = block->next;
        fxl_release(arena->budget, block, block->size);
    }
    arena->free = NULL;
}
