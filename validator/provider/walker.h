/* What the walk and the plan share: a window on the buffer, and a scan of unsettled bytes. */
#ifndef FXL_PROVIDER_WALKER_H
#define FXL_PROVIDER_WALKER_H

#include "core/words.h"
#include "fxt/decode/decode.h"
#include "provider/buffer.h"

struct fxl_walker {
    const struct fxl_buffer *buffer;
    bool big_endian;
    bool unreadable;
    uint64_t limit; /* of the bytes being looked at */
    uint64_t start; /* of those in the window */
    uint64_t end;
    uint64_t threads_seen[64]; /* a bit for each hash */
    struct fxl_decoded decoded;
    uint8_t window[FXL_MAX_BUFFER_RECORD_BYTES + FXT_WORD_BYTES];
};

/* Forgets what the window holds. */
void fxl_walker_aim(struct fxl_walker *walker, const struct fxl_buffer *buffer, bool big_endian,
                    uint64_t limit);

/* Brings a record's worth of bytes before the limit into the window. It keeps the copy of those
 * that it had, and gives zeros for those that it cannot read. */
const uint8_t *fxl_walker_view(struct fxl_walker *walker, uint64_t offset, size_t length);

static inline uint64_t fxl_walker_word(struct fxl_walker *walker, uint64_t offset) {
    return fxl_load(fxl_walker_view(walker, offset, FXT_WORD_BYTES), walker->big_endian);
}

/* The record's bytes, or 0 if it has none or too many. */
static inline size_t fxl_walker_size(const struct fxl_walker *walker, uint64_t offset,
                                     uint64_t header) {
    uint64_t size = fxl_record_words(header) * FXT_WORD_BYTES;
    return size <= FXL_MAX_BUFFER_RECORD_BYTES && size <= walker->limit - offset ? (size_t)size : 0;
}

/* Over 4 hours of nanoseconds. Headers and pointers, read as times, are further off than this. */
#define FXL_WILD_TICKS (UINT64_C(1) << 44)

enum fxl_piece_kind {
    PIECE_RECORD,
    PIECE_EARLY,  /* a record before a soft floor, and its thread's first */
    PIECE_FAULTY, /* framed and not torn, but its content does not confirm it */
    PIECE_TORN,
    PIECE_STALE, /* this and the last two are one word each */
    PIECE_ZERO,
    PIECE_JUNK
};

struct fxl_piece {
    enum fxl_piece_kind kind;
    uint64_t offset;
    uint64_t header;
    size_t size;   /* as the header says; 0 if that is impossible */
    bool doubtful; /* it could be the middle of a stale record */
    bool timed;
    uint64_t time; /* when it was written */
};

/* Goes through bytes in which a record may start at any word. */
struct fxl_scan {
    uint64_t at;
    uint64_t expected; /* where a record should start, by what came before */
    uint64_t floor;
    uint64_t latest; /* of the times so far; 0 accepts any time */
    uint64_t leap;   /* the last time that was rejected as too far ahead */
    bool soft_floor;
    bool wary; /* there may be stale bytes, so a record found by search must have a time */
};

void fxl_scan_start(struct fxl_walker *walker);

/* The piece at `scan->at`, which is before the limit. Moves past it, or one word into what may
 * hide records. A wary scan does so with a faulty or torn piece too. */
struct fxl_piece fxl_scan_next(struct fxl_walker *walker, struct fxl_scan *scan);

#endif
