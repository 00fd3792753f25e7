/* Integers, floats, strings and enumerations (sections 4.1 and 4.2.5). */
#include <inttypes.h>
#include <string.h>

#include "ctf/tsdl/parser.h"

struct tsdl_type *tsdl_new_type(struct tsdl_parser *parser, enum ctf_kind kind) {
    struct tsdl_type *type = tsdl_scratch(parser, 1, sizeof *type);
    type->field = (struct ctf_field){.kind = kind, .span = 1, .alignment = 1};
    type->depth = 1;
    return type;
}

struct tsdl_type *tsdl_copy_type(struct tsdl_parser *parser, const struct tsdl_type *type) {
    return memcpy(tsdl_scratch(parser, 1, sizeof *type), type, sizeof *type);
}

const struct tsdl_type *tsdl_broken_type(struct tsdl_parser *parser) {
    struct tsdl_type *type = tsdl_new_type(parser, CTF_INTEGER);
    type->is_broken = true;
    return type;
}

/* What integers and floats share. Returns false for any other attribute. */
static bool read_placement(struct tsdl_parser *parser, const struct tsdl_attribute *attribute,
                           struct tsdl_type *type) {
    const char *word = attribute->value.text;
    if (tsdl_is(attribute, "align")) {
        type->is_broken |= !tsdl_alignment(parser, attribute, &type->field.alignment);
    } else if (!tsdl_is(attribute, "byte_order")) {
        return false;
    } else if (!tsdl_one_of(parser, attribute, "native network be le",
                            "native, network, be or le")) {
        type->is_broken = true;
    } else if (strcmp(word, "native") != 0) {
        type->byte_order = strcmp(word, "le") == 0 ? TSDL_LITTLE : TSDL_BIG;
    }
    return true;
}

static bool read_encoding(struct tsdl_parser *parser, const struct tsdl_attribute *attribute) {
    return tsdl_one_of(parser, attribute, "none UTF8 utf8 ASCII ascii", "none, UTF8 or ASCII") &&
           strcmp(attribute->value.text, "none") != 0;
}

static void read_clock(struct tsdl_parser *parser, const struct tsdl_attribute *attribute,
                       struct tsdl_type *type) {
    static const char prefix[] = "clock.";
    const char *path = attribute->value.text;
    const char *name = strncmp(path, prefix, strlen(prefix)) == 0 ? path + strlen(prefix) : "";
    size_t length = strcspn(name, ".");
    bool well_formed = strcmp(name + length, ".value") == 0;
    if (!well_formed || attribute->value.kind != TSDL_WORD) {
        tsdl_wrong_value(parser, attribute, "clock.NAME.value, without quotes");
    }
    if (well_formed) {
        type->clock = memcpy(tsdl_scratch(parser, length + 1, 1), name, length);
        type->clock_spot = attribute->value.spot;
    }
}

static void require(struct tsdl_parser *parser, struct tsdl_type *type, struct tsdl_spot spot,
                    uint32_t value, const char *message) {
    if (value == 0 && !type->is_broken) {
        TSDL_REPORT(parser, MISSING_ATTRIBUTE, spot, "%s", message);
        type->is_broken = true;
    }
}

const struct tsdl_type *tsdl_integer(struct tsdl_parser *parser, struct tsdl_spot spot) {
    struct tsdl_type *type = tsdl_new_type(parser, CTF_INTEGER);
    struct ctf_field *field = &type->field;
    field->alignment = 0;
    tsdl_open_scope(parser, false);
    for (struct tsdl_attribute attribute; tsdl_next_attribute(parser, &attribute);) {
        if (tsdl_is(&attribute, "size")) {
            type->is_broken |= !tsdl_size(parser, &attribute, &field->bits);
        } else if (tsdl_is(&attribute, "signed")) {
            type->is_broken |= !tsdl_boolean(parser, &attribute, &field->is_signed);
        } else if (tsdl_is(&attribute, "base")) {
            tsdl_one_of(parser, &attribute,
                        "10 16 8 2 decimal dec d i u hexadecimal hex x X p octal oct o binary b",
                        "2, 8, 10, 16 or a name for one of them");
            field->is_hexadecimal = attribute.value.magnitude == 16 ||
                                    tsdl_is_among(attribute.value.text, "hexadecimal hex x X p");
        } else if (tsdl_is(&attribute, "encoding")) {
            field->is_character = read_encoding(parser, &attribute);
        } else if (tsdl_is(&attribute, "map")) {
            read_clock(parser, &attribute, type);
        } else if (!read_placement(parser, &attribute, type)) {
            tsdl_unknown_attribute(parser, &attribute, "an integer");
        }
    }
    require(parser, type, spot, field->bits, "this integer has no size");
    field->is_character &= field->bits == 8;
    if (field->alignment == 0) {
        field->alignment = field->bits % 8 == 0 ? 8 : 1;
    }
    return type;
}

const struct tsdl_type *tsdl_float(struct tsdl_parser *parser, struct tsdl_spot spot) {
    struct tsdl_type *type = tsdl_new_type(parser, CTF_FLOAT);
    struct ctf_field *field = &type->field;
    uint32_t mantissa_bits = 0;
    field->alignment = 8;
    tsdl_open_scope(parser, false);
    for (struct tsdl_attribute attribute; tsdl_next_attribute(parser, &attribute);) {
        if (tsdl_is(&attribute, "exp_dig")) {
            type->is_broken |= !tsdl_size(parser, &attribute, &field->exponent_bits);
        } else if (tsdl_is(&attribute, "mant_dig")) {
            type->is_broken |= !tsdl_size(parser, &attribute, &mantissa_bits);
        } else if (!read_placement(parser, &attribute, type)) {
            tsdl_unknown_attribute(parser, &attribute, "a float");
        }
    }
    require(parser, type, spot, field->exponent_bits, "this float has no exp_dig");
    require(parser, type, spot, mantissa_bits, "this float has no mant_dig");
    field->bits = field->exponent_bits + mantissa_bits;
    return type;
}

