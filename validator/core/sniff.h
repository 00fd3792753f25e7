/* Says what a file is that was taken for a trace. */
#ifndef FXL_CORE_SNIFF_H
#define FXL_CORE_SNIFF_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "core/guess.h"

#define FXL_TAR_NAME "a tar archive"
#define FXL_TAR_ADVICE "unpack it, and give the trace or the folder that it holds"

enum {
    FXL_TAR_HEADER_BYTES = 512
};

bool fxl_starts_tar(const uint8_t *bytes, size_t length);

struct fxl_guess fxl_sniff(const uint8_t *bytes, size_t length);

#endif
