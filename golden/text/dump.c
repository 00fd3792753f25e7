#include "text/dump.h"

#include <stdlib.h>
#include <string.h>

#include "format/encoder.h"
#include "fxt/parser.h"
#include "text/buffer.h"
#include "text/print.h"

enum {
    ERRORS_PER_RULE = 10,
    PUSH_BYTES = 256 << 10,
    BYTES_PER_LINE = 512,
    /* More than the parser ever buffers. If it buffered more, records would print as bytes. */
    MAX_BACKLOG_BYTES = 4 << 20
};

struct fxt_text_dumper {
    struct fxt_text_dump_setup setup;
    struct fxtlint_parser *parser;
    struct fxt_text_printer *printer;
    enum fxt_text_status status;
    /* The raw form also prints what is in no record, so it keeps the input until it is printed. */
    struct fxt_text_buffer backlog;
    uint64_t backlog_offset;
    uint64_t printed_offset;
    bool has_header;
    bool big_endian;
};

static bool note_printed(struct fxt_text_dumper *dumper, bool printed) {
    if (!printed) {
        dumper->status = FXT_TEXT_WRITE_FAILED;
    }
    return printed;
}

static bool print_literal(struct fxt_text_dumper *dumper, enum fxt_text_content content,
                          struct fxt_bytes bytes) {
    return note_printed(
        dumper, fxt_text_print_literal(dumper->printer, content, bytes, dumper->big_endian));
}

static bool print_bytes_before(struct fxt_text_dumper *dumper, uint64_t offset) {
    bool printed =
        dumper->has_header || print_literal(dumper, FXT_TEXT_RAW_HEADER, (struct fxt_bytes){0});
    dumper->has_header = true;
    while (printed && dumper->printed_offset < offset) {
        uint64_t left = offset - dumper->printed_offset;
        struct fxt_bytes bytes = {dumper->backlog.data +
                                      (size_t)(dumper->printed_offset - dumper->backlog_offset),
                                  left < BYTES_PER_LINE ? (size_t)left : BYTES_PER_LINE};
        printed = print_literal(dumper, FXT_TEXT_BYTES, bytes);
        dumper->printed_offset += bytes.length;
    }
    return printed;
}

static bool match_start(void *context, const uint8_t *bytes, size_t length) {
    struct fxt_bytes *rest = context;
    if (length > rest->length || (length > 0 && memcmp(rest->data, bytes, length) != 0)) {
        return false;
    }
    *rest = (struct fxt_bytes){rest->data + length, rest->length - length};
    return true;
}

static bool encodes_back(const struct fxt_record *record, bool big_endian) {
    struct fxt_bytes rest = record->source.bytes;
    struct fxl_sink sink = {match_start, &rest, big_endian};
    struct fxl_misfit misfit;
    return record->source.condition != FXT_UNREADABLE && record->source.big_endian == big_endian &&
           fxl_encode(record, &sink, &misfit) == FXL_ENCODED && rest.length == 0;
}

static bool on_raw_record(void *context, const struct fxt_record *record) {
    struct fxt_text_dumper *dumper = context;
    const struct fxt_source *source = &record->source;
    if (!dumper->has_header) {
        dumper->big_endian = source->big_endian;
    }
    if (source->bytes.length < source->size || source->offset < dumper->printed_offset) {
        return true;
    }
    if (!print_bytes_before(dumper, source->offset)) {
        return false;
    }
    dumper->printed_offset += source->size;
    return encodes_back(record, dumper->big_endian)
               ? note_printed(dumper, fxt_text_print(dumper->printer, record))
               : print_literal(dumper, FXT_TEXT_WORDS, source->bytes);
}

static bool on_record(void *context, const struct fxt_record *record) {
    struct fxt_text_dumper *dumper = context;
    return note_printed(dumper, fxt_text_print(dumper->printer, record));
}

static bool on_rest(void *context, const uint8_t *bytes, size_t length) {
    struct fxt_text_dumper *dumper = context;
    return note_printed(dumper, fxt_text_print_rest(dumper->printer, bytes, length));
}

static bool on_finding(void *context, const struct fxtlint_finding *finding) {
    const struct fxt_text_dump_setup *setup = &((struct fxt_text_dumper *)context)->setup;
    return finding->rule->severity != FXTLINT_ERROR || !setup->on_error ||
           setup->on_error(setup->error_context, finding);
}

