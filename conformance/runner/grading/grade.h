/* From what an adapter did to a verdict. */
#ifndef CONFORM_GRADE_H
#define CONFORM_GRADE_H

#include "runner/child.h"
#include "runner/grading/symptom.h"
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
    struct symptom symptom; /* of a failure */
    size_t input_bytes;
    bool known;
    const char *known_as; /* the kind that it is listed with, if it now fails in a worse way */
    const char *message;
    const char *rerun;
    struct fxt_bytes expected;
    struct fxt_bytes observed;
    struct fxt_bytes errors;
};

/* What to put before a message that does not tell its kind. */
#define WRONG_RESULT "wrong result: "

/* The kind of failure that a message of these functions tells of, or FAILURE_KIND_COUNT. */
enum failure_kind kind_of_message(const char *message);

/* Why the adapter need not be started for this scenario, or NULL. */
const char *why_unsupported(const struct settings *settings, const struct test_case *test,
                            struct scenario *scenario);

/* Sets the verdict, the message, the symptom and the three excerpts. */
void grade(struct result *result, const struct settings *settings, const struct test_case *test,
           struct scenario *scenario, const struct child *child);

/* Keeps the child's errors. Decides, and returns true, if it crashed, hung, flooded or declined. */
bool grade_ending(struct result *result, const struct settings *settings,
                  const struct child *child);

#endif
