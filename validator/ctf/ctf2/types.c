/* Field classes. A string or a blob with a length becomes an array or a sequence of bytes. */
#include <inttypes.h>

#include "core/array.h"
#include "ctf/ctf2/parser.h"

/* One field class while it is read. */
struct reading {
    struct ctf2_parser *parser;
    struct ctf2_object object;
    struct ctf2_type *type;
    struct ctf_field *field;
    uint32_t depth;
};

static struct ctf2_type *new_type(struct ctf2_parser *parser) {
    struct ctf2_type *type = ctf2_scratch(parser, 1, sizeof *type);
    type->field.span = 1;
    type->field.alignment = 1;
    type->depth = 1;
    return type;
}

/* These two read a property of the layout. If it is wrong, the type is broken. */
static size_t read_word(struct reading *self, const struct fxl_json *json, const char *const *words,
                        size_t otherwise) {
    self->type->is_broken |= json && !ctf2_one_of(self->parser, json, words, &otherwise);
    return otherwise;
}

static void read_alignment(struct reading *self, const char *key) {
    const struct fxl_json *json = ctf2_optional(&self->object, key);
    uint64_t alignment = 1;
    if (json && !ctf2_positive(self->parser, json, &alignment)) {
        self->type->is_broken = true;
    } else if ((alignment & (alignment - 1)) != 0) {
        ctf2_wrong_value(self->parser, json, "a power of two");
        self->type->is_broken = true;
    } else {
        ctf2_within_limit(self->parser, alignment, "an alignment", CTF_MAX_BITS);
        self->field->alignment = (uint32_t)alignment;
    }
}

static void read_bit_array(struct reading *self) {
    static const char *const byte_orders[] = {"little-endian", "big-endian", NULL};
    static const char *const bit_orders[] = {"first-to-last", "last-to-first", NULL};
    const struct fxl_json *length = ctf2_required(&self->object, "length");
    uint64_t bits = 0;
    self->type->is_broken |= !ctf2_positive(self->parser, length, &bits);
    if (bits > 64) {
        CTF2_REPORT(self->parser, WIDE_NUMBER, length,
                    "the field has %" PRIu64 " bits, and other readers take at most 64", bits);
        self->type->is_broken |= bits > CTF_MAX_BITS;
    }
    self->field->bits = bits > CTF_MAX_BITS ? 0 : (uint32_t)bits;
    const struct fxl_json *byte_order = ctf2_required(&self->object, "byte-order");
    self->type->is_broken |= !byte_order;
    size_t order = read_word(self, byte_order, byte_orders, 0);
    self->field->big_endian = order == 1;
    self->field->is_reversed =
        read_word(self, ctf2_optional(&self->object, "bit-order"), bit_orders, order) != order;
    read_alignment(self, "alignment");
}

static void read_bit_map(struct reading *self) {
    read_bit_array(self);
    ctf2_read_flags(&self->object, self->field);
}

static void read_boolean(struct reading *self) {
    read_bit_array(self);
    self->field->is_boolean = true;
}

/* The formats of IEEE 754. One of more than 64 bits is only shown as bits. */
static void read_float(struct reading *self) {
    read_bit_array(self);
    uint32_t bits = self->field->bits;
    if (bits == 16 || bits == 32 || bits == 64) {
        self->field->exponent_bits = bits == 64 ? 11 : 2 + 3 * bits / 16;
    } else if (bits > 0 && (bits < 128 || bits % 32 != 0)) {
        ctf2_wrong_value(self->parser, fxl_json_get(self->object.json, "length"),
                         "16, 32, 64, or a multiple of 32 from 128 up");
        self->type->is_broken = true;
    }
}

static void read_integer(struct reading *self) {
    if (self->field->kind == CTF_VARIABLE) {
        self->field->alignment = 8;
    } else {
        read_bit_array(self);
    }
    self->type->is_integer = true;
    const struct fxl_json *json = ctf2_optional(&self->object, "preferred-display-base");
    uint64_t base = 10;
    if (ctf2_unsigned(self->parser, json, &base) && base != 2 && base != 8 && base != 10 &&
        base != 16) {
        ctf2_wrong_value(self->parser, json, "2, 8, 10 or 16");
    }
    self->field->is_hexadecimal = base == 16;
    ctf2_read_mappings(&self->object, self->field);
    if (!self->field->is_signed) {
        ctf2_read_roles(&self->object, self->type);
    }
}

static void read_signed(struct reading *self) {
    self->field->is_signed = true;
    read_integer(self);
}

static void make_room(struct reading *self, size_t count) {
    self->type->members = ctf2_scratch(self->parser, count, sizeof *self->type->members);
}

