#include "trace/sites.h"

#include <pthread.h>
#include <string.h>

#include "core/compiler.h"
#include "core/numbers.h"
#include "trace/categories.h"
#include "trace/definitions.h"
#include "trace/encode.h"

enum listing {
    UNLISTED,
    BEING_LISTED,
    LISTED
};

_Static_assert(sizeof(struct fxp_site_cache) <= sizeof((struct fxttrace_site_){0}.cache),
               "it fits a site");

/* Writers push without the lock. Whoever walks or unlinks holds it. */
static struct fxttrace_site_ *sites;
static pthread_mutex_t walking = PTHREAD_MUTEX_INITIALIZER;
static uint64_t resets;

static struct fxp_site_cache *cache_of(struct fxttrace_site_ *site) {
    return (struct fxp_site_cache *)site->cache;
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

static void lay_out(struct fxp_layout *layout, uint16_t (*refer)(const char *text),
                    const struct fxttrace_site_ *site, const struct fxttrace_argument_ *arguments,
                    size_t count) {
    uint16_t *references = layout->references;
    uint64_t words = fxt_event_has_data_word((unsigned)site->type) ? 3 : 2;
    references[FXP_CATEGORY] = refer(site->category);
    references[FXP_NAME] = refer(site->name ? site->name : "");
    for (size_t i = 0; i < count; i++) {
        references[FXP_FIRST_ARGUMENT + i] = refer(arguments[i].name);
        words += fxp_has_value_word(arguments[i].type) ? 2 : 1;
    }
    for (size_t i = 0; i < FXP_FIRST_ARGUMENT + count; i++) {
        words += references[i] & FXT_INLINE_STRING
                     ? fxt_words_for(references[i] & ~(unsigned)FXT_INLINE_STRING)
                     : 0;
    }
    layout->words = (uint16_t)fxl_min(words, UINT16_MAX); /* too large for any event, either way */
}

/* The header for the fast path has all bits of its thread field set. Each thread ANDs it with its
 * `header_mask` to put its own index there. */
static uint64_t defined_state(const struct fxttrace_site_ *site,
                              const struct fxttrace_argument_ *arguments, size_t count) {
    const struct fxp_layout *layout = fxp_cached_layout(site);
    unsigned all_references = layout->references[FXP_CATEGORY] | layout->references[FXP_NAME];
    bool makes_calls = !fxp_uses_counter();
    for (size_t i = 0; i < count; i++) {
        all_references |= layout->references[FXP_FIRST_ARGUMENT + i];
        makes_calls |= arguments[i].type == FXT_ARG_STRING;
    }
    if (!fxp_runtime.has_membarrier || all_references & FXT_INLINE_STRING) {
        return FXP_SITE_DEFINED;
    }
    return (fxp_event_header(layout->words, site->type, count) & ~(uint64_t)FXP_SITE_KIND_BITS) |
           (makes_calls ? FXP_SITE_FAST_WITH_TEXT : FXP_SITE_FAST) |
           fxt_field_put(FXT_F_EVENT_THREAD, FXT_MAX_THREAD_INDEX) |
           fxt_field_put(FXT_F_EVENT_CATEGORY, layout->references[FXP_CATEGORY]) |
           fxt_field_put(FXT_F_EVENT_NAME, layout->references[FXP_NAME]);
}

const struct fxp_layout *fxp_site_layout(struct fxttrace_site_ *site,
                                         const struct fxttrace_argument_ *arguments, size_t count,
                                         struct fxp_layout *room) {
    if (fxp_is_defined(site)) {
        return fxp_cached_layout(site);
    }
    if (!fxttrace_is_on_(site)) {
        return NULL;
    }
    if (fxp_definitions_try_lock()) {
        if (LOAD(site->state) == FXP_SITE_ON) {
            lay_out(&cache_of(site)->layout, fxp_define_string, site, arguments, count);
            REPLACE(site->state, FXP_SITE_ON, defined_state(site, arguments, count));
        }
        fxp_definitions_unlock();
    }
    if (fxp_is_defined(site)) {
        return fxp_cached_layout(site);
    }
    lay_out(room, refer_inline, site, arguments, count);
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
