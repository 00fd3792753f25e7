/* What a cut or damaged container has cost, and which kept records it puts in doubt. */
#include "fxt/explain/damage.h"
#include "fxt/framing/view.h"
#include "fxt/recovery/recovery.h"
#include "fxt/recovery/state.h"

void fxl_recovery_doubt_from(struct fxtlint_recovery *recovery, uint64_t offset) {
    struct fxl_recovery_pass *pass = &recovery->pass;
    if (offset != pass->doubted_from) {
        pass->doubted_from = offset;
        pass->sure_records = pass->records;
    }
}

void fxl_count_kept(struct fxtlint_recovery *recovery, uint64_t start, uint64_t end,
                    uint64_t records) {
    struct fxl_recovery_pass *pass = &recovery->pass;
    pass->records += records;
    if (end <= pass->doubted_from) {
        pass->sure_records = pass->records;
        return;
    }
    for (uint64_t at = start; at < pass->doubted_from;) {
        at += fxl_record_words(fxl_word_at(fxl_parser_view(recovery->parser), at)) * FXT_WORD_BYTES;
        pass->sure_records += at <= pass->doubted_from;
    }
}

void fxl_recovery_note_damage(struct fxtlint_recovery *recovery, bool is_suspect,
                              uint64_t missing) {
    recovery->pass.is_suspect = is_suspect;
    recovery->pass.missing = missing;
}

uint64_t fxl_recovery_suspect_records(const struct fxtlint_recovery *recovery) {
    return recovery->pass.records - recovery->pass.sure_records;
}

void fxl_report_container(struct fxtlint_recovery *recovery, struct fxl_ending ending,
                          uint64_t offset, const char *loss) {
    const struct fxl_recovery_pass *pass = &recovery->pass;
    enum fxl_rule cause =
        ending.kind == FXTLINT_END_CUT ? RULE_TRUNCATED : RULE_CORRUPT_COMPRESSION;
    if (pass->is_suspect) {
        fxl_text_add(&recovery->message, "kept ");
        fxl_text_count(&recovery->message, fxl_recovery_suspect_records(recovery), "record");
        fxl_text_add(&recovery->message, " that no checksum vouches for: ");
        fxl_describe_ending(&recovery->message, ending);
        fxl_report_change(recovery, FXL_SUSPECT, cause, pass->doubted_from,
                          offset - pass->doubted_from);
    }
    if (!pass->is_suspect || pass->missing != 0) {
        fxl_text_add(&recovery->message, "%s: ", loss);
        fxl_describe_ending(&recovery->message, ending);
        fxl_report_change(recovery, FXTLINT_DROPPED, cause, offset, pass->missing);
    }
    fxl_recovery_note_damage(recovery, false, 0);
}

enum fxtlint_status fxl_recovery_interrupt(struct fxtlint_recovery *recovery, const char *detail) {
    uint64_t offset = fxl_parser_received(recovery->parser);
    enum fxtlint_status status =
        fxl_parser_interrupt(recovery->parser, detail, recovery->pass.missing);
    if (status != FXTLINT_OK) {
        return status;
    }
    fxl_report_container(recovery, (struct fxl_ending){FXTLINT_END_CORRUPT, detail}, offset,
                         "some records are lost here");
    fxl_pass_over(recovery, fxl_parser_received(recovery->parser));
    return fxl_parser_status(recovery->parser);
}
