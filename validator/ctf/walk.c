#include "ctf/walk.h"

#include "core/compiler.h"
#include "core/utf16.h"
#include "core/utf8.h"

/* NOLINTBEGIN(misc-no-recursion): no field of a schema is deeper than CTF_MAX_DEPTH. */

static FXL_ALWAYS_INLINE enum ctf_walk_fault walk_field(struct ctf_walk *walk,
                                                        const struct ctf_field *field);

static void show(const struct ctf_walk *walk, struct ctf_value value) {
    if (walk->on_value) {
        walk->on_value(walk->context, &value);
    }
}

static enum ctf_walk_fault fail(struct ctf_walk *walk, enum ctf_walk_fault fault, uint64_t detail) {
    walk->field = NULL;
    walk->field_at = walk->cursor.at;
    walk->detail = detail;
    return fault;
}

/* Checks that `bits` of numbers can start at the cursor. */
static enum ctf_walk_fault admit(struct ctf_walk *walk, const struct ctf_field *number,
                                 uint64_t bits) {
    const struct ctf_cursor *cursor = &walk->cursor;
    if (cursor->at + bits > cursor->end) {
        return fail(walk, CTF_WALK_SHORT, cursor->at + bits);
    }
    if (bits == 0) {
        return CTF_WALK_OK;
    }
    if (cursor->at % 8 != 0 && number->big_endian != walk->big_endian && !walk->trusts_byte_order) {
        return fail(walk, CTF_WALK_BYTE_ORDER, 0);
    }
    walk->big_endian = number->big_endian;
    return CTF_WALK_OK;
}

static FXL_ALWAYS_INLINE void take_role(struct ctf_walk *walk, enum ctf_role role, uint64_t value,
                                        uint32_t bits) {
    if (role == CTF_ROLE_TIME) {
        walk->cursor.clock = ctf_advance_clock(walk->cursor.clock, value, bits);
    }
    walk->roles->seen |= 1U << role;
    walk->roles->of[role].value = value;
    walk->roles->of[role].at = walk->cursor.at;
    walk->roles->of[role].bits = bits;
}

/* A counter of variable length grows where a fixed one would wrap. */
static FXL_NEVER_INLINE void take_roles(struct ctf_walk *walk, const struct ctf_field *field,
                                        uint64_t value, uint32_t bits) {
    for (enum ctf_role role = CTF_ROLE_MAGIC; role < CTF_ROLE_COUNT; role++) {
        bool counts = role == CTF_ROLE_DISCARDED || role == CTF_ROLE_PACKET_NUMBER;
        if (ctf_plays(field, role)) {
            take_role(walk, role, value, counts && field->kind == CTF_VARIABLE ? 64 : bits);
        }
    }
}

static FXL_ALWAYS_INLINE uint64_t take_word(struct ctf_walk *walk, const struct ctf_field *field) {
    struct ctf_cursor *cursor = &walk->cursor;
    uint64_t value =
        ctf_bits(ctf_byte_at(cursor, cursor->at), cursor->at % 8, field->bits, field->big_endian);
    value = field->is_reversed ? ctf_reverse_bits(value, field->bits) : value;
    if (field->more_roles) {
        take_roles(walk, field, value, field->bits);
    } else if (field->role) {
        take_role(walk, field->role, value, field->bits);
    }
    value = field->is_signed ? ctf_extend_sign(value, field->bits) : value;
    cursor->slots[field->slot] = value;
    return value;
}

static FXL_NEVER_INLINE enum ctf_walk_fault walk_variable(struct ctf_walk *walk,
                                                          const struct ctf_field *field) {
    struct ctf_cursor *cursor = &walk->cursor;
    struct ctf_variable number =
        ctf_read_variable(ctf_byte_at(cursor, cursor->at), field->is_signed);
    uint64_t end = cursor->at + 8 * (uint64_t)number.bytes;
    if (end > cursor->end) {
        /* What lies past the end is no data, so only one more byte is sure to be needed. */
        return fail(walk, CTF_WALK_SHORT, (cursor->end | 7) + 1);
    }
    if (number.bits == 0) {
        return fail(walk, CTF_WALK_OVERSIZED, 0);
    }
    if (field->role) {
        take_roles(walk, field, number.value, number.bits);
    }
    uint64_t value = field->is_signed ? ctf_extend_sign(number.value, number.bits) : number.value;
    cursor->slots[field->slot] = value;
    show(walk, (struct ctf_value){CTF_VALUE_NUMBER, field, value, NULL, 0});
    cursor->at = end;
    return CTF_WALK_OK;
}

