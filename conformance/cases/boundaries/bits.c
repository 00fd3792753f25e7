/* Each bit of each number, in every type of record that has it. */
#include <stdlib.h>
#include <string.h>

#include "cases/boundaries/slots.h"

/* Whether its values stand for kinds of things, so that the format assigns only some. */
static bool is_enumeration(const struct text_key *key) {
    return strstr(key->name, "_type") || strstr(key->name, "_state") ||
           strcmp(key->name, "event") == 0;
}

static bool is_assigned(const char *key, uint64_t value) {
    if (strcmp(key, "object_type") == 0) {
        return fxl_object_type_is_assigned((unsigned)value);
    }
    if (strcmp(key, "blob_type") == 0) {
        return value >= FXT_BLOB_DATA && value <= FXT_BLOB_PERFETTO;
    }
    return value <= (strcmp(key, "event") == 0 ? FXT_PROVIDER_BUFFER_FULL : FXT_STATE_DEAD);
}

static const struct text_key *key_of(const struct test_case *test) {
    return key_named(type_named(test->type), test->key);
}

static struct fxt_record sample_holding(struct scenario *scenario, const struct test_case *test,
                                        uint64_t value) {
    struct fxt_record record = sample(scenario, test->type);
    need(scenario, test->type, test->key);
    set_value(&record, key_of(test), (struct value){.number = value});
    if (holds_time(key_of(test)) && record.thread.tid != 0) {
        /* Slices of one thread would overlap. */
        record.thread.tid += scenario->clock / TICKS_APART;
    }
    if (is_event(&record, FXT_EVENT_DURATION_COMPLETE) && strcmp(test->key, "ts") == 0) {
        record.as.event.end = value + TICKS_APART / 2;
    } else if (strcmp(test->key, "end") == 0) {
        record.timestamp = value > 0;
    } else if (record.kind == FXT_KIND_BLOB) {
        /* One empty packet, which suits every type of blob. */
        set_bytes(&record, "payload", (struct fxt_bytes){(const uint8_t *)"\x0a", 2});
    } else if (record.kind == FXT_KIND_PROVIDER_EVENT) {
        if (!scenario->started) {
            scenario->about_settings = true;
            put_provider(scenario, 1, FXT_DEFAULT_TICKS_PER_SECOND);
        }
        record.as.provider.id = 1;
    }
    return record;
}

static void build_number(struct scenario *scenario, const struct test_case *test) {
    bool time = holds_time(key_of(test));
    struct patterns patterns = bit_patterns(time ? INT64_MAX : key_of(test)->max);
    for (size_t i = 0; i < patterns.count; i++) {
        /* The records around it stay under 2^63 nanoseconds too. */
        if (!time || patterns.items[i] <= INT64_MAX - TICKS_APART) {
            put_in_context(scenario, sample_holding(scenario, test, patterns.items[i]));
        }
    }
}

static const char each_bit[] = "Each bit of a field counts, and none is a sign unless it says so.";
static const struct family number = {BOTH, GRADE_EXACT, build_number, each_bit};

static void build_top_bit(struct scenario *scenario, const struct test_case *test) {
    const uint64_t rate = 4 * FXT_DEFAULT_TICKS_PER_SECOND;
    if (scenario->for_writer) {
        put(scenario, initialization(rate));
    } else {
        put_provider(scenario, 1, rate);
    }
    put_in_context(scenario, sample_holding(scenario, test, UINT64_C(1) << 63));
    put_in_context(scenario, sample_holding(scenario, test, UINT64_MAX - 999));
}

static const struct family top_bit = {
    BOTH, GRADE_EXACT, build_top_bit,
    "Ticks have 64 bits and no sign. At a high rate, the top bit is an ordinary time."};

