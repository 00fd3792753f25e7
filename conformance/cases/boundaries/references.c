/* Each bit of each reference and each length, in every type of record that has it. */
#include <string.h>

#include "cases/boundaries/slots.h"

/* All are defined before the first is used, so two that share an entry show. */
static void build_string_indexes(struct scenario *scenario, const struct test_case *test) {
    struct patterns indexes = bit_patterns(FXT_MAX_STRING_INDEX);
    struct fxt_string strings[MAX_PATTERNS];
    size_t count = 0;
    for (const uint64_t *index = indexes.items; index < indexes.items + indexes.count; index++) {
        if (*index != 0) {
            strings[count++] = define_string(scenario, (uint16_t)*index,
                                             numbered(scenario, "string ", *index).text);
        }
    }
    for (size_t i = 0; i < count; i++) {
        put_in_context(scenario, sample_for(scenario, test, strings[i]));
    }
}

/* A writer chooses its indexes, so it gets more strings than 8 bits can number. */
static void build_many_strings(struct scenario *scenario, const struct test_case *test) {
    const unsigned distinct = 270;
    for (unsigned i = 0; i < distinct + 20; i++) {
        unsigned number = i < distinct ? i : i * 37 % distinct;
        put_in_context(scenario, sample_for(scenario, test, numbered(scenario, "string ", number)));
    }
}

static const char string_bits[] = "A string reference has 15 bits of index, in every record.";
static const struct family string_indexes = {READERS, GRADE_EXACT, build_string_indexes,
                                             string_bits};
static const struct family many_strings = {WRITERS, GRADE_EXACT, build_many_strings, string_bits};

/* `variant` is the reference: an index that holds no text, or inline with no bytes. */
static void build_empty_strings(struct scenario *scenario, const struct test_case *test) {
    struct fxt_string empty = {.text = "", .ref = (uint16_t)test->variant};
    if (empty.ref != FXT_INLINE_STRING) {
        define_string(scenario, empty.ref, "");
    }
    for (const char *const *type = record_types; *type; type++) {
        struct slots slots = slots_of(*type);
        for (const struct slot *slot = slots.items; slot < slots.items + slots.count; slot++) {
            bool exposed = strchr(slot->key, '.')
                               ? exposes_argument(scenario, *type, FXT_ARG_STRING)
                               : exposes(scenario, *type, NULL);
            if (slot->is_reference && exposed) {
                const char *unsupported = scenario->unsupported;
                put_in_context(scenario,
                               sample_for(scenario,
                                          &(struct test_case){.type = *type, .key = slot->key},
                                          empty));
                /* A key that is not exposed must still be stepped over. */
                scenario->unsupported = unsupported;
            }
        }
    }
}

static const struct family empty_strings = {
    READERS, GRADE_EXACT, build_empty_strings,
    "In every place, a string may be empty inline or by its definition."};

/* `variant` is the position of the reference among the type's keys. */
static void put_with_thread(struct scenario *scenario, const struct test_case *test,
                            struct fxt_thread thread) {
    const struct text_key *reference = &type_named(test->type)->keys[test->variant];
    struct fxt_record record = sample(scenario, test->type);
    /* The keys of its ids follow the reference. */
    if (!exposes(scenario, test->type, reference[2].name) || thread.tid == 0) {
        need(scenario, test->type, reference[1].name);
    } else {
        need(scenario, test->type, reference[2].name);
    }
    memcpy((char *)&record + reference->offset, &thread, sizeof thread);
    put_in_context(scenario, record);
}

static struct fxt_thread thread_numbered(const struct test_case *test, uint64_t number) {
    return (struct fxt_thread){.pid = 1000 + number,
                               .tid = is_of_process(type_named(test->type)) ? 0 : 2000 + number};
}

static void build_thread_indexes(struct scenario *scenario, const struct test_case *test) {
    struct fxt_thread threads[FXT_MAX_THREAD_INDEX];
    for (unsigned i = 0; i < FXT_MAX_THREAD_INDEX; i++) {
        struct fxt_thread thread = thread_numbered(test, i + 1);
        threads[i] = define_thread(scenario, (uint8_t)(i + 1), thread.pid, thread.tid);
    }
    struct patterns indexes = bit_patterns(FXT_MAX_THREAD_INDEX);
    for (size_t i = 0; i < indexes.count; i++) {
        if (indexes.items[i] != 0) {
            put_with_thread(scenario, test, threads[indexes.items[i] - 1]);
        }
    }
}

/* Then some of them again, old and new. */
static void build_many_threads(struct scenario *scenario, const struct test_case *test) {
    for (uint64_t i = 0; i < test->number; i++) {
        put_with_thread(scenario, test, thread_numbered(test, i));
    }
    for (uint64_t i = 0; i < test->number; i += i < 3 || i + 20 > test->number ? 1 : 13) {
        put_with_thread(scenario, test, thread_numbered(test, i));
    }
}

