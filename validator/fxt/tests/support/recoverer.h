/* Runs recovery over some bytes, second pass included, and keeps what it gives. */
#ifndef TESTS_RECOVERER_H
#define TESTS_RECOVERER_H

#include <fxtlint/recovery.h>

#include "runner.h"

struct recovery_settings {
    size_t chunk; /* 0 is all in one piece */
    bool close_spans;
    enum fxtlint_ending ending;
    uint64_t table_memory;
    uint64_t timeline_memory;
    size_t failing_call; /* of the callbacks, counted from 1; 0 is none */
};

struct kept_change {
    enum fxtlint_change_kind kind;
    const char *cause;
    uint64_t offset;
    uint64_t length;
};

struct recovered {
    enum fxtlint_status status;
    bool second_pass;
    char failure[200];
    uint64_t records;
    size_t calls;
    uint8_t *bytes;
    size_t length;
    size_t capacity;
    struct kept_change *changes;
    size_t change_count;
};

fxtlint_bytes_fn discard_output;

struct recovered recover_bytes(const void *bytes, size_t length, struct recovery_settings settings);
void free_recovered(struct recovered *recovered);

/* The same, and fails the test unless the output has no error, recovering it again changes
 * nothing, and small pieces give the same. */
struct recovered recover_and_verify(const void *bytes, size_t length,
                                    struct recovery_settings settings);

/* Recovers the trace in both byte orders, and wants exactly the other's bytes. */
void expect_recovered_as(const struct trace *damaged, const struct trace *expected);

#endif
