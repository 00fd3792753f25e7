/* The public interface: options, pieces of input, and passes. */
#include "fxt/state.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    /* A question on framing is asked afresh when more input comes. Waiting for twice what is held,
     * up to this, keeps small pieces from making that work quadratic. */
    MAX_EXTRA_WAIT = FXL_WINDOW_BYTES / 2,
    MIN_TOP_UP = 256
};

struct fxtlint_parser *fxtlint_parser_new(fxtlint_finding_fn *on_finding, void *context) {
    struct fxtlint_parser *parser = calloc(1, sizeof *parser);
    if (!parser) {
        return NULL;
    }
    struct fxl_checker *checker = &parser->checker;
    parser->accept_path = true;
    parser->framer.probe.history.tables = &checker->tables;
    checker->scratch = &parser->framer.probe.scratch;
    checker->check_timeline = true;
    checker->reporter.rules = fxl_rules;
    checker->reporter.counts = checker->counts;
    checker->reporter.on_finding = on_finding;
    checker->reporter.context = context;
    checker->tables.budget.limit = FXL_DEFAULT_TABLE_MEMORY;
    checker->timeline.budget.limit = FXL_DEFAULT_TIMELINE_MEMORY;
    checker->timeline.order.prelude = FXL_PRELUDE_EVENTS;
    checker->timeline.tables = &checker->tables;
    checker->timeline.reporter = &checker->reporter;
    return parser;
}

struct fxtlint_parser *fxl_parser_for_repair(const struct fxl_repairer *repairer, void *context) {
    struct fxtlint_parser *parser = fxtlint_parser_new(NULL, context);
    if (parser) {
        parser->repairer = repairer;
        parser->framer.searches_all = true;
        parser->checker.label = repairer->label;
        parser->checker.check_timeline = false;
        parser->checker.timeline.silent = true;
        parser->checker.timeline.order.prelude = 0;
    }
    return parser;
}

struct fxl_checker *fxl_parser_checker(struct fxtlint_parser *parser) {
    return &parser->checker;
}

void fxl_parser_locate_with(struct fxtlint_parser *parser, struct fxl_locator locator) {
    parser->checker.reporter.draft.locator = locator;
}

void fxl_parser_survey_with(struct fxtlint_parser *parser, const struct fxl_surveyor *surveyor) {
    parser->checker.reporter.surveyor = surveyor;
}

void fxl_parser_stop_records(struct fxtlint_parser *parser) {
    parser->on_record = NULL;
    parser->on_rest = NULL;
}

const struct fxl_view *fxl_parser_view(const struct fxtlint_parser *parser) {
    return &parser->framer.probe.view;
}

void fxl_parser_ask_second_pass(struct fxtlint_parser *parser) {
    parser->second_pass_asked = true;
}

enum fxtlint_status fxl_parser_status(const struct fxtlint_parser *parser) {
    return parser->failure;
}

uint64_t fxl_parser_received(const struct fxtlint_parser *parser) {
    return parser->pass.received;
}

void fxtlint_parser_free(struct fxtlint_parser *parser) {
    if (parser) {
        fxl_timeline_free(&parser->checker.timeline);
        fxl_tables_free(&parser->checker.tables);
        fxl_backlog_free(&parser->backlog);
        free(parser->acceptor);
        free(parser);
    }
}

enum fxtlint_status fxtlint_parser_set(struct fxtlint_parser *parser, enum fxtlint_option option,
                                       uint64_t value) {
    bool is_switch = option <= FXTLINT_OPTION_ACCEPT_PATH || option == FXTLINT_OPTION_WINDOWED;
    if (parser->phase != PHASE_NEW || (is_switch && value > 1)) {
        return FXTLINT_MISUSE;
    }
    switch (option) {
    case FXTLINT_OPTION_NOTES:
        parser->checker.reporter.notes = value;
        return FXTLINT_OK;
    case FXTLINT_OPTION_TIMELINE:
        parser->checker.check_timeline = value;
        if (parser->repairer) {
            /* An added end repeats its begin's names, which only the reference parser looks up. */
            parser->accept_path = !value;
            parser->checker.tables.keep_whole_strings = value;
        }
        return FXTLINT_OK;
    case FXTLINT_OPTION_ACCEPT_PATH:
        parser->accept_path = value;
        return FXTLINT_OK;
    case FXTLINT_OPTION_MAX_PER_RULE:
        parser->checker.reporter.max_per_rule = value;
        return FXTLINT_OK;
    case FXTLINT_OPTION_TABLE_MEMORY:
        parser->checker.tables.budget.limit = value;
        return FXTLINT_OK;
    case FXTLINT_OPTION_TIMELINE_MEMORY:
        parser->checker.timeline.budget.limit = value;
        return FXTLINT_OK;
    case FXTLINT_OPTION_WINDOWED:
        parser->checker.timeline.windowed = value;
        return FXTLINT_OK;
    }
    return FXTLINT_MISUSE;
}

