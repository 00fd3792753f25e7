#include "harness/ambiguity.h"

#include "core/utf8.h"
#include "core/words.h"
#include "fxt/decode/decode.h"

enum {
    RUN_RECORDS = 4
};

static bool has_unexplained_words(const struct lint_result *linted, uint64_t record) {
    return has_finding(linted, RULE_TRAILING_WORDS, record);
}

static bool is_big_endian(struct fxt_bytes trace) {
    return fxl_load(trace.data, true) == FXT_MAGIC;
}

static uint64_t next_by_size(struct fxt_bytes trace, uint64_t at) {
    uint64_t words = at < trace.length && trace.length - at >= FXT_WORD_BYTES
                         ? fxl_record_words(fxl_load(trace.data + at, is_big_endian(trace)))
                         : 0;
    return words ? at + words * FXT_WORD_BYTES : UINT64_MAX;
}

/* The record is whole. The result lasts until the next call. */
static const struct fxl_decoded *decode_at(struct fxt_bytes trace, uint64_t record) {
    static struct fxl_decoded decoded;
    uint64_t header = fxl_load(trace.data + record, is_big_endian(trace));
    uint64_t words = fxl_record_words(header);
    fxl_decode(&decoded,
               (struct fxl_frame){trace.data + record, words, header, words, is_big_endian(trace)});
    return &decoded;
}

/* Whether sizes lead from a whole record's unexplained words, or from the cut record's body,
 * exactly to the cut, or make a long run in that body. The prefix is then also a trace with one
 * wrong size. */
static bool reads_as_uncut(struct fxt_bytes prefix, const struct lint_result *linted,
                           size_t whole) {
    for (uint64_t record = 0, end = 0; record <= whole && record < prefix.length; record = end) {
        end = record < whole ? next_by_size(prefix, record) : prefix.length;
        uint64_t from = record == whole || has_unexplained_words(linted, record)
                            ? record + FXT_WORD_BYTES
                            : end;
        for (; from < end; from++) {
            uint64_t at = from;
            int sizes = 0;
            for (; at < prefix.length; sizes++) {
                at = next_by_size(prefix, at);
            }
            if (at == prefix.length || (record == whole && sizes > RUN_RECORDS)) {
                return true;
            }
        }
    }
    return false;
}

static bool starts_argument(struct fxt_bytes trace, uint64_t record, uint64_t at) {
    const struct fxl_decoded *decoded = decode_at(trace, record);
    bool starts = false;
    for (size_t i = 0; i < decoded->record.argument_count; i++) {
        starts |= record + decoded->argument_places[i].word * FXT_WORD_BYTES == at;
    }
    return starts;
}

/* Two are the shortest run. Recovery must still know the cut record's arguments for what they are.
 */
static bool holds_two_records(struct fxt_bytes trace, size_t record, size_t cut) {
    struct fxt_bytes prefix = first_bytes(trace, cut);
    for (uint64_t at = record + 1; at < cut; at++) {
        if (next_by_size(prefix, next_by_size(prefix, at)) <= cut &&
            !starts_argument(trace, record, at) && !decode_at(trace, at)->overrun &&
            !decode_at(trace, at)->open_ended) {
            return true;
        }
    }
    return false;
}

bool is_ambiguous_cut(struct fxt_bytes trace, const struct lint_result *linted, size_t whole,
                      size_t cut) {
    return cut > whole && (has_unexplained_words(linted, whole) ||
                           reads_as_uncut(first_bytes(trace, cut), linted, whole) ||
                           holds_two_records(trace, whole, cut));
}

static bool has_binary_text(struct fxt_bytes trace, uint64_t record) {
    const struct fxl_decoded *decoded = decode_at(trace, record);
    bool is_binary = false;
    for (size_t i = 0; i < decoded->byte_run_count; i++) {
        const struct fxl_byte_run *run = &decoded->byte_runs[i];
        const uint8_t *text = trace.data + record + run->first_word * FXT_WORD_BYTES;
        size_t length = run->string ? (size_t)run->length : 0;
        is_binary |= fxl_utf8_valid_prefix(text, length) < length;
        for (size_t at = 0; at < length; at++) {
            is_binary |= text[at] < '\t';
        }
    }
    return is_binary;
}

bool blends_into_zeros(struct fxt_bytes trace, const struct lint_result *linted,
                       uint64_t last_record) {
    return trace.length > 0 && fxl_load(trace.data + trace.length - FXT_WORD_BYTES, false) == 0 &&
           (has_unexplained_words(linted, last_record) || has_binary_text(trace, last_record));
}
