/* Makes the programs of the accept path. Runs of fields that nothing depends on become one skip. */
#include "ctf/accept.h"

enum {
    MOST_STEPS = 255 /* which bounds the time that an event of few bits can take */
};

#define LONGEST_SKIP (UINT64_C(1) << 40)

struct compiler {
    struct fxl_arena *arena;
    struct ctf_step steps[MOST_STEPS + 1];
    uint32_t count;
    uint64_t alignment; /* these two wait for the next step */
    uint64_t skip;
    bool whole_bytes; /* every field starts a byte, whatever its alignment */
    bool too_long;
    bool out_of_memory;
};

static struct ctf_step *emit(struct compiler *compiler, enum ctf_action action,
                             const struct ctf_field *field) {
    struct ctf_step *step = &compiler->steps[compiler->count];
    *step = (struct ctf_step){.low_bits = compiler->alignment - 1,
                              .skip = compiler->skip,
                              .action = action,
                              .field = field};
    compiler->too_long |= compiler->count == MOST_STEPS;
    compiler->count += !compiler->too_long;
    compiler->alignment = 1;
    compiler->skip = 0;
    return step;
}

static void align(struct compiler *compiler, uint64_t alignment) {
    if (alignment <= compiler->alignment) {
        compiler->skip = ctf_align(compiler->skip, alignment);
        return;
    }
    if (compiler->skip > 0) {
        emit(compiler, CTF_DO_NOTHING, NULL);
    }
    compiler->alignment = alignment;
}

static void skip(struct compiler *compiler, uint64_t bits) {
    compiler->too_long |= bits > LONGEST_SKIP || compiler->skip > LONGEST_SKIP;
    compiler->skip += compiler->too_long ? 0 : bits;
}

static void compile_number(struct compiler *compiler, const struct ctf_field *field) {
    bool is_word = !field->big_endian && !field->is_signed && !field->is_reversed &&
                   (field->bits <= 56 || field->alignment >= 8 || compiler->whole_bytes);
    struct ctf_step *step = emit(compiler, is_word ? CTF_DO_WORD : CTF_DO_NUMBER, field);
    step->mask = UINT64_MAX >> (64 - field->bits);
    step->time_mask = field->role == CTF_ROLE_TIME ? step->mask : 0;
    step->is_id = field->role == CTF_ROLE_EVENT_CLASS;
    step->bits = field->bits;
    step->slot = field->slot;
}

/* NOLINTBEGIN(misc-no-recursion): no field of a schema is deeper than CTF_MAX_DEPTH. */

static void compile_field(struct compiler *compiler, const struct ctf_field *field);

static void compile_variant(struct compiler *compiler, const struct ctf_field *variant) {
    const struct ctf_ranges *ranges = variant->ranges;
    uint16_t *jumps = fxl_arena_take(compiler->arena, ranges->count, sizeof *jumps);
    if (!jumps) {
        compiler->out_of_memory = true;
        return;
    }
    uint32_t first = compiler->count;
    emit(compiler, CTF_DO_CHOOSE, variant)->jumps = jumps;
    for (uint32_t option = 1; option < variant->span && !compiler->too_long;
         option += variant[option].span) {
        for (size_t i = 0; i < ranges->count; i++) {
            jumps[i] = ranges->items[i].option == option ? (uint16_t)compiler->count : jumps[i];
        }
        compile_field(compiler, variant + option);
        emit(compiler, CTF_DO_JUMP, variant);
    }
    for (uint32_t i = first; i < compiler->count; i++) {
        if (compiler->steps[i].field == variant) {
            compiler->steps[i].jump = compiler->count;
        }
    }
}

static void compile_optional(struct compiler *compiler, const struct ctf_field *optional) {
    struct ctf_step *test = emit(compiler, CTF_DO_IF, optional);
    compile_field(compiler, optional + 1);
    /* The field's last skip must not wait for a step that both ways reach. */
    emit(compiler, CTF_DO_NOTHING, NULL);
    test->jump = compiler->count;
}

