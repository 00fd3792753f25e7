/* A stretch of the buffer with one owner. A filler covers its unused tail at every moment. */
#ifndef FXP_CHUNK_H
#define FXP_CHUNK_H

#include "trace/runtime.h"

enum {
    FXP_PREFETCH_BYTES = 512
};

struct fxp_chunk {
    uint64_t *tail;
    uint64_t filler; /* a copy of the word there; 0 if nothing is left */
};

static inline uint64_t fxp_chunk_room(const struct fxp_chunk *chunk) {
    return fxt_field_get(chunk->filler, FXT_F_RECORD_SIZE);
}

/* Takes fewer words than are left. They stay under the old filler until the header replaces it. */
static inline uint64_t *fxp_chunk_split(struct fxp_chunk *chunk, uint64_t words) {
    uint64_t *record = chunk->tail;
    uint64_t filler = chunk->filler - fxt_field_put(FXT_F_RECORD_SIZE, words) -
                      fxt_field_put(FXT_F_BLOB_LENGTH, words * FXT_WORD_BYTES);
    chunk->filler = filler;
    chunk->tail = record + words;
    record[words] = filler;
    return record;
}

/* The same, by a record's header. One product lowers both the filler's size and its length. */
static inline uint64_t *fxp_chunk_split_for(struct fxp_chunk *chunk, uint64_t header) {
    const uint64_t one_word = fxt_field_put(FXT_F_RECORD_SIZE, 1);
    const uint64_t both = 1 + fxt_field_put(FXT_F_BLOB_LENGTH, FXT_WORD_BYTES) / one_word;
    uint64_t size = header & fxt_field_max(FXT_F_RECORD_SIZE) * one_word;
    uint64_t *record = chunk->tail;
    uint64_t filler = chunk->filler - size * both;
    chunk->filler = filler;
    chunk->tail = (uint64_t *)(void *)((char *)record + size / (one_word / FXT_WORD_BYTES));
    *chunk->tail = filler;
    /* Another thread may have written these lines last, in the round before. */
    __builtin_prefetch((const char *)record + FXP_PREFETCH_BYTES, 1);
    return record;
}

/* Takes at most what is left. */
static inline uint64_t *fxp_chunk_take(struct fxp_chunk *chunk, uint64_t words) {
    if (words < fxp_chunk_room(chunk)) {
        return fxp_chunk_split(chunk, words);
    }
    uint64_t *record = chunk->tail;
    *chunk = (struct fxp_chunk){.tail = record + words};
    return record;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the check does not know the builtin */
static inline void fxp_commit(uint64_t *record, uint64_t header) {
    PUBLISH(*record, header);
}

#endif
