/* How framing is decided.
 *
 * A record that fits its size, has no fault and is more than a small number is taken at once. For
 * any other there are three readings, and the first that the evidence bears out is followed:
 *
 * 1. As written: its size leads to records, and steps over none.
 * 2. By its content: that has no error, and records follow it.
 * 3. As damage: records go on at the first run, which may start at any byte from the record before.
 *
 * evidence.c gives each record points: for a magic, a size that its content confirms, references
 * that resolve, text, and a time that fits its neighbours. chain.c adds them up, for sequel.c
 * along a size and for runs.c in a search. The further a search has come, the more points a run
 * needs, so that chance finds none in other data.
 *
 * No place is guessed at. An overflowed size is only named, once the search has shown where records
 * go on. No weight counts against flawless records, which fit their sizes and have no error: a
 * trace of those is always read as written. So is any other trace without errors, unless words
 * that no field explains cover too many records (covered.c) or read better as other data
 * (are_other_data in sequel.c). */
#include "fxt/framing/judge.h"

#include "fxt/decode/checks.h"
#include "fxt/framing/covered.h"
#include "fxt/framing/sequel.h"

enum {
    /* The record before is searched only if the records that a size covers start this near. That
     * keeps a search from coming back over the same bytes again and again. */
    NEAR_BYTES = 512,
    /* What the content of a record needs, if the record reads as an argument with its own size. */
    RESIZED_ARGUMENT_POINTS = 8
};

static struct fxl_verdict rule(enum fxl_ruling ruling, const struct fxl_shape *shape) {
    return (struct fxl_verdict){.ruling = ruling, .shape = *shape};
}

static struct fxl_verdict gap_until(const struct fxl_shape *shape, struct fxl_search search,
                                    bool resumes) {
    return (struct fxl_verdict){RULING_GAP, *shape, search, resumes, false};
}

static struct fxl_verdict resize_to(const struct fxl_shape *shape, uint64_t end) {
    return (struct fxl_verdict){RULING_RESIZE, *shape, {end, end}, true, false};
}

static bool speaks_of_noise(const struct fxl_fault *fault) {
    if (fault->rule == RULE_TRAILING_WORDS || fault->rule == RULE_UNASSIGNED_TYPE) {
        return fault->place.argument != FXL_IN_RECORD;
    }
    return fxl_is_error(fault) || fault->rule == RULE_INDEX_ZERO ||
           fault->rule == RULE_UNASSIGNED_VALUE;
}

/* Noise has a length too, so content is believed over the size only if it has no such fault. */
static bool is_believable(struct fxl_probe *probe, uint64_t offset, uint64_t words) {
    struct fxl_decoded *decoded = &probe->scratch;
    fxl_examine(decoded, fxl_frame_at(&probe->view, offset, words), offset, probe->history.tables);
    for (size_t i = 0; i < decoded->fault_count; i++) {
        if (speaks_of_noise(&decoded->faults[i])) {
            return false;
        }
    }
    return true;
}

static bool may_have_arguments(uint64_t header) {
    enum fxt_kind kind = fxl_layout_kind(fxl_record_layout(header));
    return !fxl_changes_tables(kind) && kind != FXT_KIND_MAGIC;
}

static bool counts_bytes(const struct fxl_shape *shape) {
    return (shape->grade == GRADE_OPEN || shape->grade == GRADE_CUT) && !shape->unassigned &&
           shape->end - shape->offset == (shape->explained_end - shape->offset) * FXT_WORD_BYTES;
}

/* A writer that gives every size in bytes leaves no sound record to confirm one. */
static bool all_count_bytes(struct fxl_probe *probe, const struct fxl_shape *shape) {
    if (!counts_bytes(shape)) {
        return false;
    }
    struct fxl_shape next = fxl_shape_at(probe, shape->explained_end);
    bool goes_on = next.grade == GRADE_END ? probe->history.sizes_count_bytes
                                           : counts_bytes(&next) && !(fxl_is_bare(shape->header) &&
                                                                      fxl_is_bare(next.header));
    return goes_on && is_believable(probe, shape->offset,
                                    (shape->explained_end - shape->offset) / FXT_WORD_BYTES);
}

/* Any content fits the size that is taken from it, so that alone is not always enough. */
static int points_to_resize(const struct fxl_probe *probe, const struct fxl_shape *shape,
                            uint64_t time) {
    if (shape->is_argument && may_have_arguments(probe->history.header)) {
        return RESIZED_ARGUMENT_POINTS;
    }
    return fxl_is_another_time(&probe->history, time) ? FXL_CREDIBLE : FXL_SOUND_HEADER;
}

