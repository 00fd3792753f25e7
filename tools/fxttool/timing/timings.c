#include "fxttool/timing/add.h"

#include <stdlib.h>

#include "common/order.h"

static bool take_slice(void *context, const struct fxl_slice *slice, uint64_t self_time) {
    struct timings *timings = context;
    struct timing *row = timings->rows[slice->origin.label];
    row->self = add_up_to_max(row->self, self_time);
    return distribution_add(&row->durations, slice->end - slice->start, &timings->name_budget);
}

static bool take_operation(void *context, const struct fxl_slice *operation) {
    return take_slice(context, operation, 0);
}

static bool append_row(struct timings *timings, struct timing *row) {
    struct timing **rows = fxl_grow(&timings->name_budget, timings->rows, &timings->row_capacity,
                                    timings->row_count + 1, sizeof(struct timing *));
    if (rows) {
        timings->rows = rows;
        rows[timings->row_count++] = row;
    }
    return rows != NULL;
}

void timings_start(struct timings *timings, uint64_t name_memory, uint64_t timeline_memory) {
    *timings = (struct timings){.name_budget.limit = name_memory,
                                .timeline_budget.limit = timeline_memory};
    timings->by_name = FXL_MAP_OF(struct timing, &timings->name_budget);
    fxl_durations_start(&timings->durations, take_slice, timings, &timings->timeline_budget);
    timings->durations.on_operation = take_operation;
    while (!timings->failed && timings->row_count < FIRST_NAME_LABEL) {
        timings->failed = !append_row(timings, &timings->other);
    }
}

static void forget_durations(struct timings *timings) {
    for (struct timing *row = NULL; (row = fxl_map_next(&timings->by_name, row));) {
        distribution_free(&row->durations, &timings->name_budget);
        row->self = 0;
    }
    distribution_free(&timings->other.durations, &timings->name_budget);
    timings->other.self = 0;
}

void timings_free(struct timings *timings) {
    forget_durations(timings);
    fxl_map_free(&timings->by_name);
    fxl_release(&timings->name_budget, timings->rows,
                timings->row_capacity * sizeof(struct timing *));
    fxl_durations_free(&timings->durations);
}

/* New names stop at half of the memory, which leaves room for the durations of those before. */
fxl_label timings_look_up(struct timings *timings, enum timing_kind kind,
                          const struct fxt_string *name) {
    if (name->undefined) {
        return OTHER_LABEL;
    }
    struct timing *row = fxl_map_find_bytes(&timings->by_name, kind, 0, name->text, name->length);
    if (row) {
        return row->label;
    }
    timings->full |= timings->name_budget.used > timings->name_budget.limit / 2 ||
                     timings->row_count == UINT32_MAX;
    if (!timings->full) {
        row = fxl_map_at_bytes(&timings->by_name, kind, 0, name->text, name->length);
    }
    if (!row) {
        timings->full = true;
        return OTHER_LABEL;
    }
    row->name = fxl_map_bytes(&timings->by_name, row);
    row->kind = kind;
    row->label = append_row(timings, row) ? (fxl_label)(timings->row_count - 1) : OTHER_LABEL;
    timings->full = row->label == OTHER_LABEL;
    return row->label;
}

static struct fxl_mark mark_of(const struct fxt_record *event) {
    return (struct fxl_mark){.time = timings_ns(event, event->timestamp),
                             .offset = event->source.offset,
                             .type = event->as.event.type & 0xfU};
}

static void add_on_thread(struct timings *timings, const struct fxt_record *event,
                          struct timing_labels *labels, struct timing_thread *thread) {
    bool complete = event->as.event.type == FXT_EVENT_DURATION_COMPLETE;
    if (event->thread.undefined || (complete && event->as.event.end < event->timestamp)) {
        return;
    }
    struct fxl_mark mark = mark_of(event);
    if (complete) {
        mark.value = timings_ns(event, event->as.event.end);
    }
    if (event->as.event.type != FXT_EVENT_DURATION_END) {
        mark.label = timings_label(timings, TIMING_SLICE, event, labels);
    }
    struct fxl_spans *spans = &timings->durations.spans;
    timings->failed = !fxl_spans_add(spans, &event->thread, &mark);
    if (thread && !timings->failed) {
        thread->track = (struct fxl_ordered_track *)spans->tracks.items[mark.track];
    }
}

