#ifndef FUZZ_HARNESS_RECOVERING_H
#define FUZZ_HARNESS_RECOVERING_H

#include "harness/harness.h"

/* The properties of recovery. */
void check_recovery(struct fxt_bytes input, struct choices *choices);

#endif
