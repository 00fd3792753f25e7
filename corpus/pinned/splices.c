/* The fuzz corpus stands at the edges of framing's decisions. Its variants fall on both sides. */
#include "splices.h"

#include "core/random.h"
#include "core/words.h"
#include "harness/harness.h"

enum {
    VARIANTS = 64,
    MOST_EDITS = 3,
    LONGEST_PIECE = 24 /* words */
};

enum edit {
    EDIT_INSERT,
    EDIT_REPEAT,
    EDIT_REMOVE,
    EDIT_FLIP,
    EDIT_RESIZE,
    EDIT_CUT,
    EDITS
};

static size_t below(uint64_t *seed, size_t bound) {
    return (size_t)(fxl_random(seed) % bound);
}

/* Up to LONGEST_PIECE words, from a whole word on. */
static struct fxt_bytes any_piece(struct fxt_bytes bytes, uint64_t *seed) {
    size_t at = below(seed, bytes.length / FXT_WORD_BYTES + 1) * FXT_WORD_BYTES;
    size_t longest = 1 + below(seed, LONGEST_PIECE);
    size_t length = (1 + below(seed, longest)) * FXT_WORD_BYTES;
    return (struct fxt_bytes){bytes.data + at,
                              length < bytes.length - at ? length : bytes.length - at};
}

static struct fxt_text_buffer edited(struct fxt_bytes trace, struct fxt_bytes words,
                                     uint64_t *seed) {
    struct fxt_bytes piece = any_piece(trace, seed);
    size_t at = (size_t)(piece.data - trace.data);
    struct fxt_text_buffer result = {0};
    buffer_add(&result, trace.data, at);
    enum edit edit = (enum edit)below(seed, EDITS);
    if (edit == EDIT_INSERT || edit == EDIT_REPEAT) {
        struct fxt_bytes added = edit == EDIT_INSERT ? any_piece(words, seed) : piece;
        for (size_t copies = 1 + below(seed, 3); copies > 0; copies--) {
            buffer_add(&result, added.data, added.length);
        }
    }
    size_t rest = edit == EDIT_REMOVE ? at + piece.length : at;
    buffer_add(&result, trace.data + rest, trace.length - rest);
    if (piece.length >= FXT_WORD_BYTES && (edit == EDIT_FLIP || edit == EDIT_RESIZE)) {
        uint64_t word = fxl_load(piece.data, false);
        uint64_t change = edit == EDIT_FLIP ? UINT64_C(1) << below(seed, 64)
                                            : fxt_field_put(FXT_F_RECORD_SIZE, 1 + below(seed, 31));
        fxl_store(result.data + at, word ^ change, false);
    }
    if (edit == EDIT_CUT && at > result.length / 2) {
        result.length = at + below(seed, piece.length + 1);
    }
    return result;
}

void splice_input(void *context, const char *path, struct fxt_bytes input) {
    struct splicer *splicer = context;
    buffer_add(&splicer->words, input.data, input.length - input.length % FXT_WORD_BYTES);
    uint64_t seed = splicer->words.length;
    for (int variant = 0; variant < VARIANTS && input.length >= FXT_WORD_BYTES; variant++) {
        struct fxt_text_buffer trace = {0};
        buffer_add(&trace, input.data, input.length);
        for (size_t edits = 1 + below(&seed, MOST_EDITS); edits > 0 && trace.length; edits--) {
            struct fxt_text_buffer next =
                edited(bytes_of(&trace), bytes_of(&splicer->words), &seed);
            buffer_free(&trace);
            trace = next;
        }
        splicer->take(splicer->context, path, bytes_of(&trace));
        buffer_free(&trace);
    }
}
