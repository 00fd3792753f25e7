#include "fuzz/inputs/feature.h"

#include <ctype.h>
#include <string.h>

#include "cases/mixture.h"
#include "core/map.h"

_Static_assert(FEATURE_COUNT <= 64, "a set of features is one word");

const char *feature_name(struct pool *pool, unsigned feature) {
    static const char *const names[] = {"inline text",
                                        "inline thread",
                                        "no provider",
                                        "no tick rate",
                                        "indexed text",
                                        "indexed thread",
                                        "high index",
                                        "redefinition",
                                        "several providers",
                                        "provider event",
                                        "other tick rate",
                                        "arguments",
                                        "many arguments",
                                        "empty value",
                                        "long value",
                                        "non-ASCII text",
                                        "punctuation",
                                        "zero",
                                        "wide number",
                                        "big-endian",
                                        "unknown record",
                                        "unknown argument",
                                        "extra words",
                                        "second trace",
                                        "many records",
                                        "doubtful content",
                                        "cut",
                                        "error"};
    _Static_assert(COUNT_OF(names) == FEATURE_COUNT - HAS_INLINE_TEXT, "each has a name");
    if (feature < RECORD_TYPES) {
        return record_types[feature];
    }
    return feature < HAS_INLINE_TEXT
               ? pool_format(pool, "%s argument",
                             fxt_text_argument_types[feature - FIRST_ARGUMENT_TYPE].name)
               : names[feature - HAS_INLINE_TEXT];
}

static uint64_t when(bool applies, unsigned feature) {
    return applies ? FEATURE(feature) : 0;
}

static uint64_t of_value(const struct text_key *key, struct value value) {
    if (!holds_bytes(key)) {
        return when(value.number >> 31 != 0, HAS_WIDE) |
               when(value.number == 0 && key->value != VALUE_NONE, HAS_ZERO);
    }
    uint64_t found =
        when(value.bytes.length == 0, HAS_EMPTY) | when(value.bytes.length >= LONG_BYTES, HAS_LONG);
    for (size_t i = 0; i < value.bytes.length && holds_text(key); i++) {
        uint8_t byte = value.bytes.data[i];
        found |= byte >= 0x80 ? FEATURE(HAS_NON_ASCII) : when(!isalnum(byte), HAS_PUNCTUATION);
    }
    return found;
}

static uint64_t of_reference(unsigned index, unsigned as_index, unsigned as_inline) {
    return FEATURE(index ? as_index : as_inline) | when(index >= FIRST_HIGH_INDEX, HAS_HIGH_INDEX);
}

static uint64_t of_keys(const void *owner, const struct text_type *type) {
    uint64_t found = 0;
    for (const struct text_key *key = type->keys; key->name; key++) {
        const void *member = fxt_text_member(owner, key);
        if (key->value == VALUE_STRING && ((const struct fxt_string *)member)->ref != 0) {
            unsigned ref = ((const struct fxt_string *)member)->ref;
            found |=
                of_reference(ref & FXT_INLINE_STRING ? 0 : ref, HAS_INDEXED_TEXT, HAS_INLINE_TEXT);
        } else if (key->value == VALUE_THREAD_REF) {
            found |= of_reference(((const struct fxt_thread *)member)->ref, HAS_INDEXED_THREAD,
                                  HAS_INLINE_THREAD);
        } else if (key->value == VALUE_WORDS) {
            found |= when(((const struct fxt_bytes *)member)->length > 0, HAS_EXTRA_WORDS);
        }
        if (next_key(key) == key && (holds_bytes(key) || is_number(type, key))) {
            found |= of_value(key, get_value(owner, key));
        }
    }
    return found;
}

static uint64_t of_record(const struct fxt_record *record) {
    const struct text_type *type = fxt_text_record_type(record);
    if (record->kind == FXT_KIND_PADDING || (record->kind == FXT_KIND_UNKNOWN) ||
        (record->kind == FXT_KIND_EVENT && record->as.event.type > FXT_EVENT_FLOW_END)) {
        return FEATURE(HAS_UNKNOWN_RECORD);
    }
    uint64_t found = of_keys(record, type) | when(record->argument_count > 0, HAS_ARGUMENTS) |
                     when(record->argument_count > 3, HAS_MANY_ARGUMENTS);
    for (unsigned i = 0; i < RECORD_TYPES; i++) {
        found |= when(strcmp(record_types[i], type->name) == 0, i);
    }
    for (size_t i = 0; i < record->argument_count; i++) {
        const struct fxt_argument *argument = &record->arguments[i];
        found |= argument->type > FXT_ARG_BLOB
                     ? FEATURE(HAS_UNKNOWN_ARGUMENT)
                     : FEATURE(FIRST_ARGUMENT_TYPE + argument->type) |
                           of_keys(argument, fxt_text_argument_type(argument));
    }
    return found;
}

