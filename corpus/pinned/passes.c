#include "passes.h"

#include "harness/harness.h"

uint64_t check_whole(struct fxt_bytes trace, bool notes, fxtlint_finding_fn *on_finding,
                     void *context) {
    struct fxtlint_parser *parser = fxtlint_parser_new(on_finding, context);
    REQUIRE(parser, "there is memory");
    fxtlint_parser_set(parser, FXTLINT_OPTION_NOTES, notes);
    enum fxtlint_status status = FXTLINT_AGAIN;
    while (status == FXTLINT_AGAIN &&
           fxtlint_parser_push(parser, trace.data, trace.length) <= FXTLINT_ENOUGH) {
        status = fxtlint_parser_finish(parser, FXTLINT_END_OF_INPUT, NULL);
    }
    REQUIRE(status == FXTLINT_OK, "the parser finishes");
    uint64_t records = fxtlint_parser_record_count(parser);
    fxtlint_parser_free(parser);
    return records;
}

uint64_t recover_whole(struct fxt_bytes trace, bool close_spans, fxtlint_change_fn *on_change,
                       struct fxt_text_buffer *output) {
    struct fxtlint_recovery *recovery = fxtlint_recovery_new(buffer_add, on_change, output);
    REQUIRE(recovery, "there is memory");
    fxtlint_recovery_set(recovery, FXTLINT_RECOVERY_CLOSE_SPANS, close_spans);
    enum fxtlint_status status = FXTLINT_AGAIN;
    while (status == FXTLINT_AGAIN &&
           fxtlint_recovery_push(recovery, trace.data, trace.length) <= FXTLINT_ENOUGH) {
        status = fxtlint_recovery_finish(recovery, FXTLINT_END_OF_INPUT, NULL);
    }
    REQUIRE(status == FXTLINT_OK, "recovery finishes");
    uint64_t records = fxtlint_recovery_record_count(recovery);
    fxtlint_recovery_free(recovery);
    return records;
}

const char *change_name(const struct fxtlint_change *change) {
    static const char *const names[] = {
        [FXTLINT_DROPPED] = "dropped", [FXTLINT_REPAIRED] = "repaired", [FXTLINT_ADDED] = "added"};
    return names[change->kind];
}
