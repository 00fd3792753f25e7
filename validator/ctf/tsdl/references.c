/* The lengths of sequences and the tags of variants (section 7.3.2). */
#include <string.h>

#include "ctf/tsdl/parser.h"

static const char *const prefixes[TSDL_ROOT_COUNT] = {
    "trace.packet.header.",  "stream.packet.context.", "stream.event.header.",
    "stream.event.context.", "event.context.",         "event.fields."};
static const char environment[] = "env.";

static bool starts_with(const char *path, const char *prefix) {
    return strncmp(path, prefix, strlen(prefix)) == 0;
}

/* TSDL_ROOT_COUNT if the path has no such prefix. */
static size_t root_of(const char *path) {
    size_t root = 0;
    while (root < TSDL_ROOT_COUNT && !starts_with(path, prefixes[root])) {
        root++;
    }
    return root;
}

static bool is_absolute(const char *path) {
    return root_of(path) < TSDL_ROOT_COUNT || starts_with(path, environment);
}

static const char *after_word(const char *path) {
    path += strcspn(path, ".");
    return path + (*path == '.');
}

/* Returns false. A reference gets one finding, however often its type is used. */
static bool refuse(struct tsdl_parser *parser, struct tsdl_reference *reference,
                   const char *reason) {
    if (!reference->judged) {
        TSDL_REPORT(parser, FIELD_REFERENCE, reference->spot, "the %s %s %s",
                    reference->is_tag ? "tag" : "length", TSDL_QUOTE(parser, reference->path),
                    reason);
    }
    reference->judged = true;
    return false;
}

static bool is_suitable(struct tsdl_parser *parser, struct tsdl_reference *reference,
                        const struct tsdl_type *type) {
    if (!type) {
        return refuse(parser, reference, "names no earlier field");
    }
    if (type->is_broken) {
        reference->judged = true;
        return false;
    }
    const struct ctf_field *field = &type->field;
    if (reference->is_tag && (field->kind != CTF_INTEGER || !field->ranges)) {
        return refuse(parser, reference, "is not an enumeration");
    }
    if (!reference->is_tag && (field->kind != CTF_INTEGER || field->is_signed)) {
        return refuse(parser, reference, "is not an unsigned integer");
    }
    if (field->bits > 64) {
        tsdl_past_limit(parser, "the size in bits of a length or a tag", 64);
    }
    return true;
}

/* What a reference names where it is declared, or NULL. */
static const struct tsdl_type *declared_type(const struct tsdl_parser *parser,
                                             const struct tsdl_reference *reference) {
    const struct tsdl_member *member = reference->head;
    for (const char *path = after_word(reference->path); member && *path; path = after_word(path)) {
        member = member->type->field.kind == CTF_STRUCTURE
                     ? tsdl_find_member(parser, member->type->body, path, strcspn(path, "."))
                     : NULL;
    }
    return member ? member->type : NULL;
}

struct tsdl_reference *tsdl_refer(struct tsdl_parser *parser, const struct tsdl_value *path,
                                  bool is_tag) {
    struct tsdl_reference *reference = tsdl_scratch(parser, 1, sizeof *reference);
    *reference = (struct tsdl_reference){.path = "", .spot = path->spot, .is_tag = is_tag};
    if (path->kind != TSDL_WORD) {
        TSDL_REPORT(parser, FIELD_REFERENCE, path->spot, "%s the name of a field, without quotes",
                    is_tag ? "a tag must be" : "a length must be a number or");
        reference->judged = true;
        return reference;
    }
    reference->path = path->text;
    if (is_absolute(path->text)) {
        return reference;
    }
    for (const struct tsdl_scope *scope = parser->scope; scope && !reference->head;
         scope = scope->outer) {
        if (scope->is_structure) {
            reference->head = tsdl_find_member(parser, scope, path->text, strcspn(path->text, "."));
        }
    }
    if (reference->head) {
        is_suitable(parser, reference, declared_type(parser, reference));
    } else {
        reference->next = parser->references;
        parser->references = reference;
    }
    return reference;
}

static const char no_option[] = "has no label that names an option of the variant";

void tsdl_check_options(struct tsdl_parser *parser, const struct tsdl_type *variant) {
    struct tsdl_reference *reference = variant->reference;
    if (!reference->head || reference->judged) {
        return;
    }
    const struct tsdl_scope *labels = declared_type(parser, reference)->body;
    for (const struct tsdl_member *option = variant->members; option; option = option->next) {
        if (!option->name) {
            continue;
        }
        const char *other =
            option->name[0] == '_' ? option->name + 1 : tsdl_join(parser, "", '_', option->name);
        if (tsdl_find(parser, labels, TSDL_LABELS, option->name, strlen(option->name)) ||
            tsdl_find(parser, labels, TSDL_LABELS, other, strlen(other))) {
            return;
        }
    }
    refuse(parser, reference, no_option);
}

static bool is_around(const struct ctf_field *field, const struct tsdl_target *around,
                      size_t depth) {
    for (size_t i = 0; i < depth; i++) {
        if (around[i].field == field) {
            return true;
        }
    }
    return false;
}

/* Follows a path to a field that is already written out. Only the elements and options that the
 * referring field lies in are sure to have been decoded, so no other is entered. */
