/* The async operations or the flows that are open, by id. An id can be open many times.
 *
 * This is no fxl_map, since adding, finding and removing an entry there takes 470 instructions:
 * more than twice the budget for a whole record. */
#ifndef FXL_FXT_TIMELINE_IDS_H
#define FXL_FXT_TIMELINE_IDS_H

#include "fxt/timeline/order.h"

#define FXL_FREE_ITEM UINT64_MAX /* in place of an open id's offset */

/* A begin. Links are positions; 0 is none. The user fills in the offset, and what it needs of the
 * members after it. */
struct fxl_open_id {
    uint64_t id;
    uint64_t offset;
    uint64_t time;
    fxl_label label;
    uint32_t track;
    uint32_t depth;
    uint32_t next;
};

/* Start with {.budget = BUDGET}. */
struct fxl_id_set {
    struct fxl_budget *budget;
    struct fxl_open_id *items;
    size_t item_count; /* with the free ones, and the unused first */
    size_t item_capacity;
    uint32_t free;
    uint32_t no_bucket; /* stays 0 */
    uint32_t *buckets;
    unsigned shift; /* 64 less the logarithm of the bucket count */
    uint64_t multiplier;
};

/* Leaves the set empty. */
void fxl_ids_free(struct fxl_id_set *set);

/* Call when `free` is 0. Returns false without memory. */
FXL_COLD bool fxl_add_free_id(struct fxl_id_set *set);

/* The item after this one, or the first for NULL, in no particular order. */
const struct fxl_open_id *fxl_next_open_id(const struct fxl_id_set *set,
                                           const struct fxl_open_id *item);

/* There must be a free item. */
static inline struct fxl_open_id *fxl_open_id(struct fxl_id_set *set, uint64_t id) {
    uint32_t *bucket = &set->buckets[id * set->multiplier >> set->shift];
    uint32_t position = set->free;
    struct fxl_open_id *item = &set->items[position];
    set->free = item->next;
    item->id = id;
    item->next = *bucket;
    *bucket = position;
    return item;
}

/* Returns the item of a begin, or NULL without memory. Other items may move. */
static inline struct fxl_open_id *fxl_open_mark(struct fxl_id_set *set,
                                                const struct fxl_mark *begin) {
    if (FXL_UNLIKELY(!set->free) && !fxl_add_free_id(set)) {
        return NULL;
    }
    struct fxl_open_id *item = fxl_open_id(set, begin->value);
    item->offset = begin->offset;
    item->time = begin->time;
    item->label = begin->label;
    item->track = begin->track;
    return item;
}

static FXL_ALWAYS_INLINE uint32_t *fxl_find_id_from(struct fxl_id_set *set, uint32_t *link,
                                                    uint64_t id) {
    while (*link && set->items[*link].id != id) {
        link = &set->items[*link].next;
    }
    return link;
}

/* The link to the latest begin of the id. It holds 0 if there is none. */
static FXL_ALWAYS_INLINE uint32_t *fxl_find_id(struct fxl_id_set *set, uint64_t id) {
    uint32_t *bucket =
        set->buckets ? &set->buckets[id * set->multiplier >> set->shift] : &set->no_bucket;
    return fxl_find_id_from(set, bucket, id);
}

/* Likewise, to the begin of the same id before this one. */
static inline uint32_t *fxl_find_earlier_id(struct fxl_id_set *set, struct fxl_open_id *item) {
    return fxl_find_id_from(set, &item->next, item->id);
}

static FXL_ALWAYS_INLINE void fxl_close_id(struct fxl_id_set *set, uint32_t *link) {
    uint32_t position = *link;
    struct fxl_open_id *item = &set->items[position];
    *link = item->next;
    item->offset = FXL_FREE_ITEM;
    item->next = set->free;
    set->free = position;
}

#endif
