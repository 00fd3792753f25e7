/* The text of the metadata, out of its packets if it came in any. */
#ifndef FXL_CTF_TEXT_H
#define FXL_CTF_TEXT_H

#include "core/bytes.h"
#include "ctf/report.h"

/* Where the text of one metadata packet starts. */
struct ctf_text_piece {
    size_t in_text;
    size_t in_file;
};

struct ctf_text {
    const char *file;
    const char *text;
    size_t length;
    bool is_cut; /* and reported as such, so an early end is no further fault */

    /* For metadata in packets. */
    const struct ctf_text_piece *pieces;
    size_t piece_count;
    const uint8_t *uuid;
    bool big_endian;
};

static inline struct ctf_place ctf_text_place(const struct ctf_text *source, size_t at,
                                              uint32_t line, uint32_t column) {
    uint64_t offset = at;
    if (source->piece_count > 0) {
        size_t low = 0;
        for (size_t high = source->piece_count; high - low > 1;) {
            size_t middle = low + (high - low) / 2;
            *(source->pieces[middle].in_text <= at ? &low : &high) = middle;
        }
        offset += source->pieces[low].in_file - source->pieces[low].in_text;
    }
    return (struct ctf_place){source->file, offset, offset, line, column};
}

/* Some editors put a byte order mark before the text. */
static inline uint32_t ctf_mark_length(const void *text, size_t length) {
    return fxl_starts_with(text, length, "\xef\xbb\xbf") ? 3 : 0;
}

#define CTF_STARTS_WITH_MARK \
    "the metadata starts with a byte order mark; save it as UTF-8 without one"

#endif
