/* The short path of fxtwriter_write: an event that needs no definition and no flag, and fits the
 * buffer. It is checked as it is stored past the cursor, which moves last. Any doubt leaves it to
 * the plan, which alone refuses. */
#include "core/numbers.h"
#include "format/padded.h"
#include "format/records.h"
#include "writer/state.h"

/* Where the next inline text or thread goes. */
struct room {
    uint8_t *at;
    size_t spare; /* bytes, beyond the words that the event takes in any case */
};

enum {
    DOUBT = 1 << 16 /* in place of a reference */
};

static FXL_NEVER_INLINE bool holds(struct fxtwriter *writer, enum fxw_table table, uint16_t index,
                                   const void *content, size_t length) {
    const struct fxw_entry *entry =
        fxw_entry_at(&writer->tables, table, writer->provider->scope, index);
    return entry && fxw_same_content((struct fxt_bytes){entry->content, entry->length},
                                     (struct fxt_bytes){content, length});
}

static FXL_NEVER_INLINE unsigned put_inline(struct room *room, const struct fxt_string *string) {
    size_t length = string->length;
    size_t size = fxl_padded_size(length);
    if (size > room->spare || (fxl_copy_padded(room->at, string->text, length)
                                   ? memchr(string->text, 0, length) != NULL
                                   : !fxw_is_sound_text(string->text, length))) {
        return DOUBT;
    }
    room->at += size;
    room->spare -= size;
    return fxl_inline_ref(length);
}

/* What becomes of a string whose `ref` is 0. */
enum choice {
    INLINE,
    LOOK_UP,
    INTERN
};

static FXL_ALWAYS_INLINE unsigned put_string(struct fxtwriter *writer, struct room *room,
                                             const struct fxt_string *string, enum choice choice) {
    size_t length = string->length;
    if (length == 0) {
        return string->ref ? DOUBT : 0;
    }
    if (length > FXT_MAX_STRING_BYTES || !string->text) {
        return DOUBT;
    }
    if (string->ref == 0 && choice != INLINE) {
        unsigned index =
            fxw_string_index(&writer->tables, writer->provider->scope, string->text, length);
        if (index) {
            return index;
        }
        if (choice == INTERN && fxw_would_intern(writer, FXW_STRINGS, length)) {
            return DOUBT;
        }
    } else if (string->ref && !(string->ref & FXT_INLINE_STRING)) {
        return holds(writer, FXW_STRINGS, string->ref, string->text, length) ? string->ref : DOUBT;
    }
    return put_inline(room, string);
}

static FXL_ALWAYS_INLINE unsigned put_thread(struct fxtwriter *writer, struct room *room,
                                             const struct fxt_thread *thread, bool exact) {
    const uint64_t ids[] = {thread->pid, thread->tid};
    if (thread->ref) {
        return holds(writer, FXW_THREADS, thread->ref, ids, sizeof ids) ? thread->ref : DOUBT;
    }
    if (!exact) {
        if (!writer->last_thread || memcmp(writer->last_thread->content, ids, sizeof ids) != 0) {
            writer->last_thread = fxw_thread_with(&writer->tables, writer->provider->scope, ids);
        }
        if (writer->last_thread) {
            return writer->last_thread->index;
        }
    }
    if (room->spare < sizeof ids || (!exact && fxw_would_intern(writer, FXW_THREADS, sizeof ids))) {
        return DOUBT;
    }
    memcpy(room->at, ids, sizeof ids);
    room->at += sizeof ids;
    room->spare -= sizeof ids;
    return 0;
}

