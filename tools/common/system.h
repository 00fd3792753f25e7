/* Small calls on the operating system. */
#ifndef TOOLS_COMMON_SYSTEM_H
#define TOOLS_COMMON_SYSTEM_H

#include <stdint.h>

/* On the monotonic clock. */
uint64_t now_ms(void);

/* From 1 to `most`. */
uint64_t processor_count(uint64_t most);

/* Closes it unless it is -1, and leaves it -1. */
void close_fd(int *fd);

#endif
