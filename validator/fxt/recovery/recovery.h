/* What this project's own readers may ask of recovery beyond the public calls. */
#ifndef FXL_FXT_RECOVERY_H
#define FXL_FXT_RECOVERY_H

#include <fxtlint/recovery.h>

#include "core/reporter.h"

/* As fxl_parser_locate_with. */
void fxl_recovery_locate_with(struct fxtlint_recovery *recovery, struct fxl_locator locator);

/* Hands the caller a change that was made before the bytes were pushed. False means stop. */
bool fxl_recovery_report(const struct fxtlint_recovery *recovery,
                         const struct fxtlint_change *change);

#endif