static uint64_t of_definition(struct fxl_map *defined, const struct fxt_record *record) {
    const uint32_t key[] = {record->source.provider, record->kind, record->as.definition.index};
    bool *seen = allocated(fxl_map_at_bytes(defined, 0, 0, key, sizeof key));
    uint64_t found = when(*seen, HAS_REDEFINITION) |
                     when(record->as.definition.index >= FIRST_HIGH_INDEX, HAS_HIGH_INDEX);
    *seen = true;
    return found | FEATURE(record->kind == FXT_KIND_STRING ? HAS_INDEXED_TEXT : HAS_INDEXED_THREAD);
}

uint64_t features_of_script(const struct script *script) {
    struct fxl_map defined = FXL_MAP_OF(bool, NULL);
    uint64_t found = when(script->big_endian, HAS_BIG_ENDIAN) |
                     when(script->count >= MANY_RECORDS, HAS_MANY_RECORDS);
    bool has_provider = false;
    bool has_rate = false;
    for (size_t i = 0; i < script->count; i++) {
        const struct item *item = &script->items[i];
        const struct fxt_record *record = &item->record;
        if (item->new_trace || record->kind == FXT_KIND_MAGIC) {
            found |= when(item->new_trace || i > 0, HAS_SECOND_TRACE);
            continue;
        }
        if (record->kind == FXT_KIND_PROVIDER_INFO) {
            /* Provider 0 counts once it has a record. */
            found |= when(has_provider || found & FEATURE(HAS_NO_PROVIDER), HAS_PROVIDERS);
            has_provider = true;
            has_rate = false;
        } else {
            has_rate = has_rate || record->kind == FXT_KIND_INITIALIZATION;
            found |= when(!has_provider, HAS_NO_PROVIDER) | when(!has_rate, HAS_NO_RATE);
        }
        if (item->raw.length > 0 && record->source.size == 0) {
            continue;
        }
        uint64_t own = of_record(record);
        if (record->kind == FXT_KIND_STRING || record->kind == FXT_KIND_THREAD) {
            own |= of_definition(&defined, record);
        } else if (record->kind == FXT_KIND_INITIALIZATION) {
            own |= when(record->as.initialization.ticks_per_second != FXT_DEFAULT_TICKS_PER_SECOND,
                        HAS_OTHER_RATE);
        } else if (record->kind == FXT_KIND_PROVIDER_EVENT) {
            own = FEATURE(HAS_PROVIDER_EVENT);
        } else if (record->kind == FXT_KIND_PROVIDER_INFO) {
            own |= when(record->as.provider.id == 0, HAS_ZERO) |
                   when(record->as.provider.id >> 31 != 0, HAS_WIDE);
        } else if (record->kind == FXT_KIND_PROVIDER_SECTION) {
            own |= FEATURE(HAS_PROVIDERS);
        }
        found |= own;
    }
    fxl_map_free(&defined);
    return found;
}

uint64_t undeclared_features(const struct scenario *scenario) {
    const struct declaration *declaration = scenario->declaration;
    uint64_t lacking = when(declared_exception(declaration, "byte-order/instant"), HAS_BIG_ENDIAN);
    for (unsigned i = 0; i < RECORD_TYPES; i++) {
        lacking |= when(!exposes(scenario, record_types[i], NULL), i);
    }
    for (unsigned i = 0; i <= FXT_ARG_BLOB; i++) {
        lacking |= when(!declares_argument_type(declaration, i), FIRST_ARGUMENT_TYPE + i);
    }
    if (!scenario->for_writer) {
        return lacking;
    }
    return lacking | FEATURE(HAS_BIG_ENDIAN) | FEATURE(HAS_UNKNOWN_RECORD) |
           FEATURE(HAS_UNKNOWN_ARGUMENT) | FEATURE(HAS_EXTRA_WORDS) | FEATURE(HAS_INDEXED_TEXT) |
           FEATURE(HAS_INDEXED_THREAD) | FEATURE(HAS_CUT) |
           when(!exposes(scenario, "provider_info", "provider"), HAS_PROVIDERS) |
           when(!exposes(scenario, "provider_event", NULL), HAS_PROVIDER_EVENT) |
           when(!declares_type(declaration, NEW_TRACE), HAS_SECOND_TRACE) |
           when(!declares_type(declaration, "initialization") ||
                    (declaration->own_rate && !declaration->nanoseconds),
                HAS_OTHER_RATE);
}
