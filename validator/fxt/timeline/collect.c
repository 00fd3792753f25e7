/* Events that are kept to be judged later: the prelude, and all those of an unsorted trace. */
#include "fxt/timeline/parts.h"

enum {
    /* While the prelude doubles, its memory can grow ninefold, if each event has a new thread. */
    PRELUDE_SHARE_OF_LIMIT = 16
};

void fxl_collect(struct fxl_timeline *timeline, struct fxl_mark mark) {
    struct fxl_marks *marks = &timeline->collected;
    if (marks->count == marks->capacity) {
        struct fxl_mark *items = fxl_grow(&timeline->budget, marks->items, &marks->capacity,
                                          marks->count + 1, sizeof mark);
        if (!items) {
            fxl_timeline_fail(timeline);
            return;
        }
        marks->items = items;
    }
    marks->items[marks->count++] = mark;
}

void fxl_collected_free(struct fxl_timeline *timeline) {
    fxl_release(&timeline->budget, timeline->collected.items,
                timeline->collected.capacity * sizeof(struct fxl_mark));
    timeline->collected = (struct fxl_marks){0};
}

static FXL_NEVER_INLINE void judge_mark(struct fxl_timeline *timeline,
                                        const struct fxl_mark *mark) {
    struct fxl_track *track =
        fxl_event_needs_track(mark->type) ? timeline->tracks[mark->track] : &timeline->idle;
    fxl_judge_event(timeline, track, mark->type, mark->value,
                    (struct fxl_origin){mark->offset, mark->label});
}

/* They must be in order. */
void fxl_judge_collected(struct fxl_timeline *timeline) {
    timeline->mode = TIMELINE_JUDGING;
    const struct fxl_marks marks = timeline->collected;
    for (size_t i = 0; i < marks.count && timeline->mode == TIMELINE_JUDGING; i++) {
        const struct fxl_mark *mark = &marks.items[i];
        struct fxl_origin origin = {mark->offset, mark->label};
        timeline->now = mark->time;
        if (mark->type > FXT_EVENT_DURATION_END ||
            !fxl_try_span(timeline->tracks[mark->track], mark->type, mark->time, origin)) {
            judge_mark(timeline, mark);
        }
    }
}

static bool is_sorted(const struct fxl_marks *marks) {
    for (size_t i = 1; i < marks->count; i++) {
        if (marks->items[i].time < marks->items[i - 1].time) {
            return false;
        }
    }
    return true;
}

void fxl_timeline_end_prelude(struct fxl_timeline *timeline) {
    bool under_way = timeline->prelude && timeline->mode == TIMELINE_COLLECTING;
    timeline->prelude = 0;
    if (under_way && is_sorted(&timeline->collected)) {
        fxl_judge_collected(timeline);
        fxl_collected_free(timeline);
    } else if (under_way) {
        timeline->final = true;
    }
}

/* magic-trace puts the begins of the calls that were under way at its start after all else. */
static bool expects_late_begins(const struct fxl_timeline *timeline) {
    const struct fxl_marks *marks = &timeline->collected;
    size_t open = 0;
    for (size_t i = 0; timeline->from_magic_trace && i < marks->count; i++) {
        open += marks->items[i].type == FXT_EVENT_DURATION_BEGIN;
        if (marks->items[i].type == FXT_EVENT_DURATION_END && open-- == 0) {
            return true;
        }
    }
    return false;
}

void fxl_review_prelude(struct fxl_timeline *timeline) {
    const struct fxl_marks *marks = &timeline->collected;
    if (timeline->prelude && marks->count == marks->capacity &&
        (timeline->budget.used > timeline->budget.limit / PRELUDE_SHARE_OF_LIMIT ||
         (marks->count >= timeline->prelude && !expects_late_begins(timeline)))) {
        fxl_timeline_end_prelude(timeline);
    }
}
