/* JSON objects to records and arguments, by the table of keys. */
#ifndef FXT_TEXT_PARSE_KEYS_H
#define FXT_TEXT_PARSE_KEYS_H

#include "text/keys.h"
#include "text/parse_value.h"

struct fxt_text_reader {
    const struct fxl_json *json; /* the latest line */
    struct text_arena arena;
    struct text_problem problem;
    bool started; /* the form is known */
    enum fxt_text_form form;
    bool big_endian;
    uint32_t provider;
};

/* Which of `types` the object is, or NULL with a problem that gives the examples. */
const struct text_type *fxt_text_read_type(struct fxt_text_reader *reader,
                                           const struct fxl_json *object,
                                           const struct text_type *types, const char *examples);

/* Reads the other keys of the latest line. Returns false with a problem. */
bool fxt_text_read_members(struct fxt_text_reader *reader, const struct text_type *type,
                           struct fxt_text_line *line);

/* Always false. */
bool fxt_text_refuse_raw_only(struct fxt_text_reader *reader, const char *what);

#endif
