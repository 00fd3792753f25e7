#include "damage/truth.h"

#include <stdlib.h>
#include <string.h>

#include "core/words.h"
#include "support/trace.h"

enum {
    LONG_RECORD_BYTES = 32 * FXT_WORD_BYTES
};

/* A long record that the damage touched. */
struct torn {
    struct fxt_bytes record;
    size_t at; /* in the input, if it has its header */
    bool has_header;
    bool ends_right;
};

static bool input_has(const struct truth *truth, size_t at, const uint8_t *bytes, size_t length) {
    struct fxt_bytes input = truth->input;
    return at < input.length && length <= input.length - at &&
           memcmp(input.data + at, bytes, length) == 0;
}

static void note_if_torn(struct truth *truth, const struct stretch *stretch, size_t index,
                         bool header_swallowed) {
    const struct source *source = stretch->source;
    struct torn torn = {source_record(source, index), source->starts[index] + stretch->shift, false,
                        false};
    uint64_t header = fxl_load(torn.record.data, source->big_endian);
    if (torn.record.length <= LONG_RECORD_BYTES ||
        fxt_field_get(header, FXT_F_RECORD_TYPE) == FXT_RECORD_EVENT) {
        return;
    }
    torn.has_header =
        !header_swallowed && input_has(truth, torn.at, torn.record.data, FXT_WORD_BYTES);
    size_t end = torn.at + torn.record.length;
    torn.ends_right =
        !stretch->doubtful &&
        (index + 1 == source->count
             ? end == truth->input.length
             : input_has(truth, end, source_record(source, index + 1).data, FXT_WORD_BYTES));
    truth->torn = resize(truth->torn, (truth->torn_count + 1) * sizeof torn);
    truth->torn[truth->torn_count++] = torn;
}

static void add_stretch(struct truth *truth, struct stretch stretch, size_t first, size_t end,
                        bool untouched) {
    for (size_t i = first; !untouched && i < end; i++) {
        note_if_torn(truth, &stretch, i, false);
    }
    /* A record that damage splits in two may still come back only once. */
    const struct stretch *last = truth->count ? &truth->stretches[truth->count - 1] : NULL;
    if (last && !untouched && !last->untouched && last->kept == stretch.kept &&
        last->end == first + 1) {
        first++;
    }
    if (first < end) {
        stretch.first = first;
        stretch.end = end;
        stretch.untouched = untouched;
        truth->stretches[truth->count++] = stretch;
    }
}

static void add_piece(struct truth *truth, const struct piece *piece, size_t at) {
    const struct damaged *damaged = truth->damaged;
    const struct source *source = damaged->sources[piece->origin];
    size_t from = damaged_source_offset(damaged, piece);
    const struct stretch stretch = {.source = source,
                                    .kept = truth->kept[piece->origin],
                                    .shift = at - from,
                                    .doubtful = piece->doubtful};
    size_t first = source_record_at(source, from);
    size_t end = source_record_at(source, from + piece->length - 1) + 1;
    size_t first_whole = first + (source->starts[first] < from);
    size_t whole_end = source_record_at(source, from + piece->length);
    whole_end = whole_end < first_whole ? first_whole : whole_end;
    add_stretch(truth, stretch, first, first_whole, false);
    add_stretch(truth, stretch, first_whole, whole_end, !piece->doubtful);
    add_stretch(truth, stretch, whole_end, end, false);
}

/* A torn record may say that it ends inside an untouched one, which then has no header to show. */
static void note_swallowed_headers(struct truth *truth, const struct stretch *stretch) {
    for (size_t i = 0, count = truth->torn_count; i < count; i++) {
        const struct torn torn = truth->torn[i];
        const size_t *starts = stretch->source->starts;
        size_t end = torn.at + torn.record.length - stretch->shift;
        if (torn.has_header && end > starts[stretch->first] && end < starts[stretch->end]) {
            size_t record = source_record_at(stretch->source, end);
            if (starts[record] < end) {
                note_if_torn(truth, stretch, record, true);
            }
        }
    }
}

/* Pieces that continue each other count as one, for an edit may split more than it changes. */
static void list_stretches(struct truth *truth) {
    const struct damaged *damaged = truth->damaged;
    const struct piece *end = damaged->pieces + damaged->count;
    size_t at = 0;
    for (const struct piece *next = damaged->pieces; next < end;) {
        struct piece piece = *next++;
        while (next < end && next->origin == piece.origin && next->doubtful == piece.doubtful &&
               next->bytes == piece.bytes + piece.length) {
            piece.length += next++->length;
        }
        if (piece.origin != ORIGIN_FOREIGN) {
            add_piece(truth, &piece, at);
        }
        at += piece.length;
    }
    for (size_t i = 0; i < truth->count; i++) {
        if (truth->stretches[i].untouched) {
            note_swallowed_headers(truth, &truth->stretches[i]);
        }
    }
}

bool is_from_loose_payload(const struct truth *truth, struct fxt_bytes record) {
    for (size_t i = 0; i < truth->torn_count; i++) {
        const struct torn *torn = &truth->torn[i];
        if (torn->has_header && torn->ends_right) {
            continue;
        }
        for (size_t at = FXT_WORD_BYTES; at + record.length <= torn->record.length;
             at += FXT_WORD_BYTES) {
            if (memcmp(torn->record.data + at, record.data, record.length) == 0) {
                return true;
            }
        }
    }
    return false;
}

bool is_swallowed(const struct truth *truth, size_t at) {
    for (size_t i = 0; i < truth->torn_count; i++) {
        const struct torn *torn = &truth->torn[i];
        if (torn->has_header && at > torn->at && at - torn->at < torn->record.length) {
            return true;
        }
    }
    return false;
}

void truth_find(struct truth *truth, const struct damaged *damaged, struct fxt_bytes input) {
    *truth = (struct truth){.damaged = damaged, .input = input};
    for (size_t i = 0; i < COUNT_OF(truth->kept); i++) {
        size_t count = damaged->sources[i] ? damaged->sources[i]->count : 0;
        truth->kept[i] = memset(resize(NULL, count), 0, count);
    }
    list_stretches(truth);
}

void truth_free(struct truth *truth) {
    for (size_t i = 0; i < COUNT_OF(truth->kept); i++) {
        free(truth->kept[i]);
    }
    free(truth->torn);
}
