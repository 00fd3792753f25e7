/* Follows the async operations that Perfetto holds open, by id. */
#include "targets/replay.h"

static bool in_one_process(const struct fxl_replay *replay, const struct fxl_open_id *begin,
                           const struct fxl_mark *mark) {
    return replay->lanes.items[begin->track]->pid == replay->lanes.items[mark->track]->pid;
}

static FXL_NEVER_INLINE void cover(struct fxl_replay *replay, const struct fxl_open_id *outer,
                                   const struct fxl_mark *begin) {
    if (!in_one_process(replay, outer, begin)) {
        fxl_hold_mishap(replay, MISHAP_SHARED_ASYNC_ID, begin, fxl_origin_of_id(outer));
    }
    if (outer->depth == replay->deepest) {
        fxl_hold_mishap(replay, MISHAP_DEEP_OPERATION, begin, fxl_origin_of_id(outer));
    }
    struct fxl_covered *covered = fxl_map_at(&replay->covered, outer->id, outer->label);
    if (covered) {
        covered->open++;
    } else {
        fxl_replay_fail(replay);
    }
}

void fxl_replay_async_begin(struct fxl_replay *replay, const struct fxl_mark *begin) {
    struct fxl_id_set *set = &replay->operations;
    uint32_t outer = *fxl_find_id(set, begin->value);
    struct fxl_open_id *added = fxl_open_mark(set, begin);
    if (!added) {
        fxl_replay_fail(replay);
        return;
    }
    added->depth = outer ? set->items[outer].depth + 1 : 1;
    if (outer) {
        cover(replay, &set->items[outer], begin);
    }
}

static void drop_if_empty(struct fxl_replay *replay, struct fxl_covered *covered) {
    if (covered->open == 0 && covered->cut == 0) {
        fxl_map_remove(&replay->covered, covered);
    }
}

/* Returns the link to the operation that is then the id's innermost, if there is one. */
static inline uint32_t *close_innermost(struct fxl_replay *replay, uint32_t *link) {
    struct fxl_id_set *set = &replay->operations;
    uint64_t id = set->items[*link].id;
    bool nested = set->items[*link].depth > 1;
    fxl_close_id(set, link);
    if (nested) {
        link = fxl_find_id_from(set, link, id);
        struct fxl_covered *covered = fxl_map_find(&replay->covered, id, set->items[*link].label);
        covered->open--;
        drop_if_empty(replay, covered);
    }
    return link;
}

/* For an end whose title is not that of the id's innermost operation. */
static FXL_NEVER_INLINE void end_out_of_turn(struct fxl_replay *replay, uint32_t *link,
                                             const struct fxl_mark *end) {
    const struct fxl_open_id *items = replay->operations.items;
    struct fxl_covered *named = fxl_map_find(&replay->covered, end->value, end->label);
    if (named && named->open == 0) {
        named->cut--;
        drop_if_empty(replay, named);
        return;
    }
    if (!*link) {
        return;
    }
    bool names_outer = named != NULL;
    fxl_hold_mishap(replay, names_outer ? MISHAP_OUTER_NAME : MISHAP_OTHER_NAME, end,
                    fxl_origin_of_id(&items[*link]));
    while (names_outer && items[*link].label != end->label) {
        struct fxl_covered *inner = fxl_map_at(&replay->covered, end->value, items[*link].label);
        if (!inner) {
            fxl_replay_fail(replay);
            return;
        }
        inner->cut++;
        link = close_innermost(replay, link);
    }
    (void)close_innermost(replay, link);
}

void fxl_replay_async_end(struct fxl_replay *replay, const struct fxl_mark *end) {
    uint32_t *link = fxl_find_id(&replay->operations, end->value);
    if (!*link || replay->operations.items[*link].label != end->label) {
        end_out_of_turn(replay, link, end);
    } else {
        (void)close_innermost(replay, link);
    }
}
