#include "fxt/accept.h"

#include "core/compiler.h"
#include "core/utf8.h"
#include "core/words.h"
#include "fxt/checks.h"
#include "fxt/timeline_add.h"

#define EACH_BYTE UINT64_C(0x0101010101010101)
#define TOP_BITS (EACH_BYTE << 7)

enum {
    BARE_EVENT_BYTES = 16,
    INLINE_THREAD_BYTES = 16,
    /* No string in a record up to this size is too long. */
    LARGEST_BYTES = FXT_MAX_STRING_BYTES
};

struct argument_form {
    uint64_t reserved;
    uint32_t value_bytes;
    uint32_t traits;
};

enum {
    NUMERIC = 1,
    HAS_STREAM = 2
};

/* clang-format off */
#define RESERVED_WITH(group) (~(FXL_GROUP_BITS(ARG) | FXL_GROUP_BITS(group)))
/* Every bit of an unassigned type counts as reserved, so that its own number refuses it. */
#define UNASSIGNED {UINT64_MAX, 0, 0}
static const struct argument_form argument_forms[16] = {
    [FXT_ARG_NULL]    = {RESERVED_WITH(NONE),       0, 0},
    [FXT_ARG_INT32]   = {RESERVED_WITH(ARG_VALUE),  0, NUMERIC},
    [FXT_ARG_UINT32]  = {RESERVED_WITH(ARG_VALUE),  0, NUMERIC},
    [FXT_ARG_INT64]   = {RESERVED_WITH(NONE),       8, NUMERIC},
    [FXT_ARG_UINT64]  = {RESERVED_WITH(NONE),       8, NUMERIC},
    [FXT_ARG_DOUBLE]  = {RESERVED_WITH(NONE),       8, NUMERIC},
    [FXT_ARG_STRING]  = {RESERVED_WITH(ARG_STRING), 0, HAS_STREAM},
    [FXT_ARG_POINTER] = {RESERVED_WITH(NONE),       8, 0},
    [FXT_ARG_KOID]    = {RESERVED_WITH(NONE),       8, 0},
    [FXT_ARG_BOOL]    = {RESERVED_WITH(ARG_BOOL),   0, 0},
    [FXT_ARG_BLOB]    = {RESERVED_WITH(ARG_BLOB),   0, HAS_STREAM},
    UNASSIGNED, UNASSIGNED, UNASSIGNED, UNASSIGNED, UNASSIGNED,
};

/* For a text's last word, by the position of its last byte: the bits that ASCII and padding leave
 * clear, and the top bits of the text, of which a NUL sets one when 1 is taken from each byte. */
#define PADDING(last) (UINT64_MAX << 8 << 8 * (last))
#define NOT_ASCII(last) (PADDING(last) | TOP_BITS)
#define TEXT_TOPS(last) (~PADDING(last) & TOP_BITS)
#define BY_POSITION(F) {F(0), F(1), F(2), F(3), F(4), F(5), F(6), F(7)}
static const struct {
    uint64_t not_ascii[8];
    uint64_t text_tops[8];
} last_word = {BY_POSITION(NOT_ASCII), BY_POSITION(TEXT_TOPS)};
/* clang-format on */

/* Constant at each call, so that each combination is compiled on its own. */
struct mode {
    bool big_endian;
    bool any_utf8; /* otherwise text must be ASCII, which is quicker to check */
};

struct scope {
    struct fxl_timeline *timeline;
    const struct fxl_provider *provider;
    const struct fxl_string_table *strings;
    const uint8_t *first;
    const uint8_t *limit; /* one word short of the end, so that any record has a word after it */
    uint64_t offset;      /* of `first` */
    uint64_t last_safe_tick;
    uint64_t gapless_strings;
    fxl_label provider_label;
    bool notes;
};

static FXL_ALWAYS_INLINE size_t padded(size_t length) {
    return (length + FXT_WORD_BYTES - 1) & ~(size_t)(FXT_WORD_BYTES - 1);
}

/* Of an empty stream this reads the word before, and keeps none of it. */
static FXL_ALWAYS_INLINE bool is_padded_with_zeros(const uint8_t *stream, size_t length) {
    return !(fxl_load(stream + padded(length) - FXT_WORD_BYTES, false) & fxl_padding_bits(length));
}

static FXL_ALWAYS_INLINE bool is_clean_text(const uint8_t *text, size_t length) {
    return is_padded_with_zeros(text, length) && fxl_utf8_valid_prefix(text, length) == length &&
           !memchr(text, 0, length);
}

