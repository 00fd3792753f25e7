/* The checks of the accept path, compiled once for any processor and once for AVX2.
 *
 * The file that includes this defines ACCEPT_INLINE first, and then the two functions that read
 * text. A real trace mixes its kinds of events, so tables stand in for branches where they can. */
#ifndef FXL_FXT_ACCEPT_EVENTS_H
#define FXL_FXT_ACCEPT_EVENTS_H

#include "core/words.h"
#include "fxt/checks.h"
#include "fxt/state.h"
#include "fxt/timeline_add.h"

enum {
    BARE_EVENT_BYTES = 16,
    INLINE_THREAD_BYTES = 16,
    SHORT_TEXT_BYTES = 32
};

/* Constant at each call, so that each combination is compiled on its own. */
struct mode {
    bool big_endian;
    bool any_utf8; /* otherwise text must be ASCII, which is quicker to check */
    size_t slack;  /* bytes after a record that may be read; at least a word */
};

/* Moves `*at` past clean text of at least a byte, or says no. Short text may lead past `end`, as
 * far as the slack allows; the test of the size, which comes last, then refuses the event. */
ACCEPT_INLINE bool skip_text(const uint8_t **at, const uint8_t *end, size_t length,
                             struct mode mode);
/* As fxl_inline_label, for clean text. */
ACCEPT_INLINE uint16_t label_text(struct fxl_labels *labels, const uint8_t *text, size_t length);

/* clang-format off */
#define RESERVED_WITH(group) (~(FXL_GROUP_BITS(ARG) | FXL_GROUP_BITS(group)))
#define NO_SIZE 1 /* no whole number of words */
static const struct {
    /* By argument type. All bits of an unassigned one are reserved, so its own number refuses it. */
    uint64_t reserved[16];
    size_t value_bytes[16];
    size_t string_bits[16];
    /* By event type. */
    size_t data_bytes[16];
} forms = {
    .reserved = {
        [FXT_ARG_NULL]    = RESERVED_WITH(NONE),
        [FXT_ARG_INT32]   = RESERVED_WITH(ARG_VALUE),
        [FXT_ARG_UINT32]  = RESERVED_WITH(ARG_VALUE),
        [FXT_ARG_INT64]   = RESERVED_WITH(NONE),
        [FXT_ARG_UINT64]  = RESERVED_WITH(NONE),
        [FXT_ARG_DOUBLE]  = RESERVED_WITH(NONE),
        [FXT_ARG_STRING]  = RESERVED_WITH(ARG_STRING),
        [FXT_ARG_POINTER] = RESERVED_WITH(NONE),
        [FXT_ARG_KOID]    = RESERVED_WITH(NONE),
        [FXT_ARG_BOOL]    = RESERVED_WITH(ARG_BOOL),
        [FXT_ARG_BLOB]    = RESERVED_WITH(ARG_BLOB),
        UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX},
    .value_bytes = {[FXT_ARG_INT64] = 8, [FXT_ARG_UINT64] = 8, [FXT_ARG_DOUBLE] = 8,
                    [FXT_ARG_POINTER] = 8, [FXT_ARG_KOID] = 8},
    .string_bits = {[FXT_ARG_STRING] = UINT16_MAX},
    .data_bytes = {[FXT_EVENT_COUNTER] = 8, [FXT_EVENT_DURATION_COMPLETE] = 8, 8, 8, 8, 8, 8, 8,
                   NO_SIZE, NO_SIZE, NO_SIZE, NO_SIZE, NO_SIZE},
};
/* clang-format on */

/* A field of one or two whole bytes: one load, where a shift and a mask take three instructions. */
ACCEPT_INLINE size_t field_at(const uint8_t *word, enum fxt_field field, bool big_endian) {
    unsigned low = ((unsigned)field & 63) / 8;
    unsigned high = ((unsigned)field >> 8) / 8;
    const uint8_t *bytes = word + (big_endian ? FXT_WORD_BYTES - 1 - high : low);
    if (low == high) {
        return bytes[0];
    }
    uint16_t pair = 0;
    memcpy(&pair, bytes, sizeof pair);
    return big_endian == fxl_host_is_big_endian() ? pair : (uint16_t)(pair << 8 | pair >> 8);
}

