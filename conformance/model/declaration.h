/* What a library exposes (docs/adapter-protocol.md). All zeros declares everything. */
#ifndef CONFORM_DECLARATION_H
#define CONFORM_DECLARATION_H

#include "model/addition.h"

/* Each list ends with NULL, and is NULL itself if it was not given. */
struct declaration {
    const char *name;
    const char *version;
    const char **types;
    const char **argument_types;
    const char **lacks;
    const char **unsupported; /* patterns and reasons, in turn */
    struct additions additions;
    uint64_t tick_rate; /* the one that it converts every time to, or 0 */
    bool own_rate;      /* a writer chooses its rate as it runs */
    bool nanoseconds;   /* it converts times: to nanoseconds, unless one of those two is set */
    bool rebased;
    bool any_order;
    bool paired;
};

/* Prints why if it fails. */
bool declaration_read(struct declaration *declaration, struct pool *pool, const char *path);

bool declares_type(const struct declaration *declaration, const char *type);
bool declares_argument_type(const struct declaration *declaration, unsigned type);
bool declares_key(const struct declaration *declaration, const char *type, const char *key);

/* Whether a pattern selects a case: as a shell pattern, or as its group or subgroup. */
bool name_matches(const char *pattern, const char *name);

/* The declared reason why a case is unsupported, or NULL. */
const char *declared_exception(const struct declaration *declaration, const char *name);

#endif
