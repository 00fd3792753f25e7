#include "ctf/schema.h"

#include <stdlib.h>
#include <string.h>

#include "core/numbers.h"

static int compare_ranges(const void *first, const void *second) {
    const struct ctf_range *a = first;
    const struct ctf_range *b = second;
    int order = compare_numbers(a->low, b->low);
    order = order != 0 ? order : compare_numbers(a->option, b->option);
    return order != 0 ? order : compare_numbers(a->high, b->high);
}

void ctf_ranges_settle(struct ctf_ranges *ranges) {
    qsort(ranges->items, ranges->count, sizeof *ranges->items, compare_ranges);
    size_t kept = 0;
    for (size_t i = 0; i < ranges->count; i++) {
        struct ctf_range range = ranges->items[i];
        if (kept > 0 && range.low <= ranges->items[kept - 1].high) {
            if (range.high <= ranges->items[kept - 1].high) {
                continue;
            }
            range.low = ranges->items[kept - 1].high + 1;
        }
        ranges->items[kept++] = range;
    }
    ranges->count = kept;
}

/* A class starts with its id. */
static int compare_id(const void *wanted, const void *item) {
    return compare_numbers(*(const uint64_t *)wanted, *(const uint64_t *)item);
}

const struct ctf_stream_class *ctf_stream_class_of(const struct ctf_schema *schema, uint64_t id) {
    return bsearch(&id, schema->streams, schema->stream_count, sizeof *schema->streams, compare_id);
}

const struct ctf_event_class *ctf_search_event_class(const struct ctf_stream_class *stream,
                                                     uint64_t id) {
    /* This runs for each event whose ids do not start at 0, and bsearch takes twice as long. */
    const struct ctf_event_class *first = stream->events;
    for (size_t count = stream->event_count; count > 1; count -= count / 2) {
        first += first[count / 2].id <= id ? count / 2 : 0;
    }
    return stream->event_count > 0 && first->id == id ? first : NULL;
}

const struct ctf_field *ctf_field_with_role(const struct ctf_field *scope, enum ctf_role role) {
    for (uint32_t i = 0; scope && i < scope->span; i++) {
        if (ctf_plays(&scope[i], role)) {
            return &scope[i];
        }
    }
    return NULL;
}

const struct ctf_field *ctf_member_named(const struct ctf_field *scope, const char *name) {
    for (uint32_t i = 1; scope && i < scope->span; i += scope[i].span) {
        if (scope[i].name && strcmp(scope[i].name, name) == 0) {
            while (scope[i].kind == CTF_OPTIONAL) {
                i++;
            }
            return &scope[i];
        }
    }
    return NULL;
}

const struct ctf_setting *ctf_setting_of(const struct ctf_schema *schema, const char *name) {
    const struct ctf_setting *setting = schema->environment;
    while (setting && strcmp(setting->name, name) != 0) {
        setting = setting->next;
    }
    return setting;
}

bool ctf_written_by(const struct ctf_schema *schema, const char *tracer) {
    const struct ctf_setting *name = ctf_setting_of(schema, "tracer_name");
    return name && name->text && strcmp(name->text, tracer) == 0;
}
