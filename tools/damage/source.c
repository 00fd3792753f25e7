#include "damage/source.h"

#include <stdlib.h>
#include <string.h>

#include "bench/workload.h"
#include "core/words.h"
#include "support/generator.h"

enum {
    NESTED_WORDS = 256,
    BYTES_BETWEEN_BLOBS = 16 << 10
};

struct record_key {
    uint64_t hash;
    size_t record;
};

const char *const made_source_names[MADE_SOURCES] = {"dense",    "mixed",    "inline", "kinds",
                                                     "mixed-be", "kinds-be", "nested"};

void append(struct fxt_text_buffer *buffer, const void *bytes, size_t length) {
    if (length > 0 && !fxt_text_append(buffer, bytes, length)) {
        abort();
    }
}

size_t record_size(struct fxt_bytes bytes, bool big_endian) {
    if (bytes.length < FXT_WORD_BYTES) {
        return 0;
    }
    uint64_t header = fxl_load(bytes.data, big_endian);
    bool large = fxt_field_get(header, FXT_F_RECORD_TYPE) == FXT_RECORD_LARGE;
    uint64_t size = WORDS(fxt_field_get(header, large ? FXT_F_LARGE_SIZE : FXT_F_RECORD_SIZE));
    return size <= bytes.length ? (size_t)size : 0;
}

static uint64_t hash_of(struct fxt_bytes record) {
    uint64_t hash = 0;
    for (size_t at = 0; at + FXT_WORD_BYTES <= record.length; at += FXT_WORD_BYTES) {
        hash ^= fxl_load(record.data + at, false);
        hash = fxl_random(&hash);
    }
    return hash;
}

static int compare_keys(const void *first, const void *second) {
    const struct record_key *a = first;
    const struct record_key *b = second;
    if (a->hash != b->hash) {
        return a->hash < b->hash ? -1 : 1;
    }
    return (a->record > b->record) - (a->record < b->record);
}

bool source_adopt(struct source *source, struct fxt_text_buffer bytes) {
    *source = (struct source){.bytes = bytes};
    source->big_endian = bytes.length >= FXT_WORD_BYTES && fxl_load(bytes.data, true) == FXT_MAGIC;
    if (bytes.length < FXT_WORD_BYTES || fxl_load(bytes.data, source->big_endian) != FXT_MAGIC) {
        source_free(source);
        return false;
    }
    source->starts = resize(NULL, (bytes.length / FXT_WORD_BYTES + 1) * sizeof *source->starts);
    for (size_t at = 0, size = 0; at < bytes.length; at += size) {
        size =
            record_size((struct fxt_bytes){bytes.data + at, bytes.length - at}, source->big_endian);
        if (size == 0) {
            source_free(source);
            return false;
        }
        source->starts[source->count++] = at;
    }
    source->starts[source->count] = bytes.length;
    source->keys = resize(NULL, source->count * sizeof *source->keys);
    for (size_t i = 0; i < source->count; i++) {
        source->keys[i] = (struct record_key){hash_of(source_record(source, i)), i};
    }
    qsort(source->keys, source->count, sizeof *source->keys, compare_keys);
    return true;
}

void source_free(struct source *source) {
    free(source->bytes.data);
    free(source->starts);
    free(source->keys);
    *source = (struct source){0};
}

struct fxt_bytes source_record(const struct source *source, size_t record) {
    size_t start = source->starts[record];
    return (struct fxt_bytes){source->bytes.data + start, source->starts[record + 1] - start};
}

