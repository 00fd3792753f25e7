/* What a CTF trace may take. docs/ctf.md states each of these. */
#ifndef FXL_CTF_BOUNDS_H
#define FXL_CTF_BOUNDS_H

enum {
    CTF_MAX_METADATA_BYTES = 64 << 20,
    CTF_MAX_NAME_BYTES = 1024, /* of an identifier, a path or the name of a type */
    CTF_MAX_SYNTAX_ERRORS = 32,
    CTF_MAX_DEPTH = 64,       /* of types within types */
    CTF_MAX_FIELDS = 2 << 20, /* of one trace, with each use of a type written out */
    CTF_MAX_BITS = 1 << 30,   /* of a number's size, and of an alignment */
    CTF_MAX_EVENT_BYTES = 256 << 20,
    CTF_MAX_SALVAGED_BYTES = 64 << 10, /* of an event that is found after damage */
    CTF_MAX_MEMORY = 1 << 30,

    /* Of CTF 2. */
    CTF_MAX_FLAGS = 1024,              /* of one bit map */
    CTF_MAX_LOCATION_STEPS = 32 << 20, /* names, fields and ranges, for each use of a location */
    CTF_MAX_FRAGMENT_FINDINGS = 100,

    /* Fields of no bits still take time, so their number is limited by the file's size. */
    CTF_STEPS_PER_BYTE = 256,
    CTF_MAX_FOLDER_DEPTH = 64
};

#endif
