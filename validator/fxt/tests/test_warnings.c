/* The rules about values within one record, each beside its near miss. */
#include "support/check.h"
#include "support/specimens.h"

/* Puts the record after the prologue. `rule` is NULL if it is to be clean. */
static void try_record(struct trace *trace, struct fxt_record record, const char *rule) {
    restart_trace(trace);
    uint64_t offset = put_record(trace, &record);
    put_filler(trace, 12);
    EXPECT(trace, {rule, offset});
}

static void try_argument(struct trace *trace, struct fxt_record record, const char *name,
                         uint8_t type, const char *rule) {
    record.arguments = &(struct fxt_argument){type, .name = inline_string(name)};
    record.argument_count = 1;
    label_trace(trace, "argument %s of type %d", name, type);
    try_record(trace, record, rule);
}

/* Whether a specimen has these bits in its header, which means that the type is assigned. */
static bool has_specimen(struct trace *trace, uint64_t header, uint64_t mask) {
    bool found = false;
    for (size_t i = 0; i < SPECIMEN_COUNT; i += 2) {
        struct specimen specimen;
        make_specimen(&specimen, i);
        uint64_t at = put_record(trace, &specimen.record);
        found |= (word_at(trace, at)->value & mask) == header;
        remove_words(trace, at, (size_t)(trace_end(trace) - at) / 8);
    }
    return found;
}

static void unassigned_record_types_are_skipped(void **state) {
    static const struct {
        uint64_t header;
        unsigned low, first, last, unknown_from;
    } ranges[] = {
        {0, 0, 11, 14, 16},  {0, 16, 5, 15, 20},  {0x40000, 20, 1, 15, 24}, {8, 60, 3, 15, 16},
        {10, 16, 3, 15, 28}, {15, 36, 1, 15, 40}, {15, 40, 2, 15, 0},
    };
    for (size_t i = 0; i < COUNT_OF(ranges); i++) {
        /* An unassigned type may use its other bits. */
        uint64_t others = ranges[i].unknown_from ? BITS(ranges[i].unknown_from, 59) : 0;
        for (uint64_t type = ranges[i].first; type <= ranges[i].last; type++) {
            struct fxt_record record = {FXT_KIND_UNKNOWN,
                                        .extra = {(const uint8_t *)"anything", 8}};
            uint64_t header = ranges[i].header | type << ranges[i].low;
            uint64_t mask =
                15 | UINT64_C(15) << ranges[i].low | (ranges[i].header >> 16 ? BITS(16, 19) : 0);
            record.as.unknown.header = header | others;
            if (!has_specimen(*state, header, mask)) {
                try_record(*state, record, "unassigned-type");
            }
        }
    }
}

static void unassigned_event_and_argument_types_are_skipped(void **state) {
    for (uint8_t type = 11; type <= 15; type++) {
        struct fxt_record event = event_record(type, 1, 100, 0);
        event.extra = (struct fxt_bytes){(const uint8_t *)"its data", 8};
        try_record(*state, event, "unassigned-type");
        try_argument(*state, event_record(FXT_EVENT_INSTANT, 1, 100, 0), "new", type,
                     "unassigned-type");
    }
}

static void blob_types_are_1_to_3(void **state) {
    static const uint8_t types[] = {0, 1, 2, 3, 4, 255};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        struct fxt_record blob = blob_record(FXT_KIND_BLOB, "data", 4);
        blob.as.blob.type = types[i];
        try_record(*state, blob, types[i] >= 1 && types[i] <= 3 ? NULL : "unassigned-value");
    }
}

static void kernel_object_types_have_gaps(void **state) {
    for (unsigned type = 0; type < 256; type += type < 40 ? 1 : 43) {
        bool assigned = type <= 36 && type != 7 && type != 8 && type != 10 && type != 13;
        struct fxt_record object = {FXT_KIND_KERNEL_OBJECT, .name = indexed_string(2),
                                    .as.kernel_object = {7000, (uint8_t)type}};
        label_trace(*state, "object type %u", type);
        try_record(*state, object, assigned ? NULL : "unassigned-value");
    }
}

