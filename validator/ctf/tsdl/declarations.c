/* Specifiers, declarators and assignments (appendix C.2). */
#include <string.h>

#include "ctf/tsdl/parser.h"

/* NOLINTBEGIN(misc-no-recursion): the grammar is recursive, and tsdl_deepen bounds it. */

static const char c_type_words[] =
    "char short int long float double signed unsigned void _Bool _Complex _Imaginary";
static const char other_keywords[] = "align callsite const clock enum env event floating_point "
                                     "integer stream string struct trace typealias typedef variant";

/* A name is looked up late, since `void *` can be a type where `void` is none. */
struct specifier {
    struct tsdl_spot spot;
    const struct tsdl_type *type;
    const char *name;
    bool is_typedef;
    bool is_compound;
};

struct declarator {
    const char *name; /* NULL if it is abstract */
    struct tsdl_spot spot;
    const struct tsdl_type *type;
};

static bool at_one_of(const struct tsdl_parser *parser, const char *words) {
    return parser->token.kind == TSDL_WORD && tsdl_is_among(parser->token.text, words);
}

static const char *take_word(struct tsdl_parser *parser) {
    const char *word = parser->token.text;
    return tsdl_accept(parser, TSDL_WORD) ? word : NULL;
}

static void check_name(struct tsdl_parser *parser, const char *name, struct tsdl_spot spot,
                       bool is_type) {
    if (tsdl_is_among(name, other_keywords) || (!is_type && tsdl_is_among(name, c_type_words))) {
        TSDL_REPORT(parser, RESERVED_WORD, spot, "the keyword %s cannot be the name of a %s",
                    TSDL_QUOTE(parser, name), is_type ? "type" : "field");
    }
}

static void define_type(struct tsdl_parser *parser, enum tsdl_namespace space, const char *name,
                        struct tsdl_spot spot, const struct tsdl_type *type) {
    check_name(parser, name, spot, true);
    if (!tsdl_define(parser, parser->scope, space, name, type)) {
        TSDL_REPORT(parser, REDEFINITION, spot, "this scope already has a type %s",
                    TSDL_QUOTE(parser, name));
        tsdl_redefine(parser, parser->scope, space, name, tsdl_broken_type(parser));
    }
}

/* For `struct NAME` and the like, without a body. */
static void refer_by_name(struct tsdl_parser *parser, struct specifier *specifier,
                          enum tsdl_namespace space, const char *keyword, const char *name) {
    if (!name) {
        tsdl_unexpected(parser, "a name or \"{\"");
    }
    specifier->type = tsdl_find_type(parser, space, name);
    specifier->name = tsdl_join(parser, keyword, ' ', name);
}

static const struct tsdl_type *named_type(struct tsdl_parser *parser, const char *name,
                                          struct tsdl_spot spot) {
    const struct tsdl_type *type = tsdl_find_type(parser, TSDL_ALIASES, name);
    if (type) {
        return type;
    }
    TSDL_REPORT(parser, UNDEFINED_NAME, spot, "the type %s has not been declared",
                TSDL_QUOTE(parser, name));
    return tsdl_broken_type(parser);
}

static void read_structure(struct tsdl_parser *parser, struct specifier *specifier) {
    struct tsdl_spot spot = parser->token.spot;
    const char *name = take_word(parser);
    bool has_body = parser->token.kind == '{';
    if (has_body) {
        specifier->type = tsdl_members(parser, CTF_STRUCTURE);
    } else {
        refer_by_name(parser, specifier, TSDL_STRUCTURES, "struct", name);
    }
    if (tsdl_accept_word(parser, "align")) {
        tsdl_expect(parser, '(', "\"(\"");
        struct tsdl_attribute attribute = {.name = "align", .value = tsdl_value(parser)};
        tsdl_expect(parser, ')', "\")\"");
        uint32_t least = 1;
        bool good = tsdl_alignment(parser, &attribute, &least);
        if (specifier->type) {
            struct tsdl_type *type = tsdl_copy_type(parser, specifier->type);
            type->is_broken |= !good;
            type->field.alignment = least > type->field.alignment ? least : type->field.alignment;
            specifier->type = type;
        }
    }
    if (has_body && name) {
        define_type(parser, TSDL_STRUCTURES, name, spot, specifier->type);
    }
}

