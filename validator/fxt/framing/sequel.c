#include "fxt/framing/sequel.h"

#include "fxt/decode/checks.h"
#include "fxt/framing/covered.h"

enum {
    /* What the records after a size need in order to confirm it, if its own record has evidence and
     * if it has none. */
    POINTS_NEEDED = 8,
    POINTS_NEEDED_ALONE = 24,
    MOST_RECORDS = 32,
    /* Once one of an unassigned type is taken the rest are believed, so the first needs more. */
    MOST_RECORDS_FOR_NEW_TYPE = 1024,
    TOO_MANY_NUMBERS = 3,
    TOO_MANY_TYPES = 6,
    LONG_EXTRA_BYTES = 256,
    /* Zeros that go on for this long are where the writer stopped. */
    ZERO_TAIL_BYTES = 512
};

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
        bool likely = next->end - next->offset <= FXL_SMALL_WORDS * FXT_WORD_BYTES ||
                      last->grade == GRADE_SOUND;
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

/* Valid records without evidence, which may be other data if several come together. */
struct oddities {
    int numbers; /* a small number with unexplained words counts once; a long one, or a table, twice
                  */
    bool has_table;
    bool has_assigned_table;
    int pairs;      /* records of unassigned type whose header is two small numbers */
    uint32_t types; /* one bit for each record type among those */
    int fills;      /* tables that no extension could be */
    int arguments;
    bool has_odd_argument; /* as a record, it leaves its value unexplained */
};

static bool has_padding_type(uint64_t header) {
    return fxt_field_get(header, FXT_F_RECORD_TYPE) == FXT_RECORD_METADATA &&
           fxt_field_get(header, FXT_F_METADATA_TYPE) == FXT_METADATA_PADDING;
}

/* Whether a table is its own header again and again, or different words that would all pass for
 * padding, as small numbers do that are a byte out of line. */
static bool is_filled(const struct fxl_view *view, const struct fxl_shape *table) {
    uint64_t first = fxl_word_at(view, table->offset + FXT_WORD_BYTES);
    if (first == table->header) {
        return table->points == FXL_NOISE && !table->plausible;
    }
    uint64_t all = 0;
    for (uint64_t word = 1; word <= FXL_TABLE_WORDS; word++) {
        all |= fxl_word_at(view, table->offset + word * FXT_WORD_BYTES);
    }
    return all != first && has_padding_type(all | table->header);
}

static void note_oddity(const struct fxl_view *view, struct oddities *oddities,
                        const struct fxl_shape *shape) {
    /* The extra words of a huge record may start past what is held. */
    bool has_extra_words = shape->grade == GRADE_OPEN && !shape->unassigned &&
                           shape->explained_end < shape->end &&
                           shape->explained_end - shape->offset < FXL_WINDOW_BYTES &&
                           fxl_word_at(view, shape->explained_end) != 0;
    bool has_length = shape->unassigned && shape->header > UINT32_MAX &&
                      shape->end - shape->offset > 2 * FXT_WORD_BYTES;
    if (shape->points > 0) {
        return;
    }
    if (shape->is_table ||
        (fxl_is_bare(shape->header) && (has_extra_words || oddities->has_table))) {
        bool is_long = has_extra_words && shape->end - shape->explained_end > LONG_EXTRA_BYTES;
        oddities->numbers += shape->is_table || is_long ? 2 : 1;
        oddities->has_table |= shape->is_table;
        oddities->has_assigned_table |= shape->is_table && has_extra_words;
        oddities->types |= 1U << fxt_field_get(shape->header, FXT_F_RECORD_TYPE);
    }
    oddities->pairs +=
        shape->unassigned && fxl_is_bare(shape->header) && shape->header > UINT32_MAX;
    oddities->fills += shape->is_table && is_filled(view, shape);
    oddities->arguments += shape->is_argument;
    oddities->has_odd_argument |= shape->is_argument && (has_extra_words || has_length);
}

/* An extension may hold small numbers, and a writer may add them to its records. So they are a
 * table only if their sizes step over a record, or if they have more types than those two would
 * give. */
static bool are_other_data(const struct oddities *oddities, bool covers_record) {
    int types = 0;
    for (uint32_t bits = oddities->types; bits; bits &= bits - 1) {
        types++;
    }
    return (oddities->numbers >= TOO_MANY_NUMBERS && covers_record) ||
           types >= (oddities->has_assigned_table ? TOO_MANY_NUMBERS : TOO_MANY_TYPES) ||
           oddities->fills > 1 || (oddities->has_odd_argument && oddities->arguments > 1);
}

static bool is_any_odd(const struct oddities *oddities) {
    return oddities->numbers || oddities->arguments;
}

/* The way from a record in doubt. It leads astray once it has both an error and a doubt. */
struct way {
    struct fxl_chain chain;
    struct oddities oddities;
    bool has_error;
    bool has_doubt;
    bool covers_record;
    bool tables_changed; /* so a reference that is not defined yet may be by then */
};

