#include "core/input_parse.h"

struct job {
    struct fxtlint_parser *parser;
    struct fxl_input *input;
    fxl_progress_fn *on_progress;
    void *context;
    bool unreadable;
};

static enum fxtlint_status end_pass(struct job *job, enum fxl_input_status reason) {
    const char *problem = fxl_input_problem(job->input);
    switch (reason) {
    case FXL_INPUT_FAILED:
        job->unreadable = true;
        return FXTLINT_STOPPED;
    case FXL_INPUT_CUT:
        return fxtlint_parser_finish(job->parser, FXTLINT_END_CUT, problem);
    case FXL_INPUT_CORRUPT:
        return fxtlint_parser_finish(job->parser, FXTLINT_END_CORRUPT, problem);
    default:
        return fxtlint_parser_finish(job->parser, FXTLINT_END_OF_INPUT, NULL);
    }
}

static enum fxtlint_status run_pass(struct job *job, unsigned pass) {
    for (;;) {
        const uint8_t *bytes = NULL;
        size_t length = 0;
        enum fxl_input_status reading = fxl_input_read(job->input, &bytes, &length);
        if (reading != FXL_INPUT_MORE) {
            return end_pass(job, reading);
        }
        enum fxtlint_status status = fxtlint_parser_push(job->parser, bytes, length);
        if (status != FXTLINT_OK) {
            return status == FXTLINT_ENOUGH ? end_pass(job, FXL_INPUT_END) : status;
        }
        if (job->on_progress != NULL) {
            job->on_progress(job->context, pass, fxl_input_position(job->input),
                             fxl_input_size(job->input));
        }
    }
}

struct fxl_outcome fxl_parse_input(struct fxtlint_parser *parser, struct fxl_input *input,
                                   fxl_progress_fn *on_progress, void *context) {
    struct job job = {parser, input, on_progress, context, false};
    enum fxtlint_status status = run_pass(&job, 1);
    if (status == FXTLINT_AGAIN) {
        status = fxl_input_rewind(input) ? run_pass(&job, 2)
                                         : fxtlint_parser_decline(parser, fxl_input_problem(input));
    }
    struct fxl_outcome outcome = {status, NULL};
    if (job.unreadable) {
        outcome.failure = fxl_input_problem(input);
    } else if (status != FXTLINT_OK && status != FXTLINT_STOPPED) {
        const char *failure = fxtlint_parser_failure(parser);
        outcome.failure = failure != NULL ? failure : "the parser refused a call";
    }
    return outcome;
}
