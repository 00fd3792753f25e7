#include "text/encode.h"
#include "fxttool/command.h"

static const struct option_spec specs[] = {COMMON_OPTIONS, {0}};

static enum exit_status encode(struct job *job, struct fxt_text_encoder *encoder) {
    const uint8_t *bytes = NULL;
    size_t length = 0;
    enum fxl_input_status reading = job_read(job, &bytes, &length);
    while (reading == FXL_INPUT_MORE &&
           fxt_text_encoder_push(encoder, (const char *)bytes, length) == FXT_TEXT_OK) {
        reading = job_read(job, &bytes, &length);
    }
    if (reading != FXL_INPUT_MORE && reading != FXL_INPUT_END) {
        job_complain(job, "%s", fxl_input_problem(job->input));
        return reading == FXL_INPUT_FAILED ? STATUS_TROUBLE : STATUS_FAULTY;
    }
    enum fxt_text_status status = fxt_text_encoder_finish(encoder);
    if (status == FXT_TEXT_OK) {
        return STATUS_CLEAN;
    }
    if (status != FXT_TEXT_WRITE_FAILED) {
        job_complain(job, "%s", fxt_text_encoder_failure(encoder));
    }
    return status == FXT_TEXT_INVALID ? STATUS_FAULTY : STATUS_TROUBLE;
}

static enum exit_status run_opened(struct job *job) {
    if (!job_can_write_trace(job)) {
        return STATUS_TROUBLE;
    }
    struct fxt_text_encoder *encoder = fxt_text_encoder_new(job_write, job);
    if (!encoder) {
        job_complain(job, "out of memory");
        return STATUS_TROUBLE;
    }
    enum exit_status status = encode(job, encoder);
    fxt_text_encoder_free(encoder);
    return status;
}

static enum exit_status run(struct job *job) {
    job->takes_bytes = true;
    if (job_next_option(job) == JOB_DONE) {
        return job->status;
    }
    if (!job_open(job)) {
        return STATUS_TROUBLE;
    }
    enum exit_status status = run_opened(job);
    return job_close(job, status, status == STATUS_CLEAN);
}

const struct command encode_command = {"encode", "Turn JSON Lines, resolved or raw, into a trace",
                                       specs, run};
