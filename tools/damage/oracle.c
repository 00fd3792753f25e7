/* The input is a row of stretches: records that are neighbours in their source. The output is
 * compared with a stretch in bulk. Where they differ, the next anchor is sought: records in a row
 * that both have. What lies before the anchor is then matched record by record. */
#include "damage/oracle.h"

#include <stdlib.h>
#include <string.h>

#include "core/bytes.h"
#include "core/words.h"
#include "support/trace.h"

enum {
    ANCHOR_RECORDS = 3,
    LONG_RECORD_BYTES = 32 * FXT_WORD_BYTES,
    LOST_PROCESS = 2113929216,
    COMPARED_AT_ONCE = 1024
};

struct stretch {
    const struct source *source;
    uint8_t *kept; /* for each record of the source */
    size_t first;
    size_t end;
    size_t shift; /* from an offset in the source to one in the input; it may wrap */
    bool untouched;
    bool doubtful;
};

struct place {
    size_t stretch;
    size_t record;
};

/* A long record that the damage touched. */
struct torn {
    struct fxt_bytes record;
    size_t at; /* in the input, if it has its header */
    bool has_header;
    bool ends_right;
};

struct court {
    const struct evidence *evidence;
    bool big_endian; /* of the output */
    uint8_t *kept[ORIGIN_FOREIGN];
    struct stretch stretches[3 * MOST_PIECES + 1]; /* an empty one ends them */
    size_t count;
    struct torn *torn;
    size_t torn_count;
    struct place next; /* the first record of the input that is still to be matched */
    size_t at;         /* likewise in the output */
    size_t near;
    uint64_t suspect_bytes;
    struct score score;
};

static bool input_has(const struct court *court, size_t at, const uint8_t *bytes, size_t length) {
    struct fxt_bytes input = court->evidence->input;
    return at < input.length && length <= input.length - at &&
           memcmp(input.data + at, bytes, length) == 0;
}

static void note_if_torn(struct court *court, const struct stretch *stretch, size_t index) {
    const struct source *source = stretch->source;
    struct torn torn = {source_record(source, index), source->starts[index] + stretch->shift, false,
                        false};
    uint64_t header = fxl_load(torn.record.data, source->big_endian);
    if (torn.record.length <= LONG_RECORD_BYTES ||
        fxt_field_get(header, FXT_F_RECORD_TYPE) == FXT_RECORD_EVENT) {
        return;
    }
    torn.has_header = input_has(court, torn.at, torn.record.data, FXT_WORD_BYTES);
    size_t end = torn.at + torn.record.length;
    torn.ends_right =
        !stretch->doubtful &&
        (index + 1 == source->count
             ? end == court->evidence->input.length
             : input_has(court, end, source_record(source, index + 1).data, FXT_WORD_BYTES));
    court->torn = resize(court->torn, (court->torn_count + 1) * sizeof torn);
    court->torn[court->torn_count++] = torn;
}

static void add_stretch(struct court *court, struct stretch stretch, size_t first, size_t end,
                        bool untouched) {
    for (size_t i = first; !untouched && i < end; i++) {
        note_if_torn(court, &stretch, i);
    }
    /* A record that damage splits in two may still come back only once. */
    const struct stretch *last = court->count ? &court->stretches[court->count - 1] : NULL;
    if (last && !untouched && !last->untouched && last->kept == stretch.kept &&
        last->end == first + 1) {
        first++;
    }
    if (first < end) {
        stretch.first = first;
        stretch.end = end;
        stretch.untouched = untouched;
        court->stretches[court->count++] = stretch;
    }
}

static void add_piece(struct court *court, const struct piece *piece, size_t at) {
    const struct damaged *damaged = court->evidence->damaged;
    const struct source *source = damaged->sources[piece->origin];
    size_t from = damaged_source_offset(damaged, piece);
    const struct stretch stretch = {.source = source,
                                    .kept = court->kept[piece->origin],
                                    .shift = at - from,
                                    .doubtful = piece->doubtful};
    size_t first = source_record_at(source, from);
    size_t end = source_record_at(source, from + piece->length - 1) + 1;
    size_t first_whole = first + (source->starts[first] < from);
    size_t whole_end = source_record_at(source, from + piece->length);
    whole_end = whole_end < first_whole ? first_whole : whole_end;
    add_stretch(court, stretch, first, first_whole, false);
    add_stretch(court, stretch, first_whole, whole_end, !piece->doubtful);
    add_stretch(court, stretch, whole_end, end, false);
}

