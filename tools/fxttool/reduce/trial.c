/* Decides whether a candidate still shows the failure, and not a new one that the cuts have made.
 */
#include <inttypes.h>
#include <string.h>

#include "common/system.h"
#include "core/map.h"
#include "fxttool/reduce/reduce.h"
#include "readers/fxt.h"
#include "runner/grading/symptom.h"

enum {
    /* The finding that is kept starts as its rule's first, but cuts can make others before it. */
    FINDINGS_LOOKED_AT = 4096
};

struct findings {
    const struct fxtlint_rule *rule;
    size_t anchor; /* NO_ANCHOR takes the rule's first finding */
    bool found;
    uint64_t hint;
    uint64_t counts[RULE_COUNT];
    struct fxl_text failure;
};

/* Its numbers and quotations change with the cuts, so they are left out. */
static uint64_t hash_hint(const char *hint) {
    struct pool pool = {0};
    const char *words = without_particulars(&pool, hint);
    uint64_t hash = fxl_mix_bytes(0, words, strlen(words), FXL_FIXED_MULTIPLIER);
    pool_release(&pool);
    return hash;
}

static bool take_finding(void *context, const struct fxtlint_finding *finding) {
    struct findings *findings = context;
    if (finding->rule == findings->rule && !findings->found &&
        (findings->anchor == NO_ANCHOR || findings->anchor == finding->record)) {
        findings->found = true;
        findings->hint = finding->hint ? hash_hint(finding->hint) : 0;
        findings->anchor = (size_t)finding->record;
    }
    return true;
}

static void take_count(void *context, const struct fxtlint_rule *rule, uint64_t count) {
    for (size_t i = 0; i < RULE_COUNT; i++) {
        ((struct findings *)context)->counts[i] += rule == &fxl_rules[i] ? count : 0;
    }
}

static fxl_rule_set targets_for(const struct fxtlint_rule *rule) {
    for (unsigned i = 0; i < TARGET_RULE_COUNT; i++) {
        if (rule == &fxl_target_rules[i]) {
            return i == TARGET_INCOMPLETE ? FXL_RULE_RANGE(0, TARGET_RULE_COUNT - 1)
                                          : FXL_RULE_BIT(i);
        }
    }
    return 0;
}

static struct findings check_trace(const struct reduction *reduction, struct trace *trace) {
    const struct fxtlint_rule *rule = reduction->rule;
    struct findings findings = {.rule = rule, .anchor = trace->anchor};
    fxl_rule_set targets = targets_for(rule);
    struct fxl_check check = {
        .options = {.notes = true,
                    .max_per_rule = rule ? FINDINGS_LOOKED_AT : 1,
                    .timeline = rule && rule->severity == FXTLINT_WARNING && !targets,
                    .table_memory = reduction->table_memory,
                    .timeline_memory = reduction->timeline_memory,
                    .accept_path = true,
                    .targets = targets,
                    .perfetto_release = reduction->perfetto_release},
        .on_finding = take_finding,
        .on_count = take_count,
        .context = &findings};
    fxl_check_records(&check, trace_feed, trace, (struct fxl_locator){0});
    findings.failure = check.failure;
    return findings;
}

/* An error, or a missing definition that the format lets pass. */
static bool adds_fault(const struct reduction *reduction, const uint64_t *counts) {
    for (size_t i = 0; i < RULE_COUNT; i++) {
        bool is_fault = fxl_rules[i].severity == FXTLINT_ERROR || i == RULE_LOST_DEFINITION ||
                        i == RULE_UNDEFINED_MODULE;
        if (is_fault && counts[i] > reduction->counts[i]) {
            return true;
        }
    }
    return false;
}

static bool still_fails(struct reduction *reduction, const struct trace *trace,
                        const struct findings *findings) {
    if (reduction->rule) {
        return findings->found;
    }
    enum verdict verdict = program_judge(&reduction->program, reduction->job, trace);
    reduction->failed |= verdict == VERDICT_TROUBLE;
    return verdict == VERDICT_SAME;
}

static bool frame_best(struct reduction *reduction, const struct findings *findings) {
    memcpy(reduction->counts, findings->counts, sizeof reduction->counts);
    reduction->hint_changed = reduction->first_hint != 0 && findings->hint != reduction->first_hint;
    const char *problem =
        trace_frame(&reduction->best, reduction->table_memory, &reduction->budget);
    if (problem && reduction->budget.exceeded) {
        return trial_no_memory(reduction);
    }
    if (problem) {
        job_complain(reduction->job, "%s", problem);
        reduction->failed = true;
    }
    return !problem;
}

bool trial_first(struct reduction *reduction) {
    struct trace *input = &reduction->best;
    struct findings findings = check_trace(reduction, input);
    /* The oldest release fails on all that a later one does. */
    if (!findings.found && targets_for(reduction->rule) & FXL_PERFETTO_RULES) {
        reduction->perfetto_release = FXL_PERFETTO_OLDEST;
        findings = check_trace(reduction, input);
    }
    if (findings.failure.length > 0) {
        job_complain(reduction->job, "%s", findings.failure.data);
        return false;
    }
    if (!still_fails(reduction, input, &findings)) {
        if (reduction->rule) {
            job_complain(reduction->job, "it has no finding of the rule %s", reduction->rule->id);
        }
        return false;
    }
    reduction->first_hint = findings.hint;
    input->anchor = findings.anchor < input->length ? findings.anchor : NO_ANCHOR;
    return frame_best(reduction, &findings);
}

void trial_start_clock(struct reduction *reduction) {
    reduction->deadline_ms = now_ms() + reduction->seconds * 1000;
    reduction->out_of_time = false;
}

bool trial_no_memory(struct reduction *reduction) {
    reduction->failed = true;
    job_no_memory(reduction->job, &reduction->budget, "reducing it", "");
    return false;
}

bool trial_begin(struct reduction *reduction, struct trace *candidate, size_t length) {
    reduction->out_of_time |= now_ms() >= reduction->deadline_ms;
    if (!goes_on(reduction) || length == 0) {
        return false;
    }
    progress_say(&reduction->job->progress, "trial %" PRIu64 "  %zu records, %zu bytes",
                 reduction->trials + 1, reduction->best.records, reduction->best.length);
    *candidate = (struct trace){.bytes = fxl_allocate(&reduction->budget, length),
                                .length = length,
                                .anchor = reduction->best.anchor};
    return candidate->bytes || trial_no_memory(reduction);
}

bool trial_end(struct reduction *reduction, struct trace *candidate) {
    reduction->trials++;
    struct findings findings = check_trace(reduction, candidate);
    if (findings.failure.length > 0 || adds_fault(reduction, findings.counts) ||
        !still_fails(reduction, candidate, &findings)) {
        trace_free(candidate, &reduction->budget);
        return false;
    }
    reduction->kept_trials++;
    trace_free(&reduction->best, &reduction->budget);
    reduction->best = *candidate;
    return frame_best(reduction, &findings);
}
