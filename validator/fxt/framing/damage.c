#include "fxt/state.h"

#include <inttypes.h>
#include <string.h>

#include "core/words.h"
#include "fxt/explain/describe.h"
#include "fxt/explain/explain.h"

enum {
    /* What a record that overran may leave behind is its own tail, up to this much. */
    SPILL_BYTES = 256
};

void fxl_note_loss(struct fxtlint_parser *parser, enum fxl_rule cause, uint64_t end) {
    parser->timeline.losses = LOSS_ALL;
    if (parser->mender) {
        parser->mender->skip(parser->reporter.context, cause, end);
    }
}

static void show_size_field(struct fxl_draft *draft, uint64_t header) {
    fxl_show_word(draft, fxl_record_layout(header), header, fxl_field_mask(fxl_size_field(header)));
}

void fxl_report_wrong_size(struct fxtlint_parser *parser, const struct fxl_verdict *verdict) {
    const struct fxl_shape *shape = &verdict->shape;
    uint64_t stated = fxl_record_words(shape->header);
    uint64_t needed = parser->decoded.frame.words;
    bool leads_outside = shape->grade == GRADE_CUT || fxl_is_streamed(shape);
    struct fxl_draft *draft =
        fxl_report_begin(&parser->reporter, stated ? RULE_LOST_FRAMING : RULE_ZERO_SIZE,
                         shape->offset, leads_outside ? shape->offset : shape->end);
    if (!draft) {
        return;
    }
    fxl_describe_record(&draft->subject, &parser->decoded);
    fxl_text_add(&draft->message, "the record's size is %" PRIu64 ", but its content takes ",
                 stated);
    fxl_text_count(&draft->message, needed, "word");
    fxl_text_add(&draft->message, " and the trace goes on after that, at byte %" PRIu64,
                 fxl_locate(draft, verdict->resume));
    show_size_field(draft, shape->header);
    fxl_text_add(&draft->expected, "a size of ");
    fxl_text_count(&draft->expected, needed, "word");
    fxl_text_count(&draft->found, stated, "word");
    fxl_add_size_hint(&draft->hint, stated, needed);
    fxl_report_send(&parser->reporter);
}

static void add_outcome(struct fxl_draft *draft, uint64_t end, bool at_end_of_input) {
    struct fxl_text *message = &draft->message;
    if (at_end_of_input) {
        fxl_text_add(message, "; no further record was found");
    } else {
        fxl_text_add(message, "; checking goes on at byte %" PRIu64, fxl_locate(draft, end));
    }
}

