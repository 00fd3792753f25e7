/* A oneshot buffer has no durable region. Room of the same size is set aside at its start, so that
 * its definitions precede every chunk. */
#include "trace/definitions.h"

#include <string.h>
#include <sys/prctl.h>

#include "binding/counter.h"
#include "trace/encode.h"

enum {
    PIECE_WORDS = 2048, /* of the fillers that cover a oneshot buffer's room */
    LONGEST_DEFINED_STRING = 1024,
    BUCKETS = 1 << 16
};

static struct {
    _Alignas(FXP_CACHE_LINE_PAIR) uint64_t *start;
    uint64_t *fixed_end; /* of the records that every run starts with */
    uint64_t *end;
    struct fxp_chunk free; /* its filler is used in oneshot mode only */
    bool is_locked;
    bool is_full;
    uint16_t strings;
    uint8_t threads;
    uint16_t buckets[BUCKETS];                  /* indexes, by the hash of their text */
    uint32_t records[FXT_MAX_STRING_INDEX + 1]; /* in words from the start, by index */
} durable;

static bool is_oneshot(void) {
    return fxp_runtime.mode == FXL_MODE_ONESHOT;
}

static void publish_end(const uint64_t *end) {
    struct fxl_buffer_header *header = fxp_runtime.header;
    STORE(*(is_oneshot() ? &header->rolling_data_end[0] : &header->durable_data_end),
          (uint64_t)(end - durable.start) * FXT_WORD_BYTES);
}

static uint64_t *reserve(uint64_t words) {
    struct fxp_chunk *free = &durable.free;
    while (is_oneshot() && free->tail < durable.end && fxp_chunk_room(free) < words) {
        free->tail += fxp_chunk_room(free);
        free->filler = free->tail < durable.end ? *free->tail : 0;
    }
    if ((uint64_t)(durable.end - free->tail) < words) {
        STORE(durable.is_full, true);
        return NULL;
    }
    if (is_oneshot()) {
        return fxp_chunk_take(free, words);
    }
    free->tail += words;
    return free->tail - words;
}

/* Returns where the record is, or NULL if there is no room. */
static uint64_t *define(const struct fxt_record *record) {
    uint64_t *place = reserve(fxp_words_of(record));
    if (place) {
        fxp_commit(place, fxp_put_body(place, record));
        if (!is_oneshot()) {
            publish_end(durable.free.tail);
        }
    }
    return place;
}

static void put_fixed(struct fxt_record record) {
    *durable.fixed_end = fxp_put_body(durable.fixed_end, &record);
    durable.fixed_end += fxp_words_of(&record);
}

void fxp_definitions_set_up(const char *process_name) {
    uint64_t rate = fxp_runtime.clock.ticks_per_second;
    struct fxt_argument unused;
    durable.start = (uint64_t *)(fxp_runtime.header + 1);
    durable.fixed_end = durable.start;
    durable.end =
        durable.start + fxl_durable_bytes_for(fxp_runtime.header->total_size) / FXT_WORD_BYTES;
    put_fixed(
        (struct fxt_record){.kind = FXT_KIND_INITIALIZATION,
                            .as.initialization = {rate != 0 ? rate : FXB_NANOSECONDS_PER_SECOND}});
    put_fixed(fxl_string_record(FXL_FILLER_INDEX, FXL_FILLER_NAME, sizeof FXL_FILLER_NAME - 1));
    put_fixed(fxl_name_record(fxp_runtime.pid, 0, process_name, &unused));
    fxp_definitions_clear();
}

void fxp_definitions_clear(void) {
    publish_end(durable.fixed_end);
    if (is_oneshot()) {
        for (uint64_t *at = durable.fixed_end; at < durable.end;
             at += fxt_field_get(*at, FXT_F_RECORD_SIZE)) {
            uint64_t left = (uint64_t)(durable.end - at);
            *at = fxl_filler_header(left < PIECE_WORDS ? left : PIECE_WORDS);
        }
        publish_end(durable.end);
    }
    if (durable.strings > FXL_FILLER_INDEX) {
        memset(durable.buckets, 0, sizeof durable.buckets);
    }
    durable.free = (struct fxp_chunk){.tail = durable.fixed_end};
    durable.is_locked = false;
    durable.is_full = false;
    durable.strings = FXL_FILLER_INDEX;
    durable.threads = 0;
    fxp_runtime.generation++;
}

