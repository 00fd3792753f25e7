/* The checked call for events. What the short path cannot vouch for goes the way of any record. */
#include "writer/state.h"

#if defined(__GNUC__)
#define OUT_OF_LINE __attribute__((noinline))
#else
#define OUT_OF_LINE
#endif

static struct fxt_argument argument_of(const struct fxtwriter_argument *given) {
    struct fxt_argument argument = {.type = given->type,
                                    .name = fxtwriter_string(given->name.text)};
    if (given->type == FXT_ARG_STRING) {
        argument.as.string = fxtwriter_string(given->as.text);
    } else if (given->type == FXT_ARG_BOOL) {
        argument.as.bool_value = given->as.uint_value != 0;
    } else {
        argument.as.uint_value = given->as.uint_value;
    }
    return argument;
}

/* Every name keeps its reference where an argument header has it, so names can be moved around. */
static void remember(struct fxtwriter_name *name, const struct fxt_string *string, uint64_t stamp) {
    name->stamp_ = string->ref & FXT_INLINE_STRING ? 0 : stamp;
    name->bits_ = fxt_field_put(FXT_F_ARG_NAME, string->ref);
}

static void remember_all(struct fxtwriter_event *event, const struct fxt_record *record,
                         uint64_t stamp) {
    event->thread.stamp_ = record->thread.ref ? stamp : 0;
    event->thread.bits_ = fxt_field_put(FXT_F_RECORD_TYPE, FXT_RECORD_EVENT) |
                          fxt_field_put(FXT_F_EVENT_THREAD, record->thread.ref);
    remember(&event->category, &record->category, stamp);
    remember(&event->name, &record->name, stamp);
    for (size_t i = 0; event->arguments && i < record->argument_count; i++) {
        remember(&event->arguments[i].name, &record->arguments[i].name, stamp);
    }
}

OUT_OF_LINE static enum fxtwriter_status write_as_record(struct fxtwriter *writer,
                                                         struct fxtwriter_event *event,
                                                         uint64_t timestamp, uint64_t data) {
    struct fxt_argument arguments[FXT_MAX_ARGUMENTS];
    const struct fxt_record record = {
        .kind = FXT_KIND_EVENT,
        .timestamp = timestamp,
        .thread = {.pid = event->thread.pid, .tid = event->thread.tid},
        .category = fxtwriter_string(event->category.text),
        .name = fxtwriter_string(event->name.text),
        .arguments = event->arguments ? arguments : NULL,
        .argument_count = event->argument_count,
        .as.event = {event->type, data, data},
    };
    FXW_TRY(fxw_ready(writer));
    for (size_t i = 0; event->arguments && i < event->argument_count && i < FXT_MAX_ARGUMENTS;
         i++) {
        FXW_TRY(fxw_refuse_if(writer, event->arguments[i].type == FXT_ARG_BLOB, FXTWRITER_MISUSE,
                              "a blob argument needs fxtwriter_write"));
        arguments[i] = argument_of(&event->arguments[i]);
    }
    struct fxw_plan plan;
    FXW_TRY(fxw_plan(writer, &plan, &record, false));
    FXW_TRY(fxw_commit(writer, &plan));
    if (fxw_can_stamp(writer)) {
        remember_all(event, &plan.record, writer->hot.stamp);
    }
    return FXTWRITER_OK;
}

static inline void store(uint8_t *at, uint64_t word) {
    memcpy(at, &word, sizeof word);
}

/* The low bits of the header of each type of argument that has 64 bits; 0 for the others. */
#define WIDE(type) ((type) | 2 << (FXT_F_ARG_SIZE & 63))
static const uint8_t wide_headers[UINT8_MAX + 1] = {[FXT_ARG_INT64] = WIDE(FXT_ARG_INT64),
                                                    [FXT_ARG_UINT64] = WIDE(FXT_ARG_UINT64),
                                                    [FXT_ARG_DOUBLE] = WIDE(FXT_ARG_DOUBLE),
                                                    [FXT_ARG_POINTER] = WIDE(FXT_ARG_POINTER),
                                                    [FXT_ARG_KOID] = WIDE(FXT_ARG_KOID)};

/* These two store an argument past the cursor, where it does not count yet. */
static inline bool store_wide(uint8_t *at, const struct fxtwriter_argument *argument) {
    uint64_t header = wide_headers[argument->type];
    store(at, header | argument->name.bits_);
    store(at + FXT_WORD_BYTES, argument->as.uint_value);
    return header != 0;
}

static inline bool store_narrow(uint8_t *at, const struct fxtwriter_argument *argument) {
    uint64_t value = argument->as.uint_value;
    bool fits = fxw_fits_header(argument->type, &value);
    store(at, fxt_field_put(FXT_F_ARG_TYPE, argument->type) | fxt_field_put(FXT_F_ARG_SIZE, 1) |
                  argument->name.bits_ | fxt_field_put(FXT_F_ARG_VALUE, value));
    return fits;
}

