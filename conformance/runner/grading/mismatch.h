/* Compares one record with another, as far as the library exposes them. */
#ifndef CONFORM_MISMATCH_H
#define CONFORM_MISMATCH_H

#include "cases/scenario.h"
#include "runner/grading/symptom.h"

struct comparison {
    struct pool *pool;
    const struct declaration *declaration;
    bool rounded_times;
    bool typed;
    bool may_shorten;
};

struct comparison comparison_for(struct scenario *scenario);

/* The nanoseconds by which a converted time in this row may be off. */
uint64_t time_slack(const struct comparison *how, const struct row *observed);

/* The same for any two rows whose arguments match. */
uint64_t digest_of_arguments(const struct comparison *how, const struct row *row);

/* How many keys differ: SIZE_MAX for another type. */
size_t rows_apart(const struct comparison *how, const struct row *expected,
                  const struct row *observed);

static inline bool same_row(const struct comparison *how, const struct row *expected,
                            const struct row *observed) {
    return rows_apart(how, expected, observed) == 0;
}

struct mismatch {
    const char *message; /* NULL if there is none */
    struct symptom symptom;
};

struct mismatch first_mismatch(const struct comparison *how, const struct row *expected,
                               const struct row *observed);

#endif
