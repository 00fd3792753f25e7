/* The checked call for events. If the short path cannot take one, fxtwriter_write does. */
#include "core/compiler.h"
#include "writer/state.h"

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

static uint64_t stamp_for(const struct fxt_string *string, uint64_t stamp) {
    return string->ref & FXT_INLINE_STRING ? 0 : stamp;
}

/* Both names keep their reference in the category's place, so either can be copied to the other. */
static void remember_name(struct fxtwriter_name *name, const struct fxt_string *string,
                          uint64_t stamp) {
    name->stamp_ = stamp_for(string, stamp);
    name->bits_ = fxt_field_put(FXT_F_EVENT_CATEGORY, string->ref);
}

static void remember_argument(struct fxtwriter_argument *argument, const struct fxt_string *name,
                              uint64_t stamp) {
    static const int64_t maxima[] = {
        [FXT_ARG_INT32] = INT32_MAX, [FXT_ARG_UINT32] = UINT32_MAX, [FXT_ARG_BOOL] = 1};
    unsigned type = argument->type_;
    bool wide = fxtwriter_is_wide_(type);
    bool narrow = !wide && type != FXT_ARG_STRING && type <= FXT_ARG_BOOL;
    argument->wide_stamp_ = wide ? stamp_for(name, stamp) : 0;
    argument->narrow_stamp_ = narrow ? stamp_for(name, stamp) : 0;
    argument->header_ = fxt_field_put(FXT_F_ARG_TYPE, type) |
                        fxt_field_put(FXT_F_ARG_SIZE, wide ? 2 : 1) |
                        fxt_field_put(FXT_F_ARG_NAME, name->ref);
    argument->min_ = type == FXT_ARG_INT32 ? INT32_MIN : 0;
    argument->max_ = narrow ? maxima[type] : 0;
}

