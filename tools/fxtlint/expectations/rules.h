/* The rules for what the user expects of a trace's events, by number. */
#ifndef TOOLS_FXTLINT_EXPECTATIONS_RULES_H
#define TOOLS_FXTLINT_EXPECTATIONS_RULES_H

#include <fxtlint/finding.h>

enum expectation_rule {
    MISSING_EVENT,
    FORBIDDEN_EVENT,
    SLOW_SLICE,
    EXPECTATION_RULE_COUNT
};

extern const struct fxtlint_rule expectation_rules[EXPECTATION_RULE_COUNT];

#endif