static void build_enumeration(struct scenario *scenario, const struct test_case *test) {
    bool assigned = test->family->grading == GRADE_EXACT;
    bool legacy = type_named(test->type)->kind == FXT_KIND_LEGACY_SWITCH;
    for (uint64_t value = 0; value <= key_of(test)->max; value++) {
        if (is_assigned(test->key, value) == assigned && !(legacy && value == FXT_STATE_RUNNING)) {
            put(scenario, sample_holding(scenario, test, value));
            allow_loss(scenario, assigned ? LOSS_NONE : LOSS_RECORD);
        }
    }
}

static const struct family assigned = {BOTH, GRADE_EXACT, build_enumeration,
                                       "A field holds each value that the format assigns to it."};
static const struct family unassigned = {
    BOTH, GRADE_LIMIT, build_enumeration,
    "A value that is not assigned yet may be refused or left out, but never becomes another."};

static void build_too_wide(struct scenario *scenario, const struct test_case *test) {
    put(scenario, sample_holding(scenario, test, key_of(test)->max + 3));
    allow_loss(scenario, LOSS_RECORD);
    put_aside(scenario, sample(scenario, "instant"));
}

static const struct family too_wide = {
    WRITERS, GRADE_LIMIT, build_too_wide,
    "A number too large for its field must not spill into another, nor become another number."};
/* Each flag stands for itself, so a writer may keep those that fit. */
static const struct family too_many_flags = {
    WRITERS, GRADE_SURVIVE, build_too_wide,
    "Flags that their field has no room for must not spill into the reserved bits."};

static void add_number(struct catalog *catalog, const char *type, const struct text_key *key) {
    struct test_case test = CASE(number, .type = type, .key = key->name);
    if (strcmp(key->name, "object_type") == 0) {
        /* Beside the other cases that a library with only processes and threads declares away. */
        test.family = &assigned;
        add_case(catalog, test, "kernel-object/other-assigned");
        test.family = &unassigned;
        add_case(catalog, test, "kernel-object/other-unassigned");
        return;
    }
    test.family = is_enumeration(key) ? &assigned : &number;
    add_case(catalog, test, "bits/%s/%s", type, key->name);
    if (holds_time(key)) {
        test.family = &top_bit;
        add_case(catalog, test, "time/%s/%s-top-bit", type, key->name);
    } else if (is_enumeration(key)) {
        test.family = &unassigned;
        add_case(catalog, test, "unassigned/%s/%s", type, key->name);
    }
    /* Where an integer type has room for more than the field. */
    if (key->value == VALUE_NUMBER && key->max < UINT64_MAX >> (64 - 8 * key->size)) {
        test.family = strcmp(key->name, "flags") == 0 ? &too_many_flags : &too_wide;
        add_case(catalog, test, "limit/%s/%s-too-large", type, key->name);
    }
}

static void build_defined_thread(struct scenario *scenario, const struct test_case *test) {
    struct patterns patterns = bit_patterns(UINT64_MAX);
    bool pid = strcmp(test->key, "pid") == 0;
    need(scenario, "instant", test->key);
    for (size_t i = 0; i < patterns.count; i++) {
        put_on(scenario, define_thread(scenario, (uint8_t)(1 + i % FXT_MAX_THREAD_INDEX),
                                       pid ? patterns.items[i] : 10, pid ? 11 : patterns.items[i]));
    }
}

static const struct family defined_thread = {READERS, GRADE_EXACT, build_defined_thread, each_bit};

static void build_frames(struct scenario *scenario, const struct test_case *test) {
    struct patterns patterns = bit_patterns(UINT64_MAX);
    (void)test;
    for (size_t i = 0; i + 2 <= patterns.count; i++) {
        struct fxt_bytes two = {(const uint8_t *)&patterns.items[i], 2 * sizeof *patterns.items};
        put(scenario, sample_with(scenario, "profiler_backtrace", "frames", two));
    }
}

static const struct family frames = {BOTH, GRADE_EXACT, build_frames, each_bit};

