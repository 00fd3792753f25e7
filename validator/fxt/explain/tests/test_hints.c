/* Mistakes that real writers make get a hint that names them. */
#include <string.h>

#include "support/check.h"

/* Some finding on the record has a hint with these words in it. */
static void expect_hint_as_is(struct trace *trace, uint64_t record, const char *words) {
    label_trace(trace, "a hint with \"%s\" in %d", words, (int)record);
    struct outcome outcome = run_trace(trace, (struct settings){0});
    bool hinted = false;
    for (size_t i = 0; i < outcome.count; i++) {
        const char *hint = strstr(outcome.findings[i].text, "| hint: ");
        const char *word = hint ? strstr(hint, "| word: ") : NULL;
        const char *match = hint ? strstr(hint, words) : NULL;
        hinted |= outcome.findings[i].record == record && match && (!word || match < word);
    }
    CHECK(&outcome, hinted);
    free_outcome(&outcome);
    restart_trace(trace);
}

/* The same, with more records after it. */
static void expect_hint(struct trace *trace, uint64_t record, const char *words) {
    put_section(trace, PROVIDER);
    put_filler(trace, 40);
    expect_hint_as_is(trace, record, words);
}

static uint64_t put_instant_with(struct trace *trace, struct fxt_argument argument) {
    return put_with_argument(trace, event_record(FXT_EVENT_INSTANT, 1, 100, 0), argument);
}

static void a_length_in_words(void **state) {
    uint64_t provider = put_provider(*state, 2);
    set_bits(*state, provider, 52, 59, 1);
    expect_hint(*state, provider, "words");

    uint64_t string = put_string(*state, 9, "twenty letters long.");
    set_bits(*state, string, 32, 46, 3);
    expect_hint(*state, string, "words");
}

static void an_argument_size_in_bytes(void **state) {
    uint64_t event = put_instant_with(*state, (struct fxt_argument){.type = FXT_ARG_UINT64});
    set_size(*state, event + 16, 16);
    expect_hint(*state, event, "bytes");
}

static void a_record_size_in_bytes(void **state) {
    uint64_t string = put_string(*state, 9, "twenty letters long.");
    set_size(*state, string, 32);
    expect_hint(*state, string, "bytes");
}

static void a_size_in_bytes_that_leads_to_a_record(void **state) {
    uint64_t event = put_event(*state, FXT_EVENT_INSTANT, 1, 100, 0);
    for (int i = 0; i < 7; i++) {
        put_event(*state, FXT_EVENT_INSTANT, 1, 100, 0);
    }
    set_size(*state, event, 16);
    expect_hint(*state, event, "read as bytes");
}

static void a_terminator_after_a_full_word(void **state) {
    uint64_t string = put_string(*state, 9, "8 letter");
    put_number(*state, 0);
    set_size(*state, string, 3);
    expect_hint(*state, string, "no terminator");

    struct fxt_argument argument = {FXT_ARG_NULL, .name = inline_string("8 letter")};
    uint64_t event = put_instant_with(*state, argument);
    put_number(*state, 0);
    set_size(*state, event, 5);
    set_size(*state, event + 16, 3);
    expect_hint(*state, event, "no terminator");
}

static void an_end_time_never_written(void **state) {
    uint64_t event = put_event(*state, FXT_EVENT_INSTANT, 1, 100, 0);
    set_bits(*state, event, 16, 19, FXT_EVENT_DURATION_COMPLETE);
    expect_hint(*state, event, "never written");
}

static void a_weight_of_another_type(void **state) {
    struct fxt_argument weight = {FXT_ARG_UINT32, .name = inline_string("weight")};
    struct fxt_record wakeup = {.kind = FXT_KIND_THREAD_WAKEUP};
    expect_hint(*state, put_with_argument(*state, wakeup, weight), "no other type");
}

static void other_output_in_the_file(void **state) {
    uint64_t event = put_event(*state, FXT_EVENT_INSTANT, 1, 100, 0);
    put_byte_run(*state, ROLE_TEXT, "Wrote the trace to a file in 2s\n", 32);
    expect_hint_as_is(*state, event, "other output");
}

static void a_bool_shifted_into_the_name(void **state) {
    uint64_t event =
        put_instant_with(*state, (struct fxt_argument){FXT_ARG_BOOL, .name = inline_string("ok")});
    word_at(*state, event + 16)->value |= BIT(16);
    expect_hint(*state, event, "bool");
}

static void a_blob_size_8_bits_low(void **state) {
    struct fxt_record blob = blob_record(FXT_KIND_BLOB, "twenty letters long.", 20);
    uint64_t record = put_record(*state, &blob);
    set_bits(*state, record, 24, 46, 20);
    expect_hint(*state, record, "8 bits");
}

static void provider_id_and_name_length_swapped(void **state) {
    uint64_t provider = put_provider(*state, 5);
    set_bits(*state, provider, 52, 59, 2);
    expect_hint(*state, provider, "swap");

    provider = put_provider(*state, 5);
    set_bits(*state, provider, 52, 59, 42);
    expect_hint(*state, provider, "swap");
}

static void a_provider_event_with_the_sections_type(void **state) {
    uint64_t event = put_provider_event(*state, PROVIDER, 1);
    set_bits(*state, event, 16, 19, 2);
    expect_hint(*state, event, "provider event");
}

static void a_counter_id_before_the_arguments(void **state) {
    static const uint64_t ids[] = {0, 1, 7, 0x5555deadbee0};
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        uint64_t counter = put_event(*state, FXT_EVENT_COUNTER, 1, 100, ids[i]);
        set_bits(*state, counter, 20, 23, 1);
        put_extra_word(*state, counter, 0x30023);
        put_extra_word(*state, counter, 4242);
        expect_hint(*state, counter, "id comes first");
    }
}

