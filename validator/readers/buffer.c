/* Checks a buffer image: its own rules, and FXT's on the archive that it stands for. */
#include "fxt/rules.h"
#include "provider/image.h"
#include "readers/fxt.h"

/* FXT's reader works on `inner`, whose callbacks leave out the buffer-full event that was added. */
struct image_check {
    struct fxl_check *outer;
    struct fxl_check inner;
    struct fxl_image image;
};

static bool on_finding(void *context, const struct fxtlint_finding *finding) {
    struct image_check *check = context;
    if (finding->rule == &fxl_rules[RULE_BUFFER_FULL] &&
        finding->record == FXL_IMAGE_DROPS_OFFSET) {
        return true;
    }
    return check->outer->on_finding(check->outer->context, finding);
}

static void on_count(void *context, const struct fxtlint_rule *rule, uint64_t count) {
    const struct image_check *check = context;
    bool added = rule == &fxl_rules[RULE_BUFFER_FULL] && count != 0 && check->image.loss_marked;
    check->outer->on_count(check->outer->context, rule, count - added);
}

static bool on_fault(void *context, const struct fxl_image_fault *fault) {
    struct fxl_reporter *reporter = &((struct fxl_check *)context)->reporter;
    struct fxl_draft *draft = fxl_report_begin(reporter, fault->rule, fault->record, fault->offset);
    if (draft != NULL) {
        draft->message = fault->message;
        fxl_report_send(reporter);
    }
    return !reporter->stopped;
}

static struct fxl_outcome feed(void *context, struct fxtlint_parser *parser, bool again) {
    (void)again;
    struct image_check *check = context;
    struct fxl_check *outer = check->outer;
    const struct fxl_image_sink sink = {parser,        NULL, on_fault, outer, outer->on_progress,
                                        outer->context};
    return fxl_image_feed(&check->image, &sink);
}

static void check_image(struct fxl_check *outer) {
    struct image_check check = {
        .outer = outer,
        .inner = {.options = outer->options,
                  .observer = outer->observer,
                  .on_finding = on_finding,
                  .on_count = on_count,
                  .context = &check},
    };
    if (fxl_image_open(&check.image, outer->input, outer->options.table_memory)) {
        fxl_check_records(&check.inner, feed, &check, fxl_image_locator(&check.image));
        uint64_t added = check.image.added_records;
        outer->records = check.inner.records > added ? check.inner.records - added : 0;
        outer->failure = check.inner.failure;
    } else {
        outer->failure = check.image.failure;
    }
    fxl_image_close(&check.image);
}

const struct fxl_reader fxl_buffer_reader = {
    .name = "buffer",
    .counted = "record",
    .rules = fxl_buffer_rules,
    .rule_count = BUFFER_RULE_COUNT,
    .holds_fxt = true,
    .recognises = fxl_is_image,
    .check = check_image,
};