static FXL_ALWAYS_INLINE enum ctf_walk_fault walk_number(struct ctf_walk *walk,
                                                         const struct ctf_field *field) {
    struct ctf_cursor *cursor = &walk->cursor;
    uint64_t used = field->unit ? cursor->at % field->unit : 0;
    if (used > 0 && (field->bits == 0 || used + field->bits > field->unit)) {
        cursor->at += field->unit - used;
    }
    enum ctf_walk_fault fault = admit(walk, field, field->bits);
    if (fault) {
        return fault;
    }
    bool is_padding = field->bits == 0 || (field->unit && !field->name);
    if (field->bits > 64 && !is_padding) {
        show(walk, (struct ctf_value){CTF_VALUE_WIDE, field, cursor->at % 8,
                                      ctf_byte_at(cursor, cursor->at), 0});
    } else if (!is_padding) {
        show(walk, (struct ctf_value){CTF_VALUE_NUMBER, field, take_word(walk, field), NULL, 0});
    }
    cursor->at += field->bits;
    return CTF_WALK_OK;
}

unsigned ctf_wide_digit(const struct ctf_value *value, uint32_t digit) {
    const struct ctf_field *field = value->field;
    uint32_t low = 4 * digit;
    uint32_t bits = field->bits - low < 4 ? field->bits - low : 4;
    bool high_first = field->big_endian != field->is_reversed;
    uint64_t at = value->number + (high_first ? field->bits - low - bits : low);
    uint64_t found = ctf_bits(value->bytes + at / 8, at % 8, bits, field->big_endian);
    return (unsigned)(field->is_reversed ? ctf_reverse_bits(found, bits) : found);
}

static void note_bad_text(struct ctf_walk *walk, const struct ctf_field *field, size_t valid,
                          bool is_split) {
    if (!walk->bad_text || (is_split && !walk->bad_text_is_split)) {
        walk->bad_text_is_split = is_split;
        walk->bad_text = field;
        walk->bad_text_at = walk->cursor.at + 8 * (uint64_t)valid;
    }
}

/* Text in UTF-16 or UTF-32, which has `room` bytes unless a NUL must end it. */
static FXL_NEVER_INLINE enum ctf_walk_fault walk_units(struct ctf_walk *walk,
                                                       const struct ctf_field *field, size_t room) {
    struct ctf_cursor *cursor = &walk->cursor;
    const uint8_t *start = ctf_byte_at(cursor, cursor->at);
    size_t valid = 0;
    size_t length = fxl_units_length(start, room, field->code_unit, field->big_endian, &valid);
    ctf_pay_for_search(walk, length);
    uint64_t size = field->kind == CTF_STRING ? (uint64_t)length + field->code_unit : room;
    if (size > room) {
        return fail(walk, CTF_WALK_SHORT, cursor->at + 8 * size);
    }
    bool is_split = length < room && room - length < field->code_unit;
    if (valid < length || is_split) {
        note_bad_text(walk, field, is_split ? length : valid, is_split);
    }
    show(walk, (struct ctf_value){CTF_VALUE_UNITS, field, 0, start, length});
    cursor->at += 8 * size;
    return CTF_WALK_OK;
}

static FXL_NEVER_INLINE enum ctf_walk_fault walk_string(struct ctf_walk *walk,
                                                        const struct ctf_field *field) {
    struct ctf_cursor *cursor = &walk->cursor;
    const uint8_t *start = ctf_byte_at(cursor, cursor->at);
    size_t room = (size_t)((cursor->end - cursor->at) / 8);
    if (field->code_unit) {
        return walk_units(walk, field, room);
    }
    const uint8_t *nul = memchr(start, 0, room);
    size_t length = nul ? (size_t)(nul - start) : room;
    ctf_pay_for_search(walk, length);
    if (!nul) {
        return fail(walk, CTF_WALK_SHORT, cursor->at + 8 * ((uint64_t)room + 1));
    }
    size_t valid = field->is_character ? fxl_utf8_valid_prefix(start, length) : length;
    if (valid < length) {
        note_bad_text(walk, field, valid, false);
    }
    show(walk, (struct ctf_value){CTF_VALUE_TEXT, field, 0, start, length});
    cursor->at += 8 * ((uint64_t)length + 1);
    return CTF_WALK_OK;
}

static enum ctf_walk_fault walk_elements(struct ctf_walk *walk, const struct ctf_field *array,
                                         uint64_t count) {
    const struct ctf_field *element = array + 1;
    for (; count > 0; count--) {
        uint64_t before = walk->cursor.at;
        enum ctf_walk_fault fault = walk_field(walk, element);
        if (fault) {
            return fault;
        }
        /* An element that read nothing changed nothing, so all the others are the same. */
        if (walk->cursor.at == before && count > 1) {
            if (!walk->on_value || walk->repeats < element->span) {
                show(walk, (struct ctf_value){CTF_VALUE_REPEATS, element, count - 1, NULL, 0});
                break;
            }
            walk->repeats -= element->span;
        }
    }
    return CTF_WALK_OK;
}

static void take_uuid(struct ctf_walk *walk, const struct ctf_field *element) {
    uint64_t at = walk->cursor.at;
    walk->roles->seen |= 1U << CTF_ROLE_UUID;
    walk->roles->of[CTF_ROLE_UUID].at = at;
    for (size_t i = 0; i < CTF_UUID_BYTES; i++) {
        walk->roles->uuid[i] =
            (uint8_t)ctf_bits(ctf_byte_at(&walk->cursor, at) + i, at % 8, 8, element->big_endian);
    }
}

