/* Interning, and indexes that have lost their meaning. */
#include <stdio.h>

#include "core/array.h"
#include "writer/tables.h"
#include "writer/tests/trace.h"

#define NAMED(text, index) .name = {text, sizeof(text) - 1, .ref = (index)}

static enum fxtwriter_status emit(struct fxtwriter_prepared *prepared) {
    return fxtwriter_emit(writer, prepared, FXT_EVENT_INSTANT, 9, 0, NULL, 0);
}

/* Emits once too, so that the event is on the inline path. */
static void prepare(struct fxtwriter_prepared *prepared) {
    assert_ok(fxtwriter_prepare(writer, prepared, RECORD(FXT_KIND_EVENT, .name = TEXT("n"))));
    assert_ok(emit(prepared));
}

static void an_index_must_be_defined_as_what_comes_with_it(void **state) {
    (void)state;
    start_trace(0);
    assert_refused(BAD_REFERENCE, FXT_KIND_EVENT, .thread = {5, 6, .ref = 1});
    assert_refused(BAD_REFERENCE, FXT_KIND_EVENT, NAMED("a", 1));
    assert_refused(BAD_REFERENCE, FXT_KIND_PROVIDER_SECTION, .as.provider.id = 2);
    assert_written(FXT_KIND_THREAD, .thread = {5, .tid = 6}, .as.definition = {1});
    assert_written(FXT_KIND_STRING, .name = TEXT("a"), .as.definition = {1});
    assert_written(FXT_KIND_EVENT, .thread = {5, 6, .ref = 1}, NAMED("a", 1));
    assert_refused(BAD_REFERENCE, FXT_KIND_EVENT, .thread = {5, 7, .ref = 1});
    assert_refused(BAD_REFERENCE, FXT_KIND_EVENT, NAMED("b", 1));
    finish_without_warning();
}

static void interning_uses_and_avoids_the_callers_indexes(void **state) {
    (void)state;
    start_trace(0);
    assert_written(FXT_KIND_STRING, .name = TEXT("a"), .as.definition = {2});
    assert_written(FXT_KIND_EVENT, .category = TEXT("b"), .name = TEXT("c"),
                   ARGUMENT(FXT_ARG_STRING, TEXT("c"), .as.string = TEXT("a")));
    assert_tail(0x100010022, 'b', 0x100030022, 'c', 0x0003000101100034, 0, 0x200030016);
    finish_without_warning();
}

static void each_provider_has_its_own_tables(void **state) {
    struct fxtwriter_event event = {.name = FXTWRITER_NAME("n")};
    struct fxtwriter_prepared prepared;
    (void)state;
    start_trace(0);
    prepare(&prepared);
    assert_ok(fxtwriter_write_event(writer, &event, 9, 0));
    assert_ok(fxtwriter_provider(writer, 2, "other", SECOND));
    assert_refused(BAD_REFERENCE, FXT_KIND_EVENT, NAMED("n", 1));
    assert_refuses(STALE, emit(&prepared));
    assert_ok(fxtwriter_write_event(writer, &event, 9, 0));
    assert_tail(0x20033, 0, 0, 0x100010022, 'n', 0x0001000002000024, 9);
    assert_refuses(STALE, emit(&prepared));
    assert_ok(fxtwriter_provider(writer, 1, "test", SECOND));
    assert_ok(emit(&prepared));
    assert_ok(fxtwriter_write_event(writer, &event, 9, 0));
    assert_tail(0x120010, 0x0001000001000024, 9, 0x0001000001000024, 9);
    finish_without_warning();
}

static void an_index_does_not_outlive_its_trace(void **state) {
    struct fxtwriter_event event = {.name = FXTWRITER_NAME("n")};
    struct fxtwriter_prepared prepared = {0};
    (void)state;
    start_trace(0);
    assert_refuses(STALE, emit(&prepared));
    prepare(&prepared);
    assert_ok(fxtwriter_write_event(writer, &event, 9, 0));
    finish_without_warning();

    /* The same memory and the same trace id: only the tables differ. */
    start_trace(0);
    assert_refuses(STALE, emit(&prepared));
    assert_written(FXT_KIND_EVENT, .name = TEXT("m"));
    assert_refuses(STALE, emit(&prepared));
    assert_refused(BAD_REFERENCE, FXT_KIND_EVENT, NAMED("n", 1));
    assert_ok(fxtwriter_write_event(writer, &event, 9, 0));
    assert_tail(0x100020022, 'n', 0x0002000001000024, 9);
    finish_without_warning();

    /* The same tables: only the trace id differs. */
    start_bare_trace(0, 1);
    assert_ok(fxtwriter_provider(writer, 1, "test", SECOND));
    assert_written(FXT_KIND_EVENT, .name = TEXT("n"));
    assert_refuses(STALE, emit(&prepared));
    finish_without_warning();
}

