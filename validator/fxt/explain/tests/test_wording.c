/* The words of findings that the pinned traces cannot show, or that must hold for every kind. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/text.h"
#include "support/check.h"
#include "support/specimens.h"

#define LAST_TICK UINT64_C(9223372036854775807)

/* Returns the offset of the faulty word. */
static uint64_t expect_words(const struct trace *trace, const char *rule, uint64_t record,
                             const char *words) {
    struct outcome outcome = run_trace(trace, (struct settings){0});
    const struct kept_finding *finding = finding_of(&outcome, rule, record);
    check_that(&outcome, finding && strstr(finding->text, words), words, __FILE__, __LINE__);
    uint64_t offset = finding ? finding->offset : 0;
    free_outcome(&outcome);
    return offset;
}

static void expect_overflow(const struct trace *trace, uint64_t record, const char *what,
                            uint64_t ticks) {
    char words[120];
    (void)snprintf(words, sizeof words,
                   ": the %s is past 2^63 ns, at 1000000000 ticks per second |", what);
    uint64_t offset = expect_words(trace, "time-overflow", record, words);
    assert_int_equal(word_at(trace, offset)->value, ticks);
    (void)snprintf(words, sizeof words,
                   "| expected: at most %" PRIu64 " ticks | found: %" PRIu64 " ticks |", LAST_TICK,
                   ticks);
    expect_words(trace, "time-overflow", record, words);
}

static void overflow_timestamp(struct trace *trace, struct specimen *specimen) {
    if (specimen->record.timestamp != 0) {
        specimen->record.timestamp = LAST_TICK + 1;
        expect_overflow(trace, stage_specimen(trace, specimen), "timestamp", LAST_TICK + 1);
    }
}

static void an_overflow_points_at_the_timestamp_of_any_record(void **state) {
    for_each_clean_specimen(*state, NULL, overflow_timestamp);
}

static void an_overflow_points_at_the_first_time_that_is_too_late(void **state) {
    struct fxt_argument argument = {FXT_ARG_UINT64, .name = indexed_string(3)};
    for (uint64_t start = LAST_TICK - 1; start <= LAST_TICK + 1; start++) {
        struct fxt_record event =
            event_record(FXT_EVENT_DURATION_COMPLETE, 1, start, LAST_TICK + 2);
        bool starts_late = start > LAST_TICK;
        uint64_t offset = put_with_argument(*state, event, argument);
        expect_overflow(*state, offset, starts_late ? "timestamp" : "end time",
                        starts_late ? start : LAST_TICK + 2);
    }
}

static void a_negative_duration_points_at_its_end_time(void **state) {
    struct fxt_argument argument = {FXT_ARG_UINT64, .name = indexed_string(3)};
    struct fxt_record event = event_record(FXT_EVENT_DURATION_COMPLETE, 1, 500, 470);
    uint64_t record = put_with_argument(*state, event, argument);
    uint64_t offset =
        expect_words(*state, "negative-duration", record, "ends 30 ticks before it starts |");
    assert_int_equal(word_at(*state, offset)->value, 470);
    expect_words(*state, "negative-duration", record,
                 "| expected: at least 500 ticks | found: 470 ticks |");
}

static void expect_hint(const struct trace *trace, const char *rule, uint64_t record,
                        const char *hint) {
    struct outcome outcome = run_trace(trace, (struct settings){0});
    const struct kept_finding *finding = finding_of(&outcome, rule, record);
    const char *found = finding ? strstr(finding->text, "| hint: ") : NULL;
    CHECK(&outcome, finding && (hint ? found && strstr(found, hint) : !found));
    free_outcome(&outcome);
}

static void a_count_that_wrapped_is_named_once_16_arguments_are_left_over(void **state) {
    struct fxt_argument argument = {FXT_ARG_INT32, .name = indexed_string(3)};
    for (unsigned count = 2; count <= 34; count++) {
        restart_trace(*state);
        uint64_t record =
            put_with_argument(*state, event_record(FXT_EVENT_INSTANT, 1, 9, 0), argument);
        for (unsigned i = 1; i < count; i++) {
            put_extra_word(*state, record, word_at(*state, record + WORDS(2))->value);
        }
        put_filler(*state, 20);
        char hint[160];
        (void)snprintf(hint, sizeof hint,
                       "hint: the record seems to hold %u arguments, so the count overflowed its 4 "
                       "bits; at most 15 fit |",
                       count < 33 ? 17 : 33);
        expect_hint(*state, "trailing-words", record, count >= 17 ? hint : NULL);
    }
}

static void a_length_in_words_is_judged_by_the_faulty_argument_alone(void **state) {
    const char *hint = "hint: this length fits if read as words, but lengths count bytes |";
    struct fxt_argument arguments[] = {
        {FXT_ARG_NULL, .name = inline_string("sound")},
        {FXT_ARG_NULL, .name = inline_string("twenty letters long.")}};
    struct fxt_record event = event_record(FXT_EVENT_INSTANT, 1, 9, 0);
    event.arguments = arguments;
    event.argument_count = 2;
    uint64_t record = put_record(*state, &event);
    uint64_t header = trace_end(*state) - WORDS(4);
    put_filler(*state, 20);
    set_bits(*state, header, 16, 30, 3);
    expect_hint(*state, "nonzero-padding", record, hint);
    set_bits(*state, header, 16, 30, 2);
    expect_hint(*state, "nonzero-padding", record, NULL);
}

