/* Walks the input from record to record, and across damage. */
#include "fxt/state.h"

static struct fxl_view *view_of(struct fxtlint_parser *parser) {
    return &parser->framing.probe.view;
}

static void accept_clean_events(struct fxtlint_parser *parser) {
    const struct fxl_probe *probe = &parser->framing.probe;
    struct fxl_pass *pass = &parser->pass;
    struct fxl_accept_input input = {fxl_view_at(&probe->view, pass->at),
                                     (size_t)(probe->view.end - pass->at), pass->at,
                                     probe->big_endian, parser->reporter.notes};
    struct fxl_accepted accepted = fxl_accept(parser, &input);
    if (accepted.records && parser->mender) {
        parser->mender->pass_on(parser->reporter.context, input.bytes, accepted.bytes,
                                accepted.records);
    }
    if (accepted.records) {
        parser->framing.previous.offset = pass->at + accepted.last;
        parser->framing.previous.header = fxl_word_at(probe, pass->at + accepted.last);
        pass->at += accepted.bytes;
        pass->records += accepted.records;
    }
}

static bool precedes_damage(struct fxtlint_parser *parser, uint64_t end) {
    struct fxl_probe *probe = &parser->framing.probe;
    struct fxl_shape next = fxl_shape_at(probe, end);
    if (next.grade == GRADE_CUT) {
        return !next.consistent;
    }
    /* More faulty records of the same kind are a writer's habit. */
    if ((next.grade == GRADE_OPEN || next.grade == GRADE_BROKEN) && !fxl_is_streamed(&next) &&
        (fxl_fits(&parser->decoded) || next.layout != parser->decoded.layout) &&
        !fxl_records_go_on(probe, next.end)) {
        return true;
    }
    return next.grade == GRADE_ZERO_WORD || next.grade == GRADE_SIZELESS ||
           (next.grade != GRADE_END && !next.believable);
}

static void take_record(struct fxtlint_parser *parser, struct fxl_shape shape) {
    const struct fxl_decoded *decoded = &parser->decoded;
    bool last = decoded->has_error && decoded->fault_count > 1 && !fxl_is_streamed(&shape) &&
                precedes_damage(parser, shape.end);
    if (view_of(parser)->wanted) {
        return;
    }
    if (decoded->frame.available < decoded->frame.words) {
        struct fxl_rest *rest = &parser->pass.rest;
        *rest = (struct fxl_rest){.shape = shape};
        if (!decoded->overrun && !decoded->open_ended &&
            decoded->content_words > decoded->frame.available) {
            rest->payload = decoded->byte_runs[decoded->byte_run_count - 1];
        }
        parser->pass.stage = STAGE_REST;
    }
    fxl_commit(parser, last ? STANDING_LAST : STANDING_FRAMED);
}

/* Starts to skip, with the blame on the record at `suspect`, whose size leads to `bad_offset`. */
static void open_gap(struct fxtlint_parser *parser, enum fxl_rule rule, uint64_t suspect,
                     uint64_t header, uint64_t bad_offset) {
    const struct fxl_probe *probe = &parser->framing.probe;
    struct fxl_gap *gap = &parser->pass.gap;
    *gap = (struct fxl_gap){.rule = rule,
                            .start = parser->pass.at,
                            .zeros_end = parser->pass.at,
                            .suspect = suspect,
                            .suspect_header = header,
                            .bad_offset = bad_offset,
                            .has_bad_word = bad_offset + FXT_WORD_BYTES <= probe->view.end &&
                                            bad_offset - parser->pass.at <= FXL_WINDOW_BYTES};
    gap->bad_word = gap->has_bad_word ? fxl_word_at(probe, bad_offset) : 0;
    parser->pass.stage = rule == RULE_ZERO_WORDS ? STAGE_ZEROS : STAGE_SEEKING;
}

static void close_gap(struct fxtlint_parser *parser, uint64_t end, bool at_end_of_input) {
    fxl_report_gap(parser, end, at_end_of_input);
    parser->pass.at = end;
    parser->pass.stage = STAGE_RECORDS;
    parser->framing.previous = (struct fxl_header_at){end, 0};
    parser->framing.last_blob = parser->framing.previous;
    parser->framing.trusted_until = 0;
}

static void examine_as(struct fxtlint_parser *parser, uint64_t end) {
    uint64_t at = parser->pass.at;
    fxl_examine(parser, fxl_frame_at(&parser->framing.probe, at, (end - at) / FXT_WORD_BYTES));
}

