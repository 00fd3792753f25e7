#include "trace/general.h"

#include <string.h>

#include "core/compiler.h"
#include "trace/definitions.h"
#include "trace/encode.h"
#include "trace/rolling.h"

struct event {
    struct fxttrace_site_ *site;
    uint64_t data;
    const struct fxttrace_argument_ *arguments;
    size_t count;
    const char *name;
    const struct fxp_layout *layout;
    uint16_t name_reference;
    uint16_t text_lengths[FXT_MAX_ARGUMENTS];
};

/* A text is measured only up to a length that is too large for any event. */
static uint64_t measure(struct event *event, const struct fxp_slot *slot) {
    size_t text_bytes = 0;
    event->name_reference = event->layout->references[FXP_NAME];
    if (event->name) {
        size_t length = strnlen(event->name, FXT_MAX_STRING_BYTES);
        event->name_reference = fxl_inline_ref(length);
        text_bytes = fxl_padded_size(length);
    }
    for (size_t i = 0; i < event->count; i++) {
        if (event->arguments[i].type == FXT_ARG_STRING) {
            size_t length = strnlen(fxp_text_of(&event->arguments[i]), FXT_MAX_STRING_BYTES);
            event->text_lengths[i] = (uint16_t)length;
            text_bytes += fxl_padded_size(length);
        }
    }
    return event->layout->words + (slot->index != 0 ? 0U : 2U) + text_bytes / FXT_WORD_BYTES;
}

static uint64_t *put_if_inline(uint64_t *at, uint16_t reference, const char *text) {
    return reference > FXT_INLINE_STRING
               ? fxp_put_text(at, text, (size_t)(reference - FXT_INLINE_STRING))
               : at;
}

static uint64_t *put_argument(uint64_t *start, const struct event *event, size_t i) {
    const struct fxttrace_argument_ *argument = &event->arguments[i];
    uint16_t name = event->layout->references[FXP_FIRST_ARGUMENT + i];
    uint64_t *at = put_if_inline(start + 1, name, argument->name);
    uint64_t value = 0;
    if (argument->type == FXT_ARG_STRING) {
        value = fxl_inline_ref(event->text_lengths[i]);
        at = put_if_inline(at, (uint16_t)value, fxp_text_of(argument));
    } else if (fxp_has_value_word(argument->type)) {
        *at++ = argument->bits;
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
    uint16_t category = event->layout->references[FXP_CATEGORY];
    uint64_t header = fxp_event_header(words, site->type, event->count) |
                      fxt_field_put(FXT_F_EVENT_THREAD, slot->index) |
                      fxt_field_put(FXT_F_EVENT_CATEGORY, category) |
                      fxt_field_put(FXT_F_EVENT_NAME, event->name_reference);
    uint64_t *record = fxp_chunk_take(&slot->chunk, words);
    uint64_t *at = record + 2;
    fxp_put_times(record, record + words, site->type, event->data, fxp_uses_counter());
    if (slot->index == 0) {
        *at++ = fxp_runtime.pid;
        *at++ = slot->tid;
    }
    at = put_if_inline(at, category, site->category);
    at = put_if_inline(at, event->name_reference, event->name ? event->name : site->name);
    for (size_t i = 0; i < event->count; i++) {
        at = put_argument(at, event, i);
    }
    fxp_commit(record, header);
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
static bool try_event(struct fxp_slot *slot, uint64_t epoch, struct event *event,
                      struct fxp_layout *room) {
    event->layout = fxp_site_layout(event->site, event->arguments, event->count, room);
    if (!event->layout) {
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

void fxp_emit_in_general(struct fxttrace_site_ *site, uint64_t data,
                         const struct fxttrace_argument_ *arguments, size_t count,
                         const char *name) {
    struct fxp_slot *slot = fxp_take_slot();
    /* A pin that is held already means that a signal has interrupted this thread's record. */
    if (!slot || (LOAD(slot->state) & FXP_PINNED) != 0) {
        if (fxp_visit()) {
            count_drop();
            fxp_end_visit();
        }
        return;
    }
    struct event event = {
        .site = site, .data = data, .arguments = arguments, .count = count, .name = name};
    struct fxp_layout room;
    for (uint64_t epoch = fxp_pin(slot); epoch != 0; epoch = fxp_pin(slot)) {
        if (try_event(slot, epoch, &event, &room)) {
            fxp_unpin(slot);
            break;
        }
    }
}