static void add_valued(struct scenario *scenario, struct fxt_record *record, unsigned type,
                       uint64_t bits) {
    struct fxt_argument argument = sample_argument(scenario, type, type + 1);
    set_value(&argument, value_key(&argument),
              (struct value){.number = as_argument_value(type, bits)});
    add_argument(scenario, record, argument);
}

static bool has_number(unsigned type) {
    return type != FXT_ARG_NULL && type != FXT_ARG_STRING && type != FXT_ARG_BLOB;
}

/* `variant` is the type of argument, or FXT_ARG_NULL for all that are declared. */
static void build_values(struct scenario *scenario, const struct test_case *test) {
    struct patterns patterns = bit_patterns(UINT64_MAX);
    need(scenario, test->type, "args");
    for (size_t i = 0; i < patterns.count; i++) {
        struct fxt_record record = sample(scenario, test->type);
        for (unsigned type = 0; type <= FXT_ARG_BLOB; type++) {
            if (has_number(type) &&
                (test->variant == FXT_ARG_NULL ? exposes_argument(scenario, test->type, type)
                                               : type == test->variant)) {
                add_valued(scenario, &record, type, patterns.items[i]);
            }
        }
        put_in_context(scenario, record);
    }
}

static const struct family values = {BOTH, GRADE_EXACT, build_values, each_bit};

/* Round decimal numbers and their neighbours, where printing and parsing go wrong. */
static void build_decimals(struct scenario *scenario, const struct test_case *test) {
    need(scenario, "instant", "args");
    for (uint64_t power = 1, digits = 1; digits <= 20; digits++, power *= 10) {
        const uint64_t numbers[] = {power - 1, power, power + 1, 0 - power};
        for (size_t i = 0; i < COUNT_OF(numbers); i++) {
            struct fxt_record record = sample(scenario, "instant");
            add_valued(scenario, &record, test->variant, numbers[i]);
            put(scenario, record);
        }
    }
}

static void build_decimal_doubles(struct scenario *scenario, const struct test_case *test) {
    static const char *const digits[] = {"1", "-2.5", "1.2345678901234567"};
    (void)test;
    need(scenario, "instant", "args");
    for (int exponent = -323; exponent <= 307; exponent += abs(exponent) < 40 ? 1 : 7) {
        struct fxt_record record = sample(scenario, "instant");
        for (unsigned i = 0; i < COUNT_OF(digits); i++) {
            struct fxt_argument argument = sample_argument(scenario, FXT_ARG_DOUBLE, i);
            argument.as.double_value =
                strtod(pool_format(&scenario->pool, "%se%d", digits[i], exponent), NULL);
            add_argument(scenario, &record, argument);
        }
        put(scenario, record);
    }
}

static const char any_digits[] = "A number keeps its value, however many decimal digits it has.";
static const struct family decimals = {BOTH, GRADE_EXACT, build_decimals, any_digits};
static const struct family decimal_doubles = {BOTH, GRADE_EXACT, build_decimal_doubles, any_digits};

static void add_arguments(struct scenario *scenario, struct fxt_record *record, size_t count) {
    while (record->argument_count < count) {
        add_argument(scenario, record, plain_argument(scenario, (unsigned)record->argument_count));
    }
}

/* Many, then few, so that arguments left from the record before show. */
static void build_counts(struct scenario *scenario, const struct test_case *test) {
    need(scenario, test->type, "args");
    for (unsigned i = 0; i <= FXT_MAX_ARGUMENTS; i++) {
        struct fxt_record record = sample(scenario, test->type);
        add_arguments(scenario, &record, i % 2 ? i / 2 : FXT_MAX_ARGUMENTS - i / 2);
        put_in_context(scenario, record);
    }
}

static const struct family counts = {BOTH, GRADE_EXACT, build_counts,
                                     "A record holds any number of arguments from 0 to 15."};

