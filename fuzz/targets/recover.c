/* The input is a trace to recover. */
#include "harness/recovering.h"

void check_input(struct fxt_bytes input, struct choices *choices) {
    check_recovery(input, choices);
}
