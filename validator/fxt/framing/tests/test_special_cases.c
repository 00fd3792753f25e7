/* Each named special case of framing, on both sides of its edge. */
#include <stdlib.h>
#include <string.h>

#include "support/check.h"
#include "support/recoverer.h"

#define UNASSIGNED_HEADER (11 | BIT(16))

enum verdict {
    PLAIN,  /* no error, and no hint of records inside */
    HINTED, /* no error, but that hint */
    DAMAGE
};

static uint64_t clock_ticks;

static void put_instants(struct trace *trace, size_t count) {
    for (size_t i = 0; i < count; i++) {
        put_event(trace, FXT_EVENT_INSTANT, 1, clock_ticks += 100, 0);
    }
}

static void start(struct trace *trace, const char *name, size_t number) {
    restart_trace(trace);
    label_trace(trace, "%s %zu", name, number);
    clock_ticks = 5000000;
    put_instants(trace, 20);
}

static void cover_the_rest(struct trace *trace, uint64_t record) {
    set_size(trace, record, (trace_end(trace) - record) / WORDS(1));
}

static void expect_verdict(const struct trace *trace, enum verdict wanted) {
    struct outcome outcome = run_trace(trace, (struct settings){0});
    struct outcome in_pieces = run_trace(trace, (struct settings){.chunk = 5});
    enum verdict verdict = PLAIN;
    for (size_t i = 0; i < outcome.count; i++) {
        verdict = strstr(outcome.findings[i].text, "read as whole records") ? HINTED : verdict;
    }
    CHECK(&outcome, (total_at_least(&outcome, FXTLINT_ERROR) ? DAMAGE : verdict) == wanted);
    expect_same(&outcome, &in_pieces);
    free_outcome(&outcome);
    free_outcome(&in_pieces);
}

static void extra_words_may_read_as_15_records(void **state) {
    for (size_t count = 1; count <= 17; count++) {
        start(*state, "records in extra words", count);
        uint64_t record = trace_end(*state);
        put_instants(*state, 1 + count);
        cover_the_rest(*state, record);
        put_instants(*state, 20);
        /* Seven more make the size 16, which is that of the content in bytes. */
        expect_verdict(*state, count >= 16 || count == 7 ? DAMAGE : count >= 3 ? HINTED : PLAIN);
    }
}

static void an_unassigned_type_may_read_as_6_records(void **state) {
    for (size_t count = 1; count <= 8; count++) {
        start(*state, "records in an unassigned type", count);
        uint64_t record = put_word(*state, ROLE_RECORD, UNASSIGNED_HEADER, 0);
        put_instants(*state, count);
        cover_the_rest(*state, record);
        put_instants(*state, 20);
        expect_verdict(*state, count >= 7 ? DAMAGE : count >= 3 ? HINTED : PLAIN);
    }
}

static void put_extended_instants(struct trace *trace, size_t count, size_t extensions) {
    for (size_t i = 0; i < count; i++) {
        put_instants(trace, 1);
        for (size_t extension = 0; extension < extensions; extension++) {
            put_number(trace, UNASSIGNED_HEADER | 0x20);
            put_number(trace, UINT64_MAX);
        }
    }
}

static void extensions_between_covered_events_count_as_records(void **state) {
    for (size_t extensions = 1; extensions <= 3; extensions++) {
        start(*state, "extensions after each event", extensions);
        uint64_t record = put_word(*state, ROLE_RECORD, 12 | BIT(16), 0);
        put_extended_instants(*state, 20, extensions);
        cover_the_rest(*state, record);
        put_instants(*state, 20);
        expect_verdict(*state, DAMAGE);
    }
}

static void a_trace_without_its_start_may_have_two_extensions_after_each_event(void **state) {
    for (size_t extensions = 1; extensions <= 3; extensions++) {
        start(*state, "extensions after each event", extensions);
        uint64_t from = trace_end(*state);
        put_extended_instants(*state, 100, extensions);
        uint8_t *bytes = trace_bytes(*state, false);
        struct recovered recovered =
            recover_and_verify(bytes + from - 3, (size_t)(trace_end(*state) - from + 3),
                               (struct recovery_settings){0});
        uint64_t all = extensions < 3 ? 100 * (1 + extensions) : 0;
        /* The last event has no run after it. */
        assert_in_range(recovered.records, all ? all - 1 - extensions : 0, all);
        free_recovered(&recovered);
        free(bytes);
    }
}

