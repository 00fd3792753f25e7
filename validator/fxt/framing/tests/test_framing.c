/* Lost framing: few findings, the right suspect, and checking goes on after it. */
#include <stdlib.h>
#include <string.h>

#include "support/check.h"
#include "support/generator.h"
#include "support/specimens.h"

#define ANY_RECORD UINT64_MAX

enum {
    BEFORE = 30,
    AFTER = 150
};

/* Ends the trace with valid records, a fault of its own and a few more. Returns the fault. */
static uint64_t put_later_fault(struct trace *trace) {
    put_filler(trace, AFTER);
    uint64_t fault = put_string(trace, 9, "later");
    word_at(trace, fault)->value |= BIT(63);
    put_filler(trace, 20);
    return fault;
}

static void check_contained(struct outcome outcome, uint64_t suspect, uint64_t later,
                            bool may_be_valid) {
    CHECK(&outcome, outcome.status == FXTLINT_OK && total_of(&outcome, "truncated") == 0);
    CHECK(&outcome, finding_of(&outcome, "reserved-bits", later));
    CHECK(&outcome, outcome.count >= 2 && outcome.count <= 3 + 1);
    /* A size that leads to what reads as a record leaves only extra words to see. */
    bool valid = may_be_valid && total_at_least(&outcome, FXTLINT_ERROR) == 1;
    CHECK(&outcome, suspect == ANY_RECORD ||
                        finding_on(&outcome, suspect, valid ? FXTLINT_WARNING : FXTLINT_ERROR));
    free_outcome(&outcome);
}

static void expect_contained(const struct trace *trace, uint64_t suspect, uint64_t later,
                             bool may_be_valid) {
    check_contained(run_trace(trace, (struct settings){0}), suspect, later, may_be_valid);
}

static void try_size(struct trace *trace, const struct specimen *specimen, uint64_t times,
                     int plus) {
    uint64_t record = stage_specimen(trace, specimen);
    uint64_t later = put_later_fault(trace);
    uint64_t size = size_at(trace, record);
    uint64_t wrong = size * times + (uint64_t)plus;
    if (wrong <= 4095 && wrong != size) {
        label_trace(trace, "%s at %d, size %d for %d", specimen->name, (int)record, (int)wrong,
                    (int)size);
        set_size(trace, record, wrong);
        expect_contained(trace, record, later, wrong > size);
    }
}

static void shrink(struct trace *trace, struct specimen *specimen) {
    try_size(trace, specimen, 1, -1);
    try_size(trace, specimen, 1, -2);
    try_size(trace, specimen, 0, 1);
}

static void stretch(struct trace *trace, struct specimen *specimen) {
    if (specimen->record.kind == FXT_KIND_PROVIDER_INFO) {
        return; /* it would swallow the section record, which makes later references undefined */
    }
    try_size(trace, specimen, 1, 1);
    try_size(trace, specimen, 1, 3);
    try_size(trace, specimen, 1, 100);
}

static void zero_the_size(struct trace *trace, struct specimen *specimen) {
    try_size(trace, specimen, 0, 0);
}

static void give_bytes(struct trace *trace, struct specimen *specimen) {
    try_size(trace, specimen, 8, 0);
}

static void reach_past_the_end(struct trace *trace, struct specimen *specimen) {
    try_size(trace, specimen, 0, 4000);
}

static void a_size_too_small(void **state) {
    for_each_clean_specimen(*state, NULL, shrink);
}

static void a_size_too_large(void **state) {
    for_each_clean_specimen(*state, NULL, stretch);
}

static void a_size_of_zero(void **state) {
    for_each_clean_specimen(*state, NULL, zero_the_size);
}

static void a_size_given_in_bytes(void **state) {
    for_each_clean_specimen(*state, NULL, give_bytes);
}

static void a_size_that_reaches_past_the_end_of_the_file(void **state) {
    for_each_clean_specimen(*state, NULL, reach_past_the_end);
}

enum content {
    TEXT,
    ZEROS,
    NOISE,
    SMALL_INTEGERS,
    EMBEDDED_TRACE,
    CONTENT_COUNT
};

static uint8_t *make_content(enum content content, size_t length, uint64_t seed) {
    static const char sentence[] = "The quick brown fox jumps over the lazy dog. ";
    struct trace words = {0};
    if (content == EMBEDDED_TRACE) {
        generate_trace(&words, seed, length / 8 + 1, IN_TIME_ORDER);
    }
    while (words.count <= length / 8) {
        put_number(&words, content == NOISE            ? fxl_random(&seed)
                           : content == SMALL_INTEGERS ? random_below(&seed, 300)
                                                       : 0);
    }
    uint8_t *bytes = trace_bytes(&words, false);
    for (size_t i = 0; content == TEXT && i < length; i++) {
        bytes[i] = (uint8_t)sentence[i % (sizeof sentence - 1)];
    }
    free_trace(&words);
    return bytes;
}

