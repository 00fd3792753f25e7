/* Each type of record: plain, with each kind of reference, and with each field at its extremes. */
#include <string.h>

#include "cases/catalog.h"
#include "cases/mixture.h"

static void build_basic(struct scenario *scenario, const struct test_case *test) {
    put_in_context(scenario, sample(scenario, test->type));
}

static const struct family basic = {
    BOTH, GRADE_EXACT, build_basic,
    "Each type of record has its fields in the bits and words that the format assigns to them."};

static void build_encoding(struct scenario *scenario, const struct test_case *test) {
    if (test->key) {
        need(scenario, test->type, test->key);
    }
    if (test->encoding == INDEX_THREAD && !declares_key(scenario->declaration, test->type, "tid")) {
        need(scenario, test->type, "pid");
    }
    put_and_go_on(scenario, sample(scenario, test->type));
}

static const struct family encoding = {
    READERS, GRADE_EXACT, build_encoding,
    "Each string or thread reference is an index or inline, whatever the others are. Only an "
    "inline one takes words in the record."};

static unsigned references_of(const struct text_type *type) {
    unsigned references = 0;
    for (const struct text_key *key = type->keys; key->name; key++) {
        if (key->value == VALUE_STRING) {
            references |= strcmp(key->name, "category") == 0 ? INDEX_CATEGORY : INDEX_NAME;
        } else if (key->value == VALUE_THREAD_REF) {
            references |= INDEX_THREAD;
        }
    }
    return references;
}

static void add_encodings(struct catalog *catalog, const char *type) {
    static const char *const names[] = {
        NULL,     "category",        "name",        "category-name",
        "thread", "category-thread", "name-thread", "category-name-thread"};
    unsigned references = references_of(type_named(type));
    for (unsigned indexed = 1; indexed < COUNT_OF(names); indexed++) {
        if ((indexed & references) == indexed) {
            const char *key = indexed <= INDEX_NAME ? names[indexed] : NULL;
            add_case(catalog, CASE(encoding, .type = type, .key = key, .encoding = indexed),
                     "encoding/%s/indexed-%s", type, names[indexed]);
        }
    }
}

static void build_field(struct scenario *scenario, const struct test_case *test) {
    struct fxt_record record = sample(scenario, test->type);
    need(scenario, test->type, test->key);
    set_value(&record, key_named(type_named(test->type), test->key),
              (struct value){.number = test->number});
    if (strcmp(test->key, "ts") == 0 && strcmp(test->type, "duration_complete") == 0) {
        record.as.event.end = record.timestamp + TICKS_APART / 2;
    }
    put_in_context(scenario, record);
}

static const struct family field = {
    BOTH, GRADE_EXACT, build_field,
    "A field holds any value of its width, without loss and without touching its neighbours."};

static void add_field_value(struct catalog *catalog, const char *type, const char *key,
                            const char *label, uint64_t number) {
    add_case(catalog, CASE(field, .type = type, .key = key, .number = number), "field/%s/%s-%s",
             type, key, label);
}

static void add_field(struct catalog *catalog, const char *type, const struct text_key *key) {
    static const char *const states[] = {"new", "running", "suspended", "blocked", "dying", "dead"};
    if (holds_time(key)) {
        if (strcmp(key->name, "ts") == 0) {
            add_field_value(catalog, type, key->name, "zero", 0);
        }
        add_field_value(catalog, type, key->name, "33-bits", (UINT64_C(1) << 32) + 5);
        /* Odd, so that a double does not hold it. */
        add_field_value(catalog, type, key->name, "63-bits", UINT64_C(0x4321765487a9cbed));
    } else if (strcmp(key->name, "outgoing_state") == 0) {
        for (unsigned state = 0; state < COUNT_OF(states); state++) {
            /* The basic case is blocked, and a legacy switch must not be running. */
            if (state != FXT_STATE_BLOCKED &&
                (state != FXT_STATE_RUNNING || strcmp(type, "context_switch") == 0)) {
                add_field_value(catalog, type, key->name, states[state], state);
            }
        }
    } else if (strcmp(key->name, "blob_type") == 0) {
        add_field_value(catalog, type, key->name, "last-branch", FXT_BLOB_LAST_BRANCH);
    } else if (key->value == VALUE_NUMBER) {
        add_field_value(catalog, type, key->name, "zero", 0);
        add_field_value(catalog, type, key->name, "max", key->max);
    } else {
        add_field_value(catalog, type, key->name, "64-bits", UINT64_C(0x8877665544332211));
    }
}

