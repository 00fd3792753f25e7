/* gzip and zstd, for an output whose name asks for one. */
#ifndef TOOLS_COMMON_COMPRESS_H
#define TOOLS_COMMON_COMPRESS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

struct compression {
    /* Holds either the reason why this build cannot write the format, or the three functions. */
    const char *refusal;
    void *(*create)(void); /* NULL without memory */
    void (*destroy)(void *state);
    /* False if the library fails. A failed write stays in the stream. */
    bool (*put)(void *state, FILE *stream, const uint8_t *bytes, size_t length, bool last);
};

/* NULL for a name that promises no compression. */
const struct compression *compression_for(const char *path);

#endif
