#include "ctf/records/values.h"

#include <inttypes.h>
#include <stdio.h>

enum {
    MOST_WIDE_DIGITS = 32768 /* more than a record holds, so the flattener marks any cut */
};

struct known_field {
    const char *name;
    enum ctf_fact fact;
};

static const struct known_field in_contexts[] = {
    {"vpid", FACT_PID}, {"vtid", FACT_TID},      {"procname", FACT_NAME}, {"pid", FACT_PID},
    {"tid", FACT_TID},  {"thread_id", FACT_TID}, {NULL, FACT_COUNT},
};

static const struct known_field in_payloads[] = {
    {"prev_comm", FACT_OLD_NAME},
    {"prev_tid", FACT_OLD_TID},
    {"prev_pid", FACT_OLD_TID},
    {"prev_prio", FACT_OLD_PRIORITY},
    {"prev_state", FACT_OLD_STATE},
    {"next_comm", FACT_ITS_NAME},
    {"next_tid", FACT_ITS_TID},
    {"next_pid", FACT_ITS_TID},
    {"next_prio", FACT_ITS_PRIORITY},
    {"comm", FACT_ITS_NAME},
    {"name", FACT_ITS_NAME},
    {"tid", FACT_ITS_TID},
    {"thread_id", FACT_ITS_TID},
    {"pid", FACT_ITS_PID},
    {"target_cpu", FACT_ITS_CPU},
    {"child_comm", FACT_ITS_NAME},
    {"child_tid", FACT_ITS_TID},
    {"child_pid", FACT_ITS_PID},
    {NULL, FACT_COUNT},
};

struct gatherer {
    struct ctf_facts *facts;
    const struct known_field *known;
    int depth;
};

static bool is_name(enum ctf_fact fact) {
    return fact == FACT_NAME || fact == FACT_ITS_NAME || fact == FACT_OLD_NAME;
}

static void gather(void *context, const struct ctf_value *value) {
    struct gatherer *gatherer = context;
    const struct ctf_field *field = value->field;
    gatherer->depth += (value->kind == CTF_VALUE_OPEN) - (value->kind == CTF_VALUE_CLOSE);
    bool is_text = value->kind == CTF_VALUE_TEXT && value->length < CTF_THREAD_NAME_BYTES;
    bool is_integer = value->kind == CTF_VALUE_NUMBER && field->kind == CTF_INTEGER;
    if (gatherer->depth != 1 || !field->name || (!is_text && !is_integer)) {
        return;
    }
    const struct known_field *known = gatherer->known;
    while (known->name &&
           (known->name[0] != field->name[0] || strcmp(known->name, field->name) != 0)) {
        known++;
    }
    struct ctf_facts *facts = gatherer->facts;
    /* An id within a namespace yields to the one that the scheduler uses. */
    if (!known->name || is_name(known->fact) != is_text ||
        (facts->fields[known->fact] && field->name[0] == 'v')) {
        return;
    }
    facts->fields[known->fact] = field;
    facts->numbers[known->fact] = value->number;
    if (is_text) {
        memcpy(facts->texts[known->fact], value->bytes, value->length);
        facts->texts[known->fact][value->length] = 0;
    }
}

struct keeper {
    struct ctf_packet_values *packet;
    struct fxl_arena *arena;
    struct gatherer gatherer;
    int omitted_depth;
    bool failed;
};

static bool make_room(struct ctf_packet_values *packet, struct fxl_arena *arena) {
    if (packet->count < packet->capacity) {
        return true;
    }
    size_t capacity = 2 * packet->capacity + 16;
    struct ctf_value *values = fxl_arena_take(arena, capacity, sizeof *values);
    if (!values) {
        return false;
    }
    if (packet->count > 0) {
        memcpy(values, packet->values, packet->count * sizeof *values);
    }
    packet->values = values;
    packet->capacity = capacity;
    return true;
}

/* Past the limit, an open container still gets its first member and its end, so that it does not
 * look empty. */
