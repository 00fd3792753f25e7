#include "fxt/framing/runs.h"

#include <limits.h>

#include "fxt/decode/checks.h"
#include "fxt/framing/covered.h"
#include "fxt/framing/sequel.h"

enum {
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
    /* So is one that has not shown itself to be more than a table after so many. */
    UNPROVEN_RECORDS = 2048,
    TABLE_RECORDS = 32,
    /* A sound header and a thread, which the entries of a table may have too. */
    TABLE_POINTS = 8,
    /* Two readings of the same bytes are compared over this many. */
    RIVAL_BYTES = 256
};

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

/* A run while it is being followed. */
struct run {
    struct fxl_chain chain;
    int records;
    uint64_t sizes; /* one bit for each small size among its sound records */
    bool has_time;
    bool starts_well; /* its first record is credible */
    bool is_proven;
};

/* Whether a record has more for it than the entries of a table can have. */
static bool is_proof(const struct run *run, const struct fxl_shape *next, int gain) {
    if (!next->time) {
        return gain > TABLE_POINTS ||
               (gain >= FXL_CREDIBLE && fxl_changes_tables(fxl_layout_kind(next->layout)));
    }
    bool advances = run->has_time && next->time != run->chain.time && gain > next->points;
    return (advances && gain > FXL_CREDIBLE) || next->points > TABLE_POINTS || next->is_familiar ||
           (run->has_time && next->grade == GRADE_SOUND &&
            fxl_is_trace_time(run->chain.history, next->time));
}

static void note_size(struct run *run, const struct fxl_shape *next) {
    uint64_t words = fxl_record_words(next->header);
    if (next->grade == GRADE_SOUND && next->time && words < FXL_SMALL_WORDS) {
        run->sizes |= UINT64_C(1) << words;
    }
}

/* The entries of a table have one size, so a long run with several is none, even at one time. */
static bool has_many_sizes(const struct run *run) {
    return run->records >= TABLE_RECORDS && (run->sizes & (run->sizes - 1)) != 0;
}

static void extend(struct run *run, const struct fxl_shape *next) {
    struct fxl_chain chain = run->chain;
    fxl_add_to_chain(&chain, next);
    int gain = chain.points - run->chain.points;
    if (next->grade == GRADE_BROKEN ||
        (next->grade == GRADE_FITTING && next->points < FXL_CREDIBLE)) {
        /* Records that are read out of line have the text of real ones, but also errors. */
        chain.points = (run->is_proven ? run->chain.points : 0) + FXL_NOISE;
    } else if ((next->grade == GRADE_OPEN && next->points < FXL_SOUND_HEADER) ||
               (next->time && run->has_time && fxl_are_far_apart(next->time, run->chain.time))) {
        /* In a table of small numbers, references resolve by chance. */
        chain.points -= gain > 0 ? gain : 0;
    } else {
        note_size(run, next);
        run->is_proven |= is_proof(run, next, gain) || has_many_sizes(run);
        /* With a coarse clock many records look alike. They keep a run alive, but prove nothing. */
        chain.points +=
            gain == 0 && next->time && next->grade == GRADE_SOUND ? POINTS_PER_RECORD : 0;
    }
    run->chain = chain;
    run->has_time |= next->time != 0;
    run->records++;
}

static bool is_hopeless(const struct run *run) {
    return run->chain.points < POINTS_PER_RECORD * (run->records - 1) ||
           (!run->starts_well && run->records > TABLE_RECORDS) ||
           (!run->is_proven && run->records > UNPROVEN_RECORDS);
}

/* Following a long table from each of its entries would take its length squared. */
static void note_table(struct fxl_probe *probe, const struct run *run, uint64_t start,
                       uint64_t end) {
    if (run->records > TABLE_RECORDS && !run->is_proven && !probe->view.wanted) {
        probe->looked.table_start = start;
        probe->looked.table_end = start + (end - start) / 2;
    }
}

static bool is_at_another_time(const struct run *run) {
    return run->has_time && fxl_is_another_time(run->chain.history, run->chain.time);
}

