#include "runner/grading/attempt.h"

#include <string.h>

#include "runner/files.h"
#include "runner/grading/traces.h"

enum {
    SHRINK_RUNS = 500,
    RUNS_PER_TIMEOUT = 50
};

struct attempt new_attempt(const struct settings *settings, struct pool *pool, const char *parent,
                           size_t number) {
    const char *folder = pool_format(pool, "%s/%zu", parent, number);
    return (struct attempt){.settings = settings,
                            .folder = folder,
                            .input_path = pool_format(pool, "%s/case-%zu.%s", folder, number,
                                                      settings->side == WRITERS ? "jsonl" : "fxt")};
}

static bool give_up(struct attempt *attempt, const char *action, const char *culprit, int error) {
    attempt->action = action;
    attempt->culprit = culprit;
    attempt->error = error;
    return false;
}

struct child_limits limits_for(const struct settings *settings, const struct test_case *test,
                               const struct scenario *scenario) {
    struct child_limits limits = {settings->timeout_ms, MAX_OUTPUT_BYTES};
    if (is_trace(test)) {
        limits.output_bytes += longest_answer(scenario);
        limits.ms +=
            settings->timeout_given ? 0 : (scenario->input.length >> 20) * EXTRA_MS_PER_MIB;
    }
    return limits;
}

bool attempt_scenario(struct attempt *attempt, const struct test_case *test,
                      struct scenario *scenario, struct result *result) {
    const struct settings *settings = attempt->settings;
    const char *reason = why_unsupported(settings, test, scenario);
    result->input_bytes = scenario->input.length;
    if (reason) {
        result->verdict = VERDICT_UNSUPPORTED;
        result->message = pool_format(&result->pool, "%s", reason);
        return true;
    }
    int error = put_file(attempt->input_path, &scenario->input);
    if (error) {
        return give_up(attempt, "write", attempt->input_path, error);
    }
    struct child child =
        child_run(settings->command, attempt->input_path, limits_for(settings, test, scenario));
    remove_folder(attempt->folder);
    if (child.end != CHILD_NOT_RUN) {
        grade(result, settings, test, scenario, &child);
    }
    child_release(&child);
    return child.end != CHILD_NOT_RUN || give_up(attempt, "run", settings->command[0], child.code);
}

/* The smallest failure so far. */
struct smallest {
    struct attempt *attempt;
    const struct test_case *test;
    struct scenario *scenario;
    struct result *result;
    int runs_left;
};

static bool still_fails(void *context, const struct plan *plan) {
    struct smallest *smallest = context;
    if (smallest->runs_left <= 0 || smallest->attempt->error) {
        return false;
    }
    struct scenario scenario = new_scenario(smallest->attempt->settings);
    struct result result = {0};
    put_plan(&scenario, plan);
    bool fails = attempt_scenario(smallest->attempt, smallest->test, &scenario, &result) &&
                 result.verdict == VERDICT_FAIL;
    bool alike = fails && strcmp(result.symptom.key, smallest->result->symptom.key) == 0;
    smallest->runs_left -= fails && is_slow_kind(result.symptom.kind) ? RUNS_PER_TIMEOUT : 1;
    scenario_release(alike ? smallest->scenario : &scenario);
    pool_release(alike ? &smallest->result->pool : &result.pool);
    if (alike) {
        *smallest->scenario = scenario;
        *smallest->result = result;
    }
    return alike;
}

bool shrink_failure(struct attempt *attempt, const struct test_case *test, struct plan *plan,
                    struct scenario *owner, struct scenario *scenario, struct result *result) {
    shrink_plan(plan, owner, still_fails,
                &(struct smallest){attempt, test, scenario, result, SHRINK_RUNS});
    return !attempt->error;
}
