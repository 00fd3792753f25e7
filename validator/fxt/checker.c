#include "fxt/checker.h"

#include <inttypes.h>

#include "core/words.h"
#include "fxt/decode/checks.h"
#include "fxt/explain/explain.h"
#include "fxt/timeline/add.h"

/* A wrong length or a shifted field leaves words over, which need no finding of their own. */
static bool is_side_effect(const struct fxl_decoded *decoded, const struct fxl_fault *fault) {
    for (size_t i = 0; fault->rule == RULE_TRAILING_WORDS && i < decoded->fault_count; i++) {
        const struct fxl_fault *other = &decoded->faults[i];
        if (other->place.argument == fault->place.argument &&
            (other->rule == RULE_NONZERO_PADDING || other->rule == RULE_BAD_MAGIC ||
             (other->rule == RULE_UNDEFINED_STRING && decoded->layout == LAYOUT_BLOB))) {
            return true;
        }
    }
    return false;
}

/* A provider that was declared after the damage has lost nothing in it. */
static bool may_be_lost(const struct fxl_checker *checker, const struct fxl_fault *fault) {
    uint64_t since =
        fault->rule == RULE_UNDECLARED_PROVIDER ? 0 : checker->tables.current->declared_at;
    return fxl_lacks_definition(fault) && since < checker->losses.lost_before;
}

static void report_fault(struct fxl_checker *checker, const struct fxl_fault *fault) {
    struct fxl_losses *losses = &checker->losses;
    uint64_t at = checker->decoded.record.source.offset;
    enum fxl_rule rule = fault->rule;
    bool after_hiding = false;
    if (may_be_lost(checker, fault)) {
        if (losses->lost_definition_seen) {
            return;
        }
        losses->lost_definition_seen = true;
        rule = RULE_LOST_DEFINITION;
    } else if (fxl_lacks_definition(fault) && fxl_is_error(fault) && losses->hiding_record) {
        after_hiding = true;
        losses->lost_before = at;
    }
    struct fxl_draft *draft =
        fxl_report_begin(&checker->reporter, rule, at, at + fault->place.word * FXT_WORD_BYTES);
    if (!draft) {
        return;
    }
    struct fxl_case about = {&checker->decoded, &checker->tables, checker->scratch};
    fxl_explain(draft, &about, fault);
    if (rule == RULE_LOST_DEFINITION) {
        fxl_text_add(&draft->hint, "the definition may be in the damaged part, so this and later "
                                   "undefined references are not errors of their own");
    } else if (after_hiding) {
        fxl_text_add(&draft->hint,
                     "the definition may be among the records that the one at byte %" PRIu64
                     " swallows, so later undefined references are not listed",
                     fxl_locate(draft, losses->hiding_record - 1));
    } else if (losses->hiding_record == at + 1 && fault->place.word == 0 &&
               (rule == RULE_TRAILING_WORDS || rule == RULE_UNASSIGNED_TYPE)) {
        fxl_add_hiding_hint(&draft->hint, fault);
    } else {
        fxl_add_hint(&draft->hint, &about, fault);
    }
    fxl_report_send(&checker->reporter);
}

static void report_faults(struct fxl_checker *checker, enum fxl_standing standing) {
    const struct fxl_decoded *decoded = &checker->decoded;
    /* At the edge of damage one fault shows where it starts; the others add nothing. */
    bool at_edge = standing == STANDING_LAST;
    for (size_t i = 0; i < decoded->fault_count; i++) {
        const struct fxl_fault *fault = &decoded->faults[i];
        if (at_edge && fxl_is_error(fault)) {
            report_fault(checker, fault);
            return;
        }
        if (!at_edge && !is_side_effect(decoded, fault)) {
            report_fault(checker, fault);
        }
    }
}

static unsigned loss_of(unsigned event_type) {
    if (event_type < FXT_EVENT_DURATION_COMPLETE) {
        return LOSS_SPANS;
    }
    if (event_type == FXT_EVENT_DURATION_COMPLETE) {
        return LOSS_SLICES;
    }
    return event_type < FXT_EVENT_FLOW_BEGIN ? LOSS_ASYNC : LOSS_FLOWS;
}

static bool can_be_placed(const struct fxl_decoded *decoded) {
    const struct fxt_record *record = &decoded->record;
    unsigned type = record->as.event.type;
    if (!fxl_has_time_and_thread(decoded) ||
        (record->thread.undefined && fxl_event_needs_track(type))) {
        return false;
    }
    if (type == FXT_EVENT_DURATION_COMPLETE && record->as.event.end < record->timestamp) {
        return false;
    }
    return !decoded->overrun || !fxt_event_has_data_word(type);
}

static fxl_label label_of(struct fxl_checker *checker) {
    const struct fxt_string *name = &checker->decoded.record.name;
    if (checker->label) {
        return checker->label(checker->reporter.context);
    }
    return fxl_provider_label(checker->tables.current) |
           (name->ref & FXT_INLINE_STRING
                ? fxl_inline_label(&checker->timeline.labels, (const uint8_t *)name->text,
                                   name->length)
                : name->ref);
}

