#include "writer/tests/trace.h"

#include <fxtlint/parser.h>

struct fxtwriter *writer;
uint8_t trace_bytes[TRACE_CAPACITY];

void start_bare_trace(unsigned flags, uint64_t trace_id) {
    static uint8_t memory[8 << 20];
    const struct fxtwriter_config config = {.flags = flags,
                                            .buffer = trace_bytes,
                                            .buffer_size = sizeof trace_bytes,
                                            .memory = memory,
                                            .memory_size = sizeof memory,
                                            .trace_id = trace_id};
    assert_ok(fxtwriter_init(&writer, &config));
}

void start_trace(unsigned flags) {
    start_bare_trace(flags, 0);
    assert_ok(fxtwriter_provider(writer, 1, "test", SECOND));
}

static bool is_below(void *context, const struct fxtlint_finding *finding) {
    if (finding->rule->severity < *(enum fxtlint_severity *)context) {
        return true;
    }
    print_error("%s: %s\n", finding->rule->id, finding->message);
    return false;
}

uint64_t lint_trace(size_t size, enum fxtlint_severity severity, bool timeline) {
    struct fxtlint_parser *parser = fxtlint_parser_new(is_below, &severity);
    assert_int_equal(fxtlint_parser_set(parser, FXTLINT_OPTION_NOTES, 1), FXTLINT_OK);
    assert_int_equal(fxtlint_parser_set(parser, FXTLINT_OPTION_TIMELINE, timeline), FXTLINT_OK);
    assert_int_equal(fxtlint_parser_push(parser, trace_bytes, size), FXTLINT_OK);
    assert_int_equal(fxtlint_parser_finish(parser, FXTLINT_END_OF_INPUT, NULL), FXTLINT_OK);
    uint64_t records = fxtlint_parser_record_count(parser);
    fxtlint_parser_free(parser);
    return records;
}

static void finish(enum fxtlint_severity severity) {
    size_t size = (size_t)fxtwriter_size(writer);
    assert_ok(fxtwriter_close(writer));
    lint_trace(size, severity, false);
}

void finish_without_warning(void) {
    finish(FXTLINT_WARNING);
}

void finish_without_error(void) {
    finish(FXTLINT_ERROR);
}

struct fxt_string letters(size_t length) {
    static char text[40000];
    assert_true(length <= sizeof text);
    memset(text, 'a', length);
    return (struct fxt_string){.text = text, .length = length};
}

struct fxt_string inline_letters(size_t length) {
    return (struct fxt_string){letters(length).text, length, .ref = FXT_INLINE_STRING};
}

struct fxt_bytes some_bytes(size_t length) {
    return (struct fxt_bytes){(const uint8_t *)letters(length).text, length};
}

void assert_tail_is(const uint64_t *words, size_t count) {
    assert_true(fxtwriter_size(writer) >= 8 * count);
    const uint8_t *bytes = trace_bytes + fxtwriter_size(writer) - 8 * count;
    for (size_t i = 0; i < count; i++) {
        uint64_t word = 0;
        for (unsigned byte = 0; byte < 8; byte++) {
            word |= (uint64_t)bytes[8 * i + byte] << 8 * byte;
        }
        assert_int_equal(word, words[i]);
    }
}
