/* The parser of CTF 2 metadata, and the decoder on what it gives.
 *
 * Most changes to JSON break its syntax, so the first byte chooses among three kinds of input:
 *   0x1e  metadata, a NUL and a stream;
 *   odd   the seed of a random trace, and edits to its stream;
 *   even  choices in the grammar of the metadata. The bytes that they leave are the stream. */
#include <stdlib.h>
#include <string.h>

#include "core/array.h"
#include "ctf/ctf2/ctf2.h"
#include "ctf/metadata.h"
#include "harness/ctf_properties.h"

enum {
    MEMORY = 2 << 20, /* far below the real limit, since aliases that double fill any */
    HEADER_BYTES = 44,
    DEEPEST = 40
};

/* Each capital letter in a text stands for one of its texts, and ' for a double quote. The first
 * text of a letter leads to an end. */
/* NOLINTBEGIN(bugprone-suspicious-missing-comma): long texts take several lines. */
static const char *const grammar['Z' - 'A' + 1][20] = {
#define RULE(letter) [(letter) - 'A']
    RULE('M') = {"\x1e{'type':'preamble','version':2U}G"},
    RULE('U') = {"", ",'uuid':[0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0]"},
    RULE('G') = {"DE", "ADE", "AADEE", "ATDEE", "TADDEEE", "DAEE"},
    RULE('A') = {"\x1e{'type':'field-class-alias','name':N,'field-class':F}\n"},
    RULE('T') = {"\x1e{'type':'trace-class','packet-header-field-class':S}\n"},
    RULE('D') = {"\x1e{'type':'data-stream-class'}\n",
                 "\x1e{'type':'clock-class','id':'c','frequency':K}"
                 "\x1e{'type':'data-stream-class','default-clock-class-id':'c',H}\n",
                 "\x1e{'type':'data-stream-class','id':K,H}\n"},
    RULE('H') = {"'event-record-header-field-class':S", "'packet-context-field-class':S",
                 "'event-record-common-context-field-class':S",
                 "'packet-context-field-class':S,'event-record-header-field-class':S"},
    RULE('E') = {"\x1e{'type':'event-record-class','payload-field-class':S}\n",
                 "\x1e{'type':'event-record-class','id':K,'payload-field-class':S}\n",
                 "\x1e{'type':'event-record-class','id':K,'data-stream-class-id':K,"
                 "'specific-context-field-class':S,'payload-field-class':S}\n"},
    RULE('S') = {"{'type':'structure','member-classes':[{'name':'a','field-class':F}]}",
                 "{'type':'structure','member-classes':[{'name':'a','field-class':F},"
                 "{'name':'b','field-class':F}]}",
                 "{'type':'structure','minimum-alignment':P,'member-classes':[{'name':'a',"
                 "'field-class':F},{'name':'b','field-class':F},{'name':'c','field-class':F}]}",
                 "{'type':'structure'}"},
    RULE('F') = {"{'type':'fixed-length-unsigned-integer',BR}",
                 "{'type':'variable-length-unsigned-integer'R}",
                 "{'type':'fixed-length-signed-integer',B,'mappings':{'x':Z,'y':Z}}",
                 "{'type':'variable-length-signed-integer'}", "{'type':'fixed-length-boolean',B}",
                 "{'type':'fixed-length-bit-map',B,'flags':{'x':Z}}",
                 "{'type':'fixed-length-floating-point-number',B}",
                 "{'type':'null-terminated-string'C}",
                 "{'type':'static-length-string','length':KC}",
                 "{'type':'dynamic-length-string','length-field-location':LC}",
                 "{'type':'static-length-blob','length':KR}",
                 "{'type':'dynamic-length-blob','length-field-location':L}",
                 "{'type':'static-length-array','length':K,'element-field-class':F}",
                 "{'type':'dynamic-length-array','length-field-location':L,"
                 "'minimum-alignment':P,'element-field-class':F}",
                 "{'type':'optional','selector-field-location':L,'field-class':F}",
                 "{'type':'optional','selector-field-location':L,'selector-field-ranges':Z,"
                 "'field-class':F}",
                 "{'type':'variant','selector-field-location':L,'options':[O]}", "S", "N"},
    RULE('O') = {"{'selector-field-ranges':[[0,0]],'field-class':F},"
                 "{'selector-field-ranges':[[1,255]],'field-class':F}",
                 "{'name':N,'selector-field-ranges':Z,'field-class':F}", "O,O"},
    RULE('B') = {"'length':8,'byte-order':'little-endian'",
                 "'length':W,'byte-order':Y,'alignment':P",
                 "'length':W,'byte-order':Y,'bit-order':'last-to-first'"},
    RULE('R') = {"", "", "", ",'roles':[Q]", ",'roles':[Q,Q]"},
    RULE('Q') = {"'event-record-class-id'", "'default-clock-timestamp'", "'packet-total-length'",
                 "'packet-content-length'", "'packet-end-default-clock-timestamp'",
                 "'packet-sequence-number'", "'discarded-event-record-counter-snapshot'",
                 "'packet-magic-number'", "'metadata-stream-uuid'", "'data-stream-class-id'",
                 "'data-stream-id'"},
    RULE('L') = {"{'path':['a']}", "{'path':[J]}", "{'origin':V,'path':[J]}"},
    RULE('J') = {"N", "N,J", "null,J"},
    RULE('V') = {"'event-record-payload'", "'event-record-specific-context'",
                 "'event-record-common-context'", "'event-record-header'", "'packet-context'",
                 "'packet-header'"},
    RULE('C') = {"", ",'encoding':'utf-16le'", ",'encoding':'utf-16be'", ",'encoding':'utf-32be'"},
    RULE('Z') = {"[[0,3]]", "[[I,I]]", "[[I,I],[I,I]]"},
    RULE('I') = {"K", "-1", "-9223372036854775808", "9223372036854775807"},
    RULE('K') = {"1", "0", "2", "3", "5", "16", "255", "4294967296", "18446744073709551615"},
    RULE('W') = {"8", "1", "3", "7", "16", "32", "57", "63", "64", "65", "128"},
    RULE('P') = {"1", "2", "8", "16", "64"},
    RULE('Y') = {"'little-endian'", "'big-endian'"},
    RULE('N') = {"'a'", "'b'", "'c'"},
};
/* NOLINTEND(bugprone-suspicious-missing-comma) */