static const char thread_bits[] = "A thread reference has 8 bits of index, in every record.";
static const struct family thread_indexes = {READERS, GRADE_EXACT, build_thread_indexes,
                                             thread_bits};
static const struct family many_threads = {WRITERS, GRADE_EXACT, build_many_threads, thread_bits};
static const struct family too_many_threads = {
    WRITERS, GRADE_LIMIT, build_many_threads,
    "Past 255 threads a writer goes inline, redefines an index that the record does not use, or "
    "refuses."};

static void add_threads(struct catalog *catalog, const char *type) {
    const struct text_key *keys = type_named(type)->keys;
    for (unsigned i = 0; keys[i].name; i++) {
        if (keys[i].value != VALUE_THREAD_REF) {
            continue;
        }
        const char *label = pool_copy(&catalog->pool, keys[i].name, strcspn(keys[i].name, "_"));
        /* A legacy switch has one more thread. */
        struct test_case test =
            CASE(thread_indexes, .type = type, .variant = i, .number = FXT_MAX_THREAD_INDEX - 1);
        test.family = catalog->side == READERS ? &thread_indexes : &many_threads;
        add_case(catalog, test, "reference/%s/%s", type, label);
        test.family = &too_many_threads;
        test.number = 2 * FXT_MAX_THREAD_INDEX + 10;
        add_case(catalog, test, "limit/threads/%s-of-%s", label, type);
    }
}

static void put_of_length(struct scenario *scenario, const struct test_case *test,
                          const struct slot *slot, size_t length) {
    struct fxt_string string = distinct_text(scenario, length, length);
    if (strcmp(slot->key, "frames") == 0) {
        string.length = length * FXT_WORD_BYTES;
        string.text = (const char *)sample_frames(scenario, length).data;
    } else if (!slot->is_text) {
        string.text = (const char *)distinct_bytes(scenario, length, length).data;
    }
    put_in_context(scenario, sample_for(scenario, test, string));
}

/* Every short length, both sides of each power of two, the longest, and short ones after that. */
static void build_lengths(struct scenario *scenario, const struct test_case *test) {
    struct slot slot = slot_named(test->type, test->key);
    uint64_t most = slot.most / (strcmp(slot.key, "frames") == 0 ? FXT_WORD_BYTES : 1);
    most = most < FXT_MAX_STRING_BYTES ? most : FXT_MAX_STRING_BYTES;
    for (size_t length = 0; length <= 40; length++) {
        put_of_length(scenario, test, &slot, length);
    }
    for (size_t power = 64; power < most; power *= 2) {
        for (size_t length = power - 1; length <= power + 1; length++) {
            put_of_length(scenario, test, &slot, length);
        }
    }
    const size_t last[] = {(size_t)most - 1, (size_t)most, 9, 1, 0};
    for (size_t i = 0; i < COUNT_OF(last); i++) {
        put_of_length(scenario, test, &slot, last[i]);
    }
}

static const struct family lengths = {
    BOTH, GRADE_EXACT, build_lengths,
    "Each bit of a length counts, in every record, and zeros pad the bytes to a whole word."};

static void add_slot(struct catalog *catalog, struct test_case test, const char *owner,
                     const struct slot *slot) {
    test.key = slot->key;
    add_case(catalog, test, "length/%s/%s", owner, slot->label);
    if (slot->is_reference) {
        test.family = catalog->side == READERS ? &string_indexes : &many_strings;
        add_case(catalog, test, "reference/%s/%s", owner, slot->label);
    }
}

static void add_slots(struct catalog *catalog, const char *type) {
    struct slots slots = slots_of(type);
    for (size_t i = 0; i < slots.count; i++) {
        add_slot(catalog, CASE(lengths, .type = type), type, &slots.items[i]);
    }
}

void add_reference_cases(struct catalog *catalog) {
    for (const char *const *type = record_types; *type; type++) {
        add_slots(catalog, *type);
        add_threads(catalog, *type);
    }
    add_slots(catalog, "provider_info");
    add_case(catalog, CASE(empty_strings, .variant = FXT_INLINE_STRING),
             "table/string/empty-inline-for-each-type");
    add_case(catalog, CASE(empty_strings, .variant = 1), "table/string/empty-record-for-each-type");
    struct slot name = slot_named("instant", "args.name");
    name.label = "name";
    for (unsigned type = 0; type <= FXT_ARG_BLOB; type++) {
        add_slot(catalog, CASE(lengths, .type = "instant", .variant = type + 1),
                 pool_format(&catalog->pool, "argument/%s", fxt_text_argument_types[type].name),
                 &name);
    }
    if (catalog->side == READERS) {
        add_case(catalog, CASE(lengths, .type = "instant", .key = "name", .encoding = INDEX_NAME),
                 "length/string/text");
    }
}
