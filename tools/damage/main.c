/* Harms valid traces from a seed, and measures recovery against what they held. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/help.h"
#include "common/output.h"
#include "common/system.h"
#include "damage/group.h"
#include "damage/report.h"
#include "support/trace.h"

static const char program[] = "damage";

enum {
    OPTION_SEED,
    OPTION_TRIALS,
    OPTION_HARM,
    OPTION_SOURCE,
    OPTION_SIZE,
    OPTION_MARKDOWN,
    OPTION_TRIAL,
    OPTION_SAVE,
    OPTION_HELP,
    LARGEST_SIZE = 256 << 20
};

static const struct option_spec specs[] = {
    [OPTION_SEED] = {"seed", "N", "of the sources and the harms (default: a fresh one)", 0},
    [OPTION_TRIALS] = {"trials", "N", "of each harm on each source (100)", 0},
    [OPTION_HARM] = {"harm", "NAME,...", "only these harms", 0},
    [OPTION_SOURCE] = {"source", "NAME,...", "only these sources, and the files", 0},
    [OPTION_SIZE] = {"size", "SIZE", "of the sources that are generated (2M, at most 256M)", 0},
    [OPTION_MARKDOWN] = {"markdown", NULL, "print the table of docs/recovery.md", 0},
    [OPTION_TRIAL] = {"trial", "N", "run only this trial, and list what it loses and invents", 0},
    [OPTION_SAVE] = {"save", "PATH", "with --trial: write the damaged input here", 0},
    [OPTION_HELP] = {"help", NULL, "show this help", 'h'},
    {0},
};

struct request {
    uint64_t seed;
    uint64_t trials;
    uint64_t size;
    uint64_t only_trial; /* from 1 */
    uint32_t harm_bits;
    struct column *columns;
    size_t column_count;
    const char *save_path;
    bool markdown;
    bool help;
};

static void write_help(FILE *stream) {
    fputs("Usage: tools/dev damage [OPTION...] [TRACE...]\n"
          "       tools/dev damage ctf --help\n\n"
          "Harms valid traces, recovers them, and prints the most untouched records that a trial\n"
          "lost and the most that it invented. #N is the trial. The status is 1 if a trial passes\n"
          "a limit, or if the parser and recovery disagree on whether there is damage.\n\n"
          "A harm may lose 8 records and invent 2. A swap counts as two harms, and two programs\n"
          "around a trace may cost nothing. A flipped bit may lose 16, and hide 15 from a parser\n"
          "that finds no error. tools/damage/oracle.h says how records are counted.\n\n",
          stream);
    options_write_help(stream, specs);
    fputs("\nSources:", stream);
    for (size_t i = 0; i < MADE_SOURCES; i++) {
        fprintf(stream, " %s,", made_source_names[i]);
    }
    fputs(" golden,\nand samples, which are the traces under $FXTLINT_SAMPLES/fxt.\n\nHarms:\n",
          stream);
    for (size_t i = 0; i < HARMS; i++) {
        fprintf(stream, "  %-12s %s\n", harms[i].name, harms[i].description);
    }
}

static void add_column(struct request *request, const char *source) {
    request->columns =
        resize(request->columns, (request->column_count + 1) * sizeof *request->columns);
    request->columns[request->column_count++] = (struct column){.source = source};
}

static const char *source_name(size_t index) {
    static const char *const stored[] = {"golden", "samples", NULL};
    return index < MADE_SOURCES ? made_source_names[index] : stored[index - MADE_SOURCES];
}

static const char *harm_name(size_t index) {
    return index < HARMS ? harms[index].name : NULL;
}

static bool take_names(const struct options *options, const char *(*name_at)(size_t index),
                       struct request *request) {
    for (const char *name = options->value;; name++) {
        size_t length = strcspn(name, ",");
        size_t i = 0;
        while (name_at(i) &&
               (strlen(name_at(i)) != length || strncmp(name_at(i), name, length) != 0)) {
            i++;
        }
        if (!name_at(i)) {
            return options_refuse(options, "names that --help lists");
        }
        if (name_at == harm_name) {
            request->harm_bits |= UINT32_C(1) << i;
        } else {
            add_column(request, name_at(i));
        }
        name += length;
        if (*name == '\0') {
            return true;
        }
    }
}

static bool take_count(const struct options *options, uint64_t *count) {
    return options_number(options, count) &&
           (*count > 0 || options_refuse(options, "a number from 1 up"));
}

static bool take_option(const struct options *options, int option, struct request *request) {
    switch (option) {
    case OPTION_SEED:
        return options_number(options, &request->seed);
    case OPTION_TRIALS:
        return take_count(options, &request->trials);
    case OPTION_TRIAL:
        return take_count(options, &request->only_trial);
    case OPTION_HARM:
        return take_names(options, harm_name, request);
    case OPTION_SOURCE:
        return take_names(options, source_name, request);
    case OPTION_SIZE:
        return options_size(options, &request->size) &&
               (request->size <= LARGEST_SIZE || options_refuse(options, "at most 256M"));
    case OPTION_MARKDOWN:
        request->markdown = true;
        return true;
    case OPTION_SAVE:
        request->save_path = options->value;
        return true;
    case OPTION_HELP:
        request->help = true;
        return true;
    case OPTIONS_OPERAND:
        add_column(request, options->value);
        return true;
    default:
        return false;
    }
}

