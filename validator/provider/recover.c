#include "provider/recover.h"

#include "fxt/recovery/recovery.h"

static bool on_fault(void *recovery, const struct fxl_image_fault *fault) {
    const struct fxtlint_rule *rule = &fxl_buffer_rules[fault->rule];
    const struct fxtlint_rule *shared = fxtlint_rule_find(rule->id);
    bool is_loss = rule->severity == FXTLINT_ERROR || fault->rule == BUFFER_FULL;
    const struct fxtlint_change change = {
        fault->rule == BUFFER_DATA_END ? FXTLINT_REPAIRED : FXTLINT_DROPPED,
        shared != NULL ? shared : rule, fault->offset, fault->length, fault->message.data};
    return !is_loss || fxl_recovery_report(recovery, &change);
}

struct fxl_outcome fxl_recover_image(struct fxtlint_recovery *recovery, struct fxl_image *image,
                                     fxl_progress_fn *on_progress, void *context) {
    const struct fxl_buffer_head *head = &image->head;
    if (!head->usable) {
        fxl_text_add(&image->failure, "the buffer's regions cannot be found: %s",
                     head->fault_count != 0 ? head->faults[0].message : "its header is cut");
        return (struct fxl_outcome){FXTLINT_STOPPED, image->failure.data};
    }
    const struct fxl_image_sink sink = {NULL, recovery, on_fault, recovery, on_progress, context};
    fxl_recovery_locate_with(recovery, fxl_image_locator(image));
    struct fxl_outcome outcome = fxl_image_feed(image, &sink);
    fxl_recovery_locate_with(recovery, (struct fxl_locator){0});
    return outcome;
}