static void feed_timeline(struct fxl_checker *checker) {
    struct fxl_timeline *timeline = &checker->timeline;
    const struct fxt_record *record = &checker->decoded.record;
    unsigned type = record->as.event.type;
    if (!checker->check_timeline || type < FXT_EVENT_DURATION_BEGIN || type > FXT_EVENT_FLOW_END) {
        return;
    }
    if (!can_be_placed(&checker->decoded)) {
        timeline->losses |= loss_of(type);
        return;
    }
    fxl_label label = label_of(checker);
    struct fxl_track *track =
        fxl_event_needs_track(type)
            ? fxl_timeline_track(timeline, record->thread.pid, record->thread.tid)
            : NULL;
    fxl_timeline_add(timeline, track, type, record->timestamp,
                     type == FXT_EVENT_DURATION_COMPLETE ? record->as.event.end
                                                         : record->as.event.id,
                     (struct fxl_origin){record->source.offset, label});
}

static void tell_timeline_of_faults(struct fxl_checker *checker) {
    const struct fxl_decoded *decoded = &checker->decoded;
    for (size_t i = 0; i < decoded->fault_count; i++) {
        if (decoded->faults[i].rule == RULE_BUFFER_FULL) {
            struct fxl_provider *provider =
                decoded->record.kind == FXT_KIND_EVENT
                    ? checker->tables.current
                    : fxl_find_provider(&checker->tables, decoded->record.as.provider.id);
            provider->dropped = true;
            /* An async operation or a flow may have its other end in any provider. */
            checker->timeline.losses |= LOSS_ASYNC | LOSS_FLOWS;
        }
    }
}

bool fxl_take_effect(struct fxl_checker *checker) {
    const struct fxl_decoded *decoded = &checker->decoded;
    enum fxt_kind kind = decoded->record.kind;
    if (!fxl_apply(decoded, &checker->tables)) {
        return false;
    }
    tell_timeline_of_faults(checker);
    if (kind == FXT_KIND_EVENT) {
        feed_timeline(checker);
    } else if (kind == FXT_KIND_PROVIDER_INFO || kind == FXT_KIND_PROVIDER_SECTION ||
               kind == FXT_KIND_INITIALIZATION || kind == FXT_KIND_THREAD) {
        fxl_timeline_refresh(&checker->timeline);
    }
    return true;
}

void fxl_check_record(struct fxl_checker *checker, const struct fxl_step *step) {
    struct fxl_decoded *decoded = &checker->decoded;
    if (step->standing == STANDING_RESIZED) {
        fxl_report_wrong_size(&checker->reporter, decoded, step->stated_end);
    }
    if (step->hides_records) {
        checker->losses.hiding_record = decoded->record.source.offset + 1;
        checker->timeline.losses = LOSS_ALL;
    }
    report_faults(checker, step->standing);
    decoded->has_error |= step->standing == STANDING_RESIZED;
}

void fxl_check_gap(struct fxl_checker *checker, const struct fxl_gap *gap,
                   struct fxl_ending ending) {
    checker->timeline.losses |= gap->end ? LOSS_ALL : 0;
    checker->losses.truncated |= gap->rule == RULE_TRUNCATED;
    if (gap->may_hold_definitions) {
        checker->losses.lost_before = gap->end;
    }
    fxl_survey_damage(&checker->reporter, gap->start, gap->end);
    fxl_report_gap(&checker->reporter, gap, ending);
}

void fxl_check_ending(struct fxl_checker *checker, struct fxl_ending ending, uint64_t offset) {
    if (ending.kind == FXTLINT_END_CORRUPT ||
        (ending.kind == FXTLINT_END_CUT && !checker->losses.truncated)) {
        checker->losses.truncated = true;
        checker->timeline.losses = LOSS_ALL;
        fxl_report_ending(&checker->reporter, ending, offset);
    }
}

void fxl_check_huge_padding(struct fxl_checker *checker, const struct fxl_huge_record *huge) {
    struct fxl_decoded *decoded = &checker->decoded;
    /* The record's bytes are gone, and its names with them. */
    decoded->record.name = (struct fxt_string){.text = ""};
    decoded->record.category = decoded->record.name;
    decoded->fault_count = 0;
    fxl_check_padding(decoded, &huge->payload, fxl_load(huge->last_word, false));
    if (decoded->fault_count == 0) {
        return;
    }
    const struct fxl_fault *fault = &decoded->faults[0];
    struct fxl_draft *draft =
        fxl_report_begin(&checker->reporter, fault->rule, huge->start.offset,
                         huge->start.offset + fault->place.word * FXT_WORD_BYTES);
    if (draft) {
        fxl_explain(draft, &(struct fxl_case){decoded, &checker->tables, NULL}, fault);
        fxl_report_send(&checker->reporter);
    }
}

void fxl_check_providers(struct fxl_checker *checker) {
    for (size_t i = 1; i < checker->tables.provider_count && !checker->losses.lost_before; i++) {
        const struct fxl_provider *provider = checker->tables.providers[i];
        if (provider->declared || provider->event_count == 0 || checker->losses.truncated) {
            continue;
        }
        uint64_t offset = provider->first_event_at;
        struct fxl_draft *draft =
            fxl_report_begin(&checker->reporter, RULE_STRAY_PROVIDER_EVENT, offset, offset);
        if (draft) {
            fxl_text_add(&draft->subject, "provider event record for provider %" PRIu32,
                         provider->id);
            fxl_text_add(&draft->message, "provider %" PRIu32 " has ", provider->id);
            fxl_text_count(&draft->message, provider->event_count, "event");
            fxl_text_add(&draft->message, ", but is never declared");
            fxl_report_send(&checker->reporter);
        }
    }
}
