#include "plain_engine.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "binding/counter.h"

enum {
    FIRST_CATEGORY_INDEX = 2,
    NAME_INDEX = FIRST_CATEGORY_INDEX + PLAIN_CATEGORIES,
    NUMBER_INDEX,
    TEXT_INDEX
};

const char *const plain_categories[PLAIN_CATEGORIES] = {"gfx", "gfx.draw", "net"};

static uint64_t *word_at(const struct engine *engine, uint64_t offset) {
    return (uint64_t *)(engine->header + 1) + offset / FXT_WORD_BYTES;
}

static bool switch_halves(struct engine *engine) {
    unsigned full = engine->wraps & 1;
    bool is_streaming = engine->mode == FXL_MODE_STREAMING;
    if (is_streaming && engine->is_unsaved[!full] && !has_fault("overwrites-unsaved")) {
        return false;
    }
    engine->is_unsaved[full] = is_streaming || has_fault("saves-in-circular");
    engine->header->rolling_data_end[full] = engine->rolling_end;
    engine->header->rolling_data_end[!full] = 0;
    engine->header->rolling_data_end[full] -= has_fault("end-inside-record") ? FXT_WORD_BYTES : 0;
    engine->rolling_end = 0;
    engine->wraps++;
    return true;
}

static uint64_t *take_rolling(struct engine *engine, uint64_t bytes) {
    bool can_switch = engine->mode != FXL_MODE_ONESHOT && bytes <= engine->half_size &&
                      !has_fault("never-switches");
    if (engine->rolling_end + bytes > engine->half_size && !(can_switch && switch_halves(engine))) {
        engine->dropped += !has_fault("drops-uncounted");
        return NULL;
    }
    uint64_t half = engine->durable_size + (engine->wraps & 1) * engine->half_size;
    engine->rolling_end += bytes;
    return word_at(engine, half + engine->rolling_end - bytes);
}

static uint64_t *take_durable(struct engine *engine, uint64_t bytes) {
    if (engine->mode == FXL_MODE_ONESHOT) {
        return take_rolling(engine, bytes);
    }
    if (engine->durable_end + bytes > engine->durable_size && !has_fault("durable-overflows")) {
        engine->is_exhausted = true;
        return NULL;
    }
    engine->durable_end += bytes;
    return word_at(engine, engine->durable_end - bytes);
}

/* Zeroed, but for the header word. */
static uint64_t *new_record(struct engine *engine, unsigned type, uint64_t words, uint64_t fields) {
    uint64_t bytes = words * FXT_WORD_BYTES;
    uint64_t *record = (type == FXT_RECORD_EVENT ? take_rolling : take_durable)(engine, bytes);
    if (record) {
        memset(record, 0, (size_t)bytes);
        record[0] = fxt_field_put(FXT_F_RECORD_TYPE, type) |
                    fxt_field_put(FXT_F_RECORD_SIZE, words) | fields;
    }
    return record;
}

static void define_string(struct engine *engine, unsigned index, const char *text) {
    size_t length = strlen(text);
    void *record = new_record(engine, FXT_RECORD_STRING, 1 + fxt_words_for(length),
                              fxt_field_put(FXT_F_STRING_INDEX, index) |
                                  fxt_field_put(FXT_F_STRING_LENGTH, length));
    if (record) {
        /* NOLINTNEXTLINE(bugprone-not-null-terminated-result): the format has no terminator */
        memcpy((char *)record + FXT_WORD_BYTES, text, length);
    }
}

static void write_initialization(struct engine *engine) {
    uint64_t *record =
        has_fault("no-initialization") ? NULL : new_record(engine, FXT_RECORD_INITIALIZATION, 2, 0);
    if (record) {
        record[1] = has_fault("wrong-tick-rate") ? 1000 : FXT_DEFAULT_TICKS_PER_SECOND;
    }
    if (has_fault("false-promise")) {
        define_string(engine, FXL_FILLER_INDEX, FXL_FILLER_NAME);
    }
    if (has_fault("writes-metadata")) {
        new_record(engine, FXT_RECORD_METADATA, 1,
                   fxt_field_put(FXT_F_METADATA_TYPE, FXT_METADATA_PROVIDER_SECTION));
    }
}

static void forget_definitions(struct engine *engine) {
    engine->has_strings = false;
    memset(engine->has_thread, 0, sizeof engine->has_thread);
}

static void write_header(const struct engine *engine) {
    *engine->header = (struct fxl_buffer_header){
        .magic = has_fault("bad-magic") ? 1 : FXL_BUFFER_MAGIC,
        .buffering_mode = (uint8_t)(has_fault("controller-mode") ? engine->mode + 1 : engine->mode),
        .total_size = engine->size,
        .durable_buffer_size = engine->durable_size,
        .rolling_buffer_size = engine->half_size + (has_fault("halves-too-large") ? 64 : 0),
        .reserved = {has_fault("reserved-used")}};
}

