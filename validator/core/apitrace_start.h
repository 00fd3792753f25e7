/* Tells an apitrace stream, which has no magic, by its first bytes. */
#ifndef FXL_CORE_APITRACE_START_H
#define FXL_CORE_APITRACE_START_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    FXL_APITRACE_START_BYTES = 512
};

/* Follows the version, the properties and the first call's signature, as far as they lie in the
 * first FXL_APITRACE_START_BYTES or all there is. Every name must be plain text. */
bool fxl_starts_apitrace(const uint8_t *bytes, size_t length);

#endif
