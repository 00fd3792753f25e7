#include "ctf/records/values.h"

#include "ctf/records/arguments.h"

struct gatherer {
    struct ctf_facts *facts;
    const struct ctf_clue *clues; /* NULL in a context */
    int depth;
};

static bool is_name(enum ctf_fact fact) {
    return fact == FACT_NAME || fact == FACT_ITS_NAME || fact == FACT_OLD_NAME;
}

static void take_fact(struct ctf_facts *facts, enum ctf_fact fact, const struct ctf_value *value) {
    bool is_text = value->kind == CTF_VALUE_TEXT;
    if (is_name(fact) != is_text) {
        return;
    }
    facts->fields[fact] = value->field;
    facts->numbers[fact] = value->number;
    if (is_text) {
        memcpy(facts->texts[fact], value->bytes, value->length);
        facts->texts[fact][value->length] = 0;
    }
}

static void gather(void *context, const struct ctf_value *value) {
    struct gatherer *gatherer = context;
    struct ctf_facts *facts = gatherer->facts;
    const struct ctf_field *field = value->field;
    gatherer->depth += (value->kind == CTF_VALUE_OPEN) - (value->kind == CTF_VALUE_CLOSE);
    bool is_text = value->kind == CTF_VALUE_TEXT && value->length < CTF_THREAD_NAME_BYTES;
    bool is_integer = value->kind == CTF_VALUE_NUMBER && field->kind != CTF_FLOAT;
    if (gatherer->depth != 1 || !field->name || (!is_text && !is_integer)) {
        return;
    }
    enum ctf_fact fact = gatherer->clues ? FACT_COUNT : ctf_fact_in_context(field->name);
    /* An id within a namespace yields to the one that the scheduler uses. */
    if (fact != FACT_COUNT && !(facts->fields[fact] && field->name[0] == 'v')) {
        take_fact(facts, fact, value);
    }
    for (const struct ctf_clue *clue = gatherer->clues; clue && clue->field; clue++) {
        /* perf gives -1 for a thread that has ended. */
        bool is_none = clue->fact <= FACT_TID && field->is_signed && value->number == UINT64_MAX;
        if (clue->field == field && !facts->fields[clue->fact] && !is_none) {
            take_fact(facts, clue->fact, value);
            facts->from_payload |= 1U << clue->fact;
        }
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
    struct keeper keeper = {packet, arena, {&packet->facts, NULL, 0}, 0, false};
    ctf_stream_visit(stream, CTF_PACKET_CONTEXT, keep, &keeper);
    return !keeper.failed;
}

void ctf_gather_facts(struct ctf_stream *stream, const struct ctf_packet_values *packet,
                      const struct ctf_clue *in_payload, struct ctf_facts *facts) {
    *facts = packet->facts;
    struct gatherer gatherer = {facts, NULL, 0};
    ctf_stream_visit(stream, CTF_STREAM_CONTEXT, gather, &gatherer);
    ctf_stream_visit(stream, CTF_EVENT_CONTEXT, gather, &gatherer);
    if (in_payload->field) {
        gatherer.clues = in_payload;
        ctf_stream_visit(stream, CTF_PAYLOAD, gather, &gatherer);
    }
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
    ctf_flatten_value(flat, value);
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
