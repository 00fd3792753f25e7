/* The words of the records that a provider writes, apart from events. */
#ifndef FXP_ENCODE_H
#define FXP_ENCODE_H

#include "trace/threads.h"

static inline uint64_t fxp_record_header(enum fxt_record_type type, uint64_t words) {
    return fxt_field_put(FXT_F_RECORD_TYPE, type) | fxt_field_put(FXT_F_RECORD_SIZE, words);
}

static inline uint64_t fxp_inline_reference(size_t length) {
    return length == 0 ? 0 : FXT_INLINE_STRING | length;
}

/* Replaces each byte that is not part of a UTF-8 character with a question mark. */
void fxp_mend_text(char *text, size_t length);

/* Writes mended, padded text, and returns the word after it. */
uint64_t *fxp_put_text(uint64_t *at, const char *text, size_t length);

/* The record that names a process (`tid` 0) or one of its threads. */
uint64_t fxp_name_words(uint32_t tid, const char *name);
uint64_t fxp_put_name(uint64_t *record, uint32_t tid, const char *name); /* returns the header */

#endif
