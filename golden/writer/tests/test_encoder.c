/* What the unchecked encoder does beyond what the checked writer asks of it. */
#include "format/encoder.h"
#include "writer/tests/trace.h"

struct collected {
    uint8_t bytes[64];
    size_t size;
    size_t capacity;
};

static bool collect(void *context, const uint8_t *bytes, size_t length) {
    struct collected *out = context;
    if (length > out->capacity - out->size) {
        return false;
    }
    memcpy(out->bytes + out->size, bytes, length);
    out->size += length;
    return true;
}

static void faults_are_encoded_as_stated(void **state) {
    struct collected out = {.capacity = 32};
    const struct fxl_sink sink = {collect, &out, true};
    struct fxl_misfit misfit;
    (void)state;
    assert_int_equal(fxl_encode(RECORD(FXT_KIND_UNKNOWN, .as.unknown = {0xfff4}), &sink, &misfit),
                     FXL_ENCODED);
    assert_int_equal(fxl_encode(RECORD(FXT_KIND_EVENT, 9, .thread.ref = 7, .name.ref = 5,
                                       .as.event.type = 15, .extra = some_bytes(8)),
                                &sink, &misfit),
                     FXL_ENCODED);
    assert_memory_equal(out.bytes,
                        "\0\0\0\0\0\0\xff\xf4"
                        "\0\x05\0\0\x07\x0f\0\x34"
                        "\0\0\0\0\0\0\0\x09"
                        "aaaaaaaa",
                        32);
    assert_int_equal(fxl_encode(RECORD(FXT_KIND_MAGIC), &sink, &misfit), FXL_SINK_FAILED);
}

static void a_misfit_is_named_and_nothing_is_put(void **state) {
    struct collected out = {.capacity = 64};
    const struct fxl_sink sink = {collect, &out, false};
    const struct fxt_argument arguments[] = {{0}, {FXT_ARG_BLOB, .as.blob = some_bytes(32753)}};
    struct fxl_misfit misfit;
    (void)state;
    assert_int_equal(fxl_encode(RECORD(FXT_KIND_EVENT, .arguments = arguments, 2), &sink, &misfit),
                     FXL_MISFIT);
    assert_string_equal(misfit.label, "argument size in words");
    assert_int_equal(misfit.argument, 1);
    assert_int_equal(misfit.value, 4096);
    assert_int_equal(misfit.max, 4095);
    assert_int_equal(fxl_encode(RECORD(FXT_KIND_EVENT, .name = TEXT("lost")), &sink, &misfit),
                     FXL_MISFIT);
    assert_int_equal(misfit.kind, FXL_MISFIT_CONTRADICTION);
    assert_int_equal(misfit.argument, -1);
    assert_int_equal(out.size, 0);
}

static void a_blob_in_pieces_has_the_bytes_of_a_whole_one(void **state) {
    struct fxt_record blob = {FXT_KIND_BARE_LARGE_BLOB, .as.blob = {0, 11, some_bytes(11)},
                              .extra = some_bytes(8)};
    struct collected whole = {.capacity = 64};
    struct collected pieces = {.capacity = 64};
    const struct fxl_sink sink = {collect, &pieces, false};
    struct fxl_misfit misfit;
    (void)state;
    assert_int_equal(fxl_encode(&blob, &(struct fxl_sink){collect, &whole, false}, &misfit),
                     FXL_ENCODED);
    blob.as.blob.payload.length = 2;
    assert_int_equal(fxl_encode(&blob, &sink, &misfit), FXL_ENCODED);
    assert_int_equal(fxl_blob_rest(&blob), 9);
    assert_true(collect(&pieces, some_bytes(9).data, 9) && fxl_finish_blob(&blob, &sink));
    assert_int_equal(pieces.size, 48);
    assert_memory_equal(pieces.bytes, whole.bytes, sizeof whole.bytes);
}

static void an_inline_thread_adds_only_its_ids_whatever_their_bits(void **state) {
    struct fxl_misfit misfit;
    (void)state;
    for (unsigned bit = 0; bit < 64; bit++) {
        const struct fxt_thread thread = {.pid = UINT64_MAX, .tid = UINT64_C(1) << bit};
        assert_int_equal(fxl_measure(RECORD(FXT_KIND_EVENT, .thread = thread), &misfit), 4);
        assert_int_equal(fxl_measure(RECORD(FXT_KIND_LOG, .thread = thread), &misfit), 4);
        assert_int_equal(
            fxl_measure(RECORD(FXT_KIND_USERSPACE_OBJECT, .thread.pid = thread.tid), &misfit), 3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(faults_are_encoded_as_stated),
        cmocka_unit_test(a_misfit_is_named_and_nothing_is_put),
        cmocka_unit_test(a_blob_in_pieces_has_the_bytes_of_a_whole_one),
        cmocka_unit_test(an_inline_thread_adds_only_its_ids_whatever_their_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
