/* Any bytes as a case for readers. What they mean is what the reference parser makes of them. */
#ifndef CONFORM_TRACES_H
#define CONFORM_TRACES_H

#include "cases/catalog.h"

enum {
    MAX_TRACE_MIB = 256,
    MAX_TRACE_RECORDS = 2000000,
    MAX_TRACE_TEXT_MIB = 512 /* of texts and payloads, counted at each use */
};

/* How a reader is graded on this trace: by its meaning if it is sound or only cut, and otherwise
 * by survival. NULL if it is past a limit, which `problem` then names. */
const struct family *family_of_trace(struct fxt_bytes trace, struct pool *pool,
                                     const char **problem);

/* The case of a trace that has this family. The bytes must outlive it. */
struct test_case trace_case(const struct family *family, struct fxt_bytes trace);

bool is_trace(const struct test_case *test);

/* More bytes than any spelling of its records takes. */
size_t longest_answer(const struct scenario *scenario);

/* What the library may refuse it for, as it is not declared; or NULL. */
const char *undeclared_content(struct scenario *scenario);

/* A warning of any other rule marks a record to which the format gives no certain meaning. */
bool keeps_meaning(const char *rule);

/* The first reason why the format does not say what a part of it means, or NULL. */
const char *first_doubt(const struct scenario *scenario);

#endif