static void clear(struct engine *engine, bool entirely) {
    /* A manager walks the oneshot region and any half whose end is 0, so nothing may stay. */
    uint64_t used = engine->wraps > 0 ? 2 * engine->half_size : engine->rolling_end;
    if (!has_fault("leaves-stale-bytes")) {
        memset(word_at(engine, engine->durable_size), 0, (size_t)used);
    }
    engine->rolling_end = engine->wraps = 0;
    engine->is_unsaved[0] = engine->is_unsaved[1] = false;
    if (entirely) {
        engine->durable_end = 0;
        engine->is_exhausted = false;
        engine->dropped = has_fault("drops-outlive-clear") ? engine->dropped : 0;
        write_header(engine);
    }
    if (entirely || (engine->mode == FXL_MODE_ONESHOT && !has_fault("loses-definitions"))) {
        forget_definitions(engine);
    }
    write_initialization(engine);
}

bool engine_open(struct engine *engine, int fd, unsigned mode) {
    struct stat status;
    if (fstat(fd, &status) != 0 || status.st_size % FXL_BUFFER_PAGE_BYTES != 0) {
        return false;
    }
    uint64_t size = (uint64_t)status.st_size;
    void *bytes = mmap(NULL, (size_t)size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (bytes == MAP_FAILED) {
        return false;
    }
    uint64_t room = size - sizeof *engine->header;
    *engine = (struct engine){.header = bytes, .size = size, .half_size = room, .mode = mode};
    if (mode != FXL_MODE_ONESHOT) {
        engine->durable_size = fxl_durable_bytes_for(size);
        engine->half_size = (room - engine->durable_size) / 2;
    }
    clear(engine, true);
    return true;
}

void engine_close(struct engine *engine) {
    if (engine->header) {
        munmap(engine->header, (size_t)engine->size);
    }
    engine->header = NULL;
}

void engine_start(struct engine *engine, unsigned disposition) {
    if (disposition == FXL_RETAIN ? has_fault("always-clears") : !has_fault("never-clears")) {
        clear(engine, disposition != FXL_CLEAR_NONDURABLE);
    }
}

static void define(struct engine *engine, unsigned thread) {
    if (!engine->has_strings) {
        engine->has_strings = true;
        for (unsigned i = 0; i < PLAIN_CATEGORIES; i++) {
            define_string(engine, FIRST_CATEGORY_INDEX + i, plain_categories[i]);
        }
        define_string(engine, NAME_INDEX, has_fault("wrong-name") ? "stop" : "step");
        define_string(engine, NUMBER_INDEX, "n");
        define_string(engine, TEXT_INDEX, "text");
    }
    uint64_t fields = fxt_field_put(FXT_F_THREAD_INDEX, thread + 1);
    uint64_t *record =
        engine->has_thread[thread] ? NULL : new_record(engine, FXT_RECORD_THREAD, 3, fields);
    if (record) {
        engine->has_thread[thread] = true;
        record[1] = (uint64_t)getpid();
        record[2] = record[1] + thread;
    }
}

static uint64_t argument_header(unsigned type, uint64_t words, unsigned name) {
    return fxt_field_put(FXT_F_ARG_TYPE, type) | fxt_field_put(FXT_F_ARG_SIZE, words) |
           fxt_field_put(FXT_F_ARG_NAME, name);
}

void engine_write(struct engine *engine, const struct plain_event *event) {
    define(engine, event->thread);
    if (engine->is_exhausted) {
        return;
    }
    uint64_t text_words = event->text_length ? 1 + fxt_words_for(event->text_length) : 0;
    /* An instant ends with its scope. */
    bool has_last_word = fxt_event_has_data_word(event->type) || event->type == FXT_EVENT_INSTANT;
    uint64_t *record =
        new_record(engine, FXT_RECORD_EVENT, 4 + text_words + has_last_word,
                   fxt_field_put(FXT_F_EVENT_TYPE, event->type) |
                       fxt_field_put(FXT_F_EVENT_ARGUMENT_COUNT, text_words ? 2 : 1) |
                       fxt_field_put(FXT_F_EVENT_THREAD, event->thread + 1) |
                       fxt_field_put(FXT_F_EVENT_CATEGORY, FIRST_CATEGORY_INDEX + event->category) |
                       fxt_field_put(FXT_F_EVENT_NAME, NAME_INDEX));
    if (!record) {
        return;
    }
    record[1] = fxb_monotonic();
    record[2] = argument_header(FXT_ARG_UINT64, 2, NUMBER_INDEX);
    record[3] = event->number;
    if (text_words) {
        record[4] = argument_header(FXT_ARG_STRING, text_words, TEXT_INDEX) |
                    fxt_field_put(FXT_F_ARG_STRING, FXT_INLINE_STRING | event->text_length);
        memset(&record[5], 'x', (size_t)event->text_length);
    } else if (event->type == FXT_EVENT_DURATION_COMPLETE) {
        record[4] = record[1];
    } else if (fxt_event_has_data_word(event->type)) {
        record[4] = event->number + has_fault("wrong-id");
    }
}

void engine_stop(struct engine *engine) {
    struct fxl_buffer_header *header = engine->header;
    header->durable_data_end = engine->durable_end;
    header->rolling_data_end[engine->wraps & 1] = engine->rolling_end;
    header->wrapped_count = has_fault("wraps-unpublished") ? 0 : engine->wraps;
    header->wrapped_count += has_fault("wraps-in-oneshot");
    header->num_records_dropped = engine->dropped;
}
