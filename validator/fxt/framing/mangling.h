/* Tells a trace that was copied as text, which changes bytes all through it. */
#ifndef FXL_FXT_MANGLING_H
#define FXL_FXT_MANGLING_H

#include "fxt/framing/evidence.h"

struct fxl_mangling {
    const char *change; /* what was done to the bytes; NULL if nothing was */
    uint64_t offset;    /* of the first that was changed */
};

/* For early damage in an input. `from` is the start of a record at or before it. A change is
 * named only if undoing it gives records. */
struct fxl_mangling fxl_find_mangling(struct fxl_probe *probe, uint64_t from);

#endif
