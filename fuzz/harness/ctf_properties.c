#include "harness/ctf_properties.h"

#include <string.h>

#include "ctf/bounds.h"
#include "ctf/tests/reading.h"

enum {
    MEMORY = 1 << 20,
    SEED_BYTES = 2,
    EDIT_BYTES = 4,
    MOST_EDITS = 16,
    EVENTS = 12
};

static void check_ranges(const struct ctf_field *field) {
    const struct ctf_ranges *ranges = field->ranges;
    for (size_t i = 0; ranges && i < ranges->count; i++) {
        const struct ctf_range *range = &ranges->items[i];
        REQUIRE(range->low <= range->high && (i == 0 || range[-1].high < range->low),
                "ranges are sorted and apart");
        REQUIRE(ctf_range_of(ranges, ctf_key(range->high, ranges->is_signed)) == range,
                "a range is found by its values");
        REQUIRE(field->kind != CTF_VARIANT || (range->option > 0 && range->option < field->span),
                "an option lies within its variant");
    }
}

struct inspection {
    const struct ctf_schema *schema;
    uint8_t *seen; /* a byte for each slot */
    struct fxt_text_buffer *layout;
};

static void check_scope(const struct inspection *self, const struct ctf_field *scope) {
    uint32_t ends[CTF_MAX_DEPTH];
    size_t depth = 0;
    for (uint32_t i = 0; scope && i < scope->span; i++) {
        const struct ctf_field *field = &scope[i];
        while (depth > 0 && ends[depth - 1] == i) {
            depth--;
        }
        REQUIRE(depth < CTF_MAX_DEPTH, "fields nest within the limit");
        REQUIRE(field->span > 0 && (depth == 0 || i + field->span <= ends[depth - 1]),
                "a field lies within its parent");
        ends[depth++] = i + field->span;
        REQUIRE(field->alignment > 0 && (field->alignment & (field->alignment - 1)) == 0,
                "an alignment is a power of two");
        REQUIRE(field->kind > CTF_FLOAT || field->bits > 0 || field->unit > 0,
                "a number has a size");
        REQUIRE(field->kind < CTF_OPTIONAL || field->span == field[1].span + 1,
                "an array has one element");
        if (field->kind >= CTF_VARIANT && field->kind != CTF_ARRAY) {
            REQUIRE(field->source <= self->schema->last_slot && self->seen[field->source],
                    "a length or a tag is an earlier field");
        }
        if (field->slot || (field->role && field->role != CTF_ROLE_UUID)) {
            REQUIRE((field->kind == CTF_INTEGER || field->kind == CTF_VARIABLE) &&
                        field->bits <= 64,
                    "only a word has a slot or a role");
            self->seen[field->slot] = field->slot != 0;
        }
        check_ranges(field);
        uint64_t facts[] = {field->kind,   field->role, field->span,   field->alignment,
                            field->length, field->bits, field->source, field->big_endian};
        buffer_add(self->layout, (const uint8_t *)facts, sizeof facts);
    }
}

void check_ctf_schema(const struct ctf_schema *schema, struct fxt_text_buffer *layout) {
    uint8_t *seen = fxl_allocate(NULL, schema->last_slot + (size_t)1);
    REQUIRE(seen, "the harness has memory");
    const struct inspection self = {schema, seen, layout};
    check_scope(&self, schema->packet_header);
    for (size_t i = 0; i < schema->stream_count; i++) {
        const struct ctf_stream_class *stream = &schema->streams[i];
        REQUIRE(ctf_stream_class_of(schema, stream->id) == stream, "a stream has its own id");
        check_scope(&self, stream->packet_context);
        check_scope(&self, stream->event_header);
        check_scope(&self, stream->event_context);
        for (size_t k = 0; k < stream->event_count; k++) {
            const struct ctf_event_class *event = &stream->events[k];
            REQUIRE(ctf_event_class_of(stream, event->id) == event, "an event has its own id");
            check_scope(&self, event->context);
            check_scope(&self, event->payload);
        }
    }
    fxl_release(NULL, seen, schema->last_slot + (size_t)1);
}