/* Each skip_ function moves `*at` past one clean part, which lies before `end`, or says no. */
static FXL_ALWAYS_INLINE bool skip_text(const struct scope *scope, const uint8_t **at,
                                        const uint8_t *end, size_t length, struct mode mode) {
    const uint8_t *text = *at;
    size_t last = length - 1;
    if (last >= (size_t)(end - text)) {
        return length == 0 && !scope->notes;
    }
    if (mode.any_utf8) {
        *at += padded(length);
        return is_clean_text(text, length);
    }
    for (; last >= FXT_WORD_BYTES; last -= FXT_WORD_BYTES, text += FXT_WORD_BYTES) {
        uint64_t word = fxl_load(text, false);
        if ((word | (word - EACH_BYTE)) & TOP_BITS) {
            return false;
        }
    }
    uint64_t word = fxl_load(text, false);
    *at = text + FXT_WORD_BYTES;
    return !((word & last_word.not_ascii[last]) | ((word - EACH_BYTE) & last_word.text_tops[last]));
}

static FXL_ALWAYS_INLINE bool is_defined(const struct scope *scope, uint64_t index) {
    return index <= scope->gapless_strings || fxl_find_string(scope->strings, index);
}

static FXL_ALWAYS_INLINE bool skip_string(const struct scope *scope, const uint8_t **at,
                                          const uint8_t *end, uint64_t ref, struct mode mode) {
    if (ref >= FXT_INLINE_STRING) {
        return skip_text(scope, at, end, (size_t)(ref - FXT_INLINE_STRING), mode);
    }
    return is_defined(scope, ref);
}

static FXL_ALWAYS_INLINE bool skip_value_stream(const struct scope *scope, const uint8_t **at,
                                                const uint8_t *end, uint64_t header,
                                                struct mode mode) {
    if (fxt_field_get(header, FXT_F_ARG_TYPE) == FXT_ARG_STRING) {
        return skip_string(scope, at, end, fxt_field_get(header, FXT_F_ARG_STRING), mode);
    }
    uint64_t length = fxt_field_get(header, FXT_F_ARG_BLOB_LENGTH);
    if (length > (uint64_t)(end - *at) || !is_padded_with_zeros(*at, (size_t)length)) {
        return false;
    }
    *at += padded((size_t)length);
    return true;
}

static FXL_ALWAYS_INLINE bool skip_argument(const struct scope *scope, const uint8_t **at,
                                            const uint8_t *record_end, uint32_t *traits,
                                            struct mode mode) {
    uint64_t header = fxl_load(*at, mode.big_endian);
    const struct argument_form *form = &argument_forms[fxt_field_get(header, FXT_F_ARG_TYPE)];
    size_t size = (size_t)fxt_field_get(header, FXT_F_ARG_SIZE) * FXT_WORD_BYTES;
    if (size - 1 >= (size_t)(record_end - *at) || (header & form->reserved)) {
        return false;
    }
    const uint8_t *end = *at + size;
    const uint8_t *next = *at + FXT_WORD_BYTES;
    *traits |= form->traits;
    *at = end;
    return skip_string(scope, &next, end, fxt_field_get(header, FXT_F_ARG_NAME), mode) &&
           (!(form->traits & HAS_STREAM) || skip_value_stream(scope, &next, end, header, mode)) &&
           (size_t)(end - next) == form->value_bytes;
}

static FXL_ALWAYS_INLINE bool may_report_drops(const struct scope *scope, uint64_t ref,
                                               const uint8_t *inline_name) {
    if (ref >= FXT_INLINE_STRING) {
        return fxl_text_is((const char *)inline_name, (size_t)(ref - FXT_INLINE_STRING),
                           FXL_DROP_EVENT_NAME);
    }
    const struct fxl_string_entry *entry = fxl_find_string(scope->strings, ref);
    return entry && fxl_text_is(entry->text, entry->length, FXL_DROP_EVENT_NAME);
}

static FXL_NEVER_INLINE struct fxl_track *cache_track(const struct scope *scope, uint64_t index) {
    const struct fxl_thread_entry *thread = &scope->provider->threads[index];
    struct fxl_track *track = fxl_timeline_track(scope->timeline, thread->pid, thread->tid);
    scope->timeline->by_index[index] = track;
    return track;
}

static FXL_ALWAYS_INLINE struct fxl_origin origin_of(const struct scope *scope,
                                                     const uint8_t *record, uint64_t name) {
    return (struct fxl_origin){scope->offset + (uint64_t)(record - scope->first),
                               scope->provider_label | (fxl_label)name};
}

