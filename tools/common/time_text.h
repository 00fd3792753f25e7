/* Times as people write them. */
#ifndef TOOLS_COMMON_TIME_TEXT_H
#define TOOLS_COMMON_TIME_TEXT_H

#include "common/options.h"

struct time_text {
    char text[32];
};

/* Exact, in the largest unit that leaves a whole part, as options_time reads it: "1.25ms". */
struct time_text time_text(uint64_t ns);

/* Reads the value of the current option. */
bool options_time(const struct options *options, uint64_t *ns);

#endif
