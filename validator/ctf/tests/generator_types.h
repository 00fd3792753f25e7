/* The types that the generator draws. */
#ifndef TEST_CTF_GENERATOR_TYPES_H
#define TEST_CTF_GENERATOR_TYPES_H

#include <stdbool.h>

#include "generator.h"

enum {
    MOST_CHILDREN = 8,
    OPTIONS = 3 /* of a variant; its tag has two values for each */
};

enum kind {
    INTEGER,
    FLOAT,
    STRING,
    TEXT,
    STRUCTURE,
    ARRAY,
    SEQUENCE,
    VARIANT,
    COUNT, /* these two come before a sequence and a variant */
    TAG,
    BLOB,
    OPTIONAL /* is there if its tag is odd */
};

struct node {
    enum kind kind;
    unsigned bits;
    unsigned alignment;
    unsigned length;
    bool is_signed;
    bool big_endian;
    bool is_reversed;
    bool is_variable;
    unsigned code_unit;
    struct node *children[MOST_CHILDREN];
    unsigned child_count;
    struct node *source;
    uint64_t value; /* the latest */
};

/* generator_ctf2.c: a field is named by the place of its node among `nodes`. */
void declare_ctf2_stream(struct ctf_bytes *out, bool big_endian, unsigned time_bits);
void declare_ctf2_event(struct ctf_bytes *out, unsigned id, const struct node *payload,
                        const struct node *nodes);

#endif
