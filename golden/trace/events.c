#include <string.h>

#include "binding/counter.h"
#include "core/compiler.h"
#include "trace/definitions.h"
#include "trace/encode.h"
#include "trace/rolling.h"
#include "trace/service.h"
#include "trace/sites.h"

struct event {
    struct fxttrace_site_ *site;
    uint64_t data; /* an id, or the clock's reading at the start of a duration */
    const struct fxttrace_argument_ *arguments;
    size_t count;
    const uint16_t *references;
    uint16_t text_lengths[FXT_MAX_ARGUMENTS];
};

/* Without the offset, which is added when the event is written. */
static uint64_t read_clock(void) {
    return LOAD(fxp_runtime.clock.ticks_per_second) != 0 ? fxb_counter() : fxb_monotonic();
}

static const char *text_of(const struct fxttrace_argument_ *argument) {
    return (const char *)(uintptr_t)argument->bits; /* NOLINT(performance-no-int-to-ptr) */
}

static size_t inline_bytes(uint16_t reference) {
    return reference > FXT_INLINE_STRING ? (size_t)(reference - FXT_INLINE_STRING) : 0;
}

static bool has_value_word(uint64_t type) {
    enum {
        WIDE_TYPES = 1 << FXT_ARG_INT64 | 1 << FXT_ARG_UINT64 | 1 << FXT_ARG_DOUBLE |
                     1 << FXT_ARG_POINTER | 1 << FXT_ARG_KOID
    };
    return (WIDE_TYPES >> type & 1) != 0;
}

/* A text is measured only up to a length that is too large for any event. */
static uint64_t measure(struct event *event, const struct fxp_slot *slot) {
    const uint16_t *references = event->references;
    uint64_t words = (slot->index != 0 ? 2U : 4U) +
                     (fxt_event_has_data_word((unsigned)event->site->type) ? 1U : 0U) +
                     fxt_words_for(inline_bytes(references[FXP_CATEGORY])) +
                     fxt_words_for(inline_bytes(references[FXP_NAME]));
    for (size_t i = 0; i < event->count; i++) {
        const struct fxttrace_argument_ *argument = &event->arguments[i];
        words += (has_value_word(argument->type) ? 2U : 1U) +
                 fxt_words_for(inline_bytes(references[FXP_FIRST_ARGUMENT + i]));
        event->text_lengths[i] = 0;
        if (argument->type == FXT_ARG_STRING) {
            event->text_lengths[i] = (uint16_t)strnlen(text_of(argument), FXT_MAX_STRING_BYTES);
            words += fxt_words_for(event->text_lengths[i]);
        }
    }
    return words;
}

static uint64_t *put_if_inline(uint64_t *at, uint16_t reference, const char *text) {
    return reference > FXT_INLINE_STRING ? fxp_put_text(at, text, inline_bytes(reference)) : at;
}

static uint64_t *put_argument(uint64_t *start, const struct event *event, size_t i) {
    const struct fxttrace_argument_ *argument = &event->arguments[i];
    uint16_t name = event->references[FXP_FIRST_ARGUMENT + i];
    uint64_t *at = put_if_inline(start + 1, name, argument->name);
    uint64_t value = 0;
    if (has_value_word(argument->type)) {
        *at++ = argument->bits;
    } else if (argument->type == FXT_ARG_STRING) {
        at = fxp_put_text(at, text_of(argument), event->text_lengths[i]);
        value = fxl_inline_ref(event->text_lengths[i]);
    } else {
        value = argument->bits;
    }
    *start = fxt_field_put(FXT_F_ARG_TYPE, argument->type) |
             fxt_field_put(FXT_F_ARG_SIZE, (uint64_t)(at - start)) |
             fxt_field_put(FXT_F_ARG_NAME, name) | fxt_field_put(FXT_F_ARG_VALUE, value);
    return at;
}

static void put_event(struct fxp_slot *slot, const struct event *event, uint64_t words) {
    const struct fxttrace_site_ *site = event->site;
    uint64_t *record = fxp_chunk_take(&slot->chunk, words);
    uint64_t *at = record + 2;
    uint64_t now = read_clock();
    if (slot->index == 0) {
        *at++ = fxp_runtime.pid;
        *at++ = slot->tid;
    }
    at = put_if_inline(at, event->references[FXP_CATEGORY], site->category);
    at = put_if_inline(at, event->references[FXP_NAME], site->name);
    for (size_t i = 0; i < event->count; i++) {
        at = put_argument(at, event, i);
    }
    record[1] = now + fxp_runtime.clock.offset;
    if (site->type == FXT_EVENT_DURATION_COMPLETE) {
        *at = record[1];
        /* A start in the future was read in an earlier trace, from another clock. */
        record[1] -= event->data < now ? now - event->data : 0;
    } else if (fxt_event_has_data_word((unsigned)site->type)) {
        *at = event->data;
    }
    fxp_commit(record, fxp_event_header(words) | fxt_field_put(FXT_F_EVENT_TYPE, site->type) |
                           fxt_field_put(FXT_F_EVENT_ARGUMENT_COUNT, event->count) |
                           fxt_field_put(FXT_F_EVENT_THREAD, slot->index) |
                           fxt_field_put(FXT_F_EVENT_CATEGORY, event->references[FXP_CATEGORY]) |
                           fxt_field_put(FXT_F_EVENT_NAME, event->references[FXP_NAME]));
}

