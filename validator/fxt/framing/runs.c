#include "fxt/framing/runs.h"

#include "fxt/decode/checks.h"

enum {
    /* What the records after a size need in order to confirm it. */
    SEQUEL_POINTS = 8,
    SEQUEL_RECORDS = 32,
    /* So many small numbers in a row, each with unexplained words, are a table and not records. */
    BARE_RECORDS = 3,
    /* Zeros that go on for this long are where the writer stopped. */
    ZERO_TAIL_BYTES = 512,
    SHORT_BYTES = 512,

    /* A run needs this much, and more for each doubling of the bytes searched. */
    RUN_POINTS = 8,
    POINTS_PER_DOUBLING = 5,
    /* Damage is seldom longer than this, while other data has long tables that look alike. */
    FAR_WORDS = 1 << 13,
    POINTS_PER_FAR_DOUBLING = 20,
    /* Few places lead exactly to the end of the input, so a run that does needs only a share. */
    SHARE_AT_THE_END = 4,
    /* A run that earns less than this for each record is given up. */
    POINTS_PER_RECORD = 2,

    /* An extension may add words that read as a few records, but not as so many. */
    SOME_RECORDS = 3,
    COVERED_RECORDS = 7,
    COVERED_RECORDS_THAT_FILL = 16,
    /* An extension that carries a trace has the magic among its first words. */
    CARRIER_WORDS = 4,
    STALE_SPANS = 8
};

/* Records in a row. */
struct chain {
    uint64_t header; /* of the last */
    uint64_t time;
    int points;
};

/* A writer may make one mistake in any number of records. */
static bool is_habit(uint64_t previous, const struct fxl_shape *shape) {
    return fxl_record_layout(previous) == shape->layout && !fxl_is_bare(previous) &&
           !fxl_is_bare(shape->header) && shape->plausible && !shape->is_argument &&
           !shape->unassigned &&
           (shape->grade <= GRADE_FITTING ||
            !(shape->header & fxl_layouts[shape->layout].reserved));
}

static void add(struct chain *chain, const struct fxl_shape *shape) {
    int points = shape->points + (shape->time ? fxl_time_points(shape->time, chain->time) : 0);
    /* Tables in other data repeat an entry. Records do so too, but at another time. */
    bool repeats = shape->header == chain->header && !shape->is_familiar &&
                   shape->points <= FXL_CREDIBLE && (!shape->time || shape->time == chain->time);
    if (points < 0 ? is_habit(chain->header, shape) : repeats) {
        points = 0;
    }
    chain->points += points;
    chain->header = shape->header;
    chain->time = shape->time ? shape->time : chain->time;
}

int fxl_own_points(const struct fxl_probe *probe, const struct fxl_shape *shape) {
    struct chain chain = {.time = probe->history.time};
    add(&chain, shape);
    return chain.points;
}

static bool is_whole(const struct fxl_shape *shape) {
    return shape->grade <= GRADE_BROKEN;
}

static bool has_error(const struct fxl_shape *shape) {
    return shape->grade != GRADE_SOUND && shape->grade != GRADE_OPEN;
}

static bool is_zero_tail(struct fxl_probe *probe, uint64_t offset) {
    uint64_t end = offset;
    while (end < offset + ZERO_TAIL_BYTES && fxl_view_has(&probe->view, end + 1) &&
           *fxl_view_at(&probe->view, end) == 0) {
        end++;
    }
    probe->work += (end - offset) / FXT_WORD_BYTES;
    return end == offset + ZERO_TAIL_BYTES || end == probe->view.end;
}

/* Whether the records stop here as they do when a writer ends or is killed. */
static bool is_natural_end(struct fxl_probe *probe, const struct fxl_shape *last,
                           const struct fxl_shape *next) {
    if (next->grade == GRADE_CUT) {
        bool likely = next->end - next->offset <= SHORT_BYTES || last->grade == GRADE_SOUND;
        return next->consistent || next->points >= FXL_CREDIBLE || (next->plausible && likely);
    }
    if (next->grade == GRADE_ZERO_WORD) {
        /* Any size that reaches into zeros leads to zeros. */
        bool reaches_in = last->grade > GRADE_FITTING &&
                          fxl_word_at(&probe->view, next->offset - FXT_WORD_BYTES) == 0;
        return !reaches_in && is_zero_tail(probe, next->offset);
    }
    return next->grade == GRADE_END;
}