/* NOLINTNEXTLINE(misc-no-recursion): past DEEPEST, each choice is the first. */
static void expand(const char *text, struct fxt_bytes *choices, int depth, struct ctf_bytes *out) {
    for (; *text; text++) {
        size_t plain = strcspn(text, "'ABCDEFGHIJKLMNOPQRSTUVWXYZ");
        ctf_bytes_add(out, text, plain);
        text += plain;
        if (*text == 0) {
            break;
        }
        if (*text == '\'') {
            ctf_bytes_add(out, "\"", 1);
            continue;
        }
        const char *const *texts = grammar[*text - 'A'];
        size_t count = 1;
        while (count < COUNT_OF(grammar[0]) && texts[count]) {
            count++;
        }
        size_t chosen = 0;
        if (count > 1 && choices->length > 0 && depth < DEEPEST) {
            chosen = *choices->data++ % count;
            choices->length--;
        }
        expand(texts[chosen], choices, depth + 1, out);
    }
}

struct reading {
    struct ctf_report report;
    struct fxt_bytes input;
    struct fxt_text_buffer findings;
    struct fxt_text_buffer layout;
    bool usable;
};

static bool on_finding(void *context, const struct fxtlint_finding *finding) {
    struct reading *reading = context;
    require_plain_line(finding->message, "a message is one plain line");
    REQUIRE(finding->offset <= reading->input.length, "a finding lies within the file");
    if (finding->rule != &ctf_rules[CTF_RULE_METADATA_PACKET]) {
        buffer_add_text(&reading->findings, finding->message);
        buffer_add_number(&reading->findings, finding->place->line);
        buffer_add_number(&reading->findings, finding->place->column);
        buffer_end_line(&reading->findings);
    }
    return true;
}

