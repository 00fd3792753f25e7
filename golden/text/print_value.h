/* The value of a key, as JSON. */
#ifndef FXT_TEXT_PRINT_VALUE_H
#define FXT_TEXT_PRINT_VALUE_H

#include "text/keys.h"
#include "text/line.h"
#include "json/output.h"

struct text_style {
    enum fxt_text_form form;
    bool big_endian;
};

/* Whether the key is printed for this record or argument. */
static inline bool fxt_text_has_key(const void *owner, const struct text_key *key,
                                    enum fxt_text_form form) {
    if (!fxt_text_in_form(key->flags, form) || key->flags & INPUT_ONLY) {
        return false;
    }
    const void *member = fxt_text_member(owner, key);
    switch (key->value) {
    case VALUE_THREAD_REF:
        return ((const struct fxt_thread *)member)->ref != 0;
    case VALUE_PID:
    case VALUE_TID:
        return form != FXT_TEXT_RAW || ((const struct fxt_thread *)member)->ref == 0;
    case VALUE_INLINE_TID:
        return ((const struct fxt_record *)owner)->as.userspace_object.inline_tid;
    case VALUE_WORDS:
        return !(key->flags & OPTIONAL) || ((const struct fxt_bytes *)member)->length > 0;
    default:
        return true;
    }
}

/* Any value but a list of arguments. */
void fxt_text_put_value(struct text_output *out, const void *owner, const struct text_key *key,
                        struct text_style style);

#endif
