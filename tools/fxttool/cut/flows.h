/* The flow events in the window. An arrow needs a slice at each end, so a flow is not clipped: it
 * is shortened to its events that lie in slices of the excerpt, and needs two of them. */
#ifndef TOOLS_FXTTOOL_CUT_FLOWS_H
#define TOOLS_FXTTOOL_CUT_FLOWS_H

#include "fxttool/cut/cut.h"

/* Call the functions in their order here. All zeros is empty. */
struct flows {
    struct flow_event *events;
    size_t count;
    size_t capacity;
};

/* `thread` is any number that tells the thread from all others. False without memory. */
bool flows_add(struct flows *flows, struct cut *cut, const struct fxt_record *record,
               size_t thread);
void flows_sort(struct flows *flows);

/* The excerpt has a slice on this thread between these moments. */
void flows_cover(struct flows *flows, size_t thread, struct moment start, struct moment end);

/* Decides which flow events are kept. False without memory. */
bool flows_decide(struct flows *flows, struct cut *cut);

void flows_free(struct flows *flows, struct cut *cut);

#endif