static void use_highest_indexes(struct scenario *scenario, struct fxt_record *record) {
    unsigned below = 0;
    for (const struct text_key *key = fxt_text_record_type(record)->keys; key->name; key++) {
        void *member = (char *)record + key->offset;
        if (key->value == VALUE_STRING) {
            struct fxt_string *string = member;
            *string = define_string(scenario, (uint16_t)(FXT_MAX_STRING_INDEX - 2 * below++),
                                    string->text);
        } else if (key->value == VALUE_THREAD_REF) {
            struct fxt_thread *thread = member;
            *thread = define_thread(scenario, (uint8_t)(FXT_MAX_THREAD_INDEX - 2 * below++),
                                    thread->pid, thread->tid);
        }
    }
}

/* A mask that is too wide shows only when the field beside it is full. */
static void build_full(struct scenario *scenario, const struct test_case *test) {
    const struct text_type *type = type_named(test->type);
    struct fxt_record record = sample(scenario, test->type);
    FOR_EACH_KEY (key, type) {
        if (is_number(type, key) && key->value == VALUE_NUMBER && !is_enumeration(key)) {
            set_value(&record, key, (struct value){.number = key->max});
        }
    }
    if (exposes(scenario, test->type, "args")) {
        add_arguments(scenario, &record, FXT_MAX_ARGUMENTS);
    }
    if (!scenario->for_writer) {
        use_highest_indexes(scenario, &record);
    }
    put_and_go_on(scenario, record);
}

static void build_empty(struct scenario *scenario, const struct test_case *test) {
    const struct text_type *type = type_named(test->type);
    struct fxt_record record = sample(scenario, test->type);
    FOR_EACH_KEY (key, type) {
        if (is_number(type, key) && (!is_enumeration(key) || strstr(key->name, "_state"))) {
            set_value(&record, key, (struct value){0});
        }
    }
    clear_slots(&record);
    /* After a record with values, so that none of them is taken for a default. */
    put_in_context(scenario, sample(scenario, test->type));
    put_and_go_on(scenario, record);
}

static const struct family full = {BOTH, GRADE_EXACT, build_full,
                                   "All fields of a header may be full at once."};
static const struct family empty = {
    BOTH, GRADE_EXACT, build_empty,
    "Zero and the empty string are values like any other, in all fields at once."};

static void add_type(struct catalog *catalog, const char *name) {
    const struct text_type *type = type_named(name);
    FOR_EACH_KEY (key, type) {
        if (is_number(type, key)) {
            add_number(catalog, name, key);
        } else if (key->value == VALUE_ARGUMENTS) {
            add_case(catalog, CASE(counts, .type = name), "argument-count/%s/each", name);
        }
    }
    add_case(catalog, CASE(full, .type = name), "field/%s/all-full", name);
    add_case(catalog, CASE(empty, .type = name), "field/%s/all-zero", name);
}

void add_bit_cases(struct catalog *catalog) {
    for (const char *const *type = record_types; *type; type++) {
        add_type(catalog, *type);
    }
    add_number(catalog, "provider_event", key_named(type_named("provider_event"), "event"));
    add_case(catalog, CASE(frames, .variant = 0), "bits/profiler_backtrace/frames");
    add_case(catalog, CASE(defined_thread, .key = "pid"), "bits/thread/pid");
    add_case(catalog, CASE(defined_thread, .key = "tid"), "bits/thread/tid");
    for (unsigned type = 0; type <= FXT_ARG_BLOB; type++) {
        if (has_number(type)) {
            add_case(catalog, CASE(values, .type = "instant", .variant = type), "bits/argument/%s",
                     fxt_text_argument_types[type].name);
        }
        if (has_number(type) && type != FXT_ARG_BOOL) {
            add_case(
                catalog,
                CASE(*(type == FXT_ARG_DOUBLE ? &decimal_doubles : &decimals), .variant = type),
                "value/%s/powers-of-ten", fxt_text_argument_types[type].name);
        }
    }
    for (const char *const *type = argument_hosts + 1; *type; type++) {
        add_case(catalog, CASE(values, .type = *type), "bits/%s/args", *type);
    }
}
