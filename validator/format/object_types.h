/* Zircon's types of kernel object. Header-only, so that the writer need not link the parser. */
#ifndef FXL_FXT_OBJECT_TYPES_H
#define FXL_FXT_OBJECT_TYPES_H

#include <stdbool.h>

static inline bool fxl_object_type_is_assigned(unsigned type) {
    return type <= 36 && type != 7 && type != 8 && type != 10 && type != 13;
}

#endif