static void word_zeros(struct fxl_draft *draft, const struct fxl_gap *gap, bool at_end_of_input) {
    fxl_text_count(&draft->message, (gap->zeros_end - gap->start) / FXT_WORD_BYTES, "zero word");
    fxl_text_add(&draft->message, " where a record should start");
    fxl_text_add(&draft->expected, "a record header, whose size is at least 1");
    fxl_text_add(&draft->found, "zeros up to byte %" PRIu64, fxl_locate(draft, gap->zeros_end));
    fxl_text_add(&draft->hint, "%s",
                 at_end_of_input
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

static void word_lost_framing(struct fxl_draft *draft, const struct fxl_gap *gap, uint64_t end,
                              bool at_end_of_input) {
    uint64_t stated = fxl_record_words(gap->suspect_header);
    if (gap->has_bad_word && gap->bad_offset <= end) {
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
    } else if ((end - gap->suspect) % FXT_WORD_BYTES == 0) {
        fxl_add_size_hint(&draft->hint, stated, (end - gap->suspect) / FXT_WORD_BYTES);
    } else if (!at_end_of_input) {
        fxl_text_add(&draft->hint, "what follows is out of line with the 8-byte words before it: "
                                   "bytes were lost or added, or a stream was not padded");
    }
    if (at_end_of_input && draft->hint.length == 0 && !gap->suspect_overran &&
        is_printable(gap->bad_word)) {
        fxl_text_add(&draft->hint, "text starts there: other output may have gone to this file");
    }
}

/* Whether the bytes skipped are too few for a definition, or are the suspect's own. */
static bool is_spill(const struct fxl_gap *gap, uint64_t end) {
    if (gap->rule != RULE_LOST_FRAMING && end - gap->start == FXT_WORD_BYTES) {
        return true;
    }
    if (gap->rule != RULE_LOST_FRAMING || end < gap->bad_offset) {
        return false;
    }
    uint64_t length = end - gap->suspect - fxl_record_words(gap->suspect_header) * FXT_WORD_BYTES;
    return length % FXL_OVERFLOW_BYTES == 0 ||
           (gap->suspect_overran && length <= SPILL_BYTES && length % FXT_WORD_BYTES == 0);
}

void fxl_report_gap(struct fxtlint_parser *parser, uint64_t end, bool at_end_of_input) {
    const struct fxl_gap *gap = &parser->pass.gap;
    fxl_note_loss(parser, gap->rule, end);
    if (!is_spill(gap, end)) {
        parser->pass.lost_before = end;
    }
    struct fxl_draft *draft = fxl_report_begin(&parser->reporter, gap->rule, gap->suspect,
                                               gap->has_bad_word ? gap->bad_offset : gap->suspect);
    if (!draft) {
        return;
    }
    if (gap->suspect_header) {
        fxl_describe_header(&draft->subject, gap->suspect_header);
        show_size_field(draft, gap->suspect_header);
    }
    if (gap->rule == RULE_ZERO_WORDS) {
        word_zeros(draft, gap, at_end_of_input);
    } else if (gap->rule == RULE_ZERO_SIZE) {
        fxl_text_add(&draft->message, "the record's size is 0, so a reader cannot get past it");
        fxl_text_add(&draft->expected, "a size of at least 1 word, for the header");
        fxl_text_add(&draft->found, "0 words");
        fxl_add_size_hint(&draft->hint, 0, (end - gap->suspect) / FXT_WORD_BYTES);
    } else {
        word_lost_framing(draft, gap, end, at_end_of_input);
    }
    add_outcome(draft, end, at_end_of_input);
    fxl_report_send(&parser->reporter);
}

void fxl_describe_ending(struct fxl_text *text, enum fxtlint_ending ending, const char *detail) {
    if (!detail) {
        detail = ending == FXTLINT_END_CUT ? "the compressed stream stops early"
                                           : "the compressed stream is damaged";
    }
    fxl_text_escape(text, detail, strlen(detail));
}

void fxl_report_truncation(struct fxtlint_parser *parser, const struct fxl_shape *shape) {
    uint64_t present = parser->pass.received - shape->offset;
    parser->pass.truncated = true;
    fxl_note_loss(parser, RULE_TRUNCATED, parser->pass.received);
    if (parser->ending == FXTLINT_END_CORRUPT) {
        return;
    }
    struct fxl_draft *draft =
        fxl_report_begin(&parser->reporter, RULE_TRUNCATED, shape->offset, shape->offset);
    if (!draft) {
        return;
    }
    fxl_text_add(&draft->message, "the trace ends inside %s",
                 present < FXT_WORD_BYTES ? "a record's header" : "this record");
    if (parser->ending == FXTLINT_END_CUT) {
        fxl_text_add(&draft->message, ": ");
        fxl_describe_ending(&draft->message, parser->ending, parser->ending_detail);
    }
    if (present >= FXT_WORD_BYTES) {
        fxl_describe_header(&draft->subject, shape->header);
    }
    fxl_text_count(&draft->expected, shape->end - shape->offset, "byte");
    fxl_text_count(&draft->found, present, "byte");
    if (!shape->consistent && !shape->unassigned && shape->explained_end == parser->pass.received) {
        fxl_text_add(&draft->hint, "its content is all there, so its size may be too large");
    }
    fxl_report_send(&parser->reporter);
}

void fxl_report_ending(struct fxtlint_parser *parser) {
    bool cut = parser->ending == FXTLINT_END_CUT;
    if (parser->ending == FXTLINT_END_OF_INPUT || (cut && parser->pass.truncated)) {
        return;
    }
    parser->pass.truncated = true;
    parser->timeline.losses = LOSS_ALL;
    uint64_t end = parser->pass.received;
    struct fxl_draft *draft = fxl_report_begin(
        &parser->reporter, cut ? RULE_TRUNCATED : RULE_CORRUPT_COMPRESSION, end, end);
    if (draft) {
        fxl_describe_ending(&draft->message, parser->ending, parser->ending_detail);
        fxl_report_send(&parser->reporter);
    }
}
