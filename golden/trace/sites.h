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
    FXP_SITE_DEFINED = 3,             /* it has its references */
    FXP_SITE_FAST = FXT_RECORD_EVENT, /* defined, and the state is its event's header */
    FXP_SITE_KIND_BITS = 15
};

/* Positions among a site's references. */
enum {
    FXP_CATEGORY,
    FXP_NAME,
    FXP_FIRST_ARGUMENT,
    FXP_MAX_REFERENCES = FXP_FIRST_ARGUMENT + FXT_MAX_ARGUMENTS
};

/* Needs a pin. Returns the references to the site's strings, or NULL if it is off. Those that are
 * not cached go into `room`, of FXP_MAX_REFERENCES. */
const uint16_t *fxp_site_references(struct fxttrace_site_ *site,
                                    const struct fxttrace_argument_ *arguments, size_t count,
                                    uint16_t *room);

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
