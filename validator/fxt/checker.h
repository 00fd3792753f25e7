/* The reference parser's work on what the framer finds: it reports the faults of a record, and
 * makes the record take effect in the tables and the timeline. */
#ifndef FXL_FXT_CHECKER_H
#define FXL_FXT_CHECKER_H

#include "fxt/explain/damage.h"
#include "fxt/timeline/timeline.h"

/* What damage may have taken in this pass, so that its consequences are not reported too. */
struct fxl_losses {
    bool truncated;
    uint64_t hiding_record; /* one past the offset of a record whose body reads as records */
    uint64_t lost_before;   /* definitions may have been lost before this offset; 0 if none were */
    bool lost_definition_seen;
};

struct fxl_checker {
    struct fxl_decoded decoded;
    struct fxl_decoded *scratch; /* for trying other readings of a record */
    struct fxl_tables tables;
    struct fxl_timeline timeline;
    bool check_timeline;
    /* What the timeline is to remember of the decoded event, or NULL for its name. */
    fxl_label (*label)(void *context);
    struct fxl_reporter reporter;
    uint64_t counts[RULE_COUNT];
    struct fxl_losses losses;
};

/* These two are about the decoded record. The second returns false at a limit, or without memory.
 */
void fxl_check_record(struct fxl_checker *checker, const struct fxl_step *step);
bool fxl_take_effect(struct fxl_checker *checker);

void fxl_check_huge_padding(struct fxl_checker *checker, const struct fxl_huge_record *huge);
void fxl_check_gap(struct fxl_checker *checker, const struct fxl_gap *gap,
                   struct fxl_ending ending);

/* At the end of the first pass. */
void fxl_check_ending(struct fxl_checker *checker, struct fxl_ending ending, uint64_t offset);
void fxl_check_providers(struct fxl_checker *checker);

#endif
