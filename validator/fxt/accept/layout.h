/* The accept path's checks of strings and arguments. See events.h for its use. */
#ifndef FXL_FXT_ACCEPT_LAYOUT_H
#define FXL_FXT_ACCEPT_LAYOUT_H

#include "core/utf8.h"
#include "fxt/accept/accept.h"
#include "fxt/accept/fields.h"
#include "fxt/decode/decode.h"

#define ACCEPT_INLINE static FXL_ALWAYS_INLINE ACCEPT_TARGET
#define ACCEPT_CALLED static FXL_NEVER_INLINE ACCEPT_TARGET

/* Whether text of 1 to FXL_SHORT_TEXT_BYTES bytes is ASCII without a NUL, and padded with zeros.
 * `last` is the position of its last byte. */
ACCEPT_INLINE bool is_short_ascii(const uint8_t *text, size_t last);

/* clang-format off */
#define RESERVED_WITH(group) (~(FXL_GROUP_BITS(ARG) | FXL_GROUP_BITS(group)))
/* By argument type: a trace mixes them, so tables stand in for branches. */
static const struct {
    /* All bits of an unassigned type are reserved, so its own number refuses it. */
    uint64_t reserved[16];
    size_t value_bytes[16];
    size_t string_bits[16];
} argument_forms = {
    .reserved = {
        [FXT_ARG_NULL]    = RESERVED_WITH(NONE),
        [FXT_ARG_INT32]   = RESERVED_WITH(ARG_VALUE),
        [FXT_ARG_UINT32]  = RESERVED_WITH(ARG_VALUE),
        [FXT_ARG_INT64]   = RESERVED_WITH(NONE),
        [FXT_ARG_UINT64]  = RESERVED_WITH(NONE),
        [FXT_ARG_DOUBLE]  = RESERVED_WITH(NONE),
        [FXT_ARG_STRING]  = RESERVED_WITH(ARG_STRING),
        [FXT_ARG_POINTER] = RESERVED_WITH(NONE),
        [FXT_ARG_KOID]    = RESERVED_WITH(NONE),
        [FXT_ARG_BOOL]    = RESERVED_WITH(ARG_BOOL),
        [FXT_ARG_BLOB]    = RESERVED_WITH(ARG_BLOB),
        UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX},
    .value_bytes = {[FXT_ARG_INT64] = 8, [FXT_ARG_UINT64] = 8, [FXT_ARG_DOUBLE] = 8,
                    [FXT_ARG_POINTER] = 8, [FXT_ARG_KOID] = 8},
    .string_bits = {[FXT_ARG_STRING] = UINT16_MAX},
};
/* clang-format on */

/* In place of the end of an argument that is not clean. It reads as such an argument itself, and no
 * event ends there, so a run of arguments needs one test, after the last. */
static const uint8_t refused[FXT_WORD_BYTES];

ACCEPT_INLINE uint64_t word_at(const uint8_t *bytes) {
    return fxl_load(bytes, ACCEPT_BIG_ENDIAN);
}

ACCEPT_INLINE size_t field_at(const uint8_t *word, enum fxt_field field) {
    return fxl_fields_at(word, field, field, ACCEPT_BIG_ENDIAN);
}

/* Of an empty byte run this reads the word before, and keeps none of it. */
ACCEPT_INLINE bool is_whole_byte_run(const struct fxl_acceptor *acceptor, const uint8_t *byte_run,
                                     uint64_t length) {
    return (int64_t)length <= acceptor->event_end - byte_run &&
           !(fxl_load(byte_run + fxl_padded((size_t)length) - FXT_WORD_BYTES, false) &
             fxl_padding_bits(length));
}

