/* Holds timeline faults until they are certain, and words them. */
#include "fxt/timeline/parts.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "fxt/explain/describe.h"

static bool lies_at_edge(const struct fxl_timeline *timeline,
                         const struct fxl_timeline_fault *fault) {
    switch (fault->rule) {
    case RULE_UNMATCHED_ASYNC:
    case RULE_UNMATCHED_FLOW:
        return fault->at_edge || fxl_window_id_stacks(&timeline->window, fault->type, fault->id);
    case RULE_FLOW_OUTSIDE_DURATION:
        return fxl_window_encloses(&timeline->window, fault->pid, fault->tid, fault->start,
                                   fault->in_ns);
    default:
        return fault->at_edge;
    }
}

/* Whether the missing partner may lie outside the window, or be among events that another finding
 * reports as lost. */
static bool is_explained(const struct fxl_timeline *timeline,
                         const struct fxl_timeline_fault *fault) {
    if (timeline->windowed && lies_at_edge(timeline, fault)) {
        return true;
    }
    unsigned losses = timeline->losses;
    if (fxl_label_provider(timeline->tables, fault->origin.label)->dropped) {
        losses = LOSS_ALL;
    }
    switch (fault->rule) {
    case RULE_UNMATCHED_ASYNC:
        return losses & LOSS_ASYNC;
    case RULE_UNMATCHED_FLOW:
        return losses & LOSS_FLOWS;
    case RULE_FLOW_OUTSIDE_DURATION:
        return losses & (LOSS_SPANS | LOSS_SLICES);
    case RULE_OVERLAPPING_SLICES:
        return fault->with_span && (losses & LOSS_SPANS);
    default:
        return losses & LOSS_SPANS;
    }
}

void fxl_hold(struct fxl_timeline *timeline, struct fxl_timeline_fault fault) {
    fault.in_ns = timeline->in_ns;
    if (timeline->silent || is_explained(timeline, &fault)) {
        return;
    }
    /* In a window, any later event may still excuse a fault, so all are held to the end. */
    if (timeline->held_count == FXL_MAX_HELD_FAULTS && !timeline->windowed) {
        if (!timeline->final) {
            timeline->overflowed = true;
            return;
        }
        fxl_report_held(timeline);
    }
    struct fxl_timeline_fault *held =
        fxl_grow(&timeline->budget, timeline->held, &timeline->held_capacity,
                 timeline->held_count + 1, sizeof fault);
    if (!held) {
        fxl_timeline_fail(timeline);
        return;
    }
    timeline->held = held;
    held[timeline->held_count++] = fault;
}

static void word_overlap(struct fxl_draft *draft, const struct fxl_timeline_fault *fault) {
    const char *unit = fault->in_ns ? "ns" : "ticks";
    fxl_text_add(&draft->message,
                 "this slice starts inside the one at byte %" PRIu64 " and ends after it",
                 fxl_locate(draft, fault->other_offset));
    fxl_text_add(&draft->expected, "an end at or before %" PRIu64 " %s", fault->other_end, unit);
    fxl_text_add(&draft->found, "an end at %" PRIu64 " %s", fault->end, unit);
    fxl_text_add(&draft->hint, "work that overlaps on one thread needs async events; if it does "
                               "not overlap, check that start and end come from one clock");
}

static void word_fault(struct fxl_draft *draft, const struct fxl_timeline_fault *fault) {
    const char *family = fault->rule == RULE_UNMATCHED_FLOW ? "flow" : "async";
    switch (fault->rule) {
    case RULE_UNMATCHED_BEGIN:
        fxl_text_add(&draft->message, "this duration never ends");
        fxl_text_add(&draft->hint, "an end closes its thread's innermost begin, whatever its name, "
                                   "so the missing end may be that of a duration inside this one");
        break;
    case RULE_UNMATCHED_END:
        fxl_text_add(&draft->message, "no duration is open on this thread at this end's time");
        break;
    case RULE_OVERLAPPING_SLICES:
        word_overlap(draft, fault);
        break;
    case RULE_FLOW_OUTSIDE_DURATION:
        fxl_text_add(&draft->message, "no duration on this thread encloses this flow event");
        break;
    default:
        if (fault->type == FXT_EVENT_ASYNC_BEGIN || fault->type == FXT_EVENT_FLOW_BEGIN) {
            fxl_text_add(&draft->message, "%s id %" PRIu64 " never ends", family, fault->id);
        } else {
            fxl_text_add(&draft->message, "%s id %" PRIu64 " is not open at this event's time",
                         family, fault->id);
        }
        break;
    }
}

