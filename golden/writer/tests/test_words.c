/* The expected words are worked out from the specification, not from format.h. */
#include "writer/tests/trace.h"

#define EXACT(...) assert_ok(fxtwriter_write_exact(writer, RECORD(__VA_ARGS__)))
#define AB 0x6261 /* "ab" */
#define WHO .timestamp = 9, .thread = {.pid = 5, .tid = 6}

static void metadata_and_definitions(void **state) {
    (void)state;
    start_bare_trace(ALLOW_ALL, 0);
    EXACT(FXT_KIND_MAGIC);
    assert_int_equal(fxtwriter_size(writer), 8);
    assert_tail(0x0016547846040010);
    assert_ok(fxtwriter_provider(writer, 0xfedcba98, "123456789", 1000));
    assert_tail(0x009fedcba9810030, 0x3837363534333231, 0x39, 0x21, 1000);
    EXACT(FXT_KIND_PROVIDER_SECTION, .as.provider.id = 0xfedcba98);
    assert_tail(0x000fedcba9820010);
    EXACT(FXT_KIND_PROVIDER_EVENT, .as.provider = {0xfedcba98, 5});
    assert_tail(0x005fedcba9830010);
    EXACT(FXT_KIND_STRING, .name = TEXT("ab"), .as.definition = {0x7fff});
    assert_tail(0x000000027fff0022, AB);
    EXACT(FXT_KIND_THREAD, WHO, .as.definition = {0xff});
    assert_tail(0xff0033, 5, 6);
    EXACT(FXT_KIND_PADDING, .extra = some_bytes(8));
    assert_tail(0x20, 0x6161616161616161);
    finish_without_error();
}

static void every_event_type(void **state) {
    static const uint64_t data_words[] = {0, 77, 0, 0, 10, 77, 77, 77, 77, 77, 77};
    (void)state;
    start_trace(0);
    for (uint8_t type = 0; type <= 10; type++) {
        EXACT(FXT_KIND_EVENT, WHO, .category = TEXT("c"), .name = TEXT("ab"),
              ARGUMENT(FXT_ARG_UINT32, .as.uint_value = 3), .as.event = {type, 10, 77});
        uint64_t header = 0x8002800100100004 | (uint64_t)type << 16;
        if (data_words[type]) {
            assert_tail(header | 0x80, 9, 5, 6, 'c', AB, 0x300000012, data_words[type]);
        } else {
            assert_tail(header | 0x70, 9, 5, 6, 'c', AB, 0x300000012);
        }
    }
    finish_without_warning();
}

#define WITH(...) EXACT(FXT_KIND_EVENT, ARGUMENT(__VA_ARGS__, .name = TEXT("ab")))

static void every_argument_type(void **state) {
    (void)state;
    start_trace(FXTWRITER_ALLOW_UNPORTABLE);
    WITH(FXT_ARG_NULL);
    assert_tail(0x100064, 0, 0, 0, 0x80020020, AB);
    WITH(FXT_ARG_INT32, .as.int_value = -2);
    assert_tail(0xfffffffe80020021, AB);
    WITH(FXT_ARG_UINT32, .as.uint_value = 0xfedcba98);
    assert_tail(0xfedcba9880020022, AB);
    WITH(FXT_ARG_INT64, .as.int_value = -2);
    assert_tail(0x80020033, AB, 0xfffffffffffffffe);
    WITH(FXT_ARG_UINT64, .as.uint_value = 0x8000000000000001);
    assert_tail(0x80020034, AB, 0x8000000000000001);
    WITH(FXT_ARG_DOUBLE, .as.double_value = -1.5);
    assert_tail(0x80020035, AB, 0xbff8000000000000);
    WITH(FXT_ARG_STRING, .as.string = TEXT("12345678"));
    assert_tail(0x0000800880020036, AB, 0x3837363534333231);
    WITH(FXT_ARG_POINTER, .as.uint_value = 7);
    assert_tail(0x80020037, AB, 7);
    WITH(FXT_ARG_KOID, .as.uint_value = 8);
    assert_tail(0x80020038, AB, 8);
    WITH(FXT_ARG_BOOL, .as.bool_value = true);
    assert_tail(0x0000000180020029, AB);
    WITH(FXT_ARG_BLOB, .as.blob = some_bytes(3));
    assert_tail(0x000000038002003a, AB, 0x616161);
    finish_without_warning();
}

static void blobs_objects_and_logs(void **state) {
    (void)state;
    start_trace(FXTWRITER_ALLOW_UNPORTABLE);
    EXACT(FXT_KIND_BLOB, .name = TEXT("ab"), .as.blob = {2, .payload = some_bytes(3)});
    assert_tail(0x0002000380020035, AB, 0x616161);
    EXACT(FXT_KIND_USERSPACE_OBJECT, WHO, .name = TEXT("ab"), ARGUMENT(FXT_ARG_NULL),
          .as.userspace_object.pointer = 0x1234);
    assert_tail(0x0000018002000056, 0x1234, 5, AB, 0x10);
    EXACT(FXT_KIND_KERNEL_OBJECT, .name = TEXT("ab"), ARGUMENT(FXT_ARG_NULL),
          .as.kernel_object = {0x1234, 0x11});
    assert_tail(0x0000018002110047, 0x1234, AB, 0x10);
    EXACT(FXT_KIND_LOG, WHO, .name = TEXT("ab"));
    assert_tail(0x20059, 9, 5, 6, AB);
    EXACT(FXT_KIND_LARGE_BLOB, WHO, .category = TEXT("c"), .name = TEXT("ab"),
          ARGUMENT(FXT_ARG_NULL), .as.blob.payload = some_bytes(3));
    assert_tail(0xaf, 0x0000000180028001, 'c', AB, 9, 5, 6, 0x10, 3, 0x616161);
    EXACT(FXT_KIND_BARE_LARGE_BLOB, .name = TEXT("ab"), .as.blob.length = 3);
    assert_ok(fxtwriter_append(writer, "x", 1));
    assert_ok(fxtwriter_append(writer, "yz", 2));
    assert_tail(0x000001000000005f, 0x80020000, AB, 3, 0x7a7978);
    finish_without_warning();
}

