/* Where framing is sound, recovery repairs and adds rather than drops. */
#include <stdlib.h>
#include <string.h>

#include "support/check.h"
#include "support/generator.h"
#include "support/recoverer.h"
#include "support/specimens.h"

static struct trace copy_of(const struct trace *trace) {
    struct trace copy = *trace;
    copy.words = resize(NULL, trace->capacity * sizeof *copy.words);
    memcpy(copy.words, trace->words, trace->count * sizeof *copy.words);
    return copy;
}

static void set_every_zero_bit(struct trace *trace, struct specimen *specimen) {
    uint64_t record = stage_specimen(trace, specimen);
    struct trace damaged = copy_of(trace);
    bool changed = false;
    for (uint64_t at = record; at < record_after(trace, record); at += 8) {
        struct word *word = word_at(&damaged, at);
        changed |= word->zero_bits != 0;
        word->value |= word->zero_bits;
    }
    expect_recovered_as(changed ? &damaged : trace, trace);
    free_trace(&damaged);
}

static void reserved_bits_and_padding_are_cleared(void **state) {
    for_each_clean_specimen(*state, "eleven long", set_every_zero_bit);
}

static void a_trace_without_an_error_comes_back_as_it_is(void **state) {
    for (uint64_t seed = 1; seed <= 6; seed++) {
        generate_trace(*state, seed, 3000, seed % 2 ? IN_TIME_ORDER : COMPLETE_EVENTS_LAST);
        put_raw_record(*state, 12 | 5 << 4);
        put_extra_word(*state, put_event(*state, FXT_EVENT_DURATION_END, 1, 0, 0), 77);
        expect_recovered_as(*state, *state);
    }
}

static void each_byte_that_is_not_utf8_is_replaced(void **state) {
    struct trace expected = copy_of(*state);
    put_string(*state, 9, "a\xff\xc3\xa9\xed\xa0\x80z\xe2\x82");
    put_string(&expected, 9, "a?\xc3\xa9?\?\?z?\?");
    expect_recovered_as(*state, &expected);
    free_trace(&expected);
}

static void a_wrong_size_is_set_from_the_content(void **state) {
    static const uint64_t sizes[] = {0, 2, 5, 32, 4095};
    struct trace *trace = *state;
    uint64_t string = put_string(trace, 9, "twenty letters long.");
    put_filler(trace, 20);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        struct trace damaged = copy_of(trace);
        set_size(&damaged, string, sizes[i]);
        /* A size that happens to lead to a record makes a valid trace. */
        if (sizes[i] < 6 || string + 8 * sizes[i] > trace_end(trace) ||
            record_around(trace, string + 8 * sizes[i]) != string + 8 * sizes[i]) {
            expect_recovered_as(&damaged, trace);
        }
        free_trace(&damaged);
    }
}

static void a_missing_or_wrong_magic_is_put_right(void **state) {
    struct trace *trace = *state;
    uint64_t again = put_magic(trace);
    struct trace damaged = copy_of(trace);
    word_at(&damaged, 0)->value ^= BIT(5);
    word_at(&damaged, again)->value ^= BIT(40);
    expect_recovered_as(&damaged, trace);
    remove_words(&damaged, 0, 1);
    expect_recovered_as(&damaged, trace);
    free_trace(&damaged);
}

static void impossible_values_get_possible_ones(void **state) {
    struct trace expected = copy_of(*state);
    struct fxt_record change = {.kind = FXT_KIND_LEGACY_SWITCH, .thread = indexed_thread(1)};
    change.as.scheduling.incoming = indexed_thread(2);
    put_rate(&expected, GIGAHERTZ);
    put_record(&expected, &change);
    put_rate(*state, 0);
    change.as.scheduling.outgoing_state = FXT_STATE_RUNNING;
    put_record(*state, &change);
    expect_recovered_as(*state, &expected);
    free_trace(&expected);
}

