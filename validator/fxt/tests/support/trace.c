#include "trace.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/words.h"

void *resize(void *block, size_t size) {
    void *resized = realloc(block, size ? size : 1);
    if (!resized) {
        abort();
    }
    return resized;
}

void free_trace(struct trace *trace) {
    free(trace->words);
    *trace = (struct trace){0};
}

void label_trace(struct trace *trace, const char *format, ...) {
    va_list values;
    va_start(values, format);
    (void)vsnprintf(trace->label, sizeof trace->label, format, values);
    va_end(values);
}

uint64_t trace_end(const struct trace *trace) {
    return WORDS(trace->count);
}

struct word *word_at(const struct trace *trace, uint64_t offset) {
    if (offset >= trace_end(trace)) {
        abort();
    }
    return &trace->words[offset / 8];
}

bool is_byte_run(const struct word *word) {
    return word->role == ROLE_TEXT || word->role == ROLE_BINARY;
}

uint64_t record_around(const struct trace *trace, uint64_t offset) {
    offset -= offset % 8;
    while (word_at(trace, offset)->role != ROLE_RECORD) {
        offset -= 8;
    }
    return offset;
}

uint64_t record_after(const struct trace *trace, uint64_t offset) {
    offset += 8 - offset % 8;
    while (offset < trace_end(trace) && word_at(trace, offset)->role != ROLE_RECORD) {
        offset += 8;
    }
    return offset;
}

uint64_t put_word(struct trace *trace, enum role role, uint64_t value, uint64_t zero_bits) {
    if (trace->count == trace->capacity) {
        trace->capacity = trace->capacity * 4 + 256;
        trace->words = resize(trace->words, trace->capacity * sizeof *trace->words);
    }
    trace->words[trace->count] = (struct word){value, zero_bits, role};
    return WORDS(trace->count++);
}

uint64_t put_number(struct trace *trace, uint64_t value) {
    return put_word(trace, ROLE_NUMBER, value, 0);
}

uint64_t put_byte_run(struct trace *trace, enum role role, const void *bytes, size_t length) {
    uint64_t start = trace_end(trace);
    for (size_t at = 0; at < length; at += 8) {
        size_t used = length - at < 8 ? length - at : 8;
        uint8_t padded[8] = {0};
        memcpy(padded, (const uint8_t *)bytes + at, used);
        put_word(trace, role, fxl_load(padded, false), used < 8 ? BITS(used * 8, 63) : 0);
    }
    return start;
}

uint64_t put_raw_record(struct trace *trace, uint64_t header) {
    uint64_t start = put_word(trace, ROLE_RECORD, header, 0);
    for (uint64_t i = 1; i < (header >> 4 & 0xfff); i++) {
        put_number(trace, 1000 * i);
    }
    return start;
}

void remove_words(struct trace *trace, uint64_t offset, size_t count) {
    struct word *first = word_at(trace, offset);
    trace->count -= count;
    memmove(first, first + count, (trace->count - (size_t)(offset / 8)) * sizeof *first);
}

void set_bits(struct trace *trace, uint64_t offset, unsigned low, unsigned high, uint64_t value) {
    struct word *word = word_at(trace, offset);
    word->value = (word->value & ~BITS(low, high)) | (value << low & BITS(low, high));
}

static unsigned highest_size_bit(const struct word *header) {
    return header->role == ROLE_RECORD && (header->value & 15) == 15 ? 35 : 15;
}

uint64_t size_at(const struct trace *trace, uint64_t offset) {
    const struct word *header = word_at(trace, offset);
    return (header->value & BITS(4, highest_size_bit(header))) >> 4;
}

void set_size(struct trace *trace, uint64_t offset, uint64_t words) {
    set_bits(trace, offset, 4, highest_size_bit(word_at(trace, offset)), words);
}

uint8_t *trace_bytes(const struct trace *trace, bool big_endian) {
    uint8_t *bytes = resize(NULL, trace->count * 8);
    for (size_t i = 0; i < trace->count; i++) {
        const struct word *word = &trace->words[i];
        fxl_store(bytes + i * 8, word->value, big_endian && !is_byte_run(word));
    }
    return bytes;
}

size_t random_below(uint64_t *seed, size_t bound) {
    return (size_t)(fxl_random(seed) % bound);
}
