#include "core/map.h"

#include <string.h>

/* The words of a slot. */
enum {
    USED,
    FIRST,
    SECOND,
    VALUE
};

enum {
    FIRST_CAPACITY = 16
};

static size_t slot_words(const struct fxl_map *map) {
    return VALUE + (map->value_size + sizeof(uint64_t) - 1) / sizeof(uint64_t);
}

/* The key's slot, or the free one where it belongs. */
static uint64_t *find(const struct fxl_map *map, uint64_t first, uint64_t second) {
    uint64_t hash = fxl_mix(fxl_mix(0, first, map->multiplier), second, map->multiplier);
    for (;; hash++) {
        uint64_t *slot = map->slots + (size_t)(hash & (map->capacity - 1)) * slot_words(map);
        if (!slot[USED] || (slot[FIRST] == first && slot[SECOND] == second)) {
            return slot;
        }
    }
}

static bool grow(struct fxl_map *map) {
    size_t slot_bytes = slot_words(map) * sizeof(uint64_t);
    if (map->capacity > SIZE_MAX / 2 / slot_bytes) {
        return false;
    }
    struct fxl_map grown = *map;
    grown.capacity = map->capacity ? 2 * map->capacity : FIRST_CAPACITY;
    grown.multiplier = map->capacity ? map->multiplier : fxl_hash_multiplier(map);
    grown.slots = fxl_allocate(map->budget, grown.capacity * slot_bytes);
    if (!grown.slots) {
        return false;
    }
    for (size_t i = 0; i < map->capacity; i++) {
        const uint64_t *slot = map->slots + i * slot_words(map);
        if (slot[USED]) {
            memcpy(find(&grown, slot[FIRST], slot[SECOND]), slot, slot_bytes);
        }
    }
    fxl_map_free(map);
    *map = grown;
    return true;
}

void *fxl_map_at(struct fxl_map *map, uint64_t first, uint64_t second) {
    if (map->count >= map->capacity / 4 * 3 && !grow(map)) {
        return NULL;
    }
    uint64_t *slot = find(map, first, second);
    if (!slot[USED]) {
        slot[USED] = 1;
        slot[FIRST] = first;
        slot[SECOND] = second;
        map->count++;
    }
    return slot + VALUE;
}

void fxl_map_free(struct fxl_map *map) {
    fxl_release(map->budget, map->slots, map->capacity * slot_words(map) * sizeof(uint64_t));
    *map = (struct fxl_map){.budget = map->budget, .value_size = map->value_size};
}