static void an_unassigned_type_may_carry_a_trace_near_its_start(void **state) {
    for (size_t words = 0; words <= 4; words++) {
        start(*state, "words before the magic", words);
        uint64_t record = put_word(*state, ROLE_RECORD, UNASSIGNED_HEADER, 0);
        for (size_t i = 0; i < words; i++) {
            put_number(*state, 0);
        }
        put_magic(*state);
        put_instants(*state, 20);
        cover_the_rest(*state, record);
        put_instants(*state, 20);
        expect_verdict(*state, words < 4 ? PLAIN : DAMAGE);
    }
}

static void padding_may_lie_over_records_from_another_time(void **state) {
    /* The ten records span 900 ticks. */
    static const struct {
        int64_t pause;
        enum verdict verdict;
    } pauses[] = {{-1, PLAIN}, {0, DAMAGE}, {8 * 900, DAMAGE}, {8 * 901, PLAIN}};
    for (size_t i = 0; i < COUNT_OF(pauses); i++) {
        start(*state, "pause", i);
        uint64_t record = put_word(*state, ROLE_RECORD, 0, 0);
        put_instants(*state, 10);
        cover_the_rest(*state, record);
        clock_ticks += (uint64_t)pauses[i].pause - 100;
        put_instants(*state, 20);
        expect_verdict(*state, pauses[i].verdict);
    }
}

static void padding_may_lie_over_older_records(void **state) {
    for (size_t form = 0; form < 8; form++) {
        size_t words = 64 + form % 2;
        bool are_older = form & 2;
        bool time_goes_on = form & 4;
        start(*state, "form of padding", form);
        uint64_t record = put_word(*state, ROLE_RECORD, 0, 0);
        clock_ticks -= are_older ? 31 * 100 : 0;
        put_instants(*state, 31);
        while (trace_end(*state) < record + WORDS(words)) {
            put_number(*state, 0);
        }
        cover_the_rest(*state, record);
        expect_verdict(*state, are_older ? PLAIN : DAMAGE);
        clock_ticks -= time_goes_on ? 100 : 101;
        put_instants(*state, 20);
        expect_verdict(*state, are_older && (words == 64 || time_goes_on) ? PLAIN : DAMAGE);
    }
}

/* Each header of padding replaces one word of the old records, so these reach across it. */
static void several_paddings_may_lie_over_one_run_of_old_records(void **state) {
    static const size_t sizes[] = {2, 3, 4, 5, 8, 31, 64, 65, 200};
    for (size_t i = 0; i < 4 * COUNT_OF(sizes) * COUNT_OF(sizes); i++) {
        size_t words[] = {sizes[i / 4 % COUNT_OF(sizes)], sizes[i / 4 / COUNT_OF(sizes)], 3};
        start(*state, "sizes of padding", i);
        size_t old_word = i % 2;
        for (size_t padding = 0; padding < 2 + i / 2 % 2; padding++) {
            put_number(*state, words[padding] << 4);
            for (size_t word = 1; word < words[padding]; word++) {
                old_word++;
                put_number(*state, old_word % 2 ? 4000000 + old_word : BIT(48) | BIT(24) | 0x24);
            }
            old_word++;
        }
        put_instants(*state, 20);
        expect_verdict(*state, PLAIN);
    }
}

static void two_records_of_one_repeated_word_are_a_fill(void **state) {
    static const uint64_t entries[][3] = {{0x3b, 0x3b, 0x3b}};
    for (size_t i = 0; i < 2 * COUNT_OF(entries); i++) {
        start(*state, "table", i);
        for (size_t word = 0; word < 3 * (1 + i % 2); word++) {
            put_number(*state, entries[i / 2][word % 3]);
        }
        put_instants(*state, 20);
        struct outcome outcome = run_trace(*state, (struct settings){0});
        CHECK(&outcome, (total_of(&outcome, "lost-framing") == 1) == (i % 2 == 1));
        free_outcome(&outcome);
    }
}

static uint64_t records_kept(const struct trace *trace) {
    uint8_t *bytes = trace_bytes(trace, false);
    struct recovered recovered =
        recover_bytes(bytes, (size_t)trace_end(trace), (struct recovery_settings){0});
    assert_int_equal(recovered.status, FXTLINT_OK);
    free_recovered(&recovered);
    free(bytes);
    return recovered.records;
}

static void put_text_words(struct trace *trace, size_t count) {
    for (size_t i = 0; i < count; i++) {
        put_number(trace, UINT64_C(0xfffefdfcfbfaf9f8) - i % 3);
    }
}

