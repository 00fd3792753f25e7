#include "common/plural.h"
#include "fxttool/command.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum exit_status job_show_help(const struct job *job, const char *usage, const char *remark) {
    struct output output;
    output_open(&output, job->program, NULL);
    fprintf(output.stream, "Usage: %s %s\n%s.\n%s\n\n", job->program, usage, job->command->summary,
            remark);
    options_write_help(output.stream, job->command->options);
    return output_commit(&output) ? STATUS_CLEAN : STATUS_TROUBLE;
}

void job_name_input(struct job *job, const char *path) {
    job->input_path = path;
    job->input_name = strcmp(path, "-") == 0 ? "standard input" : path;
}

/* Without a path, a pipe or a file on standard input is read, but not a terminal. */
static int finish_options(struct job *job) {
    if (!job->input_path && isatty(STDIN_FILENO)) {
        usage_error(job->program, "no input; give a path, or - for standard input");
        return JOB_DONE;
    }
    job_name_input(job, job->input_path ? job->input_path : "-");
    return JOB_READY;
}

int job_next_option(struct job *job) {
    job->status = STATUS_TROUBLE;
    for (;;) {
        int option = options_next(&job->options);
        switch (option) {
        case OPTIONS_END:
            return job->has_many_inputs ? JOB_READY : finish_options(job);
        case OPTIONS_ERROR:
            return JOB_DONE;
        case OPTIONS_OPERAND:
            if (job->has_many_inputs) {
                return JOB_OPERAND;
            }
            if (job->input_path) {
                usage_error(job->program,
                            "more than one input: '%s' and '%s'; name the output with -o",
                            job->input_path, job->options.value);
                return JOB_DONE;
            }
            job->input_path = job->options.value;
            break;
        case OPTION_OUTPUT:
            job->output_path = job->options.value;
            break;
        case OPTION_HELP:
            job->status = job->usage
                              ? job_show_help(job, job->usage, job->remark)
                              : job_show_help(job, "[OPTION...] PATH",
                                              "PATH may be compressed; - is standard input.");
            return JOB_DONE;
        default:
            return option;
        }
    }
}

bool job_spares_input(const struct job *job) {
    struct stat input;
    struct stat output;
    bool has_input = (strcmp(job->input_path, "-") == 0 ? fstat(STDIN_FILENO, &input)
                                                        : stat(job->input_path, &input)) == 0;
    if (has_input && S_ISREG(input.st_mode) && job->output_path &&
        stat(job->output_path, &output) == 0 && input.st_dev == output.st_dev &&
        input.st_ino == output.st_ino) {
        usage_error(job->program, "the output would replace the input; give it another name");
        return false;
    }
    return true;
}

bool job_writes_plain_text(const struct job *job) {
    if (job->output_path && compression_for(job->output_path)) {
        usage_error(job->program, "the summary is never compressed; give it another name");
        return false;
    }
    return true;
}

bool job_next_input(struct job *job, const char *path) {
    fxl_input_close(job->input);
    job_name_input(job, path);
    return job_open_input(job);
}

bool job_open_output(struct job *job) {
    if (!output_open_compressing(&job->output, job->program, job->output_path)) {
        return false;
    }
    if (!isatty(fileno(job->output.stream))) {
        progress_start(&job->progress);
    }
    return true;
}

bool job_open(struct job *job) {
    progress_start(&job->progress); /* for a conversion */
    bool has_input = job_open_input(job);
    progress_clear(&job->progress);
    job->progress = (struct progress){0};
    if (has_input && !job_open_output(job)) {
        fxl_input_close(job->input);
        return false;
    }
    return has_input;
}

bool job_can_write_trace(const struct job *job) {
    if (isatty(fileno(job->output.stream))) {
        usage_error(job->program, "a trace is binary; name a file with -o, or redirect the output");
        return false;
    }
    return true;
}

enum fxl_input_status job_read(struct job *job, const uint8_t **bytes, size_t *length) {
    progress_update(&job->progress, job->input_name, fxl_input_position(job->input),
                    fxl_input_size(job->input));
    return fxl_input_read(job->input, bytes, length);
}

bool job_write(void *job, const uint8_t *bytes, size_t length) {
    return output_write(&((struct job *)job)->output, bytes, length);
}

void job_complain(struct job *job, const char *format, ...) {
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    progress_clear(&job->progress);
    complain(job->program, "%s: %s", job->input_name, message);
}

bool job_no_memory(struct job *job, const struct fxl_budget *budget, const char *work,
                   const char *advice) {
    if (budget->exceeded) {
        job_complain(job, "%s needs more than the limit of %" PRIu64 " bytes; raise --memory%s",
                     work, budget->limit, advice);
    } else {
        job_complain(job, "out of memory");
    }
    return false;
}

bool job_writer_ok(struct job *job, const struct fxtwriter *writer, enum fxtwriter_status status) {
    if (status != FXTWRITER_OK && status != FXTWRITER_IO_ERROR) {
        job_complain(job, "cannot write the trace: %s",
                     writer ? fxtwriter_reason(writer) : fxtwriter_status_text(status));
    }
    return status == FXTWRITER_OK;
}

bool job_list_error(void *job, const struct fxtlint_finding *finding) {
    const struct fxtlint_place *place = finding->place;
    if (place && place->file && place->line) {
        job_complain(job, "%s:%" PRIu64 ":%" PRIu64 ": %s [%s]", place->file, place->line,
                     place->column, finding->message, finding->rule->id);
        return true;
    }
    const char *file = place && place->file ? place->file : "";
    char call[32] = "";
    if (place && place->has_call) {
        snprintf(call, sizeof call, ", call %" PRIu64, place->call);
    }
    job_complain(job, "%s%sbyte %" PRIu64 "%s: %s [%s]", file, *file ? ": " : "", finding->offset,
                 call, finding->message, finding->rule->id);
    return true;
}

enum exit_status job_sum_up_errors(struct job *job, uint64_t errors) {
    if (errors == 0) {
        return STATUS_CLEAN;
    }
    job_complain(job, "%" PRIu64 " error%s; fxtlint explains more", errors, plural(errors));
    return STATUS_FAULTY;
}

enum exit_status job_close(struct job *job, enum exit_status status, bool keep_output) {
    progress_clear(&job->progress);
    fxl_input_close(job->input);
    if (!keep_output) {
        output_discard(&job->output);
        return status;
    }
    return output_commit(&job->output) ? status : STATUS_TROUBLE;
}
