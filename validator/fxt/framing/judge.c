#include "fxt/framing/judge.h"

#include "fxt/decode/checks.h"
#include "fxt/framing/walk.h"

enum {
    /* How much of the payload that a blob's size leaves out may have passed for records. */
    PAYLOAD_LOOKALIKE_BYTES = 512,
    /* No extension of a record reads as this many records. */
    SWALLOWED_RECORDS = 16,
    /* A search for an overflow looks all over the window, while a real one spans 32 KiB. */
    FREE_OVERFLOW_SEARCHES = 256,
    BYTES_PER_OVERFLOW_SEARCH = 4096
};

static bool speaks_of_noise(const struct fxl_fault *fault) {
    if (fault->rule == RULE_TRAILING_WORDS || fault->rule == RULE_UNASSIGNED_TYPE) {
        return fault->place.argument != FXL_IN_RECORD;
    }
    return fxl_is_error(fault) || fault->rule == RULE_INDEX_ZERO ||
           fault->rule == RULE_UNASSIGNED_VALUE;
}

static bool is_scope_word(struct fxl_probe *probe, uint64_t header, uint64_t offset) {
    return fxl_record_layout(header) == LAYOUT_EVENT &&
           fxt_field_get(header, FXT_F_EVENT_TYPE) == FXT_EVENT_INSTANT &&
           fxl_view_has(&probe->view, offset + FXT_WORD_BYTES) &&
           fxl_word_at(probe, offset) <= FXT_MAX_INSTANT_SCOPE;
}

/* Where the record ends if its size field is ignored, provided that records go on there. */
static uint64_t end_by_content(struct fxl_probe *probe, const struct fxl_shape *shape) {
    struct fxl_decoded *decoded = &probe->scratch;
    struct fxl_frame frame = fxl_frame_at(probe, shape->offset, FXL_WINDOW_BYTES / FXT_WORD_BYTES);
    fxl_decode(decoded, frame);
    if (decoded->overrun || decoded->open_ended || decoded->starved ||
        decoded->content_words > frame.available) {
        return FXL_NOWHERE;
    }
    probe->work += decoded->content_words;
    /* Noise has a length too, so only flawless content is believed over the size. */
    fxl_resolve(decoded, probe->tables->current);
    fxl_check_content(decoded);
    for (size_t i = 0; i < decoded->fault_count; i++) {
        const struct fxl_fault *fault = &decoded->faults[i];
        if (speaks_of_noise(fault)) {
            return FXL_NOWHERE;
        }
    }
    uint64_t end = shape->offset + decoded->content_words * FXT_WORD_BYTES;
    end += is_scope_word(probe, shape->header, end) ? FXT_WORD_BYTES : 0;
    return end != shape->end && fxl_records_go_on(probe, end) ? end : FXL_NOWHERE;
}

/* Only a record with a byte run of its own can outgrow its size field. */
static bool can_overflow(uint64_t header) {
    const uint64_t variable_parts = fxl_field_mask(FXT_F_EVENT_ARGUMENT_COUNT) |
                                    fxt_field_put(FXT_F_EVENT_CATEGORY, FXT_INLINE_STRING) |
                                    fxt_field_put(FXT_F_EVENT_NAME, FXT_INLINE_STRING);
    switch (fxt_field_get(header, FXT_F_RECORD_TYPE)) {
    case FXT_RECORD_EVENT:
        return (header & variable_parts) != 0;
    case FXT_RECORD_STRING:
    case FXT_RECORD_BLOB:
    case FXT_RECORD_USERSPACE_OBJECT:
    case FXT_RECORD_KERNEL_OBJECT:
    case FXT_RECORD_LOG:
        return true;
    default:
        return false;
    }
}

static bool sizes_meet_error(struct fxl_probe *probe, uint64_t offset, uint64_t before) {
    while (offset < before && !probe->view.wanted) {
        struct fxl_shape shape = fxl_shape_at(probe, offset);
        if (shape.grade != GRADE_SOUND && shape.grade != GRADE_OPEN) {
            return true;
        }
        offset = shape.end;
    }
    return false;
}

/* The first place past the record's end, by whole overflows, at which records go on. */
static uint64_t overflow_guess(struct fxl_probe *probe, uint64_t end, bool long_run) {
    for (uint64_t guess = end + FXL_OVERFLOW_BYTES;
         guess <= end + FXL_WINDOW_BYTES && fxl_view_has(&probe->view, guess);
         guess += FXL_OVERFLOW_BYTES) {
        if (fxl_shape_at(probe, guess).grade == GRADE_END ||
            (long_run ? fxl_long_run_at(probe, guess) : fxl_run_at(probe, guess))) {
            return guess;
        }
    }
    return FXL_NOWHERE;
}