/* The fewest records that are found after so many words of other data. */
static size_t shortest_run(struct trace *trace, size_t words, bool at_the_end) {
    start(trace, "words before a run", words);
    uint64_t before = records_kept(trace);
    put_text_words(trace, words);
    for (size_t count = 1; count < 20; count++) {
        put_instants(trace, 1);
        size_t end = trace->count;
        put_text_words(trace, at_the_end ? 0 : 4);
        if (records_kept(trace) > before) {
            return count;
        }
        trace->count = end;
    }
    return SIZE_MAX;
}

static void the_further_the_search_has_come_the_longer_a_run_must_be(void **state) {
    assert_int_equal(shortest_run(*state, 4, false), 2);
    assert_int_equal(shortest_run(*state, 1 << 9, false), 3);
    assert_int_equal(shortest_run(*state, 1 << 15, false), 6);
    assert_int_equal(shortest_run(*state, 4, true), 1);
    assert_int_equal(shortest_run(*state, 1 << 15, true), 2);
}

static void a_magic_starts_a_run_only_with_a_record_after_it(void **state) {
    for (size_t count = 0; count <= 1; count++) {
        start(*state, "records after the magic", count);
        uint64_t before = records_kept(*state);
        put_text_words(*state, 1 << 15);
        put_magic(*state);
        put_instants(*state, count);
        put_text_words(*state, 4);
        assert_int_equal(records_kept(*state), before + 2 * count);
    }
}

static void a_word_that_resembles_the_magic_needs_records_after_it(void **state) {
    static const struct {
        uint64_t change;
        bool alone;
        bool before_records;
    } words[] = {{0x1, true, true},
                 {0x101, false, true},
                 {0x10101, false, false},
                 {UINT64_C(0x010101000000), false, true}};
    for (size_t i = 0; i < 2 * COUNT_OF(words); i++) {
        start(*state, "first word", i);
        word_at(*state, 0)->value ^= words[i / 2].change;
        if (i % 2) {
            ((struct trace *)*state)->count = 1;
            put_text_words(*state, 4);
        }
        struct outcome outcome = run_trace(*state, (struct settings){0});
        CHECK(&outcome, total_of(&outcome, "bad-magic") ==
                            (i % 2 ? words[i / 2].alone : words[i / 2].before_records));
        free_outcome(&outcome);
    }
}

static void expect_rule_after_gap(struct trace *trace, const char *rule) {
    put_instants(trace, 20);
    uint64_t use = put_named_instant(trace, (struct fxt_string){.text = "", .ref = 99});
    struct outcome outcome = run_trace(trace, (struct settings){.notes = true});
    CHECK(&outcome, finding_of(&outcome, rule, use));
    free_outcome(&outcome);
}

static void one_zero_word_holds_no_definition(void **state) {
    for (size_t count = 1; count <= 2; count++) {
        start(*state, "zero words", count);
        for (size_t i = 0; i < count; i++) {
            put_number(*state, 0);
        }
        expect_rule_after_gap(*state, count == 1 ? "undefined-string" : "lost-definition");
    }
}

/* The copy has `replacement` for the one byte `original`, which is in the name of a record. */
static void expect_copied_as_text(struct trace *trace, char original, const char *replacement,
                                  const char *words) {
    restart_trace(trace);
    trace->count = 1;
    put_provider(trace, 1);
    const char name[] = {'a', 'b', original, 'c', 0};
    uint64_t record = put_string(trace, 1, name);
    for (uint16_t index = 11; index < 60; index++) {
        put_string(trace, index, "plain text");
    }
    uint8_t *bytes = trace_bytes(trace, false);
    uint8_t *copy = resize(NULL, 3 * (size_t)trace_end(trace));
    size_t length = 0;
    for (size_t at = 0; at < trace_end(trace); at++) {
        bool changes = bytes[at] == (uint8_t)original;
        size_t size = changes ? strlen(replacement) : 1;
        memcpy(copy + length, changes ? (const uint8_t *)replacement : bytes + at, size);
        length += size;
    }
    for (size_t chunk = 0; chunk < 2; chunk++) {
        struct outcome outcome = run_bytes(words, copy, length, (struct settings){.chunk = chunk});
        const struct kept_finding *finding = finding_of(&outcome, "copied-as-text", record);
        CHECK(&outcome, outcome.count == 1 && finding && finding->offset == record + WORDS(1) + 2 &&
                            strstr(finding->text, words) && strstr(finding->text, "not at fault"));
        free_outcome(&outcome);
    }
    free(copy);
    free(bytes);
}

