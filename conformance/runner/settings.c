#include "runner/settings.h"

#include <inttypes.h>
#include <stdlib.h>

#include "common/options.h"
#include "common/system.h"

enum {
    MAX_JOBS = 128,
    MAX_RANDOM_CASES = 100000,
    MAX_TIMEOUT_SECONDS = 86400,
    DEFAULT_TIMEOUT_MS = 10000
};

enum option {
    OPTION_DECLARE,
    OPTION_EXIT_ONLY,
    OPTION_CASE,
    OPTION_SKIP,
    OPTION_LIST,
    OPTION_JOBS,
    OPTION_TIMEOUT,
    OPTION_KNOWN,
    OPTION_UPDATE_KNOWN,
    OPTION_TRACE,
    OPTION_RANDOM,
    OPTION_SEED,
    OPTION_EXPORT,
    OPTION_FORMAT,
    OPTION_OUTPUT,
    OPTION_VERBOSE,
    OPTION_HELP
};

static const struct option_spec specs[] = {
    [OPTION_DECLARE] = {"declare", "FILE", "what the library exposes, as JSON", 0},
    [OPTION_EXIT_ONLY] = {"exit-only", NULL, "grade a reader by its exit status alone", 0},
    [OPTION_CASE] = {"case", "PATTERN", "run this case, group or shell pattern; may be repeated",
                     0},
    [OPTION_SKIP] = {"skip", "PATTERN", "leave these out; may be repeated", 0},
    [OPTION_LIST] = {"list", NULL, "print the names of the cases, and run nothing", 0},
    [OPTION_JOBS] = {"jobs", "N", "cases at a time (default: one for each processor)", 'j'},
    [OPTION_TIMEOUT] = {"timeout", "SECONDS", "for each case (default: 10)", 0},
    [OPTION_KNOWN] = {"known-failures", "FILE", "these must fail, and no others", 0},
    [OPTION_UPDATE_KNOWN] = {"update-known-failures", NULL, "rewrite that file from this run", 0},
    [OPTION_TRACE] = {"trace", "FILE",
                      "grade a reader on these traces; more files or folders may follow", 0},
    [OPTION_RANDOM] = {"random", "N", "run N generated cases, and shrink those that fail", 0},
    [OPTION_SEED] = {"seed", "S", "for --random (default: 1)", 0},
    [OPTION_EXPORT] = {"export", "DIR", "save the cases; with a COMMAND, those that fail", 0},
    [OPTION_FORMAT] = {"format", "text|json|junit", "of the report (default: text)", 0},
    [OPTION_OUTPUT] = {"output", "FILE", "write the JSON or JUnit report here", 'o'},
    [OPTION_VERBOSE] = {"verbose", NULL, "show every case, and the records of each failure", 'v'},
    [OPTION_HELP] = {"help", NULL, "show this help", 'h'},
    {0},
};

static const char file_usage[] =
    "Usage: " PROGRAM " reader|writer [OPTION...] -- COMMAND...\n"
    "Runs COMMAND once for each case, with the case on standard input. {} stands for its "
    "path.\n"
    "A reader gets a trace and prints JSON Lines, as `fxttool dump -` does.\n"
    "A writer gets such lines and prints a trace.\n"
    "COMMAND exits with 0 when done, 1 to refuse, and 3 if the case is unsupported.\n\n";

static bool needs_files(size_t option) {
    return option == OPTION_EXIT_ONLY || option == OPTION_RANDOM || option == OPTION_SEED ||
           option == OPTION_EXPORT || option == OPTION_TRACE;
}

void write_run_help(FILE *stream, const struct settings *settings) {
    struct option_spec offered[COUNT_OF(specs)] = {0};
    for (size_t i = 0, count = 0; i < COUNT_OF(specs); i++) {
        if (!settings->live || !needs_files(i)) {
            offered[count++] = specs[i];
        }
    }
    fputs(settings->live ? settings->live->usage : file_usage, stream);
    options_write_help(stream, offered);
    fputs("\nExit status: 0 no failure, 1 a failure or nothing passed, 2 the run could not be "
          "made.\n",
          stream);
}

const char *side_name(enum side side) {
    if (side == LIVE_PROVIDERS) {
        return "provider";
    }
    return side == WRITERS ? "writer" : "reader";
}

const char *mode_name(const struct settings *settings) {
    return settings->exit_only ? "exit-only" : side_name(settings->side);
}

void add_word(struct pool *pool, struct words *words, const char *word) {
    words->items = pool_grow(pool, (void *)words->items, words->count, sizeof *words->items);
    words->items[words->count++] = word;
}

void add_option(struct pool *pool, struct words *words, const struct options *options) {
    add_word(pool, words, pool_format(pool, "--%s", options->current->name));
    if (options->current->value) {
        add_word(pool, words, options->value);
    }
}

static bool read_count(const struct options *options, uint64_t most, uint64_t *count) {
    if (!options_number(options, count)) {
        return false;
    }
    if (*count == 0 || *count > most) {
        usage_error(options->program, "--%s takes 1 to %" PRIu64 ", not %s", options->current->name,
                    most, options->value);
        return false;
    }
    return true;
}

