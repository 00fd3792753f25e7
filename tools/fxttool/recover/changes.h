/* The changes that recovery makes: their totals, and their form in JSON. The web page shares it. */
#ifndef TOOLS_FXTTOOL_RECOVER_CHANGES_H
#define TOOLS_FXTTOOL_RECOVER_CHANGES_H

#include "common/emitter.h"
#include "fxt/recovery/recovery.h"

struct change_totals {
    uint64_t of_kind[FXL_SUSPECT + 1];
    uint64_t dropped_bytes;
    uint64_t suspect_bytes;
    uint64_t suspect_records;
};

const char *change_kind_name(enum fxtlint_change_kind kind);

/* These two are for the change that `recovery` is reporting. */
void count_change(struct change_totals *totals, const struct fxtlint_change *change,
                  const struct fxtlint_recovery *recovery);
void emit_change(struct emitter *json, const struct fxtlint_change *change,
                 const struct fxtlint_recovery *recovery);

uint64_t change_count(const struct change_totals *totals);

/* As members of the object that is open. */
void emit_change_totals(struct emitter *json, const struct change_totals *totals);

#endif
