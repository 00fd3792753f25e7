/* Faults that need two things at once: in one record, or in a record and an earlier one. */
#include <string.h>

#include "cases/boundaries/slots.h"
#include "core/random.h"

enum values {
    FEW,  /* so that ids, names and pointers meet again, within a type and across types */
    EDGES /* of the binary and the decimal numbers */
};

struct draw {
    struct scenario *scenario;
    enum values values;
    uint64_t state;
};

#define ONE_OF(draw, list) ((list)[fxl_random(&(draw)->state) % COUNT_OF(list)])

/* So few that the pairs of them fit the thread table. */
static uint64_t some_number(struct draw *draw) {
    static const uint64_t edges[] = {0,
                                     1,
                                     0x80,
                                     0xffff,
                                     1000000000,
                                     INT32_MAX,
                                     UINT32_MAX,
                                     UINT64_C(1) << 32,
                                     INT64_MAX,
                                     UINT64_MAX,
                                     UINT64_MAX - 1,
                                     UINT64_C(1) << 63,
                                     UINT64_C(10000000000000000000)};
    return draw->values == FEW ? 1 + fxl_random(&draw->state) % 3 : ONE_OF(draw, edges);
}

static size_t some_length(struct draw *draw, uint64_t most) {
    static const size_t lengths[] = {0, 0, 0, 1, 1, 7, 8, 8, 9, 16, 255, 600};
    size_t length = draw->values == FEW ? (size_t)some_number(draw) : ONE_OF(draw, lengths);
    return length < most ? length : (size_t)most;
}

static struct value some_value(struct draw *draw, const struct text_key *key) {
    struct scenario *scenario = draw->scenario;
    if (holds_bytes(key)) {
        size_t length = some_length(draw, key->max);
        return (struct value){.bytes = key->value == VALUE_FRAMES ? sample_frames(scenario, length)
                                       : holds_text(key)
                                           ? bytes_of(distinct_text(scenario, length, length))
                                           : distinct_bytes(scenario, length, length)};
    }
    uint64_t number = some_number(draw);
    return (struct value){.number = key->value == VALUE_NUMBER ? number & key->max : number};
}

static void add_some_arguments(struct draw *draw, struct fxt_record *record) {
    static const unsigned counts[] = {0, 0, 1, 1, 2, 3, 4, FXT_MAX_ARGUMENTS};
    const char *host = fxt_text_record_type(record)->name;
    unsigned count = ONE_OF(draw, counts);
    for (unsigned i = 1; i <= count && record->argument_count < FXT_MAX_ARGUMENTS; i++) {
        unsigned type = (unsigned)(fxl_random(&draw->state) % (FXT_ARG_BLOB + 1));
        struct fxt_argument argument = sample_argument(draw->scenario, type, i);
        struct value value = some_value(draw, value_key(&argument));
        value.number = as_argument_value(type, value.number);
        set_value(&argument, value_key(&argument), value);
        if (i == 1) {
            argument.name = distinct_text(draw->scenario, 1, some_length(draw, UINT8_MAX));
        }
        if (exposes_argument(draw->scenario, host, type)) {
            add_argument(draw->scenario, record, argument);
        }
    }
}

static void put_some_record(struct draw *draw, const char *type) {
    static const uint8_t blobs[] = {FXT_BLOB_DATA, FXT_BLOB_LAST_BRANCH, FXT_BLOB_PERFETTO};
    static const uint8_t objects[] = {FXT_OBJECT_PROCESS, FXT_OBJECT_THREAD};
    static const uint64_t states[] = {FXT_STATE_SUSPENDED, FXT_STATE_BLOCKED, FXT_STATE_DEAD};
    struct fxt_record record = sample(draw->scenario, type);
    const struct text_type *layout = type_named(type);
    FOR_EACH_KEY (key, layout) {
        if (key->value == VALUE_ARGUMENTS) {
            add_some_arguments(draw, &record);
        } else if (strcmp(key->name, "blob_type") == 0) {
            record.as.blob.type = ONE_OF(draw, blobs);
        } else if (strcmp(key->name, "object_type") == 0) {
            record.as.kernel_object.type = ONE_OF(draw, objects);
        } else if (strstr(key->name, "_state")) {
            set_value(&record, key, (struct value){.number = ONE_OF(draw, states)});
        } else if (holds_bytes(key) || (is_number(layout, key) && !holds_time(key))) {
            set_value(&record, key, some_value(draw, key));
        }
    }
    draw->scenario->encoding = (unsigned)(fxl_random(&draw->state) & INDEX_ALL);
    put_in_context(draw->scenario, record);
}

static void build_one_type(struct scenario *scenario, const struct test_case *test) {
    struct draw draw = {.scenario = scenario, .values = EDGES};
    uint64_t round_time = 10000;
    for (unsigned i = 0; i < 150; i++) {
        if (i % 10 == 9) {
            scenario->clock = round_time - TICKS_APART;
            round_time *= 10;
        }
        put_some_record(&draw, test->type);
    }
}

/* `variant` is the values, and `number` says whether the trace is big-endian. */
static void build_all_types(struct scenario *scenario, const struct test_case *test) {
    struct draw draw = {.scenario = scenario, .values = (enum values)test->variant};
    size_t types = 1;
    while (record_types[types]) {
        types++;
    }
    scenario->big_endian = test->number != 0;
    for (unsigned i = 0; i < 1500; i++) {
        const char *type = record_types[fxl_random(&draw.state) % types];
        if (exposes(scenario, type, NULL)) {
            put_some_record(&draw, type);
        }
    }
}