static void read_variant(struct tsdl_parser *parser, struct specifier *specifier) {
    struct tsdl_spot spot = parser->token.spot;
    const char *name = take_word(parser);
    struct tsdl_reference *tag = NULL;
    if (tsdl_accept(parser, '<')) {
        struct tsdl_value path = tsdl_value(parser);
        tag = tsdl_refer(parser, &path, true);
        tsdl_expect(parser, '>', "\">\"");
    }
    bool has_body = parser->token.kind == '{';
    if (has_body) {
        specifier->type = tsdl_members(parser, CTF_VARIANT);
    } else {
        refer_by_name(parser, specifier, TSDL_VARIANTS, "variant", name);
    }
    if (tag && specifier->type) {
        struct tsdl_type *type = tsdl_copy_type(parser, specifier->type);
        type->reference = tag;
        specifier->type = type;
        if (has_body) {
            tsdl_check_options(parser, type);
        }
    }
    if (has_body && name) {
        define_type(parser, TSDL_VARIANTS, name, spot, specifier->type);
    }
}

static void read_enumeration(struct tsdl_parser *parser, struct specifier *specifier) {
    struct tsdl_spot spot = parser->token.spot;
    const char *name = take_word(parser);
    const struct tsdl_type *container = NULL;
    if (tsdl_accept(parser, ':')) {
        tsdl_deepen(parser);
        container = tsdl_type_name(parser);
        parser->depth--;
    } else if (parser->token.kind == '{') {
        container = named_type(parser, "int", specifier->spot);
    } else {
        refer_by_name(parser, specifier, TSDL_ENUMERATIONS, "enum", name);
        return;
    }
    specifier->type = tsdl_enumerators(parser, container, specifier->spot);
    if (name) {
        define_type(parser, TSDL_ENUMERATIONS, name, spot, specifier->type);
    }
}

static void read_qualifiers(struct tsdl_parser *parser, struct specifier *specifier) {
    while (at_one_of(parser, "const typedef")) {
        specifier->is_typedef |= tsdl_at_word(parser, "typedef");
        tsdl_advance(parser);
    }
}

static struct specifier read_specifier(struct tsdl_parser *parser) {
    struct specifier specifier = {0};
    read_qualifiers(parser, &specifier);
    specifier.spot = parser->token.spot;
    specifier.is_compound = at_one_of(parser, "struct variant enum");
    if (tsdl_accept_word(parser, "integer")) {
        specifier.type = tsdl_integer(parser, specifier.spot);
    } else if (tsdl_accept_word(parser, "floating_point")) {
        specifier.type = tsdl_float(parser, specifier.spot);
    } else if (tsdl_accept_word(parser, "string")) {
        specifier.type = tsdl_string(parser);
    } else if (tsdl_accept_word(parser, "struct")) {
        read_structure(parser, &specifier);
    } else if (tsdl_accept_word(parser, "variant")) {
        read_variant(parser, &specifier);
    } else if (tsdl_accept_word(parser, "enum")) {
        read_enumeration(parser, &specifier);
    } else if (at_one_of(parser, c_type_words)) {
        while (at_one_of(parser, c_type_words)) {
            specifier.name = tsdl_join(parser, specifier.name, ' ', take_word(parser));
            read_qualifiers(parser, &specifier);
        }
    } else if (parser->token.kind == TSDL_WORD && !at_one_of(parser, other_keywords)) {
        specifier.name = take_word(parser);
    } else {
        tsdl_unexpected(parser, "a type");
    }
    read_qualifiers(parser, &specifier);
    return specifier;
}

static const struct tsdl_type *type_of(struct tsdl_parser *parser, struct specifier *specifier) {
    if (!specifier->type) {
        specifier->type = named_type(parser, specifier->name, specifier->spot);
    }
    return specifier->type;
}

const struct tsdl_type *tsdl_type_name(struct tsdl_parser *parser) {
    struct specifier specifier = read_specifier(parser);
    return type_of(parser, &specifier);
}

static struct declarator read_declarator(struct tsdl_parser *parser, struct specifier *specifier) {
    const char *pointer = NULL;
    size_t open = 0;
    while (parser->token.kind == '*' || parser->token.kind == '(' ||
           (pointer && tsdl_at_word(parser, "const"))) {
        open += parser->token.kind == '(';
        if (parser->token.kind == '*') {
            const char *base = specifier->name ? specifier->name : "(unnamed)";
            pointer = tsdl_join(parser, pointer ? pointer : base, ' ', "*");
        }
        tsdl_advance(parser);
    }
    struct declarator declarator = {.spot = parser->token.spot};
    declarator.type =
        pointer ? named_type(parser, pointer, specifier->spot) : type_of(parser, specifier);
    declarator.name = take_word(parser);
    struct tsdl_value lengths[CTF_MAX_DEPTH];
    size_t count = 0;
    while (open > 0 || parser->token.kind == '[') {
        if (!tsdl_accept(parser, '[')) {
            tsdl_expect(parser, ')', "\")\"");
            open--;
        } else if (count == CTF_MAX_DEPTH) {
            tsdl_past_limit(parser, "the nesting of types", CTF_MAX_DEPTH);
        } else {
            lengths[count++] = tsdl_value(parser);
            tsdl_expect(parser, ']', "\"]\"");
        }
    }
    while (count > 0) {
        declarator.type = tsdl_array(parser, declarator.type, &lengths[--count]);
    }
    return declarator;
}

