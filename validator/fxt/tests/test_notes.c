/* The known dialects are notes, and what only resembles them is not. */
#include "support/check.h"
#include "support/specimens.h"

static void an_instant_may_have_one_scope_word_up_to_2(void **state) {
    for (uint64_t scope = 0; scope <= 3; scope++) {
        restart_trace(*state);
        uint64_t instant = put_event(*state, FXT_EVENT_INSTANT, 1, 100, 0);
        put_extra_word(*state, instant, scope);
        EXPECT(*state, {scope <= 2 ? "instant-scope" : "trailing-words", instant});
        put_extra_word(*state, instant, 0);
        EXPECT(*state, {"trailing-words", instant});
    }
}

static void no_other_event_has_a_scope_word(void **state) {
    uint64_t complete = put_event(*state, FXT_EVENT_DURATION_COMPLETE, 1, 100, 200);
    put_extra_word(*state, complete, 0);
    EXPECT(*state, {"trailing-words", complete});
}

static void an_initialization_record_may_have_4_words(void **state) {
    uint64_t record = put_rate(*state, GIGAHERTZ);
    for (int words = 3; words <= 5; words++) {
        put_extra_word(*state, record, 1234567);
        EXPECT(*state, {words == 4 ? "long-initialization" : "trailing-words", record});
    }
}

static void metadata_type_0_is_padding_if_no_other_bit_is_set(void **state) {
    for (uint64_t size = 1; size < 4096; size = size * 4 + 3) {
        restart_trace(*state);
        uint64_t padding = put_raw_record(*state, size << 4);
        put_filler(*state, 12);
        EXPECT(*state, {"padding-record", padding});
        word_at(*state, padding)->value |= BIT(20);
        EXPECT(*state, {"unassigned-type", padding});
    }
}

static void empty_each_reference(struct trace *trace, struct specimen *specimen) {
    struct fxt_string *strings[MAX_SPECIMEN_STRINGS];
    size_t count = specimen_strings(specimen, strings);
    for (size_t i = 0; i < count; i++) {
        struct fxt_string original = *strings[i];
        if (original.ref != 0) {
            *strings[i] = inline_string("");
            uint64_t record = stage_specimen(trace, specimen);
            EXPECT(trace, {"empty-inline-string", record});
            *strings[i] = original;
        }
    }
}

static void reference_0x8000_is_a_note_everywhere(void **state) {
    for_each_clean_specimen(*state, NULL, empty_each_reference);
}

static void an_empty_string_record_defines_its_index(void **state) {
    uint64_t record = put_string(*state, 9, "");
    put_named_instant(*state, indexed_string(9));
    EXPECT(*state, {"empty-string-record", record});
}

static void provider_and_initialization_records_are_optional(void **state) {
    struct trace *trace = *state;
    struct fxt_record log = {FXT_KIND_LOG, 100, inline_thread(1), .name = plain_string("hello")};
    for (int way = 0; way < 4; way++) {
        bool provider = way % 2 == 1;
        bool rate = way >= 2;
        trace->count = 1;
        if (provider) {
            put_provider(trace, PROVIDER);
        }
        if (rate) {
            put_rate(trace, GIGAHERTZ);
        }
        put_record(trace, &log);
        put_record(trace, &log);
        struct outcome outcome = run_trace(trace, (struct settings){.notes = true});
        CHECK(&outcome, total_of(&outcome, "no-provider") == !provider);
        CHECK(&outcome, total_of(&outcome, "no-initialization") == !rate);
        CHECK(&outcome, total_at_least(&outcome, FXTLINT_WARNING) == 0);
        free_outcome(&outcome);
    }
}

static void notes_are_off_by_default(void **state) {
    put_magic(*state);
    put_string(*state, 9, "");
    put_extra_word(*state, put_named_instant(*state, inline_string("")), 1);
    struct outcome outcome = run_trace(*state, (struct settings){0});
    CHECK(&outcome, total_at_least(&outcome, FXTLINT_NOTE) == 0);
    free_outcome(&outcome);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TRACE_TEST(an_instant_may_have_one_scope_word_up_to_2),
        TRACE_TEST(no_other_event_has_a_scope_word),
        TRACE_TEST(an_initialization_record_may_have_4_words),
        TRACE_TEST(metadata_type_0_is_padding_if_no_other_bit_is_set),
        TRACE_TEST(reference_0x8000_is_a_note_everywhere),
        TRACE_TEST(an_empty_string_record_defines_its_index),
        TRACE_TEST(provider_and_initialization_records_are_optional),
        TRACE_TEST(notes_are_off_by_default),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
