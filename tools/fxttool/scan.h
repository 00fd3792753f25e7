/* Passes over the records of a job's input. */
#ifndef TOOLS_FXTTOOL_SCAN_H
#define TOOLS_FXTTOOL_SCAN_H

#include "fxttool/command.h"

/* Start with the first two members. */
struct scan {
    struct job *job;
    const struct fxl_reader *reader; /* NULL for FXT */
    unsigned passes;
    bool is_at_start;  /* the input was opened anew for a later pass */
    uint64_t position; /* of the record in a callback, counted from 0 */
    fxtlint_record_fn *on_record;
    fxtlint_bytes_fn *on_rest;
    void *context;
    struct fxl_reading first; /* the results of the first pass, with the errors of a conversion */
};

/* The first pass lists the input's errors. False means STATUS_TROUBLE, and the cause is printed: a
 * callback that returns false does that itself. `on_rest` may be NULL. */
bool scan_pass(struct scan *scan, fxtlint_record_fn *on_record, fxtlint_bytes_fn *on_rest,
               void *context);

#endif
