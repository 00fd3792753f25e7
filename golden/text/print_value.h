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

static inline bool fxt_text_prints_key(const struct text_key *key, enum fxt_text_form form) {
    return fxt_text_in_form(key->flags, form) && !(key->flags & INPUT_ONLY);
}

/* A bit for each enum text_value that fxt_text_has_value may say no to. */
static inline unsigned fxt_text_optional_values(enum fxt_text_form form) {
    return 1U << VALUE_THREAD_REF | 1U << VALUE_INLINE_TID | 1U << VALUE_WORDS |
           (form == FXT_TEXT_RAW ? 1U << VALUE_PID | 1U << VALUE_TID : 0);
}

/* For a key that the form prints: whether this record or argument has it. */
static inline bool fxt_text_has_value(const void *owner, const struct text_key *key,
                                      enum fxt_text_form form) {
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

static inline bool fxt_text_has_key(const void *owner, const struct text_key *key,
                                    enum fxt_text_form form) {
    return fxt_text_prints_key(key, form) && fxt_text_has_value(owner, key, form);
}

/* Any value but a list of arguments. */
void fxt_text_put_value(struct text_output *out, const void *owner, const struct text_key *key,
                        struct text_style style);

#endif