static void add_fields(struct catalog *catalog, const char *name) {
    const struct text_type *type = type_named(name);
    /* What all events share is tried on two of them. */
    bool own_fields_only = type->kind == FXT_KIND_EVENT && type->number != FXT_EVENT_INSTANT &&
                           type->number != FXT_EVENT_DURATION_COMPLETE;
    FOR_EACH_KEY (key, type) {
        if (is_number(type, key) && strcmp(key->name, "object_type") != 0 &&
            (!own_fields_only || strcmp(key->name, "id") == 0)) {
            add_field(catalog, name, key);
        }
    }
}

static void build_big_endian(struct scenario *scenario, const struct test_case *test) {
    scenario->big_endian = true;
    put_and_go_on(scenario, sample(scenario, test->type));
}

static const char in_machine_order[] =
    "Words are in the byte order of the machine that wrote them, which the magic shows. Strings "
    "and payloads are never swapped.";
static const struct family big_endian = {READERS, GRADE_EXACT, build_big_endian, in_machine_order};

static void build_big_endian_mixture(struct scenario *scenario, const struct test_case *test) {
    (void)test;
    scenario->big_endian = true;
    /* Every type of argument comes into every type of record. */
    for (unsigned number = 0; number < 22; number++) {
        put_each_type(scenario, number);
    }
}

static void build_big_endian_settings(struct scenario *scenario, const struct test_case *test) {
    (void)test;
    scenario->big_endian = true;
    scenario->about_settings = true;
    put_provider(scenario, 0x01020304, 24000000);
    put_provider(scenario, 2, 1000);
    put_instant(scenario);
    put_silent(scenario, (struct fxt_record){.kind = FXT_KIND_MAGIC});
    switch_provider(scenario, 0x01020304);
    put_and_go_on(scenario, (struct fxt_record){.kind = FXT_KIND_PROVIDER_EVENT,
                                                .as.provider.id = 0x01020304});
}

static void build_big_endian_sizes(struct scenario *scenario, const struct test_case *test) {
    (void)test;
    scenario->big_endian = true;
    put_named(scenario, distinct_text(scenario, 1, FXT_MAX_STRING_BYTES - 1));
    put_silent(scenario, unknown_record(scenario, FXT_RECORD_PROFILER + 1, 300));
    if (exposes(scenario, "large_blob", NULL)) {
        struct fxt_record blob = sample(scenario, "large_blob");
        set_bytes(&blob, "payload", distinct_bytes(scenario, 1, 70001));
        put(scenario, blob);
    }
    put_instant(scenario);
}

static const struct family big_endian_mixture = {READERS, GRADE_EXACT, build_big_endian_mixture,
                                                 in_machine_order};

static void add_named_argument(struct scenario *scenario, struct fxt_record *record,
                               const char *name, unsigned type, int64_t value) {
    need(scenario, fxt_text_record_type(record)->name, "args");
    add_argument(
        scenario, record,
        (struct fxt_argument){.type = (uint8_t)type, .name = text_of(name), .as.int_value = value});
}

static void build_object(struct scenario *scenario, const struct test_case *test) {
    struct fxt_record object = sample(scenario, "kernel_object");
    object.as.kernel_object.type = (uint8_t)test->number;
    need(scenario, "kernel_object", "object_type");
    if (test->number == FXT_OBJECT_THREAD) {
        add_named_argument(scenario, &object, "process", FXT_ARG_KOID, 10);
    }
    put(scenario, object);
}

static const struct family thread_object = {
    BOTH, GRADE_EXACT, build_object,
    "The kernel object of a thread names its process in an argument \"process\" of type koid."};
static const struct family other_object = {
    BOTH, GRADE_EXACT, build_object, "A kernel object may be of any of Zircon's object types."};
static const struct family unassigned_object = {BOTH, GRADE_OBSERVE, build_object, is_silent};

static void build_raw_name(struct scenario *scenario, const struct test_case *test) {
    struct fxt_record object = sample(scenario, "kernel_object");
    (void)test;
    object.name = text_of("caf\xc3");
    need(scenario, "kernel_object", "name");
    put_and_go_on(scenario, object);
}

static void build_weights(struct scenario *scenario, const struct test_case *test) {
    struct fxt_record record = sample(scenario, "context_switch");
    (void)test;
    add_named_argument(scenario, &record, "incoming_weight", FXT_ARG_INT32, 100);
    add_named_argument(scenario, &record, "outgoing_weight", FXT_ARG_INT32, INT32_MIN);
    put_and_go_on(scenario, record);
}

static void build_waker(struct scenario *scenario, const struct test_case *test) {
    struct fxt_record record = sample(scenario, "thread_wakeup");
    (void)test;
    add_named_argument(scenario, &record, "weight", FXT_ARG_INT32, 100);
    add_named_argument(scenario, &record, "waker", FXT_ARG_KOID, 13);
    put_and_go_on(scenario, record);
}

