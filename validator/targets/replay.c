#include "targets/state.h"

#include <string.h>

/* `type` is the mark's. Where it is a constant, the branches on it fold away. */
static FXL_ALWAYS_INLINE void take(struct fxl_replay *replay, struct fxl_lane *lane, unsigned type,
                                   const struct fxl_mark *mark) {
    if (type == FXT_EVENT_DURATION_BEGIN && fxl_is_plain_step(lane, false)) {
        lane->stack[lane->depth++] = *mark;
    } else if (type == FXT_EVENT_DURATION_END && fxl_is_plain_step(lane, true)) {
        lane->depth--;
    } else if (type == FXT_EVENT_DURATION_END) {
        fxl_replay_end_span(replay, lane, mark->time);
    } else if (type < FXT_EVENT_ASYNC_BEGIN) {
        fxl_replay_start_slice(replay, lane, mark);
    } else if (type == FXT_EVENT_ASYNC_BEGIN) {
        fxl_replay_async_begin(replay, mark);
    } else if (type == FXT_EVENT_ASYNC_END) {
        fxl_replay_async_end(replay, mark);
    } else {
        fxl_replay_bind_flow(replay, lane, mark);
        if (type == FXT_EVENT_FLOW_BEGIN) {
            fxl_replay_flow_begin(replay, mark);
        } else if (type == FXT_EVENT_FLOW_END || replay->private_flows.count) {
            fxl_replay_flow_step_or_end(replay, mark);
        }
    }
}

static void take_kept(void *context, const struct fxl_mark *marks, size_t count) {
    struct fxl_replay *replay = context;
    for (size_t i = 0; i < count && replay->order.mode != ORDER_FAILED; i++) {
        take(replay, fxl_lane_at(replay, marks[i].track), marks[i].type, &marks[i]);
    }
}

void fxl_replay_start(struct fxl_targets *targets, uint64_t memory_limit) {
    struct fxl_replay *replay = &targets->replay;
    struct fxl_budget *budget = &replay->budget;
    budget->limit = memory_limit;
    replay->order = (struct fxl_order){.budget = budget,
                                       .give = take_kept,
                                       .context = replay,
                                       .prelude = FXL_PRELUDE_EVENTS,
                                       .merges = true};
    replay->titles.positions = FXL_MAP_OF(uint32_t, budget);
    replay->lanes = FXL_TRACKS_OF(struct fxl_lane, budget);
    replay->operations.budget = budget;
    replay->flows.budget = budget;
    replay->covered = FXL_MAP_OF(struct fxl_covered, budget);
    replay->private_flows = FXL_MAP_OF(struct fxl_private_flow, budget);
    replay->rules = targets->rules;
    replay->release = targets->perfetto_release;
    replay->deepest = replay->release < FXL_PERFETTO_512_LEVELS ? 255 : 512;
    replay->most_held = targets->most_shown;
    if (targets->rules & FXL_TIME_ORDER_RULES) {
        fxl_order_start(&replay->order);
    }
}

/* Keeps the lanes and the titles, to which the late events refer. */
static void forget_pairing(struct fxl_replay *replay) {
    for (size_t i = 0; i < replay->lanes.count; i++) {
        struct fxl_lane *lane = fxl_lane_at(replay, i);
        fxl_release(&replay->budget, lane->stack, lane->capacity * sizeof *lane->stack);
        *lane = (struct fxl_lane){.track = lane->track};
    }
    fxl_ids_free(&replay->operations);
    fxl_ids_free(&replay->flows);
    fxl_map_free(&replay->private_flows);
    fxl_map_free(&replay->covered);
    memset(replay->mishaps, 0, sizeof replay->mishaps);
    fxl_release(&replay->budget, replay->held, replay->held_capacity * sizeof *replay->held);
    replay->held = NULL;
    replay->held_count = 0;
    replay->held_capacity = 0;
}

void fxl_replay_free(struct fxl_targets *targets) {
    struct fxl_replay *replay = &targets->replay;
    forget_pairing(replay);
    fxl_tracks_free(&replay->lanes);
    fxl_titles_free(replay);
    fxl_order_free(&replay->order);
    replay->order.mode = ORDER_OFF;
    targets->usual_rate = 0;
}

void fxl_replay_give_up(struct fxl_targets *targets, const char *excuse) {
    fxl_target_give_up(targets, &targets->replay.budget, "slices, async events and flows", excuse);
    fxl_replay_free(targets);
}

