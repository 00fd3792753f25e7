/* What particular readers make of a valid trace. Takes the parser's records, and gives findings. */
#ifndef FXL_TARGETS_TARGETS_H
#define FXL_TARGETS_TARGETS_H

#include <fxtlint/parser.h>

#include "core/reporter.h"
#include "targets/rules.h"

struct fxl_targets_setup {
    fxl_rule_set rules;
    unsigned perfetto_release; /* 0 for the newest */
    bool zstd;                 /* the records come from a file that is compressed with it */
    uint64_t max_per_rule;     /* these three are as the parser's options, and 0 is the default */
    uint64_t table_memory;
    uint64_t timeline_memory;
    fxtlint_finding_fn *on_finding;
    void *context;
    struct fxl_locator locator;
    const struct fxl_surveyor *surveyor; /* or NULL */
};

struct fxl_targets;

/* Returns NULL without memory. */
struct fxl_targets *fxl_targets_new(const struct fxl_targets_setup *setup);
void fxl_targets_free(struct fxl_targets *targets);

/* Returns false once `on_finding` has. */
bool fxl_targets_add(struct fxl_targets *targets, const struct fxt_record *record);

/* Reports what depends on the whole trace. Call it once, and only if the trace was read in full.
 * Returns false if Perfetto's rules on time order need the same records again. */
bool fxl_targets_finish(struct fxl_targets *targets);

/* That second pass. `excuse` says why it fell short, or is NULL. */
void fxl_targets_add_again(struct fxl_targets *targets, const struct fxt_record *record);
void fxl_targets_finish_again(struct fxl_targets *targets, const char *excuse);

uint64_t fxl_targets_count(const struct fxl_targets *targets, enum fxl_target_rule rule);

#endif
