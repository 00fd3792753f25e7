#include "fxt/framing/framer.h"

#include "fxt/decode/checks.h"

enum {
    /* What a record that overran may leave behind is its own tail, up to this much. */
    SPILL_BYTES = 256
};

static const struct fxl_step no_step = {.kind = STEP_NONE};

void fxl_framer_start(struct fxl_framer *framer) {
    struct fxl_framing *framing = &framer->framing;
    framer->stage = STAGE_START;
    framer->at = 0;
    framing->previous = (struct fxl_header_at){0};
    framing->last_blob = framing->previous;
    framing->trusted_until = 0;
    framing->probe.unassigned_types_seen = 0;
    framing->probe.search = (struct fxl_search){0};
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

struct fxl_step fxl_gap_step(struct fxl_framer *framer, uint64_t end) {
    framer->gap.end = end;
    return (struct fxl_step){.kind = STEP_GAP, .gap = &framer->gap};
}

struct fxl_step fxl_truncation_step(struct fxl_framer *framer, const struct fxl_shape *shape) {
    uint64_t end = fxl_view_of(framer)->end;
    framer->gap = (struct fxl_gap){.rule = RULE_TRUNCATED,
                                   .start = shape->offset,
                                   .suspect = {shape->offset, shape->header},
                                   .bad_offset = shape->end,
                                   .suspect_is_whole = !shape->consistent && !shape->unassigned &&
                                                       shape->explained_end == end,
                                   .ends_input = true};
    return fxl_gap_step(framer, end);
}

static bool precedes_damage(struct fxl_probe *probe, const struct fxl_decoded *decoded,
                            uint64_t end) {
    struct fxl_shape next = fxl_shape_at(probe, end);
    if (next.grade == GRADE_CUT) {
        return !next.consistent;
    }
    /* More faulty records of the same kind are a writer's habit. */
    if ((next.grade == GRADE_OPEN || next.grade == GRADE_BROKEN) && !fxl_is_huge(&next) &&
        (fxl_fits(decoded) || next.layout != decoded->layout) &&
        !fxl_records_go_on(probe, next.end)) {
        return true;
    }
    return next.grade == GRADE_ZERO_WORD || next.grade == GRADE_SIZELESS ||
           (next.grade != GRADE_END && !next.believable);
}

static struct fxl_step take_record(struct fxl_framer *framer, const struct fxl_decoded *decoded,
                                   struct fxl_shape shape) {
    struct fxl_probe *probe = &framer->framing.probe;
    bool last = decoded->has_error && decoded->fault_count > 1 && !fxl_is_huge(&shape) &&
                precedes_damage(probe, decoded, shape.end);
    if (probe->view.wanted) {
        return no_step;
    }
    if (decoded->frame.available < decoded->frame.words) {
        framer->huge =
            (struct fxl_huge_record){.start = {shape.offset, shape.header}, .end = shape.end};
        framer->huge_is_believable = shape.believable;
        if (!decoded->overrun && !decoded->open_ended &&
            decoded->content_words > decoded->frame.available) {
            framer->huge.payload = decoded->byte_runs[decoded->byte_run_count - 1];
        }
        framer->stage = STAGE_REST;
    }
    if (decoded->open_ended && !last) {
        probe->unassigned_types_seen |= 1U << fxt_field_get(shape.header, FXT_F_RECORD_TYPE);
    }
    return fxl_record_step(decoded, last ? STANDING_LAST : STANDING_FRAMED);
}

/* Starts to skip, with the blame on `suspect`, whose size leads to `bad_offset`. */
static void open_gap(struct fxl_framer *framer, enum fxl_rule rule, uint64_t start,
                     struct fxl_header_at suspect, uint64_t bad_offset) {
    const struct fxl_probe *probe = &framer->framing.probe;
    struct fxl_gap *gap = &framer->gap;
    *gap = (struct fxl_gap){.rule = rule,
                            .start = start,
                            .zeros_end = start,
                            .suspect = suspect,
                            .bad_offset = bad_offset,
                            .has_bad_word = bad_offset + FXT_WORD_BYTES <= probe->view.end &&
                                            bad_offset - start <= FXL_WINDOW_BYTES};
    gap->bad_word = gap->has_bad_word ? fxl_word_at(probe, bad_offset) : 0;
    framer->stage = rule == RULE_ZERO_WORDS ? STAGE_ZEROS : STAGE_SEEKING;
}

/* Whether the bytes skipped are too few for a definition, or are the suspect's own. */
static bool is_spill(const struct fxl_gap *gap, uint64_t end) {
    if (gap->rule != RULE_LOST_FRAMING && end - gap->start == FXT_WORD_BYTES) {
        return true;
    }
    if (gap->rule != RULE_LOST_FRAMING || end < gap->bad_offset) {
        return false;
    }
    uint64_t length =
        end - gap->suspect.offset - fxl_record_words(gap->suspect.header) * FXT_WORD_BYTES;
    return length % FXL_OVERFLOW_BYTES == 0 ||
           (gap->suspect_overran && length <= SPILL_BYTES && length % FXT_WORD_BYTES == 0);
}

static struct fxl_step close_gap(struct fxl_framer *framer, uint64_t end, bool ends_input) {
    framer->gap.ends_input = ends_input;
    framer->gap.may_hold_definitions = !is_spill(&framer->gap, end);
    framer->framing.previous = (struct fxl_header_at){end, 0};
    framer->framing.last_blob = framer->framing.previous;
    framer->framing.trusted_until = 0;
    return fxl_gap_step(framer, end);
}

static struct fxl_step take_suspect(struct fxl_framer *framer, const struct fxl_decoded *decoded,
                                    const struct fxl_verdict *verdict) {
    const struct fxl_shape *shape = &verdict->shape;
    /* One that reaches over other records, or past the end, has no extent to be handed on with. */
    bool has_extent =
        shape->grade != GRADE_CUT && !fxl_is_huge(shape) && verdict->resume >= shape->end;
    open_gap(framer, RULE_LOST_FRAMING, has_extent ? shape->end : shape->offset,
             (struct fxl_header_at){shape->offset, shape->header}, shape->end);
    framer->gap.suspect_overran = decoded->overrun;
    framer->at += has_extent ? 0 : FXT_WORD_BYTES;
    return has_extent ? fxl_record_step(decoded, STANDING_SUSPECT) : no_step;
}

static struct fxl_step resize(struct fxl_framer *framer, struct fxl_decoded *decoded,
                              const struct fxl_verdict *verdict) {
    struct fxl_probe *probe = &framer->framing.probe;
    const struct fxl_shape *shape = &verdict->shape;
    uint64_t words = (verdict->resume - shape->offset) / FXT_WORD_BYTES;
    fxl_examine(decoded, fxl_frame_at(probe, shape->offset, words), shape->offset, probe->tables);
    struct fxl_step step = fxl_record_step(decoded, STANDING_RESIZED);
    step.stated_end = shape->grade == GRADE_CUT || fxl_is_huge(shape) ? shape->offset : shape->end;
    return step;
}

static struct fxl_step follow_verdict(struct fxl_framer *framer, struct fxl_decoded *decoded,
                                      const struct fxl_verdict *verdict) {
    const struct fxl_shape *shape = &verdict->shape;
    struct fxl_header_at here = {shape->offset, shape->header};
    struct fxl_step step = no_step;
    switch (verdict->ruling) {
    case RULING_TAKE:
        step = take_record(framer, decoded, *shape);
        step.hides_records = verdict->hides_records;
        return step;
    case RULING_RESIZE:
        return resize(framer, decoded, verdict);
    case RULING_TRUNCATED:
        return fxl_truncation_step(framer, shape);
    case RULING_ZEROS:
        open_gap(framer, RULE_ZERO_WORDS, here.offset, here, here.offset);
        return no_step;
    case RULING_SIZELESS:
        open_gap(framer, RULE_ZERO_SIZE, here.offset, here, here.offset);
        break;
    case RULING_GARBAGE:
        open_gap(framer, RULE_LOST_FRAMING, here.offset, verdict->suspect, here.offset);
        break;
    case RULING_SUSPECT:
        step = take_suspect(framer, decoded, verdict);
        break;
    }
    if (verdict->resume != FXL_NOWHERE) {
        framer->gap.end = verdict->resume;
        framer->stage = STAGE_GAP_ENDS;
    }
    return step;
}

static struct fxl_step deliberate(struct fxl_framer *framer, struct fxl_decoded *decoded,
                                  bool has_error) {
    struct fxl_framing *framing = &framer->framing;
    struct fxl_search search = framing->probe.search;
    uint64_t trusted_until = framing->trusted_until;
    framer->deliberating = true;
    struct fxl_verdict verdict = fxl_judge(framing, framer->at, has_error);
    struct fxl_step step =
        framing->probe.view.wanted ? no_step : follow_verdict(framer, decoded, &verdict);
    if (framing->probe.view.wanted) {
        framing->probe.search = search;
        framing->trusted_until = trusted_until;
    }
    return step;
}

static struct fxl_step read_record(struct fxl_framer *framer, struct fxl_decoded *decoded) {
    struct fxl_probe *probe = &framer->framing.probe;
    uint64_t at = framer->at;
    if (at == probe->view.end && probe->view.final) {
        framer->stage = STAGE_DONE;
        return no_step;
    }
    bool examined = false;
    if (fxl_view_has(&probe->view, at + FXT_WORD_BYTES)) {
        struct fxl_frame frame = fxl_frame_at(probe, at, fxl_record_words(fxl_word_at(probe, at)));
        examined = frame.words && (frame.available == frame.words ||
                                   frame.available == FXL_WINDOW_BYTES / FXT_WORD_BYTES);
        if (examined) {
            fxl_examine(decoded, frame, at, probe->tables);
        }
    }
    if (examined && fxl_fits(decoded)) {
        struct fxl_shape shape = {.offset = at,
                                  .header = decoded->frame.header,
                                  .end = at + decoded->frame.words * FXT_WORD_BYTES,
                                  .believable = true,
                                  .consistent = true};
        return take_record(framer, decoded, shape);
    }
    if (probe->view.wanted) {
        return no_step;
    }
    decoded->overrun &= examined;
    return deliberate(framer, decoded, examined && decoded->has_error);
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
    struct fxl_view *view = fxl_view_of(framer);
    struct fxl_huge_record *huge = &framer->huge;
    uint64_t at = framer->at;
    if (fxl_view_has(view, at + 1)) {
        uint64_t to = huge->end < view->end ? huge->end : view->end;
        keep_last_word(huge, view, at, to);
        framer->stage = to == huge->end ? STAGE_RECORDS : STAGE_REST;
        return (struct fxl_step){.kind = STEP_REST,
                                 .offset = at,
                                 .bytes = {fxl_view_at(view, at), (size_t)(to - at)},
                                 .ends_record = to == huge->end,
                                 .huge = huge};
    }
    if (view->final && framer->huge_is_believable) {
        return fxl_truncation_step(framer, &(struct fxl_shape){.offset = huge->start.offset,
                                                               .header = huge->start.header,
                                                               .end = huge->end});
    }
    if (view->final) {
        open_gap(framer, RULE_LOST_FRAMING, at, huge->start, huge->end);
    }
    return no_step;
}

/* After zeros the sizes are likely to line up still, so two records that fit are enough. */
static bool resumes_after_zeros(struct fxl_probe *probe, uint64_t offset) {
    struct fxl_shape shape = fxl_shape_at(probe, offset);
    if (shape.grade > GRADE_FITTING || fxl_is_huge(&shape) || fxl_is_lookalike(probe, &shape)) {
        return false;
    }
    struct fxl_shape next = fxl_shape_at(probe, shape.end);
    return next.grade == GRADE_END || next.grade <= GRADE_FITTING;
}

static struct fxl_step read_zeros(struct fxl_framer *framer) {
    struct fxl_probe *probe = &framer->framing.probe;
    uint64_t end = framer->gap.zeros_end;
    while (fxl_view_has(&probe->view, end + FXT_WORD_BYTES) && fxl_word_at(probe, end) == 0) {
        end += FXT_WORD_BYTES;
    }
    framer->gap.zeros_end = end;
    /* The last zero word stays in view: a header that is out of line may start inside it. */
    framer->at = end - FXT_WORD_BYTES;
    bool resumes = !probe->view.wanted && resumes_after_zeros(probe, end);
    if (probe->view.wanted) {
        return no_step;
    }
    framer->stage = STAGE_SEEKING;
    return resumes ? close_gap(framer, end, false) : no_step;
}

static struct fxl_step seek(struct fxl_framer *framer) {
    struct fxl_probe *probe = &framer->framing.probe;
    uint64_t run = fxl_next_run(probe, framer->at, FXL_NOWHERE);
    framer->at = probe->search.barren.to;
    if (run != FXL_NOWHERE) {
        run = fxl_best_run_near(probe, run);
    }
    return probe->view.wanted
               ? no_step
               : close_gap(framer, run == FXL_NOWHERE ? probe->view.end : run, run == FXL_NOWHERE);
}

struct fxl_step fxl_next_step(struct fxl_framer *framer, struct fxl_decoded *decoded) {
    framer->deliberating = framer->stage != STAGE_RECORDS && framer->stage != STAGE_REST;
    switch (framer->stage) {
    case STAGE_START:
        return fxl_first_step(framer, decoded);
    case STAGE_RECORDS:
        return read_record(framer, decoded);
    case STAGE_REST:
        return read_rest(framer);
    case STAGE_ZEROS:
        return read_zeros(framer);
    case STAGE_GAP_ENDS:
        return close_gap(framer, framer->gap.end, false);
    default:
        return seek(framer);
    }
}

void fxl_move_past(struct fxl_framer *framer, const struct fxl_step *step) {
    struct fxl_framing *framing = &framer->framing;
    if (step->kind == STEP_GAP) {
        enum fxl_rule rule = step->gap->rule;
        bool done = rule == RULE_TRUNCATED || rule == RULE_NOT_A_TRACE;
        framer->at = done ? framer->at : step->gap->end;
        framer->stage = done ? STAGE_DONE : STAGE_RECORDS;
        return;
    }
    if (step->kind == STEP_RECORD) {
        framing->previous = (struct fxl_header_at){framer->at, step->header};
        if (fxt_field_get(step->header, FXT_F_RECORD_TYPE) == FXT_RECORD_BLOB) {
            framing->last_blob = framing->previous;
        }
    }
    framer->at += step->bytes.length;
}

void fxl_move_past_accepted(struct fxl_framer *framer, size_t bytes, size_t last) {
    uint64_t offset = framer->at + last;
    framer->framing.previous =
        (struct fxl_header_at){offset, fxl_word_at(&framer->framing.probe, offset)};
    framer->at += bytes;
}
