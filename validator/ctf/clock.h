/* From the cycles of a clock to nanoseconds since 1970. */
#ifndef FXL_CTF_CLOCK_H
#define FXL_CTF_CLOCK_H

#include "core/text.h"
#include "ctf/schema.h"

/* It stops at the ends of 64 bits. */
int64_t ctf_nanoseconds(const struct ctf_clock *clock, uint64_t cycles);

/* If the offset puts every time past those ends, takes it away, words that, and returns true. */
bool ctf_drop_wild_offset(struct ctf_clock *clock, struct fxl_text *message);

#endif
