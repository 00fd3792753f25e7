/* Parses JSON (RFC 8259) into a tree, and never changes a value: a number keeps its digits, and a
 * repeated key, a lone surrogate or a NUL in a key is refused. json-c cannot do this job: it clamps
 * integers, keeps the last of two equal keys, and does not know where a value stood. */
#ifndef FXL_JSON_PARSE_H
#define FXL_JSON_PARSE_H

#include "core/arena.h"
#include "core/bytes.h"
#include "core/text.h"

enum fxl_json_type {
    FXL_JSON_NULL,
    FXL_JSON_BOOL,
    FXL_JSON_NUMBER,
    FXL_JSON_STRING,
    FXL_JSON_ARRAY,
    FXL_JSON_OBJECT
};

/* The offset counts from 0 and the others from 1. A column counts bytes. */
struct fxl_json_place {
    size_t offset;
    size_t line;
    size_t column;
};

struct fxl_json {
    enum fxl_json_type type;
    /* A string's decoded bytes, or else the value as it was written. A NUL follows, except for an
     * array or an object, whose text lies in the input. */
    const char *text;
    size_t length;
    const char *key;             /* for a member of an object */
    struct fxl_json_place place; /* of its key, if it has one */
    size_t count;                /* of its items or members */
    const struct fxl_json *first;
    const struct fxl_json *next;
    struct fxl_json *parent;
};

#define FXL_JSON_FOR_EACH(item, json) \
    for (const struct fxl_json *item = (json)->first; item; item = item->next)

struct fxl_json_rules {
    size_t max_depth;
    size_t max_values;
    size_t max_keys;   /* in one object */
    bool has_comments; /* keys that start with '#' may repeat */
};

enum fxl_json_fault {
    FXL_JSON_SYNTAX,
    FXL_JSON_CUT_SHORT,
    FXL_JSON_TEXT_AFTER,
    FXL_JSON_NOT_UTF8,
    FXL_JSON_LONE_SURROGATE,
    FXL_JSON_REPEATED_KEY,
    FXL_JSON_LIMIT,
    FXL_JSON_NO_MEMORY
};

struct fxl_json_failure {
    enum fxl_json_fault fault;
    const char *what; /* "a lone surrogate", or what a limit counts: "levels of nesting" */
    size_t limit;
    struct fxl_json_place place;
    const char *key; /* the latest before the place, or NULL; it lies in the arena */
};

/* The one value in the text, or NULL with a failure. The tree lies in the arena. The text need not
 * be terminated. */
const struct fxl_json *fxl_json_parse(const char *text, size_t length,
                                      const struct fxl_json_rules *rules, struct fxl_arena *arena,
                                      struct fxl_json_failure *failure);

/* The member with this key; NULL if there is none, or if `object` is NULL or no object. */
const struct fxl_json *fxl_json_get(const struct fxl_json *object, const char *key);

/* A missing value, NULL, counts as null. */
static inline bool fxl_json_is(const struct fxl_json *json, enum fxl_json_type type) {
    return (json ? json->type : FXL_JSON_NULL) == type;
}

static inline bool fxl_json_is_true(const struct fxl_json *json) {
    return fxl_json_is(json, FXL_JSON_BOOL) && json->text[0] == 't';
}

/* Whether the value is this string. */
bool fxl_json_equals(const struct fxl_json *json, const char *text);

/* Adds the way to the value, such as "cases[3].name"; nothing for the outermost. */
void fxl_json_add_path(struct fxl_text *text, const struct fxl_json *json);

/* The length of the JSON number that starts the text, or 0. */
size_t fxl_json_number_length(const char *text, size_t length);

#endif
