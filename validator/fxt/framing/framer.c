#include "fxt/framing/parts.h"

#include "fxt/decode/checks.h"

enum {
    /* Copying as text spoils the whole input, so it shows at one of the first places. */
    EARLY_DAMAGES = 4
};

void fxl_framer_start(struct fxl_framer *framer) {
    framer->pass = (struct fxl_framer_pass){.stage = STAGE_START};
    framer->probe.looked = (struct fxl_looked){0};
    framer->probe.history = (struct fxl_history){.tables = framer->probe.history.tables};
}

void fxl_framer_resume(struct fxl_framer *framer, uint64_t offset) {
    struct fxl_framer_pass *pass = &framer->pass;
    if (pass->gap.rule == RULE_COPIED_AS_TEXT) {
        pass->stage = STAGE_DISCARDING;
        pass->gap.tears_previous = false;
        pass->gap.is_continued = true;
    } else {
        pass->stage = pass->has_started ? STAGE_SEEKING : STAGE_START;
        pass->gap = (struct fxl_gap){.rule = RULE_CORRUPT_COMPRESSION, .is_continued = true};
    }
    pass->gap.start = offset;
    pass->at = offset;
    pass->previous_is_held = false;
    pass->search = (struct fxl_search){offset, offset};
}

struct fxl_step fxl_record_step(const struct fxl_decoded *decoded, enum fxl_standing standing) {
    const struct fxl_frame *frame = &decoded->frame;
    return (struct fxl_step){.kind = STEP_RECORD,
                             .offset = decoded->record.source.offset,
                             .bytes = {frame->bytes, (size_t)frame->available * FXT_WORD_BYTES},
                             .header = frame->header,
                             .standing = standing,
                             .ends_record = frame->available == frame->words};
}

static struct fxl_step take_record(struct fxl_framer *framer, const struct fxl_decoded *decoded,
                                   enum fxl_standing standing) {
    struct fxl_framer_pass *pass = &framer->pass;
    struct fxl_history *history = &framer->probe.history;
    const struct fxl_frame *frame = &decoded->frame;
    struct fxl_step step = fxl_record_step(decoded, standing);
    pass->previous = (struct fxl_header_at){pass->at, frame->header};
    pass->previous_was_faulty = standing != STANDING_FRAMED || decoded->has_error;
    pass->previous_is_held =
        step.ends_record && standing == STANDING_FRAMED && !fxl_has_error_in_bytes(decoded);
    pass->previous_overran = decoded->overrun;
    if (decoded->layout == LAYOUT_BLOB) {
        pass->last_blob = pass->previous;
    }
    history->header = frame->header;
    history->sizes_count_bytes = fxl_record_words(frame->header) == frame->words * FXT_WORD_BYTES;
    if (decoded->timed) {
        history->time = decoded->record.timestamp;
        /* The accept path never takes a provider's first timed record. */
        history->first_time = history->tables->current->timed ? history->first_time : history->time;
    } else if (decoded->open_ended) {
        history->unassigned_types |= 1U << fxt_field_get(frame->header, FXT_F_RECORD_TYPE);
    }
    if (!step.ends_record) {
        pass->stage = STAGE_REST;
        pass->huge = (struct fxl_huge_record){.start = pass->previous,
                                              .end = pass->at + frame->words * FXT_WORD_BYTES};
        if (!decoded->overrun && !decoded->open_ended &&
            decoded->content_words > frame->available) {
            pass->huge.payload = decoded->byte_runs[decoded->byte_run_count - 1];
        }
    }
    return step;
}

static struct fxl_step take_resized(struct fxl_framer *framer, struct fxl_decoded *decoded,
                                    const struct fxl_verdict *verdict) {
    struct fxl_probe *probe = &framer->probe;
    const struct fxl_shape *shape = &verdict->shape;
    uint64_t words = (verdict->search.at - shape->offset) / FXT_WORD_BYTES;
    fxl_examine(decoded, fxl_frame_at(&probe->view, shape->offset, words), shape->offset,
                probe->history.tables);
    struct fxl_step step = take_record(framer, decoded, STANDING_RESIZED);
    step.stated_end = shape->grade == GRADE_CUT || fxl_is_huge(shape) ? shape->offset : shape->end;
    return step;
}

static struct fxl_step carry_out(struct fxl_framer *framer, struct fxl_decoded *decoded,
                                 const struct fxl_verdict *verdict) {
    switch (verdict->ruling) {
    case RULING_TAKE: {
        struct fxl_step step = take_record(framer, decoded, STANDING_FRAMED);
        step.hides_records = verdict->hides_records;
        return step;
    }
    case RULING_LAST:
        return take_record(framer, decoded, STANDING_LAST);
    case RULING_RESIZE:
        return take_resized(framer, decoded, verdict);
    case RULING_TRUNCATED:
        return fxl_truncation_step(framer, &verdict->shape);
    case RULING_GAP:
        return fxl_open_gap(framer, verdict);
    }
    return FXL_NO_STEP;
}

