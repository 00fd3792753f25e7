/* Writes the type of a scope out as fields, and gives them their roles. */
#include "core/array.h"
#include "ctf/ctf2/parser.h"

#define IN(scope) (1U << CTF2_##scope)

static const struct role {
    const char *name;
    enum ctf_role role;
    unsigned scopes;
} roles[] = {
    {"packet-magic-number", CTF_ROLE_MAGIC, IN(PACKET_HEADER)},
    {"metadata-stream-uuid", CTF_ROLE_UUID, IN(PACKET_HEADER)},
    {"data-stream-class-id", CTF_ROLE_STREAM_CLASS, IN(PACKET_HEADER)},
    {"data-stream-id", CTF_ROLE_STREAM_INSTANCE, IN(PACKET_HEADER)},
    {"packet-total-length", CTF_ROLE_PACKET_BITS, IN(PACKET_CONTEXT)},
    {"packet-content-length", CTF_ROLE_CONTENT_BITS, IN(PACKET_CONTEXT)},
    {"packet-end-default-clock-timestamp", CTF_ROLE_END_TIME, IN(PACKET_CONTEXT)},
    {"discarded-event-record-counter-snapshot", CTF_ROLE_DISCARDED, IN(PACKET_CONTEXT)},
    {"packet-sequence-number", CTF_ROLE_PACKET_NUMBER, IN(PACKET_CONTEXT)},
    {"event-record-class-id", CTF_ROLE_EVENT_CLASS, IN(EVENT_HEADER)},
    {"default-clock-timestamp", CTF_ROLE_TIME, IN(PACKET_CONTEXT) | IN(EVENT_HEADER)},
};

/* Why the field cannot have the role in any scope, or NULL. */
static const char *lack_of(const struct ctf_field *field, enum ctf_role role) {
    if (role == CTF_ROLE_UUID) {
        return field->is_blob && field->length == CTF_UUID_BYTES ? NULL : "a blob of 16 bytes";
    }
    if (role == CTF_ROLE_MAGIC) {
        return field->bits == 32 ? NULL : "a fixed-length integer of 32 bits";
    }
    return !field->is_blob && field->bits <= 64 ? NULL : "an integer of at most 64 bits";
}

/* A wrong role may have been meant to frame packets or events, so it breaks the type. */
void ctf2_read_roles(struct ctf2_object *object, struct ctf2_type *type) {
    struct ctf2_parser *parser = object->parser;
    uint64_t faults = parser->faults;
    const struct fxl_json *list = ctf2_optional_as(object, "roles", FXL_JSON_ARRAY);
    type->roles_spot = ctf2_spot_of(parser, list);
    for (const struct fxl_json *json = list ? list->first : NULL; json; json = json->next) {
        size_t i = 0;
        while (i < COUNT_OF(roles) && !fxl_json_equals(json, roles[i].name)) {
            i++;
        }
        if (i == COUNT_OF(roles)) {
            ctf2_wrong_value(parser, json, "a role, such as \"event-record-class-id\"");
            continue;
        }
        const char *lack = lack_of(&type->field, roles[i].role);
        if (lack && !type->is_broken) {
            CTF2_REPORT(parser, SPECIAL_FIELD, json, "the role \"%s\" needs %s", roles[i].name,
                        lack);
        }
        type->roles |= 1U << roles[i].role;
    }
    type->is_broken |= parser->faults > faults;
}

struct writer {
    struct ctf2_parser *parser;
    struct ctf2_stream *stream;
    struct ctf2_position position;
    bool is_sound;
};

/* A type gets one finding on its roles, however often its alias is used. */
static void refuse_role(struct writer *writer, struct ctf2_type *type, const struct role *role,
                        const char *reason, const char *name) {
    if (!type->roles_are_refused) {
        ctf2_report_at(writer->parser, CTF_RULE_SPECIAL_FIELD, type->roles_spot,
                       "the role \"%s\" %s%s", role->name, reason, name);
    }
    type->roles_are_refused = true;
}