static void follow(struct fxl_probe *probe, struct way *way, const struct fxl_shape *next) {
    struct fxl_chain before = way->chain;
    fxl_add_to_chain(&way->chain, next);
    int gain = way->chain.points - before.points;
    way->tables_changed |= fxl_changes_tables(fxl_layout_kind(fxl_record_layout(before.header)));
    /* An error in what is plainly a record says nothing against the way to it. */
    way->has_error |= gain < FXL_CREDIBLE &&
                      (fxl_has_error(next) || (next->lacks_definition && !way->tables_changed));
    way->has_doubt |= way->chain.points < 0;
    if (gain > 0 && next->grade == GRADE_BROKEN && is_any_odd(&way->oddities)) {
        /* Recovery may drop it, so it must not part the odd records on its two sides. */
        way->chain.points = before.points;
        return;
    }
    if (gain > 0) {
        way->oddities = fxl_is_bare(next->header) ? way->oddities : (struct oddities){0};
        return;
    }
    bool follows_argument = way->oddities.has_odd_argument;
    bool covers_after_argument = false;
    note_oddity(&probe->view, &way->oddities, next);
    if (next->grade > GRADE_FITTING && !fxl_is_habit(before.header, next)) {
        way->has_doubt |= way->chain.points == 0;
        if (!next->is_known_type && !fxl_is_short_padding(next) &&
            next->offset >= probe->looked.for_covered) {
            struct fxl_covered covered = fxl_covered_records(probe, next);
            probe->looked.for_covered = next->end;
            way->has_error |= covered.too_many != FXL_NOWHERE;
            way->has_doubt |= covered.some || covered.too_many != FXL_NOWHERE;
            way->covers_record |= covered.any;
            covers_after_argument = covered.any && follows_argument;
        }
    }
    if (covers_after_argument || are_other_data(&way->oddities, way->covers_record)) {
        way->has_error = true;
        way->has_doubt = true;
    }
}

struct fxl_sequel fxl_sequel_of(struct fxl_probe *probe, const struct fxl_shape *shape,
                                bool faulty) {
    int own = fxl_own_points(probe, shape);
    bool is_other_data =
        shape->grade == GRADE_OPEN ? !shape->fits : shape->is_argument && shape->fits;
    struct way way = {.chain = fxl_new_chain(probe),
                      .has_error = faulty || fxl_has_error(shape),
                      .has_doubt = own <= FXL_NOISE && is_other_data};
    way.chain.header = shape->header;
    way.chain.time = shape->time ? shape->time : way.chain.time;
    note_oddity(&probe->view, &way.oddities, shape);
    struct fxl_sequel sequel = {0};
    struct fxl_shape last = *shape;
    bool is_new_type =
        shape->unassigned && !shape->is_known_type && shape->offset >= probe->looked.for_new_type;
    for (int records = 0; !(way.has_error && way.has_doubt) && !probe->view.wanted; records++) {
        if (way.chain.points >= (own > 0 ? POINTS_NEEDED : POINTS_NEEDED_ALONE) ||
            records == (is_new_type ? MOST_RECORDS_FOR_NEW_TYPE : MOST_RECORDS) ||
            last.end - shape->offset > FXL_WINDOW_BYTES) {
            sequel.holds = true;
            break;
        }
        struct fxl_shape next = fxl_shape_at(probe, last.end);
        if (!fxl_is_whole(&next)) {
            /* Damage after much evidence, or after a definition, casts no doubt back here. */
            bool natural = way.oddities.numbers + way.oddities.pairs < TOO_MANY_NUMBERS
                               ? is_natural_end(probe, &last, &next)
                               : next.grade == GRADE_END;
            bool ends_well = way.chain.points >= 2 * POINTS_NEEDED ||
                             (records > 0 && last.points >= FXL_CREDIBLE &&
                              fxt_field_get(last.header, FXT_F_RECORD_TYPE) <= FXT_RECORD_THREAD);
            sequel.holds = natural || (!way.has_error && ends_well);
            sequel.at_once |= natural && records == 0;
            way.has_error |= !sequel.holds;
            break;
        }
        follow(probe, &way, &next);
        sequel.at_once |= records == 0 && next.grade == GRADE_SOUND && way.chain.points > 0;
        sequel.repeats |=
            records == 0 && fxl_is_habit(shape->header, &next) && next.grade == shape->grade;
        last = next;
    }
    probe->looked.for_new_type = is_new_type ? last.offset : probe->looked.for_new_type;
    sequel.has_error = way.has_error;
    return sequel;
}

bool fxl_is_flawless_way(struct fxl_probe *probe, const struct fxl_shape *shape) {
    struct fxl_shape last = *shape;
    for (int records = 0; last.is_flawless && fxl_is_whole(&last); records++) {
        if (records == MOST_RECORDS || last.end - shape->offset > FXL_WINDOW_BYTES) {
            return true;
        }
        struct fxl_shape next = fxl_shape_at(probe, last.end);
        if (!fxl_is_whole(&next)) {
            return is_natural_end(probe, &last, &next);
        }
        last = next;
    }
    return false;
}
