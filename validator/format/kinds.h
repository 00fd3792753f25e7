/* What each kind of record is made of. The rows are in kinds.def. */
#ifndef FXL_FORMAT_KINDS_H
#define FXL_FORMAT_KINDS_H

#include <fxtlint/record.h>

/* Beside each type: its member, what its field holds, and the words that it adds to the record. */
enum fxl_part_type {
    FXL_PART_END,           /* ends a list */
    FXL_PART_NUMBER,        /* an unsigned integer; the number; none */
    FXL_PART_WORD,          /* uint64_t; no field; the number */
    FXL_PART_TIMESTAMP,     /* likewise */
    FXL_PART_THREAD,        /* struct fxt_thread; a reference; both ids, if inline */
    FXL_PART_PROCESS,       /* likewise, but the thread id only with `inline_tid` */
    FXL_PART_CATEGORY,      /* struct fxt_string; a reference; the text, if inline */
    FXL_PART_NAME,          /* likewise */
    FXL_PART_TEXT,          /* `name`; its length; the text */
    FXL_PART_BYTES,         /* struct fxt_bytes; their length; the bytes */
    FXL_PART_PAYLOAD,       /* likewise, with the length in as.blob too */
    FXL_PART_LARGE_PAYLOAD, /* as.blob.payload; no field; the length, then the bytes */
    FXL_PART_FRAMES,        /* as.backtrace; their count; one for each */
    FXL_PART_ARGUMENTS,     /* `argument_count`; the count; the arguments */
    FXL_PART_EVENT_DATA     /* as.event; no field; the end or the id, if the type has one */
};

struct fxl_part {
    enum fxl_part_type type;
    enum fxt_field field; /* FXT_F_WORD if it has none */
    uint16_t offset;      /* of its member, in struct fxt_record */
    uint16_t size;        /* of that member */
    const char *member;   /* such as "as.scheduling.cpu" */
    const char *label;    /* for messages, such as "cpu" */
};

/* clang-format off */
#define FXL_PART(type, member, field, label) \
    {FXL_PART_##type, FXT_F_##field, offsetof(struct fxt_record, member), \
     sizeof(((struct fxt_record *)0)->member), #member, label}

enum {
    FXL_KIND_COUNT = 1 /* FXT_KIND_UNKNOWN has no row in the file */
#define KIND(...) + 1 /* NOLINT(bugprone-macro-parentheses) */
#include "format/kinds.def"
};
/* clang-format on */

/* The end of enum fxt_kind, which the public header leaves open. */
#define FXL_LAST_KIND ((enum fxt_kind)(FXL_KIND_COUNT - 1))

/* For testing the result of fxl_members. */
enum {
    FXL_HAS_TIMESTAMP = 1 << FXL_PART_TIMESTAMP,
    FXL_HAS_THREAD_REF = 1 << FXL_PART_THREAD | 1 << FXL_PART_PROCESS,
    FXL_HAS_CATEGORY_REF = 1 << FXL_PART_CATEGORY,
    FXL_HAS_NAME_REF = 1 << FXL_PART_NAME,
    FXL_HAS_NAME_TEXT = 1 << FXL_PART_TEXT,
    FXL_HAS_ARGUMENTS = 1 << FXL_PART_ARGUMENTS,
    FXL_HAS_PAYLOAD = 1 << FXL_PART_PAYLOAD | 1 << FXL_PART_LARGE_PAYLOAD,
    FXL_HAS_BYTES = 1 << FXL_PART_BYTES | FXL_HAS_PAYLOAD
};

/* An argument whose name obliges it to have a type. */
struct fxl_convention {
    const char *name; /* NULL ends a list */
    enum fxt_argument_type type;
};

struct fxl_kind {
    const char *name;
    uint64_t type_bits; /* a header with only the fields that select the kind */
    const struct fxl_part *parts;
    const struct fxl_convention *conventions;
    unsigned members; /* a bit for each type of part that it has */
};

/* By enum fxt_kind. Each kind's header is described in fxl_layouts, at the same position. */
/* Hidden, since a program and its plugins may each link a copy. */
extern const struct fxl_kind fxl_kinds[FXL_KIND_COUNT] __attribute__((visibility("hidden")));

/* A caller of the writer may give any number as a kind. */
static inline const struct fxl_kind *fxl_kind_row(enum fxt_kind kind) {
    return &fxl_kinds[(unsigned)kind < FXL_KIND_COUNT ? kind : FXT_KIND_UNKNOWN];
}

static inline unsigned fxl_members(enum fxt_kind kind) {
    return fxl_kind_row(kind)->members;
}

/* Whether records of this kind belong to no provider. */
static inline bool fxl_is_metadata(enum fxt_kind kind) {
    return fxl_kind_row(kind) != &fxl_kinds[FXT_KIND_UNKNOWN] &&
           fxt_field_get(fxl_kinds[kind].type_bits, FXT_F_RECORD_TYPE) == FXT_RECORD_METADATA;
}

static inline const struct fxl_convention *fxl_conventions(const struct fxt_record *record) {
    bool exempt = record->kind == FXT_KIND_KERNEL_OBJECT &&
                  record->as.kernel_object.type != FXT_OBJECT_THREAD;
    return fxl_kind_row(exempt ? FXT_KIND_UNKNOWN : record->kind)->conventions;
}

static inline const void *fxl_member(const struct fxt_record *record, const struct fxl_part *part) {
    return (const char *)record + part->offset;
}

/* A member that is an unsigned integer of `size` bytes. */
static inline uint64_t fxl_get_number(const void *member, size_t size) {
    return size == sizeof(uint8_t)    ? *(const uint8_t *)member
           : size == sizeof(uint16_t) ? *(const uint16_t *)member
           : size == sizeof(uint32_t) ? *(const uint32_t *)member
                                      : *(const uint64_t *)member;
}

void fxl_set_number(void *member, size_t size, uint64_t value);

#endif
