/* Hands the records of another format's reader to the FXT writer. */
#include <inttypes.h>
#include <string.h>

#include <fxtwriter/writer.h>

#include "common/plural.h"
#include "core/sniff.h"
#include "fxttool/scan.h"

enum {
    LISTED_PER_RULE = 5
};

static const struct option_spec specs[] = {COMMON_OPTIONS, {0}};

struct converter {
    struct job *job;
    struct fxtwriter *writer;
};

/* job_close reports an error of the output. */
static bool succeeded(const struct converter *converter, enum fxtwriter_status status) {
    if (status != FXTWRITER_OK && status != FXTWRITER_IO_ERROR) {
        job_complain(converter->job, "cannot write the trace: %s",
                     converter->writer ? fxtwriter_reason(converter->writer)
                                       : fxtwriter_status_text(status));
    }
    return status == FXTWRITER_OK;
}

static bool write_record(void *context, const struct fxt_record *record) {
    const struct converter *converter = context;
    return succeeded(converter, fxtwriter_write(converter->writer, record));
}

/* NULL, with a message, if the input cannot be converted. */
static const struct fxl_reader *find_reader(struct job *job) {
    const struct fxl_reader *reader = fxl_reader_of(job->input_path, job->input);
    if (reader == &fxl_fxt_reader) {
        job_complain(job, "this is FXT already");
        return NULL;
    }
    if (reader && reader->give_records) {
        return reader;
    }
    const uint8_t *bytes = NULL;
    size_t length = fxl_input_peek(job->input, FXL_MAX_PEEK, &bytes);
    if (length == 0 && fxl_input_problem(job->input)) {
        job_complain(job, "%s", fxl_input_problem(job->input));
    } else {
        struct fxl_guess guess = fxl_sniff(bytes, length);
        job_complain(job, "this is %s, which cannot be converted%s%s", guess.name,
                     guess.advice[0] != '\0' ? "; " : "", guess.advice);
    }
    return NULL;
}

/* Each file in a trace's folder is a stream, so an output there would spoil the trace. */
static bool spares_traces(struct job *job, const struct fxl_reader *reader) {
    if (!reader->is_trace_folder || !job->output_path || strcmp(job->output_path, "-") == 0) {
        return true;
    }
    const char *slash = strrchr(job->output_path, '/');
    char folder[4096];
    snprintf(folder, sizeof folder, "%.*s.", slash ? (int)(slash - job->output_path) + 1 : 0,
             job->output_path);
    if (reader->is_trace_folder(folder)) {
        job_complain(job, "readers would take the output for a stream; write it outside the "
                          "folder that has the metadata");
        return false;
    }
    return true;
}

static enum exit_status sum_up(struct job *job, const struct fxl_reader *reader,
                               const struct fxl_reading *reading) {
    job_complain(job, "%" PRIu64 " %s%s converted", reading->count, reader->counted,
                 plural(reading->count));
    fxl_reading_tell_losses(reading);
    enum exit_status status = job_sum_up_errors(job, reading->errors);
    if (reading->past_limit) {
        job_complain(job, "the output holds only what precedes the limit");
        return STATUS_TROUBLE;
    }
    return status;
}

static enum exit_status run(struct job *job) {
    if (job_next_option(job) != JOB_READY) {
        return job->status;
    }
    if (!job_spares_input(job) || !job_open(job)) {
        return STATUS_TROUBLE;
    }
    const struct fxl_reader *reader = job_can_write_trace(job) ? find_reader(job) : NULL;
    const struct fxtwriter_config config = {.flush = job_write, .context = job};
    struct converter converter = {.job = job};
    struct scan scan = {
        .job = job, .context = &converter, .reader = reader, .listed_per_rule = LISTED_PER_RULE};
    bool done = reader && spares_traces(job, reader) &&
                succeeded(&converter, fxtwriter_new(&converter.writer, &config)) &&
                scan_pass(&scan, write_record, NULL) &&
                succeeded(&converter, fxtwriter_flush(converter.writer));
    done = fxtwriter_close(converter.writer) == FXTWRITER_OK && done;
    enum exit_status status = job_close(job, done ? STATUS_CLEAN : STATUS_TROUBLE, done);
    return done && status == STATUS_CLEAN ? sum_up(job, reader, &scan.first) : status;
}

const struct command convert_command = {"convert", "Make an FXT trace of an apitrace or CTF trace",
                                        specs, run};
