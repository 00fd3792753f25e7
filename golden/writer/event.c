/* The checked call for events. An event whose references hold is checked as it is stored past the
 * cursor, which moves last. Any other goes the way of fxtwriter_write. */
#include "core/words.h"
#include "format/padded.h"
#include "writer/state.h"

enum {
    MOST_UNROLLED = 3, /* arguments */
    /* The rest of a record holds all other words and short texts, so those need no such test. */
    MOST_BYTES_WITH_LONG_TEXT = FXT_MAX_RECORD_WORDS * FXT_WORD_BYTES - FXW_MOST_FIXED_BYTES -
                                FXT_MAX_ARGUMENTS * FXW_SHORT_VALUE_BYTES
};
_Static_assert((int)MOST_BYTES_WITH_LONG_TEXT <= FXT_MAX_STRING_BYTES,
               "a text within it is not too long");

static struct fxt_argument argument_of(const struct fxtwriter_argument *given) {
    struct fxt_argument argument = {.type = given->type_, .name = fxtwriter_string(given->name_)};
    if (given->type_ == FXT_ARG_STRING) {
        argument.as.string = fxtwriter_string(given->as.text);
    } else if (given->type_ == FXT_ARG_BOOL) {
        argument.as.bool_value = given->as.uint_value != 0;
    } else {
        argument.as.uint_value = given->as.uint_value;
    }
    return argument;
}

static uint64_t stamp_for(uint64_t ref, uint64_t stamp) {
    return ref & FXT_INLINE_STRING ? 0 : stamp;
}

/* Both names keep their reference in the category's place, so either can be copied to the other. */
static void remember_name(struct fxtwriter_name *name, uint64_t ref, uint64_t stamp) {
    name->stamp_ = stamp_for(ref, stamp);
    name->bits_ = fxt_field_put(FXT_F_EVENT_CATEGORY, ref);
}

/* A narrow value is checked and stored as its distance from `min_`, so the header holds `min_`. A
 * string has the complement of the stamp, which no number's test takes for a stamp. */
static void remember_argument(struct fxtwriter_argument *argument, uint64_t name, uint64_t stamp) {
    static const int64_t ranges[FXT_ARG_BLOB] = {
        [FXT_ARG_INT32] = UINT32_MAX, [FXT_ARG_UINT32] = UINT32_MAX, [FXT_ARG_BOOL] = 1};
    unsigned type = argument->type_;
    bool wide = fxl_is_wide(type);
    argument->wide_stamp_ = wide ? stamp_for(name, stamp) : 0;
    argument->narrow_stamp_ = wide ? 0 : stamp_for(name, type == FXT_ARG_STRING ? ~stamp : stamp);
    argument->min_ = type == FXT_ARG_INT32 ? INT32_MIN : 0;
    argument->max_ = ranges[type];
    argument->header_ = fxt_field_put(FXT_F_ARG_TYPE, type) |
                        fxt_field_put(FXT_F_ARG_SIZE, wide ? 2 : 1) |
                        fxt_field_put(FXT_F_ARG_NAME, name) |
                        fxt_field_put(FXT_F_ARG_VALUE, (uint64_t)argument->min_);
}

/* Takes the references from the event that was just written. One that is inline would move the
 * arguments, and keeps the next call off the short path anyway. */
static void remember_all(struct fxtwriter_event *event, const uint8_t *written, uint64_t stamp) {
    uint64_t header = fxl_load(written, fxl_host_is_big_endian());
    uint64_t thread = fxt_field_get(header, FXT_F_EVENT_THREAD);
    event->thread.stamp_ = thread ? stamp : 0;
    event->thread.bits_ = fxt_field_put(FXT_F_RECORD_TYPE, FXT_RECORD_EVENT) |
                          fxt_field_put(FXT_F_EVENT_THREAD, thread);
    remember_name(&event->category, fxt_field_get(header, FXT_F_EVENT_CATEGORY), stamp);
    remember_name(&event->name, fxt_field_get(header, FXT_F_EVENT_NAME), stamp);
    if (!event->thread.stamp_ || !event->category.stamp_ || !event->name.stamp_) {
        return;
    }
    written += 2 * FXT_WORD_BYTES;
    for (size_t i = 0; event->arguments && i < event->argument_count; i++) {
        header = fxl_load(written, fxl_host_is_big_endian());
        remember_argument(&event->arguments[i], fxt_field_get(header, FXT_F_ARG_NAME), stamp);
        written += fxt_field_get(header, FXT_F_ARG_SIZE) * FXT_WORD_BYTES;
    }
}

