/* What metadata says about the streams of a trace, in terms of no metadata language.
 *
 * A parser has resolved every name: the decoder knows a field by its role, and a length or a tag by
 * its slot. */
#ifndef FXL_CTF_SCHEMA_H
#define FXL_CTF_SCHEMA_H

#include "core/arena.h"

#define CTF_PACKET_MAGIC UINT32_C(0xc1fc1fc1)

enum {
    CTF_UUID_BYTES = 16
};

enum ctf_kind {
    CTF_INTEGER,
    CTF_FLOAT,
    CTF_VARIABLE, /* an integer in LEB128 */
    CTF_STRING,
    CTF_STRUCTURE,
    CTF_VARIANT,
    CTF_OPTIONAL, /* the field within it has the same name */
    CTF_ARRAY,
    CTF_SEQUENCE
};

/* Only integers of at most 64 bits have a role, and the array that is the UUID. */
enum ctf_role {
    CTF_ROLE_NONE,
    CTF_ROLE_MAGIC,
    CTF_ROLE_UUID,
    CTF_ROLE_STREAM_CLASS,
    CTF_ROLE_STREAM_INSTANCE,
    CTF_ROLE_PACKET_BITS,
    CTF_ROLE_CONTENT_BITS,
    CTF_ROLE_BEGIN_TIME,
    CTF_ROLE_END_TIME,
    CTF_ROLE_DISCARDED,
    CTF_ROLE_PACKET_NUMBER,
    CTF_ROLE_COMPRESSION,
    CTF_ROLE_ENCRYPTION,
    CTF_ROLE_CPU,
    CTF_ROLE_EVENT_CLASS,
    CTF_ROLE_TIME,
    CTF_ROLE_COUNT
};

_Static_assert(CTF_ROLE_COUNT <= 16, "more_roles has a bit for each role");

/* The bounds are keys: see ctf_key. */
struct ctf_range {
    uint64_t low;
    uint64_t high;
    const char *label;
    uint32_t option; /* of a variant: how many fields after the variant its option comes */
};

/* Sorted, and without overlap. */
struct ctf_ranges {
    struct ctf_range *items;
    size_t count;
    bool is_signed;
};

/* A flag of a bit map is set if any of its bits is. */
struct ctf_flag {
    const char *name; /* NULL ends the list */
    uint64_t mask;
};

/* The fields of a scope lie in one array. Each is followed by its members, options or element. */
struct ctf_field {
    const char *name;                /* NULL for a scope and for an element */
    const struct ctf_ranges *ranges; /* an integer's labels, if any, or the tags that select */
    const struct ctf_flag *flags;    /* of a bit map */
    uint64_t length;                 /* of an array */
    uint32_t span;                   /* this field and all within it */
    uint32_t alignment;              /* in bits */
    uint32_t bits;                   /* of a number */
    uint32_t exponent_bits;
    uint32_t unit;   /* of a C bit-field, which does not cross a multiple of it; else 0 */
    uint32_t slot;   /* where an integer is kept for later fields; 0 if none needs it */
    uint32_t source; /* the slot of a length or a tag */
    enum ctf_kind kind;
    enum ctf_role role;
    uint16_t more_roles; /* a bit for each role beside `role` */
    uint8_t code_unit;   /* 2 or 4 for a string, array or sequence in UTF-16 or UTF-32; else 0 */
    bool is_signed;
    bool big_endian;
    bool is_reversed; /* the bits of a number */
    bool is_boolean;
    bool is_blob; /* an array or a sequence of bytes that is one value */
    bool is_hexadecimal;
    bool is_character; /* a byte with an encoding: an array of them is text */
};

struct ctf_clock {
    uint64_t frequency;
    int64_t offset_seconds;
    uint64_t offset_cycles; /* less than the frequency */
    const char *origin;     /* the same for clocks that can be compared; NULL for 1970 */
};

/* A scope that the metadata leaves out is NULL. */
struct ctf_event_class {
    uint64_t id;
    const char *name;
    size_t index; /* among all of the trace */
    struct ctf_field *context;
    struct ctf_field *payload;
};

struct ctf_stream_class {
    uint64_t id;
    const struct ctf_clock *clock; /* NULL if nothing in the stream tells the time */
    struct ctf_field *packet_context;
    struct ctf_field *event_header;
    struct ctf_field *event_context;
    struct ctf_event_class *events; /* sorted by id */
    size_t event_count;
};

struct ctf_setting {
    const struct ctf_setting *next;
    const char *name;
    const char *text; /* NULL for a number */
    int64_t number;
};

/* Start with {.arena.budget = BUDGET}. The arena owns everything. */
struct ctf_schema {
    struct fxl_arena arena;
    bool content_ends_packet; /* where a packet gives only the size of its content */
    bool has_uuid;
    uint8_t uuid[CTF_UUID_BYTES];
    struct ctf_field *packet_header;
    struct ctf_stream_class *streams; /* sorted by id */
    size_t stream_count;
    size_t event_count;
    size_t field_count;
    uint32_t last_slot;
    const struct ctf_setting *environment;
};

/* Maps an integer, sign-extended if it is signed, to a word that sorts as it does; and back. */
static inline uint64_t ctf_key(uint64_t value, bool is_signed) {
    return value ^ (uint64_t)is_signed << 63;
}

static inline bool ctf_plays(const struct ctf_field *field, enum ctf_role role) {
    return field->role == role || (field->more_roles >> role & 1);
}

/* Sorts ranges. Of two that overlap, the one that starts lower keeps the shared values. */
void ctf_ranges_settle(struct ctf_ranges *ranges);

/* Each of these gives NULL if there is none. */
static inline const struct ctf_range *ctf_range_of(const struct ctf_ranges *ranges,
                                                   uint64_t value) {
    uint64_t key = ctf_key(value, ranges->is_signed);
    size_t low = 0;
    size_t high = ranges->count;
    while (low < high) {
        size_t middle = low + (high - low - 1) / 2;
        if (key > ranges->items[middle].high) {
            low = middle + 1;
        } else if (key < ranges->items[middle].low) {
            high = middle;
        } else {
            return &ranges->items[middle];
        }
    }
    return NULL;
}

const struct ctf_stream_class *ctf_stream_class_of(const struct ctf_schema *schema, uint64_t id);
const struct ctf_event_class *ctf_search_event_class(const struct ctf_stream_class *stream,
                                                     uint64_t id);
const struct ctf_field *ctf_field_with_role(const struct ctf_field *scope, enum ctf_role role);
const struct ctf_field *ctf_member_named(const struct ctf_field *scope, const char *name);
const struct ctf_setting *ctf_setting_of(const struct ctf_schema *schema, const char *name);

static inline const struct ctf_event_class *
ctf_event_class_of(const struct ctf_stream_class *stream, uint64_t id) {
    bool in_place = id < stream->event_count && stream->events[id].id == id;
    return in_place ? &stream->events[id] : ctf_search_event_class(stream, id);
}

/* Whether the environment names this tracer. */
bool ctf_written_by(const struct ctf_schema *schema, const char *tracer);

#endif
