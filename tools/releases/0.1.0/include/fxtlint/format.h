/* The numbers and bit ranges of the Fuchsia trace format. Every range is stated here, once.
 * Names that end in an underscore are the library's own, and may change. */
#ifndef FXTLINT_FORMAT_H
#define FXTLINT_FORMAT_H

#include <stdint.h>

#define FXT_MAGIC UINT64_C(0x0016547846040010)
#define FXT_DEFAULT_TICKS_PER_SECOND UINT64_C(1000000000)
#define FXT_MAX_LARGE_RECORD_WORDS UINT64_C(0xffffffff)

enum {
    FXT_WORD_BYTES = 8,
    FXT_MAX_RECORD_WORDS = 4095,
    FXT_MAX_ARGUMENTS = 15,
    FXT_MAX_STRING_INDEX = 0x7fff,
    FXT_MAX_THREAD_INDEX = 0xff,
    FXT_MAX_STRING_BYTES = 32000, /* the specification's limit; the fields hold 32767 */
    FXT_INLINE_STRING = 0x8000    /* set in a string reference whose other bits are a length */
};

enum fxt_record_type {
    FXT_RECORD_METADATA = 0,
    FXT_RECORD_INITIALIZATION = 1,
    FXT_RECORD_STRING = 2,
    FXT_RECORD_THREAD = 3,
    FXT_RECORD_EVENT = 4,
    FXT_RECORD_BLOB = 5,
    FXT_RECORD_USERSPACE_OBJECT = 6,
    FXT_RECORD_KERNEL_OBJECT = 7,
    FXT_RECORD_SCHEDULING = 8,
    FXT_RECORD_LOG = 9,
    FXT_RECORD_PROFILER = 10,
    FXT_RECORD_LARGE = 15
};

enum fxt_metadata_type {
    FXT_METADATA_PADDING = 0, /* not in the specification; older kernels write it */
    FXT_METADATA_PROVIDER_INFO = 1,
    FXT_METADATA_PROVIDER_SECTION = 2,
    FXT_METADATA_PROVIDER_EVENT = 3,
    FXT_METADATA_TRACE_INFO = 4
};

enum fxt_event_type {
    FXT_EVENT_INSTANT = 0,
    FXT_EVENT_COUNTER = 1,
    FXT_EVENT_DURATION_BEGIN = 2,
    FXT_EVENT_DURATION_END = 3,
    FXT_EVENT_DURATION_COMPLETE = 4,
    FXT_EVENT_ASYNC_BEGIN = 5,
    FXT_EVENT_ASYNC_INSTANT = 6,
    FXT_EVENT_ASYNC_END = 7,
    FXT_EVENT_FLOW_BEGIN = 8,
    FXT_EVENT_FLOW_STEP = 9,
    FXT_EVENT_FLOW_END = 10
};

enum fxt_argument_type {
    FXT_ARG_NULL = 0,
    FXT_ARG_INT32 = 1,
    FXT_ARG_UINT32 = 2,
    FXT_ARG_INT64 = 3,
    FXT_ARG_UINT64 = 4,
    FXT_ARG_DOUBLE = 5,
    FXT_ARG_STRING = 6,
    FXT_ARG_POINTER = 7,
    FXT_ARG_KOID = 8,
    FXT_ARG_BOOL = 9,
    FXT_ARG_BLOB = 10
};

enum fxt_blob_type {
    FXT_BLOB_DATA = 1,
    FXT_BLOB_LAST_BRANCH = 2,
    FXT_BLOB_PERFETTO = 3
};

enum fxt_scheduling_type {
    FXT_SCHEDULING_LEGACY_SWITCH = 0,
    FXT_SCHEDULING_SWITCH = 1,
    FXT_SCHEDULING_WAKEUP = 2
};

enum fxt_thread_state {
    FXT_STATE_NEW = 0,
    FXT_STATE_RUNNING = 1,
    FXT_STATE_SUSPENDED = 2,
    FXT_STATE_BLOCKED = 3,
    FXT_STATE_DYING = 4,
    FXT_STATE_DEAD = 5
};

enum fxt_profiler_type {
    FXT_PROFILER_MODULE = 0,
    FXT_PROFILER_MMAP = 1,
    FXT_PROFILER_BACKTRACE = 2
};

enum {
    FXT_TRACE_INFO_MAGIC = 0,
    FXT_PROVIDER_BUFFER_FULL = 0,
    FXT_LARGE_TYPE_BLOB = 0,
    FXT_LARGE_BLOB_WITH_METADATA = 0,
    FXT_LARGE_BLOB_BARE = 1,
    FXT_OBJECT_PROCESS = 1,
    FXT_OBJECT_THREAD = 2,
    FXT_MAX_INSTANT_SCOPE = 2
};

