/* The only part that uses malloc, stdio and the clock. Firmware does not link it. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "writer/state.h"

enum {
    DEFAULT_BUFFER_SIZE = 256 << 10,
    DEFAULT_MEMORY_SIZE = 16 << 20
};

/* The start of the one allocation. */
struct host {
    FILE *file;
    int error;
};

static bool write_file(void *context, const uint8_t *bytes, size_t length) {
    struct host *host = context;
    if (fwrite(bytes, 1, length, host->file) == length) {
        return true;
    }
    host->error = errno;
    return false;
}

static bool release(void *owner) {
    struct host *host = owner;
    bool closed = !host->file || fclose(host->file) == 0;
    int error = host->error ? host->error : errno;
    free(host);
    errno = error;
    return closed;
}

/* malloc may return the memory of an earlier trace; the time tells the two apart. */
static uint64_t now(void) {
    struct timespec time = {0};
    (void)timespec_get(&time, TIME_UTC);
    return (uint64_t)time.tv_sec * FXT_DEFAULT_TICKS_PER_SECOND + (uint64_t)time.tv_nsec;
}

/* The bytes to allocate for a block that the caller may have supplied. */
static size_t missing_size(const void *block, size_t *size, size_t default_size) {
    if (!block && *size == 0) {
        *size = default_size;
    }
    return block ? 0 : *size;
}

static enum fxtwriter_status create(struct fxtwriter **writer, struct fxtwriter_config config) {
    size_t memory = missing_size(config.memory, &config.memory_size, DEFAULT_MEMORY_SIZE);
    size_t buffer = missing_size(config.buffer, &config.buffer_size, DEFAULT_BUFFER_SIZE);
    const size_t most = PTRDIFF_MAX - sizeof(struct host);
    struct host *host =
        memory <= most && buffer <= most - memory ? malloc(sizeof *host + memory + buffer) : NULL;
    if (!host) {
        errno = ENOMEM;
        return FXTWRITER_NO_MEMORY;
    }
    *host = (struct host){0};
    config.memory = memory ? host + 1 : config.memory;
    config.buffer = buffer ? (uint8_t *)(host + 1) + memory : config.buffer;
    config.context = config.flush == write_file ? host : config.context;
    config.trace_id = fxw_mix(config.trace_id, now());
    enum fxtwriter_status status = fxtwriter_init(writer, &config);
    if (status != FXTWRITER_OK) {
        free(host);
        errno = EINVAL;
        return status;
    }
    (*writer)->release = release;
    (*writer)->owner = host;
    return FXTWRITER_OK;
}

enum fxtwriter_status fxtwriter_new(struct fxtwriter **writer,
                                    const struct fxtwriter_config *config) {
    *writer = NULL;
    /* Without either, the caller could never get at the trace. */
    return config && (config->buffer || config->flush) ? create(writer, *config) : FXTWRITER_MISUSE;
}

enum fxtwriter_status fxtwriter_open(struct fxtwriter **writer, const char *path,
                                     const struct fxtwriter_config *config) {
    struct fxtwriter_config own = config ? *config : (struct fxtwriter_config){0};
    *writer = NULL;
    if (own.flush || !path) {
        errno = EINVAL;
        return FXTWRITER_MISUSE;
    }
    own.flush = write_file;
    /* The file comes last, so that a refusal does not truncate it. */
    FXW_TRY(create(writer, own));
    struct host *host = (*writer)->owner;
    host->file = fopen(path, "wb");
    if (!host->file) {
        (void)release(host);
        *writer = NULL;
        return FXTWRITER_IO_ERROR;
    }
    (void)setvbuf(host->file, NULL, _IONBF, 0);
    return FXTWRITER_OK;
}