/* False if the array is neither text nor a blob. */
static bool show_bytes(const struct ctf_walk *walk, const struct ctf_field *array, size_t count) {
    const uint8_t *bytes = ctf_byte_at(&walk->cursor, walk->cursor.at);
    bool is_text = array[1].is_character && array[1].alignment <= 8 && walk->cursor.at % 8 == 0;
    if (is_text) {
        show(walk, (struct ctf_value){CTF_VALUE_TEXT, array, 0, bytes,
                                      strnlen((const char *)bytes, count)});
    } else if (array->is_blob) {
        show(walk, (struct ctf_value){CTF_VALUE_BLOB, array, 0, bytes, count});
    }
    return is_text || array->is_blob;
}

static FXL_NEVER_INLINE enum ctf_walk_fault walk_array(struct ctf_walk *walk,
                                                       const struct ctf_field *field) {
    struct ctf_cursor *cursor = &walk->cursor;
    const struct ctf_field *element = field + 1;
    uint64_t count = field->kind == CTF_ARRAY ? field->length : cursor->slots[field->source];
    if (ctf_is_plain_number(element)) {
        uint64_t bits = ctf_array_bits(element, count);
        enum ctf_walk_fault fault = admit(walk, element, bits);
        if (fault) {
            return fault;
        }
        if (field->role == CTF_ROLE_UUID) {
            take_uuid(walk, element);
        }
        if (field->code_unit) {
            return walk_units(walk, field, (size_t)count);
        }
        if (!walk->on_value || show_bytes(walk, field, (size_t)count)) {
            cursor->at += bits;
            return CTF_WALK_OK;
        }
    }
    show(walk, (struct ctf_value){.kind = CTF_VALUE_OPEN, .field = field});
    enum ctf_walk_fault fault = walk_elements(walk, field, count);
    show(walk, (struct ctf_value){.kind = CTF_VALUE_CLOSE, .field = field});
    return fault;
}

static FXL_NEVER_INLINE enum ctf_walk_fault walk_members(struct ctf_walk *walk,
                                                         const struct ctf_field *field) {
    const struct ctf_field *member = field + 1;
    const struct ctf_field *end = field + field->span;
    if (field->kind == CTF_VARIANT) {
        uint64_t tag = walk->cursor.slots[field->source];
        const struct ctf_range *range = ctf_range_of(field->ranges, tag);
        if (!range) {
            walk->tag_is_signed = field->ranges->is_signed;
            return fail(walk, CTF_WALK_TAG, tag);
        }
        member = field + range->option;
        end = member + member->span;
    }
    show(walk, (struct ctf_value){.kind = CTF_VALUE_OPEN, .field = field});
    enum ctf_walk_fault fault = CTF_WALK_OK;
    for (; member < end && !fault; member += member->span) {
        fault = walk_field(walk, member);
    }
    show(walk, (struct ctf_value){.kind = CTF_VALUE_CLOSE, .field = field});
    return fault;
}

static FXL_NEVER_INLINE enum ctf_walk_fault walk_optional(struct ctf_walk *walk,
                                                          const struct ctf_field *field) {
    if (ctf_range_of(field->ranges, walk->cursor.slots[field->source])) {
        return walk_field(walk, field + 1);
    }
    show(walk, (struct ctf_value){.kind = CTF_VALUE_ABSENT, .field = field});
    return CTF_WALK_OK;
}

static FXL_ALWAYS_INLINE enum ctf_walk_fault walk_aligned(struct ctf_walk *walk,
                                                          const struct ctf_field *field) {
    if (walk->steps == 0) {
        return fail(walk, CTF_WALK_TOO_LONG, 0);
    }
    walk->steps--;
    uint64_t at = ctf_align(walk->cursor.at, field->alignment);
    if (at > walk->cursor.end) {
        return fail(walk, CTF_WALK_SHORT, at);
    }
    walk->cursor.at = at;
    if (field->kind <= CTF_FLOAT) {
        return walk_number(walk, field);
    }
    switch (field->kind) {
    case CTF_VARIABLE:
        return walk_variable(walk, field);
    case CTF_OPTIONAL:
        return walk_optional(walk, field);
    case CTF_STRING:
        return walk_string(walk, field);
    case CTF_STRUCTURE:
    case CTF_VARIANT:
        return walk_members(walk, field);
    default:
        return walk_array(walk, field);
    }
}

static FXL_ALWAYS_INLINE enum ctf_walk_fault walk_field(struct ctf_walk *walk,
                                                        const struct ctf_field *field) {
    enum ctf_walk_fault fault = walk_aligned(walk, field);
    if (fault && !walk->field && field->name) {
        walk->field = field;
    }
    return fault;
}

/* NOLINTEND(misc-no-recursion) */

enum ctf_walk_fault ctf_walk_scope(struct ctf_walk *walk, const struct ctf_field *scope) {
    return scope ? walk_field(walk, scope) : CTF_WALK_OK;
}
