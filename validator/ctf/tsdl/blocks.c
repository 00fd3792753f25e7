/* The blocks at the root of the metadata (sections 7.4 and 8). */
#include <inttypes.h>
#include <string.h>

#include "core/array.h"
#include "ctf/clock.h"
#include "ctf/tsdl/parser.h"

static struct tsdl_block *new_block(struct tsdl_parser *parser, struct tsdl_spot spot) {
    struct tsdl_block *block = tsdl_scratch(parser, 1, sizeof *block);
    block->spot = spot;
    block->name = "";
    parser->latest_block = block;
    return block;
}

static void add_block(struct tsdl_blocks *blocks, struct tsdl_block *block) {
    block->next = blocks->latest;
    blocks->latest = block;
    blocks->count++;
}

static void set_root(struct tsdl_parser *parser, struct tsdl_block *block, enum tsdl_root root,
                     const struct tsdl_attribute *attribute) {
    const struct tsdl_type *type = attribute->type;
    if (type && type->field.kind == CTF_STRUCTURE) {
        block->roots[root] = type;
        return;
    }
    if (!type || !type->is_broken) {
        TSDL_REPORT(parser, SPECIAL_FIELD, attribute->value.spot,
                    "%s must be a structure, assigned with \":=\"",
                    TSDL_QUOTE(parser, attribute->name));
    }
    block->is_in_doubt = true;
}

static void read_byte_order(struct tsdl_parser *parser, const struct tsdl_attribute *attribute) {
    if (!tsdl_one_of(parser, attribute, "be le", "be or le")) {
        parser->unusable = true;
        return;
    }
    bool big_endian = strcmp(attribute->value.text, "be") == 0;
    parser->byte_order = big_endian ? TSDL_BIG : TSDL_LITTLE;
    if (parser->source->piece_count > 0 && parser->source->big_endian != big_endian) {
        TSDL_REPORT(parser, METADATA_PACKET, attribute->value.spot,
                    "the trace is %s-endian, but the packets of its metadata are not",
                    big_endian ? "big" : "little");
    }
}

static void read_trace_uuid(struct tsdl_parser *parser, const struct tsdl_attribute *attribute) {
    struct ctf_schema *schema = parser->schema;
    schema->has_uuid = tsdl_uuid(parser, attribute, schema->uuid);
    if (schema->has_uuid && parser->source->piece_count > 0 &&
        memcmp(schema->uuid, parser->source->uuid, CTF_UUID_BYTES) != 0) {
        TSDL_REPORT(parser, METADATA_PACKET, attribute->value.spot,
                    "the packets of the metadata have another UUID than the trace");
    }
}

static void read_trace(struct tsdl_parser *parser, struct tsdl_spot spot) {
    struct tsdl_block *block = new_block(parser, spot);
    uint64_t major = 1;
    uint64_t minor = 8;
    bool has_major = false;
    bool has_minor = false;
    bool version_is_read = true;
    bool has_byte_order = false;
    for (struct tsdl_attribute attribute; tsdl_next_attribute(parser, &attribute);) {
        if (tsdl_is(&attribute, "major") || tsdl_is(&attribute, "minor")) {
            has_major |= tsdl_is(&attribute, "major");
            has_minor |= tsdl_is(&attribute, "minor");
            version_is_read &= tsdl_unsigned(parser, &attribute, 0,
                                             tsdl_is(&attribute, "major") ? &major : &minor);
        } else if (tsdl_is(&attribute, "uuid")) {
            read_trace_uuid(parser, &attribute);
        } else if (tsdl_is(&attribute, "byte_order")) {
            has_byte_order = true;
            read_byte_order(parser, &attribute);
        } else if (tsdl_is(&attribute, "packet.header")) {
            set_root(parser, block, TSDL_PACKET_HEADER, &attribute);
        } else {
            tsdl_unknown_attribute(parser, &attribute, "the trace");
        }
    }
    if (parser->trace) {
        TSDL_REPORT(parser, REDEFINITION, spot, "there is already a trace block, in line %" PRIu32,
                    parser->trace->spot.line);
        parser->unusable = true;
        return;
    }
    parser->trace = block;
    if (!has_byte_order) {
        TSDL_REPORT(parser, MISSING_ATTRIBUTE, spot, "the trace has no byte_order");
        parser->unusable = true;
    }
    if (!has_major || !has_minor) {
        const char *one = has_major ? "minor is" : "major is";
        TSDL_REPORT(parser, VERSION, spot, "%s missing; the trace is read as version 1.8",
                    has_major || has_minor ? one : "major and minor are");
    } else if (version_is_read && (major != 1 || minor != 8)) {
        TSDL_REPORT(parser, VERSION, spot,
                    "major and minor give version %" PRIu64 ".%" PRIu64 "; it is read as 1.8",
                    major, minor);
    }
}

