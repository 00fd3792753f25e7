/* Counts findings and hands them to the caller. It knows no format: the rules are given. */
#ifndef FXL_CORE_REPORTER_H
#define FXL_CORE_REPORTER_H

#include <fxtlint/parser.h>

#include "core/text.h"

enum {
    FXL_MAX_FIELDS = 12 /* of one word, reserved ranges included */
};

/* For records that were gathered from an input: gives an offset's place there. It may be empty. */
struct fxl_locator {
    uint64_t (*locate)(const void *context, uint64_t offset);
    const void *context;
};

/* A finding while it is being worded. Texts left empty, and a word without fields, are left out. */
struct fxl_draft {
    struct fxl_locator locator; /* stays from one finding to the next */
    struct fxtlint_finding finding;
    struct fxl_text message;
    struct fxl_text subject;
    struct fxl_text expected;
    struct fxl_text found;
    struct fxl_text hint;
    struct fxtlint_place place;
    struct fxtlint_word word;
    struct fxtlint_field fields[FXL_MAX_FIELDS];
};

/* An offset as the user should see it. fxl_report_begin does this for the finding's own. */
static inline uint64_t fxl_locate(const struct fxl_draft *draft, uint64_t offset) {
    const struct fxl_locator *locator = &draft->locator;
    return locator->locate ? locator->locate(locator->context, offset) : offset;
}

/* Learns where all findings and all damage lie, past the cap too, without the cost of wording. */
struct fxl_surveyor {
    void (*on_finding)(void *context, const struct fxtlint_rule *rule, uint64_t record);
    /* Bytes that hold no record, or that a damaged container has lost. */
    void (*on_damage)(void *context, uint64_t start, uint64_t end);
    void (*on_end)(void *context, uint64_t length);
    void *context;
};

struct fxl_reporter {
    const struct fxtlint_rule *rules;
    uint64_t *counts; /* one for each rule */
    fxtlint_finding_fn *on_finding;
    void *context;
    const struct fxl_surveyor *surveyor; /* or NULL */
    uint64_t max_per_rule;
    bool notes;
    bool muted;   /* neither counts nor reports, while the input is read again */
    bool stopped; /* a callback asked for it */
    struct fxl_draft draft;
};

/* Counts a finding. Returns a draft to fill in and send, or NULL if nobody would see it. */
struct fxl_draft *fxl_report_begin(struct fxl_reporter *reporter, unsigned rule, uint64_t record,
                                   uint64_t offset);
void fxl_report_send(struct fxl_reporter *reporter);

void fxl_survey_damage(const struct fxl_reporter *reporter, uint64_t start, uint64_t end);

#endif
