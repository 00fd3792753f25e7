#include "provider/snapshot.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/numbers.h"
#include "input/temporary.h"

enum {
    HEADER_BYTES = sizeof(struct fxl_buffer_header)
};

static bool copy_file(struct fxl_snapshot *snapshot, struct fxl_text *failure) {
    snapshot->memory = malloc((size_t)snapshot->buffer.size + 1);
    if (snapshot->memory == NULL) {
        fxl_text_add(failure, "out of memory");
        return false;
    }
    enum fxl_copied copied = fxl_copy_live_buffer(&snapshot->buffer, snapshot->memory);
    if (copied != FXL_COPIED) {
        fxl_text_add(failure, "%s",
                     copied == FXL_COPY_RESTLESS
                         ? "the buffer wraps faster than it can be read; stop its provider first"
                         : "the file shrank, or cannot be read");
    }
    snapshot->buffer =
        (struct fxl_buffer){fxl_read_memory, snapshot->memory, snapshot->buffer.size};
    return copied == FXL_COPIED;
}

static int add_to_memory(struct fxl_snapshot *snapshot, const uint8_t *bytes, size_t length,
                         size_t most) {
    size_t size = (size_t)snapshot->buffer.size;
    if (size + length > snapshot->capacity) {
        size_t capacity = (size_t)fxl_min(2 * (size + length), most);
        uint8_t *grown = realloc(snapshot->memory, capacity);
        if (grown == NULL) {
            return ENOMEM;
        }
        snapshot->memory = grown;
        snapshot->capacity = capacity;
        snapshot->buffer.context = grown;
    }
    memcpy(snapshot->memory + size, bytes, length);
    return 0;
}

static bool copy_stream(struct fxl_snapshot *snapshot, struct fxl_input *input, uint64_t most,
                        struct fxl_text *failure) {
    struct fxl_buffer *buffer = &snapshot->buffer;
    int error = 0;
    if (most > FXL_MAX_SNAPSHOT_MEMORY + FXT_WORD_BYTES) {
        snapshot->fd = fxl_temporary_file();
        snapshot->owns_fd = snapshot->fd >= 0;
        error = snapshot->owns_fd ? 0 : errno;
    } else {
        *buffer = (struct fxl_buffer){fxl_read_memory, NULL, 0};
    }
    enum fxl_input_status status = FXL_INPUT_MORE;
    while (error == 0 && status == FXL_INPUT_MORE && buffer->size < most) {
        const uint8_t *bytes = NULL;
        size_t length = 0;
        status = fxl_input_read(input, &bytes, &length);
        length = (size_t)fxl_min(length, most - buffer->size);
        if (length != 0) {
            error = snapshot->owns_fd
                        ? fxl_append_to_temporary(snapshot->fd, buffer->size, bytes, length)
                        : add_to_memory(snapshot, bytes, length, (size_t)most);
            buffer->size += length;
        }
    }
    snapshot->ending = status == FXL_INPUT_MORE ? FXL_INPUT_END : status;
    if (error == ENOMEM) {
        fxl_text_add(failure, "out of memory");
    } else if (error != 0) {
        char cause[128] = "";
        (void)strerror_r(error, cause, sizeof cause);
        fxl_text_add(failure, "the image could not be copied to a temporary file in TMPDIR: %s",
                     cause);
    } else if (status == FXL_INPUT_FAILED) {
        fxl_text_add(failure, "%s", fxl_input_problem(input));
    }
    return error == 0 && status != FXL_INPUT_FAILED;
}

bool fxl_snapshot_take(struct fxl_snapshot *snapshot, struct fxl_input *input,
                       struct fxl_text *failure) {
    *snapshot = (struct fxl_snapshot){.buffer = {fxl_read_descriptor, &snapshot->fd, 0},
                                      .ending = FXL_INPUT_END};
    const uint8_t *bytes = NULL;
    size_t length = fxl_input_peek(input, HEADER_BYTES, &bytes);
    struct fxl_buffer_head head;
    (void)fxl_read_head(&(struct fxl_buffer){fxl_read_memory, (void *)bytes, length}, &head);
    /* One more word shows that more follows. */
    uint64_t most = head.usable ? head.header.total_size + FXT_WORD_BYTES : HEADER_BYTES;
    fxl_input_read_once(input);
    snapshot->fd = fxl_input_plain_file(input);
    if (snapshot->fd < 0 || fxl_input_size(input) < length) {
        return copy_stream(snapshot, input, most, failure);
    }
    snapshot->buffer.size = fxl_min(fxl_input_size(input), most);
    return snapshot->buffer.size > FXL_MAX_SNAPSHOT_MEMORY || copy_file(snapshot, failure);
}

void fxl_snapshot_release(struct fxl_snapshot *snapshot) {
    free(snapshot->memory);
    if (snapshot->owns_fd) {
        close(snapshot->fd);
    }
}
