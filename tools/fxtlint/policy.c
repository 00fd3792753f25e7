#include "policy.h"

#include "fxt/rules.h"

_Static_assert(RULE_COUNT + TARGET_RULE_COUNT <= MOST_RULES, "a policy has room for every rule");

const struct fxtlint_rule *rule_at(size_t position) {
    if (position < RULE_COUNT) {
        return &fxl_rules[position];
    }
    position -= RULE_COUNT;
    return position < TARGET_RULE_COUNT ? &fxl_target_rules[position] : NULL;
}

size_t rule_position(const struct fxtlint_rule *rule) {
    size_t position = 0;
    while (rule_at(position) != rule) {
        position++;
    }
    return position;
}

enum fxl_target_rule target_rule_number(const struct fxtlint_rule *rule) {
    size_t position = rule_position(rule);
    return position < RULE_COUNT ? TARGET_RULE_COUNT
                                 : (enum fxl_target_rule)(position - RULE_COUNT);
}

const char *rule_target(const struct fxtlint_rule *rule) {
    for (size_t i = 0; fxl_target_at(i) != NULL; i++) {
        if (fxl_target_at(i)->rules & FXL_RULE_BIT(target_rule_number(rule))) {
            return fxl_target_at(i)->name;
        }
    }
    return NULL;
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
    if (rule_target(rule) != NULL && !(policy->targeted & FXL_RULE_BIT(target_rule_number(rule)))) {
        return GRADE_IGNORED;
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
    for (size_t i = 0; rule_at(i) != NULL; i++) {
        const struct fxtlint_rule *rule = rule_at(i);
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

fxl_rule_set policy_target_rules(const struct policy *policy) {
    fxl_rule_set rules = 0;
    for (unsigned i = 0; i < TARGET_RULE_COUNT; i++) {
        if (policy_grade(policy, &fxl_target_rules[i]) != GRADE_IGNORED) {
            rules |= FXL_RULE_BIT(i);
        }
    }
    return rules == FXL_RULE_BIT(TARGET_INCOMPLETE) ? 0 : rules;
}
