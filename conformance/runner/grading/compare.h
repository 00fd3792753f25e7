/* Finds the first difference between two meanings. */
#ifndef CONFORM_COMPARE_H
#define CONFORM_COMPARE_H

#include "runner/grading/meaning.h"

struct difference {
    const char *message; /* NULL if there is none */
    size_t row;
};

/* Sorts both first, if the library has an order of its own. */
struct difference compare_meanings(struct scenario *scenario, struct meaning *expected,
                                   struct meaning *observed);

/* What a writer did with the oversized row, if it did nothing worse than drop, shorten or split it;
 * otherwise NULL. */
const char *harmless_loss(struct scenario *scenario, const struct meaning *expected,
                          const struct meaning *observed);

#endif
