/* Turns planted bugs on by name. Code asks for a bug only where it would make a difference, so a
 * bug that a sound run never asks for cannot change that run. count.py relies on this. */
#ifndef PLANTED_SWITCHES_H
#define PLANTED_SWITCHES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct bug_row {
    int batch;
    const char *name;
    const char *description;
};

/* Reads the command line, and exits unless there is input to process. */
void choose_bugs(char **argv, const struct bug_row *rows, size_t count);

bool bug(int id);

static inline bool bug_if(int id, bool applies) {
    return applies && bug(id);
}

/* These return the first value unless the bug is on. */
uint64_t mistake(int id, uint64_t right, uint64_t wrong);
uint64_t narrow(int id, uint64_t value, unsigned width);
uint64_t sign_extend(int id, uint64_t value, unsigned width);
uint64_t cap(int id, uint64_t value, uint64_t most);
uint64_t through_double(int id, uint64_t value);

/* Stand for a wild access and an endless loop, with one effect in every build and at no cost. */
void crash_if(int id, bool applies);
void hang_if(int id, bool applies);

#endif
