/* Structures, variants, arrays, sequences and C bit-fields (sections 4.1.6 and 4.2). */
#include <string.h>

#include "ctf/tsdl/parser.h"

static void nest(struct tsdl_parser *parser, struct tsdl_type *outer,
                 const struct tsdl_type *inner) {
    if (inner->depth >= CTF_MAX_DEPTH) {
        tsdl_past_limit(parser, "the nesting of types", CTF_MAX_DEPTH);
    }
    if (inner->field.span > CTF_MAX_FIELDS - outer->field.span) {
        tsdl_past_limit(parser, "the number of fields", CTF_MAX_FIELDS);
    }
    outer->depth = inner->depth >= outer->depth ? inner->depth + 1 : outer->depth;
    outer->field.span += inner->field.span;
    /* A variant has no alignment of its own; a bit-field lends that of its unit. */
    uint32_t alignment = inner->element && inner->field.unit ? inner->element->field.alignment
                                                             : inner->field.alignment;
    if (outer->field.kind != CTF_VARIANT && alignment > outer->field.alignment) {
        outer->field.alignment = alignment;
    }
}

static const struct tsdl_type *with_tag(struct tsdl_parser *parser, const struct tsdl_type *type,
                                        struct tsdl_spot spot) {
    if (type->field.kind != CTF_VARIANT || type->reference) {
        return type;
    }
    TSDL_REPORT(parser, FIELD_REFERENCE, spot, "this variant has no tag");
    return tsdl_broken_type(parser);
}

void tsdl_add_member(struct tsdl_parser *parser, struct tsdl_body *body, const char *name,
                     struct tsdl_spot spot, const struct tsdl_type *type) {
    struct tsdl_member *member = tsdl_scratch(parser, 1, sizeof *member);
    *member = (struct tsdl_member){.name = name,
                                   .spot = spot,
                                   .type = with_tag(parser, type, spot),
                                   .offset = body->type->field.span};
    nest(parser, body->type, member->type);
    if (name && !tsdl_define(parser, body->type->body, TSDL_MEMBERS, name, member)) {
        TSDL_REPORT(parser, REDEFINITION, spot, "there is already a field %s here",
                    TSDL_QUOTE(parser, name));
    }
    *body->tail = member;
    body->tail = &member->next;
}

/* Whether dropping an underscore gives a name that another member is shown under. */
static bool clashes(const struct tsdl_parser *parser, const struct tsdl_type *type,
                    const char *name) {
    for (; *name == '_'; name++) {
        if (!tsdl_find(parser, type->body, TSDL_MEMBERS, name + 1, strlen(name + 1))) {
            return false;
        }
    }
    return true;
}

static void name_members(struct tsdl_parser *parser, const struct tsdl_type *type) {
    for (struct tsdl_member *member = type->members; member; member = member->next) {
        const char *name = member->name;
        if (!name) {
            continue;
        }
        bool drops = name[0] == '_' && name[1] != 0;
        if (drops && clashes(parser, type, name)) {
            TSDL_REPORT(parser, NAME_CLASH, member->spot, "readers take %s for the field %s",
                        TSDL_QUOTE(parser, name), TSDL_QUOTE(parser, name + 1));
            drops = false;
        }
        member->shown = tsdl_keep_text(parser, name + drops);
    }
}

const struct tsdl_type *tsdl_members(struct tsdl_parser *parser, enum ctf_kind kind) {
    struct tsdl_type *type = tsdl_new_type(parser, kind);
    struct tsdl_body body = {type, &type->members};
    type->body = tsdl_open_scope(parser, kind == CTF_STRUCTURE);
    if (kind == CTF_VARIANT && parser->token.kind == '}') {
        tsdl_unexpected(parser, "an option of the variant");
    }
    while (!tsdl_close_scope(parser)) {
        tsdl_declaration(parser, &body);
    }
    name_members(parser, type);
    return type;
}

const struct tsdl_type *tsdl_array(struct tsdl_parser *parser, const struct tsdl_type *element,
                                   const struct tsdl_value *length) {
    bool is_fixed = length->kind == TSDL_NUMBER;
    struct tsdl_type *type = tsdl_new_type(parser, is_fixed ? CTF_ARRAY : CTF_SEQUENCE);
    type->element = with_tag(parser, element, length->spot);
    nest(parser, type, type->element);
    if (is_fixed) {
        struct tsdl_attribute attribute = {.name = "length", .value = *length};
        type->is_broken = !tsdl_unsigned(parser, &attribute, 0, &type->field.length);
    } else {
        type->reference = tsdl_refer(parser, length, false);
    }
    return type;
}

const struct tsdl_type *tsdl_bit_field(struct tsdl_parser *parser, const struct tsdl_type *unit,
                                       bool is_named) {
    struct tsdl_attribute attribute = {.name = "width", .value = tsdl_value(parser)};
    uint64_t width = 0;
    if (unit->is_broken || !tsdl_unsigned(parser, &attribute, is_named, &width)) {
        return tsdl_broken_type(parser);
    }
    if (unit->field.kind != CTF_INTEGER || width > unit->field.bits) {
        tsdl_wrong_value(parser, &attribute, "within the size of an integer type");
        return tsdl_broken_type(parser);
    }
    struct tsdl_type *type = tsdl_copy_type(parser, unit);
    type->element = unit;
    type->field.unit = unit->field.bits;
    type->field.bits = (uint32_t)width;
    type->field.alignment = 1;
    type->field.is_character = false;
    return type;
}
