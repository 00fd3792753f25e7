#include "fuzz/judge.h"

#include <stdlib.h>
#include <string.h>

#include "core/utf8.h"
#include "runner/grading/meaning.h"
#include "runner/grading/traces.h"

static const struct family scenarios[] = {
    [GRADE_EXACT] = {WRITERS, GRADE_EXACT, NULL,
                     "A scenario that the format can hold keeps its meaning."},
    [GRADE_LIMIT] =
        {WRITERS, GRADE_LIMIT, NULL,
         "What a writer need not accept is refused, or leaves a sound trace with no wrong record."},
    [GRADE_SURVIVE] = {WRITERS, GRADE_SURVIVE, NULL,
                       "What the format forbids is refused, or leaves a trace without an error."}};

/* The reference parser's view of a writer's scenario, from the plainest trace that holds it. */
struct appraisal {
    const struct script *script;
    enum grading grading;
    enum loss *losses; /* for each item */
    size_t *ends;      /* of each item in its trace */
    size_t first;      /* the items of the trace that is being read */
    size_t count;
};

static void relax(struct appraisal *appraisal, enum grading grading) {
    appraisal->grading = grading > appraisal->grading ? grading : appraisal->grading;
}

static bool is_one_of(const char *rule, const char *const *rules) {
    while (*rules && strcmp(*rules, rule) != 0) {
        rules++;
    }
    return *rules != NULL;
}

static bool appraise_finding(void *context, const struct fxtlint_finding *finding) {
    static const char *const harmless[] = {"buffer-full", "overlapping-slices", NULL};
    static const char *const refusable[] = {"nul-in-string",         "unassigned-value",
                                            "long-string",           "undefined-module",
                                            "unmatched-begin",       "unmatched-end",
                                            "unmatched-async",       "unmatched-flow",
                                            "flow-outside-duration", NULL};
    struct appraisal *appraisal = context;
    const char *rule = finding->rule->id;
    if (is_one_of(rule, harmless)) {
        return true;
    }
    if (!is_one_of(rule, refusable)) {
        relax(appraisal, GRADE_SURVIVE);
        return false;
    }
    size_t at = appraisal->first;
    while (at + 1 < appraisal->count && appraisal->ends[at] <= finding->record) {
        at++;
    }
    bool may_shorten = strcmp(rule, "long-string") == 0 || appraisal->losses[at] == LOSS_PART;
    appraisal->losses[at] = may_shorten ? LOSS_PART : LOSS_RECORD;
    relax(appraisal, GRADE_LIMIT);
    return true;
}

static bool is_utf8(struct fxt_string text) {
    return fxl_utf8_valid_prefix((const uint8_t *)text.text, text.length) == text.length;
}

static bool holds_only_utf8(const struct fxt_record *record) {
    bool valid = is_utf8(record->category) && is_utf8(record->name);
    for (size_t i = 0; i < record->argument_count; i++) {
        const struct fxt_argument *argument = &record->arguments[i];
        valid = valid && is_utf8(argument->name) &&
                (argument->type != FXT_ARG_STRING || is_utf8(argument->as.string));
    }
    return valid;
}

/* Of the items from `first` up to the next new trace. */
static void appraise_trace(struct appraisal *appraisal, struct pool *pool) {
    const struct script *script = appraisal->script;
    struct fxt_text_buffer trace = {0};
    uint32_t provider = 0;
    size_t at = appraisal->first;
    encode_record(&(struct fxt_record){.kind = FXT_KIND_MAGIC}, false, &trace);
    for (; at < script->count && !script->items[at].new_trace; at++) {
        struct fxt_record record = inlined(pool, script->items[at].record);
        if (record.source.provider != provider && record.kind != FXT_KIND_PROVIDER_INFO) {
            encode_record(&(struct fxt_record){.kind = FXT_KIND_PROVIDER_SECTION,
                                               .as.provider.id = record.source.provider},
                          false, &trace);
        }
        provider = record.source.provider;
        if (!encode_record(&record, false, &trace)) {
            appraisal->losses[at] = LOSS_PART;
            relax(appraisal, record.kind == FXT_KIND_PROVIDER_INFO ? GRADE_SURVIVE : GRADE_LIMIT);
        }
        relax(appraisal, holds_only_utf8(&record) ? GRADE_EXACT : GRADE_SURVIVE);
        appraisal->ends[at] = trace.length;
    }
    appraisal->count = at;
    parse_trace(pool, buffer_bytes(&trace),
                &(struct listener){.on_finding = appraise_finding,
                                   .context = appraisal,
                                   .every_finding = true,
                                   .timeline = true});
    free(trace.data);
}