static void take_suspect(struct fxtlint_parser *parser, const struct fxl_verdict *verdict) {
    const struct fxl_shape *shape = &verdict->shape;
    bool overran = parser->decoded.overrun;
    /* One that reaches over other records, or past the end, has no extent to be handed on with. */
    if (shape->grade != GRADE_CUT && !fxl_is_streamed(shape) && verdict->resume >= shape->end) {
        fxl_commit(parser, STANDING_SUSPECT);
    }
    open_gap(parser, RULE_LOST_FRAMING, shape->offset, shape->header, shape->end);
    parser->pass.gap.suspect_overran = overran;
    parser->pass.at += parser->pass.at == shape->offset ? FXT_WORD_BYTES : 0;
}

static void follow_verdict(struct fxtlint_parser *parser, const struct fxl_verdict *verdict) {
    const struct fxl_shape *shape = &verdict->shape;
    switch (verdict->ruling) {
    case RULING_TAKE:
        if (verdict->hides_records) {
            parser->pass.hiding_record = shape->offset + 1;
            parser->timeline.losses = LOSS_ALL;
        }
        take_record(parser, *shape);
        return;
    case RULING_RESIZE:
        examine_as(parser, verdict->resume);
        fxl_report_wrong_size(parser, verdict);
        fxl_commit(parser, STANDING_RESIZED);
        return;
    case RULING_TRUNCATED:
        fxl_report_truncation(parser, shape);
        parser->pass.stage = STAGE_DONE;
        return;
    case RULING_ZEROS:
        open_gap(parser, RULE_ZERO_WORDS, shape->offset, 0, shape->offset);
        return;
    case RULING_SIZELESS:
        open_gap(parser, RULE_ZERO_SIZE, shape->offset, shape->header, shape->offset);
        break;
    case RULING_GARBAGE:
        open_gap(parser, RULE_LOST_FRAMING, verdict->suspect.offset, verdict->suspect.header,
                 shape->offset);
        break;
    case RULING_SUSPECT:
        take_suspect(parser, verdict);
        break;
    }
    if (verdict->resume != FXL_NOWHERE) {
        close_gap(parser, verdict->resume, false);
    }
}

static void deliberate(struct fxtlint_parser *parser, bool has_error) {
    struct fxl_framing *framing = &parser->framing;
    struct fxl_search search = framing->probe.search;
    uint64_t trusted_until = framing->trusted_until;
    parser->pass.deliberating = true;
    struct fxl_verdict verdict = fxl_judge(framing, parser->pass.at, has_error);
    if (!framing->probe.view.wanted) {
        follow_verdict(parser, &verdict);
    }
    if (framing->probe.view.wanted) {
        framing->probe.search = search;
        framing->trusted_until = trusted_until;
    }
}

static void take_fitting_record(struct fxtlint_parser *parser) {
    const struct fxl_decoded *decoded = &parser->decoded;
    uint64_t at = parser->pass.at;
    struct fxl_shape shape = {.offset = at,
                              .header = decoded->frame.header,
                              .end = at + decoded->frame.words * FXT_WORD_BYTES,
                              .believable = true,
                              .consistent = true};
    take_record(parser, shape);
}

static void read_record(struct fxtlint_parser *parser) {
    struct fxl_probe *probe = &parser->framing.probe;
    struct fxl_decoded *decoded = &parser->decoded;
    if (parser->accept_path && !parser->on_record) {
        accept_clean_events(parser);
    }
    uint64_t at = parser->pass.at;
    if (at == probe->view.end && probe->view.final) {
        parser->pass.stage = STAGE_DONE;
        return;
    }
    bool examined = false;
    if (fxl_view_has(&probe->view, at + FXT_WORD_BYTES)) {
        struct fxl_frame frame = fxl_frame_at(probe, at, fxl_record_words(fxl_word_at(probe, at)));
        examined = frame.words && (frame.available == frame.words ||
                                   frame.available == FXL_WINDOW_BYTES / FXT_WORD_BYTES);
        if (examined) {
            fxl_examine(parser, frame);
        }
    }
    if (examined && fxl_fits(decoded)) {
        take_fitting_record(parser);
    } else if (!probe->view.wanted) {
        decoded->overrun &= examined;
        deliberate(parser, examined && decoded->has_error);
    }
}

