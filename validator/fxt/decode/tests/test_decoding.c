/* Valid records decode to the members that were written, and have no finding. */
#include "support/check.h"
#include "support/generator.h"
#include "support/specimens.h"

static void every_specimen_decodes(void **state) {
    for (size_t i = 0; i < SPECIMEN_COUNT; i++) {
        struct specimen specimen;
        make_specimen(&specimen, i);
        expect_decoded(*state, stage_specimen(*state, &specimen), &specimen.record);
    }
}

static void check_clean(struct trace *trace, struct specimen *specimen) {
    uint64_t offset = stage_specimen(trace, specimen);
    EXPECT_CLEAN(trace);
    expect_decoded(trace, offset, &specimen->record);
}

static void every_specimen_is_clean_with_any_padding(void **state) {
    static const char longest[] = "ten letter";
    for (size_t skipped = 0; skipped + 1 < sizeof longest; skipped++) {
        for_each_clean_specimen(*state, longest + skipped, check_clean);
    }
}

/* These words were worked out from the specification, without any encoder. */
static void literal_words_decode(void **state) {
    struct trace *trace = *state;
    uint64_t offset = put_word(trace, ROLE_RECORD, UINT64_C(0x8002000103110064), 0);
    put_number(trace, 1000);
    put_word(trace, ROLE_TEXT, 0x6968, 0);
    put_word(trace, ROLE_ARGUMENT, UINT64_C(0x0000000000030025), 0);
    put_number(trace, UINT64_C(0x3ff8000000000000));
    put_number(trace, 77);
    struct fxt_record counter = event_record(FXT_EVENT_COUNTER, 3, 1000, 77);
    counter.name = inline_string("hi");
    counter.arguments =
        &(struct fxt_argument){FXT_ARG_DOUBLE, indexed_string(3), .as.double_value = 1.5};
    counter.argument_count = 1;
    expect_decoded(trace, offset, &counter);
    EXPECT_CLEAN(trace);
}

static void the_fullest_records_decode(void **state) {
    static const uint64_t frames[255] = {1, 2, 3, [254] = 4};
    static const uint8_t payload[4094 * 8] = {1, 2, 3, [4094 * 8 - 1] = 4};
    struct fxt_argument arguments[15];
    for (size_t i = 0; i < COUNT_OF(arguments); i++) {
        arguments[i] = (struct fxt_argument){FXT_ARG_KOID, indexed_string(3), .as.uint_value = i};
    }
    struct fxt_record records[] = {
        event_record(FXT_EVENT_DURATION_COMPLETE, 1, 5, 6),
        blob_record(FXT_KIND_BLOB, payload, sizeof payload),
        blob_record(FXT_KIND_BARE_LARGE_BLOB, payload, sizeof payload),
        blob_record(FXT_KIND_BARE_LARGE_BLOB, payload, 0),
        {FXT_KIND_PROFILER_BACKTRACE, .thread = indexed_thread(1), .as.backtrace = {frames, 255}},
        {FXT_KIND_PROFILER_BACKTRACE, .thread = indexed_thread(1), .as.backtrace = {frames, 0}},
    };
    records[0].arguments = arguments;
    records[0].argument_count = COUNT_OF(arguments);
    for (size_t i = 0; i < COUNT_OF(records); i++) {
        restart_trace(*state);
        expect_decoded(*state, put_record(*state, &records[i]), &records[i]);
        EXPECT_CLEAN(*state);
    }
}

static void unassigned_parts_are_passed_on(void **state) {
    struct fxt_bytes words = {(const uint8_t *)"two whole words.", 16};
    struct fxt_record unknown = {FXT_KIND_UNKNOWN, .as.unknown.header = 0xabcd003b, .extra = words};
    expect_decoded(*state, put_record(*state, &unknown), &unknown);

    const struct fxt_argument arguments[] = {
        {12, inline_string("future"), .as.uint_value = 0x89abcdef, .extra = words},
        {FXT_ARG_BOOL, indexed_string(3), .as.bool_value = false, .extra = words},
    };
    struct fxt_record event = event_record(13, 1, 100, 0);
    event.arguments = arguments;
    event.argument_count = COUNT_OF(arguments);
    event.extra = words;
    expect_decoded(*state, put_record(*state, &event), &event);
}

static void the_source_gives_place_provider_and_rate(void **state) {
    struct trace *trace = *state;
    uint64_t info = put_provider(trace, 9);
    uint64_t rate = put_rate(trace, 24000000);
    uint64_t section = put_section(trace, PROVIDER);
    struct outcome outcome = run_trace(trace, (struct settings){.keep_records = true});
    uint64_t next = 0;
    for (size_t i = 0; i < outcome.kept_count; i++) {
        const struct fxt_source *source = &outcome.records[i].source;
        assert_int_equal(source->offset, next);
        assert_int_equal(source->bytes.length, source->size);
        assert_int_equal(source->condition, FXT_SOUND);
        assert_int_equal(source->provider, next == 0 ? 0 : next == info || next == rate ? 9 : 1);
        assert_int_equal(source->ticks_per_second, next == rate ? 24000000 : GIGAHERTZ);
        next += source->size;
    }
    assert_int_equal(next, section + 8);
    assert_int_equal(outcome.record_count, outcome.kept_count);
    free_outcome(&outcome);
}

static void a_record_follows_its_findings_and_states_its_condition(void **state) {
    struct trace *trace = *state;
    uint64_t warned = put_string(trace, 0, "ignored");
    put_filler(trace, 20);
    uint64_t faulty = put_named_instant(trace, indexed_string(99));
    put_filler(trace, 20);
    uint64_t unreadable = put_string(trace, 9, "short");
    set_bits(trace, unreadable, 32, 46, 50);
    put_filler(trace, 20);
    struct outcome outcome = run_trace(trace, (struct settings){.keep_records = true});
    const uint64_t offsets[] = {[FXT_SOUND] = warned, faulty, unreadable};
    for (size_t i = 0; i < COUNT_OF(offsets); i++) {
        const struct kept_record *record = record_at(&outcome, offsets[i]);
        CHECK(&outcome, record && record->source.condition == i && record->findings_before > i);
    }
    free_outcome(&outcome);
}

static void generated_traces_are_clean(void **state) {
    for (uint64_t seed = 0; seed < 16; seed++) {
        generate_trace(*state, seed, 3000, seed % 2 ? IN_TIME_ORDER : COMPLETE_EVENTS_LAST);
        struct outcome outcome = run_trace(*state, (struct settings){0});
        CHECK(&outcome, outcome.status == FXTLINT_OK && outcome.count == 0);
        CHECK(&outcome, seed % 2 == 0 || !outcome.second_pass);
        free_outcome(&outcome);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TRACE_TEST(every_specimen_decodes),
        TRACE_TEST(every_specimen_is_clean_with_any_padding),
        TRACE_TEST(literal_words_decode),
        TRACE_TEST(the_fullest_records_decode),
        TRACE_TEST(unassigned_parts_are_passed_on),
        TRACE_TEST(the_source_gives_place_provider_and_rate),
        TRACE_TEST(a_record_follows_its_findings_and_states_its_condition),
        TRACE_TEST(generated_traces_are_clean),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
