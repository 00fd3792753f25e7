/* What this project's own readers may ask of recovery beyond the public calls. */
#ifndef FXL_FXT_RECOVERY_H
#define FXL_FXT_RECOVERY_H

#include <fxtlint/recovery.h>

#include "core/reporter.h"
#include "core/sniff.h"

/* As fxl_parser_locate_with. */
void fxl_recovery_locate_with(struct fxtlint_recovery *recovery, struct fxl_locator locator);

/* A change that changes nothing: these bytes come from a damaged container and were kept. Only the
 * calls below lead to one, so the public header has no name for it. */
#define FXL_SUSPECT ((enum fxtlint_change_kind)(FXTLINT_ADDED + 1))

/* Before the bytes from `offset` on are pushed: they may turn out to be suspect. */
void fxl_recovery_doubt_from(struct fxtlint_recovery *recovery, uint64_t offset);

/* Before an interruption or a corrupt ending: whether the doubted bytes are suspect, and how many
 * are missing after them. */
void fxl_recovery_note_damage(struct fxtlint_recovery *recovery, bool is_suspect, uint64_t missing);

/* The kept records with a byte in the FXL_SUSPECT change that is being reported. */
uint64_t fxl_recovery_suspect_records(const struct fxtlint_recovery *recovery);

/* As fxl_parser_interrupt. */
enum fxtlint_status fxl_recovery_interrupt(struct fxtlint_recovery *recovery, const char *detail);

/* What the input seems to be, if no record was found in it. Otherwise the name is NULL. */
struct fxl_guess fxl_recovery_guess(const struct fxtlint_recovery *recovery);

/* Hands the caller a change that was made before the bytes were pushed. False means stop. */
bool fxl_recovery_report(const struct fxtlint_recovery *recovery,
                         const struct fxtlint_change *change);

#endif
