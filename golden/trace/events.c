/* What the macros call, and the fast path: any event whose site, thread and chunk are all ready. It
 * is compiled several times, since loops and saved registers are much of its cost. */
#include <string.h>

#include "trace/encode.h"
#include "trace/general.h"
#include "trace/service.h"

/* Whether the thread has been introduced, and its chunk has room for the event, an inline thread
 * and the next filler. The low 16 bits of a filler and of a header are a size and then a type. */
static FXL_ALWAYS_INLINE bool is_ready_for(const struct fxp_slot *slot, uint64_t header) {
    return FXL_LIKELY((uint16_t)slot->chunk.filler >=
                      (uint16_t)(header + fxt_field_put(FXT_F_RECORD_SIZE, 4))) &&
           (FXL_LIKELY(slot->header_mask) || slot->is_introduced);
}

/* Puts the thread into the site's header, or inline. Returns where the record goes on. */
static FXL_ALWAYS_INLINE uint64_t *put_thread(const struct fxp_slot *slot, uint64_t *header) {
    uint64_t *at = slot->chunk.tail + 2;
    if (FXL_LIKELY(slot->header_mask)) {
        *header &= slot->header_mask;
        return at;
    }
    *header += fxt_field_put(FXT_F_RECORD_SIZE, 2) -
               fxt_field_put(FXT_F_EVENT_THREAD, FXT_MAX_THREAD_INDEX);
    at[0] = fxp_runtime.pid;
    at[1] = slot->tid;
    return at + 2;
}

static FXL_ALWAYS_INLINE uint64_t *
put_number(uint64_t *at, const struct fxttrace_argument_ *argument, uint64_t name) {
    uint64_t header = fxt_field_put(FXT_F_ARG_NAME, name) + argument->type;
    if (fxp_has_value_word(argument->type)) {
        at[0] = header + fxt_field_put(FXT_F_ARG_SIZE, 2);
        at[1] = argument->bits;
        return at + 2;
    }
    at[0] =
        header + fxt_field_put(FXT_F_ARG_SIZE, 1) + fxt_field_put(FXT_F_ARG_VALUE, argument->bits);
    return at + 1;
}

static FXL_NEVER_INLINE void leave_to_general(struct fxttrace_site_ *site, uint64_t data,
                                              const struct fxttrace_argument_ *arguments,
                                              size_t count, const char *name) {
    fxp_unpin(fxp_own_slot);
    fxp_emit_in_general(site, data, arguments, count, name);
}

/* Writes a text at `*at`, and adds its words to the size in the header. Returns its length, or
 * SIZE_MAX if the chunk is too short. */
static FXL_ALWAYS_INLINE size_t put_text(uint64_t **at, uint64_t *header, const char *text) {
    size_t length = strnlen(text, FXT_MAX_STRING_BYTES);
    if (FXL_UNLIKELY(length == 0)) {
        return 0;
    }
    uint64_t more =
        fxl_padded_size(length) * (fxt_field_put(FXT_F_RECORD_SIZE, 1) / FXT_WORD_BYTES);
    if (FXL_UNLIKELY((uint16_t)fxp_own_slot->chunk.filler <
                     (uint16_t)*header + more + fxt_field_put(FXT_F_RECORD_SIZE, 1))) {
        return SIZE_MAX;
    }
    *header += more;
    *at = fxp_put_text(*at, text, length);
    return length;
}

/* Takes a pin on the present epoch, and ends it. The record is put together under the filler, so
 * nothing needs undoing if a text turns out too long for the chunk. */
