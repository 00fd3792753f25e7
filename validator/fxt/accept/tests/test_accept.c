/* The accept path's own edges: text, forms, how far it reads, what it remembers, a second pass. */
#include <stdlib.h>
#include <string.h>

#include "fxt/accept/accept.h"
#include "fxt/accept/hand_on.h"
#include "fxt/state.h"
#include "support/check.h"

static void expect_paths_agree(const struct trace *trace, bool faulty) {
    struct outcome fast = run_trace(trace, (struct settings){.keep_records = true});
    struct outcome slow =
        run_trace(trace, (struct settings){.keep_records = true, .reference_only = true});
    expect_same_records(&fast, &slow);
    CHECK(&fast, (fast.count != 0) == faulty);
    free_outcome(&fast);
    free_outcome(&slow);
}

static void every_byte_of_text_and_padding_counts(void **state) {
    struct trace *trace = *state;
    char text[80];
    memset(text, 0x7f, sizeof text);
    for (size_t length = 1; length <= 66; length += length < 34 || length > 62 ? 1 : 29) {
        restart_trace(trace);
        put_filler(trace, 1);
        uint64_t name = put_named_instant(trace, inline_text(text, length)) + WORDS(2);
        expect_paths_agree(trace, false);
        for (size_t at = 0; at < (length + 7) / 8 * 8; at++) {
            struct word *word = word_at(trace, name + at / 8 * 8);
            /* Text becomes NUL or 0xff, and padding 1 or 0x80. */
            uint64_t change = (at + length) % 2 ? 0x80 : at < length ? 0x7f : 1;
            label_trace(trace, "length %zu, byte %zu", length, at);
            word->value ^= change << at % 8 * 8;
            expect_paths_agree(trace, true);
            word->value ^= change << at % 8 * 8;
        }
    }
}

static void text_past_ascii_is_checked_wherever_it_starts(void **state) {
    struct trace *trace = *state;
    const char *endings[] = {"\xe2\x82\xac", "\xe2\x82", "\xe2\x82\xac\xff"};
    char text[80];
    for (size_t start = 0; start < 70; start++) {
        for (size_t i = 0; i < COUNT_OF(endings); i++) {
            memset(text, 'a', start);
            memcpy(text + start, endings[i], strlen(endings[i]) + 1);
            restart_trace(trace);
            label_trace(trace, "ending %zu at byte %zu", i, start);
            put_filler(trace, 1);
            put_with_argument(trace, event_record(FXT_EVENT_INSTANT, 1, 100, 0),
                              (struct fxt_argument){FXT_ARG_NULL, .name = inline_string(text)});
            expect_paths_agree(trace, i != 0);
        }
    }
}

static void each_argument_of_each_form_counts(void **state) {
    struct trace *trace = *state;
    struct fxt_argument arguments[FXT_MAX_ARGUMENTS];
    for (size_t i = 0; i < FXT_MAX_ARGUMENTS; i++) {
        arguments[i] = (struct fxt_argument){FXT_ARG_INT64, .name = indexed_string(1)};
    }
    for (unsigned type = 0; type <= FXT_EVENT_FLOW_END; type++) {
        for (unsigned count = 1; count <= FXT_MAX_ARGUMENTS; count++) {
            struct fxt_record event = event_record((uint8_t)type, 1, 100, 200);
            event.arguments = arguments;
            event.argument_count = (uint8_t)count;
            restart_trace(trace);
            put_filler(trace, 1);
            uint64_t offset = put_record(trace, &event);
            for (unsigned bad = 0; bad < count; bad++) {
                word_at(trace, offset + WORDS(2 + 2 * bad))->value ^= BIT(63);
                label_trace(trace, "type %u, argument %u of %u", type, bad, count);
                struct outcome outcome = run_trace(trace, (struct settings){.no_timeline = true});
                CHECK(&outcome,
                      outcome.count == 1 && finding_of(&outcome, "reserved-bits", offset));
                free_outcome(&outcome);
                word_at(trace, offset + WORDS(2 + 2 * bad))->value ^= BIT(63);
            }
        }
    }
}