/* clang-format off */

/* Field groups: F(name, lowest bit, highest bit, label). A word is made of several groups. */
#define FXT_GROUP_NONE_(F)
#define FXT_GROUP_RECORD_(F) \
    F(RECORD_TYPE, 0, 3, "record type") \
    F(RECORD_SIZE, 4, 15, "size in words")
#define FXT_GROUP_METADATA_(F) \
    F(METADATA_TYPE, 16, 19, "metadata type")
#define FXT_GROUP_PROVIDER_(F) \
    F(PROVIDER_ID, 20, 51, "provider id")
#define FXT_GROUP_PROVIDER_INFO_(F) \
    F(PROVIDER_NAME_LENGTH, 52, 59, "name length")
#define FXT_GROUP_PROVIDER_EVENT_(F) \
    F(PROVIDER_EVENT, 52, 55, "event id")
#define FXT_GROUP_TRACE_INFO_(F) \
    F(TRACE_INFO_TYPE, 20, 23, "trace info type")
#define FXT_GROUP_MAGIC_(F) \
    F(MAGIC_NUMBER, 24, 55, "magic number")
#define FXT_GROUP_STRING_(F) \
    F(STRING_INDEX, 16, 30, "string index") \
    F(STRING_LENGTH, 32, 46, "string length")
#define FXT_GROUP_THREAD_(F) \
    F(THREAD_INDEX, 16, 23, "thread index")
#define FXT_GROUP_EVENT_(F) \
    F(EVENT_TYPE, 16, 19, "event type") \
    F(EVENT_ARGUMENT_COUNT, 20, 23, "argument count") \
    F(EVENT_THREAD, 24, 31, "thread ref") \
    F(EVENT_CATEGORY, 32, 47, "category ref") \
    F(EVENT_NAME, 48, 63, "name ref")
#define FXT_GROUP_BLOB_(F) \
    F(BLOB_NAME, 16, 31, "name ref") \
    F(BLOB_LENGTH, 32, 46, "payload length") \
    F(BLOB_TYPE, 48, 55, "blob type")
#define FXT_GROUP_USERSPACE_OBJECT_(F) \
    F(OBJECT_PROCESS, 16, 23, "process ref")
#define FXT_GROUP_KERNEL_OBJECT_(F) \
    F(OBJECT_TYPE, 16, 23, "object type")
#define FXT_GROUP_OBJECT_(F) \
    F(OBJECT_NAME, 24, 39, "name ref") \
    F(OBJECT_ARGUMENT_COUNT, 40, 43, "argument count")
#define FXT_GROUP_SCHEDULING_(F) \
    F(SCHEDULING_TYPE, 60, 63, "scheduling type")
#define FXT_GROUP_LEGACY_SWITCH_(F) \
    F(LEGACY_CPU, 16, 23, "cpu") \
    F(LEGACY_OUTGOING_STATE, 24, 27, "outgoing state") \
    F(LEGACY_OUTGOING_THREAD, 28, 35, "outgoing thread ref") \
    F(LEGACY_INCOMING_THREAD, 36, 43, "incoming thread ref") \
    F(LEGACY_OUTGOING_PRIORITY, 44, 51, "outgoing priority") \
    F(LEGACY_INCOMING_PRIORITY, 52, 59, "incoming priority")
#define FXT_GROUP_CPU_(F) \
    F(SCHEDULING_ARGUMENT_COUNT, 16, 19, "argument count") \
    F(SCHEDULING_CPU, 20, 35, "cpu")
#define FXT_GROUP_SWITCH_(F) \
    F(SWITCH_OUTGOING_STATE, 36, 39, "outgoing state")
#define FXT_GROUP_LOG_(F) \
    F(LOG_LENGTH, 16, 30, "message length") \
    F(LOG_THREAD, 32, 39, "thread ref")
#define FXT_GROUP_PROFILER_(F) \
    F(PROFILER_TYPE, 16, 19, "profiler type") \
    F(PROFILER_THREAD, 20, 27, "thread ref")
#define FXT_GROUP_MODULE_ID_(F) \
    F(MODULE_ID, 28, 43, "module id")
#define FXT_GROUP_MODULE_(F) \
    F(MODULE_NAME_LENGTH, 44, 51, "name length") \
    F(MODULE_BUILD_ID_LENGTH, 52, 59, "build id length")
#define FXT_GROUP_MMAP_(F) \
    F(MMAP_FLAGS, 44, 46, "flags")
#define FXT_GROUP_BACKTRACE_(F) \
    F(BACKTRACE_FRAME_COUNT, 28, 35, "frame count")
