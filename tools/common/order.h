/* Comparisons for sorting: below 0, 0 or above 0. */
#ifndef TOOLS_COMMON_ORDER_H
#define TOOLS_COMMON_ORDER_H

#include <string.h>

#include <fxtlint/record.h>

#include "core/numbers.h"

static inline int compare_bytes(struct fxt_bytes a, struct fxt_bytes b) {
    size_t shared = a.length < b.length ? a.length : b.length;
    int order = a.data && b.data ? memcmp(a.data, b.data, shared) : 0;
    return order != 0 ? order : compare_numbers(a.length, b.length);
}

#endif
