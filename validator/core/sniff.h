/* Says what a file is that was taken for a trace. */
#ifndef FXL_CORE_SNIFF_H
#define FXL_CORE_SNIFF_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct fxl_guess {
    const char *name;   /* completes "this is ..." */
    const char *advice; /* may be empty */
};

struct fxl_guess fxl_sniff(const uint8_t *bytes, size_t length);

enum {
    FXL_APITRACE_START_BYTES = 512
};

/* An apitrace stream has no magic. This looks for a version and then a property or a call with a
 * plain name, in the first FXL_APITRACE_START_BYTES or all there is. */
bool fxl_starts_apitrace(const uint8_t *bytes, size_t length);

#endif