static FXL_ALWAYS_INLINE void emit_text(struct fxttrace_site_ *site, uint64_t data,
                                        const struct fxttrace_argument_ *arguments, size_t count,
                                        const char *name) {
    uint64_t header = LOAD(site->state);
    if (FXL_UNLIKELY(!(header & (FXP_SITE_FAST | FXP_SITE_FAST_WITH_TEXT)) ||
                     !is_ready_for(fxp_own_slot, header))) {
        leave_to_general(site, data, arguments, count, name);
        return;
    }
    header = (header & ~(uint64_t)FXP_SITE_KIND_BITS) | FXT_RECORD_EVENT;
    uint64_t *at = put_thread(fxp_own_slot, &header);
    size_t length = name ? put_text(&at, &header, name) : 0;
    header += fxt_field_put(FXT_F_EVENT_NAME, fxl_inline_ref(length));
    const uint16_t *names = fxp_cached_layout(site)->references + FXP_FIRST_ARGUMENT;
    for (size_t i = 0; i < count && length != SIZE_MAX; i++) {
        if (arguments[i].type != FXT_ARG_STRING) {
            at = put_number(at, &arguments[i], names[i]);
            continue;
        }
        uint64_t *start = at++;
        length = put_text(&at, &header, fxp_text_of(&arguments[i]));
        *start = FXT_ARG_STRING + fxt_field_put(FXT_F_ARG_SIZE, (uint64_t)(at - start)) +
                 fxt_field_put(FXT_F_ARG_NAME, names[i]) +
                 fxt_field_put(FXT_F_ARG_STRING, fxl_inline_ref(length));
    }
    if (FXL_UNLIKELY(length == SIZE_MAX)) {
        leave_to_general(site, data, arguments, count, name);
        return;
    }
    struct fxp_chunk *chunk = &fxp_own_slot->chunk;
    uint64_t *record = fxp_chunk_split_for(chunk, header);
    fxp_put_times(record, chunk->tail, site->type, data, fxp_uses_counter());
    fxp_commit(record, header);
    fxp_unpin(fxp_own_slot);
}

static FXL_NEVER_INLINE void emit_with_text(struct fxttrace_site_ *site, uint64_t data,
                                            const struct fxttrace_argument_ *arguments,
                                            size_t count) {
    emit_text(site, data, arguments, count, NULL);
}

/* Returns whether it has pinned the present epoch, which is the chunk's. */
static FXL_ALWAYS_INLINE bool pin_chunk(struct fxp_slot *slot) {
    uint64_t held = fxp_pin_again(slot);
    if (FXL_LIKELY(LOAD(fxp_runtime.epoch) == held)) {
        return true;
    }
    PUBLISH(slot->state, held);
    return false;
}

static FXL_ALWAYS_INLINE void emit(struct fxttrace_site_ *site, uint64_t data,
                                   const struct fxttrace_argument_ *arguments, size_t count) {
    struct fxp_slot *slot = fxp_own_slot;
    if (!pin_chunk(slot)) {
        fxp_emit_in_general(site, data, arguments, count, NULL);
        return;
    }
    uint64_t header = LOAD(site->state);
    if (FXL_UNLIKELY(!(header & FXP_SITE_FAST)) || !is_ready_for(slot, header)) {
        emit_with_text(site, data, arguments, count);
        return;
    }
    uint64_t *at = put_thread(slot, &header);
    uint64_t *record = fxp_chunk_split_for(&slot->chunk, header);
    fxp_put_times(record, slot->chunk.tail, site->type, data, true);
    const uint16_t *names = fxp_cached_layout(site)->references + FXP_FIRST_ARGUMENT;
    if (__builtin_constant_p(count)) {
#pragma GCC unroll 3
        for (size_t i = 0; i < count; i++) {
            at = put_number(at, &arguments[i], names[i]);
        }
    } else {
        for (; count != 0; count--) {
            at = put_number(at, arguments++, *names++);
        }
    }
    fxp_commit(record, header);
    fxp_unpin(slot);
}

#define FOR_COUNT(name, known_count)                                                              \
    static FXL_NEVER_INLINE void name(struct fxttrace_site_ *site, uint64_t data,                 \
                                      const struct fxttrace_argument_ *arguments, size_t count) { \
        (void)count;                                                                              \
        emit(site, data, arguments, known_count);                                                 \
    }
