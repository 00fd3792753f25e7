/* Generated cases, as a plan that can be made smaller. */
#ifndef CONFORM_RANDOM_H
#define CONFORM_RANDOM_H

#include "cases/catalog.h"

#define RANDOM_GROUP "random/"

enum {
    MAX_STEPS = 24
};

/* Any subset of a plan's steps is a valid trace. */
struct step {
    struct fxt_record record;
    unsigned encoding;
    uint32_t provider; /* 0 keeps the one before */
};

struct plan {
    struct step steps[MAX_STEPS];
    size_t count;
};

void add_random_cases(struct catalog *catalog, uint64_t count, uint64_t seed);
bool is_random(const struct test_case *test);

/* The other keys keep records apart and in order, or have few valid values. */
bool varies_freely(const struct text_key *key);

/* Uses only what is declared. The plan's memory is the scenario's. */
struct plan make_plan(struct scenario *scenario, const struct test_case *test);
void put_plan(struct scenario *scenario, const struct plan *plan);

/* Makes the plan as small as it can while `still_fails` holds. New memory comes from `owner`. */
typedef bool fails_fn(void *context, const struct plan *plan);
void shrink_plan(struct plan *plan, struct scenario *owner, fails_fn *still_fails, void *context);

#endif
