/* Prepared events: an encoded record whose times and values are filled in later. */
#include "core/words.h"
#include "writer/state.h"

static bool put_template(void *context, const uint8_t *bytes, size_t length) {
    uint8_t **cursor = context;
    memcpy(*cursor, bytes, length);
    *cursor += length;
    return true;
}

static uint64_t word_at(const struct fxtwriter *writer, const struct fxtwriter_prepared *prepared,
                        size_t at) {
    return fxl_load((const uint8_t *)&prepared->words_[at], writer->sink.big_endian);
}

static size_t inline_words(uint64_t ref) {
    return ref & FXT_INLINE_STRING ? (size_t)fxt_words_for(ref - FXT_INLINE_STRING) : 0;
}

static uint64_t owner_of(const struct fxtwriter *writer) {
    return fxw_mix(writer->tables.seed, writer->provider->scope) | 1;
}

static uint64_t add_meaning(struct fxtwriter *writer, uint64_t meaning, enum fxw_table table,
                            uint64_t ref) {
    const struct fxw_entry *entry =
        fxw_entry_at(&writer->tables, table, writer->provider->scope, (uint16_t)ref);
    return fxw_mix(meaning, entry ? entry->hash : 0);
}

/* A hash of what each index in the event stands for now. */
static uint64_t meaning_of(struct fxtwriter *writer, const struct fxtwriter_prepared *prepared) {
    uint64_t header = word_at(writer, prepared, 0);
    uint64_t meaning =
        add_meaning(writer, 0, FXW_THREADS, fxt_field_get(header, FXT_F_EVENT_THREAD));
    meaning =
        add_meaning(writer, meaning, FXW_STRINGS, fxt_field_get(header, FXT_F_EVENT_CATEGORY));
    meaning = add_meaning(writer, meaning, FXW_STRINGS, fxt_field_get(header, FXT_F_EVENT_NAME));
    for (size_t i = 0; i < fxt_field_get(header, FXT_F_EVENT_ARGUMENT_COUNT); i++) {
        uint64_t argument = word_at(writer, prepared, prepared->arguments_at_[i]);
        meaning =
            add_meaning(writer, meaning, FXW_STRINGS, fxt_field_get(argument, FXT_F_ARG_NAME));
        if (fxt_field_get(argument, FXT_F_ARG_TYPE) == FXT_ARG_STRING) {
            meaning = add_meaning(writer, meaning, FXW_STRINGS,
                                  fxt_field_get(argument, FXT_F_ARG_STRING));
        }
    }
    return meaning;
}

/* Finds the arguments. Returns whether the event has a layout that the inline path knows. */
static bool locate_arguments(const struct fxtwriter *writer, struct fxtwriter_prepared *prepared) {
    uint64_t header = word_at(writer, prepared, 0);
    size_t at = (fxt_field_get(header, FXT_F_EVENT_THREAD) ? 2U : 4U) +
                inline_words(fxt_field_get(header, FXT_F_EVENT_CATEGORY)) +
                inline_words(fxt_field_get(header, FXT_F_EVENT_NAME));
    bool plain = at == 2;
    for (size_t i = 0; i < fxt_field_get(header, FXT_F_EVENT_ARGUMENT_COUNT); i++) {
        uint64_t argument = word_at(writer, prepared, at);
        size_t size = (size_t)fxt_field_get(argument, FXT_F_ARG_SIZE);
        unsigned type = (unsigned)fxt_field_get(argument, FXT_F_ARG_TYPE);
        plain = plain && size == (fxtwriter_is_wide_(type) ? 2 : 1);
        prepared->arguments_at_[i] = (uint8_t)at;
        at += size;
    }
    return plain;
}

/* So that a value can be or-ed into its header. */
static void clear_narrow_value(struct fxt_argument *argument) {
    if (argument->type == FXT_ARG_BOOL) {
        argument->as.bool_value = false;
    } else if (argument->type == FXT_ARG_INT32 || argument->type == FXT_ARG_UINT32) {
        argument->as.uint_value = 0;
    }
}

