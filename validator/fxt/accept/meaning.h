/* What the accept path does with an event whose layout is clean. */
#ifndef FXL_FXT_ACCEPT_MEANING_H
#define FXL_FXT_ACCEPT_MEANING_H

#include "fxt/accept/layout.h"
#include "fxt/decode/checks.h"
#include "fxt/timeline/add.h"

enum {
    BARE_EVENT_BYTES = 16,
    INLINE_THREAD_BYTES = 16
};

struct event {
    const uint8_t *start;
    const uint8_t *arguments; /* an inline name ends here */
    const uint8_t *end;
};

ACCEPT_INLINE uint64_t time_of(const uint8_t *event) {
    return word_at(event + FXT_WORD_BYTES);
}

/* The end time or the id, if it has one. */
ACCEPT_INLINE uint64_t data_of(struct event event) {
    return word_at(event.end - FXT_WORD_BYTES);
}

ACCEPT_INLINE struct fxl_origin origin_of(const struct fxl_acceptor *acceptor, const uint8_t *event,
                                          size_t name) {
    return (struct fxl_origin){acceptor->offset_less_address + (uintptr_t)event,
                               acceptor->provider_label | (fxl_label)name};
}

ACCEPT_INLINE bool is_clean_complete(const struct fxl_acceptor *acceptor,
                                     const struct fxl_timeline *timeline, struct event event) {
    if (data_of(event) < time_of(event.start) || data_of(event) > acceptor->last_safe_tick) {
        return false;
    }
    size_t ref = field_at(event.start, FXT_F_EVENT_NAME);
    if (ref >= FXT_INLINE_STRING) {
        size_t length = ref - FXT_INLINE_STRING;
        return !fxl_text_is((const char *)event.arguments - fxl_padded(length), length,
                            FXL_DROP_EVENT_NAME);
    }
    const struct fxl_string_entry *entry = timeline->tables->has_drop_event_name
                                               ? fxl_find_string(acceptor->provider->strings, ref)
                                               : NULL;
    return !entry || !fxl_text_is(entry->text, entry->length, FXL_DROP_EVENT_NAME);
}

ACCEPT_INLINE bool has_number(struct event event) {
    for (const uint8_t *at = event.arguments; at < event.end - FXT_WORD_BYTES;) {
        uint64_t header = word_at(at);
        if (FXL_LIKELY(fxl_is_numeric(fxt_field_get(header, FXT_F_ARG_TYPE)))) {
            return true;
        }
        at += fxt_field_get(header, FXT_F_ARG_SIZE) * FXT_WORD_BYTES;
    }
    return false;
}

ACCEPT_CALLED struct fxl_track *cache_track(struct fxl_timeline *timeline, size_t index) {
    const struct fxl_thread_entry *thread = &timeline->tables->current->threads[index];
    struct fxl_track *track = fxl_timeline_track(timeline, thread->pid, thread->tid);
    timeline->by_index[index] = track;
    return track;
}

ACCEPT_INLINE struct fxl_track *track_of(struct fxl_timeline *timeline, const uint8_t *event) {
    size_t thread = field_at(event, FXT_F_EVENT_THREAD);
    if (thread == 0) {
        const uint8_t *ids = event + BARE_EVENT_BYTES;
        return fxl_timeline_track(timeline, word_at(ids), word_at(ids + FXT_WORD_BYTES));
    }
    return FXL_LIKELY(timeline->by_index[thread]) ? timeline->by_index[thread]
                                                  : cache_track(timeline, thread);
}

/* As fxl_inline_label, but it reads into the slack: masks stand in for branches on the length. */
ACCEPT_CALLED size_t label_of(struct fxl_labels *labels, const uint8_t *text_end, size_t length) {
    const uint8_t *text = text_end - fxl_padded(length);
    struct fxl_inline_name name = {length,
                                   {fxl_load(text, false),
                                    fxl_load(text + 8, false) & -(uint64_t)(length > 8),
                                    fxl_load(text + 16, false) & -(uint64_t)(length > 16)}};
    size_t slot = fxl_label_home(&name);
    return FXL_LIKELY(length && fxl_is_same_name(&labels->slots[slot], &name))
               ? FXT_INLINE_STRING | slot
               : fxl_inline_label(labels, text, length);
}

/* `type` is a constant at each call, which folds the branches on it away. */
ACCEPT_INLINE bool accept_meaning(struct fxl_acceptor *acceptor, struct fxl_timeline *timeline,
                                  unsigned type, struct event event) {
    if (type < FXT_EVENT_DURATION_BEGIN) {
        return type == FXT_EVENT_INSTANT || has_number(event);
    }
    if (type == FXT_EVENT_DURATION_COMPLETE && !is_clean_complete(acceptor, timeline, event)) {
        return false;
    }
    size_t name = field_at(event.start, FXT_F_EVENT_NAME);
    if (name >= FXT_INLINE_STRING) {
        name = label_of(&timeline->labels, event.arguments, name - FXT_INLINE_STRING);
    }
    struct fxl_track *track = fxl_event_needs_track(type) ? track_of(timeline, event.start) : NULL;
    fxl_timeline_add(timeline, track, type, time_of(event.start), data_of(event),
                     origin_of(acceptor, event.start, name));
    return true;
}

#endif
