#include "core/reporter.h"

struct fxl_draft *fxl_report_begin(struct fxl_reporter *reporter, unsigned rule, uint64_t record,
                                   uint64_t offset) {
    if (reporter->muted || reporter->stopped ||
        (reporter->rules[rule].severity == FXTLINT_NOTE && !reporter->notes)) {
        return NULL;
    }
    uint64_t count = ++reporter->counts[rule];
    if (reporter->surveyor) {
        reporter->surveyor->on_finding(reporter->surveyor->context, &reporter->rules[rule], record);
    }
    if (!reporter->on_finding || (reporter->max_per_rule && count > reporter->max_per_rule)) {
        return NULL;
    }
    struct fxl_draft *draft = &reporter->draft;
    draft->finding = (struct fxtlint_finding){.rule = &reporter->rules[rule],
                                              .record = fxl_locate(draft, record),
                                              .offset = fxl_locate(draft, offset)};
    fxl_text_clear(&draft->message);
    fxl_text_clear(&draft->subject);
    fxl_text_clear(&draft->expected);
    fxl_text_clear(&draft->found);
    fxl_text_clear(&draft->hint);
    draft->place = (struct fxtlint_place){0};
    draft->word = (struct fxtlint_word){.fields = draft->fields};
    return draft;
}

static const char *unless_empty(const struct fxl_text *text) {
    return text->length ? text->data : NULL;
}

void fxl_report_send(struct fxl_reporter *reporter) {
    struct fxl_draft *draft = &reporter->draft;
    draft->finding.message = draft->message.data;
    draft->finding.subject = unless_empty(&draft->subject);
    draft->finding.expected = unless_empty(&draft->expected);
    draft->finding.found = unless_empty(&draft->found);
    draft->finding.hint = unless_empty(&draft->hint);
    draft->finding.word = draft->word.field_count ? &draft->word : NULL;
    const struct fxtlint_place *place = &draft->place;
    draft->finding.place = place->file || place->line || place->has_call ? place : NULL;
    reporter->stopped = !reporter->on_finding(reporter->context, &draft->finding);
}

void fxl_survey_damage(const struct fxl_reporter *reporter, uint64_t start, uint64_t end) {
    if (reporter->surveyor && !reporter->muted && start < end) {
        reporter->surveyor->on_damage(reporter->surveyor->context, start, end);
    }
}
