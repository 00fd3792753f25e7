/* Linked in place of unnamed.c, it stands for a file system that has no unnamed files. */
#include "common/unnamed.h"

int unnamed_open(const char *folder) {
    (void)folder;
    return -1;
}

bool unnamed_link(int fd, const char *path) {
    (void)fd, (void)path;
    return false;
}
