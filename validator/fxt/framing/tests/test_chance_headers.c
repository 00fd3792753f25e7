/* Words at the edge of damage that read as a header, and whose size leads to true records. */
#include <stdlib.h>
#include <string.h>

#include "support/check.h"
#include "support/recoverer.h"

#define NOISE UINT64_C(0xfffefdfcfbfaf9f8)

/* The damaged trace, and what recovery must make of it. */
static struct trace *damaged;
static struct trace expected;
static uint64_t clock_ticks;

static void put_instants(size_t count) {
    for (size_t i = 0; i < count; i++) {
        clock_ticks += 100;
        put_event(damaged, FXT_EVENT_INSTANT, 1, clock_ticks, 0);
        put_event(&expected, FXT_EVENT_INSTANT, 1, clock_ticks, 0);
    }
}

static void start(void **state, const char *name, size_t number) {
    damaged = *state;
    restart_trace(damaged);
    restart_trace(&expected);
    label_trace(damaged, "%s %zu", name, number);
    clock_ticks = 5000000;
    put_instants(20);
}

static void put_noise(size_t words) {
    for (size_t i = 0; i < words; i++) {
        put_number(damaged, NOISE - i);
    }
}

static uint64_t words_from(uint64_t offset) {
    return (trace_end(damaged) - offset) / WORDS(1);
}

static uint64_t records_kept(const struct trace *trace) {
    uint8_t *bytes = trace_bytes(trace, false);
    struct recovered recovered =
        recover_and_verify(bytes, (size_t)trace_end(trace), (struct recovery_settings){0});
    free_recovered(&recovered);
    free(bytes);
    return recovered.records;
}

static void a_payload_that_ends_with_the_next_records_is_none(void **state) {
    static const struct {
        size_t noise_words;
        size_t records;
        uint64_t pause;
        bool is_blob;
    } payloads[] = {{2, 3, 0, false},
                    {2, 200, 0, false},
                    {2, 2, 0, true},
                    {0, 200, 0, true},
                    {2, 200, BIT(30), true}};
    for (size_t i = 0; i < 2 * COUNT_OF(payloads); i++) {
        bool has_size = i % 2;
        start(state, "payload", i);
        put_noise(has_size ? 4 : 0);
        uint64_t blob = put_word(damaged, ROLE_RECORD, FXT_RECORD_BLOB | BIT(16) | BIT(48), 0);
        put_noise(payloads[i / 2].noise_words);
        put_instants(payloads[i / 2].records);
        set_bits(damaged, blob, 32, 46, WORDS(words_from(blob) - 1));
        set_size(damaged, blob, has_size ? words_from(blob) : 0);
        clock_ticks += payloads[i / 2].pause;
        put_instants(20);
        assert_int_equal(records_kept(damaged) +
                             (payloads[i / 2].is_blob ? payloads[i / 2].records - 1 : 0),
                         records_kept(&expected));
    }
}

static void records_in_place_of_its_padding_show_that_a_blob_is_torn(void **state) {
    start(state, "torn blob", 0);
    uint64_t blob = put_word(damaged, ROLE_RECORD, FXT_RECORD_BLOB | BIT(16) | BIT(48), 0);
    put_noise(2);
    put_instants(50);
    set_bits(damaged, blob, 32, 46, WORDS(words_from(blob) - 1) - 7);
    set_size(damaged, blob, words_from(blob));
    put_instants(20);
    expect_recovered_as(damaged, &expected);
}

static void a_nameless_event_gets_its_size_only_if_its_time_is_near(void **state) {
    for (size_t is_near = 0; is_near <= 1; is_near++) {
        start(state, "near", is_near);
        struct fxt_record record =
            event_record(FXT_EVENT_COUNTER, 1, is_near ? BIT(35) : BIT(40), 7);
        record.thread = inline_thread(1);
        record.name = record.category = indexed_string(0);
        set_size(damaged, put_record(damaged, &record), 0x7fe);
        put_instants(20);
        assert_int_equal(records_kept(damaged), records_kept(&expected) + is_near);
    }
}

