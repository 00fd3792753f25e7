/* Which categories are on, and which are known. */
#ifndef FXP_CATEGORIES_H
#define FXP_CATEGORIES_H

#include "trace/runtime.h"

enum fxp_pattern_list {
    FXP_TRACE_PATTERNS,
    FXP_RUN_PATTERNS
};

/* Only while tracing is off. A descriptor of -1 empties the list. */
bool fxp_read_patterns(enum fxp_pattern_list list, int fd);

/* Needs a pin or a visit. */
bool fxp_category_is_on(const char *category);

/* Sends those that were described, and those of the sites that have run. */
void fxp_send_categories(uint32_t request);

/* Around a fork. */
void fxp_categories_lock(void);
void fxp_categories_unlock(void);

#endif
