/* Tight loops for runs of events that need few of the accept path's checks. */
#ifndef FXL_FXT_ACCEPT_RUNS_H
#define FXL_FXT_ACCEPT_RUNS_H

#include "fxt/accept/meaning.h"

/* A begin or an end of two words. */
ACCEPT_INLINE bool is_bare_duration(uint64_t header) {
    const uint64_t fixed_bits =
        FXL_GROUP_BITS(RECORD) | fxl_field_mask(FXT_F_EVENT_ARGUMENT_COUNT) |
        (fxl_field_mask(FXT_F_EVENT_TYPE) ^
         fxt_field_put(FXT_F_EVENT_TYPE, FXT_EVENT_DURATION_BEGIN ^ FXT_EVENT_DURATION_END));
    const uint64_t begin = fxt_field_put(FXT_F_RECORD_TYPE, FXT_RECORD_EVENT) |
                           fxt_field_put(FXT_F_RECORD_SIZE, 2) |
                           fxt_field_put(FXT_F_EVENT_TYPE, FXT_EVENT_DURATION_BEGIN);
    return ((header - begin) & fixed_bits) == 0;
}

ACCEPT_INLINE unsigned duration_type(const uint8_t *event) {
    return FXT_EVENT_DURATION_BEGIN + (fxt_field_get(word_at(event), FXT_F_EVENT_TYPE) & 1);
}

/* The track of a clean, bare duration whose thread and strings were seen before; or NULL. */
ACCEPT_INLINE struct fxl_track *bare_duration_track(const struct fxl_acceptor *acceptor,
                                                    const struct fxl_timeline *timeline,
                                                    const uint8_t *event) {
    return FXL_LIKELY(is_bare_duration(word_at(event)) &&
                      time_of(event) <= acceptor->last_safe_tick &&
                      acceptor->known[field_at(event, FXT_F_EVENT_NAME)] &&
                      acceptor->known[field_at(event, FXT_F_EVENT_CATEGORY)])
               ? timeline->by_index[field_at(event, FXT_F_EVENT_THREAD)]
               : NULL;
}

ACCEPT_INLINE struct fxl_origin indexed_origin(const struct fxl_acceptor *acceptor,
                                               const uint8_t *event) {
    return origin_of(acceptor, event, field_at(event, FXT_F_EVENT_NAME));
}

ACCEPT_INLINE bool try_bare_step(struct fxl_acceptor *acceptor, struct fxl_timeline *timeline,
                                 const uint8_t *event, uint64_t now, struct fxl_span **to_fill) {
    struct fxl_track *track = bare_duration_track(acceptor, timeline, event);
    return FXL_LIKELY(track && time_of(event) >= now &&
                      fxl_try_step(track, duration_type(event), to_fill));
}

/* Each span is filled in one event late. A processor holds back the load of a track's depth until
 * it knows where all earlier stores go, and this store goes where the last such load said. */
ACCEPT_CALLED const uint8_t *judge_bare_durations(struct fxl_acceptor *acceptor,
                                                  struct fxl_timeline *timeline, const uint8_t *at,
                                                  const uint8_t *last) {
    struct fxl_span *span = NULL;
    if (at > last || !try_bare_step(acceptor, timeline, at, timeline->order.now, &span)) {
        return at;
    }
    for (bool more = true; more; at += BARE_EVENT_BYTES) {
        struct fxl_span *unfilled = span;
        uint64_t now = time_of(at);
        more = at + BARE_EVENT_BYTES <= last &&
               try_bare_step(acceptor, timeline, at + BARE_EVENT_BYTES, now, &span);
        fxl_fill_span(unfilled, now, indexed_origin(acceptor, at));
    }
    timeline->order.now = time_of(at - BARE_EVENT_BYTES);
    return at;
}

ACCEPT_INLINE bool try_collect(struct fxl_acceptor *acceptor, struct fxl_timeline *timeline,
                               struct fxl_track *track, unsigned type, struct event event) {
    return fxl_try_collect(&timeline->order.kept,
                           fxl_mark_of(track, type, time_of(event.start), data_of(event),
                                       indexed_origin(acceptor, event.start)));
}

/* Returns the end of the bare durations at `at`. */
ACCEPT_CALLED const uint8_t *skip_bare_durations(struct fxl_acceptor *acceptor,
                                                 struct fxl_timeline *timeline, const uint8_t *at) {
    const uint8_t *first = at;
    const uint8_t *last = acceptor->end - BARE_EVENT_BYTES;
    if (timeline->route == ROUTE_JUDGE) {
        at = judge_bare_durations(acceptor, timeline, at, last);
    } else if (timeline->route == ROUTE_IGNORE) {
        while (at <= last && bare_duration_track(acceptor, timeline, at)) {
            at += BARE_EVENT_BYTES;
        }
    } else if (timeline->route == ROUTE_COLLECT) {
        for (; at <= last; at += BARE_EVENT_BYTES) {
            struct fxl_track *track = bare_duration_track(acceptor, timeline, at);
            if (!track || !try_collect(acceptor, timeline, track, duration_type(at),
                                       (struct event){at, NULL, at + BARE_EVENT_BYTES})) {
                break;
            }
        }
    }
    if (at != first) {
        acceptor->records += (size_t)(at - first) / BARE_EVENT_BYTES;
        acceptor->last = at - BARE_EVENT_BYTES;
    }
    return at;
}

/* Collects indexed events that the first pass found clean. It checks only what keeps it inside
 * the input and the tables, since a file can change between the passes. */
ACCEPT_CALLED const uint8_t *collect_clean_events(struct fxl_acceptor *acceptor,
                                                  struct fxl_timeline *timeline,
                                                  const uint8_t *at) {
    const uint8_t *last = acceptor->last;
    uint64_t records = 0;
    for (size_t left = (size_t)(acceptor->end - at);; records++) {
        uint64_t header = word_at(at);
        size_t size = (size_t)fxt_field_get(header, FXT_F_RECORD_SIZE) * FXT_WORD_BYTES;
        unsigned type = (unsigned)fxt_field_get(header, FXT_F_EVENT_TYPE);
        struct fxl_track *track = timeline->by_index[field_at(at, FXT_F_EVENT_THREAD)];
        if (fxt_field_get(header, FXT_F_RECORD_TYPE) != FXT_RECORD_EVENT ||
            size < BARE_EVENT_BYTES || size > left || type < FXT_EVENT_DURATION_BEGIN ||
            type > FXT_EVENT_FLOW_END || !track ||
            field_at(at, FXT_F_EVENT_NAME) >= FXT_INLINE_STRING ||
            !try_collect(acceptor, timeline, track, type, (struct event){at, NULL, at + size})) {
            break;
        }
        last = at;
        at += size;
        left -= size;
    }
    acceptor->last = last;
    acceptor->records += records;
    return at;
}

#endif