/* The runner's buffers end with their bytes, so a sanitizer sees a read past the slack. */
static void content_beyond_an_event_s_size_is_not_followed_out_of_the_input(void **state) {
    struct trace *trace = *state;
    struct fxt_string longest = inline_string("thirty-two bytes of plain ASCII.");
    struct fxt_argument arguments[6];
    struct fxt_record event = event_record(FXT_EVENT_INSTANT, 1, 100, 0);
    for (size_t i = 0; i < COUNT_OF(arguments); i++) {
        arguments[i] = (struct fxt_argument){FXT_ARG_STRING, longest, .as.string = longest};
    }
    event.thread = inline_thread(1);
    event.category = longest;
    event.name = longest;
    event.arguments = arguments;
    for (event.argument_count = 4; event.argument_count <= COUNT_OF(arguments);
         event.argument_count++) {
        restart_trace(trace);
        for (size_t i = 0; i <= FXL_ACCEPT_TAIL / WORDS(2) + 1; i++) {
            put_event(trace, FXT_EVENT_INSTANT, 1, 100, 0);
        }
        uint64_t offset = put_record(trace, &event);
        set_size(trace, offset, 0);
        for (; trace_end(trace) > offset; trace->count--) {
            expect_paths_agree(trace, true);
        }
    }
}

static void use_string(struct trace *trace, uint16_t index, uint64_t *first) {
    struct fxt_record event = event_record(FXT_EVENT_INSTANT, 1, 100, 0);
    put_filler(trace, 1);
    event.name = (struct fxt_string){.text = "", .ref = index};
    *first = put_record(trace, &event);
}

static void a_known_string_stays_with_its_provider(void **state) {
    struct trace *trace = *state;
    uint64_t use = 0;
    put_string(trace, 0x7fff, "the last");
    use_string(trace, 0x7fff, &use);
    put_whole_provider(trace, 2, GIGAHERTZ);
    use_string(trace, 0x7fff, &use);
    EXPECT(trace, {"undefined-string", use});
}

static void more_known_strings_than_are_listed_stay_with_their_provider(void **state) {
    struct trace *trace = *state;
    const uint16_t lowest = FXT_MAX_STRING_INDEX - FXL_LISTED_REFERENCES;
    uint64_t uses[2] = {0};
    for (uint16_t index = FXT_MAX_STRING_INDEX; index >= lowest; index--) {
        put_string(trace, index, "one of many");
        use_string(trace, index, &uses[0]);
    }
    put_whole_provider(trace, 2, GIGAHERTZ);
    use_string(trace, FXT_MAX_STRING_INDEX, &uses[0]);
    use_string(trace, lowest, &uses[1]);
    EXPECT(trace, {"undefined-string", uses[0]}, {"undefined-string", uses[1]});
}

static void a_known_string_goes_with_the_tables(void **state) {
    struct trace *trace = *state;
    uint64_t use = 0;
    put_string(trace, 77, "short-lived");
    use_string(trace, 77, &use);
    uint64_t again = trace_end(trace);
    put_whole_provider(trace, PROVIDER, GIGAHERTZ);
    use_string(trace, 77, &use);
    EXPECT(trace, {"redeclared-provider", again}, {"undefined-string", use});
}

static void a_known_string_can_become_the_name_of_a_drop_report(void **state) {
    struct trace *trace = *state;
    struct fxt_record report = event_record(FXT_EVENT_DURATION_COMPLETE, 1, 100, 100);
    report.category = inline_string("kernel:meta");
    report.name = indexed_string(2);
    put_filler(trace, 1);
    put_record(trace, &report);
    put_string(trace, 2, "drop_stats");
    uint64_t reported = put_record(trace, &report);
    EXPECT(trace, {"buffer-full", reported});
}

static void a_counter_s_number_may_come_last(void **state) {
    struct trace *trace = *state;
    struct fxt_argument arguments[] = {
        {FXT_ARG_POINTER, inline_string("first"), .as.uint_value = 1},
        {FXT_ARG_INT32, .name = indexed_string(3)}};
    struct fxt_record counter = event_record(FXT_EVENT_COUNTER, 1, 100, FXT_ARG_INT32);
    counter.name = inline_string("\1\1\1\1\1\1\1\1\1");
    counter.arguments = arguments;
    counter.argument_count = 2;
    put_filler(trace, 1);
    put_record(trace, &counter);
    counter.argument_count = 1;
    uint64_t without = put_record(trace, &counter);
    EXPECT(trace, {"counter-without-value", without});
}