enum fxtlint_status fxtlint_parser_on_record(struct fxtlint_parser *parser,
                                             fxtlint_record_fn *on_record,
                                             fxtlint_bytes_fn *on_rest) {
    if (parser->phase != PHASE_NEW) {
        return FXTLINT_MISUSE;
    }
    parser->on_record = on_record;
    parser->on_rest = on_rest;
    parser->checker.tables.keep_whole_strings = on_record != NULL;
    return FXTLINT_OK;
}

void fxl_fail(struct fxtlint_parser *parser, enum fxtlint_status status) {
    struct fxl_text *text = &parser->failure_text;
    if (parser->failure != FXTLINT_OK) {
        return;
    }
    parser->failure = status;
    if (status == FXTLINT_STOPPED) {
        fxl_text_add(text, "a callback stopped the parser");
    } else if (status == FXTLINT_MISUSE) {
        fxl_text_add(text, "the input changed between the two passes");
    } else if (status == FXTLINT_NO_MEMORY) {
        fxl_text_add(text, "out of memory");
    } else if (parser->checker.timeline.budget.exceeded && parser->repairer) {
        fxl_text_add(text, "closing the spans needs more than the timeline memory limit of ");
        fxl_text_size(text, parser->checker.timeline.budget.limit);
    } else if (parser->checker.tables.too_many_providers) {
        fxl_text_add(text,
                     "the trace has more providers than the limit of %d, which counts provider 0",
                     FXL_MAX_PROVIDERS);
    } else {
        fxl_text_add(text, "the trace's providers, strings and threads need more than the table "
                           "memory limit of ");
        fxl_text_size(text, parser->checker.tables.budget.limit);
    }
    fxl_text_add(text, ", at byte %" PRIu64,
                 fxl_locate(&parser->checker.reporter.draft, parser->framer.pass.at));
}

void fxl_fail_on_tables(struct fxtlint_parser *parser) {
    bool limit =
        parser->checker.tables.too_many_providers || parser->checker.tables.budget.exceeded;
    fxl_fail(parser, limit ? FXTLINT_LIMIT : FXTLINT_NO_MEMORY);
}

void fxl_fail_on_timeline(struct fxtlint_parser *parser) {
    fxl_fail(parser, parser->checker.timeline.budget.exceeded ? FXTLINT_LIMIT : FXTLINT_NO_MEMORY);
}

/* Recovery counts no findings, so it cannot tell. */
static bool has_only_notes(const struct fxtlint_parser *parser) {
    for (size_t i = 0; i < RULE_COUNT; i++) {
        if (parser->checker.counts[i] && fxl_rules[i].severity != FXTLINT_NOTE) {
            return false;
        }
    }
    return !parser->repairer;
}

static void start_second_pass(struct fxtlint_parser *parser) {
    parser->pass = (struct fxl_pass){0};
    fxl_parser_stop_records(parser);
    parser->checker.reporter.muted = true;
    parser->checker.reporter.notes = false;
    if (parser->acceptor) {
        parser->acceptor->all_clean = has_only_notes(parser);
    }
    parser->checker.losses = (struct fxl_losses){0};
    fxl_framer_start(&parser->framer);
    fxl_tables_rewind(&parser->checker.tables);
    fxl_timeline_rewind(&parser->checker.timeline);
}

