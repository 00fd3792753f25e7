#include "harness/recovering.h"

#include <fxtlint/recovery.h>

#include "harness/ambiguity.h"
#include "harness/linting.h"
#include "harness/trimming.h"

enum {
    CUTS = 2,
    MOST_ZEROS = 100
};

struct recovery_setup {
    bool close_spans;
    uint64_t table_memory;
    uint64_t timeline_memory;
    enum fxtlint_ending ending;
    struct choices *pieces;
};

struct recovered {
    size_t input_length;
    enum fxtlint_status status; /* OK or LIMIT */
    uint64_t records;
    uint64_t dropped_to;
    struct fxt_text_buffer output;
    struct fxt_text_buffer changes; /* a line for each */
};

/* Where an error-free trace is cut, and what is whole before that. */
struct cut {
    size_t at;
    size_t whole;
    uint64_t last_record;
};

struct survey {
    struct cut cuts[CUTS];
    uint64_t records;
};

static bool on_output(void *context, const uint8_t *bytes, size_t length) {
    return buffer_add(&((struct recovered *)context)->output, bytes, length);
}

static bool on_change(void *context, const struct fxtlint_change *change) {
    struct recovered *result = context;
    REQUIRE(change->cause && change->message && *change->message, "a change names its cause");
    require_plain_line(change->message, "a change's text is one line of UTF-8 without controls");
    REQUIRE(change->offset <= result->input_length &&
                change->length <= result->input_length - change->offset,
            "a change lies inside the input");
    REQUIRE(change->kind != FXTLINT_ADDED || change->length == 0, "what is added has no length");
    if (change->kind == FXTLINT_DROPPED) {
        REQUIRE(change->offset >= result->dropped_to, "no byte is dropped twice");
        result->dropped_to = change->offset + change->length;
    }
    buffer_add_text(&result->changes, change->cause->id);
    buffer_add_number(&result->changes, change->kind);
    buffer_add_number(&result->changes, change->offset);
    buffer_add_number(&result->changes, change->length);
    buffer_add_text(&result->changes, change->message);
    buffer_end_line(&result->changes);
    return true;
}

static void set(struct fxtlint_recovery *recovery, enum fxtlint_recovery_option option,
                uint64_t value) {
    REQUIRE(value == 0 || fxtlint_recovery_set(recovery, option, value) == FXTLINT_OK,
            "options can be set");
}

static bool push(void *context, const uint8_t *bytes, size_t length) {
    return fxtlint_recovery_push(context, bytes, length) == FXTLINT_OK;
}

static struct recovered recover(struct fxt_bytes input, const struct recovery_setup *setup) {
    struct recovered result = {.input_length = input.length, .status = FXTLINT_AGAIN};
    struct fxtlint_recovery *recovery = fxtlint_recovery_new(on_output, on_change, &result);
    REQUIRE(recovery, "the harness has memory");
    set(recovery, FXTLINT_RECOVERY_CLOSE_SPANS, setup->close_spans);
    set(recovery, FXTLINT_RECOVERY_TABLE_MEMORY, setup->table_memory);
    set(recovery, FXTLINT_RECOVERY_TIMELINE_MEMORY, setup->timeline_memory);
    for (int pass = 0; pass < 2 && result.status == FXTLINT_AGAIN; pass++) {
        feed(input, setup->pieces, push, recovery);
        result.status =
            fxtlint_recovery_finish(recovery, setup->ending, ending_detail(setup->ending));
    }
    const char *failure = fxtlint_recovery_failure(recovery);
    bool limited = setup->table_memory || setup->timeline_memory;
    if (result.status != FXTLINT_OK && !(result.status == FXTLINT_LIMIT && limited)) {
        property_failed("recovery stops only at a limit", failure);
    }
    REQUIRE((result.status == FXTLINT_OK) == !failure, "recovery that stops says why");
    require_plain_line(failure, "a failure's text is one line of UTF-8 without controls");
    result.records = fxtlint_recovery_record_count(recovery);
    fxtlint_recovery_free(recovery);
    return result;
}

static void recovered_free(struct recovered *result) {
    buffer_free(&result->output);
    buffer_free(&result->changes);
}

static void require_output(struct fxt_bytes expected, const struct recovered *result,
                           const char *property) {
    if (!same_bytes(expected, bytes_of(&result->output)) && result->changes.length) {
        property_failed(property, (const char *)result->changes.data);
    }
    require_same_bytes(expected, bytes_of(&result->output), property);
}

static void require_unchanged(struct fxt_bytes input, const struct recovered *result,
                              const char *property) {
    require_output(input, result, property);
    require_same_lines((struct fxt_bytes){0}, bytes_of(&result->changes), property);
}

static void check_pieces(struct fxt_bytes input, struct recovery_setup setup,
                         const struct recovered *whole, struct choices *choices) {
    const char *property = "recovery does not depend on chunking";
    setup.pieces = choices;
    struct recovered chunked = recover(input, &setup);
    REQUIRE(chunked.status == whole->status, property);
    if (whole->status == FXTLINT_OK) {
        require_same_lines(bytes_of(&whole->changes), bytes_of(&chunked.changes), property);
        require_same_bytes(bytes_of(&whole->output), bytes_of(&chunked.output), property);
        REQUIRE(chunked.records == whole->records, property);
    }
    recovered_free(&chunked);
}

