/* Tells a trace that was turned into text, and how to turn it back. */
#ifndef FXL_CORE_RECODED_H
#define FXL_CORE_RECODED_H

#include <stddef.h>
#include <stdint.h>

#include "core/guess.h"

/* Whether these bytes start a trace, plain or compressed, in UTF-16, hexadecimal, octal or base64.
 */
bool fxl_guess_recoded(const uint8_t *bytes, size_t length, struct fxl_guess *guess);

#endif
