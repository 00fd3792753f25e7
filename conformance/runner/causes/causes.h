/* The failures of a run, grouped by what they share. Those with one symptom have one cause. As a
 * bug that loses its place in a trace has many symptoms, a long list is folded further by what the
 * failing cases have and the passing ones lack. */
#ifndef CONFORM_CAUSES_H
#define CONFORM_CAUSES_H

#include "runner/grading/grade.h"

/* The failures with one symptom. */
struct sign {
    const struct result *example; /* the smallest, of those not known if there are any */
    size_t count;
    size_t new_count;
    size_t first_of_cause; /* the position of the sign that stands for its cause */
    const char *shared;    /* in that sign: what the others were folded in for, or NULL */
};

struct cause {
    const struct sign **signs; /* the first gives the key and the example */
    size_t sign_count;
    const struct result **results; /* in the order of the cases */
    size_t count;
    size_t new_count;
    const char *shared;
};

/* The gravest kind first, and within it the cause with the most cases. */
struct causes {
    struct cause *items;
    size_t count;
};

/* There is a result for each case. All is in the pool. */
struct causes find_causes(const struct settings *settings, struct pool *pool,
                          const struct test_case *cases, const struct result *results,
                          size_t count);

static inline const struct result *example_of(const struct cause *cause) {
    return cause->signs[0]->example;
}

#endif
