#include "fxt/accept.h"

#include "core/utf8.h"
#include "core/words.h"
#include "fxt/checks.h"

#if defined(__GNUC__)
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define NEVER_INLINE static __attribute__((noinline))
#else
#define ALWAYS_INLINE static inline
#define NEVER_INLINE static
#endif

#define EACH_BYTE UINT64_C(0x0101010101010101)
#define RESERVED_WITH(group) (~(FXL_GROUP_BITS(ARG) | FXL_GROUP_BITS(group)))

/* Every bit of an unassigned type is "reserved", so that its own number refuses it. */
static const uint64_t argument_reserved[16] = {
    [FXT_ARG_NULL] = RESERVED_WITH(NONE),
    [FXT_ARG_INT32] = RESERVED_WITH(ARG_VALUE),
    [FXT_ARG_UINT32] = RESERVED_WITH(ARG_VALUE),
    [FXT_ARG_INT64] = RESERVED_WITH(NONE),
    [FXT_ARG_UINT64] = RESERVED_WITH(NONE),
    [FXT_ARG_DOUBLE] = RESERVED_WITH(NONE),
    [FXT_ARG_STRING] = RESERVED_WITH(ARG_STRING),
    [FXT_ARG_POINTER] = RESERVED_WITH(NONE),
    [FXT_ARG_KOID] = RESERVED_WITH(NONE),
    [FXT_ARG_BOOL] = RESERVED_WITH(ARG_BOOL),
    [FXT_ARG_BLOB] = RESERVED_WITH(ARG_BLOB),
    UINT64_MAX,
    UINT64_MAX,
    UINT64_MAX,
    UINT64_MAX,
    UINT64_MAX,
};

static const uint8_t argument_value_bytes[16] = {
    [FXT_ARG_INT64] = 8,   [FXT_ARG_UINT64] = 8, [FXT_ARG_DOUBLE] = 8,
    [FXT_ARG_POINTER] = 8, [FXT_ARG_KOID] = 8,
};

struct scope {
    struct fxl_timeline *timeline;
    const struct fxl_provider *provider;
    const struct fxl_string_table *strings;
    const uint8_t *first;
    const uint8_t *limit;
    uint64_t offset; /* of `first` */
    uint64_t last_safe_tick;
    fxl_label provider_label;
    bool notes;
};

NEVER_INLINE bool is_clean_text(const uint8_t *text, size_t length) {
    return fxl_utf8_valid_prefix(text, length) == length && !memchr(text, 0, length);
}

/* The top bit of each byte is set if the byte is not ASCII, or if it or one below it is 0. */
ALWAYS_INLINE uint64_t odd_bytes(uint64_t word) {
    return word | (word - EACH_BYTE);
}

/* These take what starts at `at`, up to `end`, and return what follows it, or NULL. */
ALWAYS_INLINE const uint8_t *skip_text(const struct scope *scope, const uint8_t *at,
                                       const uint8_t *end, size_t length) {
    if (length - 1 >= FXT_MAX_STRING_BYTES || length > (size_t)(end - at)) {
        return length == 0 && !scope->notes ? at : NULL;
    }
    const uint8_t *last = at + ((length - 1) & ~(size_t)7);
    uint64_t padding = UINT64_MAX << 8 << (length - 1) % 8 * 8;
    uint64_t tail = fxl_load(last, false);
    uint64_t odd = odd_bytes(tail | (padding & EACH_BYTE));
    for (const uint8_t *word = at; word < last; word += FXT_WORD_BYTES) {
        odd |= odd_bytes(fxl_load(word, false));
    }
    if ((tail & padding) || ((odd & EACH_BYTE << 7) && !is_clean_text(at, length))) {
        return NULL;
    }
    return last + FXT_WORD_BYTES;
}

ALWAYS_INLINE bool is_defined(const struct scope *scope, uint64_t index) {
    return fxl_find_string(scope->strings, index) || index == 0;
}

ALWAYS_INLINE const uint8_t *skip_string(const struct scope *scope, const uint8_t *at,
                                         const uint8_t *end, uint64_t ref) {
    if (ref & FXT_INLINE_STRING) {
        return skip_text(scope, at, end, (size_t)(ref - FXT_INLINE_STRING));
    }
    return is_defined(scope, ref) ? at : NULL;
}

ALWAYS_INLINE const uint8_t *skip_blob(const uint8_t *at, const uint8_t *end, uint64_t length) {
    if (length > (uint64_t)(end - at)) {
        return NULL;
    }
    at += (length + 7) & ~(uint64_t)7;
    /* With no payload this reads the word before, of which the mask keeps nothing. */
    return fxl_load(at - FXT_WORD_BYTES, false) & fxl_padding_bits(length) ? NULL : at;
}