static enum fxp_claim make_room(struct fxp_slot *slot, uint64_t epoch, uint64_t words) {
    return words <= fxp_chunk_room(&slot->chunk) ? FXP_CLAIMED
                                                 : fxp_claim_chunk(slot, epoch, words);
}

/* A name that is not durable is repeated in each half, so that it lasts as long as the events. */
static FXL_COLD void name_among_events(struct fxp_slot *slot, uint64_t epoch) {
    struct fxp_thread_name name;
    fxp_name_thread(slot, &name);
    uint64_t words = fxp_words_of(&name.record);
    if (make_room(slot, epoch, words) == FXP_CLAIMED) {
        uint64_t *record = fxp_chunk_take(&slot->chunk, words);
        fxp_commit(record, fxp_put_body(record, &name.record));
        slot->is_named_in_epoch = true;
    }
}

static void count_drop(void) {
    ADD(fxp_runtime.header->num_records_dropped, 1);
}

/* Returns false if it has to be tried again, in the next epoch. */
static bool try_event(struct fxp_slot *slot, uint64_t epoch, struct event *event, uint16_t *room) {
    event->references = fxp_site_references(event->site, event->arguments, event->count, room);
    if (!event->references) {
        return true;
    }
    if (!slot->is_introduced) {
        fxp_introduce_thread(slot);
    }
    uint64_t words = measure(event, slot);
    enum fxp_claim claim = make_room(slot, epoch, words);
    if (claim == FXP_CLAIMED) {
        put_event(slot, event, words);
        if (!slot->is_named_durably && !slot->is_named_in_epoch) {
            name_among_events(slot, epoch);
        }
    } else if (claim == FXP_NO_ROOM) {
        count_drop();
    }
    return claim != FXP_EPOCH_OVER;
}

static FXL_NEVER_INLINE void emit_in_general(struct fxttrace_site_ *site, uint64_t data,
                                             const struct fxttrace_argument_ *arguments,
                                             size_t count) {
    struct fxp_slot *slot = fxp_take_slot();
    /* A pin that is held already means that a signal has interrupted this thread's record. */
    if (!slot || (LOAD(slot->state) & FXP_PINNED) != 0) {
        if (fxp_visit()) {
            count_drop();
            fxp_end_visit();
        }
        return;
    }
    struct event event = {.site = site, .data = data, .arguments = arguments, .count = count};
    uint16_t room[FXP_MAX_REFERENCES];
    for (uint64_t epoch = fxp_pin(slot); epoch != 0; epoch = fxp_pin(slot)) {
        if (try_event(slot, epoch, &event, room)) {
            fxp_unpin(slot);
            break;
        }
    }
}

/* An event without arguments, when its site, its thread and its chunk are all ready. */
static FXL_ALWAYS_INLINE bool emit_fast(const struct fxttrace_site_ *site, uint64_t data,
                                        bool is_duration) {
    struct fxp_slot *slot = fxp_own_slot;
    uint64_t held = __atomic_load_n(&slot->state, __ATOMIC_RELAXED);
    PUBLISH(slot->state, held | FXP_PINNED);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    bool is_ready = LOAD(fxp_runtime.epoch) == held;
    uint64_t header = is_ready ? LOAD(site->state) & slot->header_mask : 0;
    /* The low 16 bits of a filler are its size and then its type, so one comparison of them tells
     * whether the chunk has room. */
    is_ready = (header & FXP_SITE_FAST) != 0 &&
               (uint16_t)slot->chunk.filler >= fxt_field_put(FXT_F_RECORD_SIZE, 4);
    if (__builtin_expect(is_ready, 1)) {
        uint64_t words = is_duration ? 3 : fxt_field_get(header, FXT_F_RECORD_SIZE);
        uint64_t offset = fxp_runtime.clock.offset;
        uint64_t *record = fxp_chunk_split(&slot->chunk, words);
        uint64_t now = fxb_counter() + offset;
        record[1] = is_duration ? data + offset : now;
        if (words == 3) {
            record[2] = is_duration ? now : data;
        }
        fxp_commit(record, header);
    }
    PUBLISH(slot->state, held);
    return is_ready;
}

static FXL_NEVER_INLINE uint64_t begin_in_general(struct fxttrace_site_ *site) {
    return fxttrace_is_on_(site) ? read_clock() : 0;
}

uint64_t fxttrace_begin_(struct fxttrace_site_ *site) {
    return (LOAD(site->state) & FXP_SITE_FAST) != 0 ? fxb_counter() : begin_in_general(site);
}

void fxttrace_end_(struct fxttrace_site_ *site, uint64_t start) {
    if (!emit_fast(site, start, true)) {
        emit_in_general(site, start, NULL, 0);
    }
}

void fxttrace_emit_(struct fxttrace_site_ *site, uint64_t data,
                    const struct fxttrace_argument_ *arguments, size_t count) {
    if (count != 0 || !emit_fast(site, data, false)) {
        emit_in_general(site, data, arguments, count);
    }
}

/* Every file that includes the header refers to this function, so a static link takes this file and
 * with it all the others. If a process has two copies of the library, all calls then go to one. */
void fxttrace_unload_(const void *module) {
    fxp_sites_forget(module);
}

__attribute__((constructor(101))) static void connect_at_start(void) {
    fxp_connect();
}
