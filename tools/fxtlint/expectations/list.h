/* The values of --require, --forbid and --max-duration. */
#ifndef TOOLS_FXTLINT_EXPECTATIONS_LIST_H
#define TOOLS_FXTLINT_EXPECTATIONS_LIST_H

#include "common/options.h"
#include "expectations/rules.h"

struct expectation {
    enum expectation_rule rule;
    char *glob;
    uint64_t limit_ns; /* for SLOW_SLICE */
};

/* Start with zeros. */
struct expectations {
    struct expectation *items;
    size_t count;
    size_t capacity;
    size_t counts[EXPECTATION_RULE_COUNT];
};

/* Reads the value of the current option. */
bool expectations_add(struct expectations *list, enum expectation_rule rule,
                      const struct options *options);
void expectations_free(struct expectations *list);

#endif
