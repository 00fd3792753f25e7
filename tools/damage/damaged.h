/* A damaged input, as a list of pieces that each know where they came from. */
#ifndef TOOLS_DAMAGE_DAMAGED_H
#define TOOLS_DAMAGE_DAMAGED_H

#include "damage/source.h"

enum {
    MOST_PIECES = 128
};

/* Which trace a piece is from. Both may be the same source, whose records then count apart. */
enum origin {
    ORIGIN_FIRST,
    ORIGIN_APPENDED,
    ORIGIN_FOREIGN
};

struct piece {
    enum origin origin;
    const uint8_t *bytes;
    size_t length;
    bool doubtful; /* it is in a damaged gzip member or zstd frame */
};

/* Passing MOST_PIECES ends the program. */
struct damaged {
    const struct source *sources[ORIGIN_FOREIGN];
    struct piece pieces[MOST_PIECES];
    size_t count;
    size_t length;
    uint8_t *owned[MOST_PIECES];
    size_t owned_count;
};

/* Starts as the whole source. */
void damaged_start(struct damaged *damaged, const struct source *source);
void damaged_free(struct damaged *damaged);

void damaged_remove(struct damaged *damaged, size_t at, size_t length);

/* Takes the bytes over. */
void damaged_insert(struct damaged *damaged, size_t at, uint8_t *bytes, size_t length);

/* Inserts a copy of the range at `to`, which is not inside it. */
void damaged_copy(struct damaged *damaged, size_t at, size_t length, size_t to);

void damaged_flip(struct damaged *damaged, size_t at, unsigned bit);
void damaged_doubt(struct damaged *damaged, size_t at, size_t length);

/* Only once, and in the first source's byte order. */
void damaged_append(struct damaged *damaged, const struct source *source);

/* The piece that holds this byte, and where that piece starts. */
const struct piece *damaged_piece_at(const struct damaged *damaged, size_t at, size_t *start);

/* Where a piece of a trace starts in its source. */
size_t damaged_source_offset(const struct damaged *damaged, const struct piece *piece);

/* Replaces what the buffer holds. */
void damaged_render(const struct damaged *damaged, struct fxt_text_buffer *bytes);

#endif
