/* Which field groups make up each kind of word. A bit in no group is reserved. */
#ifndef FXL_FXT_LAYOUT_H
#define FXL_FXT_LAYOUT_H

#include <stddef.h>
#include <stdint.h>

#include <fxtlint/finding.h>
#include <fxtlint/format.h>

#include "core/reporter.h"

/* clang-format off */

/* L(name, label, five groups) */
#define FXL_LAYOUTS(L) \
    L(MAGIC, "magic record", RECORD, METADATA, TRACE_INFO, MAGIC, NONE) \
    L(PROVIDER_INFO, "provider info header", RECORD, METADATA, PROVIDER, PROVIDER_INFO, NONE) \
    L(PROVIDER_SECTION, "provider section header", RECORD, METADATA, PROVIDER, NONE, NONE) \
    L(PROVIDER_EVENT, "provider event header", RECORD, METADATA, PROVIDER, PROVIDER_EVENT, NONE) \
    L(PADDING, "padding header", RECORD, METADATA, NONE, NONE, NONE) \
    L(INITIALIZATION, "initialization header", RECORD, NONE, NONE, NONE, NONE) \
    L(STRING, "string header", RECORD, STRING, NONE, NONE, NONE) \
    L(THREAD, "thread header", RECORD, THREAD, NONE, NONE, NONE) \
    L(EVENT, "event header", RECORD, EVENT, NONE, NONE, NONE) \
    L(BLOB, "blob header", RECORD, BLOB, NONE, NONE, NONE) \
    L(USERSPACE_OBJECT, "userspace object header", RECORD, USERSPACE_OBJECT, OBJECT, NONE, NONE) \
    L(KERNEL_OBJECT, "kernel object header", RECORD, KERNEL_OBJECT, OBJECT, NONE, NONE) \
    L(LEGACY_SWITCH, "legacy context switch header", RECORD, LEGACY_SWITCH, SCHEDULING, NONE, NONE) \
    L(CONTEXT_SWITCH, "context switch header", RECORD, CPU, SWITCH, SCHEDULING, NONE) \
    L(THREAD_WAKEUP, "thread wakeup header", RECORD, CPU, SCHEDULING, NONE, NONE) \
    L(LOG, "log header", RECORD, LOG, NONE, NONE, NONE) \
    L(MODULE, "profiler module header", RECORD, PROFILER, MODULE_ID, MODULE, NONE) \
    L(MMAP, "profiler mmap header", RECORD, PROFILER, MODULE_ID, MMAP, NONE) \
    L(BACKTRACE, "profiler backtrace header", RECORD, PROFILER, BACKTRACE, NONE, NONE) \
    L(LARGE_BLOB, "large blob header", LARGE, LARGE_BLOB, NONE, NONE, NONE) \
    L(LARGE_METADATA, "large blob format word", LARGE_NAMES, LARGE_METADATA, NONE, NONE, NONE) \
    L(LARGE_NAMES, "large blob format word", LARGE_NAMES, NONE, NONE, NONE, NONE) \
    L(ARG_PLAIN, "argument header", ARG, NONE, NONE, NONE, NONE) \
    L(ARG_VALUE, "argument header", ARG, ARG_VALUE, NONE, NONE, NONE) \
    L(ARG_STRING, "argument header", ARG, ARG_STRING, NONE, NONE, NONE) \
    L(ARG_BOOL, "argument header", ARG, ARG_BOOL, NONE, NONE, NONE) \
    L(ARG_BLOB, "argument header", ARG, ARG_BLOB, NONE, NONE, NONE)

/* Headers of unassigned types. Their other bits mean something unknown, and are not reserved. */
#define FXL_OPEN_LAYOUTS(L) \
    L(ANY_RECORD, "record header", RECORD, NONE, NONE, NONE, NONE) \
    L(ANY_METADATA, "metadata header", RECORD, METADATA, NONE, NONE, NONE) \
    L(ANY_TRACE_INFO, "trace info header", RECORD, METADATA, TRACE_INFO, NONE, NONE) \
    L(ANY_SCHEDULING, "scheduling header", RECORD, SCHEDULING, NONE, NONE, NONE) \
    L(ANY_PROFILER, "profiler header", RECORD, PROFILER, NONE, NONE, NONE) \
    L(ANY_LARGE, "large record header", LARGE, NONE, NONE, NONE, NONE)

#define FXL_EACH_FIELD(F, a, b, c, d, e) \
    FXT_GROUP_##a##_(F) FXT_GROUP_##b##_(F) FXT_GROUP_##c##_(F) FXT_GROUP_##d##_(F) FXT_GROUP_##e##_(F)
#define FXL_OR_BITS(name, low, high, label) (UINT64_MAX >> (63 - (high)) & UINT64_MAX << (low)) |
#define FXL_GROUP_BITS(group) (FXT_GROUP_##group##_(FXL_OR_BITS) 0)

#define FXL_DECLARE_LAYOUT(name, ...) LAYOUT_##name,
enum fxl_layout_id {
    FXL_LAYOUTS(FXL_DECLARE_LAYOUT)
    FXL_OPEN_LAYOUTS(FXL_DECLARE_LAYOUT)
    LAYOUT_NUMBER, /* one 64-bit value */
    LAYOUT_BYTE_RUN, /* 8 bytes of a byte run */
    LAYOUT_COUNT
};

/* clang-format on */

struct fxl_layout {
    const char *label;
    uint64_t reserved;
    struct fxtlint_field fields[FXL_MAX_FIELDS]; /* from bit 0 up, ended by a NULL label */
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

/* Whether a record's header names a type whose layout is not known. */
static inline bool fxl_is_open_layout(enum fxl_layout_id id) {
    return id >= LAYOUT_ANY_RECORD;
}

/* Puts a word into a finding, with every range of its bits labelled. */
void fxl_show_word(struct fxl_draft *draft, enum fxl_layout_id id, uint64_t value,
                   uint64_t bad_bits);

#endif
