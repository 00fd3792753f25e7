/* Each limit from both sides. A refusal writes nothing, and the trace stays valid. */
#include "core/array.h"
#include "writer/tests/trace.h"

static void counts_and_indexes_fit_their_fields(void **state) {
    static const struct fxt_argument arguments[16] = {0};
    static const uint64_t frames[256] = {0};
    (void)state;
    start_trace(0);
    assert_written(FXT_KIND_EVENT, .arguments = arguments, .argument_count = 15);
    assert_refused(TOO_MANY_ARGUMENTS, FXT_KIND_EVENT, .arguments = arguments,
                   .argument_count = 16);
    assert_refused(TOO_MANY_ARGUMENTS, FXT_KIND_LOG, ARGUMENT(FXT_ARG_NULL));
    assert_written(FXT_KIND_THREAD, .as.definition = {255});
    assert_refused(OUT_OF_RANGE, FXT_KIND_THREAD, .as.definition = {256});
    assert_written(FXT_KIND_STRING, .name = TEXT("s"), .as.definition = {32767});
    assert_refused(OUT_OF_RANGE, FXT_KIND_STRING, .name = TEXT("s"), .as.definition = {32768});
    assert_written(FXT_KIND_PROFILER_BACKTRACE, .as.backtrace = {frames, 255});
    assert_refused(TOO_LARGE, FXT_KIND_PROFILER_BACKTRACE, .as.backtrace = {frames, 256});
    finish_without_warning();
}

static void numbers_never_spill_into_a_neighbour(void **state) {
    (void)state;
    start_trace(ALLOW_ALL);
    assert_written(FXT_KIND_EVENT, ARGUMENT(FXT_ARG_INT32, .as.int_value = INT32_MAX));
    assert_refused(OUT_OF_RANGE, FXT_KIND_EVENT,
                   ARGUMENT(FXT_ARG_INT32, .as.int_value = 1LL << 31));
    assert_written(FXT_KIND_EVENT, ARGUMENT(FXT_ARG_INT32, .as.int_value = INT32_MIN));
    assert_refused(OUT_OF_RANGE, FXT_KIND_EVENT,
                   ARGUMENT(FXT_ARG_INT32, .as.int_value = INT32_MIN - 1LL));
    assert_written(FXT_KIND_EVENT, ARGUMENT(FXT_ARG_UINT32, .as.uint_value = UINT32_MAX));
    assert_refused(OUT_OF_RANGE, FXT_KIND_EVENT,
                   ARGUMENT(FXT_ARG_UINT32, .as.int_value = 1LL << 32));
    assert_written(FXT_KIND_EVENT, ARGUMENT(15), .as.event.type = 15);
    assert_refused(OUT_OF_RANGE, FXT_KIND_EVENT, .as.event.type = 16);
    assert_refused(OUT_OF_RANGE, FXT_KIND_EVENT, ARGUMENT(16));
    assert_written(FXT_KIND_LEGACY_SWITCH, .as.scheduling = {255, 15});
    assert_refused(OUT_OF_RANGE, FXT_KIND_LEGACY_SWITCH, .as.scheduling = {256});
    assert_refused(OUT_OF_RANGE, FXT_KIND_LEGACY_SWITCH, .as.scheduling = {0, 16});
    assert_refused(OUT_OF_RANGE, FXT_KIND_LEGACY_SWITCH, .as.scheduling = {0, FXT_STATE_RUNNING});
    assert_written(FXT_KIND_CONTEXT_SWITCH, .as.scheduling = {65535, FXT_STATE_RUNNING});
    assert_written(FXT_KIND_PROFILER_MMAP, .as.mmap.flags = 7);
    assert_refused(OUT_OF_RANGE, FXT_KIND_PROFILER_MMAP, .as.mmap.flags = 8);
    assert_written(FXT_KIND_PROVIDER_EVENT, .as.provider = {1, 15});
    assert_refused(OUT_OF_RANGE, FXT_KIND_PROVIDER_EVENT, .as.provider = {1, 16});
    assert_written(FXT_KIND_INITIALIZATION, .as.initialization = {1});
    assert_refused(OUT_OF_RANGE, FXT_KIND_INITIALIZATION);
    assert_refuses(OUT_OF_RANGE, fxtwriter_provider(writer, 2, "p", 0));
    finish_without_error();
}

