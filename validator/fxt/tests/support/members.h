/* A hash of a record's members, to compare the records of the accept path with those of the
 * reference parser. It needs no cmocka, so the fuzz targets use it too. */
#ifndef TESTS_MEMBERS_H
#define TESTS_MEMBERS_H

#include <string.h>

#include <fxtlint/record.h>

static inline void hash_number(uint64_t *hash, uint64_t number) {
    *hash = (*hash ^ number) * UINT64_C(0x9e3779b97f4a7c15);
    *hash ^= *hash >> 32;
}

/* Bytes inside the record count by their place there, even if there are none. */
static inline void hash_bytes(uint64_t *hash, const struct fxt_record *record, const void *data,
                              size_t length) {
    uintptr_t place = (uintptr_t)data - (uintptr_t)record->source.bytes.data;
    bool is_inside = place < record->source.bytes.length;
    hash_number(hash, is_inside ? place : UINT64_MAX - !data);
    hash_number(hash, length);
    for (size_t at = 0; !is_inside && at < length; at++) {
        hash_number(hash, ((const uint8_t *)data)[at]);
    }
}

static inline void hash_string(uint64_t *hash, const struct fxt_record *record,
                               struct fxt_string string) {
    hash_bytes(hash, record, string.text, string.length);
    hash_number(hash, string.ref);
    hash_number(hash, string.undefined);
}

static inline void hash_argument(uint64_t *hash, const struct fxt_record *record,
                                 const struct fxt_argument *argument) {
    hash_number(hash, argument->type);
    hash_string(hash, record, argument->name);
    if (argument->type == FXT_ARG_STRING) {
        hash_string(hash, record, argument->as.string);
    } else if (argument->type == FXT_ARG_BLOB) {
        hash_bytes(hash, record, argument->as.blob.data, argument->as.blob.length);
    } else {
        hash_number(hash, argument->as.uint_value);
    }
    hash_bytes(hash, record, argument->extra.data, argument->extra.length);
}

/* Of the union it takes only an event's, since the accept path gives no other kind. */
static inline uint64_t hash_members(const struct fxt_record *record) {
    const struct fxt_source *source = &record->source;
    const uint64_t numbers[] = {
        record->kind,           record->timestamp,        record->thread.pid,
        record->thread.tid,     record->thread.ref,       record->thread.undefined,
        record->argument_count, !record->arguments,       source->offset,
        source->size,           source->bytes.length,     source->provider,
        source->condition,      source->ticks_per_second, source->big_endian};
    uint64_t hash = 1;
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        hash_number(&hash, numbers[i]);
    }
    hash_string(&hash, record, record->category);
    hash_string(&hash, record, record->name);
    for (size_t i = 0; record->arguments && i < record->argument_count; i++) {
        hash_argument(&hash, record, &record->arguments[i]);
    }
    hash_bytes(&hash, record, record->extra.data, record->extra.length);
    for (size_t at = 0; record->kind == FXT_KIND_EVENT && at < sizeof record->as; at++) {
        hash_number(&hash, ((const uint8_t *)&record->as)[at]);
    }
    return hash;
}

#endif
