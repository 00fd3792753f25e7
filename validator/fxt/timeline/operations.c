/* The rules on async operations and flows, which pair by id alone, the latest begin first. */
#include "fxt/timeline/parts.h"

void fxl_hold_unmatched(struct fxl_timeline *timeline, unsigned type, uint64_t id,
                        struct fxl_origin origin) {
    enum fxl_rule rule = type >= FXT_EVENT_FLOW_BEGIN ? RULE_UNMATCHED_FLOW : RULE_UNMATCHED_ASYNC;
    bool at_edge = fxl_window_explains_id(&timeline->window, type, id, origin);
    fxl_hold(timeline,
             (struct fxl_timeline_fault){
                 .origin = origin, .rule = rule, .type = type, .at_edge = at_edge, .id = id});
}

static inline void open_id(struct fxl_id_set *set, uint64_t id, struct fxl_origin origin) {
    struct fxl_open_id *item = fxl_open_id(set, id);
    item->offset = origin.offset;
    item->label = origin.label;
}

static FXL_COLD void grow_and_open_id(struct fxl_timeline *timeline, struct fxl_id_set *set,
                                      uint64_t id, struct fxl_origin origin) {
    if (fxl_add_free_id(set)) {
        open_id(set, id, origin);
    } else {
        fxl_timeline_fail(timeline);
    }
}

void fxl_judge_opening(struct fxl_timeline *timeline, struct fxl_id_set *set, uint64_t id,
                       struct fxl_origin origin) {
    if (set->free) {
        open_id(set, id, origin);
    } else {
        grow_and_open_id(timeline, set, id, origin);
    }
}

static void hold_open(struct fxl_timeline *timeline, const struct fxl_id_set *set, unsigned type) {
    for (const struct fxl_open_id *item = NULL; (item = fxl_next_open_id(set, item));) {
        fxl_hold_unmatched(timeline, type, item->id,
                           (struct fxl_origin){item->offset, item->label});
    }
}

void fxl_hold_open_ids(struct fxl_timeline *timeline) {
    hold_open(timeline, &timeline->async, FXT_EVENT_ASYNC_BEGIN);
    hold_open(timeline, &timeline->flows, FXT_EVENT_FLOW_BEGIN);
}