static void sizes_never_wrap(void **state) {
    (void)state;
    start_trace(ALLOW_ALL);
    assert_written(FXT_KIND_BLOB, .as.blob = {1, .payload = some_bytes(32752)});
    assert_refused(TOO_LARGE, FXT_KIND_BLOB, .as.blob = {1, .payload = some_bytes(32753)});
    assert_written(FXT_KIND_EVENT, .category = inline_letters(16368),
                   .name = inline_letters(16376));
    assert_refused(TOO_LARGE, FXT_KIND_EVENT, .thread.tid = 99, .category = inline_letters(16369),
                   .name = inline_letters(16376), ARGUMENT(FXT_ARG_NULL, TEXT("not defined")));
    assert_string_equal(fxtwriter_reason(writer), "record size in words");
    assert_written(FXT_KIND_STRING, .name = letters(32752), .as.definition = {9});
    assert_refused(TOO_LARGE, FXT_KIND_STRING, .name = letters(32753), .as.definition = {10});
    assert_written(FXT_KIND_BARE_LARGE_BLOB, .name = letters(32767));
    assert_refused(TOO_LARGE, FXT_KIND_BARE_LARGE_BLOB, .name = letters(32768));
    assert_written(FXT_KIND_PROFILER_MODULE, .name = letters(255),
                   .as.module = {1, some_bytes(255)});
    assert_refused(TOO_LARGE, FXT_KIND_PROFILER_MODULE, .name = letters(256));
    assert_refused(TOO_LARGE, FXT_KIND_PROFILER_MODULE, .as.module = {1, some_bytes(256)});
    assert_written(FXT_KIND_PROVIDER_INFO, .name = letters(255), .as.provider.id = 2);
    assert_refused(TOO_LARGE, FXT_KIND_PROVIDER_INFO, .name = letters(256), .as.provider.id = 3);
    /* The largest blob fits the format, though not this buffer. */
    assert_refused(FULL, FXT_KIND_BARE_LARGE_BLOB, .as.blob.length = (UINT32_MAX - 3ULL) * 8);
    assert_refused(TOO_LARGE, FXT_KIND_BARE_LARGE_BLOB,
                   .as.blob.length = (UINT32_MAX - 3ULL) * 8 + 1);
    assert_refused(TOO_LARGE, FXT_KIND_BARE_LARGE_BLOB, .as.blob.length = UINT64_MAX);
    finish_without_error();
}

static void long_strings_are_interned_so_that_the_record_fits(void **state) {
    (void)state;
    start_trace(0);
    const struct fxt_argument values[] = {{FXT_ARG_STRING, .as.string = letters(32000)},
                                          {FXT_ARG_STRING, .as.string = letters(31999)}};
    const struct fxt_record *record = RECORD(FXT_KIND_EVENT, .arguments = values, 2);
    assert_refuses(TOO_LARGE, fxtwriter_write_exact(writer, record));
    assert_ok(fxtwriter_write(writer, record));
    assert_tail(0x1200044, 0, 0x100000016, 0x200000016);
    finish_without_warning();
}

