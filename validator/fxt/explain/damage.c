#include "fxt/explain/damage.h"

#include <inttypes.h>
#include <string.h>

#include "core/words.h"
#include "fxt/explain/describe.h"
#include "fxt/explain/explain.h"

static void show_size_field(struct fxl_draft *draft, uint64_t header) {
    fxl_show_word(draft, fxl_record_layout(header), header, fxl_field_mask(fxl_size_field(header)));
}

void fxl_report_wrong_size(struct fxl_reporter *reporter, const struct fxl_decoded *decoded,
                           uint64_t stated_end) {
    uint64_t record = decoded->record.source.offset;
    uint64_t stated = fxl_record_words(decoded->frame.header);
    uint64_t needed = decoded->frame.words;
    struct fxl_draft *draft =
        fxl_report_begin(reporter, stated ? RULE_LOST_FRAMING : RULE_ZERO_SIZE, record, stated_end);
    if (!draft) {
        return;
    }
    fxl_describe_record(&draft->subject, decoded);
    fxl_text_add(&draft->message, "the record's size is %" PRIu64 ", but its content takes ",
                 stated);
    fxl_text_count(&draft->message, needed, "word");
    fxl_text_add(&draft->message, " and the trace goes on after that, at byte %" PRIu64,
                 fxl_locate(draft, record + needed * FXT_WORD_BYTES));
    show_size_field(draft, decoded->frame.header);
    fxl_text_add(&draft->expected, "a size of ");
    fxl_text_count(&draft->expected, needed, "word");
    fxl_text_count(&draft->found, stated, "word");
    fxl_add_size_hint(&draft->hint, stated, needed);
    fxl_report_send(reporter);
}

static void add_outcome(struct fxl_draft *draft, const struct fxl_gap *gap) {
    struct fxl_text *message = &draft->message;
    if (gap->ends_input) {
        fxl_text_add(message, "; no further record was found");
    } else {
        fxl_text_add(message, "; checking goes on at byte %" PRIu64, fxl_locate(draft, gap->end));
    }
}

static void word_zeros(struct fxl_draft *draft, const struct fxl_gap *gap) {
    fxl_text_count(&draft->message, (gap->zeros_end - gap->start) / FXT_WORD_BYTES, "zero word");
    fxl_text_add(&draft->message, " where a record should start");
    fxl_text_add(&draft->expected, "a record header, whose size is at least 1");
    fxl_text_add(&draft->found, "zeros up to byte %" PRIu64, fxl_locate(draft, gap->zeros_end));
    fxl_text_add(&draft->hint, "%s",
                 gap->ends_input
                     ? "a file or buffer that is sized in advance must be cut to the bytes written"
                     : "space that was reserved but never filled needs a filler blob over it");
}

static bool is_printable(uint64_t word) {
    for (int byte = 0; byte < FXT_WORD_BYTES; byte++) {
        unsigned character = word >> 8 * byte & 0xff;
        if ((character < ' ' || character > '~') && character != '\n') {
            return false;
        }
    }
    return true;
}

static void word_lost_framing(struct fxl_draft *draft, const struct fxl_gap *gap) {
    uint64_t end = gap->end;
    uint64_t stated = fxl_record_words(gap->suspect.header);
    if (gap->has_bad_word && gap->bad_offset == end) {
        fxl_text_add(&draft->message,
                     "this reads as other data, though its size leads to a record");
    } else if (gap->has_bad_word && gap->bad_offset < end) {
        fxl_text_add(&draft->message,
                     "no record starts at byte %" PRIu64 ", where this record's size leads",
                     fxl_locate(draft, gap->bad_offset));
        fxl_text_add(&draft->expected, "a record header at byte %" PRIu64,
                     fxl_locate(draft, gap->bad_offset));
        fxl_text_add(&draft->found, "0x%016" PRIx64, gap->bad_word);
    } else {
        fxl_text_add(&draft->message, "this record's size reaches %s",
                     gap->has_bad_word ? "over other records"
                                       : "further than its content explains");
    }
    if (gap->bad_word == fxl_swap(FXT_MAGIC)) {
        fxl_text_add(&draft->hint, "a trace of the other byte order starts here; a file has one");
    } else if ((end - gap->suspect.offset) % FXT_WORD_BYTES == 0) {
        enum fxt_kind kind = fxl_layout_kind(fxl_record_layout(gap->suspect.header));
        if (kind != FXT_KIND_UNKNOWN && kind != FXT_KIND_PADDING) {
            fxl_add_size_hint(&draft->hint, stated, (end - gap->suspect.offset) / FXT_WORD_BYTES);
        }
    } else if (!gap->ends_input) {
        fxl_text_add(&draft->hint, "what follows is out of line with the 8-byte words before it: "
                                   "bytes were lost or added, or a stream was not padded");
    }
    if (gap->ends_input && draft->hint.length == 0 && !gap->follows_overrun &&
        is_printable(gap->bad_word)) {
        fxl_text_add(&draft->hint, "text starts there: other output may have gone to this file");
    }
}

