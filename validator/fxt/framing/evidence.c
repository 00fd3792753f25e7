#include "fxt/framing/evidence.h"

#include "core/utf8.h"
#include "fxt/decode/checks.h"

enum {
    /* For a record. */
    HEADER_POINTS = 2, /* not bare, small, and with its reserved bits zero */
    FIT_POINTS = 2,
    THREAD_POINTS = 4,    /* an index that is defined */
    STRING_POINTS = 3,    /* likewise */
    ARGUMENT_POINTS = 2,  /* one whose content accounts for its size */
    MOST_TEXT_POINTS = 8, /* one for each character of a string */
    MOST_TIME_POINTS = 10,
    SAME_TIME_POINTS = 2,

    /* Against it. */
    ERROR_POINTS = -2,
    ODD_PART_POINTS = -4,     /* text that is none, or an argument with unexplained words */
    UNCONFIRMED_POINTS = -4,  /* its content does not confirm its size */
    EMPTY_HEADER_POINTS = -2, /* and its header is bare, or has reserved bits set */
    LONG_CLAIM_POINTS = -8,   /* and its size is not small */

    /* A record of unassigned type this large (128 MiB) is noise: nothing could confirm it. */
    NOISE_WORDS = 1 << 24,
    LONG_PART_BYTES = 64,
    UPTIME_BITS = 52, /* some weeks, in a processor's ticks */
    ADDED_WORDS = 8,
    LONGEST_PAUSE_BITS = 36, /* about a minute, in nanoseconds */
    /* Only so much counts, which keeps the cost and the weight of one record small. */
    PARTS_WEIGHED = 4,
    TEXT_BYTES_WEIGHED = 16,
    DECODING_WORK = 16
};

static int bit_length(uint64_t number) {
    int bits = 0;
    for (; number; number /= 2) {
        bits++;
    }
    return bits;
}

bool fxl_are_far_apart(uint64_t time, uint64_t other) {
    return (time > other ? time - other : other - time) >> LONGEST_PAUSE_BITS != 0;
}

/* One point for each leading bit that the times share, but the first. */
int fxl_time_points(uint64_t time, uint64_t other) {
    uint64_t later = time > other ? time : other;
    uint64_t difference = later - (time > other ? other : time);
    if (later == 0 || later > INT64_MAX || fxl_are_far_apart(time, other)) {
        return 0;
    }
    if (difference == 0) {
        return SAME_TIME_POINTS;
    }
    int points = 0;
    for (later /= 4; later >= difference && points < MOST_TIME_POINTS; later /= 2) {
        points++;
    }
    return points;
}

static int text_points(const uint8_t *text, size_t length) {
    size_t weighed = length < TEXT_BYTES_WEIGHED ? length : TEXT_BYTES_WEIGHED;
    for (size_t at = 0, size = 0; at < weighed; at += size) {
        uint32_t code_point = 0;
        size = fxl_utf8_decode(text + at, length - at, &code_point);
        if (size == 0 || code_point < '\t') {
            return ODD_PART_POINTS;
        }
    }
    return length < MOST_TEXT_POINTS ? (int)length : MOST_TEXT_POINTS;
}

static int reference_points(const struct fxl_decoded *decoded, const struct fxl_provider *provider,
                            bool *lacks_definition) {
    int points = 0;
    for (size_t i = 0; i < decoded->thread_count; i++) {
        uint8_t ref = decoded->threads[i].thread->ref;
        bool defined = fxl_find_thread(provider, ref);
        points = defined ? THREAD_POINTS : points;
        *lacks_definition |= ref != 0 && !defined;
    }
    for (size_t i = 0; i < decoded->byte_run_count && i < PARTS_WEIGHED; i++) {
        const struct fxt_string *string = decoded->byte_runs[i].string;
        if (string && fxl_is_indexed(string->ref)) {
            bool defined = fxl_find_string(provider->strings, string->ref);
            points += defined ? STRING_POINTS : 0;
            *lacks_definition |= !defined;
        }
    }
    return points;
}