static void a_cut_character_is_refused_wherever_it_stands(void **state) {
    const struct fxt_string whole = TEXT("\xe2\x82\xac");
    const struct fxt_string cut = {.text = whole.text, .length = 2};
    (void)state;
    start_trace(0);
    assert_written(FXT_KIND_EVENT, .name = whole);
    assert_refused(INVALID_UTF8, FXT_KIND_EVENT, .category = TEXT("new"), .name = cut);
    assert_refused(INVALID_UTF8, FXT_KIND_EVENT, .category = cut);
    assert_refused(INVALID_UTF8, FXT_KIND_EVENT, ARGUMENT(FXT_ARG_NULL, cut));
    assert_refused(INVALID_UTF8, FXT_KIND_EVENT, ARGUMENT(FXT_ARG_STRING, .as.string = cut));
    assert_refused(INVALID_UTF8, FXT_KIND_LOG, .name = cut);
    assert_refused(INVALID_UTF8, FXT_KIND_STRING, .name = cut, .as.definition = {9});
    assert_refused(INVALID_UTF8, FXT_KIND_KERNEL_OBJECT, .name = cut);
    assert_refuses(INVALID_UTF8, fxtwriter_provider(writer, 2, "\xff", SECOND));
    finish_without_warning();
    start_trace(FXTWRITER_ALLOW_UNPORTABLE);
    assert_written(FXT_KIND_KERNEL_OBJECT, .name = cut);
    assert_tail(0x8002000037, 0, 0x82e2);
    finish_without_warning();
}

static void conventional_arguments_have_their_types(void **state) {
    (void)state;
    start_trace(ALLOW_ALL);
    assert_written(FXT_KIND_KERNEL_OBJECT, ARGUMENT(FXT_ARG_KOID, TEXT("process")),
                   .as.kernel_object.type = FXT_OBJECT_THREAD);
    assert_refused(WRONG_TYPE, FXT_KIND_KERNEL_OBJECT, ARGUMENT(FXT_ARG_UINT64, TEXT("process")),
                   .as.kernel_object.type = FXT_OBJECT_THREAD);
    assert_written(FXT_KIND_KERNEL_OBJECT, ARGUMENT(FXT_ARG_UINT64, TEXT("process")));
    assert_written(FXT_KIND_THREAD_WAKEUP, ARGUMENT(FXT_ARG_INT32, TEXT("weight")));
    assert_refused(WRONG_TYPE, FXT_KIND_THREAD_WAKEUP, ARGUMENT(FXT_ARG_INT64, TEXT("weight")));
    assert_refused(WRONG_TYPE, FXT_KIND_THREAD_WAKEUP, ARGUMENT(FXT_ARG_INT64, TEXT("waker")));
    assert_refused(WRONG_TYPE, FXT_KIND_CONTEXT_SWITCH, ARGUMENT(0, TEXT("incoming_weight")));
    assert_refused(WRONG_TYPE, FXT_KIND_CONTEXT_SWITCH, ARGUMENT(0, TEXT("outgoing_weight")));
    finish_without_warning();
}

static void times_are_checked_on_every_path(void **state) {
    static const uint64_t rates[][2] = {
        {SECOND, INT64_MAX}, {1, 9223372036}, {24000000, 221360928884514619}};
    const enum fxt_event_type complete = FXT_EVENT_DURATION_COMPLETE;
    (void)state;
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        struct fxtwriter_event event = {.type = FXT_EVENT_DURATION_COMPLETE};
        struct fxtwriter_prepared prepared;
        uint64_t last = rates[i][1];
        start_bare_trace(0, 0);
        assert_ok(fxtwriter_provider(writer, 1, NULL, rates[i][0]));
        assert_ok(fxtwriter_prepare(writer, &prepared, RECORD(FXT_KIND_EVENT, .as.event = {4})));
        assert_written(FXT_KIND_EVENT, last, .as.event = {4, last});
        assert_ok(fxtwriter_write_event(writer, &event, last, last));
        assert_ok(fxtwriter_emit(writer, &prepared, complete, last, last, NULL, 0));
        assert_refused(NEGATIVE_DURATION, FXT_KIND_EVENT, 5, .as.event = {4, 4});
        assert_refuses(NEGATIVE_DURATION, fxtwriter_write_event(writer, &event, 5, 4));
        assert_refuses(NEGATIVE_DURATION,
                       fxtwriter_emit(writer, &prepared, complete, 5, 4, NULL, 0));
        assert_refused(SUSPECT, FXT_KIND_LOG, last + 1);
        assert_refuses(SUSPECT, fxtwriter_write_event(writer, &event, 5, last + 1));
        assert_refuses(SUSPECT, fxtwriter_emit(writer, &prepared, complete, 5, last + 1, NULL, 0));
        finish_without_warning();
    }
}

