#include "targets/state.h"

#include <inttypes.h>
#include <string.h>

#include "fxt/explain/describe.h"
#include "fxt/timeline/parts.h"

enum {
    MOST_POSITIONS = (1 << 28) - 1 /* what a mark's track holds */
};

void fxl_replay_start(struct fxl_replay *order, uint64_t memory_limit) {
    order->budget.limit = memory_limit;
    order->title_positions = FXL_MAP_OF(uint64_t, &order->budget);
    order->lane_positions = order->title_positions;
}

void fxl_replay_free(struct fxl_replay *order) {
    struct fxl_budget *budget = &order->budget;
    for (size_t i = 0; i < order->lane_count; i++) {
        fxl_release(budget, (void *)order->lanes[i].stack,
                    order->lanes[i].capacity * sizeof(const struct fxl_mark *));
    }
    fxl_release(budget, order->lanes, order->lane_capacity * sizeof *order->lanes);
    fxl_release(budget, order->titles, order->title_capacity * sizeof *order->titles);
    fxl_release(budget, order->marks.items, order->marks.capacity * sizeof *order->marks.items);
    fxl_map_free(&order->title_positions);
    fxl_map_free(&order->lane_positions);
    *order = (struct fxl_replay){.failed = true};
}

static void give_up(struct fxl_targets *targets) {
    fxl_target_give_up(targets, &targets->order.budget, "slices, async events and flows");
    fxl_replay_free(&targets->order);
}

/* Each of the two returns a position plus 1, or 0 without memory. */
static uint64_t find_title(struct fxl_targets *targets) {
    struct fxl_replay *order = &targets->order;
    const struct fxt_string *name = &targets->record->name;
    uint64_t category = fxl_string_digest(targets, &targets->record->category);
    uint64_t *known =
        fxl_map_at(&order->title_positions, category, fxl_string_digest(targets, name));
    if (!known || *known) {
        return known ? *known : 0;
    }
    struct fxl_title *titles = fxl_grow(&order->budget, order->titles, &order->title_capacity,
                                        order->title_count + 1, sizeof *titles);
    if (!titles) {
        return 0;
    }
    order->titles = titles;
    struct fxl_title *title = &titles[order->title_count];
    title->length = name->length;
    if (name->length) {
        memcpy(title->start, name->text,
               name->length < sizeof title->start ? name->length : sizeof title->start);
    }
    *known = ++order->title_count;
    return *known;
}

static uint64_t find_lane(struct fxl_replay *order, const struct fxt_thread *thread) {
    uint64_t *known = fxl_map_at(&order->lane_positions, thread->pid, thread->tid);
    if (!known || *known) {
        return known ? *known : 0;
    }
    struct fxl_lane *lanes = fxl_grow(&order->budget, order->lanes, &order->lane_capacity,
                                      order->lane_count + 1, sizeof *lanes);
    if (!lanes) {
        return 0;
    }
    order->lanes = lanes;
    lanes[order->lane_count] = (struct fxl_lane){.ids = {thread->pid, thread->tid}};
    *known = ++order->lane_count;
    return *known;
}

static bool keep(struct fxl_targets *targets, struct fxl_mark mark) {
    struct fxl_replay *order = &targets->order;
    struct fxl_marks *marks = &order->marks;
    uint64_t title = find_title(targets);
    uint64_t lane = find_lane(order, &targets->record->thread);
    if (title == 0 || lane == 0 || title > MOST_POSITIONS || lane > MOST_POSITIONS) {
        return false;
    }
    struct fxl_mark *items =
        fxl_grow(&order->budget, marks->items, &marks->capacity, marks->count + 1, sizeof mark);
    if (!items) {
        return false;
    }
    mark.label = (fxl_label)(title - 1);
    mark.track = (unsigned)(lane - 1) & MOST_POSITIONS;
    marks->items = items;
    items[marks->count++] = mark;
    return true;
}

void fxl_replay_add(struct fxl_targets *targets) {
    const struct fxt_record *record = targets->record;
    if (targets->order.failed || record->thread.undefined) {
        return;
    }
    /* Without the tables, each comparison would have to read the whole names. */
    if (targets->exhausted) {
        fxl_replay_free(&targets->order);
        return;
    }
    uint64_t rate = record->source.ticks_per_second;
    struct fxl_mark mark = {.time = fxl_perfetto_time(record->timestamp, rate),
                            .value = record->as.event.id,
                            .offset = record->source.offset,
                            .type = record->as.event.type & 0xfU};
    if (mark.type == FXT_EVENT_DURATION_COMPLETE) {
        mark.value = fxl_perfetto_time(record->as.event.end, rate);
    } else if (mark.type == FXT_EVENT_INSTANT) {
        mark.value = mark.time;
    }
    bool dropped_by_perfetto =
        mark.time > INT64_MAX || (mark.type == FXT_EVENT_DURATION_COMPLETE &&
                                  (mark.value < mark.time || mark.value > INT64_MAX));
    if (!dropped_by_perfetto && !keep(targets, mark)) {
        give_up(targets);
    }
}

void fxl_replay_finish(struct fxl_targets *targets) {
    struct fxl_replay *order = &targets->order;
    if (!order->failed && !(fxl_sort_marks(&order->marks, &order->budget) &&
                            fxl_replay_slices(targets) && fxl_replay_ids(targets))) {
        give_up(targets);
    }
}

static void add_name(struct fxl_text *text, const struct fxl_replay *order,
                     const struct fxl_mark *mark) {
    const struct fxl_title *title = &order->titles[mark->label];
    fxl_text_quote(text, title->start, title->length);
}

void fxl_replay_warn(struct fxl_targets *targets, enum fxl_target_rule rule,
                     const struct fxl_mark *mark, const char *before, const struct fxl_mark *other,
                     const char *after) {
    struct fxl_draft *draft = fxl_target_draft(targets, rule, mark->offset);
    if (!draft) {
        return;
    }
    const struct fxl_replay *order = &targets->order;
    struct fxl_pair ids = order->lanes[mark->track].ids;
    fxl_text_add(&draft->subject, "%s event ", fxl_event_type_name(mark->type));
    add_name(&draft->subject, order, mark);
    if (mark->type >= FXT_EVENT_ASYNC_BEGIN) {
        fxl_text_add(&draft->subject, " with id %" PRIu64, mark->value);
    }
    fxl_text_add(&draft->subject, " on thread %" PRIu64 "/%" PRIu64 " at %" PRIu64 " ns", ids.first,
                 ids.second, mark->time);
    fxl_text_add(&draft->message, "%s ", before);
    add_name(&draft->message, order, other);
    fxl_text_add(&draft->message, " (byte %" PRIu64 "): %s", fxl_locate(draft, other->offset),
                 after);
    fxl_report_send(&targets->reporter);
}

void fxl_replay_warn_of_depth(struct fxl_targets *targets, const struct fxl_mark *mark,
                              const struct fxl_mark *parent) {
    _Static_assert(FXL_PERFETTO_DEPTH == 255, "the message states the depth");
    fxl_replay_warn(targets, PERFETTO_DEEP_STACK, mark, "this is the 256th nested slice, under",
                    parent,
                    "Perfetto 47 misplaces it and all below it; later versions do from the 513th");
}
