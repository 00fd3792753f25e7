/* Two cheap ways to write events. Both refuse what fxtwriter_write refuses.
 *
 * `data` is the end time of a complete event, or the id of a counter, async or flow event.
 * Members whose names end in an underscore are the writer's own. */
#ifndef FXTWRITER_EVENTS_H
#define FXTWRITER_EVENTS_H

#include <string.h>

#include <fxtwriter/writer.h>

#ifdef __cplusplus
extern "C" {
#endif

union fxtwriter_data {
    int64_t int_value;   /* int32, int64 */
    uint64_t uint_value; /* uint32, uint64, pointer, koid; bool, as 0 or 1 */
    double double_value;
    const char *text; /* string, terminated */
};

/* A name, a thread or an argument remembers its index, and looks it up again whenever the writer,
 * the trace, the provider or the tables have changed. To change one, assign the whole of it from
 * its macro. Its text is terminated or NULL, and must stay as it is until then. */
struct fxtwriter_name {
    const char *text_;
    uint64_t stamp_;
    uint64_t bits_;
};

struct fxtwriter_thread {
    uint64_t pid_;
    uint64_t tid_;
    uint64_t stamp_;
    uint64_t bits_;
};

struct fxtwriter_argument {
    union fxtwriter_data as;
    const char *name_;
    uint8_t type_;
    uint64_t wide_stamp_;
    uint64_t narrow_stamp_;
    uint64_t header_;
    int64_t min_;
    int64_t max_;
};

/* clang-format off */
#define FXTWRITER_NAME(text) {(text), 0, 0}
#define FXTWRITER_THREAD(pid, tid) {(pid), (tid), 0, 0}
/* Any enum fxt_argument_type except blob. The value goes into `as`. */
#define FXTWRITER_ARGUMENT(type, name) {{0}, (name), (type), 0, 0, 0, 0, 0}
/* clang-format on */

struct fxtwriter_event {
    uint8_t type; /* enum fxt_event_type */
    struct fxtwriter_thread thread;
    struct fxtwriter_name category;
    struct fxtwriter_name name;
    struct fxtwriter_argument *arguments;
    size_t argument_count;
};

/* The checked call: needs no preparation, and any member may change between calls. */
enum fxtwriter_status fxtwriter_write_event(struct fxtwriter *writer, struct fxtwriter_event *event,
                                            uint64_t timestamp, uint64_t data);

enum {
    FXTWRITER_MAX_PREPARED_WORDS = 48
};

struct fxtwriter_value {
    uint8_t type; /* enum fxt_argument_type */
    union fxtwriter_data as;
};

/* An event that lacks only its times and values. It points to nothing, and may be copied. */
struct fxtwriter_prepared {
    uint64_t stamp_;
    uint64_t words_[FXTWRITER_MAX_PREPARED_WORDS];
    uint64_t owner_;
    uint64_t meaning_;
    uint64_t history_;
    uint8_t arguments_at_[FXT_MAX_ARGUMENTS];
    bool plain_;
};

/* Checks an event record and writes the definitions that it needs, but not the event.
 * After a refusal, `prepared` is stale. */
enum fxtwriter_status fxtwriter_prepare(struct fxtwriter *writer,
                                        struct fxtwriter_prepared *prepared,
                                        const struct fxt_record *event);

/* What fxtwriter_emit is made of. The writer starts with this state. */
struct fxtwriter_hot_ {
    uint8_t *cursor;
    uint8_t *end;
    uint64_t stamp;
    uint64_t max_ticks;
};

enum fxtwriter_status fxtwriter_emit_slowly_(struct fxtwriter *writer,
                                             struct fxtwriter_prepared *prepared, unsigned type,
                                             uint64_t timestamp, uint64_t data,
                                             const struct fxtwriter_value *values, size_t count);

#if defined(__GNUC__)
#define FXTWRITER_INLINE_ static inline __attribute__((always_inline))
#define FXTWRITER_RARELY_(condition) __builtin_expect(!!(condition), 0)
#else
#define FXTWRITER_INLINE_ static inline
#define FXTWRITER_RARELY_(condition) (condition)
#endif

#if defined(__GNUC__) && __GNUC__ >= 8
#define FXTWRITER_UNROLL_ _Pragma("GCC unroll 15")
#else
#define FXTWRITER_UNROLL_
#endif

/* A wide value has a word of its own, and a narrow one lies in the argument's header. */
FXTWRITER_INLINE_ bool fxtwriter_is_wide_(unsigned type) {
    return (type >= FXT_ARG_INT64 && type <= FXT_ARG_DOUBLE) || type == FXT_ARG_POINTER ||
           type == FXT_ARG_KOID;
}

FXTWRITER_INLINE_ bool fxtwriter_fits_(unsigned type, union fxtwriter_data value) {
    return type == FXT_ARG_INT32 ? value.int_value >= INT32_MIN && value.int_value <= INT32_MAX
                                 : type != FXT_ARG_UINT32 || value.uint_value <= UINT32_MAX;
}

FXTWRITER_INLINE_ uint64_t fxtwriter_narrow_bits_(unsigned type, union fxtwriter_data value) {
    if (type == FXT_ARG_INT32 || type == FXT_ARG_UINT32) {
        return fxt_field_put(FXT_F_ARG_VALUE, value.uint_value);
    }
    return type == FXT_ARG_BOOL ? fxt_field_put(FXT_F_ARG_BOOL, value.uint_value != 0) : 0;
}

/* What the call's constants tell. The shape is folded into the stamp, so that one comparison checks
 * all the types too. */
struct fxtwriter_layout_ {
    uint64_t shape;
    size_t words;
    bool sound;
};

FXTWRITER_INLINE_ struct fxtwriter_layout_
fxtwriter_lay_out_(unsigned type, const struct fxtwriter_value *values, size_t count) {
    struct fxtwriter_layout_ layout = {0, fxt_event_has_data_word(type) ? 3U : 2U, false};
    if (type > FXT_EVENT_FLOW_END || count > (values ? FXT_MAX_ARGUMENTS : 0)) {
        return layout;
    }
    layout.sound = true;
    FXTWRITER_UNROLL_
    for (size_t i = 0; i < count; i++) {
        layout.shape = layout.shape * (FXT_ARG_BLOB + 1) + values[i].type;
        layout.words += fxtwriter_is_wide_(values[i].type) ? 2 : 1;
        layout.sound = layout.sound && values[i].type <= FXT_ARG_BLOB &&
                       fxtwriter_fits_(values[i].type, values[i].as);
    }
    layout.shape = layout.shape << 8 | (type ^ FXT_EVENT_DURATION_COMPLETE) << 4 | count;
    return layout;
}

FXTWRITER_INLINE_ void fxtwriter_store_(uint8_t *event, size_t at, uint64_t word) {
    memcpy(event + at * FXT_WORD_BYTES, &word, FXT_WORD_BYTES);
}

/* The inline path. `type`, `count` and each value's type repeat what was prepared; make them
 * constants. A null, string or blob argument keeps the value that it was prepared with. It makes no
 * call while there is room and nothing in the event is inline. */
FXTWRITER_INLINE_ enum fxtwriter_status
fxtwriter_emit(struct fxtwriter *writer, struct fxtwriter_prepared *prepared,
               enum fxt_event_type type, uint64_t timestamp, uint64_t data,
               const struct fxtwriter_value *values, size_t count) {
    struct fxtwriter_hot_ *hot = (struct fxtwriter_hot_ *)(void *)writer;
    struct fxtwriter_layout_ layout = fxtwriter_lay_out_(type, values, count);
    uint64_t last = type == FXT_EVENT_DURATION_COMPLETE ? data : timestamp;
    uint8_t *event = hot->cursor;
    if (FXTWRITER_RARELY_(!layout.sound || prepared->stamp_ != (hot->stamp ^ layout.shape) ||
                          (uintptr_t)event + layout.words * FXT_WORD_BYTES > (uintptr_t)hot->end ||
                          last < timestamp || last > hot->max_ticks)) {
        /* Only a copy escapes, so that the caller's values can stay in registers. */
        struct fxtwriter_value copy[FXT_MAX_ARGUMENTS];
        size_t copied = values && count <= FXT_MAX_ARGUMENTS ? count : 0;
        FXTWRITER_UNROLL_
        for (size_t i = 0; i < copied; i++) {
            copy[i].type = values[i].type;
            copy[i].as = values[i].as;
        }
        return fxtwriter_emit_slowly_(writer, prepared, type, timestamp, data, copied ? copy : NULL,
                                      count);
    }
    hot->cursor = event + layout.words * FXT_WORD_BYTES;
    fxtwriter_store_(event, 1, timestamp);
    fxtwriter_store_(event, 0, prepared->words_[0]);
    size_t at = 2;
    FXTWRITER_UNROLL_
    for (size_t i = 0; i < count; i++) {
        fxtwriter_store_(
            event, at, prepared->words_[at] | fxtwriter_narrow_bits_(values[i].type, values[i].as));
        at++;
        if (fxtwriter_is_wide_(values[i].type)) {
            fxtwriter_store_(event, at++, values[i].as.uint_value);
        }
    }
    if (fxt_event_has_data_word(type)) {
        fxtwriter_store_(event, at, data);
    }
    return FXTWRITER_OK;
}

#ifdef __cplusplus
}
#endif

#endif