/* Returns OK if a pass is under way. */
static enum fxtlint_status enter_pass(struct fxtlint_parser *parser) {
    if (parser->phase == PHASE_NEW) {
        parser->phase = PHASE_FIRST_PASS;
        fxl_timeline_start(&parser->checker.timeline,
                           parser->checker.check_timeline ? ORDER_STREAMING : ORDER_OFF);
        parser->acceptor = parser->accept_path ? calloc(1, sizeof *parser->acceptor) : NULL;
        if (!fxl_tables_open(&parser->checker.tables)) {
            fxl_fail_on_tables(parser);
        } else if (parser->accept_path && !parser->acceptor) {
            fxl_fail(parser, FXTLINT_NO_MEMORY);
        }
    } else if (parser->phase == PHASE_BETWEEN_PASSES) {
        parser->phase = PHASE_SECOND_PASS;
        start_second_pass(parser);
    }
    return parser->failure == FXTLINT_OK && parser->phase == PHASE_FINISHED ? FXTLINT_MISUSE
                                                                            : parser->failure;
}

/* Works on the bytes that the framer needs next, and returns how many of them it needs no more. */
static size_t consume(struct fxtlint_parser *parser, const uint8_t *bytes, size_t length,
                      bool final) {
    struct fxl_framer *framer = &parser->framer;
    struct fxl_view *view = &framer->probe.view;
    uint64_t start = fxl_first_needed(framer);
    *view = (struct fxl_view){bytes, start, start + length, final, view->big_endian, 0};
    fxl_advance(parser);
    uint64_t kept_from = view->wanted ? fxl_first_needed(framer) : view->end;
    uint64_t left = view->end - kept_from;
    parser->pass.needed = view->wanted;
    if (framer->pass.deliberating) {
        parser->pass.needed += left < MAX_EXTRA_WAIT ? left : MAX_EXTRA_WAIT;
    }
    if (parser->repairer) {
        parser->repairer->release(parser->checker.reporter.context, kept_from);
    }
    return (size_t)(kept_from - start);
}

static bool wants_more(const struct fxtlint_parser *parser) {
    return parser->failure == FXTLINT_OK && parser->framer.pass.stage != STAGE_DONE;
}

/* Copies only as much as the backlog needs, so that most input is read where it lies. Returns how
 * many of the bytes are dealt with or now in the backlog. */
static size_t work_off_backlog(struct fxtlint_parser *parser, const uint8_t *bytes, size_t length) {
    struct fxl_backlog *backlog = &parser->backlog;
    struct fxl_pass *pass = &parser->pass;
    size_t taken = 0;
    while (backlog->length && taken < length && wants_more(parser)) {
        uint64_t missing =
            pass->needed - (fxl_first_needed(&parser->framer) + backlog->length) + MIN_TOP_UP;
        size_t piece = missing < length - taken ? (size_t)missing : length - taken;
        if (!fxl_backlog_append(backlog, bytes + taken, piece)) {
            fxl_fail(parser, FXTLINT_NO_MEMORY);
            break;
        }
        taken += piece;
        if (fxl_first_needed(&parser->framer) + backlog->length < pass->needed) {
            break;
        }
        fxl_backlog_drop(backlog,
                         consume(parser, fxl_backlog_bytes(backlog), backlog->length, false));
        if (backlog->length <= taken) {
            taken -= backlog->length;
            fxl_backlog_drop(backlog, backlog->length);
        }
    }
    return taken;
}

enum fxtlint_status fxtlint_parser_push(struct fxtlint_parser *parser, const void *bytes,
                                        size_t length) {
    enum fxtlint_status status = !bytes && length ? FXTLINT_MISUSE : enter_pass(parser);
    if (status != FXTLINT_OK) {
        return status;
    }
    const uint8_t *piece = bytes;
    parser->pass.received += length;
    size_t used = work_off_backlog(parser, piece, length);
    if (used < length && wants_more(parser)) {
        used += consume(parser, piece + used, length - used, false);
        if (!fxl_backlog_append(&parser->backlog, piece + used, length - used)) {
            fxl_fail(parser, FXTLINT_NO_MEMORY);
        }
    }
    return parser->failure == FXTLINT_OK && !wants_more(parser) ? FXTLINT_ENOUGH : parser->failure;
}

bool fxl_parser_passes_agree(const struct fxtlint_parser *parser) {
    return parser->pass.received == parser->first_pass.received &&
           parser->pass.records == parser->first_pass.records;
}

static enum fxtlint_status conclude(struct fxtlint_parser *parser, const char *excuse) {
    parser->phase = PHASE_FINISHED;
    parser->checker.reporter.muted = false;
    fxl_timeline_finish(&parser->checker.timeline, excuse);
    if (parser->checker.reporter.stopped) {
        fxl_fail(parser, FXTLINT_STOPPED);
    }
    return parser->failure;
}

