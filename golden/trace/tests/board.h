/* Memory that a test shares with the program it traces, and the events that both can work out. */
#ifndef TRACE_TESTS_BOARD_H
#define TRACE_TESTS_BOARD_H

#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>

#define BOARD_FILE "board"

enum {
    WRITERS = 4,
    MOST_NUMBERED = 1 << 21, /* events for each writer */
    NUMBERED_TEXT_BYTES = 200,
    PAUSE_TEXT_BYTES = 100
};

struct board {
    atomic_uint reached; /* the program's last checkpoint */
    atomic_uint allowed; /* the last that it may pass */
    uint64_t parameter;
    uint64_t bytes_used; /* of the buffer, by all threads of a scenario */
    struct {
        _Alignas(128) atomic_uint returned;
        /* Set where no drop was counted during the call, so that it cannot have been one. */
        uint8_t is_sure[MOST_NUMBERED];
    } writers[WRITERS];
};

/* A numbered event's id holds its writer and its number. Every seventh has a text, and of the
 * others every third has numbers. */
static inline uint64_t numbered_id(unsigned writer, uint32_t number) {
    return (uint64_t)writer << 32 | number;
}

static inline int numbered_has_text(uint64_t id) {
    return (uint32_t)id % 7 == 0;
}

static inline int numbered_has_numbers(uint64_t id) {
    return (uint32_t)id % 3 == 0;
}

static inline size_t numbered_text(uint64_t id, char *text) {
    uint64_t mixed = (id + 1) * UINT64_C(0x9e3779b97f4a7c15);
    size_t length = (size_t)(mixed >> 40) % NUMBERED_TEXT_BYTES;
    for (size_t i = 0; i < length; i++) {
        text[i] = (char)('a' + (mixed >> i % 60 & 15));
    }
    text[length] = '\0';
    return length;
}

#endif