/* It does not depend on which other harms, sources and trials are chosen. */
static uint64_t trial_seed(uint64_t seed, const struct source *source, enum harm harm,
                           uint64_t number) {
    const uint64_t parts[] = {source->count, source->big_endian, harm, number};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        seed = fxl_random(&seed) ^ parts[i];
    }
    return fxl_random(&seed);
}

static bool save(const struct trial *trial, const char *path) {
    const struct fxt_text_buffer *bytes = trial->stored.length ? &trial->stored : &trial->input;
    struct output output;
    if (!output_open(&output, program, path)) {
        return false;
    }
    if (bytes->length > 0) {
        fwrite(bytes->data, 1, bytes->length, output.stream);
    }
    return output_commit(&output);
}

static bool run_trial(const struct request *request, struct member *member, enum harm harm,
                      uint64_t number, struct trial *trial, struct tally *tally) {
    struct subject *subject = &member->subject;
    if (!trial_draw(trial, subject, harm,
                    trial_seed(request->seed, &subject->source, harm, number))) {
        complain(program, "%s", trial->failure);
        return false;
    }
    if (request->only_trial) {
        printf("%s: %zu records; limits: %zu lost, %zu invented\n", member->name,
               subject->source.count, trial->limits.lost, trial->limits.invented);
        print_pieces(&trial->damaged);
    }
    struct result result;
    bool done = trial_run(trial, &result);
    tally_add(tally, number, done ? &result : NULL, trial->limits);
    if (request->only_trial && !done) {
        printf("stopped: %s\n", trial->failure);
    } else if (request->only_trial) {
        const char *error = result.has_error ? "an error" : "no error";
        const char *change = result.repairs ? "repairs records" : "neither drops nor repairs";
        printf("the parser finds %s; recovery %s\n",
               result.has_framing_error ? "a framing error" : error,
               result.drops ? "drops bytes" : change);
    }
    return !request->save_path || save(trial, request->save_path);
}

static enum exit_status run_column(const struct request *request, struct column *column,
                                   const struct group *group) {
    enum exit_status status = STATUS_CLEAN;
    struct trial trial = {.on_miss = request->only_trial ? print_miss : NULL};
    uint64_t first = request->only_trial ? request->only_trial - 1 : 0;
    uint64_t end = request->only_trial ? request->only_trial : request->trials;
    for (enum harm harm = 0; harm < HARMS; harm++) {
        if (request->harm_bits && !(request->harm_bits >> harm & 1)) {
            continue;
        }
        struct tally *tally = &column->tallies[harm];
        for (uint64_t i = first; i < end; i++) {
            if (!run_trial(request, &group->members[i % group->count], harm, i + 1, &trial,
                           tally)) {
                trial_free(&trial);
                return STATUS_TROUBLE;
            }
        }
        if (!request->markdown) {
            print_tally(column->source, harm, tally);
        }
        status = tally_passes(tally) ? status : STATUS_FAULTY;
    }
    trial_free(&trial);
    return status;
}

static enum exit_status run(struct request *request) {
    enum exit_status status = STATUS_CLEAN;
    size_t filled = 0;
    printf("--seed %" PRIu64 " --size %" PRIu64 " --trials %" PRIu64 "\n\n", request->seed,
           request->size, request->trials);
    if (!request->markdown && !request->only_trial) {
        print_heading();
    }
    for (size_t i = 0; i < request->column_count && status != STATUS_TROUBLE; i++) {
        struct column *column = &request->columns[i];
        struct group group;
        if (!group_load(&group, program, column->source, (size_t)request->size, request->seed)) {
            status = STATUS_TROUBLE;
        } else if (group.count == 0) {
            complain(program, "%s: skipped, for there is no trace; see --help", column->source);
        } else {
            enum exit_status own = run_column(request, column, &group);
            status = own > status ? own : status;
            request->columns[filled++] = *column;
        }
        group_free(&group);
    }
    if (request->markdown && status != STATUS_TROUBLE) {
        print_markdown(request->columns, filled);
    }
    return filled == 0 || fflush(stdout) != 0 ? STATUS_TROUBLE : status;
}

static enum exit_status read_and_run(struct options *options, struct request *request) {
    for (int option = 0; (option = options_next(options)) != OPTIONS_END;) {
        if (!take_option(options, option, request)) {
            return STATUS_TROUBLE;
        }
    }
    if (request->help) {
        return show_help(program, write_help);
    }
    bool one_harm = request->harm_bits && !(request->harm_bits & (request->harm_bits - 1));
    if (request->only_trial ? !one_harm || request->column_count != 1 : !!request->save_path) {
        usage_error(program, "--trial needs one harm and one source, and --save needs --trial");
        return STATUS_TROUBLE;
    }
    if (request->column_count == 0) {
        for (size_t i = 0; source_name(i); i++) {
            add_column(request, source_name(i));
        }
    }
    return run(request);
}

int main(int argc, char **argv) {
    struct options options = {.program = program, .specs = specs, .rest = argv + (argc > 0)};
    uint64_t fresh = now_ms() << 24 ^ (uint64_t)getpid();
    struct request request = {.seed = fxl_random(&fresh) >> 32, .trials = 100, .size = 2 << 20};
    program_start();
    enum exit_status status = read_and_run(&options, &request);
    free(request.columns);
    return (int)status;
}
