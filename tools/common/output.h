/* Output that appears whole or not at all.
 *
 * A file has no name until it is whole. Where the file system cannot do that, it has a temporary
 * name, and a signal that ends the program removes it. The path may name the program's own input. A
 * symbolic link is followed and kept, and so are the permissions of a file that is replaced.
 * Standard output, devices and FIFOs are written directly. A function that fails has printed why,
 * except for a closed pipe. */
#ifndef TOOLS_COMMON_OUTPUT_H
#define TOOLS_COMMON_OUTPUT_H

#include <stdbool.h>
#include <stdio.h>

#include "common/compress.h"

/* Must stay at one address while it is open. The caller may read `stream`, `is_staged` and
 * `compression`. */
struct output {
    FILE *stream;
    bool is_staged; /* a file that takes its place at the end */
    const char *program;
    const char *name;
    char *target;
    char *temporary;
    int error;
    const struct compression *compression;
    void *compressor;
    struct output *next;
};

/* NULL and "-" mean standard output, which always opens. */
bool output_open(struct output *output, const char *program, const char *path);

/* The same, but a name that ends in .gz or .zst is compressed: write only with output_write. */
bool output_open_compressing(struct output *output, const char *program, const char *path);

/* Returns output_ok. */
bool output_write(struct output *output, const uint8_t *bytes, size_t length);

/* For a report, when the product takes standard output. */
void output_open_stderr(struct output *output, const char *program);

/* Whether one would overwrite the other, or mix with it. An output that is not open has no place.
 */
bool output_is_same_place(const struct output *one, const struct output *other);

/* False once a write has failed. Ask right after writing: that keeps the cause for the message. */
bool output_ok(struct output *output);

/* Writes what the compressor and the stream still hold. Nothing may follow. Returns output_ok. */
bool output_finish(struct output *output);

/* For keeping part of a finished file. Reports a write that had failed and forgets it, so that the
 * output can be committed. Returns a descriptor to read and shorten the file with, or -1. */
int output_reclaim(struct output *output);

/* Closes the output. True only if every byte was written and the file is in place. */
bool output_commit(struct output *output);

/* Closes the output and leaves the path as it was. Reports a write that had failed. */
void output_discard(struct output *output);

#endif
