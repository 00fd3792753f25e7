/* Large records: each bit of their size, and what else may make them large. */
#include "cases/boundaries/slots.h"

static void put_with_payload(struct scenario *scenario, struct fxt_record record, size_t length) {
    need(scenario, fxt_text_record_type(&record)->name, "payload");
    set_bytes(&record, "payload", distinct_bytes(scenario, length, length));
    put_and_go_on(scenario, record);
}

static void put_of_size(struct scenario *scenario, const char *type, size_t words, size_t spare) {
    struct fxt_record record = sample(scenario, type);
    clear_slots(&record);
    put_with_payload(scenario, record,
                     (words - inline_words(scenario, record)) * FXT_WORD_BYTES - spare);
}

/* Sizes whose low 12 bits are zero, with the thread inline or not, and their neighbours. */
static void build_sizes(struct scenario *scenario, const struct test_case *test) {
    for (size_t power = 1 << 12; power <= 1 << 13; power *= 2) {
        for (size_t words = power - 1; words <= power + 3; words++) {
            put_of_size(scenario, test->type, words, words % FXT_WORD_BYTES);
        }
    }
    put_of_size(scenario, test->type, 1 << 14, 0);
    put_of_size(scenario, test->type, 1 << 15, 0);
    put_of_size(scenario, test->type, 0xffff, 1);
}

/* A library may copy a payload in pieces of a round size. */
static void build_lengths(struct scenario *scenario, const struct test_case *test) {
    static const size_t lengths[] = {32767, 65535, 65536, 65537, 1 << 17, 1 << 18, 1 << 20};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        put_with_payload(scenario, sample(scenario, test->type), lengths[i]);
    }
}

static void build_huge(struct scenario *scenario, const struct test_case *test) {
    put_of_size(scenario, test->type, (size_t)test->number, 3);
}

static const char each_bit[] = "Each bit of a large record's size and payload length counts.";
static const struct family sizes = {BOTH, GRADE_EXACT, build_sizes, each_bit};
static const struct family lengths = {BOTH, GRADE_EXACT, build_lengths, each_bit};
static const struct family huge = {BOTH, GRADE_EXACT, build_huge, each_bit};

static void build_long_names(struct scenario *scenario, const struct test_case *test) {
    struct fxt_record record = sample(scenario, test->type);
    record.category = distinct_text(scenario, 1, FXT_MAX_STRING_BYTES);
    record.name = distinct_text(scenario, 2, FXT_MAX_STRING_BYTES);
    put_and_go_on(scenario, record);
}

/* `variant` is their type. With its header and its name, each blob has 4095 words. */
static void build_long_arguments(struct scenario *scenario, const struct test_case *test) {
    struct fxt_record record = sample(scenario, "large_blob");
    need(scenario, "large_blob", "args");
    for (unsigned i = 0; i < test->number; i++) {
        struct fxt_argument argument = sample_argument(scenario, test->variant, i);
        if (argument.type == FXT_ARG_STRING) {
            argument.as.string = distinct_text(scenario, i, FXT_MAX_STRING_BYTES);
        } else {
            argument.as.blob = distinct_bytes(
                scenario, i, (size_t)(fxt_field_max(FXT_F_ARG_SIZE) - 2) * FXT_WORD_BYTES);
        }
        add_argument(scenario, &record, argument);
    }
    put_and_go_on(scenario, record);
}

static const char may_be_long[] =
    "In a large record an argument may have 4095 words, and strings and arguments together more.";
static const struct family long_names = {BOTH, GRADE_EXACT, build_long_names, may_be_long};
static const struct family long_arguments = {BOTH, GRADE_EXACT, build_long_arguments, may_be_long};

void add_large_cases(struct catalog *catalog) {
    static const char *const types[] = {"large_blob", "bare_large_blob"};
    for (const char *const *type = types; type < types + COUNT_OF(types); type++) {
        add_case(catalog, CASE(sizes, .type = *type), "size/%s/up-to-16-bits", *type);
        add_case(catalog, CASE(lengths, .type = *type), "size/%s/round-lengths", *type);
        add_case(catalog, CASE(huge, .type = *type, .number = 1 << 16), "size/%s/17-bits", *type);
        add_case(catalog, CASE(huge, .type = *type, .number = 1 << 20), "size/%s/21-bits", *type);
        add_case(catalog, CASE(long_names, .type = *type), "size/%s/category-and-name", *type);
    }
    /* The formats share their header, so one case has the two bits that the others pass over. */
    add_case(catalog, CASE(huge, .type = "large_blob", .number = 3 << 18),
             "size/large_blob/20-bits");
    add_case(catalog, CASE(long_arguments, .variant = FXT_ARG_STRING, .number = FXT_MAX_ARGUMENTS),
             "size/large_blob/15-argument-values");
    add_case(catalog, CASE(long_arguments, .variant = FXT_ARG_BLOB, .number = 3),
             "size/large_blob/3-argument-blobs");
}
