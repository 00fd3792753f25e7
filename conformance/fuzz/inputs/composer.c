#include "fuzz/inputs/composer.h"

#include <string.h>

#include "cases/mixture.h"
#include "core/random.h"
#include "format/encoder.h"

static struct pool *pool_of(const struct composer *composer) {
    return &composer->dice.owner->pool;
}

static struct known_provider *current_provider(const struct composer *composer) {
    return &composer->providers[composer->current];
}

static struct fxt_bytes extra_words(struct dice *dice) {
    size_t words = one_in(dice, 2) ? 1 : (size_t)roll_magnitude(dice, one_in(dice, 8) ? 1024 : 4);
    struct fxt_bytes extra = bytes_of_length(dice, words * FXT_WORD_BYTES);
    if (words == 1 && one_in(dice, 2)) {
        /* The scope of an instant is a small number. */
        uint8_t *word = pool_take(&dice->owner->pool, FXT_WORD_BYTES);
        word[0] = (uint8_t)roll(dice, 3);
        extra.data = word;
    }
    return extra;
}

void compose_plainly(struct composer *composer, struct fxt_record record) {
    if (record.kind != FXT_KIND_MAGIC && record.extra.length == 0 &&
        record.kind != FXT_KIND_UNKNOWN && tries(&composer->dice, HAS_EXTRA_WORDS, 5)) {
        record.extra = extra_words(&composer->dice);
    }
    record.source.provider = current_provider(composer)->id;
    add_item(&composer->script, pool_of(composer), (struct item){.record = record});
}

static void enter_new_provider(struct composer *composer, uint32_t id) {
    const struct declaration *declaration = composer->dice.owner->declaration;
    /* A library that converts times may count in units finer than a nanosecond. */
    bool converts = declaration->nanoseconds || declaration->tick_rate || declaration->own_rate;
    composer->providers = pool_grow(pool_of(composer), composer->providers,
                                    composer->provider_count, sizeof *composer->providers);
    composer->current = composer->provider_count++;
    *current_provider(composer) =
        (struct known_provider){.id = id,
                                .last_time = !converts                          ? UINT64_MAX
                                             : composer->dice.owner->for_writer ? UINT64_MAX >> 12
                                                                                : INT64_MAX};
}

static void compose_rate(struct composer *composer) {
    static const uint64_t usual[] = {1000, 1000000, 19200000, 24000000, 2400000000, 5000000000};
    struct dice *dice = &composer->dice;
    uint64_t rate = FXT_DEFAULT_TICKS_PER_SECOND;
    if (may_have(dice, HAS_OTHER_RATE) && !one_in(dice, 4)) {
        rate = one_in(dice, 2) ? usual[roll(dice, COUNT_OF(usual))] : roll_number(dice, UINT64_MAX);
        rate += rate == 0 && !may_have(dice, HAS_ERROR);
    } else if (dice->owner->for_writer ? !may_have(dice, HAS_OTHER_RATE)
                                       : tries(dice, HAS_NO_RATE, 2)) {
        return;
    }
    for (uint64_t scaled = rate; scaled > 0 && scaled < FXT_DEFAULT_TICKS_PER_SECOND; scaled *= 2) {
        current_provider(composer)->last_time /= 2;
    }
    compose_plainly(composer, initialization(rate));
}

static bool is_taken(const struct composer *composer, uint32_t id) {
    for (size_t i = 0; i < composer->provider_count; i++) {
        if (composer->providers[i].id == id) {
            return true;
        }
    }
    return false;
}

void compose_provider(struct composer *composer) {
    struct dice *dice = &composer->dice;
    uint32_t id = (uint32_t)roll_number(dice, UINT32_MAX);
    if (composer->provider_count > 0 && one_in(dice, 2)) {
        id = current_provider(composer)->id ^ UINT32_C(1)
                                                  << roll(dice, may_have(dice, HAS_WIDE) ? 32 : 31);
    }
    while (is_taken(composer, id)) {
        id++;
    }
    enter_new_provider(composer, id);
    struct fxt_record info = {.kind = FXT_KIND_PROVIDER_INFO, .as.provider.id = id};
    size_t most = (size_t)fxt_field_max(FXT_F_PROVIDER_NAME_LENGTH);
    set_bytes(&info, "name",
              dice->owner->for_writer && tries(dice, HAS_DOUBT, 8)
                  ? text_of_length(dice, most + (size_t)roll_magnitude(dice, most))
                  : draw_text(dice, most));
    compose_plainly(composer, info);
    compose_rate(composer);
}

void compose_start(struct composer *composer) {
    struct dice *dice = &composer->dice;
    bool for_writer = dice->owner->for_writer;
    composer->providers = NULL;
    composer->provider_count = 0;
    if (!for_writer) {
        add_item(&composer->script, pool_of(composer),
                 (struct item){.record.kind = FXT_KIND_MAGIC});
    }
    if ((for_writer && !may_have(dice, HAS_PROVIDERS)) || tries(dice, HAS_NO_PROVIDER, 3)) {
        enter_new_provider(composer, 0);
        compose_rate(composer);
    } else {
        compose_provider(composer);
    }
}