static void compile_field(struct compiler *compiler, const struct ctf_field *field) {
    align(compiler, field->alignment);
    if (ctf_is_plain_number(field)) {
        skip(compiler, field->bits);
    } else if (field->kind == CTF_INTEGER && !field->unit && !field->more_roles) {
        compile_number(compiler, field);
    } else if (field->kind == CTF_VARIABLE && !field->more_roles) {
        emit(compiler, CTF_DO_VARIABLE, field);
    } else if (field->code_unit) {
        emit(compiler, CTF_DO_UNITS, field);
    } else if (field->kind == CTF_OPTIONAL) {
        compile_optional(compiler, field);
    } else if (field->kind == CTF_STRING) {
        emit(compiler, CTF_DO_STRING, field);
    } else if (field->kind == CTF_STRUCTURE) {
        for (uint32_t member = 1; member < field->span; member += field[member].span) {
            compile_field(compiler, field + member);
        }
    } else if (field->kind == CTF_VARIANT) {
        compile_variant(compiler, field);
    } else if (field->kind == CTF_ARRAY && ctf_is_plain_number(field + 1)) {
        skip(compiler, ctf_array_bits(field + 1, field->length));
    } else if (field->kind == CTF_SEQUENCE && ctf_is_plain_number(field + 1)) {
        emit(compiler, CTF_DO_SEQUENCE, field);
    } else {
        emit(compiler, CTF_DO_GIVE_UP, field);
    }
}

/* NOLINTEND(misc-no-recursion) */

static const struct ctf_step *compile_scopes(struct compiler *compiler,
                                             const struct ctf_field *first,
                                             const struct ctf_field *second) {
    static const struct ctf_step give_up = {.action = CTF_DO_GIVE_UP};
    compiler->count = 0;
    compiler->too_long = false;
    if (first) {
        compile_field(compiler, first);
    }
    if (second) {
        compile_field(compiler, second);
    }
    if (compiler->count > 0 && compiler->alignment == 1 && compiler->skip == 0) {
        compiler->steps[compiler->count - 1].is_last = true;
    }
    emit(compiler, CTF_DO_END, NULL);
    if (compiler->too_long) {
        return &give_up;
    }
    struct ctf_step *steps = fxl_arena_take(compiler->arena, compiler->count, sizeof *steps);
    compiler->out_of_memory |= !steps;
    return steps ? memcpy(steps, compiler->steps, compiler->count * sizeof *steps) : NULL;
}

enum {
    LITTLE_WITHIN = 1, /* a number of this byte order can start or end inside a byte, */
    BIG_WITHIN = 2,
    PART_BYTES = 4 /* provided that any is not whole bytes */
};

static unsigned survey_scope(const struct ctf_field *scope) {
    unsigned found = 0;
    for (uint32_t i = 0; scope && i < scope->span; i++) {
        const struct ctf_field *field = &scope[i];
        if (field->kind <= CTF_FLOAT && (field->alignment < 8 || field->bits % 8 != 0)) {
            found |= field->big_endian ? BIG_WITHIN : LITTLE_WITHIN;
            found |= field->bits % 8 != 0 || field->unit ? PART_BYTES : 0;
        }
    }
    return found;
}

/* The byte orders of the numbers that can share a byte. */
static unsigned orders_within_bytes(const struct ctf_schema *schema) {
    unsigned found = survey_scope(schema->packet_header);
    for (size_t i = 0; i < schema->stream_count; i++) {
        const struct ctf_stream_class *stream = &schema->streams[i];
        found |= survey_scope(stream->packet_context) | survey_scope(stream->event_header) |
                 survey_scope(stream->event_context);
        for (size_t k = 0; k < stream->event_count; k++) {
            found |=
                survey_scope(stream->events[k].context) | survey_scope(stream->events[k].payload);
        }
    }
    return found & PART_BYTES ? found - PART_BYTES : 0;
}

bool ctf_compile(struct ctf_schema *schema, struct ctf_programs *programs) {
    struct fxl_arena *arena = &schema->arena;
    const struct ctf_step **headers = fxl_arena_take(arena, schema->stream_count, sizeof(void *));
    const struct ctf_step **bodies = fxl_arena_take(arena, schema->event_count, sizeof(void *));
    if (!headers || !bodies) {
        return false;
    }
    unsigned orders = orders_within_bytes(schema);
    struct compiler compiler = {.arena = arena, .alignment = 1, .whole_bytes = orders == 0};
    for (size_t i = 0; i < schema->stream_count; i++) {
        const struct ctf_stream_class *stream = &schema->streams[i];
        /* An event has the time of its header, which a later timestamp would hide. */
        headers[i] = compile_scopes(&compiler, stream->event_header, stream->event_context);
        if (ctf_field_with_role(stream->event_context, CTF_ROLE_TIME)) {
            headers[i] = NULL;
        }
        for (size_t k = 0; k < stream->event_count; k++) {
            const struct ctf_event_class *event = &stream->events[k];
            bodies[event->index] = compile_scopes(&compiler, event->context, event->payload);
        }
    }
    if (orders != (LITTLE_WITHIN | BIG_WITHIN)) {
        *programs = (struct ctf_programs){headers, bodies, orders == BIG_WITHIN};
    }
    return !compiler.out_of_memory;
}