/* Valid records, which are more likely something else if several come in a row. */
struct oddities {
    int small_numbers; /* each has unexplained words */
    int arguments;
    bool has_odd_argument; /* as a record, it has unexplained words */
};

/* Every multiple of 16 reads as padding. */
static bool pads_small_number(const struct fxl_view *view, const struct fxl_shape *shape) {
    uint64_t kind_bits = fxl_field_mask(FXT_F_RECORD_TYPE) | fxl_field_mask(FXT_F_METADATA_TYPE);
    if (shape->end == shape->offset + FXT_WORD_BYTES ||
        (shape->layout != LAYOUT_PADDING && shape->layout != LAYOUT_ANY_METADATA)) {
        return false;
    }
    uint64_t first = fxl_word_at(view, shape->offset + FXT_WORD_BYTES);
    return (shape->header & kind_bits) == 0 && first != 0 &&
           (fxl_is_bare(first) || !fxl_is_bare(shape->header));
}

static bool are_too_odd(struct oddities *oddities, const struct fxl_view *view,
                        const struct fxl_shape *shape) {
    bool has_extra_words = shape->grade == GRADE_OPEN && !shape->unassigned;
    if (shape->points <= 0) {
        oddities->small_numbers += (has_extra_words && fxl_is_bare(shape->header)) ||
                                   shape->is_fill || pads_small_number(view, shape);
        oddities->arguments += shape->is_argument;
        oddities->has_odd_argument |= shape->is_argument && has_extra_words;
    }
    return oddities->small_numbers >= BARE_RECORDS ||
           (oddities->has_odd_argument && oddities->arguments > 1);
}

struct fxl_sequel fxl_sequel_of(struct fxl_probe *probe, const struct fxl_shape *shape,
                                bool faulty) {
    struct fxl_sequel sequel = {.has_error = faulty || has_error(shape)};
    struct chain chain = {shape->header, shape->time ? shape->time : probe->history.time, 0};
    struct oddities oddities = {0};
    (void)are_too_odd(&oddities, &probe->view, shape);
    bool doubtful = fxl_own_points(probe, shape) <= FXL_NOISE &&
                    (shape->grade == GRADE_OPEN ? !shape->fits : shape->is_argument && shape->fits);
    bool tables_changed = false;
    struct fxl_shape last = *shape;
    for (int records = 0; !(sequel.has_error && doubtful) && !probe->view.wanted; records++) {
        if (chain.points >= SEQUEL_POINTS || records == SEQUEL_RECORDS ||
            last.end - shape->offset > FXL_WINDOW_BYTES) {
            sequel.holds = true;
            break;
        }
        struct fxl_shape next = fxl_shape_at(probe, last.end);
        if (!is_whole(&next)) {
            sequel.holds = is_natural_end(probe, &last, &next);
            sequel.has_error |= !sequel.holds;
            sequel.at_once |= sequel.holds && records == 0;
            break;
        }
        int before = chain.points;
        bool habit = is_habit(chain.header, &next);
        add(&chain, &next);
        tables_changed |= fxl_changes_tables(fxl_layout_kind(last.layout));
        sequel.at_once |= records == 0 && next.grade == GRADE_SOUND && chain.points > 0;
        sequel.has_error |= has_error(&next) || (next.lacks_definition && !tables_changed);
        if (chain.points <= before && are_too_odd(&oddities, &probe->view, &next)) {
            sequel.has_error = doubtful = true;
        }
        bool unsupported = chain.points <= before && next.grade > GRADE_FITTING && !habit;
        doubtful |= chain.points < 0 || (unsupported && chain.points == 0);
        if (unsupported && !next.is_known_type && next.offset >= probe->looked_until) {
            probe->looked_until = next.end;
            struct fxl_covered covered = fxl_covered_records(probe, &next);
            doubtful |= covered.some;
            sequel.has_error |= covered.too_many != FXL_NOWHERE;
        }
        last = next;
    }
    return sequel;
}

static int points_needed(const struct fxl_shape *first, uint64_t searched) {
    /* A program may hold the magic as a constant, but not with records after it. */
    if (first->header == FXT_MAGIC) {
        return first->points + FXL_CREDIBLE;
    }
    int points = RUN_POINTS;
    for (uint64_t words = searched / FXT_WORD_BYTES; words > 0; words /= 2) {
        points += words >= FAR_WORDS ? POINTS_PER_FAR_DOUBLING : POINTS_PER_DOUBLING;
    }
    return points;
}

