/* Gives each slice of a thread with its self time: the part that no slice inside it takes. A slice
 * is a complete event, or a begin with its end. */
#ifndef FXL_FXT_TIMELINE_DURATIONS_H
#define FXL_FXT_TIMELINE_DURATIONS_H

#include "fxt/timeline/spans.h"

/* A slice follows those inside it. Of two that overlap, neither is inside the other.
 * Returns false without memory. */
typedef bool fxl_duration_fn(void *context, const struct fxl_slice *slice, uint64_t self_time);

/* Start with fxl_durations_start, and then leave it at its address. Events go to fxl_spans_add; a
 * complete event must not end before it starts. */
struct fxl_durations {
    struct fxl_spans spans;
    fxl_duration_fn *on_duration;
    /* May be set after the start, for the async events that go to fxl_spans_add_async. */
    bool (*on_operation)(void *context, const struct fxl_slice *operation);
    void *context;
    uint64_t unfinished;           /* after the last pass: the begins that have no end */
    struct fxl_children *children; /* by track */
    size_t children_capacity;
};

void fxl_durations_start(struct fxl_durations *durations, fxl_duration_fn *on_duration,
                         void *context, struct fxl_budget *budget);
void fxl_durations_free(struct fxl_durations *durations);

/* As fxl_spans_begin, for a duration's end. */
bool fxl_durations_end(struct fxl_durations *durations, struct fxl_track *track, uint64_t time);

/* With SPANS_AGAIN it is ready for the second pass, and the caller forgets the slices so far. */
enum fxl_spans_outcome fxl_durations_finish(struct fxl_durations *durations);

#endif
