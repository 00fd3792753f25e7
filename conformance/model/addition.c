#include "model/addition.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "text/parse_value.h"

static const char *read_pattern(struct addition *addition, struct pool *pool, const char *name,
                                const struct fxl_json *json) {
    struct key_pattern pattern = {.key = key_named(addition->type, name)};
    struct text_problem ignored = {0};
    if (!pattern.key || pattern.key->value == VALUE_ARGUMENTS ||
        (holds_bytes(pattern.key) && !holds_text(pattern.key))) {
        return pool_format(pool, "the texts and numbers of a type, and %s has none called \"%s\"",
                           addition->type->name, name);
    }
    if (!holds_text(pattern.key)) {
        if (!fxt_text_read_unsigned(json, 0, UINT64_MAX, &pattern.number, &ignored)) {
            return pool_format(pool, "a whole number for \"%s\"", name);
        }
    } else if (fxl_json_is(json, FXL_JSON_STRING)) {
        pattern.text = pool_format(pool, "%s", json->text);
    } else {
        return pool_format(pool, "a string for \"%s\"", name);
    }
    addition->patterns =
        pool_grow(pool, addition->patterns, addition->pattern_count, sizeof pattern);
    addition->patterns[addition->pattern_count++] = pattern;
    return NULL;
}

static const char *read_addition(struct addition *addition, struct pool *pool,
                                 const struct fxl_json *json) {
    const struct fxl_json *type = fxl_json_get(json, "type");
    addition->type = fxl_json_is(type, FXL_JSON_STRING) ? type_named(type->text) : NULL;
    if (!addition->type) {
        return "objects whose \"type\" is a type of line";
    }
    const char *problem = NULL;
    FXL_JSON_FOR_EACH (member, json) {
        if (!problem && strcmp(member->key, "type") != 0) {
            problem = read_pattern(addition, pool, member->key, member);
        }
    }
    return problem;
}

const char *additions_read(struct additions *additions, struct pool *pool,
                           const struct fxl_json *json) {
    if (!fxl_json_is(json, FXL_JSON_ARRAY)) {
        return "an array of objects";
    }
    const char *problem = NULL;
    additions->count = 0;
    additions->items = pool_take(pool, json->count * sizeof *additions->items);
    for (const struct fxl_json *item = json->first; item && !problem; item = item->next) {
        problem = read_addition(&additions->items[additions->count++], pool, item);
    }
    return problem;
}

static bool fits(const struct key_pattern *pattern, const struct fxt_record *record) {
    struct value value = get_value(record, pattern->key);
    if (!pattern->text) {
        return value.number == pattern->number;
    }
    char *text = allocated(
        strndup(value.bytes.data ? (const char *)value.bytes.data : "", value.bytes.length));
    bool matches = fnmatch(pattern->text, text, 0) == 0;
    free(text);
    return matches;
}

bool additions_allow(const struct additions *additions, const struct fxt_record *record) {
    for (size_t i = 0; i < additions->count; i++) {
        const struct addition *addition = &additions->items[i];
        bool matches = addition->type == fxt_text_record_type(record);
        for (size_t j = 0; j < addition->pattern_count && matches; j++) {
            matches = fits(&addition->patterns[j], record);
        }
        if (matches) {
            return true;
        }
    }
    return false;
}