enum fxtwriter_status fxtwriter_prepare(struct fxtwriter *writer,
                                        struct fxtwriter_prepared *prepared,
                                        const struct fxt_record *event) {
    struct fxw_plan plan;
    *prepared = (struct fxtwriter_prepared){0};
    FXW_TRY(fxw_ready(writer));
    FXW_TRY(fxw_refuse_if(writer, event->kind != FXT_KIND_EVENT || event->extra.length,
                          FXTWRITER_MISUSE, "only an event without extra words can be prepared"));
    FXW_TRY(fxw_plan(writer, &plan, event, false));
    FXW_TRY(fxw_refuse_if(writer, plan.words > FXTWRITER_MAX_PREPARED_WORDS, FXTWRITER_TOO_LARGE,
                          "a prepared event over 48 words"));
    FXW_TRY(fxw_commit_definitions(writer, &plan));

    for (size_t i = 0; i < plan.record.argument_count; i++) {
        clear_narrow_value(&plan.arguments[i]);
    }
    uint8_t *cursor = (uint8_t *)prepared->words_;
    const struct fxl_sink sink = {put_template, &cursor, writer->sink.big_endian};
    (void)fxl_encode_measured(&plan.record, plan.words, &sink);
    prepared->plain_ = locate_arguments(writer, prepared);
    prepared->owner_ = owner_of(writer);
    prepared->meaning_ = meaning_of(writer, prepared);
    prepared->history_ = writer->history;
    return FXTWRITER_OK;
}

static enum fxtwriter_status check_fresh(struct fxtwriter *writer,
                                         struct fxtwriter_prepared *prepared) {
    FXW_TRY(fxw_refuse_if(writer, prepared->owner_ != owner_of(writer), FXTWRITER_STALE,
                          "the event was not prepared for this writer, trace and provider"));
    if (prepared->history_ != writer->history) {
        FXW_TRY(fxw_refuse_if(writer, prepared->meaning_ != meaning_of(writer, prepared),
                              FXTWRITER_STALE, "an index of the event has changed its meaning"));
        prepared->history_ = writer->history;
    }
    return FXTWRITER_OK;
}

static enum fxtwriter_status fill_value(struct fxtwriter *writer, uint8_t *argument,
                                        const struct fxtwriter_value *value) {
    bool big_endian = writer->sink.big_endian;
    uint64_t header = fxl_load(argument, big_endian);
    FXW_TRY(fxw_refuse_if(writer, value->type != fxt_field_get(header, FXT_F_ARG_TYPE),
                          FXTWRITER_MISUSE, "a value of another type than was prepared"));
    if (fxtwriter_is_wide_(value->type)) {
        size_t at = 1 + inline_words(fxt_field_get(header, FXT_F_ARG_NAME));
        fxl_store(argument + at * FXT_WORD_BYTES, value->as.uint_value, big_endian);
        return FXTWRITER_OK;
    }
    fxl_store(argument, header | fxtwriter_narrow_bits_(value->type, value->as), big_endian);
    return fxw_refuse_if(writer, !fxtwriter_fits_(value->type, value->as), FXTWRITER_OUT_OF_RANGE,
                         "a value over 32 bits");
}

enum fxtwriter_status fxtwriter_emit_slowly_(struct fxtwriter *writer,
                                             struct fxtwriter_prepared *prepared, unsigned type,
                                             uint64_t timestamp, uint64_t data,
                                             const struct fxtwriter_value *values, size_t count) {
    FXW_TRY(fxw_ready(writer));
    FXW_TRY(check_fresh(writer, prepared));
    uint64_t header = word_at(writer, prepared, 0);
    FXW_TRY(fxw_refuse_if(writer,
                          type != fxt_field_get(header, FXT_F_EVENT_TYPE) ||
                              count != fxt_field_get(header, FXT_F_EVENT_ARGUMENT_COUNT) ||
                              (count && !values),
                          FXTWRITER_MISUSE, "not the type or the arguments that were prepared"));
    FXW_TRY(
        fxw_check_times(writer, timestamp, type == FXT_EVENT_DURATION_COMPLETE ? data : timestamp));

    uint8_t bytes[sizeof prepared->words_];
    size_t size = (size_t)fxt_field_get(header, FXT_F_RECORD_SIZE) * FXT_WORD_BYTES;
    memcpy(bytes, prepared->words_, size);
    fxl_store(bytes + FXT_WORD_BYTES, timestamp, writer->sink.big_endian);
    for (size_t i = 0; i < count; i++) {
        FXW_TRY(fill_value(writer, bytes + (size_t)prepared->arguments_at_[i] * FXT_WORD_BYTES,
                           &values[i]));
    }
    if (fxt_event_has_data_word(type)) {
        fxl_store(bytes + size - FXT_WORD_BYTES, data, writer->sink.big_endian);
    }
    FXW_TRY(fxw_make_room(writer, size / FXT_WORD_BYTES));
    (void)fxw_put(writer, bytes, size);
    if (prepared->plain_ && fxw_can_stamp(writer)) {
        struct fxtwriter_layout_ layout = fxtwriter_lay_out_(type, values, count);
        prepared->stamp_ = layout.sound ? writer->hot.stamp ^ layout.shape : 0;
    }
    return fxw_io_status(writer);
}
