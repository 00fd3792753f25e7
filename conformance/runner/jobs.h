/* Runs cases against the adapter, several at a time. */
#ifndef CONFORM_JOBS_H
#define CONFORM_JOBS_H

#include <pthread.h>

#include "runner/grading/grade.h"

/* Gets each result in the order of the cases, on one thread at a time. False stops the run. */
typedef bool result_fn(void *context, struct result *result);

/* Fills in `results`, which start as zeros and whose pools are the caller's to release. Returns
 * false, and has printed why, if the run could not be finished. */
bool run_cases(const struct settings *settings, const struct test_case *cases, size_t count,
               struct result *results, result_fn *on_result, void *context);

/* pthread_create, with a stack that is large enough for grading. */
int start_worker(pthread_t *thread, void *(*run)(void *), void *context);

#endif