static void mention_window(struct fxl_text *hint, const struct fxl_timeline_fault *fault) {
    bool begins = fault->type == FXT_EVENT_DURATION_BEGIN || fault->type == FXT_EVENT_ASYNC_BEGIN ||
                  fault->type == FXT_EVENT_FLOW_BEGIN;
    fxl_text_add(hint, "%sif tracing %s while the system ran, --windowed excuses this",
                 hint->length ? "; " : "",
                 begins && fault->rule != RULE_FLOW_OUTSIDE_DURATION ? "stopped" : "started");
}

static void report_fault(struct fxl_timeline *timeline, const struct fxl_timeline_fault *fault) {
    uint64_t offset = fault->origin.offset;
    struct fxl_draft *draft = fxl_report_begin(timeline->reporter, fault->rule, offset, offset);
    if (!draft) {
        return;
    }
    fxl_text_add(&draft->subject, "%s event", fxl_event_type_name(fault->type));
    fxl_add_label(&draft->subject, &timeline->labels, timeline->tables, fault->origin.label,
                  offset);
    if (fault->rule != RULE_UNMATCHED_ASYNC && fault->rule != RULE_UNMATCHED_FLOW) {
        fxl_text_add(&draft->subject, " on thread %" PRIu64 "/%" PRIu64 " at %" PRIu64 " %s",
                     fault->pid, fault->tid, fault->start, fault->in_ns ? "ns" : "ticks");
    }
    word_fault(draft, fault);
    if (lies_at_edge(timeline, fault)) {
        mention_window(&draft->hint, fault);
    }
    fxl_report_send(timeline->reporter);
}

static int compare(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

static int in_file_order(const void *left, const void *right) {
    const struct fxl_timeline_fault *a = left;
    const struct fxl_timeline_fault *b = right;
    int order = compare(a->origin.offset, b->origin.offset);
    order = order ? order : compare(a->rule, b->rule);
    return order ? order : compare(a->other_offset, b->other_offset);
}

void fxl_report_held(struct fxl_timeline *timeline) {
    if (timeline->held_count) {
        qsort(timeline->held, timeline->held_count, sizeof *timeline->held, in_file_order);
    }
    /* A second pass mutes the other rules, which the first one has reported. */
    bool muted = timeline->reporter->muted;
    timeline->reporter->muted = false;
    for (size_t i = 0; i < timeline->held_count; i++) {
        if (!is_explained(timeline, &timeline->held[i])) {
            report_fault(timeline, &timeline->held[i]);
        }
    }
    timeline->reporter->muted = muted;
    timeline->held_count = 0;
}

void fxl_report_incomplete(struct fxl_timeline *timeline, const char *excuse) {
    struct fxl_draft *draft = fxl_report_begin(timeline->reporter, RULE_TIMELINE_INCOMPLETE, 0, 0);
    if (!draft) {
        return;
    }
    fxl_text_add(&draft->message, "the timeline rules were not checked in full: ");
    if (excuse) {
        fxl_text_add(&draft->message, "they need a second pass, and ");
        fxl_text_escape(&draft->message, excuse, strlen(excuse));
    } else if (timeline->budget.exceeded) {
        fxl_text_add(&draft->message, "they need more than the timeline memory limit of ");
        fxl_text_size(&draft->message, timeline->budget.limit);
    } else if (timeline->order.mode == ORDER_UNSORTED) {
        fxl_text_add(&draft->message, "the input changed between the two passes");
    } else {
        fxl_text_add(&draft->message, "memory ran out");
    }
    fxl_report_send(timeline->reporter);
}
