/* The layout of records. */
#include "writer/encoder.h"

#include "format/kinds.h"
#include "writer/pass.h"

void fxw_drain(struct pass *pass, const void *bytes, size_t length) {
    const struct fxw_sink *sink = pass->sink;
    pass->failed = pass->failed ||
                   (pass->staged && !sink->put(sink->context, pass->stage, pass->staged)) ||
                   (length && !sink->put(sink->context, bytes, length));
    pass->staged = 0;
}

static void put_header(struct pass *pass, enum fxt_record_type type, uint64_t fields) {
    put_word(pass, fxt_field_put(FXT_F_RECORD_TYPE, type) |
                       fxt_field_put(FXT_F_RECORD_SIZE, pass->size) | fields);
}

static void put_thread(struct pass *pass, const struct fxt_thread *thread) {
    if (thread->ref == 0) {
        put_word(pass, thread->pid);
        put_word(pass, thread->tid);
    }
}

static void put_time_and_thread(struct pass *pass, const struct fxt_record *record) {
    put_word(pass, record->timestamp);
    put_thread(pass, &record->thread);
}

static uint64_t argument_count(struct pass *pass, enum fxt_field id,
                               const struct fxt_record *record) {
    return size_field(pass, id, "argument count", record->argument_count);
}

static void put_provider(struct pass *pass, const struct fxt_record *record,
                         enum fxt_metadata_type type, uint64_t fields) {
    put_header(pass, FXT_RECORD_METADATA,
               fxt_field_put(FXT_F_METADATA_TYPE, type) |
                   fxt_field_put(FXT_F_PROVIDER_ID, record->as.provider.id) | fields);
}

static void put_string_record(struct pass *pass, const struct fxt_record *record) {
    uint64_t fields = field(pass, FXT_F_STRING_INDEX, "string index", record->as.definition.index);
    fields |= size_field(pass, FXT_F_STRING_LENGTH, "string length", record->name.length);
    put_header(pass, FXT_RECORD_STRING, fields);
    put_byte_run(pass, record->name.text, record->name.length);
}

static void put_event(struct pass *pass, const struct fxt_record *record) {
    uint8_t type = record->as.event.type;
    uint64_t fields = field(pass, FXT_F_EVENT_TYPE, "event type", type);
    fields |= argument_count(pass, FXT_F_EVENT_ARGUMENT_COUNT, record);
    fields |= string_ref(pass, FXT_F_EVENT_CATEGORY, &record->category);
    fields |= string_ref(pass, FXT_F_EVENT_NAME, &record->name);
    put_header(pass, FXT_RECORD_EVENT,
               fields | fxt_field_put(FXT_F_EVENT_THREAD, record->thread.ref));
    put_time_and_thread(pass, record);
    put_string(pass, &record->category);
    put_string(pass, &record->name);
    fxw_put_arguments(pass, record);
    if (fxt_event_has_data_word(type)) {
        put_word(pass,
                 type == FXT_EVENT_DURATION_COMPLETE ? record->as.event.end : record->as.event.id);
    }
}

static uint64_t blob_length(struct pass *pass, const struct fxt_record *record) {
    uint64_t given = record->as.blob.payload.length;
    uint64_t length = record->as.blob.length ? record->as.blob.length : given;
    require(pass, FXW_MISFIT_CONTRADICTION, "payload bytes given", given, length);
    return length;
}

static void put_blob(struct pass *pass, const struct fxt_record *record) {
    struct fxt_bytes payload = record->as.blob.payload;
    require(pass, FXW_MISFIT_CONTRADICTION, "stated payload length", blob_length(pass, record),
            payload.length);
    uint64_t fields = string_ref(pass, FXT_F_BLOB_NAME, &record->name);
    fields |= size_field(pass, FXT_F_BLOB_LENGTH, "payload length", payload.length);
    put_header(pass, FXT_RECORD_BLOB,
               fields | fxt_field_put(FXT_F_BLOB_TYPE, record->as.blob.type));
    put_string(pass, &record->name);
    put_byte_run(pass, payload.data, payload.length);
}

