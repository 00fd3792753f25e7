#include "input/parse.h"

#include "fxt/parser.h"
#include "fxt/recovery/recovery.h"

/* One of `parser` and `recovery` is set. */
struct job {
    struct fxtlint_parser *parser;
    struct fxtlint_recovery *recovery;
    struct fxl_input *input;
    fxl_progress_fn *on_progress;
    void *context;
    bool unreadable;
};

enum fxtlint_ending fxl_ending_of(enum fxl_input_status reading) {
    if (reading == FXL_INPUT_CUT) {
        return FXTLINT_END_CUT;
    }
    return reading == FXL_INPUT_CORRUPT ? FXTLINT_END_CORRUPT : FXTLINT_END_OF_INPUT;
}

static enum fxtlint_status end_pass(struct job *job, enum fxl_input_status reason) {
    if (reason == FXL_INPUT_FAILED) {
        job->unreadable = true;
        return FXTLINT_STOPPED;
    }
    enum fxtlint_ending ending = fxl_ending_of(reason);
    const char *detail = ending == FXTLINT_END_OF_INPUT ? NULL : fxl_input_problem(job->input);
    return job->parser ? fxtlint_parser_finish(job->parser, ending, detail)
                       : fxtlint_recovery_finish(job->recovery, ending, detail);
}

static enum fxtlint_status push(struct job *job, const uint8_t *bytes, size_t length) {
    if (job->parser) {
        return fxtlint_parser_push(job->parser, bytes, length);
    }
    fxl_recovery_doubt_from(job->recovery, fxl_input_unchecked_from(job->input));
    return fxtlint_recovery_push(job->recovery, bytes, length);
}

static enum fxtlint_status cross_damage(struct job *job, uint64_t missing) {
    const char *detail = fxl_input_problem(job->input);
    enum fxtlint_status status = job->parser ? fxl_parser_interrupt(job->parser, detail, missing)
                                             : fxl_recovery_interrupt(job->recovery, detail);
    fxl_input_resume(job->input);
    return status;
}

/* Returns false once the pass has ended, and then `status` says how. */
static bool take_piece(struct job *job, enum fxtlint_status *status) {
    const uint8_t *bytes = NULL;
    size_t length = 0;
    enum fxl_input_status reading = fxl_input_read(job->input, &bytes, &length);
    struct fxl_damage damage = {0};
    if (reading == FXL_INPUT_CORRUPT) {
        damage = fxl_input_damage(job->input);
    }
    if (job->recovery) {
        fxl_recovery_note_damage(job->recovery, damage.suspect != 0, damage.dropped);
    }
    if (reading != FXL_INPUT_MORE && !damage.can_resume) {
        *status = end_pass(job, reading);
        return false;
    }
    *status = damage.can_resume ? cross_damage(job, damage.dropped) : push(job, bytes, length);
    if (*status == FXTLINT_ENOUGH) {
        *status = end_pass(job, FXL_INPUT_END);
        return false;
    }
    return *status == FXTLINT_OK;
}

static enum fxtlint_status run_pass(struct job *job, unsigned pass) {
    enum fxtlint_status status = FXTLINT_OK;
    while (take_piece(job, &status)) {
        if (job->on_progress != NULL) {
            job->on_progress(job->context, pass, fxl_input_position(job->input),
                             fxl_input_size(job->input));
        }
    }
    return status;
}

static struct fxl_outcome run_job(struct job *job) {
    enum fxtlint_status status = run_pass(job, 1);
    if (status == FXTLINT_AGAIN && fxl_input_rewind(job->input)) {
        status = run_pass(job, 2);
    } else if (status == FXTLINT_AGAIN && job->parser) {
        status = fxtlint_parser_decline(job->parser, fxl_input_problem(job->input));
    } else if (status == FXTLINT_AGAIN) {
        status = end_pass(job, FXL_INPUT_FAILED);
    }
    struct fxl_outcome outcome = {status, NULL};
    if (job->unreadable) {
        outcome.failure = fxl_input_problem(job->input);
    } else if (status != FXTLINT_OK && status != FXTLINT_STOPPED) {
        const char *failure = job->parser ? fxtlint_parser_failure(job->parser)
                                          : fxtlint_recovery_failure(job->recovery);
        outcome.failure = failure != NULL ? failure : "the parser refused a call";
    }
    return outcome;
}

struct fxl_outcome fxl_parse_input(struct fxtlint_parser *parser, struct fxl_input *input,
                                   fxl_progress_fn *on_progress, void *context) {
    return run_job(&(struct job){parser, NULL, input, on_progress, context, false});
}

struct fxl_outcome fxl_recover_input(struct fxtlint_recovery *recovery, struct fxl_input *input,
                                     fxl_progress_fn *on_progress, void *context) {
    return run_job(&(struct job){NULL, recovery, input, on_progress, context, false});
}

bool fxl_parse_piece(struct fxtlint_parser *parser, struct fxl_input *input) {
    enum fxtlint_status status = FXTLINT_OK;
    return take_piece(&(struct job){.parser = parser, .input = input}, &status);
}