static void word_damage(struct fxl_draft *draft, const struct fxl_gap *gap) {
    if (gap->suspect.header) {
        fxl_describe_header(&draft->subject, gap->suspect.header);
        show_size_field(draft, gap->suspect.header);
    }
    if (gap->rule == RULE_ZERO_WORDS) {
        word_zeros(draft, gap);
    } else if (gap->rule == RULE_ZERO_SIZE) {
        fxl_text_add(&draft->message, "the record's size is 0, so a reader cannot get past it");
        fxl_text_add(&draft->expected, "a size of at least 1 word, for the header");
        fxl_text_add(&draft->found, "0 words");
        fxl_add_size_hint(&draft->hint, 0, (gap->end - gap->suspect.offset) / FXT_WORD_BYTES);
    } else {
        word_lost_framing(draft, gap);
    }
    add_outcome(draft, gap);
}

static void word_missing_magic(struct fxl_draft *draft, const struct fxl_gap *gap) {
    fxl_text_add(&draft->message, "the trace does not start with the magic record");
    fxl_text_add(&draft->expected, "0x%016" PRIx64, FXT_MAGIC);
    if (gap->end == 0) {
        fxl_describe_header(&draft->subject, gap->first_word);
        fxl_text_add(&draft->found, "0x%016" PRIx64, gap->first_word);
    } else {
        fxl_text_add(&draft->message, "; checking starts at byte %" PRIu64, gap->end);
        fxl_text_count(&draft->found, gap->end, "byte");
        fxl_text_add(&draft->found, " in which no record starts");
    }
}

static void word_foreign_input(struct fxl_draft *draft, const struct fxl_gap *gap) {
    fxl_text_add(&draft->message, "this is %s, not an FXT trace", gap->guess.name);
    fxl_text_add(&draft->hint, "%s", gap->guess.advice);
    if (gap->is_searched_in_part && draft->hint.length == 0) {
        fxl_text_add(&draft->hint, "no record starts in its first MiB; if a trace may lie further "
                                   "in, look for it with: fxttool recover");
    }
    if (gap->sample_length) {
        fxl_text_add(&draft->expected, "the bytes 10 00 04 46 78 54 16 00, or the reverse");
        fxl_text_quote(&draft->found, gap->sample, gap->sample_length);
    }
}

static void word_mangling(struct fxl_draft *draft, const struct fxl_gap *gap) {
    fxl_text_add(&draft->message, "the trace was copied as text: %s", gap->change);
    fxl_text_add(&draft->hint,
                 "its writer is not at fault; copy the original again as binary data");
}

void fxl_describe_ending(struct fxl_text *text, struct fxl_ending ending) {
    const char *detail = ending.detail;
    if (!detail) {
        detail = ending.kind == FXTLINT_END_CUT ? "the compressed stream stops early"
                                                : "the compressed stream is damaged";
    }
    fxl_text_escape(text, detail, strlen(detail));
}

static void word_truncation(struct fxl_draft *draft, const struct fxl_gap *gap,
                            struct fxl_ending ending) {
    uint64_t present = gap->end - gap->start;
    fxl_text_add(&draft->message, "the trace ends inside %s",
                 present < FXT_WORD_BYTES ? "a record's header" : "this record");
    if (ending.kind == FXTLINT_END_CUT) {
        fxl_text_add(&draft->message, ": ");
        fxl_describe_ending(&draft->message, ending);
    }
    if (present >= FXT_WORD_BYTES) {
        fxl_describe_header(&draft->subject, gap->suspect.header);
    }
    fxl_text_count(&draft->expected, gap->bad_offset - gap->start, "byte");
    fxl_text_count(&draft->found, present, "byte");
    if (gap->suspect_is_whole) {
        fxl_text_add(&draft->hint, "its content is all there, so its size may be too large");
    }
}

void fxl_report_gap(struct fxl_reporter *reporter, const struct fxl_gap *gap,
                    struct fxl_ending ending) {
    if (gap->is_continued || (gap->rule == RULE_TRUNCATED && ending.kind == FXTLINT_END_CORRUPT)) {
        return;
    }
    uint64_t record = gap->suspect.offset;
    struct fxl_draft *draft =
        fxl_report_begin(reporter, gap->rule, record, gap->has_bad_word ? gap->bad_offset : record);
    if (!draft) {
        return;
    }
    if (gap->rule == RULE_NOT_A_TRACE) {
        word_foreign_input(draft, gap);
    } else if (gap->rule == RULE_COPIED_AS_TEXT) {
        word_mangling(draft, gap);
    } else if (gap->rule == RULE_MISSING_MAGIC) {
        word_missing_magic(draft, gap);
    } else if (gap->rule == RULE_TRUNCATED) {
        word_truncation(draft, gap, ending);
    } else {
        word_damage(draft, gap);
    }
    fxl_report_send(reporter);
}

void fxl_report_ending(struct fxl_reporter *reporter, struct fxl_ending ending, uint64_t offset) {
    enum fxl_rule rule = ending.kind == FXTLINT_END_CUT ? RULE_TRUNCATED : RULE_CORRUPT_COMPRESSION;
    struct fxl_draft *draft = fxl_report_begin(reporter, rule, offset, offset);
    if (draft) {
        fxl_describe_ending(&draft->message, ending);
        fxl_report_send(reporter);
    }
}
