#include "fxt/decode/decode.h"

#include <string.h>

#include "core/words.h"
#include "fxt/decode/cursor.h"

enum {
    LONG_INITIALIZATION_WORDS = 4
};

struct fxl_place fxl_header_place(const struct fxl_decoded *decoded, enum fxt_field field,
                                  const char *what) {
    return (struct fxl_place){what, FXL_IN_RECORD,         decoded->layout,
                              0,    decoded->frame.header, fxl_field_mask(field)};
}

struct fxl_place fxl_number_place(uint64_t word, uint64_t value, const char *what) {
    return (struct fxl_place){what, FXL_IN_RECORD, LAYOUT_NUMBER, word, value, UINT64_MAX};
}

struct fxl_fault *fxl_add_fault(struct fxl_decoded *decoded, enum fxl_rule rule,
                                struct fxl_place place, uint64_t expected, uint64_t found) {
    struct fxl_fault *fault = &decoded->faults[decoded->fault_count++];
    *fault = (struct fxl_fault){rule, place, expected, found, NULL};
    decoded->has_error |= fxl_rules[rule].severity == FXTLINT_ERROR;
    return fault;
}

void fxl_check_padding(struct fxl_decoded *decoded, const struct fxl_byte_run *byte_run,
                       uint64_t last) {
    uint64_t bad_bits = last & fxl_padding_bits(byte_run->length);
    if (bad_bits) {
        struct fxl_place place = byte_run->place;
        place.layout = LAYOUT_BYTE_RUN;
        place.word = byte_run->first_word + byte_run->length / FXT_WORD_BYTES;
        place.value = last;
        place.bits = bad_bits;
        fxl_add_fault(decoded, RULE_NONZERO_PADDING, place, 0, bad_bits)->byte_run = byte_run;
    }
}

static void take_timestamp(struct fxl_cursor *cursor) {
    cursor->out->timed = true;
    cursor->out->timestamp_word = cursor->at;
    cursor->out->record.timestamp = fxl_take_word(cursor, "timestamp");
}

static void unassigned(struct fxl_cursor *cursor, enum fxt_field field, const char *what) {
    cursor->out->open_ended = true;
    if (fxl_cursor_ok(cursor)) {
        fxl_add_fault(cursor->out, RULE_UNASSIGNED_TYPE, fxl_cursor_place(cursor, field, what), 0,
                      fxl_cursor_field(cursor, field));
    }
}

static void decode_unknown(struct fxl_cursor *cursor, enum fxt_field field, const char *what) {
    cursor->out->record.as.unknown.header = cursor->out->frame.header;
    unassigned(cursor, field, what);
}

static void decode_magic(struct fxl_cursor *cursor) {
    struct fxl_place place = cursor->host;
    /* The size is judged as the frame gives it, so that another one can be tried. */
    uint64_t size_bits = fxl_field_mask(FXT_F_RECORD_SIZE);
    place.bits = (place.value ^ FXT_MAGIC) & ~size_bits;
    if (cursor->end > 1 && cursor->end <= FXT_MAX_RECORD_WORDS) {
        place.bits |= size_bits;
    }
    if (place.bits) {
        fxl_add_fault(cursor->out, RULE_BAD_MAGIC, place, FXT_MAGIC, place.value);
    }
}

static void decode_provider(struct fxl_cursor *cursor, struct fxt_record *record) {
    record->as.provider.id = (uint32_t)fxl_cursor_field(cursor, FXT_F_PROVIDER_ID);
    if (record->kind == FXT_KIND_PROVIDER_INFO) {
        fxl_take_text(cursor, FXT_F_PROVIDER_NAME_LENGTH, "provider name", &record->name);
    } else if (record->kind == FXT_KIND_PROVIDER_EVENT) {
        record->as.provider.event = (uint8_t)fxl_cursor_field(cursor, FXT_F_PROVIDER_EVENT);
    }
}

static void decode_initialization(struct fxl_cursor *cursor, struct fxt_record *record) {
    record->as.initialization.ticks_per_second = fxl_take_word(cursor, "tick rate");
    if (cursor->end == LONG_INITIALIZATION_WORDS) {
        cursor->out->dialect = true;
        fxl_add_fault(cursor->out, RULE_LONG_INITIALIZATION,
                      fxl_cursor_place(cursor, FXT_F_RECORD_SIZE, "record"), 0, 0);
    }
}

static void decode_string(struct fxl_cursor *cursor, struct fxt_record *record) {
    record->as.definition.index = (uint16_t)fxl_cursor_field(cursor, FXT_F_STRING_INDEX);
    fxl_take_text(cursor, FXT_F_STRING_LENGTH, "string", &record->name);
}