static const char independent[] =
    "A field means the same whatever the other fields and the earlier records hold.";
static const struct family one_type = {BOTH, GRADE_EXACT, build_one_type, independent};
static const struct family all_types = {BOTH, GRADE_EXACT, build_all_types, independent};
static const struct family big_endian = {READERS, GRADE_EXACT, build_all_types, independent};

/* The names and the arguments lie before a payload that outgrows a buffer. */
static void build_large(struct scenario *scenario, const struct test_case *test) {
    for (unsigned i = 0; i < 4; i++) {
        struct fxt_record blob = varied_sample(scenario, test->type, 4 * i + 3);
        set_bytes(&blob, "payload", distinct_bytes(scenario, i, ((size_t)5000 << 2 * i) + i));
        put_and_go_on(scenario, blob);
    }
}

static const struct family large = {BOTH, GRADE_EXACT, build_large, independent};

/* Where the twins have no begin or end around them, they have the same time too. */
static void put_twins(struct scenario *scenario, struct fxt_record base, struct fxt_record twin) {
    bool alone = base.kind != FXT_KIND_EVENT || base.as.event.type <= FXT_EVENT_COUNTER;
    for (unsigned i = 0; i < 3; i++) {
        struct fxt_record record = i == 1 ? twin : base;
        if (!alone) {
            record.timestamp += scenario->clock;
            record.as.event.end += scenario->clock;
            scenario->clock += TICKS_APART;
        }
        put_in_context(scenario, record);
    }
}

static void change(struct scenario *scenario, void *owner, const struct text_key *key) {
    struct value value = get_value(owner, key);
    if (holds_bytes(key)) {
        uint8_t *bytes = pool_copy(&scenario->pool, value.bytes.data, value.bytes.length);
        bytes[value.bytes.length - 1] ^= 2;
        value.bytes.data = bytes;
    }
    value.number++;
    set_value(owner, key, value);
}

static void put_argument_twins(struct scenario *scenario, struct fxt_record record) {
    struct fxt_argument argument = plain_argument(scenario, 1);
    struct fxt_record with = record;
    add_argument(scenario, &with, argument);
    put_twins(scenario, with, record);
    for (unsigned i = 0; i < 2; i++) {
        struct fxt_record twin = record;
        struct fxt_argument other = argument;
        change(scenario, &other, i ? value_key(&other) : fxt_text_argument_type(&other)->keys);
        add_argument(scenario, &twin, other);
        put_twins(scenario, with, twin);
    }
}

static void build_twins(struct scenario *scenario, const struct test_case *test) {
    const struct text_type *type = type_named(test->type);
    struct fxt_record record = sample(scenario, test->type);
    scenario->encoding = INDEX_ALL;
    FOR_EACH_KEY (key, type) {
        if (holds_bytes(key) || is_number(type, key)) {
            struct fxt_record twin = record;
            change(scenario, &twin, key);
            put_twins(scenario, record, twin);
        }
    }
    if (exposes(scenario, test->type, "args")) {
        put_argument_twins(scenario, record);
    }
}

static const struct family twins = {
    BOTH, GRADE_EXACT, build_twins,
    "A record that differs from the one before in one field alone keeps that difference."};

static bool is_identity(const struct text_key *key) {
    return strcmp(key->name, "id") == 0 || strcmp(key->name, "koid") == 0 ||
           strcmp(key->name, "pointer") == 0 || strcmp(key->name, "module_id") == 0;
}

/* All are described, or open, before any is described again or closed by the type `key`. */
static void build_many(struct scenario *scenario, const struct test_case *test) {
    const uint64_t count = 1100;
    for (uint64_t i = 0; i < 2 * count; i += i < count || test->key ? 1 : 9) {
        const char *type = i >= count && test->key ? test->key : test->type;
        struct fxt_record record = sample(scenario, type);
        FOR_EACH_KEY (key, type_named(type)) {
            if (is_identity(key)) {
                set_value(&record, key, (struct value){.number = 1000 + i % count});
            }
        }
        record.name = numbered(scenario, "name ", i % count);
        put(scenario, record);
    }
}

static const struct family many = {
    BOTH, GRADE_EXACT, build_many,
    "Any number of counters, operations, streams, objects and modules may be in use at once."};

void add_combination_cases(struct catalog *catalog) {
    static const char *const kept[][2] = {
        {"counter", NULL},       {"async_begin", "async_end"}, {"blob", NULL},
        {"kernel_object", NULL}, {"userspace_object", NULL},   {"profiler_module", NULL}};
    for (const char *const *type = record_types; *type; type++) {
        add_case(catalog, CASE(one_type, .type = *type), "combination/%s/edges", *type);
        add_case(catalog, CASE(twins, .type = *type), "twin/%s/one-field-differs", *type);
    }
    add_case(catalog, CASE(all_types, .variant = FEW), "combination/each-type/few-values");
    add_both_encodings(catalog, CASE(large, .type = "large_blob"), INDEX_ALL,
                       "combination/large_blob/arguments-and-long-payload");
    add_case(catalog, CASE(big_endian, .variant = EDGES, .number = 1), "byte-order/combinations");
    for (size_t i = 0; i < COUNT_OF(kept); i++) {
        add_case(catalog, CASE(many, .type = kept[i][0], .key = kept[i][1]), "sequence/1100-of-%s",
                 kept[i][0]);
    }
}
