/* The reference decoder of fields. It is the only source of faults and of values. */
#ifndef FXL_CTF_WALK_H
#define FXL_CTF_WALK_H

#include "core/words.h"
#include "ctf/schema.h"

/* Positions count bits from the start of the packet. */
struct ctf_cursor {
    const uint8_t *bytes; /* with CTF_SLACK_BYTES after `end` */
    uint64_t base;        /* the position of bytes[0], which wraps if that is before the packet */
    uint64_t at;
    uint64_t end;
    uint64_t clock;
    uint64_t *slots;
};

enum ctf_value_kind {
    CTF_VALUE_NUMBER, /* an integer, sign-extended if it is signed, or the bits of a float */
    CTF_VALUE_WIDE,   /* a number of more than 64 bits: see ctf_wide_digit */
    CTF_VALUE_TEXT,   /* a string, or an array of characters up to its first NUL */
    CTF_VALUE_UNITS,  /* the same in UTF-16 or UTF-32 */
    CTF_VALUE_BLOB,
    CTF_VALUE_ABSENT, /* an optional field */
    CTF_VALUE_OPEN,
    CTF_VALUE_CLOSE,
    CTF_VALUE_REPEATS /* `number` more elements that take no room, like the one before */
};

struct ctf_value {
    enum ctf_value_kind kind;
    const struct ctf_field *field;
    uint64_t number;
    const uint8_t *bytes;
    size_t length;
};

typedef void ctf_value_fn(void *context, const struct ctf_value *value);

enum ctf_walk_fault {
    CTF_WALK_OK,
    CTF_WALK_SHORT, /* `detail` is the position that the field reaches at least */
    CTF_WALK_TAG,   /* `detail` is the tag */
    CTF_WALK_BYTE_ORDER,
    CTF_WALK_OVERSIZED, /* an integer of variable length */
    CTF_WALK_TOO_LONG   /* the steps are used up */
};

/* What the fields with a role held. */
struct ctf_roles {
    uint32_t seen; /* a bit for each role */
    struct {
        uint64_t value;
        uint64_t at;
        uint32_t bits;
    } of[CTF_ROLE_COUNT];
    uint8_t uuid[CTF_UUID_BYTES];
};

struct ctf_walk {
    struct ctf_cursor cursor;
    bool big_endian; /* the last number was */
    bool trusts_byte_order;
    uint64_t steps; /* that are left */
    struct ctf_roles *roles;

    ctf_value_fn *on_value; /* may be NULL */
    void *context;
    uint32_t repeats; /* how many more fields of empty elements on_value is shown */

    /* After a fault. */
    const struct ctf_field *field; /* the innermost with a name, if any */
    uint64_t field_at;
    uint64_t detail;
    bool tag_is_signed;

    /* The first string that breaks its encoding, which stops nothing. */
    const struct ctf_field *bad_text;
    uint64_t bad_text_at;
    bool bad_text_is_split; /* its length ends it inside a code unit, which outranks the rest */
};

/* `scope` may be NULL. */
enum ctf_walk_fault ctf_walk_scope(struct ctf_walk *walk, const struct ctf_field *scope);

/* Four bits of a wide number; digit 0 is the lowest. */
unsigned ctf_wide_digit(const struct ctf_value *value, uint32_t digit);

/* Bytes that a damaged file could have searched over and over cost a step each, as fields do. */
static inline void ctf_pay_for_search(struct ctf_walk *walk, uint64_t bytes) {
    walk->steps -= bytes < walk->steps ? bytes : walk->steps;
}

static inline bool ctf_has_role(const struct ctf_roles *roles, enum ctf_role role) {
    return roles->seen >> role & 1;
}

static inline uint64_t ctf_role_value(const struct ctf_roles *roles, enum ctf_role role,
                                      uint64_t otherwise) {
    return ctf_has_role(roles, role) ? roles->of[role].value : otherwise;
}

static inline uint64_t ctf_align(uint64_t at, uint64_t alignment) {
    return (at + alignment - 1) & ~(alignment - 1);
}

static inline const uint8_t *ctf_byte_at(const struct ctf_cursor *cursor, uint64_t at) {
    return cursor->bytes + ((at - cursor->base) >> 3);
}

/* From 1 to 64 bits, which start `shift` bits into the first byte (section 4.1.5). */
static inline uint64_t ctf_bits(const uint8_t *bytes, unsigned shift, unsigned bits,
                                bool big_endian) {
    bool spills = shift + bits > 64;
    if (big_endian) {
        uint64_t word = fxl_load(bytes, true) << shift;
        return (spills ? word | (uint64_t)bytes[8] >> (8 - shift) : word) >> (64 - bits);
    }
    uint64_t word = fxl_load(bytes, false) >> shift;
    return (spills ? word | (uint64_t)bytes[8] << (64 - shift) : word) & UINT64_MAX >> (64 - bits);
}

static inline uint64_t ctf_extend_sign(uint64_t value, unsigned bits) {
    uint64_t sign = UINT64_C(1) << (bits - 1);
    return (value ^ sign) - sign;
}

static inline uint64_t ctf_reverse_bits(uint64_t value, unsigned bits) {
    static const uint64_t masks[] = {UINT64_C(0x5555555555555555), UINT64_C(0x3333333333333333),
                                     UINT64_C(0x0f0f0f0f0f0f0f0f)};
    for (unsigned i = 0; i < 3; i++) {
        value = (value & masks[i]) << (1U << i) | (value >> (1U << i) & masks[i]);
    }
    return fxl_swap(value) >> (64 - bits);
}

enum {
    CTF_VARIABLE_BYTES = 10 /* the most that 64 bits take */
};

struct ctf_variable {
    uint64_t value;
    unsigned bytes; /* that were read, which the caller holds against the cursor's end */
    unsigned bits;  /* of the value; 0 if it has more than 64 */
};

/* Reads an integer of variable length, and does not extend its sign. */
static inline struct ctf_variable ctf_read_variable(const uint8_t *bytes, bool is_signed) {
    struct ctf_variable number = {0};
    uint8_t last = 0x80;
    for (; last >= 0x80 && number.bytes < CTF_VARIABLE_BYTES; number.bytes++) {
        last = bytes[number.bytes];
        number.value |= (uint64_t)(last & 0x7f) << 7 * number.bytes;
    }
    if (number.bytes < CTF_VARIABLE_BYTES) {
        number.bits = 7 * number.bytes;
    } else if (last == 0 || last == (is_signed ? 0x7f : 1)) {
        number.bits = 64;
    }
    return number;
}

/* A short timestamp replaces the low bits of the clock, and has wrapped if it is less (section 8).
 */
static inline uint64_t ctf_advance_clock(uint64_t clock, uint64_t value, unsigned bits) {
    return clock + ((value - clock) & UINT64_MAX >> (64 - bits));
}

/* Whether an array of these can be stepped over without looking at them. */
static inline bool ctf_is_plain_number(const struct ctf_field *field) {
    return field->kind <= CTF_FLOAT && !field->role && !field->slot && !field->unit;
}

/* The bits of an array of plain numbers. Any size past that of a file is given as 2^62. */
static inline uint64_t ctf_array_bits(const struct ctf_field *element, uint64_t count) {
    const uint64_t huge = UINT64_C(1) << 62;
    uint64_t stride = ctf_align(element->bits, element->alignment);
    if (count > UINT32_MAX >> 2 && count > huge / stride) {
        return huge;
    }
    return count == 0 ? 0 : (count - 1) * stride + element->bits;
}

#endif
