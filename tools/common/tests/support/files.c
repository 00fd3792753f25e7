#include "files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    PATH_SIZE = 4096
};

struct scratch {
    int previous;
    char path[PATH_SIZE];
};

int scratch_enter(void **state) {
    struct scratch *scratch = calloc(1, sizeof *scratch);
    require(scratch != NULL, "out of memory");
    *state = scratch;
    const char *parent = getenv("TMPDIR");
    snprintf(scratch->path, sizeof scratch->path, "%s/fxtlint-test-XXXXXX",
             parent != NULL && parent[0] != '\0' ? parent : "/tmp");
    scratch->previous = open(".", O_RDONLY | O_CLOEXEC);
    require(mkdtemp(scratch->path) != NULL && chdir(scratch->path) == 0, "%s: %s", scratch->path,
            strerror(errno));
    return 0;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status;
    (void)kind;
    (void)walk;
    return remove(path);
}

int scratch_leave(void **state) {
    struct scratch *scratch = *state;
    int failed = fchdir(scratch->previous);
    failed |= nftw(scratch->path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    close(scratch->previous);
    free(scratch);
    return failed;
}

void write_file(const char *path, const void *bytes, size_t length) {
    FILE *file = fopen(path, "wb");
    require(file != NULL, "%s: %s", path, strerror(errno));
    assert_true(length == 0 || fwrite(bytes, length, 1, file) == 1);
    assert_int_equal(fclose(file), 0);
}

void write_text(const char *path, const char *text) {
    write_file(path, text, strlen(text));
}

char *read_file(const char *path, size_t *length) {
    struct stat status;
    FILE *file = fopen(path, "rb");
    require(file != NULL && fstat(fileno(file), &status) == 0, "%s: %s", path, strerror(errno));
    size_t size = (size_t)status.st_size;
    char *bytes = calloc(size + 1, 1);
    require(bytes != NULL, "out of memory");
    assert_int_equal(fread(bytes, 1, size, file), size);
    assert_int_equal(fclose(file), 0);
    if (length != NULL) {
        *length = size;
    }
    return bytes;
}

size_t count_entries(const char *folder) {
    DIR *directory = opendir(folder);
    require(directory != NULL, "%s: %s", folder, strerror(errno));
    size_t count = 0;
    for (struct dirent *entry = readdir(directory); entry != NULL; entry = readdir(directory)) {
        count += strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
    }
    closedir(directory);
    return count;
}

const char *sample_path(const char *name) {
    static char path[PATH_SIZE];
    const char *folder = getenv("FXTLINT_SAMPLES");
    if (folder == NULL || folder[0] == '\0') {
        skip();
        abort();
    }
    snprintf(path, sizeof path, "%s/%s", folder, name);
    require(access(path, R_OK) == 0, "%s: %s", path, strerror(errno));
    return path;
}
