/* Nothing past the given bytes is read. They end at a page that cannot be read, so that this shows
 * without a sanitizer. */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "fxt/decode/decode.h"
#include "support/check.h"
#include "support/specimens.h"

static uint8_t *edge;

static size_t page_bytes(void) {
    return (size_t)sysconf(_SC_PAGESIZE);
}

static int set_up_edge(void **state) {
    (void)state;
    uint8_t *pages = aligned_alloc(page_bytes(), 2 * page_bytes());
    edge = pages ? pages + page_bytes() : NULL;
    return pages ? mprotect(edge, page_bytes(), PROT_NONE) : -1;
}

static int tear_down_edge(void **state) {
    (void)state;
    int status = mprotect(edge, page_bytes(), PROT_READ | PROT_WRITE);
    free(edge - page_bytes());
    return status;
}

static const uint8_t *at_edge(const uint8_t *bytes, uint64_t length) {
    assert_true(length <= page_bytes());
    return memcpy(edge - length, bytes, (size_t)length);
}

static void expect_before_edge(const void *start, size_t length) {
    assert_true(length == 0 || (uintptr_t)start + length <= (uintptr_t)edge);
}

static void expect_parts_before_edge(const struct fxl_decoded *decoded) {
    const struct fxt_record *record = &decoded->record;
    expect_before_edge(record->extra.data, record->extra.length);
    if (record->kind == FXT_KIND_BLOB || record->kind == FXT_KIND_LARGE_BLOB) {
        expect_before_edge(record->as.blob.payload.data, record->as.blob.payload.length);
    }
    for (size_t i = 0; i < decoded->byte_run_count; i++) {
        const struct fxt_string *string = decoded->byte_runs[i].string;
        if (string) {
            expect_before_edge(string->text, string->length);
        }
    }
}

/* Framing decodes records of which only the start has come, and tries other sizes for them. */
static void decode_each_start(struct trace *trace, struct specimen *specimen) {
    uint64_t offset = stage_specimen(trace, specimen);
    uint64_t words = size_at(trace, offset);
    uint8_t *bytes = trace_bytes(trace, false);
    struct fxl_decoded *decoded = resize(NULL, sizeof *decoded);
    for (uint64_t available = 1; available <= words; available++) {
        struct fxl_frame frame = {.bytes = at_edge(bytes + offset, WORDS(available)),
                                  .available = available,
                                  .header = word_at(trace, offset)->value};
        for (frame.words = 1; frame.words <= words + 2; frame.words++) {
            fxl_decode(decoded, frame);
            expect_parts_before_edge(decoded);
            assert_true(available < words || frame.words != words || fxl_fits(decoded));
        }
    }
    free(decoded);
    free(bytes);
}

static void the_decoder_reads_only_the_words_that_have_come(void **state) {
    for_each_clean_specimen(*state, NULL, decode_each_start);
}

static bool count_error(void *context, const struct fxtlint_finding *finding) {
    *(size_t *)context += finding->rule->severity == FXTLINT_ERROR;
    return true;
}

static void end_with_each_smaller_size(struct trace *trace, struct specimen *specimen) {
    uint64_t offset = stage_specimen(trace, specimen);
    for (uint64_t words = size_at(trace, offset) - 1; words > 0; words--) {
        set_size(trace, offset, words);
        uint8_t *bytes = trace_bytes(trace, false);
        size_t length = (size_t)(offset + WORDS(words));
        size_t errors = 0;
        struct fxtlint_parser *parser = fxtlint_parser_new(count_error, &errors);
        assert_non_null(parser);
        fxtlint_parser_set(parser, FXTLINT_OPTION_TIMELINE, 0);
        assert_int_equal(fxtlint_parser_push(parser, at_edge(bytes, length), length), FXTLINT_OK);
        assert_int_equal(fxtlint_parser_finish(parser, FXTLINT_END_OF_INPUT, NULL), FXTLINT_OK);
        assert_int_equal(errors, 1);
        fxtlint_parser_free(parser);
        free(bytes);
    }
}

static void content_is_not_followed_past_the_end_of_the_input(void **state) {
    for_each_clean_specimen(*state, NULL, end_with_each_smaller_size);
}

/* A check of text that missed its end would find nothing here to stop it. */
static void text_is_not_followed_through_letters_to_the_end_of_the_input(void **state) {
    static char letters[2048];
    struct trace *trace = *state;
    memset(letters, 'a', sizeof letters);
    for (size_t i = 0; i < (size_t)2 * 80; i++) {
        restart_trace(trace);
        put_filler(trace, 3);
        put_named_instant(trace, inline_text(letters, 1 + i / 2));
        put_byte_run(trace, ROLE_TEXT, letters, sizeof letters);
        uint8_t *bytes = trace_bytes(trace, i % 2);
        size_t length = (size_t)trace_end(trace);
        size_t errors = 0;
        struct fxtlint_parser *parser = fxtlint_parser_new(count_error, &errors);
        assert_non_null(parser);
        assert_int_equal(fxtlint_parser_push(parser, at_edge(bytes, length), length), FXTLINT_OK);
        assert_int_equal(fxtlint_parser_finish(parser, FXTLINT_END_OF_INPUT, NULL), FXTLINT_OK);
        assert_int_equal(errors, 1);
        fxtlint_parser_free(parser);
        free(bytes);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TRACE_TEST(the_decoder_reads_only_the_words_that_have_come),
        TRACE_TEST(content_is_not_followed_past_the_end_of_the_input),
        TRACE_TEST(text_is_not_followed_through_letters_to_the_end_of_the_input),
    };
    return cmocka_run_group_tests(tests, set_up_edge, tear_down_edge);
}
