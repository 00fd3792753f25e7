/* Says what a file is that was taken for a trace. */
#ifndef FXL_CORE_SNIFF_H
#define FXL_CORE_SNIFF_H

#include <stddef.h>
#include <stdint.h>

struct fxl_guess {
    const char *name;   /* completes "this is ..." */
    const char *advice; /* may be empty */
};

struct fxl_guess fxl_sniff(const uint8_t *bytes, size_t length);

#endif
