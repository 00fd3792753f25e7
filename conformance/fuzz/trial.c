#include "fuzz/trial.h"

#include <string.h>

#include "common/system.h"
#include "core/utf8.h"
#include "runner/grading/traces.h"

enum {
    LEAST_PATIENCE_MS = 250,
    PATIENCE_FACTOR = 8,
    SMALL_INPUT_BYTES = 64 << 10
};

void tester_start(struct tester *tester, const struct settings *settings, struct pool *pool,
                  const char *folder, size_t number) {
    *tester = (struct tester){.settings = *settings, .timeout_ms = settings->timeout_ms};
    tester->attempt = new_attempt(&tester->settings, pool, folder, number);
    tester->long_lived =
        new_long_lived(pool, settings->command, pool_format(pool, "%s/long-%zu", folder, number),
                       settings->side == WRITERS ? "jsonl" : "fxt");
}

/* A hang would otherwise cost the whole timeout at each step of shrinking. */
static uint64_t patience(const struct tester *tester, size_t bytes) {
    uint64_t ms =
        (LEAST_PATIENCE_MS + PATIENCE_FACTOR * tester->usual_ms) * (1 + bytes / SMALL_INPUT_BYTES);
    return tester->usual_ms > 0 && ms < tester->timeout_ms ? ms : tester->timeout_ms;
}

static bool try_long_lived(struct tester *tester, struct judged *judged, struct result *result) {
    const struct settings *settings = &tester->settings;
    struct scenario *scenario = &judged->scenario;
    struct child child;
    if (why_unsupported(settings, &judged->test, scenario)) {
        return false;
    }
    struct child_limits limits = limits_for(settings, &judged->test, scenario);
    if (!long_lived_run(&tester->long_lived, &scenario->input, limits, &child)) {
        return false;
    }
    grade(result, settings, &judged->test, scenario, &child);
    child_release(&child);
    return true;
}

/* Sorting or rebasing moves a difference away from the doubtful record that caused it. */
static bool is_left_open(const struct judged *judged, const struct result *result) {
    const struct declaration *declaration = judged->scenario.declaration;
    return result->verdict == VERDICT_FAIL && result->symptom.kind == FAILURE_WRONG &&
           (declaration->any_order || declaration->paired || declaration->rebased) &&
           first_doubt(&judged->scenario);
}

/* A key is stored as JSON, and must equal itself in the next run. */
static const char *as_utf8(struct pool *pool, const char *key) {
    size_t length = strlen(key);
    char *text = pool_copy(pool, key, length);
    fxl_replace_bad_utf8(text, length);
    return text;
}

struct result try_input(struct tester *tester, struct fxt_bytes input, enum manner manner,
                        bool *graded) {
    struct result result = {.verdict = VERDICT_UNSUPPORTED};
    struct judged judged;
    judge_input(&judged, &tester->settings, input);
    tester->settings.timeout_ms =
        manner == QUICKLY ? patience(tester, input.length) : tester->timeout_ms;
    /* limits_for does this for a trace. */
    if (tester->settings.side == WRITERS && !tester->settings.timeout_given) {
        tester->settings.timeout_ms += (input.length >> 20) * EXTRA_MS_PER_MIB;
    }
    uint64_t start_ms = now_ms();
    if (judged.problem) {
        result.message = pool_format(&result.pool, "%s", judged.problem);
    } else if (!(manner == QUICKLY && tester->is_long_lived &&
                 try_long_lived(tester, &judged, &result))) {
        attempt_scenario(&tester->attempt, &judged.test, &judged.scenario, &result);
    }
    if (result.verdict == VERDICT_PASS && manner == QUICKLY && input.length < SMALL_INPUT_BYTES) {
        uint64_t ms = now_ms() - start_ms + 1;
        uint64_t faded = tester->usual_ms - (tester->usual_ms + 15) / 16;
        tester->usual_ms = ms > faded ? ms : faded;
    }
    if (result.symptom.key) {
        result.symptom.key = as_utf8(&result.pool, result.symptom.key);
    }
    result.verdict = is_left_open(&judged, &result) ? VERDICT_OBSERVED : result.verdict;
    result.requirement = judged.problem ? "" : judged.test.family->requirement;
    result.message = result.message ? result.message : "";
    result.input_bytes = input.length;
    if (graded) {
        *graded = !judged.problem && judged.test.family->grading == GRADE_EXACT;
    }
    scenario_release(&judged.scenario);
    return result;
}

const char *key_of(const struct result *result) {
    const char *key = result->symptom.key;
    const char *record = result->symptom.field ? strstr(key, " record: ") : NULL;
    const char *argument = result->symptom.field ? strstr(key, " argument: missing") : NULL;
    return record ? record + 1 : argument ? argument + 1 : key;
}
