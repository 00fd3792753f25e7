/* A trace under construction. Its words know their role, so that a test can aim at any of them and
 * have the result in either byte order. Every position is a byte offset. */
#ifndef TESTS_TRACE_H
#define TESTS_TRACE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "core/array.h"
#include "core/random.h"

#define BITS(low, high) (UINT64_MAX >> (63 - (high)) & UINT64_MAX << (low))
#define BIT(position) (UINT64_C(1) << (position))
#define WORDS(count) (UINT64_C(8) * (count))

enum role {
    ROLE_RECORD,   /* a record's header */
    ROLE_ARGUMENT, /* an argument's header */
    ROLE_FORMAT,   /* a large blob's format word */
    ROLE_NUMBER,
    ROLE_TEXT,  /* 8 bytes of a byte run; the first is the lowest */
    ROLE_BINARY /* likewise */
};

struct word {
    uint64_t value;
    uint64_t zero_bits; /* reserved, or the padding of a byte run */
    enum role role;
};

/* Where the length of a byte run is stated. */
struct length_field {
    uint64_t offset;
    unsigned low;
    enum role role;
};

struct trace {
    struct word *words;
    size_t count;
    size_t capacity;
    struct length_field lengths[40]; /* of the record that put_record wrote last */
    size_t length_count;
    char label[120]; /* names the case when a check fails */
};

void free_trace(struct trace *trace);
void label_trace(struct trace *trace, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

uint64_t trace_end(const struct trace *trace);
struct word *word_at(const struct trace *trace, uint64_t offset);
bool is_byte_run(const struct word *word);

/* The start of the record that holds this byte, and of the one after it, as they were put. */
uint64_t record_around(const struct trace *trace, uint64_t offset);
uint64_t record_after(const struct trace *trace, uint64_t offset);

/* Each returns the offset of what it put. */
uint64_t put_word(struct trace *trace, enum role role, uint64_t value, uint64_t zero_bits);
uint64_t put_number(struct trace *trace, uint64_t value);
uint64_t put_byte_run(struct trace *trace, enum role role, const void *bytes, size_t length);

/* A header as given, then as many words as its 12-bit size asks for. */
uint64_t put_raw_record(struct trace *trace, uint64_t header);

void remove_words(struct trace *trace, uint64_t offset, size_t count);

/* Keeps only as many bits of the value as fit, like a careless writer. */
void set_bits(struct trace *trace, uint64_t offset, unsigned low, unsigned high, uint64_t value);

/* The size field of the record or argument whose header is at this offset. */
uint64_t size_at(const struct trace *trace, uint64_t offset);
void set_size(struct trace *trace, uint64_t offset, uint64_t words);

/* Returns trace_end() bytes for the caller to free. */
uint8_t *trace_bytes(const struct trace *trace, bool big_endian);

size_t random_below(uint64_t *seed, size_t bound);

/* realloc that ends the test program rather than fail. */
void *resize(void *block, size_t size);

#endif
