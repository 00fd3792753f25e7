/* Records that a library adds of its own accord, as a declaration describes them. */
#ifndef CONFORM_ADDITION_H
#define CONFORM_ADDITION_H

#include "model/fields.h"

struct fxl_json;

struct key_pattern {
    const struct text_key *key;
    const char *text; /* a shell pattern, if the key holds text */
    uint64_t number;  /* otherwise */
};

struct addition {
    const struct text_type *type;
    struct key_pattern *patterns;
    size_t pattern_count;
};

struct additions {
    struct addition *items;
    size_t count;
};

/* Returns what is wrong with the JSON, to follow the words `"adds" takes`, or NULL. */
const char *additions_read(struct additions *additions, struct pool *pool,
                           const struct fxl_json *json);

bool additions_allow(const struct additions *additions, const struct fxt_record *record);

#endif