static void check_sound_input(struct fxt_bytes input, const struct recovered *result) {
    struct lint_result linted = lint(input, &(struct lint_setup){.no_timeline = true});
    if (linted.errors == 0) {
        require_unchanged(input, result, "an error-free trace comes back as is");
    }
    lint_result_free(&linted);
}

static bool survey_record(void *context, const struct fxt_record *record) {
    struct survey *survey = context;
    uint64_t end = record->source.offset + record->source.size;
    survey->records++;
    for (struct cut *cut = survey->cuts; cut < survey->cuts + CUTS; cut++) {
        if (end <= cut->at) {
            cut->whole = (size_t)end;
            cut->last_record = record->source.offset;
        }
    }
    return true;
}

static void check_cut(struct fxt_bytes trace, const struct lint_result *linted,
                      const struct cut *cut, struct choices *choices) {
    static const uint8_t zeros[MOST_ZEROS] = {0};
    struct recovery_setup setup = {.ending = choose_ending(choices)};
    struct fxt_bytes whole = first_bytes(trace, cut->whole);
    struct recovered result = recover(first_bytes(trace, cut->at), &setup);
    if (!same_bytes(whole, bytes_of(&result.output)) &&
        !is_ambiguous_cut(trace, linted, cut->whole, cut->at)) {
        require_output(whole, &result, "a prefix gives exactly its whole records");
    }
    recovered_free(&result);
    if (!blends_into_zeros(whole, linted, cut->last_record) && choose_one_in(choices, 4)) {
        struct fxt_text_buffer filled = {0};
        buffer_add(&filled, whole.data, whole.length);
        buffer_add(&filled, zeros, choose_below(choices, sizeof zeros));
        result = recover(bytes_of(&filled), &setup);
        require_output(whole, &result, "a zero-filled tail gives exactly the records before it");
        recovered_free(&result);
        buffer_free(&filled);
    }
}

static void check_cuts(struct fxt_bytes trace, struct choices *choices) {
    struct survey survey = {0};
    for (size_t i = 0; i < CUTS; i++) {
        survey.cuts[i].at = choose_below(choices, trace.length + 1);
    }
    struct lint_setup setup = {
        .notes = true, .no_timeline = true, .on_record = survey_record, .context = &survey};
    struct lint_result linted = lint(trace, &setup);
    require_no_error(&linted, "recovery's output has no lint error");
    for (size_t i = 0; i < CUTS && linted.counts[RULE_UNASSIGNED_TYPE] == 0; i++) {
        check_cut(trace, &linted, &survey.cuts[i], choices);
    }
    lint_result_free(&linted);
}

/* An engine can make unexplained words read as anything, and so as damage once the real damage
 * beside them is gone. Then the output must be clean without those words. */
static void check_output(const struct recovered *result, bool close_spans,
                         struct choices *choices) {
    struct fxt_bytes output = bytes_of(&result->output);
    struct trimmed trimmed = trim_trace(output);
    struct survey survey = {0};
    struct lint_setup setup = {
        .no_timeline = !close_spans, .on_record = survey_record, .context = &survey};
    struct lint_result linted = lint(output, &setup);
    bool is_doubted = trimmed.trace.length < output.length && linted.counts[RULE_LOST_FRAMING] > 0;
    if (!is_doubted) {
        require_no_error(&linted, "recovery's output has no lint error");
        REQUIRE(survey.records >= result->records, "the records that recovery counts are there");
        if (linted.counts[RULE_UNMATCHED_BEGIN]) {
            property_failed("closing spans leaves none open", (const char *)linted.transcript.data);
        }
        struct recovered again =
            recover(output, &(struct recovery_setup){.close_spans = close_spans});
        require_unchanged(output, &again, "recovering again changes nothing");
        recovered_free(&again);
    }
    check_cuts(!is_doubted && trimmed.is_dialect ? output : bytes_of(&trimmed.trace), choices);
    lint_result_free(&linted);
    buffer_free(&trimmed.trace);
}

void check_recovery(struct fxt_bytes input, struct choices *choices) {
    struct recovery_setup setup = {.close_spans = choose_one_in(choices, 3)};
    setup.table_memory = choose_memory(choices);
    setup.timeline_memory = choose_memory(choices);
    setup.ending = choose_ending(choices);
    struct recovered result = recover(input, &setup);
    if (choose_one_in(choices, 2)) {
        check_pieces(input, setup, &result, choices);
    }
    if (result.status == FXTLINT_OK) {
        bool same = same_bytes(input, bytes_of(&result.output));
        REQUIRE((result.records == 0) == (result.output.length == 0),
                "there is output exactly if a record was found");
        REQUIRE(same || result.changes.length || !result.records, "every change is reported");
        bool touched = !same || result.changes.length;
        if (touched && !setup.close_spans && setup.ending == FXTLINT_END_OF_INPUT) {
            check_sound_input(input, &result);
        }
        if (result.records) {
            check_output(&result, setup.close_spans, choices);
        }
    }
    recovered_free(&result);
}
