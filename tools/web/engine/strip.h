/* Where a trace's findings and damage lie, in a fixed amount of memory. */
#ifndef TOOLS_WEB_STRIP_H
#define TOOLS_WEB_STRIP_H

#include "common/emitter.h"
#include "policy.h"

enum {
    STRIP_CELLS = 1024,
    KNOWN_GRADES = 256
};

/* The findings of one grade in one cell. */
struct strip_mark {
    uint64_t count;
    uint64_t first; /* the offset of the earliest one's record */
    const struct fxtlint_rule *rule;
};

struct strip_cell {
    struct strip_mark errors;
    struct strip_mark warnings;
    uint64_t damage_start; /* from the first damaged byte to the last; both 0 if there is none */
    uint64_t damage_end;
};

/* Starts as zeros, but for the policy. The length of a compressed trace is known only at its end,
 * so the cells double in width whenever an offset lies past them. */
struct strip {
    const struct policy *policy;
    /* The policy searches for a rule, which would cost more than finding the fault did. */
    struct known_grade {
        const struct fxtlint_rule *rule;
        enum grade grade;
    } known[KNOWN_GRADES];
    unsigned shift; /* a cell is 1 << shift bytes wide */
    uint64_t length;
    uint64_t damaged_bytes;
    struct strip_cell cells[STRIP_CELLS];
};

struct fxl_surveyor strip_surveyor(struct strip *strip);

/* {"length", "damaged_bytes", "damage": [{"start", "end"}],
 *  "marks": [{"offset", "severity", "rule", "count"}]}, as the member `key`. */
void strip_write(const struct strip *strip, struct emitter *json, const char *key);

#endif
