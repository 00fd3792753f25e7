/* The decoded record: what readers produce and writers consume. */
#ifndef FXTLINT_RECORD_H
#define FXTLINT_RECORD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <fxtlint/format.h>

struct fxt_bytes {
    const uint8_t *data;
    size_t length;
};

/* The text is not terminated, and in a faulty trace it need not be UTF-8. */
struct fxt_string {
    const char *text;
    size_t length;
    uint16_t ref;   /* as encoded; 0 for a string that the format stores without a reference */
    bool undefined; /* the index has no definition, so the text is empty */
};

struct fxt_thread {
    uint64_t pid;
    uint64_t tid;
    uint8_t ref;    /* as encoded; 0 is inline */
    bool undefined; /* the index has no definition, so both ids are 0 */
};

struct fxt_argument {
    uint8_t type; /* enum fxt_argument_type, or an unassigned number */
    struct fxt_string name;
    union {
        int64_t int_value;   /* int32, int64 */
        uint64_t uint_value; /* uint32, uint64, pointer, koid; header bits 32-63 if unassigned */
        double double_value;
        bool bool_value;
        struct fxt_string string;
        struct fxt_bytes blob;
    } as;
    struct fxt_bytes extra; /* whole words after the value, as they are in the file */
};

/* Beside each kind: the members of struct fxt_record that it uses. The others are zero. */
enum fxt_kind {
    FXT_KIND_UNKNOWN,            /* as.unknown, extra */
    FXT_KIND_MAGIC,              /* none */
    FXT_KIND_PROVIDER_INFO,      /* as.provider.id, name */
    FXT_KIND_PROVIDER_SECTION,   /* as.provider.id */
    FXT_KIND_PROVIDER_EVENT,     /* as.provider */
    FXT_KIND_PADDING,            /* extra */
    FXT_KIND_INITIALIZATION,     /* as.initialization */
    FXT_KIND_STRING,             /* as.definition, name (the text) */
    FXT_KIND_THREAD,             /* as.definition, thread */
    FXT_KIND_EVENT,              /* as.event, timestamp, thread, category, name, arguments */
    FXT_KIND_BLOB,               /* as.blob, name */
    FXT_KIND_USERSPACE_OBJECT,   /* as.userspace_object, thread, name, arguments */
    FXT_KIND_KERNEL_OBJECT,      /* as.kernel_object, name, arguments */
    FXT_KIND_LEGACY_SWITCH,      /* as.scheduling, timestamp, thread (outgoing) */
    FXT_KIND_CONTEXT_SWITCH,     /* as.scheduling, timestamp, thread.tid (outgoing), arguments */
    FXT_KIND_THREAD_WAKEUP,      /* as.scheduling.cpu, timestamp, thread.tid, arguments */
    FXT_KIND_LOG,                /* timestamp, thread, name (the message) */
    FXT_KIND_PROFILER_MODULE,    /* as.module, timestamp, thread, name */
    FXT_KIND_PROFILER_MMAP,      /* as.mmap, timestamp, thread */
    FXT_KIND_PROFILER_BACKTRACE, /* as.backtrace, timestamp, thread */
    FXT_KIND_LARGE_BLOB,         /* as.blob, timestamp, thread, category, name, arguments */
    FXT_KIND_BARE_LARGE_BLOB     /* as.blob, category, name */
};

enum fxt_condition {
    FXT_SOUND,     /* no error */
    FXT_FAULTY,    /* has an error, but every member was read */
    FXT_UNREADABLE /* its content overruns: trust only the kind and the source */
};

/* Where a record was read. Writers ignore it. */
struct fxt_source {
    uint64_t offset; /* in the decompressed stream */
    uint64_t size;   /* in bytes */
    /* All `size` bytes, or only the start of a record that is too large to hold. Then `extra` and
     * the payload are cut to what lies in that start, and the rest follows in pieces. */
    struct fxt_bytes bytes;
    uint32_t provider;         /* the provider in force, after this record took effect */
    uint64_t ticks_per_second; /* that provider's rate, likewise */
    enum fxt_condition condition;
    bool big_endian;
};

struct fxt_record {
    enum fxt_kind kind;
    uint64_t timestamp; /* in ticks */
    struct fxt_thread thread;
    struct fxt_string category;
    struct fxt_string name;
    const struct fxt_argument *arguments;
    size_t argument_count;
    union {
        struct {
            uint64_t header;
        } unknown;
        struct {
            uint32_t id;
            uint8_t event;
        } provider;
        struct {
            uint64_t ticks_per_second;
        } initialization;
        struct {
            uint16_t index;
        } definition;
        struct {
            uint8_t type; /* enum fxt_event_type, or an unassigned number */
            uint64_t end; /* of a complete event */
            uint64_t id;  /* of a counter, async or flow event */
        } event;
        struct {
            uint8_t type;    /* enum fxt_blob_type; large blobs have none */
            uint64_t length; /* of the whole payload */
            struct fxt_bytes payload;
        } blob;
        struct {
            uint64_t pointer;
            bool inline_tid; /* the inline process has a thread id too, as one writer does it */
        } userspace_object;
        struct {
            uint64_t koid;
            uint8_t type;
        } kernel_object;
        struct {
            uint16_t cpu;
            uint8_t outgoing_state;     /* enum fxt_thread_state */
            struct fxt_thread incoming; /* only the tid, except in a legacy switch */
            uint8_t outgoing_priority;  /* legacy switch only */
            uint8_t incoming_priority;  /* legacy switch only */
        } scheduling;
        struct {
            uint16_t id;
            struct fxt_bytes build_id;
        } module;
        struct {
            uint16_t module_id;
            uint8_t flags;
            uint64_t address;
            uint64_t length;
            uint64_t module_address;
        } mmap;
        struct {
            const uint64_t *frames;
            size_t frame_count;
        } backtrace;
    } as;
    /* Any kind: whole words after the content, as they are in the file. An instant's scope word
     * is here. */
    struct fxt_bytes extra;
    struct fxt_source source;
};

#endif
