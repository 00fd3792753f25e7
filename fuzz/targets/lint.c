/* The input is a trace for the parser. */
#include "harness/linting.h"

void check_input(struct fxt_bytes input, struct choices *choices) {
    check_parser(input, choices);
}
