#include "runner.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"
#include "core/utf8.h"
#include "describe.h"
#include "fxt/state.h"
#include "members.h"

struct run {
    struct outcome outcome;
    struct settings settings;
    const uint8_t *bytes;
    size_t length;
};

/* Doubles the room whenever the count reaches a power of two. */
static void *room_for_one_more(void *items, size_t count, size_t size) {
    return (count & (count - 1)) == 0 ? resize(items, (count ? count * 2 : 1) * size) : items;
}

static bool is_one_safe_line(const char *text) {
    size_t length = strlen(text);
    for (size_t at = 0, size = 0; at < length; at += size) {
        uint32_t code_point = 0;
        size = fxl_utf8_decode((const uint8_t *)text + at, length - at, &code_point);
        if (size == 0 || fxl_is_control(code_point)) {
            return false;
        }
    }
    return true;
}

static bool labels_every_bit(const struct fxtlint_word *word) {
    unsigned next = 0;
    for (size_t i = 0; i < word->field_count; i++) {
        if (word->fields[i].low != next || word->fields[i].high < next) {
            return false;
        }
        next = word->fields[i].high + 1U;
    }
    return next == 64;
}

static bool keep_finding(void *context, const struct fxtlint_finding *finding) {
    struct run *run = context;
    struct outcome *outcome = &run->outcome;
    const struct fxtlint_word *word = finding->word;
    struct kept_finding kept = {
        finding->rule,          finding->record,           finding->offset,
        word ? word->value : 0, word ? word->bad_bits : 0, describe_finding(finding)};
    outcome->findings = room_for_one_more(outcome->findings, outcome->count, sizeof kept);
    outcome->findings[outcome->count++] = kept;
    CHECK(outcome, finding->message[0] != '\0' && is_one_safe_line(kept.text));
    CHECK(outcome, kept.record <= kept.offset && kept.offset <= run->length);
    CHECK(outcome, !word || labels_every_bit(word));
    CHECK(outcome, run->settings.notes || kept.rule->severity != FXTLINT_NOTE);
    return true;
}

static bool keep_record(void *context, const struct fxt_record *record) {
    struct run *run = context;
    struct outcome *outcome = &run->outcome;
    const struct fxt_source *source = &record->source;
    if (outcome->kept_count > 0) {
        const struct fxt_source *last = &outcome->records[outcome->kept_count - 1].source;
        CHECK(outcome, source->offset > last->offset);
    }
    CHECK(outcome, source->offset + source->bytes.length <= run->length);
    CHECK(outcome,
          memcmp(source->bytes.data, run->bytes + source->offset, source->bytes.length) == 0);
    struct kept_record kept = {record->kind, *source, outcome->count, describe_record(record),
                               hash_members(record)};
    kept.source.bytes.data = NULL;
    outcome->records = room_for_one_more(outcome->records, outcome->kept_count, sizeof kept);
    outcome->records[outcome->kept_count++] = kept;
    return outcome->kept_count != run->settings.stop_after;
}

static void set_if(struct fxtlint_parser *parser, bool wanted, enum fxtlint_option option,
                   uint64_t value) {
    if (wanted) {
        assert_int_equal(fxtlint_parser_set(parser, option, value), FXTLINT_OK);
    }
}

struct fxtlint_parser *with_prelude(struct fxtlint_parser *parser, size_t events) {
    assert_non_null(parser);
    parser->checker.timeline.order.prelude = events;
    return parser;
}

static struct fxtlint_parser *new_parser(struct run *run) {
    const struct settings *s = &run->settings;
    struct fxtlint_parser *parser = with_prelude(fxtlint_parser_new(keep_finding, run), s->prelude);
    set_if(parser, s->notes, FXTLINT_OPTION_NOTES, 1);
    set_if(parser, s->no_timeline, FXTLINT_OPTION_TIMELINE, 0);
    set_if(parser, s->windowed, FXTLINT_OPTION_WINDOWED, 1);
    set_if(parser, s->reference_only, FXTLINT_OPTION_ACCEPT_PATH, 0);
    set_if(parser, s->max_per_rule != 0, FXTLINT_OPTION_MAX_PER_RULE, s->max_per_rule);
    set_if(parser, s->table_memory != 0, FXTLINT_OPTION_TABLE_MEMORY, s->table_memory);
    set_if(parser, s->timeline_memory != 0, FXTLINT_OPTION_TIMELINE_MEMORY, s->timeline_memory);
    if (s->keep_records) {
        assert_int_equal(fxtlint_parser_on_record(parser, keep_record, NULL), FXTLINT_OK);
    }
    return parser;
}

/* Each piece ends where its buffer ends and is then overwritten, so that reading past a piece or
 * keeping a pointer into one does not go unnoticed. */
