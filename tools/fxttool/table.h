/* A hash table from any bytes to values of one size, within a budget. */
#ifndef TOOLS_FXTTOOL_TABLE_H
#define TOOLS_FXTTOOL_TABLE_H

#include <fxtlint/record.h>

#include "core/memory.h"

/* Start with TABLE_OF. A value is zeroed at first, and stays at its address. */
struct table {
    struct fxl_budget *budget;
    size_t value_size;
    size_t count;
    struct table_entry **buckets;
    unsigned bucket_bits;
    uint64_t multiplier;
};

#define TABLE_OF(type, its_budget) \
    ((struct table){.budget = (its_budget), .value_size = sizeof(type)})

void *table_find(const struct table *table, const void *key, size_t length);

/* Adds the key if it is new. Returns NULL if there is no memory for it. */
void *table_ensure(struct table *table, const void *key, size_t length);

void table_remove(struct table *table, void *value);
struct fxt_bytes table_key(const struct table *table, const void *value);

/* The value after this one, or the first for NULL. The order differs from run to run. */
void *table_next(const struct table *table, const void *value);

void table_free(struct table *table);

/* Folds bytes into a hash. The multiplier is odd. */
uint64_t hash_bytes(uint64_t hash, uint64_t multiplier, const void *bytes, size_t length);

#endif
