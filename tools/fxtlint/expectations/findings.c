/* Words what a watch has found. */
#include "expectations/watch.h"

#include <inttypes.h>

#include "common/nearest.h"
#include "common/time_text.h"
#include "format/types.h"

static void add_glob(struct fxl_text *text, const struct expectation *expectation) {
    fxl_text_quote(text, expectation->glob, strlen(expectation->glob));
}

static void add_name(struct fxl_text *text, const struct name *name) {
    fxl_text_quote(text, (const char *)name->text.data, name->text.length);
}

static void word_missing(struct fxl_draft *draft, const struct names *names,
                         const struct expectation *requirement) {
    struct nearest_name nearest = {.glob = requirement->glob};
    for (size_t i = 0; i < names->map.count; i++) {
        struct fxt_bytes text = names->items[i]->text;
        if (text.length != 0) {
            nearest_offer_name(&nearest, (const char *)text.data, text.length);
        }
    }
    fxl_text_add(&draft->message, "no event matches ");
    add_glob(&draft->message, requirement);
    if (nearest.best != NULL) {
        fxl_text_add(&draft->message, "; the nearest is ");
        fxl_text_quote(&draft->message, nearest.best, nearest.best_length);
    } else if (names->map.count != 0) {
        fxl_text_add(&draft->message, ": the trace's events have no names");
    } else {
        fxl_text_add(&draft->message, ": the trace has no events");
        fxl_text_add(&draft->hint, "check that tracing was on, and that the categories recorded "
                                   "are spelt as in the program");
    }
}

static void word_forbidden(struct fxl_draft *draft, const struct name *name,
                           const struct breach *breach, const struct tally *tally) {
    fxl_text_add(&draft->message, "the event ");
    add_name(&draft->message, name);
    fxl_text_add(&draft->message, " is forbidden");
    fxl_text_add(&draft->expected, "no event that matches ");
    add_glob(&draft->expected, name->ban);
    if (breach->offset == tally->worst.offset) {
        fxl_text_count(&draft->found, tally->count, "event");
        fxl_text_add(&draft->found, " of this name");
    }
}

static void word_slow(struct fxl_draft *draft, const struct name *name, const struct breach *breach,
                      const struct tally *tally) {
    struct time_text limit = time_text(name->limit->limit_ns);
    fxl_text_add(&draft->message, "the slice ");
    add_name(&draft->message, name);
    fxl_text_add(&draft->message, " takes %s, over the limit of %s",
                 time_text(breach->duration_ns).text, limit.text);
    fxl_text_add(&draft->expected, "at most %s for ", limit.text);
    add_glob(&draft->expected, name->limit);
    if (breach->offset == tally->worst.offset) {
        fxl_text_add(&draft->found, "%" PRIu64 " of ", tally->count);
        fxl_text_count(&draft->found, name->slices, "slice");
        fxl_text_add(&draft->found, " of this name over the limit; this is the longest");
    }
}

static void describe(struct fxl_draft *draft, const struct name *name, const struct breach *breach,
                     const struct fxl_observed *observed, bool is_slice) {
    if (observed->ns_per_call != 0) {
        draft->place =
            (struct fxtlint_place){.call = breach->time_ns / observed->ns_per_call, .has_call = 1};
        return;
    }
    fxl_text_add(&draft->subject, "%s event ", fxl_event_type_name(breach->type));
    add_name(&draft->subject, name);
    if (is_slice && breach->type == FXT_EVENT_ASYNC_BEGIN) {
        fxl_text_add(&draft->subject, " with id %" PRIu64, breach->tid_or_id);
    } else {
        fxl_text_add(&draft->subject, " on thread %" PRIu64 "/%" PRIu64, breach->pid,
                     breach->tid_or_id);
    }
    fxl_text_add(&draft->subject, " at %s", time_text(breach->time_ns).text);
}

static void report_breaches(const struct watch *watch, struct fxl_reporter *reporter,
                            enum expectation_rule rule, const struct fxl_observed *observed) {
    const struct breaches *breaches = rule == SLOW_SLICE ? &watch->slow : &watch->forbidden;
    for (size_t i = 0; i < breaches->kept_count; i++) {
        const struct breach *breach = &breaches->kept[i];
        const struct name *name = watch->names.items[breach->name];
        uint64_t offset = watch->has_offsets ? breach->offset : 0;
        struct fxl_draft *draft = fxl_report_begin(reporter, rule, offset, offset);
        if (draft != NULL) {
            describe(draft, name, breach, observed, rule == SLOW_SLICE);
            (rule == SLOW_SLICE ? word_slow : word_forbidden)(
                draft, name, breach, breaches_tally(breaches, breach->name));
            fxl_report_send(reporter);
        }
    }
    reporter->counts[rule] = breaches->count;
}

void watch_report(const struct watch *watch, const struct fxl_observed *observed) {
    const struct fxl_check *check = watch->check;
    const struct expectations *expectations = watch->names.expectations;
    uint64_t counts[EXPECTATION_RULE_COUNT] = {0};
    struct fxl_reporter reporter = {.rules = expectation_rules,
                                    .counts = counts,
                                    .on_finding = check->on_finding,
                                    .context = check->context,
                                    .max_per_rule = check->options.max_per_rule};
    for (size_t i = 0; i < expectations->count; i++) {
        bool unmet = expectations->items[i].rule == MISSING_EVENT && !watch->names.met[i];
        struct fxl_draft *draft = unmet ? fxl_report_begin(&reporter, MISSING_EVENT, 0, 0) : NULL;
        if (draft != NULL) {
            word_missing(draft, &watch->names, &expectations->items[i]);
            fxl_report_send(&reporter);
        }
    }
    reporter.draft.locator = observed->locator;
    report_breaches(watch, &reporter, FORBIDDEN_EVENT, observed);
    report_breaches(watch, &reporter, SLOW_SLICE, observed);
    for (size_t i = 0; i < EXPECTATION_RULE_COUNT; i++) {
        check->on_count(check->context, &expectation_rules[i], counts[i]);
    }
}
