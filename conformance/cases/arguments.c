/* Each type of argument in each kind of record, their counts, and their extreme values. */
#include <string.h>

#include "cases/catalog.h"

static struct fxt_record host(struct scenario *scenario, const char *type) {
    struct fxt_record record = sample(scenario, type);
    record.argument_count = 0;
    need(scenario, type, "args");
    return record;
}

/* Two, so that the second shows whether the end of the first was found. */
static void build_pair(struct scenario *scenario, const struct test_case *test) {
    struct fxt_record record = host(scenario, test->type);
    add_argument(scenario, &record, sample_argument(scenario, test->variant, 1));
    add_argument(scenario, &record, sample_argument(scenario, test->variant, 2));
    put_and_go_on(scenario, record);
}

static const struct family pair = {
    BOTH, GRADE_EXACT, build_pair,
    "An argument is a header, its inline name, then its value; its size counts all three. A "
    "record's arguments come before its id, end time or payload."};

static void build_count(struct scenario *scenario, const struct test_case *test) {
    struct fxt_record record = host(scenario, test->type);
    for (unsigned i = 1; i <= test->number; i++) {
        add_argument(scenario, &record, plain_argument(scenario, i));
    }
    put_and_go_on(scenario, record);
}

static void build_all_of_one_type(struct scenario *scenario, const struct test_case *test) {
    struct fxt_record record = host(scenario, "instant");
    for (unsigned i = 1; i <= FXT_MAX_ARGUMENTS; i++) {
        add_argument(scenario, &record, sample_argument(scenario, test->variant, i));
    }
    put_and_go_on(scenario, record);
}

static const char up_to_15[] = "A record holds up to 15 arguments.";
static const struct family all_of_one_type = {BOTH, GRADE_EXACT, build_all_of_one_type, up_to_15};
static const struct family count = {BOTH, GRADE_EXACT, build_count, up_to_15};

static void build_mixture(struct scenario *scenario, const struct test_case *test) {
    struct fxt_record record = host(scenario, "instant");
    for (unsigned i = 0; i <= FXT_ARG_BLOB; i++) {
        unsigned type = test->variant ? FXT_ARG_BLOB - i : i;
        if (declares_argument_type(scenario->declaration, type)) {
            add_argument(scenario, &record, sample_argument(scenario, type, i));
        }
    }
    if (record.argument_count == 0) {
        add_argument(scenario, &record, plain_argument(scenario, 1));
    }
    put_and_go_on(scenario, record);
}

static const struct family mixture = {BOTH, GRADE_EXACT, build_mixture,
                                      "Arguments of different types may follow each other."};

static void build_value(struct scenario *scenario, const struct test_case *test) {
    struct fxt_record record = host(scenario, "instant");
    struct fxt_argument argument = sample_argument(scenario, test->variant, 1);
    set_value(&argument, value_key(&argument), (struct value){.number = test->number});
    add_argument(scenario, &record, argument);
    put(scenario, record);
}

static const struct family value = {
    BOTH, GRADE_EXACT, build_value,
    "An argument holds any value of its type: integers in two's complement, doubles as IEEE 754."};

