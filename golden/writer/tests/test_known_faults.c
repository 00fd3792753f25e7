/* Misplaced bits and words seen in real writers, through the calls that intern. The faults of
 * tables and limits have their tests in test_references.c and test_refusals.c. */
#include "core/array.h"
#include "writer/tests/trace.h"

/* Writes an event without names through every call, and through the short ones' slow and fast
 * paths. Each time, the trace must end with these words. */
static void assert_every_call_writes(uint8_t type, const struct fxtwriter_value *values,
                                     size_t count, const uint64_t *words, size_t word_count) {
    struct fxt_argument members[3] = {0};
    struct fxtwriter_argument arguments[3];
    struct fxtwriter_event event = {type, FXTWRITER_THREAD(5, 6), .arguments = arguments, count};
    const struct fxt_record *record =
        RECORD(FXT_KIND_EVENT, 9, {.pid = 5, .tid = 6}, .arguments = members, count,
               .as.event = {type, 77, 77});
    for (size_t i = 0; i < count; i++) {
        arguments[i] = (struct fxtwriter_argument)FXTWRITER_ARGUMENT(values[i].type, NULL);
        arguments[i].as = values[i].as;
        members[i].type = values[i].type;
        if (values[i].type == FXT_ARG_BOOL) {
            members[i].as.bool_value = values[i].as.uint_value != 0;
        } else {
            members[i].as.uint_value = values[i].as.uint_value;
        }
    }
    for (int call = 0; call < 3; call++) {
        struct fxtwriter_prepared prepared;
        start_trace(0);
        if (call == 2) {
            assert_ok(fxtwriter_prepare(writer, &prepared, record));
        }
        for (int round = 0; round < 2; round++) {
            assert_ok(call == 0   ? fxtwriter_write(writer, record)
                      : call == 1 ? fxtwriter_write_event(writer, &event, 9, 77)
                                  : fxtwriter_emit(writer, &prepared, type, 9, 77, values, count));
            assert_tail_is(words, word_count);
        }
        finish_without_warning();
    }
}

#define VALUES(...)                                \
    (const struct fxtwriter_value[]){__VA_ARGS__}, \
        sizeof(const struct fxtwriter_value[]){__VA_ARGS__} / sizeof(struct fxtwriter_value)
#define WORDS(...) \
    (const uint64_t[]){__VA_ARGS__}, sizeof(const uint64_t[]){__VA_ARGS__} / sizeof(uint64_t)
#define EIGHT_LETTERS 0x6161616161616161

static void lengths_are_in_bytes_and_sizes_in_words(void **state) {
    (void)state;
    start_trace(0);
    assert_written(FXT_KIND_LOG, .name = letters(9));
    assert_tail(0x100090049, 0, EIGHT_LETTERS, 'a');
    assert_written(FXT_KIND_EVENT, .category = letters(9), .name = inline_letters(10));
    assert_tail(0x900010032, EIGHT_LETTERS, 'a', 0x800a000101000044, 0, EIGHT_LETTERS, 0x6161);
    finish_without_warning();
}

static void no_field_is_shifted_into_its_neighbour(void **state) {
    (void)state;
    assert_every_call_writes(FXT_EVENT_INSTANT, VALUES({FXT_ARG_BOOL, {.uint_value = 1}}),
                             WORDS(0x1100034, 9, 0x100000019));
    assert_every_call_writes(FXT_EVENT_INSTANT, VALUES({FXT_ARG_BOOL, {.uint_value = 6}}),
                             WORDS(0x1100034, 9, 0x100000019));
    start_trace(0);
    assert_written(FXT_KIND_BLOB, .name = TEXT("b"), .as.blob = {1, .payload = some_bytes(9)});
    assert_tail(0x0001000900010035, EIGHT_LETTERS, 'a');
    finish_without_warning();
}

static void provider_records_keep_their_fields_and_types_apart(void **state) {
    (void)state;
    start_trace(0);
    assert_ok(fxtwriter_provider(writer, 7, "aa", SECOND));
    assert_tail(0x0020000000710020, 0x6161, 0x21, SECOND);
    assert_written(FXT_KIND_PROVIDER_EVENT, .as.provider.id = 7);
    assert_ok(fxtwriter_provider(writer, 1, "test", SECOND));
    assert_tail(0x730010, 0x120010);
    finish_without_error();
}

static void a_counter_id_follows_the_arguments(void **state) {
    (void)state;
    assert_every_call_writes(FXT_EVENT_COUNTER, VALUES({FXT_ARG_INT64, {3}}, {FXT_ARG_INT32, {4}}),
                             WORDS(0x1210064, 9, 0x23, 3, 0x400000011, 77));
}

