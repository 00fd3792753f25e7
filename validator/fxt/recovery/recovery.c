/* Recovery is the parser with a repairer: it keeps, repairs or drops what the parser frames. */
#include "fxt/recovery/recovery.h"

#include <stdlib.h>
#include <string.h>

#include "core/words.h"
#include "fxt/decode/checks.h"
#include "fxt/explain/describe.h"
#include "fxt/framing/view.h"
#include "fxt/recovery/state.h"

static bool speaks(const struct fxtlint_recovery *recovery) {
    return !recovery->silent && !fxtlint_parser_failure(recovery->parser);
}

static void write_bytes(struct fxtlint_recovery *recovery, const uint8_t *bytes, size_t length) {
    if (length && speaks(recovery) && !recovery->on_output(recovery->context, bytes, length)) {
        fxl_fail(recovery->parser, FXTLINT_STOPPED);
    }
}

/* Writes what is kept before this offset. */
static void release(void *context, uint64_t offset) {
    struct fxtlint_recovery *recovery = context;
    struct fxl_recovery_pass *pass = &recovery->pass;
    uint64_t end = offset < pass->accounted ? offset : pass->accounted;
    if (end > pass->unwritten) {
        write_bytes(recovery, fxl_view_at(fxl_parser_view(recovery->parser), pass->unwritten),
                    (size_t)(end - pass->unwritten));
        pass->unwritten = end;
    }
}

void fxl_pass_over(struct fxtlint_recovery *recovery, uint64_t end) {
    release(recovery, FXL_NOWHERE);
    recovery->pass.accounted = end;
    recovery->pass.unwritten = end;
}

void fxl_output(struct fxtlint_recovery *recovery, const uint8_t *bytes, size_t length) {
    release(recovery, FXL_NOWHERE);
    write_bytes(recovery, bytes, length);
}

void fxl_report_change(struct fxtlint_recovery *recovery, enum fxtlint_change_kind kind,
                       enum fxl_rule cause, uint64_t offset, uint64_t length) {
    struct fxtlint_change change = {kind, &fxl_rules[cause],
                                    fxl_locate(&recovery->checker->reporter.draft, offset), length,
                                    recovery->message.data};
    if (speaks(recovery) && !fxl_recovery_report(recovery, &change)) {
        fxl_fail(recovery->parser, FXTLINT_STOPPED);
    }
    fxl_text_clear(&recovery->message);
}

static void drop_until(struct fxtlint_recovery *recovery, enum fxl_rule cause, uint64_t end) {
    uint64_t start = recovery->pass.accounted;
    fxl_pass_over(recovery, end);
    fxl_report_change(recovery, FXTLINT_DROPPED, cause, start, end - start);
}

static void take_back_torn_record(struct fxtlint_recovery *recovery, const struct fxl_gap *gap) {
    struct fxl_recovery_pass *pass = &recovery->pass;
    if (pass->last_is_removable || (gap->ends_input && !recovery->checker->check_timeline)) {
        pass->accounted = gap->suspect.offset;
        pass->records--;
        pass->sure_records -= pass->sure_records > pass->records;
        return;
    }
    fxl_text_add(&recovery->message, "kept this ");
    fxl_describe_header(&recovery->message, gap->suspect.header);
    fxl_text_add(&recovery->message, " for the records that depend on it, though its end is wrong");
    fxl_report_change(recovery, FXTLINT_REPAIRED, gap->rule, gap->suspect.offset,
                      gap->start - gap->suspect.offset);
}

static void note_cut_record(struct fxtlint_recovery *recovery) {
    struct fxl_recovery_pass *pass = &recovery->pass;
    if (recovery->second_pass && pass->keeping_rest) {
        fxl_fail(recovery->parser, FXTLINT_MISUSE);
    } else if (!recovery->second_pass &&
               !fxl_backlog_append(&recovery->cut_records, (const uint8_t *)&pass->unfinished,
                                   sizeof pass->unfinished)) {
        fxl_fail(recovery->parser, FXTLINT_NO_MEMORY);
    }
    pass->cut_records++;
    pass->unfinished = 0;
}

