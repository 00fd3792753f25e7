/* Checks one file. */
#ifndef TOOLS_FXTLINT_CHECK_H
#define TOOLS_FXTLINT_CHECK_H

#include "common/output.h"
#include "report.h"
#include "settings.h"

/* Reports the file from its beginning to its end, and adds it to `run`. `report` writes to
 * `output`; the check stops early if that fails. */
void check_file(const struct settings *settings, const struct report *report, struct output *output,
                const char *path, struct run_result *run);

#endif