static FXL_ALWAYS_INLINE void feed_timeline(const struct scope *scope, const uint8_t *record,
                                            uint64_t header, const uint8_t *inline_name,
                                            uint64_t value, bool big_endian) {
    struct fxl_timeline *timeline = scope->timeline;
    unsigned type = (unsigned)fxt_field_get(header, FXT_F_EVENT_TYPE);
    uint64_t thread = fxt_field_get(header, FXT_F_EVENT_THREAD);
    uint64_t name = fxt_field_get(header, FXT_F_EVENT_NAME);
    if (name >= FXT_INLINE_STRING) {
        name = fxl_inline_label(&timeline->labels, inline_name, (size_t)(name - FXT_INLINE_STRING));
    }
    struct fxl_track *track = timeline->by_index[thread];
    if (!track && fxl_event_needs_track(type)) {
        const uint8_t *ids = record + BARE_EVENT_BYTES;
        track = thread ? cache_track(scope, thread)
                       : fxl_timeline_track(timeline, fxl_load(ids, big_endian),
                                            fxl_load(ids + FXT_WORD_BYTES, big_endian));
    }
    fxl_timeline_add(timeline, track, type, fxl_load(record + FXT_WORD_BYTES, big_endian), value,
                     origin_of(scope, record, name));
}

/* What follows the arguments, from `at`, and what the event means. */
static FXL_ALWAYS_INLINE bool accept_meaning(const struct scope *scope, const uint8_t *record,
                                             const uint8_t *name, const uint8_t *at,
                                             const uint8_t *end, uint32_t traits, bool big_endian) {
    uint64_t header = fxl_load(record, big_endian);
    unsigned type = (unsigned)fxt_field_get(header, FXT_F_EVENT_TYPE);
    uint64_t value = fxl_load(at, big_endian);
    bool one_word = end - at == FXT_WORD_BYTES;
    if (type == FXT_EVENT_INSTANT) {
        return at == end || (one_word && value <= FXT_MAX_INSTANT_SCOPE && !scope->notes);
    }
    if (type == FXT_EVENT_COUNTER) {
        return one_word && (traits & NUMERIC);
    }
    if (type <= FXT_EVENT_DURATION_END ? at != end : !one_word || type > FXT_EVENT_FLOW_END) {
        return false;
    }
    if (type == FXT_EVENT_DURATION_COMPLETE &&
        (value < fxl_load(record + FXT_WORD_BYTES, big_endian) || value > scope->last_safe_tick ||
         may_report_drops(scope, fxt_field_get(header, FXT_F_EVENT_NAME), name))) {
        return false;
    }
    feed_timeline(scope, record, header, name, value, big_endian);
    return true;
}

static FXL_ALWAYS_INLINE bool skip_event(const struct scope *scope, const uint8_t **position,
                                         uint64_t header, struct mode mode) {
    const uint8_t *record = *position;
    size_t size = (size_t)fxt_field_get(header, FXT_F_RECORD_SIZE) * FXT_WORD_BYTES;
    uint64_t thread = fxt_field_get(header, FXT_F_EVENT_THREAD);
    size_t fixed = thread ? BARE_EVENT_BYTES : BARE_EVENT_BYTES + INLINE_THREAD_BYTES;
    if (fxt_field_get(header, FXT_F_RECORD_TYPE) != FXT_RECORD_EVENT ||
        size - fixed > LARGEST_BYTES || size > (size_t)(scope->limit - record) ||
        (thread && !scope->timeline->by_index[thread] &&
         !fxl_find_thread(scope->provider, thread))) {
        return false;
    }
    const uint8_t *end = record + size;
    const uint8_t *at = record + fixed;
    if (!skip_string(scope, &at, end, fxt_field_get(header, FXT_F_EVENT_CATEGORY), mode)) {
        return false;
    }
    const uint8_t *name = at;
    if (!skip_string(scope, &at, end, fxt_field_get(header, FXT_F_EVENT_NAME), mode)) {
        return false;
    }
    uint32_t traits = 0;
    for (uint64_t left = fxt_field_get(header, FXT_F_EVENT_ARGUMENT_COUNT); left; left--) {
        if (!skip_argument(scope, &at, end, &traits, mode)) {
            return false;
        }
    }
    if (!accept_meaning(scope, record, name, at, end, traits, mode.big_endian)) {
        return false;
    }
    *position = end;
    return true;
}

/* The second try, for text that is not ASCII. Returns the event's end, or NULL. */
static FXL_NEVER_INLINE const uint8_t *utf8_event_end(const struct scope *scope, const uint8_t *at,
                                                      bool big_endian) {
    return skip_event(scope, &at, fxl_load(at, big_endian), (struct mode){big_endian, true}) ? at
                                                                                             : NULL;
}

#define END_BIT fxt_field_put(FXT_F_EVENT_TYPE, FXT_EVENT_DURATION_BEGIN ^ FXT_EVENT_DURATION_END)