static bool suffices_at_the_end(const struct run *run, int needed) {
    if (run->records < FXL_SOME_RECORDS &&
        (is_at_another_time(run) || run->chain.points < 2 * FXL_CREDIBLE)) {
        return false;
    }
    return run->is_proven && run->chain.points >= needed / SHARE_AT_THE_END;
}

static bool can_start_run(struct fxl_probe *probe, uint64_t offset, struct fxl_shape *first) {
    if ((offset >= probe->looked.table_start && offset < probe->looked.table_end) ||
        !fxl_could_start_run(probe, offset)) {
        return false;
    }
    *first = fxl_shape_at(probe, offset);
    return first->grade <= GRADE_FITTING ||
           (first->grade == GRADE_OPEN && first->layout == LAYOUT_EVENT);
}

static struct run start_run(struct fxl_probe *probe, const struct fxl_shape *first,
                            uint64_t searched) {
    struct run run = {.chain = fxl_new_chain(probe)};
    extend(&run, first);
    /* Right after the damage, where sizes may still line up, a sound header is enough. */
    run.starts_well = run.chain.points >= (searched == 0 ? FXL_SOUND_HEADER : FXL_CREDIBLE);
    if (!run.starts_well && first->grade == GRADE_SOUND &&
        fxt_field_get(first->header, FXT_F_RECORD_TYPE) == FXT_RECORD_METADATA) {
        struct fxl_shape next = fxl_shape_at(probe, first->end);
        run.starts_well = fxl_opens_with(first->header, &next);
    }
    return run;
}

/* For a run that stops short of the points that it needs, at `next`. */
static bool suffices_before(const struct run *run, const struct fxl_shape *next, uint64_t searched,
                            int needed) {
    bool several = run->records >= FXL_SOME_RECORDS;
    /* The trace that starts at a magic must not vouch for what lies before it. */
    if (next->header == FXT_MAGIC) {
        return run->is_proven && several && searched / FXT_WORD_BYTES < FAR_WORDS;
    }
    bool is_cut = next->consistent && (searched == 0 || several);
    return (next->grade == GRADE_END || is_cut) &&
           (searched == 0 || suffices_at_the_end(run, needed));
}

/* A few small records of unassigned type say nothing, so a time after them must speak. */
static bool is_extension(const struct fxl_shape *first, const struct fxl_shape *next, int records) {
    return first->time && next->unassigned && next->points >= 0 && records <= FXL_SOME_RECORDS;
}

static bool bears_out(const struct run *run, const struct fxl_shape *first,
                      const struct fxl_shape *next, int own) {
    return !is_extension(first, next, run->records) && run->chain.points > own &&
           (run->records == 2 || fxl_time_points(first->time, next->time) > 0);
}

static bool has_enough_evidence(struct fxl_probe *probe, uint64_t offset, uint64_t searched) {
    struct fxl_shape first;
    if (!can_start_run(probe, offset, &first)) {
        return false;
    }
    int needed = points_needed(&first, searched);
    struct run run = start_run(probe, &first, searched);
    int own = run.chain.points;
    /* Any other first record may be chance or a constant, unless the next one bears it out. */
    bool is_borne_out =
        own >= 2 * FXL_CREDIBLE && first.header != FXT_MAGIC && !is_at_another_time(&run);
    bool awaits_time = !run.starts_well && first.time;
    uint64_t at = first.end;
    while ((run.starts_well || awaits_time) && !probe->view.wanted) {
        bool confirmed = (run.records > 1 && is_borne_out) || fxl_is_huge(&first);
        if (run.starts_well && run.is_proven && confirmed && run.chain.points >= needed) {
            return true;
        }
        if (is_hopeless(&run) || at - offset > FXL_WINDOW_BYTES) {
            break;
        }
        struct fxl_shape next = fxl_shape_at(probe, at);
        if (!fxl_is_whole(&next) || next.header == FXT_MAGIC) {
            if (run.starts_well && suffices_before(&run, &next, searched, needed)) {
                return true;
            }
            break;
        }
        if (awaits_time && next.time) {
            run.starts_well = first.points + fxl_time_points(first.time, next.time) >= FXL_CREDIBLE;
            awaits_time = false;
        }
        extend(&run, &next);
        is_borne_out = is_borne_out || bears_out(&run, &first, &next, own);
        if (!is_borne_out && !is_extension(&first, &next, run.records)) {
            break;
        }
        at = next.end;
    }
    note_table(probe, &run, offset, at);
    return false;
}

