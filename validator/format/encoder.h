/* The unchecked encoder: a record becomes exactly the bytes that it states, valid or not.
 *
 * - A string's `ref` is written as given. With FXT_INLINE_STRING set, the length is the text's.
 * - A thread's `ref` is written as given, and 0 puts its ids inline.
 * - `extra` is copied as it is, and counts in the size of its record or argument.
 * - FXT_KIND_UNKNOWN is its header as given, size field and all, then `extra`.
 * - A blob's `length` may be 0, for that of its payload. A large blob whose `length` is more than
 *   its payload is left open: put the other bytes into the sink, then call fxl_finish_blob. */
#ifndef FXL_FORMAT_ENCODER_H
#define FXL_FORMAT_ENCODER_H

#include <fxtlint/record.h>

/* A word of a record is never split between two calls of `put`, except in a byte run. */
struct fxl_sink {
    bool (*put)(void *context, const uint8_t *bytes, size_t length); /* false on failure */
    void *context;
    bool big_endian;
};

enum fxl_misfit_kind {
    FXL_MISFIT_NUMBER,
    FXL_MISFIT_SIZE,         /* a length or a count */
    FXL_MISFIT_CONTRADICTION /* members of the record disagree */
};

/* The first value that the format has no room for. */
struct fxl_misfit {
    const char *label; /* such as "argument count" */
    enum fxl_misfit_kind kind;
    uint64_t value;
    uint64_t max;
    int argument; /* its position, or -1 outside the arguments */
};

enum fxl_encoding {
    FXL_ENCODED,
    FXL_MISFIT, /* nothing was put */
    FXL_SINK_FAILED
};

/* The size of the whole record in words, or 0 with `misfit` filled in. */
uint64_t fxl_measure(const struct fxt_record *record, struct fxl_misfit *misfit);

enum fxl_encoding fxl_encode(const struct fxt_record *record, const struct fxl_sink *sink,
                             struct fxl_misfit *misfit);

/* The second half of fxl_encode, for a caller who has measured the record. */
bool fxl_encode_measured(const struct fxt_record *record, uint64_t words,
                         const struct fxl_sink *sink);

/* The payload bytes that fxl_encode leaves to the caller. */
uint64_t fxl_blob_rest(const struct fxt_record *record);

/* Ends an open large blob: its padding, then `extra`. The payload is not read. */
bool fxl_finish_blob(const struct fxt_record *record, const struct fxl_sink *sink);

#endif
