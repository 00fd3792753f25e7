/* Writes the type of a scope out as fields, and gives them the roles that their names imply. */
#include <string.h>

#include "core/array.h"
#include "ctf/tsdl/parser.h"

static const struct special_name {
    const char *name;
    enum tsdl_root root;
    enum ctf_role role;
    bool frames; /* decoding depends on it, so a field of this name and another type is a fault */
} special_names[] = {
    {"magic", TSDL_PACKET_HEADER, CTF_ROLE_MAGIC, true},
    {"uuid", TSDL_PACKET_HEADER, CTF_ROLE_UUID, true},
    {"stream_id", TSDL_PACKET_HEADER, CTF_ROLE_STREAM_CLASS, true},
    {"stream_instance_id", TSDL_PACKET_HEADER, CTF_ROLE_STREAM_INSTANCE, false},
    {"packet_size", TSDL_PACKET_CONTEXT, CTF_ROLE_PACKET_BITS, true},
    {"content_size", TSDL_PACKET_CONTEXT, CTF_ROLE_CONTENT_BITS, true},
    {"timestamp_begin", TSDL_PACKET_CONTEXT, CTF_ROLE_BEGIN_TIME, false},
    {"timestamp_end", TSDL_PACKET_CONTEXT, CTF_ROLE_END_TIME, false},
    {"events_discarded", TSDL_PACKET_CONTEXT, CTF_ROLE_DISCARDED, false},
    {"packet_seq_num", TSDL_PACKET_CONTEXT, CTF_ROLE_PACKET_NUMBER, false},
    {"stream_packet_count", TSDL_PACKET_CONTEXT, CTF_ROLE_PACKET_NUMBER, false},
    {"compression_scheme", TSDL_PACKET_CONTEXT, CTF_ROLE_COMPRESSION, false},
    {"encryption_scheme", TSDL_PACKET_CONTEXT, CTF_ROLE_ENCRYPTION, false},
    {"cpu_id", TSDL_PACKET_CONTEXT, CTF_ROLE_CPU, false},
    {"id", TSDL_EVENT_HEADER, CTF_ROLE_EVENT_CLASS, false},
    {"timestamp", TSDL_EVENT_HEADER, CTF_ROLE_TIME, false},
};

struct linker {
    struct tsdl_parser *parser;
    enum tsdl_root root;
    struct ctf_stream_class *stream;
    struct tsdl_target around[CTF_MAX_DEPTH];
    size_t depth;
};

static bool is_word(const struct ctf_field *field) {
    return field->kind == CTF_INTEGER && field->bits <= 64;
}

/* What the field must be for this role, or NULL if it is that. */
static const char *lack_of(const struct ctf_field *field, enum ctf_role role) {
    if (role == CTF_ROLE_UUID) {
        bool good = field->kind == CTF_ARRAY && field->length == CTF_UUID_BYTES &&
                    is_word(field + 1) && field[1].bits == 8 && field[1].alignment <= 8;
        return good ? NULL : "an array of 16 bytes";
    }
    if (role == CTF_ROLE_MAGIC) {
        return is_word(field) && field->bits == 32 ? NULL : "an integer of 32 bits";
    }
    return is_word(field) ? NULL : "an integer of at most 64 bits";
}

static enum ctf_role role_by_name(struct linker *linker, const struct tsdl_member *member) {
    if (!member->shown || (linker->depth > 1 && linker->root != TSDL_EVENT_HEADER)) {
        return CTF_ROLE_NONE;
    }
    for (size_t i = 0; i < COUNT_OF(special_names); i++) {
        const struct special_name *special = &special_names[i];
        if (special->root != linker->root || strcmp(special->name, member->shown) != 0) {
            continue;
        }
        const char *lack = lack_of(member->instance, special->role);
        if (lack && special->frames && !linker->parser->unusable &&
            !linker->parser->scope_is_in_doubt) {
            TSDL_REPORT(linker->parser, SPECIAL_FIELD, member->spot, "\"%s\" must be %s",
                        special->name, lack);
            linker->parser->scope_is_in_doubt = true;
        }
        if (!lack && special->role == CTF_ROLE_MAGIC &&
            member->instance != linker->around[0].field + 1) {
            TSDL_REPORT(linker->parser, SPECIAL_FIELD, member->spot,
                        "\"magic\" must be the first field of the packet header");
        }
        return lack ? CTF_ROLE_NONE : special->role;
    }
    return CTF_ROLE_NONE;
}