/* Pieces that continue each other count as one, for an edit may split more than it changes. */
static void list_stretches(struct court *court) {
    const struct damaged *damaged = court->evidence->damaged;
    const struct piece *end = damaged->pieces + damaged->count;
    size_t at = 0;
    for (const struct piece *next = damaged->pieces; next < end;) {
        struct piece piece = *next++;
        while (next < end && next->origin == piece.origin && next->doubtful == piece.doubtful &&
               next->bytes == piece.bytes + piece.length) {
            piece.length += next++->length;
        }
        if (piece.origin != ORIGIN_FOREIGN) {
            add_piece(court, &piece, at);
        }
        at += piece.length;
    }
}

/* Bytes that are no whole record count as one record, up to the end. */
static struct fxt_bytes output_record(const struct court *court, size_t at) {
    struct fxt_bytes output = court->evidence->output;
    struct fxt_bytes rest = {output.data + at, output.length - at};
    size_t size = record_size(rest, court->big_endian);
    return (struct fxt_bytes){rest.data, size ? size : rest.length};
}

static size_t common_length(const uint8_t *first, const uint8_t *second, size_t most) {
    size_t length = 0;
    for (size_t step = COMPARED_AT_ONCE; step > 0; step /= 32) {
        while (most - length >= step && memcmp(first + length, second + length, step) == 0) {
            length += step;
        }
    }
    return length;
}

/* How many records the output at `at` shares with the stretch from this place on, up to `most`. */
static size_t shared_records(const struct court *court, struct place place, size_t at,
                             size_t most) {
    const struct stretch *stretch = &court->stretches[place.stretch];
    const struct source *source = stretch->source;
    if (place.stretch == court->count || source->big_endian != court->big_endian) {
        return 0;
    }
    struct fxt_bytes output = court->evidence->output;
    size_t from = source->starts[place.record];
    size_t end = stretch->end - place.record > most ? place.record + most : stretch->end;
    size_t length = source->starts[end] - from;
    length = common_length(source->bytes.data + from, output.data + at,
                           length < output.length - at ? length : output.length - at);
    return source_record_at(source, from + length) - place.record;
}

static struct place stretch_start(const struct court *court, size_t stretch) {
    return (struct place){stretch, court->stretches[stretch].first};
}

static bool is_before(struct place first, struct place second) {
    return first.stretch != second.stretch ? first.stretch < second.stretch
                                           : first.record < second.record;
}

/* The first place still to be matched that has this record, or the end of the stretches. */
static struct place find(const struct court *court, struct fxt_bytes record) {
    struct place place = court->next;
    for (; place.stretch < court->count; place = stretch_start(court, place.stretch + 1)) {
        const struct stretch *stretch = &court->stretches[place.stretch];
        place.record = source_find(stretch->source, record, place.record);
        if (place.record < stretch->end && stretch->source->big_endian == court->big_endian) {
            break;
        }
    }
    return place;
}

static void keep(struct court *court, struct place place, size_t count) {
    const struct stretch *stretch = &court->stretches[place.stretch];
    const size_t *starts = stretch->source->starts;
    size_t end = place.record + count;
    memset(stretch->kept + place.record, 1, count);
    court->at += starts[end] - starts[place.record];
    court->near = starts[end] + stretch->shift;
    court->next = end < stretch->end ? (struct place){place.stretch, end}
                                     : stretch_start(court, place.stretch + 1);
}

static void count_miss(struct court *court, struct miss miss) {
    court->score.records[miss.fate]++;
    if (court->evidence->on_miss) {
        court->evidence->on_miss(court->evidence->context, &miss);
    }
}

static bool is_addition(const struct court *court, struct fxt_bytes record) {
    if (record_size(record, court->big_endian) == 0) {
        return false;
    }
    uint64_t header = fxl_load(record.data, court->big_endian);
    const uint8_t *body = record.data + FXT_WORD_BYTES;
    size_t length = record.length - FXT_WORD_BYTES;
    switch (fxt_field_get(header, FXT_F_RECORD_TYPE)) {
    case FXT_RECORD_METADATA:
        return (court->at == 0 && header == FXT_MAGIC) ||
               fxl_starts_with(body, length, "[lost provider ");
    case FXT_RECORD_STRING:
        return fxl_starts_with(body, length, "[lost string ");
    case FXT_RECORD_THREAD:
        return length > 0 && fxl_load(body, court->big_endian) == LOST_PROCESS;
    case FXT_RECORD_KERNEL_OBJECT:
        return fxl_contains(body, length, "[lost thread ") ||
               fxl_contains(body, length, "[lost process]");
    default:
        return false;
    }
}

