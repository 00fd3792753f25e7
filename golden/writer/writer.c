/* Sets up and ends a writer, and updates its state for each accepted record. */
#include "core/array.h"
#include "format/ticks.h"
#include "writer/state.h"

_Static_assert(sizeof(struct fxtwriter) + FXT_WORD_BYTES + 160 <= FXTWRITER_MIN_MEMORY,
               "the least memory holds the writer and two providers");

enum {
    KNOWN_FLAGS = FXTWRITER_ALLOW_UNPORTABLE | FXTWRITER_ALLOW_SUSPECT | FXTWRITER_BIG_ENDIAN,
    RESERVE_SHARE = 8
};

static void note_change(struct fxtwriter *writer, uint64_t change) {
    writer->history = fxw_mix(writer->history, change);
    writer->last_thread = NULL;
    fxw_restamp(writer);
}

static void enter_provider(struct fxtwriter *writer, struct fxw_provider *provider) {
    uint64_t rate = provider->ticks_per_second;
    writer->provider = provider;
    writer->hot.max_ticks = writer->flags & FXTWRITER_ALLOW_SUSPECT
                                ? UINT64_MAX
                                : fxl_last_safe_tick(rate ? rate : FXT_DEFAULT_TICKS_PER_SECOND);
    note_change(writer, fxw_mix(provider->scope, rate));
}

static void declare_provider(struct fxtwriter *writer, uint32_t id) {
    struct fxw_provider *provider = fxw_provider_with(&writer->tables, id);
    if (!provider) {
        provider = fxw_add_provider(&writer->tables, id);
    }
    *provider =
        (struct fxw_provider){.scope = ++writer->scopes, .next_string = 1, .declared = true};
    enter_provider(writer, provider);
}

static void define(struct fxtwriter *writer, enum fxw_table table, uint16_t index,
                   const void *content, size_t length) {
    struct fxw_provider *provider = writer->provider;
    if (index == 0 && table != FXW_MODULES) {
        return;
    }
    struct fxw_key key = fxw_key_of(&writer->tables, table, provider->scope, content, length);
    fxw_define(&writer->tables, &key, index);
    if (table == FXW_THREADS) {
        writer->threads_used[index / 8] |= (uint8_t)(1U << index % 8);
        writer->next_thread = fxw_free_index(writer, table, writer->next_thread);
    } else if (table == FXW_STRINGS) {
        provider->next_string = fxw_free_index(writer, table, provider->next_string);
    }
    note_change(writer, fxw_mix(key.hash, index));
}

static void take_effect(struct fxtwriter *writer, const struct fxt_record *record) {
    const uint64_t ids[] = {record->thread.pid, record->thread.tid};
    switch (record->kind) {
    case FXT_KIND_PROVIDER_INFO:
        declare_provider(writer, record->as.provider.id);
        break;
    case FXT_KIND_PROVIDER_SECTION:
        enter_provider(writer, fxw_provider_with(&writer->tables, record->as.provider.id));
        break;
    case FXT_KIND_INITIALIZATION:
        writer->latest_rate = record->as.initialization.ticks_per_second;
        writer->provider->ticks_per_second = record->as.initialization.ticks_per_second;
        enter_provider(writer, writer->provider);
        break;
    case FXT_KIND_STRING:
        define(writer, FXW_STRINGS, record->as.definition.index, record->name.text,
               record->name.length);
        break;
    case FXT_KIND_THREAD:
        define(writer, FXW_THREADS, record->as.definition.index, ids, sizeof ids);
        break;
    case FXT_KIND_PROFILER_MODULE:
        define(writer, FXW_MODULES, record->as.module.id, NULL, 0);
        break;
    default:
        break;
    }
}

/* A failure of the sink stays in the writer, for the caller to report. */
static void put_record(struct fxtwriter *writer, const struct fxt_record *record, uint64_t words) {
    (void)fxl_encode_measured(record, words, &writer->sink);
    take_effect(writer, record);
}

static void put_definition(struct fxtwriter *writer, const struct fxw_definition *definition) {
    struct fxt_bytes content = definition->key.content;
    struct fxt_record record = {.as.definition.index = definition->index};
    if (definition->key.table == FXW_THREADS) {
        record.kind = FXT_KIND_THREAD;
        memcpy(&record.thread.pid, content.data, FXT_WORD_BYTES);
        memcpy(&record.thread.tid, content.data + FXT_WORD_BYTES, FXT_WORD_BYTES);
    } else {
        record.kind = FXT_KIND_STRING;
        record.name.text = (const char *)content.data;
        record.name.length = content.length;
    }
    put_record(writer, &record, 1 + fxt_words_for(content.length));
}

