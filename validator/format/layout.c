#include "format/layout.h"

/* clang-format off */
#define FIELD_ENTRY(name, low, high, label) {label, low, high},
#define CLOSED_LAYOUT(name, label, ...) \
    [LAYOUT_##name] = {label, ~(FXL_EACH_FIELD(FXL_OR_BITS, __VA_ARGS__) 0), \
                       {FXL_EACH_FIELD(FIELD_ENTRY, __VA_ARGS__)}},
#define OPEN_LAYOUT(name, label, ...) \
    [LAYOUT_##name] = {label, 0, {FXL_EACH_FIELD(FIELD_ENTRY, __VA_ARGS__)}},

const struct fxl_layout fxl_layouts[LAYOUT_COUNT] = {
    FXL_LAYOUTS(CLOSED_LAYOUT)
    FXL_OPEN_LAYOUTS(OPEN_LAYOUT)
    [LAYOUT_NUMBER] = {"word", 0, {{"value", 0, 63}}},
    [LAYOUT_BYTE_RUN] = {"stream", 0, {{"bytes", 0, 63}}},
};
/* clang-format on */

static enum fxl_layout_id metadata_layout(uint64_t header) {
    switch (fxt_field_get(header, FXT_F_METADATA_TYPE)) {
    case FXT_METADATA_PADDING:
        /* Type 0 is unassigned; only this exact form is known to be padding. */
        return header & fxl_layouts[LAYOUT_PADDING].reserved ? LAYOUT_ANY_METADATA : LAYOUT_PADDING;
    case FXT_METADATA_PROVIDER_INFO:
        return LAYOUT_PROVIDER_INFO;
    case FXT_METADATA_PROVIDER_SECTION:
        return LAYOUT_PROVIDER_SECTION;
    case FXT_METADATA_PROVIDER_EVENT:
        return LAYOUT_PROVIDER_EVENT;
    case FXT_METADATA_TRACE_INFO:
        return fxt_field_get(header, FXT_F_TRACE_INFO_TYPE) == FXT_TRACE_INFO_MAGIC
                   ? LAYOUT_MAGIC
                   : LAYOUT_ANY_TRACE_INFO;
    default:
        return LAYOUT_ANY_METADATA;
    }
}

static enum fxl_layout_id scheduling_layout(uint64_t header) {
    switch (fxt_field_get(header, FXT_F_SCHEDULING_TYPE)) {
    case FXT_SCHEDULING_LEGACY_SWITCH:
        return LAYOUT_LEGACY_SWITCH;
    case FXT_SCHEDULING_SWITCH:
        return LAYOUT_CONTEXT_SWITCH;
    case FXT_SCHEDULING_WAKEUP:
        return LAYOUT_THREAD_WAKEUP;
    default:
        return LAYOUT_ANY_SCHEDULING;
    }
}

static enum fxl_layout_id profiler_layout(uint64_t header) {
    switch (fxt_field_get(header, FXT_F_PROFILER_TYPE)) {
    case FXT_PROFILER_MODULE:
        return LAYOUT_MODULE;
    case FXT_PROFILER_MMAP:
        return LAYOUT_MMAP;
    case FXT_PROFILER_BACKTRACE:
        return LAYOUT_BACKTRACE;
    default:
        return LAYOUT_ANY_PROFILER;
    }
}

enum fxl_layout_id fxl_record_layout(uint64_t header) {
    switch (fxt_field_get(header, FXT_F_RECORD_TYPE)) {
    case FXT_RECORD_METADATA:
        return metadata_layout(header);
    case FXT_RECORD_INITIALIZATION:
        return LAYOUT_INITIALIZATION;
    case FXT_RECORD_STRING:
        return LAYOUT_STRING;
    case FXT_RECORD_THREAD:
        return LAYOUT_THREAD;
    case FXT_RECORD_EVENT:
        return LAYOUT_EVENT;
    case FXT_RECORD_BLOB:
        return LAYOUT_BLOB;
    case FXT_RECORD_USERSPACE_OBJECT:
        return LAYOUT_USERSPACE_OBJECT;
    case FXT_RECORD_KERNEL_OBJECT:
        return LAYOUT_KERNEL_OBJECT;
    case FXT_RECORD_SCHEDULING:
        return scheduling_layout(header);
    case FXT_RECORD_LOG:
        return LAYOUT_LOG;
    case FXT_RECORD_PROFILER:
        return profiler_layout(header);
    case FXT_RECORD_LARGE:
        return fxt_field_get(header, FXT_F_LARGE_TYPE) == FXT_LARGE_TYPE_BLOB ? LAYOUT_LARGE_BLOB
                                                                              : LAYOUT_ANY_LARGE;
    default:
        return LAYOUT_ANY_RECORD;
    }
}

enum fxl_layout_id fxl_argument_layout(uint64_t header) {
    switch (fxt_field_get(header, FXT_F_ARG_TYPE)) {
    case FXT_ARG_NULL:
    case FXT_ARG_INT64:
    case FXT_ARG_UINT64:
    case FXT_ARG_DOUBLE:
    case FXT_ARG_POINTER:
    case FXT_ARG_KOID:
        return LAYOUT_ARG_PLAIN;
    case FXT_ARG_STRING:
        return LAYOUT_ARG_STRING;
    case FXT_ARG_BOOL:
        return LAYOUT_ARG_BOOL;
    case FXT_ARG_BLOB:
        return LAYOUT_ARG_BLOB;
    default:
        return LAYOUT_ARG_VALUE;
    }
}

void fxl_show_word(struct fxl_draft *draft, enum fxl_layout_id id, uint64_t value,
                   uint64_t bad_bits) {
    struct fxtlint_field *out = draft->fields;
    const struct fxl_layout *layout = &fxl_layouts[id];
    const char *gap = layout->reserved ? "reserved" : "unknown";
    size_t count = 0;
    uint8_t next = 0;
    for (const struct fxtlint_field *field = layout->fields; field->label; field++) {
        if (field->low > next) {
            out[count++] = (struct fxtlint_field){gap, next, (uint8_t)(field->low - 1)};
        }
        out[count++] = *field;
        next = (uint8_t)(field->high + 1);
    }
    if (next < 64) {
        out[count++] = (struct fxtlint_field){gap, next, 63};
    }
    draft->word = (struct fxtlint_word){layout->label, value, bad_bits, out, count};
}
