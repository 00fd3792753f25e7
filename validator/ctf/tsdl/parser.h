/* What the parts of the TSDL parser share.
 *
 * Parsing gives types, which declarations share, and blocks. Linking then writes each scope out as
 * fields of the schema. The parser holds all the memory, so a fatal fault can jump out. */
#ifndef FXL_CTF_TSDL_PARSER_H
#define FXL_CTF_TSDL_PARSER_H

#include <setjmp.h>
#include <string.h>

#include "core/map.h"
#include "ctf/bounds.h"
#include "ctf/tsdl/tsdl.h"

struct tsdl_spot {
    uint32_t offset;
    uint32_t line;
    uint32_t column;
};

/* A punctuator of one character is that character. */
enum tsdl_token_kind {
    TSDL_END = 256,
    TSDL_WORD,
    TSDL_NUMBER,
    TSDL_STRING,
    TSDL_DEFINE,  /* := */
    TSDL_ELLIPSIS /* ... */
};

struct tsdl_token {
    int kind;
    struct tsdl_spot spot;
    const char *text; /* of a word or a string */
    uint64_t number;
};

/* A number, a string, or as TSDL_WORD a path: words joined by dots. */
struct tsdl_value {
    int kind;
    struct tsdl_spot spot;
    const char *text;
    uint64_t magnitude;
    bool negative;
};

struct tsdl_attribute {
    const char *name;
    struct tsdl_spot spot;
    struct tsdl_value value;
    const struct tsdl_type *type; /* after `:=`, in place of the value */
};

static inline bool tsdl_is(const struct tsdl_attribute *attribute, const char *name) {
    return strcmp(attribute->name, name) == 0;
}

/* A member of a structure, or an option of a variant. */
struct tsdl_member {
    struct tsdl_member *next;
    const char *name;
    const char *shown; /* without its leading underscore; owned by the schema */
    struct tsdl_spot spot;
    const struct tsdl_type *type;
    uint32_t offset;            /* in fields, from the structure or variant */
    struct ctf_field *instance; /* the latest that linking has made of it */
};

/* The length of a sequence, or the tag of a variant. */
struct tsdl_reference {
    struct tsdl_reference *next;
    const char *path;
    struct tsdl_spot spot;
    struct tsdl_member *head; /* what the first word names where it is declared, if anything */
    bool is_tag;
    bool judged;   /* it has had its finding */
    bool is_found; /* at some use of its type */
};

struct tsdl_label {
    struct tsdl_label *next;
    struct ctf_range range;
};

enum tsdl_byte_order {
    TSDL_NATIVE,
    TSDL_LITTLE,
    TSDL_BIG
};

struct tsdl_type {
    struct ctf_field field; /* all that does not depend on where the type is used */
    enum tsdl_byte_order byte_order;
    uint32_t depth;
    bool is_broken; /* its layout is unknown, and a finding has said why */
    const char *clock;
    struct tsdl_spot clock_spot;
    struct tsdl_label *labels;
    size_t label_count;
    const struct tsdl_scope *body; /* which owns the names of the members */
    struct tsdl_member *members;
    const struct tsdl_type *element;
    struct tsdl_reference *reference;
};

struct tsdl_scope {
    const struct tsdl_scope *outer;
    bool is_structure;
};

enum tsdl_namespace {
    TSDL_ALIASES,
    TSDL_STRUCTURES,
    TSDL_VARIANTS,
    TSDL_ENUMERATIONS,
    TSDL_MEMBERS,
    TSDL_ATTRIBUTES,
    TSDL_LABELS,
    TSDL_CLOCKS,
    TSDL_SETTINGS
};

/* In the order of decoding. */
enum tsdl_root {
    TSDL_PACKET_HEADER,
    TSDL_PACKET_CONTEXT,
    TSDL_EVENT_HEADER,
    TSDL_STREAM_CONTEXT,
    TSDL_EVENT_CONTEXT,
    TSDL_PAYLOAD,
    TSDL_ROOT_COUNT
};

/* A `trace`, `stream` or `event` block. */
struct tsdl_block {
    struct tsdl_block *next;
    struct tsdl_spot spot;
    const char *name;
    bool is_in_doubt;  /* a finding has said why, and its class is left out */
    bool has_wrong_id; /* likewise */
    bool has_id;
    bool has_stream_id;
    uint64_t id;
    uint64_t stream_id;
    const struct tsdl_type *roots[TSDL_ROOT_COUNT];
};

struct tsdl_blocks {
    struct tsdl_block *latest;
    size_t count;
};

