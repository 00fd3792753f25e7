#include "expectations/names.h"

#include <stdlib.h>

#include "common/globs.h"

bool names_start(struct names *names, const struct expectations *expectations, uint64_t memory) {
    *names = (struct names){.expectations = expectations,
                            .met = calloc(expectations->count, sizeof *names->met),
                            .unmet = expectations->counts[MISSING_EVENT],
                            .budget.limit = memory,
                            .arena.budget = &names->budget,
                            .map = FXL_MAP_OF(struct name, &names->budget)};
    names->map.arena = &names->arena;
    return names->met != NULL;
}

void names_free(struct names *names) {
    fxl_map_free(&names->map);
    fxl_arena_free(&names->arena);
    free((void *)names->items);
    free(names->met);
}

static void match(struct names *names, struct name *name) {
    for (size_t i = 0; i < names->expectations->count; i++) {
        const struct expectation *expectation = &names->expectations->items[i];
        if (names->met[i] || !glob_matches(expectation->glob, name->text.data, name->text.length)) {
            continue;
        }
        if (expectation->rule == MISSING_EVENT) {
            names->met[i] = true;
            names->unmet--;
        } else if (expectation->rule == FORBIDDEN_EVENT) {
            name->ban = name->ban != NULL ? name->ban : expectation;
        } else if (name->limit == NULL || expectation->limit_ns < name->limit->limit_ns) {
            name->limit = expectation;
        }
    }
}

struct name *names_look_up(struct names *names, const struct fxt_string *text) {
    size_t count = names->map.count;
    struct name *name = fxl_map_at_bytes(&names->map, 0, 0, text->text, text->length);
    if (name == NULL || names->map.count == count) {
        return name;
    }
    name->text = fxl_map_bytes(&names->map, name);
    name->position = (uint32_t)count;
    struct name **items = fxl_grow(&names->budget, (void *)names->items, &names->capacity,
                                   count + 1, sizeof(struct name *));
    if (items == NULL) {
        return NULL;
    }
    names->items = items;
    items[count] = name;
    match(names, name);
    return name;
}
