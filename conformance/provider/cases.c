#include "provider/cases.h"

enum {
    BATCH = 200
};

void add_recipes(struct catalog *catalog, const struct recipe *recipes, size_t count) {
    static const char *const suffixes[] = {"-oneshot", "-circular", "-streaming"};
    for (const struct recipe *recipe = recipes; recipe < recipes + count; recipe++) {
        for (unsigned mode = 0; mode < COUNT_OF(suffixes); mode++) {
            if (recipe->modes & 1U << mode) {
                add_case(catalog,
                         CASE(recipe->script.family, .variant = mode, .number = recipe->number,
                              .text = recipe->text),
                         "%s%s", recipe->name, recipe->modes == 1U << mode ? "" : suffixes[mode]);
            }
        }
    }
}

void write_until_saves(struct trial *trial, uint32_t saves) {
    uint64_t written = 0;
    while (!trial->is_decided && trial->session.saves < saves) {
        write_instants(trial, BATCH);
        written += BATCH;
        /* Long after it was due, leave the processor to the provider's other threads. */
        trial_step(trial, "SAVE_BUFFER", written > (uint64_t)saves * MANY ? INT16_MAX : 0);
    }
    /* Whichever wait the time ran out in, this is what did not come. */
    if (trial->awaited && written > (uint64_t)saves * MANY) {
        trial->awaited = "SAVE_BUFFER";
    }
}

enum expectation after_many(const struct trial *trial) {
    static const enum expectation by_mode[] = {[FXL_MODE_ONESHOT] = EXPECT_OLDEST,
                                               [FXL_MODE_CIRCULAR] = EXPECT_NEWEST,
                                               [FXL_MODE_STREAMING] = EXPECT_COUNTED};
    return by_mode[trial->session.mode];
}