static void put_slice_edge(struct scenario *scenario, const char *type, uint64_t tid,
                           uint64_t number) {
    struct fxt_record event = sample(scenario, type);
    event.name = numbered(scenario, "slice ", number);
    event.thread.tid = tid;
    put(scenario, event);
}

static void build_nested(struct scenario *scenario, const struct test_case *test) {
    for (uint64_t depth = 0; depth < test->number; depth++) {
        put_slice_edge(scenario, "duration_begin", 11, depth);
    }
    for (uint64_t depth = test->number; depth-- > 0;) {
        put_slice_edge(scenario, "duration_end", 11, depth);
    }
}

static const struct family nested = {BOTH, GRADE_EXACT, build_nested,
                                     "Durations on one thread may nest."};

static void build_interleaved(struct scenario *scenario, const struct test_case *test) {
    (void)test;
    put_slice_edge(scenario, "duration_begin", 11, 1);
    put_slice_edge(scenario, "duration_begin", 12, 2);
    put_slice_edge(scenario, "duration_end", 11, 1);
    put_slice_edge(scenario, "duration_end", 12, 2);
}

static void build_every_type(struct scenario *scenario, const struct test_case *test) {
    (void)test;
    for (const char *const *type = record_types; *type; type++) {
        const char *before = scenario->unsupported;
        if (!scenario->for_writer || declares_type(scenario->declaration, *type)) {
            put_in_context(scenario, sample(scenario, *type));
        }
        /* A reader must get past the types that it does not expose. */
        scenario->unsupported = scenario->for_writer ? scenario->unsupported : before;
    }
}

static void build_long_trace(struct scenario *scenario, const struct test_case *test) {
    (void)test;
    for (unsigned i = 0; i < 5000; i++) {
        struct fxt_record event = sample(scenario, "instant");
        event.name = repeated(scenario, "tick ", 1 + i % 29);
        put(scenario, event);
    }
}

static const struct single singles[] = {
    {"byte-order/providers", {READERS, GRADE_EXACT, build_big_endian_settings, in_machine_order}},
    {"byte-order/long-records", {READERS, GRADE_EXACT, build_big_endian_sizes, in_machine_order}},
    {"kernel-object/name-not-utf8",
     {READERS, GRADE_EXACT, build_raw_name,
      "The inline name of a kernel object may be any bytes."}},
    {"argument/context_switch/weights",
     {BOTH, GRADE_EXACT, build_weights, "The weights of a context switch are int32 arguments."}},
    {"argument/thread_wakeup/weight-and-waker",
     {BOTH, GRADE_EXACT, build_waker,
      "A wakeup's weight is an int32 argument and its waker a koid, after the thread's id."}},
    {"sequence/interleaved-threads",
     {BOTH, GRADE_EXACT, build_interleaved, "Durations on different threads may overlap."}},
    {"sequence/every-type",
     {BOTH, GRADE_EXACT, build_every_type, "Records of all types may be mixed in one trace."}},
    {"sequence/5000-records",
     {BOTH, GRADE_EXACT, build_long_trace,
      "A trace may be longer than any buffer, and a record may start at any word."}},
};

void add_record_cases(struct catalog *catalog) {
    for (const char *const *type = record_types; *type; type++) {
        add_case(catalog, CASE(basic, .type = *type), "basic/%s", *type);
        add_encodings(catalog, *type);
        add_fields(catalog, *type);
        add_case(catalog, CASE(big_endian, .type = *type), "byte-order/%s", *type);
    }
    add_case(catalog, CASE(big_endian, .type = "counter", .encoding = INDEX_ALL),
             "byte-order/tables");
    add_both_encodings(catalog, CASE(big_endian_mixture, .variant = 0), INDEX_ALL,
                       "byte-order/arguments");
    add_both_encodings(catalog, CASE(thread_object, .number = FXT_OBJECT_THREAD), INDEX_ALL,
                       "kernel-object/thread");
    add_case(catalog, CASE(other_object, .number = 4), "kernel-object/other-channel");
    add_case(catalog, CASE(unassigned_object, .number = 255), "kernel-object/other-255");
    add_case(catalog, CASE(nested, .number = 2), "sequence/nested-2");
    add_case(catalog, CASE(nested, .number = 100), "sequence/nested-100");
    add_case(catalog, CASE(nested, .number = 300), "sequence/nested-300");
    add_case(catalog, CASE(nested, .number = 1100), "sequence/nested-1100");
    add_singles(catalog, singles, COUNT_OF(singles));
}