static bool ends_there(struct fxl_probe *probe, const struct fxl_shape *shape, uint64_t words) {
    struct fxl_shape resized = fxl_shape_sized(probe, shape->offset, words);
    if (resized.grade != GRADE_SOUND || resized.end == shape->end ||
        fxl_own_points(probe, &resized) < points_to_resize(probe, shape, resized.time) ||
        fxl_payload_covers_records(probe, &resized)) {
        return false;
    }
    /* A record that is cut in its extra words has all its content too. And near the end of the
     * input, any word may read as a record that is cut. */
    struct fxl_shape next = fxl_shape_at(probe, resized.end);
    if (shape->grade == GRADE_CUT ? next.grade != GRADE_SOUND
                                  : next.grade == GRADE_CUT && !next.consistent) {
        return false;
    }
    struct fxl_sequel sequel = fxl_sequel_of(probe, &resized, false);
    return sequel.holds && sequel.at_once && is_believable(probe, shape->offset, words);
}

/* The second reading: where the record ends if its size field is ignored, provided that records go
 * on there. */
static uint64_t end_by_content(struct fxl_probe *probe, const struct fxl_shape *shape) {
    if (shape->header == 0 || shape->grade <= GRADE_FITTING || shape->consistent) {
        return FXL_NOWHERE;
    }
    struct fxl_decoded *decoded = &probe->scratch;
    fxl_decode(decoded, fxl_frame_at(&probe->view, shape->offset, FXL_WINDOW_WORDS));
    uint64_t words = decoded->content_words;
    if (decoded->overrun || decoded->open_ended || words > decoded->frame.available) {
        return FXL_NOWHERE;
    }
    /* A dialect adds a scope to an instant, or two words to an initialization record. */
    for (uint64_t added = 0; added <= 2; added++) {
        if (ends_there(probe, shape, words + added)) {
            return shape->offset + (words + added) * FXT_WORD_BYTES;
        }
    }
    return FXL_NOWHERE;
}

bool fxl_has_overflowed(uint64_t offset, uint64_t header, uint64_t resume) {
    const uint64_t lost_bytes = (uint64_t)(FXT_MAX_RECORD_WORDS + 1) * FXT_WORD_BYTES;
    const uint64_t event_text = fxl_field_mask(FXT_F_EVENT_ARGUMENT_COUNT) |
                                fxt_field_put(FXT_F_EVENT_CATEGORY, FXT_INLINE_STRING) |
                                fxt_field_put(FXT_F_EVENT_NAME, FXT_INLINE_STRING);
    uint64_t end = offset + fxl_record_words(header) * FXT_WORD_BYTES;
    uint64_t type = fxt_field_get(header, FXT_F_RECORD_TYPE);
    /* Only a record with text or a payload can outgrow its size field. */
    bool can_grow =
        type == FXT_RECORD_EVENT
            ? (header & event_text) != 0
            : type == FXT_RECORD_STRING || (type >= FXT_RECORD_BLOB && type <= FXT_RECORD_LOG);
    return can_grow && resume > end && (resume - end) % lost_bytes == 0;
}

/* Looks for a run inside the record in doubt, as far as it is held. */
static bool find_run_inside(struct fxl_probe *probe, struct fxl_search *search,
                            const struct fxl_shape *shape) {
    bool has_payload = shape->payload < shape->explained_end;
    if ((shape->consistent && has_payload) ||
        ((shape->consistent || shape->grade <= GRADE_FITTING) &&
         fxl_own_points(probe, shape) >= FXL_CREDIBLE)) {
        return fxl_find_crossing_run(probe, search, shape);
    }
    return fxl_find_run(probe, search,
                        fxl_is_huge(shape) ? shape->offset + FXL_WINDOW_BYTES : shape->end);
}

static bool is_far(const struct fxl_shape *shape, uint64_t covered) {
    return covered != FXL_NOWHERE && covered > shape->explained_end + NEAR_BYTES;
}

/* Finds a run that starts inside the record before, and goes on past its end. */
static bool tears_previous(struct fxl_probe *probe, uint64_t previous, struct fxl_search *search) {
    if (previous == FXL_NOWHERE) {
        return false;
    }
    struct fxl_shape before = fxl_shape_at(probe, previous);
    *search = (struct fxl_search){previous, previous + 1};
    return fxl_find_crossing_run(probe, search, &before);
}

