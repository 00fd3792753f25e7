/* What the plain reader and writer have in common. No bug is planted here. */
#ifndef PLANTED_BYTES_H
#define PLANTED_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#define MAGIC_RECORD UINT64_C(0x0016547846040010)

enum {
    INLINE_STRING = 0x8000,
    MAX_RECORD_WORDS = 4095
};

enum record_type {
    RECORD_METADATA,
    RECORD_INITIALIZATION,
    RECORD_STRING,
    RECORD_THREAD,
    RECORD_EVENT,
    RECORD_BLOB,
    RECORD_USERSPACE_OBJECT,
    RECORD_KERNEL_OBJECT,
    RECORD_SCHEDULING,
    RECORD_LOG,
    RECORD_PROFILER,
    RECORD_LARGE = 15
};

enum event_type {
    EVENT_INSTANT,
    EVENT_COUNTER,
    EVENT_BEGIN,
    EVENT_END,
    EVENT_COMPLETE,
    EVENT_ASYNC_BEGIN,
    EVENT_ASYNC_INSTANT,
    EVENT_ASYNC_END,
    EVENT_FLOW_BEGIN,
    EVENT_FLOW_STEP,
    EVENT_FLOW_END,
    EVENT_TYPES
};

enum argument_type {
    ARG_NULL,
    ARG_INT32,
    ARG_UINT32,
    ARG_INT64,
    ARG_UINT64,
    ARG_DOUBLE,
    ARG_STRING,
    ARG_POINTER,
    ARG_KOID,
    ARG_BOOL,
    ARG_BLOB,
    ARG_TYPES
};

extern const char *const event_names[EVENT_TYPES];
extern const char *const argument_names[ARG_TYPES];

struct span {
    const uint8_t *data;
    size_t length;
};

struct buffer {
    uint8_t *data;
    size_t length;
    size_t capacity;
};

struct thread {
    uint64_t pid;
    uint64_t tid;
};

static inline uint64_t bits(uint64_t word, unsigned low, unsigned high) {
    return (word >> low) & (UINT64_MAX >> (63 - (high - low)));
}

static inline uint64_t words_for(uint64_t bytes) {
    return bytes / 8 + (bytes % 8 != 0);
}

/* These exit with status 2 if memory runs out or a stream fails. New bytes are zero. */
void *allocate(size_t size);
uint8_t *extend(struct buffer *buffer, size_t length);
void append(struct buffer *buffer, const void *data, size_t length);
void read_all(struct buffer *buffer, FILE *stream);
void write_all(const struct buffer *buffer, FILE *stream);

struct span span_of(const char *text);
bool same_bytes(struct span a, struct span b);
size_t length_to_nul(struct span text);

/* Returns the length of the UTF-8 character at this offset, or 0 if there is none. */
size_t decode_character(struct span text, size_t offset, uint32_t *character);
bool is_utf8(struct span text);

#endif
