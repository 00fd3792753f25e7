/* Values in messages. The results are raw text: each report escapes them in its own way. */
#ifndef CONFORM_SHOW_H
#define CONFORM_SHOW_H

#include "model/fields.h"

/* In quotes; if it is long, only the part around this byte. */
const char *show_text(struct pool *pool, struct fxt_bytes text, size_t at);

/* All of a value that is not text. A whole double is spelled as that integer. */
const char *spell_value(struct pool *pool, const struct text_key *key, struct value value);

/* LABEL: expected ..., got ... */
const char *show_difference(struct pool *pool, const char *label, const struct text_key *key,
                            struct value expected, struct value observed);

#endif
