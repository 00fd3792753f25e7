/* Holds the events of one trace against the expectations. */
#ifndef TOOLS_FXTLINT_EXPECTATIONS_WATCH_H
#define TOOLS_FXTLINT_EXPECTATIONS_WATCH_H

#include "expectations/breaches.h"
#include "expectations/names.h"
#include "fxt/timeline/spans.h"
#include "readers/reader.h"

struct watch {
    struct fxl_observer observer;
    const struct fxl_check *check;
    struct fxl_text failure; /* why the expectations were not checked in full */

    struct names names;
    struct fxl_budget budget; /* of the spans and the breaches */
    struct fxl_spans spans;
    struct breaches forbidden;
    struct breaches slow;
    uint64_t events;
    bool has_offsets;
    bool bans;   /* forbidden events are looked for in this pass */
    bool paired; /* every slice has been seen */
    bool out_of_memory;
};

/* Findings and counts go to the check's callbacks. Returns NULL without memory. */
struct watch *watch_new(const struct expectations *expectations, const struct fxl_check *check);
void watch_free(struct watch *watch);

/* For watch.c: reports what it has found. */
void watch_report(const struct watch *watch, const struct fxl_observed *observed);

#endif
