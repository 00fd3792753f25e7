/* The reference parser's work on one framed record. */
#include "fxt/state.h"

#include <inttypes.h>

#include "core/words.h"
#include "fxt/decode/checks.h"
#include "fxt/explain/explain.h"
#include "fxt/timeline/add.h"

void fxl_examine(struct fxtlint_parser *parser, struct fxl_frame frame) {
    struct fxl_decoded *decoded = &parser->decoded;
    fxl_decode(decoded, frame);
    decoded->record.source.offset = parser->pass.at;
    fxl_resolve(decoded, parser->tables.current);
    fxl_check_content(decoded);
    fxl_check_order(decoded, &parser->tables);
}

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
static bool may_be_lost(const struct fxtlint_parser *parser, const struct fxl_fault *fault) {
    uint64_t since =
        fault->rule == RULE_UNDECLARED_PROVIDER ? 0 : parser->tables.current->declared_at;
    return fxl_lacks_definition(fault) && since < parser->pass.lost_before;
}

static void report_fault(struct fxtlint_parser *parser, const struct fxl_fault *fault) {
    struct fxl_pass *pass = &parser->pass;
    enum fxl_rule rule = fault->rule;
    bool after_hiding = false;
    if (may_be_lost(parser, fault)) {
        if (pass->lost_definition_seen) {
            return;
        }
        pass->lost_definition_seen = true;
        rule = RULE_LOST_DEFINITION;
    } else if (fxl_lacks_definition(fault) && fxl_is_error(fault) && pass->hiding_record) {
        after_hiding = true;
        pass->lost_before = pass->at;
    }
    struct fxl_draft *draft = fxl_report_begin(&parser->reporter, rule, pass->at,
                                               pass->at + fault->place.word * FXT_WORD_BYTES);
    if (!draft) {
        return;
    }
    struct fxl_case about = {&parser->decoded, &parser->tables, &parser->framing.probe.scratch};
    fxl_explain(draft, &about, fault);
    if (rule == RULE_LOST_DEFINITION) {
        fxl_text_add(&draft->hint, "the definition may be in the damaged part, so this and later "
                                   "undefined references are not errors of their own");
    } else if (after_hiding) {
        fxl_text_add(&draft->hint,
                     "the definition may be among the records that the one at byte %" PRIu64
                     " swallows, so later undefined references are not listed",
                     fxl_locate(draft, pass->hiding_record - 1));
    } else if (pass->hiding_record == pass->at + 1 && fault->place.word == 0 &&
               (rule == RULE_TRAILING_WORDS || rule == RULE_UNASSIGNED_TYPE)) {
        fxl_add_hiding_hint(&draft->hint, fault);
    } else {
        fxl_add_hint(&draft->hint, &about, fault);
    }
    fxl_report_send(&parser->reporter);
}

