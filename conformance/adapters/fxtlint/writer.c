/* The adapter for this project's writer. Lines are read without the limits of `fxttool encode`, so
 * that it is the writer which meets them. */
#include <stdio.h>
#include <stdlib.h>

#include "model/row.h"
#include "serve.h"
#include "text/encode_resolved.h"

#define ADAPTER "fxt-writer-adapter"

/* Writes the lines up to the end of a trace, and returns what stopped it. */
static enum row_status write_trace(struct row_reader *reader, struct fxt_text_buffer *trace) {
    struct text_resolved resolved = {.sink = fxt_text_append, .context = trace};
    struct row row;
    enum row_status status = ROW_RECORD;
    trace->length = 0;
    do {
        status = row_read(reader, &row);
    } while (status == ROW_RECORD &&
             fxt_text_encode_resolved(&resolved, &row.record, &reader->problem));
    fxt_text_end_resolved(&resolved, &reader->problem);
    fxtwriter_close(resolved.writer);
    return status;
}

static int handle(FILE *input, FILE *output) {
    struct pool pool = {0};
    struct declaration everything = {0};
    struct row_reader reader = {.pool = &pool, .declaration = &everything, .with_settings = true};
    struct fxt_text_buffer trace = {0};
    enum row_status last = ROW_INVALID;
    struct fxt_text_buffer lines = {0};
    uint8_t piece[1 << 16];
    while (!feof(input) && !ferror(input)) {
        buffer_add(&lines, piece, fread(piece, 1, sizeof piece, input));
    }
    if (!ferror(input)) {
        reader.rest = (struct fxt_bytes){lines.data, lines.length};
        do {
            last = write_trace(&reader, &trace);
        } while (last == ROW_NEW_TRACE);
    }
    if (reader.problem.status != FXT_TEXT_OK) {
        complain(ADAPTER, "%s", reader.problem.message);
    }
    bool printed = trace.length == 0 || fwrite(trace.data, trace.length, 1, output) == 1;
    free(trace.data);
    free(lines.data);
    pool_release(&pool);
    if (!printed || fflush(output) != 0 || last == ROW_INVALID ||
        reader.problem.status > FXT_TEXT_INVALID) {
        return STATUS_TROUBLE;
    }
    return last == ROW_END ? STATUS_CLEAN : STATUS_FAULTY;
}

int main(void) {
    return serve(handle);
}
