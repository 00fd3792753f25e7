/* Async operations and flows: paired by id alone, the latest begin first.
 *
 * This is no fxl_map, since an id can be open many times, and since adding, finding and removing an
 * entry there takes 470 instructions: more than twice the budget for a whole record. */
#include "fxt/timeline/parts.h"

enum {
    FIRST_SHIFT = 54, /* 1024 buckets */
    LAST_SHIFT = 36   /* keeps positions, and sizes on any host, within 32 bits */
};

static size_t bucket_count(const struct fxl_id_set *set) {
    return set->buckets ? (size_t)1 << (64 - set->shift) : 0;
}

void fxl_ids_free(struct fxl_timeline *timeline, struct fxl_id_set *set) {
    fxl_release(&timeline->budget, set->items, set->item_capacity * sizeof *set->items);
    fxl_release(&timeline->budget, set->buckets, bucket_count(set) * sizeof *set->buckets);
    *set = (struct fxl_id_set){0};
}

/* Each bucket splits in two and keeps its order, which says which begin of an id is the latest. */
static bool double_buckets(struct fxl_timeline *timeline, struct fxl_id_set *set) {
    unsigned shift = set->buckets ? set->shift - 1 : FIRST_SHIFT;
    uint32_t *buckets = shift < LAST_SHIFT
                            ? NULL
                            : fxl_allocate(&timeline->budget, sizeof *buckets << (64 - shift));
    if (!buckets) {
        return false;
    }
    for (size_t old = 0; old < bucket_count(set); old++) {
        uint32_t *tails[2] = {&buckets[2 * old], &buckets[2 * old + 1]};
        for (uint32_t at = set->buckets[old]; at;) {
            struct fxl_open_id *item = &set->items[at];
            uint32_t **tail = &tails[item->id * timeline->multiplier >> shift & 1];
            **tail = at;
            *tail = &item->next;
            at = item->next;
        }
        *tails[0] = 0;
        *tails[1] = 0;
    }
    fxl_release(&timeline->budget, set->buckets, bucket_count(set) * sizeof *buckets);
    set->buckets = buckets;
    set->shift = shift;
    return true;
}

static FXL_COLD bool add_free_item(struct fxl_timeline *timeline, struct fxl_id_set *set) {
    size_t position = set->item_count ? set->item_count : 1;
    if (2 * position > bucket_count(set) && !double_buckets(timeline, set)) {
        return false;
    }
    struct fxl_open_id *items =
        fxl_grow(&timeline->budget, set->items, &set->item_capacity, position + 1, sizeof *items);
    if (!items) {
        return false;
    }
    items[position] = (struct fxl_open_id){.offset = FXL_FREE_ITEM};
    set->items = items;
    set->item_count = position + 1;
    set->free = (uint32_t)position;
    return true;
}

void fxl_hold_unmatched(struct fxl_timeline *timeline, unsigned type, uint64_t id,
                        struct fxl_origin origin) {
    enum fxl_rule rule = type >= FXT_EVENT_FLOW_BEGIN ? RULE_UNMATCHED_FLOW : RULE_UNMATCHED_ASYNC;
    fxl_hold(timeline,
             (struct fxl_timeline_fault){.origin = origin, .rule = rule, .type = type, .id = id});
}

/* There is a free item. */
static inline void open_id(const struct fxl_timeline *timeline, struct fxl_id_set *set, uint64_t id,
                           struct fxl_origin origin) {
    uint32_t *bucket = &set->buckets[id * timeline->multiplier >> set->shift];
    uint32_t position = set->free;
    set->free = set->items[position].next;
    set->items[position] = (struct fxl_open_id){id, origin.offset, origin.label, *bucket};
    *bucket = position;
}

static FXL_COLD void grow_and_open_id(struct fxl_timeline *timeline, struct fxl_id_set *set,
                                      uint64_t id, struct fxl_origin origin) {
    if (add_free_item(timeline, set)) {
        open_id(timeline, set, id, origin);
    } else {
        fxl_timeline_fail(timeline);
    }
}

void fxl_judge_opening(struct fxl_timeline *timeline, struct fxl_id_set *set, uint64_t id,
                       struct fxl_origin origin) {
    if (set->free) {
        open_id(timeline, set, id, origin);
    } else {
        grow_and_open_id(timeline, set, id, origin);
    }
}

static void hold_open(struct fxl_timeline *timeline, const struct fxl_id_set *set, unsigned type) {
    for (size_t i = 1; i < set->item_count; i++) {
        const struct fxl_open_id *item = &set->items[i];
        if (item->offset != FXL_FREE_ITEM) {
            fxl_hold_unmatched(timeline, type, item->id,
                               (struct fxl_origin){item->offset, item->label});
        }
    }
}

void fxl_hold_open_ids(struct fxl_timeline *timeline) {
    hold_open(timeline, &timeline->async, FXT_EVENT_ASYNC_BEGIN);
    hold_open(timeline, &timeline->flows, FXT_EVENT_FLOW_BEGIN);
}
