/* The path that can write any event: it defines strings, claims chunks and counts drops. */
#ifndef FXP_GENERAL_H
#define FXP_GENERAL_H

#include "trace/sites.h"

/* `data` is an id, or the clock's reading at the start of a duration. `name` is NULL for the site's
 * own. */
void fxp_emit_in_general(struct fxttrace_site_ *site, uint64_t data,
                         const struct fxttrace_argument_ *arguments, size_t count,
                         const char *name);

#endif
