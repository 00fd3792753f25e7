#include "input/source.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "input/temporary.h"

static void set_problem(struct fxl_source *source, const char *what, int error) {
    char cause[FXL_PROBLEM_SIZE / 2] = "";
    (void)strerror_r(error, cause, sizeof cause);
    snprintf(source->problem, sizeof source->problem, "%s: %s", what, cause);
}

/* Most traces need no second pass, so the cause is only kept. The space goes back at once. */
static void give_up_spool(struct fxl_source *source, int error) {
    fxl_source_release(source);
    source->spool_error = error;
}

static void spool_bytes(struct fxl_source *source, const uint8_t *bytes, size_t length) {
    int error = fxl_append_to_temporary(source->spool, source->position, bytes, length);
    if (error != 0) {
        give_up_spool(source, error);
    }
}

void fxl_source_start(struct fxl_source *source, int fd, bool replayable) {
    *source = (struct fxl_source){
        .fd = fd, .stop_fd = -1, .start = -1, .spool = -1, .spool_error = ESPIPE};
    struct stat status = {0}; /* clang 14's MemorySanitizer does not see fstat64 fill it */
    if (fstat(fd, &status) == 0 && S_ISREG(status.st_mode)) {
        source->start = lseek(fd, 0, SEEK_CUR);
        if (source->start >= 0 && status.st_size > source->start) {
            source->size = (uint64_t)(status.st_size - source->start);
        }
    }
    if (source->start < 0 && replayable) {
        source->spool = fxl_temporary_file();
        source->spool_error = errno;
    }
}

void fxl_source_release(struct fxl_source *source) {
    if (source->spool >= 0) {
        close(source->spool);
        source->spool = -1;
    }
}

/* Also waits on a descriptor that its other users made non-blocking. */
static ssize_t read_patiently(int fd, uint8_t *buffer, size_t capacity) {
    for (;;) {
        ssize_t count = read(fd, buffer, capacity);
        if (count >= 0 || (errno != EINTR && errno != EAGAIN)) {
            return count;
        }
        if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, -1);
        }
    }
}

/* Waits until there is input or a stop. */
static bool is_stopped(const struct fxl_source *source) {
    struct pollfd both[2] = {{.fd = source->stop_fd, .events = POLLIN},
                             {.fd = source->fd, .events = POLLIN}};
    while (poll(both, 2, -1) < 0 && errno == EINTR) {
    }
    return both[0].revents != 0;
}

ssize_t fxl_source_read(struct fxl_source *source, uint8_t *buffer, size_t capacity) {
    if (source->replaying && source->size - source->position < capacity) {
        capacity = (size_t)(source->size - source->position);
    }
    if (source->ended || capacity == 0) {
        return 0;
    }
    if (source->start < 0 && source->stop_fd >= 0 && is_stopped(source)) {
        source->ended = true;
        return 0;
    }
    ssize_t count = read_patiently(source->fd, buffer, capacity);
    if (count < 0) {
        set_problem(source, "cannot read it", errno);
        return -1;
    }
    if (count == 0 && source->replaying) {
        snprintf(source->problem, sizeof source->problem, "the file shrank while it was read");
        return -1;
    }
    if (source->spool >= 0 && !source->replaying) {
        spool_bytes(source, buffer, (size_t)count);
    }
    source->ended = count == 0;
    source->position += (uint64_t)count;
    return count;
}

bool fxl_source_rewind(struct fxl_source *source) {
    if (source->spool >= 0) {
        source->fd = source->spool;
        source->start = 0;
    }
    if (source->start < 0) {
        set_problem(source, "the pipe could not be copied to a temporary file in TMPDIR",
                    source->spool_error);
        return false;
    }
    if (lseek(source->fd, source->start, SEEK_SET) < 0) {
        set_problem(source, "cannot go back to the start", errno);
        return false;
    }
    if (!source->replaying) {
        source->size = source->position;
    }
    source->position = 0;
    source->ended = false;
    source->replaying = true;
    return true;
}
