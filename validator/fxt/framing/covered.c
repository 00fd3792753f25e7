#include "fxt/framing/covered.h"

enum {
    /* An extension may add words that read as a few records, but not as so many. */
    COVERED_RECORDS = 7,
    COVERED_RECORDS_THAT_FILL = 16,
    MOST_HOPS = 32,
    /* An extension that carries a trace has the magic among its first words. */
    CARRIER_WORDS = 4,
    UNTIMED_HOPS = 8,
    STALE_SPANS = 8
};

/* The records from some place that a reader misses if it follows the size of another. */
struct missed {
    int records;
    int solid;  /* those that a table of numbers would not pass for */
    int inside; /* those solid ones that start inside the record */
    uint64_t end;
    uint64_t first_time; /* these two are of solid ones, and lie inside the record */
    uint64_t last_time;
    bool fill;   /* they end exactly where the record does */
    bool rejoin; /* a sound one leads to a record that the size leads to as well */
};

static bool is_solid(const struct fxl_shape *shape) {
    return shape->grade == GRADE_SOUND && !fxl_is_bare(shape->header);
}

/* Where sizes lead from `at`, once they reach `end` or have made too many hops. */
static uint64_t follow_sizes(const struct fxl_view *view, uint64_t at, uint64_t end) {
    for (int hops = 0; at < end && hops < MOST_HOPS; hops++) {
        at += at + FXT_WORD_BYTES <= end ? fxl_record_words(fxl_word_at(view, at)) * FXT_WORD_BYTES
                                         : FXT_WORD_BYTES;
    }
    return at;
}

static struct missed count_missed(struct fxl_probe *probe, const struct fxl_shape *record,
                                  uint64_t start) {
    struct missed missed = {0};
    uint64_t by_size = record->end;
    uint64_t time = 0;
    int untimed = 0; /* since the last solid one with a time, and not solid themselves */
    for (uint64_t at = start; missed.records < COVERED_RECORDS_THAT_FILL && at < by_size;) {
        struct fxl_shape shape = fxl_shape_at(probe, at);
        if (fxl_has_error(&shape) || shape.end - start > FXL_WINDOW_BYTES || probe->view.wanted) {
            break;
        }
        missed.records++;
        bool in_time = fxl_time_points(shape.time, time) > 0;
        /* A time that fits makes up for one thing that a record lacks, and vouches for those since
         * the last. */
        bool solid = is_solid(&shape) ||
                     (in_time && (shape.grade == GRADE_SOUND || !fxl_is_bare(shape.header)));
        missed.solid += solid + (in_time && is_solid(&shape) ? untimed : 0);
        untimed = shape.time ? 0 : untimed + !solid;
        time = shape.time ? shape.time : time;
        missed.inside += solid && at < record->end;
        if (solid && shape.time && at + FXT_WORD_BYTES < record->end) {
            missed.first_time = missed.first_time ? missed.first_time : time;
            missed.last_time = time;
        }
        missed.fill = shape.end == record->end;
        missed.end = at = shape.end;
        by_size = follow_sizes(&probe->view, by_size, at);
        missed.rejoin = at == by_size && shape.grade == GRADE_SOUND;
    }
    return missed;
}

static bool follows_content(const struct fxl_shape *record, uint64_t start) {
    return start == record->explained_end && record->grade == GRADE_OPEN && !record->unassigned &&
           !fxl_is_bare(record->header);
}

static bool is_too_many(struct fxl_probe *probe, const struct fxl_shape *record, uint64_t start,
                        struct missed missed) {
    if (2 * missed.solid <= missed.records) {
        return false;
    }
    if (missed.fill && follows_content(record, start)) {
        bool counts_bytes =
            record->end - record->offset == (start - record->offset) * FXT_WORD_BYTES;
        return counts_bytes || missed.records >= COVERED_RECORDS_THAT_FILL;
    }
    if (missed.records >= COVERED_RECORDS || missed.fill || !missed.rejoin) {
        return missed.records >= COVERED_RECORDS;
    }
    /* Even one is too many if the size leads into its middle, where no such record starts. */
    struct fxl_shape next = fxl_shape_at(probe, record->end);
    return next.is_argument || fxl_is_bare(next.header) ||
           (next.grade != GRADE_SOUND && follows_content(record, start));
}

/* One that recovery would repair counts too, so that its output reads as its input did. */
static struct fxl_shape next_with_time(struct fxl_probe *probe, const struct fxl_shape *record) {
    struct fxl_shape next = fxl_shape_at(probe, record->end);
    for (int hops = 0; hops < UNTIMED_HOPS && !next.time; hops++) {
        if (next.grade > GRADE_FITTING &&
            (next.grade != GRADE_OPEN || next.layout != LAYOUT_PADDING)) {
            break;
        }
        next = fxl_shape_at(probe, next.end);
    }
    return next;
}

/* Old records under padding are older than the records on its two sides, or much further in time
 * from the next record than from each other. Under short padding it is enough that they do not go
 * on from the record before. */
