#include "policy.h"

#include <string.h>

#include "core/array.h"
#include "expectations/rules.h"
#include "fxt/rules.h"
#include "readers/reader.h"

/* Every rule once. FXT's and the targets' come first, so that their positions are known. */
struct catalog {
    const struct fxtlint_rule *rules[MOST_RULES];
    size_t count;
};

static void add_rules(struct catalog *catalog, const struct fxtlint_rule *rules, size_t count) {
    for (size_t i = 0; i < count && catalog->count < MOST_RULES; i++) {
        if (!fxl_is_shared_rule(&rules[i])) {
            catalog->rules[catalog->count++] = &rules[i];
        }
    }
}

static const struct catalog *the_catalog(void) {
    static struct catalog catalog;
    if (catalog.count == 0) {
        add_rules(&catalog, fxl_rules, RULE_COUNT);
        add_rules(&catalog, fxl_target_rules, TARGET_RULE_COUNT);
        for (size_t i = 1; fxl_reader_at(i) != NULL; i++) {
            add_rules(&catalog, fxl_reader_at(i)->rules, fxl_reader_at(i)->rule_count);
        }
        add_rules(&catalog, expectation_rules, EXPECTATION_RULE_COUNT);
    }
    return &catalog;
}

const struct fxtlint_rule *rule_at(size_t position) {
    const struct catalog *catalog = the_catalog();
    return position < catalog->count ? catalog->rules[position] : NULL;
}

size_t rule_position(const struct fxtlint_rule *rule) {
    const struct fxtlint_rule *const *rules = the_catalog()->rules;
    bool shared = fxl_is_shared_rule(rule);
    size_t position = 0;
    while (shared ? strcmp(rules[position]->id, rule->id) != 0 : rules[position] != rule) {
        position++;
    }
    return position;
}

/* TARGET_RULE_COUNT for a rule of a format. */
static enum fxl_target_rule target_rule_number(const struct fxtlint_rule *rule) {
    size_t position = rule_position(rule);
    return position < RULE_COUNT || position >= RULE_COUNT + TARGET_RULE_COUNT
               ? TARGET_RULE_COUNT
               : (enum fxl_target_rule)(position - RULE_COUNT);
}

bool reader_has_rule(const struct fxl_reader *reader, const struct fxtlint_rule *rule) {
    for (size_t i = 0; i < reader->rule_count; i++) {
        if (strcmp(reader->rules[i].id, rule->id) == 0) {
            return true;
        }
    }
    for (size_t i = 0; i < EXPECTATION_RULE_COUNT; i++) {
        if (rule == &expectation_rules[i]) {
            return i == MISSING_EVENT || ((reader->holds_fxt || reader->give_records != NULL) &&
                                          (i != SLOW_SLICE || reader->ns_per_call == 0));
        }
    }
    return reader->holds_fxt && rule_position(rule) < RULE_COUNT + TARGET_RULE_COUNT;
}

const char *rule_target(const struct fxtlint_rule *rule) {
    fxl_rule_set bit = FXL_RULE_BIT(target_rule_number(rule));
    for (size_t i = 0; fxl_target_at(i) != NULL; i++) {
        if (fxl_target_at(i)->rules & bit) {
            return fxl_target_at(i)->name;
        }
    }
    return NULL;
}

struct fxl_releases rule_releases(const struct fxtlint_rule *rule) {
    return fxl_releases_of(target_rule_number(rule));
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
    for (size_t i = 0; i < COUNT_OF(pairing_rules); i++) {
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