static void overflow_a_blob(struct trace *trace, enum content content) {
    static const size_t lengths[] = {32760, 32768, 33000, 40000, 50001, 65536, 70000, 200000};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        uint8_t *payload = make_content(content, lengths[i], i);
        struct fxt_record blob = blob_record(FXT_KIND_BLOB, payload, lengths[i]);
        restart_trace(trace);
        put_filler(trace, BEFORE);
        uint64_t record = put_record(trace, &blob);
        label_trace(trace, "%zu bytes at %d", lengths[i], (int)record);
        /* Where valid records follow the blob, nothing shows that it is to blame. */
        uint64_t suspect = content == EMBEDDED_TRACE ? ANY_RECORD : record;
        expect_contained(trace, suspect, put_later_fault(trace), false);
        free(payload);
    }
}

static void an_overflowed_size_before_text(void **state) {
    overflow_a_blob(*state, TEXT);
}

static void an_overflowed_size_before_zeros(void **state) {
    overflow_a_blob(*state, ZEROS);
}

static void an_overflowed_size_before_noise(void **state) {
    overflow_a_blob(*state, NOISE);
}

static void an_overflowed_size_before_small_integers(void **state) {
    overflow_a_blob(*state, SMALL_INTEGERS);
}

static void two_strings_that_each_fit_alone(void **state) {
    uint8_t *text = make_content(TEXT, 20000, 0);
    struct fxt_record event = event_record(FXT_EVENT_INSTANT, 1, 100, 0);
    event.category = event.name = inline_text((const char *)text, 20000);
    uint64_t record = put_record(*state, &event);
    expect_contained(*state, record, put_later_fault(*state), false);
    free(text);
}

/* The block starts at any word, and lies over the filler, so that no definition is lost. */
static void overwrite_blocks(struct trace *trace, bool noise) {
    for (uint64_t start = 0; start < 150; start++) {
        uint64_t seed = start;
        size_t words = 2 + random_below(&seed, start % 10 ? 64 : 1024);
        restart_trace(trace);
        size_t first = trace->count + 60 + random_below(&seed, 11);
        put_filler(trace, BEFORE + words / 2);
        uint64_t later = put_later_fault(trace);
        for (size_t i = first; i < first + words + 5; i++) {
            trace->words[i].value = noise ? fxl_random(&seed) : 0;
        }
        label_trace(trace, "seed %d, %zu words at %zu", (int)start, words + 5, first * 8);
        expect_contained(trace, ANY_RECORD, later, false);
    }
}

static void a_zeroed_block(void **state) {
    overwrite_blocks(*state, false);
}

static void a_noisy_block(void **state) {
    overwrite_blocks(*state, true);
}

static void a_run_of_zero_words_is_one_error(void **state) {
    struct trace *trace = *state;
    for (size_t words = 1; words < 100000; words *= 17) {
        restart_trace(trace);
        uint64_t zeros = trace_end(trace);
        for (size_t i = 0; i < words; i++) {
            put_number(trace, 0);
        }
        EXPECT(trace, {"zero-words", zeros});
        put_filler(trace, 12);
        EXPECT(trace, {"zero-words", zeros});
    }
}

static void remove_bytes(struct trace *trace, size_t at, size_t count, uint64_t later) {
    uint8_t *bytes = trace_bytes(trace, false);
    size_t length = trace->count * 8 - count;
    memmove(bytes + at, bytes + at + count, length - at);
    label_trace(trace, "%zu bytes gone at %zu", count, at);
    check_contained(run_bytes(trace->label, bytes, length, (struct settings){0}), ANY_RECORD,
                    later - count, false);
    free(bytes);
}

static void a_piece_of_odd_length_is_missing(void **state) {
    struct trace *trace = *state;
    size_t first = trace->count * 8 + 400;
    put_filler(trace, BEFORE * 2);
    uint64_t later = put_later_fault(trace);
    for (size_t count = 1; count < 100; count += count % 8 == 7 ? 2 : 1) {
        remove_bytes(trace, first + count * 37 % 88, count, later);
    }
}