static void read_stream(struct tsdl_parser *parser, struct tsdl_spot spot) {
    struct tsdl_block *block = new_block(parser, spot);
    for (struct tsdl_attribute attribute; tsdl_next_attribute(parser, &attribute);) {
        if (tsdl_is(&attribute, "id")) {
            block->has_id = true;
            block->has_wrong_id |= !tsdl_unsigned(parser, &attribute, 0, &block->id);
        } else if (tsdl_is(&attribute, "packet.context")) {
            set_root(parser, block, TSDL_PACKET_CONTEXT, &attribute);
        } else if (tsdl_is(&attribute, "event.header")) {
            set_root(parser, block, TSDL_EVENT_HEADER, &attribute);
        } else if (tsdl_is(&attribute, "event.context")) {
            set_root(parser, block, TSDL_STREAM_CONTEXT, &attribute);
        } else {
            tsdl_unknown_attribute(parser, &attribute, "a stream");
        }
    }
    add_block(&parser->streams, block);
}

static void read_event(struct tsdl_parser *parser, struct tsdl_spot spot) {
    struct tsdl_block *block = new_block(parser, spot);
    bool has_name = false;
    for (struct tsdl_attribute attribute; tsdl_next_attribute(parser, &attribute);) {
        if (tsdl_is(&attribute, "name")) {
            has_name = true;
            tsdl_text(parser, &attribute, &block->name);
        } else if (tsdl_is(&attribute, "id")) {
            block->has_id = true;
            block->has_wrong_id |= !tsdl_unsigned(parser, &attribute, 0, &block->id);
        } else if (tsdl_is(&attribute, "stream_id")) {
            block->has_stream_id = true;
            block->has_wrong_id |= !tsdl_unsigned(parser, &attribute, 0, &block->stream_id);
        } else if (tsdl_is(&attribute, "loglevel")) {
            tsdl_signed(parser, &attribute, &(int64_t){0});
        } else if (tsdl_is(&attribute, "model.emf.uri")) {
            tsdl_text(parser, &attribute, &(const char *){NULL});
        } else if (tsdl_is(&attribute, "context")) {
            set_root(parser, block, TSDL_EVENT_CONTEXT, &attribute);
        } else if (tsdl_is(&attribute, "fields")) {
            set_root(parser, block, TSDL_PAYLOAD, &attribute);
        } else {
            tsdl_unknown_attribute(parser, &attribute, "an event");
        }
    }
    if (!has_name) {
        TSDL_REPORT(parser, MISSING_ATTRIBUTE, spot, "this event has no name");
    }
    add_block(&parser->events, block);
}

/* Moves the whole seconds of an offset in cycles over, stopping at the ends of 64 bits. */
static void add_cycles(struct ctf_clock *clock, const struct tsdl_value *cycles) {
    uint64_t seconds = cycles->magnitude / clock->frequency;
    clock->offset_cycles = cycles->magnitude % clock->frequency;
    uint64_t key = ctf_key((uint64_t)clock->offset_seconds, true);
    if (!cycles->negative) {
        key = seconds > UINT64_MAX - key ? UINT64_MAX : key + seconds;
    } else {
        if (clock->offset_cycles > 0) {
            seconds++;
            clock->offset_cycles = clock->frequency - clock->offset_cycles;
        }
        key = seconds > key ? 0 : key - seconds;
    }
    clock->offset_seconds = (int64_t)ctf_key(key, true);
}

