/* From what an adapter did to a verdict. */
#ifndef CONFORM_GRADE_H
#define CONFORM_GRADE_H

#include "runner/child.h"
#include "runner/settings.h"

enum verdict {
    VERDICT_PASS,
    VERDICT_FAIL,
    VERDICT_UNSUPPORTED,
    VERDICT_OBSERVED,
    VERDICT_COUNT
};

extern const char *const verdict_names[VERDICT_COUNT];

/* Its texts are in its pool, and may hold anything that the adapter printed. */
struct result {
    struct pool pool;
    const char *name;
    const char *requirement;
    enum verdict verdict;
    bool known;
    const char *message;
    const char *rerun;
    struct fxt_bytes expected;
    struct fxt_bytes observed;
    struct fxt_bytes errors;
};

/* Why the adapter need not be started for this scenario, or NULL. */
const char *why_unsupported(const struct settings *settings, const struct test_case *test,
                            struct scenario *scenario);

/* Sets the verdict, the message and the three excerpts. */
void grade(struct result *result, const struct settings *settings, const struct test_case *test,
           struct scenario *scenario, const struct child *child);

/* Keeps the child's errors. Decides, and returns true, if it crashed, hung, flooded or declined. */
bool grade_ending(struct result *result, const struct settings *settings,
                  const struct child *child);

#endif
