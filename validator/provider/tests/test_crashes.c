/* Holds the plan and the walk against a model of Fuchsia's provider, stopped or killed. */
#include <stdlib.h>

#include "engine.h"
#include "support/check.h"

struct score {
    size_t finished;
    size_t lost;
    size_t false_records; /* stale, or inside another */
    size_t torn;          /* kept, though only the header was stored */
    size_t misordered;
    size_t skips;
};

struct trial {
    struct engine engine;
    bool kept[ENGINE_BYTES / 8];
    bool reached_active_half;
    struct score *score;
};

static bool on_records(void *context, uint64_t offset, const uint8_t *bytes, size_t length,
                       uint64_t count) {
    struct trial *trial = context;
    const struct engine *engine = &trial->engine;
    size_t at = (size_t)offset / 8;
    assert_memory_equal(bytes, &engine->words[at], length);
    for (uint64_t i = 0; i < count; i++) {
        trial->kept[at] = true;
        trial->score->false_records += engine->fates[at] <= FATE_TAKEN;
        trial->score->torn += engine->fates[at] == FATE_TORN;
        at += (size_t)fxt_field_get(engine->words[at], FXT_F_RECORD_SIZE);
    }
    assert_int_equal(at * 8, offset + length);
    bool active = offset - fxl_half_start(&engine->header, engine->wraps) <
                  engine->header.rolling_buffer_size;
    trial->score->misordered += trial->reached_active_half && !active;
    trial->reached_active_half |= active;
    return true;
}

static bool on_skip(void *context, const struct fxl_skip *skip) {
    assert_int_equal(skip->cause, FXL_SKIP_UNFINISHED);
    ((struct trial *)context)->score->skips++;
    return true;
}

static void read_back(struct trial *trial, struct fxl_walker *walker) {
    struct fxl_buffer buffer = engine_buffer(&trial->engine);
    struct fxl_buffer_head head;
    struct fxl_plan plan;
    assert_true(fxl_read_head(&buffer, &head) && head.valid && !head.chunked);
    assert_true(fxl_plan_buffer(walker, &buffer, &head, &plan));
    for (size_t i = 0; i < FXL_MAX_REGIONS; i++) {
        assert_int_equal(fxl_walk(walker, &buffer, &head, &plan.regions[i],
                                  &(struct fxl_visitor){on_records, on_skip, trial}),
                         FXL_WALKED);
    }
    for (size_t i = 0; i < COUNT_OF(trial->kept); i++) {
        bool finished = trial->engine.fates[i] == FATE_FINISHED;
        trial->score->finished += finished;
        trial->score->lost += finished && !trial->kept[i];
    }
}

static size_t trial_count(void) {
    return getenv("FXTLINT_ALL_TRIALS") ? 5000 : 500;
}

static struct score run_trials(enum fxl_buffer_mode mode, bool restarts, bool stops) {
    static struct trial trial;
    struct fxl_walker *walker = fxl_walker_new();
    struct score score = {0};
    size_t most_steps = mode == FXL_MODE_ONESHOT ? 2000 : 5000;
    assert_non_null(walker);
    for (size_t seed = 0; seed < trial_count(); seed++) {
        trial = (struct trial){.engine.seed = seed, .score = &score};
        struct engine *engine = &trial.engine;
        engine_start(engine, mode);
        if (restarts) {
            engine_run(engine, random_below(&engine->seed, most_steps));
            engine_stop(engine);
            engine_start(engine, mode);
        }
        engine_run(engine, 100 + random_below(&engine->seed, most_steps));
        if (stops) {
            engine_stop(engine);
        }
        read_back(&trial, walker);
    }
    fxl_walker_free(walker);
    print_message("mode %d%s: %zu finished, %zu lost, %zu false, %zu torn\n", mode,
                  restarts ? ", restarted" : "", score.finished, score.lost, score.false_records,
                  score.torn);
    return score;
}

static void a_stopped_buffer_gives_exactly_its_records(void **state) {
    (void)state;
    for (int mode = FXL_MODE_ONESHOT; mode <= FXL_MODE_STREAMING; mode++) {
        for (int restarts = 0; restarts < 2; restarts++) {
            struct score score = run_trials((enum fxl_buffer_mode)mode, restarts, true);
            assert_int_equal(score.lost + score.false_records + score.skips + score.misordered, 0);
        }
    }
}

/* In memory that was used before, a few mixtures of fresh and stale words cannot be told. */
static void a_crash_keeps_the_finished_records(void **state) {
    (void)state;
    for (int mode = FXL_MODE_ONESHOT; mode <= FXL_MODE_STREAMING; mode++) {
        for (int restarts = 0; restarts < 2; restarts++) {
            struct score score = run_trials((enum fxl_buffer_mode)mode, restarts, false);
            bool never_reused = mode == FXL_MODE_ONESHOT && !restarts;
            assert_true(score.skips != 0 && score.misordered == 0);
            assert_in_range(score.lost, 0, never_reused ? 0 : score.finished / 5000);
            assert_in_range(score.false_records + score.torn, 0,
                            never_reused ? 0 : score.finished / 1000);
        }
    }
}

/* A small number that is left from the run before reads as a record without a time. */
static void a_stale_number_after_a_stop_is_no_record(void **state) {
    (void)state;
    static struct trial trial;
    struct score score = {0};
    struct engine *engine = &trial.engine;
    struct fxl_walker *walker = fxl_walker_new();
    assert_non_null(walker);
    trial.score = &score;
    for (size_t steps = 2000; steps >= 200; steps /= 10) {
        engine_start(engine, FXL_MODE_ONESHOT);
        engine_run(engine, steps);
        engine_stop(engine);
    }
    engine->words[(sizeof engine->header + engine->used) / 8] =
        FXT_RECORD_USERSPACE_OBJECT | 3 << 4;
    read_back(&trial, walker);
    fxl_walker_free(walker);
    assert_true(score.finished != 0);
    assert_int_equal(score.lost + score.false_records + score.skips, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stopped_buffer_gives_exactly_its_records),
        cmocka_unit_test(a_stale_number_after_a_stop_is_no_record),
        cmocka_unit_test(a_crash_keeps_the_finished_records),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
