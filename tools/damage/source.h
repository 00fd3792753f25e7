/* A valid trace and the list of its records: the truth that recovery is measured against.
 * Everything in this folder ends the program when memory runs out. */
#ifndef TOOLS_DAMAGE_SOURCE_H
#define TOOLS_DAMAGE_SOURCE_H

#include <fxtlint/record.h>

#include "text/buffer.h"

struct record_key;

struct source {
    struct fxt_text_buffer bytes;
    bool big_endian;
    size_t count;
    size_t *starts;          /* of each record, and then the trace's end */
    struct record_key *keys; /* the records, sorted by content */
};

enum made_source {
    SOURCE_DENSE,
    SOURCE_MIXED,
    SOURCE_INLINE,
    SOURCE_KINDS, /* every kind of record, from three providers */
    SOURCE_MIXED_BIG_ENDIAN,
    SOURCE_KINDS_BIG_ENDIAN,
    SOURCE_NESTED, /* mixed, with blobs that each hold a trace */
    MADE_SOURCES
};

extern const char *const made_source_names[MADE_SOURCES];

/* A trace of about `size` bytes. */
void source_make(struct source *source, enum made_source kind, size_t size, uint64_t seed);

/* Takes the bytes over. Returns false, and frees them, unless they are a magic and whole records.
 */
bool source_adopt(struct source *source, struct fxt_text_buffer bytes);

void source_free(struct source *source);

struct fxt_bytes source_record(const struct source *source, size_t record);

/* The record that holds this byte; the count at the trace's end. */
size_t source_record_at(const struct source *source, size_t offset);

/* The first record from `from` on that has these bytes, or the count. */
size_t source_find(const struct source *source, struct fxt_bytes record, size_t from);

/* What the header at the start of `bytes` says; 0 if that is not a whole record. */
size_t record_size(struct fxt_bytes bytes, bool big_endian);

void append(struct fxt_text_buffer *buffer, const void *bytes, size_t length);

#endif