/* FXL_NO_TITLE without memory. */
static inline fxl_label title_of(struct fxl_targets *targets, const struct fxt_record *record,
                                 bool is_async) {
    uint64_t category = is_async ? fxl_string_digest(targets, &record->category) : 0;
    const struct fxl_recent_string *name = fxl_recent_string(targets, &record->name);
    fxl_label title = !name                        ? FXL_NO_TITLE
                      : !is_async                  ? name->title
                      : name->category == category ? name->async_title
                                                   : FXL_NO_TITLE;
    return FXL_LIKELY(title) ? title : fxl_find_title(targets, category);
}

static FXL_ALWAYS_INLINE void add_of_type(struct fxl_targets *targets, struct fxl_lane *lane,
                                          uint64_t time, unsigned type, uint64_t value) {
    struct fxl_replay *replay = &targets->replay;
    const struct fxt_record *record = targets->record;
    bool named = type != FXT_EVENT_DURATION_END; /* no finding is on an end */
    fxl_label title =
        named ? title_of(targets, record, !fxl_event_needs_track(type)) : FXL_NO_TITLE;
    struct fxl_mark mark = {time,  value,     record->source.offset,
                            title, type & 15, lane->track.position & FXL_LAST_TRACK};
    if (named && title == FXL_NO_TITLE) {
        fxl_replay_fail(replay);
    } else if (fxl_order_passes(&replay->order, time) || fxl_order_admit(&replay->order, &mark)) {
        take(replay, lane, type, &mark);
    }
    if (FXL_UNLIKELY(replay->order.mode == ORDER_FAILED)) {
        fxl_replay_give_up(targets, NULL);
    }
}

void fxl_replay_add_at(struct fxl_targets *targets, struct fxl_lane *lane, uint64_t time) {
    const struct fxt_record *record = targets->record;
#define WITH_VALUE(type, value)                        \
    case type:                                         \
        add_of_type(targets, lane, time, type, value); \
        break
    switch (record->as.event.type) {
        WITH_VALUE(FXT_EVENT_INSTANT, time);
        WITH_VALUE(FXT_EVENT_DURATION_BEGIN, 0);
        WITH_VALUE(FXT_EVENT_DURATION_END, 0);
        WITH_VALUE(FXT_EVENT_ASYNC_BEGIN, record->as.event.id);
        WITH_VALUE(FXT_EVENT_ASYNC_END, record->as.event.id);
        WITH_VALUE(FXT_EVENT_FLOW_BEGIN, record->as.event.id);
        WITH_VALUE(FXT_EVENT_FLOW_STEP, record->as.event.id);
        WITH_VALUE(FXT_EVENT_FLOW_END, record->as.event.id);
    case FXT_EVENT_DURATION_COMPLETE: {
        uint64_t end = fxl_perfetto_time(record->as.event.end, record->source.ticks_per_second);
        /* Perfetto drops the others. */
        if (end >= time && end <= INT64_MAX) {
            add_of_type(targets, lane, time, FXT_EVENT_DURATION_COMPLETE, end);
        }
        break;
    }
    default:
        break;
    }
#undef WITH_VALUE
}

void fxl_replay_add(struct fxl_targets *targets) {
    const struct fxt_record *record = targets->record;
    const struct fxt_thread *thread = &record->thread;
    uint64_t time = fxl_perfetto_time(record->timestamp, record->source.ticks_per_second);
    if (targets->replay.order.mode == ORDER_OFF || thread->undefined || time > INT64_MAX ||
        record->as.event.type == FXT_EVENT_COUNTER || record->as.event.type > FXT_EVENT_FLOW_END) {
        return;
    }
    /* Without the tables, each comparison would have to read the whole names. */
    if (targets->exhausted) {
        fxl_replay_free(targets);
        return;
    }
    struct fxl_recent_thread *recent = fxl_recent_thread(targets, thread);
    if (!recent->lane) {
        recent->lane =
            (struct fxl_lane *)fxl_track_at(&targets->replay.lanes, thread->pid, thread->tid);
    }
    if (recent->lane) {
        fxl_replay_add_at(targets, recent->lane, time);
    } else {
        fxl_replay_give_up(targets, NULL);
    }
}

bool fxl_replay_finish(struct fxl_targets *targets) {
    struct fxl_replay *replay = &targets->replay;
    if (fxl_order_finish(&replay->order)) {
        fxl_report_mishaps(targets);
    } else if (replay->order.mode == ORDER_UNSORTED) {
        forget_pairing(replay);
        fxl_order_rewind(&replay->order);
        if (replay->order.mode == ORDER_MERGING) {
            return false;
        }
    }
    if (replay->order.mode == ORDER_FAILED) {
        fxl_replay_give_up(targets, NULL);
    }
    return true;
}