static void a_copy_as_text_is_named_at_its_first_change(void **state) {
    expect_copied_as_text(*state, '\n', "\r\n", "a carriage return and a line feed");
    expect_copied_as_text(*state, '\xe9', "\xc3\xa9", "a character in UTF-8");
    expect_copied_as_text(*state, '\xe9', "\xef\xbf\xbd", "a replacement character");
}

static void the_tail_of_a_record_that_overran_holds_no_definition(void **state) {
    for (size_t words = 32; words <= 33; words++) {
        start(*state, "words of its tail", words);
        uint64_t record = trace_end(*state);
        put_instants(*state, 1);
        set_bits(*state, record, 20, 23, 1);
        put_text_words(*state, words);
        expect_rule_after_gap(*state, words == 32 ? "undefined-string" : "lost-definition");
    }
}

static void an_overflowed_blob_is_blamed_though_its_payload_goes_on_with_records(void **state) {
    start(*state, "records in the payload", 2);
    uint64_t blob = put_word(*state, ROLE_RECORD, 5 | 2 << 4 | BIT(35) | BIT(48), 0);
    put_text_words(*state, 1);
    put_instants(*state, 2);
    put_text_words(*state, 4096 - 4);
    put_instants(*state, 20);
    struct outcome outcome = run_trace(*state, (struct settings){0});
    const struct kept_finding *finding = finding_of(&outcome, "lost-framing", blob);
    CHECK(&outcome, finding && strstr(finding->text, "a size of 4098 words overflowed"));
    free_outcome(&outcome);
}

static void an_error_casts_no_doubt_past_the_clean_events_after_it(void **state) {
    start(*state, "clean events", 3);
    uint64_t faulty = put_thread(*state, 9, inline_thread(9));
    word_at(*state, faulty)->value |= BIT(63);
    put_instants(*state, 3);
    uint64_t first = put_raw_record(*state, UNASSIGNED_HEADER | 1 << 4);
    uint64_t second = put_raw_record(*state, (UNASSIGNED_HEADER + 1) | 1 << 4);
    put_instants(*state, 20);
    EXPECT(*state, {"reserved-bits", faulty}, {"unassigned-type", first},
           {"unassigned-type", second});
}

static void a_wrong_size_is_mended_though_a_doubtful_record_comes_soon(void **state) {
    start(*state, "size", 0);
    uint64_t wrong = put_named_instant(*state, indexed_string(2));
    set_size(*state, wrong, 0);
    put_string(*state, 9, "a");
    uint64_t doubtful = put_word(*state, ROLE_RECORD, UNASSIGNED_HEADER, 0);
    put_instants(*state, 3);
    cover_the_rest(*state, doubtful);
    put_instants(*state, 20);
    struct outcome outcome = run_trace(*state, (struct settings){0});
    const struct kept_finding *finding = finding_of(&outcome, "zero-size", wrong);
    CHECK(&outcome, finding && strstr(finding->text, "its content takes 2 words"));
    free_outcome(&outcome);
}

static void damage_after_plain_records_leaves_the_unassigned_one_before_them(void **state) {
    for (uint64_t words = 1; words <= 100; words += 33) {
        start(*state, "words", (size_t)words);
        uint64_t unassigned = put_raw_record(*state, UNASSIGNED_HEADER | words << 4);
        put_string(*state, 8, "sixsix");
        put_string(*state, 9, "ab");
        put_text_words(*state, 40);
        put_instants(*state, 20);
        struct outcome outcome = run_trace(*state, (struct settings){0});
        CHECK(&outcome, finding_of(&outcome, "unassigned-type", unassigned) &&
                            total_at_least(&outcome, FXTLINT_ERROR) == 1);
        free_outcome(&outcome);
    }
}

static void damage_past_the_first_window_is_worded_as_before_it(void **state) {
    start(*state, "instants before the damage", 70000);
    put_instants(*state, 70000);
    uint64_t damage = trace_end(*state);
    put_text_words(*state, 4);
    put_instants(*state, 20);
    struct outcome outcome = run_trace(*state, (struct settings){0});
    const struct kept_finding *finding = finding_of(&outcome, "lost-framing", damage - WORDS(2));
    CHECK(&outcome, finding && finding->offset == damage &&
                        strstr(finding->text, "found: 0xfffefdfcfbfaf9f8"));
    free_outcome(&outcome);
}

static void the_time_after_padding_is_looked_for_past_8_definitions(void **state) {
    for (size_t count = 8; count <= 9; count++) {
        start(*state, "definitions", count);
        uint64_t record = put_word(*state, ROLE_RECORD, 0, 0);
        put_instants(*state, 10);
        cover_the_rest(*state, record);
        for (size_t i = 0; i < count; i++) {
            put_string(*state, 9, "no time");
        }
        clock_ticks += BIT(20);
        put_instants(*state, 20);
        expect_verdict(*state, count == 8 ? PLAIN : DAMAGE);
    }
}

