/* The findings on framing, and on the start and the end of the input. */
#ifndef FXL_FXT_DAMAGE_H
#define FXL_FXT_DAMAGE_H

#include "core/reporter.h"
#include "fxt/framing/step.h"

/* Why the input ended. */
struct fxl_ending {
    enum fxtlint_ending kind;
    const char *detail; /* or NULL */
};

void fxl_report_wrong_size(struct fxl_reporter *reporter, const struct fxl_decoded *decoded,
                           uint64_t stated_end);
void fxl_report_gap(struct fxl_reporter *reporter, const struct fxl_gap *gap,
                    struct fxl_ending ending);
void fxl_report_ending(struct fxl_reporter *reporter, struct fxl_ending ending, uint64_t offset);
void fxl_describe_ending(struct fxl_text *text, struct fxl_ending ending);

#endif
