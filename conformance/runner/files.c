#define _XOPEN_SOURCE 700 /* NOLINT: for nftw */

#include "runner/files.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    OPEN_FOLDERS = 4
};

static int make_folders(const char *file) {
    struct pool pool = {0};
    char *path = pool_copy(&pool, file, strlen(file));
    int error = 0;
    for (char *slash = strchr(path + 1, '/'); slash && !error; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        error = mkdir(path, 0777) == 0 || errno == EEXIST ? 0 : errno;
        *slash = '/';
    }
    pool_release(&pool);
    return error;
}

int put_file(const char *path, const struct fxt_text_buffer *content) {
    int error = make_folders(path);
    int fd = error ? -1 : open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (fd < 0) {
        return error ? error : errno;
    }
    for (size_t at = 0; at < content->length && !error;) {
        ssize_t written = write(fd, content->data + at, content->length - at);
        error = written < 0 ? errno : 0;
        at += written > 0 ? (size_t)written : 0;
    }
    error = close(fd) != 0 && !error ? errno : error;
    if (error) {
        unlink(path);
    }
    return error;
}

const char *make_temporary_folder(struct pool *pool, const char *stem) {
    const char *parent = getenv("TMPDIR");
    parent = parent && *parent ? parent : "/tmp";
    const char *folder = mkdtemp(pool_format(pool, "%s/%s-XXXXXX", parent, stem));
    if (!folder) {
        complain(PROGRAM, "cannot make a folder in %s: %s", parent, strerror(errno));
    }
    return folder;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status;
    (void)kind;
    (void)place;
    (void)remove(path);
    return 0;
}

void remove_folder(const char *path) {
    (void)nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}
