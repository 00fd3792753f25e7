/* Decodes a trace of one stream from memory, into text that can be compared. */
#ifndef TEST_CTF_READING_H
#define TEST_CTF_READING_H

#include <stdbool.h>

#include "generator.h"

struct ctf_reading {
    /* Given. Zero is the default of each of the last four. */
    const void *metadata;
    size_t metadata_length;
    const void *stream;
    size_t stream_length;
    bool without_accept_path;
    bool only_checks; /* as the linter does, which leaves the meaning empty */
    size_t window_bytes;
    uint64_t memory;

    struct ctf_bytes findings; /* "RULE RECORD OFFSET MESSAGE" a line */
    struct ctf_bytes meaning;  /* as in struct ctf_generated */
    struct ctf_bytes failure;
    uint64_t errors;
    uint64_t events;
    uint64_t leaked;
};

void ctf_read(struct ctf_reading *reading);
void ctf_reading_free(struct ctf_reading *reading);

#endif
