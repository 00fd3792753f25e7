/* Says what a file is that was taken for a trace. */
#ifndef FXL_CORE_SNIFF_H
#define FXL_CORE_SNIFF_H

#include <stddef.h>
#include <stdint.h>

#include "core/guess.h"

struct fxl_guess fxl_sniff(const uint8_t *bytes, size_t length);

#endif
