#include "readers/fxt.h"

#include <string.h>

#include "core/words.h"
#include "fxt/parser.h"
#include "targets/targets.h"

struct records {
    struct fxl_check *check;
    struct fxl_locator locator;
    struct fxl_targets *targets;
    struct fxtlint_parser *parser; /* of the present pass */
    /* Who needs the records of this pass. */
    bool for_targets;
    bool for_observer;
};

static bool on_finding(void *context, const struct fxtlint_finding *finding) {
    const struct fxl_check *check = ((struct records *)context)->check;
    return check->on_finding(check->context, finding);
}

static bool on_record(void *context, const struct fxt_record *record) {
    return fxl_targets_add(((struct records *)context)->targets, record);
}

static void observe(struct records *records, const struct fxt_record *record) {
    const struct fxl_observer *observer = records->check->observer;
    if (records->for_observer && !observer->add(observer->context, record)) {
        records->for_observer = false;
        if (!records->for_targets) {
            fxl_parser_stop_records(records->parser);
        }
    }
}

static bool on_observed_record(void *context, const struct fxt_record *record) {
    struct records *records = context;
    observe(records, record);
    return !records->for_targets || fxl_targets_add(records->targets, record);
}

static bool set(struct fxtlint_parser *parser, enum fxtlint_option option, uint64_t value) {
    return fxtlint_parser_set(parser, option, value) == FXTLINT_OK;
}

static bool configure(struct fxtlint_parser *parser, const struct fxl_check_options *options) {
    return set(parser, FXTLINT_OPTION_NOTES, options->notes) &&
           set(parser, FXTLINT_OPTION_TIMELINE, options->timeline) &&
           set(parser, FXTLINT_OPTION_WINDOWED, options->windowed) &&
           set(parser, FXTLINT_OPTION_ACCEPT_PATH, options->accept_path) &&
           set(parser, FXTLINT_OPTION_MAX_PER_RULE, options->max_per_rule) &&
           (options->table_memory == 0 ||
            set(parser, FXTLINT_OPTION_TABLE_MEMORY, options->table_memory)) &&
           (options->timeline_memory == 0 ||
            set(parser, FXTLINT_OPTION_TIMELINE_MEMORY, options->timeline_memory));
}

static bool attach_targets(struct records *records, struct fxtlint_parser *parser) {
    const struct fxl_check_options *options = &records->check->options;
    const struct fxl_targets_setup setup = {
        .rules = options->targets,
        .perfetto_release = options->perfetto_release,
        .zstd = records->check->zstd,
        .max_per_rule = options->max_per_rule,
        .table_memory = options->table_memory,
        .timeline_memory = options->timeline_memory,
        .on_finding = on_finding,
        .context = records,
        .locator = records->locator,
        .surveyor = records->check->surveyor,
    };
    if (setup.rules == 0) {
        return true;
    }
    records->targets = fxl_targets_new(&setup);
    return records->targets != NULL &&
           fxtlint_parser_on_record(parser, on_record, NULL) == FXTLINT_OK;
}

static void count_findings(const struct records *records, const struct fxtlint_parser *parser) {
    struct fxl_check *check = records->check;
    for (size_t i = 0; i < RULE_COUNT; i++) {
        check->on_count(check->context, &fxl_rules[i],
                        fxtlint_parser_finding_count(parser, &fxl_rules[i]));
    }
    for (unsigned i = 0; records->targets != NULL && i < TARGET_RULE_COUNT; i++) {
        check->on_count(check->context, &fxl_target_rules[i],
                        fxl_targets_count(records->targets, (enum fxl_target_rule)i));
    }
    check->records = fxtlint_parser_record_count(parser);
    check->foreign = fxtlint_parser_finding_count(parser, &fxl_rules[RULE_NOT_A_TRACE]) != 0;
}

static bool on_record_again(void *context, const struct fxt_record *record) {
    struct records *records = context;
    observe(records, record);
    if (records->for_targets) {
        fxl_targets_add_again(records->targets, record);
    }
    return true;
}

/* The first parser has made its findings, so this one only reads. Returns why it fell short, or
 * NULL. */
static const char *read_again(struct records *records, fxl_feed_fn *feed, void *context,
                              uint64_t record_count) {
    struct fxl_check_options options = records->check->options;
    options.timeline = false;
    if (records->parser == NULL || !configure(records->parser, &options) ||
        fxtlint_parser_on_record(records->parser, on_record_again, NULL) != FXTLINT_OK) {
        return "memory ran out";
    }
    struct fxl_outcome outcome = feed(context, records->parser, true);
    bool same = outcome.status == FXTLINT_OK &&
                fxtlint_parser_record_count(records->parser) == record_count;
    return outcome.failure != NULL || same ? outcome.failure : "the input changed after the first";
}

/* The targets and the observer share one more pass, if either needs it. */
static void finish_listeners(struct records *records, fxl_feed_fn *feed, void *context,
                             uint64_t record_count) {
    const struct fxl_observer *observer = records->check->observer;
    bool observer_again = observer != NULL && observer->wants_again(observer->context);
    records->for_observer = observer_again;
    records->for_targets = records->targets != NULL && !fxl_targets_finish(records->targets);
    records->parser = NULL;
    const char *excuse = NULL;
    if (records->for_targets || records->for_observer) {
        records->parser = fxtlint_parser_new(NULL, records);
        excuse = read_again(records, feed, context, record_count);
    }
    if (records->for_targets) {
        fxl_targets_finish_again(records->targets, excuse);
    }
    if (observer != NULL) {
        observer->finish(observer->context,
                         &(struct fxl_observed){.locator = records->locator,
                                                .excuse = observer_again ? excuse : NULL});
    }
    fxtlint_parser_free(records->parser);
}