static bool is_from_loose_payload(const struct court *court, struct fxt_bytes record) {
    for (size_t i = 0; i < court->torn_count; i++) {
        const struct torn *torn = &court->torn[i];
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

/* Whether only touched records lie between the last true record and a damaged member. */
static bool is_at_doubtful_member(const struct court *court) {
    size_t first = court->next.stretch;
    while (first > 0 && !court->stretches[first - 1].untouched &&
           court->next.record == court->stretches[court->next.stretch].first) {
        first--;
    }
    for (size_t i = first; i < court->count && !court->stretches[i].untouched; i++) {
        if (court->stretches[i].doubtful) {
            return true;
        }
    }
    return false;
}

static void reject(struct court *court, struct fxt_bytes record) {
    struct miss miss = {FATE_INVENTED, true, court->at, court->near, record};
    if (!is_addition(court, record)) {
        if (record.length <= court->suspect_bytes && is_at_doubtful_member(court)) {
            court->suspect_bytes -= record.length;
            miss.fate = FATE_SUSPECT;
        } else if (is_from_loose_payload(court, record)) {
            miss.fate = FATE_UNDECIDABLE;
        }
        count_miss(court, miss);
    }
    court->at += record.length;
}

/* Without an anchor, a false record that equals a much later one would skip all between them. */
static void match_up_to_anchor(struct court *court) {
    struct place anchor = stretch_start(court, court->count);
    size_t anchor_at = court->at;
    while (anchor_at < court->evidence->output.length) {
        struct fxt_bytes record = output_record(court, anchor_at);
        struct place place = find(court, record);
        if (shared_records(court, place, anchor_at, ANCHOR_RECORDS) == ANCHOR_RECORDS) {
            anchor = place;
            break;
        }
        anchor_at += record.length;
    }
    while (court->at < anchor_at) {
        struct fxt_bytes record = output_record(court, court->at);
        struct place place = find(court, record);

        if (is_before(place, anchor)) {
            keep(court, place, 1);
        } else {
            reject(court, record);
        }
    }
    court->next = anchor;
}

static bool is_swallowed(const struct court *court, size_t at) {
    for (size_t i = 0; i < court->torn_count; i++) {
        const struct torn *torn = &court->torn[i];
        if (torn->has_header && at > torn->at && at - torn->at < torn->record.length) {
            return true;
        }
    }
    return false;
}

static void count_losses(struct court *court, const struct stretch *stretch) {
    uint8_t *end = stretch->kept + stretch->end;
    for (uint8_t *lacking = stretch->kept + stretch->first;
         (lacking = memchr(lacking, 0, (size_t)(end - lacking))) != NULL;) {
        size_t record = (size_t)(lacking - stretch->kept);
        size_t at = stretch->source->starts[record] + stretch->shift;
        count_miss(court, (struct miss){is_swallowed(court, at) ? FATE_UNDECIDABLE : FATE_LOST,
                                        false, at, at, source_record(stretch->source, record)});
        *lacking = 1; /* a repeated record is lost only once */
    }
}

struct score judge(const struct evidence *evidence) {
    struct fxt_bytes output = evidence->output;
    struct court court = {.evidence = evidence, .suspect_bytes = evidence->suspect_bytes};
    court.big_endian = output.length >= FXT_WORD_BYTES && fxl_load(output.data, true) == FXT_MAGIC;
    for (size_t i = 0; i < COUNT_OF(court.kept); i++) {
        size_t count = evidence->damaged->sources[i] ? evidence->damaged->sources[i]->count : 0;
        court.kept[i] = memset(resize(NULL, count), 0, count);
    }
    list_stretches(&court);
    court.next = stretch_start(&court, 0);
    while (court.at < output.length) {
        size_t shared = shared_records(&court, court.next, court.at, SIZE_MAX);
        if (shared > 0) {
            keep(&court, court.next, shared);
        } else {
            match_up_to_anchor(&court);
        }
    }
    for (size_t i = 0; i < court.count; i++) {
        if (court.stretches[i].untouched) {
            count_losses(&court, &court.stretches[i]);
        }
    }
    for (size_t i = 0; i < COUNT_OF(court.kept); i++) {
        free(court.kept[i]);
    }
    free(court.torn);
    return court.score;
}
