#include "ctf/window.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "core/bytes.h"

bool ctf_file_read(const struct ctf_file *file, uint64_t offset, uint8_t *bytes, size_t length,
                   struct ctf_report *report) {
    if (file->bytes) {
        memcpy(bytes, file->bytes + offset, length);
        return true;
    }
    int descriptor = open(file->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0) {
        return ctf_fail(report, file->path, "cannot open it: %s", strerror(errno));
    }
    size_t done = 0;
    while (done < length) {
        ssize_t got = pread(descriptor, bytes + done, length - done, (off_t)(offset + done));
        if (got > 0) {
            done += (size_t)got;
        } else if (got == 0 || errno != EINTR) {
            ctf_fail(report, file->path, "cannot read it: %s",
                     got == 0 ? "it has become shorter" : strerror(errno));
            break;
        }
    }
    close(descriptor);
    return done == length;
}

void ctf_window_open(struct ctf_window *window, const struct ctf_file *file) {
    window->file = file;
    window->start = 0;
    window->length = 0;
    window->data_end = 0;
    window->zeros_start = file->size;
}

void ctf_window_free(struct ctf_window *window) {
    fxl_release(&window->report->budget, window->bytes, window->capacity + CTF_SLACK_BYTES);
    window->bytes = NULL;
    window->capacity = 0;
    window->length = 0;
}

static bool holds(const struct ctf_window *window, uint64_t offset, size_t length) {
    return window->bytes && offset >= window->start &&
           offset + length <= window->start + window->length;
}

static FXL_NEVER_INLINE bool move(struct ctf_window *window, uint64_t offset, size_t length) {
    uint64_t left = window->file->size - offset;
    length = length > window->usual_size ? length : window->usual_size;
    length = length < left ? length : (size_t)left;
    if (length > window->capacity || !window->bytes) {
        ctf_window_free(window);
        window->bytes = fxl_allocate(&window->report->budget, length + CTF_SLACK_BYTES);
        if (!window->bytes) {
            return ctf_fail_memory(window->report, window->file->path);
        }
        window->capacity = length;
    }
    bool done = ctf_file_read(window->file, offset, window->bytes, length, window->report);
    window->start = offset;
    window->length = done ? length : 0;
    return done;
}

bool ctf_window_cover(struct ctf_window *window, uint64_t offset, size_t length) {
    uint64_t left = window->file->size - offset;
    return holds(window, offset, length < left ? length : (size_t)left) ||
           move(window, offset, length);
}

bool ctf_window_peek(const struct ctf_window *window, uint64_t offset, uint8_t *bytes,
                     size_t length) {
    if (!holds(window, offset, length)) {
        return ctf_file_read(window->file, offset, bytes, length, window->report);
    }
    memcpy(bytes, window->bytes + (offset - window->start), length);
    return true;
}

/* The bytes from `from` that the window holds, up to `to`; NULL at the end or on failure. */
static const uint8_t *next_piece(struct ctf_window *window, uint64_t from, uint64_t to,
                                 size_t *length) {
    if (from >= to || !ctf_window_cover(window, from, 1)) {
        return NULL;
    }
    uint64_t end = window->start + window->length;
    *length = (size_t)((end < to ? end : to) - from);
    return window->bytes + (from - window->start);
}

uint64_t ctf_window_find(struct ctf_window *window, uint64_t from, uint64_t to, uint8_t byte) {
    size_t length = 0;
    for (const uint8_t *piece; (piece = next_piece(window, from, to, &length)); from += length) {
        const uint8_t *found = memchr(piece, byte, length);
        if (found) {
            return from + (uint64_t)(found - piece);
        }
    }
    return to;
}

/* The first offset in [from, to) that is not zero or cannot be read, or else at least `to`. */
static uint64_t pass_zeros(struct ctf_window *window, uint64_t from, uint64_t to) {
    size_t length = 0;
    for (const uint8_t *piece; (piece = next_piece(window, from, to, &length)); from += length) {
        if (!fxl_is_zeros(piece, length)) {
            while (*piece++ == 0) {
                from++;
            }
            break;
        }
    }
    return from;
}

bool ctf_window_is_zero(struct ctf_window *window, uint64_t from, uint64_t to) {
    return pass_zeros(window, from, to) >= to;
}

bool ctf_window_rest_is_zero(struct ctf_window *window, uint64_t offset) {
    if (offset >= window->data_end && offset < window->zeros_start) {
        uint64_t data = pass_zeros(window, offset, window->zeros_start);
        if (data < window->zeros_start) {
            window->data_end = data + 1;
        } else {
            window->zeros_start = offset;
        }
    }
    return offset >= window->zeros_start;
}