static bool read_timeout(const struct options *options, uint64_t *ms) {
    char *end = NULL;
    double seconds = strtod(options->value, &end);
    if (*end != '\0' || !(seconds >= 0.001 && seconds <= MAX_TIMEOUT_SECONDS)) {
        usage_error(options->program, "--timeout takes 0.001 to %d seconds, not '%s'",
                    MAX_TIMEOUT_SECONDS, options->value);
        return false;
    }
    *ms = (uint64_t)(seconds * 1000);
    return true;
}

static bool read_format(const struct options *options, enum report_format *format) {
    int choice = options_choice(options);
    *format = choice < 0 ? FORMAT_TEXT : (enum report_format)choice;
    return choice >= 0;
}

static bool take_option(struct settings *settings, const struct options *options,
                        enum option option) {
    switch (option) {
    case OPTION_DECLARE:
        add_option(&settings->pool, &settings->for_rerun, options);
        return declaration_read(&settings->declaration, &settings->pool, options->value);
    case OPTION_EXIT_ONLY:
        add_option(&settings->pool, &settings->for_rerun, options);
        settings->exit_only = true;
        break;
    case OPTION_CASE:
    case OPTION_SKIP:
        add_word(&settings->pool, option == OPTION_CASE ? &settings->wanted : &settings->skipped,
                 options->value);
        break;
    case OPTION_LIST:
        settings->list = true;
        break;
    case OPTION_JOBS:
        return read_count(options, MAX_JOBS, &settings->jobs);
    case OPTION_TIMEOUT:
        add_option(&settings->pool, &settings->for_rerun, options);
        settings->timeout_given = true;
        return read_timeout(options, &settings->timeout_ms);
    case OPTION_KNOWN:
        settings->known_path = options->value;
        break;
    case OPTION_UPDATE_KNOWN:
        settings->update_known = true;
        break;
    case OPTION_TRACE:
        add_word(&settings->pool, &settings->traces, options->value);
        break;
    case OPTION_RANDOM:
        add_option(&settings->pool, &settings->for_rerun, options);
        return read_count(options, MAX_RANDOM_CASES, &settings->random_count);
    case OPTION_SEED:
        add_option(&settings->pool, &settings->for_rerun, options);
        return options_number(options, &settings->seed);
    case OPTION_EXPORT:
        settings->export_path = options->value;
        break;
    case OPTION_FORMAT:
        return read_format(options, &settings->format);
    case OPTION_OUTPUT:
        settings->output_path = options->value;
        break;
    case OPTION_VERBOSE:
        settings->verbose = true;
        break;
    case OPTION_HELP:
        settings->help = true;
        break;
    }
    return true;
}

static const char *contradiction(const struct settings *settings, bool seeded) {
    if (settings->exit_only && settings->side == WRITERS) {
        return "--exit-only is for readers";
    }
    if (settings->traces.count > 0 && settings->side == WRITERS) {
        return "--trace is for readers";
    }
    if (settings->traces.count > 0 && (settings->random_count > 0 || settings->export_path)) {
        return "--trace goes with neither --random nor --export";
    }
    if (settings->update_known && !settings->known_path) {
        return "--update-known-failures needs --known-failures FILE";
    }
    if (seeded && settings->random_count == 0) {
        return "--seed needs --random N";
    }
    if (settings->output_path && settings->format == FORMAT_TEXT) {
        return "--output needs --format json or --format junit";
    }
    if (settings->export_path && settings->export_path[0] == '\0') {
        return "--export needs the name of a folder";
    }
    if (!settings->command && !settings->list && !settings->export_path) {
        return "no adapter to run: end the line with -- COMMAND...";
    }
    return NULL;
}

bool settings_read(struct settings *settings, enum side side, char **argv) {
    *settings = (struct settings){.self = argv[0],
                                  .side = side,
                                  .jobs = processor_count(MAX_JOBS),
                                  .timeout_ms = DEFAULT_TIMEOUT_MS,
                                  .seed = 1};
    struct options options = {.program =
                                  pool_format(&settings->pool, PROGRAM " %s", side_name(side)),
                              .specs = specs,
                              .rest = argv + 2};
    bool seeded = false;
    int option = 0;
    while ((option = options_next(&options)) >= 0 ||
           (option == OPTIONS_OPERAND && !options.past_dashes && settings->traces.count > 0)) {
        option = option == OPTIONS_OPERAND ? OPTION_TRACE : option;
        if (side == LIVE_PROVIDERS && needs_files((size_t)option)) {
            usage_error(options.program, "--%s is not for providers", options.current->name);
            return false;
        }
        seeded = seeded || option == OPTION_SEED;
        if (!take_option(settings, &options, (enum option)option)) {
            return false;
        }
    }
    if (option == OPTIONS_ERROR) {
        return false;
    }
    if (option == OPTIONS_OPERAND && !options.past_dashes) {
        usage_error(options.program, "put -- before the command '%s'", options.value);
        return false;
    }
    settings->command = option == OPTIONS_OPERAND ? options.rest - 1 : NULL;
    const char *problem = settings->help ? NULL : contradiction(settings, seeded);
    if (problem) {
        usage_error(options.program, "%s", problem);
    }
    return !problem;
}
