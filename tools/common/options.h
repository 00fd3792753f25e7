/* Command lines: --name VALUE, --name=VALUE, -x VALUE and -xVALUE, in any order with the operands.
 * "-" is an operand, and so is everything after "--". A function that fails has printed why, and
 * the program then exits with STATUS_TROUBLE. */
#ifndef TOOLS_COMMON_OPTIONS_H
#define TOOLS_COMMON_OPTIONS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "common/nearest.h"
#include "common/program.h"

/* A table of these ends with an entry without a name. */
struct option_spec {
    const char *name; /* without the dashes */
    /* What the help calls the value, or its choices as "text|json"; NULL if it takes none. */
    const char *value;
    const char *help;
    char letter; /* 0 if it has no short form */
};

/* Start with {.program = "fxttool dump", .specs = TABLE, .rest = argv + 1}. */
struct options {
    const char *program;
    const struct option_spec *specs;
    char **rest;                       /* the arguments not yet read, up to a NULL */
    bool past_dashes;                  /* "--" was seen */
    const struct option_spec *current; /* the option just read */
    const char *value;                 /* its value, or the operand */
};

enum {
    OPTIONS_END = -1,
    OPTIONS_OPERAND = -2,
    OPTIONS_ERROR = -3
};

/* The next option's position in the table, or one of the above. */
int options_next(struct options *options);

/* Each reads the value of the current option. A size may end in K, M or G (powers of 1024). */
bool options_number(const struct options *options, uint64_t *number);
bool options_size(const struct options *options, uint64_t *bytes);
/* The value's position among the option's choices, or -1. */
int options_choice(const struct options *options);
/* For the choices "text|json". */
bool options_wants_json(const struct options *options, bool *json);

/* Says that the current option takes something else, and returns false. */
bool options_refuse(const struct options *options, const char *wanted);

/* The options in two columns. Man pages and completions are made from this layout. */
void options_write_help(FILE *stream, const struct option_spec *specs);

/* The message, and where to find help. */
void usage_error(const char *program, const char *format, ...) PRINTF_LIKE(2, 3);

/* "unknown KIND 'WORD'; did you mean 'BEST'?", with `prefix` in front of both words. */
void usage_unknown(const char *program, const char *kind, const char *prefix,
                   const struct nearest *nearest);

/* Returns what follows the digits, or NULL if there is none or the number passes 64 bits. */
const char *options_read_digits(const char *text, uint64_t *number);

#endif