static void scheduling_and_profiling(void **state) {
    static const uint64_t frames[] = {0x11, 0x22};
    (void)state;
    start_trace(0);
    assert_written(FXT_KIND_LEGACY_SWITCH, WHO,
                   .as.scheduling = {0xab, 3, {.pid = 7, .tid = 8}, 0xcd, 0xef});
    assert_tail(0x10033, 5, 6, 0x20033, 7, 8, 0x0efcd02013ab0028, 9);
    EXACT(FXT_KIND_CONTEXT_SWITCH, WHO, ARGUMENT(FXT_ARG_NULL),
          .as.scheduling = {0xabc, 3, .incoming.tid = 8});
    assert_tail(0x10000030abc10058, 9, 6, 8, 0x10);
    EXACT(FXT_KIND_THREAD_WAKEUP, WHO, .as.scheduling.cpu = 0xabc);
    assert_tail(0x20000000abc00038, 9, 6);
    EXACT(FXT_KIND_PROFILER_MODULE, WHO, .name = TEXT("ab"), .as.module = {0xabcd, some_bytes(3)});
    assert_tail(0x00302abcd000006a, 9, 5, 6, AB, 0x616161);
    assert_written(FXT_KIND_PROFILER_MMAP, WHO, .as.mmap = {0xabcd, 5, 1, 2, 3});
    assert_tail(0x00005abcd011005a, 9, 1, 2, 3);
    assert_written(FXT_KIND_PROFILER_BACKTRACE, WHO, .as.backtrace = {frames, 2});
    assert_tail(0x2012004a, 9, 0x11, 0x22);
    finish_without_warning();
}

static void big_endian_swaps_words_but_not_byte_runs(void **state) {
    (void)state;
    start_bare_trace(FXTWRITER_ALLOW_UNPORTABLE | FXTWRITER_BIG_ENDIAN, 0);
    EXACT(FXT_KIND_STRING, .name = TEXT("ab"), .as.definition = {1});
    assert_memory_equal(trace_bytes,
                        "\x00\x16\x54\x78\x46\x04\x00\x10"
                        "\0\0\0\x02\0\x01\0\x22"
                        "ab\0\0\0\0\0\0",
                        24);
    finish_without_warning();
}

/* The second time round, each takes its short path. */
static void the_three_event_calls_agree(void **state) {
    struct fxtwriter_argument argument = FXTWRITER_ARGUMENT(FXT_ARG_INT64, "ab");
    const struct fxtwriter_value value = {FXT_ARG_INT64, {.int_value = 3}};
    struct fxtwriter_event event = {FXT_EVENT_DURATION_COMPLETE,
                                    FXTWRITER_THREAD(5, 6),
                                    FXTWRITER_NAME("c"),
                                    FXTWRITER_NAME("n"),
                                    &argument,
                                    1};
    const struct fxt_record *record =
        RECORD(FXT_KIND_EVENT, WHO, .category = TEXT("c"), .name = TEXT("n"),
               ARGUMENT(FXT_ARG_INT64, TEXT("ab"), .as.int_value = 3),
               .as.event = {FXT_EVENT_DURATION_COMPLETE, .end = 10});
    struct fxtwriter_prepared prepared;
    (void)state;
    argument.as = value.as;
    start_trace(0);
    assert_ok(fxtwriter_prepare(writer, &prepared, record));
    assert_tail(0x10033, 5, 6, 0x100010022, 'c', 0x100020022, 'n', 0x200030022, AB);
    for (int round = 0; round < 2; round++) {
        assert_ok(fxtwriter_write(writer, record));
        assert_ok(fxtwriter_write_event(writer, &event, 11, 12));
        assert_ok(
            fxtwriter_emit(writer, &prepared, FXT_EVENT_DURATION_COMPLETE, 13, 14, &value, 1));
        assert_tail(0x0002000101140054, 9, 0x30023, 3, 10, 0x0002000101140054, 11, 0x30023, 3, 12,
                    0x0002000101140054, 13, 0x30023, 3, 14);
    }
    finish_without_warning();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(metadata_and_definitions),
        cmocka_unit_test(every_event_type),
        cmocka_unit_test(every_argument_type),
        cmocka_unit_test(blobs_objects_and_logs),
        cmocka_unit_test(scheduling_and_profiling),
        cmocka_unit_test(big_endian_swaps_words_but_not_byte_runs),
        cmocka_unit_test(the_three_event_calls_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