/* Each is refused with the other flag, and accepted with its own. */
static void assert_need_flag(const struct fxt_record *records, size_t count, unsigned flag) {
    for (size_t i = 0; i < 2 * count; i++) {
        start_trace(i % 2 ? flag : ALLOW_ALL - flag);
        assert_written(FXT_KIND_EVENT, .name = TEXT("first"));
        if (i % 2) {
            assert_ok(fxtwriter_write_exact(writer, &records[i / 2]));
        } else if (flag == FXTWRITER_ALLOW_SUSPECT) {
            assert_refuses(SUSPECT, fxtwriter_write_exact(writer, &records[i / 2]));
        } else {
            assert_refuses(UNPORTABLE, fxtwriter_write_exact(writer, &records[i / 2]));
        }
        (i % 2 && flag == FXTWRITER_ALLOW_SUSPECT ? finish_without_error
                                                  : finish_without_warning)();
    }
}

static void what_readers_disagree_on_needs_a_flag(void **state) {
    static const uint8_t zeros[16] = {0};
    const struct fxt_record records[] = {
        {.kind = FXT_KIND_MAGIC},
        {.kind = FXT_KIND_PADDING},
        {.kind = FXT_KIND_PROVIDER_SECTION},
        {.kind = FXT_KIND_USERSPACE_OBJECT},
        {.kind = FXT_KIND_BARE_LARGE_BLOB},
        {FXT_KIND_LARGE_BLOB, .as.blob.payload = some_bytes(4089 * 8 + 1)},
        {FXT_KIND_STRING, .name = TEXT("second"), .as.definition = {1}},
        {FXT_KIND_STRING, .as.definition = {2}},
        {FXT_KIND_THREAD, .as.definition = {1}},
        {FXT_KIND_EVENT, ARGUMENT(FXT_ARG_BLOB)},
        {FXT_KIND_EVENT, .name.ref = FXT_INLINE_STRING},
        {FXT_KIND_EVENT, .extra = {zeros, 8}},
        {FXT_KIND_INITIALIZATION, .as.initialization = {SECOND}, .extra = {zeros, 16}},
        {FXT_KIND_THREAD_WAKEUP, .as.scheduling.cpu = 4096},
    };
    (void)state;
    assert_need_flag(records, COUNT_OF(records), FXTWRITER_ALLOW_UNPORTABLE);
    start_bare_trace(0, 0);
    assert_refused(UNPORTABLE, FXT_KIND_EVENT);
    assert_written(FXT_KIND_PROVIDER_INFO, .as.provider.id = 1);
    assert_refused(UNPORTABLE, FXT_KIND_EVENT);
    assert_written(FXT_KIND_INITIALIZATION, .as.initialization = {SECOND});
    assert_refuses(UNPORTABLE, fxtwriter_provider(writer, 2, "p", SECOND + 1));
    assert_written(FXT_KIND_THREAD_WAKEUP, .as.scheduling.cpu = 4095);
    assert_ok(fxtwriter_write_exact(
        writer, RECORD(FXT_KIND_LARGE_BLOB, .as.blob.payload = some_bytes(4089 * 8))));
    finish_without_warning();
}

