#include "fxt/timeline/ids.h"

enum {
    FIRST_SHIFT = 54, /* 1024 buckets */
    LAST_SHIFT = 36   /* keeps positions, and sizes on any host, within 32 bits */
};

static size_t bucket_count(const struct fxl_id_set *set) {
    return set->buckets ? (size_t)1 << (64 - set->shift) : 0;
}

void fxl_ids_free(struct fxl_id_set *set) {
    fxl_release(set->budget, set->items, set->item_capacity * sizeof *set->items);
    fxl_release(set->budget, set->buckets, bucket_count(set) * sizeof *set->buckets);
    *set = (struct fxl_id_set){.budget = set->budget};
}

/* Each bucket splits in two and keeps its order, which says which begin of an id is the latest. */
static bool double_buckets(struct fxl_id_set *set) {
    unsigned shift = set->buckets ? set->shift - 1 : FIRST_SHIFT;
    uint32_t *buckets =
        shift < LAST_SHIFT ? NULL : fxl_allocate(set->budget, sizeof *buckets << (64 - shift));
    if (!buckets) {
        return false;
    }
    for (size_t old = 0; old < bucket_count(set); old++) {
        uint32_t *tails[2] = {&buckets[2 * old], &buckets[2 * old + 1]};
        for (uint32_t at = set->buckets[old]; at;) {
            struct fxl_open_id *item = &set->items[at];
            uint32_t **tail = &tails[item->id * set->multiplier >> shift & 1];
            **tail = at;
            *tail = &item->next;
            at = item->next;
        }
        *tails[0] = 0;
        *tails[1] = 0;
    }
    fxl_release(set->budget, set->buckets, bucket_count(set) * sizeof *buckets);
    set->multiplier = set->buckets ? set->multiplier : fxl_hash_multiplier(set);
    set->buckets = buckets;
    set->shift = shift;
    return true;
}

bool fxl_add_free_id(struct fxl_id_set *set) {
    size_t position = set->item_count ? set->item_count : 1;
    if (2 * position > bucket_count(set) && !double_buckets(set)) {
        return false;
    }
    struct fxl_open_id *items =
        fxl_grow(set->budget, set->items, &set->item_capacity, position + 1, sizeof *items);
    if (!items) {
        return false;
    }
    items[position] = (struct fxl_open_id){.offset = FXL_FREE_ITEM};
    set->items = items;
    set->item_count = position + 1;
    set->free = (uint32_t)position;
    return true;
}

const struct fxl_open_id *fxl_next_open_id(const struct fxl_id_set *set,
                                           const struct fxl_open_id *item) {
    for (size_t i = item ? (size_t)(item - set->items) + 1 : 1; i < set->item_count; i++) {
        if (set->items[i].offset != FXL_FREE_ITEM) {
            return &set->items[i];
        }
    }
    return NULL;
}
