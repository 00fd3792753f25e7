/* Runs fxtconform. */
#ifndef CONFORM_TESTS_HARNESS_H
#define CONFORM_TESTS_HARNESS_H

#include "support/files.h"
#include "support/run.h"

#define CONFORM(...) RUN(.argv = STRINGS(FXTCONFORM, __VA_ARGS__))

/* One case, with a shell script as the adapter. */
static inline struct run run_script(const char *side, const char *name, const char *script) {
    return CONFORM(side, "--case", name, "--", "sh", "-c", script);
}

#endif
