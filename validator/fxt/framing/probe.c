#include "fxt/framing/probe.h"

#include "core/words.h"

enum {
    RUN_RECORDS = 3,
    LONG_RUN_RECORDS = 16,
    MAX_WEAK_LINKS = 8, /* records in a run that are no evidence */
    RIVAL_BYTES = 128,
    LONG_TEXT_BYTES = 64,
    MAX_RECORD_BYTES = FXT_MAX_RECORD_WORDS * FXT_WORD_BYTES,
    /* In units of work: to decode a record, and each of its strings. */
    DECODING_WORK = 16,
    BYTE_RUN_WORK = 4,
    FREE_WORK = 4 * FXL_WINDOW_BYTES,
    WORK_PER_BYTE = 16
};

bool fxl_is_overspent(const struct fxl_probe *probe, uint64_t offset) {
    return probe->no_allowance || probe->search.spent > FREE_WORK + offset * WORK_PER_BYTE;
}

bool fxl_view_has(struct fxl_view *view, uint64_t end) {
    if (end > view->end && !view->final && !view->wanted) {
        view->wanted = end;
    }
    return end <= view->end;
}

uint64_t fxl_word_at(const struct fxl_probe *probe, uint64_t offset) {
    return fxl_load(fxl_view_at(&probe->view, offset), probe->big_endian);
}

struct fxl_frame fxl_frame_at(struct fxl_probe *probe, uint64_t offset, uint64_t words) {
    const uint64_t window = FXL_WINDOW_BYTES / FXT_WORD_BYTES;
    uint64_t held = words < window ? words : window;
    if (!fxl_view_has(&probe->view, offset + held * FXT_WORD_BYTES)) {
        held = (probe->view.end - offset) / FXT_WORD_BYTES;
    }
    return (struct fxl_frame){fxl_view_at(&probe->view, offset), held, fxl_word_at(probe, offset),
                              words, probe->big_endian};
}

static bool is_known_string(const struct fxl_provider *provider, uint64_t ref) {
    return !fxl_is_indexed((uint16_t)ref) || fxl_find_string(provider->strings, ref);
}

bool fxl_is_familiar_event(const struct fxl_provider *provider, uint64_t header) {
    uint64_t thread = fxt_field_get(header, FXT_F_EVENT_THREAD);
    return fxt_field_get(header, FXT_F_RECORD_TYPE) == FXT_RECORD_EVENT &&
           (thread == 0 || fxl_find_thread(provider, thread)) &&
           is_known_string(provider, fxt_field_get(header, FXT_F_EVENT_CATEGORY)) &&
           is_known_string(provider, fxt_field_get(header, FXT_F_EVENT_NAME));
}

static bool is_believable(const struct fxl_probe *probe, const struct fxl_shape *shape) {
    uint64_t header = shape->header;
    bool small = fxl_record_words(header) <= FXL_SMALL_WORDS;
    if (fxl_is_open_layout(shape->layout) || shape->layout == LAYOUT_PADDING) {
        uint64_t type = fxt_field_get(header, FXT_F_RECORD_TYPE);
        return small || (probe->unassigned_types_seen >> type & 1);
    }
    switch (shape->layout) {
    /* These have too few reserved bits to vouch for a header. */
    case LAYOUT_EVENT:
        return small || fxl_is_familiar_event(probe->tables->current, header);
    case LAYOUT_LEGACY_SWITCH:
        return small;
    default:
        return (header & fxl_layouts[shape->layout].reserved) == 0;
    }
}

static bool is_sparse(uint64_t header) {
    int zeros = 0;
    for (int byte = 0; byte < FXT_WORD_BYTES; byte++) {
        zeros += (header >> 8 * byte & 0xff) == 0;
    }
    return zeros >= 3;
}