static void a_record_keeps_nothing_of_the_one_before(void **state) {
    struct trace *trace = *state;
    const struct fxt_argument arguments[] = {
        {FXT_ARG_STRING, inline_string("key"), .as.string = inline_string("text")},
        {FXT_ARG_BOOL, inline_string(""), .as.bool_value = true},
        {FXT_ARG_BLOB, indexed_string(3), .as.blob = {(const uint8_t *)"abc", 3}},
        {FXT_ARG_NULL, .name = inline_string("nothing")},
        {FXT_ARG_INT32, inline_string("negative"), .as.int_value = -1},
        {FXT_ARG_UINT32, indexed_string(3), .as.uint_value = UINT32_MAX},
        {FXT_ARG_BLOB, .name = indexed_string(3)},
        {FXT_ARG_STRING, indexed_string(3), .as.string = inline_string("")},
    };
    put_filler(trace, 1);
    for (size_t i = 0; i < COUNT_OF(arguments); i++) {
        put_with_argument(trace,
                          event_record(FXT_EVENT_DURATION_COMPLETE, (uint8_t)(i % 2), 100, 100),
                          arguments[i]);
        put_event(trace, FXT_EVENT_ASYNC_BEGIN, 1, 100, 7);
        uint64_t scoped = put_event(trace, FXT_EVENT_INSTANT, 1, 100, 0);
        word_at(trace, scoped)->value += BIT(4);
        put_number(trace, i % 3);
        put_event(trace, FXT_EVENT_ASYNC_END, 1, 100, 7);
    }
    expect_paths_agree(trace, false);
}

static void a_long_run_is_handed_on_whole(void **state) {
    struct trace *trace = *state;
    while (trace_end(trace) < (uint64_t)2 * FXL_HAND_ON_BYTES + FXL_ACCEPT_TAIL) {
        put_named_instant(trace, inline_string("longer than two words"));
    }
    expect_paths_agree(trace, false);
}

static void put_unsorted(struct trace *trace) {
    for (uint64_t time = 200; time < 260; time += 10) {
        put_event(trace, FXT_EVENT_DURATION_BEGIN, 1, time, 0);
        put_event(trace, FXT_EVENT_FLOW_BEGIN, 1, time + 1, 7);
        put_event(trace, FXT_EVENT_FLOW_END, 1, time + 2, 7);
        put_event(trace, FXT_EVENT_DURATION_END, 1, time + 3, 0);
    }
    put_event(trace, FXT_EVENT_DURATION_COMPLETE, 1, 100, 300);
}

/* The second pass may take an event on trust only if the first had no fault to find. */
static void a_second_pass_reads_a_faulty_event_as_the_first_did(void **state) {
    struct trace *trace = *state;
    put_unsorted(trace);
    uint64_t backwards = put_event(trace, FXT_EVENT_DURATION_COMPLETE, 1, 400, 350);
    put_event(trace, FXT_EVENT_ASYNC_BEGIN, 1, 500, 9);
    uint64_t longer = put_event(trace, FXT_EVENT_ASYNC_END, 1, 600, 9);
    word_at(trace, longer)->value += BIT(4);
    put_number(trace, 10);
    EXPECT(trace, {"negative-duration", backwards}, {"trailing-words", longer});
}

static void an_input_that_changes_between_the_passes_is_survived(void **state) {
    struct trace *trace = *state;
    size_t first = trace->count;
    put_unsorted(trace);
    size_t length = trace->count * 8;
    uint8_t *bytes = trace_bytes(trace, false);
    for (size_t bit = (trace->count - 13) * 64; bit < trace->count * 64; bit++) {
        assert_true(bit > first * 64);
        struct fxtlint_parser *parser = with_prelude(fxtlint_parser_new(NULL, NULL), 0);
        assert_int_equal(fxtlint_parser_push(parser, bytes, length), FXTLINT_OK);
        assert_int_equal(fxtlint_parser_finish(parser, FXTLINT_END_OF_INPUT, NULL), FXTLINT_AGAIN);
        bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
        assert_int_equal(fxtlint_parser_push(parser, bytes, length), FXTLINT_OK);
        assert_int_equal(fxtlint_parser_finish(parser, FXTLINT_END_OF_INPUT, NULL), FXTLINT_OK);
        bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
        fxtlint_parser_free(parser);
    }
    free(bytes);
}

