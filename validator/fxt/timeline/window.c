#include "fxt/timeline/window.h"

#include "format/ticks.h"

enum {
    NAME_SEARCH_DEPTH = 64 /* among the open spans of a thread */
};

struct thread {
    /* When its first event was written. Each thread has its own, as a circular buffer need not keep
     * the same stretch of time for all. */
    uint64_t recorded_since;
    bool began_inside;
    uint64_t inside_until;       /* its latest end whose begin lies before the trace */
    struct fxl_origin misclosed; /* its latest outermost begin that an end of another name closed */
};

void fxl_window_start(struct fxl_window *window, const struct fxl_tables *tables,
                      const struct fxl_labels *labels, struct fxl_budget *budget) {
    *window = (struct fxl_window){.tables = tables,
                                  .labels = labels,
                                  .threads = FXL_MAP_OF(struct thread, budget),
                                  .ended_spans = FXL_MAP_OF(bool, budget),
                                  .ends = FXL_MAP_OF(uint64_t, budget),
                                  .stacked_ids = FXL_MAP_OF(bool, budget)};
}

void fxl_window_free(struct fxl_window *window) {
    fxl_map_free(&window->threads);
    fxl_map_free(&window->ended_spans);
    fxl_map_free(&window->ends);
    fxl_map_free(&window->stacked_ids);
    window->first_rate = 0;
}

static enum fxl_likeness compare_names(const struct fxl_window *window, struct fxl_origin begin,
                                       const struct fxl_mark *end) {
    return fxl_compare_names(window->labels, window->tables, begin, fxl_origin_of(end));
}

static struct fxl_origin origin_of_span(const struct fxl_span *span) {
    return (struct fxl_origin){span->offset, span->label};
}

/* An end that closes a begin of another name is no fault. But if the partner by name of either is
 * then left over, what is missing lies between the two, and not beyond an edge. */
static bool watch_end(struct fxl_window *window, struct thread *thread,
                      const struct fxl_track *track, const struct fxl_mark *end) {
    const struct fxl_span *closed = &track->spans[track->depth - 1];
    if (closed->label == end->label ||
        compare_names(window, origin_of_span(closed), end) != NAMES_DIFFER) {
        return true;
    }
    if (track->depth == 1) {
        thread->misclosed = origin_of_span(closed);
    }
    for (size_t up = 1; up < track->depth && up <= NAME_SEARCH_DEPTH; up++) {
        if (compare_names(window, origin_of_span(closed - up), end) == NAMES_SAME) {
            return fxl_map_at(&window->ended_spans, (closed - up)->offset, 0) != NULL;
        }
    }
    return true;
}

bool fxl_window_watch_thread(struct fxl_window *window, const struct fxl_track *track,
                             const struct fxl_mark *mark) {
    size_t known = window->threads.count;
    struct thread *thread = fxl_map_at(&window->threads, track->pid, track->tid);
    if (!thread) {
        return false;
    }
    uint64_t written = mark->type == FXT_EVENT_DURATION_COMPLETE ? mark->value : mark->time;
    if (window->threads.count > known || written < thread->recorded_since) {
        thread->recorded_since = written;
    }
    return mark->type != FXT_EVENT_DURATION_END || track->depth == 0 ||
           watch_end(window, thread, track, mark);
}

static bool is_flow(unsigned type) {
    return type >= FXT_EVENT_FLOW_BEGIN;
}

static bool is_opening(unsigned type) {
    return type == FXT_EVENT_ASYNC_BEGIN || type == FXT_EVENT_FLOW_BEGIN;
}

static bool is_closing(unsigned type) {
    return type == FXT_EVENT_ASYNC_END || type == FXT_EVENT_FLOW_END;
}

/* Async operations of several names may nest under one id. A flow has only its provider.
 *
 * An index may stand for one name after another, so its definition is the key. If that is gone, the
 * event's own offset keeps it apart from all others. */
static uint64_t key_beside_id(const struct fxl_window *window, unsigned type,
                              struct fxl_origin origin) {
    uint16_t ref = (uint16_t)origin.label;
    if (is_flow(type)) {
        return UINT64_C(1) << 32 | origin.label >> 16;
    }
    if (ref == FXL_NAMELESS || ref & FXT_INLINE_STRING) {
        return origin.label;
    }
    const struct fxl_string_entry *entry =
        fxl_label_entry(window->tables, origin.label, origin.offset);
    return UINT64_C(1) << 63 | (entry ? entry->defined_at : origin.offset);
}

bool fxl_window_watch_id(struct fxl_window *window, struct fxl_id_set *open,
                         const struct fxl_mark *mark) {
    if (is_opening(mark->type) && *fxl_find_id(open, mark->value)) {
        return fxl_map_at(&window->stacked_ids, mark->value, is_flow(mark->type)) != NULL;
    }
    if (!is_closing(mark->type)) {
        return true;
    }
    uint64_t *ends = fxl_map_at(&window->ends, mark->value,
                                key_beside_id(window, mark->type, fxl_origin_of(mark)));
    if (ends) {
        ++*ends;
    }
    return ends != NULL;
}

void fxl_window_rescale(struct fxl_window *window, uint64_t rate) {
    for (struct thread *thread = NULL; (thread = fxl_map_next(&window->threads, thread));) {
        thread->recorded_since = fxl_ticks_to_ns(thread->recorded_since, rate);
        thread->inside_until = fxl_ticks_to_ns(thread->inside_until, rate);
    }
    window->first_rate = rate;
}

/* A complete event is written when it ends, so the trace lasted past any span inside it. */
bool fxl_window_explains_begin(const struct fxl_window *window, const struct fxl_span *span) {
    return !span->enclosed && !fxl_map_find(&window->ended_spans, span->offset, 0);
}

bool fxl_window_explains_end(struct fxl_window *window, const struct fxl_track *track,
                             const struct fxl_mark *end, const struct fxl_slice *around) {
    struct thread *thread = fxl_map_find(&window->threads, track->pid, track->tid);
    if (!thread) {
        return !around;
    }
    if (compare_names(window, thread->misclosed, end) == NAMES_SAME) {
        thread->misclosed = (struct fxl_origin){0};
        return false;
    }
    if (around && around->start >= thread->recorded_since) {
        return false;
    }
    thread->began_inside = true;
    thread->inside_until = end->time;
    return true;
}

bool fxl_window_explains_id(const struct fxl_window *window, unsigned type, uint64_t id,
                            struct fxl_origin origin) {
    const uint64_t *ends = fxl_map_find(&window->ends, id, key_beside_id(window, type, origin));
    uint64_t its_own = is_closing(type) ? 1 : 0;
    return is_opening(type) || !ends || *ends <= its_own;
}

bool fxl_window_id_stacks(const struct fxl_window *window, unsigned type, uint64_t id) {
    return fxl_map_find(&window->stacked_ids, id, is_flow(type)) != NULL;
}

bool fxl_window_encloses(const struct fxl_window *window, uint64_t pid, uint64_t tid, uint64_t time,
                         bool in_ns) {
    const struct thread *thread = fxl_map_find(&window->threads, pid, tid);
    if (window->first_rate && !in_ns) {
        time = fxl_ticks_to_ns(time, window->first_rate);
    }
    return thread && thread->began_inside && time <= thread->inside_until;
}
