/* The stored bytes of an input, which can be read twice. */
#ifndef FXL_INPUT_SOURCE_H
#define FXL_INPUT_SOURCE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

enum {
    FXL_PROBLEM_SIZE = 256
};

struct fxl_source {
    int fd;
    int stop_fd; /* once this can be read, a pipe counts as ended; or -1 */
    off_t start; /* where a regular file began; -1 for what cannot seek */
    uint64_t position;
    uint64_t size; /* 0 if not known */
    bool ended;
    bool replaying;
    int spool; /* the copy of what cannot seek; -1 if there is none */
    int spool_error;
    char problem[FXL_PROBLEM_SIZE];
};

void fxl_source_start(struct fxl_source *source, int fd, bool replayable);
void fxl_source_release(struct fxl_source *source);

/* The number of bytes read: 0 at the end, or -1 with `problem` set. */
ssize_t fxl_source_read(struct fxl_source *source, uint8_t *buffer, size_t capacity);

/* Sets `problem` if it fails. */
bool fxl_source_rewind(struct fxl_source *source);

#endif
