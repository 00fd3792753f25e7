/* The keys of each type of line. Printing, parsing and the schema all follow these tables. */
#ifndef FXT_TEXT_KEYS_H
#define FXT_TEXT_KEYS_H

#include "format/kinds.h"
#include "text/line.h"

/* Beside each kind: the member that a key's offset leads to. */
enum text_value {
    VALUE_NUMBER,     /* an unsigned integer of `size` bytes, from `min` to `max` */
    VALUE_WIDE,       /* uint64_t */
    VALUE_INT32,      /* int64_t */
    VALUE_INT64,      /* int64_t */
    VALUE_DOUBLE,     /* double */
    VALUE_BOOL,       /* bool */
    VALUE_NONE,       /* none */
    VALUE_TEXT,       /* struct fxt_string, of up to `max` bytes, without a reference */
    VALUE_STRING,     /* struct fxt_string */
    VALUE_BYTES,      /* struct fxt_bytes, of up to `max` bytes */
    VALUE_PAYLOAD,    /* likewise, with its length in as.blob too */
    VALUE_WORD,       /* uint64_t */
    VALUE_WORDS,      /* struct fxt_bytes, in the trace's byte order */
    VALUE_THREAD_REF, /* struct fxt_thread */
    VALUE_PID,        /* struct fxt_thread */
    VALUE_TID,        /* struct fxt_thread */
    VALUE_INLINE_TID, /* struct fxt_thread, of a userspace object */
    VALUE_FRAMES,     /* as.backtrace */
    VALUE_ARGUMENTS,  /* arguments and argument_count */
    VALUE_BYTE_ORDER, /* bool: big-endian */
    VALUE_PATCHES     /* the line's patches */
};

enum {
    IN_RESOLVED = 1 << FXT_TEXT_RESOLVED,
    IN_RAW = 1 << FXT_TEXT_RAW,
    IN_BOTH = IN_RESOLVED | IN_RAW,
    OPTIONAL = 4,  /* on input */
    INPUT_ONLY = 8 /* never printed */
};

enum {
    TEXT_LEAD_BYTES = 32
};

struct text_key {
    const char *name;           /* NULL ends a list */
    char lead[TEXT_LEAD_BYTES]; /* what is printed before the value */
    uint8_t lead_length;
    uint8_t flags;
    uint8_t size;
    uint16_t offset; /* in struct fxt_text_line, fxt_argument or fxt_text_patch */
    enum text_value value;
    uint64_t min;
    uint64_t max;
};

struct text_type {
    const char *name; /* NULL ends a list */
    const struct text_key *keys;
    uint8_t flags;
    enum fxt_text_content content;
    enum fxt_kind kind;
    uint8_t number; /* of an event or argument type */
};

extern const struct text_type fxt_text_line_types[];
extern const struct text_type fxt_text_argument_types[];
extern const struct text_type fxt_text_patch_type;

const struct text_type *fxt_text_record_type(const struct fxt_record *record);
const struct text_type *fxt_text_argument_type(const struct fxt_argument *argument);
const struct text_type *fxt_text_content_type(enum fxt_text_content content);

static inline bool fxt_text_in_form(unsigned flags, enum fxt_text_form form) {
    return (flags & 1U << form) != 0;
}

/* The member that a key names, in a line, record, argument or patch. */
static inline const void *fxt_text_member(const void *owner, const struct text_key *key) {
    return (const char *)owner + key->offset;
}

static inline uint64_t fxt_text_get_number(const void *owner, const struct text_key *key) {
    return fxl_get_number(fxt_text_member(owner, key), key->size);
}

static inline void fxt_text_set_number(void *owner, const struct text_key *key, uint64_t value) {
    fxl_set_number((char *)owner + key->offset, key->size, value);
}

#endif