static void the_start_is_missing(void **state) {
    struct trace *trace = *state;
    size_t definitions = trace->count * 8;
    put_filler(trace, BEFORE);
    uint64_t later = put_later_fault(trace);
    for (size_t count = 1; count < definitions + 100; count += 3) {
        /* From a record's start, it is a whole trace whose writer left its definitions out. */
        if (record_around(trace, count) != count) {
            remove_bytes(trace, 0, count, later);
        }
    }
}

static uint64_t put_bare_events(struct trace *trace, size_t count) {
    uint64_t first = trace_end(trace);
    for (size_t i = 0; i < count; i++) {
        put_event(trace, FXT_EVENT_INSTANT, 1, 1342, 0);
    }
    return first;
}

/* The size leads to a timestamp, which reads as the header of a record that is cut. */
static void a_wrong_size_near_the_end_is_no_truncation(void **state) {
    struct trace *trace = *state;
    for (uint64_t size = 3; size <= 7; size += 2) {
        restart_trace(trace);
        put_filler(trace, BEFORE);
        uint64_t record = put_event(trace, FXT_EVENT_INSTANT, 1, 1000, 0);
        for (int i = 0; i < 3; i++) {
            put_event(trace, FXT_EVENT_INSTANT, 1, 0x57a, 0);
        }
        set_size(trace, record, size);
        EXPECT(trace, {"lost-framing", record});
    }
}

static void a_wrong_size_is_told_from_a_scope_word(void **state) {
    struct trace *trace = *state;
    uint64_t record = put_bare_events(trace, 1);
    put_extra_word(trace, record, 1);
    put_filler(trace, BEFORE);
    set_size(trace, record, 4000);
    struct outcome outcome = run_trace(trace, (struct settings){.keep_records = true});
    CHECK(&outcome, outcome.count == 1 && finding_of(&outcome, "lost-framing", record));
    CHECK(&outcome, record_at(&outcome, record) && record_at(&outcome, record)->source.size == 24);
    free_outcome(&outcome);
}

/* The size then leads into the next event, whose arguments read as records. */
static void whole_words_are_missing_among_inline_events(void **state) {
    struct trace *trace = *state;
    struct fxt_argument arguments[] = {
        {.type = FXT_ARG_STRING, .name = inline_string("key"), .as.string = inline_string("value")},
        {.type = FXT_ARG_INT64, .name = inline_string("number"), .as.int_value = 700}};
    struct fxt_record event = event_record(FXT_EVENT_INSTANT, 1, 1342, 0);
    event.thread = inline_thread(1);
    event.category = event.name = inline_string("a name");
    event.arguments = arguments;
    event.argument_count = COUNT_OF(arguments);
    uint64_t damaged = 0;
    for (int i = 0; i < 20; i++) {
        uint64_t record = put_record(trace, &event);
        damaged = i == 10 ? record : damaged;
    }
    uint64_t later = put_later_fault(trace);
    for (size_t words = 1; words <= 8; words++) {
        for (uint64_t at = damaged + 8; at < record_after(trace, damaged); at += 8) {
            remove_bytes(trace, (size_t)at, words * 8, later);
        }
    }
}

static void checking_resumes_at_events_that_all_have_extra_words(void **state) {
    struct trace *trace = *state;
    put_filler(trace, BEFORE);
    uint64_t noise = put_number(trace, UINT64_MAX);
    for (int i = 0; i < 20; i++) {
        put_extra_word(trace, put_bare_events(trace, 1), 77);
    }
    struct outcome outcome = run_trace(trace, (struct settings){0});
    CHECK(&outcome, total_of(&outcome, "trailing-words") == 20 && outcome.count == 21);
    CHECK(&outcome, outcome.findings[0].offset == noise);
    free_outcome(&outcome);
}

static void noise_that_claims_more_than_the_window_hides_no_records(void **state) {
    struct trace *trace = *state;
    uint64_t last = put_bare_events(trace, 1);
    put_number(trace, UINT64_C(0xbf461af00dc564df)); /* unassigned, and 110 MiB long */
    put_bare_events(trace, 80000);
    uint64_t later = put_named_instant(trace, inline_string("\xff"));
    put_bare_events(trace, 5);
    EXPECT(trace, {"lost-framing", last}, {"invalid-utf8", later});
}