FXL_NEVER_INLINE static enum fxtwriter_status write_as_record(struct fxtwriter *writer,
                                                              struct fxtwriter_event *event,
                                                              uint64_t timestamp, uint64_t data) {
    struct fxt_argument arguments[FXT_MAX_ARGUMENTS];
    const struct fxt_record record = {
        .kind = FXT_KIND_EVENT,
        .timestamp = timestamp,
        .thread = {.pid = event->thread.pid_, .tid = event->thread.tid_},
        .category = fxtwriter_string(event->category.text_),
        .name = fxtwriter_string(event->name.text_),
        .arguments = event->arguments ? arguments : NULL,
        .argument_count = event->argument_count,
        .as.event = {event->type, data, data},
    };
    FXW_TRY(fxw_ready(writer));
    for (size_t i = 0; event->arguments && i < event->argument_count && i < FXT_MAX_ARGUMENTS;
         i++) {
        FXW_TRY(fxw_refuse_if(writer, event->arguments[i].type_ == FXT_ARG_BLOB, FXTWRITER_MISUSE,
                              "a blob argument needs fxtwriter_write"));
        arguments[i] = argument_of(&event->arguments[i]);
    }
    const uint8_t *start = writer->hot.cursor;
    if (!fxw_put_known_event(writer, &record, false)) {
        return fxw_write_planned(writer, &record, false);
    }
    remember_all(event, start, writer->hot.stamp);
    return FXTWRITER_OK;
}

/* Returns false for a string, and for an argument that needs a closer look. */
static FXL_ALWAYS_INLINE bool store_number(uint8_t **at, const struct fxtwriter_argument *argument,
                                           uint64_t stamp) {
    if (argument->wide_stamp_ == stamp) {
        fxtwriter_store_(*at, 0, argument->header_);
        fxtwriter_store_(*at, 1, argument->as.uint_value);
        *at += 2 * FXT_WORD_BYTES;
        return true;
    }
    if (argument->narrow_stamp_ != stamp) {
        return false;
    }
    uint64_t distance = argument->as.uint_value - (uint64_t)argument->min_;
    if (FXL_UNLIKELY(distance > (uint64_t)argument->max_)) {
        return false;
    }
    fxtwriter_store_(*at, 0, argument->header_ + fxt_field_put(FXT_F_ARG_VALUE, distance));
    *at += FXT_WORD_BYTES;
    return true;
}

/* What follows the arguments. */
enum ending {
    NOTHING,
    ID,
    END_TIME
};

/* It reads the event again, so that few values need a register while the arguments are stored. */
static FXL_ALWAYS_INLINE enum fxtwriter_status finish(struct fxtwriter *writer,
                                                      const struct fxtwriter_event *event,
                                                      uint8_t *at, size_t count, enum ending ending,
                                                      uint64_t data) {
    uint8_t *start = writer->hot.cursor;
    uint64_t type = ending == END_TIME ? FXT_EVENT_DURATION_COMPLETE : event->type;
    /* One shift takes the name, the count and the type to their places. */
    uint64_t header = fxt_field_put(FXT_F_EVENT_TYPE, event->name.bits_ + (count << 4) + type) +
                      event->category.bits_ + event->thread.bits_;
    if (ending != NOTHING) {
        fxtwriter_store_(at, 0, data);
        at += FXT_WORD_BYTES;
    }
    writer->hot.cursor = at;
    fxtwriter_store_(start, 0, header + fxw_size_bits(start, at));
    return FXTWRITER_OK;
}

/* The time is in the buffer already, which frees a register. */
static FXL_NEVER_INLINE enum fxtwriter_status
start_over(struct fxtwriter *writer, struct fxtwriter_event *event, uint64_t data) {
    uint64_t timestamp = fxl_load(writer->hot.cursor + FXT_WORD_BYTES, fxl_host_is_big_endian());
    return write_as_record(writer, event, timestamp, data);
}

