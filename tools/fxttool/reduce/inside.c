/* Cuts words out of a piece, and lowers the sizes and counts that covered them. */
#include <string.h>

#include "core/words.h"
#include "format/layout.h"
#include "fxttool/reduce/reduce.h"

enum {
    /* A shorter text or payload stays whole: it helps the reader of the report, and costs little.
     */
    LONG_BYTES = 64,
    KEPT_FIRST_WORDS = 2,
    /* A part that must stay long would otherwise cost a trial for each of its words. */
    MISSES_PER_WIDTH = 32
};

static void lower(struct trace *trace, size_t at, enum fxt_field field, uint64_t by) {
    uint64_t word = trace_word(trace, at);
    fxl_store(trace->bytes + at, word - fxt_field_put(field, by), trace->big_endian);
}

static void lower_sizes(struct trace *trace, size_t record_at, const struct part *part,
                        size_t length) {
    size_t words = length / FXT_WORD_BYTES;
    lower(trace, record_at, fxl_size_field(trace_word(trace, record_at)), words);
    if (part->argument_at != 0) {
        lower(trace, part->argument_at, FXT_F_ARG_SIZE, words);
    }
    if (part->kind != PART_UNDECODED) {
        lower(trace, part->count_at, part->count_field,
              part->kind == PART_ARGUMENT ? 1
              : part->kind == PART_FRAMES ? words
                                          : length);
    }
}

static bool cut_out(struct reduction *reduction, struct piece piece, const struct part *part,
                    size_t at, size_t length) {
    const struct trace *best = &reduction->best;
    struct trace candidate;
    if ((best->anchor >= at && best->anchor - at < length) ||
        !trial_begin(reduction, &candidate, best->length - length)) {
        return false;
    }
    memcpy(candidate.bytes, best->bytes, at);
    memcpy(candidate.bytes + at, best->bytes + at + length, candidate.length - at);
    candidate.anchor -= best->anchor != NO_ANCHOR && best->anchor > at ? length : 0;
    candidate.big_endian = best->big_endian;
    if (piece.is_record) {
        lower_sizes(&candidate, piece.at, part, length);
    }
    return trial_end(reduction, &candidate);
}

/* A text or payload keeps its start, and its last word with the padding. */
static void thin(struct reduction *reduction, struct piece piece, const struct part *part) {
    size_t start = part->at;
    size_t length = part->length;
    if (part->kind == PART_TEXT || part->kind == PART_PAYLOAD) {
        if (length <= LONG_BYTES) {
            return;
        }
        start += (size_t)KEPT_FIRST_WORDS * FXT_WORD_BYTES;
        length = ((length - 1) / FXT_WORD_BYTES - KEPT_FIRST_WORDS) * FXT_WORD_BYTES;
    }
    for (size_t width = (size_t)fxt_words_for(length); width > 0;) {
        size_t misses = 0;
        for (size_t last = (size_t)fxt_words_for(length); last > 0 && misses < MISSES_PER_WIDTH;) {
            size_t first = last > width ? last - width : 0;
            size_t end = last * FXT_WORD_BYTES < length ? last * FXT_WORD_BYTES : length;
            size_t size = end - first * FXT_WORD_BYTES;
            if (cut_out(reduction, piece, part, start + end - size, size)) {
                length -= size;
            } else {
                misses++;
            }
            last = first;
        }
        width = width > 1 ? width - width / 2 : 0;
    }
}

/* Parts are taken from the last, so that a cut moves none that is still to come. */
static void shrink_piece(struct reduction *reduction, size_t at, bool arguments) {
    struct piece piece = trace_piece(&reduction->best, at);
    struct anatomy anatomy;
    dissect(&reduction->best, piece, &anatomy);
    for (size_t i = anatomy.part_count; i-- > 0;) {
        const struct part *part = &anatomy.parts[i];
        if (part->kind == PART_ARGUMENT && arguments) {
            cut_out(reduction, piece, part, part->at, part->length);
        } else if (part->kind != PART_ARGUMENT && !arguments) {
            thin(reduction, piece, part);
        }
    }
}

void shrink_pieces(struct reduction *reduction) {
    const struct trace *best = &reduction->best;
    for (size_t at = 0; at < best->length && goes_on(reduction);
         at += trace_piece(best, at).length) {
        shrink_piece(reduction, at, true);
        shrink_piece(reduction, at, false);
    }
}