static enum fxtlint_status run_pass(struct fxtlint_parser *parser, const struct run *run) {
    size_t chunk = run->settings.chunk ? run->settings.chunk : run->length;
    uint8_t *buffer = resize(NULL, chunk);
    enum fxtlint_status status = FXTLINT_OK;
    for (size_t at = 0; at < run->length && status == FXTLINT_OK; at += chunk) {
        size_t size = run->length - at < chunk ? run->length - at : chunk;
        memcpy(buffer + chunk - size, run->bytes + at, size);
        status = fxtlint_parser_push(parser, buffer + chunk - size, size);
    }
    free(buffer);
    if (status != FXTLINT_OK && status != FXTLINT_ENOUGH) {
        return status;
    }
    return fxtlint_parser_finish(parser, run->settings.ending, NULL);
}

static void keep_totals(struct outcome *outcome, const struct fxtlint_parser *parser) {
    const char *failure = fxtlint_parser_failure(parser);
    (void)snprintf(outcome->failure, sizeof outcome->failure, "%s", failure ? failure : "");
    outcome->record_count = fxtlint_parser_record_count(parser);
    for (size_t i = 0; i < MAX_RULES && fxtlint_rule_at(i); i++) {
        outcome->totals[i] = fxtlint_parser_finding_count(parser, fxtlint_rule_at(i));
    }
}

struct outcome run_bytes(const char *label, const void *bytes, size_t length,
                         struct settings settings) {
    struct run run = {.settings = settings, .bytes = bytes, .length = length};
    struct outcome *outcome = &run.outcome;
    (void)snprintf(outcome->label, sizeof outcome->label, "%s (%zu bytes, chunk %zu%s%s)", label,
                   length, settings.chunk, settings.big_endian ? ", big-endian" : "",
                   settings.reference_only ? ", no accept path" : "");
    struct fxtlint_parser *parser = new_parser(&run);
    outcome->status = run_pass(parser, &run);
    if (outcome->status == FXTLINT_AGAIN) {
        outcome->second_pass = true;
        outcome->status = settings.decline ? fxtlint_parser_decline(parser, "no room to spool")
                                           : run_pass(parser, &run);
    }
    keep_totals(outcome, parser);
    fxtlint_parser_free(parser);
    if (outcome->status == FXTLINT_OK && settings.max_per_rule == 0) {
        CHECK(outcome, outcome->count == total_at_least(outcome, settings.notes ? FXTLINT_NOTE
                                                                                : FXTLINT_WARNING));
    }
    return run.outcome;
}

struct outcome run_trace(const struct trace *trace, struct settings settings) {
    uint8_t *bytes = trace_bytes(trace, settings.big_endian);
    struct outcome outcome = run_bytes(trace->label, bytes, trace->count * 8, settings);
    free(bytes);
    return outcome;
}

void free_outcome(struct outcome *outcome) {
    for (size_t i = 0; i < outcome->count; i++) {
        free(outcome->findings[i].text);
    }
    for (size_t i = 0; i < outcome->kept_count; i++) {
        free(outcome->records[i].text);
    }
    free(outcome->findings);
    free(outcome->records);
}

const struct fxtlint_rule *rule_named(const char *id) {
    const struct fxtlint_rule *rule = fxtlint_rule_find(id);
    if (!rule) {
        fail_msg("there is no rule %s", id);
    }
    return rule;
}

uint64_t total_of(const struct outcome *outcome, const char *rule) {
    const struct fxtlint_rule *wanted = rule_named(rule);
    size_t position = 0;
    while (fxtlint_rule_at(position) != wanted) {
        position++;
    }
    return outcome->totals[position];
}

uint64_t total_at_least(const struct outcome *outcome, enum fxtlint_severity severity) {
    uint64_t total = 0;
    for (size_t i = 0; i < MAX_RULES && fxtlint_rule_at(i); i++) {
        total += fxtlint_rule_at(i)->severity >= severity ? outcome->totals[i] : 0;
    }
    return total;
}

const struct kept_finding *finding_of(const struct outcome *outcome, const char *rule,
                                      uint64_t record) {
    const struct fxtlint_rule *wanted = rule_named(rule);
    for (size_t i = 0; i < outcome->count; i++) {
        if (outcome->findings[i].rule == wanted && outcome->findings[i].record == record) {
            return &outcome->findings[i];
        }
    }
    return NULL;
}

const struct kept_finding *finding_on(const struct outcome *outcome, uint64_t record,
                                      enum fxtlint_severity at_least) {
    for (size_t i = 0; i < outcome->count; i++) {
        const struct kept_finding *finding = &outcome->findings[i];
        if (finding->record == record && finding->rule->severity >= at_least) {
            return finding;
        }
    }
    return NULL;
}

const struct kept_record *record_at(const struct outcome *outcome, uint64_t offset) {
    for (size_t i = 0; i < outcome->kept_count; i++) {
        if (outcome->records[i].source.offset == offset) {
            return &outcome->records[i];
        }
    }
    return NULL;
}
