/* Call sites: whether each is on, and the string indexes that it has cached. */
#ifndef FXP_SITES_H
#define FXP_SITES_H

#include "fxttrace/trace.h"
#include "trace/runtime.h"

/* The low bits of a site's state. */
enum {
    FXP_SITE_OFF = 0,
    FXP_SITE_UNKNOWN = 1, /* the higher bits count resets, so that a stale result is not stored */
    FXP_SITE_ON = 2,
    FXP_SITE_DEFINED = 3,             /* it has its layout */
    FXP_SITE_FAST = FXT_RECORD_EVENT, /* defined, and the state is its event's header */
    FXP_SITE_FAST_WITH_TEXT =
        8, /* likewise, but it has a string argument, or the clock is a call */
    FXP_SITE_KIND_BITS = 15
};

/* Positions among a site's references. */
enum {
    FXP_CATEGORY,
    FXP_NAME,
    FXP_FIRST_ARGUMENT,
    FXP_MAX_REFERENCES = FXP_FIRST_ARGUMENT + FXT_MAX_ARGUMENTS
};

/* What is the same in all events of a site. */
struct fxp_layout {
    uint16_t references[FXP_MAX_REFERENCES];
    uint16_t words; /* without an inline thread and the texts of string arguments */
};

struct __attribute__((may_alias)) fxp_site_cache {
    struct fxttrace_site_ *next;
    struct fxp_layout layout;
    uint32_t listing;
};

static inline bool fxp_is_defined(struct fxttrace_site_ *site) {
    return (LOAD(site->state) & FXP_SITE_KIND_BITS) >= FXP_SITE_DEFINED;
}

/* Of a site that was found defined under the pin that is still held. */
static inline const struct fxp_layout *fxp_cached_layout(const struct fxttrace_site_ *site) {
    return &((const struct fxp_site_cache *)site->cache)->layout;
}

/* Needs a pin. Returns NULL if the site is off. A layout that cannot be cached goes into `room`. */
const struct fxp_layout *fxp_site_layout(struct fxttrace_site_ *site,
                                         const struct fxttrace_argument_ *arguments, size_t count,
                                         struct fxp_layout *room);

/* Makes sites look up their category again: after a start those that are off, and after a stop all.
 */
void fxp_sites_reset(bool all);

/* Takes the sites of a program or shared library off the list. */
void fxp_sites_forget(const void *module);

void fxp_sites_each_category(void (*take)(const char *category));

/* Around a fork. */
void fxp_sites_lock(void);
void fxp_sites_unlock(void);

#endif
