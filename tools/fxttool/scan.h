/* Passes over the records of a job's input. */
#ifndef TOOLS_FXTTOOL_SCAN_H
#define TOOLS_FXTTOOL_SCAN_H

#include "fxttool/command.h"
#include "readers/reader.h"

/* Start with the first four members. */
struct scan {
    struct job *job;
    void *context;                   /* for the callbacks */
    const struct fxl_reader *reader; /* NULL for FXT */
    uint64_t listed_per_rule;        /* 0 for the default */
    unsigned passes;
    uint64_t position; /* of the record in a callback, counted from 0 */
    fxtlint_record_fn *on_record;
    fxtlint_bytes_fn *on_rest;
    struct fxl_reading first; /* the results of the first pass */
};

/* The first pass lists the input's errors. False means STATUS_TROUBLE, and the cause is printed: a
 * callback that returns false does that itself. `on_rest` may be NULL. */
bool scan_pass(struct scan *scan, fxtlint_record_fn *on_record, fxtlint_bytes_fn *on_rest);

#endif