static void keep(void *context, const struct ctf_value *value) {
    struct keeper *keeper = context;
    struct ctf_packet_values *packet = keeper->packet;
    bool opens = value->kind == CTF_VALUE_OPEN;
    bool closes = value->kind == CTF_VALUE_CLOSE;
    gather(&keeper->gatherer, value);
    if (value->field->role) {
        return;
    }
    if (packet->count >= CTF_MOST_PACKET_VALUES &&
        packet->values[packet->count - 1].kind != CTF_VALUE_OPEN &&
        (!closes || keeper->omitted_depth > 0)) {
        keeper->omitted_depth += opens - closes;
        packet->omitted += !opens && !closes;
    } else if (make_room(packet, keeper->arena)) {
        packet->values[packet->count++] = *value;
    } else {
        keeper->failed = true;
    }
}

bool ctf_keep_packet_values(struct ctf_stream *stream, struct ctf_packet_values *packet,
                            struct fxl_arena *arena) {
    if (packet->key == ctf_packet_key(stream)) {
        return true;
    }
    *packet = (struct ctf_packet_values){
        .key = ctf_packet_key(stream), .values = packet->values, .capacity = packet->capacity};
    struct keeper keeper = {packet, arena, {&packet->facts, in_contexts, 0}, 0, false};
    ctf_stream_visit(stream, CTF_PACKET_CONTEXT, keep, &keeper);
    return !keeper.failed;
}

void ctf_gather_facts(struct ctf_stream *stream, const struct ctf_packet_values *packet,
                      bool from_payload, struct ctf_facts *facts) {
    *facts = packet->facts;
    struct gatherer gatherer = {facts, in_contexts, 0};
    ctf_stream_visit(stream, CTF_STREAM_CONTEXT, gather, &gatherer);
    ctf_stream_visit(stream, CTF_EVENT_CONTEXT, gather, &gatherer);
    if (from_payload) {
        gatherer.known = in_payloads;
        ctf_stream_visit(stream, CTF_PAYLOAD, gather, &gatherer);
    }
}

/* IEEE 754 with these widths, where a double holds every value. */
static double float_value(uint64_t bits, uint32_t exponent_bits, uint32_t fraction_bits) {
    uint64_t highest = (UINT64_C(1) << exponent_bits) - 1;
    uint64_t exponent = bits >> fraction_bits & highest;
    uint64_t fraction = (bits & ((UINT64_C(1) << fraction_bits) - 1)) << (52 - fraction_bits);
    uint64_t wide = exponent == highest ? 0x7ff : exponent + 1023 - highest / 2;
    if (exponent == 0) {
        /* A subnormal number is normal in a wider format. */
        for (wide += wide > 0; wide > 1 && fraction != 0 && !(fraction >> 52); wide--) {
            fraction <<= 1;
        }
        wide = fraction >> 52 ? wide : 0;
        fraction &= (UINT64_C(1) << 52) - 1;
    }
    uint64_t word = (bits >> (exponent_bits + fraction_bits) & 1) << 63 | wide << 52 | fraction;
    double value = 0;
    memcpy(&value, &word, sizeof value);
    return value;
}

static void flatten_number(struct flattener *flat, const struct ctf_field *field, uint64_t number) {
    const struct ctf_range *range = field->ranges ? ctf_range_of(field->ranges, number) : NULL;
    char text[FLAT_NAME_BYTES + 32];
    if (field->kind == CTF_FLOAT) {
        uint32_t fraction_bits = field->bits - field->exponent_bits - 1;
        if (field->exponent_bits <= 11 && fraction_bits <= 52) {
            flatten_double(flat, float_value(number, field->exponent_bits, fraction_bits));
        } else {
            flatten_text(flat, text, (size_t)snprintf(text, sizeof text, "0x%" PRIx64, number));
        }
    } else if (range) {
        bool negative = field->is_signed && number > INT64_MAX;
        int length = snprintf(text, sizeof text, "%.*s (%s%" PRIu64 ")", FLAT_NAME_BYTES,
                              range->label, negative ? "-" : "", negative ? 0 - number : number);
        flatten_text(flat, text, (size_t)length);
    } else if (field->is_signed) {
        flatten_signed(flat, (int64_t)number);
    } else if (field->is_hexadecimal) {
        flatten_pointer(flat, number);
    } else {
        flatten_unsigned(flat, number);
    }
}

