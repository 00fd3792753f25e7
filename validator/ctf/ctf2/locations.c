/* Field locations, which name the length of a field or its selector.
 *
 * A path names members of structures, and passes through other fields without naming them. It can
 * enter only the element or the optional field that its user lies in. Of a variant it enters that
 * option, or else all. So it can have several targets, of which one is decoded. Fields of one path
 * therefore share a slot. */
#include "ctf/ctf2/parser.h"

const char *const ctf2_scope_names[CTF2_SCOPE_COUNT + 1] = {"packet-header",
                                                            "packet-context",
                                                            "event-record-header",
                                                            "event-record-common-context",
                                                            "event-record-specific-context",
                                                            "event-record-payload"};

/* A null goes up to the structure around, so it takes back the name before it. */
static bool read_path(struct ctf2_parser *parser, const struct fxl_json *path,
                      struct ctf2_location *location) {
    location->names = (const char **)ctf2_scratch(parser, path->count, sizeof *location->names);
    if (path->count == 0) {
        ctf2_wrong_value(parser, path, "an array of at least one name");
        return false;
    }
    FXL_JSON_FOR_EACH (step, path) {
        if (step->type == FXL_JSON_STRING) {
            location->names[location->name_count++] = ctf2_name(parser, step);
        } else if (step->type != FXL_JSON_NULL || !step->next) {
            ctf2_wrong_value(parser, step, step->next ? "a string or null" : "a string");
            return false;
        } else if (location->name_count > 0) {
            location->name_count--;
        } else {
            location->climbs++;
        }
    }
    return true;
}

struct ctf2_location *ctf2_read_location(struct ctf2_parser *parser, const struct fxl_json *json) {
    struct ctf2_object object;
    if (!ctf2_open(parser, json, &object)) {
        return NULL;
    }
    struct ctf2_location *location = ctf2_scratch(parser, 1, sizeof *location);
    location->spot = ctf2_spot_of(parser, json);
    const struct fxl_json *origin = ctf2_optional(&object, "origin");
    size_t scope = CTF2_SCOPE_COUNT;
    bool is_sound = !origin || ctf2_one_of(parser, origin, ctf2_scope_names, &scope);
    location->origin = (enum ctf2_scope)scope;
    const struct fxl_json *path = ctf2_required_as(&object, "path", FXL_JSON_ARRAY);
    is_sound &= path && read_path(parser, path, location);
    ctf2_close(&object);
    return is_sound ? location : NULL;
}

enum key_type {
    KEY_NONE,
    KEY_UNSIGNED,
    KEY_SIGNED,
    KEY_BOOLEAN
};

struct search {
    struct ctf2_parser *parser;
    const struct ctf2_position *position;
    struct ctf2_target user;
    struct ctf2_location *location;
    uint32_t slot;
    enum key_type key;
};

/* Returns false. A location gets one finding, however often its alias is used. */
static bool refuse(struct search *search, const char *reason, const char *name) {
    struct ctf2_location *location = search->location;
    if (!location->is_refused) {
        struct ctf2_parser *parser = search->parser;
        ctf2_report_at(parser, CTF_RULE_FIELD_REFERENCE, location->spot, "the %s %s %s%s",
                       search->user.field->kind == CTF_SEQUENCE ? "length" : "selector",
                       CTF2_QUOTE(parser, location->names[location->name_count - 1]), reason,
                       name ? CTF2_QUOTE(parser, name) : "");
    }
    location->is_refused = true;
    return false;
}

static bool take_target(struct search *search, struct ctf2_target target) {
    enum key_type key = target.field->is_signed ? KEY_SIGNED : KEY_UNSIGNED;
    key = target.field->is_boolean ? KEY_BOOLEAN : key;
    if ((!target.type->is_integer && key != KEY_BOOLEAN) || target.field->bits > 64) {
        bool is_wide = target.field->bits > 64;
        return refuse(search, is_wide ? "has more than 64 bits" : "is no integer or boolean", NULL);
    }
    if (search->key != KEY_NONE && search->key != key) {
        return refuse(search, "has another type in each of two options", NULL);
    }
    search->key = key;
    target.field->slot = search->slot;
    return true;
}

static struct ctf2_target target_of(struct ctf2_target outer, const struct ctf2_member *member) {
    return (struct ctf2_target){member->type, outer.field + member->offset};
}

/* NOLINTBEGIN(misc-no-recursion): no type is deeper than CTF_MAX_DEPTH. */

