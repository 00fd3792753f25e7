/* Tells which unmatched events the edges of a trace explain, if it is a window on a running system.
 *
 * A partner may lie before the trace or after it, unless the trace shows otherwise. This gathers
 * what it shows. */
#ifndef FXL_FXT_TIMELINE_WINDOW_H
#define FXL_FXT_TIMELINE_WINDOW_H

#include "core/map.h"
#include "fxt/decode/tables.h"
#include "fxt/timeline/ids.h"
#include "fxt/timeline/labels.h"

struct fxl_window {
    const struct fxl_tables *tables;
    const struct fxl_labels *labels;
    struct fxl_map threads;
    struct fxl_map ended_spans; /* by offset: the end of their name has closed one inside them */
    struct fxl_map ends;        /* how many, by id and name */
    struct fxl_map stacked_ids; /* those that have been open twice at once */
    uint64_t first_rate;        /* of the times before fxl_window_rescale */
};

void fxl_window_start(struct fxl_window *window, const struct fxl_tables *tables,
                      const struct fxl_labels *labels, struct fxl_budget *budget);
void fxl_window_free(struct fxl_window *window);

/* Each takes an event in time order, before it is paired, and returns false without memory. The
 * first is for one that has a track, and the second for an async or flow event. */
bool fxl_window_watch_thread(struct fxl_window *window, const struct fxl_track *track,
                             const struct fxl_mark *mark);
bool fxl_window_watch_id(struct fxl_window *window, struct fxl_id_set *open,
                         const struct fxl_mark *mark);

/* Times are nanoseconds from here on. */
void fxl_window_rescale(struct fxl_window *window, uint64_t rate);

/* Each is asked when the event turns out to be unmatched. `around` is the innermost complete event
 * that holds the end, or NULL. */
bool fxl_window_explains_begin(const struct fxl_window *window, const struct fxl_span *span);
bool fxl_window_explains_end(struct fxl_window *window, const struct fxl_track *track,
                             const struct fxl_mark *end, const struct fxl_slice *around);
bool fxl_window_explains_id(const struct fxl_window *window, unsigned type, uint64_t id,
                            struct fxl_origin origin);

/* These two may come to hold through later events. The first says that the id may have been open
 * any number of times, and the second that a duration from before the trace was open at `time`. */
bool fxl_window_id_stacks(const struct fxl_window *window, unsigned type, uint64_t id);
bool fxl_window_encloses(const struct fxl_window *window, uint64_t pid, uint64_t tid, uint64_t time,
                         bool in_ns);

#endif
