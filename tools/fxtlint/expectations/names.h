/* The distinct event names of a trace, each held against the globs once. */
#ifndef TOOLS_FXTLINT_EXPECTATIONS_NAMES_H
#define TOOLS_FXTLINT_EXPECTATIONS_NAMES_H

#include <string.h>

#include "core/map.h"
#include "expectations/list.h"

enum {
    RECENT_NAMES = 4096
};

struct name {
    struct fxt_bytes text;
    const struct expectation *ban;   /* the first that matches, or NULL */
    const struct expectation *limit; /* the lowest that matches, or NULL */
    uint64_t slices;                 /* counted only if it has a limit */
    uint32_t position;
};

/* Start with names_start, and then leave it at its address. */
struct names {
    const struct expectations *expectations;
    bool *met; /* by the position of a requirement among the expectations */
    size_t unmet;
    struct fxl_budget budget;
    struct fxl_arena arena;
    struct fxl_map map;
    struct name **items; /* in the order of their first events */
    size_t capacity;
    struct name *recent[RECENT_NAMES]; /* by string reference */
};

/* Returns false without memory. Either way, call names_free. */
bool names_start(struct names *names, const struct expectations *expectations, uint64_t memory);
void names_free(struct names *names);

/* Both return NULL without memory. The second is a short cut to the first. */
struct name *names_look_up(struct names *names, const struct fxt_string *text);

static inline struct name *name_of(struct names *names, const struct fxt_string *text) {
    struct name **slot = &names->recent[text->ref % RECENT_NAMES];
    if (*slot == NULL || (*slot)->text.length != text->length ||
        (text->length != 0 && memcmp((*slot)->text.data, text->text, text->length) != 0)) {
        *slot = names_look_up(names, text);
    }
    return *slot;
}

#endif
