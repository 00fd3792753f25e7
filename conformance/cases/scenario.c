#include "cases/scenario.h"

#include <stdlib.h>
#include <string.h>

#include "common/order.h"
#include "core/words.h"
#include "format/encoder.h"

void scenario_release(struct scenario *scenario) {
    pool_release(&scenario->pool);
    fxt_text_printer_free(scenario->printer);
    free(scenario->input.data);
}

static void lack(struct scenario *scenario, const char *kind, const char *name) {
    if (!scenario->unsupported) {
        scenario->unsupported = pool_format(&scenario->pool, "needs the %s %s", kind, name);
    }
}

void need(struct scenario *scenario, const char *type, const char *key) {
    const struct declaration *declaration = scenario->declaration;
    bool end = strcmp(type, "duration_end") == 0;
    if (declaration->paired && !scenario->for_writer &&
        (end || strcmp(type, "duration_begin") == 0)) {
        type = "duration_complete";
        if (end && key && strcmp(key, "args") != 0) {
            lack(scenario, "unpaired key", key);
        }
    }
    if (!declares_type(declaration, type) ||
        (strcmp(type, "initialization") == 0 && scenario->for_writer && declaration->own_rate &&
         !declaration->nanoseconds)) {
        lack(scenario, "type", type);
    } else if (key && !declares_key(declaration, type, key)) {
        if (!scenario->for_writer && strcmp(key, "args") == 0) {
            scenario->about_arguments = true;
        } else {
            lack(scenario, "key", key);
        }
    } else if (key && declaration->rebased && (strcmp(key, "ts") == 0 || strcmp(key, "end") == 0)) {
        scenario->about_time = true;
    }
}

static void encode(struct scenario *scenario, const struct fxt_record *record) {
    struct fxl_sink sink = {fxt_text_append, &scenario->input, scenario->big_endian};
    struct fxl_misfit misfit;
    scenario->last_record = scenario->input.length;
    enum fxl_encoding result = fxl_encode(record, &sink, &misfit);
    if (result == FXL_MISFIT) {
        complain(PROGRAM, "a fault in a case: its %s does not fit", misfit.label);
        abort();
    }
    if (result != FXL_ENCODED) {
        out_of_memory();
    }
}

static void note_meaning(struct scenario *scenario, struct fxt_record record) {
    if (record.kind == FXT_KIND_PROVIDER_INFO) {
        scenario->provider = record.as.provider.id;
        scenario->ticks_per_second = FXT_DEFAULT_TICKS_PER_SECOND;
    } else if (record.kind == FXT_KIND_INITIALIZATION) {
        scenario->ticks_per_second = record.as.initialization.ticks_per_second;
    }
    record.source.provider = scenario->provider;
    record.source.ticks_per_second = scenario->ticks_per_second;
    scenario->rows =
        pool_grow(&scenario->pool, scenario->rows, scenario->row_count, sizeof *scenario->rows);
    scenario->rows[scenario->row_count++] = (struct row){
        .record = copy_meaning(&scenario->pool, &record), .type = fxt_text_record_type(&record)};
}

static struct fxt_record provider_info(struct scenario *scenario, uint32_t id) {
    const char *name = pool_format(&scenario->pool, "provider-%lu", (unsigned long)id);
    return (struct fxt_record){.kind = FXT_KIND_PROVIDER_INFO,
                               .name = {.text = name, .length = strlen(name)},
                               .as.provider.id = id};
}

struct fxt_record initialization(uint64_t ticks_per_second) {
    return (struct fxt_record){.kind = FXT_KIND_INITIALIZATION,
                               .as.initialization.ticks_per_second = ticks_per_second};
}

static void start(struct scenario *scenario) {
    if (scenario->started) {
        return;
    }
    scenario->started = true;
    scenario->ticks_per_second = FXT_DEFAULT_TICKS_PER_SECOND;
    if (scenario->for_writer) {
        scenario->printer = printer_into(&scenario->input);
        return;
    }
    encode(scenario, &(struct fxt_record){.kind = FXT_KIND_MAGIC});
    struct fxt_record usual[] = {provider_info(scenario, 1),
                                 initialization(FXT_DEFAULT_TICKS_PER_SECOND)};
    for (size_t i = 0; i < COUNT_OF(usual) && !scenario->bare; i++) {
        encode(scenario, &usual[i]);
        note_meaning(scenario, usual[i]);
    }
}

