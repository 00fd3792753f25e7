#include "fuzz/shrink.h"

#include <stdlib.h>
#include <string.h>

#include "cases/mixture.h"
#include "common/order.h"
#include "core/utf8.h"

struct shrinker {
    struct pool pool;
    struct script script;
    struct fxt_text_buffer *input;
    keeps_fn *keeps;
    void *context;
    bool spent;
    bool progress;
};

static bool try_script(struct shrinker *shrinker, const struct script *script) {
    struct fxt_text_buffer candidate = {0};
    if (shrinker->spent) {
        return false;
    }
    render_script(script, &candidate);
    bool kept = compare_bytes(buffer_bytes(&candidate), buffer_bytes(shrinker->input)) != 0 &&
                shrinker->keeps(shrinker->context, buffer_bytes(&candidate), &shrinker->spent);
    free(kept ? shrinker->input->data : candidate.data);
    if (kept) {
        *shrinker->input = candidate;
        shrinker->progress = true;
    }
    return kept;
}

static bool try_item(struct shrinker *shrinker, size_t at, struct item item) {
    struct item old = shrinker->script.items[at];
    shrinker->script.items[at] = item;
    bool kept = try_script(shrinker, &shrinker->script);
    shrinker->script.items[at] = kept ? item : old;
    return kept;
}

/* From the end, as a record needs only those before it. A trace keeps its first item. */
static void drop_items(struct shrinker *shrinker) {
    struct script *script = &shrinker->script;
    struct script other = *script;
    size_t first = script->side == READERS && script->count > 0;
    other.items = pool_take(&shrinker->pool, script->count * sizeof *other.items);
    for (size_t width = (script->count + 1) / 2; width > 0;
         width = width > 1 ? (width + 1) / 2 : 0) {
        for (size_t end = script->count; end > first && !shrinker->spent;) {
            size_t start = end - first > width ? end - width : first;
            memcpy(other.items, script->items, start * sizeof *other.items);
            memcpy(other.items + start, script->items + end,
                   (script->count - end) * sizeof *other.items);
            other.count = script->count - (end - start);
            if (try_script(shrinker, &other)) {
                struct script smaller = other;
                other = *script;
                *script = smaller;
            }
            end = start;
        }
    }
}

static bool is_definition(const struct item *item) {
    return item->record.kind == FXT_KIND_STRING || item->record.kind == FXT_KIND_THREAD;
}

/* All references at once, which frees every definition. */
static void drop_tables(struct shrinker *shrinker) {
    struct script plain = {.side = READERS, .big_endian = shrinker->script.big_endian};
    for (size_t i = 0; i < shrinker->script.count; i++) {
        struct item item = shrinker->script.items[i];
        if (!is_definition(&item)) {
            item.record = inlined(&shrinker->pool, item.record);
            add_item(&plain, &shrinker->pool, item);
        }
    }
    if (try_script(shrinker, &plain)) {
        shrinker->script = plain;
    }
}

/* The item with arguments of its own. `argument` is a position, or -1 for the record itself. */
static void *copy_owner(struct shrinker *shrinker, size_t at, int argument, struct item *item) {
    *item = shrinker->script.items[at];
    struct fxt_argument *arguments = pool_copy(&shrinker->pool, item->record.arguments,
                                               item->record.argument_count * sizeof *arguments);
    item->record.arguments = arguments;
    return argument < 0 ? (void *)&item->record : &arguments[argument];
}

enum simplification {
    TO_PLAIN,
    TO_HALF,
    TO_SECOND_HALF,
    TO_LESS,
    SIMPLIFICATIONS
};