static struct appraisal appraise(const struct script *script, struct pool *pool) {
    struct appraisal appraisal = {.script = script,
                                  .losses = pool_take(pool, script->count * sizeof(enum loss)),
                                  .ends = pool_take(pool, script->count * sizeof(size_t))};
    for (; appraisal.first < script->count; appraisal.first = appraisal.count + 1) {
        appraise_trace(&appraisal, pool);
        /* A refusal there prints an earlier trace, whose records are not expected. */
        if (appraisal.count < script->count && appraisal.grading != GRADE_EXACT) {
            relax(&appraisal, GRADE_SURVIVE);
        }
    }
    return appraisal;
}

static enum grading build_for_writer(struct scenario *scenario, const struct script *script) {
    struct appraisal appraisal = appraise(script, &scenario->pool);
    for (size_t i = 0; i < script->count; i++) {
        const struct fxt_record *record = &script->items[i].record;
        size_t rows = scenario->row_count;
        if (script->items[i].new_trace) {
            put_new_trace(scenario);
            continue;
        }
        if (record->kind == FXT_KIND_PROVIDER_INFO) {
            scenario->about_settings = true;
        } else if (record->source.provider != scenario->provider) {
            switch_provider(scenario, record->source.provider);
        }
        put(scenario, *record);
        if (scenario->row_count > rows) {
            allow_loss(scenario, appraisal.losses[i]);
        }
        /* No time may be divided by a rate of 0. */
        if (scenario->ticks_per_second == 0) {
            scenario->ticks_per_second = FXT_DEFAULT_TICKS_PER_SECOND;
            scenario->row_count = rows;
        }
    }
    return appraisal.grading;
}

void judge_input(struct judged *judged, const struct settings *settings, struct fxt_bytes input) {
    *judged = (struct judged){.scenario = new_scenario(settings)};
    struct scenario *scenario = &judged->scenario;
    if (settings->side == WRITERS) {
        struct script script = {.side = WRITERS};
        judged->problem = read_script(&script, &scenario->pool, input);
        judged->test.family = &scenarios[build_for_writer(scenario, &script)];
    } else {
        const struct family *family = family_of_trace(input, &scenario->pool, &judged->problem);
        if (family) {
            judged->test = trace_case(family, input);
            family->build(scenario, &judged->test);
        }
    }
    judged->test.name = "fuzz";
}

static bool note_finding(void *context, const struct fxtlint_finding *finding) {
    struct profile *profile = context;
    const char *rule = finding->rule->id;
    if (finding->rule->severity == FXTLINT_ERROR) {
        profile->features |= FEATURE(strcmp(rule, "truncated") == 0 ? HAS_CUT : HAS_ERROR);
        profile->rule = *profile->rule ? profile->rule : rule;
    } else if (!keeps_meaning(rule)) {
        profile->features |= FEATURE(HAS_DOUBT);
    }
    return true;
}

struct profile profile_of(const struct settings *settings, struct fxt_bytes input) {
    struct pool pool = {0};
    struct script script = {.side = settings->side};
    read_script(&script, &pool, input);
    struct profile profile = {features_of_script(&script), ""};
    if (settings->side == READERS) {
        parse_trace(&pool, input,
                    &(struct listener){.on_finding = note_finding, .context = &profile});
    } else {
        enum grading grading = appraise(&script, &pool).grading;
        profile.features |=
            grading == GRADE_EXACT ? 0 : FEATURE(grading == GRADE_LIMIT ? HAS_DOUBT : HAS_ERROR);
    }
    pool_release(&pool);
    return profile;
}