bool fxl_run_at(struct fxl_probe *probe, uint64_t offset, uint64_t searched) {
    if (!fxl_could_start_run(probe, offset)) {
        return false;
    }
    struct fxl_shape first = fxl_shape_at(probe, offset);
    if (first.grade > GRADE_FITTING &&
        (first.grade != GRADE_OPEN || first.layout != LAYOUT_EVENT)) {
        return false;
    }
    int needed = points_needed(&first, searched);
    struct chain chain = {.time = probe->history.time};
    add(&chain, &first);
    /* Right after the damage, where sizes may still line up, a sound header is enough. */
    bool credible = chain.points >= (searched < FXT_WORD_BYTES ? FXL_SOUND_HEADER : FXL_CREDIBLE);
    bool awaits_time = !credible && first.time;
    struct fxl_shape last = first;
    for (int records = 0; (credible || awaits_time) && !probe->view.wanted; records++) {
        if (credible && chain.points >= needed && (records > 0 || fxl_is_huge(&first))) {
            return true;
        }
        if (chain.points < POINTS_PER_RECORD * records || last.end - offset > FXL_WINDOW_BYTES) {
            return false;
        }
        struct fxl_shape next = fxl_shape_at(probe, last.end);
        if (!is_whole(&next)) {
            bool ends_input =
                next.grade == GRADE_END || (next.grade == GRADE_CUT && next.consistent);
            return credible && ends_input && chain.points >= needed / SHARE_AT_THE_END;
        }
        if (awaits_time && next.time) {
            credible = first.points + fxl_time_points(first.time, next.time) >= FXL_CREDIBLE;
            awaits_time = false;
        }
        int before = chain.points;
        add(&chain, &next);
        /* Records that are read out of line have the text of real ones, but also errors. */
        if (next.grade == GRADE_BROKEN ||
            (next.grade == GRADE_FITTING && next.points < FXL_CREDIBLE)) {
            chain.points = before + FXL_NOISE;
        }
        if (records == 0 && chain.points <= before && before < 2 * FXL_CREDIBLE) {
            return false;
        }
        last = next;
        awaits_time &= records < SEQUEL_RECORDS;
    }
    return false;
}

bool fxl_find_run(struct fxl_probe *probe, struct fxl_search *search, uint64_t before) {
    while (search->at < before && fxl_view_has(&probe->view, search->at + FXT_WORD_BYTES)) {
        bool found = fxl_run_at(probe, search->at, search->at - search->origin);
        if (found || probe->view.wanted) {
            return !probe->view.wanted;
        }
        search->at++;
    }
    return false;
}

bool fxl_find_crossing_run(struct fxl_probe *probe, struct fxl_search *search,
                           const struct fxl_shape *record) {
    uint64_t end = record->grade == GRADE_CUT ? probe->view.end : record->end;
    while (fxl_find_run(probe, search, end)) {
        struct fxl_shape last = fxl_shape_at(probe, search->at);
        int records = 1;
        for (; last.end < end && !has_error(&last) && !probe->view.wanted; records++) {
            last = fxl_shape_at(probe, last.end);
        }
        /* The last words before a cut may pass for a record, and a payload may be a trace. */
        bool is_own =
            record->grade == GRADE_CUT && (records < SOME_RECORDS || search->at == record->payload);
        if (!has_error(&last) && !is_own && fxl_sequel_of(probe, &last, false).at_once) {
            return !probe->view.wanted;
        }
        search->at = last.offset + 1;
    }
    return false;
}

/* The records from `start` that a reader misses if it follows the size of `record`. It asks no
 * table, so that no repair by recovery changes the answer. */
struct missed {
    int records;
    int solid; /* those that a table of numbers would not pass for */
    uint64_t end;
    uint64_t first_time;
    uint64_t last_time;
    bool fill;   /* they end exactly where the record does */
    bool rejoin; /* they lead to a record that the size leads to as well */
};