/* The index of a string or thread in the current provider, which is defined if it is new. */
static uint16_t intern(struct scenario *scenario, struct fxt_record wanted) {
    wanted.source.provider = scenario->provider;
    wanted.as.definition.index = 1;
    for (size_t i = 0; i < scenario->definition_count; i++) {
        const struct fxt_record *old = &scenario->definitions[i];
        if (old->kind != wanted.kind || old->source.provider != scenario->provider) {
            continue;
        }
        if (compare_bytes(bytes_of(old->name), bytes_of(wanted.name)) == 0 &&
            old->thread.pid == wanted.thread.pid && old->thread.tid == wanted.thread.tid) {
            return old->as.definition.index;
        }
        wanted.as.definition.index++;
    }
    encode(scenario, &wanted);
    scenario->definitions = pool_grow(&scenario->pool, scenario->definitions,
                                      scenario->definition_count, sizeof wanted);
    scenario->definitions[scenario->definition_count++] = wanted;
    return wanted.as.definition.index;
}

static void refer_to_string(struct scenario *scenario, struct fxt_string *string, unsigned place) {
    if (string->ref == 0 && string->length > 0) {
        string->ref =
            scenario->encoding & place
                ? intern(scenario, (struct fxt_record){.kind = FXT_KIND_STRING, .name = *string})
                : (uint16_t)FXT_INLINE_STRING;
    }
}

static void refer_to_thread(struct scenario *scenario, struct fxt_thread *thread) {
    if (thread->ref == 0 && scenario->encoding & INDEX_THREAD) {
        thread->ref = (uint8_t)intern(
            scenario, (struct fxt_record){.kind = FXT_KIND_THREAD, .thread = *thread});
    }
}

static struct fxt_record with_references(struct scenario *scenario, struct fxt_record record) {
    for (const struct text_key *key = fxt_text_record_type(&record)->keys; key->name; key++) {
        void *member = (char *)&record + key->offset;
        if (key->value == VALUE_STRING) {
            refer_to_string(scenario, member,
                            member == &record.category ? INDEX_CATEGORY : INDEX_NAME);
        } else if (key->value == VALUE_THREAD_REF) {
            refer_to_thread(scenario, member);
        }
    }
    struct fxt_argument *arguments =
        pool_copy(&scenario->pool, record.arguments, record.argument_count * sizeof *arguments);
    for (size_t i = 0; i < record.argument_count; i++) {
        refer_to_string(scenario, &arguments[i].name, INDEX_ARGUMENT_NAME);
        if (arguments[i].type == FXT_ARG_STRING) {
            refer_to_string(scenario, &arguments[i].as.string, INDEX_ARGUMENT_VALUE);
        }
    }
    record.arguments = arguments;
    return record;
}

size_t inline_words(struct scenario *scenario, struct fxt_record record) {
    struct fxl_misfit misfit;
    record = with_references(scenario, record);
    return (size_t)fxl_measure(&record, &misfit);
}

void put_silent(struct scenario *scenario, struct fxt_record record) {
    start(scenario);
    record = with_references(scenario, record);
    encode(scenario, &record);
}

void allow_loss(struct scenario *scenario, enum loss loss) {
    if (scenario->row_count > 0) {
        scenario->rows[scenario->row_count - 1].optional = loss != LOSS_NONE;
        scenario->rows[scenario->row_count - 1].oversized = loss == LOSS_PART;
    }
}

static void put_meant(struct scenario *scenario, struct fxt_record record) {
    if (!scenario->for_writer) {
        put_silent(scenario, record);
        note_meaning(scenario, record);
    } else if (declares_type(scenario->declaration, fxt_text_record_type(&record)->name)) {
        note_meaning(scenario, record);
        print_record(scenario->printer, &scenario->rows[scenario->row_count - 1].record);
    }
}

/* A library that rebases shows any lone time as 0. After an event at 0, it shows the time itself.
 */
static void put_origin(struct scenario *scenario) {
    struct fxt_record origin = {.kind = FXT_KIND_EVENT,
                                .thread = {.pid = 1, .tid = 2},
                                .name = {.text = "origin", .length = strlen("origin")}};
    if (!declares_type(scenario->declaration, "instant")) {
        origin.as.event.type = FXT_EVENT_DURATION_COMPLETE;
        origin.as.event.end = TICKS_APART / 2;
    }
    scenario->about_time = false;
    put_meant(scenario, origin);
}

