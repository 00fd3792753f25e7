/* Turns the faults of a record into findings. */
#ifndef FXL_FXT_EXPLAIN_H
#define FXL_FXT_EXPLAIN_H

#include "core/reporter.h"
#include "fxt/decode/decode.h"
#include "fxt/decode/tables.h"

struct fxl_case {
    const struct fxl_decoded *decoded;
    const struct fxl_tables *tables;
    struct fxl_decoded *scratch; /* for trying other readings of the same bytes */
};

/* Fills in all but the hint. */
void fxl_explain(struct fxl_draft *draft, const struct fxl_case *about,
                 const struct fxl_fault *fault);

/* Names the writer's likely mistake, where the bytes match a known one. */
void fxl_add_hint(struct fxl_text *hint, const struct fxl_case *about,
                  const struct fxl_fault *fault);

/* The same for a record whose unexplained words read as records. */
void fxl_add_hiding_hint(struct fxl_text *hint, const struct fxl_fault *fault);

/* The same for a size field that says `stated` words where `needed` are right. */
void fxl_add_size_hint(struct fxl_text *hint, uint64_t stated, uint64_t needed);

#endif