static void only_a_legacy_switch_forbids_the_running_state(void **state) {
    for (uint8_t value = 0; value < 16; value++) {
        const char *unassigned = value > 5 ? "unassigned-value" : NULL;
        struct fxt_record record = {FXT_KIND_CONTEXT_SWITCH, .as.scheduling.outgoing_state = value};
        try_record(*state, record, unassigned);
        record.kind = FXT_KIND_LEGACY_SWITCH;
        try_record(*state, record, value == 1 ? "outgoing-running" : unassigned);
    }
}

static void provider_event_0_is_a_full_buffer(void **state) {
    for (uint8_t event = 0; event < 16; event++) {
        struct fxt_record record = {FXT_KIND_PROVIDER_EVENT, .as.provider = {PROVIDER, event}};
        try_record(*state, record, event == 0 ? "buffer-full" : "unassigned-value");
    }
}

static void a_tick_rate_of_0_is_one_error(void **state) {
    struct trace *trace = *state;
    trace->count = 1;
    put_whole_provider(trace, PROVIDER, 0);
    put_event(trace, FXT_EVENT_DURATION_COMPLETE, 1, 100, 200);
    EXPECT(trace, {"zero-tick-rate", record_after(trace, 8)});
    trace->count = 1;
    put_whole_provider(trace, PROVIDER, 1);
    EXPECT_CLEAN(trace);
}

static void a_definition_for_index_0_is_ignored(void **state) {
    uint64_t string = put_string(*state, 0, "not the empty string");
    uint64_t thread = put_thread(*state, 0, inline_thread(9));
    struct fxt_record event = event_record(FXT_EVENT_INSTANT, 0, 100, 0);
    event.name = indexed_string(0);
    expect_decoded(*state, put_record(*state, &event), &event);
    EXPECT(*state, {"index-zero", string}, {"index-zero", thread});
}

static void a_two_word_inline_process_is_understood(void **state) {
    for (size_t i = 0; i < SPECIMEN_COUNT; i += 2) {
        struct specimen specimen;
        make_specimen(&specimen, i);
        struct fxt_record *object = &specimen.record;
        for (int way = 0; way < 4 && object->kind == FXT_KIND_USERSPACE_OBJECT; way++) {
            object->thread = inline_thread(1);
            object->as.userspace_object.inline_tid = true;
            object->name = way % 2 ? indexed_string(2) : inline_string("a widget");
            object->argument_count = way < 2 ? 2 : 0;
            uint64_t offset = stage_specimen(*state, &specimen);
            EXPECT(*state, {"two-word-process", offset});
            expect_decoded(*state, offset, object);
        }
    }
}

static void overflow_time(struct trace *trace, struct specimen *specimen) {
    struct fxt_record *record = &specimen->record;
    bool complete = record->kind == FXT_KIND_EVENT && record->as.event.type == 4;
    for (uint64_t past = 0; past < 2 && record->timestamp != 0; past++) {
        *(complete ? &record->as.event.end : &record->timestamp) = INT64_MAX + past;
        uint64_t offset = stage_specimen(trace, specimen);
        struct outcome outcome = run_trace(trace, (struct settings){.no_timeline = true});
        CHECK(&outcome, outcome.count == past);
        CHECK(&outcome, !past || finding_of(&outcome, "time-overflow", offset));
        free_outcome(&outcome);
    }
}

static void any_time_from_2_to_the_63_nanoseconds_is_a_warning(void **state) {
    for_each_clean_specimen(*state, NULL, overflow_time);
}

