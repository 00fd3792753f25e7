/* The output is compared with each stretch of the input in bulk. Where they differ, the next anchor
 * is sought: records in a row that both have. What lies before the anchor is then matched record by
 * record. */
#include "damage/oracle.h"

#include <string.h>

#include "core/bytes.h"
#include "core/words.h"
#include "damage/truth.h"

enum {
    ANCHOR_RECORDS = 3,
    LOST_PROCESS = 2113929216,
    COMPARED_AT_ONCE = 1024
};

struct place {
    size_t stretch;
    size_t record;
};

struct comparison {
    const struct evidence *evidence;
    bool big_endian; /* of the output */
    struct truth truth;
    struct place next; /* the first record of the input that is still to be matched */
    size_t at;         /* likewise in the output */
    size_t near;
    uint64_t suspect_bytes;
    struct score score;
};

/* Bytes that are no whole record count as one record, up to the end. */
static struct fxt_bytes output_record(const struct comparison *comparison, size_t at) {
    struct fxt_bytes output = comparison->evidence->output;
    struct fxt_bytes rest = {output.data + at, output.length - at};
    size_t size = record_size(rest, comparison->big_endian);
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
static size_t shared_records(const struct comparison *comparison, struct place place, size_t at,
                             size_t most) {
    const struct stretch *stretch = &comparison->truth.stretches[place.stretch];
    const struct source *source = stretch->source;
    if (place.stretch == comparison->truth.count || source->big_endian != comparison->big_endian) {
        return 0;
    }
    struct fxt_bytes output = comparison->evidence->output;
    size_t from = source->starts[place.record];
    size_t end = stretch->end - place.record > most ? place.record + most : stretch->end;
    size_t length = source->starts[end] - from;
    length = common_length(source->bytes.data + from, output.data + at,
                           length < output.length - at ? length : output.length - at);
    return source_record_at(source, from + length) - place.record;
}

static struct place stretch_start(const struct comparison *comparison, size_t stretch) {
    return (struct place){stretch, comparison->truth.stretches[stretch].first};
}

static bool is_before(struct place first, struct place second) {
    return first.stretch != second.stretch ? first.stretch < second.stretch
                                           : first.record < second.record;
}

/* The first place still to be matched that has this record, or the end of the stretches. */
static struct place find(const struct comparison *comparison, struct fxt_bytes record) {
    struct place place = comparison->next;
    for (; place.stretch < comparison->truth.count;
         place = stretch_start(comparison, place.stretch + 1)) {
        const struct stretch *stretch = &comparison->truth.stretches[place.stretch];
        place.record = source_find(stretch->source, record, place.record);
        if (place.record < stretch->end && stretch->source->big_endian == comparison->big_endian) {
            break;
        }
    }
    return place;
}

static void keep(struct comparison *comparison, struct place place, size_t count) {
    const struct stretch *stretch = &comparison->truth.stretches[place.stretch];
    const size_t *starts = stretch->source->starts;
    size_t end = place.record + count;
    memset(stretch->kept + place.record, 1, count);
    comparison->at += starts[end] - starts[place.record];
    comparison->near = starts[end] + stretch->shift;
    comparison->next = end < stretch->end ? (struct place){place.stretch, end}
                                          : stretch_start(comparison, place.stretch + 1);
}

static void count_miss(struct comparison *comparison, struct miss miss) {
    comparison->score.records[miss.fate]++;
    if (comparison->evidence->on_miss) {
        comparison->evidence->on_miss(comparison->evidence->context, &miss);
    }
}

static bool is_addition(const struct comparison *comparison, struct fxt_bytes record) {
    if (record_size(record, comparison->big_endian) == 0) {
        return false;
    }
    uint64_t header = fxl_load(record.data, comparison->big_endian);
    const uint8_t *body = record.data + FXT_WORD_BYTES;
    size_t length = record.length - FXT_WORD_BYTES;
    switch (fxt_field_get(header, FXT_F_RECORD_TYPE)) {
    case FXT_RECORD_METADATA:
        return (comparison->at == 0 && header == FXT_MAGIC) ||
               fxl_starts_with(body, length, "[lost provider ");
    case FXT_RECORD_STRING:
        return fxl_starts_with(body, length, "[lost string ");
    case FXT_RECORD_THREAD:
        return length > 0 && fxl_load(body, comparison->big_endian) == LOST_PROCESS;
    case FXT_RECORD_KERNEL_OBJECT:
        return fxl_contains(body, length, "[lost thread ") ||
               fxl_contains(body, length, "[lost process]");
    default:
        return false;
    }
}

/* Whether only touched records lie between the last true record and a damaged member. */
static bool is_at_doubtful_member(const struct comparison *comparison) {
    size_t first = comparison->next.stretch;
    while (first > 0 && !comparison->truth.stretches[first - 1].untouched &&
           comparison->next.record == comparison->truth.stretches[comparison->next.stretch].first) {
        first--;
    }
    for (size_t i = first; i < comparison->truth.count && !comparison->truth.stretches[i].untouched;
         i++) {
        if (comparison->truth.stretches[i].doubtful) {
            return true;
        }
    }
    return false;
}

static void reject(struct comparison *comparison, struct fxt_bytes record) {
    struct miss miss = {FATE_INVENTED, true, comparison->at, comparison->near, record};
    if (!is_addition(comparison, record)) {
        if (record.length <= comparison->suspect_bytes && is_at_doubtful_member(comparison)) {
            comparison->suspect_bytes -= record.length;
            miss.fate = FATE_SUSPECT;
        } else if (is_from_loose_payload(&comparison->truth, record)) {
            miss.fate = FATE_UNDECIDABLE;
        }
        count_miss(comparison, miss);
    }
    comparison->at += record.length;
}

/* Without an anchor, a false record that equals a much later one would skip all between them.
 * A trace in a payload is no anchor, for it may begin as an appended one does. */
static void match_up_to_anchor(struct comparison *comparison) {
    struct place anchor = stretch_start(comparison, comparison->truth.count);
    size_t anchor_at = comparison->at;
    while (anchor_at < comparison->evidence->output.length) {
        struct fxt_bytes record = output_record(comparison, anchor_at);
        struct place place = find(comparison, record);
        if (shared_records(comparison, place, anchor_at, ANCHOR_RECORDS) == ANCHOR_RECORDS &&
            !is_from_loose_payload(&comparison->truth, record)) {
            anchor = place;
            break;
        }
        anchor_at += record.length;
    }
    while (comparison->at < anchor_at) {
        struct fxt_bytes record = output_record(comparison, comparison->at);
        struct place place = find(comparison, record);
        /* A magic that recovery has added equals that of an appended trace. */
        if (is_before(place, anchor) && !is_addition(comparison, record)) {
            keep(comparison, place, 1);
        } else {
            reject(comparison, record);
        }
    }
    comparison->next = anchor;
}

static void count_losses(struct comparison *comparison, const struct stretch *stretch) {
    uint8_t *end = stretch->kept + stretch->end;
    for (uint8_t *lacking = stretch->kept + stretch->first;
         (lacking = memchr(lacking, 0, (size_t)(end - lacking))) != NULL;) {
        size_t record = (size_t)(lacking - stretch->kept);
        size_t at = stretch->source->starts[record] + stretch->shift;
        count_miss(
            comparison,
            (struct miss){is_swallowed(&comparison->truth, at) ? FATE_UNDECIDABLE : FATE_LOST,
                          false, at, at, source_record(stretch->source, record)});
        *lacking = 1; /* a repeated record is lost only once */
    }
}

struct score judge(const struct evidence *evidence) {
    struct fxt_bytes output = evidence->output;
    struct comparison comparison = {.evidence = evidence, .suspect_bytes = evidence->suspect_bytes};
    comparison.big_endian =
        output.length >= FXT_WORD_BYTES && fxl_load(output.data, true) == FXT_MAGIC;
    truth_find(&comparison.truth, evidence->damaged, evidence->input);
    comparison.next = stretch_start(&comparison, 0);
    while (comparison.at < output.length) {
        size_t shared = shared_records(&comparison, comparison.next, comparison.at, SIZE_MAX);
        if (shared > 0) {
            keep(&comparison, comparison.next, shared);
        } else {
            match_up_to_anchor(&comparison);
        }
    }
    for (size_t i = 0; i < comparison.truth.count; i++) {
        if (comparison.truth.stretches[i].untouched) {
            count_losses(&comparison, &comparison.truth.stretches[i]);
        }
    }
    truth_free(&comparison.truth);
    return comparison.score;
}
