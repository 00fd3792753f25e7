/* Puts records into the shared buffer, where a header is stored after the rest of its record. */
#ifndef FXP_ENCODE_H
#define FXP_ENCODE_H

#include "binding/counter.h"
#include "core/utf8.h"
#include "format/padded.h"
#include "format/records.h"
#include "fxttrace/trace.h"
#include "trace/threads.h"

/* Events are put together in place, since a call of the encoder would cost several times as much.
 */
static inline uint64_t fxp_event_header(uint64_t words, uint64_t type, size_t count) {
    return fxt_field_put(FXT_F_RECORD_TYPE, FXT_RECORD_EVENT) |
           fxt_field_put(FXT_F_RECORD_SIZE, words) | fxt_field_put(FXT_F_EVENT_TYPE, type) |
           fxt_field_put(FXT_F_EVENT_ARGUMENT_COUNT, count);
}

static inline bool fxp_has_value_word(uint64_t type) {
    const uint64_t wide_types = 1 << FXT_ARG_INT64 | 1 << FXT_ARG_UINT64 | 1 << FXT_ARG_DOUBLE |
                                1 << FXT_ARG_POINTER | 1 << FXT_ARG_KOID;
    return (wide_types >> type & 1) != 0;
}

static inline const char *fxp_text_of(const struct fxttrace_argument_ *argument) {
    return (const char *)(uintptr_t)argument->bits; /* NOLINT(performance-no-int-to-ptr) */
}

static inline bool fxp_uses_counter(void) {
    return LOAD(fxp_runtime.clock.ticks_per_second) != 0;
}

/* Without the offset, which is added when the event is written. */
static FXL_ALWAYS_INLINE uint64_t fxp_read_clock(bool uses_counter) {
    return FXL_LIKELY(uses_counter) ? fxb_counter() : fxb_monotonic();
}

/* Stores the time, and the last word if the type has one. `data` is an id, or the start of a
 * duration. An id joins events of several threads, so its time must not precede its cause. */
static FXL_ALWAYS_INLINE void fxp_put_times(uint64_t *record, uint64_t *end, uint64_t type,
                                            uint64_t data, bool uses_counter) {
    if (type == FXT_EVENT_DURATION_COMPLETE) {
        uint64_t now = fxp_read_clock(uses_counter);
        uint64_t offset = fxp_runtime.clock.offset;
        /* A start in the future was read in an earlier trace, from another clock. */
        record[1] = (data < now ? data : now) + offset;
        end[-1] = now + offset;
        return;
    }
    if (type == FXT_EVENT_COUNTER || type > FXT_EVENT_DURATION_COMPLETE) {
        end[-1] = data;
        fxb_await_earlier_loads();
    }
    record[1] = fxp_read_clock(uses_counter) + fxp_runtime.clock.offset;
}

/* fxl_replace_bad_utf8, out of line. */
void fxp_mend_text(void *text, size_t length);

/* Writes padded text that is not empty, with its bad UTF-8 replaced. Returns the word after it. */
static FXL_ALWAYS_INLINE uint64_t *fxp_put_text(uint64_t *at, const char *text, size_t length) {
    if (FXL_UNLIKELY(!fxl_copy_padded((uint8_t *)at, text, length))) {
        fxp_mend_text(at, length);
    }
    return at + fxl_padded_size(length) / FXT_WORD_BYTES;
}

/* Copies what fits with a NUL, and cuts between characters. */
void fxp_copy_cut(char *room, size_t size, const char *text);

/* Both take a record that fits the format. fxp_put_body leaves the first word of `place` alone, and
 * returns the header that belongs there. */
uint64_t fxp_words_of(const struct fxt_record *record);
uint64_t fxp_put_body(uint64_t *place, const struct fxt_record *record);

#endif
