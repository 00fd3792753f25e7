/* JSON values to numbers and bytes. Each function returns false, with a problem, or succeeds. */
#ifndef FXT_TEXT_PARSE_VALUE_H
#define FXT_TEXT_PARSE_VALUE_H

#include "core/arena.h"
#include "text/strict_json.h"

/* Memory for the values of one line. */
struct text_arena {
    struct fxl_arena memory;
    uint64_t used;
};

/* Zeroed memory, or NULL with a problem. */
void *fxt_text_allocate(struct text_arena *arena, uint64_t size, struct text_problem *problem);
void fxt_text_release(struct text_arena *arena);

/* Always false: says what was expected, and what was found. */
bool fxt_text_expected(struct json_object *json, const char *what, struct text_problem *problem);

bool fxt_text_read_unsigned(struct json_object *json, uint64_t min, uint64_t max, uint64_t *value,
                            struct text_problem *problem);

/* From -max - 1 to max. */
bool fxt_text_read_signed(struct json_object *json, uint64_t max, int64_t *value,
                          struct text_problem *problem);
bool fxt_text_read_double(struct json_object *json, uint64_t *bits, struct text_problem *problem);

enum text_spelling {
    SPELLED_AS_TEXT,
    SPELLED_AS_HEX,
    SPELLED_AS_BIG_WORDS,
    SPELLED_AS_LITTLE_WORDS
};

/* The bytes lie in `json` or in the arena. */
bool fxt_text_read_bytes(struct json_object *json, enum text_spelling spelling, uint64_t max,
                         struct text_arena *arena, struct fxt_bytes *bytes,
                         struct text_problem *problem);

/* Whether this is an object with that key and, comments apart, `count` keys in all. */
bool fxt_text_is_wrapper(struct json_object *json, const char *key, size_t count);

/* How many of an object's keys are not comments. */
size_t fxt_text_count_keys(struct json_object *object);

#endif
