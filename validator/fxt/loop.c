/* The parser's loop: pass over clean events, then frame, decode, check and hand on one step. */
#include "fxt/state.h"

#include "fxt/accept/hand_on.h"

/* These events bypass the framer, so framer.c's is_beyond_doubt must hold for each of them. */
static void accept_clean_events(struct fxtlint_parser *parser) {
    struct fxl_framer *framer = &parser->framer;
    struct fxl_checker *checker = &parser->checker;
    const struct fxl_view *view = &framer->probe.view;
    struct fxl_accept_input input = {fxl_view_at(view, framer->pass.at),
                                     (size_t)(view->end - framer->pass.at), framer->pass.at,
                                     view->big_endian, checker->reporter.notes};
    if (parser->on_record && input.length > FXL_HAND_ON_BYTES) {
        input.length = FXL_HAND_ON_BYTES;
    }
    struct fxl_accepted accepted = fxl_accept(parser->acceptor, &checker->timeline, &input);
    if (accepted.records == 0) {
        return;
    }
    if (parser->repairer) {
        parser->repairer->keep_clean(checker->reporter.context, accepted.bytes, accepted.records);
    } else if (parser->on_record) {
        struct fxl_receiver receiver = {parser->on_record, checker->reporter.context};
        checker->reporter.stopped =
            !fxl_hand_on(receiver, checker->tables.current, &input, &accepted);
    }
    fxl_move_past_accepted(framer, accepted.bytes, accepted.last);
    parser->pass.records += accepted.records;
    parser->pass.counted_until = framer->pass.at;
}

static void deliver(struct fxtlint_parser *parser, const struct fxl_step *step) {
    struct fxl_checker *checker = &parser->checker;
    struct fxl_decoded *decoded = &checker->decoded;
    struct fxt_source *source = &decoded->record.source;
    source->size = decoded->frame.words * FXT_WORD_BYTES;
    source->bytes = step->bytes;
    source->provider = checker->tables.current->id;
    source->ticks_per_second = checker->tables.current->ticks_per_second;
    source->condition = decoded->overrun     ? FXT_UNREADABLE
                        : decoded->has_error ? FXT_FAULTY
                                             : FXT_SOUND;
    source->big_endian = decoded->frame.big_endian;
    checker->reporter.stopped = !parser->on_record(checker->reporter.context, &decoded->record);
}

static void take_record(struct fxtlint_parser *parser, const struct fxl_step *step) {
    struct fxl_checker *checker = &parser->checker;
    parser->pass.overlaps = step->offset < parser->pass.counted_until;
    if (!parser->pass.overlaps) {
        parser->pass.counted_until = step->offset + step->bytes.length;
    }
    if (!parser->repairer) {
        fxl_check_record(checker, step);
    } else if (!parser->repairer->keep(checker->reporter.context, step)) {
        return;
    }
    if (!fxl_take_effect(checker)) {
        fxl_fail_on_tables(parser);
    } else if (parser->on_record && !checker->reporter.stopped && !parser->pass.overlaps) {
        deliver(parser, step);
    }
}

static void take_rest(struct fxtlint_parser *parser, const struct fxl_step *step) {
    struct fxl_reporter *reporter = &parser->checker.reporter;
    if (parser->repairer) {
        parser->repairer->keep_rest(reporter->context, step);
    } else if (parser->on_rest && !parser->pass.overlaps) {
        reporter->stopped =
            !parser->on_rest(reporter->context, step->bytes.data, step->bytes.length);
    }
    if (step->ends_record) {
        fxl_check_huge_padding(&parser->checker, step->huge);
    }
}

static void take_gap(struct fxtlint_parser *parser, const struct fxl_step *step) {
    if (parser->repairer) {
        parser->repairer->skip(parser->checker.reporter.context, step->gap);
    }
    fxl_check_gap(&parser->checker, step->gap, parser->ending);
}

static void take_step(struct fxtlint_parser *parser) {
    struct fxl_step step = fxl_next_step(&parser->framer, &parser->checker.decoded);
    if (step.kind == STEP_RECORD) {
        take_record(parser, &step);
    } else if (step.kind == STEP_REST) {
        take_rest(parser, &step);
    } else if (step.kind == STEP_GAP) {
        take_gap(parser, &step);
    }
    fxl_move_past(&parser->framer, &step);
    parser->pass.records += step.ends_record && !parser->pass.overlaps;
}

void fxl_advance(struct fxtlint_parser *parser) {
    struct fxl_framer *framer = &parser->framer;
    const struct fxl_view *view = &framer->probe.view;
    while (!view->wanted && parser->failure == FXTLINT_OK && framer->pass.stage != STAGE_DONE) {
        /* A record that starts inside the one before is not handed on, so take_record gets it. */
        if (parser->accept_path && framer->pass.stage == STAGE_RECORDS &&
            framer->pass.at >= parser->pass.counted_until) {
            accept_clean_events(parser);
        }
        if (!parser->checker.reporter.stopped) {
            take_step(parser);
        }
        if (parser->checker.reporter.stopped) {
            fxl_fail(parser, FXTLINT_STOPPED);
        }
    }
}