void put_aside(struct scenario *scenario, struct fxt_record record) {
    start(scenario);
    if (scenario->about_time && key_named(fxt_text_record_type(&record), "ts")) {
        put_origin(scenario);
    }
    put_meant(scenario, record);
}

void need_record(struct scenario *scenario, const struct fxt_record *record) {
    const char *name = fxt_text_record_type(record)->name;
    bool shown = scenario->for_writer || declares_key(scenario->declaration, name, "args");
    need(scenario, name, NULL);
    for (size_t i = 0; i < record->argument_count && shown; i++) {
        unsigned type = record->arguments[i].type;
        if (type <= FXT_ARG_BLOB && !declares_argument_type(scenario->declaration, type)) {
            lack(scenario, "argument type", fxt_text_argument_types[type].name);
        }
    }
}

void put(struct scenario *scenario, struct fxt_record record) {
    need_record(scenario, &record);
    put_aside(scenario, record);
}

void put_provider(struct scenario *scenario, uint32_t id, uint64_t ticks_per_second) {
    scenario->bare = true;
    if (scenario->for_writer) {
        scenario->about_settings = true;
        need(scenario, "provider_info", NULL);
    }
    put_aside(scenario, provider_info(scenario, id));
    if (ticks_per_second != 0) {
        put_aside(scenario, initialization(ticks_per_second));
    }
}

void switch_provider(struct scenario *scenario, uint32_t id) {
    if (!scenario->for_writer) {
        put_silent(scenario,
                   (struct fxt_record){.kind = FXT_KIND_PROVIDER_SECTION, .as.provider.id = id});
    }
    scenario->provider = id;
    scenario->ticks_per_second = FXT_DEFAULT_TICKS_PER_SECOND;
    for (size_t i = 0; i < scenario->row_count; i++) {
        const struct fxt_source *source = &scenario->rows[i].record.source;
        if (source->provider == id) {
            scenario->ticks_per_second = source->ticks_per_second;
        }
    }
}

void put_new_trace(struct scenario *scenario) {
    need(scenario, NEW_TRACE, NULL);
    buffer_add_text(&scenario->input, "{\"type\": \"" NEW_TRACE "\"}\n");
    scenario->row_count = 0;
    scenario->provider = 0;
    scenario->ticks_per_second = FXT_DEFAULT_TICKS_PER_SECOND;
    scenario->about_settings = false;
}

struct fxt_string define_string(struct scenario *scenario, uint16_t index, const char *text) {
    struct fxt_string string = {.text = text, .length = strlen(text), .ref = index};
    put_silent(
        scenario,
        (struct fxt_record){.kind = FXT_KIND_STRING, .name = string, .as.definition.index = index});
    return string;
}

struct fxt_thread define_thread(struct scenario *scenario, uint8_t index, uint64_t pid,
                                uint64_t tid) {
    struct fxt_thread thread = {.pid = pid, .tid = tid, .ref = index};
    put_silent(scenario, (struct fxt_record){.kind = FXT_KIND_THREAD,
                                             .thread = thread,
                                             .as.definition.index = index});
    return thread;
}

void put_word(struct scenario *scenario, uint64_t word) {
    uint8_t bytes[FXT_WORD_BYTES];
    start(scenario);
    fxl_store(bytes, word, scenario->big_endian);
    buffer_add(&scenario->input, bytes, sizeof bytes);
}

static uint8_t *word_at(const struct scenario *scenario, size_t word) {
    return scenario->input.data + scenario->last_record + word * FXT_WORD_BYTES;
}

uint64_t read_field(const struct scenario *scenario, size_t word, enum fxt_field field) {
    return fxt_field_get(fxl_load(word_at(scenario, word), scenario->big_endian), field);
}

void patch_field(struct scenario *scenario, size_t word, enum fxt_field field, uint64_t value) {
    uint64_t rest =
        read_field(scenario, word, FXT_F_WORD) & ~fxt_field_put(field, fxt_field_max(field));
    fxl_store(word_at(scenario, word), rest | fxt_field_put(field, value), scenario->big_endian);
}
