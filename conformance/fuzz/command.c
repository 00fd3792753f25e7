#include "fuzz/command.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "common/help.h"
#include "common/output.h"
#include "core/random.h"
#include "fuzz/campaign.h"
#include "runner/files.h"
#include "runner/grading/traces.h"
#include "runner/reports/report.h"
#include "runner/trace_files.h"

#define COMMAND PROGRAM " fuzz"

enum {
    DEFAULT_MS = 60000,
    MAX_SECONDS = 366 * 86400
};

enum option {
    OPTION_TIME,
    OPTION_RUNS,
    OPTION_DATA,
    OPTION_ACCEPT,
    OPTION_REPLAY,
    OPTION_SEED,
    OPTION_FIRST,
    OPTION_FRESH,
    OPTION_HELP /* those after it are the runner's */
};

static const struct option_spec specs[] = {
    [OPTION_TIME] = {"time", "SECONDS",
                     "stop after this long; 0 is until interrupted (default: 60)", 0},
    [OPTION_RUNS] = {"runs", "N", "stop after N inputs", 0},
    [OPTION_DATA] = {"data", "DIR", "keep causes and their inputs here, from run to run", 0},
    [OPTION_ACCEPT] = {"accept", "ID",
                       "accept this cause in DIR, or all, and run nothing; may be repeated", 0},
    [OPTION_REPLAY] = {"replay", "FILE", "try this saved input alone", 0},
    [OPTION_SEED] = {"seed", "S", "of the inputs (default: a new one)", 0},
    [OPTION_FIRST] = {"stop-at-first", NULL, "stop at the first new cause", 0},
    [OPTION_FRESH] = {"fresh", NULL, "start a process for each input, even of a long-lived adapter",
                      0},
    [OPTION_HELP] = {"help", NULL, "show this help", 'h'},
    {"declare", "FILE", "what the library exposes, as JSON", 0},
    {"exit-only", NULL, "grade a reader by its exit status alone", 0},
    {"trace", "FILE", "also mutate and damage this trace, or those in this folder; may be repeated",
     0},
    {"jobs", "N", "inputs at a time (default: one for each processor)", 'j'},
    {"timeout", "SECONDS", "for each input (default: 10)", 0},
    {"format", "text|json|junit", "of the report (default: text)", 0},
    {"output", "FILE", "write the JSON or JUnit report here", 'o'},
    {"verbose", NULL, "show accepted causes in full, and every symptom", 'v'},
    {0},
};

struct request {
    struct pool pool;
    struct campaign campaign;
    struct words for_runner; /* a command line of `fxtconform reader|writer` */
    struct words accepted;
    const char *side;
    const char *data;
    const char *replay_path;
    bool timed;
    bool seeded;
    bool help;
};

static void write_help(FILE *stream) {
    fputs("Usage: " COMMAND " reader|writer [OPTION...] -- COMMAND...\n"
          "Gives COMMAND, an adapter as for `" PROGRAM
          " reader|writer`, new inputs until the time is up.\n"
          "Each failure is shrunk, grouped by its cause, and saved with a command that reruns "
          "it.\n\n",
          stream);
    options_write_help(stream, specs);
    fputs("\nExit status: 0 no open cause, 1 an open cause or nothing passed, 2 the run could not "
          "be made.\n",
          stream);
}

static bool read_time(const struct options *options, uint64_t *ms) {
    char *end = NULL;
    double seconds = strtod(options->value, &end);
    if (end == options->value || *end != '\0' || !(seconds >= 0 && seconds <= MAX_SECONDS)) {
        return options_refuse(options, "a number of seconds, up to a year");
    }
    *ms = (uint64_t)(seconds * 1000);
    *ms += *ms == 0 && seconds > 0;
    return true;
}

