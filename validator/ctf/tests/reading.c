#include "reading.h"

#include <inttypes.h>
#include <stdlib.h>

#include "ctf/metadata.h"
#include "ctf/salvage/ring.h"

static bool on_finding(void *context, const struct fxtlint_finding *finding) {
    ctf_bytes_print(context, "%s %" PRIu64 " %" PRIu64 " %s\n", finding->rule->id, finding->record,
                    finding->offset, finding->message);
    return true;
}

static void add_hexadecimal(struct ctf_bytes *out, uint64_t number) {
    char digits[17];
    size_t at = sizeof digits;
    do {
        digits[--at] = "0123456789abcdef"[number & 15];
        number >>= 4;
    } while (number > 0);
    digits[--at] = ' ';
    ctf_bytes_add(out, digits + at, sizeof digits - at);
}

static void on_value(void *context, const struct ctf_value *value) {
    struct ctf_bytes *out = context;
    if (value->kind == CTF_VALUE_NUMBER) {
        add_hexadecimal(out, value->number);
    } else if (value->kind == CTF_VALUE_TEXT) {
        ctf_bytes_add(out, " '", 2);
        ctf_bytes_add(out, value->bytes, value->length);
        ctf_bytes_add(out, "'", 1);
    } else if (value->kind == CTF_VALUE_WIDE) {
        ctf_bytes_add(out, " ", 1);
        for (uint32_t digit = (value->field->bits + 3) / 4; digit-- > 0;) {
            ctf_bytes_add(out, &"0123456789abcdef"[ctf_wide_digit(value, digit)], 1);
        }
    } else if (value->kind == CTF_VALUE_UNITS || value->kind == CTF_VALUE_BLOB) {
        ctf_bytes_add(out, " x", 2);
        for (size_t i = 0; i < value->length; i++) {
            ctf_bytes_add(out, &"0123456789abcdef"[value->bytes[i] >> 4], 1);
            ctf_bytes_add(out, &"0123456789abcdef"[value->bytes[i] & 15], 1);
        }
    } else if (value->kind == CTF_VALUE_ABSENT) {
        ctf_bytes_add(out, " -", 2);
    } else if (value->kind == CTF_VALUE_REPEATS) {
        ctf_bytes_print(out, " *%" PRIu64, value->number);
    }
}

static void read_stream(struct ctf_reading *reading, struct ctf_decoder *decoder) {
    if (reading->without_accept_path) {
        decoder->programs = (struct ctf_programs){0};
    }
    decoder->window_bytes = reading->window_bytes ? reading->window_bytes : decoder->window_bytes;
    const struct ctf_file file = {"stream", reading->stream_length, reading->stream, 0};
    struct ctf_packet first;
    if (file.size > 0 && ctf_first_packet(decoder, &file, &first)) {
        ctf_find_wrap(decoder, &file, &first);
    }
    struct ctf_stream stream;
    bool opened = ctf_stream_open(&stream, decoder, &file, 1);
    if (opened && reading->only_checks) {
        ctf_stream_check(&stream);
    }
    while (opened && ctf_stream_next(&stream)) {
        ctf_bytes_print(&reading->meaning, "%s %" PRIu64, stream.event.class->name,
                        stream.event.time);
        for (enum ctf_scope scope = 0; scope < CTF_SCOPE_COUNT; scope++) {
            if (scope != CTF_EVENT_HEADER) {
                ctf_stream_visit(&stream, scope, on_value, &reading->meaning);
            }
        }
        ctf_bytes_add(&reading->meaning, "\n", 1);
    }
    reading->events = stream.event_count;
    ctf_stream_close(&stream);
}

void ctf_read(struct ctf_reading *reading) {
    ctf_bytes_add(&reading->findings, "", 0);
    ctf_bytes_add(&reading->meaning, "", 0);
    struct ctf_report report;
    ctf_report_start(&report, on_finding, &reading->findings);
    report.budget.limit = reading->memory ? reading->memory : report.budget.limit;
    struct ctf_schema schema = {.arena.budget = &report.budget};
    struct ctf_decoder decoder;
    if (ctf_read_metadata(&schema, "metadata", reading->metadata, reading->metadata_length,
                          &report) &&
        ctf_decoder_start(&decoder, &schema, &report)) {
        read_stream(reading, &decoder);
    }
    fxl_arena_free(&schema.arena);
    ctf_bytes_add(&reading->failure, report.failure.data, report.failure.length);
    reading->errors = ctf_error_count(&report);
    reading->leaked = report.budget.used;
}

void ctf_reading_free(struct ctf_reading *reading) {
    free(reading->findings.data);
    free(reading->meaning.data);
    free(reading->failure.data);
}