static void consume_rest(struct fxtlint_parser *parser, struct fxl_ending ending) {
    parser->ending = ending;
    parser->framer.may_be_empty = ending.kind != FXTLINT_END_OF_INPUT;
    (void)consume(parser, fxl_backlog_bytes(&parser->backlog), parser->backlog.length, true);
    fxl_backlog_free(&parser->backlog);
}

enum fxtlint_status fxl_parser_interrupt(struct fxtlint_parser *parser, const char *detail,
                                         uint64_t missing) {
    enum fxtlint_status status = enter_pass(parser);
    if (status != FXTLINT_OK || !wants_more(parser)) {
        return status == FXTLINT_OK ? FXTLINT_ENOUGH : status;
    }
    parser->framer.interrupted = true;
    consume_rest(parser, (struct fxl_ending){FXTLINT_END_CORRUPT, detail});
    parser->framer.interrupted = false;
    if (parser->failure != FXTLINT_OK || parser->framer.pass.gap.is_searched_in_part) {
        return parser->failure == FXTLINT_OK ? FXTLINT_ENOUGH : parser->failure;
    }
    fxl_check_ending(&parser->checker, parser->ending, parser->pass.received);
    parser->ending = (struct fxl_ending){FXTLINT_END_OF_INPUT, NULL};
    parser->pass.counted_until = 0;
    fxl_survey_damage(&parser->checker.reporter, parser->pass.received,
                      parser->pass.received + missing);
    parser->pass.received += missing;
    fxl_framer_resume(&parser->framer, parser->pass.received);
    if (parser->checker.reporter.stopped) {
        fxl_fail(parser, FXTLINT_STOPPED);
    }
    return parser->failure;
}

enum fxtlint_status fxtlint_parser_finish(struct fxtlint_parser *parser, enum fxtlint_ending ending,
                                          const char *detail) {
    enum fxtlint_status status =
        (unsigned)ending > FXTLINT_END_CORRUPT ? FXTLINT_MISUSE : enter_pass(parser);
    if (status != FXTLINT_OK) {
        return status;
    }
    consume_rest(parser, (struct fxl_ending){ending, detail});
    if (parser->failure != FXTLINT_OK) {
        return parser->failure;
    }
    if (parser->phase == PHASE_SECOND_PASS) {
        return conclude(
            parser, fxl_parser_passes_agree(parser) ? NULL : "the input changed after the first");
    }
    parser->first_pass = parser->pass;
    if (parser->checker.counts[RULE_NOT_A_TRACE] == 0) {
        fxl_check_ending(&parser->checker, parser->ending, parser->pass.received);
    }
    fxl_check_providers(&parser->checker);
    fxl_timeline_end_prelude(&parser->checker.timeline);
    if (parser->checker.reporter.stopped ||
        !(parser->second_pass_asked || fxl_timeline_needs_second_pass(&parser->checker.timeline))) {
        return conclude(parser, NULL);
    }
    parser->phase = PHASE_BETWEEN_PASSES;
    return FXTLINT_AGAIN;
}

enum fxtlint_status fxtlint_parser_decline(struct fxtlint_parser *parser, const char *reason) {
    if (parser->failure != FXTLINT_OK) {
        return parser->failure;
    }
    if (parser->phase != PHASE_BETWEEN_PASSES && parser->phase != PHASE_SECOND_PASS) {
        return FXTLINT_MISUSE;
    }
    return conclude(parser, reason ? reason : "the input cannot be read again");
}

uint64_t fxtlint_parser_record_count(const struct fxtlint_parser *parser) {
    return parser->first_pass.records ? parser->first_pass.records : parser->pass.records;
}

uint64_t fxtlint_parser_finding_count(const struct fxtlint_parser *parser,
                                      const struct fxtlint_rule *rule) {
    for (size_t i = 0; i < RULE_COUNT; i++) {
        if (rule == &fxl_rules[i]) {
            return parser->checker.counts[i];
        }
    }
    return 0;
}

const char *fxtlint_parser_failure(const struct fxtlint_parser *parser) {
    return parser->failure == FXTLINT_OK ? NULL : parser->failure_text.data;
}
