/* A few seeded trials of each harm. tools/dev damage runs more, on longer traces. */
#include "common/tests/support/testing.h"
#include "damage/trial.h"

enum {
    TRIALS = 6,
    SOURCE_BYTES = 128 << 10
};

static struct subject subjects[MADE_SOURCES];
static struct trial trial;

static void stays_within_the_limits(void **state) {
    enum harm harm = (enum harm)((const struct harm_facts *)*state - harms);
    for (size_t i = 0; i < (size_t)TRIALS * MADE_SOURCES; i++) {
        struct result result;
        if (!trial_draw(&trial, &subjects[i % MADE_SOURCES], harm, i * HARMS + harm)) {
            skip();
        }
        if (!trial_run(&trial, &result)) {
            fail_msg("trial %zu stopped: %s", i, trial.failure);
        }
        if (is_past_limits(&result, trial.limits) || has_two_verdicts(&result)) {
            fail_msg("trial %zu, on %s: %zu lost, %zu invented, %zu hidden, %s", i,
                     made_source_names[i % MADE_SOURCES], result.score.records[FATE_LOST],
                     result.score.records[FATE_INVENTED], result.hidden,
                     has_two_verdicts(&result) ? "two verdicts" : "one verdict");
        }
    }
}

int main(void) {
    struct CMUnitTest tests[HARMS];
    for (size_t i = 0; i < HARMS; i++) {
        tests[i] = (struct CMUnitTest){.name = harms[i].name,
                                       .test_func = stays_within_the_limits,
                                       .initial_state = (void *)&harms[i]};
    }
    for (enum made_source kind = 0; kind < MADE_SOURCES; kind++) {
        source_make(&subjects[kind].source, kind, SOURCE_BYTES, 1);
    }
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    trial_free(&trial);
    for (enum made_source kind = 0; kind < MADE_SOURCES; kind++) {
        subject_free(&subjects[kind]);
    }
    return failures;
}