/* A variant or an optional field has no alignment of its own. */
static struct ctf2_member *nest(struct reading *self, struct ctf2_type *inner) {
    struct ctf2_type *type = self->type;
    struct ctf_field *field = self->field;
    ctf2_within_limit(self->parser, inner->depth + 1, "the nesting of types", CTF_MAX_DEPTH);
    ctf2_within_limit(self->parser, field->span + inner->field.span, "the number of fields",
                      CTF_MAX_FIELDS);
    struct ctf2_member *member = &type->members[type->member_count++];
    *member = (struct ctf2_member){.type = inner, .offset = field->span};
    type->is_broken |= inner->is_broken;
    type->depth = inner->depth >= type->depth ? inner->depth + 1 : type->depth;
    field->span += inner->field.span;
    if (field->kind != CTF_VARIANT && field->kind != CTF_OPTIONAL &&
        inner->field.alignment > field->alignment) {
        field->alignment = inner->field.alignment;
    }
    return member;
}

static void read_location(struct reading *self, const char *key) {
    self->type->location = ctf2_read_location(self->parser, ctf2_required(&self->object, key));
    self->type->is_broken |= !self->type->location;
}

static void read_length(struct reading *self) {
    if (self->field->kind == CTF_SEQUENCE) {
        read_location(self, "length-field-location");
    } else {
        self->type->is_broken |= !ctf2_unsigned(
            self->parser, ctf2_required(&self->object, "length"), &self->field->length);
    }
}

static void read_bytes(struct reading *self, bool are_characters) {
    struct ctf2_type *byte = new_type(self->parser);
    byte->field.bits = 8;
    byte->field.alignment = 8;
    byte->field.is_character = are_characters;
    self->type->is_bytes = true;
    make_room(self, 1);
    nest(self, byte);
    read_length(self);
}

static void read_string(struct reading *self) {
    static const char *const encodings[] = {"utf-8",    "utf-16be", "utf-16le",
                                            "utf-32be", "utf-32le", NULL};
    static const uint8_t code_units[] = {0, 2, 2, 4, 4};
    struct ctf_field *field = self->field;
    size_t encoding = read_word(self, ctf2_optional(&self->object, "encoding"), encodings, 0);
    field->code_unit = code_units[encoding];
    field->big_endian = encoding % 2 == 1;
    field->alignment = 8;
    if (field->kind == CTF_STRING) {
        field->is_character = true;
    } else {
        read_bytes(self, true);
    }
}

static void read_blob(struct reading *self) {
    self->field->is_blob = true;
    read_bytes(self, false);
    ctf2_optional_as(&self->object, "media-type", FXL_JSON_STRING);
    if (self->field->kind == CTF_ARRAY) {
        ctf2_read_roles(&self->object, self->type);
    }
}

/* NOLINTBEGIN(misc-no-recursion): ctf2_read_type holds the depth to CTF_MAX_DEPTH. */

static struct ctf2_member *read_inner(struct reading *self, struct ctf2_object *object,
                                      const char *key) {
    return nest(self, ctf2_read_type(self->parser, ctf2_required(object, key), self->depth + 1));
}

static void read_array(struct reading *self) {
    read_alignment(self, "minimum-alignment");
    read_length(self);
    make_room(self, 1);
    read_inner(self, &self->object, "element-field-class");
}

static void name_member(struct reading *self, struct ctf2_member *member,
                        const struct fxl_json *name) {
    struct ctf2_parser *parser = self->parser;
    member->name = ctf2_name(parser, name);
    struct ctf2_member **entry =
        ctf2_entry(parser, &parser->members, (uintptr_t)self->type, (uintptr_t)member->name);
    if (*entry) {
        CTF2_REPORT(parser, REDEFINITION, name, "there is already %s %s here",
                    self->field->kind == CTF_VARIANT ? "an option" : "a member",
                    CTF2_QUOTE(parser, member->name));
    }
    *entry = *entry ? *entry : member;
}

/* Of a structure, or the options of a variant. */
static void read_members(struct reading *self, const struct fxl_json *list) {
    struct ctf2_parser *parser = self->parser;
    struct ctf2_choices *choices = self->type->choices;
    make_room(self, list->count);
    FXL_JSON_FOR_EACH (json, list) {
        struct ctf2_object object;
        if (!ctf2_open(parser, json, &object)) {
            self->type->is_broken = true;
            continue;
        }
        const struct fxl_json *name = choices ? ctf2_optional_as(&object, "name", FXL_JSON_STRING)
                                              : ctf2_required_as(&object, "name", FXL_JSON_STRING);
        struct ctf2_member *member = read_inner(self, &object, "field-class");
        if (name) {
            name_member(self, member, name);
        }
        uint64_t faults = parser->faults;
        if (choices) {
            ctf2_add_choices(parser, choices, ctf2_required(&object, "selector-field-ranges"),
                             member->offset);
        }
        self->type->is_broken |= parser->faults > faults;
        self->type->is_broken |= !ctf2_close_extensible(&object);
    }
}

static void read_structure(struct reading *self) {
    read_alignment(self, "minimum-alignment");
    const struct fxl_json *list = ctf2_optional(&self->object, "member-classes");
    if (ctf2_as(self->parser, list, FXL_JSON_ARRAY)) {
        read_members(self, list);
    } else {
        self->type->is_broken |= list != NULL;
    }
}

