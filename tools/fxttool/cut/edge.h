/* Records that land on one edge of the window. They all get the same time, so only their order in
 * the file can say which lies inside which: they are held back, and written in order. */
#ifndef TOOLS_FXTTOOL_CUT_EDGE_H
#define TOOLS_FXTTOOL_CUT_EDGE_H

#include "fxttool/cut/cut.h"

/* All zeros is empty. */
struct edge {
    struct held **items;
    size_t count;
    size_t capacity;
};

/* Copies an event or a context switch, which came from this moment. An end that is `made` for the
 * begin at that moment follows all others, the latest begin's first. False without memory. */
bool edge_hold(struct edge *edge, struct fxl_budget *budget, const struct fxt_record *record,
               struct moment moment, bool made);

/* Gives each record to `put` until that fails, and empties the edge. `put` may be NULL. */
bool edge_release(struct edge *edge, struct fxl_budget *budget, fxtlint_record_fn *put,
                  void *context);

#endif