/* Where a record really ends if its size field overflowed. Records between `from` and that place
 * speak against it, unless framing is lost anyway and they lead elsewhere. */
static uint64_t end_after_overflow(struct fxl_probe *probe, struct fxl_header_at record,
                                   uint64_t from, bool lost) {
    /* Counted apart, so that faults which leave framing intact cannot use up those for a loss. */
    uint64_t *searches = &probe->search.for_overflows[lost];
    if (!can_overflow(record.header) ||
        *searches >= FREE_OVERFLOW_SEARCHES + from / BYTES_PER_OVERFLOW_SEARCH) {
        return FXL_NOWHERE;
    }
    ++*searches;
    uint64_t end = record.offset + fxl_record_words(record.header) * FXT_WORD_BYTES;
    for (int long_run = 1; long_run >= 0; long_run--) {
        uint64_t guess = overflow_guess(probe, end, long_run);
        if (guess != FXL_NOWHERE) {
            uint64_t earlier = long_run
                                   ? fxl_next_long_run(probe, from, guess - FXL_LOOKALIKE_BYTES)
                                   : fxl_next_run(probe, from, guess);
            bool clear =
                earlier == FXL_NOWHERE || (lost && !fxl_sizes_lead_to(probe, earlier, guess));
            return clear ? guess : FXL_NOWHERE;
        }
    }
    return FXL_NOWHERE;
}

static struct fxl_verdict rule(enum fxl_ruling ruling, struct fxl_shape shape, uint64_t resume) {
    return (struct fxl_verdict){.ruling = ruling, .shape = shape, .resume = resume};
}

static bool follows_blob(const struct fxl_framing *framing, uint64_t offset) {
    const struct fxl_header_at *blob = &framing->last_blob;
    return blob->header &&
           offset - blob->offset <=
               fxl_record_words(blob->header) * FXT_WORD_BYTES + PAYLOAD_LOOKALIKE_BYTES;
}

/* This is no record: blames one that overflowed and says where it ends, or else the one before. */
static struct fxl_verdict garbage(struct fxl_framing *framing, struct fxl_shape shape, bool lost) {
    struct fxl_verdict verdict =
        rule(RULING_GARBAGE, shape,
             end_after_overflow(&framing->probe, framing->previous, shape.offset, lost));
    verdict.suspect = framing->previous;
    if (verdict.resume == FXL_NOWHERE && follows_blob(framing, shape.offset)) {
        verdict.resume =
            end_after_overflow(&framing->probe, framing->last_blob, shape.offset, false);
        verdict.suspect = verdict.resume == FXL_NOWHERE ? verdict.suspect : framing->last_blob;
    }
    return verdict;
}

static struct fxl_verdict judge_zeros(struct fxl_framing *framing, struct fxl_shape shape) {
    struct fxl_verdict overflow = garbage(framing, shape, false);
    /* Zeros to the end are a file that was sized in advance, even if their count is round. */
    if (overflow.resume == FXL_NOWHERE ||
        fxl_shape_at(&framing->probe, overflow.resume).grade == GRADE_END) {
        return rule(RULING_ZEROS, shape, FXL_NOWHERE);
    }
    return overflow;
}

static struct fxl_verdict judge_sizeless(struct fxl_framing *framing, struct fxl_shape shape) {
    uint64_t resume = end_by_content(&framing->probe, &shape);
    if (resume != FXL_NOWHERE) {
        return rule(RULING_RESIZE, shape, resume);
    }
    struct fxl_verdict verdict = garbage(framing, shape, true);
    return verdict.resume == FXL_NOWHERE && shape.believable
               ? rule(RULING_SIZELESS, shape, FXL_NOWHERE)
               : verdict;
}

/* Framing is lost at or after this believable record. */
static struct fxl_verdict blame(struct fxl_probe *probe, struct fxl_shape shape) {
    uint64_t resume = fxl_hidden_run(probe, &shape);
    if (resume != FXL_NOWHERE) {
        resume = fxl_best_run_near(probe, resume);
    } else if (shape.grade != GRADE_CUT && !fxl_is_huge(&shape)) {
        struct fxl_shape next = fxl_shape_at(probe, shape.end);
        if (next.end > next.offset && fxl_is_familiar_event(probe->tables->current, next.header)) {
            return rule(RULING_TAKE, shape, shape.end); /* the loss comes later */
        }
        resume = end_after_overflow(probe, (struct fxl_header_at){shape.offset, shape.header},
                                    shape.end, true);
    }
    if (!fxl_is_huge(&shape)) {
        /* The finding shows the word that the size leads to. */
        (void)fxl_view_has(&probe->view, shape.end + FXT_WORD_BYTES);
    }
    return rule(RULING_SUSPECT, shape, resume);
}

