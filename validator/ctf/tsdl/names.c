/* Scopes, and one table of all the names in them. */
#include <string.h>

#include "ctf/tsdl/parser.h"

struct tsdl_name {
    struct tsdl_name *next;
    uint64_t hash;
    const void *owner;
    enum tsdl_namespace space;
    const char *text;
    const void *meaning;
};

static uint64_t hash_of(const struct tsdl_parser *parser, const void *owner,
                        enum tsdl_namespace space, const char *name, size_t length) {
    uint64_t hash = ((uint64_t)(uintptr_t)owner + space) * parser->multiplier;
    for (size_t i = 0; i < length; i++) {
        hash = (hash ^ hash >> 32 ^ (uint8_t)name[i]) * parser->multiplier;
    }
    return hash >> 32;
}

void *tsdl_find(const struct tsdl_parser *parser, const void *owner, enum tsdl_namespace space,
                const char *name, size_t length) {
    if (parser->bucket_count == 0) {
        return NULL;
    }
    uint64_t hash = hash_of(parser, owner, space, name, length);
    for (const struct tsdl_name *entry = parser->buckets[hash & (parser->bucket_count - 1)]; entry;
         entry = entry->next) {
        if (entry->owner == owner && entry->space == space &&
            strncmp(entry->text, name, length) == 0 && entry->text[length] == 0) {
            return (void *)entry->meaning;
        }
    }
    return NULL;
}

static void insert(struct tsdl_parser *parser, struct tsdl_name *entry) {
    struct tsdl_name **bucket = &parser->buckets[entry->hash & (parser->bucket_count - 1)];
    entry->next = *bucket;
    *bucket = entry;
}

static void grow(struct tsdl_parser *parser) {
    struct tsdl_name **old = parser->buckets;
    size_t old_count = parser->bucket_count;
    size_t count = old_count ? 4 * old_count : 128;
    parser->buckets = tsdl_scratch(parser, count, sizeof(struct tsdl_name *));
    parser->bucket_count = count;
    for (size_t i = 0; i < old_count; i++) {
        while (old[i]) {
            struct tsdl_name *entry = old[i];
            old[i] = entry->next;
            insert(parser, entry);
        }
    }
}

bool tsdl_define(struct tsdl_parser *parser, const void *owner, enum tsdl_namespace space,
                 const char *name, const void *meaning) {
    size_t length = strlen(name);
    if (tsdl_find(parser, owner, space, name, length)) {
        return false;
    }
    if (parser->name_count++ == parser->bucket_count) {
        grow(parser);
    }
    struct tsdl_name *entry = tsdl_scratch(parser, 1, sizeof *entry);
    *entry = (struct tsdl_name){
        NULL, hash_of(parser, owner, space, name, length), owner, space, name, meaning};
    insert(parser, entry);
    return true;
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
