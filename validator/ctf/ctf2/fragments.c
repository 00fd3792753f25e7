/* The six types of fragment. Each may use only what those before it declare. */
#include <inttypes.h>
#include <stdio.h>

#include "ctf/clock.h"
#include "ctf/ctf2/parser.h"

const struct ctf_clock ctf2_unknown_clock = {.frequency = 1000000000};

/* The trace class comes before the data stream classes, so a fragment there may have been it. */
void ctf2_lose_fragment(struct ctf2_parser *parser) {
    parser->has_lost_fragment = true;
    parser->may_lack_trace_class |=
        parser->fragment_count > 0 && parser->trace_class.line == 0 && parser->streams.count == 0;
    parser->has_lost_class |= parser->fragment_count > 0;
}

/* A fragment that only repeats the earlier one at `mark` puts nothing in doubt. */
static bool differs_from(const struct ctf2_object *fragment, struct ctf2_mark mark) {
    const struct ctf2_parser *parser = fragment->parser;
    const char *text = parser->source->text;
    return memcmp(text + mark.offset, text + parser->fragment.offset,
                  fragment->json->place.offset + fragment->json->length) != 0;
}

/* Gives the name, or NULL. */
static const struct fxl_json *read_identity(struct ctf2_object *object) {
    ctf2_optional_as(object, "namespace", FXL_JSON_STRING);
    ctf2_optional_as(object, "uid", FXL_JSON_STRING);
    return ctf2_optional_as(object, "name", FXL_JSON_STRING);
}

static bool read_uuid(struct ctf2_parser *parser, const struct fxl_json *json, uint8_t *uuid) {
    if (json->type != FXL_JSON_ARRAY || json->count != CTF_UUID_BYTES) {
        ctf2_wrong_value(parser, json, "an array of 16 bytes");
        return false;
    }
    FXL_JSON_FOR_EACH (item, json) {
        struct ctf2_integer byte;
        if (!ctf2_integer(parser, item, &byte)) {
            return false;
        }
        if (byte.bits > UINT8_MAX) {
            ctf2_wrong_value(parser, item, "from 0 to 255");
            return false;
        }
        *uuid++ = (uint8_t)byte.bits;
    }
    return true;
}

static void read_preamble(struct ctf2_object *object) {
    struct ctf2_parser *parser = object->parser;
    struct ctf_schema *schema = parser->schema;
    const struct fxl_json *extension = ctf2_first_extension(object);
    if (extension) {
        ctf2_give_up(parser, "the trace needs the extension %s of %s, which is not supported",
                     CTF2_QUOTE(parser, extension->key),
                     CTF2_QUOTE(parser, extension->parent->key));
    }
    if (parser->fragment_count > 0) {
        CTF2_REPORT(parser, FRAGMENT_ORDER, object->json, "only the first fragment is a preamble");
        return;
    }
    const struct fxl_json *version = ctf2_required(object, "version");
    if (version && (version->type != FXL_JSON_NUMBER || strcmp(version->text, "2") != 0)) {
        ctf2_wrong_value(parser, version, "2");
        parser->unusable = true;
    }
    const struct fxl_json *uuid = ctf2_optional(object, "uuid");
    schema->has_uuid = uuid && read_uuid(parser, uuid, schema->uuid);
    parser->has_read_uuid = !uuid || schema->has_uuid;
    if (schema->has_uuid && parser->source->piece_count > 0 &&
        memcmp(schema->uuid, parser->source->uuid, CTF_UUID_BYTES) != 0) {
        CTF2_REPORT(parser, METADATA_PACKET, uuid,
                    "the packets of the metadata have another UUID than the preamble");
    }
    ctf2_optional_as(object, "attributes", FXL_JSON_OBJECT);
    ctf2_close(object);
}

static void read_alias(struct ctf2_object *object) {
    struct ctf2_parser *parser = object->parser;
    const struct fxl_json *name = ctf2_required_as(object, "name", FXL_JSON_STRING);
    struct ctf2_type *type = ctf2_read_type(parser, ctf2_required(object, "field-class"), 0);
    bool is_sound = ctf2_close_extensible(object);
    if (!name) {
        parser->has_lost_fragment = true;
        return;
    }
    struct ctf2_alias *alias =
        ctf2_entry(parser, &parser->aliases, (uintptr_t)ctf2_name(parser, name), 0);
    if (alias->type) {
        CTF2_REPORT(parser, REDEFINITION, name, "there is already an alias %s, in line %" PRIu32,
                    CTF2_QUOTE(parser, name->text), alias->mark.line);
        is_sound = !differs_from(object, alias->mark);
    } else {
        *alias = (struct ctf2_alias){type, parser->fragment};
    }
    alias->type = is_sound ? alias->type : ctf2_read_type(parser, NULL, 0);
}

