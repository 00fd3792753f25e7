/* Writes records from a trace, in any order, into a new one with definitions of its own. */
#ifndef TOOLS_FXTTOOL_REWRITE_H
#define TOOLS_FXTTOOL_REWRITE_H

#include <fxtwriter/writer.h>

#include "core/map.h"
#include "fxttool/command.h"

/* A function that fails has printed why, or leaves that to the output. */
struct rewriter {
    struct job *job;
    uint64_t rate;
    struct fxtwriter *writer;
    struct fxl_map providers; /* those that the new trace has used: true if it is declared */
    bool declares_any;
    bool has_provider;
    uint32_t provider;
    uint64_t blob_rest;
    uint64_t shortened; /* records that lost text which was not UTF-8 */
};

/* The new trace goes to the job's output, and all its providers have this tick rate. */
bool rewriter_start(struct rewriter *rewriter, struct job *job, uint64_t rate, bool big_endian);

/* A fxtlint_record_fn, for a record whose times are in the new trace's ticks. */
bool rewriter_put(void *context, const struct fxt_record *record);

/* The bytes of the input after the first piece of a large record. */
bool rewriter_put_rest(struct rewriter *rewriter, const uint8_t *bytes, size_t length);

/* Says what had to be changed since the last call. rewriter_end does so too. */
void rewriter_tell_changes(struct rewriter *rewriter);

/* Also after a failure, with `ok` false. */
bool rewriter_end(struct rewriter *rewriter, bool ok);

#endif
