/* What the files of the CTF 2 parser share.
 *
 * A fragment is parsed as JSON, its field classes become types, and the types of its scopes are
 * written out as fields. A fault that puts a layout in doubt breaks its type and each one around
 * it, and a class with a broken scope is not decoded. A limit leaves by `escape`. */
#ifndef FXL_CTF_CTF2_PARSER_H
#define FXL_CTF_CTF2_PARSER_H

#include <setjmp.h>
#include <string.h>

#include "ctf/bounds.h"
#include "ctf/ctf2/ctf2.h"
#include "json/parse.h"

/* In the order of decoding. */
enum ctf2_scope {
    CTF2_PACKET_HEADER,
    CTF2_PACKET_CONTEXT,
    CTF2_EVENT_HEADER,
    CTF2_COMMON_CONTEXT,
    CTF2_SPECIFIC_CONTEXT,
    CTF2_PAYLOAD,
    CTF2_SCOPE_COUNT
};

/* A place in the text. A column counts characters. */
struct ctf2_mark {
    size_t offset;
    uint32_t line;
    uint32_t column;
};

/* A value, and the start of its fragment. That of an alias stays valid; others end with their
 * fragment. */
struct ctf2_spot {
    const struct fxl_json *json;
    struct ctf2_mark fragment;
};

struct ctf2_integer {
    uint64_t bits; /* in two's complement */
    bool is_negative;
};

struct ctf2_range {
    struct ctf2_integer low;
    struct ctf2_integer high;
    uint32_t option; /* as in struct ctf_range */
};

/* The ranges of a variant or an optional field, whose selector can differ from use to use. */
struct ctf2_choices {
    struct ctf2_spot spot;
    struct ctf2_range *items;
    size_t count;
    const struct ctf_ranges *for_sign[2];
    bool overlap[2];
};

struct ctf2_location {
    struct ctf2_spot spot;
    enum ctf2_scope origin; /* CTF2_SCOPE_COUNT if it is relative */
    size_t climbs;
    const char **names;
    size_t name_count;
    bool is_refused;
};

struct ctf2_member {
    const char *name; /* may be NULL for an option */
    struct ctf2_type *type;
    uint32_t offset; /* of its field from that of the structure or variant */
};

struct ctf2_type {
    struct ctf_field field;
    uint32_t depth;
    bool is_broken;
    bool is_integer; /* and no boolean, bit array or bit map */
    bool is_bytes;   /* a string or a blob with a length */
    uint32_t roles;  /* a bit for each; BEGIN_TIME is given as TIME */
    struct ctf2_spot roles_spot;
    bool roles_are_refused;
    struct ctf2_member *members; /* or options, or the one element */
    size_t member_count;
    struct ctf2_location *location;
    struct ctf2_choices *choices; /* NULL if a boolean selects */
};

/* A type where it is written out. */
struct ctf2_target {
    struct ctf2_type *type;
    struct ctf_field *field;
};

struct ctf2_alias {
    struct ctf2_type *type;
    struct ctf2_mark mark;
};

struct ctf2_stream {
    struct ctf_stream_class class;
    struct ctf2_target scopes[CTF2_SCOPE_COUNT]; /* those of the event class are the latest */
    const struct ctf_clock *clock;
    struct ctf2_mark mark;
    bool is_broken;
};

struct ctf2_event {
    struct ctf_event_class class;
    struct ctf2_mark mark;
    bool is_broken;
};

struct ctf2_parser {
    const struct ctf_text *source;
    struct ctf_report *report;
    struct ctf_schema *schema;
    struct fxl_arena scratch;
    struct fxl_arena json; /* for one fragment */
    jmp_buf escape;

    struct ctf2_mark fragment;
    size_t fragment_count; /* before this one */
    uint64_t faults;       /* found so far, whether reported or not */
    unsigned findings;     /* in this fragment */
    uint64_t steps;
    bool has_lost_fragment; /* so a name that is missing may have been declared */
    bool has_lost_class;    /* and its id is unknown */
    bool may_lack_trace_class;
    bool has_read_uuid; /* the preamble is sound, so it is known whether it has one */
    bool unusable;
    struct ctf2_mark trace_class; /* its line is 0 until there is one */
    struct ctf2_target packet_header;

    struct fxl_map names;   /* const char *, by its text */
    struct fxl_map members; /* struct ctf2_member *, by type and name */
    struct fxl_map slots;   /* uint32_t, by the entry of the path before it and a name */
    struct fxl_map aliases; /* struct ctf2_alias, by name */
    struct fxl_map clocks;  /* struct ctf_clock *, by name */
    struct fxl_map streams; /* struct ctf2_stream, by id */
    struct fxl_map events;  /* struct ctf2_event, by the stream's id and its own */
};

/* parser.c */
FXL_PRINTF(4)
void ctf2_report_at(struct ctf2_parser *parser, enum ctf_rule rule, struct ctf2_spot spot,
                    const char *format, ...);

static inline struct ctf2_spot ctf2_spot_of(const struct ctf2_parser *parser,
                                            const struct fxl_json *json) {
    return (struct ctf2_spot){json, parser->fragment};
}

