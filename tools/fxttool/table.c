#include "fxttool/table.h"

#include <string.h>

enum {
    FIRST_BUCKET_BITS = 6
};

struct table_entry {
    struct table_entry *next;
    uint64_t hash;
    size_t key_length;
    uint64_t value[]; /* and then the key */
};

uint64_t hash_bytes(uint64_t hash, uint64_t multiplier, const void *bytes, size_t length) {
    const uint8_t *at = bytes;
    uint64_t word = 0;
    hash ^= length;
    for (; length >= sizeof word; length -= sizeof word, at += sizeof word) {
        memcpy(&word, at, sizeof word);
        hash = (hash ^ word) * multiplier;
        hash ^= hash >> 32;
    }
    for (word = 0; length > 0; length--) {
        word = word << 8 | *at++;
    }
    return (hash ^ word << 8) * multiplier;
}

static struct table_entry *entry_of(const void *value) {
    return (struct table_entry *)((const char *)value - offsetof(struct table_entry, value));
}

static size_t bucket_count(const struct table *table) {
    return table->buckets ? (size_t)1 << table->bucket_bits : 0;
}

static size_t bucket_of(const struct table *table, uint64_t hash) {
    return (size_t)(hash >> (64 - table->bucket_bits));
}

static size_t entry_size(const struct table *table, size_t key_length) {
    return sizeof(struct table_entry) + table->value_size + key_length;
}

struct fxt_bytes table_key(const struct table *table, const void *value) {
    return (struct fxt_bytes){(const uint8_t *)value + table->value_size,
                              entry_of(value)->key_length};
}

void *table_find(const struct table *table, const void *key, size_t length) {
    if (table->count == 0) {
        return NULL;
    }
    uint64_t hash = hash_bytes(0, table->multiplier, key, length);
    for (struct table_entry *at = table->buckets[bucket_of(table, hash)]; at; at = at->next) {
        if (at->hash == hash && at->key_length == length &&
            (length == 0 || memcmp(table_key(table, at->value).data, key, length) == 0)) {
            return at->value;
        }
    }
    return NULL;
}

static void link_entry(struct table *table, struct table_entry *entry) {
    struct table_entry **bucket = &table->buckets[bucket_of(table, entry->hash)];
    entry->next = *bucket;
    *bucket = entry;
}

static bool double_buckets(struct table *table) {
    struct table old = *table;
    unsigned bits = old.buckets ? old.bucket_bits + 1 : FIRST_BUCKET_BITS;
    struct table_entry **buckets = fxl_allocate(table->budget, sizeof(void *) << bits);
    if (!buckets) {
        return false;
    }
    table->buckets = buckets;
    table->bucket_bits = bits;
    table->multiplier = old.buckets ? old.multiplier : fxl_hash_multiplier(table);
    for (size_t i = 0; i < bucket_count(&old); i++) {
        while (old.buckets[i]) {
            struct table_entry *entry = old.buckets[i];
            old.buckets[i] = entry->next;
            link_entry(table, entry);
        }
    }
    fxl_release(table->budget, (void *)old.buckets, bucket_count(&old) * sizeof(void *));
    return true;
}

void *table_ensure(struct table *table, const void *key, size_t length) {
    void *found = table_find(table, key, length);
    if (found || (table->count >= bucket_count(table) && !double_buckets(table))) {
        return found;
    }
    struct table_entry *entry = fxl_allocate(table->budget, entry_size(table, length));
    if (!entry) {
        return NULL;
    }
    entry->hash = hash_bytes(0, table->multiplier, key, length);
    entry->key_length = length;
    if (length > 0) {
        memcpy((char *)entry->value + table->value_size, key, length);
    }
    link_entry(table, entry);
    table->count++;
    return entry->value;
}

void table_remove(struct table *table, void *value) {
    struct table_entry *entry = entry_of(value);
    struct table_entry **link = &table->buckets[bucket_of(table, entry->hash)];
    while (*link != entry) {
        link = &(*link)->next;
    }
    *link = entry->next;
    table->count--;
    fxl_release(table->budget, entry, entry_size(table, entry->key_length));
}

void *table_next(const struct table *table, const void *value) {
    struct table_entry *next = value ? entry_of(value)->next : NULL;
    size_t bucket = value ? bucket_of(table, entry_of(value)->hash) + 1 : 0;
    while (!next && bucket < bucket_count(table)) {
        next = table->buckets[bucket++];
    }
    return next ? next->value : NULL;
}

void table_free(struct table *table) {
    for (size_t i = 0; i < bucket_count(table); i++) {
        while (table->buckets[i]) {
            table_remove(table, table->buckets[i]->value);
        }
    }
    fxl_release(table->budget, (void *)table->buckets, bucket_count(table) * sizeof(void *));
    table->buckets = NULL;
}
