/* Gives one input to the adapter, and grades the answer. One `struct tester` for each thread. */
#ifndef CONFORM_FUZZ_TRIAL_H
#define CONFORM_FUZZ_TRIAL_H

#include "fuzz/judge.h"
#include "fuzz/long_lived.h"
#include "runner/grading/attempt.h"

/* Must not move. */
struct tester {
    struct settings settings; /* a copy, with the timeout of the present run */
    struct attempt attempt;   /* says why, once a run could not be made */
    uint64_t timeout_ms;
    struct long_lived long_lived;
    bool is_long_lived;
    uint64_t usual_ms; /* the longest recent answer to a small input, or 0 before any */
};

enum manner {
    /* In the long-lived process if there is one, and with a timeout to suit earlier answers. */
    QUICKLY,
    /* In a fresh process, with the whole timeout. */
    STRICTLY
};

/* For the nth thread, below a folder that exists. */
void tester_start(struct tester *tester, const struct settings *settings, struct pool *pool,
                  const char *folder, size_t number);

/* The result's pool is the caller's to release. Its verdict is "unsupported" if the run could not
 * be made. `graded` may be NULL; it tells whether the whole meaning was demanded. */
struct result try_input(struct tester *tester, struct fxt_bytes input, enum manner manner,
                        bool *graded);

/* The symptom's key, less the type of a record or argument that is missing or the like. */
const char *key_of(const struct result *result);

#endif
