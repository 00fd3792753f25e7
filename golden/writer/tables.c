#include "writer/tables.h"

#include <string.h>

#include "core/compiler.h"
#include "core/words.h"

struct fxw_node {
    uint64_t key;
    struct fxw_node *children[4];
    void *value;
};

enum {
    RETIRED = UINT16_MAX /* the length of an entry that was replaced by a larger one */
};

#define SPREAD UINT64_C(0x9e3779b97f4a7c15)

static FXL_ALWAYS_INLINE uint64_t mix(uint64_t state, uint64_t value) {
    uint64_t mixed = (state ^ value) * SPREAD;
    mixed = (mixed ^ mixed >> 32) * UINT64_C(0xd6e8feb86659fd93);
    return mixed ^ mixed >> 32;
}

uint64_t fxw_mix(uint64_t state, uint64_t value) {
    return mix(state, value);
}

static size_t whole_words(size_t bytes) {
    return (size_t)fxt_words_for(bytes) * FXT_WORD_BYTES;
}

static void *take(struct fxw_tables *tables, size_t size) {
    void *block = tables->next;
    tables->next += whole_words(size);
    tables->left -= whole_words(size);
    return block;
}

static struct fxw_node **link_to(struct fxw_node **link, uint64_t key) {
    for (uint64_t path = key; *link && (*link)->key != key; path >>= 2) {
        link = &(*link)->children[path & 3];
    }
    return link;
}

static FXL_ALWAYS_INLINE void *get(const struct fxw_node *node, uint64_t key) {
    for (uint64_t path = key; node; node = node->children[path & 3], path >>= 2) {
        if (node->key == key) {
            return node->value;
        }
    }
    return NULL;
}

static void set(struct fxw_tables *tables, struct fxw_node **root, uint64_t key, void *value) {
    struct fxw_node **link = link_to(root, key);
    if (!*link) {
        *link = take(tables, sizeof **link);
        **link = (struct fxw_node){.key = key};
    }
    (*link)->value = value;
}

static uint64_t place_of(enum fxw_table table, uint32_t scope, uint16_t index) {
    return (uint64_t)table << 48 | (uint64_t)scope << 16 | index;
}

static uint64_t place_key(const struct fxw_tables *tables, enum fxw_table table, uint32_t scope,
                          uint16_t index) {
    return mix(tables->seed, place_of(table, scope, index));
}

/* The last 8 bytes, or all of fewer. The loads overlap, to need no loop. */
static FXL_ALWAYS_INLINE uint64_t tail_of(const uint8_t *bytes, size_t length) {
    uint32_t halves[2];
    if (length >= FXT_WORD_BYTES) {
        return fxl_load(bytes + length - FXT_WORD_BYTES, false);
    }
    if (length >= sizeof *halves) {
        memcpy(&halves[0], bytes, sizeof *halves);
        memcpy(&halves[1], bytes + length - sizeof *halves, sizeof *halves);
        return (uint64_t)halves[0] << 32 | halves[1];
    }
    return length ? (uint64_t)bytes[0] << 16 | (uint64_t)bytes[length / 2] << 8 | bytes[length - 1]
                  : 0;
}

/* Each step is one to one, so the same content has another hash in each table and scope. The last
 * brings the best bits of its product to the bottom, where the trie starts. */
static FXL_ALWAYS_INLINE uint64_t hash_of(const struct fxw_tables *tables, enum fxw_table table,
                                          uint32_t scope, const uint8_t *bytes, size_t length) {
    uint64_t hash = (tables->seed ^ place_of(table, scope, (uint16_t)length)) * SPREAD;
    for (size_t at = 0; at + FXT_WORD_BYTES < length; at += FXT_WORD_BYTES) {
        hash = mix(hash, fxl_load(bytes + at, false));
    }
    return fxl_swap((hash ^ tail_of(bytes, length)) * SPREAD);
}

struct fxw_key fxw_key_of(const struct fxw_tables *tables, enum fxw_table table, uint32_t scope,
                          const void *content, size_t length) {
    return (struct fxw_key){
        table, scope, {content, length}, hash_of(tables, table, scope, content, length)};
}