#define FXT_GROUP_LARGE_(F) \
    F(LARGE_RECORD_TYPE, 0, 3, "record type") \
    F(LARGE_SIZE, 4, 35, "size in words") \
    F(LARGE_TYPE, 36, 39, "large type")
#define FXT_GROUP_LARGE_BLOB_(F) \
    F(LARGE_BLOB_FORMAT, 40, 43, "blob format")
#define FXT_GROUP_LARGE_NAMES_(F) \
    F(LARGE_CATEGORY, 0, 15, "category ref") \
    F(LARGE_NAME, 16, 31, "name ref")
#define FXT_GROUP_LARGE_METADATA_(F) \
    F(LARGE_ARGUMENT_COUNT, 32, 35, "argument count") \
    F(LARGE_THREAD, 36, 43, "thread ref")
#define FXT_GROUP_ARG_(F) \
    F(ARG_TYPE, 0, 3, "argument type") \
    F(ARG_SIZE, 4, 15, "size in words") \
    F(ARG_NAME, 16, 31, "name ref")
#define FXT_GROUP_ARG_VALUE_(F) \
    F(ARG_VALUE, 32, 63, "value")
#define FXT_GROUP_ARG_STRING_(F) \
    F(ARG_STRING, 32, 47, "value ref")
#define FXT_GROUP_ARG_BOOL_(F) \
    F(ARG_BOOL, 32, 32, "value")
#define FXT_GROUP_ARG_BLOB_(F) \
    F(ARG_BLOB_LENGTH, 32, 63, "payload length")

#define FXT_GROUPS_(F) \
    FXT_GROUP_RECORD_(F) FXT_GROUP_METADATA_(F) FXT_GROUP_PROVIDER_(F) FXT_GROUP_PROVIDER_INFO_(F) \
    FXT_GROUP_PROVIDER_EVENT_(F) FXT_GROUP_TRACE_INFO_(F) FXT_GROUP_MAGIC_(F) FXT_GROUP_STRING_(F) \
    FXT_GROUP_THREAD_(F) FXT_GROUP_EVENT_(F) FXT_GROUP_BLOB_(F) FXT_GROUP_USERSPACE_OBJECT_(F) \
    FXT_GROUP_KERNEL_OBJECT_(F) FXT_GROUP_OBJECT_(F) FXT_GROUP_SCHEDULING_(F) \
    FXT_GROUP_LEGACY_SWITCH_(F) FXT_GROUP_CPU_(F) FXT_GROUP_SWITCH_(F) FXT_GROUP_LOG_(F) \
    FXT_GROUP_PROFILER_(F) FXT_GROUP_MODULE_ID_(F) FXT_GROUP_MODULE_(F) FXT_GROUP_MMAP_(F) \
    FXT_GROUP_BACKTRACE_(F) FXT_GROUP_LARGE_(F) FXT_GROUP_LARGE_BLOB_(F) FXT_GROUP_LARGE_NAMES_(F) \
    FXT_GROUP_LARGE_METADATA_(F) FXT_GROUP_ARG_(F) FXT_GROUP_ARG_VALUE_(F) \
    FXT_GROUP_ARG_STRING_(F) FXT_GROUP_ARG_BOOL_(F) FXT_GROUP_ARG_BLOB_(F)

/* clang-format on */

/* A bit range, for the three functions below: FXT_F_ and a name from above, or the whole word. */
#define FXT_DECLARE_FIELD(name, low, high, label) FXT_F_##name = (low) | (high) << 8,
enum fxt_field {
    FXT_GROUPS_(FXT_DECLARE_FIELD) FXT_F_WORD = 63 << 8
};
#undef FXT_DECLARE_FIELD

/* The largest value that a field holds. */
static inline uint64_t fxt_field_max(enum fxt_field field) {
    return UINT64_MAX >> (63 - ((unsigned)field >> 8) + ((unsigned)field & 63));
}

static inline uint64_t fxt_field_get(uint64_t word, enum fxt_field field) {
    return word >> ((unsigned)field & 63) & fxt_field_max(field);
}

/* The value in the field's place. The caller makes sure that it fits. */
static inline uint64_t fxt_field_put(enum fxt_field field, uint64_t value) {
    return value << ((unsigned)field & 63);
}

/* The words that a stream of this many bytes takes, without wrapping near 2^64. */
static inline uint64_t fxt_words_for(uint64_t bytes) {
    return bytes / FXT_WORD_BYTES + (bytes % FXT_WORD_BYTES != 0);
}

/* Whether one word follows an event's arguments: an end time, or a counter or correlation id. */
static inline int fxt_event_has_data_word(unsigned type) {
    return type == FXT_EVENT_COUNTER ||
           (type >= FXT_EVENT_DURATION_COMPLETE && type <= FXT_EVENT_FLOW_END);
}

#endif