static void grade_content(struct fxl_probe *probe, struct fxl_shape *shape) {
    struct fxl_decoded *decoded = &probe->scratch;
    struct fxl_frame frame = fxl_frame_at(probe, shape->offset, fxl_record_words(shape->header));
    fxl_decode(decoded, frame);
    probe->work += DECODING_WORK + BYTE_RUN_WORK * decoded->byte_run_count;
    if (decoded->layout == LAYOUT_PROFILER_BACKTRACE) {
        probe->work += decoded->content_words;
    }
    bool fits = fxl_fits(decoded);
    uint64_t explained = decoded->overrun ? 1 : decoded->content_words;
    shape->explained_end = shape->offset + explained * FXT_WORD_BYTES;
    shape->certain_end = shape->explained_end;
    for (size_t i = decoded->byte_run_count; i-- > 0 && !decoded->overrun;) {
        const struct fxl_byte_run *byte_run = &decoded->byte_runs[i];
        if (byte_run->string && byte_run->length > LONG_TEXT_BYTES) {
            shape->certain_end = shape->offset + byte_run->first_word * FXT_WORD_BYTES;
        }
    }
    shape->unassigned =
        decoded->open_ended && (shape->layout != LAYOUT_PADDING || frame.words > FXL_SMALL_WORDS);
    shape->believable |= fits;
    if (frame.available < frame.words && frame.available < FXL_WINDOW_BYTES / FXT_WORD_BYTES) {
        shape->grade = GRADE_CUT;
        shape->believable |= shape->unassigned && shape->sparse;
        shape->consistent = fits || (decoded->starved && !decoded->has_error && shape->believable);
    } else if (fits) {
        shape->grade = decoded->has_error ? GRADE_FITTING : GRADE_SOUND;
    } else {
        shape->grade = decoded->has_error ? GRADE_BROKEN : GRADE_OPEN;
    }
}

struct fxl_shape fxl_shape_at(struct fxl_probe *probe, uint64_t offset) {
    struct fxl_shape shape = {.offset = offset, .explained_end = offset + FXT_WORD_BYTES};
    shape.certain_end = shape.explained_end;
    if (!fxl_view_has(&probe->view, offset + FXT_WORD_BYTES)) {
        shape.grade = offset == probe->view.end ? GRADE_END : GRADE_CUT;
        shape.consistent = offset < probe->view.end;
        shape.end = shape.explained_end;
        return shape;
    }
    shape.header = fxl_word_at(probe, offset);
    shape.layout = fxl_record_layout(shape.header);
    shape.end = offset + fxl_record_words(shape.header) * FXT_WORD_BYTES;
    shape.sparse = is_sparse(shape.header);
    shape.believable = is_believable(probe, &shape);
    if (shape.end == offset) {
        shape.grade = shape.header ? GRADE_SIZELESS : GRADE_ZERO_WORD;
    } else {
        grade_content(probe, &shape);
    }
    return shape;
}

/* Noise hardly ever names a thread and strings that are defined, so such an event is a record even
 * if its writer adds words or leaves padding dirty. */
static bool is_vouched_for(const struct fxl_probe *probe, uint64_t header) {
    return fxl_record_words(header) <= FXL_SMALL_WORDS &&
           fxl_is_familiar_event(probe->tables->current, header) &&
           fxt_field_get(header, FXT_F_EVENT_THREAD) != 0 &&
           fxl_is_indexed((uint16_t)fxt_field_get(header, FXT_F_EVENT_NAME));
}

/* It would put a busy provider's rate or tables out of force, with little to show for it. The
 * number 33 and a null argument read so, and would spoil all that follows. */
static bool is_unlikely_switch(const struct fxl_probe *probe, const struct fxl_shape *shape) {
    const struct fxl_provider *current = probe->tables->current;
    const struct fxl_provider *named = NULL;
    if (!current->timed) {
        return false;
    }
    switch (shape->layout) {
    case LAYOUT_INITIALIZATION:
        return fxl_word_at(probe, shape->offset + FXT_WORD_BYTES) != current->ticks_per_second;
    case LAYOUT_PROVIDER_INFO:
        return fxt_field_get(shape->header, FXT_F_PROVIDER_NAME_LENGTH) == 0;
    case LAYOUT_PROVIDER_SECTION:
        named = fxl_find_provider(probe->tables,
                                  (uint32_t)fxt_field_get(shape->header, FXT_F_PROVIDER_ID));
        return !named || !(named->declared || named->timed);
    default:
        return false;
    }
}