bool fxw_same_content(struct fxt_bytes a, struct fxt_bytes b) {
    return a.length == b.length && (a.length == 0 || memcmp(a.data, b.data, a.length) == 0);
}

const struct fxw_entry *fxw_entry_at(struct fxw_tables *tables, enum fxw_table table,
                                     uint32_t scope, uint16_t index) {
    return get(tables->by_index, place_key(tables, table, scope, index));
}

static FXL_ALWAYS_INLINE const struct fxw_entry *
entry_with(const struct fxw_tables *tables, uint64_t hash, const uint8_t *bytes, size_t length) {
    const struct fxw_entry *entry = get(tables->by_content, hash);
    if (!entry || entry->length != length ||
        tail_of(entry->content, length) != tail_of(bytes, length)) {
        return NULL;
    }
    for (size_t at = 0; at + FXT_WORD_BYTES < length; at += FXT_WORD_BYTES) {
        if (fxl_load(entry->content + at, false) != fxl_load(bytes + at, false)) {
            return NULL;
        }
    }
    return entry;
}

const struct fxw_entry *fxw_entry_with(struct fxw_tables *tables, const struct fxw_key *key) {
    return entry_with(tables, key->hash, key->content.data, key->content.length);
}

uint16_t fxw_string_index(const struct fxw_tables *tables, uint32_t scope, const char *text,
                          size_t length) {
    const uint8_t *bytes = (const uint8_t *)text;
    const struct fxw_entry *entry =
        entry_with(tables, hash_of(tables, FXW_STRINGS, scope, bytes, length), bytes, length);
    return entry ? entry->index : 0;
}

const struct fxw_entry *fxw_thread_with(const struct fxw_tables *tables, uint32_t scope,
                                        const uint64_t ids[2]) {
    const uint8_t *bytes = (const uint8_t *)ids;
    const size_t length = 2 * sizeof *ids;
    return entry_with(tables, hash_of(tables, FXW_THREADS, scope, bytes, length), bytes, length);
}

struct fxw_provider *fxw_provider_with(struct fxw_tables *tables, uint32_t id) {
    return get(tables->by_index, place_key(tables, FXW_PROVIDERS, id, 0));
}

/* An index that outgrows its entry gets twice the room, so redefinition takes bounded memory. */
static size_t capacity_for(const struct fxw_entry *old, size_t length) {
    return old ? 2 * length : length;
}

size_t fxw_define_cost(const struct fxw_entry *old, size_t length) {
    if (old && length <= old->capacity) {
        return 0;
    }
    size_t nodes = old ? 0 : 2 * whole_words(sizeof(struct fxw_node));
    return nodes + whole_words(sizeof(struct fxw_entry) + capacity_for(old, length));
}

size_t fxw_provider_cost(void) {
    return whole_words(sizeof(struct fxw_node)) + whole_words(sizeof(struct fxw_provider));
}

void fxw_define(struct fxw_tables *tables, const struct fxw_key *key, uint16_t index) {
    uint64_t place = place_key(tables, key->table, key->scope, index);
    size_t length = key->content.length;
    struct fxw_entry *old = get(tables->by_index, place);
    struct fxw_entry *entry = old;
    if (!old || length > old->capacity) {
        entry = take(tables, sizeof *entry + capacity_for(old, length));
        entry->capacity = (uint16_t)capacity_for(old, length);
        set(tables, &tables->by_index, place, entry);
    }
    /* Only first definitions are found by content, or each redefinition would cost a node. */
    if (old) {
        old->length = RETIRED;
    } else {
        set(tables, &tables->by_content, key->hash, entry);
    }
    entry->hash = key->hash;
    entry->index = index;
    entry->length = (uint16_t)length;
    if (length) {
        memcpy(entry->content, key->content.data, length);
    }
}

struct fxw_provider *fxw_add_provider(struct fxw_tables *tables, uint32_t id) {
    struct fxw_provider *provider = take(tables, sizeof *provider);
    set(tables, &tables->by_index, place_key(tables, FXW_PROVIDERS, id, 0), provider);
    return provider;
}