ALWAYS_INLINE const uint8_t *skip_argument(const struct scope *scope, const uint8_t *at,
                                           const uint8_t *record_end, unsigned *types,
                                           bool big_endian) {
    if (at == record_end) {
        return NULL;
    }
    uint64_t header = fxl_load(at, big_endian);
    unsigned type = (unsigned)fxt_field_get(header, FXT_F_ARG_TYPE);
    size_t size = (size_t)fxt_field_get(header, FXT_F_ARG_SIZE) * FXT_WORD_BYTES;
    if (size - 1 >= (size_t)(record_end - at) || (header & argument_reserved[type])) {
        return NULL;
    }
    *types |= 1U << type;
    const uint8_t *end = at + size;
    at = skip_string(scope, at + FXT_WORD_BYTES, end, fxt_field_get(header, FXT_F_ARG_NAME));
    if (at && type == FXT_ARG_STRING) {
        at = skip_string(scope, at, end, fxt_field_get(header, FXT_F_ARG_STRING));
    } else if (at && type == FXT_ARG_BLOB) {
        at = skip_blob(at, end, fxt_field_get(header, FXT_F_ARG_BLOB_LENGTH));
    }
    return at && end - at == argument_value_bytes[type] ? end : NULL;
}

static bool may_report_drops(const struct scope *scope, uint64_t ref, const uint8_t *inline_name) {
    if (ref & FXT_INLINE_STRING) {
        return fxl_text_is((const char *)inline_name, (size_t)(ref - FXT_INLINE_STRING),
                           FXL_DROP_EVENT_NAME);
    }
    const struct fxl_string_entry *entry = fxl_find_string(scope->strings, ref);
    return entry && fxl_text_is(entry->text, entry->length, FXL_DROP_EVENT_NAME);
}

NEVER_INLINE struct fxl_track *cache_track(const struct scope *scope, uint64_t index) {
    const struct fxl_thread_entry *thread = &scope->provider->threads[index];
    struct fxl_track *track = fxl_timeline_track(scope->timeline, thread->pid, thread->tid);
    scope->timeline->by_index[index] = track;
    return track;
}

ALWAYS_INLINE void feed_timeline(const struct scope *scope, const uint8_t *record, uint64_t header,
                                 const uint8_t *inline_name, uint64_t value, bool big_endian) {
    struct fxl_timeline *timeline = scope->timeline;
    unsigned type = (unsigned)fxt_field_get(header, FXT_F_EVENT_TYPE);
    uint64_t thread = fxt_field_get(header, FXT_F_EVENT_THREAD);
    uint64_t name = fxt_field_get(header, FXT_F_EVENT_NAME);
    if (name & FXT_INLINE_STRING) {
        name = fxl_inline_label(&timeline->labels, inline_name, (size_t)(name - FXT_INLINE_STRING));
    }
    struct fxl_track *track = timeline->by_index[thread];
    if (!track && fxl_event_needs_track(type)) {
        track = thread ? cache_track(scope, thread)
                       : fxl_timeline_track(timeline, fxl_load(record + 16, big_endian),
                                            fxl_load(record + 24, big_endian));
    }
    fxl_timeline_add(timeline, track, type, fxl_load(record + 8, big_endian), value,
                     (struct fxl_origin){scope->offset + (uint64_t)(record - scope->first),
                                         scope->provider_label | (fxl_label)name});
}

