/* Someone who is shown the records of an input while it is checked, whatever its format. */
#ifndef FXL_READERS_OBSERVER_H
#define FXL_READERS_OBSERVER_H

#include "core/reporter.h"

/* How the records were come by. Those made from another format have no offset and no size. */
struct fxl_observed {
    struct fxl_locator locator;
    uint64_t ns_per_call; /* as in struct fxl_reader */
    const char *excuse;   /* why the second pass fell short, or NULL */
};

struct fxl_observer {
    /* Returns false once it needs no more records in this pass, though some may still come. */
    bool (*add)(void *context, const struct fxt_record *record);
    /* After the first pass. Returns whether it needs the same records again. */
    bool (*wants_again)(void *context);
    /* Not called if the first pass fell short, for which the check has a failure. */
    void (*finish)(void *context, const struct fxl_observed *observed);
    void *context;
    bool needs_times;
};

#endif
