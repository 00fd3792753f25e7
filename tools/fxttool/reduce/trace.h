/* A trace in memory, as a row of pieces: its records, and the bytes between them that are none. */
#ifndef TOOLS_FXTTOOL_REDUCE_TRACE_H
#define TOOLS_FXTTOOL_REDUCE_TRACE_H

#include "core/memory.h"
#include "fxttool/command.h"
#include "input/parse.h"

#define NO_ANCHOR SIZE_MAX

struct piece {
    size_t at;
    size_t length;
    bool is_record;
};

struct trace {
    uint8_t *bytes;
    size_t length;
    bool is_mapped;
    size_t anchor; /* the offset of the record that has the finding */

    /* From trace_frame. */
    bool big_endian;
    size_t records;
    struct piece *gaps;
    size_t gap_count;
    size_t gap_capacity;
};

/* Maps the job's input, through a temporary file if it is compressed or a pipe. Prints why not. */
bool trace_load(struct trace *trace, struct job *job);

/* Finds the pieces. Returns why it could not, or NULL. */
const char *trace_frame(struct trace *trace, uint64_t table_memory, struct fxl_budget *budget);

/* The piece from this offset on; empty at the end. */
struct piece trace_piece(const struct trace *trace, size_t at);

uint64_t trace_word(const struct trace *trace, size_t at);

/* A fxl_feed_fn whose context is a trace. */
struct fxl_outcome trace_feed(void *context, struct fxtlint_parser *parser, bool again);

void trace_free(struct trace *trace, struct fxl_budget *budget);

#endif