static void a_time_after_a_torn_record_is_no_header(void **state) {
    start(state, "torn", 0);
    uint64_t torn = put_event(damaged, FXT_EVENT_INSTANT, 1, 0, 0);
    remove_words(damaged, torn + WORDS(1), 1);
    /* The next time reads as an unassigned type of three words, which covers one event. */
    clock_ticks = 0x4d003b - 100;
    put_instants(20);
    expect_recovered_as(damaged, &expected);
}

static void a_last_word_and_zeros_are_no_event(void **state) {
    start(state, "zeros", 0);
    uint64_t header = word_at(damaged, trace_end(damaged) - WORDS(2))->value;
    put_event(damaged, FXT_EVENT_ASYNC_BEGIN, 1, clock_ticks, header);
    put_event(&expected, FXT_EVENT_ASYNC_BEGIN, 1, clock_ticks, header);
    put_number(damaged, 0);
    expect_recovered_as(damaged, &expected);
}

static void records_under_false_padding_are_not_stale(void **state) {
    start(state, "padding", 0);
    uint64_t padding = put_word(damaged, ROLE_RECORD, 0, 0);
    put_instants(100);
    clock_ticks += BIT(30);
    put_instants(20);
    set_size(damaged, padding, words_from(padding));
    put_instants(20);
    expect_recovered_as(damaged, &expected);
}

static void a_broken_record_does_not_swallow_the_magic_in_its_fields(void **state) {
    for (size_t has_time = 0; has_time <= 1; has_time++) {
        start(state, "time", has_time);
        if (has_time) {
            /* An instant. The magic, the provider and its rate read as a text with bad padding. */
            put_word(damaged, ROLE_RECORD, UINT64_C(0x0001000101100084), 0);
            put_number(damaged, clock_ticks + 100);
            put_number(damaged, UINT64_C(0x802300010066));
        } else {
            /* A flow begin. What follows reads as its inline thread, its texts and 4 arguments. */
            put_word(damaged, ROLE_RECORD, UINT64_C(0x800a800a00480154), 0);
        }
        struct trace *traces[] = {damaged, &expected};
        for (size_t i = 0; i < COUNT_OF(traces); i++) {
            put_magic(traces[i]);
            put_whole_provider(traces[i], PROVIDER, GIGAHERTZ);
        }
        put_instants(20);
        expect_recovered_as(damaged, &expected);
    }
}

static void a_table_of_three_types_is_other_data_if_one_is_assigned(void **state) {
    static const uint64_t types[][3] = {{11, 12, 13}, {3, 11, 11}, {3, 11, 12}};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        start(state, "types", i);
        for (size_t record = 0; record < 3; record++) {
            put_number(damaged, 0x100 | types[i][record]);
            for (uint64_t word = 1; word < 0x10; word++) {
                put_number(damaged, 0x10f + 0x10 * word);
            }
        }
        put_instants(20);
        assert_int_equal(records_kept(damaged), records_kept(&expected) + (i == 2 ? 0 : 3));
    }
}

static void an_argument_and_a_number_that_covers_a_record_are_other_data(void **state) {
    for (size_t has_argument = 0; has_argument <= 1; has_argument++) {
        start(state, "argument", has_argument);
        /* A double, which reads as a blob without a payload. */
        if (has_argument) {
            put_number(damaged, BIT(16) | 0x25);
            put_noise(1);
        }
        put_number(damaged, 0x5b);
        put_instants(22);
        assert_int_equal(records_kept(damaged), records_kept(&expected) - !has_argument);
    }
}

static void a_new_type_is_followed_through_a_long_table(void **state) {
    for (size_t entries = 1024; entries <= 1025; entries++) {
        start(state, "entries", entries);
        for (size_t i = 0; i < entries; i++) {
            put_number(damaged, BIT(59) | 0x2b);
            put_noise(1);
        }
        put_noise(4);
        put_instants(20);
        assert_int_equal(records_kept(damaged) > records_kept(&expected), entries > 1024);
    }
}

static void three_pairs_of_numbers_before_a_cut_are_other_data(void **state) {
    for (size_t count = 2; count <= 3; count++) {
        start(state, "pairs", count);
        for (uint64_t record = 0; record < count; record++) {
            put_number(damaged, (record + 1) << 32 | 0x2b);
            put_noise(1);
        }
        put_number(damaged, BIT(32) | 0x4b);
        assert_int_equal(records_kept(damaged), records_kept(&expected) + (count == 2 ? 2 : 0));
    }
}

