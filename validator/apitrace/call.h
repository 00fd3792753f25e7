/* A decoded apitrace call, with its values. */
#ifndef FXL_APITRACE_CALL_H
#define FXL_APITRACE_CALL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Any bytes. Of a longer text, the first APITRACE_KEPT_TEXT_BYTES. */
struct apitrace_text {
    const char *bytes;
    size_t length;
};

/* The details of a stack frame, by their tags. */
enum apitrace_frame_detail {
    APITRACE_FRAME_END,
    APITRACE_FRAME_MODULE,
    APITRACE_FRAME_FUNCTION,
    APITRACE_FRAME_FILE,
    APITRACE_FRAME_LINE,
    APITRACE_FRAME_OFFSET
};

/* An argument, a member, an enumerator, a flag or a detail of a stack frame. */
struct apitrace_entry {
    struct apitrace_text name;
    uint64_t value;
    uint32_t position; /* in the signature; for a frame, the detail's tag */
};

/* The enumerators of an enumeration are sorted by value. */
struct apitrace_signature {
    uint64_t id;
    struct apitrace_text name;
    struct apitrace_entry *entries;
    size_t count;
    size_t capacity;
};

/* By their tags in the trace. */
enum apitrace_type {
    APITRACE_NULL,
    APITRACE_FALSE,
    APITRACE_TRUE,
    APITRACE_NEGATIVE,    /* `number` is in two's complement */
    APITRACE_UNSIGNED,    /* `number` */
    APITRACE_FLOAT,       /* `number` has the bits */
    APITRACE_DOUBLE,      /* likewise */
    APITRACE_STRING,      /* `number` bytes, from `text_at` in the call's text */
    APITRACE_BLOB,        /* `number` is the size */
    APITRACE_ENUM,        /* `number` and `signature` */
    APITRACE_BITMASK,     /* likewise */
    APITRACE_ARRAY,       /* its elements follow, one level deeper */
    APITRACE_STRUCTURE,   /* its members follow */
    APITRACE_POINTER,     /* `number` */
    APITRACE_PAIR,        /* a value for people follows, and then the same for machines */
    APITRACE_WIDE_STRING, /* as a string, in UTF-8 as far as it is Unicode */
    APITRACE_STACK_FRAME  /* `signature`; it has no tag, and is an element of a backtrace */
};

struct apitrace_value {
    uint8_t type;
    uint8_t depth;
    uint32_t text_at;
    uint64_t number;
    const struct apitrace_signature *signature;
    const struct apitrace_text *member; /* its name, if it is in a structure */
};

/* An argument's role is its index. */
#define APITRACE_RESULT (UINT64_C(1) << 32)
#define APITRACE_BACKTRACE (APITRACE_RESULT + 1)

/* An argument, the result or the backtrace: a run of the call's values. */
struct apitrace_part {
    uint64_t role;
    size_t first;
    size_t count;
    uint64_t omitted; /* values after those, which were checked but not kept */
};

struct apitrace_call {
    uint64_t number;
    uint64_t thread;
    const struct apitrace_signature *function;
    bool fake;                   /* the tracer invented it */
    bool left;                   /* false for a call that is still open at the end */
    struct apitrace_part *parts; /* sorted by role, each role once */
    size_t part_count;
    struct apitrace_value *values;
    size_t value_count;
    char *text;
    size_t text_length;
    size_t part_capacity;
    size_t value_capacity;
    size_t text_capacity;
};

/* The first enumerator with this value, or NULL. */
const struct apitrace_entry *fxl_apitrace_enumerator(const struct apitrace_signature *enumeration,
                                                     uint64_t value);

#endif
