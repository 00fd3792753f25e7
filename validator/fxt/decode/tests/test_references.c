/* String and thread references, per provider, and the order of metadata. */
#include "support/check.h"
#include "support/specimens.h"

static void undefine_each_string(struct trace *trace, struct specimen *specimen) {
    struct fxt_string *strings[MAX_SPECIMEN_STRINGS];
    size_t count = specimen_strings(specimen, strings);
    for (size_t i = 0; i < count; i++) {
        struct fxt_string original = *strings[i];
        if (original.ref != 0) {
            *strings[i] = indexed_string(i % 2 ? 0x7fff : STRING_COUNT + 1);
            strings[i]->undefined = true;
            uint64_t record = stage_specimen(trace, specimen);
            EXPECT(trace, {"undefined-string", record});
            expect_decoded(trace, record, &specimen->record);

            *strings[i] = indexed_string(0);
            stage_specimen(trace, specimen);
            EXPECT_CLEAN(trace);
            *strings[i] = original;
        }
    }
}

static void an_undefined_string_is_an_error_everywhere(void **state) {
    for_each_clean_specimen(*state, NULL, undefine_each_string);
}

static void undefine_thread(struct trace *trace, struct specimen *specimen,
                            struct fxt_thread *thread) {
    struct fxt_thread original = *thread;
    if (original.ref != 0) {
        *thread = (struct fxt_thread){.ref = 0xff, .undefined = true};
        uint64_t record = stage_specimen(trace, specimen);
        EXPECT(trace, {"undefined-thread", record});
        expect_decoded(trace, record, &specimen->record);
        *thread = original;
    }
}

static void undefine_each_thread(struct trace *trace, struct specimen *specimen) {
    undefine_thread(trace, specimen, &specimen->record.thread);
    if (specimen->record.kind == FXT_KIND_LEGACY_SWITCH) {
        undefine_thread(trace, specimen, &specimen->record.as.scheduling.incoming);
    }
}

static void an_undefined_thread_is_an_error_everywhere(void **state) {
    for_each_clean_specimen(*state, NULL, undefine_each_thread);
}

static void a_definition_counts_from_its_place_on(void **state) {
    struct fxt_record event = event_record(FXT_EVENT_INSTANT, 9, 100, 0);
    event.name = indexed_string(9);
    uint64_t early = put_record(*state, &event);
    put_string(*state, 9, "late");
    put_thread(*state, 9, inline_thread(9));
    put_record(*state, &event);
    EXPECT(*state, {"undefined-string", early}, {"undefined-thread", early});
}

static void every_index_can_be_defined(void **state) {
    struct trace *trace = *state;
    for (unsigned index = 0x7fff; index > 0; index--) {
        struct fxt_record event =
            event_record(FXT_EVENT_INSTANT, (uint8_t)(index % 255 + 1), 100, 0);
        event.category = event.name = indexed_string((uint16_t)index);
        put_string(trace, (uint16_t)index, "name");
        put_thread(trace, event.thread.ref, inline_thread(event.thread.ref));
        put_record(trace, &event);
    }
    struct outcome outcome = run_trace(trace, (struct settings){0});
    CHECK(&outcome, outcome.status == FXTLINT_OK && outcome.count == 0);
    free_outcome(&outcome);
}

static void the_last_definition_wins(void **state) {
    static const char *const texts[] = {"a much longer text than was there before", "x", "again"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        struct fxt_record event = event_record(FXT_EVENT_INSTANT, 1, 100, 0);
        event.name = plain_string(texts[i]);
        event.name.ref = 2;
        event.thread.tid = 9000 + i;
        put_string(*state, 2, texts[i]);
        put_thread(*state, 1, event.thread);
        expect_decoded(*state, put_record(*state, &event), &event);
    }
    EXPECT_CLEAN(*state);
}

static void tables_belong_to_their_provider(void **state) {
    struct trace *trace = *state;
    struct fxt_record event = event_record(FXT_EVENT_INSTANT, 1, 100, 0);
    event.category = indexed_string(0);
    put_provider(trace, 2);
    put_rate(trace, GIGAHERTZ);
    uint64_t borrowed = put_record(trace, &event);
    put_string(trace, 2, "another text");
    put_thread(trace, 1, inline_thread(77));
    put_section(trace, PROVIDER);
    put_provider_event(trace, 2, 1);
    expect_decoded(trace, put_record(trace, &event), &event);
    struct outcome outcome = run_trace(trace, (struct settings){0});
    CHECK(&outcome, finding_of(&outcome, "undefined-string", borrowed));
    CHECK(&outcome, finding_of(&outcome, "undefined-thread", borrowed));
    CHECK(&outcome, total_at_least(&outcome, FXTLINT_ERROR) == 2);
    free_outcome(&outcome);
}

static void declaring_a_provider_again_clears_its_tables(void **state) {
    struct trace *trace = *state;
    struct fxt_record event = event_record(FXT_EVENT_INSTANT, 1, 100, 0);
    event.category = indexed_string(0);
    put_record(trace, &event);
    uint64_t again = put_provider(trace, PROVIDER);
    put_rate(trace, GIGAHERTZ);
    uint64_t stale = put_record(trace, &event);
    EXPECT(trace, {"redeclared-provider", again}, {"undefined-string", stale},
           {"undefined-thread", stale});
}

static void a_repeated_magic_clears_nothing(void **state) {
    uint64_t magic = put_magic(*state);
    put_filler(*state, 3);
    EXPECT(*state, {"repeated-magic", magic});
}