static void an_argument_size_counts_its_header_and_inline_value(void **state) {
    (void)state;
    start_trace(0);
    assert_written(FXT_KIND_EVENT,
                   ARGUMENT(FXT_ARG_STRING, inline_letters(1), .as.string = letters(13)));
    assert_tail(0x1100064, 0, 0x0000800d80010046, 'a', EIGHT_LETTERS, 0x6161616161);
    finish_without_warning();
}

static void a_thread_is_defined_before_its_first_use(void **state) {
    struct fxtwriter_event event = {.thread = FXTWRITER_THREAD(5, 7)};
    struct fxtwriter_prepared prepared;
    (void)state;
    start_trace(0);
    assert_refused(BAD_REFERENCE, FXT_KIND_EVENT, .thread = {5, 6, .ref = 1});
    assert_written(FXT_KIND_EVENT, .thread = {.pid = 5, .tid = 6});
    assert_tail(0x10033, 5, 6, 0x1000024, 0);
    assert_ok(fxtwriter_write_event(writer, &event, 0, 0));
    assert_tail(0x20033, 5, 7, 0x2000024, 0);
    assert_ok(fxtwriter_prepare(writer, &prepared, RECORD(FXT_KIND_EVENT, .thread.tid = 8)));
    assert_ok(fxtwriter_emit(writer, &prepared, FXT_EVENT_INSTANT, 0, 0, NULL, 0));
    assert_tail(0x30033, 0, 8, 0x3000024, 0);
    finish_without_warning();
}

static void every_mix_of_widths_has_its_layout(void **state) {
    const struct fxtwriter_value least = {FXT_ARG_INT32, {INT32_MIN}};
    const struct fxtwriter_value most = {FXT_ARG_UINT32, {UINT32_MAX}};
    const struct fxtwriter_value wide = {FXT_ARG_KOID, {8}};
    const struct fxtwriter_value null = {FXT_ARG_NULL, {0}};
    const uint64_t least_word = 0x8000000000000011;
    const uint64_t most_word = 0xffffffff00000012;
    const uint8_t complete = FXT_EVENT_DURATION_COMPLETE;
    (void)state;
    assert_every_call_writes(complete, VALUES(least), WORDS(0x1140044, 9, least_word, 77));
    assert_every_call_writes(complete, VALUES(least, most),
                             WORDS(0x1240054, 9, least_word, most_word, 77));
    assert_every_call_writes(complete, VALUES(wide, most),
                             WORDS(0x1240064, 9, 0x28, 8, most_word, 77));
    assert_every_call_writes(complete, VALUES(most, wide),
                             WORDS(0x1240064, 9, most_word, 0x28, 8, 77));
    assert_every_call_writes(complete, VALUES(null, wide, least),
                             WORDS(0x1340074, 9, 0x10, 0x28, 8, least_word, 77));
}

static void a_remembered_argument_still_refuses_a_value_past_32_bits(void **state) {
    static const struct fxtwriter_value values[] = {{FXT_ARG_INT32, {INT32_MIN - 1LL}},
                                                    {FXT_ARG_INT32, {INT32_MAX + 1LL}},
                                                    {FXT_ARG_UINT32, {-1}},
                                                    {FXT_ARG_UINT32, {UINT32_MAX + 1LL}}};
    (void)state;
    start_trace(0);
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        const struct fxtwriter_value zero = {values[i].type, {0}};
        struct fxtwriter_argument argument = FXTWRITER_ARGUMENT(zero.type, "a");
        struct fxtwriter_event event = {FXT_EVENT_DURATION_COMPLETE, .arguments = &argument, 1};
        struct fxtwriter_prepared prepared;
        assert_ok(fxtwriter_write_event(writer, &event, 0, 0));
        assert_ok(fxtwriter_prepare(
            writer, &prepared, RECORD(FXT_KIND_EVENT, ARGUMENT(zero.type, .as.int_value = 5))));
        assert_ok(fxtwriter_emit(writer, &prepared, FXT_EVENT_INSTANT, 0, 0, &zero, 1));
        assert_tail(0x10U | zero.type);
        argument.as = values[i].as;
        assert_refuses(OUT_OF_RANGE, fxtwriter_write_event(writer, &event, 0, 0));
        assert_refuses(OUT_OF_RANGE,
                       fxtwriter_emit(writer, &prepared, FXT_EVENT_INSTANT, 0, 0, &values[i], 1));
    }
    finish_without_warning();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lengths_are_in_bytes_and_sizes_in_words),
        cmocka_unit_test(no_field_is_shifted_into_its_neighbour),
        cmocka_unit_test(provider_records_keep_their_fields_and_types_apart),
        cmocka_unit_test(a_counter_id_follows_the_arguments),
        cmocka_unit_test(an_argument_size_counts_its_header_and_inline_value),
        cmocka_unit_test(a_thread_is_defined_before_its_first_use),
        cmocka_unit_test(every_mix_of_widths_has_its_layout),
        cmocka_unit_test(a_remembered_argument_still_refuses_a_value_past_32_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