static void put_object(struct pass *pass, const struct fxt_record *record) {
    uint64_t fields = string_ref(pass, FXT_F_OBJECT_NAME, &record->name);
    fields |= argument_count(pass, FXT_F_OBJECT_ARGUMENT_COUNT, record);
    if (record->kind == FXT_KIND_KERNEL_OBJECT) {
        put_header(pass, FXT_RECORD_KERNEL_OBJECT,
                   fields | fxt_field_put(FXT_F_OBJECT_TYPE, record->as.kernel_object.type));
        put_word(pass, record->as.kernel_object.koid);
    } else {
        put_header(pass, FXT_RECORD_USERSPACE_OBJECT,
                   fields | fxt_field_put(FXT_F_OBJECT_PROCESS, record->thread.ref));
        put_word(pass, record->as.userspace_object.pointer);
        if (record->as.userspace_object.inline_tid) {
            put_thread(pass, &record->thread);
        } else if (record->thread.ref == 0) {
            put_word(pass, record->thread.pid);
        }
    }
    put_string(pass, &record->name);
    fxw_put_arguments(pass, record);
}

static void put_legacy_switch(struct pass *pass, const struct fxt_record *record) {
    uint64_t fields = field(pass, FXT_F_LEGACY_CPU, "cpu", record->as.scheduling.cpu);
    fields |= field(pass, FXT_F_LEGACY_OUTGOING_STATE, "outgoing state",
                    record->as.scheduling.outgoing_state);
    fields |=
        fxt_field_put(FXT_F_LEGACY_OUTGOING_THREAD, record->thread.ref) |
        fxt_field_put(FXT_F_LEGACY_INCOMING_THREAD, record->as.scheduling.incoming.ref) |
        fxt_field_put(FXT_F_LEGACY_OUTGOING_PRIORITY, record->as.scheduling.outgoing_priority) |
        fxt_field_put(FXT_F_LEGACY_INCOMING_PRIORITY, record->as.scheduling.incoming_priority);
    put_header(pass, FXT_RECORD_SCHEDULING, fields);
    put_time_and_thread(pass, record);
    put_thread(pass, &record->as.scheduling.incoming);
}

static void put_scheduling(struct pass *pass, const struct fxt_record *record,
                           enum fxt_scheduling_type type) {
    uint64_t fields = argument_count(pass, FXT_F_SCHEDULING_ARGUMENT_COUNT, record) |
                      fxt_field_put(FXT_F_SCHEDULING_CPU, record->as.scheduling.cpu) |
                      fxt_field_put(FXT_F_SCHEDULING_TYPE, type);
    if (type == FXT_SCHEDULING_SWITCH) {
        fields |= field(pass, FXT_F_SWITCH_OUTGOING_STATE, "outgoing state",
                        record->as.scheduling.outgoing_state);
    }
    put_header(pass, FXT_RECORD_SCHEDULING, fields);
    put_word(pass, record->timestamp);
    put_word(pass, record->thread.tid);
    if (type == FXT_SCHEDULING_SWITCH) {
        put_word(pass, record->as.scheduling.incoming.tid);
    }
    fxw_put_arguments(pass, record);
}

static void put_log(struct pass *pass, const struct fxt_record *record) {
    put_header(pass, FXT_RECORD_LOG,
               size_field(pass, FXT_F_LOG_LENGTH, "message length", record->name.length) |
                   fxt_field_put(FXT_F_LOG_THREAD, record->thread.ref));
    put_time_and_thread(pass, record);
    put_byte_run(pass, record->name.text, record->name.length);
}

static void start_profiler(struct pass *pass, const struct fxt_record *record,
                           enum fxt_profiler_type type, uint64_t fields) {
    put_header(pass, FXT_RECORD_PROFILER,
               fxt_field_put(FXT_F_PROFILER_TYPE, type) |
                   fxt_field_put(FXT_F_PROFILER_THREAD, record->thread.ref) | fields);
    put_time_and_thread(pass, record);
}

