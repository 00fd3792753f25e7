/* Follows the async operations and the flows that Perfetto holds open, by id. */
#include "targets/state.h"

/* An async begin, in the stack of its id. Links are positions plus 1. */
struct operation {
    const struct fxl_mark *begin;
    size_t below;
    size_t depth;
};

/* Positions plus 1, or 0. */
struct id_state {
    uint64_t innermost; /* among the operations */
    uint64_t flow;      /* among the marks */
};

/* For one id, category and name. */
struct title_state {
    uint64_t open;
    uint64_t cut; /* already reported, so their own ends need no finding */
};

struct replay {
    struct fxl_targets *targets;
    struct fxl_map ids;
    struct fxl_map titles;
    struct operation *operations;
    size_t count;
    size_t capacity;
};

static uint64_t process_of(const struct replay *replay, const struct fxl_mark *mark) {
    return replay->targets->order.lanes[mark->track].ids.first;
}

static struct title_state *title_of(struct replay *replay, const struct fxl_mark *mark) {
    return fxl_map_at(&replay->titles, mark->value, mark->label);
}

static bool begin_async(struct replay *replay, struct id_state *id, const struct fxl_mark *begin) {
    struct title_state *title = title_of(replay, begin);
    struct operation *operations =
        title ? fxl_grow(replay->ids.budget, replay->operations, &replay->capacity,
                         replay->count + 1, sizeof *operations)
              : NULL;
    if (!operations) {
        return false;
    }
    replay->operations = operations;
    struct operation added = {begin, (size_t)id->innermost, 1};
    if (added.below) {
        const struct operation *outer = &operations[added.below - 1];
        added.depth += outer->depth;
        if (process_of(replay, outer->begin) != process_of(replay, begin)) {
            fxl_replay_warn(replay->targets, PERFETTO_ASYNC_ID, begin,
                            "another process has this id open, as", outer->begin,
                            "Perfetto nests the two on one track, and may swap their ends");
        }
        if (outer->depth == FXL_PERFETTO_DEPTH) {
            fxl_replay_warn_of_depth(replay->targets, begin, outer->begin);
        }
    }
    title->open++;
    operations[replay->count++] = added;
    id->innermost = replay->count;
    return true;
}

/* Closes the id's operations down to the first that has this label. */
static bool close_through(struct replay *replay, struct id_state *id, fxl_label label) {
    for (bool found = false; !found;) {
        const struct operation *top = &replay->operations[id->innermost - 1];
        struct title_state *title = title_of(replay, top->begin);
        if (!title) {
            return false;
        }
        found = top->begin->label == label;
        title->open--;
        title->cut += !found;
        id->innermost = top->below;
    }
    return true;
}

static bool end_async(struct replay *replay, struct id_state *id, const struct fxl_mark *end) {
    struct title_state *title = title_of(replay, end);
    if (!title) {
        return false;
    }
    if (title->open == 0 && title->cut != 0) {
        title->cut--;
        return true;
    }
    if (id->innermost == 0 || !replay->operations) {
        return true;
    }
    const struct fxl_mark *top = replay->operations[id->innermost - 1].begin;
    if (title->open == 0) {
        fxl_replay_warn(replay->targets, PERFETTO_ASYNC_NAME, end,
                        "the end differs in category or name from its begin", top,
                        "Perfetto ignores it, and leaves the slice unfinished");
        return close_through(replay, id, top->label);
    }
    if (top->label != end->label) {
        fxl_replay_warn(replay->targets, PERFETTO_ASYNC_NAME, end,
                        "the end names an outer begin, not the innermost", top,
                        "Perfetto cuts the inner slice short");
    }
    return close_through(replay, id, end->label);
}

static void begin_flow(struct replay *replay, struct id_state *id, const struct fxl_mark *begin) {
    const struct fxl_mark *marks = replay->targets->order.marks.items;
    if (id->flow == 0) {
        id->flow = (uint64_t)(begin - marks) + 1;
        return;
    }
    const struct fxl_mark *open = &marks[id->flow - 1];
    fxl_replay_warn(replay->targets, PERFETTO_FLOW_ID, begin, "the id is still in use by the flow",
                    open,
                    process_of(replay, open) == process_of(replay, begin)
                        ? "Perfetto drops this begin, and its arrow"
                        : "Perfetto 47 drops this begin, and its arrow; later versions drop the "
                          "steps and ends in a third process");
}

static bool replay_mark(struct replay *replay, const struct fxl_mark *mark) {
    if (mark->type < FXT_EVENT_ASYNC_BEGIN || mark->type == FXT_EVENT_ASYNC_INSTANT ||
        mark->type == FXT_EVENT_FLOW_STEP) {
        return true;
    }
    struct id_state *id = fxl_map_at(&replay->ids, mark->value, 0);
    if (!id) {
        return false;
    }
    switch (mark->type) {
    case FXT_EVENT_ASYNC_BEGIN:
        return begin_async(replay, id, mark);
    case FXT_EVENT_ASYNC_END:
        return end_async(replay, id, mark);
    case FXT_EVENT_FLOW_BEGIN:
        begin_flow(replay, id, mark);
        return true;
    default:
        id->flow = 0;
        return true;
    }
}

bool fxl_replay_ids(struct fxl_targets *targets) {
    struct fxl_replay *order = &targets->order;
    struct replay replay = {
        .targets = targets,
        .ids = FXL_MAP_OF(struct id_state, &order->budget),
        .titles = FXL_MAP_OF(struct title_state, &order->budget),
    };
    struct fxl_arena arena = {.budget = &order->budget};
    replay.ids.arena = &arena;
    replay.titles.arena = &arena;
    bool ok = true;
    for (size_t i = 0; ok && i < order->marks.count && !targets->reporter.stopped; i++) {
        ok = replay_mark(&replay, &order->marks.items[i]);
    }
    fxl_map_free(&replay.ids);
    fxl_map_free(&replay.titles);
    fxl_arena_free(&arena);
    fxl_release(&order->budget, replay.operations, replay.capacity * sizeof *replay.operations);
    return ok;
}