static void decode_thread(struct fxl_cursor *cursor, struct fxt_record *record) {
    record->as.definition.index = (uint16_t)fxl_cursor_field(cursor, FXT_F_THREAD_INDEX);
    record->thread.pid = fxl_take_word(cursor, "process id");
    record->thread.tid = fxl_take_word(cursor, "thread id");
}

static void look_for_scope(struct fxl_cursor *cursor) {
    struct fxt_bytes rest = fxl_cursor_rest(cursor);
    if (rest.length == FXT_WORD_BYTES && cursor->at + 1 == cursor->end) {
        uint64_t scope = fxl_load(rest.data, cursor->out->frame.big_endian);
        if (scope <= FXT_MAX_INSTANT_SCOPE) {
            cursor->out->dialect = true;
            fxl_add_fault(cursor->out, RULE_INSTANT_SCOPE,
                          fxl_number_place(cursor->at, scope, "scope"), 0, scope);
        }
    }
}

static void decode_event(struct fxl_cursor *cursor, struct fxt_record *record) {
    uint8_t type = (uint8_t)fxl_cursor_field(cursor, FXT_F_EVENT_TYPE);
    record->as.event.type = type;
    take_timestamp(cursor);
    fxl_take_thread(cursor, FXT_F_EVENT_THREAD, "thread", &record->thread, true);
    fxl_take_string(cursor, FXT_F_EVENT_CATEGORY, "category", &record->category);
    fxl_take_string(cursor, FXT_F_EVENT_NAME, "name", &record->name);
    fxl_take_arguments(cursor, FXT_F_EVENT_ARGUMENT_COUNT);
    if (type == FXT_EVENT_INSTANT) {
        look_for_scope(cursor);
    } else if (type == FXT_EVENT_DURATION_COMPLETE) {
        record->as.event.end = fxl_take_word(cursor, "end time");
    } else if (fxt_event_has_data_word(type)) {
        record->as.event.id =
            fxl_take_word(cursor, type == FXT_EVENT_COUNTER ? "counter id" : "correlation id");
    } else if (type > FXT_EVENT_FLOW_END) {
        unassigned(cursor, FXT_F_EVENT_TYPE, "event type");
    }
}

static void decode_blob(struct fxl_cursor *cursor, struct fxt_record *record) {
    record->as.blob.type = (uint8_t)fxl_cursor_field(cursor, FXT_F_BLOB_TYPE);
    record->as.blob.length = fxl_cursor_field(cursor, FXT_F_BLOB_LENGTH);
    fxl_take_string(cursor, FXT_F_BLOB_NAME, "name", &record->name);
    record->as.blob.payload = fxl_take_payload(cursor, FXT_F_BLOB_LENGTH, "payload");
}

static void decode_userspace_object(struct fxl_cursor *cursor, struct fxt_record *record,
                                    bool inline_tid) {
    record->as.userspace_object.inline_tid = inline_tid;
    record->as.userspace_object.pointer = fxl_take_word(cursor, "pointer");
    fxl_take_thread(cursor, FXT_F_OBJECT_PROCESS, "process", &record->thread, inline_tid);
    fxl_take_string(cursor, FXT_F_OBJECT_NAME, "name", &record->name);
    fxl_take_arguments(cursor, FXT_F_OBJECT_ARGUMENT_COUNT);
}

static void decode_kernel_object(struct fxl_cursor *cursor, struct fxt_record *record) {
    record->as.kernel_object.type = (uint8_t)fxl_cursor_field(cursor, FXT_F_OBJECT_TYPE);
    record->as.kernel_object.koid = fxl_take_word(cursor, "koid");
    fxl_take_string(cursor, FXT_F_OBJECT_NAME, "name", &record->name)->any_bytes = true;
    fxl_take_arguments(cursor, FXT_F_OBJECT_ARGUMENT_COUNT);
}

static void decode_legacy_switch(struct fxl_cursor *cursor, struct fxt_record *record) {
    record->as.scheduling.cpu = (uint16_t)fxl_cursor_field(cursor, FXT_F_LEGACY_CPU);
    record->as.scheduling.outgoing_state =
        (uint8_t)fxl_cursor_field(cursor, FXT_F_LEGACY_OUTGOING_STATE);
    record->as.scheduling.outgoing_priority =
        (uint8_t)fxl_cursor_field(cursor, FXT_F_LEGACY_OUTGOING_PRIORITY);
    record->as.scheduling.incoming_priority =
        (uint8_t)fxl_cursor_field(cursor, FXT_F_LEGACY_INCOMING_PRIORITY);
    take_timestamp(cursor);
    fxl_take_thread(cursor, FXT_F_LEGACY_OUTGOING_THREAD, "outgoing thread", &record->thread, true);
    fxl_take_thread(cursor, FXT_F_LEGACY_INCOMING_THREAD, "incoming thread",
                    &record->as.scheduling.incoming, true);
}