static void put_module(struct pass *pass, const struct fxt_record *record) {
    struct fxt_bytes build_id = record->as.module.build_id;
    uint64_t fields =
        size_field(pass, FXT_F_MODULE_NAME_LENGTH, "name length", record->name.length);
    fields |= size_field(pass, FXT_F_MODULE_BUILD_ID_LENGTH, "build id length", build_id.length);
    start_profiler(pass, record, FXT_PROFILER_MODULE,
                   fields | fxt_field_put(FXT_F_MODULE_ID, record->as.module.id));
    put_byte_run(pass, record->name.text, record->name.length);
    put_byte_run(pass, build_id.data, build_id.length);
}

static void put_mmap(struct pass *pass, const struct fxt_record *record) {
    start_profiler(pass, record, FXT_PROFILER_MMAP,
                   fxt_field_put(FXT_F_MODULE_ID, record->as.mmap.module_id) |
                       field(pass, FXT_F_MMAP_FLAGS, "flags", record->as.mmap.flags));
    put_word(pass, record->as.mmap.address);
    put_word(pass, record->as.mmap.length);
    put_word(pass, record->as.mmap.module_address);
}

static void put_backtrace(struct pass *pass, const struct fxt_record *record) {
    size_t count = record->as.backtrace.frame_count;
    start_profiler(pass, record, FXT_PROFILER_BACKTRACE,
                   size_field(pass, FXT_F_BACKTRACE_FRAME_COUNT, "frame count", count));
    for (size_t i = 0; i < count && !pass->failed; i++) {
        put_word(pass, record->as.backtrace.frames[i]);
    }
}

static void put_large_blob(struct pass *pass, const struct fxt_record *record, unsigned format) {
    put_word(pass, fxt_field_put(FXT_F_LARGE_RECORD_TYPE, FXT_RECORD_LARGE) |
                       fxt_field_put(FXT_F_LARGE_SIZE, pass->size) |
                       fxt_field_put(FXT_F_LARGE_BLOB_FORMAT, format));
    uint64_t fields = string_ref(pass, FXT_F_LARGE_CATEGORY, &record->category);
    fields |= string_ref(pass, FXT_F_LARGE_NAME, &record->name);
    if (format == FXT_LARGE_BLOB_WITH_METADATA) {
        fields |= argument_count(pass, FXT_F_LARGE_ARGUMENT_COUNT, record) |
                  fxt_field_put(FXT_F_LARGE_THREAD, record->thread.ref);
    }
    put_word(pass, fields);
    put_string(pass, &record->category);
    put_string(pass, &record->name);
    if (format == FXT_LARGE_BLOB_WITH_METADATA) {
        put_time_and_thread(pass, record);
        fxw_put_arguments(pass, record);
    }
    uint64_t length = blob_length(pass, record);
    put_word(pass, length);
    pass->words += fxt_words_for(length);
    put_bytes(pass, record->as.blob.payload.data, record->as.blob.payload.length);
    if (length == record->as.blob.payload.length) {
        put_padding(pass, length);
    }
}

