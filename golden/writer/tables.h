/* What a trace has defined, kept in one block of memory. The writer must work without an allocator,
 * so it cannot use fxl_map. Hash tries need no resizing, so nothing is moved or freed, and memory
 * is touched only as it is used. */
#ifndef FXW_TABLES_H
#define FXW_TABLES_H

#include <fxtlint/record.h>

enum fxw_table {
    FXW_STRINGS,
    FXW_THREADS, /* the content is the two ids */
    FXW_MODULES, /* no content */
    FXW_PROVIDERS
};

struct fxw_entry {
    uint64_t hash; /* of table, scope and content */
    uint16_t index;
    uint16_t length;
    uint16_t capacity;
    uint8_t content[];
};

struct fxw_provider {
    uint64_t ticks_per_second; /* 0 before its initialization record */
    uint32_t scope;            /* tells its definitions from all others */
    uint32_t next_string;      /* every index below is defined */
    bool declared;
    bool timed;
};

struct fxw_tables {
    struct fxw_node *by_index;
    struct fxw_node *by_content;
    uint8_t *next;
    size_t left;
    uint64_t seed;
};

/* Content, and where to look for it. */
struct fxw_key {
    enum fxw_table table;
    uint32_t scope;
    struct fxt_bytes content;
    uint64_t hash;
};

/* One to one in `value`. */
uint64_t fxw_mix(uint64_t state, uint64_t value);

struct fxw_key fxw_key_of(const struct fxw_tables *tables, enum fxw_table table, uint32_t scope,
                          const void *content, size_t length);
bool fxw_same_content(struct fxt_bytes a, struct fxt_bytes b);

const struct fxw_entry *fxw_entry_at(struct fxw_tables *tables, enum fxw_table table,
                                     uint32_t scope, uint16_t index);
const struct fxw_entry *fxw_entry_with(struct fxw_tables *tables, const struct fxw_key *key);

/* The same in one step, for the short paths: 0 or NULL if it is not there. */
uint16_t fxw_string_index(const struct fxw_tables *tables, uint32_t scope, const char *text,
                          size_t length);
const struct fxw_entry *fxw_thread_with(const struct fxw_tables *tables, uint32_t scope,
                                        const uint64_t ids[2]);

struct fxw_provider *fxw_provider_with(struct fxw_tables *tables, uint32_t id);

/* The memory that the two calls below take. The caller makes sure that it is left. `old` is the
 * entry at that index, or NULL. */
size_t fxw_define_cost(const struct fxw_entry *old, size_t length);
size_t fxw_provider_cost(void);

void fxw_define(struct fxw_tables *tables, const struct fxw_key *key, uint16_t index);
struct fxw_provider *fxw_add_provider(struct fxw_tables *tables, uint32_t id);

#endif
