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
    for (size_t i = 0; i < record->argument_count; i++) {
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

/* Stores an argument past the cursor, where it does not count yet. Returns its end, or NULL. */
static inline uint8_t *store_argument(uint8_t *at, const struct fxtwriter_argument *argument) {
#define TWO_WORDS(type) [type] = (type) | 2 << 4
    static const uint8_t two_word_headers[UINT8_MAX + 1] = {
        TWO_WORDS(FXT_ARG_INT64), TWO_WORDS(FXT_ARG_UINT64), TWO_WORDS(FXT_ARG_DOUBLE),
        TWO_WORDS(FXT_ARG_POINTER), TWO_WORDS(FXT_ARG_KOID)};
#undef TWO_WORDS
    uint64_t header = two_word_headers[argument->type];
    if (!FXTWRITER_RARELY_(header == 0)) {
        store(at, header | argument->name.bits_);
        store(at + FXT_WORD_BYTES, argument->as.uint_value);
        return at + (size_t)2 * FXT_WORD_BYTES;
    }
    uint64_t value = argument->as.uint_value;
    if (!fxw_fits_header(argument->type, &value)) {
        return NULL;
    }
    store(at, fxt_field_put(FXT_F_ARG_TYPE, argument->type) | fxt_field_put(FXT_F_ARG_SIZE, 1) |
                  argument->name.bits_ | fxt_field_put(FXT_F_ARG_VALUE, value));
    return at + FXT_WORD_BYTES;
}

/* The header's references, and its record type. */
static inline uint64_t references_of(const struct fxtwriter_event *event) {
    return (event->name.bits_ << 16 | event->category.bits_) << 16 | event->thread.bits_;
}

/* Inlined with a constant `type` where that pays. */
FXTWRITER_INLINE_ enum fxtwriter_status write_known(struct fxtwriter *writer,
                                                    struct fxtwriter_event *event,
                                                    uint64_t timestamp, uint64_t data,
                                                    unsigned type, size_t count) {
    const size_t most_bytes = (size_t)(3 + 2 * FXT_MAX_ARGUMENTS) * FXT_WORD_BYTES;
    uint64_t stamp = writer->hot.stamp;
    uint64_t last = type == FXT_EVENT_DURATION_COMPLETE ? data : timestamp;
    uint8_t *start = writer->hot.cursor;
    if (FXTWRITER_RARELY_(event->thread.stamp_ != stamp || event->category.stamp_ != stamp ||
                          event->name.stamp_ != stamp || last < timestamp ||
                          last > writer->hot.max_ticks ||
                          (uintptr_t)start + most_bytes > (uintptr_t)writer->hot.end)) {
        return write_as_record(writer, event, timestamp, data);
    }
    uint8_t *at = start + (size_t)2 * FXT_WORD_BYTES;
    const struct fxtwriter_argument *argument = event->arguments;
    for (size_t left = count; left; left--, argument++) {
        at =
            FXTWRITER_RARELY_(argument->name.stamp_ != stamp) ? NULL : store_argument(at, argument);
        if (!at) {
            return write_as_record(writer, event, timestamp, data);
        }
    }
    if (fxt_event_has_data_word(type)) {
        store(at, data);
        at += FXT_WORD_BYTES;
    }
    writer->hot.cursor = at;
    /* The size field starts at bit 4, so twice the bytes are the words in their place. */
    store(start, references_of(event) + 2 * (uint64_t)(at - start) +
                     fxt_field_put(FXT_F_EVENT_TYPE, type) +
                     fxt_field_put(FXT_F_EVENT_ARGUMENT_COUNT, count));
    store(start + FXT_WORD_BYTES, timestamp);
    return FXTWRITER_OK;
}

static inline bool has_usable_arguments(const struct fxtwriter_event *event) {
    return event->argument_count - 1 < FXT_MAX_ARGUMENTS && event->arguments;
}

OUT_OF_LINE static enum fxtwriter_status write_other(struct fxtwriter *writer,
                                                     struct fxtwriter_event *event,
                                                     uint64_t timestamp, uint64_t data) {
    size_t count = event->argument_count;
    if (event->type > FXT_EVENT_FLOW_END || (count && !has_usable_arguments(event)) ||
        (event->type == FXT_EVENT_COUNTER &&
         !(count && fxw_is_numeric(event->arguments[0].type)))) {
        return write_as_record(writer, event, timestamp, data);
    }
    return write_known(writer, event, timestamp, data, event->type, count);
}

OUT_OF_LINE static enum fxtwriter_status
write_complete_with_arguments(struct fxtwriter *writer, struct fxtwriter_event *event,
                              uint64_t timestamp, uint64_t data) {
    if (!has_usable_arguments(event)) {
        return write_as_record(writer, event, timestamp, data);
    }
    return write_known(writer, event, timestamp, data, FXT_EVENT_DURATION_COMPLETE,
                       event->argument_count);
}

enum fxtwriter_status fxtwriter_write_event(struct fxtwriter *writer, struct fxtwriter_event *event,
                                            uint64_t timestamp, uint64_t data) {
    if (event->type != FXT_EVENT_DURATION_COMPLETE) {
        return write_other(writer, event, timestamp, data);
    }
    if (event->argument_count) {
        return write_complete_with_arguments(writer, event, timestamp, data);
    }
    return write_known(writer, event, timestamp, data, FXT_EVENT_DURATION_COMPLETE, 0);
}