static void decode_scheduling(struct fxl_cursor *cursor, struct fxt_record *record) {
    record->as.scheduling.cpu = (uint16_t)fxl_cursor_field(cursor, FXT_F_SCHEDULING_CPU);
    take_timestamp(cursor);
    record->thread.tid = fxl_take_word(cursor, "thread id");
    if (record->kind == FXT_KIND_CONTEXT_SWITCH) {
        record->as.scheduling.outgoing_state =
            (uint8_t)fxl_cursor_field(cursor, FXT_F_SWITCH_OUTGOING_STATE);
        record->as.scheduling.incoming.tid = fxl_take_word(cursor, "incoming thread id");
    }
    fxl_take_arguments(cursor, FXT_F_SCHEDULING_ARGUMENT_COUNT);
}

static void decode_log(struct fxl_cursor *cursor, struct fxt_record *record) {
    take_timestamp(cursor);
    fxl_take_thread(cursor, FXT_F_LOG_THREAD, "thread", &record->thread, true);
    fxl_take_text(cursor, FXT_F_LOG_LENGTH, "message", &record->name);
}

static void decode_profiler(struct fxl_cursor *cursor, struct fxt_record *record) {
    take_timestamp(cursor);
    fxl_take_thread(cursor, FXT_F_PROFILER_THREAD, "thread", &record->thread, true);
    if (record->kind == FXT_KIND_PROFILER_MODULE) {
        record->as.module.id = (uint16_t)fxl_cursor_field(cursor, FXT_F_MODULE_ID);
        fxl_take_text(cursor, FXT_F_MODULE_NAME_LENGTH, "module name", &record->name);
        record->as.module.build_id =
            fxl_take_payload(cursor, FXT_F_MODULE_BUILD_ID_LENGTH, "build id");
    } else if (record->kind == FXT_KIND_PROFILER_MMAP) {
        record->as.mmap.module_id = (uint16_t)fxl_cursor_field(cursor, FXT_F_MODULE_ID);
        record->as.mmap.flags = (uint8_t)fxl_cursor_field(cursor, FXT_F_MMAP_FLAGS);
        record->as.mmap.address = fxl_take_word(cursor, "start address");
        record->as.mmap.length = fxl_take_word(cursor, "range length");
        record->as.mmap.module_address = fxl_take_word(cursor, "module address");
    } else {
        struct fxl_place count = fxl_cursor_place(cursor, FXT_F_BACKTRACE_FRAME_COUNT, "backtrace");
        size_t frames = (size_t)fxl_cursor_field(cursor, FXT_F_BACKTRACE_FRAME_COUNT);
        fxl_cursor_require(cursor, frames, count);
        for (size_t i = 0; i < frames; i++) {
            cursor->out->frames[i] = fxl_take_word(cursor, count.what);
        }
        record->as.backtrace.frames = cursor->out->frames;
        record->as.backtrace.frame_count = frames;
    }
}

static void decode_large_blob(struct fxl_cursor *cursor, struct fxt_record *record) {
    bool bare = record->kind == FXT_KIND_BARE_LARGE_BLOB;
    uint64_t word = 0;
    if (!fxl_take_deciding_word(cursor, "format word", &word)) {
        return;
    }
    fxl_cursor_adopt(cursor, bare ? LAYOUT_LARGE_NAMES : LAYOUT_LARGE_METADATA, word);
    fxl_take_string(cursor, FXT_F_LARGE_CATEGORY, "category", &record->category);
    fxl_take_string(cursor, FXT_F_LARGE_NAME, "name", &record->name);
    if (!bare) {
        take_timestamp(cursor);
        fxl_take_thread(cursor, FXT_F_LARGE_THREAD, "thread", &record->thread, true);
        fxl_take_arguments(cursor, FXT_F_LARGE_ARGUMENT_COUNT);
    }
    if (fxl_take_deciding_word(cursor, "payload length", &record->as.blob.length)) {
        fxl_cursor_adopt(cursor, LAYOUT_NUMBER, record->as.blob.length);
        record->as.blob.payload = fxl_take_payload(cursor, FXT_F_WORD, "payload");
    }
}