static struct missed count_missed(struct fxl_probe *probe, const struct fxl_shape *record,
                                  uint64_t start) {
    struct missed missed = {0};
    uint64_t by_size = record->end;
    for (uint64_t at = start; missed.records < COVERED_RECORDS_THAT_FILL && at < by_size;) {
        struct fxl_shape shape = fxl_shape_at(probe, at);
        if (has_error(&shape) || shape.end - start > FXL_WINDOW_BYTES || probe->view.wanted) {
            break;
        }
        missed.records++;
        missed.solid +=
            !fxl_is_bare(shape.header) &&
            (shape.grade == GRADE_SOUND || fxl_time_points(shape.time, missed.last_time) > 0);
        missed.fill = shape.end == record->end;
        missed.first_time = missed.first_time ? missed.first_time : shape.time;
        missed.last_time = shape.time ? shape.time : missed.last_time;
        missed.end = at = shape.end;
        for (int hops = 0; by_size < at && hops < SEQUEL_RECORDS; hops++) {
            by_size = fxl_shape_at(probe, by_size).end;
        }
        missed.rejoin = at == by_size;
    }
    return missed;
}

static bool follows_content(const struct fxl_shape *record, uint64_t start) {
    return start == record->explained_end && !record->unassigned && !fxl_is_bare(record->header);
}

static bool is_too_many(struct fxl_probe *probe, const struct fxl_shape *record, uint64_t start,
                        struct missed missed) {
    if (2 * missed.solid <= missed.records) {
        return false;
    }
    if (!follows_content(record, start)) {
        return missed.records >= COVERED_RECORDS;
    }
    if (missed.fill) {
        bool counts_bytes =
            record->end - record->offset == (start - record->offset) * FXT_WORD_BYTES;
        return counts_bytes || missed.records >= COVERED_RECORDS_THAT_FILL;
    }
    /* Even one is too many if the size leads into its middle, where no such record starts. */
    struct fxl_shape next = fxl_shape_at(probe, record->end);
    return missed.records >= COVERED_RECORDS ||
           (missed.rejoin &&
            (next.grade != GRADE_SOUND || next.is_argument || fxl_is_bare(next.header)));
}

/* Old records under padding are much further in time from the next record than from each other. */
static bool are_stale(struct fxl_probe *probe, const struct fxl_shape *padding, uint64_t start,
                      struct missed missed) {
    struct fxl_shape next = fxl_shape_at(probe, padding->end);
    if (next.grade != GRADE_SOUND || !next.time || missed.last_time < missed.first_time) {
        return padding->end - padding->offset <= SHORT_BYTES && next.grade != GRADE_OPEN;
    }
    uint64_t left = padding->end > missed.end ? padding->end - missed.end : 0;
    uint64_t spans = STALE_SPANS * (1 + left / (missed.end - start));
    return next.time < missed.last_time ||
           (next.time - missed.last_time) / spans > missed.last_time - missed.first_time;
}

/* Padding lies over old memory, and an extension may carry a whole trace. */
static bool may_hold_records(struct fxl_probe *probe, const struct fxl_shape *shape, uint64_t start,
                             struct missed missed) {
    if (shape->layout == LAYOUT_PADDING) {
        return are_stale(probe, shape, start, missed);
    }
    return shape->unassigned && shape->plausible &&
           start <= shape->offset + CARRIER_WORDS * FXT_WORD_BYTES &&
           fxl_word_at(&probe->view, start) == FXT_MAGIC;
}

struct fxl_covered fxl_covered_records(struct fxl_probe *probe, const struct fxl_shape *shape) {
    struct fxl_covered covered = {FXL_NOWHERE, false};
    uint64_t end = fxl_is_huge(shape) ? shape->offset + FXL_WINDOW_BYTES : shape->end;
    uint64_t start = fxl_unexplained_start(shape);
    for (uint64_t at = start; at < end && !probe->view.wanted; at++) {
        if (at != shape->explained_end && !fxl_could_start_run(probe, at)) {
            continue;
        }
        struct missed missed = count_missed(probe, shape, at);
        bool too_many = is_too_many(probe, shape, at, missed);
        if ((too_many || missed.solid >= SOME_RECORDS) &&
            may_hold_records(probe, shape, at, missed)) {
            return (struct fxl_covered){FXL_NOWHERE, false};
        }
        covered.some |= missed.solid >= SOME_RECORDS;
        if (too_many) {
            covered.too_many = at;
            break;
        }
        if (follows_content(shape, at) && missed.fill && missed.solid == missed.records) {
            break;
        }
    }
    return covered;
}
