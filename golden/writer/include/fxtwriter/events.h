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

union fxtwriter_value {
    int64_t int_value;   /* int32, int64 */
    uint64_t uint_value; /* uint32, uint64, pointer, koid; bool, as 0 or 1 */
    double double_value;
    const char *text; /* string, terminated */
};

/* A name or a thread remembers its index, and looks it up again whenever the writer, the trace, the
 * provider or the tables have changed. To change one, assign the whole of it from its macro. */
struct fxtwriter_name {
    const char *text; /* terminated; NULL is empty */
    uint64_t stamp_;
    uint64_t bits_;
};

struct fxtwriter_thread {
    uint64_t pid;
    uint64_t tid;
    uint64_t stamp_;
    uint64_t bits_;
};

/* clang-format off */
#define FXTWRITER_NAME(text) {(text), 0, 0}
#define FXTWRITER_THREAD(pid, tid) {(pid), (tid), 0, 0}
/* clang-format on */

struct fxtwriter_argument {
    uint8_t type; /* enum fxt_argument_type, except blob */
    struct fxtwriter_name name;
    union fxtwriter_value as;
};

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
                                             const union fxtwriter_value *values, size_t count);

/* Folded into the stamp, so that one comparison checks the type and the count too. */
static inline uint64_t fxtwriter_shape_(unsigned type, size_t count) {
    return (uint64_t)(type ^ FXT_EVENT_DURATION_COMPLETE) << 4 | count;
}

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

/* The inline path. `type` and `count` repeat what was prepared; make them constants. There is one
 * value for each argument, but a null, string or blob argument stays as it was prepared. It makes
 * no call while there is room, all references are indexed and all arguments have 64 bits. */
FXTWRITER_INLINE_ enum fxtwriter_status
fxtwriter_emit(struct fxtwriter *writer, struct fxtwriter_prepared *prepared,
               enum fxt_event_type type, uint64_t timestamp, uint64_t data,
               const union fxtwriter_value *values, size_t count) {
    struct fxtwriter_hot_ *hot = (struct fxtwriter_hot_ *)(void *)writer;
    size_t words = 2 + 2 * count + (fxt_event_has_data_word(type) ? 1 : 0);
    uint64_t last = type == FXT_EVENT_DURATION_COMPLETE ? data : timestamp;
    uint8_t *at = hot->cursor;
    if (FXTWRITER_RARELY_(count > FXT_MAX_ARGUMENTS || (count && !values) ||
                          prepared->stamp_ != (hot->stamp ^ fxtwriter_shape_(type, count)) ||
                          (uintptr_t)at + words * FXT_WORD_BYTES > (uintptr_t)hot->end ||
                          last < timestamp || last > hot->max_ticks)) {
        /* Only a copy escapes, so that the caller's values can stay in registers. */
        union fxtwriter_value copy[FXT_MAX_ARGUMENTS];
        size_t copied = values && count <= FXT_MAX_ARGUMENTS ? count : 0;
        FXTWRITER_UNROLL_
        for (size_t i = 0; i < copied; i++) {
            copy[i] = values[i];
        }
        return fxtwriter_emit_slowly_(writer, prepared, type, timestamp, data, copied ? copy : NULL,
                                      count);
    }
    hot->cursor = at + words * FXT_WORD_BYTES;
    memcpy(at + FXT_WORD_BYTES, &timestamp, FXT_WORD_BYTES);
    memcpy(at, &prepared->words_[0], FXT_WORD_BYTES);
    FXTWRITER_UNROLL_
    for (size_t i = 0; i < count; i++) {
        uint64_t value = values[i].uint_value;
        memcpy(at + (2 + 2 * i) * FXT_WORD_BYTES, &prepared->words_[2 + 2 * i], FXT_WORD_BYTES);
        memcpy(at + (3 + 2 * i) * FXT_WORD_BYTES, &value, FXT_WORD_BYTES);
    }
    if (fxt_event_has_data_word(type)) {
        memcpy(at + (words - 1) * FXT_WORD_BYTES, &data, FXT_WORD_BYTES);
    }
    return FXTWRITER_OK;
}

#ifdef __cplusplus
}
#endif

#endif
