#include <inttypes.h>

#include "common/plural.h"
#include "core/sniff.h"
#include "fxttool/convert/convert.h"

enum {
    OPTION_TO = OPTION_FIRST_OWN
};

enum form {
    FORM_FXT,
    FORM_CHROME
};

static const struct option_spec specs[] = {
    COMMON_OPTIONS,
    [OPTION_TO] = {"to", "fxt|chrome", "FXT (the default), or Chrome's trace-event JSON", 0},
    {0},
};

/* NULL, with a message, if the input cannot be converted. */
static const struct fxl_reader *find_reader(struct job *job, enum form form) {
    const struct fxl_reader *reader = fxl_reader_of(job->input_path, job->input);
    if (reader == &fxl_fxt_reader && form == FORM_FXT) {
        job_complain(job, "this is FXT already; for JSON, add --to chrome");
        return NULL;
    }
    if (reader && reader->give_records) {
        return reader;
    }
    if (!job_is_a_trace(job)) {
        return NULL;
    }
    /* FXT's reader finds records without a magic, or says what the input is instead. */
    if (!reader && form == FORM_CHROME) {
        return &fxl_fxt_reader;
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

static enum exit_status sum_up(struct job *job, const struct fxl_reader *reader,
                               const struct fxl_reading *reading) {
    if (reader != &fxl_fxt_reader) {
        job_complain(job, "%" PRIu64 " %s%s converted", reading->count, reader->counted,
                     plural(reading->count));
    }
    fxl_reading_tell_losses(reading);
    enum exit_status status = job_sum_up_errors(job, reading->errors);
    if (reading->past_limit) {
        job_complain(job, "the output holds only what precedes the limit");
        return STATUS_TROUBLE;
    }
    return status;
}

static enum exit_status run_opened(struct job *job, enum form form) {
    bool can_write = form == FORM_CHROME || job_can_write_trace(job);
    struct scan scan = {.job = job, .reader = can_write ? find_reader(job, form) : NULL};
    bool done =
        scan.reader && job_spares_folder(job, scan.reader) &&
        (form == FORM_FXT ? convert_to_fxt(&scan, job_write, job) : convert_to_chrome(&scan));
    enum exit_status status = job_close(job, done ? STATUS_CLEAN : STATUS_TROUBLE, done);
    return done && status == STATUS_CLEAN ? sum_up(job, scan.reader, &scan.first) : status;
}

static enum exit_status run(struct job *job) {
    int form = FORM_FXT;
    for (int option = job_next_option(job); option != JOB_READY; option = job_next_option(job)) {
        form = option == JOB_DONE ? -1 : options_choice(&job->options);
        if (form < 0) {
            return job->status;
        }
    }
    job->takes_bytes = true;
    return job_spares_input(job) && job_open(job) ? run_opened(job, (enum form)form)
                                                  : STATUS_TROUBLE;
}

const struct command convert_command = {
    "convert", "Make FXT of an apitrace or CTF trace, or Chrome's JSON of any trace", specs, run};