static void read_metadata(struct reading *reading, struct fxt_bytes input, uint64_t memory) {
    *reading = (struct reading){.input = input};
    struct ctf_report *report = &reading->report;
    ctf_report_start(report, on_finding, reading);
    report->budget.limit = memory;
    struct ctf_schema schema = {.arena.budget = &report->budget};
    reading->usable = ctf_read_metadata(&schema, "metadata", input.data, input.length, report);
    require_plain_line(report->failure.data, "a refusal is one plain line");
    if (reading->usable) {
        check_ctf_schema(&schema, &reading->layout);
    } else {
        REQUIRE(ctf_given_up(report) || ctf_error_count(report) > 0,
                "metadata that cannot be used has an error or a refusal");
    }
    fxl_arena_free(&schema.arena);
    REQUIRE(report->budget.used == 0, "all memory is given back");
}

static void free_reading(struct reading *reading) {
    buffer_free(&reading->findings);
    buffer_free(&reading->layout);
}

static void wrap_in_packets(struct fxt_bytes text, struct choices *choices,
                            struct fxt_text_buffer *out) {
    for (size_t at = 0; at < text.length;) {
        size_t length = 1 + choose_below(choices, text.length - at);
        uint64_t bits = 8 * (HEADER_BYTES + length);
        uint8_t header[HEADER_BYTES] = {0x57, 0x1d, 0xd1, 0x75, [35] = 2, [40] = 0x60, 0x01};
        for (size_t i = 0; i < 8; i++) {
            header[24 + i] = (uint8_t)(bits >> 8 * (i % 4));
        }
        buffer_add(out, header, sizeof header);
        buffer_add(out, text.data + at, length);
        at += length;
    }
}

static void compare_with_packets(const struct reading *plain, struct choices *choices) {
    struct reading other;
    struct fxt_text_buffer packets = {0};
    wrap_in_packets(plain->input, choices, &packets);
    REQUIRE(packets.data, "the harness has memory");
    read_metadata(&other, bytes_of(&packets), MEMORY);
    if (!ctf_given_up(&plain->report) && !ctf_given_up(&other.report)) {
        require_same_lines(bytes_of(&plain->findings), bytes_of(&other.findings),
                           "text in packets has the same findings");
        require_same_bytes(bytes_of(&plain->layout), bytes_of(&other.layout),
                           "text in packets has the same layout");
    }
    free_reading(&other);
    /* One wrong byte, most often in a header. */
    size_t reach = choose_one_in(choices, 2) ? HEADER_BYTES : packets.length;
    packets.data[choose_below(choices, reach)] ^= (uint8_t)(1U << choose_below(choices, 8));
    packets.length -= choose_one_in(choices, 2) ? choose_below(choices, packets.length) : 0;
    read_metadata(&other, bytes_of(&packets), MEMORY);
    free_reading(&other);
    buffer_free(&packets);
}

static void check_text(struct fxt_bytes input, struct choices *choices) {
    struct fxt_bytes text = first_bytes(input, strnlen((const char *)input.data, input.length));
    struct reading plain;
    read_metadata(&plain, text, MEMORY);
    if (choose_one_in(choices, 16)) {
        compare_with_packets(&plain, choices);
    } else if (choose_one_in(choices, 16)) {
        struct reading other;
        read_metadata(&other, text, choose_below(choices, 60000));
        REQUIRE(ctf_given_up(&other.report) || other.usable == plain.usable,
                "too little memory is a refusal");
        free_reading(&other);
    }
    if (plain.usable && text.length + 1 < input.length) {
        check_ctf_trace(input, choices);
    }
    free_reading(&plain);
}

void check_input(struct fxt_bytes input, struct choices *choices) {
    if (input.length == 0) {
        return;
    }
    struct fxt_bytes rest = {input.data + 1, input.length - 1};
    if (input.data[0] == CTF2_SEPARATOR) {
        check_text(input, choices);
    } else if (input.data[0] % 2 == 1) {
        check_generated_ctf(rest, ctf_generate_ctf2, choices);
    } else {
        struct ctf_bytes trace = {0};
        expand("M", &rest, 0, &trace);
        ctf_bytes_add(&trace, "", 1);
        ctf_bytes_add(&trace, rest.data, rest.length);
        check_text((struct fxt_bytes){trace.data, trace.length}, choices);
        free(trace.data);
    }
}
