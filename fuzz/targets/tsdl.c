/* The parser of CTF metadata. */
#include "ctf/bounds.h"
#include "ctf/metadata.h"
#include "harness/harness.h"

enum {
    MEMORY = 2 << 20, /* far below the real limit, since types that double fill any */
    HEADER_BYTES = 37
};

struct reading {
    struct ctf_report report;
    struct ctf_schema schema;
    struct fxt_bytes input;
    struct fxt_text_buffer findings;
    struct fxt_text_buffer layout;
    bool usable;
};

static bool on_finding(void *context, const struct fxtlint_finding *finding) {
    struct reading *reading = context;
    const struct fxtlint_place *place = finding->place;
    require_plain_line(finding->message, "a message is one plain line");
    REQUIRE(finding->offset <= reading->input.length, "a finding lies within the file");
    bool of_the_wrapping = finding->rule == &ctf_rules[CTF_RULE_METADATA_SIGNATURE] ||
                           finding->rule == &ctf_rules[CTF_RULE_METADATA_PACKET] ||
                           finding->rule == &ctf_rules[CTF_RULE_PRODUCER_FAULT];
    if (!of_the_wrapping) {
        buffer_add_text(&reading->findings, finding->message);
        buffer_add_number(&reading->findings, place->line);
        buffer_add_number(&reading->findings, place->column);
        buffer_end_line(&reading->findings);
    }
    return true;
}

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

/* All that the decoder takes on trust. `seen` has a byte for each slot. */
static void check_scope(struct reading *reading, const struct ctf_field *scope, uint8_t *seen) {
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
        REQUIRE(field->kind < CTF_ARRAY || field->span == field[1].span + 1,
                "an array has one element");
        if (field->kind == CTF_VARIANT || field->kind == CTF_SEQUENCE) {
            REQUIRE(field->source <= reading->schema.last_slot && seen[field->source],
                    "a length or a tag is an earlier field");
        }
        if (field->slot || (field->role && field->role != CTF_ROLE_UUID)) {
            REQUIRE(field->kind == CTF_INTEGER && field->bits <= 64,
                    "only a word has a slot or a role");
            seen[field->slot] = field->slot != 0;
        }
        check_ranges(field);
        uint64_t facts[] = {field->kind,   field->role, field->span,   field->alignment,
                            field->length, field->bits, field->source, field->big_endian};
        buffer_add(&reading->layout, (const uint8_t *)facts, sizeof facts);
    }
}

static void check_schema(struct reading *reading) {
    const struct ctf_schema *schema = &reading->schema;
    uint8_t *seen = fxl_allocate(NULL, schema->last_slot + (size_t)1);
    REQUIRE(seen, "the harness has memory");
    check_scope(reading, schema->packet_header, seen);
    for (size_t i = 0; i < schema->stream_count; i++) {
        const struct ctf_stream_class *stream = &schema->streams[i];
        REQUIRE(ctf_stream_class_of(schema, stream->id) == stream, "a stream has its own id");
        check_scope(reading, stream->packet_context, seen);
        check_scope(reading, stream->event_header, seen);
        check_scope(reading, stream->event_context, seen);
        for (size_t k = 0; k < stream->event_count; k++) {
            const struct ctf_event_class *event = &stream->events[k];
            REQUIRE(ctf_event_class_of(stream, event->id) == event, "an event has its own id");
            check_scope(reading, event->context, seen);
            check_scope(reading, event->payload, seen);
        }
    }
    fxl_release(NULL, seen, schema->last_slot + (size_t)1);
}

static void read_metadata(struct reading *reading, struct fxt_bytes input, uint64_t memory) {
    *reading = (struct reading){.input = input, .schema.arena.budget = &reading->report.budget};
    ctf_report_start(&reading->report, on_finding, reading);
    reading->report.budget.limit = memory;
    reading->usable =
        ctf_read_metadata(&reading->schema, "metadata", input.data, input.length, &reading->report);
    require_plain_line(reading->report.failure.data, "a refusal is one plain line");
    if (reading->usable) {
        check_schema(reading);
    } else {
        REQUIRE(ctf_given_up(&reading->report) || ctf_error_count(&reading->report) > 0,
                "metadata that cannot be used has an error or a refusal");
    }
    fxl_arena_free(&reading->schema.arena);
    REQUIRE(reading->report.budget.used == 0, "all memory is given back");
}

static void wrap_in_packets(struct fxt_bytes text, struct choices *choices,
                            struct fxt_text_buffer *out) {
    static const uint8_t padding[8];
    bool big_endian = choose_one_in(choices, 2);
    for (size_t at = 0; at < text.length;) {
        size_t length = 1 + choose_below(choices, text.length - at);
        size_t padded = choose_below(choices, sizeof padding);
        const uint64_t words[][2] = {{0, 0x75d11d57},
                                     {24, 8 * (HEADER_BYTES + length)},
                                     {28, 8 * (HEADER_BYTES + length + padded)}};
        uint8_t header[HEADER_BYTES] = {[35] = 1, [36] = 8};
        for (size_t i = 0; i < 12; i++) {
            size_t byte = big_endian ? 3 - i % 4 : i % 4;
            header[words[i / 4][0] + i % 4] = (uint8_t)(words[i / 4][1] >> 8 * byte);
        }
        buffer_add(out, header, sizeof header);
        buffer_add(out, text.data + at, length);
        buffer_add(out, padding, padded);
        at += length;
    }
}

static void free_reading(struct reading *reading) {
    buffer_free(&reading->findings);
    buffer_free(&reading->layout);
}

void check_input(struct fxt_bytes input, struct choices *choices) {
    struct reading plain;
    struct reading other;
    read_metadata(&plain, input, MEMORY);
    struct fxt_text_buffer packets = {0};
    if (input.length > 0 && input.data[0] == '/' && choose_one_in(choices, 4)) {
        wrap_in_packets(input, choices, &packets);
        read_metadata(&other, bytes_of(&packets), MEMORY);
        if (!ctf_given_up(&plain.report) && !ctf_given_up(&other.report)) {
            require_same_lines(bytes_of(&plain.findings), bytes_of(&other.findings),
                               "text in packets has the same findings");
            require_same_bytes(bytes_of(&plain.layout), bytes_of(&other.layout),
                               "text in packets has the same layout");
        }
        free_reading(&other);
        REQUIRE(packets.data, "the harness has memory");
        /* One wrong byte, most often in a header. */
        size_t reach = choose_one_in(choices, 2) ? HEADER_BYTES : packets.length;
        packets.data[choose_below(choices, reach)] ^= (uint8_t)(1U << choose_below(choices, 8));
        packets.length -= choose_one_in(choices, 2) ? choose_below(choices, packets.length) : 0;
        read_metadata(&other, bytes_of(&packets), MEMORY);
        free_reading(&other);
    } else if (choose_one_in(choices, 8)) {
        read_metadata(&other, input, choose_below(choices, 60000));
        REQUIRE(ctf_given_up(&other.report) || other.usable == plain.usable,
                "too little memory is a refusal");
        free_reading(&other);
    }
    buffer_free(&packets);
    free_reading(&plain);
}