ACCEPT_INLINE bool is_clean_text(const uint8_t *text, size_t length) {
    for (; length > FXL_SHORT_TEXT_BYTES && is_short_ascii(text, FXL_SHORT_TEXT_BYTES - 1);
         length -= FXL_SHORT_TEXT_BYTES) {
        text += FXL_SHORT_TEXT_BYTES;
    }
    return (length <= FXL_SHORT_TEXT_BYTES && is_short_ascii(text, length - 1)) ||
           (fxl_utf8_valid_prefix(text, length) == length && !memchr(text, 0, length));
}

/* For a reference that is not known. Returns the end of a clean string, or NULL. */
ACCEPT_CALLED const uint8_t *any_string_end(struct fxl_acceptor *acceptor, const uint8_t *at,
                                            size_t ref) {
    if (ref > FXT_INLINE_STRING) {
        size_t length = ref - FXT_INLINE_STRING;
        return length <= FXT_MAX_STRING_BYTES && is_whole_byte_run(acceptor, at, length) &&
                       is_clean_text(at, length)
                   ? at + fxl_padded(length)
                   : NULL;
    }
    if (ref == FXT_INLINE_STRING) {
        return acceptor->notes ? NULL : at;
    }
    if (!fxl_find_string(acceptor->provider->strings, ref)) {
        return NULL;
    }
    acceptor->known[ref] = true;
    acceptor->learned[acceptor->learned_count++ % FXL_LISTED_REFERENCES] = (uint16_t)ref;
    return at;
}

/* Moves `*at` past a clean string, or says no. Unless `thorough`, it makes no call, and takes only
 * known references and short ASCII. */
ACCEPT_INLINE bool skip_string(struct fxl_acceptor *acceptor, const uint8_t **at, size_t ref,
                               bool thorough) {
    if (acceptor->known[ref]) {
        return true;
    }
    size_t last = ref - FXT_INLINE_STRING - 1;
    if (FXL_LIKELY(last < FXL_SHORT_TEXT_BYTES && is_short_ascii(*at, last))) {
        *at += (last | (FXT_WORD_BYTES - 1)) + 1;
        return true;
    }
    *at = thorough ? any_string_end(acceptor, *at, ref) : NULL;
    return *at != NULL;
}

ACCEPT_INLINE bool skip_argument(struct fxl_acceptor *acceptor, const uint8_t **at, bool thorough) {
    const uint8_t *start = *at;
    const uint8_t *next = start + FXT_WORD_BYTES;
    uint64_t header = word_at(start);
    size_t type = (size_t)fxt_field_get(header, FXT_F_ARG_TYPE);
    /* For the other types the value's reference counts as 0, the empty string. */
    if (FXL_UNLIKELY(
            (header & argument_forms.reserved[type]) ||
            !skip_string(acceptor, &next, field_at(start, FXT_F_ARG_NAME), thorough) ||
            !skip_string(acceptor, &next,
                         field_at(start, FXT_F_ARG_STRING) & argument_forms.string_bits[type],
                         thorough))) {
        return false;
    }
    if (FXL_UNLIKELY(type == FXT_ARG_BLOB)) {
        uint64_t length = fxt_field_get(header, FXT_F_ARG_BLOB_LENGTH);
        if (!is_whole_byte_run(acceptor, next, length)) {
            return false;
        }
        next += fxl_padded((size_t)length);
    }
    size_t size = (size_t)fxt_field_get(header, FXT_F_ARG_SIZE) * FXT_WORD_BYTES;
    if (FXL_UNLIKELY((size_t)(next - start) + argument_forms.value_bytes[type] != size)) {
        return false;
    }
    *at = start + size;
    return true;
}

ACCEPT_CALLED const uint8_t *any_argument_end(struct fxl_acceptor *acceptor, const uint8_t *at) {
    return skip_argument(acceptor, &at, true) ? at : refused;
}

/* Leaves the rare cases to another function, so that it saves no register. */
ACCEPT_CALLED const uint8_t *argument_end(struct fxl_acceptor *acceptor, const uint8_t *at) {
    return skip_argument(acceptor, &at, false) ? at : any_argument_end(acceptor, at);
}

#endif
