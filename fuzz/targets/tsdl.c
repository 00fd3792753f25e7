/* The parser of CTF metadata. */
#include <string.h>

#include "ctf/metadata.h"
#include "harness/ctf_properties.h"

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

static void read_metadata(struct reading *reading, struct fxt_bytes input, uint64_t memory) {
    *reading = (struct reading){.input = input, .schema.arena.budget = &reading->report.budget};
    ctf_report_start(&reading->report, on_finding, reading);
    reading->report.budget.limit = memory;
    reading->usable =
        ctf_read_metadata(&reading->schema, "metadata", input.data, input.length, &reading->report);
    require_plain_line(reading->report.failure.data, "a refusal is one plain line");
    if (reading->usable) {
        check_ctf_schema(&reading->schema, &reading->layout);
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
    /* With a separator, plain text may be taken for CTF 2, which packets rule out. */
    if (input.length > 0 && input.data[0] == '/' && !memchr(input.data, 0x1e, input.length) &&
        choose_one_in(choices, 4)) {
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
