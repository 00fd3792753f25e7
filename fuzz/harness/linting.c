#include "harness/linting.h"

#include <string.h>

#include "core/array.h"
#include "fxt/state.h"
#include "fxt/tests/support/members.h"
#include "writer/tests/meaning.h"

struct run {
    const struct lint_setup *setup;
    struct fxt_bytes input;
    struct fxtlint_parser *parser;
    struct lint_result result;
    uint64_t handed_to; /* the end of the bytes that came with records */
    uint64_t handed;
};

static void note_text(struct run *run, const char *text) {
    require_plain_line(text, "a finding's text is one line of UTF-8 without controls");
    buffer_add_text(&run->result.transcript, text);
}

static void note_word(struct run *run, const struct fxtlint_word *word) {
    unsigned next = 0;
    note_text(run, word->label);
    buffer_add_number(&run->result.transcript, word->value);
    buffer_add_number(&run->result.transcript, word->bad_bits);
    for (size_t i = 0; i < word->field_count; i++) {
        REQUIRE(word->fields[i].label && word->fields[i].low == next,
                "a finding's fields cover its word");
        next = word->fields[i].high + 1U;
    }
    REQUIRE(next == 64, "a finding's fields cover its word");
}

static void note_verdict(struct fxt_text_buffer *buffer, const struct fxtlint_finding *finding) {
    buffer_add_text(buffer, finding->rule->id);
    buffer_add_number(buffer, finding->record);
    buffer_add_number(buffer, finding->offset);
}

static bool on_finding(void *context, const struct fxtlint_finding *finding) {
    struct run *run = context;
    REQUIRE(finding->message && *finding->message, "a finding has a message");
    REQUIRE(finding->record <= finding->offset && finding->offset <= run->input.length,
            "a finding lies inside the input");
    REQUIRE(run->setup->notes || finding->rule->severity != FXTLINT_NOTE,
            "notes come only when asked for");
    note_verdict(&run->result.verdicts, finding);
    buffer_end_line(&run->result.verdicts);
    note_verdict(&run->result.transcript, finding);
    note_text(run, finding->message);
    note_text(run, finding->subject);
    note_text(run, finding->expected);
    note_text(run, finding->found);
    note_text(run, run->setup->no_hints ? NULL : finding->hint);
    if (finding->word) {
        note_word(run, finding->word);
    }
    buffer_end_line(&run->result.transcript);
    return true;
}

static bool on_rest(void *context, const uint8_t *bytes, size_t length) {
    struct run *run = context;
    REQUIRE(run->handed_to + length <= run->input.length &&
                same_bytes((struct fxt_bytes){run->input.data + run->handed_to, length},
                           (struct fxt_bytes){bytes, length}),
            "a record comes with the input's bytes");
    run->handed_to += length;
    return true;
}

static bool on_record(void *context, const struct fxt_record *record) {
    struct run *run = context;
    const struct fxt_source *source = &record->source;
    REQUIRE(source->offset >= run->handed_to, "records come in order and do not overlap");
    run->handed_to = source->offset;
    on_rest(run, source->bytes.data, source->bytes.length);
    uint64_t meaning = 0;
    if (source->condition != FXT_UNREADABLE) {
        add_meaning(&meaning, record, source->provider);
    }
    const uint64_t numbers[] = {source->offset,    source->size, record->kind,
                                source->condition, meaning,      hash_members(record)};
    buffer_add_text(&run->result.transcript, "record");
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        buffer_add_number(&run->result.transcript, numbers[i]);
    }
    buffer_end_line(&run->result.transcript);
    run->setup->on_record(run->setup->context, record);
    return ++run->handed != run->setup->stop_after;
}

static void set(struct run *run, enum fxtlint_option option, uint64_t value) {
    REQUIRE(fxtlint_parser_set(run->parser, option, value) == FXTLINT_OK, "options can be set");
}

static void configure(struct run *run) {
    const struct lint_setup *setup = run->setup;
    run->parser->checker.timeline.order.prelude = setup->prelude;
    set(run, FXTLINT_OPTION_NOTES, setup->notes);
    set(run, FXTLINT_OPTION_TIMELINE, !setup->no_timeline);
    set(run, FXTLINT_OPTION_ACCEPT_PATH, !setup->no_accept_path);
    set(run, FXTLINT_OPTION_MAX_PER_RULE, setup->max_per_rule);
    if (setup->table_memory) {
        set(run, FXTLINT_OPTION_TABLE_MEMORY, setup->table_memory);
    }
    if (setup->timeline_memory) {
        set(run, FXTLINT_OPTION_TIMELINE_MEMORY, setup->timeline_memory);
    }
    if (setup->on_record) {
        fxtlint_parser_on_record(run->parser, on_record, on_rest);
    }
}