static void what_draws_a_warning_needs_a_flag(void **state) {
    const struct fxt_record records[] = {
        {FXT_KIND_UNKNOWN, .as.unknown = {0x1b}},
        {FXT_KIND_PROVIDER_INFO, .as.provider.id = 1},
        {FXT_KIND_PROVIDER_EVENT, .as.provider.id = 2},
        {FXT_KIND_STRING, .name = TEXT("index 0")},
        {FXT_KIND_EVENT, .name = letters(32001)},
        {FXT_KIND_EVENT, .name = {.text = "a\0b", .length = 3}},
        {FXT_KIND_EVENT, .extra = some_bytes(8)},
        {FXT_KIND_EVENT, ARGUMENT(11)},
        {FXT_KIND_EVENT, .as.event.type = 11},
        {FXT_KIND_EVENT, ARGUMENT(FXT_ARG_BOOL), .as.event.type = FXT_EVENT_COUNTER},
        {FXT_KIND_BLOB, .as.blob.type = 4},
        {FXT_KIND_KERNEL_OBJECT, .as.kernel_object.type = 37},
        {FXT_KIND_CONTEXT_SWITCH, .as.scheduling.outgoing_state = 6},
        {.kind = FXT_KIND_PROFILER_MMAP},
    };
    (void)state;
    assert_need_flag(records, COUNT_OF(records), FXTWRITER_ALLOW_SUSPECT);
    start_bare_trace(FXTWRITER_ALLOW_UNPORTABLE, 0);
    assert_written(FXT_KIND_EVENT);
    assert_refused(SUSPECT, FXT_KIND_INITIALIZATION, .as.initialization = {5});
    assert_written(FXT_KIND_INITIALIZATION, .as.initialization = {SECOND});
    assert_refuses(SUSPECT, fxtwriter_provider(writer, 0, "late", 5));
    finish_without_warning();
}

static void contradictions_are_misuse(void **state) {
    struct fxtwriter_prepared prepared;
    (void)state;
    start_trace(ALLOW_ALL);
    assert_refused(MISUSE, (enum fxt_kind)99);
    assert_refused(MISUSE, FXT_KIND_EVENT, .name.length = 1);
    assert_refused(MISUSE, FXT_KIND_EVENT, .argument_count = 1);
    assert_refused(MISUSE, FXT_KIND_EVENT, .extra = some_bytes(7));
    assert_refused(MISUSE, FXT_KIND_MAGIC, .extra = some_bytes(8));
    assert_refused(MISUSE, FXT_KIND_UNKNOWN, .as.unknown = {0x14});
    assert_refused(MISUSE, FXT_KIND_UNKNOWN, .as.unknown = {0x2b});
    assert_refused(MISUSE, FXT_KIND_BLOB, .as.blob = {1, 1, some_bytes(8)});
    assert_refused(MISUSE, FXT_KIND_BLOB, .as.blob = {1, 64, some_bytes(8)});
    assert_refuses(MISUSE, fxtwriter_write_exact(
                               writer, RECORD(FXT_KIND_USERSPACE_OBJECT, .extra = some_bytes(8))));
    assert_refuses(MISUSE, fxtwriter_write_exact(
                               writer, RECORD(FXT_KIND_USERSPACE_OBJECT, ARGUMENT(FXT_ARG_NULL),
                                              .as.userspace_object.inline_tid = true)));
    assert_refuses(MISUSE, fxtwriter_provider(writer, 1, "test", 5));
    assert_refuses(MISUSE, fxtwriter_prepare(writer, &prepared, RECORD(FXT_KIND_LOG)));
    assert_refuses(MISUSE, fxtwriter_append(writer, "x", 1));
    assert_written(FXT_KIND_LARGE_BLOB, .as.blob.length = 2);
    assert_refused(MISUSE, FXT_KIND_EVENT);
    assert_refuses(MISUSE, fxtwriter_append(writer, "xyz", 3));
    assert_ok(fxtwriter_append(writer, "xy", 2));
    finish_without_warning();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_and_indexes_fit_their_fields),
        cmocka_unit_test(numbers_never_spill_into_a_neighbour),
        cmocka_unit_test(sizes_never_wrap),
        cmocka_unit_test(long_strings_are_interned_so_that_the_record_fits),
        cmocka_unit_test(a_cut_character_is_refused_wherever_it_stands),
        cmocka_unit_test(conventional_arguments_have_their_types),
        cmocka_unit_test(times_are_checked_on_every_path),
        cmocka_unit_test(what_readers_disagree_on_needs_a_flag),
        cmocka_unit_test(what_draws_a_warning_needs_a_flag),
        cmocka_unit_test(contradictions_are_misuse),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
