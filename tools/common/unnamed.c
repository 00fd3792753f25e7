#define _GNU_SOURCE
#include "common/unnamed.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

/* Without privileges, only its entry in /proc can give the file a name. */
struct entry {
    char path[32];
};

static struct entry entry_of(int fd) {
    struct entry entry;
    snprintf(entry.path, sizeof entry.path, "/proc/self/fd/%d", fd);
    return entry;
}

int unnamed_open(const char *folder) {
#ifdef O_TMPFILE
    int fd = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
    struct entry entry = entry_of(fd);
    if (fd < 0 || access(entry.path, F_OK) == 0) {
        return fd;
    }
    close(fd);
#endif
    (void)folder;
    return -1;
}

bool unnamed_link(int fd, const char *path) {
    struct entry entry = entry_of(fd);
    return linkat(AT_FDCWD, entry.path, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}
