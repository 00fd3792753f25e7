/* Which of many windows may need each record. Most records are needed only where their own times
 * fall. A begin and its end reach all windows between them, and the last value of a counter or a
 * CPU reaches on to its next one. */
#ifndef TOOLS_FXTTOOL_CUT_REACH_H
#define TOOLS_FXTTOOL_CUT_REACH_H

#include "fxttool/cut/cut.h"

/* From the window `first` up to, but without, `end`. */
struct stretch {
    size_t first;
    size_t end;
};

/* Start with the first three members. The windows follow each other without gaps. */
struct reach {
    struct cut *cut;
    const struct window *windows;
    size_t count;
    size_t latest_slot;
    struct fxl_map far; /* stretches, by the position of the record */
};

/* Reads the trace once, or twice if it is out of order. If it fails, it has printed why. */
bool reach_find(struct reach *reach);
void reach_free(struct reach *reach);

/* For the current record of a pass, which has a time. */
struct stretch reach_of(struct reach *reach, const struct fxt_record *record);

#endif