static bool push(void *context, const uint8_t *bytes, size_t length) {
    return fxtlint_parser_push(context, bytes, length) == FXTLINT_OK;
}

static enum fxtlint_status run_pass(struct run *run) {
    feed(run->input, run->setup->pieces, push, run->parser);
    return fxtlint_parser_finish(run->parser, run->setup->ending,
                                 ending_detail(run->setup->ending));
}

static void note_end(struct run *run) {
    struct lint_result *result = &run->result;
    note_text(run, fxtlint_parser_failure(run->parser));
    buffer_add_number(&result->transcript, fxtlint_parser_record_count(run->parser));
    for (size_t i = 0; i < RULE_COUNT; i++) {
        result->counts[i] = fxtlint_parser_finding_count(run->parser, &fxl_rules[i]);
        result->errors += fxl_rules[i].severity == FXTLINT_ERROR ? result->counts[i] : 0;
        if (result->counts[i]) {
            buffer_add_text(&result->transcript, fxl_rules[i].id);
            buffer_add_number(&result->transcript, result->counts[i]);
        }
    }
}

struct lint_result lint(struct fxt_bytes input, const struct lint_setup *setup) {
    struct run run = {.setup = setup, .input = input};
    run.parser = fxtlint_parser_new(on_finding, &run);
    REQUIRE(run.parser, "the harness has memory");
    configure(&run);
    enum fxtlint_status status = run_pass(&run);
    if (status == FXTLINT_AGAIN) {
        status = setup->decline ? fxtlint_parser_decline(run.parser, "no\nroom") : run_pass(&run);
    }
    bool was_stopped = setup->stop_after && run.handed >= setup->stop_after;
    REQUIRE(!was_stopped || (status == FXTLINT_STOPPED && run.handed == setup->stop_after),
            "a callback stops the parser at once");
    REQUIRE(was_stopped || status == FXTLINT_OK || (status == FXTLINT_LIMIT && setup->table_memory),
            "the parser stops only at a limit, or when told to");
    REQUIRE((status == FXTLINT_OK) == !fxtlint_parser_failure(run.parser),
            "a parser that stops says why");
    run.result.status = status;
    note_end(&run);
    fxtlint_parser_free(run.parser);
    return run.result;
}

void lint_result_free(struct lint_result *result) {
    buffer_free(&result->transcript);
    buffer_free(&result->verdicts);
}

bool has_finding(const struct lint_result *result, enum fxl_rule rule, uint64_t record) {
    struct fxt_text_buffer start = {0};
    buffer_add_text(&start, fxl_rules[rule].id);
    buffer_add_number(&start, record);
    bool found = result->verdicts.data &&
                 strstr((const char *)result->verdicts.data, (const char *)start.data);
    buffer_free(&start);
    return found;
}

void require_no_error(const struct lint_result *result, const char *property) {
    if (result->errors) {
        property_failed(property, (const char *)result->transcript.data);
    }
}

uint64_t choose_memory(struct choices *choices) {
    if (!choose_one_in(choices, 8)) {
        return 0;
    }
    size_t scale = (size_t)256 << choose_below(choices, 12);
    return 1 + choose_below(choices, scale);
}

enum fxtlint_ending choose_ending(struct choices *choices) {
    if (!choose_one_in(choices, 8)) {
        return FXTLINT_END_OF_INPUT;
    }
    return choose_one_in(choices, 2) ? FXTLINT_END_CUT : FXTLINT_END_CORRUPT;
}

const char *ending_detail(enum fxtlint_ending ending) {
    return ending == FXTLINT_END_CORRUPT ? "bad \x1b[2J\n\xff block" : NULL;
}

static bool note_long_padding(void *context, const struct fxt_record *record) {
    const uint64_t most_words = FXL_SOME_RECORDS;
    bool *found = context;
    *found |= record->kind == FXT_KIND_PADDING && record->source.size > most_words * FXT_WORD_BYTES;
    return true;
}

bool has_long_padding(struct fxt_bytes input) {
    bool found = false;
    struct lint_setup setup = {
        .no_timeline = true, .on_record = note_long_padding, .context = &found};
    struct lint_result linted = lint(input, &setup);
    lint_result_free(&linted);
    return found;
}