/* These store a string argument and return its end, or NULL. */
static FXL_ALWAYS_INLINE uint8_t *store_inline(const struct fxtwriter *writer, uint8_t *at,
                                               const struct fxtwriter_argument *argument,
                                               size_t length, bool only_ascii) {
    uint8_t *text = at + FXT_WORD_BYTES;
    size_t size = fxl_padded_size(length);
    if (FXL_UNLIKELY((uintptr_t)at + size + FXW_MOST_FIXED_BYTES > (uintptr_t)writer->hot.end) ||
        FXL_UNLIKELY(!fxl_copy_padded(text, argument->as.text, length) &&
                     (only_ascii || !fxw_is_sound_text(argument->as.text, length)))) {
        return NULL;
    }
    fxtwriter_store_(at, 0,
                     argument->header_ + fxw_size_bits(text, text + size) +
                         fxt_field_put(FXT_F_ARG_STRING, FXT_INLINE_STRING + length));
    return text + size;
}

static FXL_NEVER_INLINE uint8_t *store_any_text(const struct fxtwriter *writer, uint8_t *at,
                                                const struct fxtwriter_argument *argument,
                                                size_t length) {
    if ((size_t)(at - writer->hot.cursor) + length > MOST_BYTES_WITH_LONG_TEXT) {
        return NULL;
    }
    uint64_t index =
        length > writer->longest_unsought
            ? fxw_string_index(&writer->tables, writer->provider->scope, argument->as.text, length)
            : 0;
    if (length && !index) {
        return store_inline(writer, at, argument, length, false);
    }
    fxtwriter_store_(at, 0, argument->header_ + fxt_field_put(FXT_F_ARG_STRING, index));
    return at + FXT_WORD_BYTES;
}

/* Goes on from the first argument that is no number. It is apart because it makes calls, for which
 * an event without strings need not save registers. */
static FXL_NEVER_INLINE enum fxtwriter_status
store_rest(struct fxtwriter *writer, struct fxtwriter_event *event, uint8_t *at, uint64_t data,
           const struct fxtwriter_argument *argument) {
    while (argument->narrow_stamp_ == ~writer->hot.stamp) {
        size_t length = argument->as.text ? strlen(argument->as.text) : 0;
        uint8_t *next = FXL_LIKELY(length - 1 < writer->longest_unsought)
                            ? store_inline(writer, at, argument, length, true)
                            : NULL;
        at = FXL_LIKELY(next) ? next : store_any_text(writer, at, argument, length);
        if (!at) {
            break;
        }
        const struct fxtwriter_argument *end = event->arguments + event->argument_count;
        do {
            if (++argument == end) {
                bool has_data = fxt_event_has_data_word(event->type);
                return finish(writer, event, at, event->argument_count, has_data ? ID : NOTHING,
                              data);
            }
        } while (store_number(&at, argument, writer->hot.stamp));
    }
    return start_over(writer, event, data);
}

static FXL_ALWAYS_INLINE bool has_number(const struct fxtwriter_argument *arguments, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (fxl_is_numeric(arguments[i].type_)) {
            return true;
        }
    }
    return false;
}

/* Whether the event's own references hold, and its numbers have room. */
static FXL_ALWAYS_INLINE bool is_known(const struct fxtwriter *writer,
                                       const struct fxtwriter_event *event, size_t count) {
    uint64_t stamp = writer->hot.stamp;
    return FXL_LIKELY(event->thread.stamp_ == stamp) &&
           FXL_LIKELY(event->category.stamp_ == stamp) && FXL_LIKELY(event->name.stamp_ == stamp) &&
           FXL_LIKELY(fxw_has_room_for(writer, count)) &&
           FXL_LIKELY(count == 0 || event->arguments);
}

