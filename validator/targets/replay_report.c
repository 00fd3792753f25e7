/* Holds what goes wrong in Perfetto's pairing until it is certain, and words it. */
#include "targets/state.h"

#include <inttypes.h>

#include "fxt/explain/describe.h"

#define TOO_DEEP                                              \
    {                                                         \
        PERFETTO_DEEP_STACK, "nested slice, under",           \
            "Perfetto misplaces or drops it and all below it" \
    }

/* A message is `before`, the name and place of the other event, and `after`. */
static const struct wording {
    enum fxl_target_rule rule;
    const char *before;
    const char *after;
} wordings[MISHAP_COUNT] = {
    [MISHAP_LATE_PARENT] = {PERFETTO_SLICE_ORDER,
                            "the slice starts with, and is written after, its child",
                            "Perfetto draws it below the child, cuts it short or drops it"},
    [MISHAP_EARLY_FLOW] = {PERFETTO_FLOW_SLICE,
                           "the flow event has the same time as, and is written before, its slice",
                           "Perfetto drops the arrow, or ties it to an earlier slice"},
    [MISHAP_FLOW_AFTER_CHILD] = {PERFETTO_FLOW_SLICE, "the flow event follows the end of",
                                 "Perfetto ties the arrow to that, not to the slice around it"},
    [MISHAP_DEEP_SLICE] = TOO_DEEP,
    [MISHAP_DEEP_OPERATION] = TOO_DEEP,
    [MISHAP_SHARED_ASYNC_ID] = {PERFETTO_ASYNC_ID, "another process has this id open, as",
                                "Perfetto nests the two on one track, and may swap their ends"},
    [MISHAP_OTHER_NAME] = {PERFETTO_ASYNC_NAME,
                           "the end differs in category or name from its begin",
                           "Perfetto ignores it, and leaves the slice unfinished"},
    [MISHAP_OUTER_NAME] = {PERFETTO_ASYNC_NAME, "the end names an outer begin, not the innermost",
                           "Perfetto cuts the inner slice short"},
    [MISHAP_FLOW_ID] = {PERFETTO_FLOW_ID, "the id is still in use by the flow",
                        "Perfetto drops this begin, and its arrow"},
    [MISHAP_SHARED_FLOW_ID] = {PERFETTO_FLOW_ID, "another process has this id open, as the flow",
                               "before release 57, Perfetto drops this begin, and its arrow"},
    [MISHAP_AMBIGUOUS_FLOW] =
        {PERFETTO_FLOW_ID, "several processes had this id open at once, one as the flow",
         "Perfetto drops this event, and its arrow, since its own process has no such flow"},
};

static FXL_NEVER_INLINE void hold(struct fxl_replay *replay, enum fxl_mishap mishap,
                                  const struct fxl_mark *mark, struct fxl_origin other) {
    struct fxl_held_mishap *held = fxl_grow(&replay->budget, replay->held, &replay->held_capacity,
                                            replay->held_count + 1, sizeof *held);
    if (!held) {
        fxl_replay_fail(replay);
        return;
    }
    replay->held = held;
    held[replay->held_count++] = (struct fxl_held_mishap){*mark, other, mishap};
}

void fxl_hold_mishap(struct fxl_replay *replay, enum fxl_mishap mishap, const struct fxl_mark *mark,
                     struct fxl_origin other) {
    if (replay->rules & FXL_RULE_BIT(wordings[mishap].rule) &&
        ++replay->mishaps[mishap] <= replay->most_held) {
        hold(replay, mishap, mark, other);
    }
}

static void add_name(struct fxl_text *text, const struct fxl_replay *replay, fxl_label label) {
    const struct fxl_title *title = &replay->titles.items[label];
    fxl_text_quote(text, title->start, title->length);
}

static void report(struct fxl_targets *targets, const struct fxl_held_mishap *held) {
    const struct wording *wording = &wordings[held->mishap];
    const struct fxl_mark *mark = &held->mark;
    struct fxl_draft *draft = fxl_target_draft(targets, wording->rule, mark->offset);
    if (!draft) {
        return;
    }
    const struct fxl_replay *replay = &targets->replay;
    const struct fxl_track *track = replay->lanes.items[mark->track];
    fxl_text_add(&draft->subject, "%s event ", fxl_event_type_name(mark->type));
    add_name(&draft->subject, replay, mark->label);
    if (mark->type >= FXT_EVENT_ASYNC_BEGIN) {
        fxl_text_add(&draft->subject, " with id %" PRIu64, mark->value);
    }
    fxl_text_add(&draft->subject, " on thread %" PRIu64 "/%" PRIu64 " at %" PRIu64 " ns",
                 track->pid, track->tid, mark->time);
    if (wording->rule == PERFETTO_DEEP_STACK) {
        fxl_text_add(&draft->message, "this is the %uth ", replay->deepest + 1);
    }
    fxl_text_add(&draft->message, "%s ", wording->before);
    add_name(&draft->message, replay, held->other.label);
    fxl_text_add(&draft->message, " (byte %" PRIu64 "): %s", fxl_locate(draft, held->other.offset),
                 wording->after);
    fxl_report_send(&targets->reporter);
}

static void report_between(struct fxl_targets *targets, enum fxl_mishap first,
                           enum fxl_mishap last) {
    const struct fxl_replay *replay = &targets->replay;
    for (size_t i = 0; i < replay->held_count; i++) {
        if (replay->held[i].mishap >= first && replay->held[i].mishap <= last) {
            report(targets, &replay->held[i]);
        }
    }
}

void fxl_report_mishaps(struct fxl_targets *targets) {
    const struct fxl_replay *replay = &targets->replay;
    report_between(targets, MISHAP_LATE_PARENT, MISHAP_DEEP_SLICE);
    report_between(targets, MISHAP_DEEP_OPERATION, MISHAP_AMBIGUOUS_FLOW);
    for (size_t i = 0; i < MISHAP_COUNT && !targets->reporter.stopped; i++) {
        if (replay->mishaps[i] > replay->most_held) {
            targets->counts[wordings[i].rule] += replay->mishaps[i] - replay->most_held;
        }
    }
}
