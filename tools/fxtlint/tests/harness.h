/* Small traces, made word by word, and the command's JSON. */
#ifndef TOOLS_FXTLINT_TESTS_HARNESS_H
#define TOOLS_FXTLINT_TESTS_HARNESS_H

#include "support/files.h"
#include "support/json_pointer.h"
#include "support/run.h"

#define LINT(...) RUN(.argv = STRINGS(FXTLINT, __VA_ARGS__))

struct trace {
    uint8_t bytes[1 << 19];
    size_t length;
};

enum event_type {
    BEGIN = 2,
    END = 3
};

/* Starts again with the magic, in storage that lasts until the next call. */
struct trace *new_trace(void);
void add_word(struct trace *trace, uint64_t word);
/* 32 bytes, on one inline thread, with no name. */
void add_event(struct trace *trace, enum event_type type, uint64_t time);
/* 16 bytes: an initialization record with bit 37 set. */
void add_reserved_bit(struct trace *trace);
void save(const struct trace *trace, const char *path);

/* Parses the output strictly, as one document, and frees the run. */
json_object *parse_report(struct run run, int status);

#endif
