/* Finds the first difference between two meanings. */
#ifndef CONFORM_COMPARE_H
#define CONFORM_COMPARE_H

#include "runner/grading/meaning.h"
#include "runner/grading/symptom.h"

struct difference {
    const char *message; /* NULL if there is none */
    size_t row;
    bool is_spare; /* that observed row stands for no expected one */
    struct symptom symptom;
};

/* Leaves the two side by side up to the difference: rebased and sorted if the library does that,
 * and without the records that it may add. */
struct difference compare_meanings(struct scenario *scenario, struct meaning *expected,
                                   struct meaning *observed);

/* What became of the rows that allow a loss, if nothing worse happened to any row; otherwise NULL.
 * After a refusal any row may be missing, but those that are there must be right. */
const char *harmless_loss(struct scenario *scenario, const struct meaning *expected,
                          const struct meaning *observed, bool refused);

#endif