static bool attach_observer(struct records *records, struct fxtlint_parser *parser) {
    records->parser = parser;
    records->for_targets = records->targets != NULL;
    records->for_observer = records->check->observer != NULL;
    return !records->for_observer ||
           fxtlint_parser_on_record(parser, on_observed_record, NULL) == FXTLINT_OK;
}

void fxl_check_records(struct fxl_check *check, fxl_feed_fn *feed, void *context,
                       struct fxl_locator locator) {
    struct records records = {.check = check, .locator = locator};
    struct fxtlint_parser *parser = fxtlint_parser_new(on_finding, &records);
    bool ready =
        parser != NULL && attach_targets(&records, parser) && attach_observer(&records, parser);
    if (!ready || !configure(parser, &check->options)) {
        fxl_text_add(&check->failure, "%s", !ready ? "out of memory" : "a limit is out of range");
    } else {
        fxl_parser_locate_with(parser, locator);
        fxl_parser_survey_with(parser, check->surveyor);
        struct fxl_outcome outcome = feed(context, parser, false);
        if (check->surveyor != NULL) {
            check->surveyor->on_end(check->surveyor->context, fxl_parser_received(parser));
        }
        if (outcome.failure != NULL) {
            fxl_text_add(&check->failure, "%s", outcome.failure);
        }
        if (outcome.status == FXTLINT_OK) {
            finish_listeners(&records, feed, context, fxtlint_parser_record_count(parser));
        }
        count_findings(&records, parser);
    }
    fxl_targets_free(records.targets);
    fxtlint_parser_free(parser);
}

static bool recognises(struct fxl_input *input) {
    const uint8_t *bytes = NULL;
    return fxl_input_peek(input, FXT_WORD_BYTES, &bytes) >= FXT_WORD_BYTES &&
           (fxl_load(bytes, false) == FXT_MAGIC || fxl_load(bytes, true) == FXT_MAGIC);
}

static void show_later_pass(void *context, unsigned pass, uint64_t done, uint64_t total) {
    const struct fxl_check *check = context;
    check->on_progress(check->context, pass + 1, done, total);
}

static struct fxl_outcome feed_input(void *context, struct fxtlint_parser *parser, bool again) {
    const struct fxl_check *check = context;
    if (!again) {
        return fxl_parse_input(parser, check->input, check->on_progress, check->context);
    }
    if (!fxl_input_rewind(check->input)) {
        return (struct fxl_outcome){FXTLINT_STOPPED, fxl_input_problem(check->input)};
    }
    return fxl_parse_input(parser, check->input, show_later_pass, context);
}

static bool is_zstd(struct fxl_input *input) {
    const uint8_t *bytes = NULL;
    (void)fxl_input_peek(input, 1, &bytes);
    const char *compression = fxl_input_compression(input);
    return compression != NULL && strcmp(compression, "zstd") == 0;
}

static void check_archive(struct fxl_check *check) {
    check->zstd = is_zstd(check->input);
    fxl_check_records(check, feed_input, check, (struct fxl_locator){0});
    check->foreign |= check->failure.length != 0 && check->records == 0;
}

static bool give_record(void *context, const struct fxt_record *record) {
    const struct fxl_reading *reading = context;
    return reading->on_record(reading->context, record);
}

static bool give_rest(void *context, const uint8_t *bytes, size_t length) {
    const struct fxl_reading *reading = context;
    return reading->on_rest == NULL || reading->on_rest(reading->context, bytes, length);
}

/* Pairing could need a second pass, so the timeline is not checked. */
static bool give_records(struct fxl_reading *reading) {
    struct fxtlint_parser *parser = fxtlint_parser_new(fxl_reading_finding, reading);
    if (parser == NULL) {
        fxl_reading_say(reading, "out of memory");
        return false;
    }
    fxtlint_parser_set(parser, FXTLINT_OPTION_TIMELINE, 0);
    fxtlint_parser_set(parser, FXTLINT_OPTION_MAX_PER_RULE, reading->max_per_rule);
    fxtlint_parser_on_record(parser, give_record, give_rest);
    struct fxl_outcome outcome =
        fxl_parse_input(parser, reading->input, reading->on_progress, reading->context);
    if (outcome.failure != NULL) {
        fxl_reading_say(reading, "%s", outcome.failure);
    }
    for (size_t i = 0; i < RULE_COUNT; i++) {
        uint64_t count = fxtlint_parser_finding_count(parser, &fxl_rules[i]);
        reading->errors += fxl_rules[i].severity == FXTLINT_ERROR ? count : 0;
    }
    reading->reports_drops = fxtlint_parser_finding_count(parser, &fxl_rules[RULE_BUFFER_FULL]) > 0;
    reading->count = fxtlint_parser_record_count(parser);
    fxtlint_parser_free(parser);
    return outcome.status == FXTLINT_OK;
}

const struct fxl_reader fxl_fxt_reader = {
    .name = "fxt",
    .counted = "record",
    .rules = fxl_rules,
    .rule_count = RULE_COUNT,
    .holds_fxt = true,
    .rewinds = true,
    .recognises = recognises,
    .check = check_archive,
    .give_records = give_records,
};
