/* Follows a gap to its end, and decides which record is to blame for it. */
#include "fxt/framing/mangling.h"
#include "fxt/framing/parts.h"

enum {
    /* What a record that overran may leave behind is its own tail, up to this much. */
    SPILL_BYTES = 256,
    /* How much of the payload that a blob's size leaves out may have passed for records. */
    PAYLOAD_TAKEN_BYTES = 512
};

static uint64_t end_of(struct fxl_header_at record) {
    return record.offset + fxl_record_words(record.header) * FXT_WORD_BYTES;
}

struct fxl_step fxl_gap_step(struct fxl_framer *framer, uint64_t end) {
    framer->pass.gap.end = end;
    return (struct fxl_step){.kind = STEP_GAP, .gap = &framer->pass.gap};
}

struct fxl_step fxl_truncation_step(struct fxl_framer *framer, const struct fxl_shape *shape) {
    uint64_t end = framer->probe.view.end;
    framer->pass.gap = (struct fxl_gap){
        .rule = RULE_TRUNCATED,
        .start = shape->offset,
        .suspect = {shape->offset, shape->header},
        .bad_offset = shape->end,
        .suspect_is_whole = !shape->consistent && !shape->unassigned && shape->explained_end == end,
        .ends_input = true};
    return fxl_gap_step(framer, end);
}

/* Puts the blame on an earlier record if the gap is what its overflowed size leaves out. */
static bool name_overflow(struct fxl_gap *gap, struct fxl_header_at record, uint64_t end) {
    if (!record.header || end_of(record) + PAYLOAD_TAKEN_BYTES < gap->start ||
        !fxl_has_overflowed(record.offset, record.header, end)) {
        return false;
    }
    if (gap->suspect.offset != record.offset) {
        gap->bad_offset = gap->start;
        gap->bad_word = gap->first_word;
        gap->has_bad_word = true;
    }
    gap->rule = RULE_LOST_FRAMING;
    gap->suspect = record;
    return true;
}

/* Whether the bytes skipped are too few for a definition, or are the end of a record that overran.
 */
static bool is_spill(const struct fxl_gap *gap, uint64_t end) {
    if (gap->rule != RULE_LOST_FRAMING) {
        return end - gap->start == FXT_WORD_BYTES;
    }
    return gap->follows_overrun && end >= gap->start && end - gap->start <= SPILL_BYTES &&
           (end - gap->start) % FXT_WORD_BYTES == 0;
}

static struct fxl_step close_gap(struct fxl_framer *framer, uint64_t end, bool ends_input) {
    struct fxl_framer_pass *pass = &framer->pass;
    struct fxl_gap *gap = &pass->gap;
    /* Zeros to the end are a file that was sized in advance, even if their count is round. */
    bool may_overflow =
        gap->rule != RULE_CORRUPT_COMPRESSION && !(gap->rule == RULE_ZERO_WORDS && ends_input);
    bool overflow = may_overflow && (name_overflow(gap, gap->suspect, end) ||
                                     name_overflow(gap, pass->previous, end) ||
                                     name_overflow(gap, pass->last_blob, end));
    gap->ends_input = ends_input;
    gap->may_hold_definitions = !overflow && !is_spill(gap, end);
    return fxl_gap_step(framer, end);
}

/* Whether the damage starts in this record, and not before its header. */
static bool is_to_blame(const struct fxl_shape *shape) {
    return shape->points > 0 ||
           (shape->plausible && !fxl_is_bare(shape->header) && !shape->unassigned);
}

struct fxl_step fxl_open_gap(struct fxl_framer *framer, const struct fxl_verdict *verdict) {
    struct fxl_framer_pass *pass = &framer->pass;
    struct fxl_view *view = &framer->probe.view;
    const struct fxl_shape *shape = &verdict->shape;
    struct fxl_gap gap = {.rule = RULE_LOST_FRAMING,
                          .start = shape->offset,
                          .first_word = shape->header,
                          .zeros_end = shape->offset,
                          .suspect = {shape->offset, shape->header},
                          .bad_offset = shape->end,
                          .follows_overrun = pass->previous_overran,
                          .tears_previous = verdict->search.at < shape->offset};
    if (!gap.tears_previous && shape->end == shape->offset && shape->plausible) {
        gap.rule = shape->header ? RULE_ZERO_SIZE : RULE_ZERO_WORDS;
    } else if (gap.tears_previous || (pass->previous.header && !is_to_blame(shape))) {
        gap.suspect = pass->previous;
        gap.bad_offset = shape->offset;
    }
    gap.has_bad_word = gap.bad_offset - shape->offset <= FXL_WINDOW_BYTES &&
                       fxl_view_has(view, gap.bad_offset + FXT_WORD_BYTES);
    if (view->wanted) {
        return FXL_NO_STEP;
    }
    gap.bad_word = gap.has_bad_word ? fxl_word_at(view, gap.bad_offset) : 0;
    pass->gap = gap;
    pass->search = verdict->search;
    pass->stage = gap.rule == RULE_ZERO_WORDS ? STAGE_ZEROS : STAGE_SEEKING;
    pass->previous_is_held = false;
    return verdict->resumes ? close_gap(framer, verdict->search.at, false) : FXL_NO_STEP;
}

bool fxl_discards_mangled(struct fxl_framer *framer) {
    struct fxl_framer_pass *pass = &framer->pass;
    struct fxl_mangling mangling = fxl_find_mangling(&framer->probe, fxl_first_needed(framer));
    if (!mangling.change) {
        return false;
    }
    bool in_previous = mangling.offset < pass->at;
    pass->gap = (struct fxl_gap){.rule = RULE_COPIED_AS_TEXT,
                                 .start = pass->at,
                                 .suspect = in_previous ? pass->previous
                                                        : (struct fxl_header_at){pass->at, 0},
                                 .bad_offset = mangling.offset,
                                 .has_bad_word = true,
                                 .change = mangling.change,
                                 .tears_previous = in_previous,
                                 .may_hold_definitions = true,
                                 .ends_input = true};
    pass->stage = STAGE_DISCARDING;
    return true;
}

static void pass_zeros(struct fxl_framer_pass *pass, struct fxl_view *view) {
    uint64_t end = pass->gap.zeros_end;
    while (fxl_view_has(view, end + FXT_WORD_BYTES) && fxl_word_at(view, end) == 0) {
        end += FXT_WORD_BYTES;
    }
    pass->gap.zeros_end = end;
    /* A header that is out of line may start in the last zero word. */
    pass->at = end - FXT_WORD_BYTES + 1;
    pass->search = (struct fxl_search){end, pass->at};
    pass->stage = view->wanted ? STAGE_ZEROS : STAGE_SEEKING;
}

struct fxl_step fxl_cross_gap(struct fxl_framer *framer) {
    struct fxl_framer_pass *pass = &framer->pass;
    struct fxl_view *view = &framer->probe.view;
    if (pass->stage == STAGE_ZEROS) {
        pass_zeros(pass, view);
        return FXL_NO_STEP;
    }
    if (pass->stage == STAGE_DISCARDING) {
        pass->at = view->end;
        pass->deliberating = false;
        (void)fxl_view_has(view, view->end + 1);
        return view->wanted ? FXL_NO_STEP : fxl_gap_step(framer, view->end);
    }
    bool found = fxl_find_run(&framer->probe, &pass->search, FXL_NOWHERE);
    pass->at = pass->search.at < view->end ? pass->search.at : view->end;
    return view->wanted ? FXL_NO_STEP : close_gap(framer, found ? pass->at : view->end, !found);
}
