/* Records of the resolved form, through the checked writer. */
#ifndef FXT_TEXT_ENCODE_RESOLVED_H
#define FXT_TEXT_ENCODE_RESOLVED_H

#include <fxtwriter/writer.h>

#include "text/problem.h"

enum {
    TEXT_MAX_TABLE_BYTES = 64 << 20
};

/* Start with the first three members; close the writer when done. */
struct text_resolved {
    fxt_text_sink_fn *sink;
    void *context;
    size_t table_bytes;
    struct fxtwriter *writer; /* made on first use */
    uint32_t provider;
};

/* Each returns false with a problem. */
bool fxt_text_encode_resolved(struct text_resolved *resolved, const struct fxt_record *record,
                              struct text_problem *problem);
bool fxt_text_end_resolved(struct text_resolved *resolved, struct text_problem *problem);

#endif
