/* Scopes, and one table of all the names in them. */
#include <string.h>

#include "ctf/tsdl/parser.h"

void *tsdl_find(const struct tsdl_parser *parser, const void *owner, enum tsdl_namespace space,
                const char *name, size_t length) {
    void **meaning = fxl_map_find_bytes(&parser->names, (uintptr_t)owner, space, name, length);
    return meaning ? *meaning : NULL;
}

bool tsdl_define(struct tsdl_parser *parser, const void *owner, enum tsdl_namespace space,
                 const char *name, const void *meaning) {
    const void **known = tsdl_require_memory(
        parser, fxl_map_at_bytes(&parser->names, (uintptr_t)owner, space, name, strlen(name)));
    if (*known) {
        return false;
    }
    *known = meaning;
    return true;
}

void tsdl_redefine(struct tsdl_parser *parser, const void *owner, enum tsdl_namespace space,
                   const char *name, const void *meaning) {
    const void **known =
        fxl_map_find_bytes(&parser->names, (uintptr_t)owner, space, name, strlen(name));
    *known = meaning;
}

const struct tsdl_type *tsdl_find_type(const struct tsdl_parser *parser, enum tsdl_namespace space,
                                       const char *name) {
    const struct tsdl_type *type = NULL;
    for (const struct tsdl_scope *scope = parser->scope; scope && !type; scope = scope->outer) {
        type = tsdl_find(parser, scope, space, name, strlen(name));
    }
    return type;
}

struct tsdl_member *tsdl_find_member(const struct tsdl_parser *parser,
                                     const struct tsdl_scope *body, const char *name,
                                     size_t length) {
    if (length > CTF_MAX_NAME_BYTES) {
        return NULL;
    }
    struct tsdl_member *member = tsdl_find(parser, body, TSDL_MEMBERS, name, length);
    if (member) {
        return member;
    }
    if (name[0] == '_') {
        return name[1] == '_' ? NULL : tsdl_find(parser, body, TSDL_MEMBERS, name + 1, length - 1);
    }
    char escaped[CTF_MAX_NAME_BYTES + 1];
    escaped[0] = '_';
    memcpy(escaped + 1, name, length);
    return tsdl_find(parser, body, TSDL_MEMBERS, escaped, length + 1);
}

void tsdl_deepen(struct tsdl_parser *parser) {
    /* A block and the attributes of an integer come on top of the types. */
    if (++parser->depth > CTF_MAX_DEPTH + 2) {
        tsdl_past_limit(parser, "the nesting of types", CTF_MAX_DEPTH);
    }
}

const struct tsdl_scope *tsdl_open_scope(struct tsdl_parser *parser, bool is_structure) {
    tsdl_expect(parser, '{', "\"{\"");
    tsdl_deepen(parser);
    struct tsdl_scope *scope = tsdl_scratch(parser, 1, sizeof *scope);
    *scope = (struct tsdl_scope){parser->scope, is_structure};
    parser->scope = scope;
    return scope;
}

bool tsdl_close_scope(struct tsdl_parser *parser) {
    if (!tsdl_accept(parser, '}')) {
        return false;
    }
    parser->depth--;
    parser->scope = parser->scope->outer;
    return true;
}
