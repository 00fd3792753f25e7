/* JSON values to numbers and bytes. Each function returns false, with a problem, or succeeds. */
#ifndef FXT_TEXT_PARSE_VALUE_H
#define FXT_TEXT_PARSE_VALUE_H

#include "text/problem.h"
#include "json/parse.h"

/* Memory for the values of one line. */
struct text_arena {
    struct fxl_arena memory;
    uint64_t used;
};

/* Zeroed memory, or NULL with a problem. */
void *fxt_text_allocate(struct text_arena *arena, uint64_t size, struct text_problem *problem);
void fxt_text_release(struct text_arena *arena);

/* The object on a line that has no space around it; or NULL, with a problem. */
const struct fxl_json *fxt_text_parse_json(const char *text, size_t length, struct fxl_arena *arena,
                                           struct text_problem *problem);

/* Always false: says what was expected, and what was found. */
bool fxt_text_expected(const struct fxl_json *json, const char *what, struct text_problem *problem);

bool fxt_text_read_unsigned(const struct fxl_json *json, uint64_t min, uint64_t max,
                            uint64_t *value, struct text_problem *problem);

/* From -max - 1 to max. */
bool fxt_text_read_signed(const struct fxl_json *json, uint64_t max, int64_t *value,
                          struct text_problem *problem);
bool fxt_text_read_double(const struct fxl_json *json, uint64_t *bits,
                          struct text_problem *problem);

enum text_spelling {
    SPELLED_AS_TEXT,
    SPELLED_AS_HEX,
    SPELLED_AS_BIG_WORDS,
    SPELLED_AS_LITTLE_WORDS
};

/* The bytes lie in `json` or in the arena. */
bool fxt_text_read_bytes(const struct fxl_json *json, enum text_spelling spelling, uint64_t max,
                         struct text_arena *arena, struct fxt_bytes *bytes,
                         struct text_problem *problem);

/* Whether this is an object with that key and, comments apart, `count` keys in all. */
bool fxt_text_is_wrapper(const struct fxl_json *json, const char *key, size_t count);

/* How many of an object's keys are not comments. */
size_t fxt_text_count_keys(const struct fxl_json *object);

#endif