struct tsdl_parser {
    const struct ctf_text *source;
    struct ctf_report *report;
    struct ctf_schema *schema;
    struct fxl_arena scratch;
    jmp_buf escape;
    bool unusable;          /* the streams cannot be decoded */
    bool ended_early;       /* the text stops inside a declaration */
    bool scope_is_in_doubt; /* one that was linked since this was cleared */

    /* Declarations with a syntax error are left out. */
    struct tsdl_spot declaration; /* where the latest starts */
    bool block_is_read;           /* it is a block, and its brace is closed */
    struct tsdl_block *latest_block;
    uint32_t syntax_errors;
    bool may_lack_stream;
    bool may_lack_event;
    bool may_lack_other; /* of which even the kind is unknown */

    struct tsdl_spot at;
    struct tsdl_token token;

    struct fxl_map names; /* by owner, namespace and name */
    const struct tsdl_scope *scope;
    uint32_t depth;
    struct tsdl_reference *references;

    struct tsdl_block *trace;
    enum tsdl_byte_order byte_order;
    struct tsdl_blocks streams;
    struct tsdl_blocks events;
    const struct ctf_clock *default_clock; /* for timestamps that are mapped to none */
    size_t clock_count;

    /* The scopes of the classes being linked. */
    const struct tsdl_type *root_types[TSDL_ROOT_COUNT];
    struct ctf_field *root_fields[TSDL_ROOT_COUNT];
};

