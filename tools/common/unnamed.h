/* A file that has no name until it is whole, so that not even SIGKILL can leave it behind. */
#ifndef TOOLS_COMMON_UNNAMED_H
#define TOOLS_COMMON_UNNAMED_H

#include <stdbool.h>

/* Opens one for writing, or returns -1. Only Linux has them, and not on NFS or FAT. */
int unnamed_open(const char *folder);

/* The path must be new. False, with errno. */
bool unnamed_link(int fd, const char *path);

#endif
