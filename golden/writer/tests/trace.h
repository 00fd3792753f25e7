/* A trace written to memory, and assertions on it. There is one at a time. */
#ifndef WRITER_TESTS_TRACE_H
#define WRITER_TESTS_TRACE_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <fxtlint/finding.h>
#include <fxtwriter/events.h>

enum {
    ALLOW_ALL = FXTWRITER_ALLOW_UNPORTABLE | FXTWRITER_ALLOW_SUSPECT,
    SECOND = 1000000000,
    TRACE_CAPACITY = 4 << 20
};

extern struct fxtwriter *writer;
extern uint8_t trace_bytes[TRACE_CAPACITY];

/* Each trace lies in the same memory. start_trace also declares provider 1. */
void start_bare_trace(unsigned flags, uint64_t trace_id);
void start_trace(unsigned flags);

/* Fails at a finding of this severity or worse, or if one pass is not enough. Counts the records.
 */
uint64_t lint_trace(size_t size, enum fxtlint_severity severity, bool timeline);

/* These close the writer and lint its trace, timeline aside. */
void finish_without_warning(void);
void finish_without_error(void);

/* That many letters. */
struct fxt_string letters(size_t length);
struct fxt_string inline_letters(size_t length);
struct fxt_bytes some_bytes(size_t length);

#define TEXT(text) fxtwriter_string(text)
#define RECORD(...) (&(const struct fxt_record){.kind = __VA_ARGS__})
#define ARGUMENT(...) \
    .arguments = &(const struct fxt_argument){.type = __VA_ARGS__}, .argument_count = 1

#define assert_ok(call) assert_int_equal(call, FXTWRITER_OK)
#define assert_written(...) assert_ok(fxtwriter_write(writer, RECORD(__VA_ARGS__)))

/* The call gives that status and writes nothing. */
#define assert_refuses(status, call)                           \
    do {                                                       \
        uint64_t size_before = fxtwriter_size(writer);         \
        assert_int_equal(call, FXTWRITER_##status);            \
        assert_int_equal(fxtwriter_size(writer), size_before); \
    } while (0)
#define assert_refused(status, ...) \
    assert_refuses(status, fxtwriter_write(writer, RECORD(__VA_ARGS__)))

/* The trace ends with these little-endian words. */
#define assert_tail(...)                            \
    assert_tail_is((const uint64_t[]){__VA_ARGS__}, \
                   sizeof(const uint64_t[]){__VA_ARGS__} / sizeof(uint64_t))
void assert_tail_is(const uint64_t *words, size_t count);

#endif
