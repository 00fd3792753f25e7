#include "text/keys.h"

/* A record's members have the same offsets in a line, so one table serves both. */
_Static_assert(offsetof(struct fxt_text_line, record) == 0, "the record comes first");

/* clang-format off */

#define MEMBER_KEY(owner, name, value, member, flags, min, max) \
    {name, ", \"" name "\": ", sizeof(name) + 5, flags, (uint8_t)sizeof(((owner *)0)->member), \
     offsetof(owner, member), VALUE_##value, min, max}
#define LINE_KEY(...) MEMBER_KEY(struct fxt_text_line, __VA_ARGS__)
#define KEY(name, value, member, flags, max) LINE_KEY(name, value, record.member, flags, 0, max)
#define END {0}

/* fxt_field_max, as a constant. */
#define MOST(field) (UINT64_MAX >> (63 - (FXT_F_##field >> 8) + (FXT_F_##field & 63)))

#define NUMBER(name, member, field) KEY(name, NUMBER, member, IN_BOTH, MOST(field))
#define WIDE(name, member) KEY(name, WIDE, member, IN_BOTH, UINT64_MAX)
#define TEXT(key, field) KEY(key, TEXT, name, IN_BOTH, MOST(field))
#define THREAD_KEYS(ref, pid, tid, member) \
    LINE_KEY(ref, THREAD_REF, record.member, IN_RAW | OPTIONAL, 1, FXT_MAX_THREAD_INDEX), \
    KEY(pid, PID, member, IN_BOTH, UINT64_MAX), KEY(tid, TID, member, IN_BOTH, UINT64_MAX)

#define PROVIDER KEY("provider", NUMBER, source.provider, IN_RESOLVED | OPTIONAL, MOST(PROVIDER_ID))
#define PROVIDER_ID NUMBER("provider", as.provider.id, PROVIDER_ID)
#define TS WIDE("ts", timestamp)
#define THREAD THREAD_KEYS("thread_ref", "pid", "tid", thread)
#define CATEGORY KEY("category", STRING, category, IN_BOTH, MOST(STRING_LENGTH))
#define NAME KEY("name", STRING, name, IN_BOTH, MOST(STRING_LENGTH))
#define ARGS KEY("args", ARGUMENTS, argument_count, IN_BOTH | OPTIONAL, FXT_MAX_ARGUMENTS)
#define PAYLOAD(max) KEY("payload", PAYLOAD, as.blob.payload, IN_BOTH, max)
#define INDEX(max) \
    KEY("index", NUMBER, as.definition.index, IN_RAW, max), \
    LINE_KEY("through", NUMBER, through, IN_RAW | OPTIONAL | INPUT_ONLY, 1, max)
#define RECORD_END \
    KEY("extra", WORDS, extra, IN_BOTH | OPTIONAL, UINT64_MAX), \
    LINE_KEY("patch", PATCHES, patch_count, IN_RAW | OPTIONAL | INPUT_ONLY, 0, FXT_TEXT_MAX_VALUES), \
    LINE_KEY("keep", NUMBER, keep, IN_RAW | OPTIONAL | INPUT_ONLY, 1, UINT32_MAX), END

#define KEYS(...) (const struct text_key[]){__VA_ARGS__}
#define RECORD(name, kind, forms, ...) \
    {name, KEYS(__VA_ARGS__), forms, FXT_TEXT_RECORD, FXT_KIND_##kind, 0}
#define LITERAL(name, content, key) {name, KEYS(key, END), IN_RAW, content, FXT_KIND_UNKNOWN, 0}
#define EVENT(name, type, ...) \
    {name, KEYS(PROVIDER, __VA_ARGS__, THREAD, CATEGORY, NAME, ARGS, RECORD_END), IN_BOTH, \
     FXT_TEXT_RECORD, FXT_KIND_EVENT, type}
#define ID WIDE("id", as.event.id)

enum {
    UNKNOWN_EVENT = FXT_EVENT_FLOW_END + 1,
    UNKNOWN_ARGUMENT = FXT_ARG_BLOB + 1
};

/* Events come first, each at the position of its number. */
const struct text_type fxt_text_line_types[] = {
    EVENT("instant", FXT_EVENT_INSTANT, TS),
    EVENT("counter", FXT_EVENT_COUNTER, TS, ID),
    EVENT("duration_begin", FXT_EVENT_DURATION_BEGIN, TS),
    EVENT("duration_end", FXT_EVENT_DURATION_END, TS),
    EVENT("duration_complete", FXT_EVENT_DURATION_COMPLETE, TS, WIDE("end", as.event.end)),
    EVENT("async_begin", FXT_EVENT_ASYNC_BEGIN, TS, ID),
    EVENT("async_instant", FXT_EVENT_ASYNC_INSTANT, TS, ID),
    EVENT("async_end", FXT_EVENT_ASYNC_END, TS, ID),
    EVENT("flow_begin", FXT_EVENT_FLOW_BEGIN, TS, ID),
    EVENT("flow_step", FXT_EVENT_FLOW_STEP, TS, ID),
    EVENT("flow_end", FXT_EVENT_FLOW_END, TS, ID),
    EVENT("unknown_event", UNKNOWN_EVENT,
          LINE_KEY("event_type", NUMBER, record.as.event.type, IN_BOTH, UNKNOWN_EVENT, MOST(EVENT_TYPE)),
          TS),
    RECORD("magic", MAGIC, IN_RAW, RECORD_END),
    RECORD("padding", PADDING, IN_RAW, RECORD_END),
    RECORD("provider_info", PROVIDER_INFO, IN_BOTH,
           PROVIDER_ID, TEXT("name", PROVIDER_NAME_LENGTH), RECORD_END),
    RECORD("provider_section", PROVIDER_SECTION, IN_RAW, PROVIDER_ID, RECORD_END),
    RECORD("provider_event", PROVIDER_EVENT, IN_BOTH,
           PROVIDER_ID, NUMBER("event", as.provider.event, PROVIDER_EVENT), RECORD_END),
    RECORD("initialization", INITIALIZATION, IN_BOTH,
           PROVIDER, WIDE("ticks_per_second", as.initialization.ticks_per_second), RECORD_END),
    RECORD("string", STRING, IN_RAW,
           INDEX(FXT_MAX_STRING_INDEX), TEXT("text", STRING_LENGTH), RECORD_END),
    RECORD("thread", THREAD, IN_RAW,
           INDEX(FXT_MAX_THREAD_INDEX), WIDE("pid", thread.pid), WIDE("tid", thread.tid), RECORD_END),
    RECORD("blob", BLOB, IN_BOTH,
           PROVIDER, NAME, NUMBER("blob_type", as.blob.type, BLOB_TYPE), PAYLOAD(MOST(BLOB_LENGTH)),
           RECORD_END),
    RECORD("large_blob", LARGE_BLOB, IN_BOTH,
           PROVIDER, TS, THREAD, CATEGORY, NAME, ARGS, PAYLOAD(UINT64_MAX), RECORD_END),
    RECORD("bare_large_blob", BARE_LARGE_BLOB, IN_BOTH,
           PROVIDER, CATEGORY, NAME, PAYLOAD(UINT64_MAX), RECORD_END),
    RECORD("userspace_object", USERSPACE_OBJECT, IN_BOTH,
           PROVIDER, WIDE("pointer", as.userspace_object.pointer),
           LINE_KEY("thread_ref", THREAD_REF, record.thread, IN_RAW | OPTIONAL, 1, FXT_MAX_THREAD_INDEX),
           KEY("pid", PID, thread, IN_BOTH, UINT64_MAX),
           KEY("tid", INLINE_TID, thread, IN_RAW | OPTIONAL, UINT64_MAX), NAME, ARGS, RECORD_END),
    RECORD("kernel_object", KERNEL_OBJECT, IN_BOTH,
           PROVIDER, WIDE("koid", as.kernel_object.koid),
           NUMBER("object_type", as.kernel_object.type, OBJECT_TYPE), NAME, ARGS, RECORD_END),
    RECORD("context_switch", CONTEXT_SWITCH, IN_BOTH,
           PROVIDER, TS, NUMBER("cpu", as.scheduling.cpu, SCHEDULING_CPU),
           NUMBER("outgoing_state", as.scheduling.outgoing_state, SWITCH_OUTGOING_STATE),
           WIDE("outgoing_tid", thread.tid), WIDE("incoming_tid", as.scheduling.incoming.tid), ARGS,
           RECORD_END),
    RECORD("legacy_context_switch", LEGACY_SWITCH, IN_BOTH,
           PROVIDER, TS, NUMBER("cpu", as.scheduling.cpu, LEGACY_CPU),
           NUMBER("outgoing_state", as.scheduling.outgoing_state, LEGACY_OUTGOING_STATE),
           THREAD_KEYS("outgoing_ref", "outgoing_pid", "outgoing_tid", thread),
           NUMBER("outgoing_priority", as.scheduling.outgoing_priority, LEGACY_OUTGOING_PRIORITY),
           THREAD_KEYS("incoming_ref", "incoming_pid", "incoming_tid", as.scheduling.incoming),
           NUMBER("incoming_priority", as.scheduling.incoming_priority, LEGACY_INCOMING_PRIORITY),
           RECORD_END),
    RECORD("thread_wakeup", THREAD_WAKEUP, IN_BOTH,
           PROVIDER, TS, NUMBER("cpu", as.scheduling.cpu, SCHEDULING_CPU), WIDE("tid", thread.tid),
           ARGS, RECORD_END),
    RECORD("log", LOG, IN_BOTH, PROVIDER, TS, THREAD, TEXT("message", LOG_LENGTH), RECORD_END),
    RECORD("profiler_module", PROFILER_MODULE, IN_BOTH,
           PROVIDER, TS, THREAD, NUMBER("module_id", as.module.id, MODULE_ID),
           TEXT("name", MODULE_NAME_LENGTH),
           KEY("build_id", BYTES, as.module.build_id, IN_BOTH, MOST(MODULE_BUILD_ID_LENGTH)),
           RECORD_END),
    RECORD("profiler_mmap", PROFILER_MMAP, IN_BOTH,
           PROVIDER, TS, THREAD, NUMBER("module_id", as.mmap.module_id, MODULE_ID),
           NUMBER("flags", as.mmap.flags, MMAP_FLAGS), WIDE("address", as.mmap.address),
           WIDE("length", as.mmap.length), WIDE("module_address", as.mmap.module_address),
           RECORD_END),
    RECORD("profiler_backtrace", PROFILER_BACKTRACE, IN_BOTH,
           PROVIDER, TS, THREAD,
           KEY("frames", FRAMES, as.backtrace, IN_BOTH, MOST(BACKTRACE_FRAME_COUNT)), RECORD_END),
    RECORD("unknown", UNKNOWN, IN_BOTH,
           PROVIDER, KEY("header", WORD, as.unknown.header, IN_BOTH, UINT64_MAX), RECORD_END),
    LITERAL("raw", FXT_TEXT_RAW_HEADER, KEY("byte_order", BYTE_ORDER, source.big_endian, IN_RAW, 0)),
    LITERAL("words", FXT_TEXT_WORDS, KEY("words", WORDS, extra, IN_RAW, UINT64_MAX)),
    LITERAL("bytes", FXT_TEXT_BYTES, KEY("bytes", BYTES, extra, IN_RAW, UINT64_MAX)),
    END,
};

#define ARG_KEY(...) MEMBER_KEY(struct fxt_argument, __VA_ARGS__)
#define VALUE(value, member, max) ARG_KEY("value", value, as.member, IN_BOTH, 0, max)
#define ARGUMENT(type_name, number, ...) \
    {type_name, \
     KEYS(ARG_KEY("name", STRING, name, IN_BOTH, 0, MOST(STRING_LENGTH)), __VA_ARGS__, \
          ARG_KEY("extra", WORDS, extra, IN_BOTH | OPTIONAL, 0, UINT64_MAX), END), \
     IN_BOTH, FXT_TEXT_NOTHING, FXT_KIND_UNKNOWN, number}

/* Each is at the position of its number. The first key is the name. */
const struct text_type fxt_text_argument_types[] = {
    ARGUMENT("null", FXT_ARG_NULL, ARG_KEY("value", NONE, as, IN_BOTH | OPTIONAL, 0, 0)),
    ARGUMENT("int32", FXT_ARG_INT32, VALUE(INT32, int_value, INT32_MAX)),
    ARGUMENT("uint32", FXT_ARG_UINT32, VALUE(NUMBER, uint_value, UINT32_MAX)),
    ARGUMENT("int64", FXT_ARG_INT64, VALUE(INT64, int_value, INT64_MAX)),
    ARGUMENT("uint64", FXT_ARG_UINT64, VALUE(WIDE, uint_value, UINT64_MAX)),
    ARGUMENT("double", FXT_ARG_DOUBLE, VALUE(DOUBLE, double_value, 0)),
    ARGUMENT("string", FXT_ARG_STRING, VALUE(STRING, string, MOST(STRING_LENGTH))),
    ARGUMENT("pointer", FXT_ARG_POINTER, VALUE(WIDE, uint_value, UINT64_MAX)),
    ARGUMENT("koid", FXT_ARG_KOID, VALUE(WIDE, uint_value, UINT64_MAX)),
    ARGUMENT("bool", FXT_ARG_BOOL, VALUE(BOOL, bool_value, 0)),
    ARGUMENT("blob", FXT_ARG_BLOB, VALUE(BYTES, blob, (MOST(ARG_SIZE) - 1) * FXT_WORD_BYTES)),
    ARGUMENT("unknown", UNKNOWN_ARGUMENT,
             ARG_KEY("arg_type", NUMBER, type, IN_BOTH, UNKNOWN_ARGUMENT, MOST(ARG_TYPE)),
             VALUE(NUMBER, uint_value, UINT32_MAX)),
    END,
};

#define PATCH_KEY(name, value, max) MEMBER_KEY(struct fxt_text_patch, #name, value, name, IN_RAW, 0, max)

const struct text_type fxt_text_patch_type = {
    "patch",
    KEYS(PATCH_KEY(word, NUMBER, UINT32_MAX), PATCH_KEY(low, NUMBER, 63), PATCH_KEY(high, NUMBER, 63),
         PATCH_KEY(value, WIDE, UINT64_MAX), END),
    IN_RAW, FXT_TEXT_NOTHING, FXT_KIND_UNKNOWN, 0};

/* clang-format on */

const struct text_type *fxt_text_record_type(const struct fxt_record *record) {
    if (record->kind == FXT_KIND_EVENT) {
        unsigned number = record->as.event.type;
        return &fxt_text_line_types[number < UNKNOWN_EVENT ? number : UNKNOWN_EVENT];
    }
    const struct text_type *type = &fxt_text_line_types[UNKNOWN_EVENT];
    while (type->kind != record->kind && type->kind != FXT_KIND_UNKNOWN) {
        type++;
    }
    return type;
}

const struct text_type *fxt_text_argument_type(const struct fxt_argument *argument) {
    unsigned number = argument->type;
    return &fxt_text_argument_types[number < UNKNOWN_ARGUMENT ? number : UNKNOWN_ARGUMENT];
}

const struct text_type *fxt_text_content_type(enum fxt_text_content content) {
    const struct text_type *type = fxt_text_line_types;
    while (type->name && type->content != content) {
        type++;
    }
    return type;
}