size_t source_record_at(const struct source *source, size_t offset) {
    size_t low = 0;
    for (size_t high = source->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (source->starts[middle + 1] <= offset) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

size_t source_find(const struct source *source, struct fxt_bytes record, size_t from) {
    const struct record_key wanted = {hash_of(record), from};
    size_t low = 0;
    for (size_t high = source->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (compare_keys(&source->keys[middle], &wanted) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    for (; low < source->count && source->keys[low].hash == wanted.hash; low++) {
        struct fxt_bytes own = source_record(source, source->keys[low].record);
        if (own.length == record.length && memcmp(own.data, record.data, own.length) == 0) {
            return source->keys[low].record;
        }
    }
    return source->count;
}

static struct fxt_text_buffer workload(enum workload kind, bool big_endian, size_t size,
                                       uint64_t seed) {
    struct fxt_text_buffer bytes = {0};
    const struct fxtwriter_config config = {.flags = FXTWRITER_ALLOW_UNPORTABLE |
                                                     (big_endian ? FXTWRITER_BIG_ENDIAN : 0U),
                                            .flush = fxt_text_append,
                                            .context = &bytes};
    struct fxtwriter *writer = NULL;
    if (fxtwriter_new(&writer, &config) != FXTWRITER_OK ||
        write_workload(writer, kind, size, seed) != FXTWRITER_OK ||
        fxtwriter_close(writer) != FXTWRITER_OK) {
        abort();
    }
    return bytes;
}

static struct fxt_text_buffer all_kinds(bool big_endian, size_t size, uint64_t seed) {
    struct trace trace = {0};
    generate_trace(&trace, seed, size / FXT_WORD_BYTES, COMPLETE_EVENTS_LAST);
    size_t length = (size_t)trace_end(&trace);
    struct fxt_text_buffer bytes = {trace_bytes(&trace, big_endian), length, length};
    free_trace(&trace);
    return bytes;
}

static void append_blob(struct fxt_text_buffer *trace, struct fxt_text_buffer payload) {
    uint8_t header[FXT_WORD_BYTES];
    fxl_store(
        header,
        FXT_RECORD_BLOB | fxt_field_put(FXT_F_RECORD_SIZE, 1 + payload.length / FXT_WORD_BYTES) |
            fxt_field_put(FXT_F_BLOB_NAME, 1) | fxt_field_put(FXT_F_BLOB_LENGTH, payload.length) |
            fxt_field_put(FXT_F_BLOB_TYPE, FXT_BLOB_DATA),
        false);
    append(trace, header, sizeof header);
    append(trace, payload.data, payload.length);
    free(payload.data);
}

static struct fxt_text_buffer nested(size_t size, uint64_t seed) {
    struct fxt_text_buffer outer = workload(WORKLOAD_MIXED, false, size, seed);
    struct fxt_text_buffer bytes = {0};
    size_t next_blob = BYTES_BETWEEN_BLOBS / 2;
    for (size_t at = 0, length = 0; at < outer.length; at += length) {
        length = record_size((struct fxt_bytes){outer.data + at, outer.length - at}, false);
        append(&bytes, outer.data + at, length);
        if (at >= next_blob) {
            append_blob(&bytes, all_kinds(false, WORDS(NESTED_WORDS), fxl_random(&seed)));
            next_blob += BYTES_BETWEEN_BLOBS;
        }
    }
    free(outer.data);
    return bytes;
}

static struct fxt_text_buffer made_bytes(enum made_source kind, size_t size, uint64_t seed) {
    switch (kind) {
    case SOURCE_DENSE:
        return workload(WORKLOAD_DENSE, false, size, seed);
    case SOURCE_INLINE:
        return workload(WORKLOAD_INLINE, false, size, seed);
    case SOURCE_MIXED:
    case SOURCE_MIXED_BIG_ENDIAN:
        return workload(WORKLOAD_MIXED, kind == SOURCE_MIXED_BIG_ENDIAN, size, seed);
    case SOURCE_NESTED:
        return nested(size, seed);
    default:
        return all_kinds(kind == SOURCE_KINDS_BIG_ENDIAN, size, seed);
    }
}

void source_make(struct source *source, enum made_source kind, size_t size, uint64_t seed) {
    if (!source_adopt(source, made_bytes(kind, size, seed))) {
        abort();
    }
}
