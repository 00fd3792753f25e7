/* What this project's own readers may ask of recovery beyond the public calls. */
#ifndef FXL_FXT_RECOVERY_H
#define FXL_FXT_RECOVERY_H

#include <fxtlint/recovery.h>

#include "core/reporter.h"
#include "core/sniff.h"

/* As fxl_parser_locate_with. */
void fxl_recovery_locate_with(struct fxtlint_recovery *recovery, struct fxl_locator locator);

/* As fxl_parser_interrupt. */
enum fxtlint_status fxl_recovery_interrupt(struct fxtlint_recovery *recovery, const char *detail);

/* What the input seems to be, if no record was found in it. Otherwise the name is NULL. */
struct fxl_guess fxl_recovery_guess(const struct fxtlint_recovery *recovery);

/* Hands the caller a change that was made before the bytes were pushed. False means stop. */
bool fxl_recovery_report(const struct fxtlint_recovery *recovery,
                         const struct fxtlint_change *change);

#endif