static struct fxt_bytes simpler_bytes(struct fxt_bytes bytes, const struct text_key *key,
                                      enum simplification how, int argument) {
    /* The names of a record's arguments stay apart. */
    static const uint8_t letters[] = "abcdefghijklmnopqrstuvwxyz";
    static const uint64_t frame = 1;
    size_t unit = key->value == VALUE_FRAMES ? sizeof frame : 1;
    size_t count = bytes.length / unit;
    if (how == TO_PLAIN) {
        bool is_plain = count == 1 && unit == 1 && bytes.data[0] >= 'a' && bytes.data[0] <= 'z';
        return is_plain
                   ? bytes
                   : (struct fxt_bytes){
                         unit > 1 ? (const uint8_t *)&frame : letters + (argument + 1) % 26, unit};
    }
    if (count < 2) {
        return bytes;
    }
    size_t kept = unit * (how == TO_LESS ? count - (count + 7) / 8 : count / 2);
    if (holds_text(key) && fxl_utf8_valid_prefix(bytes.data, bytes.length) == bytes.length) {
        kept = fxl_utf8_valid_prefix(bytes.data, kept);
    }
    if (kept == 0) {
        return bytes;
    }
    return how == TO_SECOND_HALF ? (struct fxt_bytes){bytes.data + kept, bytes.length - kept}
                                 : (struct fxt_bytes){bytes.data, kept};
}

static void simplify(void *owner, const struct text_key *key, enum simplification how,
                     int argument) {
    struct value value = get_value(owner, key);
    struct fxt_string *string = holds_text(key) ? (void *)((char *)owner + key->offset) : NULL;
    uint16_t ref = string ? string->ref : 0;
    if (holds_bytes(key)) {
        value.bytes = simpler_bytes(value.bytes, key, how, argument);
    } else if (how == TO_PLAIN && key->value == VALUE_DOUBLE) {
        memcpy(&value.number, &(double){1}, sizeof value.number);
    } else if (how == TO_PLAIN) {
        value.number = strcmp(key->name, "ticks_per_second") == 0 ? FXT_DEFAULT_TICKS_PER_SECOND
                       : strcmp(key->name, "outgoing_state") == 0 ? FXT_STATE_BLOCKED
                                                                  : 1;
    }
    set_value(owner, key, value);
    if (string && key->value == VALUE_STRING) {
        string->ref = ref && how != TO_PLAIN ? ref : (uint16_t)FXT_INLINE_STRING;
    }
}

static void shrink_keys(struct shrinker *shrinker, size_t at, int argument,
                        const struct text_type *type) {
    struct item item;
    for (const struct text_key *key = type->keys; key->name && !shrinker->spent; key++) {
        char *owner = copy_owner(shrinker, at, argument, &item);
        if (key->value == VALUE_WORDS && item.record.kind != FXT_KIND_UNKNOWN) {
            *(struct fxt_bytes *)(void *)(owner + key->offset) = (struct fxt_bytes){0};
            try_item(shrinker, at, item);
        } else if (key->value == VALUE_THREAD_REF) {
            ((struct fxt_thread *)(void *)(owner + key->offset))->ref = 0;
            try_item(shrinker, at, item);
        } else if (holds_bytes(key) || (is_number(type, key) && key->min == 0 &&
                                        (next_key(key) == key || key->value == VALUE_WIDE) &&
                                        key->value != VALUE_WORD && key->value != VALUE_WORDS)) {
            for (int how = 0; how < (holds_bytes(key) ? SIMPLIFICATIONS : 1);) {
                simplify(copy_owner(shrinker, at, argument, &item), key, (enum simplification)how,
                         argument);
                how += !try_item(shrinker, at, item) || how == TO_PLAIN;
            }
        }
    }
}

static void shrink_raw(struct shrinker *shrinker, size_t at) {
    const struct item *now = &shrinker->script.items[at];
    if (now->record.source.size > 0 &&
        try_item(shrinker, at, (struct item){.record = now->record})) {
        return;
    }
    for (bool from_end = true, more = true; more; more = from_end, from_end = false) {
        for (size_t cut = now->raw.length / 2; cut > 0; cut /= 2) {
            struct item item = *now;
            size_t bytes = cut > FXT_WORD_BYTES ? cut - cut % FXT_WORD_BYTES : cut;
            item.raw.data += from_end ? 0 : bytes;
            item.raw.length -= bytes;
            try_item(shrinker, at, item);
        }
    }
}

/* With the record's arguments, and nothing else of it. */
static struct item as_instant(const struct fxt_record *record) {
    const struct fxt_string text = {.text = "a", .length = 1, .ref = FXT_INLINE_STRING};
    return (struct item){.record = {.kind = FXT_KIND_EVENT,
                                    .as.event.type = FXT_EVENT_INSTANT,
                                    .source.provider = record->source.provider,
                                    .timestamp = 1,
                                    .thread = {.pid = 1, .tid = 1},
                                    .category = text,
                                    .name = text,
                                    .arguments = record->arguments,
                                    .argument_count = record->argument_count}};
}