/* No finding shows a clean event that is left to the reference parser. */
static void expect_accepted_from(const struct trace *trace, uint64_t start, uint64_t last,
                                 uint64_t records) {
    for (int big_endian = 0; big_endian < 2; big_endian++) {
        uint8_t *bytes = trace_bytes(trace, big_endian);
        struct fxtlint_parser *parser = with_prelude(fxtlint_parser_new(NULL, NULL), 0);
        assert_int_equal(fxtlint_parser_push(parser, bytes, (size_t)start), FXTLINT_OK);
        struct fxl_accept_input input = {bytes + start, (size_t)(trace_end(trace) - start), start,
                                         big_endian, false};
        struct fxl_accepted accepted =
            fxl_accept(parser->acceptor, &parser->checker.timeline, &input);
        assert_int_equal(accepted.records, records);
        assert_int_equal(accepted.bytes, input.length);
        assert_int_equal(accepted.last, last - start);
        fxtlint_parser_free(parser);
        free(bytes);
    }
}

static void every_clean_event_is_accepted(void **state) {
    static char text[FXT_MAX_STRING_BYTES];
    struct trace *trace = *state;
    struct fxt_argument arguments[FXT_MAX_ARGUMENTS];
    uint64_t records = 0;
    memset(text, 'a', sizeof text);
    put_filler(trace, 20);
    uint64_t start = trace_end(trace);
    for (unsigned form = 0; form < 3 * 11 * 16; form++, records++) {
        struct fxt_record event =
            event_record((uint8_t)(form % 11), (uint8_t)(form % 3), form % 2 ? INT64_MAX : 100,
                         form % 2 ? INT64_MAX : 100);
        event.name = form % 5 ? inline_text(text, form % 70) : inline_string("gr\xc3\xbc\xc3\x9f");
        event.arguments = arguments;
        event.argument_count = form % 16 ? form % 16 : event.as.event.type == FXT_EVENT_COUNTER;
        for (unsigned i = 0; i < event.argument_count; i++) {
            bool is_last = i + 1 == event.argument_count;
            arguments[i] = (struct fxt_argument){
                (uint8_t)(is_last && event.as.event.type == FXT_EVENT_COUNTER
                              ? FXT_ARG_INT32
                              : (form / 11 + i) % 11),
                .name = i % 2 ? indexed_string(3) : inline_text(text, (form + i) % 35)};
            if (arguments[i].type == FXT_ARG_STRING) {
                arguments[i].as.string = inline_text(text, form % 41);
            } else if (arguments[i].type == FXT_ARG_BLOB) {
                arguments[i].as.blob = (struct fxt_bytes){(const uint8_t *)text, form % 19};
            }
        }
        put_record(trace, &event);
    }
    for (uint64_t scope = 0; scope <= FXT_MAX_INSTANT_SCOPE; scope++, records++) {
        put_extra_word(trace, put_event(trace, FXT_EVENT_INSTANT, 1, 100, 0), scope);
    }
    put_named_instant(trace, inline_text(text, sizeof text));
    put_filler(trace, 60);
    uint64_t last = record_around(trace, trace_end(trace) - 1);
    expect_accepted_from(trace, start, last, records + 61);
}

static void bare_durations_are_accepted_up_to_the_last(void **state) {
    struct trace *trace = *state;
    put_filler(trace, 20);
    uint64_t start = trace_end(trace);
    for (uint64_t count = 1; count <= 100; count++) {
        uint8_t type = count % 4 < 2 ? FXT_EVENT_DURATION_BEGIN : FXT_EVENT_DURATION_END;
        expect_accepted_from(trace, start, put_event(trace, type, 1, count / 2, 0), count);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TRACE_TEST(every_byte_of_text_and_padding_counts),
        TRACE_TEST(text_past_ascii_is_checked_wherever_it_starts),
        TRACE_TEST(each_argument_of_each_form_counts),
        TRACE_TEST(content_beyond_an_event_s_size_is_not_followed_out_of_the_input),
        TRACE_TEST(a_known_string_stays_with_its_provider),
        TRACE_TEST(more_known_strings_than_are_listed_stay_with_their_provider),
        TRACE_TEST(a_known_string_goes_with_the_tables),
        TRACE_TEST(a_known_string_can_become_the_name_of_a_drop_report),
        TRACE_TEST(a_counter_s_number_may_come_last),
        TRACE_TEST(a_record_keeps_nothing_of_the_one_before),
        TRACE_TEST(a_long_run_is_handed_on_whole),
        TRACE_TEST(a_second_pass_reads_a_faulty_event_as_the_first_did),
        TRACE_TEST(an_input_that_changes_between_the_passes_is_survived),
        TRACE_TEST(every_clean_event_is_accepted),
        TRACE_TEST(bare_durations_are_accepted_up_to_the_last),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
