/* The flow events in the window. An arrow needs a slice at each end, so a flow is not clipped: it
 * is shortened to its events that lie in slices of the excerpt, and needs two of them. */
#ifndef TOOLS_FXTTOOL_CUT_FLOWS_H
#define TOOLS_FXTTOOL_CUT_FLOWS_H

#include "fxttool/cut/cut.h"

/* All zeros is empty. The first pass gathers the events, and the slices too unless they are many.
 */
struct flows {
    struct flow_event *events;
    size_t count;
    size_t capacity;
    bool gathered;
    struct cover *covers;
    size_t cover_count;
    size_t cover_capacity;
    bool lacks_covers;
};

/* `thread` is any number that tells the thread from all others. False without memory. */
bool flows_add(struct flows *flows, struct cut *cut, const struct fxt_record *record,
               size_t thread);

/* The excerpt has a slice on this thread between these moments. */
void flows_cover(struct flows *flows, struct cut *cut, size_t thread, struct moment start,
                 struct moment end);

/* Returns false if the slices of this pass are not `right`, or must be given again anyway. */
bool flows_end_pass(struct flows *flows, struct cut *cut, bool right);

/* Decides which flow events are kept. False without memory. */
bool flows_decide(struct flows *flows, struct cut *cut);

/* Leaves them empty. */
void flows_free(struct flows *flows, struct cut *cut);

#endif