/* Its text has controls, so it is not believed, and its last word leads into the blob. */
static void put_string_that_covers_records(struct trace *trace) {
    put_number(trace, WORDS(10) << 32 | 9 * BIT(16) | 0xb0 | FXT_RECORD_STRING);
    for (size_t word = 1; word < 9; word++) {
        put_number(trace, 0x0101010101010101);
    }
    put_number(trace, BIT(48) | BIT(24) | 0x34);
    put_number(trace, 0x7f7f);
    put_number(trace, BIT(48) | WORDS(40) << 32 | 0x290 | FXT_RECORD_BLOB);
    put_instants(trace, 20);
}

static void no_weight_counts_against_flawless_records(void **state) {
    for (size_t after = 0; after <= 32; after++) {
        for (size_t has_flaw = 0; has_flaw <= 1; has_flaw++) {
            start(*state, has_flaw ? "records before a flaw" : "records before the end", after);
            put_string_that_covers_records(*state);
            put_instants(*state, after);
            if (has_flaw) {
                put_number(*state, UNASSIGNED_HEADER | 0x10);
            }
            /* The blob is the first of the 32 records that are looked at. */
            expect_verdict(*state, has_flaw && after < 31 ? DAMAGE : PLAIN);
        }
    }
}

/* The damage ends where the record would, had its size overflowed. */
static void no_record_before_one_gap_is_blamed_for_the_next(void **state) {
    for (size_t form = 0; form < 2; form++) {
        start(*state, "blob or string", form);
        struct fxt_record blob = blob_record(FXT_KIND_BLOB, "payload", 7);
        uint64_t record = form ? put_string(*state, 9, "some text") : put_record(*state, &blob);
        uint64_t zero = put_number(*state, 0);
        put_instants(*state, 20);
        uint64_t damage = trace_end(*state);
        put_text_words(*state, 4096 - (size_t)((damage - zero) / WORDS(1)));
        put_instants(*state, 20);
        struct outcome outcome = run_trace(*state, (struct settings){0});
        CHECK(&outcome, outcome.count == 2 && finding_of(&outcome, "zero-words", zero));
        CHECK(&outcome, finding_of(&outcome, "lost-framing", damage - WORDS(2)));
        CHECK(&outcome, !finding_on(&outcome, record, FXTLINT_NOTE));
        free_outcome(&outcome);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TRACE_TEST(extra_words_may_read_as_15_records),
        TRACE_TEST(an_unassigned_type_may_read_as_6_records),
        TRACE_TEST(extensions_between_covered_events_count_as_records),
        TRACE_TEST(a_trace_without_its_start_may_have_two_extensions_after_each_event),
        TRACE_TEST(an_unassigned_type_may_carry_a_trace_near_its_start),
        TRACE_TEST(padding_may_lie_over_records_from_another_time),
        TRACE_TEST(padding_may_lie_over_older_records),
        TRACE_TEST(several_paddings_may_lie_over_one_run_of_old_records),
        TRACE_TEST(two_records_of_one_repeated_word_are_a_fill),
        TRACE_TEST(the_further_the_search_has_come_the_longer_a_run_must_be),
        TRACE_TEST(a_magic_starts_a_run_only_with_a_record_after_it),
        TRACE_TEST(a_word_that_resembles_the_magic_needs_records_after_it),
        TRACE_TEST(one_zero_word_holds_no_definition),
        TRACE_TEST(a_copy_as_text_is_named_at_its_first_change),
        TRACE_TEST(the_tail_of_a_record_that_overran_holds_no_definition),
        TRACE_TEST(an_overflowed_blob_is_blamed_though_its_payload_goes_on_with_records),
        TRACE_TEST(an_error_casts_no_doubt_past_the_clean_events_after_it),
        TRACE_TEST(a_wrong_size_is_mended_though_a_doubtful_record_comes_soon),
        TRACE_TEST(damage_after_plain_records_leaves_the_unassigned_one_before_them),
        TRACE_TEST(damage_past_the_first_window_is_worded_as_before_it),
        TRACE_TEST(the_time_after_padding_is_looked_for_past_8_definitions),
        TRACE_TEST(no_weight_counts_against_flawless_records),
        TRACE_TEST(no_record_before_one_gap_is_blamed_for_the_next),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