static void read_variant(struct reading *self) {
    read_location(self, "selector-field-location");
    const struct fxl_json *list = ctf2_required_as(&self->object, "options", FXL_JSON_ARRAY);
    if (list && list->count == 0) {
        ctf2_wrong_value(self->parser, list, "an array of at least one option");
    }
    if (!list || list->count == 0) {
        self->type->is_broken = true;
        return;
    }
    size_t capacity = 0;
    FXL_JSON_FOR_EACH (option, list) {
        const struct fxl_json *set = fxl_json_get(option, "selector-field-ranges");
        capacity += set ? set->count : 0;
    }
    self->type->choices = ctf2_new_choices(self->parser, list, capacity);
    read_members(self, list);
}

static void read_optional(struct reading *self) {
    struct ctf2_parser *parser = self->parser;
    read_location(self, "selector-field-location");
    const struct fxl_json *set = ctf2_optional(&self->object, "selector-field-ranges");
    if (set) {
        uint64_t faults = parser->faults;
        self->type->choices = ctf2_new_choices(parser, set, set->count);
        ctf2_add_choices(parser, self->type->choices, set, 1);
        self->type->is_broken |= parser->faults > faults;
    }
    make_room(self, 1);
    read_inner(self, &self->object, "field-class");
}

static const struct field_class {
    const char *name;
    enum ctf_kind kind;
    void (*read)(struct reading *self);
} field_classes[] = {
    {"fixed-length-unsigned-integer", CTF_INTEGER, read_integer},
    {"fixed-length-signed-integer", CTF_INTEGER, read_signed},
    {"structure", CTF_STRUCTURE, read_structure},
    {"null-terminated-string", CTF_STRING, read_string},
    {"static-length-string", CTF_ARRAY, read_string},
    {"dynamic-length-string", CTF_SEQUENCE, read_string},
    {"static-length-array", CTF_ARRAY, read_array},
    {"dynamic-length-array", CTF_SEQUENCE, read_array},
    {"static-length-blob", CTF_ARRAY, read_blob},
    {"dynamic-length-blob", CTF_SEQUENCE, read_blob},
    {"fixed-length-bit-array", CTF_INTEGER, read_bit_array},
    {"fixed-length-bit-map", CTF_INTEGER, read_bit_map},
    {"fixed-length-boolean", CTF_INTEGER, read_boolean},
    {"fixed-length-floating-point-number", CTF_FLOAT, read_float},
    {"variable-length-unsigned-integer", CTF_VARIABLE, read_integer},
    {"variable-length-signed-integer", CTF_VARIABLE, read_signed},
    {"variant", CTF_VARIANT, read_variant},
    {"optional", CTF_OPTIONAL, read_optional},
};

/* False if it is of no type. */
static bool read_object(struct reading *self) {
    const struct fxl_json *name = ctf2_required(&self->object, "type");
    for (size_t i = 0; name && i < COUNT_OF(field_classes); i++) {
        if (fxl_json_equals(name, field_classes[i].name)) {
            self->field->kind = field_classes[i].kind;
            field_classes[i].read(self);
            return true;
        }
    }
    if (name) {
        ctf2_wrong_value(self->parser, name,
                         "a type of field class, such as \"fixed-length-unsigned-integer\"");
    }
    return false;
}

static struct ctf2_type *find_alias(struct ctf2_parser *parser, const struct fxl_json *name) {
    const struct ctf2_alias *alias =
        fxl_map_find(&parser->aliases, (uintptr_t)ctf2_name(parser, name), 0);
    if (!alias && !parser->has_lost_fragment) {
        CTF2_REPORT(parser, UNDEFINED_NAME, name, "no earlier fragment declares the alias %s",
                    CTF2_QUOTE(parser, name->text));
    }
    return alias ? alias->type : NULL;
}

struct ctf2_type *ctf2_read_type(struct ctf2_parser *parser, const struct fxl_json *json,
                                 uint32_t depth) {
    ctf2_within_limit(parser, depth + 1, "the nesting of types", CTF_MAX_DEPTH);
    bool is_name = fxl_json_is(json, FXL_JSON_STRING);
    struct ctf2_type *alias = is_name ? find_alias(parser, json) : NULL;
    if (alias) {
        return alias;
    }
    struct ctf2_type *type = new_type(parser);
    struct reading reading = {
        .parser = parser, .type = type, .field = &type->field, .depth = depth};
    if (json && !is_name && json->type != FXL_JSON_OBJECT) {
        ctf2_wrong_value(parser, json, "an object, or the name of an alias");
    }
    bool is_read = fxl_json_is(json, FXL_JSON_OBJECT) && ctf2_open(parser, json, &reading.object) &&
                   read_object(&reading) && ctf2_close_extensible(&reading.object);
    type->is_broken |= !is_read;
    return type;
}

/* NOLINTEND(misc-no-recursion) */
