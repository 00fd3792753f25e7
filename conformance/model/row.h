/* Lines of the resolved form as adapters exchange them. Unlike `fxttool encode`, this takes lines
 * with keys missing or added, and values that the format has no room for. */
#ifndef CONFORM_ROW_H
#define CONFORM_ROW_H

#include "model/declaration.h"
#include "text/problem.h"

struct row {
    struct fxt_record record;
    const struct text_type *type;
    uint32_t keys;         /* those that count: one bit for each position in the type's list */
    struct fxt_bytes line; /* as an adapter printed it, if one did */
    bool optional;         /* a library may have left it out */
    bool oversized;        /* a writer may have shortened it */
    const char *doubt;     /* why the format does not say what it means, or NULL */
    uint64_t digest;       /* of its arguments, once rows are sorted */
};

static inline uint32_t key_bit(const struct text_type *type, const struct text_key *key) {
    return UINT32_C(1) << (key - type->keys);
}

/* Whether it has a time that counts. */
bool shows_time(const struct row *row);

/* The keys of a type that are declared, with or without `provider`. */
uint32_t declared_keys(const struct declaration *declaration, const struct text_type *type,
                       bool with_provider);

enum row_status {
    ROW_RECORD,
    ROW_NEW_TRACE,
    ROW_END,
    ROW_INVALID /* see `problem` and `line` */
};

/* Set the first four members, and zero the rest. */
struct row_reader {
    struct pool *pool;
    const struct declaration *declaration;
    struct fxt_bytes rest;
    bool with_settings; /* or else they are passed over, and so is the key `provider` */
    struct fxt_bytes line;
    struct text_problem problem;
    const char *strange_type; /* the first that the resolved form does not have, or NULL */
};

/* The next line of a declared type. Of its keys and arguments, only those declared are read. */
enum row_status row_read(struct row_reader *reader, struct row *row);

#endif
