#include "text/encode.h"

#include <stdio.h>
#include <stdlib.h>

#include <fxtwriter/writer.h>

#include "text/buffer.h"
#include "text/encode_raw.h"
#include "text/encode_resolved.h"
#include "text/parse.h"
#include "json/output.h"

struct fxt_text_encoder {
    struct fxt_text_reader *reader;
    struct text_problem *problem; /* the reader's */
    enum fxt_text_form form;
    struct text_resolved resolved;
    struct fxt_text_buffer partial; /* the start of a line that the latest piece did not end */
    bool after_carriage_return;
    struct text_output out;
};

static bool put_buffered(void *context, const uint8_t *bytes, size_t length) {
    struct text_output *out = context;
    for (size_t at = 0; at < length; at += TEXT_OUTPUT_BYTES) {
        size_t left = length - at;
        fxt_text_put(out, bytes + at, left < TEXT_OUTPUT_BYTES ? left : TEXT_OUTPUT_BYTES);
    }
    return !out->failed;
}

struct fxt_text_encoder *fxt_text_encoder_new(fxt_text_sink_fn *sink, void *context) {
    struct fxt_text_encoder *encoder = calloc(1, sizeof *encoder);
    if (!encoder) {
        return NULL;
    }
    encoder->reader = fxt_text_reader_new();
    if (!encoder->reader) {
        free(encoder);
        return NULL;
    }
    encoder->problem = fxt_text_reader_problem(encoder->reader);
    encoder->out.sink = sink;
    encoder->out.context = context;
    encoder->resolved = (struct text_resolved){
        .sink = put_buffered, .context = &encoder->out, .table_bytes = TEXT_MAX_TABLE_BYTES};
    return encoder;
}

void fxt_text_encoder_free(struct fxt_text_encoder *encoder) {
    if (encoder) {
        /* Closing the writer flushes it, and that must not reach the sink any more. */
        encoder->out.failed = true;
        fxtwriter_close(encoder->resolved.writer);
        fxt_text_reader_free(encoder->reader);
        free(encoder->partial.data);
        free(encoder);
    }
}

static void encode_line(struct fxt_text_encoder *encoder, const char *text, size_t length) {
    struct fxt_text_line line;
    if (fxt_text_parse(encoder->reader, text, length, &line) != FXT_TEXT_OK ||
        line.content == FXT_TEXT_NOTHING) {
        return;
    }
    encoder->form = line.form;
    if (line.form == FXT_TEXT_RAW) {
        struct fxl_sink sink = {put_buffered, &encoder->out, line.record.source.big_endian};
        fxt_text_encode_raw(&line, &sink, encoder->problem);
    } else {
        fxt_text_encode_resolved(&encoder->resolved, &line.record, encoder->problem);
    }
}

static void encode_partial(struct fxt_text_encoder *encoder) {
    encode_line(encoder, (const char *)encoder->partial.data, encoder->partial.length);
    encoder->partial.length = 0;
}

/* Keeps a piece of a line. Of a line that is too long, it keeps just enough to be refused. */
static void keep_piece(struct fxt_text_encoder *encoder, const char *text, size_t length) {
    size_t room = (size_t)FXT_TEXT_MAX_LINE_BYTES + 1 - encoder->partial.length;
    if (!fxt_text_append(&encoder->partial, (const uint8_t *)text, length < room ? length : room)) {
        encoder->problem->line++;
        fxt_text_no_memory(encoder->problem);
    } else if (length >= room) {
        encode_partial(encoder);
    }
}

static size_t line_length(const char *text, size_t length) {
    size_t at = 0;
    while (at < length && text[at] != '\n' && text[at] != '\r') {
        at++;
    }
    return at;
}

enum fxt_text_status fxt_text_encoder_push(struct fxt_text_encoder *encoder, const char *text,
                                           size_t length) {
    for (size_t at = 0; at < length && encoder->problem->status == FXT_TEXT_OK; at++) {
        bool ends_the_same_line = encoder->after_carriage_return && text[at] == '\n';
        size_t piece = line_length(text + at, length - at);
        keep_piece(encoder, text + at, piece);
        at += piece;
        encoder->after_carriage_return = at < length && text[at] == '\r';
        if (at < length && !ends_the_same_line && encoder->problem->status == FXT_TEXT_OK) {
            encode_partial(encoder);
        }
    }
    return encoder->problem->status;
}

enum fxt_text_status fxt_text_encoder_finish(struct fxt_text_encoder *encoder) {
    struct text_problem *problem = encoder->problem;
    if (problem->status == FXT_TEXT_OK && encoder->partial.length > 0) {
        encode_partial(encoder);
    }
    if (problem->status == FXT_TEXT_OK && encoder->form == FXT_TEXT_RESOLVED) {
        fxt_text_end_resolved(&encoder->resolved, problem);
    }
    if (problem->status == FXT_TEXT_OK && !fxt_text_flush(&encoder->out)) {
        fxt_text_write_failed(problem);
    }
    return problem->status;
}

const char *fxt_text_encoder_failure(const struct fxt_text_encoder *encoder) {
    return encoder->problem->message;
}

/* A table size that text of this length cannot fill, even with "repeat". Under a sanitizer, always
 * allocating the maximum would cost far more than encoding a short text. */
static size_t table_bytes_for(size_t length) {
    const size_t per_byte = 2048;
    return length < TEXT_MAX_TABLE_BYTES / per_byte ? (length + 1) * per_byte
                                                    : TEXT_MAX_TABLE_BYTES;
}

enum fxt_text_status fxt_text_encode(const char *text, size_t length, fxt_text_sink_fn *sink,
                                     void *context, char *failure, size_t failure_size) {
    struct fxt_text_encoder *encoder = fxt_text_encoder_new(sink, context);
    enum fxt_text_status status = FXT_TEXT_NO_MEMORY;
    if (encoder) {
        encoder->resolved.table_bytes = table_bytes_for(length);
        fxt_text_encoder_push(encoder, text, length);
        status = fxt_text_encoder_finish(encoder);
    }
    (void)snprintf(failure, failure_size, "%s",
                   encoder ? fxt_text_encoder_failure(encoder) : "out of memory");
    fxt_text_encoder_free(encoder);
    return status;
}
