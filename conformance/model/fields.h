/* Records as the resolved text form sees them: types, keys and values. */
#ifndef CONFORM_FIELDS_H
#define CONFORM_FIELDS_H

#include "model/pool.h"
#include "text/keys.h"
#include "text/print.h"

/* The line of a writer's scenario that starts another trace. */
#define NEW_TRACE "new_trace"

/* A key has a number or bytes. A double is its bits, and frames are their bytes in memory. */
struct value {
    uint64_t number;
    struct fxt_bytes bytes;
};

/* Each is NULL if the resolved form has no such thing, or calls it unknown. */
const struct text_type *type_named(const char *name);
const struct text_type *argument_type_named(const char *name);
const struct text_key *key_named(const struct text_type *type, const char *name);

/* Whether a type says how to read other records: providers and the tick rate. */
bool is_setting(const struct text_type *type);

/* Whether its records belong to a process, so that their thread id is 0. */
static inline bool is_of_process(const struct text_type *type) {
    return type->kind == FXT_KIND_PROFILER_MODULE || type->kind == FXT_KIND_PROFILER_MMAP;
}

static inline bool is_event(const struct fxt_record *record, unsigned type) {
    return record->kind == FXT_KIND_EVENT && record->as.event.type == type;
}

/* The keys that carry meaning: those of the resolved form, without `extra`. */
const struct text_key *next_key(const struct text_key *key);
#define FOR_EACH_KEY(key, type) \
    for (const struct text_key *key = next_key((type)->keys); (key); (key) = next_key((key) + 1))

/* The key of an argument's value; its type must be an assigned one. */
const struct text_key *value_key(const struct fxt_argument *argument);

bool holds_text(const struct text_key *key);
bool holds_bytes(const struct text_key *key); /* text and frames too */
bool holds_time(const struct text_key *key);

/* Rounded up. */
static inline uint64_t nanoseconds_per_tick(uint64_t ticks_per_second) {
    return (FXT_DEFAULT_TICKS_PER_SECOND - 1) / ticks_per_second + 1;
}

/* `owner` is the record or argument that the key belongs to. */
struct value get_value(const void *owner, const struct text_key *key);
void set_value(void *owner, const struct text_key *key, struct value value);

static inline struct fxt_bytes bytes_of(struct fxt_string string) {
    return (struct fxt_bytes){(const uint8_t *)string.text, string.length};
}

/* A copy that lives in the pool, without extra words or arguments of unassigned types. */
struct fxt_record copy_meaning(struct pool *pool, const struct fxt_record *record);

/* A printer whose lines are in the buffer as soon as print_record returns. */
struct fxt_text_printer *printer_into(struct fxt_text_buffer *buffer);
void print_record(struct fxt_text_printer *printer, const struct fxt_record *record);

#endif
