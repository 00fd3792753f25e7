#include "policy.h"

#include "fxt/rules.h"

_Static_assert((int)RULE_COUNT <= (int)MOST_RULES, "a policy has room for every rule");

size_t rule_position(const struct fxtlint_rule *rule) {
    size_t position = 0;
    while (fxtlint_rule_at(position) != rule) {
        position++;
    }
    return position;
}

enum grade default_grade(const struct fxtlint_rule *rule) {
    if (rule->severity == FXTLINT_NOTE) {
        return GRADE_NOTE;
    }
    return rule->severity == FXTLINT_WARNING ? GRADE_WARNING : GRADE_ERROR;
}

enum grade policy_grade(const struct policy *policy, const struct fxtlint_rule *rule) {
    enum grade chosen = policy->chosen[rule_position(rule)];
    if (chosen != GRADE_DEFAULT) {
        return chosen;
    }
    return rule->severity == FXTLINT_NOTE && !policy->notes ? GRADE_IGNORED : default_grade(rule);
}

const char *grade_name(enum grade grade) {
    if (grade == GRADE_NOTE) {
        return "note";
    }
    return grade == GRADE_WARNING ? "warning" : "error";
}

bool policy_needs_notes(const struct policy *policy) {
    for (size_t i = 0; fxtlint_rule_at(i) != NULL; i++) {
        const struct fxtlint_rule *rule = fxtlint_rule_at(i);
        if (rule->severity == FXTLINT_NOTE && policy_grade(policy, rule) != GRADE_IGNORED) {
            return true;
        }
    }
    return false;
}

bool policy_needs_timeline(const struct policy *policy) {
    static const enum fxl_rule pairing_rules[] = {
        RULE_UNMATCHED_BEGIN, RULE_UNMATCHED_END,  RULE_OVERLAPPING_SLICES,
        RULE_UNMATCHED_ASYNC, RULE_UNMATCHED_FLOW, RULE_FLOW_OUTSIDE_DURATION,
    };
    for (size_t i = 0; i < sizeof pairing_rules / sizeof pairing_rules[0]; i++) {
        if (policy_grade(policy, &fxl_rules[pairing_rules[i]]) != GRADE_IGNORED) {
            return true;
        }
    }
    return false;
}
