/* Follows the stack of slices that Perfetto keeps for each thread. It is never deeper than
 * FXL_PERFETTO_DEPTH, which bounds the work for an event. */
#include "targets/state.h"

#include <string.h>

static bool is_open_span(const struct fxl_mark *slice) {
    return slice->type == FXT_EVENT_DURATION_BEGIN;
}

static void warn_of_order(struct fxl_targets *targets, const struct fxl_mark *parent,
                          const struct fxl_mark *child) {
    fxl_replay_warn(targets, PERFETTO_SLICE_ORDER, parent,
                    "the slice starts with, and is written after, its child", child,
                    "Perfetto draws it below the child, cuts it short or drops it");
}

static bool has_ended(const struct fxl_mark *slice, uint64_t now) {
    return !is_open_span(slice) && slice->value <= now;
}

/* Keeps a slice under a span that started with it, until the span's end shows which is longer. */
static void drop_ended(struct fxl_lane *lane, uint64_t now) {
    size_t kept = 0;
    for (size_t i = 0; i < lane->depth; i++) {
        const struct fxl_mark *slice = lane->stack[i];
        bool under_its_span = i + 1 < lane->depth && is_open_span(lane->stack[i + 1]) &&
                              lane->stack[i + 1]->time == slice->time;
        if (!has_ended(slice, now) || under_its_span) {
            lane->stack[kept++] = slice;
        }
    }
    lane->depth = kept;
}

static void check_start(struct fxl_targets *targets, struct fxl_lane *lane,
                        const struct fxl_mark *slice) {
    const struct fxl_mark *top = lane->depth ? lane->stack[lane->depth - 1] : NULL;
    if (top && !is_open_span(top) && !is_open_span(slice) && top->time == slice->time &&
        top->value < slice->value) {
        warn_of_order(targets, slice, top);
    }
    if (lane->early_flow && lane->early_flow->time == slice->time &&
        slice->type != FXT_EVENT_INSTANT) {
        fxl_replay_warn(targets, PERFETTO_FLOW_SLICE, lane->early_flow,
                        "the flow event has the same time as, and is written before, its slice",
                        slice, "Perfetto drops the arrow, or ties it to an earlier slice");
        lane->early_flow = NULL;
    }
}

static bool start_slice(struct fxl_targets *targets, struct fxl_lane *lane,
                        const struct fxl_mark *slice) {
    drop_ended(lane, slice->time);
    check_start(targets, lane, slice);
    if (lane->depth == FXL_PERFETTO_DEPTH) {
        lane->too_deep = true;
        fxl_replay_warn_of_depth(targets, slice, lane->stack[lane->depth - 1]);
        return true;
    }
    const struct fxl_mark **stack =
        fxl_grow(&targets->order.budget, (void *)lane->stack, &lane->capacity, lane->depth + 1,
                 sizeof(const struct fxl_mark *));
    if (stack) {
        lane->stack = stack;
        stack[lane->depth++] = slice;
    }
    return stack != NULL;
}

static void end_span(struct fxl_targets *targets, struct fxl_lane *lane, uint64_t now) {
    drop_ended(lane, now);
    size_t at = lane->depth;
    while (at > 0 && !is_open_span(lane->stack[at - 1])) {
        at--;
    }
    if (at == 0) {
        return;
    }
    const struct fxl_mark *span = lane->stack[at - 1];
    const struct fxl_mark *below = at > 1 ? lane->stack[at - 2] : NULL;
    const struct fxl_mark *above = at < lane->depth ? lane->stack[at] : NULL;
    if (below && !is_open_span(below) && below->time == span->time && below->value < now) {
        warn_of_order(targets, span, below);
    } else if (above && above->time == span->time && span->time < now) {
        warn_of_order(targets, above, span);
    }
    memmove((void *)&lane->stack[at - 1], (const void *)&lane->stack[at],
            (lane->depth - at) * sizeof(const struct fxl_mark *));
    lane->depth--;
    drop_ended(lane, now);
}

/* Perfetto takes the top of the stack without first removing what has ended. */
static void bind_flow(struct fxl_targets *targets, struct fxl_lane *lane,
                      const struct fxl_mark *flow) {
    size_t live = lane->depth;
    while (live > 0 && !is_open_span(lane->stack[live - 1]) &&
           lane->stack[live - 1]->value < flow->time) {
        live--;
    }
    if (live == 0) {
        lane->early_flow = flow;
    } else if (live < lane->depth) {
        fxl_replay_warn(targets, PERFETTO_FLOW_SLICE, flow, "the flow event follows the end of",
                        lane->stack[lane->depth - 1],
                        "Perfetto ties the arrow to that, not to the slice around it");
    }
}

bool fxl_replay_slices(struct fxl_targets *targets) {
    const struct fxl_marks *marks = &targets->order.marks;
    for (size_t i = 0; i < marks->count && !targets->reporter.stopped; i++) {
        const struct fxl_mark *mark = &marks->items[i];
        struct fxl_lane *lane = &targets->order.lanes[mark->track];
        if (lane->too_deep || !fxl_event_needs_track(mark->type)) {
            continue;
        }
        if (mark->type >= FXT_EVENT_FLOW_BEGIN) {
            bind_flow(targets, lane, mark);
        } else if (mark->type == FXT_EVENT_DURATION_END) {
            end_span(targets, lane, mark->time);
        } else if (!start_slice(targets, lane, mark)) {
            return false;
        }
    }
    return true;
}