static void flatten_wide(struct flattener *flat, const struct ctf_value *value) {
    char text[2 + MOST_WIDE_DIGITS];
    size_t length = 0;
    text[length++] = '0';
    text[length++] = 'x';
    for (uint32_t digit = (value->field->bits + 3) / 4; digit-- > 0 && length < sizeof text;) {
        text[length++] = "0123456789abcdef"[ctf_wide_digit(value, digit)];
    }
    flatten_text(flat, text, length);
}

struct flattening {
    struct flattener *flat;
    const struct ctf_field *const *carried;
    enum ctf_scope scope;
    int depth;
};

/* Of a header, only the fields without a role are kept, and not the containers around them. */
static bool is_wanted(const struct flattening *self, const struct ctf_value *value) {
    const struct ctf_field *field = value->field;
    if (self->scope == CTF_EVENT_HEADER && !field->role) {
        return field->kind != CTF_STRUCTURE && field->kind != CTF_VARIANT;
    }
    return (!field->role || self->scope > CTF_EVENT_HEADER) && field != self->carried[FACT_PID] &&
           field != self->carried[FACT_TID] && field != self->carried[FACT_NAME];
}

static void flatten_value(void *context, const struct ctf_value *value) {
    struct flattening *self = context;
    struct flattener *flat = self->flat;
    const struct ctf_field *field = value->field;
    self->depth -= value->kind == CTF_VALUE_CLOSE;
    bool is_scope = self->depth == 0;
    self->depth += value->kind == CTF_VALUE_OPEN;
    if (is_scope || !is_wanted(self, value)) {
        return;
    }
    if (field->name && value->kind != CTF_VALUE_CLOSE) {
        flatten_key(flat, field->name);
    }
    char text[48];
    switch (value->kind) {
    case CTF_VALUE_NUMBER:
        flatten_number(flat, field, value->number);
        break;
    case CTF_VALUE_WIDE:
        flatten_wide(flat, value);
        break;
    case CTF_VALUE_TEXT:
        flatten_text(flat, (const char *)value->bytes, value->length);
        break;
    case CTF_VALUE_OPEN:
        flatten_open(flat, field->kind >= CTF_ARRAY ? FLAT_ARRAY : FLAT_STRUCTURE);
        break;
    case CTF_VALUE_CLOSE:
        flatten_close(flat);
        break;
    case CTF_VALUE_REPEATS:
        flatten_text(flat, text,
                     (size_t)snprintf(text, sizeof text, "(%" PRIu64 " more)", value->number));
        break;
    }
}

void ctf_flatten_event(struct ctf_stream *stream, const struct ctf_packet_values *packet,
                       const struct ctf_field *const *carried, struct flattener *flat) {
    const struct ctf_roles *roles = &stream->packet->roles;
    if (ctf_has_role(roles, CTF_ROLE_CPU)) {
        flatten_key(flat, "cpu_id");
        flatten_unsigned(flat, roles->of[CTF_ROLE_CPU].value);
    }
    for (int scope = CTF_PAYLOAD; scope > CTF_PACKET_CONTEXT; scope--) {
        struct flattening flattening = {flat, carried, (enum ctf_scope)scope, 0};
        ctf_stream_visit(stream, flattening.scope, flatten_value, &flattening);
    }
    struct flattening flattening = {flat, carried, CTF_PACKET_CONTEXT, 0};
    for (size_t i = 0; i < packet->count; i++) {
        flatten_value(&flattening, &packet->values[i]);
    }
    flatten_omit(flat, packet->omitted);
}
