#include "fuzz/inputs/script.h"

#include <stdlib.h>

#include "common/order.h"
#include "format/encoder.h"
#include "runner/grading/meaning.h"

void add_item(struct script *script, struct pool *pool, struct item item) {
    script->items = pool_grow(pool, script->items, script->count, sizeof item);
    script->items[script->count++] = item;
}

bool encode_record(const struct fxt_record *record, bool big_endian,
                   struct fxt_text_buffer *trace) {
    struct fxl_misfit misfit;
    enum fxl_encoding result =
        fxl_encode(record, &(struct fxl_sink){fxt_text_append, trace, big_endian}, &misfit);
    if (result == FXL_SINK_FAILED) {
        out_of_memory();
    }
    return result == FXL_ENCODED;
}

static void make_inline(struct fxt_string *string) {
    string->ref = string->length > 0 ? (uint16_t)FXT_INLINE_STRING : 0;
}

struct fxt_record inlined(struct pool *pool, struct fxt_record record) {
    for (const struct text_key *key = fxt_text_record_type(&record)->keys; key->name; key++) {
        void *member = (char *)&record + key->offset;
        if (key->value == VALUE_STRING) {
            make_inline(member);
        } else if (key->value == VALUE_THREAD_REF) {
            ((struct fxt_thread *)member)->ref = 0;
        }
    }
    struct fxt_argument *arguments =
        pool_copy(pool, record.arguments, record.argument_count * sizeof *arguments);
    for (size_t i = 0; i < record.argument_count; i++) {
        make_inline(&arguments[i].name);
        if (arguments[i].type == FXT_ARG_STRING) {
            make_inline(&arguments[i].as.string);
        }
    }
    record.arguments = arguments;
    return record;
}

static bool is_among(const uint32_t *ids, size_t count, uint32_t id) {
    while (count > 0 && ids[count - 1] != id) {
        count--;
    }
    return count > 0;
}

/* A record whose provider is not declared goes to the current one, so any part of a script is a
 * scenario that the protocol allows. */
static void render_lines(const struct script *script, struct fxt_text_buffer *input) {
    struct pool pool = {0};
    struct fxt_text_printer *printer = printer_into(input);
    uint32_t *declared = pool_take(&pool, (script->count + 1) * sizeof *declared);
    size_t count = 0;
    uint32_t current = 0;
    for (size_t i = 0; i < script->count; i++) {
        struct fxt_record record = script->items[i].record;
        if (script->items[i].new_trace) {
            buffer_add_text(input, "{\"type\": \"" NEW_TRACE "\"}\n");
            count = current = 0;
            continue;
        }
        if (record.kind == FXT_KIND_PROVIDER_INFO) {
            current = declared[count++] = record.as.provider.id;
        } else if (record.source.provider != current &&
                   is_among(declared, count, record.source.provider)) {
            current = record.source.provider;
        } else if (count == 0 && record.kind != FXT_KIND_PROVIDER_EVENT &&
                   (i == 0 || script->items[i - 1].new_trace)) {
            declared[count++] = 0;
        }
        record.source.provider = current;
        if (record.kind == FXT_KIND_PROVIDER_EVENT) {
            record.as.provider.id = current;
        }
        print_record(printer, &record);
    }
    fxt_text_printer_free(printer);
    pool_release(&pool);
}

void render_script(const struct script *script, struct fxt_text_buffer *input) {
    if (script->side == WRITERS) {
        render_lines(script, input);
        return;
    }
    for (size_t i = 0; i < script->count; i++) {
        const struct item *item = &script->items[i];
        if (item->raw.length > 0) {
            buffer_add(input, item->raw.data, item->raw.length);
        } else {
            encode_record(&item->record, script->big_endian, input);
        }
    }
}

static void own_bytes(struct pool *pool, struct fxt_bytes *bytes) {
    bytes->data = pool_copy(pool, bytes->data, bytes->length);
}

static void own_keys(struct pool *pool, void *owner, const struct text_type *type) {
    for (const struct text_key *key = type->keys; key->name; key++) {
        void *member = (char *)owner + key->offset;
        if (holds_text(key)) {
            struct fxt_string *string = member;
            string->text = pool_copy(pool, string->text, string->length);
        } else if (key->value == VALUE_WORDS) {
            own_bytes(pool, member);
        } else if (holds_bytes(key)) {
            struct value value = get_value(owner, key);
            own_bytes(pool, &value.bytes);
            set_value(owner, key, value);
        }
    }
}

/* Unlike copy_meaning, this keeps references, extra words and unassigned types. */
static struct fxt_record copy_record(struct pool *pool, struct fxt_record record) {
    struct fxt_argument *arguments =
        pool_copy(pool, record.arguments, record.argument_count * sizeof *arguments);
    own_keys(pool, &record, fxt_text_record_type(&record));
    for (size_t i = 0; i < record.argument_count; i++) {
        own_keys(pool, &arguments[i], fxt_text_argument_type(&arguments[i]));
    }
    record.arguments = arguments;
    record.source.bytes = (struct fxt_bytes){0};
    return record;
}

struct splitter {
    struct script *script;
    struct pool *pool;
    struct fxt_bytes trace;
    size_t done;
    struct fxt_text_buffer again;
};

static void add_raw_up_to(struct splitter *splitter, size_t end) {
    if (end > splitter->done) {
        struct fxt_bytes raw = {splitter->trace.data + splitter->done, end - splitter->done};
        add_item(splitter->script, splitter->pool, (struct item){.raw = raw});
        splitter->done = end;
    }
}

static bool split_at_record(void *context, const struct fxt_record *record) {
    struct splitter *splitter = context;
    const struct fxt_source *source = &record->source;
    if (source->offset < splitter->done || source->offset + source->size > splitter->trace.length) {
        return true;
    }
    add_raw_up_to(splitter, (size_t)source->offset);
    struct item item = {.raw = {splitter->trace.data + splitter->done, (size_t)source->size}};
    splitter->script->big_endian = source->big_endian;
    splitter->done += item.raw.length;
    if (source->condition != FXT_UNREADABLE) {
        item.record = copy_record(splitter->pool, with_whole_payload(record, splitter->trace));
        splitter->again.length = 0;
        if (encode_record(&item.record, source->big_endian, &splitter->again) &&
            compare_bytes(buffer_bytes(&splitter->again), item.raw) == 0) {
            item.raw = (struct fxt_bytes){0};
        }
    }
    add_item(splitter->script, splitter->pool, item);
    return true;
}

const char *read_script(struct script *script, struct pool *pool, struct fxt_bytes input) {
    if (script->side == READERS) {
        struct splitter splitter = {.script = script, .pool = pool, .trace = input};
        parse_trace(pool, input,
                    &(struct listener){.on_record = split_at_record, .context = &splitter});
        add_raw_up_to(&splitter, input.length);
        free(splitter.again.data);
        return NULL;
    }
    struct row_reader reader = {.pool = pool,
                                .declaration = &(struct declaration){0},
                                .rest = input,
                                .with_settings = true};
    struct row row;
    for (enum row_status status; (status = row_read(&reader, &row)) != ROW_END;) {
        if (status == ROW_INVALID) {
            return pool_format(pool, "%s", reader.problem.message);
        }
        add_item(script, pool,
                 status == ROW_RECORD ? (struct item){.record = row.record}
                                      : (struct item){.new_trace = true});
    }
    return NULL;
}
