#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "fxttool/reduce/reduce.h"
#include "readers/reader.h"

#define DEFAULT_MEMORY (UINT64_C(4) << 30)

enum {
    DEFAULT_SECONDS = 600,
    DEFAULT_TIMEOUT_SECONDS = 60,
    MOST_SECONDS = 1000000
};

enum {
    OPTION_RULE = OPTION_FIRST_OWN,
    OPTION_MATCH,
    OPTION_TIMEOUT,
    OPTION_ANONYMIZE,
    OPTION_TIME,
    OPTION_MEMORY,
    OPTION_TABLE_MEMORY,
    OPTION_TIMELINE_MEMORY,
    OPTION_FORMAT
};

static const struct option_spec specs[] = {
    COMMON_OPTIONS,
    [OPTION_RULE] = {"rule", "RULE", "keep the first finding of this rule", 0},
    [OPTION_MATCH] = {"match", "TEXT", "the command fails in the same way if it prints this", 0},
    [OPTION_TIMEOUT] = {"timeout", "SECONDS", "a longer run of the command is a hang (60)", 0},
    [OPTION_ANONYMIZE] = {"anonymize", NULL, "replace texts and payloads with filler", 0},
    [OPTION_TIME] = {"time", "SECONDS", "then write the smallest trace so far (600)", 0},
    [OPTION_MEMORY] = {"memory", "SIZE", "limit for the traces that are tried (4G)", 0},
    [OPTION_TABLE_MEMORY] = {"table-memory", "SIZE", "limit for definitions (256M)", 0},
    [OPTION_TIMELINE_MEMORY] = {"timeline-memory", "SIZE", "limit for pairing events (2G)", 0},
    [OPTION_FORMAT] = {"format", "text|json", "of the report (text)", 0},
    {0},
};

struct request {
    struct reduction reduction;
    struct summary summary;
    bool json;
};

static const struct fxtlint_rule *find_rule(const struct options *options) {
    struct nearest nearest = {.word = options->value};
    for (size_t i = 0; i < (size_t)RULE_COUNT + TARGET_RULE_COUNT; i++) {
        const struct fxtlint_rule *rule =
            i < RULE_COUNT ? &fxl_rules[i] : &fxl_target_rules[i - RULE_COUNT];
        if (strcmp(rule->id, options->value) != 0) {
            nearest_offer(&nearest, rule->id);
        } else if (i == RULE_CORRUPT_COMPRESSION) {
            usage_error(options->program, "%s is about the compressed file, and no record has it",
                        rule->id);
            return NULL;
        } else {
            return rule;
        }
    }
    usage_unknown(options->program, "FXT rule", "", &nearest);
    return NULL;
}

static bool read_seconds(const struct options *options, uint64_t *seconds) {
    return options_number(options, seconds) &&
           ((*seconds >= 1 && *seconds <= MOST_SECONDS) ||
            options_refuse(options, "a number from 1 to 1000000"));
}

static bool read_option(struct request *request, const struct options *options, int option) {
    struct reduction *reduction = &request->reduction;
    switch (option) {
    case OPTION_RULE:
        if (reduction->rule) {
            usage_error(options->program, "give --rule only once");
            return false;
        }
        reduction->rule = find_rule(options);
        return reduction->rule != NULL;
    case OPTION_MATCH:
        reduction->program.match = options->value;
        return true;
    case OPTION_TIMEOUT:
        return read_seconds(options, &reduction->program.timeout_seconds);
    case OPTION_ANONYMIZE:
        request->summary.anonymized = true;
        return true;
    case OPTION_TIME:
        return read_seconds(options, &reduction->seconds);
    case OPTION_MEMORY:
        return options_size(options, &reduction->budget.limit);
    case OPTION_TABLE_MEMORY:
        return options_size(options, &reduction->table_memory);
    case OPTION_TIMELINE_MEMORY:
        return options_size(options, &reduction->timeline_memory);
    default:
        return options_wants_json(options, &request->json);
    }
}

/* Ends the arguments at "--", and returns those after it; NULL if there are none. */
static char **split_off_command(char **arguments) {
    for (; *arguments; arguments++) {
        if (strcmp(*arguments, "--") == 0) {
            *arguments = NULL;
            return arguments[1] ? arguments + 1 : NULL;
        }
    }
    return NULL;
}

static bool read_request(struct job *job, struct request *request) {
    struct program *program = &request->reduction.program;
    program->command = split_off_command(job->options.rest);
    job->takes_bytes = true;
    job->usage = "[OPTION...] PATH [-- COMMAND...]";
    job->remark = "Give --rule, or a COMMAND: it gets each trace as {} and on standard input.";
    for (int option = job_next_option(job); option != JOB_READY; option = job_next_option(job)) {
        if (option == JOB_DONE || !read_option(request, &job->options, option)) {
            return false;
        }
    }
    if (!request->reduction.rule == !program->command) {
        usage_error(job->program, "give either --rule RULE or -- COMMAND {}");
        return false;
    }
    if (program->match && !program->command) {
        usage_error(job->program, "--match needs a command");
        return false;
    }
    return job_spares_input(job);
}