struct fxt_text_dumper *fxt_text_dumper_new(const struct fxt_text_dump_setup *setup) {
    struct fxt_text_dumper *dumper = calloc(1, sizeof *dumper);
    if (!dumper) {
        return NULL;
    }
    dumper->setup = *setup;
    dumper->parser = fxtlint_parser_new(on_finding, dumper);
    dumper->printer = fxt_text_printer_new(setup->form, setup->sink, setup->sink_context);
    if (!dumper->parser || !dumper->printer) {
        fxt_text_dumper_free(dumper);
        return NULL;
    }
    fxtlint_parser_set(dumper->parser, FXTLINT_OPTION_TIMELINE, 0);
    fxtlint_parser_set(dumper->parser, FXTLINT_OPTION_MAX_PER_RULE, ERRORS_PER_RULE);
    bool raw = setup->form == FXT_TEXT_RAW;
    fxtlint_parser_on_record(dumper->parser, raw ? on_raw_record : on_record, raw ? NULL : on_rest);
    return dumper;
}

void fxt_text_dumper_free(struct fxt_text_dumper *dumper) {
    if (dumper) {
        fxtlint_parser_free(dumper->parser);
        fxt_text_printer_free(dumper->printer);
        free(dumper->backlog.data);
        free(dumper);
    }
}

static void note_parsed(struct fxt_text_dumper *dumper, enum fxtlint_status status) {
    if (dumper->status != FXT_TEXT_OK || status == FXTLINT_OK || status == FXTLINT_ENOUGH) {
        return;
    }
    dumper->status = status == FXTLINT_NO_MEMORY ? FXT_TEXT_NO_MEMORY : FXT_TEXT_LIMIT;
}

static bool extend_backlog(struct fxt_text_dumper *dumper, const uint8_t *bytes, size_t length) {
    struct fxt_text_buffer *backlog = &dumper->backlog;
    uint64_t end = dumper->backlog_offset + backlog->length;
    if (end - dumper->printed_offset > MAX_BACKLOG_BYTES &&
        !print_bytes_before(dumper, dumper->printed_offset + MAX_BACKLOG_BYTES / 2)) {
        return false;
    }
    size_t done = (size_t)(dumper->printed_offset - dumper->backlog_offset);
    if (done > 0 && done >= backlog->length / 4) {
        backlog->length -= done;
        memmove(backlog->data, backlog->data + done, backlog->length);
        dumper->backlog_offset += done;
    }
    if (!fxt_text_append(backlog, bytes, length)) {
        dumper->status = FXT_TEXT_NO_MEMORY;
    }
    return dumper->status == FXT_TEXT_OK;
}

enum fxt_text_status fxt_text_dumper_push(struct fxt_text_dumper *dumper, const uint8_t *bytes,
                                          size_t length) {
    for (size_t at = 0; at < length && dumper->status == FXT_TEXT_OK; at += PUSH_BYTES) {
        size_t piece = length - at < PUSH_BYTES ? length - at : PUSH_BYTES;
        if (dumper->setup.form != FXT_TEXT_RAW || extend_backlog(dumper, bytes + at, piece)) {
            note_parsed(dumper, fxtlint_parser_push(dumper->parser, bytes + at, piece));
        }
    }
    return dumper->status;
}

enum fxt_text_status fxt_text_dumper_interrupt(struct fxt_text_dumper *dumper, const char *detail,
                                               uint64_t missing) {
    if (dumper->status == FXT_TEXT_OK) {
        note_parsed(dumper, fxl_parser_interrupt(dumper->parser, detail, missing));
    }
    if (dumper->status == FXT_TEXT_OK && dumper->setup.form == FXT_TEXT_RAW) {
        print_bytes_before(dumper, dumper->backlog_offset + dumper->backlog.length);
        dumper->printed_offset += missing;
        dumper->backlog_offset = dumper->printed_offset;
        dumper->backlog.length = 0;
    }
    return dumper->status;
}

enum fxt_text_status fxt_text_dumper_finish(struct fxt_text_dumper *dumper,
                                            enum fxtlint_ending ending, const char *detail) {
    if (dumper->status == FXT_TEXT_OK) {
        note_parsed(dumper, fxtlint_parser_finish(dumper->parser, ending, detail));
    }
    if (dumper->status == FXT_TEXT_OK && dumper->setup.form == FXT_TEXT_RAW) {
        print_bytes_before(dumper, dumper->backlog_offset + dumper->backlog.length);
    }
    note_printed(dumper, fxt_text_printer_finish(dumper->printer));
    if (dumper->status == FXT_TEXT_OK && fxt_text_dumper_error_count(dumper) > 0) {
        dumper->status = FXT_TEXT_INVALID;
    }
    return dumper->status;
}

uint64_t fxt_text_dumper_error_count(const struct fxt_text_dumper *dumper) {
    uint64_t count = 0;
    for (size_t i = 0; fxtlint_rule_at(i); i++) {
        if (fxtlint_rule_at(i)->severity == FXTLINT_ERROR) {
            count += fxtlint_parser_finding_count(dumper->parser, fxtlint_rule_at(i));
        }
    }
    return count;
}

const char *fxt_text_dumper_failure(const struct fxt_text_dumper *dumper) {
    const char *failure = fxtlint_parser_failure(dumper->parser);
    return failure ? failure : "out of memory";
}