ACCEPT_INLINE size_t padded(size_t length) {
    return (length + FXT_WORD_BYTES - 1) & ~(size_t)(FXT_WORD_BYTES - 1);
}

/* Of an empty stream this reads the word before, and keeps none of it. */
ACCEPT_INLINE bool is_padded_with_zeros(const uint8_t *stream, size_t length) {
    return !(fxl_load(stream + padded(length) - FXT_WORD_BYTES, false) & fxl_padding_bits(length));
}

ACCEPT_INLINE bool learn_string(struct fxl_acceptor *acceptor, size_t ref) {
    if (!fxl_find_string(acceptor->provider->strings, ref)) {
        return false;
    }
    acceptor->known[ref] = true;
    acceptor->highest_known = ref > acceptor->highest_known ? ref : acceptor->highest_known;
    return true;
}

/* Each skip_ function moves `*at` past one clean part, or says no. */
ACCEPT_INLINE bool skip_string(struct fxl_acceptor *acceptor, const uint8_t **at,
                               const uint8_t *end, size_t ref, struct mode mode) {
    if (acceptor->known[ref]) {
        return true;
    }
    size_t length = ref - FXT_INLINE_STRING;
    if (FXL_LIKELY(length - 1 < SHORT_TEXT_BYTES)) {
        return skip_text(at, end, length, mode);
    }
    if (ref < FXT_INLINE_STRING) {
        return learn_string(acceptor, ref);
    }
    return length == 0 ? !acceptor->notes
                       : length <= FXT_MAX_STRING_BYTES && skip_text(at, end, length, mode);
}

ACCEPT_INLINE bool skip_blob(const uint8_t **at, const uint8_t *end, uint64_t length) {
    if (end - *at < (int64_t)length || !is_padded_with_zeros(*at, (size_t)length)) {
        return false;
    }
    *at += padded((size_t)length);
    return true;
}

ACCEPT_INLINE bool skip_argument(struct fxl_acceptor *acceptor, const uint8_t **at,
                                 const uint8_t *record_end, struct mode mode) {
    const uint8_t *start = *at;
    uint64_t header = fxl_load(start, mode.big_endian);
    size_t type = (size_t)fxt_field_get(header, FXT_F_ARG_TYPE);
    size_t size = (size_t)fxt_field_get(header, FXT_F_ARG_SIZE) * FXT_WORD_BYTES;
    if (FXL_UNLIKELY((ptrdiff_t)size > record_end - start || (header & forms.reserved[type]))) {
        return false;
    }
    const uint8_t *end = start + size;
    const uint8_t *next = start + FXT_WORD_BYTES;
    *at = end;
    /* For the other types the value's reference counts as 0, the empty string. */
    return skip_string(acceptor, &next, end, field_at(start, FXT_F_ARG_NAME, mode.big_endian),
                       mode) &&
           skip_string(acceptor, &next, end,
                       field_at(start, FXT_F_ARG_STRING, mode.big_endian) & forms.string_bits[type],
                       mode) &&
           (FXL_LIKELY(type != FXT_ARG_BLOB) ||
            skip_blob(&next, end, fxt_field_get(header, FXT_F_ARG_BLOB_LENGTH))) &&
           FXL_LIKELY((size_t)(end - next) == forms.value_bytes[type]);
}

/* An event whose layout is clean. */
struct event {
    const uint8_t *start;
    const uint8_t *name; /* where it lies if it is inline */
    const uint8_t *end;
    bool big_endian;
};

ACCEPT_INLINE uint64_t time_of(struct event event) {
    return fxl_load(event.start + FXT_WORD_BYTES, event.big_endian);
}