static void an_argument_size_without_its_header(void **state) {
    static const uint8_t types[] = {FXT_ARG_INT32, FXT_ARG_UINT64};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        uint64_t event = put_instant_with(*state, (struct fxt_argument){.type = types[i]});
        set_size(*state, event + 16, i);
        expect_hint(*state, event, "header");
    }
}

static void an_argument_size_without_its_inline_value(void **state) {
    uint64_t event = put_instant_with(
        *state, (struct fxt_argument){FXT_ARG_STRING, .as.string = inline_string("thirteen long")});
    set_size(*state, event + 16, 1);
    expect_hint(*state, event, "value");
}

static void thread_records_never_written(void **state) {
    put_provider(*state, 2);
    put_string(*state, 1, "one");
    put_string(*state, 2, "two");
    expect_hint(*state, put_event(*state, FXT_EVENT_INSTANT, 9, 100, 0), "thread record");
}

static void one_table_for_several_providers(void **state) {
    put_string(*state, 9, "shared");
    put_whole_provider(*state, 2, GIGAHERTZ);
    expect_hint(*state, put_named_instant(*state, indexed_string(9)), "provider 1");

    put_thread(*state, 9, inline_thread(9));
    put_whole_provider(*state, 2, GIGAHERTZ);
    expect_hint(*state, put_event(*state, FXT_EVENT_INSTANT, 9, 100, 0), "provider 1");
}

static void an_index_from_an_earlier_trace(void **state) {
    expect_hint(*state, put_named_instant(*state, indexed_string(9)), "earlier trace");
}

static void sixteen_arguments(void **state) {
    struct fxt_argument arguments[16];
    for (size_t i = 0; i < COUNT_OF(arguments); i++) {
        arguments[i] = (struct fxt_argument){FXT_ARG_INT32, .name = indexed_string(3)};
    }
    struct fxt_record event = event_record(FXT_EVENT_INSTANT, 1, 100, 0);
    event.arguments = arguments;
    event.argument_count = COUNT_OF(arguments);
    expect_hint(*state, put_record(*state, &event), "16");
}

static void the_256th_thread_and_the_32768th_string(void **state) {
    for (unsigned index = 1; index < 256; index++) {
        put_thread(*state, (uint8_t)index, inline_thread((uint8_t)index));
    }
    uint64_t thread = put_thread(*state, 0, inline_thread(0));
    word_at(*state, thread)->value |= BIT(24);
    expect_hint(*state, thread, "255");

    put_string(*state, 0x7fff, "the last");
    uint64_t string = put_string(*state, 0, "one more");
    word_at(*state, string)->value |= BIT(31);
    expect_hint(*state, string, "32767");
}

static void a_size_that_overflowed(void **state) {
    static char text[40000];
    memset(text, 'x', sizeof text);
    struct fxt_record blob = blob_record(FXT_KIND_BLOB, text, sizeof text);
    expect_hint(*state, put_record(*state, &blob), "overflow");

    struct fxt_record event = event_record(FXT_EVENT_INSTANT, 1, 100, 0);
    event.category = event.name = inline_text(text, 20000);
    expect_hint(*state, put_record(*state, &event), "overflow");
}

static void a_string_cut_inside_a_character(void **state) {
    expect_hint(*state, put_string(*state, 9, "price in \xe2\x82"), "cut");
}

static void a_process_given_as_an_integer(void **state) {
    struct fxt_record thread = {FXT_KIND_KERNEL_OBJECT, .as.kernel_object = {7101, 2}};
    struct fxt_argument process = {FXT_ARG_UINT64, .name = inline_string("process")};
    expect_hint(*state, put_with_argument(*state, thread, process), "koid");
}

static void an_end_from_another_clock(void **state) {
    const uint64_t wall_clock = UINT64_C(1700000000000000000);
    expect_hint(*state, put_event(*state, FXT_EVENT_DURATION_COMPLETE, 1, wall_clock, 52000000000),
                "clock");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TRACE_TEST(a_length_in_words),
        TRACE_TEST(an_argument_size_in_bytes),
        TRACE_TEST(a_record_size_in_bytes),
        TRACE_TEST(a_size_in_bytes_that_leads_to_a_record),
        TRACE_TEST(a_terminator_after_a_full_word),
        TRACE_TEST(an_end_time_never_written),
        TRACE_TEST(a_weight_of_another_type),
        TRACE_TEST(other_output_in_the_file),
        TRACE_TEST(a_bool_shifted_into_the_name),
        TRACE_TEST(a_blob_size_8_bits_low),
        TRACE_TEST(provider_id_and_name_length_swapped),
        TRACE_TEST(a_provider_event_with_the_sections_type),
        TRACE_TEST(a_counter_id_before_the_arguments),
        TRACE_TEST(an_argument_size_without_its_header),
        TRACE_TEST(an_argument_size_without_its_inline_value),
        TRACE_TEST(thread_records_never_written),
        TRACE_TEST(one_table_for_several_providers),
        TRACE_TEST(an_index_from_an_earlier_trace),
        TRACE_TEST(sixteen_arguments),
        TRACE_TEST(the_256th_thread_and_the_32768th_string),
        TRACE_TEST(a_size_that_overflowed),
        TRACE_TEST(a_string_cut_inside_a_character),
        TRACE_TEST(a_process_given_as_an_integer),
        TRACE_TEST(an_end_from_another_clock),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
