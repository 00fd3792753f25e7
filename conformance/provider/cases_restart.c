/* What each disposition does with the records of an earlier run. */
#include "provider/cases.h"

static unsigned disposition(const struct trial *trial) {
    return (unsigned)trial->test->number;
}

static void run(struct trial *trial, unsigned with, uint64_t count) {
    start(trial, with);
    write_instants(trial, count);
    stop(trial);
}

static void starts_fresh(struct trial *trial) {
    prepare(trial, usual(trial));
    run(trial, disposition(trial), FEW);
    audit(trial, EXPECT_ALL);
}

static void restarts(struct trial *trial) {
    prepare(trial, usual(trial));
    run(trial, FXL_CLEAR_ENTIRE, FEW);
    for (int i = 0; i < 2; i++) {
        write_wish(trial, (struct wish){.count = FEW, .forbidden = "it came while stopped"});
        run(trial, disposition(trial), FEW);
        audit(trial, EXPECT_ALL);
    }
}

static void clears_full_buffer(struct trial *trial) {
    prepare(trial, usual(trial));
    run(trial, FXL_CLEAR_ENTIRE, MANY);
    run(trial, disposition(trial), FEW);
    audit(trial, EXPECT_ALL);
}

static void retains_drops(struct trial *trial) {
    prepare(trial, usual(trial));
    run(trial, FXL_CLEAR_ENTIRE, MANY);
    run(trial, FXL_RETAIN, FEW);
    audit(trial, EXPECT_OLDEST);
}

static void restarts_saves(struct trial *trial) {
    begin(trial, usual(trial));
    write_until_saves(trial, 3);
    stop(trial);
    start(trial, disposition(trial));
    /* A reply that found the provider stopped is ignored, and its half then stays unsaved. */
    if (disposition(trial) == FXL_RETAIN) {
        write_instants(trial, MANY);
    } else {
        write_until_saves(trial, 2);
    }
    stop(trial);
    audit(trial, EXPECT_COUNTED);
}

static void hides_stale_bytes(struct trial *trial) {
    prepare(trial, usual(trial));
    run(trial, FXL_CLEAR_ENTIRE, MANY);
    run(trial, disposition(trial), trial->session.mode == FXL_MODE_ONESHOT ? FEW : 0);
    archive_check_walk(trial);
}

#define FIRST "The first START of a trace may have any disposition."
#define RETAINS "After START 3, recording continues where it ended."
#define CLEARS "START 1 leaves no record and no drop of an earlier run."
#define KEEPS_DURABLE "START 2 leaves no event of an earlier run, and all that later ones refer to."
#define COUNTS_ANEW "After either clear, the count of saves starts at 0 again."
#define NOT_STALE "After a clear, a manager that walks the records meets none of an earlier run."

static const struct recipe recipes[] = {
    {"start/retain", ALL_MODES, PLAY(starts_fresh, FIRST), .number = FXL_RETAIN},
    {"start/clear-nondurable", ALL_MODES, PLAY(starts_fresh, FIRST),
     .number = FXL_CLEAR_NONDURABLE},
    {"restart/retain/few", ALL_MODES, PLAY(restarts, RETAINS), .number = FXL_RETAIN},
    {"restart/retain/drops", ONESHOT, PLAY(retains_drops, RETAINS)},
    {"restart/retain/saves", STREAMING, PLAY(restarts_saves, RETAINS), .number = FXL_RETAIN},
    {"restart/entire/few", ALL_MODES, PLAY(restarts, CLEARS), .number = FXL_CLEAR_ENTIRE},
    {"restart/entire/full", ALL_MODES, PLAY(clears_full_buffer, CLEARS),
     .number = FXL_CLEAR_ENTIRE},
    {"restart/entire/saves", STREAMING, PLAY(restarts_saves, COUNTS_ANEW),
     .number = FXL_CLEAR_ENTIRE},
    {"restart/entire/stale-bytes", ONESHOT | CIRCULAR, PLAY(hides_stale_bytes, NOT_STALE),
     .number = FXL_CLEAR_ENTIRE},
    {"restart/nondurable/few", ALL_MODES, PLAY(restarts, KEEPS_DURABLE),
     .number = FXL_CLEAR_NONDURABLE},
    {"restart/nondurable/full", ALL_MODES, PLAY(clears_full_buffer, KEEPS_DURABLE),
     .number = FXL_CLEAR_NONDURABLE},
    {"restart/nondurable/saves", STREAMING, PLAY(restarts_saves, COUNTS_ANEW),
     .number = FXL_CLEAR_NONDURABLE},
    {"restart/nondurable/stale-bytes", ONESHOT | CIRCULAR, PLAY(hides_stale_bytes, NOT_STALE),
     .number = FXL_CLEAR_NONDURABLE},
};

void add_restart_cases(struct catalog *catalog) {
    add_recipes(catalog, recipes, COUNT_OF(recipes));
}