static void put_content(struct pass *pass, const struct fxt_record *record) {
    switch (record->kind) {
    case FXT_KIND_UNKNOWN:
        put_word(pass, record->as.unknown.header);
        break;
    case FXT_KIND_MAGIC:
        put_header(pass, FXT_RECORD_METADATA, FXT_MAGIC - fxt_field_put(FXT_F_RECORD_SIZE, 1));
        break;
    case FXT_KIND_PROVIDER_INFO:
        put_provider(
            pass, record, FXT_METADATA_PROVIDER_INFO,
            size_field(pass, FXT_F_PROVIDER_NAME_LENGTH, "name length", record->name.length));
        put_byte_run(pass, record->name.text, record->name.length);
        break;
    case FXT_KIND_PROVIDER_SECTION:
        put_provider(pass, record, FXT_METADATA_PROVIDER_SECTION, 0);
        break;
    case FXT_KIND_PROVIDER_EVENT:
        put_provider(pass, record, FXT_METADATA_PROVIDER_EVENT,
                     field(pass, FXT_F_PROVIDER_EVENT, "event id", record->as.provider.event));
        break;
    case FXT_KIND_PADDING:
        put_header(pass, FXT_RECORD_METADATA, 0);
        break;
    case FXT_KIND_INITIALIZATION:
        put_header(pass, FXT_RECORD_INITIALIZATION, 0);
        put_word(pass, record->as.initialization.ticks_per_second);
        break;
    case FXT_KIND_STRING:
        put_string_record(pass, record);
        break;
    case FXT_KIND_THREAD:
        put_header(pass, FXT_RECORD_THREAD,
                   field(pass, FXT_F_THREAD_INDEX, "thread index", record->as.definition.index));
        put_word(pass, record->thread.pid);
        put_word(pass, record->thread.tid);
        break;
    case FXT_KIND_EVENT:
        put_event(pass, record);
        break;
    case FXT_KIND_BLOB:
        put_blob(pass, record);
        break;
    case FXT_KIND_USERSPACE_OBJECT:
    case FXT_KIND_KERNEL_OBJECT:
        put_object(pass, record);
        break;
    case FXT_KIND_LEGACY_SWITCH:
        put_legacy_switch(pass, record);
        break;
    case FXT_KIND_CONTEXT_SWITCH:
        put_scheduling(pass, record, FXT_SCHEDULING_SWITCH);
        break;
    case FXT_KIND_THREAD_WAKEUP:
        put_scheduling(pass, record, FXT_SCHEDULING_WAKEUP);
        break;
    case FXT_KIND_LOG:
        put_log(pass, record);
        break;
    case FXT_KIND_PROFILER_MODULE:
        put_module(pass, record);
        break;
    case FXT_KIND_PROFILER_MMAP:
        put_mmap(pass, record);
        break;
    case FXT_KIND_PROFILER_BACKTRACE:
        put_backtrace(pass, record);
        break;
    case FXT_KIND_LARGE_BLOB:
        put_large_blob(pass, record, FXT_LARGE_BLOB_WITH_METADATA);
        break;
    case FXT_KIND_BARE_LARGE_BLOB:
        put_large_blob(pass, record, FXT_LARGE_BLOB_BARE);
        break;
    default:
        require(pass, FXW_MISFIT_CONTRADICTION, "kind", (unsigned)record->kind, FXL_LAST_KIND);
    }
}

static bool is_large_blob(const struct fxt_record *record) {
    return record->kind == FXT_KIND_LARGE_BLOB || record->kind == FXT_KIND_BARE_LARGE_BLOB;
}

uint64_t fxw_blob_rest(const struct fxt_record *record) {
    return is_large_blob(record) && record->as.blob.length > record->as.blob.payload.length
               ? record->as.blob.length - record->as.blob.payload.length
               : 0;
}

uint64_t fxw_measure(const struct fxt_record *record, struct fxw_misfit *misfit) {
    struct pass pass = {.misfit = misfit, .argument = -1};
    put_content(&pass, record);
    put_extra(&pass, record->extra);
    if (record->kind != FXT_KIND_UNKNOWN) {
        enum fxt_field size = is_large_blob(record) ? FXT_F_LARGE_SIZE : FXT_F_RECORD_SIZE;
        require(&pass, FXW_MISFIT_SIZE, "record size in words", pass.words, fxt_field_max(size));
    }
    return pass.failed ? 0 : pass.words;
}

bool fxw_encode_measured(const struct fxt_record *record, uint64_t words,
                         const struct fxw_sink *sink) {
    struct fxw_misfit none;
    uint8_t stage[STAGE_BYTES];
    struct pass pass = {
        .sink = sink, .misfit = &none, .size = words, .argument = -1, .stage = stage};
    put_content(&pass, record);
    if (fxw_blob_rest(record) == 0) {
        put_extra(&pass, record->extra);
    }
    fxw_drain(&pass, NULL, 0);
    return !pass.failed;
}

enum fxw_result fxw_encode(const struct fxt_record *record, const struct fxw_sink *sink,
                           struct fxw_misfit *misfit) {
    uint64_t words = fxw_measure(record, misfit);
    if (words == 0) {
        return FXW_MISFIT;
    }
    return fxw_encode_measured(record, words, sink) ? FXW_OK : FXW_SINK_FAILED;
}

bool fxw_finish_blob(const struct fxt_record *record, const struct fxw_sink *sink) {
    struct pass pass = {.sink = sink};
    put_padding(&pass, record->as.blob.length);
    put_bytes(&pass, record->extra.data, record->extra.length);
    return !pass.failed;
}