static void report_faults(struct fxtlint_parser *parser, enum fxl_standing standing) {
    const struct fxl_decoded *decoded = &parser->decoded;
    /* At the edge of damage one fault shows where it starts; the others add nothing. */
    bool at_edge = standing == STANDING_LAST || standing == STANDING_SUSPECT;
    for (size_t i = 0; i < decoded->fault_count; i++) {
        const struct fxl_fault *fault = &decoded->faults[i];
        if (at_edge && fxl_is_error(fault)) {
            report_fault(parser, fault);
            return;
        }
        if (!at_edge && !is_side_effect(decoded, fault)) {
            report_fault(parser, fault);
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

static fxl_label label_of(struct fxtlint_parser *parser) {
    const struct fxt_string *name = &parser->decoded.record.name;
    if (parser->mender) {
        return parser->mender->label(parser->reporter.context);
    }
    return fxl_provider_label(parser->tables.current) |
           (name->ref & FXT_INLINE_STRING
                ? fxl_inline_label(&parser->timeline.labels, (const uint8_t *)name->text,
                                   name->length)
                : name->ref);
}

static void feed_timeline(struct fxtlint_parser *parser) {
    struct fxl_timeline *timeline = &parser->timeline;
    const struct fxt_record *record = &parser->decoded.record;
    unsigned type = record->as.event.type;
    if (!parser->check_timeline || type < FXT_EVENT_DURATION_BEGIN || type > FXT_EVENT_FLOW_END) {
        return;
    }
    if (!can_be_placed(&parser->decoded)) {
        timeline->losses |= loss_of(type);
        return;
    }
    fxl_label label = label_of(parser);
    struct fxl_track *track =
        fxl_event_needs_track(type)
            ? fxl_timeline_track(timeline, record->thread.pid, record->thread.tid)
            : NULL;
    fxl_timeline_add(timeline, track, type, record->timestamp,
                     type == FXT_EVENT_DURATION_COMPLETE ? record->as.event.end
                                                         : record->as.event.id,
                     (struct fxl_origin){parser->pass.at, label});
}

static void tell_timeline_of_faults(struct fxtlint_parser *parser) {
    const struct fxl_decoded *decoded = &parser->decoded;
    for (size_t i = 0; i < decoded->fault_count; i++) {
        parser->timeline.from_magic_trace |= decoded->faults[i].rule == RULE_LONG_INITIALIZATION;
        if (decoded->faults[i].rule == RULE_BUFFER_FULL) {
            struct fxl_provider *provider =
                decoded->record.kind == FXT_KIND_EVENT
                    ? parser->tables.current
                    : fxl_find_provider(&parser->tables, decoded->record.as.provider.id);
            provider->dropped = true;
            /* An async operation or a flow may have its other end in any provider. */
            parser->timeline.losses |= LOSS_ASYNC | LOSS_FLOWS;
        }
    }
}

static void deliver(struct fxtlint_parser *parser) {
    struct fxl_decoded *decoded = &parser->decoded;
    struct fxt_source *source = &decoded->record.source;
    if (!parser->on_record || parser->reporter.stopped) {
        return;
    }
    source->size = decoded->frame.words * FXT_WORD_BYTES;
    source->bytes =
        (struct fxt_bytes){decoded->frame.bytes, (size_t)decoded->frame.available * FXT_WORD_BYTES};
    source->provider = parser->tables.current->id;
    source->ticks_per_second = parser->tables.current->ticks_per_second;
    source->condition = decoded->overrun     ? FXT_UNREADABLE
                        : decoded->has_error ? FXT_FAULTY
                                             : FXT_SOUND;
    source->big_endian = decoded->frame.big_endian;
    parser->reporter.stopped = !parser->on_record(parser->reporter.context, &decoded->record);
}

static void take_effect(struct fxtlint_parser *parser) {
    const struct fxl_decoded *decoded = &parser->decoded;
    enum fxt_kind kind = decoded->record.kind;
    if (!fxl_apply(decoded, &parser->tables)) {
        fxl_fail_on_tables(parser);
        return;
    }
    tell_timeline_of_faults(parser);
    if (kind == FXT_KIND_EVENT) {
        feed_timeline(parser);
    } else if (kind == FXT_KIND_PROVIDER_INFO || kind == FXT_KIND_PROVIDER_SECTION ||
               kind == FXT_KIND_INITIALIZATION || kind == FXT_KIND_THREAD) {
        fxl_timeline_refresh(&parser->timeline);
    }
    deliver(parser);
}

void fxl_commit(struct fxtlint_parser *parser, enum fxl_standing standing) {
    struct fxl_decoded *decoded = &parser->decoded;
    struct fxl_frame frame = decoded->frame;
    if (decoded->open_ended && standing == STANDING_FRAMED) {
        parser->framing.probe.unassigned_types_seen |=
            1U << fxt_field_get(frame.header, FXT_F_RECORD_TYPE);
    }
    if (!parser->mender) {
        report_faults(parser, standing);
        decoded->has_error |= standing == STANDING_RESIZED || standing == STANDING_SUSPECT;
        take_effect(parser);
    } else if (parser->mender->keep(parser->reporter.context, standing)) {
        take_effect(parser);
    }
    parser->framing.previous = (struct fxl_header_at){parser->pass.at, frame.header};
    if (decoded->record.kind == FXT_KIND_BLOB) {
        parser->framing.last_blob = parser->framing.previous;
    }
    parser->pass.at += frame.available * FXT_WORD_BYTES;
    parser->pass.records += frame.available == frame.words;
}

void fxl_report_late_padding(struct fxtlint_parser *parser) {
    const struct fxl_rest *rest = &parser->pass.rest;
    struct fxl_decoded *decoded = &parser->decoded;
    /* The record's bytes are gone, and its names with them. */
    decoded->record.name = (struct fxt_string){.text = ""};
    decoded->record.category = decoded->record.name;
    decoded->fault_count = 0;
    fxl_check_padding(decoded, &rest->payload, fxl_load(rest->last_word, false));
    if (decoded->fault_count == 0) {
        return;
    }
    const struct fxl_fault *fault = &decoded->faults[0];
    struct fxl_draft *draft =
        fxl_report_begin(&parser->reporter, fault->rule, rest->shape.offset,
                         rest->shape.offset + fault->place.word * FXT_WORD_BYTES);
    if (draft) {
        fxl_explain(draft, &(struct fxl_case){decoded, &parser->tables, NULL}, fault);
        fxl_report_send(&parser->reporter);
    }
}

void fxl_report_stray_provider_events(struct fxtlint_parser *parser) {
    for (size_t i = 1; i < parser->tables.provider_count && !parser->pass.lost_before; i++) {
        const struct fxl_provider *provider = parser->tables.providers[i];
        if (provider->declared || provider->event_count == 0 || parser->pass.truncated) {
            continue;
        }
        uint64_t offset = provider->first_event_at;
        struct fxl_draft *draft =
            fxl_report_begin(&parser->reporter, RULE_STRAY_PROVIDER_EVENT, offset, offset);
        if (draft) {
            fxl_text_add(&draft->subject, "provider event record for provider %" PRIu32,
                         provider->id);
            fxl_text_add(&draft->message, "provider %" PRIu32 " has ", provider->id);
            fxl_text_count(&draft->message, provider->event_count, "event");
            fxl_text_add(&draft->message, ", but is never declared");
            fxl_report_send(&parser->reporter);
        }
    }
}
