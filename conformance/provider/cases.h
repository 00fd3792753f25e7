/* The provider cases. A name never changes once it is released. */
#ifndef CONFORM_PROVIDER_CASES_H
#define CONFORM_PROVIDER_CASES_H

#include "provider/adapter.h"
#include "provider/archive.h"
#include "provider/audit.h"
#include "provider/channel.h"
#include "provider/fifo.h"

enum {
    LEAST_EVENT_BYTES = 32,
    /* So many overflow the usual buffer twice, and so few fit in it whatever their encoding. */
    MANY = 2 * USUAL_BUFFER_BYTES / LEAST_EVENT_BYTES,
    FEW = 10,
    ROOMY_BUFFER_BYTES = 1 << 20
};

enum modes {
    ONESHOT = 1 << FXL_MODE_ONESHOT,
    CIRCULAR = 1 << FXL_MODE_CIRCULAR,
    STREAMING = 1 << FXL_MODE_STREAMING,
    ALL_MODES = ONESHOT | CIRCULAR | STREAMING
};

/* With several modes, it is a case for each, named NAME-MODE. */
struct recipe {
    const char *name;
    unsigned modes;
    struct script script;
    uint64_t number;
    const char *text;
};

#define PLAY(function, requirement) \
    .script = {{LIVE_PROVIDERS, GRADE_EXACT, NULL, requirement}, function}
/* Doing nothing passes these, so they do not make a run count. */
#define SURVIVE(function, requirement) \
    .script = {{LIVE_PROVIDERS, GRADE_SURVIVE, NULL, requirement}, function}

void add_recipes(struct catalog *catalog, const struct recipe *recipes, size_t count);

/* The usual buffer, in the case's mode. */
static inline struct offer usual(const struct trial *trial) {
    return (struct offer){.mode = trial->test->variant};
}

/* Writes in small batches until the provider has offered this many halves since the last clear. */
void write_until_saves(struct trial *trial, uint32_t saves);

/* What a buffer of the case's mode must hold after MANY events. */
enum expectation after_many(const struct trial *trial);

void add_session_cases(struct catalog *catalog);
void add_buffer_cases(struct catalog *catalog);
void add_restart_cases(struct catalog *catalog);
void add_name_cases(struct catalog *catalog);

#endif