static FXL_ALWAYS_INLINE bool put_argument(struct fxtwriter *writer, struct room *room,
                                           const struct fxt_argument *argument, bool exact) {
    uint8_t *start = room->at;
    room->at += FXT_WORD_BYTES;
    unsigned name = put_string(writer, room, &argument->name, exact ? INLINE : INTERN);
    unsigned type = argument->type;
    if (name == DOUBT || type >= FXT_ARG_BLOB || argument->extra.length) {
        return false;
    }
    uint64_t header = fxt_field_put(FXT_F_ARG_TYPE, type) | fxt_field_put(FXT_F_ARG_NAME, name);
    if (type == FXT_ARG_STRING) {
        unsigned value = put_string(writer, room, &argument->as.string, exact ? INLINE : LOOK_UP);
        if (value == DOUBT) {
            return false;
        }
        header |= fxt_field_put(FXT_F_ARG_STRING, value);
    } else if (fxl_is_wide(type)) {
        fxtwriter_store_(room->at, 0, argument->as.uint_value);
        room->at += FXT_WORD_BYTES;
    } else if (type == FXT_ARG_BOOL) {
        header |= fxt_field_put(FXT_F_ARG_BOOL, argument->as.bool_value);
    } else if (type != FXT_ARG_NULL) {
        const union fxtwriter_data value = {.uint_value = argument->as.uint_value};
        if (!fxtwriter_fits_(type, value)) {
            return false;
        }
        header |= fxt_field_put(FXT_F_ARG_VALUE, value.uint_value);
    }
    fxtwriter_store_(start, 0, header | fxw_size_bits(start, room->at));
    return true;
}

/* A provider that has a timed record has passed the checks on its place in the trace. */
static FXL_ALWAYS_INLINE bool is_ordinary(const struct fxtwriter *writer,
                                          const struct fxt_record *record) {
    unsigned type = record->as.event.type;
    uint64_t last = type == FXT_EVENT_DURATION_COMPLETE ? record->as.event.end : record->timestamp;
    return writer->hot.stamp != FXW_STAMP_BLOCKED && writer->provider->timed &&
           type <= FXT_EVENT_FLOW_END && record->timestamp <= last &&
           last <= writer->hot.max_ticks && record->extra.length == 0 &&
           record->argument_count <= (record->arguments ? FXT_MAX_ARGUMENTS : 0) &&
           (type != FXT_EVENT_COUNTER || fxl_has_numeric_argument(record));
}

bool fxw_put_known_event(struct fxtwriter *writer, const struct fxt_record *record, bool exact) {
    size_t count = record->argument_count;
    if (!is_ordinary(writer, record) || !fxw_has_room_for(writer, count)) {
        return false;
    }
    uint8_t *start = writer->hot.cursor;
    size_t most =
        (size_t)fxl_min((size_t)(writer->hot.end - start), FXT_MAX_RECORD_WORDS * FXT_WORD_BYTES);
    struct room room = {start + 2 * FXT_WORD_BYTES, most - fxw_fixed_bytes(count)};
    enum choice choice = exact ? INLINE : INTERN;
    unsigned thread = put_thread(writer, &room, &record->thread, exact);
    unsigned category = put_string(writer, &room, &record->category, choice);
    unsigned name = put_string(writer, &room, &record->name, choice);
    if ((thread | category | name) & DOUBT) {
        return false;
    }
    uint64_t header = fxt_field_put(FXT_F_RECORD_TYPE, FXT_RECORD_EVENT) |
                      fxt_field_put(FXT_F_EVENT_TYPE, record->as.event.type) |
                      fxt_field_put(FXT_F_EVENT_ARGUMENT_COUNT, count) |
                      fxt_field_put(FXT_F_EVENT_THREAD, thread) |
                      fxt_field_put(FXT_F_EVENT_CATEGORY, category) |
                      fxt_field_put(FXT_F_EVENT_NAME, name);
    for (size_t i = 0; i < count; i++) {
        if (!put_argument(writer, &room, &record->arguments[i], exact)) {
            return false;
        }
    }
    if (fxt_event_has_data_word(record->as.event.type)) {
        bool is_complete = record->as.event.type == FXT_EVENT_DURATION_COMPLETE;
        fxtwriter_store_(room.at, 0, is_complete ? record->as.event.end : record->as.event.id);
        room.at += FXT_WORD_BYTES;
    }
    writer->hot.cursor = room.at;
    fxtwriter_store_(start, 0, header | fxw_size_bits(start, room.at));
    fxtwriter_store_(start, 1, record->timestamp);
    return true;
}