/* Of the records from `offset` that start before `end`. */
static int points_until(struct fxl_probe *probe, uint64_t offset, uint64_t end) {
    struct fxl_chain chain = fxl_new_chain(probe);
    while (offset < end && !probe->view.wanted) {
        struct fxl_shape shape = fxl_shape_at(probe, offset);
        if (!fxl_is_whole(&shape) || shape.grade == GRADE_BROKEN) {
            break;
        }
        fxl_add_to_chain(&chain, &shape);
        offset = shape.end;
    }
    return chain.points;
}

uint64_t fxl_better_run_inside(struct fxl_probe *probe, const struct fxl_shape *shape) {
    uint64_t end = shape->offset + RIVAL_BYTES;
    int own = INT_MIN;
    for (uint64_t at = shape->offset + 1; at < shape->payload && at < end && !probe->view.wanted;
         at++) {
        if (has_enough_evidence(probe, at, FXT_WORD_BYTES)) {
            own = own == INT_MIN ? points_until(probe, shape->offset, end) : own;
            if (points_until(probe, at, end) > own + FXL_CREDIBLE) {
                return at;
            }
        }
    }
    return FXL_NOWHERE;
}

bool fxl_run_at(struct fxl_probe *probe, uint64_t offset, uint64_t searched) {
    if (!has_enough_evidence(probe, offset, searched)) {
        return false;
    }
    struct fxl_shape first = fxl_shape_at(probe, offset);
    return !fxl_payload_covers_records(probe, &first) &&
           (first.is_familiar || fxl_better_run_inside(probe, &first) == FXL_NOWHERE);
}

bool fxl_find_run(struct fxl_probe *probe, struct fxl_search *search, uint64_t before) {
    while (search->at < before && fxl_view_has(&probe->view, search->at + FXT_WORD_BYTES)) {
        uint64_t searched =
            search->at < search->origin ? FXT_WORD_BYTES : search->at - search->origin;
        bool found = fxl_run_at(probe, search->at, searched);
        if (found || probe->view.wanted) {
            return !probe->view.wanted;
        }
        search->at++;
    }
    return false;
}

static bool goes_on(struct fxl_probe *probe, const struct fxl_shape *last) {
    struct fxl_shape next = fxl_shape_at(probe, last->end);
    return next.grade == GRADE_END ||
           (next.grade == GRADE_SOUND && fxl_sequel_of(probe, last, false).at_once);
}

bool fxl_find_crossing_run(struct fxl_probe *probe, struct fxl_search *search,
                           const struct fxl_shape *record) {
    uint64_t end = record->grade == GRADE_CUT ? probe->view.end : record->end;
    while (fxl_find_run(probe, search, end)) {
        struct fxl_shape last = fxl_shape_at(probe, search->at);
        int records = 1;
        for (; last.end < end && !fxl_has_error(&last) && !probe->view.wanted; records++) {
            last = fxl_shape_at(probe, last.end);
        }
        /* The last words before a cut or before zeros may pass for a record, and a payload may be a
         * trace. */
        bool is_own = record->grade == GRADE_CUT
                          ? records < FXL_SOME_RECORDS || search->at == record->payload
                          : records == 1 && !last.time && !fxl_view_has(&probe->view, last.end + 1);
        if (!fxl_has_error(&last) && !is_own && goes_on(probe, &last)) {
            return !probe->view.wanted;
        }
        search->at = last.offset + 1;
    }
    return false;
}