const struct tsdl_type *tsdl_string(struct tsdl_parser *parser) {
    struct tsdl_type *type = tsdl_new_type(parser, CTF_STRING);
    type->field.alignment = 8;
    type->field.is_character = true;
    if (parser->token.kind != '{') {
        return type;
    }
    tsdl_open_scope(parser, false);
    for (struct tsdl_attribute attribute; tsdl_next_attribute(parser, &attribute);) {
        if (tsdl_is(&attribute, "encoding")) {
            type->field.is_character = read_encoding(parser, &attribute);
        } else {
            tsdl_unknown_attribute(parser, &attribute, "a string");
        }
    }
    return type;
}

/* Turns a value into a key, unless the container cannot hold it. */
static bool read_bound(struct tsdl_parser *parser, const struct tsdl_type *type,
                       const struct tsdl_value *value, uint64_t *key) {
    if (value->kind != TSDL_NUMBER) {
        TSDL_REPORT(parser, ENUMERATION, value->spot, "the value %s is not a number",
                    TSDL_QUOTE(parser, value->text));
        return false;
    }
    bool is_signed = type->field.is_signed;
    uint32_t bits = type->field.bits < 64 ? type->field.bits : 64;
    uint64_t most = bits == 0 ? 0 : UINT64_MAX >> (64 - bits) >> is_signed;
    if (!type->is_broken &&
        ((value->negative && !is_signed) || value->magnitude - value->negative > most)) {
        TSDL_REPORT(parser, ENUMERATION, value->spot,
                    "%s%" PRIu64 " does not fit in %s integer of %" PRIu32 " bits",
                    value->negative ? "-" : "", value->magnitude,
                    is_signed ? "a signed" : "an unsigned", type->field.bits);
        return false;
    }
    *key = ctf_key(value->negative ? 0 - value->magnitude : value->magnitude, is_signed);
    return true;
}

/* `last` is the highest value of the entry before, or -1. Returns whether the range is sound. */
static bool read_range(struct tsdl_parser *parser, const struct tsdl_type *type,
                       struct tsdl_spot spot, struct tsdl_value *last, struct ctf_range *range) {
    struct tsdl_value low = *last;
    bool is_range = false;
    if (tsdl_accept(parser, '=')) {
        low = tsdl_value(parser);
        is_range = tsdl_accept(parser, TSDL_ELLIPSIS);
    } else if (!low.negative && low.magnitude == UINT64_MAX) {
        TSDL_REPORT(parser, ENUMERATION, spot, "this entry's value does not fit in 64 bits");
        return false;
    } else {
        low.kind = TSDL_NUMBER;
        low.spot = spot;
        low.magnitude = low.negative ? low.magnitude - 1 : low.magnitude + 1;
        low.negative &= low.magnitude != 0;
    }
    *last = is_range ? tsdl_value(parser) : low;
    if (!read_bound(parser, type, &low, &range->low) ||
        !read_bound(parser, type, last, &range->high)) {
        return false;
    }
    if (range->low > range->high) {
        TSDL_REPORT(parser, ENUMERATION, low.spot, "this range ends before it starts");
    }
    return range->low <= range->high;
}

static void keep_labels(struct tsdl_parser *parser, struct tsdl_type *type) {
    struct ctf_ranges *ranges = tsdl_keep(parser, 1, sizeof *ranges);
    ranges->items = tsdl_keep(parser, type->label_count, sizeof *ranges->items);
    ranges->is_signed = type->field.is_signed;
    for (const struct tsdl_label *label = type->labels; label; label = label->next) {
        ranges->items[ranges->count++] = label->range;
    }
    ctf_ranges_settle(ranges);
    type->field.ranges = ranges;
}

const struct tsdl_type *tsdl_enumerators(struct tsdl_parser *parser,
                                         const struct tsdl_type *container, struct tsdl_spot spot) {
    if (!container->is_broken && (container->field.kind != CTF_INTEGER || container->body)) {
        TSDL_REPORT(parser, ENUMERATION, spot, "the type of this enumeration is not an integer");
    }
    bool suitable = container->field.kind == CTF_INTEGER && !container->body;
    struct tsdl_type *type =
        tsdl_copy_type(parser, suitable ? container : tsdl_broken_type(parser));
    type->field.is_character = false;
    type->body = tsdl_open_scope(parser, false);
    if (parser->token.kind == '}') {
        TSDL_REPORT(parser, ENUMERATION, spot, "this enumeration has no entry");
    }
    struct tsdl_value last = {.magnitude = 1, .negative = true};
    while (!tsdl_close_scope(parser)) {
        struct tsdl_token name = parser->token;
        if (!tsdl_accept(parser, TSDL_STRING)) {
            tsdl_expect(parser, TSDL_WORD, "a label");
        }
        struct tsdl_label *label = tsdl_scratch(parser, 1, sizeof *label);
        tsdl_define(parser, type->body, TSDL_LABELS, name.text, label);
        if (read_range(parser, type, name.spot, &last, &label->range)) {
            label->range.label = tsdl_keep_text(parser, name.text);
            /* Of labels that start at one value, the first then stands for it. */
            label->range.option = (uint32_t)type->label_count++;
            label->next = type->labels;
            type->labels = label;
        }
        if (parser->token.kind != '}') {
            tsdl_expect(parser, ',', "\",\" or \"}\"");
        }
    }
    keep_labels(parser, type);
    return type;
}