/* The end time or the id, if it has one. */
ACCEPT_INLINE uint64_t data_of(struct event event) {
    return fxl_load(event.end - FXT_WORD_BYTES, event.big_endian);
}

ACCEPT_INLINE struct fxl_origin origin_of(const struct fxl_acceptor *acceptor,
                                          const uint8_t *record, size_t name) {
    return (struct fxl_origin){acceptor->offset_less_address + (uintptr_t)record,
                               acceptor->provider_label | (fxl_label)name};
}

ACCEPT_INLINE bool is_clean_complete(const struct fxl_acceptor *acceptor, struct event event) {
    if (data_of(event) < time_of(event) || data_of(event) > acceptor->last_safe_tick) {
        return false;
    }
    size_t ref = field_at(event.start, FXT_F_EVENT_NAME, event.big_endian);
    if (ref >= FXT_INLINE_STRING) {
        return !fxl_text_is((const char *)event.name, ref - FXT_INLINE_STRING, FXL_DROP_EVENT_NAME);
    }
    const struct fxl_string_entry *entry = fxl_find_string(acceptor->provider->strings, ref);
    return !entry || !fxl_text_is(entry->text, entry->length, FXL_DROP_EVENT_NAME);
}

ACCEPT_INLINE bool has_number(struct event event) {
    size_t name = field_at(event.start, FXT_F_EVENT_NAME, event.big_endian);
    const uint8_t *at =
        event.name + (name >= FXT_INLINE_STRING ? padded(name - FXT_INLINE_STRING) : 0);
    while (at < event.end - FXT_WORD_BYTES) {
        uint64_t header = fxl_load(at, event.big_endian);
        if (FXL_LIKELY(fxl_is_numeric(fxt_field_get(header, FXT_F_ARG_TYPE)))) {
            return true;
        }
        at += fxt_field_get(header, FXT_F_ARG_SIZE) * FXT_WORD_BYTES;
    }
    return false;
}

static FXL_NEVER_INLINE struct fxl_track *cache_track(struct fxl_timeline *timeline, size_t index) {
    const struct fxl_thread_entry *thread = &timeline->tables->current->threads[index];
    struct fxl_track *track = fxl_timeline_track(timeline, thread->pid, thread->tid);
    timeline->by_index[index] = track;
    return track;
}

ACCEPT_INLINE struct fxl_track *track_of(struct fxl_timeline *timeline, struct event event) {
    size_t thread = field_at(event.start, FXT_F_EVENT_THREAD, event.big_endian);
    if (thread == 0) {
        const uint8_t *ids = event.start + BARE_EVENT_BYTES;
        return fxl_timeline_track(timeline, fxl_load(ids, event.big_endian),
                                  fxl_load(ids + FXT_WORD_BYTES, event.big_endian));
    }
    return FXL_LIKELY(timeline->by_index[thread]) ? timeline->by_index[thread]
                                                  : cache_track(timeline, thread);
}

ACCEPT_INLINE void feed_timeline(const struct fxl_acceptor *acceptor, struct fxl_timeline *timeline,
                                 unsigned type, struct event event) {
    struct fxl_track *track = fxl_event_needs_track(type) ? track_of(timeline, event) : NULL;
    size_t name = field_at(event.start, FXT_F_EVENT_NAME, event.big_endian);
    if (name >= FXT_INLINE_STRING) {
        name = label_text(&timeline->labels, event.name, name - FXT_INLINE_STRING);
    }
    fxl_timeline_add(timeline, track, type, time_of(event), data_of(event),
                     origin_of(acceptor, event.start, name));
}