static bool are_stale(struct fxl_probe *probe, const struct fxl_shape *padding, uint64_t start,
                      struct missed missed) {
    bool is_short = fxl_is_short_padding(padding);
    bool are_few = missed.inside < FXL_SOME_RECORDS;
    uint64_t before = probe->history.time;
    bool are_older =
        missed.last_time == 0 || (missed.first_time < before && missed.last_time <= before);
    /* The time of a torn record can be far too late. */
    bool are_just_older = are_older && !fxl_is_another_time(&probe->history, missed.last_time);
    if (is_short && (missed.last_time < missed.first_time || are_just_older)) {
        return true;
    }
    struct fxl_shape next = next_with_time(probe, padding);
    bool has_time = next.grade <= GRADE_FITTING && !next.is_argument && next.time;
    bool time_goes_on = has_time ? next.time >= before : next.grade == GRADE_END;
    if (time_goes_on && are_older && (missed.last_time || are_few)) {
        return true;
    }
    if (are_few) {
        return false;
    }
    /* Recovery may add events at the end, so the lack of a later time must not count. */
    if (!has_time || missed.last_time < missed.first_time) {
        return is_short && before == 0 && next.grade != GRADE_OPEN && next.grade != GRADE_BROKEN;
    }
    if (next.time < missed.last_time) {
        return is_short;
    }
    uint64_t left = padding->end > missed.end ? padding->end - missed.end : 0;
    uint64_t spans = STALE_SPANS * (1 + left / (missed.end - start));
    return (next.time - missed.last_time) / spans > missed.last_time - missed.first_time;
}

static bool carries_trace(const struct fxl_probe *probe, const struct fxl_shape *shape,
                          uint64_t start) {
    bool is_open_event = shape->layout == LAYOUT_EVENT &&
                         fxt_field_get(shape->header, FXT_F_EVENT_TYPE) > FXT_EVENT_FLOW_END;
    return (is_open_event || (shape->unassigned && shape->plausible)) &&
           start < shape->explained_end + CARRIER_WORDS * FXT_WORD_BYTES &&
           fxl_word_at(&probe->view, start) == FXT_MAGIC;
}

struct fxl_covered fxl_covered_records(struct fxl_probe *probe, const struct fxl_shape *shape) {
    struct fxl_covered covered = {.too_many = FXL_NOWHERE};
    uint64_t end = fxl_is_huge(shape) ? shape->offset + FXL_WINDOW_BYTES : shape->end;
    uint64_t start = fxl_unexplained_start(shape);
    uint64_t first_stale = FXL_NOWHERE;
    for (uint64_t at = start; at < end && !probe->view.wanted; at++) {
        if (!follows_content(shape, at) && !fxl_could_start_run(probe, at)) {
            continue;
        }
        struct missed missed = count_missed(probe, shape, at);
        bool too_many = is_too_many(probe, shape, at, missed);
        if (missed.records && carries_trace(probe, shape, at)) {
            return (struct fxl_covered){.too_many = FXL_NOWHERE};
        }
        if (missed.solid > 0 && shape->layout == LAYOUT_PADDING &&
            are_stale(probe, shape, at, missed)) {
            first_stale = at < first_stale ? at : first_stale;
            continue;
        }
        covered.any |= missed.solid > 0 && missed.solid == missed.records;
        covered.some |= missed.solid >= FXL_SOME_RECORDS;
        if (too_many) {
            /* It is no padding, so nothing under it is stale. */
            covered.too_many = at < first_stale ? at : first_stale;
            break;
        }
        if (follows_content(shape, at) && missed.fill && 2 * missed.solid > missed.records) {
            break;
        }
    }
    return covered;
}

/* Finds a small record that lies between these offsets, and ends at the second. */
static bool find_last(struct fxl_probe *probe, uint64_t start, uint64_t end,
                      struct fxl_shape *last) {
    for (uint64_t words = 1; words <= FXL_SMALL_WORDS && words * FXT_WORD_BYTES <= end - start;
         words++) {
        uint64_t offset = end - words * FXT_WORD_BYTES;
        probe->work++;
        if (fxl_record_words(fxl_word_at(&probe->view, offset)) == words) {
            *last = fxl_shape_at(probe, offset);
            if (is_solid(last)) {
                return true;
            }
        }
    }
    return false;
}

bool fxl_payload_covers_records(struct fxl_probe *probe, const struct fxl_shape *shape) {
    if (shape->payload == shape->explained_end || fxl_is_huge(shape)) {
        return false;
    }
    struct fxl_shape inside = fxl_shape_at(probe, shape->payload);
    if (is_solid(&inside) && shape->layout != LAYOUT_PROFILER_BACKTRACE) {
        return false;
    }
    uint64_t time = 0;
    inside.offset = shape->end;
    for (int records = 0; records < FXL_SOME_RECORDS; records++) {
        if (!find_last(probe, shape->payload, inside.offset, &inside)) {
            return false;
        }
        time = time ? time : inside.time;
    }
    return fxl_time_points(time, next_with_time(probe, shape).time) > 0;
}