static void read_alias(struct tsdl_parser *parser) {
    struct specifier specifier = read_specifier(parser);
    const struct tsdl_type *type = read_declarator(parser, &specifier).type;
    tsdl_expect(parser, TSDL_DEFINE, "\":=\"");
    do {
        struct tsdl_spot spot = parser->token.spot;
        const char *name = NULL;
        /* Only these go on to another word, so that a lost semicolon is noticed. */
        bool more = true;
        while (parser->token.kind == '*' || tsdl_at_word(parser, "const") ||
               (more && parser->token.kind == TSDL_WORD && !tsdl_at_word(parser, "typealias"))) {
            if (!tsdl_at_word(parser, "const")) {
                more = at_one_of(parser, c_type_words) || at_one_of(parser, "struct variant enum");
                name = tsdl_join(parser, name, ' ',
                                 parser->token.kind == '*' ? "*" : parser->token.text);
            }
            tsdl_advance(parser);
        }
        if (!name) {
            tsdl_unexpected(parser, "a name for the type");
        }
        define_type(parser, TSDL_ALIASES, name, spot, type);
    } while (tsdl_accept(parser, ','));
}

static void read_declarators(struct tsdl_parser *parser, struct specifier *specifier,
                             struct tsdl_body *body) {
    do {
        struct declarator declarator = read_declarator(parser, specifier);
        if (body && !specifier->is_typedef && tsdl_accept(parser, ':')) {
            declarator.type = tsdl_bit_field(parser, declarator.type, declarator.name != NULL);
        } else if (!declarator.name) {
            tsdl_unexpected(parser, "a name");
        }
        if (specifier->is_typedef) {
            define_type(parser, TSDL_ALIASES, declarator.name, declarator.spot, declarator.type);
        } else if (body) {
            if (declarator.name) {
                check_name(parser, declarator.name, declarator.spot, false);
            }
            tsdl_add_member(parser, body, declarator.name, declarator.spot, declarator.type);
        }
    } while (tsdl_accept(parser, ','));
}

void tsdl_declaration(struct tsdl_parser *parser, struct tsdl_body *body) {
    if (tsdl_accept_word(parser, "typealias")) {
        read_alias(parser);
    } else {
        struct specifier specifier = read_specifier(parser);
        /* The grammar lets one declaration hold several specifiers. */
        while (!body && specifier.is_compound && at_one_of(parser, "struct variant enum")) {
            specifier = read_specifier(parser);
        }
        if (!specifier.is_compound || specifier.is_typedef || parser->token.kind != ';') {
            read_declarators(parser, &specifier, body);
        }
    }
    tsdl_expect(parser, ';', "\";\"");
}

bool tsdl_next_attribute(struct tsdl_parser *parser, struct tsdl_attribute *attribute) {
    while (at_one_of(parser, "typealias typedef const struct variant enum")) {
        tsdl_declaration(parser, NULL);
    }
    if (tsdl_close_scope(parser)) {
        return false;
    }
    if (parser->token.kind != TSDL_WORD) {
        tsdl_unexpected(parser, "an attribute or \"}\"");
    }
    struct tsdl_value name = tsdl_value(parser);
    *attribute = (struct tsdl_attribute){.name = name.text, .spot = name.spot};
    if (tsdl_accept(parser, TSDL_DEFINE)) {
        attribute->value = (struct tsdl_value){.spot = parser->token.spot, .text = ""};
        attribute->type = tsdl_type_name(parser);
    } else {
        tsdl_expect(parser, '=', "\"=\" or \":=\"");
        attribute->value = tsdl_value(parser);
    }
    if (parser->token.kind == '{' && attribute->value.kind == TSDL_WORD) {
        tsdl_syntax_error(parser, attribute->value.spot, "a type is assigned with \":=\"");
    }
    tsdl_expect(parser, ';', "\";\"");
    if (!tsdl_define(parser, parser->scope, TSDL_ATTRIBUTES, name.text, parser)) {
        TSDL_REPORT(parser, REDEFINITION, name.spot, "%s is already set in this block",
                    TSDL_QUOTE(parser, name.text));
    }
    return true;
}

void tsdl_unknown_attribute(struct tsdl_parser *parser, const struct tsdl_attribute *attribute,
                            const char *block) {
    TSDL_REPORT(parser, UNKNOWN_ATTRIBUTE, attribute->spot, "%s is not an attribute of %s",
                TSDL_QUOTE(parser, attribute->name), block);
}

/* NOLINTEND(misc-no-recursion) */
