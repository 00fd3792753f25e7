/* A few seeded trials of each harm. tools/dev damage runs more, on longer traces. */
#include "common/tests/support/files.h"
#include "common/tests/support/testing.h"
#include "core/array.h"
#include "damage/group.h"

enum {
    TRIALS = 6,
    SOURCE_BYTES = 128 << 10
};

static struct subject subjects[MADE_SOURCES];
static struct trial trial;

static void expect_within_limits(struct subject *subject, const char *name, enum harm harm,
                                 size_t number) {
    struct result result;
    if (!trial_draw(&trial, subject, harm, number * HARMS + harm)) {
        skip();
    }
    if (!trial_run(&trial, &result)) {
        fail_msg("trial %zu stopped: %s", number, trial.failure);
    }
    if (is_past_limits(&result, trial.limits) || has_two_verdicts(&result)) {
        fail_msg("trial %zu of %s, on %s: %zu lost, %zu invented, %zu hidden, %s", number,
                 harms[harm].name, name, result.score.records[FATE_LOST],
                 result.score.records[FATE_INVENTED], result.hidden,
                 has_two_verdicts(&result) ? "two verdicts" : "one verdict");
    }
}

static void stays_within_the_limits(void **state) {
    enum harm harm = (enum harm)((const struct harm_facts *)*state - harms);
    for (size_t i = 0; i < (size_t)TRIALS * MADE_SOURCES; i++) {
        expect_within_limits(&subjects[i % MADE_SOURCES], made_source_names[i % MADE_SOURCES], harm,
                             i);
    }
}

static void a_damaged_block_of_a_sample_stays_within_the_limits(void **state) {
    static const char *const names[] = {"fxt/fuchsia2021-example_benchmark.fxt",
                                        "fxt/magictrace-c-hello-world.fxt.gz"};
    (void)state;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct group group;
        assert_true(group_load(&group, "test", sample_path(names[i]), 0, 0));
        for (size_t number = 0; number < (size_t)TRIALS * HARM_SWAPPED; number++) {
            expect_within_limits(&group.members[0].subject, names[i],
                                 (enum harm)(number % HARM_SWAPPED), number);
        }
        group_free(&group);
    }
}

int main(void) {
    struct CMUnitTest tests[HARMS + 1] = {
        [HARMS] = cmocka_unit_test(a_damaged_block_of_a_sample_stays_within_the_limits)};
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