static void read_environment(struct ctf2_parser *parser, const struct fxl_json *environment) {
    FXL_JSON_FOR_EACH (json, environment) {
        struct ctf2_integer number = {0};
        bool is_text = json->type == FXL_JSON_STRING;
        if (!is_text && json->type != FXL_JSON_NUMBER) {
            ctf2_wrong_value(parser, json, "an integer or a string");
        } else if (is_text || ctf2_integer(parser, json, &number)) {
            struct ctf_setting *setting = ctf2_keep(parser, 1, sizeof *setting);
            setting->next = parser->schema->environment;
            setting->name = ctf2_keep_text(parser, json->key);
            setting->text = is_text ? ctf2_keep_text(parser, json->text) : NULL;
            setting->number = (int64_t)number.bits;
            parser->schema->environment = setting;
        }
    }
}

static void read_trace(struct ctf2_object *object) {
    struct ctf2_parser *parser = object->parser;
    if (parser->trace_class.line > 0) {
        CTF2_REPORT(parser, REDEFINITION, object->json,
                    "there is already a trace class, in line %" PRIu32, parser->trace_class.line);
        parser->unusable |= differs_from(object, parser->trace_class);
        return;
    }
    if (parser->streams.count > 0) {
        CTF2_REPORT(parser, FRAGMENT_ORDER, object->json,
                    "the trace class comes after a data stream class");
    }
    parser->trace_class = parser->fragment;
    parser->may_lack_trace_class = false;
    read_identity(object);
    const struct fxl_json *environment = ctf2_optional_as(object, "environment", FXL_JSON_OBJECT);
    if (environment) {
        read_environment(parser, environment);
    }
    struct ctf2_stream none = {0};
    parser->unusable |=
        !ctf2_read_scope(object, "packet-header-field-class", CTF2_PACKET_HEADER, &none, true);
    parser->packet_header = none.scopes[CTF2_PACKET_HEADER];
    parser->unusable |= !ctf2_close_extensible(object);
}

static void read_offset(struct ctf2_parser *parser, const struct fxl_json *json, bool has_frequency,
                        struct ctf_clock *clock) {
    struct ctf2_object object;
    if (!ctf2_open(parser, json, &object)) {
        return;
    }
    const struct fxl_json *seconds = ctf2_optional(&object, "seconds");
    struct ctf2_integer integer = {0};
    if (ctf2_integer(parser, seconds, &integer) && !integer.is_negative &&
        integer.bits > INT64_MAX) {
        ctf2_wrong_value(parser, seconds, "less than 2^63");
    } else {
        clock->offset_seconds = (int64_t)integer.bits;
    }
    const struct fxl_json *cycles = ctf2_optional(&object, "cycles");
    uint64_t count = 0;
    if (ctf2_unsigned(parser, cycles, &count) && count >= clock->frequency && has_frequency) {
        ctf2_wrong_value(parser, cycles, "less than the frequency");
    }
    uint64_t key = ctf_key((uint64_t)clock->offset_seconds, true);
    uint64_t whole = count / clock->frequency;
    clock->offset_seconds =
        (int64_t)ctf_key(whole > UINT64_MAX - key ? UINT64_MAX : key + whole, true);
    clock->offset_cycles = count % clock->frequency;
    ctf2_close(&object);
    struct fxl_text message = {0};
    if (ctf_drop_wild_offset(clock, &message)) {
        CTF2_REPORT(parser, CLOCK_OFFSET, json, "%s", message.data);
    }
}

/* One text for the values of these keys, which differs if they do. */
static const char *join(struct ctf2_parser *parser, const struct fxl_json *object,
                        const char *const *keys) {
    size_t size = 1;
    for (const char *const *key = keys; *key; key++) {
        const struct fxl_json *part = fxl_json_get(object, *key);
        size += strlen(*key) + 1 + (fxl_json_is(part, FXL_JSON_STRING) ? part->length : 0);
    }
    char *text = ctf2_keep(parser, size, 1);
    for (size_t length = 0; *keys; keys++) {
        const struct fxl_json *part = fxl_json_get(object, *keys);
        /* No UTF-8 has the byte 0xff. */
        length += (size_t)snprintf(text + length, size - length, "%s\xff%s", *keys,
                                   fxl_json_is(part, FXL_JSON_STRING) ? part->text : "");
    }
    return text;
}