static struct fxl_step deliberate(struct fxl_framer *framer, struct fxl_decoded *decoded,
                                  bool has_error) {
    struct fxl_framer_pass *pass = &framer->pass;
    const struct fxl_view *view = &framer->probe.view;
    uint64_t previous = pass->previous_is_held ? pass->previous.offset : FXL_NOWHERE;
    struct fxl_looked looked = framer->probe.looked;
    pass->deliberating = true;
    struct fxl_verdict verdict = fxl_judge(&framer->probe, previous, pass->at, has_error);
    bool is_early_damage = verdict.ruling != RULING_TAKE && pass->damages < EARLY_DAMAGES;
    if (view->wanted || (is_early_damage && fxl_discards_mangled(framer)) || view->wanted) {
        framer->probe.looked = looked;
        return FXL_NO_STEP;
    }
    struct fxl_step step = carry_out(framer, decoded, &verdict);
    pass->damages += is_early_damage && !view->wanted;
    framer->probe.looked = view->wanted ? looked : framer->probe.looked;
    return step;
}

/* Every event that the accept path takes passes this test. */
static bool is_beyond_doubt(const struct fxl_decoded *decoded) {
    for (size_t i = 0; i < decoded->fault_count; i++) {
        if (fxl_rules[decoded->faults[i].rule].severity != FXTLINT_NOTE) {
            return false;
        }
    }
    uint64_t header = decoded->frame.header;
    return fxl_fits(decoded) &&
           (decoded->layout == LAYOUT_EVENT || (header > UINT32_MAX && !fxl_is_bare(header)));
}

static struct fxl_step read_record(struct fxl_framer *framer, struct fxl_decoded *decoded) {
    struct fxl_view *view = &framer->probe.view;
    uint64_t at = framer->pass.at;
    if (at == view->end && view->final) {
        framer->pass.stage = STAGE_DONE;
        return FXL_NO_STEP;
    }
    bool examined = false;
    if (fxl_view_has(view, at + FXT_WORD_BYTES)) {
        struct fxl_frame frame = fxl_frame_at(view, at, fxl_record_words(fxl_word_at(view, at)));
        examined =
            frame.words && (frame.available == frame.words || frame.available == FXL_WINDOW_WORDS);
        if (examined) {
            fxl_examine(decoded, frame, at, framer->probe.history.tables);
        }
    }
    if (examined && is_beyond_doubt(decoded)) {
        return take_record(framer, decoded, STANDING_FRAMED);
    }
    return view->wanted
               ? FXL_NO_STEP
               : deliberate(framer, decoded,
                            (examined && decoded->has_error) || framer->pass.previous_was_faulty);
}

static void keep_last_word(struct fxl_huge_record *huge, const struct fxl_view *view, uint64_t from,
                           uint64_t to) {
    const struct fxl_byte_run *payload = &huge->payload;
    uint64_t word = huge->start.offset + payload->first_word * FXT_WORD_BYTES +
                    payload->length / FXT_WORD_BYTES * FXT_WORD_BYTES;
    for (uint64_t at = word; payload->length && at < word + FXT_WORD_BYTES; at++) {
        if (at >= from && at < to) {
            huge->last_word[at - word] = *fxl_view_at(view, at);
        }
    }
}

static struct fxl_step read_rest(struct fxl_framer *framer) {
    struct fxl_view *view = &framer->probe.view;
    struct fxl_huge_record *huge = &framer->pass.huge;
    uint64_t at = framer->pass.at;
    if (!fxl_view_has(view, at + 1)) {
        struct fxl_shape cut = {
            .offset = huge->start.offset, .header = huge->start.header, .end = huge->end};
        return view->final ? fxl_truncation_step(framer, &cut) : FXL_NO_STEP;
    }
    uint64_t to = huge->end < view->end ? huge->end : view->end;
    keep_last_word(huge, view, at, to);
    framer->pass.stage = to == huge->end ? STAGE_RECORDS : STAGE_REST;
    return (struct fxl_step){.kind = STEP_REST,
                             .offset = at,
                             .bytes = {fxl_view_at(view, at), (size_t)(to - at)},
                             .ends_record = to == huge->end,
                             .huge = huge};
}

struct fxl_step fxl_next_step(struct fxl_framer *framer, struct fxl_decoded *decoded) {
    enum fxl_stage stage = framer->pass.stage;
    framer->pass.deliberating = stage != STAGE_RECORDS && stage != STAGE_REST;
    switch (stage) {
    case STAGE_START:
        return fxl_first_step(framer, decoded);
    case STAGE_RECORDS:
        return read_record(framer, decoded);
    case STAGE_REST:
        return read_rest(framer);
    default:
        return fxl_cross_gap(framer);
    }
}

void fxl_move_past(struct fxl_framer *framer, const struct fxl_step *step) {
    struct fxl_framer_pass *pass = &framer->pass;
    if (step->kind != STEP_GAP) {
        pass->at += step->bytes.length;
        return;
    }
    pass->at = step->gap->end;
    pass->stage = step->gap->ends_input ? STAGE_DONE : STAGE_RECORDS;
    pass->previous = (struct fxl_header_at){0};
    pass->previous_is_held = false;
    pass->previous_was_faulty = false;
    pass->previous_overran = false;
    pass->last_blob = pass->previous;
}

void fxl_move_past_accepted(struct fxl_framer *framer, size_t bytes, size_t last) {
    struct fxl_framer_pass *pass = &framer->pass;
    const struct fxl_view *view = &framer->probe.view;
    uint64_t offset = pass->at + last;
    pass->previous = (struct fxl_header_at){offset, fxl_word_at(view, offset)};
    pass->previous_is_held = true;
    pass->previous_was_faulty = false;
    pass->previous_overran = false;
    pass->at += bytes;
    framer->probe.history.header = pass->previous.header;
    framer->probe.history.sizes_count_bytes = false;
    framer->probe.history.time = fxl_word_at(view, offset + FXT_WORD_BYTES);
}