void timings_add_any(struct timings *timings, const struct fxt_record *event,
                     struct timing_labels *labels, struct timing_thread *thread) {
    unsigned type = event->as.event.type;
    if (timings->failed) {
        return;
    }
    if (type >= FXT_EVENT_DURATION_BEGIN && type <= FXT_EVENT_DURATION_COMPLETE) {
        add_on_thread(timings, event, labels, thread);
    } else if (type == FXT_EVENT_ASYNC_BEGIN || type == FXT_EVENT_ASYNC_END) {
        struct fxl_mark mark = mark_of(event);
        mark.value = event->as.event.id;
        mark.label = timings_label(timings, TIMING_ASYNC, event, labels);
        timings->failed = !fxl_spans_add_async(&timings->durations.spans, &mark);
    } else if (type == FXT_EVENT_INSTANT && timings->counts_instants) {
        fxl_label label = timings_look_up(timings, TIMING_INSTANT, &event->name);
        timings->failed = !take_slice(timings, &(struct fxl_slice){.origin.label = label}, 0);
    }
}

static bool take_record(void *timings, const struct fxt_record *record) {
    if (record->kind == FXT_KIND_EVENT && record->source.condition != FXT_UNREADABLE) {
        timings_add_any(timings, record, NULL, NULL);
    }
    return true;
}

bool timings_pass(struct timings *timings, struct scan *scan) {
    return scan_pass(scan, take_record, NULL, timings);
}

static int largest_total_first(const void *left, const void *right) {
    const struct timing *a = *(const struct timing *const *)left;
    const struct timing *b = *(const struct timing *const *)right;
    int order = compare_numbers(b->durations.total, a->durations.total);
    order = order != 0 ? order : compare_bytes(a->name, b->name);
    return order != 0 ? order : compare_numbers(a->kind, b->kind);
}

static void sort_rows(struct timings *timings) {
    size_t kept = 0;
    for (size_t i = FIRST_NAME_LABEL; i < timings->row_count; i++) {
        if (timings->rows[i]->durations.count > 0) {
            timings->rows[kept++] = timings->rows[i];
        }
    }
    timings->row_count = kept;
    qsort(timings->rows, kept, sizeof(struct timing *), largest_total_first);
}

static const char *what_ran_out(const struct timings *timings) {
    if (timings->timeline_budget.exceeded) {
        return "pairing and ordering the events takes more memory; raise --timeline-memory";
    }
    return timings->name_budget.exceeded ? "their table takes more memory; raise --memory"
                                         : "out of memory";
}

bool timings_finish(struct timings *timings, struct scan *scan) {
    enum fxl_spans_outcome outcome = SPANS_AGAIN;
    for (bool again = false; outcome == SPANS_AGAIN; again = true) {
        if (again) {
            forget_durations(timings);
            if (!timings_pass(timings, scan)) {
                job_complain(scan->job,
                             "no durations: events that are out of order must be read twice");
                timings->failed = true;
                return false;
            }
        }
        outcome = timings->failed ? SPANS_NO_MEMORY : fxl_durations_finish(&timings->durations);
    }
    timings->failed = outcome == SPANS_NO_MEMORY;
    if (timings->failed) {
        job_complain(scan->job, "no durations: %s", what_ran_out(timings));
        return false;
    }
    timings->unfinished = timings->durations.unfinished;
    fxl_durations_free(&timings->durations);
    sort_rows(timings);
    return true;
}

const struct timing *timings_find(const struct timings *timings, enum timing_kind kind,
                                  struct fxt_bytes name) {
    const struct timing *row =
        fxl_map_find_bytes(&timings->by_name, kind, 0, name.data, name.length);
    return row && row->durations.count > 0 ? row : NULL;
}