void compose_return(struct composer *composer) {
    composer->current = roll(&composer->dice, composer->provider_count);
    if (!composer->dice.owner->for_writer) {
        compose_plainly(composer,
                        (struct fxt_record){.kind = FXT_KIND_PROVIDER_SECTION,
                                            .as.provider.id = current_provider(composer)->id});
    }
}

static bool is_defined(const struct indexes *defined, uint16_t index) {
    for (size_t i = 0; i < defined->count; i++) {
        if (defined->items[i] == index) {
            return true;
        }
    }
    return false;
}

/* An index that has a definition, which may be this one. 0 if none is to be had. */
static uint16_t draw_index(struct composer *composer, struct indexes *defined, uint16_t most,
                           struct fxt_record definition) {
    struct dice *dice = &composer->dice;
    uint16_t index = (uint16_t)(defined->count + 1);
    most = may_have(dice, HAS_HIGH_INDEX) ? most : FIRST_HIGH_INDEX - 1;
    if (defined->count > 0 && (one_in(dice, 2) || index > most)) {
        index = defined->items[one_in(dice, 2) ? defined->count - 1 : roll(dice, defined->count)];
    } else if (may_have(dice, HAS_HIGH_INDEX)) {
        struct dice alike = {.state = composer->index_seed + defined->count};
        index = (uint16_t)roll_magnitude(&alike, most);
        if (defined->count > 0 && one_in(&alike, 3)) {
            uint16_t twin = defined->items[defined->count - 1] ^ (1U << roll(&alike, 15) & most);
            index = twin ? twin : index;
        }
    }
    if (!is_defined(defined, index)) {
        defined->items = pool_grow(pool_of(composer), defined->items, defined->count, sizeof index);
        defined->items[defined->count++] = index;
    } else if (!tries(dice, HAS_REDEFINITION, 3)) {
        return index;
    }
    if (tries(dice, HAS_ZERO, 16)) {
        compose_plainly(composer, definition); /* of index 0, which is to be ignored */
    }
    definition.as.definition.index = index;
    compose_plainly(composer, definition);
    return index;
}

static bool wants_index(struct dice *dice, unsigned as_index, unsigned as_inline) {
    return may_have(dice, as_index) && !tries(dice, as_inline, 2);
}

static void refer_to_string(struct composer *composer, struct fxt_string *string) {
    struct dice *dice = &composer->dice;
    if (string->length == 0 && one_in(dice, 2)) {
        string->ref = 0;
    } else if (wants_index(dice, HAS_INDEXED_TEXT, HAS_INLINE_TEXT)) {
        struct fxt_record definition = {.kind = FXT_KIND_STRING, .name = *string};
        definition.name.ref = 0;
        string->ref = draw_index(composer, &current_provider(composer)->strings,
                                 FXT_MAX_STRING_INDEX, definition);
    } else {
        string->ref = FXT_INLINE_STRING;
    }
}

static void refer(struct composer *composer, void *owner, const struct text_type *type) {
    for (const struct text_key *key = type->keys; key->name; key++) {
        void *member = (char *)owner + key->offset;
        if (key->value == VALUE_STRING) {
            refer_to_string(composer, member);
        } else if (key->value == VALUE_THREAD_REF &&
                   wants_index(&composer->dice, HAS_INDEXED_THREAD, HAS_INLINE_THREAD)) {
            struct fxt_thread *thread = member;
            thread->ref = (uint8_t)draw_index(
                composer, &current_provider(composer)->threads, FXT_MAX_THREAD_INDEX,
                (struct fxt_record){.kind = FXT_KIND_THREAD, .thread = *thread});
        }
    }
}

void compose(struct composer *composer, struct fxt_record record) {
    struct dice *dice = &composer->dice;
    struct fxl_misfit misfit;
    struct fxt_record plain = inlined(pool_of(composer), record);
    composer->previous = record;
    if (dice->owner->for_writer) {
        if (may_have(dice, HAS_DOUBT) || fxl_measure(&plain, &misfit) != 0) {
            compose_plainly(composer, record);
        }
        return;
    }
    struct fxt_argument *arguments =
        pool_copy(pool_of(composer), record.arguments, record.argument_count * sizeof *arguments);
    refer(composer, &record, fxt_text_record_type(&record));
    for (size_t i = 0; i < record.argument_count; i++) {
        refer(composer, &arguments[i], fxt_text_argument_type(&arguments[i]));
    }
    record.arguments = arguments;
    compose_plainly(composer, record);
}

uint64_t draw_time(struct composer *composer) {
    struct dice *dice = &composer->dice;
    uint64_t last = current_provider(composer)->last_time;
    if (one_in(dice, 6)) {
        return roll_number(dice, last);
    }
    composer->clock += 1 + roll(dice, 1000);
    return composer->clock & last;
}

