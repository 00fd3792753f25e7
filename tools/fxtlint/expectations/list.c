#include "expectations/list.h"

#include <stdlib.h>
#include <string.h>

#include "common/time_text.h"
#include "core/memory.h"

bool expectations_add(struct expectations *list, enum expectation_rule rule,
                      const struct options *options) {
    const char *value = options->value;
    /* A name may have "=" in it, and a time cannot. */
    const char *end = rule == SLOW_SLICE ? strrchr(value, '=') : strchr(value, '\0');
    if (end == NULL || end == value) {
        return options_refuse(options, rule == SLOW_SLICE ? "GLOB=TIME, such as frame=16ms"
                                                          : "an event's name or a glob");
    }
    struct expectation added = {.rule = rule};
    if (rule == SLOW_SLICE) {
        struct options time = *options;
        time.value = end + 1;
        if (!options_time(&time, &added.limit_ns)) {
            return false;
        }
    }
    struct expectation *items =
        fxl_grow(NULL, list->items, &list->capacity, list->count + 1, sizeof added);
    if (items != NULL) {
        list->items = items;
        added.glob = strndup(value, (size_t)(end - value));
    }
    if (added.glob == NULL) {
        complain(options->program, "out of memory");
        return false;
    }
    list->items[list->count++] = added;
    list->counts[rule]++;
    return true;
}

void expectations_free(struct expectations *list) {
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i].glob);
    }
    free(list->items);
}
