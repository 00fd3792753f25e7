/* An input as a list of records, which can be generated, described and made smaller. */
#ifndef CONFORM_FUZZ_SCRIPT_H
#define CONFORM_FUZZ_SCRIPT_H

#include "cases/catalog.h"

/* For a reader, a record has its references as they are encoded. For a writer it has none, and
 * `source.provider` says whose it is. */
struct item {
    struct fxt_record record;
    struct fxt_bytes raw; /* if not empty: bytes of a trace that no record would give */
    bool new_trace;
};

struct script {
    enum side side;
    bool big_endian;
    struct item *items;
    size_t count;
};

void add_item(struct script *script, struct pool *pool, struct item item);

/* Appends the trace, or the lines for a writer. A trace leaves out a record that does not fit. */
void render_script(const struct script *script, struct fxt_text_buffer *input);

/* Returns why the input cannot be read, or NULL. Any bytes are a trace. The script points into the
 * input and the pool. */
const char *read_script(struct script *script, struct pool *pool, struct fxt_bytes input);

/* Appends the record, unless it does not fit. */
bool encode_record(const struct fxt_record *record, bool big_endian, struct fxt_text_buffer *trace);

/* The record without indexes, and with arguments of its own in the pool. */
struct fxt_record inlined(struct pool *pool, struct fxt_record record);

static inline struct fxt_bytes buffer_bytes(const struct fxt_text_buffer *buffer) {
    return (struct fxt_bytes){buffer->data ? buffer->data : (const uint8_t *)"", buffer->length};
}

#endif
