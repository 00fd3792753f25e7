/* Gives one scenario to the adapter and grades the answer. Call between children_begin and
 * children_end, with one `struct attempt` for each thread. */
#ifndef CONFORM_ATTEMPT_H
#define CONFORM_ATTEMPT_H

#include "cases/random.h"
#include "runner/grading/grade.h"

enum {
    EXTRA_MS_PER_MIB = 2000 /* of input, unless --timeout is given */
};

struct attempt {
    const struct settings *settings;
    const char *folder;     /* made and removed for each run, as an adapter may leave files in it */
    const char *input_path; /* in that folder */

    /* Once a run could not be made: cannot ACTION CULPRIT, and the errno. */
    const char *action;
    const char *culprit;
    int error;
};

/* For the nth thread, below a folder that exists. */
struct attempt new_attempt(const struct settings *settings, struct pool *pool, const char *parent,
                           size_t number);

/* A large trace gets more time, and may be answered at greater length. */
struct child_limits limits_for(const struct settings *settings, const struct test_case *test,
                               const struct scenario *scenario);

/* Fills in a zeroed result, but for its name, requirement and rerun command. Returns false if the
 * run could not be made. */
bool attempt_scenario(struct attempt *attempt, const struct test_case *test,
                      struct scenario *scenario, struct result *result);

/* `scenario` and `result` are those of a plan that failed. Replaces all three with the smallest
 * that fail with the same symptom. The plan's new memory comes from `owner`. Returns as above. */
bool shrink_failure(struct attempt *attempt, const struct test_case *test, struct plan *plan,
                    struct scenario *owner, struct scenario *scenario, struct result *result);

#endif
