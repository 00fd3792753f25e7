#include "text/dump.h"
#include "fxttool/command.h"
#include "input/parse.h"

enum {
    OPTION_RAW = OPTION_FIRST_OWN,
    OPTION_TEXT
};

static const struct option_spec specs[] = {
    COMMON_OPTIONS,
    [OPTION_RAW] = {"raw", NULL, "keep every choice of encoding", 0},
    [OPTION_TEXT] = {"text", NULL, "print for people, with offsets and seconds", 0},
    {0},
};

static enum exit_status dump(struct job *job, struct fxt_text_dumper *dumper) {
    enum fxl_input_status reading = FXL_INPUT_MORE;
    for (enum fxt_text_status status = FXT_TEXT_OK;
         reading == FXL_INPUT_MORE && status == FXT_TEXT_OK;) {
        const uint8_t *bytes = NULL;
        size_t length = 0;
        reading = job_read(job, &bytes, &length);
        if (reading == FXL_INPUT_MORE) {
            status = fxt_text_dumper_push(dumper, bytes, length);
        } else if (reading == FXL_INPUT_CORRUPT && fxl_input_damage(job->input).can_resume) {
            status = fxt_text_dumper_interrupt(dumper, fxl_input_problem(job->input),
                                               fxl_input_damage(job->input).dropped);
            fxl_input_resume(job->input);
            reading = FXL_INPUT_MORE;
        }
    }
    if (reading == FXL_INPUT_FAILED) {
        job_complain(job, "%s", fxl_input_problem(job->input));
        return STATUS_TROUBLE;
    }
    switch (fxt_text_dumper_finish(dumper, fxl_ending_of(reading), fxl_input_problem(job->input))) {
    case FXT_TEXT_OK:
    case FXT_TEXT_INVALID:
        return job_sum_up_errors(job, fxt_text_dumper_error_count(dumper) + job->original.errors);
    case FXT_TEXT_WRITE_FAILED:
        return STATUS_TROUBLE;
    default:
        job_complain(job, "%s", fxt_text_dumper_failure(dumper));
        return STATUS_TROUBLE;
    }
}

static enum exit_status run(struct job *job) {
    struct fxt_text_dump_setup setup = {FXT_TEXT_RESOLVED, job_write, job, job_list_error, job};
    for (int option = job_next_option(job); option != JOB_READY; option = job_next_option(job)) {
        if (option == JOB_DONE) {
            return job->status;
        }
        enum fxt_text_form form = option == OPTION_RAW ? FXT_TEXT_RAW : FXT_TEXT_PEOPLE;
        if (setup.form != FXT_TEXT_RESOLVED && setup.form != form) {
            usage_error(job->program, "give --raw or --text, not both");
            return STATUS_TROUBLE;
        }
        setup.form = form;
    }
    job->takes_bytes = setup.form == FXT_TEXT_RAW; /* that form holds anything, an archive too */
    if (!job_open(job)) {
        return STATUS_TROUBLE;
    }
    if (job->takes_bytes && !job_convert_input(job)) {
        return job_close(job, STATUS_TROUBLE, false);
    }
    struct fxt_text_dumper *dumper = fxt_text_dumper_new(&setup);
    enum exit_status status = STATUS_TROUBLE;
    if (dumper) {
        status = dump(job, dumper);
    } else {
        job_complain(job, "out of memory");
    }
    fxt_text_dumper_free(dumper);
    return job_close(job, status, status != STATUS_TROUBLE);
}

const struct command dump_command = {"dump", "Print a trace as JSON Lines, one record a line",
                                     specs, run};
