#include "core/map.h"

#include <string.h>

#include "core/compiler.h"
#include "core/words.h"

enum {
    FIRST_BUCKETS = 16
};

struct fxl_map_entry {
    struct fxl_map_entry *next;
    uint32_t hash;
    uint32_t length;
    struct fxl_pair words;
    uint64_t value[]; /* and then the bytes of the key */
};

struct key {
    struct fxl_pair words;
    const void *bytes;
    size_t length;
};

uint64_t fxl_mix_bytes(uint64_t state, const void *bytes, size_t length, uint64_t multiplier) {
    const uint8_t *data = bytes;
    uint64_t last = 0;
    state = fxl_mix(state, length, multiplier);
    if (length < sizeof last) {
        for (size_t at = 0; at < length; at++) {
            last = last << 8 | data[at];
        }
        return fxl_mix(state, last, multiplier);
    }
    for (size_t at = 0; at < length - sizeof last; at += sizeof last) {
        state = fxl_mix(state, fxl_load(data + at, false), multiplier);
    }
    return fxl_mix(state, fxl_load(data + length - sizeof last, false), multiplier);
}

static inline uint32_t hash_of(const struct fxl_map *map, struct key key) {
    uint64_t multiplier = map->multiplier;
    uint64_t hash = fxl_mix(fxl_mix(0, key.words.first, multiplier), key.words.second, multiplier);
    return (uint32_t)(key.length ? fxl_mix_bytes(hash, key.bytes, key.length, multiplier) : hash);
}

static struct fxl_map_entry **bucket_of(const struct fxl_map *map, uint32_t hash) {
    return &map->buckets[hash & (map->bucket_count - 1)];
}

static struct fxl_map_entry *entry_of(const void *value) {
    return (struct fxl_map_entry *)((const char *)value - offsetof(struct fxl_map_entry, value));
}

static size_t entry_size(const struct fxl_map *map, size_t length) {
    return sizeof(struct fxl_map_entry) + map->value_size + length;
}

struct fxl_pair fxl_map_words(const void *value) {
    return entry_of(value)->words;
}

struct fxt_bytes fxl_map_bytes(const struct fxl_map *map, const void *value) {
    return (struct fxt_bytes){(const uint8_t *)value + map->value_size, entry_of(value)->length};
}

static inline void *find(const struct fxl_map *map, struct key key) {
    if (!map->buckets) {
        return NULL;
    }
    for (struct fxl_map_entry *at = *bucket_of(map, hash_of(map, key)); at; at = at->next) {
        if (fxl_pair_equal(at->words, key.words) && at->length == key.length &&
            (key.length == 0 ||
             memcmp((char *)at->value + map->value_size, key.bytes, key.length) == 0)) {
            return at->value;
        }
    }
    return NULL;
}

static void link_entry(struct fxl_map *map, struct fxl_map_entry *entry) {
    struct fxl_map_entry **bucket = bucket_of(map, entry->hash);
    entry->next = *bucket;
    *bucket = entry;
}

static bool double_buckets(struct fxl_map *map) {
    struct fxl_map old = *map;
    size_t count = old.buckets ? 2 * old.bucket_count : FIRST_BUCKETS;
    struct fxl_map_entry **buckets = fxl_allocate(map->budget, count * sizeof(void *));
    if (!buckets) {
        return false;
    }
    map->buckets = buckets;
    map->bucket_count = count;
    map->multiplier = old.buckets ? old.multiplier : fxl_hash_multiplier(map);
    for (size_t i = 0; old.buckets && i < old.bucket_count; i++) {
        while (old.buckets[i]) {
            struct fxl_map_entry *entry = old.buckets[i];
            old.buckets[i] = entry->next;
            link_entry(map, entry);
        }
    }
    fxl_release(map->budget, (void *)old.buckets, old.bucket_count * sizeof(void *));
    return true;
}

static FXL_NEVER_INLINE void *add(struct fxl_map *map, uint64_t first, uint64_t second,
                                  const void *bytes, size_t length) {
    if (length > INT32_MAX || (map->count == map->bucket_count && !double_buckets(map))) {
        return NULL;
    }
    size_t size = entry_size(map, length);
    struct fxl_map_entry *entry =
        map->arena ? fxl_arena_take(map->arena, 1, size) : fxl_allocate(map->budget, size);
    if (!entry) {
        return NULL;
    }
    entry->words = (struct fxl_pair){first, second};
    entry->hash = hash_of(map, (struct key){entry->words, bytes, length});
    entry->length = (uint32_t)length;
    if (length > 0) {
        memcpy((char *)entry->value + map->value_size, bytes, length);
    }
    link_entry(map, entry);
    map->count++;
    return entry->value;
}

void *fxl_map_find(const struct fxl_map *map, uint64_t first, uint64_t second) {
    return find(map, (struct key){.words = {first, second}});
}

void *fxl_map_find_bytes(const struct fxl_map *map, uint64_t first, uint64_t second,
                         const void *bytes, size_t length) {
    return find(map, (struct key){{first, second}, bytes, length});
}

void *fxl_map_at(struct fxl_map *map, uint64_t first, uint64_t second) {
    void *value = find(map, (struct key){.words = {first, second}});
    return value ? value : add(map, first, second, NULL, 0);
}

void *fxl_map_at_bytes(struct fxl_map *map, uint64_t first, uint64_t second, const void *bytes,
                       size_t length) {
    void *value = fxl_map_find_bytes(map, first, second, bytes, length);
    return value ? value : add(map, first, second, bytes, length);
}

void *fxl_map_next(const struct fxl_map *map, const void *value) {
    struct fxl_map_entry *next = value ? entry_of(value)->next : NULL;
    size_t bucket = value ? (entry_of(value)->hash & (map->bucket_count - 1)) + 1 : 0;
    while (!next && bucket < map->bucket_count) {
        next = map->buckets[bucket++];
    }
    return next ? next->value : NULL;
}

void fxl_map_remove(struct fxl_map *map, void *value) {
    struct fxl_map_entry *entry = entry_of(value);
    struct fxl_map_entry **link = bucket_of(map, entry->hash);
    while (*link != entry) {
        link = &(*link)->next;
    }
    *link = entry->next;
    map->count--;
    if (!map->arena) {
        fxl_release(map->budget, entry, entry_size(map, entry->length));
    }
}

void fxl_map_free(struct fxl_map *map) {
    for (size_t i = 0; !map->arena && i < map->bucket_count; i++) {
        while (map->buckets[i]) {
            fxl_map_remove(map, map->buckets[i]->value);
        }
    }
    fxl_release(map->budget, (void *)map->buckets, map->bucket_count * sizeof(void *));
    map->buckets = NULL;
    map->bucket_count = 0;
    map->count = 0;
}