static void shrink_record(struct shrinker *shrinker, size_t at) {
    const struct fxt_record *record = &shrinker->script.items[at].record;
    struct item item = shrinker->script.items[at];
    if (record->kind == FXT_KIND_EVENT) {
        item.record.as.event.type = FXT_EVENT_INSTANT;
        item.record.as.event.id = item.record.as.event.end = 0;
        try_item(shrinker, at, item);
    } else if (record->kind == FXT_KIND_PROVIDER_INFO) {
        item.record.as.provider.id = 1;
        try_item(shrinker, at, item);
    } else if (type_named(fxt_text_record_type(record)->name)) {
        try_item(shrinker, at, as_instant(record));
    }
    item = shrinker->script.items[at];
    item.record.argument_count = 0;
    try_item(shrinker, at, item);
    for (size_t i = record->argument_count; i-- > 0;) {
        struct fxt_argument *argument = copy_owner(shrinker, at, (int)i, &item);
        memmove(argument, argument + 1, (--item.record.argument_count - i) * sizeof *argument);
        try_item(shrinker, at, item);
    }
    shrink_keys(shrinker, at, -1, fxt_text_record_type(record));
    for (size_t i = 0; i < record->argument_count; i++) {
        shrink_keys(shrinker, at, (int)i, fxt_text_argument_type(&record->arguments[i]));
    }
}

void shrink_input(struct fxt_text_buffer *input, enum side side, keeps_fn *keeps, void *context) {
    struct shrinker shrinker = {
        .input = input, .keeps = keeps, .context = context, .progress = true};
    struct script *script = &shrinker.script;
    while (shrinker.progress && !shrinker.spent) {
        struct fxt_bytes bytes = buffer_bytes(input);
        bytes.data = pool_copy(&shrinker.pool, bytes.data, bytes.length);
        shrinker.progress = false;
        *script = (struct script){.side = side};
        read_script(script, &shrinker.pool, bytes);
        if (script->big_endian) {
            script->big_endian = false;
            script->big_endian = !try_script(&shrinker, script);
        }
        if (side == READERS) {
            drop_tables(&shrinker);
        }
        drop_items(&shrinker);
        for (size_t at = 0; at < script->count && !shrinker.spent; at++) {
            if (!script->items[at].new_trace) {
                (script->items[at].raw.length > 0 ? shrink_raw : shrink_record)(&shrinker, at);
            }
        }
        pool_release(&shrinker.pool);
    }
}

void add_settings(struct fxt_bytes input, enum side side, uint64_t lacks,
                  struct fxt_text_buffer *completed) {
    static const struct item provider = {.record = {.kind = FXT_KIND_PROVIDER_INFO,
                                                    .name = {.text = "a", .length = 1},
                                                    .as.provider.id = 1}};
    struct item rate = {.record = initialization(FXT_DEFAULT_TICKS_PER_SECOND)};
    struct pool pool = {0};
    struct script script = {.side = side};
    read_script(&script, &pool, input);
    struct script fuller = {.side = side, .big_endian = script.big_endian};
    uint64_t due = lacks;
    for (size_t i = 0; i < script.count; i++) {
        const struct item *item = &script.items[i];
        if (item->new_trace) {
            due = lacks;
        } else if (item->record.kind == FXT_KIND_PROVIDER_INFO) {
            due = lacks & FEATURE(HAS_NO_RATE);
        } else if (item->record.kind != FXT_KIND_MAGIC) {
            rate.record.source.provider = item->record.source.provider;
            if (due & FEATURE(HAS_NO_PROVIDER)) {
                add_item(&fuller, &pool, provider);
            }
            if (due & FEATURE(HAS_NO_RATE)) {
                add_item(&fuller, &pool, rate);
            }
            due = 0;
        }
        add_item(&fuller, &pool, *item);
    }
    render_script(&fuller, completed);
    pool_release(&pool);
}
