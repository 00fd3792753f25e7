#include "trace/sites.h"

#include <pthread.h>
#include <string.h>

#include "core/compiler.h"
#include "trace/categories.h"
#include "trace/definitions.h"
#include "trace/encode.h"

enum listing {
    UNLISTED,
    BEING_LISTED,
    LISTED
};

struct __attribute__((may_alias)) cache {
    struct fxttrace_site_ *next;
    uint16_t references[FXP_MAX_REFERENCES];
    uint32_t listing;
};
_Static_assert(sizeof(struct cache) <= sizeof((struct fxttrace_site_){0}.cache), "it fits a site");

/* Writers push without the lock. Whoever walks or unlinks holds it. */
static struct fxttrace_site_ *sites;
static pthread_mutex_t walking = PTHREAD_MUTEX_INITIALIZER;
static uint64_t resets;

static struct cache *cache_of(struct fxttrace_site_ *site) {
    return (struct cache *)site->cache;
}

static uint64_t kind_of(uint64_t state) {
    return state & FXP_SITE_KIND_BITS;
}

static void push(struct fxttrace_site_ *site) {
    do {
        cache_of(site)->next = LOAD(sites);
    } while (!REPLACE(sites, cache_of(site)->next, site));
}

/* A site may cache whether it is on only once it is in the list, since a reset walks the list. */
static bool list(struct fxttrace_site_ *site) {
    if (REPLACE(cache_of(site)->listing, UNLISTED, BEING_LISTED)) {
        push(site);
        STORE(cache_of(site)->listing, LISTED);
    }
    return LOAD(cache_of(site)->listing) == LISTED;
}

static FXL_COLD bool judge(struct fxttrace_site_ *site, uint64_t state) {
    bool is_listed = list(site);
    bool is_recording = fxp_visit();
    bool is_on = is_recording && fxp_category_is_on(site->category);
    if (is_listed) {
        REPLACE(site->state, state, is_on ? FXP_SITE_ON : FXP_SITE_OFF);
    }
    if (is_recording) {
        fxp_end_visit();
    }
    return is_on;
}

bool fxttrace_is_on_(struct fxttrace_site_ *site) {
    uint64_t state = LOAD(site->state);
    return kind_of(state) == FXP_SITE_UNKNOWN ? judge(site, state) : state != FXP_SITE_OFF;
}

static uint16_t refer_inline(const char *text) {
    return fxl_inline_ref(strnlen(text, FXT_MAX_STRING_BYTES));
}

static void refer(uint16_t *references, uint16_t (*to)(const char *text),
                  const struct fxttrace_site_ *site, const struct fxttrace_argument_ *arguments,
                  size_t count) {
    references[FXP_CATEGORY] = to(site->category);
    references[FXP_NAME] = to(site->name ? site->name : "");
    for (size_t i = 0; i < count; i++) {
        references[FXP_FIRST_ARGUMENT + i] = to(arguments[i].name);
    }
}

/* The header for the fast path has all bits of its thread field set. Each thread ANDs it with its
 * `header_mask` to put its own index there. */
static uint64_t defined_state(const struct fxttrace_site_ *site, const uint16_t *references) {
    if (!fxp_runtime.has_fast_path ||
        ((references[FXP_CATEGORY] | references[FXP_NAME]) & FXT_INLINE_STRING) != 0) {
        return FXP_SITE_DEFINED;
    }
    uint64_t words = fxt_event_has_data_word((unsigned)site->type) ? 3 : 2;
    return fxp_event_header(words) | fxt_field_put(FXT_F_EVENT_TYPE, site->type) |
           fxt_field_put(FXT_F_EVENT_THREAD, FXT_MAX_THREAD_INDEX) |
           fxt_field_put(FXT_F_EVENT_CATEGORY, references[FXP_CATEGORY]) |
           fxt_field_put(FXT_F_EVENT_NAME, references[FXP_NAME]);
}

const uint16_t *fxp_site_references(struct fxttrace_site_ *site,
                                    const struct fxttrace_argument_ *arguments, size_t count,
                                    uint16_t *room) {
    uint16_t *cached = cache_of(site)->references;
    if (kind_of(LOAD(site->state)) >= FXP_SITE_DEFINED) {
        return cached;
    }
    if (!fxttrace_is_on_(site)) {
        return NULL;
    }
    if (fxp_definitions_try_lock()) {
        if (LOAD(site->state) == FXP_SITE_ON) {
            refer(cached, fxp_define_string, site, arguments, count);
            REPLACE(site->state, FXP_SITE_ON, defined_state(site, cached));
        }
        fxp_definitions_unlock();
    }
    if (kind_of(LOAD(site->state)) >= FXP_SITE_DEFINED) {
        return cached;
    }
    refer(room, refer_inline, site, arguments, count);
    return room;
}

void fxp_sites_lock(void) {
    pthread_mutex_lock(&walking);
}

void fxp_sites_unlock(void) {
    pthread_mutex_unlock(&walking);
}

static uint64_t new_unknown_state(void) {
    return ++resets * (FXP_SITE_KIND_BITS + 1) + FXP_SITE_UNKNOWN;
}

void fxp_sites_reset(bool all) {
    fxp_sites_lock();
    uint64_t unknown = new_unknown_state();
    for (struct fxttrace_site_ *site = LOAD(sites); site; site = cache_of(site)->next) {
        uint64_t state = 0;
        do {
            state = LOAD(site->state);
        } while ((all || kind_of(state) <= FXP_SITE_UNKNOWN) &&
                 !REPLACE(site->state, state, unknown));
    }
    fxp_sites_unlock();
}

void fxp_sites_each_category(void (*take)(const char *category)) {
    fxp_sites_lock();
    for (struct fxttrace_site_ *site = LOAD(sites); site; site = cache_of(site)->next) {
        take(site->category);
    }
    fxp_sites_unlock();
}

static void unlist(const void *module) {
    uint64_t unknown = new_unknown_state();
    for (struct fxttrace_site_ *next = EXCHANGE(sites, NULL); next;) {
        struct fxttrace_site_ *site = next;
        next = cache_of(site)->next;
        if (site->module == module) {
            /* The site stays in this state, so that it is never listed again: other threads may
             * still run it while the program exits. */
            STORE(cache_of(site)->listing, BEING_LISTED);
            STORE(site->state, unknown);
        } else {
            push(site);
        }
    }
}

/* Every source file of a module calls this, but only the first call needs to walk the list. */
void fxp_sites_forget(const void *module) {
    static const void *last_module;
    static const struct fxttrace_site_ *last_head;
    fxp_sites_lock();
    if (module != last_module || LOAD(sites) != last_head) {
        unlist(module);
        last_module = module;
        last_head = LOAD(sites);
    }
    fxp_sites_unlock();
}