static void decode_body(struct fxl_cursor *cursor, struct fxt_record *record, bool inline_tid) {
    /* clang-format off */
    switch (cursor->out->layout) {
    case LAYOUT_MAGIC:              decode_magic(cursor); break;
    case LAYOUT_PROVIDER_INFO:
    case LAYOUT_PROVIDER_SECTION:
    case LAYOUT_PROVIDER_EVENT:     decode_provider(cursor, record); break;
    case LAYOUT_PADDING:            cursor->out->open_ended = true; break;
    case LAYOUT_INITIALIZATION:     decode_initialization(cursor, record); break;
    case LAYOUT_STRING:             decode_string(cursor, record); break;
    case LAYOUT_THREAD:             decode_thread(cursor, record); break;
    case LAYOUT_EVENT:              decode_event(cursor, record); break;
    case LAYOUT_BLOB:               decode_blob(cursor, record); break;
    case LAYOUT_USERSPACE_OBJECT:   decode_userspace_object(cursor, record, inline_tid); break;
    case LAYOUT_KERNEL_OBJECT:      decode_kernel_object(cursor, record); break;
    case LAYOUT_LEGACY_SWITCH:      decode_legacy_switch(cursor, record); break;
    case LAYOUT_CONTEXT_SWITCH:
    case LAYOUT_THREAD_WAKEUP:      decode_scheduling(cursor, record); break;
    case LAYOUT_LOG:                decode_log(cursor, record); break;
    case LAYOUT_PROFILER_MODULE:
    case LAYOUT_PROFILER_MMAP:
    case LAYOUT_PROFILER_BACKTRACE: decode_profiler(cursor, record); break;
    case LAYOUT_LARGE_BLOB:
    case LAYOUT_BARE_LARGE_BLOB:    decode_large_blob(cursor, record); break;
    case LAYOUT_ANY_METADATA:   decode_unknown(cursor, FXT_F_METADATA_TYPE, "metadata type"); break;
    case LAYOUT_ANY_TRACE_INFO: decode_unknown(cursor, FXT_F_TRACE_INFO_TYPE, "trace info type"); break;
    case LAYOUT_ANY_SCHEDULING: decode_unknown(cursor, FXT_F_SCHEDULING_TYPE, "scheduling type"); break;
    case LAYOUT_ANY_PROFILER:   decode_unknown(cursor, FXT_F_PROFILER_TYPE, "profiler type"); break;
    case LAYOUT_ANY_LARGE:      decode_unknown(cursor, FXT_F_LARGE_TYPE, "large record type"); break;
    case LAYOUT_ANY_LARGE_BLOB: decode_unknown(cursor, FXT_F_LARGE_BLOB_FORMAT, "large blob format"); break;
    default:                    decode_unknown(cursor, FXT_F_RECORD_TYPE, "record type"); break;
    }
    /* clang-format on */
}

static void decode_as(struct fxl_decoded *decoded, struct fxl_frame frame, bool inline_tid) {
    memset(decoded, 0, offsetof(struct fxl_decoded, byte_runs));
    decoded->frame = frame;
    decoded->layout = fxl_record_layout(frame.header);
    decoded->record.kind = fxl_layout_kind(decoded->layout);
    decoded->record.arguments = decoded->arguments;
    decoded->record.category.text = "";
    decoded->record.name.text = "";

    struct fxl_cursor cursor = {decoded, 1, frame.words, {.argument = FXL_IN_RECORD}};
    fxl_cursor_adopt(&cursor, decoded->layout, frame.header);
    decode_body(&cursor, &decoded->record, inline_tid);
    decoded->content_words = cursor.at;
    if (!fxl_cursor_ok(&cursor)) {
        return;
    }
    decoded->record.extra = fxl_cursor_rest(&cursor);
    if (!decoded->open_ended && !fxl_fits(decoded)) {
        fxl_add_fault(decoded, RULE_TRAILING_WORDS,
                      fxl_header_place(decoded, fxl_size_field(frame.header), "record"), cursor.at,
                      frame.words);
    }
}

void fxl_decode(struct fxl_decoded *decoded, struct fxl_frame frame) {
    decode_as(decoded, frame, false);
    if (decoded->layout != LAYOUT_USERSPACE_OBJECT || decoded->record.thread.ref != 0 ||
        fxl_fits(decoded)) {
        return;
    }
    /* Fuchsia's own serializer puts a thread id after an inline process id. */
    bool sound_with_one_word = !decoded->has_error;
    decode_as(decoded, frame, true);
    if (decoded->starved && !decoded->has_error) {
        return; /* what there is of it fits this form */
    }
    if (fxl_fits(decoded) && !(decoded->has_error && sound_with_one_word)) {
        fxl_add_fault(decoded, RULE_TWO_WORD_PROCESS,
                      fxl_number_place(3, decoded->record.thread.tid, "process"), 0, 0);
    } else {
        decode_as(decoded, frame, false);
    }
}