FOR_COUNT(emit_one, 1)
FOR_COUNT(emit_two, 2)
FOR_COUNT(emit_three, 3)
FOR_COUNT(emit_any, count)

/* For an event without arguments, on a thread with an index. */
static FXL_ALWAYS_INLINE bool emit_bare(const struct fxttrace_site_ *site, uint64_t data,
                                        bool is_duration) {
    struct fxp_slot *slot = fxp_own_slot;
    uint64_t held = fxp_pin_again(slot);
    bool is_ready = LOAD(fxp_runtime.epoch) == held;
    uint64_t header = is_ready ? LOAD(site->state) & slot->header_mask : 0;
    is_ready = (header & FXP_SITE_FAST) != 0 &&
               (uint16_t)slot->chunk.filler >= fxt_field_put(FXT_F_RECORD_SIZE, 4);
    if (FXL_LIKELY(is_ready)) {
        uint64_t words = is_duration ? 3 : fxt_field_get(header, FXT_F_RECORD_SIZE);
        uint64_t *record = fxp_chunk_split(&slot->chunk, words);
        if (is_duration) {
            record[2] = fxb_counter() + fxp_runtime.clock.offset;
            record[1] = data + fxp_runtime.clock.offset;
        } else {
            if (words == 3) {
                record[2] = data;
                fxb_await_earlier_loads();
            }
            record[1] = fxb_counter() + fxp_runtime.clock.offset;
        }
        fxp_commit(record, header);
    }
    PUBLISH(slot->state, held);
    return is_ready;
}

static FXL_NEVER_INLINE uint64_t begin_in_general(struct fxttrace_site_ *site) {
    return fxp_is_defined(site) || fxttrace_is_on_(site) ? fxp_read_clock(fxp_uses_counter()) : 0;
}

uint64_t fxttrace_begin_(struct fxttrace_site_ *site) {
    return (LOAD(site->state) & FXP_SITE_FAST) != 0 ? fxb_counter() : begin_in_general(site);
}

void fxttrace_end_(struct fxttrace_site_ *site, uint64_t start) {
    if (!emit_bare(site, start, true)) {
        emit_any(site, start, NULL, 0);
    }
}

static FXL_NEVER_INLINE void emit_none(struct fxttrace_site_ *site, uint64_t data,
                                       const struct fxttrace_argument_ *arguments, size_t count) {
    (void)arguments, (void)count;
    if (!emit_bare(site, data, false)) {
        emit_any(site, data, NULL, 0);
    }
}

void fxttrace_emit_(struct fxttrace_site_ *site, uint64_t data,
                    const struct fxttrace_argument_ *arguments, size_t count) {
    static void (*const by_count[FXT_MAX_ARGUMENTS + 1])(
        struct fxttrace_site_ *, uint64_t, const struct fxttrace_argument_ *, size_t) = {
        emit_none, emit_one, emit_two, emit_three, emit_any, emit_any, emit_any, emit_any,
        emit_any,  emit_any, emit_any, emit_any,   emit_any, emit_any, emit_any, emit_any};
    by_count[count](site, data, arguments, count);
}

void fxttrace_emit_named_(struct fxttrace_site_ *site, uint64_t data,
                          const struct fxttrace_argument_ *arguments, size_t count,
                          const char *name) {
    name = name ? name : "";
    if (pin_chunk(fxp_own_slot)) {
        emit_text(site, data, arguments, count, name);
    } else {
        fxp_emit_in_general(site, data, arguments, count, name);
    }
}

const char *fxttrace_copy_name_(char *room, size_t size, const char *name) {
    fxp_copy_cut(room, size, name ? name : "");
    return room;
}

/* Every file that includes the header refers to this function, so a static link takes this file and
 * with it all the others. If a process has two copies of the library, all calls then go to one. */
void fxttrace_unload_(const void *module) {
    fxp_sites_forget(module);
}

__attribute__((constructor(101))) static void connect_at_start(void) {
    fxp_connect();
}
