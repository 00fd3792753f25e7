#include "targets/state.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/array.h"
#include "fxt/explain/describe.h"

struct fxl_targets *fxl_targets_new(const struct fxl_targets_setup *setup) {
    struct fxl_targets *targets = calloc(1, sizeof *targets);
    if (!targets) {
        return NULL;
    }
    targets->rules = setup->rules;
    targets->reporter.rules = fxl_target_rules;
    targets->reporter.counts = targets->counts;
    targets->reporter.on_finding = setup->on_finding;
    targets->reporter.context = setup->context;
    targets->reporter.draft.locator = setup->locator;
    targets->reporter.max_per_rule = setup->max_per_rule;

    struct fxl_budget *budget = &targets->budget;
    budget->limit = setup->table_memory ? setup->table_memory : FXL_DEFAULT_TABLE_MEMORY;
    targets->providers = FXL_MAP_OF(uint64_t, budget);
    targets->definitions = FXL_MAP_OF(struct fxl_definition, budget);
    targets->processes = FXL_MAP_OF(struct fxl_claim, budget);
    targets->threads = targets->processes;
    targets->counters = targets->processes;
    fxl_replay_start(&targets->order,
                     setup->timeline_memory ? setup->timeline_memory : FXL_DEFAULT_TIMELINE_MEMORY);
    return targets;
}

void fxl_targets_free(struct fxl_targets *targets) {
    if (targets) {
        fxl_target_free_tables(targets);
        fxl_replay_free(&targets->order);
        free(targets);
    }
}

struct fxl_draft *fxl_target_draft(struct fxl_targets *targets, enum fxl_target_rule rule,
                                   uint64_t offset) {
    if (!(targets->rules & FXL_RULE_BIT(rule))) {
        return NULL;
    }
    targets->reported |= FXL_RULE_BIT(rule);
    return fxl_report_begin(&targets->reporter, rule, offset, offset);
}

static struct fxl_draft *draft_on_record(struct fxl_targets *targets, enum fxl_target_rule rule) {
    const struct fxt_record *record = targets->record;
    struct fxl_draft *draft = fxl_target_draft(targets, rule, record->source.offset);
    if (draft) {
        fxl_describe_header(&draft->subject, fxl_header_of(record));
        if (record->name.length) {
            fxl_text_add(&draft->subject, ": ");
            fxl_text_quote(&draft->subject, record->name.text, record->name.length);
        }
    }
    return draft;
}

void fxl_target_warn(struct fxl_targets *targets, enum fxl_target_rule rule, const char *format,
                     ...) {
    struct fxl_draft *draft = draft_on_record(targets, rule);
    if (draft) {
        char message[sizeof draft->message.data];
        va_list values;
        va_start(values, format);
        (void)vsnprintf(message, sizeof message, format, values);
        va_end(values);
        fxl_text_add(&draft->message, "%s", message);
        fxl_report_send(&targets->reporter);
    }
}

void fxl_target_warn_argument(struct fxl_targets *targets, enum fxl_target_rule rule,
                              size_t position, const char *effect) {
    struct fxl_draft *draft = draft_on_record(targets, rule);
    if (draft) {
        const struct fxt_string *name = &targets->record->arguments[position].name;
        fxl_text_add(&draft->message, "argument %zu (", position + 1);
        fxl_text_quote(&draft->message, name->text, name->length);
        fxl_text_add(&draft->message, ") %s", effect);
        fxl_report_send(&targets->reporter);
    }
}

void fxl_target_give_up(struct fxl_targets *targets, const struct fxl_budget *budget,
                        const char *lost) {
    struct fxl_draft *draft = fxl_target_draft(
        targets, TARGET_INCOMPLETE, targets->record ? targets->record->source.offset : 0);
    if (!draft) {
        return;
    }
    fxl_text_add(&draft->message, "the target rules on %s were not checked to the end: ", lost);
    fxl_text_no_memory(&draft->message, budget,
                       budget == &targets->budget
                           ? "they need more than the table memory limit"
                           : "they need more than the timeline memory limit");
    fxl_report_send(&targets->reporter);
}

static void check_byte_order(struct fxl_targets *targets) {
    static const struct {
        enum fxl_target_rule rule;
        const char *effect;
    } readers[] = {
        {PERFETTO_BIG_ENDIAN, "Perfetto does not recognise the file"},
        {CPP_BIG_ENDIAN, "trace2json refuses the file"},
        {RUST_BIG_ENDIAN, "Fuchsia's Rust reader returns an error and no records"},
    };
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        if (fxl_target_unreported(targets, readers[i].rule)) {
            fxl_target_warn(targets, readers[i].rule, "the trace is big-endian: %s",
                            readers[i].effect);
        }
    }
}

bool fxl_targets_add(struct fxl_targets *targets, const struct fxt_record *record) {
    if (record->source.condition == FXT_UNREADABLE) {
        return !targets->reporter.stopped;
    }
    targets->record = record;
    fxl_target_track_tables(targets);
    if (record->source.big_endian) {
        check_byte_order(targets);
    }
    if (targets->rules & FXL_PERFETTO_RULES) {
        fxl_check_perfetto(targets);
    }
    if (targets->rules & FXL_CPP_RULES) {
        fxl_check_cpp(targets);
    }
    if (targets->rules & FXL_RUST_RULES) {
        fxl_check_rust(targets);
    }
    targets->record = NULL;
    return !targets->reporter.stopped;
}

void fxl_targets_finish(struct fxl_targets *targets) {
    fxl_finish_cpp(targets);
    fxl_replay_finish(targets);
}

uint64_t fxl_targets_count(const struct fxl_targets *targets, enum fxl_target_rule rule) {
    return targets->counts[rule];
}