static bool is_exact(const struct fxt_argument *argument) {
    return argument->type <= FXT_ARG_BLOB && argument->extra.length == 0;
}

static int content_points(const struct fxl_decoded *decoded) {
    int points = 0;
    for (size_t i = 0; i < decoded->record.argument_count && i < PARTS_WEIGHED; i++) {
        points += is_exact(&decoded->arguments[i]) ? ARGUMENT_POINTS : ODD_PART_POINTS;
    }
    for (size_t i = 0; i < decoded->byte_run_count && i < PARTS_WEIGHED; i++) {
        const struct fxt_string *string = decoded->byte_runs[i].string;
        points += string ? text_points((const uint8_t *)string->text, string->length) : 0;
    }
    return points;
}

/* A blob states its length twice. In a huge one even a rough agreement is no accident. */
static int length_points(const struct fxl_decoded *decoded) {
    enum fxt_kind kind = decoded->record.kind;
    if (kind != FXT_KIND_BLOB && kind != FXT_KIND_LARGE_BLOB && kind != FXT_KIND_BARE_LARGE_BLOB) {
        return 0;
    }
    /* Code has many zero bytes, which read as a blob of no type that yet has a name. */
    if (kind == FXT_KIND_BLOB && decoded->record.as.blob.type == 0 &&
        decoded->record.name.ref != 0) {
        return 0;
    }
    uint64_t words = decoded->frame.words;
    uint64_t payload = fxt_words_for(decoded->record.as.blob.length);
    bool roughly = words > FXL_WINDOW_WORDS && payload > words / 2 && payload / 2 < words;
    return fxl_fits(decoded) || roughly ? bit_length(payload) : 0;
}

/* These records have no references, but the tables tell whether one is due. */
static int metadata_points(const struct fxl_decoded *decoded, const struct fxl_tables *tables) {
    const struct fxt_record *record = &decoded->record;
    const struct fxl_provider *provider = tables->current;
    switch (decoded->layout) {
    case LAYOUT_MAGIC:
        return decoded->frame.header == FXT_MAGIC ? FXL_MAGIC_POINTS : 0;
    case LAYOUT_PROVIDER_SECTION:
    case LAYOUT_PROVIDER_EVENT:
        provider = fxl_find_provider(tables, record->as.provider.id);
        return provider && (provider->declared || provider->timed) ? FXL_CREDIBLE : 0;
    case LAYOUT_INITIALIZATION:
        return record->as.initialization.ticks_per_second == provider->ticks_per_second ||
                       (provider->declared && !provider->initialized && !provider->timed)
                   ? FXL_CREDIBLE
                   : 0;
    case LAYOUT_THREAD:
        return record->as.definition.index ? HEADER_POINTS : 0;
    default:
        return 0;
    }
}

static uint64_t inline_words(uint64_t header, enum fxt_field string_ref) {
    uint64_t ref = fxt_field_get(header, string_ref);
    return ref & FXT_INLINE_STRING ? fxt_words_for(ref - FXT_INLINE_STRING) : 0;
}

static uint64_t value_words(uint64_t argument) {
    switch (fxt_field_get(argument, FXT_F_ARG_TYPE)) {
    case FXT_ARG_NULL:
        return 0;
    case FXT_ARG_STRING:
        return inline_words(argument, FXT_F_ARG_STRING);
    case FXT_ARG_BLOB:
        return fxt_words_for(fxt_field_get(argument, FXT_F_ARG_BLOB_LENGTH));
    default:
        return fxl_argument_layout(argument) == LAYOUT_ARG_PLAIN;
    }
}