static bool take_option(struct request *request, const struct options *options, int option) {
    struct campaign *campaign = &request->campaign;
    switch (option) {
    case OPTION_TIME:
        request->timed = true;
        return read_time(options, &campaign->most_ms);
    case OPTION_RUNS:
        return options_number(options, &campaign->most_inputs) &&
               (campaign->most_inputs > 0 || options_refuse(options, "1 or more"));
    case OPTION_DATA:
        request->data = options->value;
        return *options->value || options_refuse(options, "the name of a folder");
    case OPTION_ACCEPT:
        add_word(&request->pool, &request->accepted, options->value);
        break;
    case OPTION_REPLAY:
        request->replay_path = options->value;
        break;
    case OPTION_SEED:
        request->seeded = true;
        return options_number(options, &campaign->seed);
    case OPTION_FIRST:
        campaign->stops_at_first = true;
        break;
    case OPTION_FRESH:
        campaign->fresh_only = true;
        break;
    case OPTION_HELP:
        request->help = true;
        break;
    default:
        add_option(&request->pool, &request->for_runner, options);
    }
    return true;
}

static const char *contradiction(const struct request *request, bool has_command) {
    if (!request->side ||
        (strcmp(request->side, "reader") != 0 && strcmp(request->side, "writer") != 0)) {
        return "say what to fuzz: reader or writer";
    }
    if (request->accepted.count > 0) {
        return request->data ? NULL : "--accept needs --data DIR";
    }
    return has_command ? NULL : "no adapter to run: end the line with -- COMMAND...";
}

static bool read_request(struct request *request, char **argv) {
    struct options options = {.program = COMMAND, .specs = specs, .rest = argv + 2};
    struct words *line = &request->for_runner;
    add_word(&request->pool, line, argv[0]);
    add_word(&request->pool, line, argv[1]);
    int option = 0;
    while ((option = options_next(&options)) >= 0 ||
           (option == OPTIONS_OPERAND && !options.past_dashes)) {
        if (option == OPTIONS_OPERAND && request->side) {
            usage_error(COMMAND, "put -- before the command '%s'", options.value);
            return false;
        }
        if (option == OPTIONS_OPERAND) {
            request->side = options.value;
        } else if (!take_option(request, &options, option)) {
            return false;
        }
    }
    if (option == OPTIONS_ERROR || request->help) {
        return option != OPTIONS_ERROR;
    }
    const char *problem = contradiction(request, option == OPTIONS_OPERAND);
    if (problem) {
        usage_error(COMMAND, "%s", problem);
        return false;
    }
    /* The runner takes a line without a command only if that lists cases. */
    add_word(&request->pool, line, option == OPTIONS_OPERAND ? "--" : "--list");
    for (char **word = options.rest - 1; option == OPTIONS_OPERAND && *word; word++) {
        add_word(&request->pool, line, *word);
    }
    add_word(&request->pool, line, NULL);
    return settings_read(&request->campaign.settings, *request->side == 'w' ? WRITERS : READERS,
                         (char **)line->items);
}

static enum exit_status accept_causes(struct request *request, FILE *stream) {
    const struct ledger *ledger = &request->campaign.ledger;
    for (size_t i = 0; i < request->accepted.count; i++) {
        const char *id = request->accepted.items[i];
        bool all = strcmp(id, "all") == 0;
        bool found = all && ledger->count > 0;
        for (size_t at = 0; at < ledger->count; at++) {
            struct fuzz_cause *cause = ledger->causes[at];
            if (all ? cause->state == CAUSE_OPEN : strcmp(cause->id, id) == 0) {
                found = true;
                cause->state = CAUSE_ACCEPTED;
                if (!store_cause(&request->campaign.store, cause, NULL)) {
                    return STATUS_TROUBLE;
                }
                fprintf(stream, "accepted %s\n", cause->id);
            }
        }
        if (!found) {
            complain(PROGRAM, "%s has no cause '%s'", request->campaign.store.folder, id);
            return STATUS_TROUBLE;
        }
    }
    return STATUS_CLEAN;
}