static bool ends_with(const char *name, const char *suffix) {
    if (!name) {
        return false;
    }
    size_t length = strlen(name);
    return length >= strlen(suffix) && strcmp(name + length - strlen(suffix), suffix) == 0;
}

static const struct ctf_clock *mapped_clock(struct tsdl_parser *parser,
                                            const struct tsdl_type *type) {
    const struct ctf_clock *clock =
        tsdl_find(parser, NULL, TSDL_CLOCKS, type->clock, strlen(type->clock));
    if (!clock) {
        TSDL_REPORT(parser, UNDEFINED_NAME, type->clock_spot, "the clock %s is not declared",
                    TSDL_QUOTE(parser, type->clock));
        clock = parser->default_clock;
        tsdl_define(parser, NULL, TSDL_CLOCKS, type->clock, clock);
    }
    return clock;
}

/* A stream has one clock, and integers that are mapped to another are plain numbers (section 8). */
static void tie_to_clock(struct linker *linker, const struct tsdl_type *type,
                         struct ctf_field *field) {
    enum ctf_role role = field->role;
    bool by_name =
        role == CTF_ROLE_BEGIN_TIME || role == CTF_ROLE_END_TIME || role == CTF_ROLE_TIME;
    if (!is_word(field) || (!by_name && (!type->clock || role != CTF_ROLE_NONE))) {
        return;
    }
    const struct ctf_clock *clock = type->clock ? mapped_clock(linker->parser, type) : NULL;
    if (linker->root == TSDL_PACKET_HEADER) {
        return;
    }
    if (!by_name && linker->root != TSDL_PACKET_CONTEXT) {
        role = CTF_ROLE_TIME;
    } else if (!by_name && ends_with(field->name, "_begin")) {
        role = CTF_ROLE_BEGIN_TIME;
    } else if (!by_name && ends_with(field->name, "_end")) {
        role = CTF_ROLE_END_TIME;
    }
    struct ctf_stream_class *stream = linker->stream;
    if (role != CTF_ROLE_NONE && !stream->clock) {
        stream->clock = clock ? clock : linker->parser->default_clock;
    }
    field->role = !clock || clock == stream->clock ? role : CTF_ROLE_NONE;
}

/* NOLINTNEXTLINE(misc-no-recursion): no type is deeper than CTF_MAX_DEPTH. */
static void write_out(struct linker *linker, const struct tsdl_type *type,
                      struct ctf_field *field) {
    struct tsdl_parser *parser = linker->parser;
    enum tsdl_byte_order order = type->byte_order ? type->byte_order : parser->byte_order;
    *field = type->field;
    field->big_endian = order == TSDL_BIG;
    linker->around[linker->depth++] = (struct tsdl_target){type, field};
    if (type->is_broken ||
        (type->reference && !tsdl_resolve(parser, linker->root, linker->around, linker->depth))) {
        parser->scope_is_in_doubt = true;
    }
    if (type->field.kind >= CTF_ARRAY) {
        write_out(linker, type->element, field + 1);
        tie_to_clock(linker, type->element, field + 1);
    }
    for (struct tsdl_member *member = type->members; member; member = member->next) {
        member->instance = field + member->offset;
        write_out(linker, member->type, member->instance);
        member->instance->name = member->shown;
        member->instance->role = role_by_name(linker, member);
        tie_to_clock(linker, member->type, member->instance);
    }
    linker->depth--;
}

struct ctf_field *tsdl_link_scope(struct tsdl_parser *parser, const struct tsdl_block *block,
                                  enum tsdl_root root, struct ctf_stream_class *stream) {
    const struct tsdl_type *type = block->roots[root];
    parser->root_types[root] = type;
    parser->root_fields[root] = NULL;
    if (!type) {
        return NULL;
    }
    parser->schema->field_count += type->field.span;
    if (parser->schema->field_count > CTF_MAX_FIELDS) {
        tsdl_past_limit(parser, "the number of fields", CTF_MAX_FIELDS);
    }
    parser->root_fields[root] = tsdl_keep(parser, type->field.span, sizeof(struct ctf_field));
    struct linker linker;
    linker.parser = parser;
    linker.root = root;
    linker.stream = stream;
    linker.depth = 0;
    write_out(&linker, type, parser->root_fields[root]);
    return parser->root_fields[root];
}
