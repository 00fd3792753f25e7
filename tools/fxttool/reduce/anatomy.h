/* Where the parts of a piece lie. They are edited in place, since decoding and encoding a faulty
 * record would mend it. Every byte that is in no part is a header, a number or a text's padding. */
#ifndef TOOLS_FXTTOOL_REDUCE_ANATOMY_H
#define TOOLS_FXTTOOL_REDUCE_ANATOMY_H

#include "fxttool/reduce/trace.h"

enum part_kind {
    PART_TEXT,
    PART_PAYLOAD,
    PART_UNDECODED, /* extra words, an unassigned type, content that overruns, or a gap */
    PART_FRAMES,
    PART_ARGUMENT /* comes before the parts inside it */
};

/* Offsets are in the trace. */
struct part {
    enum part_kind kind;
    size_t at;
    size_t length;
    size_t count_at; /* the word that holds its length or count, unless it is undecoded */
    enum fxt_field count_field;
    size_t argument_at; /* the header of the argument that it is in, or 0 */
};

/* A string's index, or a thread's with this bit. */
enum {
    THREAD_REFERENCE = 1 << 16
};

struct anatomy {
    struct part parts[4 * FXT_MAX_ARGUMENTS + 8];
    size_t part_count;
    uint32_t references[2 * FXT_MAX_ARGUMENTS + 8];
    size_t reference_count;
};

void dissect(const struct trace *trace, struct piece piece, struct anatomy *anatomy);

#endif
