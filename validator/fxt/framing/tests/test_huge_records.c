/* A record over 1 MiB passes through in pieces, and is checked all the same. */
#include <stdlib.h>
#include <string.h>

#include "support/check.h"

enum {
    MIB = 1 << 20
};

static uint64_t put_huge_blob(struct trace *trace, enum fxt_kind kind, size_t length) {
    uint8_t *payload = resize(NULL, length);
    for (size_t i = 0; i < length; i++) {
        payload[i] = (uint8_t)(1 + i % 251);
    }
    struct fxt_record blob = blob_record(kind, payload, length);
    restart_trace(trace);
    uint64_t offset = put_record(trace, &blob);
    free(payload);
    return offset;
}

/* Follows the input through both callbacks. */
struct follower {
    const uint8_t *input;
    uint64_t seen;
    uint64_t payload_length;
    size_t held;
};

static bool follow_bytes(void *context, const uint8_t *bytes, size_t length) {
    struct follower *follower = context;
    assert_true(memcmp(bytes, follower->input + follower->seen, length) == 0);
    follower->seen += length;
    return true;
}

static bool follow_record(void *context, const struct fxt_record *record) {
    struct follower *follower = context;
    const struct fxt_bytes *held = &record->source.bytes;
    assert_int_equal(record->source.offset, follower->seen);
    assert_int_equal(held->length, record->source.size < MIB ? record->source.size : MIB);
    if (record->kind == FXT_KIND_BARE_LARGE_BLOB) {
        follower->payload_length = record->as.blob.length;
        follower->held = record->as.blob.payload.length;
        assert_true(memcmp(record->as.blob.payload.data, held->data + 24, follower->held) == 0);
    }
    return follow_bytes(context, held->data, held->length);
}

static struct follower follow(const struct trace *trace, size_t length, size_t chunk) {
    uint8_t *bytes = trace_bytes(trace, false);
    struct follower follower = {.input = bytes};
    struct fxtlint_parser *parser = fxtlint_parser_new(NULL, &follower);
    assert_int_equal(fxtlint_parser_on_record(parser, follow_record, follow_bytes), FXTLINT_OK);
    for (size_t at = 0; at < length; at += chunk) {
        size_t size = length - at < chunk ? length - at : chunk;
        assert_int_equal(fxtlint_parser_push(parser, bytes + at, size), FXTLINT_OK);
    }
    assert_int_equal(fxtlint_parser_finish(parser, FXTLINT_END_OF_INPUT, NULL), FXTLINT_OK);
    fxtlint_parser_free(parser);
    free(bytes);
    follower.input = NULL;
    return follower;
}

static void the_callbacks_get_every_byte_once(void **state) {
    static const size_t lengths[] = {MIB - 24, MIB - 23, 3 * MIB + 5};
    static const size_t chunks[] = {1021, MIB, (size_t)8 * MIB};
    struct trace *trace = *state;
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        put_huge_blob(trace, FXT_KIND_BARE_LARGE_BLOB, lengths[i]);
        put_filler(trace, 3);
        for (size_t j = 0; j < COUNT_OF(chunks); j++) {
            struct follower follower = follow(trace, trace->count * 8, chunks[j]);
            assert_int_equal(follower.seen, trace_end(trace));
            assert_int_equal(follower.payload_length, lengths[i]);
            assert_int_equal(follower.held, MIB - 24);
        }
    }
}

static void a_cut_stops_the_rest_short(void **state) {
    struct trace *trace = *state;
    uint64_t blob = put_huge_blob(trace, FXT_KIND_BARE_LARGE_BLOB, (size_t)3 * MIB);
    trace->count -= 1000;
    assert_int_equal(follow(trace, trace->count * 8, 4096).seen, trace_end(trace));
    EXPECT(trace, {"truncated", blob});
}

static void the_padding_at_the_far_end_is_checked(void **state) {
    struct trace *trace = *state;
    uint64_t blob = put_huge_blob(trace, FXT_KIND_LARGE_BLOB, 2 * MIB + 3);
    uint64_t last = trace_end(trace) - 8;
    put_filler(trace, 12);
    EXPECT_CLEAN(trace);
    word_at(trace, last)->value |= BIT(24);
    for (size_t chunk = 0; chunk < 100; chunk += 99) {
        struct outcome outcome = run_trace(trace, (struct settings){.chunk = chunk});
        const struct kept_finding *finding = finding_of(&outcome, "nonzero-padding", blob);
        CHECK(&outcome, outcome.count == 1 && finding && finding->offset == last &&
                            finding->bad_bits == BIT(24));
        free_outcome(&outcome);
    }
}

