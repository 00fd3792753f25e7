/* The user's choice of severity for each rule, and of rules to ignore. */
#ifndef TOOLS_FXTLINT_POLICY_H
#define TOOLS_FXTLINT_POLICY_H

#include <stdbool.h>

#include "readers/reader.h"

enum grade {
    GRADE_DEFAULT,
    GRADE_IGNORED,
    GRADE_NOTE,
    GRADE_WARNING,
    GRADE_ERROR
};

enum {
    MOST_RULES = 512
};

/* All zeros is the default policy. */
struct policy {
    bool notes;
    bool strict;
    fxl_rule_set targeted;
    /* The oldest that was named, which fails on all that the later ones do; 0 for the newest. */
    unsigned perfetto_release;
    enum grade chosen[MOST_RULES]; /* by the rule's position */
};

/* FXT's rules, the targets', the other formats', then the expectations'. NULL past the last. */
const struct fxtlint_rule *rule_at(size_t position);
size_t rule_position(const struct fxtlint_rule *rule);

bool reader_has_rule(const struct fxl_reader *reader, const struct fxtlint_rule *rule);

/* The name of the target that turns the rule on, or NULL. */
const char *rule_target(const struct fxtlint_rule *rule);
struct fxl_releases rule_releases(const struct fxtlint_rule *rule);

/* Never GRADE_DEFAULT. */
enum grade default_grade(const struct fxtlint_rule *rule);
enum grade policy_grade(const struct policy *policy, const struct fxtlint_rule *rule);

/* "note", "warning" or "error" */
const char *grade_name(enum grade grade);

/* Whether the parser has to do that part of its work at all. */
bool policy_needs_notes(const struct policy *policy);
bool policy_needs_timeline(const struct policy *policy);

/* Empty if no target has to be checked. */
fxl_rule_set policy_target_rules(const struct policy *policy);

#endif
