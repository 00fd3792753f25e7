#include "manager/files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "provider/buffer.h"

bool fxm_read_at(int fd, void *bytes, size_t length, uint64_t offset) {
    errno = ENODATA; /* the end of the file does not set it */
    return fxl_read_descriptor(&fd, offset, bytes, length);
}

bool fxm_write_at(int fd, const void *bytes, size_t length, uint64_t offset) {
    for (size_t done = 0; done < length;) {
        errno = ENOSPC;
        ssize_t count =
            pwrite(fd, (const char *)bytes + done, length - done, (off_t)(offset + done));
        if (count <= 0 && errno != EINTR) {
            return false;
        }
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

void fxm_close(int *fd) {
    int error = errno;
    if (*fd >= 0) {
        close(*fd);
    }
    *fd = -1;
    errno = error;
}

int fxm_temporary_file(void) {
    const char *folder = secure_getenv("TMPDIR");
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/fxt-XXXXXX", folder && *folder ? folder : "/tmp") >=
        (int)sizeof path) {
        errno = ENAMETOOLONG;
        return -1;
    }
    int fd = mkostemp(path, O_CLOEXEC);
    if (fd >= 0) {
        unlink(path);
    }
    return fd;
}
