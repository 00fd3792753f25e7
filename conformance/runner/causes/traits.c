#include "runner/causes/traits.h"

#include "core/map.h"
#include "runner/grading/meaning.h"

enum {
    MOST_RECORDS = 100000 /* later ones of a long trace add little */
};

struct lister {
    trait_fn *on_trait;
    void *context;
    const char *record;
    uint64_t records;
    uint64_t providers;
    struct fxl_map defined; /* the indexes of strings and threads */
};

/* The quality alone, in this field, and in this field of this type of record. */
static void note(const struct lister *lister, const char *field, const char *quality) {
    lister->on_trait(lister->context, (struct trait){"", "", quality});
    lister->on_trait(lister->context, (struct trait){"", field, quality});
    lister->on_trait(lister->context, (struct trait){lister->record, field, quality});
}

static void note_if(const struct lister *lister, bool holds, const char *field,
                    const char *quality) {
    if (holds) {
        note(lister, field, quality);
    }
}

#define STEP(noun, bit) \
    { bit, noun " of 2^" #bit " or more" }
/* Around the widths of the format's fields and of common integers. */
#define STEPS(noun)                                                                               \
    {                                                                                             \
        STEP(noun, 0), STEP(noun, 1), STEP(noun, 2), STEP(noun, 3), STEP(noun, 4), STEP(noun, 6), \
            STEP(noun, 7), STEP(noun, 8), STEP(noun, 10), STEP(noun, 11), STEP(noun, 12),         \
            STEP(noun, 14), STEP(noun, 15), STEP(noun, 16), STEP(noun, 31), STEP(noun, 32),       \
            STEP(noun, 53), STEP(noun, 63), {                                                     \
            0                                                                                     \
        }                                                                                         \
    }

struct step {
    unsigned bit;
    const char *quality; /* of a number from that bit up */
};

static const struct step values[] = STEPS("value");
static const struct step lengths[] = STEPS("length");
static const struct step indexes[] = STEPS("index");
static const struct step counts[] = STEPS("count");

static void note_size(const struct lister *lister, const char *field, const struct step *step,
                      uint64_t number) {
    for (; step->quality && number >> step->bit != 0; step++) {
        note(lister, field, step->quality);
    }
}

static void note_bytes(const struct lister *lister, const char *field, struct fxt_bytes bytes,
                       bool is_text) {
    bool wide = false;
    for (size_t i = 0; is_text && i < bytes.length && !wide; i++) {
        wide = bytes.data[i] > '~';
    }
    note_if(lister, wide, field, "not ASCII");
    note_if(lister, bytes.length == 0, field, "empty");
    note_if(lister, bytes.length > 0, field,
            bytes.length % FXT_WORD_BYTES == 0 ? "whole words" : "padded");
    note_size(lister, field, lengths, bytes.length);
}

static void note_key(const struct lister *lister, const char *field, const void *owner,
                     const struct text_key *key) {
    const void *member = fxt_text_member(owner, key);
    if (key->value == VALUE_THREAD_REF) {
        uint8_t ref = ((const struct fxt_thread *)member)->ref;
        note_if(lister, ref == 0, field, "inline thread");
        note_size(lister, field, indexes, ref);
    } else if (key->value == VALUE_WORDS) {
        note_if(lister, ((const struct fxt_bytes *)member)->length > 0, field, "extra words");
    } else if (holds_bytes(key)) {
        uint16_t ref = key->value == VALUE_STRING ? ((const struct fxt_string *)member)->ref : 0;
        note_bytes(lister, field, get_value(owner, key).bytes, holds_text(key));
        note_if(lister, ref & FXT_INLINE_STRING, field, "inline string");
        note_size(lister, field, indexes, ref & FXT_INLINE_STRING ? 0 : ref);
    } else if (key->value != VALUE_ARGUMENTS && key->value != VALUE_INLINE_TID) {
        uint64_t number = get_value(owner, key).number;
        note_if(lister, number == 0, field, "zero");
        note_size(lister, field, values, number);
    }
}

static void note_argument(struct lister lister, const struct fxt_argument *argument) {
    const struct text_type *type = fxt_text_argument_type(argument);
    note(&lister, "argument", type->name);
    note_key(&lister, "argument name", argument, type->keys);
    for (const struct text_key *key = type->keys + 1; key->name; key++) {
        note_key(&lister, type->name, argument, key);
    }
}

static void note_definition(struct lister *lister, const struct fxt_record *record) {
    uint64_t *owner =
        allocated(fxl_map_at(&lister->defined, record->kind, record->as.definition.index));
    uint64_t provider = (uint64_t)record->source.provider + 1;
    note_if(lister, *owner != 0, "index",
            *owner == provider ? "defined again" : "defined by another provider");
    *owner = provider;
}

static bool note_record(void *context, const struct fxt_record *record) {
    struct lister *lister = context;
    const struct text_type *type = fxt_text_record_type(record);
    if (record->source.condition == FXT_UNREADABLE) {
        return true;
    }
    lister->record = type->name;
    lister->providers += record->kind == FXT_KIND_PROVIDER_INFO;
    lister->on_trait(lister->context, (struct trait){type->name, "", ""});
    for (const struct text_key *key = type->keys; key->name; key++) {
        if (!(key->flags & INPUT_ONLY)) {
            note_key(lister, key->name, record, key);
        }
    }
    for (size_t i = 0; i < record->argument_count; i++) {
        note_argument(*lister, &record->arguments[i]);
    }
    if (record->kind == FXT_KIND_STRING || record->kind == FXT_KIND_THREAD) {
        note_definition(lister, record);
    }
    note_size(lister, "arguments", counts, record->argument_count);
    note_size(lister, "record", lengths, record->source.size);
    note_if(lister, record->source.big_endian, "record", "big-endian");
    note_if(lister, record->source.ticks_per_second != FXT_DEFAULT_TICKS_PER_SECOND, "record",
            "another tick rate");
    return ++lister->records < MOST_RECORDS;
}

static bool note_finding(void *context, const struct fxtlint_finding *finding) {
    struct lister *lister = context;
    lister->on_trait(lister->context, (struct trait){"", "finding", finding->rule->id});
    return true;
}

void list_traits(struct scenario *scenario, trait_fn *on_trait, void *context) {
    struct lister lister = {
        .on_trait = on_trait, .context = context, .defined = FXL_MAP_OF(uint64_t, NULL)};
    if (scenario->for_writer) {
        for (size_t i = 0;
             i < scenario->row_count && note_record(&lister, &scenario->rows[i].record);) {
            i++;
        }
    } else {
        parse_trace(&scenario->pool,
                    (struct fxt_bytes){scenario->input.data, scenario->input.length},
                    &(struct listener){.on_finding = note_finding,
                                       .on_record = note_record,
                                       .context = &lister,
                                       .notes = true});
    }
    lister.record = "";
    note_size(&lister, "records", counts, lister.records);
    note_size(&lister, "providers", counts, lister.providers);
    fxl_map_free(&lister.defined);
}