static void a_prepared_event_belongs_to_one_writer(void **state) {
    uint8_t buffer[256];
    const struct fxtwriter_config config = {.buffer = buffer, .buffer_size = sizeof buffer};
    struct fxtwriter_prepared events[3];
    (void)state;
    start_trace(0);
    prepare(&events[0]);
    for (size_t i = 1; i < 3; i++) {
        assert_ok(fxtwriter_new(&writer, &config));
        assert_ok(fxtwriter_provider(writer, 1, "test", SECOND));
        prepare(&events[i]);
        assert_refuses(STALE, emit(&events[i - 1]));
        assert_ok(fxtwriter_close(writer));
    }
}

static void redefinition_stales_only_what_used_the_index(void **state) {
    struct fxtwriter_prepared prepared;
    (void)state;
    start_trace(FXTWRITER_ALLOW_UNPORTABLE);
    prepare(&prepared);
    /* Far more than the memory holds, if the old definitions were kept. */
    for (size_t i = 0; i < 100000; i++) {
        assert_written(FXT_KIND_STRING, .name = letters(1 + i % 20), .as.definition = {2});
    }
    assert_ok(emit(&prepared));
    assert_written(FXT_KIND_STRING, .name = TEXT("m"), .as.definition = {1});
    assert_refuses(STALE, emit(&prepared));
    assert_written(FXT_KIND_EVENT, .name = TEXT("n"));
    assert_tail(0x100030022, 'n', 0x0003000001000024, 0);
    finish_without_warning();
}

static void full_tables_go_inline_and_evict_nothing(void **state) {
    struct fxtwriter_event event = {.thread = FXTWRITER_THREAD(0, 256),
                                    .name = FXTWRITER_NAME("n")};
    struct fxtwriter_prepared prepared;
    char name[16];
    (void)state;
    start_trace(0);
    for (unsigned i = 1; i <= 32767; i++) {
        snprintf(name, sizeof name, "%u", i);
        assert_written(FXT_KIND_EVENT, .thread.tid = i < 255 ? i : 255, .name = TEXT(name));
    }
    assert_tail(0x57fff0022, 0x3736373233, 0x7fff0000ff000024, 0);
    assert_written(FXT_KIND_EVENT, .thread.tid = 256, .category = TEXT("1"), .name = TEXT("n"));
    assert_tail(0x7fff0000ff000024, 0, 0x8001000100000054, 0, 0, 256, 'n');
    prepare(&prepared);
    for (int round = 0; round < 2; round++) {
        assert_ok(emit(&prepared));
        assert_ok(fxtwriter_write_event(writer, &event, 8, 0));
        assert_tail(0x8001000000000054, 9, 0, 0, 'n', 0x8001000000000054, 8, 0, 256, 'n');
    }
    finish_without_warning();
}

static void a_prepared_event_keeps_its_shape(void **state) {
    const struct fxtwriter_value values[] = {{FXT_ARG_INT32, {.int_value = -1}},
                                             {FXT_ARG_INT32, {.int_value = INT64_MAX}},
                                             {FXT_ARG_UINT32, {0}}};
    struct fxtwriter_prepared prepared;
    (void)state;
    start_trace(0);
    prepare(&prepared);
    assert_refuses(MISUSE, fxtwriter_emit(writer, &prepared, FXT_EVENT_COUNTER, 9, 0, NULL, 0));
    assert_refuses(MISUSE, fxtwriter_emit(writer, &prepared, FXT_EVENT_INSTANT, 9, 0, values, 1));
    assert_ok(
        fxtwriter_prepare(writer, &prepared, RECORD(FXT_KIND_EVENT, ARGUMENT(FXT_ARG_INT32))));
    assert_ok(fxtwriter_emit(writer, &prepared, FXT_EVENT_INSTANT, 9, 0, values, 1));
    assert_tail(0x1100034, 9, 0xffffffff00000011);
    assert_refuses(OUT_OF_RANGE,
                   fxtwriter_emit(writer, &prepared, FXT_EVENT_INSTANT, 9, 0, values + 1, 1));
    assert_refuses(MISUSE,
                   fxtwriter_emit(writer, &prepared, FXT_EVENT_INSTANT, 9, 0, values + 2, 1));
    assert_ok(
        fxtwriter_prepare(writer, &prepared, RECORD(FXT_KIND_EVENT, .name = inline_letters(368))));
    assert_refuses(
        TOO_LARGE,
        fxtwriter_prepare(writer, &prepared, RECORD(FXT_KIND_EVENT, .name = inline_letters(369))));
    assert_refuses(STALE, emit(&prepared));
    finish_without_warning();
}

