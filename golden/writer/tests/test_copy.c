/* Copying takes any record without an error, even where no more can be interned. */
#include <fxtlint/parser.h>

#include "writer/copy.h"
#include "writer/tests/meaning.h"
#include "writer/tests/trace.h"

static bool keep_meaning(void *context, const struct fxt_record *record) {
    add_meaning(context, record, 1);
    return true;
}

static uint64_t meaning_of_the_trace(void) {
    uint64_t meaning = 0;
    struct fxtlint_parser *parser = fxtlint_parser_new(NULL, &meaning);
    assert_int_equal(fxtlint_parser_on_record(parser, keep_meaning, NULL), FXTLINT_OK);
    assert_int_equal(fxtlint_parser_push(parser, trace_bytes, (size_t)fxtwriter_size(writer)),
                     FXTLINT_OK);
    assert_int_equal(fxtlint_parser_finish(parser, FXTLINT_END_OF_INPUT, NULL), FXTLINT_OK);
    fxtlint_parser_free(parser);
    return meaning;
}

static void start_without_interning(void) {
    start_bare_trace(ALLOW_ALL, 0);
    assert_ok(fxtwriter_set(writer, FXTWRITER_OPTION_RESERVED_MEMORY, UINT64_MAX));
    assert_ok(fxtwriter_provider(writer, 1, "test", SECOND));
}

static void expect_copied(const struct fxt_record *record) {
    start_without_interning();
    uint64_t meaning = meaning_of_the_trace();
    assert_int_not_equal(fxtwriter_write(writer, record), FXTWRITER_OK);
    assert_ok(fxw_copy(writer, record));
    add_meaning(&meaning, record, 1);
    assert_int_equal(meaning_of_the_trace(), meaning);
    assert_int_not_equal(fxtwriter_write(writer, record), FXTWRITER_OK);
    finish_without_error();
}

/* Its extra words leave room for indexed references only. */
static void expect_copied_at_the_largest_size(struct fxt_record record, size_t indexed_words) {
    record.extra = some_bytes((FXT_MAX_RECORD_WORDS - indexed_words) * FXT_WORD_BYTES);
    start_without_interning();
    uint64_t meaning = meaning_of_the_trace();
    assert_refuses(TOO_LARGE, fxtwriter_write(writer, &record));
    assert_ok(fxw_copy(writer, &record));
    add_meaning(&meaning, &record, 1);
    assert_int_equal(meaning_of_the_trace(), meaning);
    finish_without_error();
}

static void each_reference_gets_an_index_if_the_record_needs_it(void **state) {
    const struct fxt_thread thread = {.pid = 1, .tid = 2};
    const struct fxt_argument arguments[] = {
        {FXT_ARG_STRING, TEXT("first"), .as.string = TEXT("value")},
        {FXT_ARG_UINT32, TEXT("second"), .as.uint_value = 7},
        {FXT_ARG_STRING, TEXT(""), .as.string = TEXT("")}};
    (void)state;
    expect_copied_at_the_largest_size((struct fxt_record){FXT_KIND_EVENT, 5, thread,
                                                          TEXT("category"), TEXT("name"), arguments,
                                                          3},
                                      5);
    expect_copied_at_the_largest_size(
        (struct fxt_record){FXT_KIND_LEGACY_SWITCH, 5, thread,
                            .as.scheduling.incoming = {.pid = 3, .tid = 4}},
        2);
    expect_copied_at_the_largest_size(
        (struct fxt_record){FXT_KIND_LOG, 5, thread, .name = TEXT("log")}, 3);
}

static void the_warnings_that_no_flag_allows_are_copied(void **state) {
    (void)state;
    expect_copied(RECORD(FXT_KIND_EVENT, .timestamp = 9,
                         .as.event = {FXT_EVENT_DURATION_COMPLETE, .end = 8}));
    expect_copied(RECORD(FXT_KIND_THREAD_WAKEUP, ARGUMENT(FXT_ARG_UINT32, TEXT("weight"))));
}

static void a_process_before_extra_words_gets_an_index(void **state) {
    (void)state;
    start_without_interning();
    const struct fxt_record *object =
        RECORD(FXT_KIND_USERSPACE_OBJECT, .thread.pid = 1, .extra = some_bytes(8));
    assert_refuses(MISUSE, fxtwriter_write(writer, object));
    assert_ok(fxw_copy(writer, object));
    finish_without_error();
}

static void a_record_that_no_index_can_help_leaves_no_definition(void **state) {
    (void)state;
    start_without_interning();
    assert_refuses(TOO_LARGE, fxw_copy(writer, RECORD(FXT_KIND_EVENT, .name = letters(32768))));
    assert_refuses(INVALID_UTF8, fxw_copy(writer, RECORD(FXT_KIND_EVENT, .name = TEXT("\xff"))));
    finish_without_error();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_reference_gets_an_index_if_the_record_needs_it),
        cmocka_unit_test(the_warnings_that_no_flag_allows_are_copied),
        cmocka_unit_test(a_process_before_extra_words_gets_an_index),
        cmocka_unit_test(a_record_that_no_index_can_help_leaves_no_definition),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