#define CTF2_REPORT(parser, rule, json, ...) \
    ctf2_report_at(parser, CTF_RULE_##rule, ctf2_spot_of(parser, json), __VA_ARGS__)
#define CTF2_QUOTE(parser, text) ctf_quote((parser)->report, text)

/* Gives the job up, and names the fragment's line. */
FXL_PRINTF(2) _Noreturn void ctf2_give_up(struct ctf2_parser *parser, const char *format, ...);
void ctf2_within_limit(struct ctf2_parser *parser, uint64_t count, const char *what, int limit);

/* Pays for work that each use of an alias repeats. */
void ctf2_spend(struct ctf2_parser *parser, uint64_t steps);

/* None of these gives NULL. What is kept belongs to the schema. */
void *ctf2_scratch(struct ctf2_parser *parser, size_t count, size_t size);
void *ctf2_keep(struct ctf2_parser *parser, size_t count, size_t size);
void *ctf2_entry(struct ctf2_parser *parser, struct fxl_map *map, uint64_t first, uint64_t second);
const char *ctf2_keep_text(struct ctf2_parser *parser, const char *text);

/* A string as a name, which is kept once: equal names have equal addresses. */
const char *ctf2_name(struct ctf2_parser *parser, const struct fxl_json *string);

/* properties.c: an object remembers which properties were asked for, since the rest are unknown. */
struct ctf2_object {
    struct ctf2_parser *parser;
    const struct fxl_json *json;
    const struct fxl_json *known[16];
    size_t known_count;
};

/* Each of these reports a value that is wrong, and then gives NULL or false. Each takes NULL as a
 * value, and gives the same without a finding. */
const struct fxl_json *ctf2_as(struct ctf2_parser *parser, const struct fxl_json *json,
                               enum fxl_json_type type);
bool ctf2_integer(struct ctf2_parser *parser, const struct fxl_json *json,
                  struct ctf2_integer *integer);
bool ctf2_unsigned(struct ctf2_parser *parser, const struct fxl_json *json, uint64_t *number);
bool ctf2_positive(struct ctf2_parser *parser, const struct fxl_json *json, uint64_t *number);
/* The list ends in NULL. */
bool ctf2_one_of(struct ctf2_parser *parser, const struct fxl_json *json, const char *const *words,
                 size_t *index);
bool ctf2_open(struct ctf2_parser *parser, const struct fxl_json *json, struct ctf2_object *object);

void ctf2_wrong_value(struct ctf2_parser *parser, const struct fxl_json *json, const char *wanted);
const struct fxl_json *ctf2_optional(struct ctf2_object *object, const char *key);
const struct fxl_json *ctf2_required(struct ctf2_object *object, const char *key);

static inline const struct fxl_json *ctf2_optional_as(struct ctf2_object *object, const char *key,
                                                      enum fxl_json_type type) {
    return ctf2_as(object->parser, ctf2_optional(object, key), type);
}

static inline const struct fxl_json *ctf2_required_as(struct ctf2_object *object, const char *key,
                                                      enum fxl_json_type type) {
    return ctf2_as(object->parser, ctf2_required(object, key), type);
}

/* Reports the properties that nobody asked for. */
void ctf2_close(struct ctf2_object *object);

/* The same for an object that may have attributes and extensions. False if it uses an extension,
 * which may change its meaning. */
bool ctf2_close_extensible(struct ctf2_object *object);

/* Reads the property "extensions", and gives the first one, or NULL. */
const struct fxl_json *ctf2_first_extension(struct ctf2_object *object);

/* ranges.c */
void ctf2_read_mappings(struct ctf2_object *object, struct ctf_field *field);
void ctf2_read_flags(struct ctf2_object *object, struct ctf_field *field);
struct ctf2_choices *ctf2_new_choices(struct ctf2_parser *parser, const struct fxl_json *json,
                                      size_t capacity);
/* There must be room for each item of the set, which may be NULL. */
void ctf2_add_choices(struct ctf2_parser *parser, struct ctf2_choices *choices,
                      const struct fxl_json *set, uint32_t option);
/* NULL if two options share a value. */
const struct ctf_ranges *ctf2_settle_choices(struct ctf2_parser *parser,
                                             struct ctf2_choices *choices, bool is_signed);

/* types.c: never NULL; broken if `json` is. `depth` counts the types around it. */
struct ctf2_type *ctf2_read_type(struct ctf2_parser *parser, const struct fxl_json *json,
                                 uint32_t depth);

/* locations.c */
extern const char *const ctf2_scope_names[CTF2_SCOPE_COUNT + 1];

/* The field that is being written out, and those around it from its scope's structure on. */
struct ctf2_position {
    const struct ctf2_target *scopes;
    enum ctf2_scope scope;
    struct ctf2_target around[CTF_MAX_DEPTH];
    size_t depth;
};

struct ctf2_location *ctf2_read_location(struct ctf2_parser *parser, const struct fxl_json *json);

/* Ties the field to its length or selector. */
bool ctf2_resolve(struct ctf2_parser *parser, const struct ctf2_position *position);

/* fields.c */
void ctf2_read_roles(struct ctf2_object *object, struct ctf2_type *type);

/* Reads a scope, if the fragment has it, into `stream->scopes`. Its fields are written out only if
 * `is_sound`, which says that those before it are. Returns whether that still holds. */
bool ctf2_read_scope(struct ctf2_object *fragment, const char *key, enum ctf2_scope scope,
                     struct ctf2_stream *stream, bool is_sound);

/* fragments.c */
extern const struct ctf_clock ctf2_unknown_clock;

void ctf2_read_fragment(struct ctf2_parser *parser, const struct fxl_json *json);
void ctf2_lose_fragment(struct ctf2_parser *parser);

/* classes.c: puts the classes into the schema. */
void ctf2_link(struct ctf2_parser *parser);

#endif
