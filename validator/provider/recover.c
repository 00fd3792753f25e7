#include "provider/recover.h"

#include "fxt/recovery/recovery.h"

struct job {
    struct fxtlint_recovery *recovery;
    fxl_progress_fn *on_progress;
    void *context;
};

static enum fxtlint_status push(void *recovery, const void *bytes, size_t length) {
    return fxtlint_recovery_push(recovery, bytes, length);
}

static bool on_fault(void *context, const struct fxl_image_fault *fault) {
    const struct fxtlint_recovery *recovery = ((struct job *)context)->recovery;
    const struct fxtlint_rule *rule = &fxl_buffer_rules[fault->rule];
    const struct fxtlint_rule *shared = fxtlint_rule_find(rule->id);
    bool is_loss = rule->severity == FXTLINT_ERROR || fault->rule == BUFFER_FULL;
    const struct fxtlint_change change = {
        fault->rule == BUFFER_DATA_END ? FXTLINT_REPAIRED : FXTLINT_DROPPED,
        shared != NULL ? shared : rule, fault->offset, fault->length, fault->message.data};
    return !is_loss || fxl_recovery_report(recovery, &change);
}

static void pass_progress_on(void *context, unsigned pass, uint64_t done, uint64_t total) {
    const struct job *job = context;
    if (job->on_progress != NULL) {
        job->on_progress(job->context, pass, done, total);
    }
}

struct fxl_outcome fxl_recover_image(struct fxtlint_recovery *recovery, struct fxl_image *image,
                                     fxl_progress_fn *on_progress, void *context) {
    const struct fxl_buffer_head *head = &image->head;
    if (!head->usable) {
        fxl_text_add(&image->failure, "the buffer's regions cannot be found: %s",
                     head->fault_count != 0 ? head->faults[0].message : "its header is cut");
        return fxl_image_outcome(image, FXTLINT_STOPPED, NULL);
    }
    struct job job = {recovery, on_progress, context};
    const struct fxl_image_sink sink = {push, recovery, on_fault, pass_progress_on, &job, false};
    fxl_recovery_locate_with(recovery, fxl_image_locator(image));
    enum fxtlint_status status = FXTLINT_AGAIN;
    while (status == FXTLINT_AGAIN) {
        status = fxl_image_push(image, &sink);
        if (status == FXTLINT_OK) {
            status = fxtlint_recovery_finish(recovery, FXTLINT_END_OF_INPUT, NULL);
        }
    }
    fxl_recovery_locate_with(recovery, (struct fxl_locator){0});
    return fxl_image_outcome(image, status, fxtlint_recovery_failure(recovery));
}