static void a_backtrace_gets_no_size_that_reaches_over_records(void **state) {
    for (size_t noise_words = 0; noise_words <= 1; noise_words++) {
        start(state, "noise after the time", noise_words);
        /* By its content it is on a defined thread, and its frames end with 20 records. */
        put_number(damaged, (40 + noise_words) << 28 | BIT(20) | 2 * BIT(16) | 0x1a);
        put_noise(1 + noise_words);
        put_instants(40);
        expect_recovered_as(damaged, &expected);
    }
}

static void two_tables_with_the_type_of_padding_are_other_data(void **state) {
    static const struct {
        uint64_t header;
        size_t count;
        uint64_t step;
        bool is_kept;
    } tables[] = {{0x100, 2, 0x10, false},
                  {BIT(32) | 0x100, 2, 0x10, false},
                  {0x100, 1, 0x10, true},
                  {0x100, 2, 0, true},
                  {0x100, 2, 1, true},
                  {0x10b, 2, 0x10, true},
                  {9 * BIT(16) | 0x100, 2, 0x10, true}};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        start(state, "tables", i);
        for (size_t record = 0; record < tables[i].count; record++) {
            put_number(damaged, tables[i].header);
            for (uint64_t word = 1; word < 0x10; word++) {
                put_number(damaged, (0x100 + word * tables[i].step) * 0x100010001);
            }
        }
        put_instants(20);
        assert_int_equal(records_kept(damaged),
                         records_kept(&expected) + (tables[i].is_kept ? tables[i].count : 0));
    }
}

static void a_string_argument_with_its_text_is_no_userspace_object(void **state) {
    start(state, "string argument", 0);
    /* A pointer reads as a kernel object. The string has defined references and one reserved bit.
     */
    put_number(damaged, 0x9e * BIT(16) | 0x27);
    put_noise(1);
    put_number(damaged, UINT64_C(0x8001) << 32 | BIT(24) | BIT(16) | 0x26);
    put_number(damaged, 'x');
    put_instants(20);
    expect_recovered_as(damaged, &expected);
}

static void a_table_is_judged_by_its_first_8_words(void **state) {
    for (size_t different = 1; different <= 10; different++) {
        start(state, "the one different word", different);
        for (size_t record = 0; record < 2; record++) {
            put_number(damaged, 0x100);
            for (size_t word = 1; word < 0x10; word++) {
                put_number(damaged, (word == different ? 0x110 : 0x120) * UINT64_C(0x100010001));
            }
        }
        put_instants(20);
        assert_int_equal(records_kept(damaged), records_kept(&expected) + (different > 8 ? 2 : 0));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TRACE_TEST(a_payload_that_ends_with_the_next_records_is_none),
        TRACE_TEST(records_in_place_of_its_padding_show_that_a_blob_is_torn),
        TRACE_TEST(a_nameless_event_gets_its_size_only_if_its_time_is_near),
        TRACE_TEST(a_time_after_a_torn_record_is_no_header),
        TRACE_TEST(a_last_word_and_zeros_are_no_event),
        TRACE_TEST(records_under_false_padding_are_not_stale),
        TRACE_TEST(a_broken_record_does_not_swallow_the_magic_in_its_fields),
        TRACE_TEST(a_table_of_three_types_is_other_data_if_one_is_assigned),
        TRACE_TEST(an_argument_and_a_number_that_covers_a_record_are_other_data),
        TRACE_TEST(a_new_type_is_followed_through_a_long_table),
        TRACE_TEST(three_pairs_of_numbers_before_a_cut_are_other_data),
        TRACE_TEST(a_backtrace_gets_no_size_that_reaches_over_records),
        TRACE_TEST(two_tables_with_the_type_of_padding_are_other_data),
        TRACE_TEST(a_string_argument_with_its_text_is_no_userspace_object),
        TRACE_TEST(a_table_is_judged_by_its_first_8_words),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    free_trace(&expected);
    return failures;
}