static struct tsdl_target follow(const struct tsdl_parser *parser, struct tsdl_target at,
                                 const char *path, const struct tsdl_target *around, size_t depth) {
    const struct tsdl_target none = {0};
    if (!at.field) {
        return none;
    }
    for (; *path; path = after_word(path)) {
        while (at.type->field.kind >= CTF_ARRAY && is_around(at.field + 1, around, depth)) {
            at = (struct tsdl_target){at.type->element, at.field + 1};
        }
        enum ctf_kind kind = at.type->field.kind;
        const struct tsdl_member *member =
            kind == CTF_STRUCTURE || kind == CTF_VARIANT
                ? tsdl_find_member(parser, at.type->body, path, strcspn(path, "."))
                : NULL;
        if (!member) {
            return none;
        }
        at = (struct tsdl_target){member->type, at.field + member->offset};
        if (at.field->span == 0 || (kind == CTF_VARIANT && !is_around(at.field, around, depth))) {
            return none;
        }
    }
    return at;
}

static struct tsdl_target root_target(const struct tsdl_parser *parser, size_t root) {
    return (struct tsdl_target){parser->root_types[root], parser->root_fields[root]};
}

/* The search that the specification has dropped, but that its section 6.2 still relies on. */
static struct tsdl_target search_outwards(const struct tsdl_parser *parser, enum tsdl_root root,
                                          const char *path, const struct tsdl_target *around,
                                          size_t depth) {
    struct tsdl_target target = {0};
    for (size_t i = depth - 1; i-- > 0 && !target.field;) {
        if (around[i].type->field.kind == CTF_STRUCTURE) {
            target = follow(parser, around[i], path, around, depth);
        }
    }
    for (size_t earlier = root; earlier-- > 0 && !target.field;) {
        target = follow(parser, root_target(parser, earlier), path, around, depth);
    }
    return target;
}

static bool take_length_from_environment(struct tsdl_parser *parser,
                                         struct tsdl_reference *reference,
                                         struct ctf_field *field) {
    const char *name = reference->path + strlen(environment);
    const struct ctf_setting *setting = tsdl_find(parser, NULL, TSDL_SETTINGS, name, strlen(name));
    if (reference->is_tag) {
        return refuse(parser, reference, "is not an enumeration");
    }
    if (!setting || setting->text || setting->number < 0) {
        return refuse(parser, reference, "is not a number from 0 up in the environment");
    }
    field->kind = CTF_ARRAY;
    field->length = (uint64_t)setting->number;
    return true;
}

static void choose_options(struct tsdl_parser *parser, struct tsdl_target variant,
                           const struct tsdl_type *tag) {
    struct ctf_ranges *ranges = tsdl_keep(parser, 1, sizeof *ranges);
    ranges->items = tsdl_keep(parser, tag->label_count, sizeof *ranges->items);
    ranges->is_signed = tag->field.is_signed;
    for (const struct tsdl_label *label = tag->labels; label; label = label->next) {
        const char *name = label->range.label;
        const struct tsdl_member *option = tsdl_find_member(parser, variant.type->body, name,
                                                            strnlen(name, CTF_MAX_NAME_BYTES + 1));
        if (option) {
            ranges->items[ranges->count] = label->range;
            ranges->items[ranges->count++].option = option->offset;
        }
    }
    if (ranges->count == 0) {
        refuse(parser, variant.type->reference, no_option);
    }
    ctf_ranges_settle(ranges);
    variant.field->ranges = ranges;
}

bool tsdl_resolve(struct tsdl_parser *parser, enum tsdl_root root, const struct tsdl_target *around,
                  size_t depth) {
    struct tsdl_target self = around[depth - 1];
    struct tsdl_reference *reference = self.type->reference;
    const char *path = reference->path;
    size_t named_root = root_of(path);
    struct tsdl_target target = {0};
    if (starts_with(path, environment)) {
        return take_length_from_environment(parser, reference, self.field);
    }
    if (reference->head) {
        target = (struct tsdl_target){reference->head->type, reference->head->instance};
        target = follow(parser, target, after_word(path), around, depth);
    } else if (named_root <= root) {
        target = follow(parser, root_target(parser, named_root),
                        path + strlen(prefixes[named_root]), around, depth);
    } else if (named_root == TSDL_ROOT_COUNT && *path) {
        target = search_outwards(parser, root, path, around, depth);
    }
    if (!is_suitable(parser, reference, target.type) || !target.field) {
        return false;
    }
    if (target.field->slot == 0) {
        target.field->slot = ++parser->schema->last_slot;
    }
    self.field->source = target.field->slot;
    if (reference->is_tag) {
        choose_options(parser, self, target.type);
    }
    if (!reference->head && named_root == TSDL_ROOT_COUNT && !reference->is_found) {
        TSDL_REPORT(parser, IMPLICIT_SCOPE, reference->spot,
                    "no structure around this declaration has a field %s, so one from where the "
                    "type is used is taken",
                    TSDL_QUOTE(parser, path));
    }
    reference->is_found = true;
    return true;
}

void tsdl_report_unused_references(struct tsdl_parser *parser) {
    for (struct tsdl_reference *each = parser->references; each; each = each->next) {
        if (!each->is_found) {
            is_suitable(parser, each, NULL);
        }
    }
}
