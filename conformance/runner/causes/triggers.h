/* Folds symptoms whose cases share a trigger: a trait with which few cases pass. */
#ifndef CONFORM_TRIGGERS_H
#define CONFORM_TRIGGERS_H

#include "runner/causes/causes.h"

struct evidence {
    const struct settings *settings;
    const struct test_case *cases;
    const struct result *results;
    size_t *sign_of; /* each failure, by its position */
    size_t count;
    struct sign *signs;
    size_t sign_count;
};

/* Sets `first_of_cause` and `shared` in the signs that it folds. Builds the cases again. */
void fold_signs(struct evidence *evidence, struct pool *pool);

#endif