/* It ends with a null argument, the value 33 and an id, or a 64-bit argument named "k". */
static void the_rest_of_a_damaged_event_is_no_record(void **state) {
    static const uint64_t rests[][4] = {
        {0x10010}, {0x20010}, {33, 1}, {0x80010033, 'k', 7}, {0x80010034, 'k', 7}};
    struct trace *trace = *state;
    for (size_t i = 0; i < 2 * COUNT_OF(rests); i++) {
        restart_trace(trace);
        put_filler(trace, BEFORE);
        uint64_t damage = put_number(trace, i % 2 ? UINT64_MAX : 0);
        for (const uint64_t *word = rests[i / 2]; *word; word++) {
            put_number(trace, *word);
        }
        uint64_t next = put_bare_events(trace, 20);
        struct outcome outcome = run_trace(trace, (struct settings){.keep_records = true});
        const struct kept_record *record = record_at(&outcome, next);
        CHECK(&outcome, !record_at(&outcome, damage + 8));
        CHECK(&outcome, outcome.count == 1 && record && record->source.provider == PROVIDER &&
                            record->source.ticks_per_second == GIGAHERTZ);
        free_outcome(&outcome);
    }
}

static void an_error_in_every_record_is_not_lost_framing(void **state) {
    static const char *const rules[] = {"undefined-string", "reserved-bits", "invalid-utf8",
                                        "nonzero-padding", "record-overrun"};
    struct trace *trace = *state;
    for (size_t fault = 0; fault < COUNT_OF(rules); fault++) {
        restart_trace(trace);
        for (int i = 0; i < 300; i++) {
            uint64_t record = fault == 0 ? put_named_instant(trace, indexed_string(99))
                                         : put_string(trace, 9, fault == 2 ? "\xff" : "text");
            word_at(trace, record)->value |= fault == 1 ? BIT(63) : fault == 4 ? BIT(36) : 0;
            word_at(trace, record + 8)->value |= fault == 3 ? BIT(63) : 0;
        }
        struct outcome outcome = run_trace(trace, (struct settings){0});
        CHECK(&outcome, total_of(&outcome, rules[fault]) == 300 && outcome.count == 300);
        free_outcome(&outcome);
    }
}

static void put_extension(struct trace *trace, uint64_t *seed, bool unassigned) {
    uint64_t record = unassigned ? put_raw_record(trace, (fxl_random(seed) & BITS(16, 63)) | 0x10 |
                                                             (11 + random_below(seed, 4)))
                                 : put_event(trace, FXT_EVENT_DURATION_COMPLETE, 1, 100, 200);
    for (size_t extra = 1 + random_below(seed, 6); extra > 0; extra--) {
        put_extra_word(trace, record, fxl_random(seed) >> random_below(seed, 64));
    }
}

static void runs_of_extensions_never_get_an_error(void **state) {
    struct trace *trace = *state;
    for (uint64_t start = 0; start < 300; start++) {
        uint64_t seed = start;
        size_t count = 1 + random_below(&seed, start % 10 ? 12 : 400);
        restart_trace(trace);
        label_trace(trace, "seed %d", (int)start);
        for (size_t i = 0; i < count; i++) {
            put_extension(trace, &seed, start % 3 == 2 ? random_below(&seed, 2) : start % 3);
        }
        put_filler(trace, random_below(&seed, 3) * 5);
        struct outcome outcome = run_trace(trace, (struct settings){0});
        CHECK(&outcome, total_at_least(&outcome, FXTLINT_ERROR) == 0 && outcome.count == count);
        free_outcome(&outcome);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TRACE_TEST(a_size_too_small),
        TRACE_TEST(a_size_too_large),
        TRACE_TEST(a_size_of_zero),
        TRACE_TEST(a_size_given_in_bytes),
        TRACE_TEST(a_size_that_reaches_past_the_end_of_the_file),
        TRACE_TEST(an_overflowed_size_before_text),
        TRACE_TEST(an_overflowed_size_before_zeros),
        TRACE_TEST(an_overflowed_size_before_noise),
        TRACE_TEST(an_overflowed_size_before_small_integers),
        TRACE_TEST(two_strings_that_each_fit_alone),
        TRACE_TEST(a_zeroed_block),
        TRACE_TEST(a_noisy_block),
        TRACE_TEST(a_run_of_zero_words_is_one_error),
        TRACE_TEST(a_piece_of_odd_length_is_missing),
        TRACE_TEST(the_start_is_missing),
        TRACE_TEST(a_wrong_size_near_the_end_is_no_truncation),
        TRACE_TEST(a_wrong_size_is_told_from_a_scope_word),
        TRACE_TEST(whole_words_are_missing_among_inline_events),
        TRACE_TEST(checking_resumes_at_events_that_all_have_extra_words),
        TRACE_TEST(noise_that_claims_more_than_the_window_hides_no_records),
        TRACE_TEST(the_rest_of_a_damaged_event_is_no_record),
        TRACE_TEST(an_error_in_every_record_is_not_lost_framing),
        TRACE_TEST(runs_of_extensions_never_get_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
