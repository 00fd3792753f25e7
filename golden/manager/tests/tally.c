#include "manager/tests/tally.h"

#include <string.h>

#include "provider/transcript.h"

struct reader {
    const char *name;
    struct tally tally;
    uint64_t id;
    bool is_inside;
};

static uint64_t word(const uint8_t *record, size_t index) {
    uint64_t value = 0;
    memcpy(&value, record + index * sizeof value, sizeof value);
    return value;
}

static void take_metadata(struct reader *reader, const uint8_t *record, size_t size) {
    uint64_t header = word(record, 0);
    uint64_t type = fxt_field_get(header, FXT_F_METADATA_TYPE);
    uint64_t id = fxt_field_get(header, FXT_F_PROVIDER_ID);
    size_t length = strlen(reader->name);
    if (type == FXT_METADATA_PROVIDER_INFO && size >= FXT_WORD_BYTES + length &&
        fxt_field_get(header, FXT_F_PROVIDER_NAME_LENGTH) == length &&
        memcmp(record + FXT_WORD_BYTES, reader->name, length) == 0) {
        reader->id = id;
        reader->tally.declarations++;
    }
    if (type == FXT_METADATA_PROVIDER_EVENT) {
        reader->tally.buffer_full_events += id == reader->id;
    } else {
        reader->is_inside = type != FXT_METADATA_TRACE_INFO && id == reader->id;
    }
}

static void take_record(struct reader *reader, const uint8_t *record, size_t size) {
    struct tally *tally = &reader->tally;
    uint64_t type = fxt_field_get(word(record, 0), FXT_F_RECORD_TYPE);
    if (type == FXT_RECORD_METADATA) {
        take_metadata(reader, record, size);
    } else if (reader->is_inside && type == FXT_RECORD_EVENT && size > FXT_WORD_BYTES) {
        tally->is_ordered &= word(record, 1) > tally->last;
        tally->last = word(record, 1);
        tally->first = tally->events++ == 0 ? tally->last : tally->first;
    } else if (reader->is_inside && type > FXT_RECORD_THREAD) {
        tally->others++;
    }
}

struct tally tally(const uint8_t *archive, size_t length, const char *name) {
    struct reader reader = {name, {.is_ordered = true}, UINT64_MAX, false};
    size_t at = 0;
    while (length - at >= FXT_WORD_BYTES) {
        uint64_t header = word(archive + at, 0);
        bool is_large = fxt_field_get(header, FXT_F_RECORD_TYPE) == FXT_RECORD_LARGE;
        uint64_t size =
            fxt_field_get(header, is_large ? FXT_F_LARGE_SIZE : FXT_F_RECORD_SIZE) * FXT_WORD_BYTES;
        if (size == 0 || size > length - at) {
            break;
        }
        take_record(&reader, archive + at, (size_t)size);
        at += (size_t)size;
    }
    reader.tally.is_framed = at == length && length > 0 && word(archive, 0) == FXT_MAGIC;
    return reader.tally;
}

const char *broken_rule(const uint8_t *transcript, size_t length, uint32_t provider) {
    struct fxl_fifo_state state = {0};
    struct fxl_fifo_fault fault;
    struct fxl_entry entry;
    for (size_t at = sizeof FXL_TRANSCRIPT_HEAD; at + sizeof entry <= length; at += sizeof entry) {
        memcpy(&entry, transcript + at, sizeof entry);
        if (entry.provider == provider && !fxl_fifo_check(&state, &entry, &fault) &&
            fault.rule != FIFO_CLOSED_EARLY) {
            return fxl_fifo_rules[fault.rule].id;
        }
    }
    return NULL;
}
