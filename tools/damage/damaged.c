#include "damage/damaged.h"

#include <stdlib.h>
#include <string.h>

#include "support/trace.h"

static void insert_piece(struct damaged *damaged, size_t index, struct piece piece) {
    if (damaged->count == MOST_PIECES) {
        abort();
    }
    struct piece *place = &damaged->pieces[index];
    memmove(place + 1, place, (damaged->count++ - index) * sizeof piece);
    *place = piece;
    damaged->length += piece.length;
}

const struct piece *damaged_piece_at(const struct damaged *damaged, size_t at, size_t *start) {
    const struct piece *piece = damaged->pieces;
    for (*start = 0; piece < damaged->pieces + damaged->count && *start + piece->length <= at;) {
        *start += piece++->length;
    }
    return piece;
}

/* Makes a piece start here, and returns its index. */
static size_t split(struct damaged *damaged, size_t at) {
    size_t start = 0;
    size_t index = (size_t)(damaged_piece_at(damaged, at, &start) - damaged->pieces);
    if (start == at) {
        return index;
    }
    struct piece rest = damaged->pieces[index];
    rest.bytes += at - start;
    rest.length -= at - start;
    damaged->pieces[index].length -= rest.length;
    damaged->length -= rest.length;
    insert_piece(damaged, index + 1, rest);
    return index + 1;
}

static void add_source(struct damaged *damaged, enum origin origin, const struct source *source) {
    damaged->sources[origin] = source;
    insert_piece(damaged, damaged->count,
                 (struct piece){origin, source->bytes.data, source->bytes.length, false});
}

void damaged_start(struct damaged *damaged, const struct source *source) {
    *damaged = (struct damaged){0};
    add_source(damaged, ORIGIN_FIRST, source);
}

void damaged_append(struct damaged *damaged, const struct source *source) {
    add_source(damaged, ORIGIN_APPENDED, source);
}

void damaged_free(struct damaged *damaged) {
    while (damaged->owned_count > 0) {
        free(damaged->owned[--damaged->owned_count]);
    }
}

void damaged_remove(struct damaged *damaged, size_t at, size_t length) {
    size_t first = split(damaged, at);
    size_t end = split(damaged, at + length);
    memmove(&damaged->pieces[first], &damaged->pieces[end],
            (damaged->count - end) * sizeof *damaged->pieces);
    damaged->count -= end - first;
    damaged->length -= length;
}

void damaged_insert(struct damaged *damaged, size_t at, uint8_t *bytes, size_t length) {
    if (damaged->owned_count == MOST_PIECES) {
        abort();
    }
    damaged->owned[damaged->owned_count++] = bytes;
    insert_piece(damaged, split(damaged, at), (struct piece){ORIGIN_FOREIGN, bytes, length, false});
}

void damaged_copy(struct damaged *damaged, size_t at, size_t length, size_t to) {
    struct piece copies[MOST_PIECES];
    size_t first = split(damaged, at);
    size_t count = split(damaged, at + length) - first;
    memcpy(copies, &damaged->pieces[first], count * sizeof *copies);
    size_t place = split(damaged, to);
    for (size_t i = 0; i < count; i++) {
        insert_piece(damaged, place + i, copies[i]);
    }
}

void damaged_flip(struct damaged *damaged, size_t at, unsigned bit) {
    uint8_t *flipped = resize(NULL, 1);
    *flipped = (uint8_t)(damaged->pieces[split(damaged, at)].bytes[0] ^ 1U << bit);
    damaged_remove(damaged, at, 1);
    damaged_insert(damaged, at, flipped, 1);
}

void damaged_doubt(struct damaged *damaged, size_t at, size_t length) {
    size_t first = split(damaged, at);
    for (size_t end = split(damaged, at + length); first < end; first++) {
        damaged->pieces[first].doubtful = true;
    }
}

size_t damaged_source_offset(const struct damaged *damaged, const struct piece *piece) {
    return (size_t)(piece->bytes - damaged->sources[piece->origin]->bytes.data);
}

void damaged_render(const struct damaged *damaged, struct fxt_text_buffer *bytes) {
    bytes->length = 0;
    for (size_t i = 0; i < damaged->count; i++) {
        append(bytes, damaged->pieces[i].bytes, damaged->pieces[i].length);
    }
}