static void keep_last_word(struct fxl_rest *rest, const struct fxl_view *view, uint64_t from,
                           uint64_t to) {
    const struct fxl_byte_run *payload = &rest->payload;
    uint64_t word = rest->shape.offset + payload->first_word * FXT_WORD_BYTES +
                    payload->length / FXT_WORD_BYTES * FXT_WORD_BYTES;
    for (uint64_t at = word; payload->length && at < word + FXT_WORD_BYTES; at++) {
        if (at >= from && at < to) {
            rest->last_word[at - word] = *fxl_view_at(view, at);
        }
    }
}

static void read_rest(struct fxtlint_parser *parser) {
    struct fxl_view *view = view_of(parser);
    struct fxl_pass *pass = &parser->pass;
    const struct fxl_shape *shape = &pass->rest.shape;
    uint64_t to = shape->end < view->end ? shape->end : view->end;
    keep_last_word(&pass->rest, view, pass->at, to);
    if (parser->on_rest && to > pass->at) {
        parser->reporter.stopped = !parser->on_rest(
            parser->reporter.context, fxl_view_at(view, pass->at), (size_t)(to - pass->at));
    }
    if (parser->mender && to > pass->at) {
        parser->mender->pass_on(parser->reporter.context, fxl_view_at(view, pass->at),
                                (size_t)(to - pass->at), to == shape->end);
    }
    pass->at = to;
    if (to == shape->end) {
        fxl_report_late_padding(parser);
        pass->records++;
        pass->stage = STAGE_RECORDS;
    } else if (!view->final) {
        view->wanted = to + 1;
    } else if (shape->believable) {
        fxl_report_truncation(parser, shape);
        pass->stage = STAGE_DONE;
    } else {
        open_gap(parser, RULE_LOST_FRAMING, shape->offset, shape->header, shape->end);
    }
}

/* After zeros the sizes are likely to line up still, so two records that fit are enough. */
static bool resumes_after_zeros(struct fxl_probe *probe, uint64_t offset) {
    struct fxl_shape shape = fxl_shape_at(probe, offset);
    if (shape.grade > GRADE_FITTING || fxl_is_streamed(&shape) || fxl_is_lookalike(probe, &shape)) {
        return false;
    }
    struct fxl_shape next = fxl_shape_at(probe, shape.end);
    return next.grade == GRADE_END || next.grade <= GRADE_FITTING;
}

static void read_zeros(struct fxtlint_parser *parser) {
    struct fxl_probe *probe = &parser->framing.probe;
    struct fxl_pass *pass = &parser->pass;
    uint64_t end = pass->gap.zeros_end;
    while (fxl_view_has(&probe->view, end + FXT_WORD_BYTES) && fxl_word_at(probe, end) == 0) {
        end += FXT_WORD_BYTES;
    }
    pass->gap.zeros_end = end;
    /* The last zero word stays in view: a header that is out of line may start inside it. */
    pass->at = end - FXT_WORD_BYTES;
    bool resumes = !probe->view.wanted && resumes_after_zeros(probe, end);
    if (probe->view.wanted) {
        return;
    }
    if (resumes) {
        close_gap(parser, end, false);
    } else {
        pass->stage = STAGE_SEEKING;
    }
}

static void seek(struct fxtlint_parser *parser) {
    struct fxl_probe *probe = &parser->framing.probe;
    uint64_t run = fxl_next_run(probe, parser->pass.at, FXL_NOWHERE);
    parser->pass.at = probe->search.barren.to;
    if (run != FXL_NOWHERE) {
        run = fxl_best_run_near(probe, run);
    }
    if (!probe->view.wanted) {
        close_gap(parser, run == FXL_NOWHERE ? probe->view.end : run, run == FXL_NOWHERE);
    }
}

void fxl_advance(struct fxtlint_parser *parser) {
    const struct fxl_view *view = view_of(parser);
    while (!view->wanted && parser->failure == FXTLINT_OK && parser->pass.stage != STAGE_DONE) {
        enum fxl_stage stage = parser->pass.stage;
        parser->pass.deliberating = stage != STAGE_RECORDS && stage != STAGE_REST;
        switch (stage) {
        case STAGE_START:
            fxl_read_start(parser);
            break;
        case STAGE_RECORDS:
            read_record(parser);
            break;
        case STAGE_REST:
            read_rest(parser);
            break;
        case STAGE_ZEROS:
            read_zeros(parser);
            break;
        default:
            seek(parser);
            break;
        }
        if (parser->reporter.stopped) {
            fxl_fail(parser, FXTLINT_STOPPED);
        }
    }
}