static void read_clock(struct tsdl_parser *parser, struct tsdl_spot spot) {
    struct ctf_clock *clock = tsdl_keep(parser, 1, sizeof *clock);
    clock->frequency = 1000000000;
    struct tsdl_value cycles = {0};
    const char *name = NULL;
    for (struct tsdl_attribute attribute; tsdl_next_attribute(parser, &attribute);) {
        if (tsdl_is(&attribute, "name")) {
            name = "";
            tsdl_text(parser, &attribute, &name);
        } else if (tsdl_is(&attribute, "freq")) {
            tsdl_unsigned(parser, &attribute, 1, &clock->frequency);
        } else if (tsdl_is(&attribute, "offset_s")) {
            tsdl_signed(parser, &attribute, &clock->offset_seconds);
        } else if (tsdl_is(&attribute, "offset")) {
            cycles = attribute.value;
            if (cycles.kind != TSDL_NUMBER) {
                tsdl_wrong_value(parser, &attribute, "a number");
            }
        } else if (tsdl_is(&attribute, "precision")) {
            tsdl_unsigned(parser, &attribute, 0, &(uint64_t){0});
        } else if (tsdl_is(&attribute, "uuid")) {
            tsdl_uuid(parser, &attribute, (uint8_t[CTF_UUID_BYTES]){0});
        } else if (tsdl_is(&attribute, "description")) {
            tsdl_text(parser, &attribute, &(const char *){NULL});
        } else if (tsdl_is(&attribute, "absolute")) {
            tsdl_boolean(parser, &attribute, &(bool){false});
        } else {
            tsdl_unknown_attribute(parser, &attribute, "a clock");
        }
    }
    add_cycles(clock, &cycles);
    struct fxl_text message = {0};
    if (ctf_drop_wild_offset(clock, &message)) {
        TSDL_REPORT(parser, CLOCK_OFFSET, spot, "%s", message.data);
    }
    if (!name) {
        TSDL_REPORT(parser, MISSING_ATTRIBUTE, spot, "this clock has no name");
    } else if (!tsdl_define(parser, NULL, TSDL_CLOCKS, name, clock)) {
        TSDL_REPORT(parser, REDEFINITION, spot, "there is already a clock %s",
                    TSDL_QUOTE(parser, name));
        return;
    }
    parser->default_clock = clock;
    parser->clock_count++;
}

static void read_environment(struct tsdl_parser *parser, struct tsdl_spot spot) {
    (void)spot;
    for (struct tsdl_attribute attribute; tsdl_next_attribute(parser, &attribute);) {
        const struct tsdl_value *value = &attribute.value;
        if (attribute.type) {
            tsdl_wrong_value(parser, &attribute, "a number or a string");
            continue;
        }
        struct ctf_setting *setting = tsdl_keep(parser, 1, sizeof *setting);
        setting->name = tsdl_keep_text(parser, attribute.name);
        setting->text = value->kind == TSDL_NUMBER ? NULL : tsdl_keep_text(parser, value->text);
        setting->number = (int64_t)(value->negative ? 0 - value->magnitude : value->magnitude);
        setting->next = parser->schema->environment;
        parser->schema->environment = setting;
        tsdl_define(parser, NULL, TSDL_SETTINGS, setting->name, setting);
    }
}

static void read_callsite(struct tsdl_parser *parser, struct tsdl_spot spot) {
    (void)spot;
    for (struct tsdl_attribute attribute; tsdl_next_attribute(parser, &attribute);) {
        if (tsdl_is_among(attribute.name, "name func file")) {
            tsdl_text(parser, &attribute, &(const char *){NULL});
        } else if (tsdl_is_among(attribute.name, "line ip")) {
            tsdl_unsigned(parser, &attribute, 0, &(uint64_t){0});
        } else {
            tsdl_unknown_attribute(parser, &attribute, "a call site");
        }
    }
}

bool tsdl_block(struct tsdl_parser *parser) {
    static const struct {
        const char *keyword;
        void (*read)(struct tsdl_parser *parser, struct tsdl_spot spot);
    } kinds[] = {{"event", read_event}, {"stream", read_stream},   {"trace", read_trace},
                 {"clock", read_clock}, {"env", read_environment}, {"callsite", read_callsite}};
    struct tsdl_spot spot = parser->token.spot;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (tsdl_accept_word(parser, kinds[i].keyword)) {
            tsdl_open_scope(parser, false);
            kinds[i].read(parser, spot);
            parser->block_is_read = true;
            tsdl_expect(parser, ';', "\";\"");
            return true;
        }
    }
    return false;
}