/* After damage a size often leads into an event's arguments, whose headers resemble a record's. */
static bool reads_as_argument(const struct fxl_frame *frame) {
    uint64_t header = frame->header;
    uint64_t type = fxt_field_get(header, FXT_F_ARG_TYPE);
    uint64_t name = fxt_field_get(header, FXT_F_ARG_NAME);
    uint64_t name_bytes = name & FXT_INLINE_STRING ? name - FXT_INLINE_STRING : 0;
    uint64_t words = 1 + fxt_words_for(name_bytes) + value_words(header);
    return type <= FXT_ARG_BLOB && name != 0 && words == frame->words &&
           words <= frame->available &&
           (header & fxl_layouts[fxl_argument_layout(header)].reserved) == 0 &&
           text_points(frame->bytes + FXT_WORD_BYTES, (size_t)name_bytes) >= 0 &&
           !(fxl_load(frame->bytes + fxt_words_for(name_bytes) * FXT_WORD_BYTES, false) &
             fxl_padding_bits(name_bytes));
}

static bool has_spare_zeros(uint64_t header) {
    int zeros = 0;
    for (int byte = 0; byte < FXT_WORD_BYTES; byte++) {
        zeros += (header >> 8 * byte & 0xff) == 0;
    }
    return zeros >= 3;
}

static void weigh_unassigned(const struct fxl_probe *probe, struct fxl_shape *shape,
                             uint64_t words) {
    uint64_t type = fxt_field_get(shape->header, FXT_F_RECORD_TYPE);
    shape->is_known_type = probe->history.unassigned_types >> type & 1;
    shape->plausible = words <= FXL_SMALL_WORDS || has_spare_zeros(shape->header);
    if (shape->grade == GRADE_BROKEN || words >= NOISE_WORDS) {
        shape->grade = GRADE_BROKEN;
        shape->plausible = words <= FXL_SMALL_WORDS;
        shape->points =
            ERROR_POINTS + UNCONFIRMED_POINTS + (shape->plausible ? 0 : LONG_CLAIM_POINTS);
    } else if (shape->is_known_type) {
        shape->points = shape->plausible && !fxl_is_bare(shape->header) ? FXL_CREDIBLE : 0;
    } else {
        shape->points = shape->plausible ? 0 : LONG_CLAIM_POINTS;
    }
}

static bool is_time_evidence(const struct fxl_probe *probe, const struct fxl_shape *shape) {
    /* A legacy switch has no reserved bits and no text, so its time must be one that a kernel has.
     */
    if (shape->layout == LAYOUT_LEGACY_SWITCH && shape->time >> UPTIME_BITS &&
        fxl_are_far_apart(shape->time, probe->history.time)) {
        return false;
    }
    /* In a table, each entry is near the others, and near the one that reads as a header. */
    return (shape->grade != GRADE_BROKEN || shape->points > 0) &&
           fxl_time_points(shape->time, shape->header) <= MOST_TIME_POINTS / 2;
}

static void weigh_assigned(const struct fxl_probe *probe, struct fxl_shape *shape) {
    const struct fxl_decoded *decoded = &probe->scratch;
    const struct fxl_tables *tables = probe->history.tables;
    int references = reference_points(decoded, tables->current, &shape->lacks_definition);
    int length = length_points(decoded);
    bool confirmed = shape->grade <= GRADE_FITTING || length;
    bool small = decoded->frame.words <= FXL_SMALL_WORDS;
    bool clean = (shape->header & fxl_layouts[shape->layout].reserved) == 0;
    bool bare = fxl_is_bare(shape->header);
    int points = references + content_points(decoded) + length;
    if (!bare) {
        points +=
            (clean && (small || confirmed) ? HEADER_POINTS : 0) + (confirmed ? FIT_POINTS : 0);
    }
    if (!confirmed) {
        points += UNCONFIRMED_POINTS + (bare || !clean ? EMPTY_HEADER_POINTS : 0) +
                  (small ? 0 : LONG_CLAIM_POINTS) + (shape->lacks_definition ? ERROR_POINTS : 0);
    }
    points = shape->is_argument && points > 0 ? 0 : points;
    shape->points =
        points + metadata_points(decoded, tables) + (decoded->has_error ? ERROR_POINTS : 0);
    if (!is_time_evidence(probe, shape)) {
        shape->time = 0;
    }
    shape->is_familiar = references >= THREAD_POINTS + STRING_POINTS;
    shape->plausible =
        small || confirmed || shape->is_familiar ||
        (clean && shape->layout != LAYOUT_EVENT && shape->layout != LAYOUT_LEGACY_SWITCH);
}

