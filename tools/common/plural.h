/* The ending of a noun after a count. */
#ifndef TOOLS_COMMON_PLURAL_H
#define TOOLS_COMMON_PLURAL_H

#include <stdint.h>

static inline const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

#endif