static void the_last_good_tick_depends_on_the_rate(void **state) {
    /* Each is the largest t for which t * 10^9 / rate, rounded down, is below 2^63. */
    static const uint64_t limits[][2] = {
        {1, UINT64_C(9223372036)},
        {24000000, UINT64_C(221360928884514619)},
        {1500000000, UINT64_C(13835058055282163711)},
        {2000000000, UINT64_MAX},
        {UINT64_MAX, UINT64_MAX},
    };
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        restart_trace(*state);
        put_whole_provider(*state, 2, limits[i][0]);
        put_event(*state, FXT_EVENT_INSTANT, 1, limits[i][1], 0);
        EXPECT_CLEAN(*state);
        if (limits[i][1] < UINT64_MAX) {
            uint64_t late = put_event(*state, FXT_EVENT_INSTANT, 1, limits[i][1] + 1, 0);
            EXPECT(*state, {"time-overflow", late});
        }
    }
}

static void a_counter_needs_a_numeric_argument(void **state) {
    struct fxt_record counter = event_record(FXT_EVENT_COUNTER, 1, 100, 1);
    try_record(*state, counter, "counter-without-value");
    for (uint8_t type = 0; type <= 10; type++) {
        try_argument(*state, counter, "value", type,
                     type >= 1 && type <= 5 ? NULL : "counter-without-value");
    }
    const struct fxt_argument mixed[] = {{FXT_ARG_STRING, .name = indexed_string(3)},
                                         {FXT_ARG_DOUBLE, .name = indexed_string(4)}};
    counter.arguments = mixed;
    counter.argument_count = 2;
    try_record(*state, counter, NULL);
}

static void conventional_arguments_have_their_type(void **state) {
    const struct fxt_record thread = {FXT_KIND_KERNEL_OBJECT, .as.kernel_object = {7101, 2}};
    const struct fxt_record channel = {FXT_KIND_KERNEL_OBJECT, .as.kernel_object = {7101, 4}};
    const struct fxt_record change = {.kind = FXT_KIND_CONTEXT_SWITCH};
    const struct fxt_record wakeup = {.kind = FXT_KIND_THREAD_WAKEUP};
    for (uint8_t type = 0; type <= 10; type++) {
        const char *unless_koid = type == 8 ? NULL : "argument-type";
        const char *unless_int32 = type == 1 ? NULL : "argument-type";
        try_argument(*state, thread, "process", type, unless_koid);
        try_argument(*state, wakeup, "waker", type, unless_koid);
        try_argument(*state, wakeup, "weight", type, unless_int32);
        try_argument(*state, change, "incoming_weight", type, unless_int32);
        try_argument(*state, change, "outgoing_weight", type, unless_int32);
        try_argument(*state, thread, "processes", type, NULL);
        try_argument(*state, channel, "process", type, NULL);
        try_argument(*state, change, "weight", type, NULL);
    }
}

static void a_conventional_name_may_be_indexed(void **state) {
    const struct fxt_record thread = {FXT_KIND_KERNEL_OBJECT, .as.kernel_object = {7101, 2}};
    const struct fxt_argument argument = {FXT_ARG_UINT64, .name = indexed_string(9)};
    put_string(*state, 9, "process");
    uint64_t record = put_with_argument(*state, thread, argument);
    put_string(*state, 9, "priority");
    put_with_argument(*state, thread, argument);
    EXPECT(*state, {"argument-type", record});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TRACE_TEST(unassigned_record_types_are_skipped),
        TRACE_TEST(unassigned_event_and_argument_types_are_skipped),
        TRACE_TEST(blob_types_are_1_to_3),
        TRACE_TEST(kernel_object_types_have_gaps),
        TRACE_TEST(only_a_legacy_switch_forbids_the_running_state),
        TRACE_TEST(provider_event_0_is_a_full_buffer),
        TRACE_TEST(a_tick_rate_of_0_is_one_error),
        TRACE_TEST(a_definition_for_index_0_is_ignored),
        TRACE_TEST(a_two_word_inline_process_is_understood),
        TRACE_TEST(any_time_from_2_to_the_63_nanoseconds_is_a_warning),
        TRACE_TEST(the_last_good_tick_depends_on_the_rate),
        TRACE_TEST(a_counter_needs_a_numeric_argument),
        TRACE_TEST(conventional_arguments_have_their_type),
        TRACE_TEST(a_conventional_name_may_be_indexed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
