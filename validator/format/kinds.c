#include "format/kinds.h"

/* The macros here expand to pieces of expressions, which parentheses would break.
 * NOLINTBEGIN(bugprone-macro-parentheses) */

/* clang-format off */
enum {
#define PART(type, ...) | 1 << FXL_PART_##type
#define KIND(kind, name, header, groups, type, parts, arguments) MEMBERS_OF_##kind = 0 parts,
#include "format/kinds.def"
#undef PART
};

const struct fxl_kind fxl_kinds[FXL_KIND_COUNT] = {
    [FXT_KIND_UNKNOWN] = {"record of unassigned type", 0,
                          (const struct fxl_part[]){FXL_PART(WORD, as.unknown.header, WORD, "header"), {0}},
                          (const struct fxl_convention[]){{0}}, 0},
#define IS(field, value) | (uint64_t)(value) << (FXT_F_##field & 63)
#define PART(...) FXL_PART(__VA_ARGS__),
#define ARGUMENT(name, type) {name, FXT_ARG_##type},
#define KIND(kind, name, header, groups, type, parts, arguments) \
    [FXT_KIND_##kind] = {name, 0 type, (const struct fxl_part[]){parts {0}}, \
                         (const struct fxl_convention[]){arguments {0}}, MEMBERS_OF_##kind},
#include "format/kinds.def"
};
/* clang-format on */
/* NOLINTEND(bugprone-macro-parentheses) */

void fxl_set_number(void *member, size_t size, uint64_t value) {
    if (size == sizeof(uint8_t)) {
        *(uint8_t *)member = (uint8_t)value;
    } else if (size == sizeof(uint16_t)) {
        *(uint16_t *)member = (uint16_t)value;
    } else if (size == sizeof(uint32_t)) {
        *(uint32_t *)member = (uint32_t)value;
    } else {
        *(uint64_t *)member = value;
    }
}