static void a_bad_byte_is_shown_wherever_it_lies_in_a_string(void **state) {
    char text[100];
    for (int at = 0; at < (int)sizeof text - 1; at++) {
        for (size_t i = 0; i < sizeof text; i++) {
            text[i] = (char)('a' + i % 26);
        }
        text[at] = '\xff';
        restart_trace(*state);
        uint64_t record = put_named_instant(*state, inline_text(text, sizeof text));
        int from = at > FXL_QUOTED_BYTES / 2 ? at - 8 : 0;
        char words[80];
        (void)snprintf(words, sizeof words, "found: %s\"%.*s\\xff%c", from ? "..." : "", at - from,
                       text + from, text[at + 1]);
        expect_words(*state, "invalid-utf8", record, words);
    }
}

static void the_limit_of_the_tables_is_named(void **state) {
    struct outcome outcome = run_trace(*state, (struct settings){.table_memory = 2048});
    /* Which record passes the limit depends on the size of a pointer. */
    char expected[160];
    (void)snprintf(expected, sizeof expected,
                   "the trace's providers, strings and threads need more than "
                   "the table memory limit of 2048 bytes, at byte %d",
                   sizeof(void *) == 8 ? 40 : 112);
    assert_string_equal(outcome.failure, expected);
    free_outcome(&outcome);
}

static void the_end_of_a_container_is_named(void **state) {
    struct trace *trace = *state;
    uint64_t record = put_event(trace, FXT_EVENT_INSTANT, 1, 9, 0);
    static const struct {
        enum fxtlint_ending ending;
        size_t missing_words;
        const char *words;
    } cases[] = {
        {FXTLINT_END_CUT, 0, ": the compressed stream stops early"},
        {FXTLINT_END_CORRUPT, 0, ": the compressed stream is damaged"},
        {FXTLINT_END_CUT, 1,
         ": the trace ends inside this record: the compressed stream stops early |"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        trace->count = (size_t)(record / WORDS(1)) + 2 - cases[i].missing_words;
        struct outcome outcome = run_trace(trace, (struct settings){.ending = cases[i].ending});
        CHECK(&outcome, outcome.count == 1 && strstr(outcome.findings[0].text, cases[i].words));
        free_outcome(&outcome);
    }
}

static void text_after_the_last_record_is_named_if_it_is_printable(void **state) {
    static const char characters[] = "\n\x1f ~\x7f";
    for (size_t i = 0; i < 8 * strlen(characters); i++) {
        char text[] = "warning: too slow";
        text[i % 8] = characters[i / 8];
        restart_trace(*state);
        put_filler(*state, 20);
        size_t length = (size_t)trace_end(*state);
        uint8_t *bytes = resize(trace_bytes(*state, false), length + sizeof text);
        memcpy(bytes + length, text, sizeof text);
        struct outcome outcome =
            run_bytes(text, bytes, length + strlen(text), (struct settings){0});
        bool printable = text[i % 8] != '\x1f' && text[i % 8] != '\x7f';
        CHECK(&outcome, outcome.count == 1 && (strstr(outcome.findings[0].text,
                                                      "text starts there") != NULL) == printable);
        free_outcome(&outcome);
        free(bytes);
    }
}

static void a_size_without_the_inline_value_says_what_is_missing(void **state) {
    static const struct {
        const char *value;
        uint64_t size;
        const char *hint;
    } cases[] = {
        {"short", 1, "out the header, or part of the inline value, whose 5 bytes take 1 word |"},
        {"ten letter", 2,
         "out the header, or part of the inline value, whose 10 bytes take 2 words |"},
        {"ten letter", 1, "leave out the inline value, whose 10 bytes take 2 words |"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct fxt_argument argument = {FXT_ARG_STRING, indexed_string(3),
                                        .as.string = inline_string(cases[i].value)};
        uint64_t record =
            put_with_argument(*state, event_record(FXT_EVENT_INSTANT, 1, 9, 0), argument);
        set_size(*state, record + WORDS(2), cases[i].size);
        put_filler(*state, 20);
        expect_hint(*state, "argument-overrun", record, cases[i].hint);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TRACE_TEST(an_overflow_points_at_the_timestamp_of_any_record),
        TRACE_TEST(an_overflow_points_at_the_first_time_that_is_too_late),
        TRACE_TEST(a_negative_duration_points_at_its_end_time),
        TRACE_TEST(a_count_that_wrapped_is_named_once_16_arguments_are_left_over),
        TRACE_TEST(a_length_in_words_is_judged_by_the_faulty_argument_alone),
        TRACE_TEST(a_bad_byte_is_shown_wherever_it_lies_in_a_string),
        TRACE_TEST(the_limit_of_the_tables_is_named),
        TRACE_TEST(the_end_of_a_container_is_named),
        TRACE_TEST(text_after_the_last_record_is_named_if_it_is_printable),
        TRACE_TEST(a_size_without_the_inline_value_says_what_is_missing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