static FXL_ALWAYS_INLINE enum fxtwriter_status store_event(struct fxtwriter *writer,
                                                           struct fxtwriter_event *event,
                                                           uint64_t timestamp, uint64_t data,
                                                           size_t count, enum ending ending) {
    const struct fxtwriter_argument *arguments = event->arguments;
    uint64_t stamp = writer->hot.stamp;
    uint8_t *at = writer->hot.cursor + 2 * FXT_WORD_BYTES;
    if (count == 0) {
        enum fxtwriter_status status = finish(writer, event, at, 0, ending, data);
        fxtwriter_store_(at - FXT_WORD_BYTES, 0, timestamp);
        return status;
    }
    fxtwriter_store_(at - FXT_WORD_BYTES, 0, timestamp);
    if (count <= MOST_UNROLLED) {
        FXTWRITER_UNROLL_
        for (size_t i = 0; i < count; i++) {
            if (FXL_UNLIKELY(!store_number(&at, &arguments[i], stamp))) {
                return store_rest(writer, event, at, data, &arguments[i]);
            }
        }
        return finish(writer, event, at, count, ending, data);
    }
    for (const struct fxtwriter_argument *end = arguments + count; arguments != end; arguments++) {
        if (FXL_UNLIKELY(!store_number(&at, arguments, stamp))) {
            return store_rest(writer, event, at, data, arguments);
        }
    }
    return finish(writer, event, at, event->argument_count, ending, data);
}

static FXL_ALWAYS_INLINE enum fxtwriter_status write_event(struct fxtwriter *writer,
                                                           struct fxtwriter_event *event,
                                                           uint64_t timestamp, uint64_t data,
                                                           size_t count) {
    unsigned type = event->type;
    if (FXL_UNLIKELY(!is_known(writer, event, count))) {
        return write_as_record(writer, event, timestamp, data);
    }
    if (type == FXT_EVENT_DURATION_COMPLETE) {
        if (FXL_LIKELY(timestamp <= data) && FXL_LIKELY(data <= writer->hot.max_ticks)) {
            return store_event(writer, event, timestamp, data, count, END_TIME);
        }
    } else if (FXL_LIKELY(timestamp <= writer->hot.max_ticks)) {
        if (type == FXT_EVENT_COUNTER || type > FXT_EVENT_DURATION_COMPLETE) {
            bool is_sound = type == FXT_EVENT_COUNTER ? has_number(event->arguments, count)
                                                      : type <= FXT_EVENT_FLOW_END;
            return is_sound ? store_event(writer, event, timestamp, data, count, ID)
                            : write_as_record(writer, event, timestamp, data);
        }
        return store_event(writer, event, timestamp, data, count, NOTHING);
    }
    return write_as_record(writer, event, timestamp, data);
}

/* The one path is compiled for each small count, where its loop would be a fifth of the cost. */
#define FOR_COUNT(name, count)                                                              \
    static FXL_NEVER_INLINE enum fxtwriter_status name(struct fxtwriter *writer,            \
                                                       struct fxtwriter_event *event,       \
                                                       uint64_t timestamp, uint64_t data) { \
        return write_event(writer, event, timestamp, data, count);                          \
    }
FOR_COUNT(write_with_one, 1)
FOR_COUNT(write_with_two, 2)
FOR_COUNT(write_with_three, 3)

static FXL_NEVER_INLINE enum fxtwriter_status write_with_more(struct fxtwriter *writer,
                                                              struct fxtwriter_event *event,
                                                              uint64_t timestamp, uint64_t data) {
    size_t count = event->argument_count;
    return count > MOST_UNROLLED && count <= FXT_MAX_ARGUMENTS
               ? write_event(writer, event, timestamp, data, count)
               : write_as_record(writer, event, timestamp, data);
}

enum fxtwriter_status fxtwriter_write_event(struct fxtwriter *writer, struct fxtwriter_event *event,
                                            uint64_t timestamp, uint64_t data) {
    size_t count = event->argument_count;
    if (count == 0) {
        return write_event(writer, event, timestamp, data, 0);
    }
    if (count <= 2) {
        return count == 2 ? write_with_two(writer, event, timestamp, data)
                          : write_with_one(writer, event, timestamp, data);
    }
    return count == 3 ? write_with_three(writer, event, timestamp, data)
                      : write_with_more(writer, event, timestamp, data);
}