static bool is_fxt(struct job *job) {
    const struct fxl_reader *reader = fxl_reader_of_input(job->input);
    if (reader && reader != &fxl_fxt_reader) {
        job_complain(job, "its format is %s; only FXT can be reduced", reader->name);
        return false;
    }
    return true;
}

/* Context goes last, so that it is tried on few records, which until then keep their meaning. */
static void shrink(struct reduction *reduction) {
    trial_start_clock(reduction);
    drop_records(reduction, true);
    uint64_t kept = 0;
    do {
        kept = reduction->kept_trials;
        shrink_pieces(reduction);
        drop_records(reduction, false);
    } while (kept != reduction->kept_trials && goes_on(reduction));
}

static bool reduce(struct reduction *reduction, struct summary *summary) {
    if (!trial_first(reduction)) {
        return false;
    }
    summary->input_bytes = reduction->best.length;
    summary->input_records = reduction->best.records;
    shrink(reduction);
    summary->finished = !reduction->out_of_time;
    if (summary->anonymized && !reduction->failed) {
        trial_start_clock(reduction);
        anonymize(reduction);
        summary->finished &= !reduction->out_of_time;
    }
    return !reduction->failed;
}

/* A command that fails whatever it reads, or only now and then, leads to a result without worth. */
static bool reduce_for_program(struct reduction *reduction, struct summary *summary) {
    struct job *job = reduction->job;
    if (!program_open(&reduction->program, job)) {
        return false;
    }
    enum verdict verdict = reduce(reduction, summary)
                               ? program_judge(&reduction->program, job, &reduction->best)
                               : VERDICT_TROUBLE;
    program_close(&reduction->program);
    if (verdict == VERDICT_OTHER) {
        job_complain(job, "warning: a second run on the result ended otherwise; the command's "
                          "failure does not always repeat");
    } else if (verdict == VERDICT_SAME && summary->input_bytes > FXT_WORD_BYTES &&
               reduction->best.length == FXT_WORD_BYTES && reduction->best.records == 1) {
        job_complain(job, "warning: the command fails in the same way on a trace with nothing in "
                          "it; check the command, or name the failure with --match");
    }
    return verdict != VERDICT_TROUBLE;
}

static bool is_standard_output(FILE *stream) {
    struct stat ours;
    struct stat standard;
    return fstat(fileno(stream), &ours) == 0 && fstat(STDOUT_FILENO, &standard) == 0 &&
           ours.st_dev == standard.st_dev && ours.st_ino == standard.st_ino;
}

static enum exit_status run_opened(struct job *job, struct request *request) {
    struct reduction *reduction = &request->reduction;
    bool takes_stdout = is_standard_output(job->output.stream);
    bool ok = job_can_write_trace(job) && is_fxt(job) && trace_load(&reduction->best, job) &&
              (reduction->rule ? reduce : reduce_for_program)(reduction, &request->summary) &&
              job_write(job, reduction->best.bytes, reduction->best.length);
    if (job_close(job, ok ? STATUS_CLEAN : STATUS_TROUBLE, ok) != STATUS_CLEAN) {
        return STATUS_TROUBLE;
    }
    struct output report;
    if (takes_stdout) {
        output_open_stderr(&report, job->program);
    } else {
        output_open(&report, job->program, NULL);
    }
    (request->json ? report_json : report_text)(report.stream, reduction, &request->summary);
    return output_commit(&report) ? STATUS_CLEAN : STATUS_TROUBLE;
}

static enum exit_status run(struct job *job) {
    struct request request = {.reduction = {.job = job,
                                            .program.timeout_seconds = DEFAULT_TIMEOUT_SECONDS,
                                            .seconds = DEFAULT_SECONDS,
                                            .budget.limit = DEFAULT_MEMORY,
                                            .table_memory = FXL_DEFAULT_TABLE_MEMORY,
                                            .timeline_memory = FXL_DEFAULT_TIMELINE_MEMORY}};
    if (!read_request(job, &request)) {
        return job->status;
    }
    enum exit_status status = job_open(job) ? run_opened(job, &request) : STATUS_TROUBLE;
    trace_free(&request.reduction.best, &request.reduction.budget);
    free(request.reduction.leftovers);
    return status;
}

const struct command reduce_command = {
    "reduce", "Write the smallest trace that keeps a finding, or makes a command fail", specs, run};