/* A clock without an origin can be compared only with itself. */
static const char *read_origin(struct ctf2_object *clock) {
    static const char *const identity[] = {"id", "namespace", "name", "uid", NULL};
    struct ctf2_parser *parser = clock->parser;
    const struct fxl_json *json = ctf2_optional(clock, "origin");
    struct ctf2_object object;
    if (fxl_json_is(json, FXL_JSON_OBJECT) && ctf2_open(parser, json, &object)) {
        ctf2_optional_as(&object, "namespace", FXL_JSON_STRING);
        ctf2_required_as(&object, "name", FXL_JSON_STRING);
        ctf2_required_as(&object, "uid", FXL_JSON_STRING);
        ctf2_close(&object);
        return join(parser, json, identity + 1);
    }
    if (fxl_json_equals(json, "unix-epoch")) {
        return NULL;
    }
    if (json) {
        ctf2_wrong_value(parser, json, "\"unix-epoch\" or an object");
    }
    return join(parser, clock->json, identity);
}

static void read_clock(struct ctf2_object *object) {
    struct ctf2_parser *parser = object->parser;
    struct ctf_clock *clock = ctf2_keep(parser, 1, sizeof *clock);
    *clock = ctf2_unknown_clock;
    const struct fxl_json *id = ctf2_required_as(object, "id", FXL_JSON_STRING);
    read_identity(object);
    bool has_frequency =
        ctf2_positive(parser, ctf2_required(object, "frequency"), &clock->frequency);
    read_offset(parser, ctf2_optional(object, "offset-from-origin"), has_frequency, clock);
    clock->origin = read_origin(object);
    ctf2_unsigned(parser, ctf2_optional(object, "precision"), &(uint64_t){0});
    ctf2_unsigned(parser, ctf2_optional(object, "accuracy"), &(uint64_t){0});
    ctf2_optional_as(object, "description", FXL_JSON_STRING);
    ctf2_close_extensible(object);
    if (!id) {
        parser->has_lost_fragment = true;
        return;
    }
    struct ctf_clock **entry =
        ctf2_entry(parser, &parser->clocks, (uintptr_t)ctf2_name(parser, id), 0);
    if (*entry) {
        CTF2_REPORT(parser, REDEFINITION, id, "there is already a clock class %s",
                    CTF2_QUOTE(parser, id->text));
    }
    *entry = *entry ? *entry : clock;
}

/* NULL if the stream names none. */
static const struct ctf_clock *find_clock(struct ctf2_object *object) {
    struct ctf2_parser *parser = object->parser;
    const struct fxl_json *id = ctf2_optional(object, "default-clock-class-id");
    if (!ctf2_as(parser, id, FXL_JSON_STRING)) {
        return id ? &ctf2_unknown_clock : NULL;
    }
    struct ctf_clock **clock = fxl_map_find(&parser->clocks, (uintptr_t)ctf2_name(parser, id), 0);
    if (!clock && !parser->has_lost_fragment) {
        CTF2_REPORT(parser, UNDEFINED_NAME, id, "no earlier fragment declares the clock class %s",
                    CTF2_QUOTE(parser, id->text));
    }
    return clock ? *clock : &ctf2_unknown_clock;
}

/* An id that is left out is 0, and then `json` is the fragment. False if it is wrong. */
static bool read_id(struct ctf2_object *object, const char *key, uint64_t *id,
                    const struct fxl_json **json) {
    const struct fxl_json *given = ctf2_optional(object, key);
    *json = given ? given : object->json;
    bool is_known = !given || ctf2_unsigned(object->parser, given, id);
    object->parser->has_lost_class |= !is_known;
    return is_known;
}

