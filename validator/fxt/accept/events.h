/* The accept path's loop, compiled once for each byte order and once for AVX2.
 *
 * The file that includes this defines ACCEPT_BIG_ENDIAN and ACCEPT_TARGET first, and is_short_ascii
 * after it. */
#ifndef FXL_FXT_ACCEPT_EVENTS_H
#define FXL_FXT_ACCEPT_EVENTS_H

#include "fxt/accept/runs.h"

/* An event's form is the byte of its header that holds its type, below its number of arguments. */
#define FORM(type, arguments) ((arguments) << 4 | (type))

/* `at` is the end of the arguments. Returns where the next unchecked record starts, or NULL. */
ACCEPT_INLINE const uint8_t *finish_event(struct fxl_acceptor *acceptor,
                                          struct fxl_timeline *timeline, unsigned type,
                                          struct event event, const uint8_t *at) {
    if (FXL_UNLIKELY(at + (fxt_event_has_data_word(type) ? FXT_WORD_BYTES : 0) != event.end) &&
        !(type == FXT_EVENT_INSTANT && at + FXT_WORD_BYTES == event.end &&
          word_at(at) <= FXT_MAX_INSTANT_SCOPE && !acceptor->notes)) {
        return NULL;
    }
    if (FXL_UNLIKELY(!accept_meaning(acceptor, timeline, type, event))) {
        return NULL;
    }
    acceptor->records++;
    acceptor->last = event.start;
    return (type == FXT_EVENT_DURATION_BEGIN || type == FXT_EVENT_DURATION_END) &&
                   FXL_UNLIKELY(is_bare_duration(word_at(event.end)))
               ? skip_bare_durations(acceptor, timeline, event.end)
               : event.end;
}

/* Neither the type nor the number of arguments can be foreseen. One jump on both costs one branch
 * miss, where a loop and then a jump would cost two. */
ACCEPT_INLINE const uint8_t *finish_form(struct fxl_acceptor *acceptor,
                                         struct fxl_timeline *timeline, struct event event) {
    const uint8_t *at = event.arguments;
    size_t form =
        fxl_fields_at(event.start, FXT_F_EVENT_TYPE, FXT_F_EVENT_ARGUMENT_COUNT, ACCEPT_BIG_ENDIAN);
#define WITH_ARGUMENTS(type, count)      \
    case FORM(type, count):              \
        at = argument_end(acceptor, at); \
        FXL_FALLTHROUGH
#define FORMS_OF(type)       \
    WITH_ARGUMENTS(type, 4); \
    WITH_ARGUMENTS(type, 3); \
    WITH_ARGUMENTS(type, 2); \
    WITH_ARGUMENTS(type, 1); \
    case FORM(type, 0):      \
        return finish_event(acceptor, timeline, type, event, at)
    /* NOLINTBEGIN(bugprone-branch-clone): each case falls into the next */
    for (;; form -= FORM(0, 1)) {
        switch (form) {
            FORMS_OF(FXT_EVENT_INSTANT);
            FORMS_OF(FXT_EVENT_COUNTER);
            FORMS_OF(FXT_EVENT_DURATION_BEGIN);
            FORMS_OF(FXT_EVENT_DURATION_END);
            FORMS_OF(FXT_EVENT_DURATION_COMPLETE);
            FORMS_OF(FXT_EVENT_ASYNC_BEGIN);
            FORMS_OF(FXT_EVENT_ASYNC_INSTANT);
            FORMS_OF(FXT_EVENT_ASYNC_END);
            FORMS_OF(FXT_EVENT_FLOW_BEGIN);
            FORMS_OF(FXT_EVENT_FLOW_STEP);
            FORMS_OF(FXT_EVENT_FLOW_END);
        default:
            /* An unassigned type, or more than four arguments. */
            at = form >= FORM(0, 5) ? argument_end(acceptor, at) : refused;
            if (at == refused || at > event.end) {
                return NULL;
            }
        }
    }
    /* NOLINTEND(bugprone-branch-clone) */
#undef FORMS_OF
#undef WITH_ARGUMENTS
}

ACCEPT_INLINE const uint8_t *skip_event(struct fxl_acceptor *acceptor,
                                        struct fxl_timeline *timeline, const uint8_t *start) {
    uint64_t header = word_at(start);
    size_t size = (size_t)fxt_field_get(header, FXT_F_RECORD_SIZE) * FXT_WORD_BYTES;
    if (FXL_UNLIKELY(fxt_field_get(header, FXT_F_RECORD_TYPE) != FXT_RECORD_EVENT ||
                     size > (size_t)(acceptor->end - start) ||
                     time_of(start) > acceptor->last_safe_tick)) {
        return NULL;
    }
    const uint8_t *at = start + BARE_EVENT_BYTES;
    size_t thread = field_at(start, FXT_F_EVENT_THREAD);
    if (thread == 0) {
        at += INLINE_THREAD_BYTES;
    } else if (FXL_UNLIKELY(!timeline->by_index[thread]) &&
               !fxl_find_thread(acceptor->provider, thread)) {
        return NULL;
    }
    acceptor->event_end = start + size;
    return skip_string(acceptor, &at, field_at(start, FXT_F_EVENT_CATEGORY), true) &&
                   skip_string(acceptor, &at, field_at(start, FXT_F_EVENT_NAME), true)
               ? finish_form(acceptor, timeline, (struct event){start, at, start + size})
               : NULL;
}

ACCEPT_INLINE const uint8_t *skip_events(struct fxl_acceptor *acceptor,
                                         struct fxl_timeline *timeline, const uint8_t *at) {
    if (acceptor->all_clean && timeline->route == ROUTE_COLLECT) {
        at = collect_clean_events(acceptor, timeline, at);
    }
    for (const uint8_t *next = at; next; next = skip_event(acceptor, timeline, at)) {
        at = next;
    }
    return at;
}

#endif
