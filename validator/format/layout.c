#include "format/layout.h"

#include "core/compiler.h"
#include "format/types.h"

/* clang-format off */
#define FIVE_GROUPS(F, a, b, c, d, e, ...) \
    FXT_GROUP_##a##_(F) FXT_GROUP_##b##_(F) FXT_GROUP_##c##_(F) FXT_GROUP_##d##_(F) FXT_GROUP_##e##_(F)
#define EACH_FIELD(F, ...) FIVE_GROUPS(F, __VA_ARGS__, NONE, NONE, NONE, NONE, NONE)
#define FIELD_ENTRY(name, low, high, label) {label, low, high},
#define FIELDS(...) (const struct fxtlint_field[]){__VA_ARGS__ {0}}

/* The bits outside the groups are reserved in a closed layout, and unknown in an open one. */
#define CLOSED(...) ~(EACH_FIELD(FXL_OR_BITS, __VA_ARGS__) 0), FIELDS(EACH_FIELD(FIELD_ENTRY, __VA_ARGS__))
#define OPEN(...) 0, FIELDS(EACH_FIELD(FIELD_ENTRY, __VA_ARGS__))
#define UNASSIGNED(name) name " of unassigned type"

const struct fxl_layout fxl_layouts[LAYOUT_COUNT] = {
#define KIND(kind, name, header, groups, ...) [LAYOUT_##kind] = {header, name, CLOSED groups},
#include "format/kinds.def"
    [LAYOUT_ANY_RECORD] = {"record header", UNASSIGNED("record"), OPEN(RECORD)},
    [LAYOUT_ANY_METADATA] = {"metadata header", UNASSIGNED("metadata record"), OPEN(RECORD, METADATA)},
    [LAYOUT_ANY_TRACE_INFO] = {"trace info header", UNASSIGNED("trace info record"), OPEN(RECORD, METADATA, TRACE_INFO)},
    [LAYOUT_ANY_SCHEDULING] = {"scheduling header", UNASSIGNED("scheduling record"), OPEN(RECORD, SCHEDULING)},
    [LAYOUT_ANY_PROFILER] = {"profiler header", UNASSIGNED("profiler record"), OPEN(RECORD, PROFILER)},
    [LAYOUT_ANY_LARGE] = {"large record header", UNASSIGNED("large record"), OPEN(LARGE)},
    [LAYOUT_ANY_LARGE_BLOB] = {"large blob header", "large blob", CLOSED(LARGE, LARGE_BLOB)},
    [LAYOUT_LARGE_METADATA] = {"large blob format word", NULL, CLOSED(LARGE_NAMES, LARGE_METADATA)},
    [LAYOUT_LARGE_NAMES] = {"large blob format word", NULL, CLOSED(LARGE_NAMES)},
    [LAYOUT_ARG_PLAIN] = {"argument header", NULL, CLOSED(ARG)},
    [LAYOUT_ARG_VALUE] = {"argument header", NULL, CLOSED(ARG, ARG_VALUE)},
    [LAYOUT_ARG_STRING] = {"argument header", NULL, CLOSED(ARG, ARG_STRING)},
    [LAYOUT_ARG_BOOL] = {"argument header", NULL, CLOSED(ARG, ARG_BOOL)},
    [LAYOUT_ARG_BLOB] = {"argument header", NULL, CLOSED(ARG, ARG_BLOB)},
    [LAYOUT_NUMBER] = {"word", NULL, 0, FIELDS({"value", 0, 63},)},
    [LAYOUT_BYTE_RUN] = {"stream", NULL, 0, FIELDS({"bytes", 0, 63},)},
};
/* clang-format on */

static FXL_ALWAYS_INLINE enum fxl_layout_id unassigned_layout(uint64_t header) {
    switch (fxt_field_get(header, FXT_F_RECORD_TYPE)) {
    case FXT_RECORD_METADATA:
        return fxt_field_get(header, FXT_F_METADATA_TYPE) == FXT_METADATA_TRACE_INFO
                   ? LAYOUT_ANY_TRACE_INFO
                   : LAYOUT_ANY_METADATA;
    case FXT_RECORD_SCHEDULING:
        return LAYOUT_ANY_SCHEDULING;
    case FXT_RECORD_PROFILER:
        return LAYOUT_ANY_PROFILER;
    case FXT_RECORD_LARGE:
        return fxt_field_get(header, FXT_F_LARGE_TYPE) == FXT_LARGE_TYPE_BLOB
                   ? LAYOUT_ANY_LARGE_BLOB
                   : LAYOUT_ANY_LARGE;
    default:
        return LAYOUT_ANY_RECORD;
    }
}

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
static FXL_ALWAYS_INLINE enum fxl_layout_id layout_of_type(uint64_t record_type, uint64_t word) {
    word = fxl_with_field(word, FXT_F_RECORD_TYPE, record_type);
    enum fxl_layout_id layout =
#define IS(field, value) fxt_field_get(word, FXT_F_##field) == (value) &&
#define KIND(kind, name, header, groups, type, ...) type true ? LAYOUT_##kind :
#include "format/kinds.def"
        unassigned_layout(word);
    /* Metadata type 0 is unassigned. It is padding only if the size is the only field set. */
    return layout == LAYOUT_PADDING && word & fxl_layouts[LAYOUT_PADDING].reserved
               ? LAYOUT_ANY_METADATA : layout;
}
/* NOLINTEND(bugprone-macro-parentheses) */

/* With a constant type, the compiler keeps only the rows that can match. Framing calls this for
 * each byte of damage. */
enum fxl_layout_id fxl_record_layout(uint64_t header) {
#define TYPE(number) case number: return layout_of_type(number, header);
    switch (fxt_field_get(header, FXT_F_RECORD_TYPE)) {
    TYPE(0) TYPE(1) TYPE(2) TYPE(3) TYPE(4) TYPE(5) TYPE(6) TYPE(7)
    TYPE(8) TYPE(9) TYPE(10) TYPE(11) TYPE(12) TYPE(13) TYPE(14)
    default: return layout_of_type(FXT_RECORD_LARGE, header);
    }
}
/* clang-format on */

enum fxl_layout_id fxl_argument_layout(uint64_t header) {
    uint64_t type = fxt_field_get(header, FXT_F_ARG_TYPE);
    switch (type) {
    case FXT_ARG_STRING:
        return LAYOUT_ARG_STRING;
    case FXT_ARG_BOOL:
        return LAYOUT_ARG_BOOL;
    case FXT_ARG_BLOB:
        return LAYOUT_ARG_BLOB;
    default:
        return type == FXT_ARG_NULL || fxl_is_wide(type) ? LAYOUT_ARG_PLAIN : LAYOUT_ARG_VALUE;
    }
}
