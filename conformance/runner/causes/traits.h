/* What a case is like, in terms that a bug may depend on: `a log`, `an inline name in a blob`,
 * `a value of 2^32 or more`. */
#ifndef CONFORM_TRAITS_H
#define CONFORM_TRAITS_H

#include "cases/scenario.h"

/* Each part is a constant text, or empty for any. */
struct trait {
    const char *record;
    const char *field;
    const char *quality;
};

typedef void trait_fn(void *context, struct trait trait);

/* A trait may come more than once. */
void list_traits(struct scenario *scenario, trait_fn *on_trait, void *context);

#endif