/* Whether the event's own references hold, its times are sound, and it is sure to have room. */
static inline bool is_known(const struct fxtwriter *writer, const struct fxtwriter_event *event,
                            uint64_t first, uint64_t last, size_t count) {
    uint64_t stamp = writer->hot.stamp;
    return event->thread.stamp_ == stamp && event->category.stamp_ == stamp &&
           event->name.stamp_ == stamp && first <= last && last <= writer->hot.max_ticks &&
           (uintptr_t)writer->hot.cursor + (3 + 2 * count) * FXT_WORD_BYTES <=
               (uintptr_t)writer->hot.end;
}

/* Stores what comes before the arguments, which makes the event count. */
static inline enum fxtwriter_status finish(struct fxtwriter *writer, uint8_t *start, size_t words,
                                           const struct fxtwriter_event *event, uint64_t timestamp,
                                           unsigned type, size_t count) {
    uint64_t names = (event->name.bits_ << 16 | event->category.bits_) << 16;
    writer->hot.cursor = start + words * FXT_WORD_BYTES;
    store(start, (names | event->thread.bits_) + fxt_field_put(FXT_F_RECORD_SIZE, words) +
                     fxt_field_put(FXT_F_EVENT_TYPE, type) +
                     fxt_field_put(FXT_F_EVENT_ARGUMENT_COUNT, count));
    store(start + FXT_WORD_BYTES, timestamp);
    return FXTWRITER_OK;
}

OUT_OF_LINE static enum fxtwriter_status write_any(struct fxtwriter *writer,
                                                   struct fxtwriter_event *event,
                                                   uint64_t timestamp, uint64_t data) {
    const struct fxtwriter_argument *arguments = event->arguments;
    size_t count = event->argument_count;
    unsigned type = event->type;
    if (type > FXT_EVENT_FLOW_END || count > (arguments ? FXT_MAX_ARGUMENTS : 0) ||
        (type == FXT_EVENT_COUNTER && !(count && fxw_is_numeric(arguments[0].type))) ||
        !is_known(writer, event, timestamp, type == FXT_EVENT_DURATION_COMPLETE ? data : timestamp,
                  count)) {
        return write_as_record(writer, event, timestamp, data);
    }
    uint8_t *start = writer->hot.cursor;
    uint8_t *at = start + 2 * FXT_WORD_BYTES;
    uint64_t stamp = writer->hot.stamp;
    for (size_t left = count; left; left--, arguments++) {
        bool known = arguments->name.stamp_ == stamp;
        if (!FXTWRITER_RARELY_(!known || !store_wide(at, arguments))) {
            at += 2 * FXT_WORD_BYTES;
        } else if (known && store_narrow(at, arguments)) {
            at += FXT_WORD_BYTES;
        } else {
            return write_as_record(writer, event, timestamp, data);
        }
    }
    store(at, data);
    size_t words = (size_t)(at - start) / FXT_WORD_BYTES + (fxt_event_has_data_word(type) ? 1 : 0);
    return finish(writer, start, words, event, timestamp, type, count);
}

/* The commonest events have a constant layout, which needs no loop and saves no register. */
FXTWRITER_INLINE_ enum fxtwriter_status write_complete(struct fxtwriter *writer,
                                                       struct fxtwriter_event *event,
                                                       uint64_t start, uint64_t end, size_t count) {
    const struct fxtwriter_argument *arguments = event->arguments;
    uint8_t *at = writer->hot.cursor;
    if (FXTWRITER_RARELY_(!is_known(writer, event, start, end, count) ||
                          (count > 0 && !arguments) ||
                          (count > 0 && arguments[0].name.stamp_ != writer->hot.stamp) ||
                          (count > 1 && arguments[1].name.stamp_ != writer->hot.stamp) ||
                          (count > 0 && !store_wide(at + 2 * FXT_WORD_BYTES, &arguments[0])) ||
                          (count > 1 && !store_wide(at + 4 * FXT_WORD_BYTES, &arguments[1])))) {
        return write_any(writer, event, start, end);
    }
    store(at + (2 + 2 * count) * FXT_WORD_BYTES, end);
    return finish(writer, at, 3 + 2 * count, event, start, FXT_EVENT_DURATION_COMPLETE, count);
}

enum fxtwriter_status fxtwriter_write_event(struct fxtwriter *writer, struct fxtwriter_event *event,
                                            uint64_t timestamp, uint64_t data) {
    if (event->type == FXT_EVENT_DURATION_COMPLETE) {
        if (event->argument_count == 0) {
            return write_complete(writer, event, timestamp, data, 0);
        }
        if (event->argument_count == 2) {
            return write_complete(writer, event, timestamp, data, 2);
        }
        if (event->argument_count == 1) {
            return write_complete(writer, event, timestamp, data, 1);
        }
    }
    return write_any(writer, event, timestamp, data);
}
