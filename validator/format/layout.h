/* Which field groups make up each kind of word. A bit in no group is reserved. */
#ifndef FXL_FORMAT_LAYOUT_H
#define FXL_FORMAT_LAYOUT_H

#include <fxtlint/finding.h>

#include "format/kinds.h"

/* clang-format off */
#define FXL_OR_BITS(name, low, high, label) (UINT64_MAX >> (63 - (high)) & UINT64_MAX << (low)) |
#define FXL_GROUP_BITS(group) (FXT_GROUP_##group##_(FXL_OR_BITS) 0)

enum fxl_layout_id {
    /* The header of each kind has the kind's name and number, such as LAYOUT_EVENT. */
    LAYOUT_ANY_RECORD = FXT_KIND_UNKNOWN,
#define KIND(kind, ...) LAYOUT_##kind = FXT_KIND_##kind,
#include "format/kinds.def"
    /* Headers of unassigned subtypes. */
    LAYOUT_ANY_METADATA = FXL_KIND_COUNT,
    LAYOUT_ANY_TRACE_INFO,
    LAYOUT_ANY_SCHEDULING,
    LAYOUT_ANY_PROFILER,
    LAYOUT_ANY_LARGE,
    LAYOUT_ANY_LARGE_BLOB,
    /* The format word of a large blob, with and without metadata. */
    LAYOUT_LARGE_METADATA,
    LAYOUT_LARGE_NAMES,
    LAYOUT_ARG_PLAIN,
    LAYOUT_ARG_VALUE,
    LAYOUT_ARG_STRING,
    LAYOUT_ARG_BOOL,
    LAYOUT_ARG_BLOB,
    LAYOUT_NUMBER,   /* one 64-bit value */
    LAYOUT_BYTE_RUN, /* 8 bytes of text or data */
    LAYOUT_COUNT
};
/* clang-format on */

struct fxl_layout {
    const char *label;
    const char *record; /* the name of the record that has this header, or NULL */
    uint64_t reserved;
    const struct fxtlint_field *fields; /* from bit 0 up, ended by a NULL label */
};

extern const struct fxl_layout fxl_layouts[LAYOUT_COUNT];

static inline uint64_t fxl_field_mask(enum fxt_field field) {
    return fxt_field_put(field, fxt_field_max(field));
}

static inline uint64_t fxl_with_field(uint64_t word, enum fxt_field field, uint64_t value) {
    return (word & ~fxl_field_mask(field)) | fxt_field_put(field, value);
}

/* The field that holds a record's size. */
static inline enum fxt_field fxl_size_field(uint64_t header) {
    return fxt_field_get(header, FXT_F_RECORD_TYPE) == FXT_RECORD_LARGE ? FXT_F_LARGE_SIZE
                                                                        : FXT_F_RECORD_SIZE;
}

static inline uint64_t fxl_record_words(uint64_t header) {
    return fxt_field_get(header, fxl_size_field(header));
}

enum fxl_layout_id fxl_record_layout(uint64_t header);
enum fxl_layout_id fxl_argument_layout(uint64_t header);

/* Whether a record's header has bits of unknown meaning, because its type is not assigned. */
static inline bool fxl_is_open_layout(enum fxl_layout_id id) {
    return id == LAYOUT_ANY_RECORD || (id >= LAYOUT_ANY_METADATA && id <= LAYOUT_ANY_LARGE);
}

static inline enum fxt_kind fxl_layout_kind(enum fxl_layout_id id) {
    return id < LAYOUT_ANY_METADATA ? (enum fxt_kind)id : FXT_KIND_UNKNOWN;
}

/* FXT_KIND_UNKNOWN if the header's type is not assigned. */
static inline enum fxt_kind fxl_kind_of(uint64_t header) {
    return fxl_layout_kind(fxl_record_layout(header));
}

#endif
