/* Allocation against a limit, so that no input can take more memory than was stated. */
#ifndef FXL_CORE_MEMORY_H
#define FXL_CORE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The defaults of --table-memory and --timeline-memory, and of the parser's options. */
#define FXL_DEFAULT_TABLE_MEMORY (UINT64_C(256) << 20)
#define FXL_DEFAULT_TIMELINE_MEMORY (UINT64_C(2) << 30)

struct fxl_budget {
    uint64_t limit;
    uint64_t used;
    bool exceeded; /* tells the limit from a failed allocation */
};

/* Zeroed memory, or NULL. For these two and fxl_grow, a NULL budget is no limit. */
void *fxl_allocate(struct fxl_budget *budget, size_t size);
void fxl_release(struct fxl_budget *budget, void *block, size_t size);

/* Returns the array with room for at least `count` items and updates `capacity`, or returns NULL
 * and leaves both as they were. The new room is not zeroed. */
void *fxl_grow(struct fxl_budget *budget, void *items, size_t *capacity, size_t count,
               size_t item_size);

/* Gives back the room past `count`, which is not 0, if it can. Returns the array. */
void *fxl_shrink(struct fxl_budget *budget, void *items, size_t *capacity, size_t count,
                 size_t item_size);

/* An odd multiplier for hashing that a trace cannot predict. No result may depend on it. */
uint64_t fxl_hash_multiplier(const void *owner);

#endif
