#include "fxt/framing/walk.h"

enum {
    MAX_HOPS = 256,
    /* A record of unassigned type this large (128 MiB) is noise: nothing could confirm it. */
    UNBELIEVABLE_WORDS = 1 << 24
};

bool fxl_sizes_lead_to(struct fxl_probe *probe, uint64_t offset, uint64_t target) {
    while (offset + FXT_WORD_BYTES <= target) {
        uint64_t words = fxl_record_words(fxl_word_at(probe, offset));
        if (words == 0) {
            return false;
        }
        offset += words * FXT_WORD_BYTES;
        probe->work++;
    }
    return offset == target;
}

/* A run that starts in the record's last bytes, and steps over an end at which none starts. */
static uint64_t crossing_run(struct fxl_probe *probe, uint64_t from, uint64_t end) {
    for (uint64_t at = from; at < end && !probe->view.wanted; at++) {
        if (fxl_run_at(probe, at) && !fxl_sizes_lead_to(probe, at, end)) {
            return fxl_records_go_on(probe, end) ? FXL_NOWHERE : at;
        }
    }
    return FXL_NOWHERE;
}

uint64_t fxl_hidden_run(struct fxl_probe *probe, const struct fxl_shape *shape) {
    if (shape->layout == LAYOUT_PADDING && !shape->unassigned) {
        return FXL_NOWHERE; /* its body is stale memory, so old records are expected */
    }
    uint64_t before = fxl_held_end(shape);
    if (shape->believable && shape->grade != GRADE_CUT) {
        before = before > FXL_LOOKALIKE_BYTES ? before - FXL_LOOKALIKE_BYTES : 0;
    }
    uint64_t run = fxl_next_run(probe, shape->certain_end, before);
    if (run != FXL_NOWHERE || shape->grade == GRADE_CUT || fxl_is_huge(shape)) {
        return run;
    }
    return crossing_run(probe, before > shape->certain_end ? before : shape->certain_end,
                        shape->end);
}

static bool is_truncation(struct fxl_probe *probe, const struct fxl_shape *shape) {
    if (probe->view.wanted) {
        return true;
    }
    if (shape->consistent || !shape->believable) {
        return shape->consistent;
    }
    /* A cut can leave a word or two that pass for the last record of a trace. */
    return !fxl_run_at(probe, shape->explained_end) &&
           fxl_enclosed_run(probe, shape->explained_end, probe->view.end) == FXL_NOWHERE;
}

bool fxl_is_giant_noise(struct fxl_probe *probe, const struct fxl_shape *shape) {
    if (shape->unassigned && fxl_record_words(shape->header) >= UNBELIEVABLE_WORDS) {
        return true;
    }
    if (shape->grade == GRADE_BROKEN && !shape->believable) {
        return true;
    }
    bool may_carry_records = shape->unassigned && (shape->believable || shape->sparse);
    return !may_carry_records && fxl_hidden_run(probe, shape) != FXL_NOWHERE;
}

uint64_t fxl_run_in_unassigned(struct fxl_probe *probe, const struct fxl_shape *shape) {
    return shape->unassigned && shape->grade != GRADE_CUT && !probe->view.wanted
               ? fxl_enclosed_run(probe, shape->explained_end, fxl_held_end(shape))
               : FXL_NOWHERE;
}

struct tally {
    int hops;
    int broken;
    int unbelievable;
    uint64_t hidden_run; /* the first, or FXL_NOWHERE */
};

/* Whether the records that a walk stepped over lead exactly to the input's end. */
static bool hides_last_records(struct fxl_probe *probe, const struct tally *tally) {
    return tally->hidden_run != FXL_NOWHERE && !probe->view.wanted &&
           fxl_sizes_lead_to(probe, tally->hidden_run, probe->view.end);
}

/* Whether the place where a walk stops shows that it went astray. */
static bool ends_astray(struct fxl_probe *probe, const struct fxl_shape *last,
                        const struct tally *tally) {
    switch (last->grade) {
    case GRADE_CUT:
        return !is_truncation(probe, last) || (tally->broken && tally->unbelievable) ||
               hides_last_records(probe, tally);
    case GRADE_SIZELESS:
    case GRADE_ZERO_WORD:
        return !last->believable || (tally->broken && (tally->hops > 1 || tally->unbelievable));
    case GRADE_FITTING: /* arguments read as such a chain */
        return tally->broken && tally->unbelievable;
    case GRADE_OPEN:
    case GRADE_BROKEN:
        return fxl_is_huge(last) ? fxl_is_giant_noise(probe, last)
                                 : tally->broken && 2 * tally->unbelievable > tally->hops;
    default:
        return false;
    }
}

/* A size that leads to the very start of zeros is as good as one that leads to the input's end. */
static bool is_inside_zeros(const struct fxl_probe *probe, const struct fxl_shape *next) {
    return next->grade == GRADE_ZERO_WORD && fxl_word_at(probe, next->offset - FXT_WORD_BYTES) == 0;
}

struct fxl_walk fxl_walk_from(struct fxl_probe *probe, struct fxl_shape shape, bool has_error) {
    uint64_t horizon = shape.offset + FXL_WINDOW_BYTES;
    struct tally tally = {.hidden_run = FXL_NOWHERE};
    while ((shape.grade == GRADE_OPEN || shape.grade == GRADE_BROKEN) && !fxl_is_huge(&shape) &&
           shape.offset < horizon && tally.hops < MAX_HOPS && !probe->view.wanted) {
        tally.broken += shape.grade == GRADE_BROKEN || (tally.hops == 0 && has_error);
        tally.unbelievable += !shape.believable;
        tally.hops++;
        if (tally.hidden_run == FXL_NOWHERE) {
            tally.hidden_run = fxl_hidden_run(probe, &shape);
        }
        /* An extension could carry records, but not under a header that looks like noise. */
        has_error |= tally.hidden_run != FXL_NOWHERE && !shape.believable && !shape.sparse &&
                     fxl_run_in_unassigned(probe, &shape) != FXL_NOWHERE;
        shape = fxl_shape_at(probe, shape.end);
    }
    bool astray = ends_astray(probe, &shape, &tally);
    has_error |= tally.broken || astray || shape.grade == GRADE_FITTING ||
                 shape.grade == GRADE_SIZELESS || is_inside_zeros(probe, &shape);
    /* Without an error the trace is valid, however odd it looks. */
    return (struct fxl_walk){has_error, astray || (has_error && tally.hidden_run != FXL_NOWHERE),
                             shape.offset};
}
