/* The unchecked encoder: a record becomes exactly the bytes that it states, valid or not.
 *
 * - A string's `ref` is written as given. With FXT_INLINE_STRING set, the length is the text's.
 * - A thread's `ref` is written as given, and 0 puts its ids inline.
 * - `extra` is copied as it is, and counts in the size of its record or argument.
 * - FXT_KIND_UNKNOWN is its header as given, size field and all, then `extra`.
 * - A blob's `length` may be 0, for that of its payload. A large blob whose `length` is more than
 *   its payload is left open: put the other bytes into the sink, then call fxw_finish_blob. */
#ifndef FXW_ENCODER_H
#define FXW_ENCODER_H

#include <fxtlint/record.h>

struct fxw_sink {
    bool (*put)(void *context, const uint8_t *bytes, size_t length); /* false on failure */
    void *context;
    bool big_endian;
};

enum fxw_misfit_kind {
    FXW_MISFIT_NUMBER,
    FXW_MISFIT_SIZE,         /* a length or a count */
    FXW_MISFIT_CONTRADICTION /* members of the record disagree */
};

/* The first value that the format has no room for. */
struct fxw_misfit {
    const char *label; /* such as "argument count" */
    enum fxw_misfit_kind kind;
    uint64_t value;
    uint64_t max;
    int argument; /* its position, or -1 outside the arguments */
};

enum fxw_result {
    FXW_OK,
    FXW_MISFIT, /* nothing was put */
    FXW_SINK_FAILED
};

/* The size of the whole record in words, or 0 with `misfit` filled in. */
uint64_t fxw_measure(const struct fxt_record *record, struct fxw_misfit *misfit);

enum fxw_result fxw_encode(const struct fxt_record *record, const struct fxw_sink *sink,
                           struct fxw_misfit *misfit);

/* The second half of fxw_encode, for a caller who has measured the record. */
bool fxw_encode_measured(const struct fxt_record *record, uint64_t words,
                         const struct fxw_sink *sink);

/* The payload bytes that fxw_encode leaves to the caller. */
uint64_t fxw_blob_rest(const struct fxt_record *record);

/* Ends an open large blob: its padding, then `extra`. The payload is not read. */
bool fxw_finish_blob(const struct fxt_record *record, const struct fxw_sink *sink);

#endif
