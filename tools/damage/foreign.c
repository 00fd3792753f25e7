#include "damage/foreign.h"

#include <stdio.h>
#include <string.h>

#include "support/trace.h"

enum {
    LONGEST_SECTION = 16 << 10
};

/* What is put past `end` is left out. */
struct filler {
    uint8_t *bytes;
    size_t at;
    size_t end;
    uint64_t seed;
};

static size_t below(struct filler *filler, size_t bound) {
    return random_below(&filler->seed, bound);
}

static void put(struct filler *filler, uint64_t number, size_t width) {
    for (size_t i = 0; i < width && filler->at < filler->end; i++) {
        filler->bytes[filler->at++] = (uint8_t)(number >> 8 * i);
    }
}

static void put_text(struct filler *filler, const char *text) {
    for (; *text; text++) {
        put(filler, (uint8_t)*text, 1);
    }
}

static const char *any_word(struct filler *filler) {
    static const char *const words[] = {"open",  "buffer", "thread", "error",  "read",  "of",
                                        "flush", "the",    "size",   "worker", "queue", "done"};
    return words[below(filler, COUNT_OF(words))];
}

static void fill_noise(struct filler *filler) {
    while (filler->at < filler->end) {
        put(filler, fxl_random(&filler->seed), 8);
    }
}

/* In no order, or rising as offsets do. */
static void fill_numbers(struct filler *filler) {
    size_t width = (size_t)2 << below(filler, 3);
    size_t bound = (size_t)4 << below(filler, 13);
    bool rising = below(filler, 3) == 0;
    for (uint64_t number = 0; filler->at < filler->end;) {
        number = rising ? number + below(filler, 24) : below(filler, bound);
        put(filler, number, width);
    }
}

/* Common x86-64 instructions, each with a small operand. */
static void fill_code(struct filler *filler) {
    static const struct {
        const char *opcode;
        size_t operand_bytes;
    } instructions[] = {{"\x55", 0},         {"\x48\x89\xe5", 0}, {"\x48\x83\xec", 1},
                        {"\xe8", 4},         {"\x48\x8b\x45", 1}, {"\x48\x8d\x3d", 4},
                        {"\x31\xc0", 0},     {"\x74", 1},         {"\x0f\x84", 4},
                        {"\xb8", 4},         {"\xc3", 0},         {"\x0f\x1f\x84", 5},
                        {"\x48\x85\xc0", 0}, {"\x41\x54", 0},     {"\x48\xc7\x44\x24", 5}};
    while (filler->at < filler->end) {
        size_t which = below(filler, COUNT_OF(instructions));
        put_text(filler, instructions[which].opcode);
        put(filler, below(filler, (size_t)1 << below(filler, 16)),
            instructions[which].operand_bytes);
    }
}

/* As in ELF: name, kind, section, address and size. */
static void fill_symbols(struct filler *filler) {
    for (uint64_t address = 0x1000; filler->at < filler->end;) {
        bool defined = below(filler, 3) != 0;
        uint64_t size = defined ? below(filler, 600) : 0;
        put(filler, below(filler, 0x4000), 4);
        put(filler, 0x11 + below(filler, 2), 2);
        put(filler, defined ? 14 : 0, 2);
        put(filler, defined ? address : 0, 8);
        put(filler, size, 8);
        address += size;
    }
}

static void fill_relocations(struct filler *filler) {
    for (uint64_t place = 8 * below(filler, 1 << 18); filler->at < filler->end; place += 8) {
        put(filler, place, 8);
        put(filler, 8, 8);
        put(filler, below(filler, 1 << 20), 8);
    }
}

/* Objects on a heap: a size, then pointers, counts and nulls. */
static void fill_heap(struct filler *filler) {
    while (filler->at < filler->end) {
        size_t words = 4 + 2 * below(filler, 6);
        put(filler, words * 8 + 1, 8);
        for (size_t i = 1; i < words; i++) {
            uint64_t pointer = UINT64_C(0x55d0c0000000) + 16 * below(filler, 1 << 20);
            size_t kind = below(filler, 3);
            put(filler, kind == 0 ? pointer : below(filler, kind == 1 ? 1 : 100), 8);
        }
    }
}

static void fill_names(struct filler *filler) {
    while (filler->at < filler->end) {
        put_text(filler, any_word(filler));
        put(filler, below(filler, 3) ? '_' : 0, 1);
    }
}

static void fill_program(struct filler *filler) {
    static void (*const sections[])(struct filler *) = {
        fill_code, fill_code, fill_symbols, fill_relocations, fill_heap, fill_names, fill_numbers};
    for (size_t end = filler->end; filler->at < end;) {
        size_t length = 8 + 8 * below(filler, LONGEST_SECTION / 8);
        filler->end = length < end - filler->at ? filler->at + length : end;
        sections[below(filler, COUNT_OF(sections))](filler);
    }
}

static void fill_program_file(struct filler *filler) {
    put_text(filler, "\177ELF\2\1\1");
    put(filler, 0, 1);
    put(filler, 0, 8);
    fill_program(filler);
}

static void fill_text(struct filler *filler) {
    while (filler->at < filler->end) {
        char stamp[32];
        (void)snprintf(stamp, sizeof stamp, "[%zu]", below(filler, 100000));
        put_text(filler, stamp);
        for (size_t words = 1 + below(filler, 9); words > 0; words--) {
            put_text(filler, " ");
            put_text(filler, any_word(filler));
        }
        put_text(filler, "\n");
    }
}

static void fill_zeros(struct filler *filler) {
    memset(filler->bytes, 0, filler->end);
}

uint8_t *foreign_bytes(enum foreign kind, size_t length, uint64_t seed) {
    static void (*const fill[FOREIGN_KINDS])(struct filler *) = {
        fill_zeros, fill_noise, fill_numbers, fill_program, fill_text, fill_program_file};
    struct filler filler = {resize(NULL, length), 0, length, seed};
    fill[kind](&filler);
    return filler.bytes;
}