enum fxtwriter_status fxw_commit_definitions(struct fxtwriter *writer,
                                             const struct fxw_plan *plan) {
    FXW_TRY(fxw_make_room(writer, plan->definition_words));
    for (size_t i = 0; i < plan->definition_count; i++) {
        put_definition(writer, &plan->definitions[i]);
    }
    writer->started = true;
    size_t defined = plan->record.kind == FXT_KIND_STRING ? plan->record.name.length : 0;
    if (plan->interns_values) {
        writer->longest_unsought = 0;
    } else if (defined != 0 && defined <= writer->longest_unsought) {
        writer->longest_unsought = (uint8_t)(defined - 1);
    }
    if (!writer->provider->timed && fxl_members(plan->record.kind) & FXL_HAS_TIMESTAMP) {
        writer->provider->timed = true;
        note_change(writer, FXL_HAS_TIMESTAMP);
    }
    return fxw_io_status(writer);
}

enum fxtwriter_status fxw_commit(struct fxtwriter *writer, const struct fxw_plan *plan) {
    const struct fxt_record *record = &plan->record;
    if (record->kind == FXT_KIND_MAGIC && !writer->started) {
        writer->started = true;
        return FXTWRITER_OK;
    }
    FXW_TRY(fxw_make_room(writer, plan->definition_words + plan->words));
    FXW_TRY(fxw_commit_definitions(writer, plan));
    put_record(writer, record, plan->words);
    writer->blob_rest = fxl_blob_rest(record);
    if (writer->blob_rest) {
        writer->blob_length = record->as.blob.length;
        fxw_restamp(writer);
    }
    return fxw_io_status(writer);
}

enum fxtwriter_status fxw_write_planned(struct fxtwriter *writer, const struct fxt_record *record,
                                        bool exact) {
    struct fxw_plan plan;
    FXW_TRY(fxw_plan(writer, &plan, record, exact));
    return fxw_commit(writer, &plan);
}

static enum fxtwriter_status write_record(struct fxtwriter *writer, const struct fxt_record *record,
                                          bool exact) {
    return record->kind == FXT_KIND_EVENT && fxw_put_known_event(writer, record, exact)
               ? FXTWRITER_OK
               : fxw_write_planned(writer, record, exact);
}

enum fxtwriter_status fxtwriter_write(struct fxtwriter *writer, const struct fxt_record *record) {
    return write_record(writer, record, false);
}

enum fxtwriter_status fxtwriter_write_exact(struct fxtwriter *writer,
                                            const struct fxt_record *record) {
    return write_record(writer, record, true);
}

enum fxtwriter_status fxtwriter_provider(struct fxtwriter *writer, uint32_t id, const char *name,
                                         uint64_t ticks_per_second) {
    const struct fxw_provider *known = fxw_provider_with(&writer->tables, id);
    FXW_TRY(fxw_ready(writer));
    if (known && known->declared) {
        FXW_TRY(fxw_refuse_if(writer, known->ticks_per_second != ticks_per_second, FXTWRITER_MISUSE,
                              "the provider was declared with another tick rate"));
        struct fxt_record section = {.kind = FXT_KIND_PROVIDER_SECTION, .as.provider.id = id};
        return known == writer->provider ? FXTWRITER_OK : fxtwriter_write(writer, &section);
    }
    const uint64_t rate_words = 2;
    const struct fxt_record rate = {.kind = FXT_KIND_INITIALIZATION,
                                    .as.initialization.ticks_per_second = ticks_per_second};
    const struct fxt_record info = {
        .kind = FXT_KIND_PROVIDER_INFO, .name = fxtwriter_string(name), .as.provider.id = id};
    struct fxw_plan plan;
    FXW_TRY(fxw_check_rate(writer, ticks_per_second));
    FXW_TRY(fxw_plan(writer, &plan, &info, true));
    FXW_TRY(fxw_make_room(writer, plan.words + rate_words));
    FXW_TRY(fxw_commit(writer, &plan));
    put_record(writer, &rate, rate_words);
    return fxw_io_status(writer);
}

enum fxtwriter_status fxtwriter_append(struct fxtwriter *writer, const void *bytes, size_t length) {
    FXW_TRY(fxw_io_status(writer));
    FXW_TRY(fxw_refuse_if(writer, length > writer->blob_rest || (length && !bytes),
                          FXTWRITER_MISUSE, "bytes that no large blob is waiting for"));
    if (length == 0) {
        return FXTWRITER_OK;
    }
    (void)fxw_put(writer, bytes, length);
    writer->blob_rest -= length;
    if (writer->blob_rest == 0) {
        const struct fxt_record blob = {.as.blob.length = writer->blob_length};
        (void)fxl_finish_blob(&blob, &writer->sink);
        fxw_restamp(writer);
    }
    return fxw_io_status(writer);
}