/* parser.c */
struct ctf_place tsdl_place(const struct tsdl_parser *parser, struct tsdl_spot spot);
#define TSDL_REPORT(parser, rule, spot, ...) \
    ctf_report((parser)->report, CTF_RULE_##rule, tsdl_place(parser, spot), __VA_ARGS__)
#define TSDL_QUOTE(parser, text) ctf_quote((parser)->report, text)
_Noreturn void tsdl_syntax_error(struct tsdl_parser *parser, struct tsdl_spot spot,
                                 const char *message);
_Noreturn void tsdl_past_limit(struct tsdl_parser *parser, const char *what, int limit);
void *tsdl_require_memory(struct tsdl_parser *parser, void *taken); /* jumps out for NULL */
void *tsdl_scratch(struct tsdl_parser *parser, size_t count, size_t size);
void *tsdl_keep(struct tsdl_parser *parser, size_t count, size_t size);
const char *tsdl_keep_text(struct tsdl_parser *parser, const char *text);

/* lexer.c */
void tsdl_advance(struct tsdl_parser *parser);
int tsdl_pass_letter(struct tsdl_parser *parser); /* any byte, which it returns */
bool tsdl_is_word_letter(int letter);
int tsdl_digit(int letter); /* 16 if it is no hexadecimal digit */

/* resume.c: after a syntax error, goes to the next block. False if none can be trusted. */
bool tsdl_resume(struct tsdl_parser *parser);

/* values.c */
bool tsdl_at_word(const struct tsdl_parser *parser, const char *word);
bool tsdl_accept(struct tsdl_parser *parser, int kind);
bool tsdl_accept_word(struct tsdl_parser *parser, const char *word);
void tsdl_expect(struct tsdl_parser *parser, int kind, const char *expected);
_Noreturn void tsdl_unexpected(struct tsdl_parser *parser, const char *expected);
const char *tsdl_join(struct tsdl_parser *parser, const char *first, char between,
                      const char *second);
struct tsdl_value tsdl_value(struct tsdl_parser *parser);

/* Each of these reports a wrong value. It then returns false, unless the meaning is plain. */
void tsdl_wrong_value(struct tsdl_parser *parser, const struct tsdl_attribute *attribute,
                      const char *expected);
bool tsdl_unsigned(struct tsdl_parser *parser, const struct tsdl_attribute *attribute,
                   uint64_t least, uint64_t *number);
bool tsdl_signed(struct tsdl_parser *parser, const struct tsdl_attribute *attribute,
                 int64_t *number);
bool tsdl_size(struct tsdl_parser *parser, const struct tsdl_attribute *attribute, uint32_t *bits);
bool tsdl_alignment(struct tsdl_parser *parser, const struct tsdl_attribute *attribute,
                    uint32_t *bits);
bool tsdl_boolean(struct tsdl_parser *parser, const struct tsdl_attribute *attribute, bool *truth);
bool tsdl_text(struct tsdl_parser *parser, const struct tsdl_attribute *attribute,
               const char **text);
bool tsdl_uuid(struct tsdl_parser *parser, const struct tsdl_attribute *attribute, uint8_t *uuid);
/* `words` are divided by spaces. */
bool tsdl_one_of(struct tsdl_parser *parser, const struct tsdl_attribute *attribute,
                 const char *words, const char *expected);
bool tsdl_is_among(const char *word, const char *words);

/* names.c */
void *tsdl_find(const struct tsdl_parser *parser, const void *owner, enum tsdl_namespace space,
                const char *name, size_t length);
/* Returns false, and changes nothing, if the name is taken. */
bool tsdl_define(struct tsdl_parser *parser, const void *owner, enum tsdl_namespace space,
                 const char *name, const void *meaning);
/* Gives a name that is taken another meaning. */
void tsdl_redefine(struct tsdl_parser *parser, const void *owner, enum tsdl_namespace space,
                   const char *name, const void *meaning);
/* Searches the scopes from the innermost. */
const struct tsdl_type *tsdl_find_type(const struct tsdl_parser *parser, enum tsdl_namespace space,
                                       const char *name);
/* Tries the name as it is, then with a leading underscore less or more. */
struct tsdl_member *tsdl_find_member(const struct tsdl_parser *parser,
                                     const struct tsdl_scope *body, const char *name,
                                     size_t length);
/* Both take the brace. */
const struct tsdl_scope *tsdl_open_scope(struct tsdl_parser *parser, bool is_structure);
bool tsdl_close_scope(struct tsdl_parser *parser);
void tsdl_deepen(struct tsdl_parser *parser);

/* scalars.c: each is called after its keyword. */
struct tsdl_type *tsdl_new_type(struct tsdl_parser *parser, enum ctf_kind kind);
struct tsdl_type *tsdl_copy_type(struct tsdl_parser *parser, const struct tsdl_type *type);
const struct tsdl_type *tsdl_broken_type(struct tsdl_parser *parser);
const struct tsdl_type *tsdl_integer(struct tsdl_parser *parser, struct tsdl_spot spot);
const struct tsdl_type *tsdl_float(struct tsdl_parser *parser, struct tsdl_spot spot);
const struct tsdl_type *tsdl_string(struct tsdl_parser *parser);
const struct tsdl_type *tsdl_enumerators(struct tsdl_parser *parser,
                                         const struct tsdl_type *container, struct tsdl_spot spot);

/* declarations.c */
struct tsdl_body {
    struct tsdl_type *type;
    struct tsdl_member **tail;
};
/* One declaration. Its declarators become members if there is a body. */
void tsdl_declaration(struct tsdl_parser *parser, struct tsdl_body *body);
const struct tsdl_type *tsdl_type_name(struct tsdl_parser *parser);
/* The next assignment in the open scope. At its end, closes it and returns false. */
bool tsdl_next_attribute(struct tsdl_parser *parser, struct tsdl_attribute *attribute);
void tsdl_unknown_attribute(struct tsdl_parser *parser, const struct tsdl_attribute *attribute,
                            const char *block);

/* compounds.c */
const struct tsdl_type *tsdl_members(struct tsdl_parser *parser, enum ctf_kind kind);
void tsdl_add_member(struct tsdl_parser *parser, struct tsdl_body *body, const char *name,
                     struct tsdl_spot spot, const struct tsdl_type *type);
const struct tsdl_type *tsdl_array(struct tsdl_parser *parser, const struct tsdl_type *element,
                                   const struct tsdl_value *length);
const struct tsdl_type *tsdl_bit_field(struct tsdl_parser *parser, const struct tsdl_type *unit,
                                       bool is_named);

/* references.c */
struct tsdl_target {
    const struct tsdl_type *type;
    struct ctf_field *field;
};
struct tsdl_reference *tsdl_refer(struct tsdl_parser *parser, const struct tsdl_value *path,
                                  bool is_tag);
void tsdl_check_options(struct tsdl_parser *parser, const struct tsdl_type *variant);
/* `around` holds the fields from the scope down to the one that refers. False after a finding. */
bool tsdl_resolve(struct tsdl_parser *parser, enum tsdl_root root, const struct tsdl_target *around,
                  size_t depth);
void tsdl_report_unused_references(struct tsdl_parser *parser);

/* blocks.c */
bool tsdl_block(struct tsdl_parser *parser);

/* fields.c: writes one scope of the block out, and gives the stream its clock if it has none. */
struct ctf_field *tsdl_link_scope(struct tsdl_parser *parser, const struct tsdl_block *block,
                                  enum tsdl_root root, struct ctf_stream_class *stream);

/* classes.c */
void tsdl_link(struct tsdl_parser *parser);

#endif