/* The role that the field has in the schema, which a fault can make none. */
static enum ctf_role admit_role(struct writer *writer, struct ctf2_target target,
                                const struct role *role) {
    const struct ctf2_parser *parser = writer->parser;
    const struct ctf2_position *position = &writer->position;
    if (!(role->scopes >> position->scope & 1)) {
        refuse_role(writer, target.type, role, "has no place in the ",
                    ctf2_scope_names[position->scope]);
        return CTF_ROLE_NONE;
    }
    if (role->role == CTF_ROLE_MAGIC && target.field != position->around[0].field + 1) {
        refuse_role(writer, target.type, role, "belongs to the first member of the header", "");
    }
    if (role->role == CTF_ROLE_UUID && parser->has_read_uuid && !parser->schema->has_uuid) {
        refuse_role(writer, target.type, role, "needs a \"uuid\" in the preamble", "");
    }
    if (role->role != CTF_ROLE_TIME && role->role != CTF_ROLE_END_TIME) {
        return role->role;
    }
    if (!writer->stream->clock) {
        refuse_role(writer, target.type, role, "needs a \"default-clock-class-id\"", "");
    }
    writer->stream->class.clock =
        writer->stream->clock ? writer->stream->clock : &ctf2_unknown_clock;
    bool begins = role->role == CTF_ROLE_TIME && position->scope == CTF2_PACKET_CONTEXT;
    return begins ? CTF_ROLE_BEGIN_TIME : role->role;
}

static void give_roles(struct writer *writer, struct ctf2_target target) {
    struct ctf_field *field = target.field;
    for (size_t i = 0; target.type->roles && i < COUNT_OF(roles); i++) {
        bool is_asked = target.type->roles >> roles[i].role & 1;
        enum ctf_role role = is_asked ? admit_role(writer, target, &roles[i]) : CTF_ROLE_NONE;
        if (!field->role) {
            field->role = role;
        } else if (role) {
            field->more_roles |= (uint16_t)(1U << role);
        }
    }
    /* CTF 2 has no role for the CPU, and LTTng keeps the name. */
    if (writer->position.scope == CTF2_PACKET_CONTEXT && writer->position.depth == 2 &&
        !field->role && target.type->is_integer && field->bits <= 64 && field->name &&
        strcmp(field->name, "cpu_id") == 0) {
        field->role = CTF_ROLE_CPU;
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): no type is deeper than CTF_MAX_DEPTH. */
static void write_out(struct writer *writer, struct ctf2_target target, const char *name) {
    const struct ctf2_type *type = target.type;
    *target.field = type->field;
    target.field->name = name;
    writer->position.around[writer->position.depth++] = target;
    give_roles(writer, target);
    if (type->location) {
        writer->is_sound &= ctf2_resolve(writer->parser, &writer->position);
    }
    for (size_t i = 0; i < type->member_count; i++) {
        const struct ctf2_member *member = &type->members[i];
        write_out(writer, (struct ctf2_target){member->type, target.field + member->offset},
                  type->field.kind == CTF_OPTIONAL ? name : member->name);
    }
    writer->position.depth--;
}

bool ctf2_read_scope(struct ctf2_object *fragment, const char *key, enum ctf2_scope scope,
                     struct ctf2_stream *stream, bool is_sound) {
    struct ctf2_parser *parser = fragment->parser;
    const struct fxl_json *json = ctf2_optional(fragment, key);
    stream->scopes[scope] = (struct ctf2_target){0};
    if (!json) {
        return is_sound;
    }
    struct ctf2_type *type = ctf2_read_type(parser, json, 0);
    if (!type->is_broken && type->field.kind != CTF_STRUCTURE) {
        CTF2_REPORT(parser, SPECIAL_FIELD, json, "\"%s\" must be a structure", key);
        return false;
    }
    if (type->is_broken || !is_sound) {
        return false;
    }
    parser->schema->field_count += type->field.span;
    ctf2_within_limit(parser, parser->schema->field_count, "the number of fields", CTF_MAX_FIELDS);
    stream->scopes[scope] =
        (struct ctf2_target){type, ctf2_keep(parser, type->field.span, sizeof(struct ctf_field))};
    struct writer writer;
    writer.parser = parser;
    writer.stream = stream;
    writer.position.scopes = stream->scopes;
    writer.position.scope = scope;
    writer.position.depth = 0;
    writer.is_sound = true;
    write_out(&writer, stream->scopes[scope], NULL);
    return writer.is_sound;
}
