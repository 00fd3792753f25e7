/* The value of a key, as JSON. */
#ifndef FXT_TEXT_PRINT_VALUE_H
#define FXT_TEXT_PRINT_VALUE_H

#include "text/keys.h"
#include "text/output.h"

struct text_style {
    enum fxt_text_form form;
    bool big_endian;
};

/* Whether the key is printed for this record or argument. */
bool fxt_text_has_key(const void *owner, const struct text_key *key, enum fxt_text_form form);

/* Any value but a list of arguments. */
void fxt_text_put_value(struct text_output *out, const void *owner, const struct text_key *key,
                        struct text_style style);

#endif