static void describe_gap(struct fxl_text *message, const struct fxl_gap *gap) {
    static const char *const reasons[RULE_COUNT] = {
        [RULE_MISSING_MAGIC] = "they come before the first whole record",
        [RULE_TRUNCATED] = "the input ends inside this record",
        [RULE_CORRUPT_COMPRESSION] = "they are the rest of a record whose start is lost",
        [RULE_ZERO_SIZE] = "they start with a header of size 0, and hold no whole record",
        [RULE_ZERO_WORDS] = "they start with zeros, and hold no whole record",
        [RULE_LOST_FRAMING] = "no run of valid records starts in them",
    };
    if (gap->rule == RULE_COPIED_AS_TEXT) {
        fxl_text_add(message, "the trace was copied as text, and %s; copy it again as binary data",
                     gap->change);
    } else {
        fxl_text_add(message, "%s", reasons[gap->rule]);
    }
}

static void skip(void *context, const struct fxl_gap *gap) {
    struct fxtlint_recovery *recovery = context;
    if (recovery->pass.unfinished) {
        note_cut_record(recovery);
    }
    if (gap->tears_previous) {
        take_back_torn_record(recovery, gap);
    }
    if (gap->rule == RULE_NOT_A_TRACE) {
        recovery->guess = gap->guess;
    } else if (gap->end > recovery->pass.accounted) {
        if (gap->rule == RULE_TRUNCATED && recovery->pass.missing != 0) {
            fxl_text_add(&recovery->message, "the rest of this record is lost");
        } else {
            describe_gap(&recovery->message, gap);
        }
        drop_until(recovery, gap->rule, gap->end);
    }
    fxl_pass_over(recovery, gap->end);
}

static void drop_record(struct fxtlint_recovery *recovery, enum fxl_standing standing,
                        struct fxl_frame frame) {
    const struct fxl_decoded *decoded = &recovery->checker->decoded;
    enum fxl_rule cause = RULE_LOST_FRAMING;
    const char *reason = standing == STANDING_RESIZED ? "its content is too large for any size"
                                                      : "it has an error, and damage follows it";
    if (decoded->overrun) {
        cause = decoded->faults[decoded->fault_count - 1].rule == RULE_ARGUMENT_OVERRUN
                    ? RULE_ARGUMENT_OVERRUN
                    : RULE_RECORD_OVERRUN;
        reason = "its content does not fit its size";
    }
    fxl_text_add(&recovery->message, "%s: ", reason);
    fxl_describe_header(&recovery->message, frame.header);
    drop_until(recovery, cause, fxl_record_offset(recovery) + frame.words * FXT_WORD_BYTES);
}

static void ensure_magic(struct fxtlint_recovery *recovery) {
    if (!recovery->pass.has_magic && recovery->checker->decoded.record.kind != FXT_KIND_MAGIC) {
        fxl_put_record(recovery, (struct fxt_record){.kind = FXT_KIND_MAGIC});
        fxl_text_add(&recovery->message, "added the magic record");
        fxl_report_change(recovery, FXTLINT_ADDED, RULE_MISSING_MAGIC, fxl_record_offset(recovery),
                          0);
    }
    recovery->pass.has_magic = true;
}

/* Returns false for the one that the first pass saw cut short. */
static bool start_large_record(struct fxtlint_recovery *recovery) {
    uint64_t mark = fxl_record_offset(recovery) + 1;
    recovery->pass.unfinished = mark;
    recovery->pass.keeping_rest = false;
    release(recovery, FXL_NOWHERE);
    if (recovery->silent_from == 0) {
        recovery->silent_from = mark;
        recovery->silent = true;
        fxl_parser_ask_second_pass(recovery->parser);
    } else if (recovery->silent_from == mark) {
        recovery->silent = false;
    }
    size_t next = recovery->pass.cut_records * sizeof mark;
    return next >= recovery->cut_records.length ||
           memcmp(fxl_backlog_bytes(&recovery->cut_records) + next, &mark, sizeof mark) != 0;
}

static bool is_removable(const struct fxl_checker *checker) {
    const struct fxt_record *record = &checker->decoded.record;
    if (record->kind == FXT_KIND_EVENT) {
        return !checker->check_timeline || record->as.event.type < FXT_EVENT_DURATION_BEGIN;
    }
    return !fxl_changes_tables(record->kind) && record->kind != FXT_KIND_MAGIC;
}