/* One jump by type, after which the type is a constant that folds the timeline's branches away. */
ACCEPT_INLINE bool accept_meaning(const struct fxl_acceptor *acceptor,
                                  struct fxl_timeline *timeline, unsigned type,
                                  struct event event) {
#define FEED(constant)                                      \
    case constant:                                          \
        feed_timeline(acceptor, timeline, constant, event); \
        return true
    switch (type) {
    case FXT_EVENT_COUNTER:
        return has_number(event);
    case FXT_EVENT_DURATION_BEGIN:
    case FXT_EVENT_DURATION_END:
        feed_timeline(acceptor, timeline, FXT_EVENT_DURATION_BEGIN + (type & 1), event);
        return true;
    case FXT_EVENT_DURATION_COMPLETE:
        if (!is_clean_complete(acceptor, event)) {
            return false;
        }
        feed_timeline(acceptor, timeline, FXT_EVENT_DURATION_COMPLETE, event);
        return true;
        FEED(FXT_EVENT_ASYNC_BEGIN);
        FEED(FXT_EVENT_ASYNC_INSTANT);
        FEED(FXT_EVENT_ASYNC_END);
        FEED(FXT_EVENT_FLOW_BEGIN);
        FEED(FXT_EVENT_FLOW_STEP);
        FEED(FXT_EVENT_FLOW_END);
    default:
        return true;
    }
#undef FEED
}

/* Returns the end of a clean event, or NULL. At least a bare event and the slack are left. */
ACCEPT_INLINE const uint8_t *event_end(struct fxl_acceptor *acceptor, struct fxl_timeline *timeline,
                                       const uint8_t *record, struct mode mode) {
    bool big_endian = mode.big_endian;
    uint64_t header = fxl_load(record, big_endian);
    size_t size = (size_t)fxt_field_get(header, FXT_F_RECORD_SIZE) * FXT_WORD_BYTES;
    if (FXL_UNLIKELY(fxt_field_get(header, FXT_F_RECORD_TYPE) != FXT_RECORD_EVENT ||
                     size + mode.slack > (size_t)(acceptor->end - record) ||
                     fxl_load(record + FXT_WORD_BYTES, big_endian) > acceptor->last_safe_tick)) {
        return NULL;
    }
    const uint8_t *end = record + size;
    const uint8_t *at = record + BARE_EVENT_BYTES;
    size_t thread = field_at(record, FXT_F_EVENT_THREAD, big_endian);
    if (thread == 0) {
        at += INLINE_THREAD_BYTES;
    } else if (FXL_UNLIKELY(!timeline->by_index[thread]) &&
               !fxl_find_thread(acceptor->provider, thread)) {
        return NULL;
    }
    if ((mode.slack < INLINE_THREAD_BYTES + FXT_WORD_BYTES && at > end) ||
        !skip_string(acceptor, &at, end, field_at(record, FXT_F_EVENT_CATEGORY, big_endian),
                     mode)) {
        return NULL;
    }
    const uint8_t *name = at;
    if (!skip_string(acceptor, &at, end, field_at(record, FXT_F_EVENT_NAME, big_endian), mode)) {
        return NULL;
    }
    for (uint64_t left = fxt_field_get(header, FXT_F_EVENT_ARGUMENT_COUNT); left; left--) {
        if (!skip_argument(acceptor, &at, end, mode)) {
            return NULL;
        }
    }
    size_t type = (size_t)fxt_field_get(fxl_load(record, big_endian), FXT_F_EVENT_TYPE);
    if (FXL_UNLIKELY((size_t)(end - at) != forms.data_bytes[type])) {
        bool has_scope = type == FXT_EVENT_INSTANT && end - at == FXT_WORD_BYTES &&
                         fxl_load(at, big_endian) <= FXT_MAX_INSTANT_SCOPE;
        return has_scope && !acceptor->notes ? end : NULL;
    }
    struct event event = {record, name, end, big_endian};
    return accept_meaning(acceptor, timeline, (unsigned)type, event) ? end : NULL;
}