static void remember_all(struct fxtwriter_event *event, const struct fxt_record *record,
                         uint64_t stamp) {
    event->thread.stamp_ = record->thread.ref ? stamp : 0;
    event->thread.bits_ = fxt_field_put(FXT_F_RECORD_TYPE, FXT_RECORD_EVENT) |
                          fxt_field_put(FXT_F_EVENT_THREAD, record->thread.ref);
    remember_name(&event->category, &record->category, stamp);
    remember_name(&event->name, &record->name, stamp);
    for (size_t i = 0; event->arguments && i < record->argument_count; i++) {
        remember_argument(&event->arguments[i], &record->arguments[i].name, stamp);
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
    struct fxw_plan plan;
    FXW_TRY(fxw_plan(writer, &plan, &record, false));
    FXW_TRY(fxw_commit(writer, &plan));
    if (fxw_can_stamp(writer)) {
        remember_all(event, &plan.record, writer->hot.stamp);
    }
    return FXTWRITER_OK;
}

/* These two store an argument past the cursor, without moving it, or return false. */
FXTWRITER_INLINE_ bool store_wide(uint8_t *start, size_t at,
                                  const struct fxtwriter_argument *argument, uint64_t stamp) {
    if (argument->wide_stamp_ != stamp) {
        return false;
    }
    fxtwriter_store_(start, at, argument->header_);
    fxtwriter_store_(start, at + 1, argument->as.uint_value);
    return true;
}

FXTWRITER_INLINE_ bool store_narrow(uint8_t *start, size_t at,
                                    const struct fxtwriter_argument *argument, uint64_t stamp) {
    int64_t value = argument->as.int_value;
    if (FXTWRITER_RARELY_(argument->narrow_stamp_ != stamp || value < argument->min_ ||
                          value > argument->max_)) {
        return false;
    }
    fxtwriter_store_(start, at,
                     argument->header_ | fxt_field_put(FXT_F_ARG_VALUE, (uint64_t)value));
    return true;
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

/* Stores the words before the arguments, which completes the event. */
static inline enum fxtwriter_status finish(struct fxtwriter *writer, uint8_t *start, size_t words,
                                           const struct fxtwriter_event *event, uint64_t timestamp,
                                           unsigned type, size_t count) {
    uint64_t names = event->name.bits_ << 16 | event->category.bits_;
    writer->hot.cursor = start + words * FXT_WORD_BYTES;
    fxtwriter_store_(start, 0,
                     (names | event->thread.bits_) + fxt_field_put(FXT_F_RECORD_SIZE, words) +
                         fxt_field_put(FXT_F_EVENT_TYPE, type) +
                         fxt_field_put(FXT_F_EVENT_ARGUMENT_COUNT, count));
    fxtwriter_store_(start, 1, timestamp);
    return FXTWRITER_OK;
}

FXL_NEVER_INLINE static enum fxtwriter_status write_any(struct fxtwriter *writer,
                                                        struct fxtwriter_event *event,
                                                        uint64_t timestamp, uint64_t data) {
    const struct fxtwriter_argument *arguments = event->arguments;
    size_t count = event->argument_count;
    unsigned type = event->type;
    if (type > FXT_EVENT_FLOW_END || count > (arguments ? FXT_MAX_ARGUMENTS : 0) ||
        (type == FXT_EVENT_COUNTER && !(count && fxl_is_numeric(arguments[0].type_))) ||
        !is_known(writer, event, timestamp, type == FXT_EVENT_DURATION_COMPLETE ? data : timestamp,
                  count)) {
        return write_as_record(writer, event, timestamp, data);
    }
    uint8_t *start = writer->hot.cursor;
    size_t at = 2;
    uint64_t stamp = writer->hot.stamp;
    for (size_t left = count; left; left--, arguments++) {
        if (store_wide(start, at, arguments, stamp)) {
            at += 2;
        } else if (store_narrow(start, at, arguments, stamp)) {
            at += 1;
        } else {
            return write_as_record(writer, event, timestamp, data);
        }
    }
    fxtwriter_store_(start, at, data);
    return finish(writer, start, at + (fxt_event_has_data_word(type) ? 1 : 0), event, timestamp,
                  type, count);
}

/* Complete events with few arguments are the commonest. Inlining the next three functions makes one
 * path for each layout, on which every offset is a constant. */
struct complete {
    struct fxtwriter *writer;
    struct fxtwriter_event *event;
    const struct fxtwriter_argument *arguments;
    uint8_t *cursor;
    uint64_t stamp;
    uint64_t start;
    uint64_t end;
    size_t count;
};

FXTWRITER_INLINE_ enum fxtwriter_status store_end(struct complete call, size_t at) {
    fxtwriter_store_(call.cursor, at, call.end);
    return finish(call.writer, call.cursor, at + 1, call.event, call.start,
                  FXT_EVENT_DURATION_COMPLETE, call.count);
}

FXTWRITER_INLINE_ enum fxtwriter_status store_last_argument(struct complete call, size_t at) {
    const struct fxtwriter_argument *last = &call.arguments[call.count - 1];
    if (store_wide(call.cursor, at, last, call.stamp)) {
        return store_end(call, at + 2);
    }
    return store_narrow(call.cursor, at, last, call.stamp)
               ? store_end(call, at + 1)
               : write_as_record(call.writer, call.event, call.start, call.end);
}

FXTWRITER_INLINE_ enum fxtwriter_status write_complete(struct fxtwriter *writer,
                                                       struct fxtwriter_event *event,
                                                       uint64_t start, uint64_t end, size_t count) {
    const struct complete call = {
        writer, event, event->arguments, writer->hot.cursor, writer->hot.stamp, start, end, count};
    if (FXTWRITER_RARELY_(!is_known(writer, event, start, end, count) ||
                          (count > 0 && !call.arguments))) {
        return write_as_record(writer, event, start, end);
    }
    if (count < 2) {
        return count ? store_last_argument(call, 2) : store_end(call, 2);
    }
    if (store_wide(call.cursor, 2, call.arguments, call.stamp)) {
        return store_last_argument(call, 4);
    }
    return store_narrow(call.cursor, 2, call.arguments, call.stamp)
               ? store_last_argument(call, 3)
               : write_as_record(writer, event, start, end);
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