static enum fxtwriter_status check_config(const struct fxtwriter_config *config) {
    if (!config || !config->buffer || config->buffer_size < FXT_WORD_BYTES || !config->memory ||
        config->flags & ~(unsigned)KNOWN_FLAGS) {
        return FXTWRITER_MISUSE;
    }
    if (config->flags & FXTWRITER_BIG_ENDIAN && !(config->flags & FXTWRITER_ALLOW_UNPORTABLE)) {
        return FXTWRITER_UNPORTABLE;
    }
    return config->memory_size < FXTWRITER_MIN_MEMORY ? FXTWRITER_NO_MEMORY : FXTWRITER_OK;
}

enum fxtwriter_status fxtwriter_init(struct fxtwriter **writer,
                                     const struct fxtwriter_config *config) {
    *writer = NULL;
    FXW_TRY(check_config(config));
    size_t skipped = (size_t)((0 - (uintptr_t)config->memory) % FXT_WORD_BYTES);
    size_t own = skipped + (size_t)fxt_words_for(sizeof **writer) * FXT_WORD_BYTES;
    uint8_t *memory = config->memory;
    uint8_t *buffer = config->buffer;
    struct fxtwriter *made = (struct fxtwriter *)(void *)(memory + skipped);
    uint64_t identity = fxw_mix(fxw_mix((uintptr_t)made, config->flags), config->trace_id);
    *made = (struct fxtwriter){
        .hot = {.cursor = buffer, .end = buffer + config->buffer_size},
        .buffer = buffer,
        .flush = config->flush,
        .context = config->context,
        .sink = {fxw_put, made, (config->flags & FXTWRITER_BIG_ENDIAN) != 0},
        .reason = "nothing was refused",
        .flags = config->flags,
        .longest_unsought = FXW_SHORT_VALUE_BYTES,
        .tables = {.next = memory + own, .left = config->memory_size - own, .seed = identity},
        .reserve = (config->memory_size - own) / RESERVE_SHARE,
        .history = identity,
        .next_thread = 1,
    };
    struct fxw_provider *implicit = fxw_add_provider(&made->tables, 0);
    *implicit = (struct fxw_provider){.next_string = 1};
    enter_provider(made, implicit);
    put_record(made, &(struct fxt_record){.kind = FXT_KIND_MAGIC}, 1);
    *writer = made;
    return FXTWRITER_OK;
}

enum fxtwriter_status fxtwriter_set(struct fxtwriter *writer, enum fxtwriter_option option,
                                    uint64_t value) {
    FXW_TRY(fxw_io_status(writer));
    FXW_TRY(fxw_refuse_if(writer, writer->started, FXTWRITER_MISUSE,
                          "options are set before the first record"));
    FXW_TRY(fxw_refuse_if(writer, option != FXTWRITER_OPTION_RESERVED_MEMORY, FXTWRITER_MISUSE,
                          "the option is unknown"));
    writer->reserve = value < writer->tables.left ? (size_t)value : writer->tables.left;
    return FXTWRITER_OK;
}

enum fxtwriter_status fxtwriter_close(struct fxtwriter *writer) {
    static const uint8_t zeros[256] = {0};
    if (!writer) {
        return FXTWRITER_OK;
    }
    enum fxtwriter_status status = fxw_ready(writer);
    while (writer->blob_rest && !writer->failed) {
        (void)fxtwriter_append(writer, zeros,
                               writer->blob_rest < sizeof zeros ? (size_t)writer->blob_rest
                                                                : sizeof zeros);
    }
    bool flushed = fxtwriter_flush(writer) == FXTWRITER_OK;
    bool released = !writer->release || writer->release(writer->owner);
    return flushed && released ? status : FXTWRITER_IO_ERROR;
}

const char *fxtwriter_reason(const struct fxtwriter *writer) {
    return writer->reason;
}

const char *fxtwriter_status_text(enum fxtwriter_status status) {
    static const char *const texts[] = {
        [FXTWRITER_OK] = "success",
        [FXTWRITER_IO_ERROR] = "cannot write the trace",
        [FXTWRITER_NO_MEMORY] = "out of memory",
        [FXTWRITER_FULL] = "no room in the buffer",
        [FXTWRITER_MISUSE] = "misuse of the writer",
        [FXTWRITER_TOO_MANY_ARGUMENTS] = "too many arguments",
        [FXTWRITER_TOO_LARGE] = "too large for the format",
        [FXTWRITER_OUT_OF_RANGE] = "value out of range",
        [FXTWRITER_INVALID_UTF8] = "invalid UTF-8",
        [FXTWRITER_BAD_REFERENCE] = "bad reference",
        [FXTWRITER_WRONG_TYPE] = "conventional argument of the wrong type",
        [FXTWRITER_NEGATIVE_DURATION] = "negative duration",
        [FXTWRITER_STALE] = "stale prepared event",
        [FXTWRITER_UNPORTABLE] = "valid, but not portable",
        [FXTWRITER_SUSPECT] = "readable, but suspect",
    };
    return (unsigned)status < COUNT_OF(texts) ? texts[status] : "unknown status";
}