/* A begin or an end of two words. */
ACCEPT_INLINE bool is_bare_duration(uint64_t header) {
    const uint64_t fixed_bits =
        FXL_GROUP_BITS(RECORD) | fxl_field_mask(FXT_F_EVENT_ARGUMENT_COUNT) |
        (fxl_field_mask(FXT_F_EVENT_TYPE) ^
         fxt_field_put(FXT_F_EVENT_TYPE, FXT_EVENT_DURATION_BEGIN ^ FXT_EVENT_DURATION_END));
    return (header & fixed_bits) == (fxt_field_put(FXT_F_RECORD_TYPE, FXT_RECORD_EVENT) |
                                     fxt_field_put(FXT_F_RECORD_SIZE, 2) |
                                     fxt_field_put(FXT_F_EVENT_TYPE, FXT_EVENT_DURATION_BEGIN));
}

/* Passes over those whose thread and strings were seen before, and that take the timeline no more
 * than a few stores. */
ACCEPT_INLINE const uint8_t *bare_durations_end(const struct fxl_acceptor *acceptor,
                                                struct fxl_timeline *timeline, const uint8_t *at,
                                                enum fxl_intake intake, bool big_endian) {
    const uint8_t *last = acceptor->end - BARE_EVENT_BYTES - FXT_WORD_BYTES;
    uint64_t header = fxl_load(at, big_endian);
    for (; at <= last && is_bare_duration(header); header = fxl_load(at, big_endian)) {
        uint64_t time = fxl_load(at + FXT_WORD_BYTES, big_endian);
        size_t name = field_at(at, FXT_F_EVENT_NAME, big_endian);
        struct fxl_track *track = timeline->by_index[field_at(at, FXT_F_EVENT_THREAD, big_endian)];
        unsigned type = FXT_EVENT_DURATION_BEGIN + (fxt_field_get(header, FXT_F_EVENT_TYPE) & 1);
        if (FXL_UNLIKELY(!track || time > acceptor->last_safe_tick || !acceptor->known[name] ||
                         !acceptor->known[field_at(at, FXT_F_EVENT_CATEGORY, big_endian)] ||
                         !fxl_timeline_try_duration(timeline, intake, track, type, time,
                                                    origin_of(acceptor, at, name)))) {
            break;
        }
        at += BARE_EVENT_BYTES;
    }
    return at;
}

ACCEPT_INLINE const uint8_t *skip_bare_durations(const struct fxl_acceptor *acceptor,
                                                 struct fxl_timeline *timeline, const uint8_t *at,
                                                 bool big_endian) {
    if (timeline->intake == INTAKE_JUDGE) {
        return bare_durations_end(acceptor, timeline, at, INTAKE_JUDGE, big_endian);
    }
    if (timeline->intake == INTAKE_COLLECT) {
        return bare_durations_end(acceptor, timeline, at, INTAKE_COLLECT, big_endian);
    }
    return timeline->intake == INTAKE_IGNORE
               ? bare_durations_end(acceptor, timeline, at, INTAKE_IGNORE, big_endian)
               : at;
}

/* Returns where it stopped, having counted what it passed. */
ACCEPT_INLINE const uint8_t *skip_events(struct fxtlint_parser *parser, const uint8_t *at,
                                         struct mode mode) {
    /* One register serves for both. */
    struct fxl_acceptor *acceptor = &parser->acceptor;
    struct fxl_timeline *timeline = &parser->timeline;
    while ((size_t)(acceptor->end - at) >= BARE_EVENT_BYTES + mode.slack) {
        if (is_bare_duration(fxl_load(at, mode.big_endian))) {
            const uint8_t *end = skip_bare_durations(acceptor, timeline, at, mode.big_endian);
            if (end != at) {
                acceptor->records += (size_t)(end - at) / BARE_EVENT_BYTES;
                acceptor->last = end - BARE_EVENT_BYTES;
                at = end;
                continue;
            }
        }
        const uint8_t *end = event_end(acceptor, timeline, at, mode);
        if (!end) {
            break;
        }
        acceptor->records++;
        acceptor->last = at;
        at = end;
    }
    return at;
}

#endif