static struct fxl_verdict take(struct fxl_framing *framing, struct fxl_shape shape) {
    struct fxl_verdict verdict = rule(RULING_TAKE, shape, shape.end);
    verdict.hides_records = fxl_hidden_run(&framing->probe, &shape) != FXL_NOWHERE;
    return verdict;
}

/* Something is wrong, and no run of records follows this one to confirm its size. */
static struct fxl_verdict judge_unconfirmed(struct fxl_framing *framing, struct fxl_shape shape,
                                            bool lost) {
    struct fxl_probe *probe = &framing->probe;
    uint64_t resume = end_by_content(probe, &shape);
    if (resume != FXL_NOWHERE) {
        return rule(RULING_RESIZE, shape, resume);
    }
    /* Faulty events in a row are a writer's habit, not the payload of the record before. */
    if (!lost && fxl_is_familiar_event(probe->tables->current, shape.header)) {
        return take(framing, shape);
    }
    struct fxl_verdict verdict = garbage(framing, shape, lost);
    if (verdict.resume != FXL_NOWHERE) {
        return verdict;
    }
    if (!lost) {
        return take(framing, shape);
    }
    bool is_record = shape.believable && !(shape.unassigned && shape.grade == GRADE_CUT);
    return is_record ? blame(probe, shape) : verdict;
}

static struct fxl_verdict judge_doubtful(struct fxl_framing *framing, struct fxl_shape shape,
                                         bool has_error) {
    struct fxl_probe *probe = &framing->probe;
    struct fxl_walk walk = fxl_walk_from(probe, shape, has_error);
    if (!walk.has_error && shape.grade == GRADE_CUT) {
        return rule(RULING_TRUNCATED, shape, FXL_NOWHERE);
    }
    if (follows_blob(framing, shape.offset)) {
        /* A payload can pass for several records, and only then come to an error. */
        struct fxl_verdict overflow = garbage(framing, shape, false);
        if (overflow.resume != FXL_NOWHERE &&
            sizes_meet_error(probe, shape.offset, overflow.resume)) {
            return overflow;
        }
        if (overflow.resume != FXL_NOWHERE && !walk.lost) {
            walk.end = overflow.resume;
        }
    }
    bool holds = !walk.has_error ||
                 (!walk.lost && (fxl_is_huge(&shape) || fxl_records_go_on(probe, shape.end)));
    struct fxl_verdict verdict =
        holds ? take(framing, shape) : judge_unconfirmed(framing, shape, walk.lost);
    if (verdict.ruling == RULING_TAKE && !walk.lost) {
        framing->trusted_until = walk.end;
    }
    return verdict;
}

/* An unassigned type around a run is damage, but no overflow if the sizes lead on without error. */
static struct fxl_verdict judge_enclosing(struct fxl_framing *framing, struct fxl_shape shape) {
    struct fxl_verdict verdict = garbage(framing, shape, true);
    if (verdict.resume != FXL_NOWHERE &&
        !sizes_meet_error(&framing->probe, shape.offset, verdict.resume)) {
        verdict.resume = FXL_NOWHERE;
        verdict.suspect = framing->previous;
    }
    return verdict;
}

static struct fxl_verdict judge(struct fxl_framing *framing, struct fxl_shape shape,
                                bool has_error) {
    if (framing->salvage && fxl_run_in_unassigned(&framing->probe, &shape) != FXL_NOWHERE) {
        return judge_enclosing(framing, shape);
    }
    switch (shape.grade) {
    case GRADE_ZERO_WORD:
        return judge_zeros(framing, shape);
    case GRADE_SIZELESS:
        return judge_sizeless(framing, shape);
    case GRADE_CUT:
        return judge_doubtful(framing, shape, false);
    default:
        break;
    }
    /* The walk that vouched for this size did not know of faults that need the tables. */
    bool trusted = shape.offset < framing->trusted_until &&
                   !(has_error && fxl_hidden_run(&framing->probe, &shape) != FXL_NOWHERE);
    return trusted ? take(framing, shape) : judge_doubtful(framing, shape, has_error);
}

