/* Puts records into the shared buffer, where a header is stored after the rest of its record. */
#ifndef FXP_ENCODE_H
#define FXP_ENCODE_H

#include "core/utf8.h"
#include "format/records.h"
#include "trace/threads.h"

/* Events are put together in place, since a call of the encoder would cost several times as much.
 */
static inline uint64_t fxp_event_header(uint64_t words) {
    return fxt_field_put(FXT_F_RECORD_TYPE, FXT_RECORD_EVENT) |
           fxt_field_put(FXT_F_RECORD_SIZE, words);
}

/* Writes padded text with its bad UTF-8 replaced, and returns the word after it. */
uint64_t *fxp_put_text(uint64_t *at, const char *text, size_t length);

/* Both take a record that fits the format. fxp_put_body leaves the first word of `place` alone, and
 * returns the header that belongs there. */
uint64_t fxp_words_of(const struct fxt_record *record);
uint64_t fxp_put_body(uint64_t *place, const struct fxt_record *record);

#endif