/* The header of a 64-bit argument with an inline name, which makes no sense as a record's. */
static bool is_wide_argument(const struct fxl_probe *probe, const struct fxl_shape *shape) {
    uint64_t header = shape->header;
    return fxt_field_get(header, FXT_F_ARG_VALUE) == 0 &&
           fxt_field_get(header, FXT_F_ARG_NAME) > FXT_INLINE_STRING &&
           (shape->layout == LAYOUT_EVENT ? !fxl_is_familiar_event(probe->tables->current, header)
                                          : (header & fxl_layouts[shape->layout].reserved) != 0);
}

bool fxl_is_lookalike(const struct fxl_probe *probe, const struct fxl_shape *shape) {
    return is_wide_argument(probe, shape) || is_unlikely_switch(probe, shape);
}

/* Small numbers read as definitions of index 0; an argument reads as an empty string record or as
 * a kernel object without a name. */
static bool is_evidence(const struct fxl_probe *probe, const struct fxl_shape *shape) {
    uint64_t header = shape->header;
    if (shape->grade != GRADE_SOUND) {
        return shape->grade <= GRADE_OPEN && !shape->unassigned && is_vouched_for(probe, header);
    }
    switch (shape->layout) {
    case LAYOUT_STRING:
        return fxt_field_get(header, FXT_F_STRING_INDEX) &&
               fxt_field_get(header, FXT_F_STRING_LENGTH);
    case LAYOUT_THREAD:
        return fxt_field_get(header, FXT_F_THREAD_INDEX);
    case LAYOUT_KERNEL_OBJECT:
        return fxt_field_get(header, FXT_F_OBJECT_NAME);
    default:
        return !fxl_is_lookalike(probe, shape);
    }
}

static uint64_t inline_words(uint64_t header, enum fxt_field string_ref) {
    uint64_t ref = fxt_field_get(header, string_ref);
    return ref & FXT_INLINE_STRING ? fxt_words_for(ref - FXT_INLINE_STRING) : 0;
}

/* An event has no reserved bits, so one byte in 16 of noise starts a header. Adding up its sizes
 * rules nearly all of them out, for far less than decoding. */
static bool event_could_fit(struct fxl_probe *probe, uint64_t offset, uint64_t header) {
    uint64_t size = fxl_record_words(header);
    uint64_t words = (fxt_field_get(header, FXT_F_EVENT_THREAD) ? 2 : 4) +
                     inline_words(header, FXT_F_EVENT_CATEGORY) +
                     inline_words(header, FXT_F_EVENT_NAME);
    for (uint64_t left = fxt_field_get(header, FXT_F_EVENT_ARGUMENT_COUNT); left > 0; left--) {
        uint64_t argument = offset + words * FXT_WORD_BYTES;
        if (words >= size || !fxl_view_has(&probe->view, argument + FXT_WORD_BYTES)) {
            return false;
        }
        words += fxt_field_get(fxl_word_at(probe, argument), FXT_F_ARG_SIZE);
        probe->work++;
    }
    /* One more word can be the event's own data. */
    return words <= size && (size <= words + 1 || is_vouched_for(probe, header));
}

/* The cheap part of the test for evidence, for the scan over every byte. */
static bool could_start_run(struct fxl_probe *probe, uint64_t offset) {
    probe->work++;
    if (!fxl_view_has(&probe->view, offset + FXT_WORD_BYTES)) {
        return false;
    }
    uint64_t header = fxl_word_at(probe, offset);
    enum fxl_layout_id layout = fxl_record_layout(header);
    if (fxl_record_words(header) == 0 || fxl_is_open_layout(layout) ||
        (header & fxl_layouts[layout].reserved) != 0) {
        return false;
    }
    return layout == LAYOUT_EVENT
               ? event_could_fit(probe, offset, header)
               : layout != LAYOUT_LEGACY_SWITCH || fxl_record_words(header) <= FXL_SMALL_WORDS;
}