static const struct {
    unsigned type;
    const char *label;
    uint64_t bits;
} values[] = {
    {FXT_ARG_INT32, "zero", 0},
    {FXT_ARG_INT32, "minus-one", UINT64_MAX},
    {FXT_ARG_INT32, "min", (uint64_t)INT32_MIN},
    {FXT_ARG_INT32, "max", INT32_MAX},
    {FXT_ARG_UINT32, "zero", 0},
    {FXT_ARG_UINT32, "top-bit", UINT64_C(1) << 31},
    {FXT_ARG_UINT32, "max", UINT32_MAX},
    {FXT_ARG_INT64, "zero", 0},
    {FXT_ARG_INT64, "minus-one", UINT64_MAX},
    {FXT_ARG_INT64, "54-bits", (UINT64_C(1) << 53) + 1},
    {FXT_ARG_INT64, "min", (uint64_t)INT64_MIN},
    {FXT_ARG_INT64, "max", INT64_MAX},
    {FXT_ARG_UINT64, "zero", 0},
    {FXT_ARG_UINT64, "33-bits", UINT64_C(1) << 32},
    {FXT_ARG_UINT64, "top-bit", UINT64_C(1) << 63},
    {FXT_ARG_UINT64, "max", UINT64_MAX},
    {FXT_ARG_DOUBLE, "zero", 0},
    {FXT_ARG_DOUBLE, "minus-zero", UINT64_C(0x8000000000000000)},
    {FXT_ARG_DOUBLE, "whole", UINT64_C(0x4045000000000000)},
    {FXT_ARG_DOUBLE, "minus-a-tenth", UINT64_C(0xbfb999999999999a)},
    {FXT_ARG_DOUBLE, "17-digits", UINT64_C(0x3ff0000000000001)},
    {FXT_ARG_DOUBLE, "smallest", 1},
    {FXT_ARG_DOUBLE, "largest", UINT64_C(0x7fefffffffffffff)},
    {FXT_ARG_DOUBLE, "infinity", UINT64_C(0x7ff0000000000000)},
    {FXT_ARG_DOUBLE, "minus-infinity", UINT64_C(0xfff0000000000000)},
    {FXT_ARG_DOUBLE, "nan", UINT64_C(0x7ff8000000000000)},
    {FXT_ARG_POINTER, "zero", 0},
    {FXT_ARG_POINTER, "kernel-address", UINT64_C(0xffff800012345678)},
    {FXT_ARG_KOID, "zero", 0},
    {FXT_ARG_KOID, "top-bit", (UINT64_C(1) << 63) + 9},
    {FXT_ARG_BOOL, "false", 0},
    {FXT_ARG_BOOL, "true", 1},
};

static void add_host(struct catalog *catalog, const char *type) {
    for (unsigned i = 0; i <= FXT_ARG_BLOB; i++) {
        if (strcmp(type, "counter") == 0 && !fxl_is_numeric(i)) {
            continue;
        }
        const char *name =
            pool_format(&catalog->pool, "argument/%s/%s", type, fxt_text_argument_types[i].name);
        add_both_encodings(catalog, CASE(pair, .type = type, .variant = i),
                           INDEX_ARGUMENT_NAME | INDEX_ARGUMENT_VALUE, name);
    }
    if (catalog->side == READERS && strcmp(type, "counter") != 0) {
        struct test_case test = CASE(pair, .type = type, .variant = FXT_ARG_STRING);
        test.encoding = INDEX_ARGUMENT_NAME;
        add_case(catalog, test, "argument/%s/string-indexed-name", type);
        test.encoding = INDEX_ARGUMENT_VALUE;
        add_case(catalog, test, "argument/%s/string-indexed-value", type);
    }
    add_case(catalog, CASE(count, .type = type, .number = 1), "argument-count/%s/1", type);
    add_case(catalog, CASE(count, .type = type, .number = FXT_MAX_ARGUMENTS),
             "argument-count/%s/15", type);
}

void add_argument_cases(struct catalog *catalog) {
    static const char *const other_events[] = {"duration_end", "async_instant", "async_end",
                                               "flow_step", "flow_end"};
    for (const char *const *type = argument_hosts; *type; type++) {
        add_host(catalog, *type);
    }
    for (size_t i = 0; i < COUNT_OF(other_events); i++) {
        add_case(catalog, CASE(count, .type = other_events[i], .number = FXT_MAX_ARGUMENTS),
                 "argument-count/%s/15", other_events[i]);
    }
    for (unsigned type = 0; type <= FXT_ARG_BLOB; type++) {
        add_case(catalog, CASE(all_of_one_type, .variant = type), "argument-count/instant/15-of-%s",
                 fxt_text_argument_types[type].name);
    }
    add_both_encodings(catalog, CASE(mixture, .variant = 0), INDEX_ALL, "argument/instant/rising");
    add_both_encodings(catalog, CASE(mixture, .variant = 1), INDEX_ALL, "argument/instant/falling");
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        add_case(catalog, CASE(value, .variant = values[i].type, .number = values[i].bits),
                 "value/%s/%s", fxt_text_argument_types[values[i].type].name, values[i].label);
    }
}