/* `at` lies `level` fields deep in its scope, and the names before `step` have led to it. */
static bool follow(struct search *search, struct ctf2_target at, size_t level, size_t step) {
    const struct ctf2_position *position = search->position;
    const struct ctf2_location *location = search->location;
    const char *name = step < location->name_count ? location->names[step] : NULL;
    ctf2_spend(search->parser, 1);
    /* A field that is not yet written out has no span. */
    if (at.field->span == 0 || at.field == search->user.field) {
        return refuse(search, "does not come before this field", NULL);
    }
    enum ctf_kind kind = at.field->kind;
    if (kind == CTF_STRUCTURE && name) {
        struct ctf2_member **member =
            fxl_map_find(&search->parser->members, (uintptr_t)at.type, (uintptr_t)name);
        return member ? follow(search, target_of(at, *member), level + 1, step + 1)
                      : refuse(search, "is not found: there is no member ", name);
    }
    if (kind <= CTF_STRUCTURE || at.type->is_bytes) {
        return name ? refuse(search, "is not found: there is no structure to hold ", name)
                    : take_target(search, at);
    }
    if (level < position->depth && position->around[level].field == at.field) {
        return follow(search, position->around[level + 1], level + 1, step);
    }
    if (kind != CTF_VARIANT) {
        return refuse(search, "is or lies in an array or an optional field that this one is not in",
                      NULL);
    }
    for (size_t i = 0; i < at.type->member_count; i++) {
        if (!follow(search, target_of(at, &at.type->members[i]), level + 1, step)) {
            return false;
        }
    }
    return true;
}

/* NOLINTEND(misc-no-recursion) */

/* The slot of the path that the fields around give up to `level`, and the location from there. */
static uint32_t slot_of(struct search *search, struct ctf2_target scope, size_t level) {
    struct ctf2_parser *parser = search->parser;
    const struct ctf2_target *around = search->position->around;
    const struct ctf2_location *location = search->location;
    ctf2_spend(parser, level + location->name_count);
    uint32_t *entry = ctf2_entry(parser, &parser->slots, (uintptr_t)scope.field, 0);
    for (size_t i = 0; i < level; i++) {
        if (around[i].field->kind == CTF_STRUCTURE) {
            entry = ctf2_entry(parser, &parser->slots, (uintptr_t)entry,
                               (uintptr_t)around[i + 1].field->name);
        }
    }
    for (size_t i = 0; i < location->name_count; i++) {
        entry = ctf2_entry(parser, &parser->slots, (uintptr_t)entry, (uintptr_t)location->names[i]);
    }
    *entry = *entry ? *entry : ++parser->schema->last_slot;
    return *entry;
}

static bool find_targets(struct search *search) {
    const struct ctf2_position *position = search->position;
    const struct ctf2_location *location = search->location;
    bool is_relative = location->origin == CTF2_SCOPE_COUNT;
    enum ctf2_scope origin = is_relative ? position->scope : location->origin;
    if (origin > position->scope) {
        return refuse(search, "is in a later scope, ", ctf2_scope_names[origin]);
    }
    struct ctf2_target scope = position->scopes[origin];
    if (!scope.field) {
        return refuse(search, "is not found: there is no ", ctf2_scope_names[origin]);
    }
    size_t level = is_relative ? position->depth - 1 : 0;
    size_t structures = location->climbs + is_relative;
    while (structures > 0 && level > 0) {
        structures -= position->around[--level].field->kind == CTF_STRUCTURE;
    }
    if (structures > 0) {
        return refuse(search, "has a path that climbs out of its scope", NULL);
    }
    search->slot = slot_of(search, scope, level);
    return follow(search, is_relative ? position->around[level] : scope, level, 0);
}

bool ctf2_resolve(struct ctf2_parser *parser, const struct ctf2_position *position) {
    static const struct ctf_range any_bit = {.low = 1, .high = UINT64_MAX, .option = 1};
    static const struct ctf_ranges is_true = {.items = (struct ctf_range *)&any_bit, .count = 1};
    struct ctf2_target user = position->around[position->depth - 1];
    struct search search = {parser, position, user, user.type->location, 0, KEY_NONE};
    if (!find_targets(&search)) {
        return false;
    }
    user.field->source = search.slot;
    if (user.field->kind == CTF_SEQUENCE) {
        return search.key == KEY_UNSIGNED || refuse(&search, "is not an unsigned integer", NULL);
    }
    if (!user.type->choices) {
        user.field->ranges = &is_true;
        return search.key == KEY_BOOLEAN ||
               refuse(&search, "is an integer, so this field needs ", "selector-field-ranges");
    }
    if (search.key == KEY_BOOLEAN) {
        return refuse(&search, "is a boolean, but ranges need an integer", NULL);
    }
    user.field->ranges = ctf2_settle_choices(parser, user.type->choices, search.key == KEY_SIGNED);
    return user.field->ranges != NULL;
}