/* The sound records that start here, up to `enough`; a clean end of the input counts as enough. */
static int run_length(struct fxl_probe *probe, uint64_t offset, int enough, int weak_links) {
    if (!could_start_run(probe, offset)) {
        return 0;
    }
    int sound = 0;
    int weak = 0;
    while (sound < enough && weak <= weak_links && !probe->view.wanted) {
        struct fxl_shape shape = fxl_shape_at(probe, offset);
        bool large = shape.end - offset > MAX_RECORD_BYTES;
        if (is_evidence(probe, &shape)) {
            /* A 64-bit length that agrees with the size needs no second witness. */
            sound = large ? enough : sound + 1;
        } else if (sound == 0) {
            return 0;
        } else if (shape.grade > GRADE_BROKEN && probe->whole_runs_only) {
            return sound;
        } else if (shape.grade == GRADE_END) {
            return enough;
        } else if (shape.grade == GRADE_ZERO_WORD ||
                   (shape.grade == GRADE_CUT && shape.consistent)) {
            return sound + 1;
        } else if (shape.grade > GRADE_BROKEN || !shape.believable || large) {
            break;
        } else {
            /* Records read out of line pass for sound ones now and then, between broken ones. */
            sound -= shape.grade == GRADE_BROKEN;
            weak = sound ? weak + 1 : weak_links + 1;
        }
        offset = shape.end;
    }
    return sound;
}

bool fxl_run_at(struct fxl_probe *probe, uint64_t offset) {
    return run_length(probe, offset, RUN_RECORDS, MAX_WEAK_LINKS) >= RUN_RECORDS;
}

bool fxl_records_go_on(struct fxl_probe *probe, uint64_t offset) {
    return fxl_shape_at(probe, offset).grade == GRADE_END || fxl_run_at(probe, offset);
}

bool fxl_long_run_at(struct fxl_probe *probe, uint64_t offset) {
    return run_length(probe, offset, LONG_RUN_RECORDS, 0) >= LONG_RUN_RECORDS;
}

static uint64_t scan(struct fxl_probe *probe, struct fxl_barren *barren,
                     bool (*starts)(struct fxl_probe *, uint64_t), uint64_t from, uint64_t before) {
    if (from < barren->from || from > barren->to) {
        *barren = (struct fxl_barren){from, from};
    }
    while (barren->to < before && !probe->view.wanted &&
           fxl_view_has(&probe->view, barren->to + FXT_WORD_BYTES)) {
        bool found = starts(probe, barren->to);
        if (probe->view.wanted) {
            break;
        }
        if (found) {
            return barren->to;
        }
        barren->to++;
    }
    return FXL_NOWHERE;
}

uint64_t fxl_next_run(struct fxl_probe *probe, uint64_t from, uint64_t before) {
    return scan(probe, &probe->search.barren, fxl_run_at, from, before);
}

uint64_t fxl_next_long_run(struct fxl_probe *probe, uint64_t from, uint64_t before) {
    return scan(probe, &probe->search.barren_of_long, fxl_long_run_at, from, before);
}

uint64_t fxl_enclosed_run(struct fxl_probe *probe, uint64_t from, uint64_t end) {
    struct fxl_view whole = probe->view;
    probe->view.end = end;
    probe->view.final = true;
    probe->whole_runs_only = true;
    uint64_t at = from;
    while (at < end && !fxl_run_at(probe, at)) {
        at++;
    }
    probe->whole_runs_only = false;
    probe->view = whole;
    return at < end ? at : FXL_NOWHERE;
}

uint64_t fxl_best_run_near(struct fxl_probe *probe, uint64_t run) {
    if (fxl_is_overspent(probe, run)) {
        return run;
    }
    uint64_t earlier_work = probe->work;
    uint64_t best = run;
    int longest = run_length(probe, run, LONG_RUN_RECORDS, MAX_WEAK_LINKS);
    uint64_t own_next = fxl_shape_at(probe, run).end;
    for (uint64_t rival = run + 1; longest < LONG_RUN_RECORDS && rival < run + RIVAL_BYTES;
         rival++) {
        if (rival == own_next) {
            own_next = fxl_shape_at(probe, rival).end;
            continue;
        }
        int length = run_length(probe, rival, LONG_RUN_RECORDS, MAX_WEAK_LINKS);
        if (length > longest + 1) {
            best = rival;
            longest = length;
        }
    }
    probe->search.spent += probe->view.wanted ? 0 : probe->work - earlier_work;
    return best;
}