static enum exit_status replay(struct request *request, FILE *stream) {
    struct campaign *campaign = &request->campaign;
    const char *path = request->replay_path;
    struct fxt_bytes input;
    if (campaign->settings.format != FORMAT_TEXT) {
        usage_error(COMMAND, "--replay reports as text only");
        return STATUS_TROUBLE;
    }
    if (!pool_read_file(&request->pool, path, (size_t)MAX_TRACE_MIB << 20, &input)) {
        complain(PROGRAM, "cannot read %s: %s", path, strerror(errno));
        return STATUS_TROUBLE;
    }
    struct judged judged;
    struct result result = {0};
    enum exit_status status = STATUS_TROUBLE;
    judge_input(&judged, &campaign->settings, input);
    if (judged.problem) {
        complain(PROGRAM, "cannot use %s: %s", path, judged.problem);
    } else if (run_campaign(campaign, &input, &result)) {
        result.name = "replay";
        result.rerun = replay_command(campaign, path);
        write_text_result(stream, &result);
        status = result.verdict == VERDICT_FAIL ? STATUS_FAULTY : STATUS_CLEAN;
    }
    scenario_release(&judged.scenario);
    pool_release(&result.pool);
    return status;
}

static uint64_t new_seed(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_REALTIME, &now);
    uint64_t state = (uint64_t)now.tv_sec << 30 ^ (uint64_t)now.tv_nsec ^ (uint64_t)getpid() << 40;
    return fxl_random(&state) >> 16; /* short enough to type */
}

static enum exit_status fuzz_and_report(struct request *request, FILE *stream) {
    struct campaign *campaign = &request->campaign;
    const struct settings *settings = &campaign->settings;
    const char *path = settings->output_path;
    bool to_file = path && strcmp(path, "-") != 0;
    struct output file;
    campaign->own_traces.side = READERS;
    if (!add_trace_files(&campaign->own_traces, &settings->traces) ||
        (to_file && !output_open(&file, PROGRAM, path))) {
        return STATUS_TROUBLE;
    }
    campaign->seed = request->seeded ? campaign->seed : new_seed();
    campaign->most_ms =
        request->timed || campaign->most_inputs > 0 ? campaign->most_ms : DEFAULT_MS;
    fprintf(stderr, "seed %" PRIu64 "\n", campaign->seed);
    progress_start(&campaign->progress);
    if (!run_campaign(campaign, NULL, NULL)) {
        if (to_file) {
            output_discard(&file);
        }
        return STATUS_TROUBLE;
    }
    write_fuzz_report(stream, campaign, to_file ? FORMAT_TEXT : settings->format, request->data);
    if (to_file) {
        write_fuzz_report(file.stream, campaign, settings->format, request->data);
        if (!output_commit(&file)) {
            return STATUS_TROUBLE;
        }
    }
    return has_failed(campaign) ? STATUS_FAULTY : STATUS_CLEAN;
}

/* Without --data, a new folder holds the inputs that the report names, and stays if there are any.
 */
static enum exit_status with_data(struct request *request, FILE *stream) {
    struct campaign *campaign = &request->campaign;
    bool is_temporary = !request->data;
    if (is_temporary) {
        request->data = make_temporary_folder(&request->pool, PROGRAM "-fuzz");
    }
    if (!request->data) {
        return STATUS_TROUBLE;
    }
    enum exit_status status = STATUS_TROUBLE;
    if (store_open(&campaign->store, &campaign->settings, request->data, &campaign->ledger)) {
        status = (request->accepted.count > 0 ? accept_causes : fuzz_and_report)(request, stream);
    }
    store_close(&campaign->store);
    if (is_temporary && count_causes(campaign, CAUSE_OPEN) == 0) {
        remove_folder(request->data);
    }
    return status;
}

enum exit_status fuzz_command(char **argv) {
    struct request request = {.campaign.lock = PTHREAD_MUTEX_INITIALIZER};
    struct output standard;
    enum exit_status status = STATUS_TROUBLE;
    bool is_read = read_request(&request, argv);
    if (is_read && request.help) {
        status = show_help(PROGRAM, write_help);
    } else if (is_read && output_open(&standard, PROGRAM, NULL)) {
        bool replays = request.replay_path && request.accepted.count == 0;
        status = (replays ? replay : with_data)(&request, standard.stream);
        status = output_commit(&standard) ? status : STATUS_TROUBLE;
    }
    ledger_release(&request.campaign.ledger);
    pool_release(&request.campaign.own_traces.pool);
    pool_release(&request.campaign.settings.pool);
    pool_release(&request.pool);
    return status;
}