static void read_stream(struct ctf2_object *object) {
    struct ctf2_parser *parser = object->parser;
    struct ctf2_stream stream = {.scopes[CTF2_PACKET_HEADER] = parser->packet_header,
                                 .mark = parser->fragment};
    const struct fxl_json *id = NULL;
    bool has_id = read_id(object, "id", &stream.class.id, &id);
    read_identity(object);
    stream.clock = find_clock(object);
    parser->unusable |= parser->may_lack_trace_class;
    bool is_sound = ctf2_read_scope(object, "packet-context-field-class", CTF2_PACKET_CONTEXT,
                                    &stream, !parser->unusable);
    is_sound = ctf2_read_scope(object, "event-record-header-field-class", CTF2_EVENT_HEADER,
                               &stream, is_sound);
    is_sound = ctf2_read_scope(object, "event-record-common-context-field-class",
                               CTF2_COMMON_CONTEXT, &stream, is_sound);
    stream.is_broken = !ctf2_close_extensible(object) || !is_sound;
    stream.class.packet_context = stream.scopes[CTF2_PACKET_CONTEXT].field;
    stream.class.event_header = stream.scopes[CTF2_EVENT_HEADER].field;
    stream.class.event_context = stream.scopes[CTF2_COMMON_CONTEXT].field;
    if (!has_id) {
        parser->has_lost_fragment = true;
        return;
    }
    struct ctf2_stream *entry = ctf2_entry(parser, &parser->streams, stream.class.id, 0);
    if (entry->mark.line > 0) {
        CTF2_REPORT(parser, REDEFINITION, id,
                    "the data stream class in line %" PRIu32 " already has id %" PRIu64,
                    entry->mark.line, stream.class.id);
        entry->is_broken |= differs_from(object, entry->mark);
    } else {
        *entry = stream;
    }
}

/* NULL if there is none. */
static struct ctf2_stream *find_stream(struct ctf2_object *object) {
    struct ctf2_parser *parser = object->parser;
    uint64_t id = 0;
    const struct fxl_json *json = NULL;
    if (!read_id(object, "data-stream-class-id", &id, &json)) {
        return NULL;
    }
    struct ctf2_stream *stream = fxl_map_find(&parser->streams, id, 0);
    if (!stream && !parser->has_lost_fragment) {
        CTF2_REPORT(parser, UNDEFINED_NAME, json,
                    "no earlier fragment declares the data stream class %" PRIu64, id);
    }
    return stream;
}

static const char *name_event(struct ctf2_parser *parser, const struct fxl_json *name,
                              uint64_t id) {
    if (name) {
        return ctf2_name(parser, name);
    }
    char text[32];
    snprintf(text, sizeof text, "(event %" PRIu64 ")", id);
    return ctf2_keep_text(parser, text);
}

static void read_event(struct ctf2_object *object) {
    struct ctf2_parser *parser = object->parser;
    struct ctf2_event event = {.mark = parser->fragment};
    const struct fxl_json *id = NULL;
    bool has_id = read_id(object, "id", &event.class.id, &id);
    event.class.name = name_event(parser, read_identity(object), event.class.id);
    struct ctf2_stream none = {.is_broken = true};
    struct ctf2_stream *stream = find_stream(object);
    stream = stream ? stream : &none;
    bool is_sound = ctf2_read_scope(object, "specific-context-field-class", CTF2_SPECIFIC_CONTEXT,
                                    stream, !stream->is_broken);
    is_sound = ctf2_read_scope(object, "payload-field-class", CTF2_PAYLOAD, stream, is_sound);
    event.is_broken = !ctf2_close_extensible(object) || !is_sound;
    event.class.context = stream->scopes[CTF2_SPECIFIC_CONTEXT].field;
    event.class.payload = stream->scopes[CTF2_PAYLOAD].field;
    if (!has_id || stream == &none) {
        return;
    }
    struct ctf2_event *entry =
        ctf2_entry(parser, &parser->events, stream->class.id, event.class.id);
    if (entry->mark.line > 0) {
        CTF2_REPORT(parser, REDEFINITION, id,
                    "the event record class in line %" PRIu32 " already has id %" PRIu64,
                    entry->mark.line, event.class.id);
        entry->is_broken |= differs_from(object, entry->mark);
    } else {
        *entry = event;
        stream->class.event_count++;
    }
}

void ctf2_read_fragment(struct ctf2_parser *parser, const struct fxl_json *json) {
    static const char *const types[] = {"preamble",    "field-class-alias", "trace-class",
                                        "clock-class", "data-stream-class", "event-record-class",
                                        NULL};
    static void (*const readers[])(struct ctf2_object *) = {read_preamble, read_alias,  read_trace,
                                                            read_clock,    read_stream, read_event};
    struct ctf2_object object;
    size_t type = 0;
    if (!ctf2_open(parser, json, &object) ||
        !ctf2_one_of(parser, ctf2_required(&object, "type"), types, &type)) {
        ctf2_lose_fragment(parser);
        return;
    }
    if (parser->fragment_count == 0 && readers[type] != read_preamble) {
        CTF2_REPORT(parser, FRAGMENT_ORDER, json, "the first fragment must be the preamble");
    }
    readers[type](&object);
}
