/* Passes over the records of a job's input. */
#ifndef TOOLS_FXTTOOL_SCAN_H
#define TOOLS_FXTTOOL_SCAN_H

#include <fxtlint/parser.h>

#include "fxttool/command.h"

/* Start with the job and the context. The first pass fills in the second half. */
struct scan {
    struct job *job;
    void *context; /* for the callbacks */
    unsigned passes;
    uint64_t position; /* of the record in a callback, counted from 0 */
    fxtlint_record_fn *on_record;
    fxtlint_bytes_fn *on_rest;

    uint64_t whole_records;
    uint64_t errors;
    bool reports_drops; /* a buffer was full */
};

/* The first pass lists the input's errors. False means STATUS_TROUBLE, and the cause is printed: a
 * callback that returns false does that itself. `on_rest` may be NULL. */
bool scan_pass(struct scan *scan, fxtlint_record_fn *on_record, fxtlint_bytes_fn *on_rest);

#endif