/* Any event. Returns its end, or NULL. */
ALWAYS_INLINE const uint8_t *accept_event(const struct scope *scope, const uint8_t *record,
                                          uint64_t header, bool big_endian) {
    const unsigned numeric = (2U << FXT_ARG_DOUBLE) - (1U << FXT_ARG_INT32);
    size_t size = (size_t)fxt_field_get(header, FXT_F_RECORD_SIZE) * FXT_WORD_BYTES;
    uint64_t thread = fxt_field_get(header, FXT_F_EVENT_THREAD);
    size_t fixed = thread ? 16 : 32;
    if (fxt_field_get(header, FXT_F_RECORD_TYPE) != FXT_RECORD_EVENT || size < fixed ||
        size > (size_t)(scope->limit - record) ||
        (thread && !fxl_find_thread(scope->provider, thread))) {
        return NULL;
    }
    const uint8_t *end = record + size;
    const uint8_t *name =
        skip_string(scope, record + fixed, end, fxt_field_get(header, FXT_F_EVENT_CATEGORY));
    const uint8_t *at =
        name ? skip_string(scope, name, end, fxt_field_get(header, FXT_F_EVENT_NAME)) : NULL;
    unsigned types = 0;
    for (uint64_t left = fxt_field_get(header, FXT_F_EVENT_ARGUMENT_COUNT); at && left; left--) {
        at = skip_argument(scope, at, end, &types, big_endian);
    }
    if (!at) {
        return NULL;
    }
    unsigned type = (unsigned)fxt_field_get(header, FXT_F_EVENT_TYPE);
    uint64_t value = fxl_load(end - FXT_WORD_BYTES, big_endian);
    if (end - at != (fxt_event_has_data_word(type) ? FXT_WORD_BYTES : 0)) {
        bool scope_word = type == FXT_EVENT_INSTANT && end - at == FXT_WORD_BYTES &&
                          value <= FXT_MAX_INSTANT_SCOPE;
        return scope_word && !scope->notes ? end : NULL;
    }
    if (type <= FXT_EVENT_COUNTER || type > FXT_EVENT_FLOW_END) {
        return type == FXT_EVENT_INSTANT || (type == FXT_EVENT_COUNTER && (types & numeric)) ? end
                                                                                             : NULL;
    }
    if (type == FXT_EVENT_DURATION_COMPLETE &&
        (value < fxl_load(record + 8, big_endian) || value > scope->last_safe_tick ||
         may_report_drops(scope, fxt_field_get(header, FXT_F_EVENT_NAME), name))) {
        return NULL;
    }
    feed_timeline(scope, record, header, name, value, big_endian);
    return end;
}

/* A begin or an end of two words, on a thread seen before, that needs no more than a push or pop.
 */
ALWAYS_INLINE bool accept_bare_duration(const struct scope *scope, const uint8_t *record,
                                        uint64_t header, uint64_t time) {
    const uint64_t end_bit =
        fxt_field_put(FXT_F_EVENT_TYPE, FXT_EVENT_DURATION_BEGIN ^ FXT_EVENT_DURATION_END);
    const uint64_t free_bits = end_bit | fxl_field_mask(FXT_F_EVENT_THREAD) |
                               fxt_field_put(FXT_F_EVENT_CATEGORY, FXT_MAX_STRING_INDEX) |
                               fxt_field_put(FXT_F_EVENT_NAME, FXT_MAX_STRING_INDEX);
    const uint64_t pattern = fxt_field_put(FXT_F_RECORD_TYPE, FXT_RECORD_EVENT) |
                             fxt_field_put(FXT_F_RECORD_SIZE, 2) |
                             fxt_field_put(FXT_F_EVENT_TYPE, FXT_EVENT_DURATION_BEGIN);
    if ((header & ~free_bits) != pattern) {
        return false;
    }
    uint64_t name = fxt_field_get(header, FXT_F_EVENT_NAME);
    struct fxl_track *track = scope->timeline->by_index[fxt_field_get(header, FXT_F_EVENT_THREAD)];
    if (!track || !is_defined(scope, name) ||
        !is_defined(scope, fxt_field_get(header, FXT_F_EVENT_CATEGORY))) {
        return false;
    }
    if (header & end_bit) {
        return fxl_timeline_try_end(scope->timeline, track, time);
    }
    return fxl_timeline_try_begin(
        scope->timeline, track, time,
        (struct fxl_origin){scope->offset + (uint64_t)(record - scope->first),
                            scope->provider_label | (fxl_label)name});
}

ALWAYS_INLINE struct fxl_accepted accept_all(const struct scope *scope, bool big_endian) {
    const uint8_t *at = scope->first;
    const uint8_t *last = at;
    uint64_t records = 0;
    while (scope->limit - at >= 16) {
        uint64_t header = fxl_load(at, big_endian);
        uint64_t time = fxl_load(at + 8, big_endian);
        if (time > scope->last_safe_tick) {
            break;
        }
        const uint8_t *next = accept_bare_duration(scope, at, header, time)
                                  ? at + 16
                                  : accept_event(scope, at, header, big_endian);
        if (!next) {
            break;
        }
        last = at;
        at = next;
        records++;
    }
    return (struct fxl_accepted){(size_t)(at - scope->first), records,
                                 (size_t)(last - scope->first)};
}

struct fxl_accepted fxl_accept(struct fxl_timeline *timeline,
                               const struct fxl_accept_input *input) {
    const struct fxl_provider *provider = timeline->tables->current;
    if (!provider->timed) {
        return (struct fxl_accepted){0}; /* its first timed record has rules of its own */
    }
    const struct scope scope = {timeline,
                                provider,
                                provider->strings,
                                input->bytes,
                                input->bytes + input->length,
                                input->offset,
                                provider->last_safe_tick,
                                fxl_provider_label(provider),
                                input->notes};
    return input->big_endian ? accept_all(&scope, true) : accept_all(&scope, false);
}
