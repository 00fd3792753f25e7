/* What the command line asks of a run of cases. */
#ifndef CONFORM_SETTINGS_H
#define CONFORM_SETTINGS_H

#include <stdio.h>

#include "cases/catalog.h"
#include "common/options.h"

enum report_format {
    FORMAT_TEXT,
    FORMAT_JSON,
    FORMAT_JUNIT
};

struct words {
    const char **items;
    size_t count;
};

void add_word(struct pool *pool, struct words *words, const char *word);
/* Adds the current option in its long form, and its value. */
void add_option(struct pool *pool, struct words *words, const struct options *options);

struct settings;
struct result;

/* A side whose cases are conversations with the adapter, not files. */
struct live_side {
    const char *usage;
    void (*fill)(struct catalog *catalog);
    /* `folder` is the case's to make. Returns an errno, and what could not be run, if the case
     * could not be tried. */
    int (*play)(const struct settings *settings, const struct test_case *test, const char *folder,
                struct result *result, const char **culprit);
};

struct settings {
    struct pool pool;
    const char *self; /* how this program was named when it was started */
    enum side side;
    const struct live_side *live; /* or NULL */
    char **command;               /* ends with NULL; NULL itself if there is none */
    struct declaration declaration;
    struct words wanted;
    struct words skipped;
    struct words traces;
    struct words for_rerun; /* the options that decide a case's verdict */
    const char *known_path;
    const char *export_path;
    const char *output_path;
    enum report_format format;
    uint64_t jobs;
    uint64_t timeout_ms;
    uint64_t random_count;
    uint64_t seed;
    bool timeout_given;
    bool exit_only;
    bool update_known;
    bool list;
    bool verbose;
    bool help;
};

/* `argv` is the whole command line. Prints why if it fails; release the pool either way. */
bool settings_read(struct settings *settings, enum side side, char **argv);
void write_run_help(FILE *stream, const struct settings *settings);

static inline struct scenario new_scenario(const struct settings *settings) {
    return (struct scenario){.declaration = &settings->declaration,
                             .for_writer = settings->side == WRITERS};
}

const char *side_name(enum side side);
const char *mode_name(const struct settings *settings);

#endif