/* Noise states lengths too. So a long part is not believed if it is text that is none, an argument
 * with unexplained words, or a payload whose length is far from the size. */
static void find_extent(const struct fxl_decoded *decoded, struct fxl_shape *shape) {
    uint64_t explained = decoded->overrun ? 1 : decoded->content_words;
    bool has_addresses = decoded->layout == LAYOUT_PROFILER_BACKTRACE && !decoded->overrun;
    uint64_t payload = explained - (has_addresses ? decoded->record.as.backtrace.frame_count : 0);
    for (size_t i = decoded->byte_run_count; i-- > 0 && !decoded->overrun;) {
        const struct fxl_byte_run *run = &decoded->byte_runs[i];
        const struct fxt_string *text = run->string;
        bool doubtful = text ? text_points((const uint8_t *)text->text, text->length) < 0
                             : decoded->frame.words - decoded->content_words > FXL_SMALL_WORDS;
        explained = doubtful && run->length > LONG_PART_BYTES ? run->first_word : explained;
        payload = text ? payload : run->first_word;
    }
    for (size_t i = 0; i < decoded->record.argument_count; i++) {
        uint64_t word = decoded->argument_places[i].word + 1;
        explained = decoded->arguments[i].extra.length > LONG_PART_BYTES && word < explained
                        ? word
                        : explained;
    }
    shape->explained_end = shape->offset + explained * FXT_WORD_BYTES;
    shape->payload = shape->offset + (payload < explained ? payload : explained) * FXT_WORD_BYTES;
}

/* Whether the words after a header are numbers of the same kind, in each of their four parts. */
static bool reads_as_table(const struct fxl_frame *frame) {
    uint64_t all = 0;
    for (uint64_t word = 1; word <= FXL_TABLE_WORDS && frame->available > FXL_TABLE_WORDS; word++) {
        all |= fxl_load(frame->bytes + word * FXT_WORD_BYTES, frame->big_endian);
    }
    int widest = 0;
    bool similar = true;
    for (int shift = 0; shift < 64; shift += 16) {
        int own = bit_length(frame->header >> shift & UINT16_MAX);
        widest = own > widest ? own : widest;
        similar &= own <= bit_length(all >> shift & UINT16_MAX);
    }
    uint64_t widest_part = (all | all >> 16 | all >> 32 | all >> 48) & UINT16_MAX;
    return similar && bit_length(widest_part) <= widest + 3 && widest_part != UINT16_MAX;
}

/* Three things that are no record can pass for one: an argument, a table and a fill. */
static void weigh_as_other_data(const struct fxl_frame *frame, struct fxl_shape *shape) {
    uint64_t name = fxt_field_get(frame->header, FXT_F_ARG_NAME);
    uint64_t least_name = FXT_INLINE_STRING + (shape->grade == GRADE_SOUND ? FXT_WORD_BYTES : 0);
    if (shape->is_argument && name > least_name) {
        shape->grade = GRADE_BROKEN;
        shape->points = FXL_NOISE;
    }
    bool is_fill = shape->grade != GRADE_SOUND && frame->words > 1 && frame->available > 1 &&
                   fxl_load(frame->bytes + FXT_WORD_BYTES, frame->big_endian) == frame->header;
    shape->is_table = is_fill || (shape->grade > GRADE_FITTING && reads_as_table(frame));
    if (is_fill) {
        shape->points = FXL_NOISE;
        shape->plausible = false;
    }
}