/* A begin or an end of two words. */
static FXL_ALWAYS_INLINE bool is_bare_duration(uint64_t header) {
    const uint64_t free_bits = END_BIT | fxl_field_mask(FXT_F_EVENT_THREAD) |
                               fxt_field_put(FXT_F_EVENT_CATEGORY, FXT_MAX_STRING_INDEX) |
                               fxt_field_put(FXT_F_EVENT_NAME, FXT_MAX_STRING_INDEX);
    return (header & ~free_bits) == (fxt_field_put(FXT_F_RECORD_TYPE, FXT_RECORD_EVENT) |
                                     fxt_field_put(FXT_F_RECORD_SIZE, 2) |
                                     fxt_field_put(FXT_F_EVENT_TYPE, FXT_EVENT_DURATION_BEGIN));
}

/* Passes over those that are on a thread seen before and need no more than a push or a pop. */
static FXL_ALWAYS_INLINE const uint8_t *bare_durations_end(const struct scope *shared,
                                                           const uint8_t *at, bool big_endian) {
    const struct scope scope = *shared;
    struct fxl_timeline *timeline = scope.timeline;
    for (; scope.limit - at >= BARE_EVENT_BYTES; at += BARE_EVENT_BYTES) {
        uint64_t header = fxl_load(at, big_endian);
        uint64_t time = fxl_load(at + FXT_WORD_BYTES, big_endian);
        uint64_t name = fxt_field_get(header, FXT_F_EVENT_NAME);
        struct fxl_track *track = timeline->by_index[fxt_field_get(header, FXT_F_EVENT_THREAD)];
        if (!is_bare_duration(header) || !track || time > scope.last_safe_tick ||
            !is_defined(&scope, name) ||
            !is_defined(&scope, fxt_field_get(header, FXT_F_EVENT_CATEGORY)) ||
            !(header & END_BIT
                  ? fxl_timeline_try_end(timeline, track, time)
                  : fxl_timeline_try_begin(timeline, track, time, origin_of(&scope, at, name)))) {
            break;
        }
    }
    return at;
}

/* A loop of its own for each byte order keeps all that it needs in registers. */
static FXL_NEVER_INLINE const uint8_t *little_durations_end(const struct scope *scope,
                                                            const uint8_t *at) {
    return bare_durations_end(scope, at, false);
}

static FXL_NEVER_INLINE const uint8_t *big_durations_end(const struct scope *scope,
                                                         const uint8_t *at) {
    return bare_durations_end(scope, at, true);
}

static FXL_ALWAYS_INLINE struct fxl_accepted accept_all(const struct scope *scope,
                                                        bool big_endian) {
    const uint8_t *at = scope->first;
    const uint8_t *last = at;
    uint64_t records = 0;
    while (scope->limit - at >= BARE_EVENT_BYTES) {
        const uint8_t *record = at;
        uint64_t header = fxl_load(at, big_endian);
        if (is_bare_duration(header) && scope->timeline->direct) {
            at = big_endian ? big_durations_end(scope, at) : little_durations_end(scope, at);
            if (at != record) {
                records += (size_t)(at - record) / BARE_EVENT_BYTES;
                last = at - BARE_EVENT_BYTES;
                continue;
            }
        }
        if (fxl_load(at + FXT_WORD_BYTES, big_endian) > scope->last_safe_tick) {
            break;
        }
        if (!skip_event(scope, &at, header, (struct mode){big_endian, false})) {
            const uint8_t *end = utf8_event_end(scope, record, big_endian);
            if (!end) {
                break;
            }
            at = end;
        }
        last = record;
        records++;
    }
    return (struct fxl_accepted){(size_t)(at - scope->first), records,
                                 (size_t)(last - scope->first)};
}

struct fxl_accepted fxl_accept(struct fxl_timeline *timeline,
                               const struct fxl_accept_input *input) {
    const struct fxl_provider *provider = timeline->tables->current;
    /* A provider's first timed record has rules of its own. */
    if (!provider->timed || input->length < FXT_WORD_BYTES) {
        return (struct fxl_accepted){0};
    }
    const struct scope scope = {.timeline = timeline,
                                .provider = provider,
                                .strings = provider->strings,
                                .first = input->bytes,
                                .limit = input->bytes + input->length - FXT_WORD_BYTES,
                                .offset = input->offset,
                                .last_safe_tick = provider->last_safe_tick,
                                .gapless_strings = provider->gapless_strings,
                                .provider_label = fxl_provider_label(provider),
                                .notes = input->notes};
    return input->big_endian ? accept_all(&scope, true) : accept_all(&scope, false);
}
