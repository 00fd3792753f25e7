/* Bytes that are not a trace, from a seed. */
#ifndef TOOLS_DAMAGE_FOREIGN_H
#define TOOLS_DAMAGE_FOREIGN_H

#include <stddef.h>
#include <stdint.h>

enum foreign {
    FOREIGN_ZEROS,
    FOREIGN_NOISE,
    FOREIGN_NUMBERS,      /* tables of small numbers, 2 to 8 bytes wide */
    FOREIGN_PROGRAM,      /* machine code, symbols, relocations, pointers and names */
    FOREIGN_TEXT,         /* the lines of a log */
    FOREIGN_PROGRAM_FILE, /* a program from its first byte on */
    FOREIGN_KINDS
};

/* For the caller to free. */
uint8_t *foreign_bytes(enum foreign kind, size_t length, uint64_t seed);

#endif