/* The third reading. `covered` is where records are known to start inside this one. */
static struct fxl_verdict find_damage(struct fxl_probe *probe, uint64_t previous,
                                      const struct fxl_shape *shape, uint64_t covered) {
    bool credible = fxl_own_points(probe, shape) >= FXL_CREDIBLE;
    struct fxl_search search = {shape->offset, shape->offset + 1};
    struct fxl_search back;
    if (is_far(shape, covered)) {
        search.at = covered;
    } else if (!credible && !shape->consistent && tears_previous(probe, previous, &back)) {
        return gap_until(shape, back, true);
    }
    if (find_run_inside(probe, &search, shape)) {
        return gap_until(shape, search, true);
    }
    if (covered != FXL_NOWHERE) {
        return gap_until(shape, search, false);
    }
    if (shape->grade == GRADE_CUT && (shape->consistent || shape->plausible)) {
        return rule(RULING_TRUNCATED, shape);
    }
    /* The way on had its doubts, but a run starts with this record, or just where it ends. */
    uint64_t bytes = shape->end - shape->offset;
    if (fxl_is_whole(shape) && !fxl_is_huge(shape) && shape->points > FXL_NOISE &&
        (fxl_run_at(probe, shape->end, bytes) ||
         (shape->is_flawless && fxl_run_at(probe, shape->offset, bytes)))) {
        return rule(RULING_TAKE, shape);
    }
    if (!credible || shape->grade > GRADE_BROKEN || fxl_is_huge(shape)) {
        return gap_until(shape, search, false);
    }
    /* What a record that overflowed seems to hold is misread, so that must be known first. */
    if (shape->grade == GRADE_BROKEN && shape->offset >= probe->looked.for_overflow) {
        bool found = fxl_find_run(probe, &search, shape->offset + FXL_WINDOW_BYTES);
        probe->looked.for_overflow = search.at;
        if (found && fxl_has_overflowed(shape->offset, shape->header, search.at)) {
            return gap_until(shape, search, true);
        }
    }
    return rule(shape->grade == GRADE_SOUND || shape->grade == GRADE_OPEN ? RULING_TAKE
                                                                          : RULING_LAST,
                shape);
}

/* A record that is cut keeps its time, though its other fields are those of the next trace. */
static bool has_magic_in_fields(const struct fxl_probe *probe, const struct fxl_shape *shape) {
    uint64_t end = shape->offset + NEAR_BYTES;
    for (uint64_t at = shape->offset + 1; at + FXT_WORD_BYTES <= shape->payload && at < end; at++) {
        if (fxl_word_at(&probe->view, at) == FXT_MAGIC) {
            return true;
        }
    }
    return false;
}

/* The first reading. */
struct as_written {
    bool holds;
    bool is_certain; /* the size does not just come out right by way of the record's own last words
                      */
    struct fxl_covered covered;
};

static struct as_written read_as_written(struct fxl_probe *probe, const struct fxl_shape *shape,
                                         bool has_error) {
    struct as_written reading = {.covered.too_many = FXL_NOWHERE};
    struct fxl_sequel sequel =
        fxl_is_whole(shape) ? fxl_sequel_of(probe, shape, has_error) : (struct fxl_sequel){0};
    if (!sequel.holds) {
        return reading;
    }
    bool time_fits = shape->time && fxl_time_points(shape->time, probe->history.time) > 0;
    if (sequel.has_error && shape->grade != GRADE_OPEN &&
        (!time_fits || has_magic_in_fields(probe, shape)) &&
        fxl_better_run_inside(probe, shape) != FXL_NOWHERE) {
        return reading;
    }
    /* With an error at hand, one run that the size steps over is enough against it. */
    struct fxl_search search = {shape->offset, fxl_unexplained_start(shape)};
    if (shape->grade <= GRADE_FITTING) {
        reading.holds = shape->grade == GRADE_SOUND || !fxl_payload_covers_records(probe, shape);
    } else if (!sequel.has_error || !find_run_inside(probe, &search, shape)) {
        reading.covered = fxl_covered_records(probe, shape);
        reading.holds = reading.covered.too_many == FXL_NOWHERE;
    }
    reading.is_certain = reading.holds && (sequel.at_once || sequel.repeats || !sequel.has_error);
    return reading;
}

static struct fxl_verdict first_reading_that_holds(struct fxl_probe *probe, uint64_t previous,
                                                   const struct fxl_shape *shape, bool has_error) {
    if (all_count_bytes(probe, shape)) {
        return resize_to(shape, shape->explained_end);
    }
    struct as_written written = read_as_written(probe, shape, has_error);
    if (!written.is_certain && !is_far(shape, written.covered.too_many)) {
        uint64_t end = end_by_content(probe, shape);
        if (end != FXL_NOWHERE) {
            return resize_to(shape, end);
        }
    }
    /* Even one covered record is too many, if the header is part of the record before that one. */
    struct fxl_search back;
    if (written.holds && written.covered.any && tears_previous(probe, previous, &back)) {
        return gap_until(shape, back, true);
    }
    if (written.holds) {
        return (struct fxl_verdict){
            .ruling = RULING_TAKE, *shape, .hides_records = written.covered.some};
    }
    return find_damage(probe, previous, shape, written.covered.too_many);
}

struct fxl_verdict fxl_judge(struct fxl_probe *probe, uint64_t previous, uint64_t offset,
                             bool has_error) {
    struct fxl_shape shape = fxl_shape_at(probe, offset);
    if (shape.grade == GRADE_SOUND && !has_error && fxl_own_points(probe, &shape) >= FXL_CREDIBLE) {
        return rule(RULING_TAKE, &shape);
    }
    struct fxl_verdict verdict = first_reading_that_holds(probe, previous, &shape, has_error);
    /* Asked last, as it looks further than most readings need to. */
    bool is_overruled =
        verdict.ruling != RULING_TAKE && !has_error && fxl_is_flawless_way(probe, &shape);
    return is_overruled ? rule(RULING_TAKE, &shape) : verdict;
}
