/* Follows the stack of slices that Perfetto keeps for each thread. Its limit on the depth
 * bounds the work for an event. */
#include "targets/replay.h"

static bool is_open_span(const struct fxl_mark *slice) {
    return slice->type == FXT_EVENT_DURATION_BEGIN;
}

/* Keeps a slice under a span that started with it, until the span's end shows which is longer. */
static inline void drop_ended(struct fxl_lane *lane, uint64_t now) {
    if (lane->outer_spans == lane->depth) {
        return;
    }
    struct fxl_mark *kept = lane->stack + lane->outer_spans;
    const struct fxl_mark *end = lane->stack + lane->depth;
    for (const struct fxl_mark *slice = kept; slice < end; slice++) {
        if (is_open_span(slice) || slice->value > now ||
            (slice + 1 < end && is_open_span(slice + 1) && slice[1].time == slice->time)) {
            *kept++ = *slice;
        }
    }
    lane->depth = (size_t)(kept - lane->stack);
}

static inline void leave_plain_steps(struct fxl_lane *lane) {
    if (lane->plain_depth) {
        lane->outer_spans = lane->depth;
        lane->plain_depth = 0;
    }
}

static inline void resume_plain_steps(const struct fxl_replay *replay, struct fxl_lane *lane) {
    while (lane->outer_spans < lane->depth && is_open_span(&lane->stack[lane->outer_spans])) {
        lane->outer_spans++;
    }
    if (lane->outer_spans == lane->depth && !lane->has_early_flow && !lane->too_deep) {
        lane->plain_depth = lane->capacity < replay->deepest ? lane->capacity : replay->deepest;
    }
}

static void check_start(struct fxl_replay *replay, struct fxl_lane *lane,
                        const struct fxl_mark *slice) {
    const struct fxl_mark *top = lane->depth ? &lane->stack[lane->depth - 1] : NULL;
    if (top && top->time == slice->time && !is_open_span(top) && !is_open_span(slice) &&
        top->value < slice->value) {
        fxl_hold_mishap(replay, MISHAP_LATE_PARENT, slice, fxl_origin_of(top));
    }
    if (lane->has_early_flow && slice->type != FXT_EVENT_INSTANT) {
        if (lane->early_flow.time == slice->time) {
            fxl_hold_mishap(replay, MISHAP_EARLY_FLOW, &lane->early_flow, fxl_origin_of(slice));
        }
        lane->has_early_flow = false;
    }
}

static FXL_COLD bool grow_stack(struct fxl_replay *replay, struct fxl_lane *lane) {
    struct fxl_mark *stack =
        fxl_grow(&replay->budget, lane->stack, &lane->capacity, lane->depth + 1, sizeof *stack);
    if (!stack) {
        fxl_replay_fail(replay);
        return false;
    }
    lane->stack = stack;
    return true;
}

void fxl_replay_start_slice(struct fxl_replay *replay, struct fxl_lane *lane,
                            const struct fxl_mark *slice) {
    if (lane->too_deep) {
        return;
    }
    leave_plain_steps(lane);
    drop_ended(lane, slice->time);
    check_start(replay, lane, slice);
    if (lane->depth == replay->deepest) {
        lane->too_deep = true;
        fxl_hold_mishap(replay, MISHAP_DEEP_SLICE, slice,
                        fxl_origin_of(&lane->stack[lane->depth - 1]));
    } else if (lane->depth < lane->capacity || grow_stack(replay, lane)) {
        lane->stack[lane->depth++] = *slice;
    }
    resume_plain_steps(replay, lane);
}

static void close_span(struct fxl_replay *replay, struct fxl_lane *lane, size_t at, uint64_t now) {
    const struct fxl_mark *span = &lane->stack[at];
    const struct fxl_mark *below = at > 0 ? span - 1 : NULL;
    const struct fxl_mark *above = at + 1 < lane->depth ? span + 1 : NULL;
    if (below && below->time == span->time && !is_open_span(below) && below->value < now) {
        fxl_hold_mishap(replay, MISHAP_LATE_PARENT, span, fxl_origin_of(below));
    } else if (above && above->time == span->time && span->time < now) {
        fxl_hold_mishap(replay, MISHAP_LATE_PARENT, above, fxl_origin_of(span));
    }
    lane->outer_spans = lane->outer_spans < at ? lane->outer_spans : at;
    for (lane->depth--; at < lane->depth; at++) {
        lane->stack[at] = lane->stack[at + 1];
    }
    drop_ended(lane, now);
}

void fxl_replay_end_span(struct fxl_replay *replay, struct fxl_lane *lane, uint64_t now) {
    if (lane->too_deep) {
        return;
    }
    leave_plain_steps(lane);
    drop_ended(lane, now);
    size_t at = lane->depth;
    while (at > 0 && !is_open_span(&lane->stack[at - 1])) {
        at--;
    }
    if (at > 0) {
        close_span(replay, lane, at - 1, now);
    }
    resume_plain_steps(replay, lane);
}

/* Perfetto takes the top of the stack without first removing what has ended. */
void fxl_replay_bind_flow(struct fxl_replay *replay, struct fxl_lane *lane,
                          const struct fxl_mark *flow) {
    if (lane->too_deep) {
        return;
    }
    size_t live = lane->depth;
    while (live > 0 && !is_open_span(&lane->stack[live - 1]) &&
           lane->stack[live - 1].value < flow->time) {
        live--;
    }
    if (live == 0) {
        lane->early_flow = *flow;
        lane->has_early_flow = true;
        leave_plain_steps(lane);
    } else if (live < lane->depth) {
        fxl_hold_mishap(replay, MISHAP_FLOW_AFTER_CHILD, flow,
                        fxl_origin_of(&lane->stack[lane->depth - 1]));
    }
}