/* Where to go on if the record's size is wrong: at a run that starts inside it, or else after what
 * was searched. */
static struct fxl_verdict suspect_in_haste(struct fxl_probe *probe, struct fxl_shape shape) {
    uint64_t end = fxl_held_end(&shape);
    uint64_t run = fxl_next_run(probe, shape.explained_end < end ? shape.explained_end : end, end);
    return rule(RULING_SUSPECT, shape, run == FXL_NOWHERE && fxl_is_huge(&shape) ? end : run);
}

/* For when looking ahead has used up its allowance: the parser moves past all that this searches.
 * It takes what `judge` takes in a trace without errors, but may blame another record for one. */
static struct fxl_verdict judge_in_haste(struct fxl_framing *framing, struct fxl_shape shape) {
    struct fxl_probe *probe = &framing->probe;
    switch (shape.grade) {
    case GRADE_ZERO_WORD:
        return rule(RULING_ZEROS, shape, FXL_NOWHERE);
    case GRADE_SIZELESS:
        return rule(RULING_SIZELESS, shape, FXL_NOWHERE);
    case GRADE_CUT:
        return rule(shape.consistent ? RULING_TRUNCATED : RULING_SUSPECT, shape, FXL_NOWHERE);
    default:
        break;
    }
    uint64_t run = framing->salvage ? fxl_run_in_unassigned(probe, &shape) : FXL_NOWHERE;
    if (!fxl_is_huge(&shape)) {
        /* A finding may show the word that the size leads to. */
        (void)fxl_view_has(&probe->view, shape.end + FXT_WORD_BYTES);
    }
    if (run != FXL_NOWHERE) {
        return rule(RULING_SUSPECT, shape, run);
    }
    bool holds = fxl_is_huge(&shape)
                     ? !fxl_is_giant_noise(probe, &shape)
                     : shape.grade != GRADE_BROKEN || fxl_records_go_on(probe, shape.end);
    return holds ? take(framing, shape) : suspect_in_haste(probe, shape);
}

/* It asks no table, so that no repair by recovery changes the answer. */
static bool holds_many_records(struct fxl_probe *probe, uint64_t at, uint64_t end) {
    for (int count = 0; count < SWALLOWED_RECORDS; count++) {
        uint64_t header = at + FXT_WORD_BYTES <= end ? fxl_word_at(probe, at) : 0;
        uint64_t next = at + fxl_record_words(header) * FXT_WORD_BYTES;
        if (header <= UINT16_MAX || next > end || fxl_shape_at(probe, at).grade != GRADE_SOUND) {
            return false;
        }
        at = next;
    }
    return true;
}

/* Where so many records start after the content that the size must be wrong. */
static uint64_t swallowed_records(struct fxl_probe *probe, const struct fxl_shape *shape) {
    if (shape->grade == GRADE_CUT || shape->unassigned || shape->layout == LAYOUT_PADDING ||
        fxl_is_huge(shape)) {
        return FXL_NOWHERE;
    }
    for (uint64_t at = shape->explained_end; at + SWALLOWED_RECORDS * FXT_WORD_BYTES <= shape->end;
         at++) {
        if (holds_many_records(probe, at, shape->end)) {
            return at;
        }
    }
    return FXL_NOWHERE;
}

struct fxl_verdict fxl_judge(struct fxl_framing *framing, uint64_t offset, bool has_error) {
    struct fxl_probe *probe = &framing->probe;
    uint64_t earlier_work = probe->work - probe->search.spent;
    bool haste = fxl_is_overspent(probe, offset);
    struct fxl_shape shape = fxl_shape_at(probe, offset);
    struct fxl_verdict verdict =
        haste ? judge_in_haste(framing, shape) : judge(framing, shape, has_error);
    uint64_t resume = verdict.ruling == RULING_TAKE && !probe->view.wanted
                          ? swallowed_records(probe, &shape)
                          : FXL_NOWHERE;
    if (resume != FXL_NOWHERE) {
        /* The finding may show the word that the size leads to. */
        (void)fxl_view_has(&probe->view, shape.end + FXT_WORD_BYTES);
        uint64_t content_end = haste ? FXL_NOWHERE : end_by_content(probe, &shape);
        framing->trusted_until = 0;
        verdict = content_end <= resume ? rule(RULING_RESIZE, shape, content_end)
                                        : rule(RULING_SUSPECT, shape, resume);
    }
    if (!haste) {
        probe->search.spent = probe->work - earlier_work;
    }
    return verdict;
}