static bool keep(void *context, const struct fxl_step *step) {
    struct fxtlint_recovery *recovery = context;
    struct fxl_recovery_pass *pass = &recovery->pass;
    const struct fxl_decoded *decoded = &recovery->checker->decoded;
    struct fxl_frame original = decoded->frame;
    uint64_t end = step->offset + original.words * FXT_WORD_BYTES;
    recovery->big_endian = original.big_endian;
    /* What is left out here goes with the gap that comes next. */
    if (!step->ends_record && !start_large_record(recovery)) {
        return false;
    }
    bool needs_repair = step->standing == STANDING_RESIZED || fxl_has_error_in_bytes(decoded);
    if (step->standing == STANDING_LAST ||
        (needs_repair && !fxl_repair(recovery, step->standing))) {
        drop_record(recovery, step->standing, original);
        return false;
    }
    ensure_magic(recovery);
    if (decoded->has_error) {
        fxl_add_placeholders(recovery);
    }
    if (needs_repair || !step->ends_record) {
        fxl_pass_over(recovery, end);
        fxl_output(recovery, decoded->frame.bytes,
                   (size_t)decoded->frame.available * FXT_WORD_BYTES);
    }
    if (recovery->checker->check_timeline && decoded->timed) {
        fxl_note_time(recovery);
    }
    pass->accounted = end;
    fxl_count_kept(recovery, end, end, step->ends_record);
    pass->keeping_rest = true;
    pass->last_is_removable = is_removable(recovery->checker);
    return !fxtlint_parser_failure(recovery->parser);
}

static void keep_clean(void *context, size_t bytes, uint64_t records) {
    struct fxtlint_recovery *recovery = context;
    uint64_t start = recovery->pass.accounted;
    recovery->pass.accounted += bytes;
    fxl_count_kept(recovery, start, start + bytes, records);
    recovery->pass.last_is_removable = true;
}

/* Writes a piece of a large record, with zeros for any of its padding that lies in it. */
static void output_rest(struct fxtlint_recovery *recovery, const struct fxl_step *step) {
    static const uint8_t zeros[FXT_WORD_BYTES];
    const struct fxl_huge_record *huge = step->huge;
    const uint8_t *bytes = step->bytes.data;
    uint64_t at = step->offset;
    uint64_t end = at + step->bytes.length;
    uint64_t payload = huge->start.offset + huge->payload.first_word * FXT_WORD_BYTES;
    uint64_t from = payload + huge->payload.length;
    uint64_t to = payload + fxt_words_for(huge->payload.length) * FXT_WORD_BYTES;
    from = from > at ? from : at;
    to = to < end ? to : end;
    if (from >= to) {
        fxl_output(recovery, bytes, step->bytes.length);
        return;
    }
    fxl_output(recovery, bytes, (size_t)(from - at));
    fxl_output(recovery, zeros, (size_t)(to - from));
    fxl_output(recovery, bytes + (to - at), (size_t)(end - to));
}

static void finish_large_record(struct fxtlint_recovery *recovery,
                                const struct fxl_huge_record *huge) {
    fxl_count_kept(recovery, huge->end, huge->end, 1);
    if (fxl_load(huge->last_word, false) & fxl_padding_bits(huge->payload.length)) {
        fxl_text_add(&recovery->message, "cleared the padding of this ");
        fxl_describe_header(&recovery->message, huge->start.header);
        fxl_report_change(recovery, FXTLINT_REPAIRED, RULE_NONZERO_PADDING, huge->start.offset,
                          huge->end - huge->start.offset);
    }
}

static void keep_rest(void *context, const struct fxl_step *step) {
    struct fxtlint_recovery *recovery = context;
    if (recovery->pass.keeping_rest) {
        output_rest(recovery, step);
    }
    if (step->ends_record && recovery->pass.keeping_rest) {
        finish_large_record(recovery, step->huge);
    }
    recovery->pass.unfinished = step->ends_record ? 0 : recovery->pass.unfinished;
}

static fxl_label label(void *context) {
    struct fxtlint_recovery *recovery = context;
    return recovery->checker->check_timeline ? fxl_remember_opener(recovery) : 0;
}

