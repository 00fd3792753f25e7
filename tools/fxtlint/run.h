/* Checks every path, several at a time if asked, and reports them in order. */
#ifndef TOOLS_FXTLINT_RUN_H
#define TOOLS_FXTLINT_RUN_H

#include "check.h"

/* `report` writes to `output`, which is standard output. */
enum exit_status check_paths(const struct settings *settings, const struct report *report,
                             struct output *output);

#endif