/* The size of an event that was written before: 2 words if its name and thread are interned. */
static uint64_t repeated_event_words(void) {
    assert_ok(fxtwriter_provider(writer, 1, "test", SECOND));
    assert_written(FXT_KIND_EVENT, .thread = {.pid = 1, .tid = 2}, .name = TEXT("name"));
    uint64_t before = fxtwriter_size(writer);
    assert_written(FXT_KIND_EVENT, .thread = {.pid = 1, .tid = 2}, .name = TEXT("name"));
    return (fxtwriter_size(writer) - before) / FXT_WORD_BYTES;
}

static void interning_leaves_the_reserved_memory(void **state) {
    (void)state;
    start_bare_trace(0, 1);
    assert_refuses(MISUSE, fxtwriter_set(writer, (enum fxtwriter_option)1000, UINT64_MAX));
    assert_ok(fxtwriter_set(writer, FXTWRITER_OPTION_RESERVED_MEMORY, 0));
    assert_int_equal(repeated_event_words(), 2);
    assert_refuses(MISUSE, fxtwriter_set(writer, FXTWRITER_OPTION_RESERVED_MEMORY, 0));
    finish_without_warning();

    start_bare_trace(0, 2);
    assert_ok(fxtwriter_set(writer, FXTWRITER_OPTION_RESERVED_MEMORY, UINT64_MAX));
    assert_int_equal(repeated_event_words(), 5);
    assert_written(FXT_KIND_STRING, .name = TEXT("own"), .as.definition.index = 1);
    finish_without_warning();
}

static void names_that_differ_in_one_bit_have_their_own_indexes(void **state) {
    static const uint8_t accented[] = {0xc3, 0xa9};
    (void)state;
    start_trace(0);
    for (size_t length = 3; length <= 18; length++) {
        for (size_t at = 0; at < length; at++) {
            /* Two bytes of each name have their top bit set. */
            char name[20] = {0};
            memset(name, 'b', length);
            memcpy(name + (at + 2 < length ? at + 1 : 0), accented, sizeof accented);
            assert_written(FXT_KIND_EVENT, .name = TEXT(name));
            name[at] ^= 1;
            uint64_t before = fxtwriter_size(writer);
            assert_written(FXT_KIND_EVENT, .name = TEXT(name));
            /* A string record, and the event. */
            assert_int_equal(fxtwriter_size(writer) - before,
                             (1 + fxt_words_for(length) + 2) * FXT_WORD_BYTES);
        }
    }
    finish_without_warning();
}

/* Changes each set of up to `most` bits below `end`. */
/* NOLINTNEXTLINE(misc-no-recursion): `most` falls */
static void expect_other_hashes(const struct fxw_tables *tables, const struct fxw_key *key,
                                uint8_t *content, size_t end, int most) {
    for (size_t bit = 0; most > 0 && bit < end; bit++) {
        content[bit / 8] ^= (uint8_t)(1 << bit % 8);
        assert_int_not_equal(
            fxw_key_of(tables, key->table, key->scope, content, key->content.length).hash,
            key->hash);
        expect_other_hashes(tables, key, content, bit, most - 1);
        content[bit / 8] ^= (uint8_t)(1 << bit % 8);
    }
}

/* Two threads or names with one hash would displace each other, and use up the indexes. */
static void contents_that_differ_in_a_few_bits_have_other_hashes(void **state) {
    static const size_t lengths[] = {1, 2, 3, 4, 7, 8, 9, 16};
    const struct fxw_tables tables = {.seed = 1};
    uint8_t content[16];
    (void)state;
    for (size_t i = 0; i < 2 * COUNT_OF(lengths); i++) {
        size_t length = lengths[i / 2];
        memset(content, i % 2 ? 0xff : 0, sizeof content);
        struct fxw_key key = fxw_key_of(&tables, FXW_STRINGS, 1, content, length);
        expect_other_hashes(&tables, &key, content, 8 * length, 3);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_index_must_be_defined_as_what_comes_with_it),
        cmocka_unit_test(interning_uses_and_avoids_the_callers_indexes),
        cmocka_unit_test(each_provider_has_its_own_tables),
        cmocka_unit_test(an_index_does_not_outlive_its_trace),
        cmocka_unit_test(a_prepared_event_belongs_to_one_writer),
        cmocka_unit_test(redefinition_stales_only_what_used_the_index),
        cmocka_unit_test(full_tables_go_inline_and_evict_nothing),
        cmocka_unit_test(interning_leaves_the_reserved_memory),
        cmocka_unit_test(a_prepared_event_keeps_its_shape),
        cmocka_unit_test(names_that_differ_in_one_bit_have_their_own_indexes),
        cmocka_unit_test(contents_that_differ_in_a_few_bits_have_other_hashes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