struct fxtlint_recovery *fxtlint_recovery_new(fxtlint_bytes_fn *on_output,
                                              fxtlint_change_fn *on_change, void *context) {
    static const struct fxl_repairer repairer = {keep, keep_clean, keep_rest, skip, release, label};
    struct fxtlint_recovery *recovery = calloc(1, sizeof *recovery);
    struct fxtlint_parser *parser = recovery ? fxl_parser_for_repair(&repairer, recovery) : NULL;
    if (!parser) {
        free(recovery);
        return NULL;
    }
    recovery->parser = parser;
    recovery->checker = fxl_parser_checker(parser);
    recovery->on_output = on_output;
    recovery->on_change = on_change;
    recovery->context = context;
    recovery->openers.distinct = FXL_MAP_OF(struct fxl_opener, &recovery->checker->timeline.budget);
    return recovery;
}

void fxtlint_recovery_free(struct fxtlint_recovery *recovery) {
    if (recovery) {
        fxl_openers_free(recovery);
        fxl_backlog_free(&recovery->copy);
        fxl_backlog_free(&recovery->cut_records);
        fxtlint_parser_free(recovery->parser);
        free(recovery);
    }
}

enum fxtlint_status fxtlint_recovery_set(struct fxtlint_recovery *recovery,
                                         enum fxtlint_recovery_option option, uint64_t value) {
    switch (option) {
    case FXTLINT_RECOVERY_CLOSE_SPANS:
        return fxtlint_parser_set(recovery->parser, FXTLINT_OPTION_TIMELINE, value);
    case FXTLINT_RECOVERY_TABLE_MEMORY:
        return fxtlint_parser_set(recovery->parser, FXTLINT_OPTION_TABLE_MEMORY, value);
    case FXTLINT_RECOVERY_TIMELINE_MEMORY:
        return fxtlint_parser_set(recovery->parser, FXTLINT_OPTION_TIMELINE_MEMORY, value);
    }
    return FXTLINT_MISUSE;
}

void fxl_recovery_locate_with(struct fxtlint_recovery *recovery, struct fxl_locator locator) {
    fxl_parser_locate_with(recovery->parser, locator);
}

struct fxl_guess fxl_recovery_guess(const struct fxtlint_recovery *recovery) {
    return recovery->guess;
}

bool fxl_recovery_report(const struct fxtlint_recovery *recovery,
                         const struct fxtlint_change *change) {
    return !recovery->on_change || recovery->on_change(recovery->context, change);
}

enum fxtlint_status fxtlint_recovery_push(struct fxtlint_recovery *recovery, const void *bytes,
                                          size_t length) {
    return fxtlint_parser_push(recovery->parser, bytes, length);
}

static void report_ending(struct fxtlint_recovery *recovery, enum fxtlint_ending ending,
                          const char *detail) {
    if (ending == FXTLINT_END_OF_INPUT || recovery->guess.name) {
        return;
    }
    fxl_report_container(recovery, (struct fxl_ending){ending, detail},
                         fxl_parser_received(recovery->parser), "what followed is lost");
}

enum fxtlint_status fxtlint_recovery_finish(struct fxtlint_recovery *recovery,
                                            enum fxtlint_ending ending, const char *detail) {
    struct fxtlint_parser *parser = recovery->parser;
    enum fxtlint_status status = fxtlint_parser_finish(parser, ending, detail);
    if (status == FXTLINT_AGAIN) {
        recovery->second_pass = true;
        recovery->silent = true;
        recovery->pass = (struct fxl_recovery_pass){0};
    }
    if (status != FXTLINT_OK) {
        return status;
    }
    if (!fxl_parser_passes_agree(parser) ||
        recovery->pass.cut_records * sizeof(uint64_t) != recovery->cut_records.length) {
        fxl_fail(parser, FXTLINT_MISUSE);
    }
    recovery->silent = false;
    report_ending(recovery, ending, detail);
    if (recovery->checker->check_timeline && !fxtlint_parser_failure(parser)) {
        fxl_close_spans(recovery);
    }
    return fxl_parser_status(parser);
}

uint64_t fxtlint_recovery_record_count(const struct fxtlint_recovery *recovery) {
    return recovery->pass.records;
}

const char *fxtlint_recovery_failure(const struct fxtlint_recovery *recovery) {
    return fxtlint_parser_failure(recovery->parser);
}