static void an_event_outlives_an_argument_that_overruns(void **state) {
    struct trace *trace = *state;
    struct trace expected = copy_of(trace);
    struct fxt_argument arguments[] = {{.type = FXT_ARG_INT32, .name = indexed_string(1)},
                                       {.type = FXT_ARG_UINT64, .name = indexed_string(2)}};
    struct fxt_record event = event_record(FXT_EVENT_DURATION_COMPLETE, 1, 100, 200);
    event.arguments = arguments;
    event.argument_count = 2;
    set_size(trace, put_record(trace, &event) + 24, 1);
    event.argument_count = 1;
    put_record(&expected, &event);
    put_filler(trace, 5);
    put_filler(&expected, 5);
    expect_recovered_as(trace, &expected);
    free_trace(&expected);
}

static void a_provider_outlives_a_name_that_overruns(void **state) {
    struct trace *trace = *state;
    uint64_t provider = trace_end(trace);
    put_whole_provider(trace, 2, GIGAHERTZ);
    struct trace damaged = copy_of(trace);
    set_bits(&damaged, provider, 52, 59, 255);
    expect_recovered_as(&damaged, trace);
    free_trace(&damaged);
}

static void a_record_that_cannot_be_read_is_dropped_alone(void **state) {
    struct trace *trace = *state;
    struct trace expected = copy_of(trace);
    set_bits(trace, put_string(trace, 9, "short"), 32, 46, 30000);
    put_filler(trace, 5);
    put_filler(&expected, 5);
    expect_recovered_as(trace, &expected);
    free_trace(&expected);
}

static void what_is_undefined_gets_one_marked_placeholder(void **state) {
    struct trace *trace = *state;
    uint64_t section = put_section(trace, 77);
    struct fxt_record event = event_record(FXT_EVENT_INSTANT, 1, 100, 0);
    event.category = indexed_string(9);
    event.name = indexed_string(9);
    put_record(trace, &event);
    put_record(trace, &event);
    uint8_t *bytes = trace_bytes(trace, false);
    struct recovered result =
        recover_and_verify(bytes, (size_t)trace_end(trace), (struct recovery_settings){0});
    assert_int_equal(result.change_count, 3);
    assert_string_equal(result.changes[0].cause, "undeclared-provider");
    assert_int_equal(result.changes[0].offset, section);
    assert_int_equal(result.changes[2].kind, FXTLINT_ADDED);

    static const char *const marks[] = {"[lost provider 77]", "[lost process]", "[lost thread 1]",
                                        "[lost string 9]"};
    struct outcome outcome = run_bytes("recovered", result.bytes, result.length,
                                       (struct settings){.keep_records = true});
    for (size_t mark = 0; mark < COUNT_OF(marks); mark++) {
        size_t uses = 0;
        for (size_t i = 0; i < outcome.kept_count; i++) {
            uses += strstr(outcome.records[i].text, marks[mark]) != NULL;
        }
        assert_int_equal(uses, mark == 3 ? 3 : 1);
    }
    CHECK(&outcome, outcome.count == 0 && outcome.record_count == result.records + 5);
    free_outcome(&outcome);
    free_recovered(&result);
    free(bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TRACE_TEST(reserved_bits_and_padding_are_cleared),
        TRACE_TEST(a_trace_without_an_error_comes_back_as_it_is),
        TRACE_TEST(each_byte_that_is_not_utf8_is_replaced),
        TRACE_TEST(a_wrong_size_is_set_from_the_content),
        TRACE_TEST(a_missing_or_wrong_magic_is_put_right),
        TRACE_TEST(impossible_values_get_possible_ones),
        TRACE_TEST(an_event_outlives_an_argument_that_overruns),
        TRACE_TEST(a_provider_outlives_a_name_that_overruns),
        TRACE_TEST(a_record_that_cannot_be_read_is_dropped_alone),
        TRACE_TEST(what_is_undefined_gets_one_marked_placeholder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