static void a_section_needs_a_provider_declared_before_it(void **state) {
    uint64_t section = put_section(*state, 2);
    put_section(*state, PROVIDER);
    put_filler(*state, 3);
    EXPECT(*state, {"undeclared-provider", section});
    put_whole_provider(*state, 2, GIGAHERTZ);
    put_section(*state, 2);
    EXPECT(*state, {"undeclared-provider", section});
}

static void an_undeclared_provider_still_has_tables_of_its_own(void **state) {
    uint64_t section = put_section(*state, 2);
    put_rate(*state, GIGAHERTZ);
    put_string(*state, 1, "one");
    put_thread(*state, 1, inline_thread(1));
    put_named_instant(*state, indexed_string(1));
    uint64_t borrowed = put_named_instant(*state, indexed_string(2));
    EXPECT(*state, {"undeclared-provider", section}, {"undefined-string", borrowed});
}

static void provider_0_always_exists(void **state) {
    struct trace *trace = *state;
    trace->count = 1;
    put_rate(trace, GIGAHERTZ);
    put_string(trace, 1, "kernel");
    put_thread(trace, 1, inline_thread(1));
    put_whole_provider(trace, PROVIDER, GIGAHERTZ);
    put_section(trace, 0);
    put_named_instant(trace, indexed_string(1));
    struct outcome outcome = run_trace(trace, (struct settings){0});
    CHECK(&outcome, outcome.count == 0);
    free_outcome(&outcome);

    trace->count = 1;
    put_whole_provider(trace, 0, GIGAHERTZ);
    put_filler(trace, 3);
    EXPECT_CLEAN(trace);
}

static void a_provider_event_may_precede_the_declaration_but_needs_one(void **state) {
    uint64_t event = put_provider_event(*state, 2, FXT_PROVIDER_BUFFER_FULL);
    EXPECT(*state, {"buffer-full", event}, {"stray-provider-event", event});
    put_whole_provider(*state, 2, GIGAHERTZ);
    EXPECT(*state, {"buffer-full", event});
}

static void damage_explains_only_definitions_that_it_could_have_held(void **state) {
    uint64_t zeros = put_byte_run(*state, ROLE_BINARY, (const uint8_t[64]){0}, 64);
    put_filler(*state, 12);
    uint64_t first = put_named_instant(*state, indexed_string(9));
    put_named_instant(*state, indexed_string(10));
    EXPECT(*state, {"zero-words", zeros}, {"lost-definition", first});
    put_whole_provider(*state, 2, GIGAHERTZ);
    uint64_t own = put_named_instant(*state, indexed_string(9));
    EXPECT(*state, {"zero-words", zeros}, {"lost-definition", first}, {"undefined-string", own});
}

static void change_rate_after(struct trace *trace, struct specimen *specimen) {
    restart_trace(trace);
    trace->count = (size_t)record_around(trace, trace_end(trace) - 8) / 8; /* a module is timed */
    put_record(trace, &specimen->record);
    put_rate(trace, GIGAHERTZ);
    uint64_t change = put_rate(trace, 24000000);
    struct outcome outcome = run_trace(trace, (struct settings){.no_timeline = true});
    bool timed = specimen->record.timestamp != 0;
    CHECK(&outcome, timed == (finding_of(&outcome, "late-initialization", change) != NULL));
    CHECK(&outcome, outcome.count == timed + total_of(&outcome, "undefined-module"));
    free_outcome(&outcome);
}

static void the_rate_must_not_change_after_a_timed_record(void **state) {
    for_each_clean_specimen(*state, NULL, change_rate_after);
}

static void another_providers_timed_records_do_not_fix_the_rate(void **state) {
    put_filler(*state, 3);
    put_whole_provider(*state, 2, 24000000);
    EXPECT_CLEAN(*state);
}

static void a_module_precedes_its_mappings_in_its_provider(void **state) {
    struct fxt_record mmap = {FXT_KIND_PROFILER_MMAP, .as.mmap.module_id = 5};
    uint64_t early = put_record(*state, &mmap);
    put_record(*state, &(struct fxt_record){FXT_KIND_PROFILER_MODULE, .as.module.id = 5});
    put_record(*state, &mmap);
    put_whole_provider(*state, 2, GIGAHERTZ);
    uint64_t foreign = put_record(*state, &mmap);
    EXPECT(*state, {"undefined-module", early}, {"undefined-module", foreign});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TRACE_TEST(an_undefined_string_is_an_error_everywhere),
        TRACE_TEST(an_undefined_thread_is_an_error_everywhere),
        TRACE_TEST(a_definition_counts_from_its_place_on),
        TRACE_TEST(every_index_can_be_defined),
        TRACE_TEST(the_last_definition_wins),
        TRACE_TEST(tables_belong_to_their_provider),
        TRACE_TEST(declaring_a_provider_again_clears_its_tables),
        TRACE_TEST(a_repeated_magic_clears_nothing),
        TRACE_TEST(a_section_needs_a_provider_declared_before_it),
        TRACE_TEST(an_undeclared_provider_still_has_tables_of_its_own),
        TRACE_TEST(provider_0_always_exists),
        TRACE_TEST(a_provider_event_may_precede_the_declaration_but_needs_one),
        TRACE_TEST(damage_explains_only_definitions_that_it_could_have_held),
        TRACE_TEST(the_rate_must_not_change_after_a_timed_record),
        TRACE_TEST(another_providers_timed_records_do_not_fix_the_rate),
        TRACE_TEST(a_module_precedes_its_mappings_in_its_provider),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
