/* What a test file includes: cmocka, the builders, the runner, and checks on its outcome. */
#ifndef TESTS_CHECK_H
#define TESTS_CHECK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "records.h"
#include "runner.h"

/* Fails with the name of the case and its findings. */
#define CHECK(outcome, condition) check_that(outcome, condition, #condition, __FILE__, __LINE__)
void check_that(const struct outcome *outcome, bool holds, const char *condition, const char *file,
                int line);

struct expected {
    const char *rule;
    uint64_t record;
};

/* The trace has exactly these findings, notes included, in any order. It is run in both byte
 * orders, with and without the accept path, and once as the timeline's prelude. */
#define EXPECT(trace, ...) \
    expect_findings(trace, (const struct expected[]){__VA_ARGS__, {NULL, 0}}, __FILE__, __LINE__)
#define EXPECT_CLEAN(trace) EXPECT(trace, {NULL, 0})
void expect_findings(const struct trace *trace, const struct expected *expected, const char *file,
                     int line);

/* The record at this offset is delivered with exactly these members, in both byte orders. */
void expect_decoded(const struct trace *trace, uint64_t offset, const struct fxt_record *expected);

/* The same status, counts and findings, member for member and in the same order. */
void expect_same(const struct outcome *one, const struct outcome *other);

/* The same, and every member of their kept records, and what stopped them. */
void expect_same_records(const struct outcome *one, const struct outcome *other);

/* A test's state is a struct trace that holds the prologue. */
#define TRACE_TEST(test) cmocka_unit_test_setup_teardown(test, set_up_trace, tear_down_trace)
int set_up_trace(void **state);
int tear_down_trace(void **state);

#endif