static bool has_argument_named(const struct fxt_record *record, struct fxt_string name) {
    for (size_t i = 0; i < record->argument_count; i++) {
        const struct fxt_string *other = &record->arguments[i].name;
        if (other->length == name.length && memcmp(other->text, name.text, name.length) == 0) {
            return true;
        }
    }
    return false;
}

static void draw_arguments(struct composer *composer, struct fxt_record *record, const char *type) {
    struct dice *dice = &composer->dice;
    uint64_t types = 0;
    for (unsigned i = 0; i <= FXT_ARG_BLOB; i++) {
        bool allowed = strcmp(type, "counter") != 0 || fxl_is_numeric(i);
        types |= allowed ? dice->features & FEATURE(FIRST_ARGUMENT_TYPE + i) : 0;
    }
    if (!types || !may_have(dice, HAS_ARGUMENTS) ||
        (dice->owner->for_writer && !exposes(dice->owner, type, "args"))) {
        return;
    }
    size_t count = tries(dice, HAS_MANY_ARGUMENTS, 3)
                       ? (size_t)roll_magnitude(dice, FXT_MAX_ARGUMENTS - 3) + 3
                       : roll(dice, 4);
    record->argument_count = count > 0 ? 0 : record->argument_count;
    for (size_t i = 0; i < count; i++) {
        struct fxt_argument argument = {
            .type = (uint8_t)(draw_feature(dice, types) - FIRST_ARGUMENT_TYPE)};
        if (i > 0 && tries(dice, HAS_UNKNOWN_ARGUMENT, 3)) {
            argument.type = (uint8_t)(FXT_ARG_BLOB + 1 + roll(dice, 5));
        }
        const struct text_key *name = fxt_text_argument_type(&argument)->keys;
        set_value(&argument, name, draw_value(dice, name));
        if (has_argument_named(record, argument.name)) {
            argument.name = numbered(dice->owner, "arg", i + 1);
        }
        if (argument.type <= FXT_ARG_BLOB) {
            set_value(&argument, value_key(&argument), draw_value(dice, value_key(&argument)));
        }
        if (argument.type > FXT_ARG_BLOB ? one_in(dice, 2) : tries(dice, HAS_EXTRA_WORDS, 6)) {
            argument.extra = extra_words(dice);
        }
        add_argument(dice->owner, record, argument);
    }
}

/* The keys of which only some values are assigned. */
static void keep_assigned(struct dice *dice, struct fxt_record *record) {
    bool any = tries(dice, HAS_DOUBT, 2);
    if (record->kind == FXT_KIND_BLOB && !any) {
        record->as.blob.type = (uint8_t)(1 + roll(dice, 3));
    } else if (record->kind == FXT_KIND_KERNEL_OBJECT && !any) {
        record->as.kernel_object.type = (uint8_t)(1 + roll(dice, one_in(dice, 2) ? 2 : 32));
    } else if (record->kind == FXT_KIND_CONTEXT_SWITCH || record->kind == FXT_KIND_LEGACY_SWITCH) {
        uint8_t *state = &record->as.scheduling.outgoing_state;
        *state = any ? *state : (uint8_t)roll(dice, FXT_STATE_DEAD + 1);
        if (record->kind == FXT_KIND_LEGACY_SWITCH && *state == FXT_STATE_RUNNING &&
            !may_have(dice, HAS_ERROR)) {
            *state = FXT_STATE_BLOCKED;
        }
    }
}

struct fxt_record draw_typed_record(struct composer *composer, const char *type) {
    struct dice *dice = &composer->dice;
    const struct text_type *layout = type_named(type);
    const struct text_type *earlier = fxt_text_record_type(&composer->previous);
    struct fxt_record record = sample(dice->owner, type);
    /* One record in three shares most of its values with the one before. */
    bool echoes = one_in(dice, 3);
    FOR_EACH_KEY (key, layout) {
        const struct text_key *same = echoes ? key_named(earlier, key->name) : NULL;
        if (key->value == VALUE_ARGUMENTS) {
            draw_arguments(composer, &record, type);
        } else if (!holds_bytes(key) && !is_number(layout, key)) {
            continue;
        } else if (same && same->max == key->max && !holds_time(key) && !one_in(dice, 4)) {
            set_value(&record, key, get_value(&composer->previous, same));
        } else {
            set_value(&record, key,
                      holds_time(key) ? (struct value){.number = draw_time(composer)}
                                      : draw_value(dice, key));
        }
    }
    if (is_event(&record, FXT_EVENT_DURATION_COMPLETE) &&
        (one_in(dice, 8) ||
         (record.as.event.end < record.timestamp && !may_have(dice, HAS_DOUBT)))) {
        record.as.event.end = record.timestamp;
    }
    keep_assigned(dice, &record);
    return record;
}