static void the_length_is_checked_against_the_whole_size(void **state) {
    struct trace *trace = *state;
    uint64_t blob = put_huge_blob(trace, FXT_KIND_BARE_LARGE_BLOB, (size_t)2 * MIB);
    put_filler(trace, 12);
    word_at(trace, blob + 16)->value = 2 * MIB + 1;
    EXPECT(trace, {"record-overrun", blob});
    word_at(trace, blob + 16)->value = 2 * MIB - 8;
    EXPECT(trace, {"trailing-words", blob});
}

static void a_huge_record_of_an_unassigned_type_is_skipped(void **state) {
    uint64_t record = put_huge_blob(*state, FXT_KIND_BARE_LARGE_BLOB, (size_t)2 * MIB);
    set_bits(*state, record, 36, 39, 1);
    uint64_t faulty = put_named_instant(*state, indexed_string(9));
    EXPECT(*state, {"unassigned-type", record}, {"undefined-string", faulty});
}

static void the_largest_size_takes_no_memory_on_its_word(void **state) {
    uint64_t blob = put_huge_blob(*state, FXT_KIND_BARE_LARGE_BLOB, 800);
    set_size(*state, blob, UINT32_MAX);
    word_at(*state, blob + 16)->value = WORDS(UINT32_MAX - 3);
    EXPECT(*state, {"truncated", blob});
}

static bool take_record(void *context, const struct fxt_record *record) {
    (void)context;
    (void)record;
    return true;
}

static bool refuse_bytes(void *context, const uint8_t *bytes, size_t length) {
    (void)bytes;
    *(size_t *)context += length > 0;
    return false;
}

static void the_callback_for_the_rest_can_stop_the_parser(void **state) {
    struct trace *trace = *state;
    put_huge_blob(trace, FXT_KIND_BARE_LARGE_BLOB, (size_t)2 * MIB);
    uint8_t *bytes = trace_bytes(trace, false);
    size_t calls = 0;
    struct fxtlint_parser *parser = fxtlint_parser_new(NULL, &calls);
    assert_int_equal(fxtlint_parser_on_record(parser, take_record, refuse_bytes), FXTLINT_OK);
    assert_int_equal(fxtlint_parser_push(parser, bytes, trace->count * 8), FXTLINT_STOPPED);
    assert_int_equal(calls, 1);
    fxtlint_parser_free(parser);
    free(bytes);
}

/* The records that such a size covers fill more than the window. */
static void a_huge_wrong_size_does_not_hide_what_follows(void **state) {
    static const uint64_t sizes[] = {200000, UINT32_MAX};
    struct trace *trace = *state;
    for (size_t i = 0; i < COUNT_OF(sizes) * 2; i++) {
        uint64_t blob = put_huge_blob(trace, FXT_KIND_BARE_LARGE_BLOB, 80);
        set_size(trace, blob, sizes[i / 2]);
        word_at(trace, blob + 16)->value -= i % 2 * 30;
        put_filler(trace, 45000);
        uint64_t later = put_string(trace, 0, "ignored");
        struct outcome outcome = run_trace(trace, (struct settings){.chunk = 65536});
        CHECK(&outcome, outcome.count <= 4 && total_of(&outcome, "truncated") == 0);
        CHECK(&outcome, finding_on(&outcome, blob, FXTLINT_ERROR));
        CHECK(&outcome, finding_of(&outcome, "index-zero", later));
        free_outcome(&outcome);
    }
}

static void words_after_the_payload_are_no_part_of_its_padding(void **state) {
    static const size_t lengths[] = {MIB + 64, MIB + 65, MIB + 71};
    struct trace *trace = *state;
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        uint64_t blob = put_huge_blob(trace, FXT_KIND_BARE_LARGE_BLOB, lengths[i]);
        put_number(trace, UINT64_MAX);
        put_number(trace, UINT64_MAX);
        set_size(trace, blob, size_at(trace, blob) + 2);
        put_filler(trace, 12);
        assert_int_equal(follow(trace, trace->count * 8, (size_t)2 * MIB).seen, trace_end(trace));
        EXPECT(trace, {"trailing-words", blob});
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TRACE_TEST(the_callbacks_get_every_byte_once),
        TRACE_TEST(a_cut_stops_the_rest_short),
        TRACE_TEST(the_padding_at_the_far_end_is_checked),
        TRACE_TEST(the_length_is_checked_against_the_whole_size),
        TRACE_TEST(a_huge_record_of_an_unassigned_type_is_skipped),
        TRACE_TEST(the_largest_size_takes_no_memory_on_its_word),
        TRACE_TEST(the_callback_for_the_rest_can_stop_the_parser),
        TRACE_TEST(a_huge_wrong_size_does_not_hide_what_follows),
        TRACE_TEST(words_after_the_payload_are_no_part_of_its_padding),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