static struct fxt_bytes view(struct ctf_bytes bytes) {
    return (struct fxt_bytes){bytes.data, bytes.length};
}

/* Leaves the reference decoder's results in `reference`. */
static void compare_decoders(struct ctf_reading *reference, struct choices *choices) {
    reference->memory = MEMORY;
    struct ctf_reading other = *reference;
    reference->without_accept_path = true;
    other.only_checks = choose_one_in(choices, 2);
    other.window_bytes = choose_one_in(choices, 2) ? 1 + choose_below(choices, 100) : 0;
    ctf_read(reference);
    ctf_read(&other);
    REQUIRE(reference->leaked == 0 && other.leaked == 0, "all memory is given back");
    require_plain_text(view(reference->findings), "findings are plain text");
    if (reference->failure.length == 0 && other.failure.length == 0) {
        require_same_lines(view(reference->findings), view(other.findings),
                           "findings depend neither on the accept path nor on the window");
        REQUIRE(reference->events == other.events, "nor does the number of events");
        if (!other.only_checks) {
            require_same_lines(view(reference->meaning), view(other.meaning), "nor do the values");
        }
    }
    ctf_reading_free(&other);
}

/* Returns the offset of the first byte that it changes. */
static size_t apply_edit(struct ctf_bytes *stream, const uint8_t *edit) {
    size_t at = (size_t)(edit[1] << 8 | edit[2]) % stream->length;
    size_t left = stream->length - at;
    size_t length = edit[3] < left ? edit[3] : left;
    switch (edit[0] % 8) {
    case 0:
        memset(stream->data + at, 0, length);
        break;
    case 1:
        memmove(stream->data + at, stream->data + at + length, left - length);
        stream->length -= length;
        break;
    case 2:
        memmove(stream->data + at, stream->data, length);
        break;
    case 3:
        stream->length = at;
        break;
    default:
        stream->data[at] ^= edit[3];
    }
    return at;
}

void check_generated_ctf(struct fxt_bytes input, ctf_generate_fn *generate,
                         struct choices *choices) {
    if (input.length < SEED_BYTES) {
        return;
    }
    struct ctf_generated trace;
    generate(&trace, (uint64_t)input.data[0] << 8 | input.data[1], EVENTS);
    size_t whole_length = trace.stream.length;
    size_t intact = whole_length;
    size_t edits = (input.length - SEED_BYTES) / EDIT_BYTES;
    for (size_t i = 0; i < edits && i < MOST_EDITS && trace.stream.length > 0; i++) {
        size_t at = apply_edit(&trace.stream, input.data + SEED_BYTES + i * EDIT_BYTES);
        intact = at < intact ? at : intact;
    }
    struct ctf_reading reading = {.metadata = trace.metadata.data,
                                  .metadata_length = trace.metadata.length,
                                  .stream = trace.stream.data,
                                  .stream_length = trace.stream.length};
    compare_decoders(&reading, choices);
    REQUIRE(reading.failure.length == 0, "damage is no reason to give up");
    size_t kept = 0;
    for (size_t i = 0; i < EVENTS && trace.events[i].end <= intact; i++) {
        kept = trace.events[i].meaning_end;
    }
    bool is_prefix = intact == trace.stream.length;
    size_t compared = is_prefix || reading.meaning.length < kept ? reading.meaning.length : kept;
    require_same_lines(first_bytes(view(trace.meaning), kept),
                       first_bytes(view(reading.meaning), compared),
                       "the events before the damage are kept, and a cut adds none");
    REQUIRE(intact < whole_length || reading.findings.length == 0, "a valid trace has no finding");
    ctf_reading_free(&reading);
    ctf_generated_free(&trace);
}

void check_ctf_trace(struct fxt_bytes input, struct choices *choices) {
    size_t length = strnlen((const char *)input.data, input.length);
    size_t stream_at = length < input.length ? length + 1 : length;
    struct ctf_reading reading = {.metadata = input.data,
                                  .metadata_length = length,
                                  .stream = input.data + stream_at,
                                  .stream_length = input.length - stream_at};
    compare_decoders(&reading, choices);
    ctf_reading_free(&reading);
}