bool fxp_definitions_try_lock(void) {
    return !LOAD(durable.is_full) && !LOAD(durable.is_locked) && !EXCHANGE(durable.is_locked, true);
}

void fxp_definitions_unlock(void) {
    STORE(durable.is_locked, false);
}

/* The bucket that holds the text's index, or the empty one where it belongs. A trace point must
 * not allocate, so this is a fixed table and no fxl_map. */
static uint16_t *find_bucket(const char *text, size_t length) {
    uint32_t hash = 0;
    for (size_t i = 0; i < length; i++) {
        hash = (hash + (uint8_t)text[i]) * UINT32_C(0x9e3779b1);
    }
    for (hash >>= 16;; hash++) {
        uint16_t *bucket = &durable.buckets[hash % BUCKETS];
        const uint64_t *record = durable.start + durable.records[*bucket];
        if (*bucket == 0 || (fxt_field_get(LOAD(*record), FXT_F_STRING_LENGTH) == length &&
                             memcmp(record + 1, text, length) == 0)) {
            return bucket;
        }
    }
}

uint16_t fxp_define_string(const char *text) {
    char valid[LONGEST_DEFINED_STRING];
    size_t length = strnlen(text, FXT_MAX_STRING_BYTES);
    if (length == 0 || length > sizeof valid) {
        return fxl_inline_ref(length);
    }
    memcpy(valid, text, length);
    fxl_replace_bad_utf8(valid, length);
    uint16_t *bucket = find_bucket(valid, length);
    if (*bucket == 0 && durable.strings < FXT_MAX_STRING_INDEX) {
        struct fxt_record record =
            fxl_string_record((uint16_t)(durable.strings + 1), valid, length);
        const uint64_t *place = define(&record);
        if (place) {
            *bucket = ++durable.strings;
            durable.records[*bucket] = (uint32_t)(place - durable.start);
        }
    }
    return *bucket != 0 ? *bucket : fxl_inline_ref(length);
}

void fxp_name_thread(const struct fxp_slot *slot, struct fxp_thread_name *name) {
    memcpy(name->text, slot->name, sizeof name->text);
    if (name->text[0] == '\0') {
        prctl(PR_GET_NAME, name->text);
    }
    name->text[sizeof name->text - 1] = '\0';
    fxl_replace_bad_utf8(name->text, strlen(name->text));
    name->record = fxl_name_record(fxp_runtime.pid, slot->tid, name->text, &name->process);
}

/* An index is never given twice: the durable records precede all events in an archive. */
static void define_thread(struct fxp_slot *slot) {
    const struct fxt_record record = {.kind = FXT_KIND_THREAD,
                                      .thread = {.pid = fxp_runtime.pid, .tid = slot->tid},
                                      .as.definition.index = (uint16_t)(durable.threads + 1)};
    if (durable.threads < FXT_MAX_THREAD_INDEX && define(&record)) {
        slot->index = ++durable.threads;
    }
}

/* Half of the room is kept for strings, however many threads come and go. */
static void name_thread(struct fxp_slot *slot) {
    struct fxp_thread_name name;
    fxp_name_thread(slot, &name);
    bool has_room = durable.free.tail - durable.start < durable.end - durable.free.tail;
    if (has_room && define(&name.record)) {
        slot->is_named_durably = true;
    }
}

void fxp_introduce_thread(struct fxp_slot *slot) {
    if (fxp_definitions_try_lock()) {
        if (slot->index == 0) {
            define_thread(slot);
        }
        name_thread(slot);
        fxp_definitions_unlock();
    } else if (!LOAD(durable.is_full)) {
        return;
    }
    slot->is_introduced = true;
    if (slot->index != 0) {
        uint64_t other_bits = slot->index ^ (uint64_t)FXT_MAX_THREAD_INDEX;
        slot->header_mask = ~fxt_field_put(FXT_F_EVENT_THREAD, other_bits);
    }
}