struct fxl_shape fxl_shape_sized(struct fxl_probe *probe, uint64_t offset, uint64_t words) {
    struct fxl_decoded *decoded = &probe->scratch;
    struct fxl_frame frame = fxl_frame_at(&probe->view, offset, words);
    fxl_decode(decoded, frame);
    probe->work += DECODING_WORK;
    struct fxl_shape shape = {.layout = decoded->layout,
                              .offset = offset,
                              .header = frame.header,
                              .end = offset + words * FXT_WORD_BYTES,
                              .time = decoded->timed ? decoded->record.timestamp : 0,
                              .fits = fxl_fits(decoded),
                              .is_flawless = fxl_fits(decoded) && !decoded->has_error,
                              .unassigned = decoded->open_ended && !decoded->timed,
                              .is_argument = reads_as_argument(&frame)};
    bool cut = frame.available < words && frame.available < FXL_WINDOW_WORDS;
    find_extent(decoded, &shape);
    if (fxl_fits(decoded) &&
        shape.explained_end == offset + decoded->content_words * FXT_WORD_BYTES) {
        shape.grade = decoded->has_error ? GRADE_FITTING : GRADE_SOUND;
    } else {
        shape.grade = decoded->has_error ? GRADE_BROKEN : GRADE_OPEN;
    }
    if (shape.unassigned) {
        weigh_unassigned(probe, &shape, words);
    } else {
        weigh_assigned(probe, &shape);
    }
    weigh_as_other_data(&frame, &shape);
    if (cut) {
        shape.plausible &= !decoded->overrun || shape.points > 0;
        shape.grade = GRADE_CUT;
        shape.consistent =
            fxl_fits(decoded) || (decoded->starved && !decoded->has_error && shape.plausible);
    }
    return shape;
}

struct fxl_shape fxl_shape_at(struct fxl_probe *probe, uint64_t offset) {
    struct fxl_view *view = &probe->view;
    uint64_t header_end = offset + FXT_WORD_BYTES;
    struct fxl_shape shape = {
        .offset = offset, .end = header_end, .explained_end = header_end, .payload = header_end};
    if (!fxl_view_has(view, header_end)) {
        shape.grade = offset == view->end ? GRADE_END : GRADE_CUT;
        shape.consistent = offset < view->end;
        return shape;
    }
    shape.header = fxl_word_at(view, offset);
    if (fxl_record_words(shape.header) != 0) {
        return fxl_shape_sized(probe, offset, fxl_record_words(shape.header));
    }
    shape.grade = shape.header ? GRADE_SIZELESS : GRADE_ZERO_WORD;
    shape.layout = fxl_record_layout(shape.header);
    shape.end = offset;
    shape.points = FXL_NOISE;
    shape.plausible = (shape.header & fxl_layouts[shape.layout].reserved) == 0;
    return shape;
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
        words += fxt_field_get(fxl_word_at(&probe->view, argument), FXT_F_ARG_SIZE);
        probe->work++;
    }
    /* One more word can be the event's own data, and some writers add words of their own. */
    return words <= size && size <= words + ADDED_WORDS;
}

bool fxl_could_start_run(struct fxl_probe *probe, uint64_t offset) {
    probe->work++;
    if (!fxl_view_has(&probe->view, offset + FXT_WORD_BYTES)) {
        return false;
    }
    uint64_t header = fxl_word_at(&probe->view, offset);
    if (fxl_record_words(header) == 0) {
        return false;
    }
    enum fxl_layout_id layout = fxl_record_layout(header);
    if (fxl_layout_kind(layout) == FXT_KIND_UNKNOWN || (header & fxl_layouts[layout].reserved)) {
        return false;
    }
    if (fxl_is_bare(header) && layout != LAYOUT_EVENT) {
        return layout == LAYOUT_INITIALIZATION;
    }
    return layout == LAYOUT_EVENT
               ? event_could_fit(probe, offset, header)
               : layout != LAYOUT_LEGACY_SWITCH || fxl_record_words(header) <= FXL_SMALL_WORDS;
}
